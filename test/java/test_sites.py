"""Objects are traced to the line that made them, wherever the collector moves them."""
import pytest

from support.diagnosis import line_of, profile
from support.java import G1
from support.process import ROOT
from support.report import types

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
