"""Usage, exit statuses and terminal output of the commands."""
import contextlib
import json
import os
import pty
import subprocess

import pytest

from support.process import PAGESCOPE, TIMEOUT, complaints, run


@pytest.fixture(scope="module")
def capture(julia, tmp_path_factory):
    folder = tmp_path_factory.mktemp("100%p")
    result = julia.run(PAGESCOPE, "run", "--", julia.stock, "-e", "1", cwd=folder)
    [path] = folder.glob("pagescope-*.pgs")
    assert "a tenth full" in result.stderr and str(path) in result.stderr
    return path


def on_terminal(*command, **variables):
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(command, stdout=theirs, env=variables) as process:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
        assert process.wait(TIMEOUT) == 0
    return shown


def test_help_shows_what_an_optional_value_is():
    printed = run(PAGESCOPE, "run", "--help").stdout
    assert "--sites[=N]" in printed and "--time[=MODE]" in printed


def test_help_has_examples():
    overview = run(PAGESCOPE, "--help").stdout
    for verb in ["run", "report", "export", "verify", "doctor"]:
        assert f"  pagescope {verb}" in overview
        assert f"Examples:\n  pagescope {verb}" in run(PAGESCOPE, verb, "--help").stdout
    assert run(PAGESCOPE, "--version").stdout.startswith("pagescope 0.")


@pytest.mark.parametrize("words, cause", [
    ("reprot", "no command 'reprot'"),
    ("report", "FILE is required"),
    ("report heap.pgs --top -1", "whole number"),
    ("report heap.pgs --json --by colour", "no view by 'colour'"),
    ("report heap.pgs --json --by function --holder Main.KEPT", "or --type"),
    ("verify absent.pgs", "No such file"),
    ("export heap.pgs --format xml -o out", "julia-json"),
    ("run", "a command is required"),
    ("run --fast -- true", "no option --fast"),
    ("doctor ./absent", "not found"),
])
def test_bad_usage_exits_2_and_names_the_cause(words, cause):
    [line] = complaints(run(PAGESCOPE, *words.split(), status=2))
    assert cause in line


def test_only_a_terminal_gets_colours(capture):
    assert b"\x1b[" in on_terminal(PAGESCOPE, "report", capture, TERM="xterm")
    assert b"\x1b" not in on_terminal(PAGESCOPE, "report", capture, TERM="xterm", NO_COLOR="1")
    assert "\x1b" not in run(PAGESCOPE, "report", capture).stdout


def test_cut_capture_fails_verify_but_is_reported(capture, tmp_path):
    assert "intact" in run(PAGESCOPE, "verify", capture).stdout
    cut = tmp_path / "cut.pgs"
    cut.write_bytes(capture.read_bytes()[:-1])
    run(PAGESCOPE, "verify", cut, status=1)
    result = run(PAGESCOPE, "report", cut, "--json")
    assert "killed" in result.stderr
    assert json.loads(result.stdout)["pages"]["live_bytes"] > 0


def test_export_agrees_with_the_report_and_spares_its_input(capture):
    export = [PAGESCOPE, "export", capture, "--format", "julia-json", "-o"]
    run(*export, capture, status=2)
    pages = json.loads(run(*export, "-").stdout)["pages"]
    totals = json.loads(run(PAGESCOPE, "report", capture, "--json").stdout)["pages"]
    assert len(pages) == totals["count"]
    assert totals["live_bytes"] == sum(page["object_size"] for page in pages
                                       for name in page["objects"]
                                       if name not in ("garbage", "empty"))


def test_doctor_profiles_a_real_runtime(julia):
    assert "reads back intact" in julia.run(PAGESCOPE, "doctor", julia.stock).stdout


def test_doctor_shows_why_the_profiler_stayed_off(tmp_path):
    launcher = tmp_path / "julia"
    launcher.write_text("#!/bin/sh\necho 'pagescope: unknown layout' >&2\n")
    launcher.chmod(0o755)
    shown = run(PAGESCOPE, "doctor", env={"PATH": tmp_path}, status=1).stdout
    assert "FAILED" in shown and "pagescope: unknown layout" in shown and "to fix" in shown
