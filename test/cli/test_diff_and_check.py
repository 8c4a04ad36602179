"""`diff` and `check` on a fragmented heap, and on the same program once fixed."""
import json

import pytest

from support.process import PAGESCOPE, ROOT, run, runtime_prefix
from support.report import report

MIB = 1 << 20


@pytest.fixture(scope="module")
def captures(environment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("two runs")
    julia = runtime_prefix("julia-1.12") / "bin/julia"
    sparse, fixed = folder / "sparse.pgs", folder / "fixed@7"
    for capture, arguments in (sparse, []), (fixed, ["fixed"]):
        run(PAGESCOPE, "run", "-o", capture, "--", julia,
            ROOT / "doc/examples/sparse_survivors.jl", *arguments, env=environment)
    return sparse, fixed


def diff(*arguments):
    return json.loads(run(PAGESCOPE, "diff", *arguments, "--json").stdout)


def test_diff_shows_the_waste_gone(captures):
    changes = diff(*captures)
    assert changes["waste"]["before"] == report(captures[0])["pages"]["waste_bytes"]
    assert changes["waste"]["change"] < -200 * MIB
    assert changes["types"][0]["name"] == "Main.Order"
    assert changes["types"][0]["pinned_bytes"]["change"] < -200 * MIB
    assert changes["holders"][0]["name"].startswith("Main.KEPT")
    assert "Main.Order" in run(PAGESCOPE, "diff", *captures, "--top", 1).stdout


def test_a_snapshot_is_named_after_an_at_sign(captures):
    fixed = captures[1]
    peak = report(fixed, "--snapshot", "peak")["snapshot"]["index"]
    changes = diff(f"{fixed}@peak", f"{fixed}@{peak}")
    assert changes["before"]["index"] == peak
    assert changes["types"] == []
    assert "`peak`" in run(PAGESCOPE, "diff", f"{fixed}@last", fixed, status=2).stderr


@pytest.mark.parametrize("budget", [["--max-waste", "100MiB"], ["--max-pinned", "Order=100 MB"]])
def test_check_fails_the_fragmented_run_only(captures, budget):
    sparse, fixed = captures
    text = run(PAGESCOPE, "check", sparse, *budget, status=1).stdout
    assert "Main.Order" in text and "top holder: Main.KEPT" in text
    assert "0 of 1 budget broken" in run(PAGESCOPE, "check", fixed, *budget).stdout


def test_check_measures_growth_from_a_baseline(captures):
    sparse, fixed = captures
    result = run(PAGESCOPE, "check", sparse, "--baseline", fixed, "--max-growth", "150%", status=1)
    assert "FAIL growth of waste" in result.stdout and "top type: Main.Order" in result.stdout
    run(PAGESCOPE, "check", sparse, "--baseline", sparse, "--max-growth", "0%")


def test_a_type_name_may_hold_commas_and_equals_signs(captures):
    text = run(PAGESCOPE, "check", captures[0], "--max-live", "Op{==, 2}=0").stdout
    assert "no type 'Op{==, 2}'" in text


@pytest.mark.parametrize("options", [[], ["--max-rss", "lots"], ["--max-live", "Order"],
                                     ["--max-growth", "5%"]])
def test_check_refuses_a_missing_or_misspelt_budget(captures, options):
    assert "--max-" in run(PAGESCOPE, "check", captures[0], *options, status=2).stderr
