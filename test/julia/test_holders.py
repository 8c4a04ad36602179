"""Objects are traced to the root that keeps them, whatever lies between."""
import pytest

from support.diagnosis import MIB, RUNTIME, profile
from support.julia import PROGRAMS
from support.process import PAGESCOPE, run
from support.report import types

PLANTED = 1000


@pytest.fixture(scope="module", params=[1, pytest.param(4, marks=pytest.mark.long)],
                ids="threads={}".format)
def held(request, julia, tmp_path_factory):
    return profile(julia, tmp_path_factory.mktemp("holders"), "-O0", f"--threads={request.param}",
                   PROGRAMS / "holders.jl")


def holders(profiled, name):
    return types(profiled.summary)[name]["holders"]


def item_holder(profiled, place):
    [holder] = holders(profiled, f"Main.Item{{:{place}}}")
    assert holder["live"] == PLANTED
    return holder


@pytest.mark.parametrize("place, root, path", [
    ("closure", "Main.CALLBACK", "Main.CALLBACK.captured"),
    ("channel", "Main.QUEUE", "Main.QUEUE.data"),
    ("nested", "Main.Outer.Inner.STORE", "Main.Outer.Inner.STORE"),
    ("variable", "Main.variable", "Main.variable"),
    ("method", "method Main.handler", "method Main.handler"),
    ("main_storage", "main task", "main task"),
])
def test_the_root_and_path_are_named(held, place, root, path):
    holder = item_holder(held, place)
    assert holder["root"] == root
    assert holder["path"].startswith(path)


@pytest.mark.parametrize("place", ["task_frame", "task_storage"])
def test_a_waiting_task_holds_its_variables_and_storage(held, place):
    assert item_holder(held, place)["root"].startswith("task ")


def test_an_object_with_two_roots_is_counted_once(held):
    assert item_holder(held, "shared")["root"] in ("Main.FIRST", "Main.SECOND")


def test_a_weak_reference_holds_nothing(held):
    assert item_holder(held, "weak")["root"] == "Main.STRONG"


@pytest.mark.parametrize("name, root, count", [("Main.Link", "Main.LIST", 1_000_000),
                                               ("Main.Ring", "Main.CYCLE", PLANTED)])
def test_deep_lists_and_cycles_have_a_few_short_paths(held, name, root, count):
    found = holders(held, name)
    assert {holder["root"] for holder in found} == {root}
    assert sum(holder["live"] for holder in found) == count
    assert len(found) < 20 and max(len(holder["path"]) for holder in found) < 200


def test_a_dict_of_arrays_holds_their_data(held):
    holder = holders(held, "Vector{Float32}")[0]
    assert (holder["path"], holder["live"]) == ("Main.TABLES.vals[]", 32)
    assert holder["live_bytes"] == pytest.approx(32 * MIB, rel=0.01)


def test_what_no_root_holds_is_the_runtimes(held):
    unnamed = {holder["path"] for entry in held.summary["types"]
               for holder in entry.get("holders", []) if not holder.get("named", True)}
    assert unnamed == {RUNTIME}


@pytest.mark.parametrize("options, words", [
    (["--type", "Main.Link"], "Main.LIST"),
    (["--holder", "Main.TABLES"], "Vector{Float32}"),
    (["--by", "holder"], "Main.TABLES"),
])
def test_drilling_down_leads_from_types_to_holders_and_back(held, options, words):
    assert words in run(PAGESCOPE, "report", held.capture, *options).stdout


def test_a_misspelt_name_suggests_the_nearest(held):
    result = run(PAGESCOPE, "report", held.capture, "--type", "Main.Lnk", status=2)
    assert "Main.Link" in result.stderr


def test_a_services_state_has_named_holders(julia, tmp_path):
    by_name = types(profile(julia, tmp_path, "-O0", PROGRAMS / "service.jl").summary)
    planted = [by_name[name] for name in ("Main.Session", "Main.Response", "Main.Audit")]
    assert [entry["live"] for entry in planted] == [4000] * 3
    for entry in planted:
        named = sum(holder["live_bytes"] for holder in entry["holders"]
                    if holder["path"] != RUNTIME)
        assert named >= 0.9 * entry["live_bytes"], entry


def test_no_holders_leaves_them_out_and_keeps_the_counts(julia, tmp_path):
    code = "mutable struct Kept; id::Int; end; const KEPT = [Kept(i) for i in 1:1000]"
    summary = profile(julia, tmp_path, "-e", code, options=["--no-holders"]).summary
    assert types(summary)["Main.Kept"]["live"] == 1000
    assert not any("holders" in entry for entry in summary["types"])
