"""Sampling time 100 times a second, beside no profiler and beside each runtime's usual one."""
from functools import partial

from bench.figure import Figure, in_turns
from support.java import Java
from support.julia import Julia, facts
from support.process import PAGESCOPE, ROOT, isolated_environment
from support.ruby import DEBIAN_RUBY, Ruby
from support.sampling import time_in

PROGRAMS = ROOT / "test/bench/programs"
FLIGHT_RECORDER = "-XX:StartFlightRecording:settings=none,+jdk.ExecutionSample#enabled=true," \
    "+jdk.ExecutionSample#period=10ms"


# Timing a fixed amount of work varies by more than 2% here, so the programs count their gaps.
def cost(runtime, seconds, *command):
    """The time that a second of work takes, and the same with the CPU of all other threads."""
    printed = facts(runtime.run(*command, seconds))
    work = seconds * 1e9 - int(printed["gaps"])
    return 1e12 * seconds / work, 1e3 * (seconds * 1e9 + int(printed["others"])) / work


def compare(name, runtime, folder, seconds, program, peer_name, peer):
    capture = folder / "time.pgs"
    ours = [[PAGESCOPE, "run", "-o", capture, "--at", "exit", f"--time={mode}", "--", *program]
            for mode in ("cpu", "wall")]
    plain, cpu, wall, theirs = in_turns(
        *(partial(cost, runtime, seconds, *command) for command in (program, *ours, peer)))
    assert time_in(capture)["samples"] >= 100 * seconds
    for mode, figures in ("cpu", cpu), ("wall", wall):
        yield Figure(f"{name}, {mode}: a second of work", "ms", figures[0], "unprofiled",
                     plain[0], 1.02)
        yield Figure(f"{name}, {mode}: CPU of all threads", "ms", figures[1], "unprofiled",
                     plain[1])
    yield Figure(f"{name}, cpu: a second of work", "ms", cpu[0], peer_name, theirs[0], 1)
    yield Figure(f"{name}, cpu: CPU of all threads", "ms", cpu[1], peer_name, theirs[1], 1)


def measure(folder, scale):
    environment, seconds = isolated_environment(folder), 2 * scale
    ruby, script = Ruby.find(DEBIAN_RUBY, environment), PROGRAMS / "gaps.rb"
    yield from compare("Ruby", ruby, folder, seconds, [ruby.stock, script, "none"],
                       "stackprof", [ruby.stock, script, "stackprof"])

    def nanoseconds_a_loop(*command):
        return seconds * 1e9 / int(facts(ruby.run(*command, seconds, cwd=folder))["loops"])

    ours, theirs = in_turns(
        partial(nanoseconds_a_loop, PAGESCOPE, "run", "--time", "--", ruby.stock, script, "none"),
        partial(nanoseconds_a_loop, ruby.stock, script, "ruby-prof"), rounds=3)
    yield Figure("Ruby, cpu: one turn of the loop", "ns", ours, "ruby-prof", theirs, 1 / 2)

    julia = Julia.find("1.12", environment)
    program = [julia.stock, "--threads=1", PROGRAMS / "gaps.jl"]
    yield from compare("Julia", julia, folder, seconds, [*program, "none"],
                       "Profile", [*program, "Profile"])
    java = Java.find(21, environment).with_classes(folder, [PROGRAMS / "Gaps.java"])
    yield from compare("Java", java, folder, seconds, [java.stock, "Gaps", "none"],
                       "Flight Recorder", [java.stock, FLIGHT_RECORDER, "Gaps", "none"])
