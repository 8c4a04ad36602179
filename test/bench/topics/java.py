"""A snapshot of 10 million Java objects, without holders, beside `jcmd GC.heap_dump`."""
import re
from pathlib import Path

from bench.figure import Figure
from java.jvm import snap, waiting
from support.java import JDKS, Java
from support.process import isolated_environment
from support.report import types

PROGRAM = Path(__file__).with_name("JavaHeap.java")
ROUNDS = 3


def paused(log, action):
    """The milliseconds of all the safepoints that the JVM logs during `action`."""
    start = len(log.read_text())
    action()
    return sum(map(int, re.findall(r"Total: (\d+) ns", log.read_text()[start:]))) / 1e6


def compare(java, folder, objects):
    log, capture, dump = (folder / name for name in ("safepoints.log", "heap.pgs", "heap.hprof"))
    with waiting(java, folder, f"-Xlog:safepoint:file={log}", PROGRAM.stem, objects) as pid:
        def take_snapshot():
            assert types(snap(pid, capture, "--no-holders"))["JavaHeap$Order"]["live"] == objects

        def take_dump():
            dump.unlink(missing_ok=True)
            java.jcmd(pid, "GC.heap_dump", dump)

        rounds = [(paused(log, take_snapshot), paused(log, take_dump)) for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds))
    assert ours > 0
    yield Figure(f"{java.version}: pause", "ms", ours, "GC.heap_dump", theirs, 1)
    ours, theirs = (path.stat().st_size / 1024 for path in (capture, dump))
    yield Figure(f"{java.version}: size", "KiB", ours, "GC.heap_dump", theirs, 1 / 50)


def measure(folder, scale):
    for version in JDKS:
        java = Java.find(version, isolated_environment(folder)).with_classes(folder, [PROGRAM])
        yield from compare(java, folder, int(10_000_000 * scale))
