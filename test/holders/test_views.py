"""The views that say which variable, line and package have the memory, and which one grew."""
import json
from pathlib import Path

import pytest

from support.diagnosis import line_of
from support.process import PAGESCOPE, run
from support.report import report
from support.ruby import USUAL_RUBY, Ruby

PROGRAM = Path(__file__).parent / "programs/two_variables.rb"
TABLE_BYTES, JOURNAL_BYTES = 4000 * 10_000, 2000 * 10_000


@pytest.fixture(scope="module")
def capture(environment, tmp_path_factory):
    path = tmp_path_factory.mktemp("views") / "heap.pgs"
    Ruby.find(USUAL_RUBY, environment).run_with_package(PROGRAM, path)
    return path


def about(size):
    return pytest.approx(size, rel=0.03)


def test_the_tree_opens_a_variable_into_its_fields(capture):
    table, journal = report(capture)["retained"][:2]
    assert (table["path"], table["retained_bytes"]) == ("TABLE", about(TABLE_BYTES))
    assert {row["path"]: row["retained_bytes"] for row in journal["children"]} == {
        "JOURNAL.@notes": about(JOURNAL_BYTES / 2), "JOURNAL.@drafts": about(JOURNAL_BYTES / 2)}
    text = run(PAGESCOPE, "report", capture, "--by", "retained", "--holder", "JOURNAL").stdout
    assert ".@drafts" in text and "TABLE" not in text


@pytest.mark.parametrize("holder, size", [("TABLE", TABLE_BYTES), ("JOURNAL", JOURNAL_BYTES)])
def test_a_holders_site_is_the_applications_line_that_filled_it(capture, holder, size):
    site = report(capture, "--holder", holder)["sites"][0]
    assert (site["file"], site["line"]) == (str(PROGRAM), line_of(PROGRAM, f"# fills {holder}"))
    assert site["live_bytes"] == about(size)


def test_packages_have_what_their_code_made(capture):
    packages = {row["name"]: row["live_bytes"] for row in report(capture)["packages"]}
    assert packages["padding-1.0"] == about(TABLE_BYTES)
    assert packages["(the application)"] == about(JOURNAL_BYTES)
    assert "padding-1.0" in run(PAGESCOPE, "report", capture, "--by", "package").stdout


def test_the_timeline_blames_the_variable_that_grew_and_not_the_largest(capture):
    [growth] = report(capture)["timeline"]["growing"]
    assert growth["holder"].startswith("JOURNAL")
    assert growth["site"]["line"] == line_of(PROGRAM, "# fills JOURNAL")
    assert "JOURNAL" in run(PAGESCOPE, "report", capture, "--by", "time").stdout


def test_a_diff_adds_up_each_roots_paths(capture):
    changes = json.loads(run(PAGESCOPE, "diff", f"{capture}@0", f"{capture}@4", "--json").stdout)
    root = changes["roots"][0]
    assert (root["name"], root["live_bytes"]["change"]) == ("JOURNAL", about(JOURNAL_BYTES * 0.8))


@pytest.mark.parametrize("options, way_out", [
    (["--by", "retained", "--type", "String"], "leave out --type"),
    (["--by", "allocated", "--holder", "TABLE"], "use --by site")])
def test_a_view_that_cannot_be_narrowed_says_what_can(capture, options, way_out):
    assert way_out in run(PAGESCOPE, "report", capture, *options, status=2).stderr
