"""`snap` refuses without a signal. With a listening process it is in julia/test_triggers.py."""
import signal
from pathlib import Path

import pytest

from support.process import PAGESCOPE, complaints, run, started

UNUSED_PID = Path("/proc/sys/kernel/pid_max").read_text().strip()


@pytest.mark.parametrize("words, cause", [
    ([UNUSED_PID], "there is no process"),
    (["0"], "a process id"),
    (["julia"], "a process id"),
    ([UNUSED_PID, "--timeout", "soon"], "30s"),
])
def test_bad_usage_exits_2_and_names_the_cause(words, cause):
    [line] = complaints(run(PAGESCOPE, "snap", *words, status=2))
    assert cause in line


def test_a_process_that_is_not_listening_is_not_signalled(tmp_path):
    block = "import signal as s; s.pthread_sigmask(s.SIG_BLOCK, s.valid_signals()); print(flush=1)"
    with started("python3", "-c", f"{block}; input(); print(*map(int, s.sigpending()))") as process:
        process.stdout.readline()
        result = run(PAGESCOPE, "snap", process.pid, "-o", tmp_path / "now.pgs", status=2)
        process.send_signal(signal.SIGHUP)  # shows that one would have been seen
        assert process.communicate("\n", 60)[0].split() == [str(signal.SIGHUP.value)]
    assert all(words in result.stderr for words in ("not a JVM", "not listening", "--at signal"))
    assert not list(tmp_path.iterdir())
