"""The fork with profiling off, beside stock Julia 1.12."""
import re
import resource
import time
from pathlib import Path

from bench.figure import Figure
from support.julia import Julia, facts
from support.process import isolated_environment

PROGRAM = Path(__file__).with_suffix(".jl")
OPTIONS = ["--startup-file=no", "--threads=1"]
STARTS = 30


def millions_of_instructions(julia, executable, *arguments):
    result = julia.run("valgrind", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=no",
                       "--cachegrind-out-file=/dev/null", "--smc-check=all-non-file",
                       "--child-silent-after-fork=yes",
                       executable, *OPTIONS, *arguments, timeout=600)
    if PROGRAM in arguments:
        assert int(facts(result)["collections"]) > 1
    [count] = re.findall(r"I\s+refs:\s+([\d,]+)", result.stderr)
    return int(count.replace(",", "")) / 1e6


def clocks():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {"processor": children.ru_utime + children.ru_stime, "elapsed": time.perf_counter()}


def start_up_ms(julia, executable):
    start = clocks()
    julia.run(executable, *OPTIONS, "-e", "")
    return {clock: 1000 * (now - start[clock]) for clock, now in clocks().items()}


def measure(folder, scale):
    # OpenBLAS's idle threads spin for as long as the scheduler lets them.
    julia = Julia.find("1.12", {**isolated_environment(folder), "OPENBLAS_NUM_THREADS": "1"})
    both = [julia.fork, julia.stock]
    for name, arguments in [("start-up", ["-e", ""]), ("a workload", [PROGRAM])]:
        fork, stock = (millions_of_instructions(julia, each, *arguments) for each in both)
        yield Figure(f"{name}: instructions", "M", fork, "stock", stock, 1.005)

    rounds = [[start_up_ms(julia, each) for each in both] for _ in range(STARTS)]
    for clock in clocks():
        fork, stock = (min(start[clock] for start in starts) for starts in zip(*rounds))
        yield Figure(f"start-up: {clock} time", "ms", fork, "stock", stock, 1, 10)
