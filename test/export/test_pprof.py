"""`go tool pprof` prints the report's figures."""
import re

import pytest

from export.common import HOSTILE, MEASURES, bytes_by_type, export
from export.consumers import GO, flat
from support.process import run
from support.report import total, types


@pytest.fixture
def pprof(capture, environment, tmp_path):
    def view(export_options, *options):
        profile = export(capture, tmp_path / "heap.pb.gz", "pprof", *export_options)
        result = run(GO, "tool", "pprof", "-nodefraction=0", *options, profile, env=environment)
        assert result.stderr == ""
        return result.stdout
    return view


@pytest.mark.parametrize("options", [
    *(["--bytes", measure] for measure in MEASURES),
    ["--bytes", "live", "--stacks", "holders"], ["--bytes", "pinned", "--stacks", "holders"],
], ids=" ".join)
def test_every_type_has_the_reports_bytes(pprof, summary, options):
    expected = bytes_by_type(summary, options[1])
    top = pprof(options, "-top", "-unit=B")
    assert f"of {sum(expected.values())}B total" in top
    assert flat(top) == expected


def test_objects_are_counted_and_hostile_names_stay_text(pprof, summary):
    counts = flat(pprof([], "-top", "-sample_index=objects"))
    assert sum(counts.values()) == total(summary, "live")
    assert counts["Main.Order"] == 30_000
    assert {name: counts[name] for name in counts if "hostile" in name} == dict.fromkeys(HOSTILE, 5)


def test_sites_are_the_default_and_are_called_estimates(pprof, summary):
    site = types(summary)["Main.Order"]["sites"][0]
    traces = pprof([], "-traces", "-lines", r"-focus=^Main\.Order$")
    assert re.search(rf"Main\.Order\n(.*\n)? +take_orders \S*orders\.jl:{site['line']}\n", traces)
    assert "estimated from about one allocation in 100" in pprof([], "-comments")
    assert "estimated" not in pprof(["--stacks", "holders"], "-comments")


def test_allocated_bytes_include_the_dead(pprof, summary):
    allocated = {entry["type"]: entry["bytes"] for entry in summary["allocated"]["by_type"]}
    shown = flat(pprof(["--bytes", "allocated"], "-top", "-unit=B"))["Main.Order"]
    assert shown == pytest.approx(allocated["Main.Order"], abs=10)  # each stack is rounded
    assert shown > 5 * types(summary)["Main.Order"]["live_bytes"]
