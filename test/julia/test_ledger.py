"""The ledger and the verdict of idle processes, mixed causes and another allocator."""
import pytest

from support.diagnosis import MIB, check_ledger, profile
from support.julia import PROGRAMS, facts
from support.report import types


def test_a_bare_julia_is_healthy(julia, tmp_path):
    summary = profile(julia, tmp_path, "-e", "1").summary
    check_ledger(summary)
    assert summary["verdict"]["cause"] == "healthy"
    assert not summary["verdict"].get("advice") and not summary["verdict"].get("next")


def test_the_remainder_is_small_after_loading_packages(julia, tmp_path):
    check_ledger(profile(julia, tmp_path, "-e", "using Pkg, LinearAlgebra").summary)


def test_another_allocator_makes_the_malloc_parts_unknown(julia, tmp_path):
    code = 'println("loaded=", any(contains("libmimalloc"), Libc.Libdl.dllist()))'
    # Julia's BLAS frees its blocks with glibc as it exits, profiled or not.
    profiled = profile(julia, tmp_path, "-e", code, env={"LD_PRELOAD": "libmimalloc.so.2"},
                       status=None)
    assert facts(profiled)["loaded"] == "true", "install libmimalloc2.0"
    ledger = profiled.summary["ledger"]
    assert {"malloc_used", "malloc_free"} <= set(ledger["unknown"])
    assert not set(ledger["unknown"]) & set(ledger["parts"])
    assert sum(ledger["parts"].values()) == ledger["rss"]
    assert "unknown" in profiled.text


@pytest.fixture(scope="module")
def mixed(julia, tmp_path_factory):
    return profile(julia, tmp_path_factory.mktemp("mixed"), PROGRAMS / "mixed_causes.jl")


def test_mixed_causes_are_ranked_by_size(mixed):
    check_ledger(mixed.summary)
    verdict = mixed.summary["verdict"]
    first, second = [verdict, *verdict["next"]][:2]
    assert (first["cause"], second["cause"]) == ("live", "fragmentation")
    assert first["bytes"] == pytest.approx(320 * MIB, rel=0.15)
    assert second["bytes"] == pytest.approx(244 * MIB, rel=0.15)


def test_types_that_share_pages_free_little_alone(mixed):
    for name in ["Main.Bid", "Main.Ask"]:
        entry = types(mixed.summary)[name]
        assert entry["pinned_bytes"] > 100 * MIB
        assert entry["reclaimable_bytes"] < entry["pinned_bytes"] / 20
        assert name in mixed.text


def test_without_sites_the_report_says_how_to_add_them(mixed):
    assert "--sites" in mixed.text
    assert not any("sites" in entry for entry in mixed.summary["types"])
