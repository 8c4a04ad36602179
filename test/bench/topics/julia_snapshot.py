"""A snapshot without holders on Julia 1.12 and its report, beside GC.gc() and the built-in."""
from bench.figure import Figure
from bench.julia_heaps import MIB, OBJECTS, Snapshot, timed
from support.julia import Julia
from support.process import isolated_environment

# The shares of the built-in's added time and of its file.
TARGETS = {"dense": (1 / 100, 1 / 1000), "mixed": (1 / 100, 1 / 30), "sparse": (1 / 12, 1 / 200)}


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    profile, objects = folder / "heap.json", int(OBJECTS * scale)
    for shape, (time_share, file_share) in TARGETS.items():
        ours = Snapshot(julia, shape, objects, folder / "heap.pgs")
        builtin = timed(julia, julia.stock, shape, objects, profile)
        yield Figure(f"{shape}: time", "ms", ours.ms, "GC.gc()", ours.gc_ms, 1.3, 50)
        yield Figure(f"{shape}: added time", "ms", ours.ms - ours.gc_ms,
                     "built-in", builtin["profile_ms"] - builtin["gc_ms"], time_share)
        yield Figure(f"{shape}: file", "KiB", ours.file_bytes / 1024,
                     "built-in", profile.stat().st_size / 1024, file_share)
        yield Figure(f"{shape}: own memory", "MiB", ours.own_bytes / MIB,
                     "heap", ours.heap_bytes / MIB, 0.01, 8)
        yield Figure(f"{shape}: report", "ms", ours.report_ms, "GC.gc()", ours.gc_ms, 1)
        yield Figure(f"{shape}: report", "MiB", ours.report_mib, "limit", 64, 1)
