"""The tarball profiles programs on the oldest glibc that the manual names."""
import json
import os

import pytest

from support.process import ROOT, run, runtime_prefix

LIBRARIES = ["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1",
             "libutil.so.1", "ld-linux-x86-64.so.2"]


@pytest.fixture(scope="module")
def sysroot():
    return runtime_prefix("sysroot_linux-64-2.28") / "x86_64-conda-linux-gnu/sysroot"


def on_old_glibc(sysroot, *command, **options):
    """Runs in a mount namespace, where the old glibc's files cover the machine's."""
    script = ("import ctypes, os, sys\n"
              f"for name in {LIBRARIES}:\n"
              "    assert not ctypes.CDLL(None).mount(f'{sys.argv[1]}/lib64/{name}'.encode(),\n"
              "        f'/lib/x86_64-linux-gnu/{name}'.encode(), None, 4096, None)\n"
              "os.execv(sys.argv[2], sys.argv[2:])")
    return run("unshare", "--mount", *["--map-root-user"] * (os.geteuid() != 0), "/usr/bin/python3",
               "-c", script, sysroot, *command, **options)


def verdict_on(sysroot, unpacked, folder, environment, *command):
    pagescope = unpacked / "bin/pagescope"
    on_old_glibc(sysroot, pagescope, "run", "--sites", "-o", "heap.pgs", "--", *command, cwd=folder,
                 env=environment)
    printed = on_old_glibc(sysroot, pagescope, "report", "--json", folder / "heap.pgs").stdout
    summary = json.loads(printed)
    assert summary["native"]["owners"]
    return summary["verdict"]


def test_the_old_glibc_is_the_one_that_runs(sysroot):
    assert "version 2.28" in on_old_glibc(sysroot, "/lib/x86_64-linux-gnu/libc.so.6").stdout


@pytest.mark.parametrize("runtime, example, holder", [
    ("julia-1.12", "sparse_survivors.jl", "Main.KEPT"),
    ("ruby-3.4", "sparse_survivors.rb", "KEPT")])
def test_a_runtime_gets_its_holder_and_line(sysroot, unpacked, environment, tmp_path, runtime,
                                            example, holder):
    program = runtime_prefix(runtime) / "bin" / runtime.split("-")[0]
    verdict = verdict_on(sysroot, unpacked, tmp_path, environment, program,
                         ROOT / "doc/examples" / example)
    assert verdict["holder"] == holder and verdict["site"]["file"].endswith(example)


def test_a_c_programs_leak_gets_its_line(sysroot, unpacked, environment, tmp_path):
    source = ROOT / "doc/examples/sessions.c"
    run("cc", "-g", f"--sysroot={sysroot}", f"-B{sysroot}/usr/lib64", f"-L{sysroot}/usr/lib64",
        source, "-o", tmp_path / "sessions")
    verdict = verdict_on(sysroot, unpacked, tmp_path, environment, tmp_path / "sessions")
    assert verdict["cause"] == "native" and verdict["site"]["file"] == str(source)
