"""Objects are traced to the line that made them, wherever the collector moves them."""
import pytest

from support.diagnosis import line_of, profile
from support.julia import facts
from support.process import PAGESCOPE, run
from support.report import types
from support.ruby import PROGRAMS

PROGRAM = PROGRAMS / "sites.rb"
LINES = {kind: line_of(PROGRAM, f"Part.new({kind})") for kind in (1, 2, 3)}


@pytest.fixture(scope="module", params=["stay", "compact"])
def exact(request, ruby, tmp_path_factory):
    profiled = profile(ruby, tmp_path_factory.mktemp("sites"), PROGRAM, request.param,
                       options=["--sites=1"])
    assert (int(facts(profiled)["moved"]) > 1000) == (request.param == "compact")
    return profiled


def test_every_survivor_is_counted_at_its_line(exact):
    sites = types(exact.summary)["Part"]["sites"]
    assert {(site["file"], site["line"], site["function"]): site["live"] for site in sites} == {
        (str(PROGRAM), LINES[1], "plant"): 3000,
        (str(PROGRAM), LINES[2], "plant"): 300,
        (str(PROGRAM), LINES[3], "inner"): 700}
    assert not any(site.get("estimated") for site in sites)


def test_totals_and_the_call_graph_cover_the_dead_too(exact):
    assert {row["line"]: (row["count"], row["bytes"])
            for row in exact.summary["allocated"]["by_line"] if row["type"] == "Part"} == {
        LINES[kind]: (count, count * 40) for kind, count in {1: 60_000, 2: 300, 3: 700}.items()}
    [inner] = [row for row in exact.summary["functions"] if row["function"] == "inner"]
    assert inner["live_bytes"] == pytest.approx(700 * 40, rel=0.05)  # and its call caches
    assert [row["function"] for row in inner["callers"]] == ["plant"]


def test_the_firefox_export_has_the_methods(exact, tmp_path):
    run(PAGESCOPE, "export", exact.capture, "--format", "firefox", "-o", tmp_path / "heap.json")
    text = (tmp_path / "heap.json").read_text()
    assert '"plant"' in text and '"inner"' in text
