"""While no write of the profiler's returns, the program goes on collecting."""
import select

import pytest

from support.observation import build_shim, command_for, with_shim
from support.process import PAGESCOPE, TIMEOUT, run, started
from support.report import report
from support.service import wait_until

TRIGGERS = pytest.mark.parametrize("triggers", [["--at", "gc", "--budget", "100%"],
                                                ["--at", "every=50ms"]], ids=["gc", "every"])


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    return build_shim("stalling_disk", tmp_path_factory.mktemp("shim"))


def check(runtime, folder, shim, program, triggers):
    capture, stall = folder / "heap.pgs", folder / "stall"
    with started(PAGESCOPE, "run", "-o", capture, *triggers, "--sites", "--",
                 *with_shim(shim, command_for(runtime, program)),
                 env={**runtime.environment, "STALL": stall}) as process:
        assert select.select([process.stdout], [], [], TIMEOUT)[0], "a pause waits for the disk"
        assert process.stdout.readline() == "collected\n"
        wait_until(lambda: stall.exists() and stall.read_text())
        assert stall.read_text() == "x", "one write should be blocked, and no other begun"
        size = capture.stat().st_size
        stall.unlink()
        _, text = process.communicate("\n", TIMEOUT)
    assert process.returncode == 0 and "profiling is off" not in text, text

    # What waited in memory is then written.
    assert capture.stat().st_size > size
    run(PAGESCOPE, "verify", capture)
    assert report(capture)["snapshots"] >= 2


@TRIGGERS
def test_ruby_keeps_collecting_while_the_disk_stalls(ruby, tmp_path, shim, triggers):
    check(ruby, tmp_path, shim, "stalled.rb", triggers)


@TRIGGERS
def test_julia_keeps_collecting_while_the_disk_stalls(julia, tmp_path, shim, triggers):
    check(julia, tmp_path, shim, "stalled.jl", triggers)


@TRIGGERS
def test_java_keeps_collecting_while_the_disk_stalls(java, tmp_path, shim, triggers):
    check(java, tmp_path, shim, "Stalled", triggers)
