"""--sites in loops that only allocate, beside no profiler, or the runtime's own hook left empty."""
import contextlib
import os

from bench.figure import compare, in_turns, joined, paired
from bench.runs import profiled
from bench.steered import PROGRAMS, steered
from support.java import Java
from support.julia import Julia
from support.process import isolated_environment
from support.report import report
from support.ruby import USUAL_RUBY, Ruby

LAUNCHES = 3  # where code and heap happen to lie changes a process's speed
ROUNDS = 8
TARGET = 1.1


def take_turns(runtime, commands, workload):
    """Short rounds on one core, so that a busy machine slows every command alike."""
    pinned = ["taskset", "--cpu-list", max(os.sched_getaffinity(0))]
    with contextlib.ExitStack() as stack:
        programs = [stack.enter_context(steered(*pinned, *command, env=runtime.environment))
                    for command in commands]
        for program in programs:
            program.tell(workload)  # compiles it
        return in_turns(*(lambda program=program: program.cost(workload) for program in programs),
                        rounds=ROUNDS)


def measure(folder, scale):
    environment, capture = isolated_environment(folder), folder / "heap.pgs"
    julia, ruby = Julia.find("1.12", environment), Ruby.find(USUAL_RUBY, environment)
    java = Java.find(21, environment).with_classes(folder, [PROGRAMS / "Allocate.java"])
    in_julia = ["--threads=1", PROGRAMS / "allocate.jl"]
    in_java = ["-XX:+UseG1GC", "-Xmx1g", "Allocate"]
    for name, option, runtime, arguments, objects, kind, has_hook in [
            ("julia structs", "--sites", julia, in_julia, 20e6, "Main.Record", False),
            ("julia strings", "--sites", julia, in_julia, 10e6, "String", True),
            ("ruby objects", "--sites", ruby, [PROGRAMS / "allocate.rb"], 1e6, "Record", True),
            ("java objects", "--sites", java, in_java, 20e6, "Allocate$Record", False),
            ("java objects, 1 in 10,000", "--sites=10000", java, in_java, 20e6, "Allocate$Record",
             False)]:
        stock = [runtime.stock, *arguments, int(objects * scale)]
        commands = [[*profiled(capture, option), *stock], stock, *[[*stock, "floor"]] * has_hook]
        launches = [take_turns(runtime, commands, name.split()[1]) for _ in range(LAUNCHES)]
        ours, plain, *floor = map(joined, zip(*launches))

        lines = report(capture)["allocated"]["by_line"]
        made = int(objects * scale) * (ROUNDS + 1)
        assert abs(sum(line["count"] for line in lines if line["type"] == kind) - made) < made / 5
        yield from compare(name, paired(ours, plain), "no profiler", plain,
                           cpu=None if has_hook else TARGET)
        for hooked in floor:
            yield from compare(name, paired(ours, hooked), "an empty hook", hooked, cpu=TARGET)
