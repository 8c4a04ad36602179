"""`--at gc` takes snapshots at the program's own collections, within a budget of time and size."""
import pytest

from support.diagnosis import CASES, MIB, profile
from support.julia import PROGRAMS, facts
from support.process import PAGESCOPE, run
from support.report import report, types
from support.service import snapshots


def test_every_collection_is_recorded_and_none_is_forced(julia, tmp_path):
    program, capture = PROGRAMS / "own_collections.jl", tmp_path / "heap.pgs"
    own = facts(julia.run_fork(program, capture))
    assert own == facts(julia.run_fork(program))
    assert report(capture)["timeline"]["collections"]["count"] == int(own["collections"])
    taken = snapshots(capture)
    assert [snapshot["trigger"] for snapshot in taken] == ["gc"] * int(own["collections"])
    assert {snapshot["exact"] for snapshot in taken} == {True, False}
    assert not taken[1]["exact"], "the second of two partial collections"


def test_a_small_budget_skips_snapshots_but_no_collection(julia, tmp_path):
    program = "for _ in 1:50 GC.gc(false) end"
    summary = profile(julia, tmp_path, "-e", program, options=["--at", "gc"]).summary
    assert summary["timeline"]["collections"]["count"] >= 50
    assert summary["snapshots"] < 25


def test_a_leak_is_named_as_growing(julia, tmp_path):
    # In a run this short, how many snapshots the default budget allows depends on the machine.
    profiled = profile(julia, tmp_path, CASES / "growing_leak.jl",
                       options=["--at", "gc", "--budget", "100%"])
    assert profiled.summary["timeline"]["growing"][0]["name"] == "Main.Record"
    assert "Main.Record" in profiled.text


def test_the_size_cap_keeps_the_newest_snapshot_and_says_what_it_dropped(julia, tmp_path):
    capture, rounds = tmp_path / "heap.pgs", 50
    sizes = facts(julia.run_fork(PROGRAMS / "capped.jl", capture, rounds))
    assert int(sizes["largest"]) <= int(sizes["cap"])
    run(PAGESCOPE, "verify", capture)
    summary = report(capture)
    assert summary["snapshots"] < rounds
    assert types(summary)["Main.Marker"]["live"] == rounds
    assert any("dropped" in warning for warning in summary["warnings"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["heap.pgs"]


@pytest.mark.long
def test_the_profiler_forgets_types_that_died(julia, tmp_path):
    julia.run_fork(PROGRAMS / "passing_types.jl", tmp_path, 5000, timeout=3600)
    early, late = report(tmp_path / "early.pgs"), report(tmp_path / "heap.pgs")
    assert sum("Passing" in entry["name"] for entry in late["types"] if entry["live"]) >= 20
    assert types(late)["DataType"]["live"] < types(early)["DataType"]["live"] + 5000
    # The names of the 90,000 types in between are 19 MiB.
    assert late["ledger"]["parts"]["profiler"] < early["ledger"]["parts"]["profiler"] + 2 * MIB
