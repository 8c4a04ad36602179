"""Counts and bytes by class are the JVM's own, in every layout of objects."""
from collections import Counter
from dataclasses import dataclass

import pytest

from java.jvm import histogram, snap, waiting
from support.diagnosis import check_planted_holders
from support.java import DEBIAN_JDK, JDKS
from support.report import counts, total, types

# A full collection otherwise leaves fillers in dense regions, which the histogram calls live.
NO_DEAD_WOOD = "-XX:MarkSweepDeadRatio=0"
LAYOUTS = {
    "usual": [],
    "unshared": ["-Xshare:off"],
    "wide-oops": ["-XX:-UseCompressedOops"],
    "wide-classes": ["-XX:-UseCompressedClassPointers", "-XX:-PrintWarnings", "-Xshare:off"],
    "aligned": ["-XX:ObjectAlignmentInBytes=16", "-Xshare:off"],
    "compact": ["-XX:+UseCompactObjectHeaders"],
}
PLANTED = {"InStatic": (1000, 0), "OnStack": (300, 0), "OnWorkerStack": (400, 0),
           "InThreadLocal": (500, 0), "InClassValue": (600, 0), "Soft": (100, 0),
           "Finalizable": (20, 0), "Weak": (0, 200), "Phantom": (0, 30), "Dropped": (0, 700),
           "InStatic[]": (3, 0), "InStatic[][]": (1, 0)}


@dataclass(frozen=True)
class Census:
    version: int
    flags: list
    summary: dict
    everything: tuple  # the histogram before its collection
    live: tuple
    log: str  # of collections and unloading, up to the end of the snapshot


def take_census(java, folder, *arguments):
    log = folder / "gc.log"
    with waiting(java, folder, NO_DEAD_WOOD, f"-Xlog:gc,class+unload:file={log}",
                 *arguments) as pid:
        summary = snap(pid, folder / "heap.pgs")
        logged = log.read_text()
        return Census(java.version, arguments, summary, histogram(java, pid, "-all"),
                      histogram(java, pid), logged)


def layout_parameters():
    for version in JDKS:
        for layout in LAYOUTS:
            if layout != "compact" or version >= 25:
                is_quick = version == DEBIAN_JDK or layout == "compact"
                yield pytest.param((version, layout), id=f"{version}-{layout}",
                                   marks=[] if is_quick else pytest.mark.long)


@pytest.fixture(scope="module", params=layout_parameters())
def planted(request, jdk, tmp_path_factory):
    version, layout = request.param
    return take_census(jdk(version), tmp_path_factory.mktemp(layout), "-Xmn64m",
                       *LAYOUTS[layout], "Planted")


def differences(summary, suffixes, theirs):
    """By how many objects and bytes we exceed a histogram, for each class where we differ."""
    objects, sizes = Counter(), Counter()
    for entry in summary["types"]:
        objects[entry["name"]] = sum(entry[key] for key in suffixes)
        sizes[entry["name"]] = sum(entry[f"{key}_bytes"] for key in suffixes)
    return {name: (objects[name] - theirs[0][name], sizes[name] - theirs[1][name])
            for name in {*objects, *theirs[0]}
            if (objects[name], sizes[name]) != (theirs[0][name], theirs[1][name])}


def filler_array(version):
    return "int[]" if version == 17 else "jdk.internal.vm.FillerElement[]"


def check_live(census):
    found = differences(census.summary, ["live"], census.live)
    # One short string, as long as the main class's name, has a root that JVMTI does not report.
    for name in ("java.lang.String", "byte[]"):
        assert found.pop(name, None) in [None, (-1, -24), (-1, -32)], name
    if census.version == 17 and "-Xshare:off" not in census.flags:
        # No collection removes the filler that pads the class data archive's objects.
        objects, size = found.pop("int[]", (0, 0))
        assert -1 <= objects <= 0 <= -size < 8192
    assert not found, found


def test_live_objects_are_the_histograms(planted):
    check_live(planted)


def test_live_and_garbage_together_are_the_histogram_of_all(planted):
    found = differences(planted.summary, ["live", "garbage"], planted.everything)
    # The histogram first writes a filler over the unused end of each thread's allocation buffer.
    objects, size = found.pop(filler_array(planted.version))
    assert -20 < objects < 0 < -size <= planted.summary["pages"]["empty_bytes"]
    assert not found, found


def test_each_way_of_holding_an_object_gives_its_planted_count(planted):
    found = counts(planted.summary, "Planted$")
    assert {name: found.get(f"Planted${name}") for name in PLANTED} == PLANTED
    assert found.get("Planted$OnVirtualStack") == ((350, 0) if planted.version >= 21 else None)


def test_holders_are_static_fields_and_threads(planted):
    expected = {"InStatic": "Planted.KEPT", "Soft": "Planted.REFERENCES",
                "OnStack": 'thread "main"', "InThreadLocal": 'thread "main"',
                "OnWorkerStack": 'thread "worker"'}
    if planted.version >= 21:
        expected["OnVirtualStack"] = "virtual threads"
    found = types(planted.summary)
    assert {name: [holder["root"] for holder in found[f"Planted${name}"]["holders"]]
            for name in expected} == {name: [root] for name, root in expected.items()}
    check_planted_holders(planted.summary, {f"Planted${name}": {root: PLANTED.get(name, [350])[0]}
                                            for name, root in expected.items()})


def test_no_collection_is_forced(planted):
    assert "Using G1" in planted.log and "Pause" not in planted.log


def test_dead_objects_of_an_unloaded_class_are_garbage(java, tmp_path):
    census = take_census(java, tmp_path, "-XX:+ExplicitGCInvokesConcurrent",
                         "-XX:MaxTenuringThreshold=0", "Unloading")
    assert "unloading class Unloading$Plugin" in census.log and "Pause Full" not in census.log
    assert counts(census.summary, "Unloading$") == {"Unloading$Host": (20_000, 0),
                                                    "Unloading$Host[]": (1, 0)}
    [old] = [region for region in census.summary["regions"] if region["kind"] == "old"]
    assert total(census.summary, "garbage_bytes") >= old["garbage_bytes"] >= 20_000 * 16
    check_live(census)
