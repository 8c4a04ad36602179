"""Seeded faults in the profiler's system calls, while the program has mishaps of its own."""
import pytest

from support.observation import build_shim, command_for, observe, with_shim
from support.process import PAGESCOPE, run

MODES = ["default", "sites", "every", "all_sites", "gc", "every", "compaction"]
SEEDS = pytest.mark.parametrize("seeds", [
    pytest.param(range(start, start + count), id=f"{start}-{start + count - 1}",
                 marks=pytest.mark.long if start else [])
    for start, count in [(0, 5), (5, 45), (50, 50), (100, 50), (150, 50)]])


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    return build_shim("failing_calls", tmp_path_factory.mktemp("shim"))


def check_truthful(profiled):
    """After it has given up, the profiler says so, and gives no clean bill of health."""
    assert len(profiled.complaints) == 1, profiled.complaints
    assert "Healthy" not in profiled.text and "no trigger fired" not in profiled.text
    if profiled.capture.exists() and profiled.capture.stat().st_size:
        later = run(PAGESCOPE, "report", profiled.capture, status=None)
        assert "recording stopped" in later.stderr or later.returncode == 2, later.stderr


def check(runtime, folder, shim, program, seeds):
    command = command_for(runtime, program)
    expected = observe(runtime, command, folder).behaviour
    struck = 0
    for seed in seeds:
        log = folder / f"faults-{seed}"
        print("seed", seed)
        profiled = observe(runtime, with_shim(shim, command), folder, MODES[seed % len(MODES)],
                           env={"SEED": seed, "FAULT_LOG": log})
        assert profiled.behaviour == expected
        struck += log.exists()
        if any("profiling is off" in line for line in profiled.complaints):
            check_truthful(profiled)
    print(f"a fault struck in {struck} of {len(seeds)} runs")
    assert struck >= len(seeds) / 3


@SEEDS
def test_ruby_is_unharmed_when_the_profilers_calls_fail(ruby, tmp_path, shim, seeds):
    check(ruby, tmp_path, shim, "mishaps.rb", seeds)


@SEEDS
def test_julia_is_unharmed_when_the_profilers_calls_fail(julia, tmp_path, shim, seeds):
    check(julia, tmp_path, shim, "mishaps.jl", seeds)


@SEEDS
def test_java_is_unharmed_when_the_profilers_calls_fail(java, tmp_path, shim, seeds):
    check(java, tmp_path, shim, "Mishaps", seeds)
