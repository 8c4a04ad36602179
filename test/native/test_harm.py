"""A C program's output, status, files and peak RSS are the same with the profiler as without."""
import pytest

from support.native import owners
from support.observation import MODES, compare, observe
from support.report import report

LONG = pytest.mark.long
# Each hazard, and the mode that is tried even in a quick run.
HAZARDS = {"threads_that_exit": "every", "forks": "sites", "libraries": "all_sites",
           "signals": "all_sites", "exit_in_handler": "default", "waits": "every",
           "descriptors": "every", "guarded_blocks": "default", "namespaces": "default",
           "main_ends_first": "default", "own_break": "default"}


@pytest.mark.parametrize("hazard, mode", [
    pytest.param(hazard, mode, marks=[] if mode == quick else LONG)
    for hazard, quick in HAZARDS.items() for mode in MODES if mode not in ("gc", "compaction")])
def test_a_hazardous_program_behaves_as_it_does_unprofiled(native, tmp_path, hazard, mode):
    profiled = compare(native, [native.build("hazards.c"), hazard], tmp_path, mode)
    assert profiled.behaviour.status == (5 if hazard == "exit_in_handler" else 0)
    if hazard in ("exit_in_handler", "namespaces", "main_ends_first"):
        return  # they end profiling early
    summary = report(profiled.capture)
    if hazard == "own_break":
        assert "the program calls sbrk itself" in summary["warnings"][0]
    else:
        assert owners(summary)["kept in hazards"]["blocks"] >= 100


@pytest.mark.parametrize("hazard", ["threads_that_exit", pytest.param("forks", marks=LONG)])
def test_jemalloc_is_walked_beside_threads_that_allocate(native, tmp_path, hazard):
    profiled = observe(native, [native.build("hazards.c"), hazard], tmp_path, "every",
                       env={"LD_PRELOAD": "libjemalloc.so.2"})
    assert profiled.behaviour.status == 0 and not profiled.complaints
    assert owners(report(profiled.capture))["kept in hazards"]["blocks"] >= 200


@pytest.mark.parametrize("shape, count", [
    ("table", 4_000_000), pytest.param("table", 20_000_000, marks=LONG),
    pytest.param("list", 20_000_000, marks=LONG)])
@pytest.mark.parametrize("mode", ["default", pytest.param("all_sites", marks=LONG)])
def test_the_budget_holds_with_millions_of_small_blocks(native, tmp_path, shape, count, mode):
    profiled = compare(native, [native.build("blocks.c"), shape, count, 16], tmp_path, mode)
    assert owners(report(profiled.capture))["kept in blocks"]["blocks"] >= count
