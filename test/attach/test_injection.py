"""`snap --attach` loads the profiler into a running program, which never notices."""
import random
import time

import pytest

from attach.targets import PROGRAMS, check_orders, snap, target, unharmed
from support.diagnosis import MIB
from support.native import owners
from support.process import PAGESCOPE, complaints, run, started
from support.report import report

MODES = pytest.mark.parametrize("mode", ["idle", "busy"])
ROUNDS = pytest.mark.parametrize("rounds", [2, pytest.param(100, marks=pytest.mark.long)])


def check_attaches(runtime, folder, mode, rounds):
    with target(runtime, folder, mode) as pid:
        for _ in range(rounds):
            check_orders(snap(pid, folder, "--attach"))


@MODES
@ROUNDS
def test_each_attach_to_julia_finds_the_planted_objects(julia, tmp_path, mode, rounds):
    check_attaches(julia, tmp_path, mode, rounds)


@MODES
@ROUNDS
def test_each_attach_to_ruby_finds_the_planted_objects(ruby, tmp_path, mode, rounds):
    check_attaches(ruby, tmp_path, mode, rounds)


@MODES
def test_a_c_programs_blocks_get_their_variables(native, tmp_path, mode):
    with target(native, tmp_path, mode, "plant") as pid:
        for _ in range(2):
            largest = next(iter(owners(snap(pid, tmp_path, "--attach")).values()))
            assert largest["holder"] == "large"
            assert largest["bytes"] == pytest.approx(100 * MIB, rel=0.01)


def test_a_sleep_is_neither_cut_short_nor_begun_again(native, tmp_path):
    with target(native, tmp_path, "sleep") as pid:
        snap(pid, tmp_path, "--attach")


def check_kills(runtime, folder, mode):
    rng = random.Random(1)
    with target(runtime, folder, mode) as pid:
        time.sleep(1)  # snap waits that long for a new process
        for _ in range(150):
            with started(PAGESCOPE, "snap", "--attach", pid, cwd=folder):
                time.sleep(rng.uniform(0, 0.02))
        assert snap(pid, folder, "--attach", "--timeout", "1m")["native"]["owners"]


@MODES
def test_killing_snap_at_any_moment_leaves_a_c_program_running(native, tmp_path, mode):
    check_kills(native, tmp_path, mode)


@MODES
@pytest.mark.long
def test_killing_snap_at_any_moment_leaves_julia_running(julia, tmp_path, mode):
    check_kills(julia, tmp_path, mode)


@MODES
@pytest.mark.long
def test_killing_snap_at_any_moment_leaves_ruby_running(ruby, tmp_path, mode):
    check_kills(ruby, tmp_path, mode)


def check_triggers(runtime, folder):
    with target(runtime, folder, "busy") as pid:
        snap(pid, folder, "--attach", "--at", "exit", "--sites")
        assert snap(pid, folder)["snapshot"]["trigger"] == "signal"
    left_on = report(folder / f"pagescope-{pid}.pgs")
    assert left_on["snapshot"]["trigger"] == "exit" and left_on["sites_rate"] == 1000


def test_triggers_can_be_left_on_in_julia(julia, tmp_path):
    check_triggers(julia, tmp_path)


def test_triggers_can_be_left_on_in_ruby(ruby, tmp_path):
    check_triggers(ruby, tmp_path)


def test_triggers_can_be_left_on_in_c(native, tmp_path):
    check_triggers(native, tmp_path)


def test_a_static_program_is_refused_and_left_alone(native, tmp_path):
    program = native.build(str(PROGRAMS / "target.c"), "-static")
    with unharmed([program, "idle"], tmp_path, native.environment) as pid:
        [line] = complaints(run(PAGESCOPE, "snap", "--attach", pid, cwd=tmp_path, status=2))
    assert f"`pagescope snap {pid}`" in line
