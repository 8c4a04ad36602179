"""A snapshot without holders on Julia 1.12 and its report, beside GC.gc() and the built-in."""
from bench.figure import Figure, compare, in_turns, minus
from bench.julia_records import OBJECTS, Report, own_mib
from bench.steered import julia_heap
from support.julia import Julia
from support.process import isolated_environment

# The shares of the built-in's added time and of its file.
TARGETS = {"dense": (1 / 100, 1 / 1000), "mixed": (1 / 100, 1 / 30), "sparse": (1 / 12, 1 / 200)}


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture, profile, objects = folder / "heap.pgs", folder / "heap.json", int(OBJECTS * scale)
    for shape, (time_share, file_share) in TARGETS.items():
        with (julia_heap(julia, shape, objects, capture) as fork,
              julia_heap(julia, shape, objects, profile, is_stock=True) as stock):
            own = own_mib(fork)
            collection, ours, stocks_collection, builtin = in_turns(
                *fork.tools("collect", "pages"), *stock.tools("collect", "page profile"))
        found = Report(capture, -(-objects // 200) if shape == "sparse" else objects)
        yield Figure(f"{shape}: time", "ms", ours.wall, "GC.gc()", collection.wall, 1.3, 50)
        yield from compare(f"{shape}: added", minus(ours, collection),
                           "built-in", minus(builtin, stocks_collection), wall=time_share)
        yield Figure(f"{shape}: file", "KiB", capture.stat().st_size / 1024,
                     "built-in", profile.stat().st_size / 1024, file_share)
        yield Figure(f"{shape}: own memory", "MiB", own, "heap", found.heap_mib, 0.01, 8)
        yield Figure(f"{shape}: report", "ms", found.ms, "GC.gc()", collection.wall, 1)
        yield Figure(f"{shape}: report", "MiB", found.mib, "limit", 64, 1)
