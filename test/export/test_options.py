"""A request that a format cannot serve is refused, and the output stays as it was."""
import pytest

from support.process import PAGESCOPE, run


@pytest.mark.parametrize("options, cause", [
    ("--format pprof --bytes dead", "live, garbage, pinned, allocated or native"),
    ("--format pprof --stacks types", "sites or holders"),
    ("--format pprof --bytes garbage --stacks sites", "garbage has only a type"),
    ("--format pprof --bytes allocated --stacks holders", "no holders"),
    ("--format pprof --snapshot all", "use --format csv"),
    ("other.pgs --format collapsed", "use --format csv"),
    ("--format collapsed --table pages", "--table goes with --format csv"),
    ("--format csv --table slots", "types, pages, owners or mappings"),
    ("--format csv --bytes pinned", "csv has no stacks"),
    ("missing.pgs --format csv", "missing.pgs"),
])
def test_bad_options_name_the_cause(capture, tmp_path, options, cause):
    output = tmp_path / "out"
    output.write_text("earlier")
    result = run(PAGESCOPE, "export", capture, *options.split(), "-o", output, status=2)
    assert cause in result.stderr
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {output: "earlier"}
