"""What holders and retained sizes add to a snapshot of 10 million objects, beside a collection."""
from bench.figure import compare, in_turns, minus
from bench.steered import heaps
from support.report import report

OBJECTS = 10_000_000


def measure(folder, scale):
    for name, build in heaps(folder).items():
        with build("dense", OBJECTS * scale) as heap:
            collection, pages, holders = in_turns(*heap.tools("collect", "pages", "holders"))
        assert report(heap.capture)["retained"][0]["live"] >= int(OBJECTS * scale)
        yield from compare(f"{name}: added", minus(holders, pages), "a full collection", collection,
                           wall=3)
