"""The top functions of a real program agree with those of each runtime's usual profiler.

Both profilers watch the same run, which also shows that they work side by side.
"""
import json
import re
import zipfile
from collections import Counter

import pytest

from export.common import export
from support.ruby import DEBIAN_RUBY, Ruby
from support.sampling import PROGRAMS, sample, time_in


def check_agreement(ours, theirs, our_samples, their_samples, rows=5, points=5):
    shares = {name: (round(100 * ours[name] / our_samples, 1),
                     round(100 * theirs[name] / their_samples, 1))
              for name, _ in [*ours.most_common(rows), *theirs.most_common(rows)]}
    print("ours and theirs, in percent:", shares)
    assert all(abs(one - other) <= points and one and other
               for one, other in shares.values()), shares


def innermost_outside_c(capture, time, folder):
    """Own samples of each function under `document`. As in stackprof, time in C or in the
    compiler counts for the caller.
    """
    in_c = {"(compiler)", *(row["name"] for row in time["functions"] if "library" in row)}
    counts = Counter()
    for line in export(capture, folder / "stacks", "collapsed").read_text().splitlines():
        stack, count = line.rsplit(" ", 1)
        if "document" in (names := stack.split(";")):
            counts[next(name for name in names[::-1] if name not in in_c)] += int(count)
    return counts


def test_stackprof_agrees_on_rdoc(environment, tmp_path):
    ruby = Ruby.find(DEBIAN_RUBY, environment)
    capture, _ = sample(ruby, tmp_path, [ruby.stock, PROGRAMS / "peer.rb", "peer.json", 3000],
                        "--time", "--interval", "3ms", "--at", "exit")
    ours, theirs = Counter(), Counter()
    for name, count in innermost_outside_c(capture, time_in(capture), tmp_path).items():
        ours[re.split("[#.]", name)[-1]] += count
    for name, count in json.loads((tmp_path / "peer.json").read_text()):
        theirs["(collector)" if name in ("(marking)", "(sweeping)", "(garbage collection)")
               else re.split("[#.]", name)[-1]] += count
    check_agreement(ours, theirs, ours.total(), theirs.total())


@pytest.mark.long
def test_julias_profile_agrees_on_toml(julia, tmp_path):
    capture, result = sample(julia, tmp_path, [julia.stock, "--threads=1", PROGRAMS / "peer.jl"],
                             "--time", "--interval", "4ms", "--at", "exit")
    theirs = Counter({name: int(count) for name, count in
                      (line.split("\t") for line in result.stdout.splitlines())})
    ours = Counter()
    for line in export(capture, tmp_path / "stacks", "collapsed").read_text().splitlines():
        stack, count = line.rsplit(" ", 1)
        if "work" in (names := set(stack.split(";"))) and "(compiler)" not in names:
            ours.update(dict.fromkeys(names, int(count)))
    shared = Counter({name: count for name, count in ours.items() if name in theirs})
    assert len(shared) > 30
    # Keyword bodies and closures go by their function's name here, and by a generated one there.
    named = Counter({name: count for name, count in theirs.items() if name in ours})
    check_agreement(shared, named, ours["work"], theirs["work"], rows=20)


@pytest.mark.long
def test_flight_recorder_agrees_on_javac(jdk, tmp_path):
    java = jdk(21)
    with zipfile.ZipFile(java.home / "lib/src.zip") as sources:
        sources.extractall(tmp_path, [name for name in sources.namelist()
                                      if name.startswith("java.xml/")])
    files = (tmp_path / "java.xml").rglob("*.java")
    (tmp_path / "files").write_text("\n".join(str(path) for path in files))
    capture, _ = sample(java, tmp_path, [
        java.tool("javac"), "-J-XX:StartFlightRecording=filename=peer.jfr,settings=profile",
        "-J-XX:FlightRecorderOptions=stackdepth=512", "-nowarn", "-d", "out", "@files"],
        "--time", "--at", "exit")
    printed = java.run(java.tool("jfr"), "print", "--events", "jdk.ExecutionSample",
                       "--stack-depth", 512, tmp_path / "peer.jfr").stdout
    # Flight Recorder leaves out native code and stubs, so totals compare better than self does.
    stacks = [set(re.findall(r"^ {4}(com\.sun\S+?)\(", event, re.MULTILINE))
              for event in printed.split("jdk.ExecutionSample")]
    theirs = Counter(name for stack in stacks for name in stack)
    time = time_in(capture)
    ours = Counter({row["name"]: row["total"] for row in time["functions"]
                    if row["name"].startswith("com.sun.")})
    root = "com.sun.tools.javac.main.JavaCompiler.compile"
    check_agreement(ours, theirs, ours[root], theirs[root], rows=30, points=8)
    print("unreadable:", time["unreadable"], "of", time["samples"])
    assert time["unreadable"] < time["samples"] / 20
