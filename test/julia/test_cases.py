"""Programs with a built-in cause get that cause, and its type, holder and site."""
import functools
import json

import pytest

from support.diagnosis import CASES, MIB, check_planted_holders, check_ledger, profile
from support.julia import PROGRAMS, facts
from support.process import ROOT
from support.report import report, types

SPARSE = ROOT / "doc/examples/sparse_survivors.jl"
COMMANDS = {"sparse_survivors": [SPARSE], "fixed": [SPARSE, "fixed"],
            **{path.stem: [path] for path in sorted(CASES.glob("*.jl"))}}
CAUSES = {"healthy": "healthy", "fixed": "healthy", "sparse_survivors": "fragmentation",
          "string_cache": "fragmentation", "malloc_retention": "malloc", "blocked_tasks": "stacks",
          "pending_finalizers": "finalizers", "big_arrays": "live", "growing_leak": "live"}
PLANTED = {"sparse_survivors": {"Main.Order": {"Main.KEPT": 30_000}},
           "string_cache": {"String": {"Main.CACHE": 20_000, "Main.DENSE": 20_000}},
           "malloc_retention": {"Vector{Float64}": {"Main.KEPT": 2000}},
           # NEVER points straight at the first and the last task, the ends of its queue.
           "blocked_tasks": {"Task": {"Main.TASKS": 1998, "Main.NEVER": 2}},
           "big_arrays": {"Matrix{Float64}": {"Main.RESULTS": 200}},
           "growing_leak": {"Main.Record": {"Main.HISTORY": 4_000_000},
                            "Vector{Main.Record}": {"Main.HISTORY": 8}}}


@pytest.fixture(scope="module", params=[1, pytest.param(4, marks=pytest.mark.long)],
                ids="threads={}".format)
def threads(request):
    return f"--threads={request.param}"


@pytest.fixture(scope="module")
def case(julia, threads, tmp_path_factory):
    """Profiles a case the first time that a test asks for it."""
    return functools.cache(lambda name: profile(
        julia, tmp_path_factory.mktemp(name), threads, *COMMANDS[name], options=["--sites"]))


def largest(summary, name):
    entry = summary["types"][0]
    assert entry["name"] == name
    return entry


def place(site):
    return site["file"], site["line"]


@pytest.mark.parametrize("name", CAUSES)
def test_the_verdict_names_the_cause_and_advises_unless_healthy(case, name):
    verdict = case(name).summary["verdict"]
    assert verdict["cause"] == CAUSES[name]
    assert bool(verdict.get("advice")) == (CAUSES[name] != "healthy")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_ledger_adds_up_with_a_small_remainder(case, name):
    check_ledger(case(name).summary)


@pytest.mark.parametrize("name", PLANTED)
def test_each_root_holds_what_was_planted_in_it(case, name):
    check_planted_holders(case(name).summary, PLANTED[name])


@pytest.mark.parametrize("name, runs", [
    ("malloc_retention", 1), *(pytest.param(name, 10, marks=pytest.mark.long) for name in CAUSES)])
def test_the_default_run_names_the_cause_every_time(julia, tmp_path, name, runs):
    causes = [profile(julia, tmp_path, *COMMANDS[name]).summary["verdict"]["cause"]
              for _ in range(runs)]
    assert causes == [CAUSES[name]] * runs


@pytest.mark.long
def test_the_default_run_shows_a_local_variable_every_time(julia, tmp_path):
    for _ in range(10):
        peak = profile(julia, tmp_path, *COMMANDS["inside_main"]).summary["peak"]
        assert (peak["verdict"]["cause"], peak["verdict"]["type"]) == ("live", "Main.Row")


def test_sparse_survivors_are_traced_to_their_holder_and_line(case):
    profiled = case("sparse_survivors")
    orders = largest(profiled.summary, "Main.Order")
    assert orders["live"] == 30_000
    assert orders["pages"] == pytest.approx(17_600, rel=0.02)
    assert [holder["path"] for holder in orders["holders"]] == ["Main.KEPT"]
    site = orders["sites"][0]
    assert (*place(site), site["function"]) == (str(SPARSE), 8, "load")
    for words in ["30,000", "Main.Order", "Main.KEPT", "sparse_survivors.jl:8"]:
        assert words in profiled.text


def test_the_prediction_is_what_the_fix_frees(case):
    before, after = (case(name).summary for name in ("sparse_survivors", "fixed"))
    in_use = [s["pages"]["live_bytes"] + s["pages"]["waste_bytes"] for s in (before, after)]
    assert types(after)["Main.Order"]["live"] == 30_000
    assert (types(before)["Main.Order"]["reclaimable_bytes"]
            == pytest.approx(in_use[0] - in_use[1], rel=0.1))


def test_of_two_holders_of_a_type_the_scattered_one_is_blamed(case):
    strings = largest(case("string_cache").summary, "String")
    cache = strings["holders"][0]
    [dense] = [holder for holder in strings["holders"] if holder["path"] == "Main.DENSE"]
    assert (cache["path"], cache["root"]) == ("Main.CACHE.keys[]", "Main.CACHE")
    assert cache["live"] == dense["live"] == 20_000
    assert cache["pinned_bytes"] > 0.9 * strings["pinned_bytes"]
    assert dense["pinned_bytes"] < 0.02 * cache["pinned_bytes"]
    assert place(strings["sites"][0]) == (str(CASES / "string_cache.jl"), 6)


def test_freed_malloc_is_what_a_trim_returns(case, julia, threads):
    trimmed = facts(julia.run(julia.stock, threads, PROGRAMS / "trim.jl",
                              CASES / "malloc_retention.jl"))
    returned = int(trimmed["returned"])
    assert returned > 200 * MIB
    assert (case("malloc_retention").summary["ledger"]["parts"]["malloc_free"]
            == pytest.approx(returned, rel=0.15))


def test_blocked_tasks_are_counted_with_their_stacks(case):
    ledger = case("blocked_tasks").summary["ledger"]
    assert 2000 <= ledger["facts"]["tasks"] < 2050
    assert ledger["parts"]["stacks"] == pytest.approx(2000 * 128 * 1024, rel=0.25)


def test_the_ledger_is_from_before_the_finalizers_ran(case):
    profiled = case("pending_finalizers")
    ledger = profiled.summary["ledger"]
    assert ledger["finalized"]["Main.Handle"] == 300
    assert ledger["parts"]["malloc_used"] >= 300 * MIB
    assert ledger["facts"]["finalizer_bytes"] == pytest.approx(300 * MIB, rel=0.1)
    assert "Main.Handle" in profiled.text


def test_array_data_counts_under_its_array_holder_and_line(case):
    summary = case("big_arrays").summary
    matrices = largest(summary, "Matrix{Float64}")
    holder, site = matrices["holders"][0], matrices["sites"][0]
    assert (holder["path"], holder["live"]) == ("Main.RESULTS.vals[]", 200)
    assert (*place(site), site["function"]) == (str(CASES / "big_arrays.jl"), 4, "solve")
    assert holder["live_bytes"] == pytest.approx(400 * MIB, rel=0.01)
    assert site["live_bytes"] == pytest.approx(400 * MIB, rel=0.1)
    assert summary["ledger"]["parts"]["large"] == pytest.approx(400 * MIB, rel=0.05)


def test_a_plain_leak_is_traced_to_its_holder_and_line(case):
    records = largest(case("growing_leak").summary, "Main.Record")
    assert [(h["path"], h["live"]) for h in records["holders"]] == [("Main.HISTORY", 4_000_000)]
    assert place(records["sites"][0]) == (str(CASES / "growing_leak.jl"), 6)  # the `for`
    assert records["reclaimable_bytes"] < records["live_bytes"] / 50


def test_the_peak_shows_what_a_local_variable_held(case):
    profiled = case("inside_main")
    assert types(profiled.summary).get("Main.Row", {"live": 0})["live"] == 0
    assert "Main.Row" in json.dumps(profiled.summary["peak"])
    assert "Main.Row" in profiled.text
    peak = report(profiled.capture, "--snapshot", "peak")
    assert peak["verdict"]["cause"] == "live"
    rows = largest(peak, "Main.Row")
    assert 1_500_000 <= rows["live"] <= 6_000_000  # the budget allows a third of the growth in RSS
    assert rows["holders"][0]["root"] == "main task"
    check_ledger(peak)
    check_planted_holders(peak, {"Main.Row": {"main task": pytest.approx(rows["live"], abs=1)}})
