"""A snapshot of 5 million Ruby objects, and the site of each, beside Ruby's own tools."""
from bench.figure import Figure, compare, in_turns, minus
from bench.runs import cost_of_run
from bench.steered import PROGRAMS, RUBY_PACKAGE, ruby_heap
from support.process import isolated_environment
from support.report import report, types
from support.ruby import DEBIAN_RUBY, USUAL_RUBY, Ruby

OBJECTS = 5_000_000


def compare_snapshots(ruby, capture, objects):
    with ruby_heap(ruby, "dense", objects, capture) as heap:
        collection, ours, dump = in_turns(*heap.tools("collect", "pages", "dump_all"), rounds=3)
    assert types(report(capture))["Record"]["live"] == objects
    yield from compare(f"{ruby.version}: added to GC.start, no holders", minus(ours, collection),
                       "dump_all", dump, wall=1 / 20)
    files = capture, capture.with_suffix(".pgs.json")
    ours, dump = (path.stat().st_size / 1024 for path in files)
    yield Figure(f"{ruby.version}: size", "KiB", ours, "dump_all", dump, 1 / 200)


def compare_sites(ruby, capture, objects):
    def allocating(tool):
        return lambda: cost_of_run(ruby, ruby.stock, PROGRAMS / "every_site.rb", tool, objects,
                                   capture, env=RUBY_PACKAGE)

    peers = ["trace_object_allocations", *["ruby_prof"] * (ruby.version == DEBIAN_RUBY)]
    ours, *theirs = in_turns(*map(allocating, ["sites", *peers]), rounds=3)
    # Every stack is taken, but the memory budget keeps only some samples, so this is an estimate.
    assert abs(types(report(capture))["Record"]["sites"][0]["live"] - objects) <= objects / 20
    for peer, cost in zip(peers, theirs):
        yield from compare(f"{ruby.version}: sites: 1", ours, peer, cost, wall=1)


def measure(folder, scale):
    for version in (USUAL_RUBY, DEBIAN_RUBY):
        ruby = Ruby.find(version, isolated_environment(folder))
        yield from compare_snapshots(ruby, folder / "heap.pgs", int(OBJECTS * scale))
        yield from compare_sites(ruby, folder / "heap.pgs", int(OBJECTS * scale))
