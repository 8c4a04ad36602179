"""`snap` with bad arguments. test/attach and julia/test_triggers.py try it on real processes."""
from pathlib import Path

import pytest

from support.process import PAGESCOPE, complaints, run

UNUSED_PID = Path("/proc/sys/kernel/pid_max").read_text().strip()


@pytest.mark.parametrize("words, cause", [
    ([UNUSED_PID], "there is no process"),
    (["0"], "a process id"),
    (["julia"], "a process id"),
    ([UNUSED_PID, "--timeout", "soon"], "30s"),
    ([UNUSED_PID, "--at", "gc"], "need --attach"),
    ([UNUSED_PID, "--attach", "--at", "noon"], "not a trigger"),
])
def test_bad_usage_exits_2_and_names_the_cause(words, cause):
    [line] = complaints(run(PAGESCOPE, "snap", *words, status=2))
    assert cause in line
