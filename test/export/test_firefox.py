"""The Firefox Profiler's own command line shows the report's figures."""
import contextlib
import json
import tempfile
import time

import pytest

from export.common import HOSTILE, MEASURES, bytes_by_type, export
from support.julia import PROGRAMS, Julia, facts
from support.process import ROOT, run
from support.report import report

SESSION = ["--session", "heap"]


def load(cli, profile):
    result = cli("load", profile, *SESSION, status=None)
    # It gives its daemon half a second to start, which is too little on a busy machine.
    assert result.returncode == 0 or "did not become ready" in result.stderr, result.stderr
    deadline = time.monotonic() + 60
    while result.returncode != 0:
        assert time.monotonic() < deadline, result.stderr
        result = cli("status", *SESSION, status=None)


@contextlib.contextmanager
def viewing(profile):
    """Gives a function that asks the viewer a question about the profile."""
    # The folder holds a socket, whose path must be short.
    with tempfile.TemporaryDirectory() as sessions:
        def cli(*words, **options):
            return run("env", f"PROFILER_CLI_SESSION_DIR={sessions}", ROOT / "scripts/with-node",
                       "profiler-cli", *words, **options)

        try:
            load(cli, profile)
            yield lambda *words: json.loads(cli(*words, *SESSION, "--json").stdout)
        finally:
            cli("stop", "--all", status=None)


def self_bytes(ask):
    functions = ask("thread", "functions", "--limit", 0)["functions"]
    # This command's `name` lacks all up to a "!", which it takes for a library.
    return {entry["nameWithLibrary"]: entry["selfSamples"]
            for entry in functions if entry["selfSamples"]}


@pytest.mark.parametrize("measure", MEASURES)
def test_every_type_has_the_reports_bytes(capture, summary, tmp_path, measure):
    expected = bytes_by_type(summary, measure)
    with viewing(export(capture, tmp_path / "heap.json", "firefox", "--bytes", measure)) as ask:
        tree = ask("thread", "samples-top-down")
        assert self_bytes(ask) == expected
    assert tree["weightType"] == "bytes"
    assert tree["regularCallTree"]["totalSamples"] == sum(expected.values())
    assert tree["friendlyThreadName"].startswith(f"{measure} bytes in snapshot 1")
    assert ("sampled" in tree["friendlyThreadName"]) == (measure != "garbage")


def test_holders_lead_to_the_top_type_and_hostile_names_stay_text(capture, summary, tmp_path):
    with viewing(export(capture, tmp_path / "heap.json", "firefox", "--stacks", "holders")) as ask:
        root = ask("thread", "samples-top-down")["regularCallTree"]
        shown = self_bytes(ask)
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
