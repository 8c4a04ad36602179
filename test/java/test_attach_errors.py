"""What `snap` cannot attach to gets a clear error, and goes on as if nothing had happened."""
import contextlib
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

from support.java import G1
from support.process import PAGESCOPE, ROOT, complaints, run, started
from support.stranger import IS_ROOT, public_folder

DISABLED = "-XX:+DisableAttachMechanism"
NO_COUNTERS = "-XX:-UsePerfData"
AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
# Yama lets only root read the memory of a process that is not a descendant.
YAMA = Path("/proc/sys/kernel/yama/ptrace_scope")
CAN_READ_FLAGS = IS_ROOT or not YAMA.exists() or YAMA.read_text() == "0\n"


@contextlib.contextmanager
def unharmed(java, *flags, launcher=(), env=None, cwd=None):
    """The id of a JVM that must afterwards obey, print nothing more, and exit as usual."""
    with started(*launcher, java.stock, *G1, *flags, "Obedient",
                 env={**java.environment, **(env or {})}, cwd=cwd) as process:
        pid = int(process.stdout.readline().split()[1])
        yield pid
        stdout, stderr = process.communicate("collect\n", 60)
        assert (process.returncode, stdout) == (3, "collect\n")
        assert [line for line in stderr.splitlines()
                if not line.startswith(("Picked up", "WARNING: "))] == []


def refusal(pid, folder, *options, program=PAGESCOPE):
    before = set(folder.iterdir())
    [line] = complaints(run(program, "snap", pid, *options, cwd=folder, status=2))
    assert set(folder.iterdir()) == before
    return line


def was_attached_to(pid):
    return "Attach Listener" in run("ps", "-L", "-o", "comm=", "-p", pid).stdout


@pytest.mark.parametrize("flags, variables", [
    ([DISABLED], {}),
    ([], {"JAVA_TOOL_OPTIONS": DISABLED}),
    (["@options"], {}),
    (["@options", NO_COUNTERS], {}),
    (["-XX:+PerfDisableSharedMem"], {"JAVA_TOOL_OPTIONS": DISABLED}),
])
def test_a_jvm_with_attaching_disabled_is_not_signalled(java, tmp_path, flags, variables):
    (tmp_path / "options").write_text(DISABLED)
    with unharmed(java, *flags, env=variables, cwd=tmp_path) as pid:
        line = refusal(pid, tmp_path)
        assert "attaching disabled" in line and "not signalled" in line
        assert DISABLED in line or not CAN_READ_FLAGS
        assert not Path(f"/tmp/.attach_pid{pid}").exists()


def test_flags_are_read_even_after_an_upgrade(java, tmp_path):
    # As after an upgrade, the JVM's library is no longer on disk.
    home = tmp_path / "home"
    run("cp", "-rs", java.home.resolve(), home)
    for path in (home / "lib/server/libjvm.so", home / "lib/libjli.so", home / "bin/java"):
        original = path.resolve()
        path.unlink()
        shutil.copy(original, path)
    moved = type(java)(java.version, home, java.environment)
    with unharmed(moved, NO_COUNTERS, DISABLED,
                  env={"LD_LIBRARY_PATH": java.home / "../.."}) as pid:
        (home / "lib/server/libjvm.so").unlink()
        line = refusal(pid, tmp_path, "--timeout", "2s")
        assert ("has attaching disabled" in line) == CAN_READ_FLAGS
        assert not was_attached_to(pid)


def test_a_jvm_that_forbids_dynamic_agents_is_refused_with_the_flag_to_set(java, tmp_path):
    with unharmed(java, "-XX:-EnableDynamicAgentLoading") as pid:
        assert "-XX:+EnableDynamicAgentLoading" in refusal(pid, tmp_path)
        assert was_attached_to(pid) != CAN_READ_FLAGS


def test_a_jvm_that_sigquit_would_kill_is_not_signalled(java, tmp_path):
    with unharmed(java, "-Xrs") as pid:
        run(PAGESCOPE, "snap", pid, cwd=tmp_path)
        Path(f"/tmp/.java_pid{pid}").unlink()
        assert "-Xrs" in refusal(pid, tmp_path)


def test_a_stopped_jvm_is_refused_with_the_way_to_resume_it(java, tmp_path):
    with unharmed(java) as pid:
        os.kill(pid, signal.SIGSTOP)
        os.waitid(os.P_PID, pid, os.WSTOPPED)
        assert "kill -CONT" in refusal(pid, tmp_path)
        os.kill(pid, signal.SIGCONT)
        assert not was_attached_to(pid)


def catches(pid, number):
    mask = Path(f"/proc/{pid}/status").read_text().split("SigCgt:")[1].split()[0]
    return int(mask, 16) >> (number - 1) & 1


def test_a_program_that_only_has_libjvm_loaded_is_not_signalled(java, tmp_path):
    code = "import ctypes, sys; ctypes.CDLL(sys.argv[1]); print(flush=True); print(input())"
    with started(sys.executable, "-c", code, java.home / "lib/server/libjvm.so") as process:
        process.stdout.readline()
        assert "not finished starting" in refusal(process.pid, tmp_path, "--timeout", "200ms")
        with started(PAGESCOPE, "snap", process.pid, cwd=tmp_path) as snap:
            while snap.poll() is None and not catches(snap.pid, signal.SIGINT):
                time.sleep(0.01)
            snap.send_signal(signal.SIGINT)
            assert "interrupted" in snap.communicate(timeout=20)[1]
        assert not list(tmp_path.iterdir())
        assert process.communicate("alive\n", 60) == ("alive\n", "")


def test_another_users_process_is_refused():
    # Only root can change users, but /proc shows a process that cannot be dumped as root's.
    code = "import ctypes; ctypes.CDLL(None).prctl(4, 0); print(flush=True); print(input())"
    with public_folder() as folder, started(sys.executable, "-c", code) as process:
        process.stdout.readline()
        result = run(*AS_NOBODY * IS_ROOT, shutil.copy(PAGESCOPE, folder), "snap", process.pid,
                     cwd=folder, status=2)
        assert "run snap as that user" in complaints(result)[0]
        assert process.communicate("alive\n", 60) == ("alive\n", "")


def test_a_bad_output_or_a_missing_agent_is_found_before_attaching(java, tmp_path):
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(PAGESCOPE, tmp_path / "bin")
    with unharmed(java, "-Xlog:gc:file=gc.log", cwd=tmp_path) as pid:
        assert "cannot write absent/heap.pgs" in refusal(pid, tmp_path, "-o", "absent/heap.pgs")
        assert "has gc.log open" in refusal(pid, tmp_path, "-o", "gc.log")
        assert "install a JDK" in refusal(pid, tmp_path, program=alone)
        assert not was_attached_to(pid)

    (tmp_path / "lib/pagescope").mkdir(parents=True)
    shutil.copy(ROOT / "usr/lib/pagescope/libpagescope-preload.so", tmp_path / "lib/pagescope")
    result = java.run(alone, "run", "--", java.stock, "Echo", "exit", status=7, cwd=tmp_path)
    assert result.stdout == "exit\n" and "install a JDK" in complaints(result)[0]


def test_the_agents_reason_is_passed_on(java, tmp_path):
    with unharmed(java, "-XX:-UseG1GC", "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC",
                  "-Xlog:disable") as pid:
        assert "collector is not G1, Serial" in refusal(pid, tmp_path)
