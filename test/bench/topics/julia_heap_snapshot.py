"""A snapshot with holders on Julia 1.12, beside Profile.take_heap_snapshot."""
from pathlib import Path

from bench.figure import Figure
from support.julia import Julia, facts
from support.process import isolated_environment
from support.report import report, types

PROGRAM = Path(__file__).with_suffix(".jl")
OBJECTS = 10_000_000
MIB = 1 << 20


def numbers(result):
    return {name: float(value) for name, value in facts(result).items()}


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture, objects = folder / "heap.pgs", int(OBJECTS * scale)
    command = ["--threads=1", PROGRAM, "ordered", objects]
    ours = numbers(julia.run_fork(*command, capture, timeout=600))
    builtin = numbers(julia.run(julia.stock, *command, folder / "heap", timeout=1200))
    [holder] = types(report(capture))["Main.Record"]["holders"]
    assert (holder["path"], holder["live"]) == ("Main.KEPT", objects)

    time, extra = 1000 * ours["seconds"], ours["extra_bytes"] / MIB
    yield Figure("processor time", "ms", time, "built-in", 1000 * builtin["seconds"], 1 / 10)
    yield Figure("processor time", "ms", time, "GC.gc()", 1000 * ours["gc_seconds"])
    yield Figure("extra memory", "MiB", extra, "the heap", ours["heap_bytes"] / MIB, 0.15)
    yield Figure("extra memory", "MiB", extra, "built-in", builtin["extra_bytes"] / MIB)

    command = ["--threads=1", PROGRAM, "shuffled", objects]
    shuffled = numbers(julia.run_fork(*command, capture, timeout=600))
    yield Figure("shuffled: processor time", "ms", 1000 * shuffled["seconds"],
                 "GC.gc()", 1000 * shuffled["gc_seconds"])
    yield Figure("shuffled: extra memory", "MiB", shuffled["extra_bytes"] / MIB,
                 "the heap", shuffled["heap_bytes"] / MIB, 0.15)
