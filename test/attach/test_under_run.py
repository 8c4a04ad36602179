"""A program under `pagescope run` answers `snap` without the trigger for that."""
from pathlib import Path

from attach.targets import check_orders, command_for, snap
from support.process import PAGESCOPE
from support.report import report
from support.service import limited


def caught_signals(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16)


def check(runtime, folder, mode):
    with limited(PAGESCOPE, "run", "-o", "heap.pgs", "--", *command_for(runtime), mode, cwd=folder,
                 env=runtime.environment) as process:
        assert process.stdout.readline() == "ready\n"
        summary = snap(process.pid, folder, *["--timeout", "1s"] * (mode == "idle"))
        assert summary["snapshot"]["trigger"] == ("signal" if mode == "busy" else "outside")
        assert caught_signals(summary["pid"]) >> 34 == 0  # none of the real-time ones
        check_orders(summary if mode == "busy" else snap(process.pid, folder, "--attach"))
        (folder / "stop").touch()
        assert (process.communicate(timeout=60)[0], process.returncode) == ("done\n", 3)
    assert report(folder / "heap.pgs")["snapshot"]["trigger"] == "exit"


def test_a_busy_julia_answers_at_its_next_collection(julia, tmp_path):
    check(julia, tmp_path, "busy")


def test_a_busy_ruby_answers_at_its_next_collection(ruby, tmp_path):
    check(ruby, tmp_path, "busy")


def test_an_idle_julia_gives_its_ledger_and_can_be_attached_to(julia, tmp_path):
    check(julia, tmp_path, "idle")


def test_an_idle_ruby_gives_its_ledger_and_can_be_attached_to(ruby, tmp_path):
    check(ruby, tmp_path, "idle")
