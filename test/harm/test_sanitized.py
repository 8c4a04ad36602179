"""Each adapter runs in its real runtime under the sanitizers, which end it at the first fault."""
import shutil

import pytest

from support.observation import command_for
from support.process import ROOT, run
from support.report import report

pytestmark = [pytest.mark.long, pytest.mark.parametrize("options", [
    [], ["--sites=10", "--at=gc", "--at=every=300ms", "--at=exit", "--compaction"]],
    ids=["default", "everything"])]
# The runtimes catch their own faults, and free nothing at exit.
ASAN_OPTIONS = "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0"


@pytest.fixture(scope="module")
def pagescope(tmp_path_factory):
    adapters = ROOT / "build/sanitized"
    assert adapters.exists(), "run `make sanitized-adapters` first"
    prefix = tmp_path_factory.mktemp("sanitized")
    shutil.copytree(ROOT / "usr/lib/pagescope", prefix / "lib/pagescope")
    shutil.copytree(adapters, prefix / "lib/pagescope", dirs_exist_ok=True)
    (prefix / "bin").mkdir()
    return shutil.copy(ROOT / "usr/bin/pagescope", prefix / "bin")


def check(runtime, pagescope, folder, options, program, status=0, has_asan=True):
    asan = run("c++", "-print-file-name=libasan.so").stdout.strip()
    preload = ["sh", "-c", f'LD_PRELOAD="{asan}:$LD_PRELOAD" exec "$@"', "sh"] * has_asan
    result = runtime.run(pagescope, "run", "-o", "heap.pgs", *options, "--", *preload,
                         *command_for(runtime, program), cwd=folder, status=status,
                         env={"ASAN_OPTIONS": ASAN_OPTIONS})
    assert "runtime error" not in result.stderr and "profiling is off" not in result.stderr
    summary = report(folder / "heap.pgs")
    assert summary["snapshot"]["trigger"] == "exit" and summary["holders"]


def test_the_ruby_adapter_passes_the_sanitizers(ruby, pagescope, tmp_path, options):
    check(ruby, pagescope, tmp_path, options, "wide_hash.rb 300000")


def test_the_java_adapter_passes_the_sanitizers(java, pagescope, tmp_path, options):
    check(java, pagescope, tmp_path, options, "Mishaps", status=3)


def test_the_julia_adapter_passes_the_sanitizers(julia, pagescope, tmp_path, options):
    check(julia, pagescope, tmp_path, options, "mishaps.jl", has_asan=False)
