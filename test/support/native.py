"""Programs with no runtime, and the parts of a report that are about malloc."""
from dataclasses import dataclass
from pathlib import Path

from support.diagnosis import Profiled
from support.process import PAGESCOPE, ROOT, run
from support.report import report

PROGRAMS = ROOT / "test/native/programs"
CASES = ROOT / "test/native/cases"


@dataclass(frozen=True)
class Native:
    """Builds and runs C programs. Helpers accept it in place of a Julia, Ruby or Java."""

    folder: Path
    environment: dict

    def build(self, source, *flags):
        """Unoptimised, or the compiler would drop the blocks that are never read."""
        program = self.folder / (Path(source).stem + "".join(flags))
        if not program.exists():
            run("c++" if source.endswith(".cpp") else "cc", "-g", "-pthread", *flags,
                PROGRAMS / source, "-o", program)
        return program

    def run(self, *command, env=None, **options):
        return run(*command, env={**self.environment, **(env or {})}, **options)


def profile_command(runtime, folder, *command, options=(), **run_options):
    capture = folder / "heap.pgs"
    result = runtime.run(PAGESCOPE, "run", "-o", capture, *options, "--", *command, **run_options)
    return Profiled(capture, result.stderr, result.stdout, report(capture))


def owners(summary):
    return {owner["name"]: owner for owner in summary["native"]["owners"]}


def check_sums(summary):
    native, ledger = summary["native"], summary["ledger"]
    assert sum(ledger["parts"].values()) == ledger["rss"]
    assert sum(row["rss"] for row in summary["mappings"]) == ledger["rss"]
    for rows in (native["owners"], native["sizes"]):
        assert sum(row["allocated_bytes"] for row in rows) == native["used_bytes"]
        assert sum(row["bytes"] for row in rows) == native["used_resident_bytes"]


def check_explained(summary, most_vague=0.1):
    """Nine tenths of malloc belongs to objects or to named libraries, and RSS is accounted for."""
    check_sums(summary)
    native, ledger = summary["native"], summary["ledger"]
    # RubyVM is the root of all of Ruby's own tables, so it says nothing.
    vague = sum(row["bytes"] for row in native["owners"] if row["name"] == "RubyVM"
                or row["kind"] in ("unreferenced", "unknown", "threads", "mappings"))
    whole = native["used_resident_bytes"]
    print(f"no owner: {vague / whole:.1%}; "
          f"unexplained: {ledger['parts']['other'] / ledger['rss']:.2%} of RSS")
    assert vague < whole * most_vague
    assert all(row["bytes"] < whole / 2 for row in native["owners"] if row["kind"] == "library")
    assert ledger["parts"]["other"] < ledger["rss"] / 20
