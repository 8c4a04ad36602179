"""Retained sizes on random graphs, against a plain search and against what a collection frees."""
import random
import re
from pathlib import Path

import pytest

from support.java import G1
from support.process import PAGESCOPE
from support.report import report

PROGRAMS = Path(__file__).parent / "programs"
ROOTS = ["NORTH", "EAST", "SOUTH", "WEST"]
FIELDS = "abc"
OBJECTS = 100_000
SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 6))]


def random_graph(seed):
    """A forest under the roots, and then references across it and back up it."""
    rng = random.Random(seed)
    edges = [[-1] * len(FIELDS) for _ in range(OBJECTS)]
    free = [(root, field) for root in range(len(ROOTS)) for field in range(len(FIELDS))]

    def point_to(target):
        index = rng.randrange(len(free))
        free[index], free[-1] = free[-1], free[index]
        source, field = free.pop()
        edges[source][field] = target

    for number in range(len(ROOTS), OBJECTS):
        point_to(number)
        free += [(number, field) for field in range(len(FIELDS))]
    for _ in range(200):  # the early objects have the large subtrees
        point_to(int(30 * (OBJECTS / 30) ** rng.random()))
    return edges


def count_live(edges, without_root=None, without_field=None):
    seen = {root for root in range(len(ROOTS)) if root != without_root}
    waiting = list(seen)
    while waiting:
        source = waiting.pop()
        for field, target in enumerate(edges[source]):
            if target >= 0 and target not in seen and (source, field) != without_field:
                seen.add(target)
                waiting.append(target)
    return len(seen)


def check(runtime, command, seed, folder):
    edges = random_graph(seed)
    (folder / "graph").write_text("".join(" ".join(map(str, row)) + "\n" for row in edges))

    def profile(clear):
        runtime.run(PAGESCOPE, "run", "-o", folder / f"{clear}.pgs", "--", runtime.stock, *command,
                    folder / "graph", env={"CLEAR": clear})
        summary = report(folder / f"{clear}.pgs")
        ours = [row for row in summary["types"] if re.fullmatch(r"(Main\.|Graph\$)?(Node|Top)",
                                                                row["name"])]
        return summary, sum(row["live_bytes"] for row in ours)

    summary, live_bytes = profile("0")
    size, rest = divmod(live_bytes, OBJECTS)
    assert rest == 0
    rows = {row["path"].split(".")[-1]: row for row in summary["retained"]}
    holders = {row["root"].split(".")[-1]: row for row in summary["holders"]}
    fields = 0
    for root, name in enumerate(ROOTS):
        freed = (OBJECTS - count_live(edges, without_root=root)) * size
        assert rows[name]["retained_bytes"] == holders[name]["retained_bytes"] == freed
        for row in rows[name].get("children", []):
            field = FIELDS.index(row["path"][-1])
            freed = (OBJECTS - count_live(edges, without_field=(root, field))) * size
            assert freed == row["retained_bytes"] if "retained_bytes" in row else (
                freed <= row["retained_bytes_at_most"])
            fields += 1
    assert fields >= len(ROOTS)

    shared = sum(rows[name].get("shared_bytes", 0) for name in ROOTS)
    assert shared == live_bytes - sum(rows[name]["retained_bytes"] for name in ROOTS) > 0
    assert live_bytes - profile("1")[1] == rows["EAST"]["retained_bytes"]


@pytest.mark.parametrize("seed", SEEDS)
def test_in_julia_a_variable_retains_what_clearing_it_frees(julia, seed, tmp_path):
    check(julia, [PROGRAMS / "graph.jl"], seed, tmp_path)


@pytest.mark.parametrize("seed", SEEDS)
def test_in_ruby_a_constant_retains_what_removing_it_frees(ruby, seed, tmp_path):
    check(ruby, [PROGRAMS / "graph.rb"], seed, tmp_path)


@pytest.mark.parametrize("seed", SEEDS)
def test_in_java_a_static_field_retains_what_clearing_it_frees(java, seed, tmp_path):
    compiled = java.with_classes(tmp_path, [PROGRAMS / "Graph.java"])
    check(compiled, [*G1, "Graph"], seed, tmp_path)
