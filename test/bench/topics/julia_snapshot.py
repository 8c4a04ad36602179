"""A snapshot without holders on Julia 1.12, beside GC.gc() and the built-in page profiler."""
from pathlib import Path

from bench.figure import Figure
from support.julia import Julia, facts
from support.process import isolated_environment
from support.report import report, types

PROGRAM = Path(__file__).with_suffix(".jl")
OBJECTS = 10_000_000


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture, profile = folder / "heap.pgs", folder / "heap.json"
    for shape in ["dense", "mixed", "sparse"]:
        command = ["--threads=1", PROGRAM, shape, int(OBJECTS * scale)]
        ours = facts(julia.run_fork(*command, capture, timeout=600))
        builtin = facts(julia.run(julia.stock, *command, profile, timeout=600))
        assert types(report(capture))["Main.Red"]["live"] == int(ours["red"])
        time = float(ours["profile_ms"])
        yield Figure(f"{shape}: time", "ms", time, "GC.gc()", float(ours["gc_ms"]), 1.3, 50)
        yield Figure(f"{shape}: time", "ms", time, "built-in", float(builtin["profile_ms"]))
        yield Figure(f"{shape}: file", "KiB", capture.stat().st_size / 1024,
                     "built-in", profile.stat().st_size / 1024, 1 / 25)
