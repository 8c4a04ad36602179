"""What `pagescope run` does to any command, whether or not it is a runtime."""
import json
import os
import shutil
import signal
import sys

import pytest

from support.process import PAGESCOPE, ROOT, run, started

SHOW = "import json, os, sys; print(json.dumps([sys.argv[1:], dict(os.environ), input()]))"
LIST_SIGNALS = """
import signal
awaited = {signal.SIGINT, signal.SIGUSR1, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
print("ready", flush=True)
while True:
    print(signal.sigwait(awaited).name, flush=True)
"""


def test_arguments_and_streams_pass_through_from_a_path_with_spaces(environment, tmp_path):
    prefix = tmp_path / "100% my tools"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib").symlink_to(ROOT / "usr/lib")
    (tmp_path / "link").symlink_to(shutil.copy(PAGESCOPE, prefix / "bin"))
    words = ["--help", "-o", "", "--", "[a,b]", "a b"]
    result = run(tmp_path / "link", "run", "--", sys.executable, "-c", SHOW, *words, stdin="typed",
                 env={**environment, "LD_PRELOAD": "libm.so.6"}, cwd=prefix)
    arguments, variables, typed = json.loads(result.stdout)
    assert (arguments, typed) == (words, "typed")
    assert variables["LD_PRELOAD"] == "libm.so.6:libpagescope-preload.so"
    assert variables["PAGESCOPE_OUT"] == f"{tmp_path}/100%% my tools/pagescope-%p.pgs"
    assert not os.path.exists(variables["PAGESCOPE_MANIFEST"])
    [capture] = prefix.glob("pagescope-*.pgs")
    assert result.stderr.endswith(f"the capture is in {capture}\n")


@pytest.mark.parametrize("script, status", [("exit 3", 3), ("kill -TERM $$", -signal.SIGTERM),
                                            ("kill -KILL $$", -signal.SIGKILL)])
def test_ends_as_its_program_does(script, status):
    run(PAGESCOPE, "run", "sh", "-c", script, status=status)


@pytest.mark.parametrize("launcher", [[], ["nohup"]])
def test_command_that_cannot_start_exits_as_in_a_shell(launcher):
    [line] = run(*launcher, PAGESCOPE, "run", "--", "./absent", status=127).stderr.splitlines()
    assert "not found" in line
    assert "not found" in run(*launcher, PAGESCOPE, "doctor", "./absent", status=2).stderr
    assert "denied" in run(*launcher, PAGESCOPE, "run", "--", ROOT / "Makefile", status=126).stderr


def test_sites_with_a_space_says_how_to_write_it():
    result = run(PAGESCOPE, "run", "--sites", "100", "--", "true", status=2)
    assert "write --sites=100" in result.stderr


def test_ignored_signals_stay_ignored():
    assert run("nohup", PAGESCOPE, "run", "sh", "-c", "kill -HUP $$; echo on").stdout == "on\n"


def test_program_under_nohup_inherits_no_descriptor_of_ours():
    listing = ["ls", "/proc/self/fd"]
    assert run("nohup", PAGESCOPE, "run", *listing).stdout == run("nohup", *listing).stdout


def test_each_signal_arrives_once():
    with started(PAGESCOPE, "run", "--", sys.executable, "-c", LIST_SIGNALS) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGUSR1)
        assert process.stdout.readline() == "SIGUSR1\n"
        # While pagescope is stopped, the child takes the group's signal before any copy of it.
        process.send_signal(signal.SIGSTOP)
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.readline() == "SIGINT\n"
        process.send_signal(signal.SIGCONT)
        for _ in range(2):
            process.send_signal(signal.SIGTERM)
            assert process.stdout.readline() == "SIGTERM\n"


def test_a_run_in_which_no_trigger_fired_says_how_to_get_a_snapshot(environment, tmp_path):
    result = run(PAGESCOPE, "run", "--at", "signal", "--", "/usr/bin/ruby", "-e", "0",
                 env=environment, cwd=tmp_path)
    assert "no trigger fired. `--at exit` takes one" in result.stderr
