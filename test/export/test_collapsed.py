"""flamegraph.pl draws the report's figures."""
import re

import pytest

from export.common import HOSTILE, MEASURES, bytes_by_type, export
from export.consumers import boxes
from support.report import types


def as_drawn(name):
    """flamegraph.pl turns angle brackets into round ones."""
    return name.replace("<", "(").replace(">", ")")


@pytest.mark.parametrize("measure", MEASURES)
def test_every_type_has_the_reports_bytes(capture, summary, tmp_path, measure):
    expected = bytes_by_type(summary, measure)
    drawn = boxes(export(capture, tmp_path / "stacks", "collapsed", "--bytes", measure))
    assert drawn["all"] == sum(expected.values())
    assert {name: drawn[as_drawn(name)] for name in expected} == expected


def test_hostile_names_are_one_box_each(capture, tmp_path):
    drawn = boxes(export(capture, tmp_path / "stacks", "collapsed"))
    assert {name for name in drawn if "hostile" in name} == set(map(as_drawn, HOSTILE))


def test_a_type_without_samples_says_so(capture, tmp_path):
    text = export(capture, tmp_path / "stacks", "collapsed").read_text(encoding="utf-8")
    assert re.search(r"^\(not sampled\);Base.CoreLogging.ConsoleLogger \d+$", text, re.MULTILINE)


def test_a_holder_is_its_root_and_then_each_step(capture, summary, tmp_path):
    stacks = export(capture, tmp_path / "stacks", "collapsed", "--stacks", "holders")
    size = types(summary)["Main.Order"]["live_bytes"]
    assert [line for line in stacks.read_text(encoding="utf-8").splitlines()
            if ";Main.Order " in line] == [f"Main.SHOP;.orders;[];Main.Order {size}"]


def test_a_local_is_one_step_however_its_type_is_spelled(capture, tmp_path):
    stacks = export(capture, tmp_path / "stacks", "collapsed", "--stacks", "holders")
    assert ("main task;local Base.RefValue{Main.Scrap};.x;Main.Scrap 16"
            in stacks.read_text(encoding="utf-8").splitlines())
