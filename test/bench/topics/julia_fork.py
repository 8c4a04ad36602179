"""The fork with profiling off, beside stock Julia 1.12."""
import re
import resource
import time
from pathlib import Path

from bench.figure import Cost, Figure, in_turns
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


def cost_of_start(julia, executable):
    def clocks():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), children.ru_utime + children.ru_stime

    start = clocks()
    julia.run(executable, *OPTIONS, "-e", "")
    return Cost(*(1000 * (now - then) for now, then in zip(clocks(), start)))


def measure(folder, scale):
    # OpenBLAS's idle threads spin for as long as the scheduler lets them.
    julia = Julia.find("1.12", {**isolated_environment(folder), "OPENBLAS_NUM_THREADS": "1"})
    both = [julia.fork, julia.stock]
    for name, arguments in [("start-up", ["-e", ""]), ("a workload", [PROGRAM])]:
        fork, stock = (millions_of_instructions(julia, each, *arguments) for each in both)
        yield Figure(f"{name}: instructions", "M", fork, "stock", stock, 1.005)

    fork, stock = in_turns(*(lambda each=each: cost_of_start(julia, each) for each in both),
                           rounds=STARTS)
    for clock, ours, theirs in zip(["wall", "CPU"], fork, stock):
        yield Figure(f"start-up: {clock}", "ms", ours, "stock", theirs, 1, 10)
