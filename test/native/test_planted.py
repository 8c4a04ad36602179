"""C programs with known blocks, against glibc's own totals and Valgrind's leak check."""
import re

import pytest

from support.diagnosis import MIB, line_of
from support.julia import facts
from support.native import PROGRAMS, check_sums, owners, profile_command


@pytest.fixture(scope="module", params=[1, 8])
def planted(request, native, tmp_path_factory):
    command = [native.build("planted.c"), request.param]
    return command, profile_command(native, tmp_path_factory.mktemp("planted"), *command)


def test_used_and_free_bytes_are_those_of_mallinfo2(planted):
    _, profiled = planted
    check_sums(profiled.summary)
    native = profiled.summary["native"]
    assert (profiled.summary["runtime"]["name"], native["allocator"]) == ("native", "glibc")
    assert native["used_bytes"] == pytest.approx(int(facts(profiled)["used"]), rel=0.01)
    assert native["free_bytes"] == pytest.approx(int(facts(profiled)["free"]), rel=0.02)


def test_leaked_bytes_are_those_that_valgrind_finds(planted, native):
    command, profiled = planted
    text = native.run("valgrind", "--undef-value-errors=no", *command).stderr
    lost = [int(figure.replace(",", ""))
            for figure in re.findall(r"(?:definitely|indirectly) lost: ([\d,]+)", text)]
    assert min(lost) > MIB / 10
    assert profiled.summary["native"]["unreferenced_bytes"] == pytest.approx(sum(lost), rel=0.05)
    verdict = profiled.summary["verdict"]
    assert (verdict["cause"], verdict["owner_kind"]) == ("native", "unreferenced")


def test_planted_blocks_get_their_exact_owner(planted):
    _, profiled = planted
    blocks = {name: owner["blocks"] for name, owner in owners(profiled.summary).items()}
    expected = {"kept_lists": 402_000, "kept_table": 4001, "kept_by_its_middle": 1,
                "kept_for_thread": 1, "kept_mapping": 1}
    assert {name: blocks[f"{name} in planted"] for name in expected} == expected
    [mapping] = [row for row in profiled.summary["mappings"] if row.get("holder") == "kept_mapping"]
    assert (mapping["kind"], mapping["rss"]) == ("anonymous", 8 * MIB)


def test_the_blocks_behind_the_holes_are_what_pins_them(planted):
    _, profiled = planted
    pinned = owners(profiled.summary)["kept_lists in planted"]["pinned_bytes"]
    assert pinned == pytest.approx(2000 * 20000, rel=0.05)


def test_the_forecast_of_a_trim_is_what_one_returns(native, tmp_path):
    program = native.build("planted.c")
    forecast = profile_command(native, tmp_path, program, 8).summary["native"]["trimmable_bytes"]
    returned = int(facts(native.run(program, 8, 100, "trim"))["trimmed"])
    assert forecast == pytest.approx(returned, rel=0.05) and returned > 20 * MIB


@pytest.mark.parametrize("threads", [1, 8])
def test_a_program_with_no_leak_has_none_reported(native, tmp_path, threads):
    summary = profile_command(native, tmp_path, native.build("planted.c"), threads, 0).summary
    assert summary["native"]["unreferenced_bytes"] == 0
    assert summary["verdict"].get("owner_kind") != "unreferenced"


def test_a_block_that_only_a_register_points_to_is_no_leak(native, tmp_path):
    summary = profile_command(native, tmp_path, native.build("in_register.c")).summary
    if "does not let the profiler read the registers" in "".join(summary.get("warnings", [])):
        assert summary["native"]["unreferenced_bytes"] >= 100 * MIB
    else:
        assert owners(summary)["(thread stacks and registers)"]["bytes"] >= 100 * MIB


@pytest.mark.parametrize("flags", [[], ["-no-pie", "-fno-pie"], ["-Wl,-z,now", "-fno-plt"]])
def test_sites_have_the_line_of_each_call(native, tmp_path, flags):
    summary = profile_command(native, tmp_path, native.build("planted.c", *flags), 8,
                              options=["--sites"]).summary
    source = PROGRAMS / "planted.c"
    site = summary["verdict"]["site"]
    assert (site["file"], site["line"]) == (str(source), line_of(source, "memset(malloc(size)"))
    assert site["bytes"] == pytest.approx(100 * MIB, rel=0.15)
    [mapping] = [row for row in summary["mappings"] if row.get("holder") == "kept_mapping"]
    assert mapping["site"]["line"] == line_of(source, "= mmap(")


def test_a_block_and_a_mapping_that_could_not_grow_keep_their_sites(native, tmp_path):
    summary = profile_command(native, tmp_path, native.build("cannot_grow.c"),
                              options=["--sites"]).summary
    [mapping] = [each for each in summary["mappings"] if each.get("holder") == "mapping"]
    for site, call in [(summary["native"]["sites"][0], "= malloc("), (mapping["site"], "= mmap(")]:
        assert site["line"] == line_of(PROGRAMS / "cannot_grow.c", call)
        assert site["bytes"] == 40 * MIB


def test_sites_forget_what_was_freed(native, tmp_path):
    summary = profile_command(native, tmp_path, native.build("blocks.c"), "churn", 100_000, 10_000,
                              options=["--sites=1"]).summary
    assert summary["native"]["sites"][0]["bytes"] == pytest.approx(1024 * 10_000, rel=0.02)


@pytest.mark.parametrize("flags", [[], ["-no-pie", "-fno-pie"]])
def test_jemalloc_has_its_totals_owners_and_sites(native, tmp_path, flags):
    summary = profile_command(native, tmp_path, native.build("planted.c", *flags), 8,
                              options=["--sites"], env={"LD_PRELOAD": "libjemalloc.so.2"}).summary
    check_sums(summary)
    totals = summary["native"]
    assert totals["allocator"] == "jemalloc" and "retained_bytes" in totals
    assert not summary["ledger"]["unknown"]
    assert summary["ledger"]["parts"]["other"] < 4 * MIB
    # It rounds sizes up by a tenth on average, and its caches point to a few of the leaked blocks.
    assert 95 * MIB < totals["unreferenced_bytes"] < 120 * MIB
    [lists] = [owner for name, owner in owners(summary).items() if name.startswith("kept_lists")]
    assert lists["blocks"] == pytest.approx(402_000, abs=1000)
    assert summary["verdict"]["site"]["function"] == "filled"


def test_another_allocator_is_named_and_has_sites_but_no_split(native, tmp_path):
    summary = profile_command(native, tmp_path, native.build("blocks.c"), "table", 100_000, 2000,
                              options=["--sites"], env={"LD_PRELOAD": "libmimalloc.so.2"}).summary
    assert summary["native"]["allocator"] == "mimalloc" and "used_bytes" not in summary["native"]
    assert "malloc_used" in summary["ledger"]["unknown"]
    assert summary["verdict"]["cause"] == "unknown"
    assert summary["verdict"]["bytes"] == pytest.approx(200e6, rel=0.1)
    assert summary["native"]["sites"][0]["bytes"] == pytest.approx(200e6, rel=0.1)
