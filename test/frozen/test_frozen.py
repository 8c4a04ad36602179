"""Captures written by earlier releases still open whole. Never record these files again."""
import json
from pathlib import Path

import pytest

from support.process import PAGESCOPE, run
from support.report import report

HERE = Path(__file__).parent


def assert_contains(found, expected):
    """A later release may add keys, but keeps the old ones and their values."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(found[key], value)
    elif isinstance(expected, list):
        assert len(found) >= len(expected)
        for pair in zip(found, expected):
            assert_contains(*pair)
    else:
        assert found == expected


@pytest.mark.parametrize("name", ["julia-v1", "ruby-v1", "hotspot-v1",
                                  "julia-v2", "ruby-v2", "hotspot-v2", "native-v2",
                                  "julia-finalizers-v2", "ruby-family-v2", "hotspot-zgc-v2",
                                  "made-up-v2"])
def test_a_frozen_capture_gives_its_frozen_figures(name):
    capture = HERE / f"{name}.pgs"
    run(PAGESCOPE, "verify", capture)
    assert_contains(report(capture), json.loads((HERE / f"{name}.json").read_text()))


@pytest.mark.parametrize("name", ["ruby-time-v2", "hotspot-time-v2", "native-time-v2"])
def test_frozen_samples_of_time_and_retained_sizes_give_their_frozen_figures(name):
    capture = HERE / f"{name}.pgs"
    run(PAGESCOPE, "verify", capture)
    views = json.loads((HERE / f"{name}.json").read_text())
    assert views["cpu"]["time"]["samples"] > 0
    for view, expected in views.items():
        assert_contains(report(capture, "--by", view), expected)


def test_a_frozen_capture_with_no_snapshot_says_why():
    result = run(PAGESCOPE, "report", HERE / "hotspot-failed-v2.pgs", status=None)
    assert result.returncode and "the JVM is out of memory" in result.stderr
