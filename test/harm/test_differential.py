"""A program's output, exit status, files and peak RSS are the same with the profiler as without."""
import pytest

from support.observation import MODES, command_for, compare
from support.report import report
from support.ruby import DEBIAN_RUBY, Ruby

# Each program, what it prints if that is fixed, and the modes that are tried even in a quick run.
RUBY = [("buffered_rows.rb", "5\n", ["compaction"]),
        ("unclosed_file.rb", "", ["compaction"]),
        ("traps.rb", "done\n", ["compaction", "snap", "fast_cpu"]),
        ("waits.rb", "true\ntrue\n1\n", ["every", "snap"]),
        ("many_evals.rb 5000", "flat\n", ["sites"]),
        ("mishaps.rb", "3\n5\n488890\nfalse\n", ["default", "all_sites", "gc"])]
JULIA = [("overflow_caught.jl", "caught 40\n", ["sites"]),
         ("overflow_uncaught.jl", "", ["all_sites"]),
         ("interrupt.jl", "InterruptException\nstill collects: true\n", ["every"]),
         ("idle_then_busy.jl", "30\n", ["every"]),
         ("mishaps.jl", "5\n2\n238894 true\n", [])]
JAVA = [("Mishaps", "overflow\n" * 5 + "hook\n", ["default", "sites"]),
        ("DeepStacks 500 150", "", ["default", "snap"])]


def in_each_mode(programs, has_compaction=False):
    return pytest.mark.parametrize("program, output, mode", [
        pytest.param(program, output, mode, id=f"{program}-{mode}",
                     marks=[] if mode in quick else pytest.mark.long)
        for program, output, quick in programs
        for mode in MODES if has_compaction or mode != "compaction"])


def check(runtime, folder, program, output, mode):
    profiled = compare(runtime, command_for(runtime, program), folder, mode)
    assert profiled.behaviour.stdout == output
    summary = report(profiled.capture)
    assert summary["types"] and "ending" not in summary
    return summary


@in_each_mode(RUBY, has_compaction=True)
def test_ruby_behaves_as_it_does_unprofiled(ruby, tmp_path, program, output, mode):
    summary = check(ruby, tmp_path, program, output, mode)
    assert ("compaction" in summary) == (mode == "compaction")


@in_each_mode(JULIA)
def test_julia_behaves_as_it_does_unprofiled(julia, tmp_path, program, output, mode):
    check(julia, tmp_path, program, output, mode)


@pytest.mark.parametrize("mode", ["default", pytest.param("gc", marks=pytest.mark.long)])
def test_snapshots_that_force_no_collection_leave_julias_count_alone(julia, tmp_path, mode):
    compare(julia, command_for(julia, "counters.jl"), tmp_path, mode)


@in_each_mode(JAVA)
def test_java_behaves_as_it_does_unprofiled(java, tmp_path, program, output, mode):
    check(java, tmp_path, program, output, mode)


def test_a_trial_compaction_runs_none_of_the_fork_hooks_of_rails(environment, tmp_path):
    ruby = Ruby.find(DEBIAN_RUBY, environment)
    assert "compaction" in check(ruby, tmp_path, "fork_hooks.rb", "", "compaction")
