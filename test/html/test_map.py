"""The page map, in real browsers, shows the figures of `report --json` and can be explored."""
import json
import re
from pathlib import Path

import pytest

from support.browser import browse, draw
from support.julia import Julia
from support.process import PAGESCOPE, run
from support.report import report, types

HERE = Path(__file__).parent
USAGE = ["live", "live_bytes", "pinned_bytes"]
IN_FIREFOX = ["survivors", "edges", "link", "back", "sorting", "searching", "steady", "keys"]


@pytest.fixture(scope="module")
def folder(environment, tmp_path_factory):
    made = tmp_path_factory.mktemp("map")
    Julia.find("1.12", environment).run_fork(HERE / "shop.jl", cwd=made)
    for name in "before.html", "before.svg":
        draw(made, name, "before.pgs")
    draw(made, "heap.html", "heap.pgs")
    draw(made, "pair.html", "before.pgs", "heap.pgs")
    return made


@pytest.fixture(scope="module")
def summary(folder):
    return report(folder / "before.pgs")


@pytest.fixture(scope="module")
def seen(folder):
    return browse("figures", folder)


@pytest.fixture(scope="module")
def in_chromium(folder):
    return browse("exploring", folder)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def in_each(request, folder, in_chromium):
    return (in_chromium if request.param == "chromium"
            else browse("exploring", folder, "firefox", IN_FIREFOX))


def test_it_opens_on_the_verdict_and_the_ledger(seen, summary):
    assert seen("opening")["verdict"] == [summary["verdict"]["summary"]]
    assert seen("opening")["ledger"] == {key: size for key, size
                                         in summary["ledger"]["parts"].items() if size}


def test_the_tables_have_the_reports_figures(seen, summary):
    shown = seen("opening")
    for table, keys in {"types": [*USAGE, "reclaimable_bytes", "pages"], "holders": USAGE,
                        "sites": USAGE}.items():
        assert [row[1:1 + len(keys)] for row in shown[table]] == [
            [entry[key] for key in keys] for entry in summary[table][:200]], table
    assert shown["types"][0][0] == "Main.Order"
    assert shown["retained"][0][1] == summary["retained"][0]["retained_bytes"]


def test_the_flame_graph_has_the_reports_totals(seen, summary):
    shown = seen("flames")
    assert shown["pinned"][0][1] == summary["pages"]["waste_bytes"]
    assert shown["live"][0][1] == sum(entry["live_bytes"] for entry in summary["types"])
    [kept] = [root for root in summary["retained"] if root["path"] == "Main.KEPT"]
    assert ["Main.KEPT", kept["retained_bytes"]] in shown["retained"]
    assert shown["native"][0][1] > 0


def test_a_line_has_one_figure_in_the_graph_and_the_table(seen):
    shown = seen("flames")
    [row] = [row for row in shown["sites"] if "shop.jl:13" in row[0]]
    assert sum(size for name, size in shown["bySite"] if name == "Main.Order") == row[3]


@pytest.mark.parametrize("way", ["table", "frame"])
def test_choosing_a_type_shows_it_in_every_view(seen, summary, way):
    shown = seen("linked")[way]
    assert shown["lit"] == types(summary)["Main.Order"]["pages"]
    assert shown["chosen"] == ["Main.Order"] and shown["holders"][0][0].startswith("Main.KEPT")
    assert "What you chose covers" in shown["flame"] and "Main.Order" in shown["marked"]


def test_a_holder_and_a_part_are_chosen_and_let_go(seen):
    shown = seen("linked")
    assert shown["tree"]["types"][0][:2] == ["Main.Order", 15_000]
    assert [row for row in shown["tree"]["marked"] if ".jl:" in row] == ["shop.jl:13 in load"]
    assert shown["ledger"]["chosen"] == ["waste in partly used pages"]
    assert shown["undone"]["chosen"] == [""] and shown["undone"]["lit"] > shown["tree"]["lit"]


def test_packing_redraws_and_a_link_restores_it(seen, summary):
    saving = types(summary)["Main.Order"]["reclaimable_bytes"] / 2 ** 20
    assert seen("packing") == {"words": [f"Packing Main.Order would free {saving:.0f} MiB."],
                               "redraws": True, "restored": [["Main.Order"], True]}


def test_hostile_names_stay_text(seen):
    names = [row[0] for row in seen("hostile")["types"]]
    assert all("hostile" in name for name in names) and not seen("hostile")["hacked"]
    for text in ["</script><script>", "<img src=x", r"=cmd \x1b[31m\x0d\x0a🎉 \xff"]:
        assert any(text in name for name in names), names


def test_two_captures_start_with_the_differences_of_diff(seen, folder):
    shown = seen("pair")
    diff = json.loads(run(PAGESCOPE, "diff", "before.pgs", "heap.pgs", "--json", "--top", 0,
                          cwd=folder).stdout)
    assert shown["first"] == "differences" and shown["roles"] == ["Before", "After"]
    assert shown["totals"] == {key: diff[key.lower()]["change"] for key in ("RSS", "live", "waste")}
    assert [row[1:] for row in shown["types"]] == [
        [entry[key]["change"] for key in USAGE] for entry in diff["types"][:200]]
    assert [text.split(":")[0] for text in shown["verdicts"]] == ["Fragmentation", "Healthy"]


def test_two_captures_have_one_scale_and_a_slider_each(seen):
    shown = seen("pair")
    scales = [width / size for size, width in shown["bars"]]
    assert len(scales) == 4 and scales == pytest.approx([scales[0]] * 4, rel=1e-3)
    assert shown["scrubbed"][0] == shown["headings"][0]
    assert "snapshot 0," in shown["scrubbed"][1] and "snapshot 0," not in shown["headings"][1]


def test_it_fits_a_phone_a_notebook_and_an_svg(seen, summary):
    shown = seen("elsewhere")
    assert shown["phoneWidth"] <= 375 and shown["notebook"]
    assert shown["svg"][0] == summary["verdict"]["summary"]


def test_the_pointer_on_a_drawn_survivor_names_it(in_each):
    statuses = in_each("survivors")["statuses"]
    assert len(statuses) >= 4
    for status in statuses:
        assert re.match(r"Slot \d+: live Main\.Order, 48 B\. Page 0x.* held by Main\.KEPT", status)


def test_zooming_keeps_the_page_under_the_pointer(in_each):
    first, *later = in_each("survivors")["pages"]
    assert first and later == [first] * 3
    before, after = zip(*in_each("edges"))
    assert before == after and len(set(before)) > 1


def test_a_link_restores_the_zoom(in_each):
    assert in_each("link") == {"zoomed": True, "restored": True}


def test_back_undoes_one_choice(in_each):
    assert in_each("back") == ["Main.KEPT", "Main.Order", ""]


def test_one_table_sorts_and_sorts_back(in_each):
    first, by_count, by_name, reverse, undone = in_each("sorting")
    counts = [row[1] for row in by_count["types"]]
    assert counts == sorted(counts, reverse=True) and by_count["holders"] == first["holders"]
    initials, backward = ([row[0][0].lower() for row in each["types"] if row[0][0].isalpha()]
                          for each in (by_name, reverse))
    assert initials == sorted(initials) and backward == sorted(backward, reverse=True)
    assert undone == first


def test_search_finds_a_path_and_a_name_with_a_space_after_it(in_each):
    name, path, nothing = in_each("searching")
    assert name["types"][0][0] == "Main.Order" and "The search matches" in name["flame"][0]
    assert path["holders"][0][0].endswith("_CACHED_CONFIG.config.loaded_libs")
    assert nothing["types"] == nothing["holders"] == []


def test_a_chosen_row_stays_under_the_pointer_and_keeps_the_focus(in_each):
    shown = in_each("steady")
    assert abs(shown["moved"]) < 1 and shown["focus"] == shown["key"]


def test_the_keys_mark_each_slot(in_each):
    shown = in_each("keys")
    assert shown["unmarked"] == -1 and 0 <= shown["marks"][0] < shown["marks"][1]
    assert [status.split(":")[0] for status in shown["statuses"]] == ["Slot 1", "Slot 2"]
    assert shown["chosen"][0]


def test_the_link_the_button_and_the_chart_open_a_snapshot(in_chromium, folder):
    shown = in_chromium("snapshots")
    peak = report(folder / "heap.pgs", "--snapshot", "peak")["snapshot"]["index"]
    assert f"snapshot {peak}," in shown["peak"][0] and shown["peak"] != shown["usual"]
    assert shown["byButton"] == shown["peak"] and shown["byChart"] == shown["usual"]
    assert 0 <= shown["sliderTop"] < 100


def test_the_line_under_the_map_follows_the_snapshot(in_chromium):
    before, after = in_chromium("following")
    assert "Page 0x" in before and after != before


def test_tab_reaches_every_view_and_terms_explain_themselves(in_chromium):
    shown = in_chromium("tabbing")
    assert shown["reached"] == shown["shown"]
    assert "page" in shown["meaning"][0]


def test_a_double_click_zooms_and_chooses_nothing(in_chromium):
    assert in_chromium("doubleClick") == ["view"]


def test_fingers_zoom_and_pan(in_chromium):
    zoomed, panned = in_chromium("touch")
    assert zoomed and panned and panned != zoomed


def test_it_does_not_replace_its_input(folder):
    result = run(PAGESCOPE, "map", "before.pgs", "-o", "./before.pgs", cwd=folder, status=2)
    assert "before.pgs" in result.stderr and report(folder / "before.pgs")
