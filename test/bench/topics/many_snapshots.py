"""`report --snapshot` on the last of 1,000 snapshots of an idle Ruby, the smallest real heap."""
import functools
from pathlib import Path

from bench.cost import cpu_ms
from bench.figure import Figure, in_turns
from support.process import isolated_environment
from support.report import report
from support.ruby import USUAL_RUBY, Ruby

PROGRAM = Path(__file__).with_suffix(".rb")
SNAPSHOTS = 1000
TURNS = 50


def measure(folder, scale):
    ruby = Ruby.find(USUAL_RUBY, isolated_environment(folder))
    most = max(2, round(SNAPSHOTS * scale))
    captures = [(folder / "many.pgs", most), (folder / "one.pgs", 1)]
    for capture, count in captures:
        ruby.run_with_package("--disable-gems", PROGRAM, count, capture, timeout=600)
        assert report(capture)["snapshots"] == count
    among_many, alone = in_turns(
        *(functools.partial(cpu_ms, "report", capture, "--snapshot", count - 1)
          for capture, count in captures), rounds=TURNS)
    yield Figure(f"CPU time, last of {most:,}", "ms", among_many, "one snapshot", alone, 2)
