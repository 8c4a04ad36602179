"""Names are spelled as Julia spells them, and no name can do harm."""
import re
from types import SimpleNamespace

import pytest

from support.julia import PROGRAMS, profile_counts
from support.process import PAGESCOPE, run
from support.report import report, types


@pytest.fixture(scope="module")
def names(julia, tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    result = julia.run_fork("--compile=min", PROGRAMS / "type_names.jl", cwd=folder)
    return SimpleNamespace(
        capture=folder / "names.pgs", spelled=result.stdout.splitlines(),
        live={name: entry["live"] for name, entry in types(report(folder / "names.pgs")).items()},
        listed=profile_counts(folder / "names.json"))


def matching(counts, text):
    return sorted(count for name, count in counts.items() if text in name and count)


def test_names_are_spelled_as_julia_shows_them(names):
    assert {name for name in names.live if name.startswith("Main.Tag{")} == set(names.spelled)


def test_the_json_spells_arrays_as_the_builtin_does(names):
    assert names.listed["Main.Tag{Array{Float64, 1}}"] == 3


def test_hostile_names_stay_apart_in_valid_json(names):
    for counts in names.live, names.listed:
        assert matching(counts, "hostile") == [5] * 5
        assert matching(counts, "変数 🎉") == [5]


def test_the_text_report_has_no_control_characters_or_huge_lines(names):
    text = run(PAGESCOPE, "report", names.capture, "--top", 0).stdout
    assert all(end in text for end in ("<b>", "🎉", "title"))
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f]", text)
    assert max(map(len, text.splitlines())) <= 200


def test_a_name_at_the_limit_is_whole(names):
    assert names.live["Main.".ljust(16_384, "W")] == 11


def test_shortened_names_stay_apart(names):
    for counts in names.live, names.listed:
        assert matching(counts, "Main.LLLL") == [12, 13]
        assert matching(counts, "Main.Doubling{") == [17]
        assert matching(counts, "Main.Deep{") == [18, 19]
        assert max(len(name.encode()) for name in counts) <= 16_384 + 64
