"""--sites on Julia 1.12 in loops that only allocate, beside stock Julia and an empty hook."""
import contextlib
import os
from collections import defaultdict
from pathlib import Path
from statistics import median

from bench.figure import Figure
from support.julia import Julia
from support.process import PAGESCOPE, TIMEOUT, isolated_environment, started
from support.report import report

PROGRAM = Path(__file__).with_suffix(".jl")
OBJECTS = 10_000_000  # a round; several collections' worth
WORKLOADS = ["records", "strings"]
LAUNCHES = 3  # where code and heap happen to lie changes a process's speed
ROUNDS = 8


def nanoseconds(process, workload):
    print(workload, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def take_turns(commands, environment, times):
    """Short rounds on one processor, so that a busy machine slows every command alike."""
    pinned = ["timeout", TIMEOUT, "taskset", "--cpu-list", max(os.sched_getaffinity(0))]
    with contextlib.ExitStack() as stack:
        processes = {name: stack.enter_context(started(*pinned, *command, env=environment))
                     for name, command in commands.items()}
        for workload in WORKLOADS:
            for process in processes.values():
                nanoseconds(process, workload)  # compiles it
            for _ in range(ROUNDS):
                for name, process in processes.items():
                    times[workload, name].append(nanoseconds(process, workload))
        for process in processes.values():
            _, errors = process.communicate("", TIMEOUT)
            assert process.returncode == 0, errors


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture, objects = folder / "heap.pgs", int(OBJECTS * scale)
    stock = [julia.stock, "--threads=1", PROGRAM, objects]
    commands = {"stock": stock, "empty hook": [*stock, "floor"],
                "--sites": [PAGESCOPE, "run", "--sites=1000", "-o", capture, "--", *stock]}
    times = defaultdict(list)
    for _ in range(LAUNCHES):
        take_turns(commands, julia.environment, times)

    lines = report(capture)["allocated"]["by_line"]
    estimate = sum(line["count"] for line in lines if line["type"] == "Main.Record")
    made = objects * (ROUNDS + 1)
    assert abs(estimate - made) < 6 * (1000 * made) ** 0.5, (estimate, made)

    for workload in WORKLOADS:
        plain = times[workload, "stock"]
        for name, target in [("--sites", 1.1), ("empty hook", None)]:
            ratio = median(ours / theirs for ours, theirs in zip(times[workload, name], plain))
            yield Figure(f"{workload}: {name}", "ns", ratio * median(plain), "stock", median(plain),
                         target)
