"""Programs that split their time or their faults in known shares are measured within 3 points."""
import pytest

from support.ruby import DEBIAN_RUBY, Ruby
from support.sampling import by_name, command_for, sample, time_in

SPENT = {"cpu": {"heavy": 0.6, "napping": 0, "light": 0.2},
         "wall": {"heavy": 0.6, "napping": 0.4, "light": 0.2},
         "faults": {"heavy": 0.6, "napping": 0, "light": 0.2}}
FAULTS_IN_ALL = 0.8 * (100 << 20) / 4096
QUICK = [("cpu", 1), ("wall", 4), ("faults", 4)]

each_way = pytest.mark.parametrize("mode, threads", [
    pytest.param(mode, threads, marks=[] if (mode, threads) in QUICK else pytest.mark.long)
    for mode in SPENT for threads in (1, 4)])


def check(runtime, folder, mode, threads):
    command = [*command_for(runtime, "split", folder, threads), mode, threads]
    interval = [] if mode == "faults" else ["--interval", "4ms"]
    capture, result = sample(runtime, folder, command, f"--time={mode}", *interval, "--at", "exit")
    time = time_in(capture)
    totals = by_name(time, "total")
    spent = {part: share * threads for part, share in SPENT[mode].items()}
    if mode == "wall":  # a part may overrun on a busy machine, so the program says what each took
        spent = dict.fromkeys(spent, 0)
        for part, seconds in map(str.split, result.stdout.splitlines()):
            spent[part] += float(seconds)
    sampled = sum(totals[part] for part in spent)
    assert {part: totals[part] / sampled for part in SPENT[mode]} == pytest.approx(
        {part: amount / sum(spent.values()) for part, amount in spent.items()}, abs=0.03)
    if mode == "faults":
        assert sampled * time["interval_faults"] == pytest.approx(FAULTS_IN_ALL * threads, rel=0.1)
    else:
        assert sampled * time["interval_us"] / 1e6 == pytest.approx(sum(spent.values()), rel=0.1)
    assert time["mode"] == mode and time["thread_count"] >= threads
    assert sum(function["self"] for function in time["functions"]) == time["samples"]
    assert "spend" in [line["function"].split(".")[-1] for line in time["lines"][:3]]
    return time


@each_way
def test_a_c_program_is_measured_in_its_known_shares(native, tmp_path, mode, threads):
    check(native, tmp_path, mode, threads)


@each_way
def test_julia_is_measured_in_its_known_shares(julia, tmp_path, mode, threads):
    time = check(julia, tmp_path, mode, threads)
    assert time["activities"]["compiler"] > 0


@each_way
def test_ruby_is_measured_in_its_known_shares(ruby, tmp_path, mode, threads):
    time = check(ruby, tmp_path, mode, threads)
    if (mode, threads) == ("wall", 4):
        assert time["activities"]["global_lock"] > time["samples"] / 5


def test_debians_ruby_has_the_stacks_of_threads_that_wait(environment, tmp_path):
    time = check(Ruby.find(DEBIAN_RUBY, environment), tmp_path, "wall", 4)
    assert time["activities"]["global_lock"] > time["samples"] / 10


@each_way
def test_java_is_measured_in_its_known_shares(java, tmp_path, mode, threads):
    check(java, tmp_path, mode, threads)
