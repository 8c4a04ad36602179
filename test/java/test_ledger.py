"""The ledger and the heap's figures agree with the kernel and the JVM's own counters."""
import re
from pathlib import Path

import pytest

from java.jvm import service, snap
from support.diagnosis import MIB


@pytest.fixture(scope="module")
def measured(java, tmp_path_factory):
    """A report, then what native memory tracking, G1 and the kernel say of the same JVM."""
    folder = tmp_path_factory.mktemp("ledger")
    # With every committed page touched, what the JVM calls committed is resident.
    with service(java, folder, "-XX:NativeMemoryTracking=summary", "-XX:+AlwaysPreTouch",
                 "-Xms400m", "-Xshare:off") as program:
        for command in ("grow", "collect", "shrink"):
            program.tell(command)
        summary = snap(program.pid, folder / "heap.pgs")
        return summary, "".join([java.jcmd(program.pid, "VM.native_memory", "scale=KB"),
                                 java.jcmd(program.pid, "GC.heap_info"),
                                 Path(f"/proc/{program.pid}/status").read_text()])


def kibibytes(text, pattern):
    return int(re.search(pattern, text, re.DOTALL)[1]) * 1024


def test_the_parts_add_up_to_the_kernels_rss(measured):
    summary, counters = measured
    ledger = summary["ledger"]
    assert sum(ledger["parts"].values()) == ledger["rss"]
    assert ledger["rss"] == pytest.approx(kibibytes(counters, r"VmRSS:\s+(\d+)"), rel=0.03)
    assert not ledger.get("unknown")
    # What is left is mostly G1's card tables and mark bitmaps.
    assert ledger["parts"]["other"] < kibibytes(counters, r" GC \(.*?committed=(\d+)") + 10 * MIB


def test_the_heaps_parts_are_g1s(measured):
    summary, counters = measured
    parts, heap = summary["ledger"]["parts"], summary["heap"]
    assert heap["committed"] == kibibytes(counters, r"Java Heap \(.*?committed=(\d+)")
    assert heap["used"] == pytest.approx(kibibytes(counters, r"garbage-first.*?used (\d+)K"),
                                         abs=2 * MIB)
    assert parts["garbage"] == pytest.approx(200 * MIB, rel=0.02)  # ten arrays to a region
    assert parts["live"] == pytest.approx(summary["pages"]["live_bytes"], rel=0.01)
    assert sum(parts.get(name, 0) for name in ("live", "garbage", "waste", "large", "free_pages")) \
        == pytest.approx(heap["committed"], rel=0.01)


def test_metaspace_code_and_stacks_are_within_what_the_jvm_committed(measured):
    summary, counters = measured
    parts = summary["ledger"]["parts"]
    metaspace = sum(kibibytes(counters, rf"{space}:.*?committed=(\d+)")
                    for space in ("Metadata", "Class space"))
    assert parts["metaspace"] == pytest.approx(metaspace, rel=0.15)
    assert "metaspace" in summary["ledger"]["estimated"]
    code = kibibytes(counters, r" Code \(.*?mmap: .*?committed=(\d+)")
    assert code / 10 < parts["code"] <= code
    threads = int(re.search(r"Threads:\s+(\d+)", counters)[1])
    assert threads * 8192 <= parts["stacks"] <= kibibytes(counters, r"stack: reserved=(\d+)")
