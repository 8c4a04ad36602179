"""A running program, under `pagescope run`, that tests steer and whose capture they follow."""
import contextlib
import os
import signal
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from support.julia import PROGRAMS
from support.process import PAGESCOPE, TIMEOUT, run, started
from support.report import report

EXIT_STATUS = 3


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition was never met"
        time.sleep(0.2)


@contextlib.contextmanager
def limited(*command, **options):
    """As `started`, for a test that blocks on the process's output."""
    with contextlib.ExitStack() as running:
        process = running.enter_context(started(*command, **options))
        timer = threading.Timer(TIMEOUT, os.killpg, [process.pid, signal.SIGKILL])
        timer.start()
        running.callback(timer.cancel)
        yield process


def snapshots(capture):
    """The `snapshot` object of the JSON report, for each snapshot in the capture."""
    count = report(capture)["snapshots"]
    return [report(capture, "--snapshot", index)["snapshot"] for index in range(count)]


def has_snapshots(capture, count=1):
    return run(PAGESCOPE, "report", capture, "--snapshot", count - 1, status=None).returncode == 0


@dataclass(frozen=True)
class Service:
    run: subprocess.Popen
    pid: int
    capture: Path

    def tell(self, command):
        print(command, file=self.run.stdin, flush=True)
        assert self.run.stdout.readline() == command + "\n"

    def await_snapshots(self, count):
        wait_until(lambda: has_snapshots(self.capture, count))

    def finish(self):
        """Lets it exit, and returns the standard error."""
        stdout, stderr = self.run.communicate(timeout=60)
        assert (self.run.returncode, stdout) == (EXIT_STATUS, ""), stderr
        return stderr


@contextlib.contextmanager
def service(julia, folder, *options, env=None, capture="heap.pgs"):
    with limited(PAGESCOPE, "run", "-o", capture, *options, "--", julia.stock, "--threads=2",
                 PROGRAMS / "obedient.jl", cwd=folder,
                 env={**julia.environment, **(env or {})}) as process:
        greeting = process.stdout.readline()
        assert greeting.startswith("ready"), process.stderr.read()
        yield Service(process, int(greeting.split()[1]), folder / capture)
