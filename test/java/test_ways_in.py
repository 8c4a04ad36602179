"""The agent loads in each documented way, and never changes what the program does."""
import zipfile

import pytest

from java.jvm import agent, service, snap
from support.java import AGENT, G1
from support.process import PAGESCOPE, complaints, run, runtime_prefix
from support.report import counts, report, types


@pytest.mark.parametrize("ending, status", [("return", 0), ("throw", 1), ("exit", 7), ("halt", 8)])
def test_output_and_exit_status_are_unchanged(java, tmp_path, ending, status):
    def echo(*launcher, flags=()):
        result = java.run(*launcher, java.stock, *G1, *flags, "Echo", ending, "two words", "",
                          stdin="input\n", status=status, cwd=tmp_path)
        return result.stdout, result.stderr

    plain = echo()
    assert plain[0] == f"input\n{ending}|two words|\n"
    assert echo(flags=[agent("out=direct.pgs")]) == plain
    stdout, stderr = echo(PAGESCOPE, "run", "-o", "run.pgs", "--")
    assert stdout == plain[0] and stderr.startswith(plain[1])
    for capture in ("direct.pgs", "run.pgs"):
        assert report(tmp_path / capture)["snapshot"]["trigger"] == "exit"


def test_the_agent_obeys_the_variables(java, tmp_path):
    java.run(java.stock, *G1, f"-agentpath:{AGENT}", "Planted", cwd=tmp_path,
             env={"PAGESCOPE_OUT": "my heap.pgs", "PAGESCOPE_HOLDERS": 0})
    summary = report(tmp_path / "my heap.pgs")
    assert summary["runtime"]["version"].split(".")[0] == str(java.version)
    assert types(summary)["Planted$InStatic"]["live"] == 1000
    assert "holders" not in summary


@pytest.mark.parametrize("options, named", [("out=heap.pgs,at=never", "never"),
                                            ("out=heap.pgs,colour=red", "colour"),
                                            ("out=missing/heap.pgs", "missing/heap.pgs")])
def test_a_bad_option_is_named_and_the_program_goes_on(java, tmp_path, options, named):
    result = java.run(java.stock, *G1, agent(options), "Echo", "exit", status=7, cwd=tmp_path)
    [complaint] = complaints(result)
    assert named in complaint and result.stdout == "exit\n"


def test_an_unknown_collector_is_refused(java, tmp_path):
    result = java.run(java.stock, "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC",
                      "-Xmx256m", agent("out=heap.pgs"), "Echo", "exit", status=7, cwd=tmp_path)
    [complaint] = complaints(result)
    assert "collector is not G1, Serial" in complaint
    assert result.stdout.endswith("exit\n")


def test_jcmd_starts_and_stops_profiling_and_takes_single_snapshots(java, tmp_path):
    with service(java, tmp_path) as program:
        def load(options):
            answer = java.jcmd(program.pid, "JVMTI.agent_load", AGENT, f'"{options}"')
            assert "return code: 0" in answer

        load(f"snapshot={tmp_path / 'one.pgs'}")
        load(f"out={program.capture},at=every=200ms")
        program.tell("mark")
        program.await_snapshots(2)
        load("stop")
        run(PAGESCOPE, "verify", program.capture)
        stopped = program.capture.read_bytes()
        program.tell("mark")
        last = snap(program.pid, tmp_path / "last.pgs", "--no-holders")
        assert "pagescope: " not in program.finish()
    assert program.capture.read_bytes() == stopped
    assert [counts(summary)["Obedient$Marker"][0] for summary in
            (report(tmp_path / "one.pgs"), report(program.capture), last)] == [1000, 2000, 3000]
    assert "holders" not in last


def test_javac_writes_the_same_classes_under_the_agent(java, tmp_path):
    # Debian's JDK comes without its sources. This module of 21's compiles on every JDK.
    with zipfile.ZipFile(runtime_prefix("openjdk-21") / "lib/jvm/lib/src.zip") as archive:
        sources = [archive.extract(name, tmp_path) for name in archive.namelist()
                   if name.startswith("jdk.httpserver/") and name.endswith(".java")]

    def classes(folder, *launcher):
        java.run(*launcher, java.tool("javac"), *(f"-J{flag}" for flag in [*G1, "-Xmn16m"]),
                 "-d", folder, *sources)
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.class")}

    capture = tmp_path / "heap.pgs"
    plain = classes(tmp_path / "plain")
    assert len(plain) > 70
    assert plain == classes(tmp_path / "profiled", PAGESCOPE, "run", "-o", capture, "--sites",
                            "--at=every=1s", "--at=gc", "--at=exit", "--")
    summary = report(capture)
    assert summary["snapshots"] > 2
    assert any(name.startswith("com.sun.tools.javac.") for name in types(summary))
