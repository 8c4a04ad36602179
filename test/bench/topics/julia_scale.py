"""The mixed heap at 100 million objects, beside the same at 10 million. It needs 5 GiB."""
from bench.figure import Figure
from bench.julia_heaps import MIB, OBJECTS, Snapshot
from support.julia import Julia
from support.process import isolated_environment


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    small, large = (Snapshot(julia, "mixed", int(OBJECTS * scale * times), folder / "heap.pgs")
                    for times in [1, 10])
    yield Figure("snapshot", "ms", large.ms, "a tenth", small.ms, 12)
    yield Figure("added time", "ms", large.ms - large.gc_ms, "a tenth", small.ms - small.gc_ms, 12)
    yield Figure("own memory", "MiB", large.own_bytes / MIB, "heap", large.heap_bytes / MIB,
                 0.01, 8)
    yield Figure("report", "ms", large.report_ms, "a tenth", small.report_ms, 12)
    yield Figure("report", "MiB", large.report_mib, "limit", 256, 1)
