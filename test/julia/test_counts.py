"""Planted objects are counted exactly, whatever the threads and the earlier collections."""
import pytest

from support.julia import PROGRAMS, facts
from support.report import counts, report, total, types

SLOT_SIZES = [8, *range(16, 305, 16), 336, 368, 400, 448, 496, 544, 576, 624, 672, 736, 816, 896,
              1008, 1088, 1168, 1248, 1360, 1488, 1632, 1808, 2032]
STRING_SLOT_SIZES = range(24, 137, 16)
BIG_SIZES = [2048, 20_000]
# Words of data -> objects in a batch, which is a little over a page.
PLAN = {size // 8 - 1: 17_000 // size + 3 for size in SLOT_SIZES + BIG_SIZES}

EARLIER = ["none", "quick", "full"]
THREADS = [(1, "1,0"), (1, "1,1"), (4, "3,0"), (4, "3,1")]  # ",1" is concurrent sweeping


@pytest.fixture(scope="module", params=THREADS, ids=lambda p: f"threads={p[0]}-gc={p[1]}")
def planted(request, julia, tmp_path_factory):
    threads, gc_threads = request.param
    folder = tmp_path_factory.mktemp("planted")
    julia.run_fork("-O0", f"--threads={threads}", f"--gcthreads={gc_threads}",
                   PROGRAMS / "planted.jl", *(f"{w}:{n}" for w, n in PLAN.items()), cwd=folder)
    return threads, {earlier: report(folder / f"{earlier}.pgs") for earlier in EARLIER}


@pytest.mark.parametrize("earlier", EARLIER)
def test_live_and_garbage_counts_are_exact(planted, earlier):
    threads, reports = planted
    summary = reports[earlier]
    assert summary["snapshot"]["exact"]
    for name, (live, garbage) in {"Kept": (2, 0), "DiesOld": (0, 2), "DiesYoung": (0, 2)}.items():
        assert counts(summary, f"Main.{name}{{") == {
            f"Main.{name}{{{words}}}": (live * count * threads, garbage * count * threads)
            for words, count in PLAN.items()}


def test_bytes_are_the_count_times_the_slot_size(planted):
    for by_name in map(types, planted[1].values()):
        for size in SLOT_SIZES:
            words = size // 8 - 1
            kept, dead = by_name[f"Main.Kept{{{words}}}"], by_name[f"Main.DiesOld{{{words}}}"]
            assert kept["live_bytes"] == kept["live"] * size
            assert dead["garbage_bytes"] == dead["garbage"] * size
        for size in BIG_SIZES:
            kept = by_name[f"Main.Kept{{{size // 8 - 1}}}"]
            assert size <= kept["live_bytes"] / kept["live"] <= size + 128  # header and alignment


def test_the_plan_covers_every_size_class(planted):
    for summary in planted[1].values():
        in_use = {size_class["slot_size"] for size_class in summary["size_classes"]}
        assert in_use - set(STRING_SLOT_SIZES) == set(SLOT_SIZES)


def test_pinned_bytes_add_up_to_the_waste(planted):
    for summary in planted[1].values():
        assert total(summary, "pinned_bytes") == summary["pages"]["waste_bytes"] > 0


def test_strings_are_exact_in_the_size_classes_only_they_use(julia, tmp_path):
    count = 3000
    julia.run_fork(PROGRAMS / "strings.jl", count, *STRING_SLOT_SIZES, cwd=tmp_path)
    idle, after = (types(report(tmp_path / f"{name}.pgs")).get("String")
                   for name in ("idle", "after"))
    planted = count * len(STRING_SLOT_SIZES)
    assert after["live"] - idle["live"] == planted
    assert after["garbage"] - idle["garbage"] == planted
    padding = 0 if julia.version == "1.10" else 8  # as @allocated shows, 1.12 rounds up to 16
    assert (after["live_bytes"] - idle["live_bytes"]
            == count * sum(STRING_SLOT_SIZES) + planted * padding)


def test_no_garbage_is_missed_on_pages_that_the_first_pass_skips(julia, tmp_path):
    rounds = facts(julia.run_fork(PROGRAMS / "ageing.jl", tmp_path))
    assert len(rounds) == 12
    for name, printed in rounds.items():
        cells = types(report(tmp_path / f"{name}.pgs"))["Main.Cell"]
        assert f"{cells['live']} {cells['garbage']}" == printed, name
