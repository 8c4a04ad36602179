"""DuckDB finds the report's figures in both tables."""
import json
import re
import shutil
import socket

import pytest

from export.common import FORMULA, HOSTILE, export, spelled
from support.process import ROOT, run, runtime_prefix
from support.report import report, types


@pytest.fixture
def query(environment, tmp_path):
    duckdb = runtime_prefix("duckdb-cli") / "bin/duckdb"
    return lambda sql: json.loads(run(duckdb, "-json", "-c", sql, cwd=tmp_path,
                                      env=environment).stdout)


def test_the_types_are_the_reports_in_its_order(capture, summary, query, tmp_path):
    export(capture, tmp_path / "types.csv", "csv")
    keys = ["live", "live_bytes", "garbage", "garbage_bytes", "pinned_bytes", "reclaimable_bytes",
            "pages"]
    rows = query(f"SELECT ltrim(type, '''') AS type, {', '.join(keys)} FROM 'types.csv'")
    assert rows == [{"type": spelled(entry["name"]), **{key: entry[key] for key in keys}}
                    for entry in summary["types"]]


def test_hostile_names_stay_text_and_make_no_formula(capture, query, tmp_path):
    export(capture, tmp_path / "types.csv", "csv")
    names = {row["type"] for row in query("FROM 'types.csv' WHERE type LIKE '%hostile%'")}
    assert names == HOSTILE - {FORMULA} | {"'" + FORMULA}


def test_the_pages_add_up_to_the_reports_totals(capture, summary, query, tmp_path):
    export(capture, tmp_path / "pages.csv", "csv", "--table", "pages")
    sums = ", ".join(f"sum({key})::BIGINT AS {key}" for key in summary["pages"] if key != "count")
    for group, kinds in ("pages", "'pool'"), ("large", "'large', 'data'"):
        assert query(f"SELECT count(DISTINCT address) AS count, {sums} FROM 'pages.csv' "
                     f"WHERE kind IN ({kinds})") == [summary[group]]
    assert query("SELECT top_type FROM 'pages.csv' GROUP BY ALL ORDER BY sum(waste_bytes) DESC "
                 "LIMIT 1") == [{"top_type": summary["types"][0]["name"]}]


def test_the_manuals_query_runs_on_several_captures(capture, summary, query, tmp_path):
    copy = shutil.copy(capture, tmp_path / "second, \"copy\".pgs")
    export(capture, tmp_path / "types.csv", "csv", copy, "--snapshot", "all")
    [sql] = re.findall(r"```sql\n(.*?)```", (ROOT / "doc/exports.md").read_text(), re.DOTALL)
    first = types(report(capture, "--snapshot", 0))["Main.Order"]
    last = types(summary)["Main.Order"]
    assert (first["live"], last["live"]) == (10_000, 30_000)
    rows = query(sql)[:2]
    assert {row.pop("capture") for row in rows} == {str(capture), str(copy)}
    assert rows == 2 * [{"host": socket.gethostname(), "process": summary["pid"],
                         "type": "Main.Order", "growth": last["live_bytes"] - first["live_bytes"]}]
