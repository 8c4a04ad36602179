"""Planted objects are counted exactly, under their holders, and totals are the collector's."""
import pytest

from support.diagnosis import MIB, check_planted_holders
from support.julia import facts
from support.report import counts, report, total, types
from support.ruby import PROGRAMS

SIZE_POOLS = 5


@pytest.fixture(scope="module")
def planted(ruby, tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    stat = facts(ruby.run_with_package(PROGRAMS / "planted.rb", cwd=folder))
    return report(folder / "planted.pgs"), report(folder / "settled.pgs"), stat


def test_live_and_garbage_counts_are_exact(ruby, planted):
    summary, _, _ = planted
    assert summary["runtime"]["name"] == "ruby"
    assert summary["runtime"]["version"].startswith(ruby.version)
    assert summary["snapshot"]["exact"]
    assert counts(summary, "Planted::") == {
        "Planted::Kept": (5000, 0), "Planted::KeptWide": (3000, 0),
        "Planted::DiesOld": (0, 2000), "Planted::DiesYoung": (0, 700)}
    assert types(summary)["Planted::Kept"]["live_bytes"] == 5000 * 40


def test_totals_are_those_of_gc_stat(planted):
    _, summary, stat = planted
    assert total(summary, "live") == int(stat["marked"])
    # The call itself allocates, which can open a page in each pool.
    assert 0 <= summary["pages"]["count"] - int(stat["pages"]) <= SIZE_POOLS


def test_hidden_objects_are_named_by_kind(planted):
    assert {"(imemo iseq)", "(internal Array)"} <= set(types(planted[0]))


@pytest.mark.parametrize("name, least", [("String", 8), ("Array", 8), ("Hash", 4)])
def test_data_outside_the_slot_counts_as_live_bytes(planted, name, least):
    before, after = (types(summary)[name]["live_bytes"] / MIB for summary in planted[:2])
    assert least - 0.1 < after - before < 9


def test_each_kind_of_root_is_named(ruby, tmp_path):
    ruby.run_with_package(PROGRAMS / "holders.rb", cwd=tmp_path)
    summary = report(tmp_path / "heap.pgs")
    roots = {"InConstant": "KEPT", "InCache": "Shop::CACHE", "InGlobal": "$global",
             "InClassVariable": "Shop.@@all", "InMemo": "Shop.@memo",
             "InMain": "main thread", "InThread": "other threads", "InWorker": "other threads",
             "InOddGlobal": "$_odd"}
    holders = {name: types(summary)[name]["holders"] for name in roots}
    assert {name: {holder["root"] for holder in holders[name]} for name in roots} == {
        name: {root} for name, root in roots.items()}
    assert [(h["path"], h["live"]) for h in holders["InCache"]] == [("Shop::CACHE.@items[]", 100)]
    check_planted_holders(summary, {name: {root: 100} for name, root in roots.items()})


def test_a_heap_with_a_huge_array_is_marked_as_a_collection_would(ruby, tmp_path):
    program = """
      Kept = Class.new; Dropped = Class.new; Weak = Class.new
      KEPT = Array.new(1_500_000) { Kept.new }
      WEAK = ObjectSpace::WeakMap.new
      Thread.new { 1000.times { |key| Dropped.new; WEAK[key] = Weak.new } }.join
      before = GC.stat(:major_gc_count)
      PageScope.snapshot("heap.pgs")
      puts GC.stat(:major_gc_count) - before
      GC.start
      puts [Kept, Dropped, Weak].map { |type| ObjectSpace.each_object(type).count }"""
    result = ruby.run_with_package("-rpagescope", "-e", program, cwd=tmp_path)
    collections, *live = result.stdout.split()
    summary = report(tmp_path / "heap.pgs")
    assert collections == "0" and summary["snapshot"]["exact"]
    found = [types(summary).get(name, {"live": 0})["live"] for name in ("Kept", "Dropped", "Weak")]
    assert found == pytest.approx([int(count) for count in live], abs=2)
    check_planted_holders(summary, {"Kept": {"KEPT": 1_500_000}})
