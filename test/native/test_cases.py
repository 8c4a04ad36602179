"""Programs that behave as public bug reports describe, with their memory outside the heap."""
import json

import pytest

from support.diagnosis import MIB, line_of
from support.java import G1
from support.julia import Julia, facts
from support.native import CASES, check_explained, check_sums, owners, profile_command
from support.process import PAGESCOPE, run


def diagnose(runtime, folder, *command, options=("--sites",), **run_options):
    profiled = profile_command(runtime, folder, runtime.stock, *command, options=options,
                               **run_options)
    check_sums(profiled.summary)
    return profiled


def check_line(finding, source, text):
    assert finding["site"]["file"].endswith(source)
    assert finding["site"]["line"] == line_of(CASES / source, text)


def test_cholmods_leak_has_its_library_and_line(environment, tmp_path):
    julia = Julia.find("1.12", environment)
    verdict = diagnose(julia, tmp_path, CASES / "cholmod_ldiv.jl").summary["verdict"]
    assert (verdict["cause"], verdict["owner_kind"]) == ("native", "unreferenced")
    assert verdict["bytes"] == pytest.approx(3000 * 20_000 * 8, rel=0.15)
    assert verdict["site"]["library"].startswith("libcholmod")
    check_line(verdict, "cholmod_ldiv.jl", "ldiv!(x")


@pytest.mark.parametrize("options", [[], ["--sites"]])
def test_the_digits_of_bigints_belong_to_their_holder(julia, tmp_path, options):
    profiled = diagnose(julia, tmp_path, CASES / "bigint.jl", options=options)
    verdict = profiled.summary["verdict"]
    assert (verdict["cause"], verdict["type"]) == ("native", "Base.GMP.BigInt")
    assert verdict["holder"] == "Main.TABLE"
    assert verdict["bytes"] == pytest.approx(int(facts(profiled)["digits"]), rel=0.02)
    top = profiled.summary["holders"][0]
    assert top["root"] == "Main.TABLE" and top["native_bytes"] > verdict["bytes"] * 0.99
    if options:
        check_line(verdict, "bigint.jl", "push!")


def test_mappings_that_wait_for_finalizers_get_their_file_and_line(julia, tmp_path):
    summary = diagnose(julia, tmp_path, CASES / "mmap_unreleased.jl", tmp_path / "data.bin").summary
    verdict, mapping = summary["verdict"], summary["mappings"][0]
    assert (verdict["cause"], verdict["owner_kind"]) == ("mapped", "dead")
    assert verdict["bytes"] == 400 * MIB
    assert (mapping["name"], mapping["kind"], mapping["count"]) == ("data.bin", "file", 25)
    assert mapping["pss"] == pytest.approx(16 * MIB, rel=0.01)
    check_line(verdict, "mmap_unreleased.jl", "Mmap.mmap(")


def test_foreign_arrays_belong_to_their_variables(julia, tmp_path):
    summary = diagnose(julia, tmp_path, CASES / "foreign_arrays.jl", options=[]).summary
    outside = {root["root"]: root.get("native_bytes", 0) // MIB for root in summary["holders"]}
    assert (outside["Main.A"], outside["Main.U"], outside["Main.O"]) == (200, 160, 0)
    assert summary["native"]["unreferenced_bytes"] < 2 * MIB


@pytest.mark.long
def test_symbols_that_pile_up_get_their_line(julia, tmp_path):
    summary = diagnose(julia, tmp_path, CASES / "symbols.jl").summary
    verdict = summary["verdict"]
    assert (verdict["cause"], verdict["type"]) == ("native", "Symbol")
    # Each has a header, two links, a hash, and 47 bytes of text.
    assert summary["ledger"]["parts"]["symbols"] == pytest.approx(2_000_000 * 80, rel=0.05)
    check_line(verdict, "symbols.jl", "Symbol(")


def test_julia_with_packages_loaded_is_explained(julia, tmp_path):
    check_explained(diagnose(julia, tmp_path, "-e", "using Pkg, SparseArrays", options=[]).summary)


def test_instance_variables_are_live_data(ruby, tmp_path):
    profiled = diagnose(ruby, tmp_path, CASES / "ivars.rb", options=[])
    verdict, row = profiled.summary["verdict"], profiled.summary["types"][0]
    assert (verdict["cause"], verdict["type"], verdict["holder"]) == ("live", "Row", "KEPT")
    assert row["live_bytes"] == int(facts(profiled)["size"])
    assert profiled.summary["native"]["unreferenced_bytes"] < MIB


@pytest.mark.parametrize("preload", ["", "libjemalloc.so.2"])
def test_unclosed_streams_have_their_holder_and_line(ruby, tmp_path, preload):
    profiled = diagnose(ruby, tmp_path, CASES / "unclosed_deflate.rb", env={"LD_PRELOAD": preload})
    verdict = profiled.summary["verdict"]
    assert " Zlib::Deflate at ARCHIVE[].@stream keep" in verdict["summary"]
    assert 1595 <= verdict["objects"] <= 1600  # a stale pointer may take one
    assert (verdict["cause"], verdict["site"]["library"]) == ("native", "libz.so.1")
    assert profiled.summary["native"]["allocator"] == ("jemalloc" if preload else "glibc")
    check_line(verdict, "unclosed_deflate.rb", "Deflate.new")
    check_explained(profiled.summary)


@pytest.mark.long
def test_bytecode_that_piles_up_is_blamed_on_code(ruby, tmp_path):
    verdict = diagnose(ruby, tmp_path, CASES / "templates.rb").summary["verdict"]
    assert (verdict["cause"], verdict["type"]) == ("code", "(imemo iseq)")
    check_line(verdict, "templates.rb", "class_eval")


def test_what_forked_workers_share_counts_once(ruby, tmp_path):
    profiled = diagnose(ruby, tmp_path, CASES / "forked_workers.rb", options=[])
    merged = json.loads(run(PAGESCOPE, "report", "--json", *tmp_path.glob("*.pgs")).stdout)
    assert merged["processes"] == 5 and merged["ledger"]["rss"] > 1000 * MIB
    # The workers' own last collections copy a few pages each.
    assert merged["ledger"]["pss"] == pytest.approx(int(facts(profiled)["pss"]), rel=0.15)
    assert "pss" not in merged["ledger"]["estimated"]
    assert merged["verdict"]["bytes"] == pytest.approx(200 * MIB, rel=0.2)


@pytest.fixture(scope="module")
def with_buffers(java, tmp_path_factory):
    return java.with_classes(tmp_path_factory.mktemp("buffers"), [CASES / "NativeBuffers.java"])


@pytest.mark.parametrize("case, name, line", [
    ("direct", "java.nio.DirectByteBuffer", "allocateDirect"),
    ("inflater", "java.util.zip.Inflater$InflaterZStreamRef", "inflater.inflate(")])
def test_buffers_and_inflaters_belong_to_their_holder(with_buffers, tmp_path, case, name, line):
    summary = diagnose(with_buffers, tmp_path, *G1, "NativeBuffers", case).summary
    verdict = summary["verdict"]
    assert (verdict["cause"], verdict["type"]) == ("native", name)
    assert verdict["holder"].startswith("NativeBuffers.REGISTRY")
    check_line(verdict, "NativeBuffers.java", line)
    check_explained(summary)


def test_dropped_buffers_wait_for_their_cleaners(with_buffers, tmp_path):
    summary = diagnose(with_buffers, tmp_path, *G1, "NativeBuffers", "dropped", options=[]).summary
    assert summary["verdict"]["cause"] == "finalizers"
    assert summary["verdict"]["bytes"] == pytest.approx(300 * MIB, rel=0.01)


def test_a_long_may_be_an_address_and_a_double_may_not(java, tmp_path):
    compiled = java.with_classes(tmp_path, [CASES / "RawAddresses.java"])
    summary = diagnose(compiled, tmp_path, *G1, "RawAddresses", options=[]).summary
    assert summary["verdict"]["holder"].startswith("RawAddresses.ADDRESSES")
    assert summary["verdict"]["bytes"] == pytest.approx(200 * MIB, rel=0.05)
    assert summary["native"]["unreferenced_bytes"] == pytest.approx(100 * MIB, rel=0.1)


def test_the_jvms_own_tables_have_their_lines(with_buffers, tmp_path):
    # A byte for each 512 of the heap, and a bit for each 8. Some JDKs have two bitmaps.
    summary = diagnose(with_buffers, tmp_path, *G1, "-Xms1g", "-XX:+AlwaysPreTouch", "-Xcomp",
                       "NativeBuffers", "direct", options=[]).summary
    assert summary["ledger"]["parts"]["card_table"] == 2 * MIB
    assert summary["ledger"]["parts"]["mark_bitmaps"] in (16 * MIB, 32 * MIB)
    assert owners(summary)["(compiler arenas)"]["kind"] == "code"
