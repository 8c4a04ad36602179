"""Surviving objects are traced to the line that made them, exactly or by fair samples."""
import math

import pytest

from support.diagnosis import line_of, profile
from support.julia import PROGRAMS, facts
from support.report import report, types

EXACT = PROGRAMS / "sites_exact.jl"
SAMPLED = PROGRAMS / "sites_sampled.jl"
RATE = 100


def sites(summary, name):
    return types(summary)[name]["sites"]


def within_error(count):
    """Five standard deviations of a count that is scaled up from samples."""
    return pytest.approx(count, abs=5 * math.sqrt(count * RATE))


@pytest.fixture(scope="module")
def exact(julia, tmp_path_factory):
    return profile(julia, tmp_path_factory.mktemp("sites"), EXACT, options=["--sites=1"]).summary


def test_every_survivor_is_counted_at_its_line(exact):
    found = sites(exact, "Main.Part")
    assert {(site["file"], site["line"], site["function"]): site["live"] for site in found} == {
        (str(EXACT), line_of(EXACT, "Part(1)"), "plant"): 3000,
        (str(EXACT), line_of(EXACT, "Part(2)"), "plant"): 300,
        (str(EXACT), line_of(EXACT, "Part(3)"), "inner"): 700}


def test_exact_sites_add_up_and_are_not_called_estimates(exact):
    parts = types(exact)["Main.Part"]
    assert sum(site["live_bytes"] for site in parts["sites"]) == parts["live_bytes"]
    assert sum(site["pinned_bytes"] for site in parts["sites"]) == pytest.approx(
        parts["pinned_bytes"], abs=len(parts["sites"]))  # each is rounded
    assert not any(site.get("estimated") for site in parts["sites"])


def test_an_allocation_at_top_level_has_its_line(exact):
    assert [(site["file"], site["line"], site["live"]) for site in sites(exact, "Main.Single")] == [
        (str(EXACT), line_of(EXACT, "Single(1)"), 1)]


def test_sampled_figures_are_unbiased_and_labelled(julia, tmp_path):
    summary = profile(julia, tmp_path, SAMPLED, options=[f"--sites={RATE}"]).summary
    for name, made, count, size in [("Main.Small", "Small(1)", 400_000, 16),
                                    ("Main.Small", "Small(2)", 100_000, 16),
                                    ("Main.Wide", "Wide(words)", 100_000, 128)]:
        [site] = [s for s in sites(summary, name) if s["line"] == line_of(SAMPLED, made)]
        assert site["estimated"] is True
        assert site["live"] == within_error(count)
        assert site["live_bytes"] / size == within_error(count)


def test_profile_allocs_works_during_and_after_sampling(julia, tmp_path):
    program = PROGRAMS / "sites_allocs.jl"
    printed = facts(julia.run_fork(program, RATE, cwd=tmp_path))
    assert int(printed["before"]) >= 1000
    assert printed["during"] == printed["after"] == printed["before"]
    assert printed["unasked"] == "0"
    [site] = sites(report(tmp_path / "heap.pgs"), "Main.Later")
    assert site["line"] == line_of(program, "Later(i)")
    assert site["live"] == within_error(200_000)


def test_the_countdown_is_fair_on_every_thread_and_gives_way_to_another_rate(julia, tmp_path):
    printed = facts(julia.run_fork("--threads=2", PROGRAMS / "sites_countdown.jl", RATE,
                                   cwd=tmp_path))
    assert printed["counts_down"] == "true"
    [sampled] = sites(report(tmp_path / "sampled.pgs"), "Main.Sampled")
    assert sampled["estimated"] is True
    assert sampled["live"] == within_error(1_000_000)
    [exact] = sites(report(tmp_path / "exact.pgs"), "Main.Exact")
    assert exact["live"] == 1000 and exact["line"] == sampled["line"]


def test_totals_and_the_call_graph_cover_the_dead_too(julia, tmp_path):
    program = tmp_path / "calls.jl"
    program.write_text("""mutable struct Ticket; id::Int; end
@noinline issue(id) = Ticket(id)
@noinline serve() = Any[issue(id) for id in 1:5000][1:10]
const KEPT = serve()
""")
    summary = profile(julia, tmp_path, program, options=["--sites=1"]).summary
    [line] = [row for row in summary["allocated"]["by_line"] if row["type"] == "Main.Ticket"]
    assert (line["line"], line["count"], line["bytes"]) == (2, 5000, 5000 * 16)
    [issue] = [row for row in summary["functions"] if row["function"] == "issue"]
    assert (issue["allocated_bytes"], issue["live_bytes"]) == (5000 * 16, 10 * 16)
    assert [row["function"] for row in issue["callees"]] == ["Ticket"]
    assert issue["callers"][0]["allocated_bytes"] == 5000 * 16


def test_a_task_with_a_copied_stack_has_its_holder_and_site(julia, tmp_path):
    code = """mutable struct Item; id::Int; end
              const NEVER = Base.Event()
              hold() = (items = Any[Item(id) for id in 1:1000]; wait(NEVER); items)
              const WAITING = @async hold()
              yield()"""
    profiled = profile(julia, tmp_path, "-e", code, options=["--sites=1"],
                       env={"JULIA_COPY_STACKS": "1"})
    [items] = [entry for entry in profiled.summary["types"] if entry["name"] == "Main.Item"]
    assert (items["holders"][0]["root"][:5], items["holders"][0]["live"]) == ("task ", 1000)
    assert (items["sites"][0]["line"], items["sites"][0]["live"]) == (3, 1000)
