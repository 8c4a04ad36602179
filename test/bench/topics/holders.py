"""What holders and retained sizes add to a snapshot of 10 million objects, beside a collection."""
from pathlib import Path

from bench.figure import Figure
from bench.topics.java import PROGRAM as JAVA_HEAP, paused
from java.jvm import snap, waiting
from support.java import DEBIAN_JDK, Java
from support.julia import Julia, facts
from support.process import isolated_environment
from support.report import report
from support.ruby import USUAL_RUBY, Ruby

OBJECTS = 10_000_000
ROUNDS = 5
MIB = 1 << 20


def in_julia(folder, objects, capture):
    julia = Julia.find("1.12", isolated_environment(folder))
    program = Path(__file__).with_suffix(".jl")
    return facts(julia.run_fork("--threads=1", program, objects, capture, timeout=600))


def in_ruby(folder, objects, capture):
    ruby = Ruby.find(USUAL_RUBY, isolated_environment(folder))
    program = Path(__file__).with_suffix(".rb")
    return facts(ruby.run_with_package(program, objects, capture, timeout=600))


def in_java(folder, objects, capture):
    java = Java.find(DEBIAN_JDK, isolated_environment(folder)).with_classes(folder, [JAVA_HEAP])
    log = folder / "safepoints.log"
    with waiting(java, folder, f"-Xlog:safepoint:file={log}", JAVA_HEAP.stem, objects) as pid:
        actions = {"gc_ms": lambda: java.jcmd(pid, "GC.run"),
                   "without_ms": lambda: snap(pid, capture, "--no-holders"),
                   "with_ms": lambda: snap(pid, capture)}
        rounds = [{key: paused(log, action) for key, action in actions.items()}
                  for _ in range(ROUNDS)]
    return {key: min(each[key] for each in rounds) for key in actions}


def measure(folder, scale):
    capture = folder / "heap.pgs"
    for name, time in [("julia", in_julia), ("ruby", in_ruby), ("java", in_java)]:
        added = []
        for objects in (int(OBJECTS * scale) // 10, int(OBJECTS * scale)):
            times = {key: float(value) for key, value in time(folder, objects, capture).items()}
            added.append(times["with_ms"] - times["without_ms"])
        summary = report(capture)
        assert summary["retained"][0]["live"] >= objects
        yield Figure(f"{name}: added time", "ms", added[1], "a full collection", times["gc_ms"], 3)
        yield Figure(f"{name}: added time", "ms", added[1], "a tenth", added[0], 12)
        ledger = summary["ledger"]
        yield Figure(f"{name}: own memory", "MiB", ledger["facts"]["profiler_peak"] / MIB,
                     "RSS", ledger["rss"] / MIB, 0.03, 16)
