"""Every command shows malloc and the mappings, with the figures that the JSON has."""
import csv
import io
import json

import pytest

from support.browser import browse
from support.diagnosis import MIB
from support.native import owners, profile_command
from support.process import PAGESCOPE, run
from support.report import report


@pytest.fixture(scope="module")
def clean(native, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    return profile_command(native, folder, native.build("planted.c"), 1, 0)


@pytest.fixture(scope="module")
def leaky(native, tmp_path_factory):
    return profile_command(native, tmp_path_factory.mktemp("leaky"), native.build("planted.c"), 1,
                           options=["--sites"])


def row_of(text, start):
    [row] = [line.split() for line in text.splitlines() if line.strip().startswith(start)]
    return row


def test_the_native_and_mapping_views_name_the_owners(leaky):
    text = run(PAGESCOPE, "report", leaky.capture, "--by", "native").stdout
    assert row_of(text, "kept_table")[3:6] == ["4,001", "12", "MiB"]
    assert "planted.c:" in text and "Blocks in use, by size" in text
    text = run(PAGESCOPE, "report", leaky.capture, "--by", "mapping", "--top", 3).stdout
    assert row_of(text, "(anonymous)")[-8:-3] == ["8.0", "MiB", "kept_mapping", "in", "planted"]
    assert "top 3 of" in text


def test_diff_names_the_owner_that_grew(clean, leaky):
    diff = json.loads(run(PAGESCOPE, "diff", clean.capture, leaky.capture, "--json").stdout)
    top = diff["owners"][0]
    assert top["name"] == "(unreferenced)"
    assert top["live_bytes"]["change"] == owners(leaky.summary)["(unreferenced)"]["bytes"]
    assert "(unreferenced)" in run(PAGESCOPE, "diff", clean.capture, leaky.capture).stdout


@pytest.mark.parametrize("budget", [["--max-unreferenced", "1MiB"], ["--max-native", "100MiB"]])
def test_check_has_budgets_for_native_and_unreferenced_bytes(clean, leaky, budget):
    run(PAGESCOPE, "check", clean.capture, *budget)
    text = run(PAGESCOPE, "check", leaky.capture, *budget, status=1).stdout
    assert ("top owner: (unreferenced)" in text) == (budget[0] == "--max-native")


def test_the_timeline_shows_an_owner_that_grows(ruby, tmp_path):
    program = ("require 'zlib'; KEPT = []; 6.times { 100.times { KEPT << Zlib::Deflate.new };"
               "PageScope.snapshot(ENV['PAGESCOPE_OUT']) }")
    profiled = profile_command(ruby, tmp_path, ruby.stock, "-e", program, options=["--at", "exit"])
    timeline = profiled.summary["timeline"]
    [growing] = timeline["growing"]
    assert (growing["name"], growing["native"]) == ("Zlib::Deflate", True)
    assert timeline["points"][-1]["malloc_bytes"] > timeline["points"][0]["malloc_bytes"] + 20 * MIB
    assert "outside the heap: Zlib::Deflate" in profiled.text


@pytest.mark.parametrize("stacks", ["sites", "holders"])
def test_exported_stacks_add_up_to_each_owner(leaky, stacks):
    text = run(PAGESCOPE, "export", leaky.capture, "--format", "collapsed", "--bytes", "native",
               "--stacks", stacks, "-o", "-").stdout
    lines = [line.rsplit(" ", 1) for line in text.splitlines() if "(unreferenced)" in line]
    assert sum(int(size) for _, size in lines) == owners(leaky.summary)["(unreferenced)"]["bytes"]
    large = [stack for stack, size in lines if int(size) > MIB]
    assert all(" in leak;" in stack for stack in large) == (stacks == "sites")


@pytest.mark.parametrize("table, column", [("owners", "bytes"), ("mappings", "rss")])
def test_csv_tables_have_the_rows_of_the_json(leaky, table, column):
    text = run(PAGESCOPE, "export", leaky.capture, "--format", "csv", "--table", table,
               "-o", "-").stdout
    expected = (leaky.summary if table == "mappings" else leaky.summary["native"])[table]
    assert [int(row[column]) for row in csv.DictReader(io.StringIO(text))] == \
        [row[column] for row in expected]


def test_a_merge_adds_up_the_owners(clean, leaky):
    merged = report(clean.capture, leaky.capture)
    assert owners(merged)["kept_table in planted"]["blocks"] == 2 * 4001
    assert "pss" in merged["ledger"]["estimated"]


def test_the_page_map_draws_mallocs_pages_and_lists_their_owners(leaky, tmp_path):
    run(PAGESCOPE, "map", leaky.capture, "-o", tmp_path / "map.html")
    run(PAGESCOPE, "map", leaky.capture, "-o", tmp_path / "map.svg")
    seen = browse("malloc", tmp_path)("owners")
    assert not seen["hasPageMap"]
    assert [row[2] for row in seen["owners"]] == [
        owner["bytes"] for owner in leaky.summary["native"]["owners"]]
    assert sum(row[2] for row in seen["mappings"]) == leaky.summary["ledger"]["rss"]
    assert "in use" in seen["status"] and seen["colours"] >= 3
