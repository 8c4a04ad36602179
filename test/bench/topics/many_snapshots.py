"""`report --snapshot` on the last of 1,000 snapshots of an idle Ruby, the smallest real heap."""
import os
from pathlib import Path

from bench.figure import Figure
from support.process import PAGESCOPE, isolated_environment
from support.report import report
from support.ruby import USUAL_RUBY, Ruby

PROGRAM = Path(__file__).with_suffix(".rb")
SNAPSHOTS = 1000
TURNS = 50


def cost_of_last(capture, count):
    """CPU milliseconds. Spawned, because the cost of forking Python would hide the difference."""
    command = [str(word) for word in (PAGESCOPE, "report", capture, "--snapshot", count - 1)]
    silence = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, {}, file_actions=[silence]), 0)
    assert status == 0
    return 1000 * (usage.ru_utime + usage.ru_stime)


def measure(folder, scale):
    ruby = Ruby.find(USUAL_RUBY, isolated_environment(folder))
    most = max(2, round(SNAPSHOTS * scale))
    captures = [(folder / "many.pgs", most), (folder / "one.pgs", 1)]
    for capture, count in captures:
        ruby.run_with_package("--disable-gems", PROGRAM, count, capture, timeout=600)
        assert report(capture)["snapshots"] == count
    # In turns, so that a busy machine slows both alike.
    turns = [[cost_of_last(*each) for each in captures] for _ in range(TURNS)]
    among_many, alone = map(min, zip(*turns))
    yield Figure(f"CPU time, last of {most:,}", "ms", among_many, "one snapshot", alone, 2)
