"""What a whole run of a program costs, with all the processes that it starts."""
import contextlib
import itertools
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from bench.figure import Cost, medians_of
from support.process import PAGESCOPE


def profiled(capture, *options):
    return [PAGESCOPE, "run", "-o", capture, *options, "--"]


def cost_of_run(runtime, *command, **how):
    start = time.perf_counter()
    printed = runtime.run("time", "-f", "\n%U %S", *command, timeout=900, **how).stderr
    return Cost(1000 * (time.perf_counter() - start), 1000 * sum(map(float, printed.split()[-2:])))


def threads_below(thread):
    """The folders in /proc of all the threads of its descendants."""
    with contextlib.suppress(OSError):  # it has just ended
        for child in (thread / "children").read_text().split():
            for below in Path("/proc", child, "task").iterdir():
                yield below
                yield from threads_below(below)


def move_to(core, starter):
    """Moves the running threads of what `starter` started, and leaves them free to move again."""
    cores = os.sched_getaffinity(0)
    for thread in threads_below(Path(f"/proc/self/task/{starter}")):
        with contextlib.suppress(OSError):
            if (thread / "stat").read_text().rpartition(") ")[2].startswith("R"):
                os.sched_setaffinity(int(thread.name), [core])
                os.sched_setaffinity(int(thread.name), cores)


def trading_cores(tools):
    starters = []

    def call(tool):
        starters.append(threading.get_native_id())
        return tool()

    cores = sorted(os.sched_getaffinity(0))
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(call, tool) for tool in tools]
        for turn in itertools.count():
            if not wait(calls, timeout=0.1).not_done:
                return [each.result() for each in calls]
            # Whichever moves first has the advantage.
            for index, starter in list(enumerate(starters))[::1 if turn // 2 % 2 else -1]:
                move_to(cores[(turn + index) % len(tools) % len(cores)], starter)


def side_by_side(*tools, rounds):
    """As in_turns, but at the same time, and trading cores ten times a second. Each core of a
    shared machine drifts in speed by a fifth or more, and this way that strikes both alike."""
    results = [trading_cores(tools) for _ in range(rounds)]
    return [medians_of(each) for each in zip(*results)]
