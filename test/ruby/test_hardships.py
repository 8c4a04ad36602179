"""A program prints the same with the profiler on, however it treats the collector."""
import pytest

from support.diagnosis import profile
from support.process import PAGESCOPE, run
from support.report import report, types
from support.ruby import PROGRAMS

PROGRAM = PROGRAMS / "hardships.rb"
OPTIONS = ["--at", "gc", "--at", "exit", "--budget", "100%", "--sites=1"]


def survive(ruby, folder, hardship):
    profiled = profile(ruby, folder, PROGRAM, hardship, options=OPTIONS)
    assert profiled.stdout == ruby.run(ruby.stock, PROGRAM, hardship).stdout
    assert types(profiled.summary)["Marker"]["live"] == 1000
    run(PAGESCOPE, "verify", profiled.capture)
    return profiled


@pytest.mark.parametrize("hardship", ["stress", "auto_compact", "threads", "fibers"])
def test_counts_and_sites_survive(ruby, tmp_path, hardship):
    summary = survive(ruby, tmp_path, hardship).summary
    assert summary["snapshots"] > 1
    assert [site["live"] for site in types(summary)["Marker"]["sites"]] == [1000]


def test_the_programs_own_hook_sees_every_allocation(ruby, tmp_path):
    assert profile(ruby, tmp_path, PROGRAM, "own_hook").stdout == "600000\n"


def test_a_forked_child_writes_a_capture_of_its_own(ruby, tmp_path):
    assert "OnlyInChild" not in types(survive(ruby, tmp_path, "forks").summary)
    [capture] = tmp_path.glob("heap.*.pgs")
    child = report(capture)
    assert capture.name == f"heap.{child['pid']}.pgs"
    assert [types(child)[name]["live"] for name in ("Marker", "OnlyInChild")] == [1000, 500]


def test_ractors_stop_sites_with_the_reason(ruby, tmp_path):
    profiled = survive(ruby, tmp_path, "ractors")
    said = [*profiled.summary.get("warnings", []),
            *(line for line in profiled.text.splitlines() if line.startswith("pagescope: "))]
    assert any("Ractor" in line for line in said), profiled.text


def test_a_forked_child_has_its_own_capture_in_a_folder_with_a_percent_sign(ruby, tmp_path):
    folder = tmp_path / "100%pure"
    folder.mkdir()
    ruby.run(PAGESCOPE, "run", "-o", "heap.pgs", "--", ruby.stock, PROGRAM, "forks", cwd=folder)
    assert len(list(folder.glob("heap*.pgs"))) == 2


def test_profiling_goes_on_after_a_daemon_that_failed(ruby, tmp_path):
    program = "Process.daemon(1, 2, 3) rescue print PageScope.enabled?"
    result = ruby.run(PAGESCOPE, "run", "--", ruby.stock, "-e", program, cwd=tmp_path)
    assert result.stdout == "true"
