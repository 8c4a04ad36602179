"""Sampling changes nothing that a program shows, in any mode, and at ten times the usual rate."""
import pytest

from support.observation import MIB, TIME_MODES, compare
from support.process import PAGESCOPE, run
from support.report import report
from support.sampling import by_name, command_for, sample, time_in

# What each hazard prints, and the mode that is tried even in a quick run.
HAZARDS = {"system_calls": ("0 interrupted\n" * 3, "fast_wall"),
           "takes_signals": ("default: 1\n1 signal\n", "fast_cpu"),
           "own_profiler": ("profiled: 1\n", "fast_cpu"),
           "waits_for_any_signal": ("got -1\n", "fast_cpu"),
           "libraries": ("", "fast_faults"),
           "forks": ("0 failures\n", "fast_faults"),
           "overflows": ("200 overflows\n", "fast_cpu"),
           "brief_threads": ("", "fast_faults")}


def quick_in(quick, mode):
    return [] if mode == quick else pytest.mark.long


def in_each_mode(quick):
    return pytest.mark.parametrize("mode", [
        pytest.param(mode, marks=quick_in(quick, mode)) for mode in TIME_MODES])


def test_a_launcher_that_mostly_waits_does_not_take_the_captures_name(native, tmp_path):
    [program] = command_for(native, "hazards", tmp_path)
    script = f'for ((i = 150000; i--;)); do :; done; "{program}" system_calls; true'
    native.run(PAGESCOPE, "run", "-o", "heap.pgs", "--time=wall", "--", "bash", "-c", script,
               cwd=tmp_path)
    assert by_name(time_in(tmp_path / "heap.pgs"), "total")["busy"] > 0


@pytest.mark.parametrize("hazard, mode", [
    pytest.param(hazard, mode, marks=quick_in(quick, mode))
    for hazard, (_, quick) in HAZARDS.items() for mode in TIME_MODES])
def test_a_hazardous_program_behaves_as_it_does_unsampled(native, tmp_path, hazard, mode):
    profiled = compare(native, [*command_for(native, "hazards", tmp_path), hazard], tmp_path, mode)
    assert (profiled.behaviour.status, profiled.behaviour.stdout) == (0, HAZARDS[hazard][0])
    assert by_name(time_in(profiled.capture), "total")["busy"] > 0


def check_turmoil(runtime, folder, mode):
    profiled = compare(runtime, command_for(runtime, "turmoil", folder, 3), folder, mode)
    assert profiled.behaviour.status == 0 and profiled.behaviour.stdout.endswith("done\n")
    time = time_in(profiled.capture)
    assert time["activities"]["compiler"] > 0 and time["activities"]["collector"] > 0
    assert time["unreadable"] < time["samples"] / 4


@in_each_mode("fast_cpu")
def test_sampling_leaves_julia_unharmed_beside_its_own_profiler(julia, tmp_path, mode):
    check_turmoil(julia, tmp_path, mode)


@in_each_mode("fast_wall")
def test_sampling_leaves_ruby_unharmed(ruby, tmp_path, mode):
    check_turmoil(ruby, tmp_path, mode)


@in_each_mode("fast_wall")
def test_sampling_leaves_java_unharmed(java, tmp_path, mode):
    check_turmoil(java, tmp_path, mode)


def hazard_under(native, folder, hazard, *options):
    return sample(native, folder, [*command_for(native, "hazards", folder), hazard], *options)[0]


def test_sampling_goes_on_when_the_program_takes_its_signal(native, tmp_path):
    time = time_in(hazard_under(native, tmp_path, "takes_signals", "--time"))
    assert by_name(time, "total")["busy"] == pytest.approx(52, abs=4)


def test_a_thread_that_blocks_the_signal_is_counted_as_unreadable(native, tmp_path):
    time = time_in(hazard_under(native, tmp_path, "waits_for_any_signal", "--time"))
    assert (time["unreadable"], time["samples"]) == pytest.approx((30, 42), abs=3)


def test_threads_that_end_before_their_turn_are_counted_as_lost(native, tmp_path):
    time = time_in(hazard_under(native, tmp_path, "brief_threads", "--time", "--interval", "1ms"))
    assert time["lost"] > 100 and time["samples"] + time["lost"] >= 560


def test_a_refusal_to_count_faults_names_the_setting(native, tmp_path):
    command = [PAGESCOPE, "run", "--time=faults", "-o", "time.pgs", "--",
               *command_for(native, "hazards", tmp_path)]
    result = native.run(*command_for(native, "without_perf", tmp_path), *command, cwd=tmp_path)
    assert "kernel.perf_event_paranoid" in result.stderr
    assert report(tmp_path / "time.pgs")["native"]
    assert "kernel.perf_event_paranoid" in run(
        PAGESCOPE, "report", tmp_path / "time.pgs", "--by", "cpu", status=2).stderr


@pytest.mark.parametrize("seconds", [4, pytest.param(120, marks=pytest.mark.long)])
def test_ever_new_stacks_stay_within_the_budget_and_the_cap(native, tmp_path, seconds):
    """Each fault is at a new stack, so this makes as many samples as hours of a usual run."""
    command = [*command_for(native, "wander", tmp_path), seconds]
    capture, _ = sample(native, tmp_path, command, "--time=faults", "--interval", "1",
                        "--max-size", "1MiB")
    summary = report(capture)
    time = summary["time"]
    assert capture.stat().st_size <= MIB and "size cap" in " ".join(summary["warnings"])
    assert summary["ledger"]["facts"]["profiler_peak"] < 16 * MIB
    assert time["from_us"] > 500_000 and time["to_us"] > seconds * 900_000
    assert by_name(time, "total")["main"] > 0.9 * time["samples"] > 1000
