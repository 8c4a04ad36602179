"""When profiling fails, one line says why and the program goes on."""
import shlex

import pytest

from support.julia import PROGRAMS, facts
from support.process import PAGESCOPE, ROOT, complaints

APP = PROGRAMS / "app.jl"


def assert_unharmed(result, cause):
    assert facts(result)["input"] == "typed"
    assert len(complaints(result)) == 1, result.stderr
    assert cause in complaints(result)[0]


@pytest.mark.parametrize("path, cause", [("missing/heap.pgs", "No such file"),
                                         ("/dev/full", "No space left")])
def test_an_unwritable_capture_is_named_and_harms_nothing(julia, tmp_path, path, cause):
    result = julia.run_fork(APP, "exit", env={"PAGESCOPE_OUT": path}, cwd=tmp_path, stdin="typed",
                            status=3)
    assert_unharmed(result, cause)
    assert path in complaints(result)[0]


def test_run_says_that_an_unwritable_capture_was_not_written(julia, tmp_path):
    result = julia.run(PAGESCOPE, "run", "-o", "missing/heap.pgs", "--", julia.stock, APP, "exit",
                       cwd=tmp_path, stdin="typed", status=3)
    assert "no capture was written" in result.stderr
    result.stderr = result.stderr[:result.stderr.index("pagescope: no capture was written")]
    assert_unharmed(result, "No such file")


def test_a_disk_that_fills_during_the_snapshot_harms_nothing(julia, tmp_path):
    result = julia.run_fork(APP, "limit", env={"PAGESCOPE_OUT": "heap.pgs"}, cwd=tmp_path,
                            stdin="typed")
    assert_unharmed(result, "too large")


def test_a_file_size_limit_from_the_start_harms_nothing(julia, tmp_path):
    options = dict(env={"PAGESCOPE_OUT": "heap.pgs"}, cwd=tmp_path, stdin="typed", status=3)
    julia.run_fork(APP, "exit", **options)  # the probe's cache must not be what hits the limit
    result = julia.run("prlimit", "--fsize=200", julia.fork, APP, "exit", **options)
    assert_unharmed(result, "too large")


def test_a_disabled_collector_is_named_and_harms_nothing(julia, tmp_path):
    result = julia.run_fork(APP, "disable", env={"PAGESCOPE_OUT": "heap.pgs"}, cwd=tmp_path,
                            stdin="typed")
    assert_unharmed(result, "disabled")


@pytest.mark.parametrize("field, bits", [("osize", 16), ("data", -64)])
def test_a_layout_that_does_not_match_is_refused(julia, tmp_path, field, bits):
    probe = tmp_path / "shifted-probe"
    probe.write_text(
        f'#!/bin/sh\n{shlex.quote(str(ROOT / "usr/lib/pagescope/pagescope-probe"))} "$@" |\n'
        f"awk '$2 == \"jl_gc_pagemeta_t.{field}\" {{ $3 += {bits} }} {{ print }}'\n")
    probe.chmod(0o755)
    result = julia.run_fork(APP, "exit", cwd=tmp_path, stdin="typed", status=3,
                            env={"PAGESCOPE_OUT": "heap.pgs", "PAGESCOPE_PROBE": probe})
    assert_unharmed(result, "layout")
