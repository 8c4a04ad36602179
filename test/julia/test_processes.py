"""Workers, ranks and children each get a capture of their own, or none."""
import os

import pytest

from support.julia import PROGRAMS, facts
from support.process import PAGESCOPE, run
from support.report import report, types

WORKERS = PROGRAMS / "workers.jl"


def markers(*captures):
    return types(report(*captures))["Main.Marker"]["live"]


def names_in(folder):
    return {path.name for path in folder.glob("*.pgs")}


@pytest.mark.parametrize("options", [["-p", 2], pytest.param([], marks=pytest.mark.long)],
                         ids=["-p", "addprocs"])
def test_each_worker_has_a_capture_and_the_report_merges_them(julia, tmp_path, options):
    result = julia.run(PAGESCOPE, "run", "-o", "heap.pgs", "--at", "exit", "--no-holders", "--",
                       julia.stock, "-O0", *options, WORKERS, cwd=tmp_path)
    names = [f"heap.{facts(result)[key]}.pgs" for key in ("pid2", "pid3")]
    assert names_in(tmp_path) == {"heap.pgs", *names}
    assert [markers(tmp_path / name) for name in names] == [2000, 3000]
    merged = report(*tmp_path.glob("*.pgs"))
    assert (merged["processes"], types(merged)["Main.Marker"]["live"]) == (3, 5000)
    assert "3 processes" in result.stderr


def test_snapshots_of_workers_come_back_to_the_caller(julia, tmp_path):
    own = facts(julia.run_fork("-O0", WORKERS, tmp_path / "heap.pgs"))
    paths = own["paths"].split(":")
    assert [markers(path) for path in paths] == [2000, 3000]
    assert [str(report(path)["pid"]) for path in paths] == [own["pid2"], own["pid3"]]
    assert set(map(str, tmp_path.iterdir())) == set(paths)


def test_each_rank_under_mpirun_has_a_capture(julia, tmp_path):
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    julia.run("mpirun", *as_root, "--host", "localhost:2", "--bind-to", "none",
              "--mca", "oob_tcp_if_include", "lo", "-np", 2, julia.fork, PROGRAMS / "rank.jl",
              env={"PAGESCOPE_OUT": "heap.pgs", "PAGESCOPE_HOLDERS": 0}, cwd=tmp_path)
    assert sorted(map(markers, tmp_path.glob("*.pgs"))) == [1000, 2000]


def test_a_forked_child_never_writes_into_its_parents_file(julia, tmp_path):
    capture = tmp_path / "heap.pgs"
    result = julia.run(PAGESCOPE, "run", "-o", capture, "--at", "gc", "--at", "exit", "--budget",
                       "100%", "--no-holders", "--", julia.stock, "--threads=1", "--gcthreads=1",
                       PROGRAMS / "forking.jl")
    assert facts(result)["status"] == "7"
    run(PAGESCOPE, "verify", capture)
    summaries = [report(capture, "--snapshot", n) for n in range(report(capture)["snapshots"])]
    assert [summary["snapshot"]["trigger"] for summary in summaries].count("exit") == 1
    assert not any("Main.OnlyInChild" in types(summary) for summary in summaries)


def test_short_children_and_precompilation_leave_no_file(julia, tmp_path):
    (tmp_path / "Fresh.jl").write_text("module Fresh end\n")
    program = """
        run(`$(Base.julia_cmd()) -e 'println("child=", haskey(ENV, "PAGESCOPE_OUT"))'`)
        push!(LOAD_PATH, pwd())
        cache, _ = Base.compilecache(Base.PkgId("Fresh"))
        println("precompiled=", isfile(cache))"""
    result = julia.run(PAGESCOPE, "run", "-o", "heap.pgs", "--no-holders", "--", julia.stock,
                       "-e", program, cwd=tmp_path)
    assert facts(result) == {"child": "true", "precompiled": "true"}
    assert {path.name for path in tmp_path.iterdir()} == {"Fresh.jl", "heap.pgs"}


@pytest.mark.parametrize("argument", ["--output-order=asc", "--output-o"])
def test_a_scripts_own_argument_is_no_option_of_julias(julia, tmp_path, argument):
    (tmp_path / "job.jl").write_text("print(only(ARGS))")
    result = julia.run(PAGESCOPE, "run", "-o", "heap.pgs", "--", julia.stock, "job.jl", argument,
                       cwd=tmp_path)
    assert result.stdout == argument and report(tmp_path / "heap.pgs")["types"]
