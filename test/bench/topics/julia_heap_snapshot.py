"""A default snapshot on Julia 1.12, beside Profile.take_heap_snapshot."""
from bench.figure import Figure, compare, in_turns
from bench.steered import julia_heap
from support.julia import Julia
from support.process import isolated_environment
from support.report import report

HEAPS = [("dense", 10_000_000, 1 / 10), ("shop", 500_000, None)]


def extra_mib(heap, action):
    """Of the first call, as a user would make it: memory is not yet warm, and set-up counts."""
    before = heap.program.status_mib("VmRSS")
    return heap.program.peak_mib(lambda: heap.program.tell(action)) - before


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    for shape, count, target in HEAPS:
        with (julia_heap(julia, shape, count * scale, folder / "heap.pgs") as fork,
              julia_heap(julia, shape, count * scale, folder / "heap", is_stock=True) as stock):
            extra, builtins_extra = extra_mib(fork, "holders"), extra_mib(stock, "heap snapshot")
            ours, builtin = in_turns(*fork.tools("holders"), *stock.tools("heap snapshot"),
                                     rounds=3)
        assert report(fork.capture)["retained"][0]["path"] == "Main.KEPT"
        yield from compare(shape, ours, "built-in", builtin, cpu=target)
        yield Figure(f"{shape}: extra memory", "MiB", extra, "built-in", builtins_extra)
