"""The page map shows what each option of `run` recorded, and says what was not recorded."""
from pathlib import Path

import pytest

from support.browser import browse, draw
from support.process import PAGESCOPE, run
from support.report import report

PROGRAM = Path(__file__).parent / "pinned.rb"


@pytest.fixture(scope="module")
def folder(environment, tmp_path_factory):
    made = tmp_path_factory.mktemp("recordings")
    for name, options in {"compaction": ["--compaction"],
                          "sites": ["--sites", "--no-holders", "--time"]}.items():
        run(PAGESCOPE, "run", "-o", f"{name}.pgs", *options, "--", "ruby", PROGRAM,
            cwd=made, env=environment)
        draw(made, f"{name}.html", f"{name}.pgs")
    return made


@pytest.fixture(scope="module")
def seen(folder):
    return browse("recordings", folder)


def test_the_forecast_of_compaction_is_the_terminals(folder, seen):
    forecast, shown = report(folder / "compaction.pgs")["compaction"], seen("compaction")
    [title], [packing] = shown["title"], shown["packing"]
    assert title.rstrip(".") in run(PAGESCOPE, "report", folder / "compaction.pgs").stdout
    assert title[title.index("(") + 1:title.index(")")] in packing
    assert shown["blockers"][0][0] == "Ticket"
    assert [row[2:] for row in shown["blockers"]] == [
        [row["objects"], row["pages"]] for row in forecast["blockers"]]


def test_the_verdict_has_its_line_without_holders(seen):
    assert any(line.startswith("Allocated at") and "pinned.rb:8" in line
               for line in seen("withoutHolders")["advice"])


def test_a_holder_is_not_called_absent_where_none_were_recorded(seen):
    shown = seen("withoutHolders")
    assert "No holders were recorded" in shown["figures"][0]
    assert "No holders were recorded" in shown["holders"][0]


def test_dragging_over_the_chart_shows_the_samples_of_that_time(folder, seen):
    shown = seen("time")
    span = ["--from", f"{float(shown['from']):.3f}s", "--to", f"{float(shown['to']):.3f}s"]
    whole, part = (report(folder / "sites.pgs", "--by", "cpu", *more)["time"]["samples"]
                   for more in ([], span))
    assert (shown["whole"][0][1], shown["part"][0][1]) == (whole, part)
    assert 0 < part < whole
    assert any("load_tickets" in name for name, _ in shown["whole"])
