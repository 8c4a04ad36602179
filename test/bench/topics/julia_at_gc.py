"""An allocation-heavy program of about 20 s on Julia 1.12, with `--at gc` and with no profiler."""
from pathlib import Path

from bench.figure import Figure
from support.julia import Julia, facts
from support.process import PAGESCOPE, isolated_environment
from support.report import report

PROGRAM = Path(__file__).with_suffix(".jl")
ROUNDS = 1500
TURNS = 3


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture = folder / "heap.pgs"
    plain = [julia.stock, "--threads=1", PROGRAM, int(ROUNDS * scale)]
    profiled = [PAGESCOPE, "run", "-o", capture, "--at", "gc", "--", *plain]
    # In turns, so that a busy machine slows both alike.
    turns = [[facts(julia.run(*command, timeout=600)) for command in (profiled, plain)]
             for _ in range(TURNS)]
    assert len({result["total"] for turn in turns for result in turn}) == 1
    assert report(capture)["snapshots"] > 1
    ours, alone = (min(float(result["seconds"]) for result in side) for side in zip(*turns))
    yield Figure("time", "s", ours, "no profiler", alone, 1.03)
