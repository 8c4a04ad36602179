"""The triggers `every`, `rss` and `signal`, in programs that are idle, busy or stuck."""
import stat
import time

import pytest

from support.diagnosis import MIB
from support.process import PAGESCOPE, complaints, run
from support.report import report, types
from support.service import service, snapshots


def triggers(capture):
    return [snapshot["trigger"] for snapshot in snapshots(capture)]


def test_every_is_served_when_idle_and_when_allocating(julia, tmp_path):
    with service(julia, tmp_path, "--at", "every=500ms", "--no-holders") as program:
        program.await_snapshots(2)
        program.tell("allocate")
        program.await_snapshots(report(program.capture)["snapshots"] + 2)
        (tmp_path / "stop").touch()
        program.finish()
    taken = snapshots(program.capture)
    assert {(snapshot["trigger"], snapshot["exact"]) for snapshot in taken} == {("every", True)}
    assert len(taken) <= taken[-1]["time_us"] / 500_000 + 1


@pytest.mark.parametrize("level", ["640MiB", "10%"])
def test_rss_fires_once_per_crossing(julia, tmp_path, level):
    with service(julia, tmp_path, "--at", f"rss={level}", "--no-holders",
                 env={"PAGESCOPE_MEMORY_LIMIT": "6400MiB"}) as program:
        for crossing in (1, 2):
            program.tell("grow")
            program.await_snapshots(crossing)
            time.sleep(1)
            program.tell("shrink")
            time.sleep(1)
        program.finish()
    taken = snapshots(program.capture)
    assert [snapshot["trigger"] for snapshot in taken] == ["rss", "rss"]
    assert all(snapshot["rss"] >= 640 * MIB for snapshot in taken)


def test_holders_are_skipped_near_the_limit(julia, tmp_path):
    with service(julia, tmp_path, "--at", "rss=95%",
                 env={"PAGESCOPE_MEMORY_LIMIT": 900 * MIB}) as program:
        program.tell("fill")
        program.await_snapshots(1)
        program.finish()
    summary = report(program.capture)
    assert types(summary)["Main.Marker"]["live"] == 1000
    assert "holders" not in types(summary)["Main.Marker"]
    assert any("holders" in warning for warning in summary["warnings"])


def test_snap_is_served_when_idle_and_when_allocating(julia, tmp_path):
    copy = tmp_path / "a copy.pgs"
    copy.write_text("older, and readable by all")
    with service(julia, tmp_path, "--at", "signal", "--sites") as program:
        assert str(program.capture) in run(PAGESCOPE, "snap", program.pid).stdout
        assert triggers(program.capture) == ["signal"]
        run(PAGESCOPE, "snap", program.pid, "-o", program.capture, status=2)
        program.tell("allocate")
        answer = run(PAGESCOPE, "snap", program.run.pid, "-o", copy).stdout
        assert str(copy) in answer and str(program.pid) in answer
        (tmp_path / "stop").touch()
        program.finish()
    assert triggers(program.capture) == ["signal", "signal"]
    assert "intact: 1 snapshot" in run(PAGESCOPE, "verify", copy).stdout
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert report(copy)["types"] == report(program.capture, "--snapshot", 1)["types"]
    assert types(report(copy))["Main.Marker"]["holders"][0]["root"] == "Main.MARKERS"


def test_a_program_with_another_trigger_answers_snap_too(julia, tmp_path):
    with service(julia, tmp_path, "--at", "every=1h") as program:
        for pid in (program.pid, program.run.pid):
            run(PAGESCOPE, "snap", pid, "-o", tmp_path / "now.pgs", "--timeout", "30s")
            assert report(tmp_path / "now.pgs")["snapshot"]["trigger"] == "signal"
        program.tell("ping")
        program.finish()


def test_snap_times_out_beside_a_loop_with_no_safepoint(julia, tmp_path):
    with service(julia, tmp_path, "--at", "signal") as program:
        program.tell("spin")
        [line] = complaints(run(PAGESCOPE, "snap", program.pid, "--timeout", "3s", status=2))
        assert "safepoint" in line and "ledger" in line
        program.tell("ping")
        (tmp_path / "stop").touch()
        program.await_snapshots(1)
        program.finish()


def test_the_exit_snapshot_gives_way_to_a_loop_with_no_safepoint(julia, tmp_path):
    with service(julia, tmp_path) as program:
        program.tell("spin")
        program.tell("exit")
        line = program.run.stderr.readline()
        assert line.startswith("pagescope: ") and "safepoint" in line
        (tmp_path / "stop").touch()
        program.finish()
