"""A snapshot of 5 million Ruby objects, and the site of each, beside Ruby's own tools."""
from pathlib import Path

from bench.figure import Figure
from support.process import isolated_environment
from support.report import report, types
from support.ruby import DEBIAN_RUBY, USUAL_RUBY, Ruby

PROGRAM = Path(__file__).with_suffix(".rb")


def compare(ruby, folder, objects):
    def milliseconds(tool):
        return float(ruby.run_with_package(PROGRAM, tool, objects, folder / tool).stdout)

    added, dumping = milliseconds("snapshot"), milliseconds("dump_all")
    assert types(report(folder / "snapshot"))["Order"]["live"] == objects
    ours, theirs = ((folder / tool).stat().st_size / 1024 for tool in ("snapshot", "dump_all"))
    (folder / "dump_all").unlink()
    yield Figure(f"{ruby.version}: time added to GC.start", "ms", added,
                 "dump_all", dumping, 1 / 20)
    yield Figure(f"{ruby.version}: size", "KiB", ours, "dump_all", theirs, 1 / 200)

    recording = milliseconds("sites")
    # Every stack is taken, but the memory budget keeps only some samples, so this is an estimate.
    estimate = types(report(folder / "sites"))["Order"]["sites"][0]["live"]
    assert abs(estimate - objects) <= objects / 20
    for peer in ["trace_object_allocations", *["ruby_prof"] * (ruby.version == DEBIAN_RUBY)]:
        yield Figure(f"{ruby.version}: allocating with sites: 1", "ms", recording,
                     peer, milliseconds(peer), 1)


def measure(folder, scale):
    for version in (USUAL_RUBY, DEBIAN_RUBY):
        ruby = Ruby.find(version, isolated_environment(folder))
        yield from compare(ruby, folder, int(5_000_000 * scale))
