"""What the default settings of `run` add on Julia 1.12, beside GC.gc()."""
import time
from pathlib import Path

from bench.figure import Figure
from support.julia import Julia, facts
from support.process import PAGESCOPE, ROOT, isolated_environment
from support.report import report, types

PROGRAM = Path(__file__).with_name("holders.jl")
INSIDE_MAIN = ROOT / "test/julia/cases/inside_main.jl"
OBJECTS = 10_000_000
ROUNDS = 5


def milliseconds(julia, *launcher):
    start = time.perf_counter()
    julia.run(*launcher, julia.stock, "--threads=1", INSIDE_MAIN)
    return 1000 * (time.perf_counter() - start)


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture, objects = folder / "heap.pgs", int(OBJECTS * scale)
    printed = facts(julia.run_fork("--threads=1", PROGRAM, objects, capture, timeout=600))
    collection = float(printed["gc_ms"])

    launcher = [PAGESCOPE, "run", "-o", capture, "--"]
    rounds = [(milliseconds(julia), milliseconds(julia, *launcher)) for _ in range(ROUNDS)]
    plain, profiled = map(min, zip(*rounds))
    assert types(report(capture, "--snapshot", "peak"))["Main.Row"]["holders"]
    # inside_main.jl has one size, so its target holds only beside the full-sized heap.
    yield Figure("inside_main.jl: added time", "ms", profiled - plain, "GC.gc()", collection,
                 3 if scale == 1 else None)
    yield Figure("inside_main.jl: time", "ms", profiled, "unprofiled", plain)
