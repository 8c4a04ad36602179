"""Every collector's live counts are the JVM's own, and Serial and Parallel get all that G1 has."""
import re
from pathlib import Path

import pytest

from java.jvm import histogram, snap, waiting
from support.diagnosis import MIB, check_ledger, line_of
from support.process import PAGESCOPE, ROOT, run
from support.report import counts, report, types

WALKED, COUNTED = ["Serial", "Parallel"], ["Z", "Shenandoah"]
SOURCES = [ROOT / "test/patterns/java/Sessions.java", ROOT / "test/patterns/java/Measure.java"]


def flags_for(collector):
    return ["-XX:-UseG1GC", f"-XX:+Use{collector}GC"]


@pytest.mark.parametrize("collector", WALKED + COUNTED)
def test_live_counts_match_the_jvms_histogram(java, tmp_path, collector):
    with waiting(java, tmp_path, *flags_for(collector), "-Xmn64m", "Planted") as pid:
        summary = snap(pid, tmp_path / "heap.pgs")
        objects, sizes = histogram(java, pid)
    # Weakly kept objects count until a collection, and Shenandoah's also clears soft references.
    differ = "Weak|Phantom|Lambda" + "|Soft" * (collector == "Shenandoah")
    planted = {name: row for name, row in types(summary).items()
               if name.startswith("Planted$") and not re.search(differ, name)}
    assert planted["Planted$InStatic"]["live"] == 1000 and len(planted) > 8
    assert {name: (row["live"], row["live_bytes"]) for name, row in planted.items()} == {
        name: (objects[name], sizes[name]) for name in planted}
    assert summary["pages"]["live_bytes"] == pytest.approx(sum(sizes.values()), rel=0.1)
    if collector in WALKED:
        assert counts(summary)["Planted$Dropped"] == (0, 700)
        assert {row["kind"] for row in summary["regions"]} == {"eden", "survivor", "old"}
    else:
        assert "no holders" in " ".join(summary["warnings"]) and "holders" not in summary


@pytest.mark.parametrize("collector", WALKED + COUNTED)
def test_a_leak_has_its_type_and_line_and_the_heap_counts_once(java, tmp_path, collector):
    java.with_classes(tmp_path, SOURCES).run(
        PAGESCOPE, "run", "--sites", "-o", "heap.pgs", "--", java.stock, *flags_for(collector),
        "-Xmx400m", "Sessions", cwd=tmp_path)
    summary = report(tmp_path / "heap.pgs")
    verdict = summary["verdict"]
    assert (verdict["cause"], verdict["type"]) == ("live", "byte[]")
    assert verdict["reclaimable_from"] == "heap"
    assert verdict["site"]["line"] == line_of(SOURCES[0], " the line")
    assert verdict.get("holder", "").endswith(".sessions") == (collector in WALKED)
    assert 190 * MIB < summary["ledger"]["parts"]["live"] < summary["ledger"]["rss"] < 500 * MIB
    assert sum(summary["ledger"]["parts"].values()) == summary["ledger"]["rss"]
    run(PAGESCOPE, "map", tmp_path / "heap.pgs", "-o", tmp_path / "heap.html")


def test_a_jvm_with_no_flags_on_one_cpu_gets_a_full_report(java, tmp_path):
    cpu = re.search(r"Cpus_allowed_list:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    java.with_classes(tmp_path, SOURCES).run(
        "taskset", "-c", cpu, PAGESCOPE, "run", "-o", "heap.pgs", "--", java.stock, "Sessions",
        cwd=tmp_path)
    summary = report(tmp_path / "heap.pgs")
    assert summary["verdict"]["holder"].endswith(".sessions") and "humongous" not in summary
    check_ledger(summary)


def test_a_heap_in_a_file_counts_as_heap(java, tmp_path):
    with waiting(java, tmp_path, f"-XX:AllocateHeapAt={tmp_path}", "Humongous") as pid:
        parts = snap(pid, tmp_path / "heap.pgs")["ledger"]["parts"]
    assert parts["live"] > 100 * MIB > 10 * parts.get("mapped", 0)
