"""What the tests of the ledger, holders, sites and the peak share."""
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support.process import PAGESCOPE, ROOT
from support.report import report, types

CASES = ROOT / "test/julia/cases"
MIB = 1 << 20
RUNTIME = "(the runtime)"


@dataclass(frozen=True)
class Profiled:
    capture: Path
    text: str  # the report that `run` printed
    stdout: str
    summary: dict


def profile(runtime, folder, *arguments, options=(), env=None, status=0):
    capture = folder / "heap.pgs"
    result = runtime.run(PAGESCOPE, "run", "-o", capture, *options, "--", runtime.stock, *arguments,
                         env=env, status=status)
    return Profiled(capture, result.stderr, result.stdout, report(capture))


def check_ledger(summary):
    ledger = summary["ledger"]
    assert sum(ledger["parts"].values()) == ledger["rss"], ledger
    assert ledger["parts"]["other"] < ledger["rss"] / 10, ledger
    assert not ledger.get("unknown"), ledger


def check_planted_holders(summary, planted):
    """`planted` has, for some types, how many objects each of some roots is known to hold."""
    assert planted
    for name, expected in planted.items():
        found = Counter()
        for holder in types(summary)[name]["holders"]:
            found[holder["root"]] += holder["live"]
        assert {root: found[root] for root in expected} == expected, found


def line_of(program, text):
    [number] = [number for number, line in enumerate(program.read_text().splitlines(), 1)
                if text in line]
    return number


def check_no_leak(summary):
    """Room that the JVM keeps for reuse is the one pattern that a healthy program may show."""
    verdicts = [summary["verdict"], *summary["verdict"].get("next", [])]
    assert not any(verdict.get("suspects") for verdict in verdicts), verdicts
    if "peak" in summary:  # which may name the work that was in hand
        verdicts.append(summary["peak"]["verdict"])
    for verdict in verdicts:
        assert verdict.get("pattern") in (None, "heap-not-returned"), verdict
    growing = summary.get("timeline", {}).get("growing", [])
    assert not [row for row in growing if row["cause"] == "leak"]
