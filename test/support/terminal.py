"""Runs a command on a terminal of its own."""
import contextlib
import os
import pty
import signal
import subprocess
import time


@contextlib.contextmanager
def on_terminal(*command):
    """Gives the process, and the descriptor from which to read its screen."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, stdout=terminal, stderr=terminal,
                          env={"TERM": "xterm"}) as process, open(screen, "rb"):
        os.close(terminal)
        yield process, screen


def stall(process):
    """Makes its work take over a second on any machine."""
    process.send_signal(signal.SIGSTOP)
    time.sleep(1.1)
    process.send_signal(signal.SIGCONT)


def read_rest(screen):
    shown = b""
    with contextlib.suppress(OSError):  # how a terminal says that it has been closed
        while more := os.read(screen, 65536):
            shown += more
    return shown
