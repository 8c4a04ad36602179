"""Long work shows on a terminal that it goes on."""
import contextlib
import os
import pty
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support.process import PAGESCOPE, ROOT


def test_the_line_appears_after_a_second_and_is_erased_before_the_report(tmp_path):
    captures = [shutil.copy(ROOT / "test/frozen/julia-v2.pgs", tmp_path / f"{number}.pgs")
                for number in range(200)]
    screen, terminal = pty.openpty()
    with subprocess.Popen([PAGESCOPE, "report", *captures], stdout=terminal, stderr=terminal,
                          env={"TERM": "xterm"}) as process:
        os.close(terminal)
        while len(os.listdir(Path("/proc", str(process.pid), "task"))) < 2:
            assert process.poll() is None
        time.sleep(0.02)
        process.send_signal(signal.SIGSTOP)  # so that the work is long on any machine
        time.sleep(1.1)
        process.send_signal(signal.SIGCONT)
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal says that it has been closed
            while more := os.read(screen, 65536):
                shown += more
    os.close(screen)
    progress, _, report = shown.decode().rpartition("\r\033[K")
    assert re.search(r"working for \d+ s", progress) and "of records read" in progress
    assert process.returncode == 0 and "Where the memory is" in report and "working" not in report
