"""The map, exports, diff and check work on a real JVM's regions."""
import csv
import re
from collections import Counter
from pathlib import Path

import pytest

from support.browser import browse, draw
from support.java import AGENT, DEBIAN_JDK, G1, Java
from support.process import PAGESCOPE, run
from support.report import report

HERE = Path(__file__).parent
WASTE = 10 * (2 ** 20 - 16)  # each long[] is two regions and a header


@pytest.fixture(scope="module")
def capture(environment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("regions")
    java = Java.find(DEBIAN_JDK, environment).with_classes(folder, [HERE / "Mixed.java"])
    java.run(java.stock, *G1, f"-agentpath:{AGENT}=out=heap.pgs", "Mixed", cwd=folder)
    return folder / "heap.pgs"


@pytest.fixture(scope="module")
def seen(capture):
    draw(capture.parent, "heap.html", capture)
    return browse("regions", capture.parent)


def test_the_map_has_a_square_for_each_region_and_no_packing(capture, seen):
    assert not seen("tables")["offersPacking"]
    assert seen("tables")["squares"] == report(capture)["heap"]["committed"] // 2 ** 20
    assert seen("tables")["squaresOfLongs"] >= 30


def test_a_type_that_is_all_garbage_lights_its_regions(seen):
    assert seen("tables")["squaresOfDead"] == 5  # four regions of references, and a header


def test_the_map_has_the_reports_tables(capture, seen):
    kinds, objects, sizes = seen("tables")["tables"]
    assert kinds == [[row[key] for key in ("kind", "count", "live_bytes", "garbage_bytes",
                                           "waste_bytes")] for row in report(capture)["regions"]]
    assert objects == [["long[]", 2 ** 21 + 16, 10, 3, WASTE, 16]]
    assert sizes[0] == ["1 MiB (now)", 10, WASTE, 0]


@pytest.mark.parametrize("status", [
    r"4\.0 KiB from byte 0: .* live, such as short\[\]; .* garbage, such as short\[\]\. Old region",
    r"Byte 2,097,152: live long\[\], 2\.0 MiB\. Humongous regions .* wasted\. 1 long\[\] held by"])
def test_zooming_describes_crowded_and_humongous_regions(seen, status):
    assert any(re.match(status, each) for each in seen("zooming")), seen("zooming")


def test_the_svg_and_the_csv_have_every_kind(capture):
    regions = report(capture)["regions"]
    run(PAGESCOPE, "map", capture, "-o", capture.with_suffix(".svg"))
    for row in regions:
        assert f"{row['count']:,} {row['kind']} region" in capture.with_suffix(".svg").read_text()
    table = run(PAGESCOPE, "export", capture, "--format", "csv", "--table", "pages", "-o", "-")
    sizes = Counter()
    for row in csv.DictReader(table.stdout.splitlines()):
        sizes[row["kind"]] += int(row["bytes"])
    assert sizes == {row["kind"]: row["bytes"] for row in regions}


def test_flame_graphs_and_budgets_count_humongous_waste(capture):
    stacks = run(PAGESCOPE, "export", capture, "--format", "collapsed", "--bytes", "pinned",
                 "-o", "-").stdout
    assert "Mixed.BIG" in stacks and stacks.endswith(f"long[] {WASTE}\n")
    run(PAGESCOPE, "check", capture, "--max-waste", WASTE)
    assert "Mixed.BIG" in run(PAGESCOPE, "check", capture, "--max-waste", WASTE - 1,
                              status=1).stdout


def test_check_and_diff_keep_the_waste_apart_from_rss(capture):
    over = run(PAGESCOPE, "check", capture, "--max-rss", "1MiB", status=1).stdout
    assert "top type: long[] (20 MiB)" in over
    assert re.search(r"waste, resident or not +10 MiB",
                     run(PAGESCOPE, "diff", capture, capture).stdout)
