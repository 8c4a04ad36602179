"""Measures snapshots without holders of a heap of Julia's records, and their report."""
from bench.cost import cpu_ms, peak_mib
from bench.figure import in_turns
from support.report import report, types

OBJECTS = 10_000_000
COLOURS = ["Main.Red", "Main.Green", "Main.Blue"]
MIB = 1 << 20


def own_mib(heap):
    """How far the first snapshot of a process, with all that it loads, raises its peak RSS."""
    def peak(action):
        return heap.program.peak_mib(lambda: heap.cost(action))

    without = min(peak("collect") for _ in range(2))
    return peak("pages") - without


class Report:
    def __init__(self, capture, live):
        found = report(capture)
        assert live == sum(row["live"] for name, row in types(found).items() if name in COLOURS)
        self.heap_mib = found["pages"]["bytes"] / MIB
        [self.ms] = in_turns(lambda: cpu_ms("report", capture))
        self.mib = peak_mib("report", capture)
