"""The language APIs sample a block, and `snap` samples a process that is already running."""
import pytest

from attach.targets import check_orders, snap, target
from java.jvm import waiting
from support.process import PAGESCOPE, run
from support.report import report
from support.sampling import by_name

RUBY = """
require "pagescope"
def spin = (stop = Process.clock_gettime(3) + 0.3; nil while Process.clock_gettime(3) < stop; 7)
def before = spin
def inside = spin
before
p(PageScope.sample_time("block.pgs", interval: "5ms") { inside })
before
PageScope.sample_time("failed.pgs", mode: :wall) { sleep 0.2; raise "oops" } rescue puts $!
PageScope.sample_time("outer.pgs") { PageScope.sample_time("inner.pgs") {} } rescue puts $!
PageScope.sample_time("bad.pgs", mode: :cycles) {} rescue puts $!
"""
JULIA = """
using PageScope
function seconds()
    now = Ref((0, 0))
    ccall(:clock_gettime, Cint, (Cint, Ref{Tuple{Int,Int}}), 3, now)
    now[][1] + now[][2] / 1e9
end
@noinline spin() = (stop = seconds() + 0.3; while seconds() < stop end; rand(6:6))
before() = spin() + 1
inside() = spin() + 1
tell(work) = try work() catch error println(error.msg) end
before()
println(PageScope.sample_time(inside, "block.pgs"; interval="5ms"))
before()
tell(() -> PageScope.sample_time(() -> (sleep(0.2); error("oops")), "failed.pgs"; mode=:wall))
tell(() -> PageScope.sample_time(() -> PageScope.sample_time(() -> 1, "inner.pgs"), "outer.pgs"))
tell(() -> PageScope.sample_time(() -> 1, "bad.pgs"; mode=:cycles))
"""


def check_blocks(result, folder):
    assert result.stdout.splitlines() == [
        "7", "oops", "time is being sampled in this process already",
        '"cycles" is not a way to sample time; use cpu, wall or faults']
    assert {path.name for path in folder.iterdir()} == {"block.pgs", "failed.pgs", "outer.pgs"}
    block = report(folder / "block.pgs")
    totals = by_name(block["time"], "total")
    assert (totals["inside"], totals["before"]) == pytest.approx((60, 0), abs=4) and block["types"]
    assert report(folder / "failed.pgs")["time"]["activities"]["waiting"] >= 15


def test_rubys_sample_time_samples_only_its_block(ruby, tmp_path):
    check_blocks(ruby.run_with_package("-e", RUBY, cwd=tmp_path), tmp_path)


def test_julias_sample_time_samples_only_its_block(julia, tmp_path):
    check_blocks(julia.run_stock_with_package("-e", JULIA, cwd=tmp_path), tmp_path)


def check_snap(pid, folder):
    """Twice, since the first leaves the profiler loaded."""
    for _ in range(2):
        summary = snap(pid, folder, "--time=wall", "--for", "500ms")
        time = summary["time"]
        assert 450_000 < time["to_us"] - time["from_us"] < 5_000_000
        assert sum(line["self"] for line in time["lines"]) >= 40
    return summary


def test_snap_samples_a_running_julia(julia, tmp_path):
    with target(julia, tmp_path, "idle") as pid:
        check_orders(check_snap(pid, tmp_path))


def test_snap_samples_a_running_ruby(ruby, tmp_path):
    with target(ruby, tmp_path, "idle") as pid:
        check_orders(check_snap(pid, tmp_path))


def test_snap_samples_a_running_c_program(native, tmp_path):
    with target(native, tmp_path, "idle") as pid:
        assert check_snap(pid, tmp_path)["native"]


def test_snap_samples_a_running_jvm(java, tmp_path):
    with waiting(java, tmp_path, "Planted") as pid:
        assert check_snap(pid, tmp_path)["types"]


def test_snap_refuses_a_duration_without_a_mode():
    assert "go with --time" in run(PAGESCOPE, "snap", 1, "--for", "1s", status=2).stderr
