"""A C program that does little but call malloc, and the walk of its heap."""
from bench.figure import Figure, compare, in_turns, minus
from bench.runs import cost_of_run, profiled
from support.native import Native, owners
from support.process import isolated_environment
from support.report import report

AT_EXIT = ["--at", "exit"]


def costs_of(native, *commands):
    return in_turns(*(lambda command=command: cost_of_run(native, *command, cwd=native.folder)
                      for command in commands))


def cost_of_walk(native, shape, count, size):
    """What the snapshot at exit adds. A level that is never reached stands for no snapshot."""
    program = [native.build("blocks.c"), shape, count, size]
    without, walked = costs_of(native, [*profiled("none.pgs", "--at", "rss=1TiB"), *program],
                               [*profiled("heap.pgs", *AT_EXIT), *program])
    assert owners(report(native.folder / "heap.pgs"))["kept in blocks"]["blocks"] >= count
    return minus(walked, without)


def measure(folder, scale):
    native = Native(folder, isolated_environment(folder))
    churn = [native.build("blocks.c"), "churn", int(30_000_000 * scale), 64]
    plain, default, sites, heaptrack = costs_of(
        native, churn, [*profiled("heap.pgs", *AT_EXIT), *churn],
        [*profiled("heap.pgs", *AT_EXIT, "--sites"), *churn],
        ["heaptrack", "-o", "heaptrack", *churn])
    yield Figure("without --sites, with the snapshot and report", "ms", default.wall,
                 "unprofiled", plain.wall, 1.03, 40)
    yield from compare("added by --sites", minus(sites, plain), "heaptrack",
                       minus(heaptrack, plain), wall=0.1)

    count = int(1_000_000 * scale)
    for shape in ("list", "table"):
        few, many = (cost_of_walk(native, shape, blocks, 64) for blocks in (count, 10 * count))
        yield Figure(f"a walk with owners, {shape} of 64-byte blocks", "ms", many.wall,
                     "100 ns a block", 10 * count * 100 / 1e6, 1)
        yield from compare(f"ten times the blocks, {shape}", many, "a tenth of them", few, wall=12)
    yield from compare("a walk with owners, 1,000 blocks of 1 MiB",
                       cost_of_walk(native, "table", int(1000 * scale), 1 << 20),
                       "10 million of 64 bytes", many)
