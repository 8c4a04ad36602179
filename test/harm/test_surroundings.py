"""Processes that are set up in ways that leave the profiler less to work with."""
import shutil

import pytest

from support.java import DEBIAN_JDK, G1
from support.observation import MIB, command_for, observe
from support.process import PAGESCOPE, complaints, run
from support.report import report, types
from support.service import service
from support.stranger import IS_ROOT


def test_a_process_that_drops_its_privileges_gets_a_report(ruby, tmp_path):
    # Without root it can still hide /proc/self/pagemap from itself, by not being dumpable.
    hide = 'KEPT = Array.new(100_000) { "x" * 30 }; syscall(157, 4, 0)'
    command = command_for(ruby, "drop_privileges.rb") if IS_ROOT else [ruby.stock, "-e", hide]
    profiled = observe(ruby, command, tmp_path, "default")
    assert not profiled.complaints
    summary = report(profiled.capture)
    assert types(summary)["String"]["holders"][0]["live"] == 100_000
    assert sum(summary["ledger"]["parts"].values()) == summary["ledger"]["rss"]


@pytest.mark.parametrize("way", ["argument", "variable", "file"])
def test_a_jvm_that_writes_a_class_archive_runs_unprofiled(java, tmp_path, way):
    option = "-XX:ArchiveClassesAtExit=classes.jsa"
    (tmp_path / "options").write_text(f"-Xss1m\r\n{option}\r\n")
    words = {"argument": ["-cp", ".", option], "file": ["-XX:VMOptionsFile=options"]}.get(way, [])
    env = {"CLASSPATH": "", **({"JAVA_TOOL_OPTIONS": option} if way == "variable" else {})}
    result = java.run(PAGESCOPE, "run", "--", java.stock, *words, "-version", cwd=tmp_path, env=env)
    assert "runs unprofiled: it writes a class archive" in complaints(result)[0]
    assert (tmp_path / "classes.jsa").exists()


def test_a_programs_own_argument_is_no_jvm_option(java, tmp_path):
    command = [*command_for(java, "Hooked return"), "-Xshare:dump"]
    assert report(observe(java, command, tmp_path, "default").capture)["types"]


@pytest.fixture(scope="module", params=[DEBIAN_JDK, pytest.param(21, marks=pytest.mark.long)])
def stripped(request, jdk, tmp_path_factory):
    """A JDK, and the `java` of a copy whose libjvm has no symbol table."""
    java = jdk(request.param)
    home = tmp_path_factory.mktemp("stripped") / "jdk"
    for folder in ["bin", "lib", "conf"]:
        shutil.copytree(java.home / folder, home / folder, ignore=shutil.ignore_patterns("src.zip"))
    run("strip", home / "lib/server/libjvm.so")
    return java, home / "bin/java"


def test_a_stripped_jvm_is_profiled_through_jvmti(stripped, tmp_path):
    java, program = stripped
    summary = report(observe(java, [program, *G1, "Hooked", "return"], tmp_path, "default").capture)
    holder = types(summary)["byte[]"]["holders"][0]
    assert (holder["root"], holder["live"]) == ("Hooked.KEPT", 100_000)


def test_a_stripped_jvm_with_many_frames_is_left_alone(stripped, tmp_path):
    java, program = stripped
    profiled = observe(java, [program, *G1, "DeepStacks", "500", "150"], tmp_path, "default")
    assert profiled.peak_rss < 200 * MIB
    assert "stack frames would take too much memory" in profiled.text


def test_a_capture_whose_process_runs_is_not_called_cut_short(julia, tmp_path):
    with service(julia, tmp_path, "--at", "signal") as program:
        run(PAGESCOPE, "snap", program.pid)
        [warning] = report(program.capture)["warnings"]
        assert "is still being recorded" in warning
        program.finish()


def test_reaching_the_limit_of_stacks_is_reported(ruby, tmp_path):
    profiled = observe(ruby, command_for(ruby, "many_stacks.rb"), tmp_path, "all_sites")
    summary = report(profiled.capture)
    assert any("limit of 100,000 stacks" in warning for warning in summary["warnings"])
