"""The PageScope package, in the fork and in a stock Julia."""
import pytest

from support.julia import PROGRAMS, facts, profile_counts
from support.process import PAGESCOPE, run
from support.report import report, types


@pytest.fixture(scope="module", params=["fork", "stock"])
def used(request, julia, tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    start = julia.run_fork if request.param == "fork" else julia.run_stock_with_package
    return folder, facts(start("-O0", PROGRAMS / "api.jl", cwd=folder))


def test_snapshot_replaces_its_file_and_returns_the_path(used, julia):
    folder, printed = used
    assert printed["returned"] == "a heap.pgs"
    run(PAGESCOPE, "verify", folder / "a heap.pgs")
    summary = report(folder / "a heap.pgs")
    assert summary["snapshots"] == 1 and summary["snapshot"]["exact"]
    assert summary["runtime"]["name"] == "julia"
    assert summary["runtime"]["version"].startswith(f"{julia.version}.")
    assert types(summary)["Main.Order"]["live"] == 500_000
    assert {"Vector{Float64}", "Base.Dict{Symbol, Int64}"} <= set(types(summary))


def test_an_enabled_capture_gathers_snapshots(used):
    folder, printed = used
    assert [printed[key] for key in ("before", "during", "after")] == ["false", "true", "false"]
    assert report(folder / "enabled.pgs")["snapshots"] >= 2


def test_take_page_profile_uses_the_builtins_names(used):
    listed = profile_counts(used[0] / "heap.json")
    assert listed["Main.Order"] == 500_000
    assert listed["Array{Float64, 1}"] >= 1000


def test_report_displays_as_the_report(used):
    text = (used[0] / "report.txt").read_text()
    assert "Main.Order" in text and "500,000" in text
    holders = (used[0] / "holders.txt").read_text()
    assert "top 2 of" in holders and "Where the memory is" not in holders


@pytest.mark.parametrize("attempt, words", [
    ("unwritable", ["missing/heap.pgs", "No such file"]),
    ("unwritable enable", ["missing/heap.pgs", "No such file"]),
    ("unwritable json", ["missing/heap.json", "No such file"]),
    ("full", ["/dev/full", "No space left"]),
    ("full json", ["/dev/full", "No space left"]),
    ("disabled", ["disabled", "GC.enable"]),
])
def test_a_failure_is_an_error_that_names_its_cause(used, attempt, words):
    for word in words:
        assert word in used[1][attempt]


def test_a_refused_snapshot_keeps_the_earlier_file(used):
    assert (used[0] / "earlier.pgs").read_bytes() == (used[0] / "a heap.pgs").read_bytes()
