"""Each fault of Julia's own page profiler is absent here.

On 1.12 the JSON comes from the fork's Profile.take_page_profile, on 1.10 from PageScope's.
"""
from types import SimpleNamespace

import pytest

from support.julia import PROGRAMS, facts, profile_counts, profile_pages
from support.report import counts, report, types

STEADY = 100_000


@pytest.fixture(scope="module")
def scenes(julia, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    printed = facts(julia.run_fork("-O0", "--threads=4", PROGRAMS / "faults.jl", cwd=folder))
    return SimpleNamespace(printed=printed,
                           pages=lambda name: profile_pages(folder / f"{name}.json"),
                           listed=lambda name: profile_counts(folder / f"{name}.json"),
                           report=lambda name: report(folder / f"{name}.pgs"))


def assert_live(scenes, scene, expected):
    listed, captured = scenes.listed(scene), types(scenes.report(scene))
    assert {name: listed[name] for name in expected} == expected
    assert {name: captured[name]["live"] for name in expected} == expected


def test_the_json_has_the_shape_of_the_builtin(scenes):
    for page in scenes.pages("stream"):
        assert list(page) == ["address", "object_size", "objects"]
        assert page["address"].startswith("0x") and int(page["address"], 16) % 16_384 == 0
        if page["objects"] != ["empty"]:
            assert len(page["objects"]) == (16_384 - 8) // page["object_size"]
    assert scenes.listed("stream")["Main.Steady"] == STEADY


def test_1_quotes_in_names_are_escaped(scenes):
    for names in scenes.listed("names"), types(scenes.report("names")):
        assert any(name.startswith('Main.var"#') for name in names)
    assert [n for name, n in scenes.listed("names").items() if "quotes" in name] == [7]


@pytest.mark.parametrize("scene", ["spawned", "busy1", "busy2"])
def test_2_works_from_a_task_and_beside_an_allocating_thread(scenes, scene):
    assert_live(scenes, scene, {"Main.Steady": STEADY})


def test_3_long_names_survive_a_growing_buffer(scenes):
    assert_live(scenes, "names", {f"Main.Long{i}_{'x' * 1000}": 300 for i in range(1, 10)})


def test_4_live_objects_are_seen_after_an_automatic_full_collection(scenes):
    assert_live(scenes, "automatic", {"Main.Steady": STEADY})


@pytest.mark.parametrize("scene", ["names", "skipped", "automatic", "old"])
def test_5_each_page_is_listed_once(scenes, scene):
    addresses = [page["address"] for page in scenes.pages(scene)]
    assert len(addresses) == len(set(addresses)) > 0
    assert_live(scenes, scene, {"Main.Steady": STEADY})


def test_6_empty_means_that_nothing_on_the_page_is_live(scenes):
    assert_live(scenes, "skipped", {"Main.Steady": STEADY})
    contents = [set(page["objects"]) for page in scenes.pages("old")]
    assert {"empty"} in contents
    assert {"garbage"} not in contents


def test_7_garbage_has_a_type_and_excludes_free_slots(scenes):
    assert counts(scenes.report("old"))["Main.DiedOld"] == (0, 50_000)
    assert "Main.DiedOld" not in counts(scenes.report("swept"))


def test_8_dead_old_objects_are_not_live(scenes):
    assert scenes.listed("old")["Main.DiedOld"] == 0
    assert types(scenes.report("old"))["Main.DiedOld"]["live"] == 0


def test_9_a_type_object_counts_as_a_datatype(scenes):
    for names in scenes.listed("names"), types(scenes.report("names")):
        assert "DataType" in names
        assert "Main.NeverMade" not in names


def test_10_modules_named_empty_or_garbage_count_as_modules(scenes):
    before, after = types(scenes.report("names")), types(scenes.report("modules"))
    assert after["Module"]["live"] - before.get("Module", {"live": 0})["live"] == 100
    assert not {"empty", "garbage"} & set(after)


def test_11_names_of_about_4096_bytes_are_whole(scenes):
    assert_live(scenes, "names", {"Main.".ljust(size, "N"): 3 for size in range(4091, 4098)})


@pytest.mark.parametrize("output", ["json", "capture", "stream"])
def test_12_a_disabled_collector_is_an_error(scenes, output):
    message = scenes.printed[f"disabled {output}"]
    assert message.startswith(("Error: ", "ErrorException: pagescope: ")) and "disabled" in message


def test_12_that_error_leaves_the_stream_unlocked_and_finalizers_running(scenes):
    assert (scenes.printed["locked"], scenes.printed["finalizers held back"]) == ("false", "0")


def test_13_any_stream_or_string_is_taken_and_a_closed_stream_is_an_error(scenes):
    assert scenes.printed["buffer"] == "ok"
    assert scenes.printed["substring"] == "substring.json"
    assert scenes.listed("buffer")["Main.Steady"] == STEADY
    assert scenes.listed("substring")["Main.Steady"] == STEADY
    assert scenes.printed["closed"].startswith("Error: ") and "closed" in scenes.printed["closed"]


def test_14_big_objects_and_array_data_are_counted(scenes):
    captured = types(scenes.report("names"))
    assert captured["Main.Huge"]["live"] == 25
    assert captured["Main.Huge"]["live_bytes"] >= 25 * 8000
    assert captured["Vector{Main.Sample}"]["live_bytes"] == pytest.approx(8 << 20, rel=0.001)
