"""A snapshot has the same figures whether one thread takes it or several do."""
import os

import pytest

from bench.steered import heaps
from support.report import report, types

ORDERS = 400_000
OWN_TYPES = ["Order", "Customer", "Item{", "Heap$"]


def findings(summary):
    own = {name: (row["live"], sorted((each["root"], each["live"]) for each in row["holders"]))
           for name, row in types(summary).items()
           if row["live"] > 999 and any(word in name for word in OWN_TYPES)}
    roots = summary["retained"][:2]
    return own, [(row["path"], row["live"], row["retained_bytes"]) for row in roots]


@pytest.mark.parametrize("runtime", ["julia", "java"])
def test_two_cores_find_what_one_does(tmp_path, runtime):
    assert len(os.sched_getaffinity(0)) > 1, "this test needs two cores"
    with heaps(tmp_path)[runtime]("shop", ORDERS) as heap:
        take = heap.jvm.act if runtime == "java" else heap.program.tell
        take("holders")
        shared = report(heap.capture)
        with heap.program.on_one_core():
            take("holders")
    assert shared["retained"][0]["live"] > 4 * ORDERS
    assert findings(shared) == findings(report(heap.capture))
