"""Programs with a built-in cause get that cause, both under `run` and by attaching."""
import functools

import pytest

from java.jvm import snap, waiting
from support.diagnosis import MIB, check_planted_holders, profile
from support.java import G1
from support.process import PAGESCOPE, run
from support.report import counts, report, types

CAUSES = {"Healthy": "healthy", "Humongous": "humongous", "OldGarbage": "garbage"}
PLANTED = {"Humongous": {"byte[]": {"Humongous.BUFFERS": 400}},
           "OldGarbage": {"OldGarbage$Order": {"OldGarbage.KEPT": 30_000}}}
BUFFER_SIZE = 524_312  # 524,289 bytes and a header of 16, rounded up to 8


@pytest.fixture(scope="module", params=["run", "attach"])
def capture(request, java, tmp_path_factory):
    """Profiles a case the first time that a test asks for it."""
    @functools.cache
    def take(name):
        folder = tmp_path_factory.mktemp(name)
        if request.param == "run":
            return profile(java, folder, *G1, name).capture
        with waiting(java, folder, name) as pid:
            first, second = snap(pid, folder / "first.pgs"), snap(pid, folder / "heap.pgs")
        assert counts(first, name) == counts(second, name)
        assert first["verdict"]["cause"] == second["verdict"]["cause"]
        return folder / "heap.pgs"

    return take


@pytest.mark.parametrize("name", CAUSES)
def test_the_verdict_names_the_cause_and_the_sums_hold(capture, name):
    run(PAGESCOPE, "verify", capture(name))
    summary = report(capture(name))
    assert summary["snapshot"]["exact"]
    assert summary["verdict"]["cause"] == CAUSES[name]
    assert bool(summary["verdict"].get("advice")) == (name != "Healthy")
    assert sum(summary["ledger"]["parts"].values()) == summary["ledger"]["rss"]
    if name in PLANTED:
        check_planted_holders(summary, PLANTED[name])
    for key in ("live_bytes", "garbage_bytes"):
        assert (sum(region[key] for region in summary["regions"])
                == sum(entry[key] for entry in summary["types"]))


def test_humongous_waste_is_exact_and_traced_to_its_holder(capture):
    summary = report(capture("Humongous"))
    humongous = summary["humongous"]
    assert (humongous["region_size"], humongous["waste_bytes"]) == (MIB, 209_705_600)
    [buffers] = humongous["objects"]
    assert buffers == {**buffers, "name": "byte[]", "size": BUFFER_SIZE, "live": 400,
                       "waste_bytes": 209_705_600, "shrink_by": BUFFER_SIZE - MIB // 2}
    holder = types(summary)["byte[]"]["holders"][0]
    assert (holder["path"], holder["live"]) == ("Humongous.BUFFERS.elementData[]", 400)
    text = run(PAGESCOPE, "report", capture("Humongous")).stdout
    for words in ["400", "byte[]", "Humongous.BUFFERS", "G1HeapRegionSize"]:
        assert words in text


def test_humongous_waste_counts_against_the_heap_and_not_rss(capture):
    summary = report(capture("Humongous"))
    assert summary["heap"]["limit"] == 1024 * MIB
    assert summary["heap"]["committed"] >= summary["heap"]["used"] >= 400 * MIB
    assert 200 * MIB < summary["ledger"]["rss"] < 350 * MIB


def test_old_garbage_is_counted_without_being_collected(capture):
    summary = report(capture("OldGarbage"))
    orders = types(summary)["OldGarbage$Order"]
    assert (orders["live"], orders["garbage"]) == (30_000, 5_970_000)
    assert [holder["root"] for holder in orders["holders"]] == ["OldGarbage.KEPT"]
    [old] = [region for region in summary["regions"] if region["kind"] == "old"]
    assert old["garbage_bytes"] >= orders["garbage_bytes"] == 5_970_000 * 48


@pytest.mark.parametrize("change", [["Humongous", "fixed"],
                                    ["-XX:G1HeapRegionSize=8m", "Humongous"]])
def test_either_advice_ends_the_humongous_waste(java, tmp_path, change):
    summary = profile(java, tmp_path, *G1, *change, options=["--at=exit"]).summary
    assert types(summary)["byte[]"]["live_bytes"] > 200 * MIB
    assert not summary.get("humongous", {}).get("waste_bytes")
    assert summary["verdict"]["cause"] != "humongous"


def test_the_waste_forecast_for_another_region_size_comes_true(java, tmp_path):
    def waste(size):
        return profile(java, tmp_path, *G1, f"-XX:G1HeapRegionSize={size}", "Planted",
                       options=["--at=exit"]).summary["humongous"]

    forecast = {row["region_size"]: row["waste_bytes"] for row in waste(MIB)["region_sizes"]}
    assert forecast[4 * MIB] == waste(4 * MIB)["waste_bytes"] == 4 * MIB - 2_400_016
    assert forecast[8 * MIB] == 0
