"""A C program that does little but call malloc, and the walk of its heap."""
import time

from bench.figure import Figure
from support.native import Native, owners
from support.process import PAGESCOPE, isolated_environment
from support.report import report

ROUNDS = 5


def best_ms(native, *commands):
    """They take turns, so that a slow spell of the machine strikes them all."""
    times = [[] for _ in commands]
    for _ in range(ROUNDS):
        for command, own in zip(commands, times):
            start = time.perf_counter()
            native.run(*command, cwd=native.folder)
            own.append(1000 * (time.perf_counter() - start))
    return [min(own) for own in times]


def profiled(*options):
    return [PAGESCOPE, "run", "-o", "heap.pgs", "--at", "exit", *options, "--"]


def walk_ms(native, shape, count, size):
    """What the snapshot at exit adds. A level that is never reached stands for no snapshot."""
    program = [native.build("blocks.c"), shape, count, size]
    without, walked = best_ms(native, [*profiled()[:4], "--at", "rss=1TiB", "--", *program],
                              [*profiled(), *program])
    assert owners(report(native.folder / "heap.pgs"))["kept in blocks"]["blocks"] >= count
    return walked - without


def measure(folder, scale):
    native = Native(folder, isolated_environment(folder))
    churn = [native.build("blocks.c"), "churn", int(30_000_000 * scale), 64]
    plain, default, sites, heaptrack = best_ms(
        native, churn, [*profiled(), *churn], [*profiled("--sites"), *churn],
        ["heaptrack", "-o", "heaptrack", *churn])
    yield Figure("without --sites, with the snapshot and report", "ms", default,
                 "unprofiled", plain, 1.03, 40)
    yield Figure("added by --sites", "ms", sites - plain, "heaptrack", heaptrack - plain, 0.1)

    count = int(1_000_000 * scale)
    for shape in ("list", "table"):
        few, many = (walk_ms(native, shape, blocks, 64) for blocks in (count, 10 * count))
        yield Figure(f"a walk with owners, {shape} of 64-byte blocks", "ns a block",
                     many * 1e6 / (10 * count), "the target", 100, 1)
        yield Figure(f"ten times the blocks, {shape}", "ms", many, "a tenth of them", few, 12)
    megabytes = int(1000 * scale)
    yield Figure("a walk with owners, blocks of 1 MiB", "µs a MiB",
                 1000 * walk_ms(native, "table", megabytes, 1 << 20) / megabytes,
                 "64-byte blocks", 1000 * many / (10 * count * 64 / 2**20))
