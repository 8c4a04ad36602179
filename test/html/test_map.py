"""The page map, in a real browser, shows the figures of `report --json`."""
import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.julia import Julia
from support.process import PAGESCOPE, ROOT, run
from support.report import report, types

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def page(environment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("map")
    Julia.find("1.12", environment).run_fork(HERE / "shop.jl", cwd=folder)
    for arguments in (["before.pgs", "-o", "before.html"], ["before.pgs", "-o", "before.svg"],
                      ["before.pgs", "heap.pgs", "-o", "pair.html"]):
        run(PAGESCOPE, "map", *arguments, cwd=folder)
    browsed = run(ROOT / "scripts/with-node", "node", HERE / "browse.mjs",
                  shutil.which("chromium"), folder)
    return SimpleNamespace(**json.loads(browsed.stdout), summary=report(folder / "before.pgs"),
                           folder=folder)


def test_it_has_no_errors_and_makes_no_request(page):
    assert (page.errors, page.requests) == ([], [])


def test_it_opens_on_the_verdict_and_the_ledger(page):
    assert page.verdict == [page.summary["verdict"]["summary"]]
    assert page.ledger == {key: size for key, size in page.summary["ledger"]["parts"].items()
                           if size}


def test_the_table_and_the_flame_graph_have_the_reports_figures(page):
    keys = ["live", "live_bytes", "pinned_bytes", "reclaimable_bytes", "pages"]
    assert [row[1:] for row in page.types] == [
        [entry[key] for key in keys] for entry in page.summary["types"][:200]]
    assert page.types[0][0] == "Main.Order"
    assert int(page.flame) == page.summary["pages"]["waste_bytes"]


def test_the_table_sorts_and_hostile_names_stay_text(page):
    counts = [row[1] for row in page.sorted]
    assert counts == sorted(counts, reverse=True)
    names = [row[0] for row in page.searched if row[1]]
    assert all("hostile" in row[0] for row in page.searched)
    for text in ["</script><script>", "<img src=x", r"=cmd \x1b[31m\x0d\x0a🎉 \xff"]:
        assert any(text in name for name in names), names
    assert not page.hacked


def test_choosing_a_type_lights_its_pages_and_shows_its_holders_and_sites(page):
    assert page.lit == types(page.summary)["Main.Order"]["pages"]
    assert page.details[0] == "Main.KEPT" and "shop.jl:13 in load" in page.details
    assert any(frame.startswith("load (shop.jl:13)") for frame in page.frames)
    assert page.holder[0].startswith("15,00")


def test_packing_redraws_and_a_link_restores_it(page):
    saving = types(page.summary)["Main.Order"]["reclaimable_bytes"] / 2 ** 20
    assert page.packing == [f"Packing Main.Order would free {saving:.0f} MiB."]
    assert page.packingRedraws
    assert page.restored == [["Main.Order"], True]


def test_zooming_reaches_single_slots(page):
    for [status] in page.byKeyboard, page.byMouse:
        assert re.match(r"Slot \d+: (empty|live Main\.Order, 48 B)\. Page 0x", status), status
        assert "Main.Order held by Main.KEPT" in status
    assert page.byKeyboard != page.byMouse


def test_two_captures_stand_side_by_side_and_scrub(page):
    assert [text.split(":")[0] for text in page.pair] == ["Fragmentation", "Healthy"]
    assert "snapshot 0," in page.scrubbed[1] and "snapshot 0," not in page.scrubbed[0]


def test_it_fits_a_phone_a_notebook_and_an_svg(page):
    assert page.phoneWidth <= 375
    assert page.notebook
    assert page.svg[0] == page.summary["verdict"]["summary"]


def test_it_does_not_replace_its_input(page):
    result = run(PAGESCOPE, "map", "before.pgs", "-o", "./before.pgs", cwd=page.folder, status=2)
    assert "before.pgs" in result.stderr and report(page.folder / "before.pgs")
