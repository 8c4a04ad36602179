"""Runs programs under `pagescope run --time`, and reads their samples."""
from collections import Counter

from support.java import Java
from support.julia import Julia
from support.native import Native
from support.process import PAGESCOPE, ROOT
from support.report import report

PROGRAMS = ROOT / "test/sampling/programs"


def command_for(runtime, name, folder, threads=1):
    """The command that runs this runtime's version of a program."""
    if isinstance(runtime, Native):
        return [runtime.build(str(PROGRAMS / f"{name}.c"), "-O2")]
    if isinstance(runtime, Java):
        runtime.with_classes(folder, [PROGRAMS / f"{name.capitalize()}.java"])
        return [runtime.stock, "-XX:+UseG1GC", "-Xmx1g", "-cp", folder, name.capitalize()]
    if isinstance(runtime, Julia):
        return [runtime.stock, f"--threads={threads}", PROGRAMS / f"{name}.jl"]
    return [runtime.stock, PROGRAMS / f"{name}.rb"]


def sample(runtime, folder, command, *options, name="time.pgs"):
    """Returns the capture, and the program's result."""
    capture = folder / name
    return capture, runtime.run(PAGESCOPE, "run", "-o", capture, *options, "--", *command,
                                cwd=folder)


def time_in(capture, *options):
    return report(capture, "--by", "cpu", *options)["time"]


def by_name(time, key):
    """The `self` or `total` of each function, without its class."""
    counts = Counter()
    for function in time["functions"]:
        counts[function["name"].split(".")[-1]] += function[key]
    return counts
