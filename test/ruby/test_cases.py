"""Programs with a built-in cause get that cause, and a true forecast of compaction."""
import functools

import pytest

from support.diagnosis import check_planted_holders, profile
from support.julia import facts
from support.process import ROOT
from support.report import report, types
from support.ruby import PROGRAMS

CASES = {"healthy": ROOT / "test/ruby/cases/healthy.rb",
         "sparse": ROOT / "doc/examples/sparse_survivors.rb",
         "pinned": ROOT / "test/ruby/cases/pinned.rb"}


@pytest.fixture(scope="module")
def case(ruby, tmp_path_factory):
    """Profiles a case the first time that a test asks for it."""
    return functools.cache(lambda name: profile(
        ruby, tmp_path_factory.mktemp(name), CASES[name],
        options=["--sites=100", "--compaction"]))


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_names_the_cause_and_the_sums_hold(case, name):
    summary = case(name).summary
    assert summary["verdict"]["cause"] == ("healthy" if name == "healthy" else "fragmentation")
    assert bool(summary["verdict"].get("advice")) == (name != "healthy")
    assert sum(summary["ledger"]["parts"].values()) == summary["ledger"]["rss"]


@pytest.mark.parametrize("name, root", [("sparse", "KEPT"), ("pinned", "SEEN")])
def test_survivors_are_traced_to_their_holder_and_line(ruby, case, name, root):
    orders = case(name).summary["types"][0]
    assert (orders["name"], orders["live"]) == ("Order", 20_000)
    assert orders["pages"] == pytest.approx(9800 if ruby.version == "3.1" else 2450, rel=0.03)
    assert [holder["root"] for holder in orders["holders"]] == [root]
    check_planted_holders(case(name).summary, {"Order": {root: 20_000}})
    site = orders["sites"][0]
    assert (site["file"], site["line"], site["function"]) == (str(CASES[name]), 10, "load_orders")
    assert site["estimated"] and site["live"] == pytest.approx(20_000, rel=0.35)  # 5 deviations
    for words in ["20,000", "Order", root, f"{CASES[name].name}:10"]:
        assert words in case(name).text


def test_the_advice_is_in_rubys_terms(case):
    assert "GC.compact" in case("sparse").summary["verdict"]["advice"]


def test_the_forecast_is_what_compaction_frees(ruby, case):
    real = facts(ruby.run(ruby.stock, PROGRAMS / "compacted.rb", CASES["sparse"]))
    forecast = case("sparse").summary["compaction"]
    assert int(real["freed"]) > 1000
    assert forecast["freed_pages"] == pytest.approx(int(real["freed"]), rel=0.1)
    assert forecast["pages_before"] == pytest.approx(int(real["before"]), rel=0.1)
    assert forecast["pages_before"] - forecast["pages_after"] == forecast["freed_pages"]


def test_pinned_keys_are_named_as_the_blocker(case):
    summary = case("pinned").summary
    forecast = summary["compaction"]
    assert forecast["freed_pages"] < forecast["pages_before"] / 50
    blocker = forecast["blockers"][0]
    assert (blocker["type"], blocker["objects"]) == ("Order", 20_000)
    assert blocker["holder"].startswith("SEEN")
    assert blocker["pages"] == pytest.approx(types(summary)["Order"]["pages"], rel=0.02)


def test_the_forecast_leaves_the_parent_untouched(ruby, tmp_path):
    printed = facts(ruby.run_with_package("-rpagescope", "-e", """
        at_exit { File.write("exits", "once", mode: "a") }
        PageScope.snapshot("heap.pgs", compaction: true)
        puts "compactions=#{GC.stat(:compact_count)}", "children=#{Process.waitall}"
        """, cwd=tmp_path))
    assert printed == {"compactions": "0", "children": "[]"}
    assert {path.name for path in tmp_path.iterdir()} == {"heap.pgs", "exits"}
    assert (tmp_path / "exits").read_text() == "once"
    assert report(tmp_path / "heap.pgs")["compaction"]["pages_before"] > 0
