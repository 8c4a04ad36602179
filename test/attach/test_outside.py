"""`snap` of a process that does not listen reads its ledger from outside."""
import os
import signal

import pytest

from attach.targets import snap, target
from support.diagnosis import MIB
from support.process import PAGESCOPE, run, started
from support.report import report

SMALL_BLOCKS = 40_000 * 1008


def about(size):
    return pytest.approx(size, rel=0.05)


def test_each_kind_of_planted_memory_is_found(native, tmp_path):
    with target(native, tmp_path, "idle", "plant") as pid:
        summary = snap(pid, tmp_path)
    ledger, parts = summary["ledger"], summary["ledger"]["parts"]
    assert sum(parts.values()) == ledger["rss"] == sum(row["rss"] for row in summary["mappings"])
    planted = {"malloc_used": 100 * MIB + SMALL_BLOCKS, "malloc_free": SMALL_BLOCKS,
               "stacks": 48 * MIB, "mapped": 60 * MIB, "other": 30 * MIB}
    assert {key: parts[key] for key in planted} == about(planted)
    assert {"malloc_used", "malloc_free", "stacks"} <= set(ledger["estimated"])
    assert "pages" not in summary and "types" not in summary


def check_heap(runtime, folder):
    with target(runtime, folder, "idle", 5_000_000) as pid:
        outside = snap(pid, folder)["ledger"]["parts"]
        inside = snap(pid, folder, "--attach")["ledger"]["parts"]
    assert outside["heap"] == about(sum(inside.get(key, 0)
                                        for key in ("live", "waste", "garbage", "free_pages")))
    assert outside["heap"] > 70 * MIB


def test_julias_heap_is_as_large_as_a_snapshot_finds_it(julia, tmp_path):
    check_heap(julia, tmp_path)


def test_rubys_heap_is_as_large_as_a_snapshot_finds_it(ruby, tmp_path):
    check_heap(ruby, tmp_path)


def test_it_sends_no_signal_and_says_what_would_tell_more(tmp_path):
    block = "import signal as s; s.pthread_sigmask(s.SIG_BLOCK, s.valid_signals()); print(flush=1)"
    with started("python3", "-c", f"{block}; input(); print(*map(int, s.sigpending()))") as process:
        process.stdout.readline()
        text = run(PAGESCOPE, "snap", process.pid, cwd=tmp_path).stdout
        process.send_signal(signal.SIGHUP)  # shows that one would have been seen
        assert process.communicate("\n", 60)[0].split() == [str(signal.SIGHUP.value)]
    assert "Where the memory is" in text and f"pagescope snap --attach {process.pid}" in text
    assert report(tmp_path / f"heap-{process.pid}-1.pgs")["snapshot"]["trigger"] == "outside"


@pytest.mark.parametrize("options", [[], ["--attach"]])
def test_all_takes_a_master_and_its_workers_and_counts_shared_pages_once(ruby, tmp_path, options):
    with target(ruby, tmp_path, "idle", 1_000_000, 3) as pid:
        text = run(PAGESCOPE, "snap", "--all", *options, pid, "-o", "w.pgs", cwd=tmp_path).stdout
    merged = report(*tmp_path.glob("w.*.pgs"))
    assert merged["processes"] == 4 and "4 processes" in text
    assert merged["ledger"]["pss"] < merged["ledger"]["rss"] * 0.75
    assert ("KEPT" in text) == bool(options)


def test_all_reads_a_pattern_as_run_does(ruby, tmp_path):
    with target(ruby, tmp_path, "idle", 1000, 0) as pid:
        run(PAGESCOPE, "snap", "--all", pid, "-o", "100%%pure-%h-%p.pgs", cwd=tmp_path)
    assert report(tmp_path / f"100%pure-{os.uname().nodename}-{pid}.pgs")["pid"] == pid
