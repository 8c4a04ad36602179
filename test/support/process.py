"""Runs programs, always with a time limit."""
import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGESCOPE = ROOT / "usr/bin/pagescope"
TIMEOUT = 180


def isolated_environment(home):
    """The user's variables, less those that would change what a test sees."""
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith(("JULIA", "PAGESCOPE_", "XDG_"))}
    return {**kept, "HOME": str(home)}


def default_signals():
    # A shell starts background jobs with SIGINT ignored, and children would inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextlib.contextmanager
def started(*command, env=None, cwd=None):
    """A process with piped streams. It and its children do not outlive the block."""
    with subprocess.Popen(
        [str(word) for word in command], cwd=cwd, start_new_session=True,
        env=env and {name: str(value) for name, value in env.items()},
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        encoding="utf-8", errors="replace", preexec_fn=default_signals,
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def run(*command, status=0, stdin="", timeout=TIMEOUT, **options):
    """Runs to the end and checks the exit status, unless `status` is None."""
    with started(*command, **options) as process:
        stdout, stderr = process.communicate(stdin, timeout)
    assert status in (None, process.returncode), \
        f"{process.args} exited with {process.returncode}\n{stdout[-2000:]}\n{stderr[-4000:]}"
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def wait_until_idle(process):
    """Julia itself can deadlock on a signal that strikes while it compiles."""
    def is_busy():
        threads = run("ps", "-L", "-o", "state=", "--sid", process.pid).stdout
        return bool(set(threads) & set("RD"))

    deadline, quiet_looks = time.monotonic() + 60, 0
    while quiet_looks < 4:
        assert time.monotonic() < deadline, "the program never became idle"
        quiet_looks = 0 if is_busy() else quiet_looks + 1
        time.sleep(0.05)


def runtime_prefix(name):
    """Where a runtime such as julia-1.12 is, after installing it if need be."""
    return Path(run(ROOT / "scripts/runtime", name, timeout=1200).stdout.strip())


def complaints(result):
    """The profiler's own lines on standard error."""
    return [line for line in result.stderr.splitlines() if line.startswith("pagescope: ")]
