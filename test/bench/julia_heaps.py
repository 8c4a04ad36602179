"""Measures a snapshot of one of the heaps of julia_heaps.jl, and its report."""
from pathlib import Path

from bench.cost import cpu_ms, peak_mib
from support.julia import facts
from support.report import report, types

PROGRAM = Path(__file__).with_suffix(".jl")
OBJECTS = 10_000_000
MIB = 1 << 20


def timed(julia, program, shape, objects, output):
    printed = facts(julia.run(program, "--threads=1", PROGRAM, shape, objects, output, timeout=900))
    return {key: float(value) for key, value in printed.items()}


class Snapshot:
    def __init__(self, julia, shape, objects, capture):
        printed = timed(julia, julia.fork, shape, objects, capture)
        found = report(capture)
        assert types(found)["Main.Red"]["live"] == printed["red"]
        self.ms, self.gc_ms = printed["profile_ms"], printed["gc_ms"]
        self.own_bytes = printed["own_bytes"]
        self.heap_bytes = found["pages"]["bytes"]
        self.file_bytes = capture.stat().st_size
        self.report_ms = min(cpu_ms("report", capture) for _ in range(5))
        self.report_mib = peak_mib("report", capture)
