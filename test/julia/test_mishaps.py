"""Kills, deleted folders and careless callers cost neither the program nor what was written."""
import os
import random
import shutil
import signal
import time

import pytest

from support.julia import PROGRAMS, facts
from support.process import PAGESCOPE, complaints, run
from support.report import report
from support.service import limited, service


def says_unfinished(text):
    return "cut short" in text or "ends in the middle" in text


@pytest.mark.parametrize("kills", [5, pytest.param(100, marks=pytest.mark.long)])
def test_a_kill_at_any_moment_keeps_every_complete_snapshot(julia, tmp_path, kills):
    for seed in range(kills):
        capture = tmp_path / f"{seed}.pgs"
        with limited(julia.fork, PROGRAMS / "endless_snapshots.jl", capture,
                     env=julia.environment) as process:
            assert process.stdout.readline() == "1\n"
            time.sleep(random.Random(seed).uniform(0, 0.4))
            process.kill()
            completed = 1 + process.stdout.read().count("\n")
        summary = report(capture)
        assert summary["snapshots"] in (completed, completed + 1), seed
        assert any(map(says_unfinished, summary["warnings"])), seed
        [only_fault] = complaints(run(PAGESCOPE, "verify", capture, status=1))
        assert says_unfinished(only_fault), seed


def test_run_reports_what_it_has_when_its_child_is_killed(julia, tmp_path):
    with service(julia, tmp_path, "--at", "signal", "--no-holders") as program:
        run(PAGESCOPE, "snap", program.pid)
        os.kill(program.pid, signal.SIGKILL)
        _, text = program.run.communicate(timeout=60)
    assert program.run.returncode == -signal.SIGKILL
    assert "Where the memory is" in text and says_unfinished(text)


def test_a_deleted_folder_leaves_the_program_running(julia, tmp_path):
    (tmp_path / "doomed").mkdir()
    with service(julia, tmp_path, "--at", "gc", "--budget", "100%", "--max-size", "1MiB",
                 capture="doomed/heap.pgs") as program:
        program.tell("collect")
        shutil.rmtree(tmp_path / "doomed")
        for _ in range(8):
            program.tell("collect")
        assert "doomed/heap.pgs" in program.finish()
    assert not list(tmp_path.iterdir())


def test_four_threads_may_enable_and_disable_at_once(julia, tmp_path):
    capture = tmp_path / "heap.pgs"
    result = julia.run_fork("--threads=4", PROGRAMS / "toggling.jl", capture, 10_000)
    assert result.stderr == ""
    assert int(facts(result)["enabled"]) >= 2500
    assert int(facts(result)["leaked"]) <= 2
    assert facts(result)["on"] == "false"
    assert "intact: 1 snapshot" in run(PAGESCOPE, "verify", capture).stdout
