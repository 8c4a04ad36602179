"""Objects are traced to the line that made them, wherever the collector moves them."""
import shutil

import pytest

from java.jvm import agent
from support.diagnosis import line_of, profile
from support.java import AGENT, G1
from support.process import ROOT, complaints
from support.report import report, types

LINES = {kind: line_of(ROOT / "test/java/programs/Sites.java", f"new Part({kind})")
         for kind in (1, 2, 3)}


def sites(java, folder, rate, scale):
    summary = profile(java, folder, *G1, "Sites", scale, options=[f"--sites={rate}"]).summary
    return types(summary)["Sites$Part"]["sites"]


def test_every_survivor_is_counted_at_its_line(java, tmp_path):
    found = sites(java, tmp_path, 1, 1000)
    assert {(site["file"], site["line"], site["function"]): site["live"] for site in found} == {
        ("Sites.java", LINES[1], "Sites.plant"): 3000,
        ("Sites.java", LINES[2], "Sites.plant"): 1000,
        ("Sites.java", LINES[3], "Sites.inner"): 2000}
    assert not any(site.get("estimated") for site in found)


def test_samples_are_scaled_and_labelled(java, tmp_path):
    found = sites(java, tmp_path, 100, 100_000)
    assert {site["line"]: site["live"] for site in found} == pytest.approx(
        {LINES[1]: 300_000, LINES[2]: 100_000, LINES[3]: 200_000}, rel=0.2)  # 5 deviations
    assert all(site["estimated"] for site in found)


def test_a_flood_of_allocations_is_sampled_less_and_still_adds_up(java, tmp_path):
    each = 80_000_000
    summary = profile(java, tmp_path, *G1, "Flood", each, options=["--sites"]).summary
    made = sum(line["count"] for line in summary["allocated"]["by_line"]
               if line["type"] == "Flood$Drop")
    assert made == pytest.approx(2 * each, rel=0.05)
    assert summary["sites_rate"] > 1000


def test_if_another_agent_is_sampling_only_the_sites_are_missing(java, tmp_path):
    other = shutil.copy(AGENT, tmp_path / "other.so")
    result = java.run(java.stock, *G1, f"-agentpath:{other}=out=first.pgs,sites=1",
                      agent("out=second.pgs,sites=1"), "Sites", 10, cwd=tmp_path)
    assert not complaints(result)
    first, second = report(tmp_path / "first.pgs"), report(tmp_path / "second.pgs")
    assert types(first)["Sites$Part"]["sites"] and not types(second)["Sites$Part"].get("sites")
    assert types(second)["Sites$Part"]["live"] == 60
    assert any("another agent" in warning for warning in second["warnings"])
