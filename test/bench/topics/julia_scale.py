"""No holders, on the mixed heap at 100 million objects, beside 10 million. It needs 5 GiB."""
from bench.figure import Figure, compare, in_turns
from bench.julia_records import OBJECTS, Report, own_mib
from bench.steered import julia_heap
from support.julia import Julia
from support.process import isolated_environment


def measure(folder, scale):
    julia, objects = Julia.find("1.12", isolated_environment(folder)), int(OBJECTS * scale)
    with (julia_heap(julia, "mixed", 10 * objects, folder / "large.pgs") as large,
          julia_heap(julia, "mixed", objects, folder / "small.pgs") as small):
        own = own_mib(large)
        pause, of_tenth = in_turns(*large.tools("pages"), *small.tools("pages"), rounds=3)
    found, tenth = Report(large.capture, 10 * objects), Report(small.capture, objects)
    yield from compare("snapshot", pause, "a tenth", of_tenth, wall=12)
    yield Figure("own memory", "MiB", own, "heap", found.heap_mib, 0.01, 8)
    yield Figure("report", "ms", found.ms, "a tenth", tenth.ms, 12)
    yield Figure("report", "MiB", found.mib, "limit", 256, 1)
