"""What one `pagescope` command costs."""
import os

from support.process import PAGESCOPE, run


def cpu_ms(*arguments):
    """Spawned, because the cost of forking Python would hide a small difference."""
    command = [str(word) for word in (PAGESCOPE, *arguments)]
    silence = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, {}, file_actions=[silence]), 0)
    assert status == 0
    return 1000 * (usage.ru_utime + usage.ru_stime)


def peak_mib(*arguments):
    return int(run("time", "-f", "%M", PAGESCOPE, *arguments).stderr.split()[-1]) / 1024
