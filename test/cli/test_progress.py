"""Long work shows on a terminal that it goes on."""
import os
import re
import shutil
import time
from pathlib import Path

from support.process import PAGESCOPE, ROOT
from support.terminal import on_terminal, read_rest, stall


def test_the_line_appears_after_a_second_and_is_erased_before_the_report(tmp_path):
    captures = [shutil.copy(ROOT / "test/frozen/julia-v2.pgs", tmp_path / f"{number}.pgs")
                for number in range(200)]
    with on_terminal(PAGESCOPE, "report", *captures) as (process, screen):
        while len(os.listdir(Path("/proc", str(process.pid), "task"))) < 2:
            assert process.poll() is None
        time.sleep(0.02)
        stall(process)
        shown = read_rest(screen)
    progress, _, report = shown.decode().rpartition("\r\033[K")
    assert re.search(r"working for \d+ s", progress) and "of records read" in progress
    assert process.returncode == 0 and "Where the memory is" in report and "working" not in report
