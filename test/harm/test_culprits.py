"""Programs whose obvious suspect is the wrong one."""
import pytest

from support.diagnosis import line_of
from support.observation import MIB, command_for, observe, source_of
from support.process import PAGESCOPE, run
from support.report import report, types
from support.ruby import USUAL_RUBY, Ruby
from support.service import snapshots


def profiled(runtime, folder, program, mode="default"):
    return observe(runtime, command_for(runtime, program), folder, mode)


def test_a_large_array_keeps_its_line(julia, tmp_path):
    verdict = report(profiled(julia, tmp_path, "wrong_line.jl", "sites").capture)["verdict"]
    assert (verdict["holder"], verdict["site"]["line"]) == ("Main.LARGE", 1)


@pytest.mark.parametrize("runs", [3, pytest.param(10, marks=pytest.mark.long)])
def test_a_few_large_strings_always_get_their_line(ruby, tmp_path, runs):
    for _ in range(runs):
        verdict = report(profiled(ruby, tmp_path, "shared_tail.rb", "sites").capture)["verdict"]
        assert verdict["holder"].startswith("TRAILERS")
        assert verdict["site"]["line"] == line_of(source_of("shared_tail.rb"), "body =")


def test_an_array_that_takes_no_memory_is_not_blamed(julia, tmp_path):
    result = profiled(julia, tmp_path, "untouched.jl")
    summary = report(result.capture)
    assert summary["verdict"]["holder"] == summary["holders"][0]["root"] == "Main.DATA"
    [spare] = [holder for holder in summary["holders"] if holder["root"] == "Main.SPARE"]
    assert spare["nonresident_bytes"] == pytest.approx(1024 * MIB, rel=0.01)


def test_snapshots_of_minor_collections_are_not_exact(environment, tmp_path):
    ruby = Ruby.find(USUAL_RUBY, environment)
    capture = tmp_path / "heap.pgs"
    assert ruby.run_with_package(source_of("minor_only.rb"), capture).stdout == "0\n"
    assert {snapshot["exact"] for snapshot in snapshots(capture)} == {False}


@pytest.mark.parametrize("ending", ["return", "thread", "exit", "signal"])
def test_javas_exit_snapshot_comes_before_its_hooks(java, tmp_path, ending):
    summary = report(profiled(java, tmp_path, f"Hooked {ending}").capture)
    assert summary["snapshot"]["trigger"] == "exit"
    holder = types(summary)["byte[]"]["holders"][0]
    assert (holder["root"], holder["live"]) == ("Hooked.KEPT", 100_000)


def test_a_short_lived_child_is_kept_if_it_is_large_and_else_named(julia, tmp_path):
    result = profiled(julia, tmp_path, "short_child.jl")
    assert "Main.MEMO" in result.text
    left_out, kept = report(result.capture)["other_processes"]
    assert f"left out julia (pid {left_out['pid']}), because it ended within" in result.text
    assert report(kept["file"])["verdict"]["holder"] == "Main.MEMO"

    verdict = run(PAGESCOPE, "check", result.capture, "--max-rss", "600MiB", status=1).stdout
    assert f"FAIL RSS of process {kept['pid']}" in verdict
    run(PAGESCOPE, "check", result.capture, kept["file"], "--max-rss", "600MiB", status=1)
    run(PAGESCOPE, "check", result.capture, kept["file"], "--max-rss", "2GiB")
