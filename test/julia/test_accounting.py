"""Our figures agree with Julia's own."""
import json
from collections import Counter

import pytest

from support.julia import PROGRAMS, facts
from support.process import PAGESCOPE, ROOT
from support.report import report, total, types


@pytest.fixture(scope="module")
def varied(julia, tmp_path_factory):
    folder = tmp_path_factory.mktemp("accounting")
    printed = facts(julia.run_fork(PROGRAMS / "accounting.jl", cwd=folder))
    return printed, report(folder / "heap.pgs")


def heap_snapshot_counts(path):
    heap = json.loads(path.read_text(errors="replace"), strict=False)
    fields = heap["snapshot"]["meta"]["node_fields"]
    kinds = heap["snapshot"]["meta"]["node_types"][0]
    nodes = zip(*(heap["nodes"][fields.index(field)::len(fields)] for field in ("type", "name")))
    # The node of a type has the same name as its instances.
    return Counter(heap["strings"][name] for kind, name in nodes if kinds[kind] != "jl_datatype_t")


def test_live_bytes_agree_with_gc_live_bytes(varied):
    printed, summary = varied
    assert total(summary, "live_bytes") == pytest.approx(int(printed["live_bytes"]), rel=0.03)


@pytest.mark.long
def test_live_counts_agree_with_the_heap_snapshot(julia, tmp_path):
    julia.run_fork(PROGRAMS / "accounting.jl", "heap.heapsnapshot", cwd=tmp_path)
    theirs = heap_snapshot_counts(tmp_path / "heap.heapsnapshot")
    ours = types(report(tmp_path / "heap.pgs"))
    # The heap snapshot also counts the system image, which has none of the program's own types.
    for name in ["Main.Tree", "Main.Account", "Main.Wide", "Main.Boxed"]:
        assert ours[name]["live"] == theirs[name] > 0, name


def test_array_data_adds_bytes_but_no_objects_to_its_array(varied):
    arrays = types(varied[1])["Vector{Main.Sample}"]
    assert 40 <= arrays["live"] <= 41
    assert arrays["live_bytes"] == pytest.approx(40 << 20, rel=0.001)


def test_sparse_survivors_lead_the_report(julia, tmp_path):
    result = julia.run(PAGESCOPE, "run", "-o", "heap.pgs", "--", julia.fork,
                       ROOT / "doc/examples/sparse_survivors.jl", cwd=tmp_path)
    summary = report(tmp_path / "heap.pgs")
    first = summary["types"][0]
    assert (first["name"], first["live"]) == ("Main.Order", 30_000)
    assert first["pages"] == pytest.approx(17_600, rel=0.01)
    assert first["reclaimable_bytes"] == pytest.approx(17_500 * 16_384, rel=0.02)
    assert total(summary, "pinned_bytes") == summary["pages"]["waste_bytes"]
    assert "Main.Order" in result.stderr and "30,000" in result.stderr
