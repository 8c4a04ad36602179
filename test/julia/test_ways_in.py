"""A profiled program sees, prints and returns what it would without the profiler."""
import shlex
import shutil
import signal

import pytest

from support.julia import PROGRAMS, facts
from support.process import PAGESCOPE, started, wait_until_idle
from support.report import report, types

ARGUMENTS = ["two words", "", "--help", "-o", "$HOME", "é"]
WAYS = ["variable", "run fork", "run stock"]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("an app")
    (folder / "Project.toml").touch()
    return shutil.copy(PROGRAMS / "app.jl", folder / "my app.jl")


def arguments(app, ending):
    return [f"--project={app.parent}", "--threads=2", app, ending, *ARGUMENTS]


def profiled(julia, way, capture):
    if way == "variable":
        return ["env", f"PAGESCOPE_OUT={capture}", julia.fork]
    return [PAGESCOPE, "run", "-o", capture, "--", julia.fork if way == "run fork" else julia.stock]


def assert_exit_snapshot(capture):
    summary = report(capture)
    assert summary["snapshot"]["exact"]
    assert types(summary)["Main.Order"]["live"] == 1234


@pytest.fixture(scope="module", params=[("exit", 3), ("throw", 1)], ids=lambda p: p[0])
def plain(request, julia, app):
    ending, status = request.param
    return ending, julia.run(julia.stock, *arguments(app, ending), stdin="typed\n", status=status)


@pytest.mark.parametrize("way", WAYS)
def test_the_program_is_unchanged_and_has_an_exit_snapshot(julia, app, plain, way, tmp_path):
    ending, expected = plain
    capture = tmp_path / "my heap.pgs"
    result = julia.run(*profiled(julia, way, capture), *arguments(app, ending), stdin="typed\n",
                       status=expected.returncode)
    assert result.stdout == expected.stdout
    assert facts(result)["arguments"] == "|".join([ending, *ARGUMENTS])
    assert facts(result)["input"] == "typed"
    if way == "variable":
        assert result.stderr == expected.stderr
    else:
        assert result.stderr.startswith(expected.stderr)
        assert f"julia {julia.version}." in result.stderr[len(expected.stderr):]
    assert_exit_snapshot(capture)


def status_after(number, julia, command, app):
    with started(*command, *arguments(app, "wait"), env=julia.environment) as process:
        assert "ready\n" in iter(process.stdout.readline, "")
        wait_until_idle(process)
        process.send_signal(number)
        process.communicate(timeout=30)  # the program itself would sleep for ten minutes
    return 128 - process.returncode if process.returncode < 0 else process.returncode


@pytest.fixture(scope="module", params=[signal.SIGTERM, signal.SIGINT], ids=lambda s: s.name)
def signalled(request, julia, app):
    return request.param, status_after(request.param, julia, [julia.stock], app)


@pytest.mark.parametrize("way", ["variable", "run stock"])
def test_a_signal_ends_the_program_with_the_usual_status(julia, app, signalled, way, tmp_path):
    number, expected = signalled
    assert status_after(number, julia, profiled(julia, way, tmp_path / "heap.pgs"), app) == expected


@pytest.mark.parametrize("kind", ["script", "link"])
def test_run_accepts_a_launcher_on_the_path(julia, app, kind, tmp_path):
    launcher = tmp_path / "my tools/julia"
    launcher.parent.mkdir()
    if kind == "link":
        launcher.symlink_to(julia.stock)
    else:
        launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(str(julia.stock))} "$@"\n')
        launcher.chmod(0o755)
    result = julia.run(PAGESCOPE, "run", "-o", "heap.pgs", "--", "julia", app, "return",
                       env={"PATH": f"{launcher.parent}:{julia.environment['PATH']}"}, cwd=tmp_path)
    assert facts(result)["arguments"] == "return"
    assert_exit_snapshot(tmp_path / "heap.pgs")
