"""The Firefox Profiler's own command line shows the report's figures."""
import pytest

from export.common import HOSTILE, MEASURES, bytes_by_type, export
from export.consumers import firefox_self, viewing
from support.julia import PROGRAMS, Julia, facts
from support.report import report


@pytest.mark.parametrize("measure", MEASURES)
def test_every_type_has_the_reports_bytes(capture, summary, tmp_path, measure):
    expected = bytes_by_type(summary, measure)
    with viewing(export(capture, tmp_path / "heap.json", "firefox", "--bytes", measure)) as ask:
        tree = ask("thread", "samples-top-down")
        assert firefox_self(ask) == expected
    assert tree["weightType"] == "bytes"
    assert tree["regularCallTree"]["totalSamples"] == sum(expected.values())
    assert tree["friendlyThreadName"].startswith(f"{measure} bytes in snapshot 1")
    assert ("sampled" in tree["friendlyThreadName"]) == (measure != "garbage")


def test_holders_lead_to_the_top_type_and_hostile_names_stay_text(capture, summary, tmp_path):
    with viewing(export(capture, tmp_path / "heap.json", "firefox", "--stacks", "holders")) as ask:
        root = ask("thread", "samples-top-down")["regularCallTree"]
        shown = firefox_self(ask)
    assert {name for name in shown if "hostile" in name} == HOSTILE
    top = max(summary["types"], key=lambda entry: entry["live_bytes"])
    node = root
    for name in ["Main.SHOP", ".orders", "[]", top["name"]]:
        node = next(child for child in node["children"] if child["name"] == name)
    assert node["selfSamples"] == top["live_bytes"] == max(shown.values())


def test_counters_and_markers_follow_the_collections(environment, tmp_path):
    capture = tmp_path / "heap.pgs"
    julia = Julia.find("1.12", environment)
    own = facts(julia.run_fork(PROGRAMS / "own_collections.jl", capture))
    timeline = report(capture)["timeline"]
    with viewing(export(capture, tmp_path / "heap.json", "firefox")) as ask:
        markers = {group["markerName"]: group for group in ask("thread", "markers")["byType"]}
        counters = {counter["label"]: counter for counter in ask("counter", "list")["counters"]}

    points, collections = timeline["points"], int(own["collections"])
    full = timeline["collections"]["full"]
    assert {name: group["count"] for name, group in markers.items()} == {
        "Full collection": full, "Partial collection": collections - full, "Snapshot": len(points)}
    assert markers["Snapshot"]["topMarkers"][0]["start"] == points[0]["time_us"] / 1000
    longest = max(group["durationStats"]["max"] for group in markers.values()
                  if group["isInterval"])
    assert longest == pytest.approx(timeline["collections"]["longest_pause_us"] / 1000)

    live = [point["live_bytes"] for point in points if point["exact"]]
    # Each counter has one more sample, its starting zero.
    assert {label: counter["rangeSampleCount"] - 1 for label, counter in counters.items()} == {
        "RSS": len(points) + collections, "Live": len(live), "Heap": collections}
    assert counters["Live"]["graph"][-1] == live[-1]
    assert counters["Live"]["stats"][0]["value"] == max(live)
    assert counters["RSS"]["stats"][0]["value"] >= max(point["rss"] for point in points)
