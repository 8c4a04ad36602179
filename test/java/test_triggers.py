"""Each trigger, in JVMs that are idle or allocating."""
import time
from itertools import islice

import pytest

from java.jvm import agent, service
from support.diagnosis import MIB
from support.process import PAGESCOPE, run
from support.report import counts, report, types
from support.service import limited, snapshots, wait_until


def triggers(capture):
    return [snapshot["trigger"] for snapshot in snapshots(capture)]


@pytest.mark.parametrize("count", [15, pytest.param(200, marks=pytest.mark.long)])
def test_every_is_served_when_idle_and_while_four_threads_allocate(java, tmp_path, count):
    with service(java, tmp_path, "-Xmn32m", agent("out=heap.pgs,at=every=50ms,sites=10000"),
                 "-Xlog:gc:file=gc.log") as program:
        program.await_snapshots(2)
        for _ in range(4):
            program.tell("allocate")
        idle = report(program.capture)["snapshots"]
        with limited(PAGESCOPE, "watch", program.capture) as watch:
            lines = (line for line in watch.stdout if "every" in line)
            assert len(list(islice(lines, idle + count))) == idle + count
        assert program.finish() == ""
    assert (tmp_path / "gc.log").read_text().count("Pause Young") > count
    run(PAGESCOPE, "verify", program.capture)
    for index in range(idle, idle + count):
        summary = report(program.capture, "--snapshot", index)
        assert (summary["snapshot"]["trigger"], summary["snapshot"]["exact"]) == ("every", True)
        assert counts(summary)["Obedient$Marker"] == (1000, 0)
        assert 0 < types(summary)["Obedient$Link"]["live"] <= 4 * (500 * 7 + 10)


def test_rss_fires_once_above_its_level(java, tmp_path):
    with service(java, tmp_path, agent("out=heap.pgs,at=rss=180MiB")) as program:
        program.tell("grow")
        program.await_snapshots(1)
        program.finish()
    [snapshot] = snapshots(program.capture)
    assert snapshot["trigger"] == "rss" and snapshot["rss"] >= 180 * MIB


def test_gc_follows_the_programs_collections_and_adds_none(java, tmp_path):
    with service(java, tmp_path, agent("out=heap.pgs,at=gc,budget=100%"), "-Xmn64m",
                 "-Xlog:gc:file=gc.log") as program:
        for count in (1, 2):
            program.tell("collect")
            program.await_snapshots(count)
        program.finish()
    assert triggers(program.capture) == ["gc"] * 2
    assert (tmp_path / "gc.log").read_text().count("Pause") == 2


def test_peak_keeps_what_is_gone_by_the_exit(java, tmp_path):
    with service(java, tmp_path, agent("out=heap.pgs")) as program:
        program.tell("grow")
        program.tell("collect")
        program.await_snapshots(1)
        time.sleep(1)
        program.tell("collect")  # on a slow machine, only the plateau earns a snapshot of it all
        wait_until(lambda: report(program.capture)["types"][0]["live_bytes"] > 100 * MIB)
        time.sleep(2)  # long enough on this plateau to be due for another snapshot
        program.tell("shrink")
        program.tell("collect")
        program.finish()
    assert set(triggers(program.capture)) == {"peak", "exit"}
    assert types(report(program.capture))["byte[]"]["live_bytes"] < 10 * MIB
    held = types(report(program.capture, "--snapshot", "peak"))["byte[]"]["holders"][0]
    assert held["root"] == "Obedient.BALLAST" and held["live"] > 1000


def test_snap_adds_to_the_capture_of_a_jvm_that_listens(java, tmp_path):
    launcher = [PAGESCOPE, "run", "-o", "heap.pgs", "--at", "signal", "--"]
    with service(java, tmp_path, launcher=launcher) as program:
        run(PAGESCOPE, "snap", program.pid)
        program.tell("allocate")
        run(PAGESCOPE, "snap", program.run.pid)
        program.finish()
    assert triggers(program.capture) == ["signal"] * 2
    assert types(report(program.capture))["Obedient$Marker"]["holders"][0]["root"] == \
        "Obedient.MARKERS"
