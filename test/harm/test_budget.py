"""Whatever the heap's shape, the profiler keeps to its budget and names the holder and line."""
import dataclasses

import pytest

from support.diagnosis import line_of
from support.observation import MIB, command_for, compare, source_of
from support.report import report, types

LONG = pytest.mark.long
MODES = pytest.mark.parametrize("mode", ["default", pytest.param("sites", marks=LONG)])


def shapes(*rows):
    """The program, its main type, its holder, and some text of its line. The first is quick."""
    return pytest.mark.parametrize("program, name, root, line", [
        pytest.param(*row, id=row[0], marks=LONG if index else [])
        for index, row in enumerate(rows)])


def check(runtime, folder, mode, program, name, root, line):
    profiled = compare(runtime, command_for(runtime, program), folder, mode)
    summary = report(profiled.capture)
    main = types(summary)[name]
    assert main["holders"][0]["root"] == root
    if mode == "sites":
        source = source_of(program.split()[0])
        assert main["sites"][0]["line"] == line_of(source, line)
    ledger = summary["ledger"]
    assert MIB < ledger["facts"]["profiler_peak"] <= profiled.peak_rss * 0.03 + 16 * MIB
    assert MIB / 2 < ledger["parts"]["profiler"] <= profiled.peak_rss * 0.03 + 16 * MIB


@MODES
@shapes(("wide_array.rb 3000000", "String", "KEPT", "KEPT ="),
        ("wide_array.rb 10000000", "String", "KEPT", "KEPT ="),
        ("wide_hash.rb 3000000", "Array", "KEPT", ".times"),
        ("many_roots.rb 1000000", "String", "KEPT", "KEPT ="),
        ("many_types.rb 400000", "String", "KEPT", "KEPT ="),
        ("scattered_pages.rb", "String", "KEPT", "Array.new"),
        ("deep_stacks.rb", "String", "KEPT", "KEPT ="))
def test_ruby_is_profiled_within_the_budget(ruby, tmp_path, mode, program, name, root, line):
    if program.startswith("many_roots"):
        # Else a thousand more objects at its start can move Ruby's own peak by 16 MiB.
        steady = {**ruby.environment, "RUBY_GC_HEAP_GROWTH_MAX_SLOTS": "100000"}
        ruby = dataclasses.replace(ruby, environment=steady)
    check(ruby, tmp_path, mode, program, name, root, line)


@MODES
@shapes(("wide_array.jl 5000000", "String", "Main.KEPT", "KEPT ="),
        ("wide_dict.jl 5000000", "String", "Main.KEPT", "Ref(string"),
        ("many_roots.jl 1000000", "String", "Main.KEPT", "KEPT ="),
        ("many_types.jl 400000", "Vector{Any}", "Main.TYPED", "push!"),
        ("deep_stacks.jl", "String", "Main.KEPT", "KEPT ="))
def test_julia_is_profiled_within_the_budget(julia, tmp_path, mode, program, name, root, line):
    check(julia, tmp_path, mode, program, name, root, line)


@MODES
@shapes(("DeepStacks 1000 3000", "byte[]", "DeepStacks.KEPT", "new byte"),
        ("DeepStacks 1 100000", "byte[]", "DeepStacks.KEPT", "new byte"),
        ("Shapes array 10000000", "int[]", "Shapes.kept", "new int[4]"),
        ("Shapes map 3000000", "int[]", "Shapes.kept", "new int[16]"),
        ("Shapes types 400000", "int[]", "Shapes.kept", "new int[4]"))
def test_java_is_profiled_within_the_budget(java, tmp_path, mode, program, name, root, line):
    check(java, tmp_path, mode, program, name, root, line)
