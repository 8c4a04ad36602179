"""Files from Julia's own Profile.take_page_profile are read like captures."""
import json
import os
import random
from collections import Counter

import pytest

from support.process import PAGESCOPE, ROOT, complaints, run, runtime_prefix
from support.report import report, types
from support.terminal import on_terminal, read_rest, stall

PAGE = 16384
AWKWARD = ['Main.var"#f##0"', 'Tuple{Main.var"#a", Main.var"#b"{Int64}}', '""""""', "Val{'\\n'}",
           "Main.Größe😀", "</script>;=", "ends in \\", "two\nlines"]


def page(number, objects, size=48):
    if objects != ["empty"]:
        objects = objects + ["garbage"] * ((PAGE - 8) // size - len(objects))
    return {"address": hex(0x7F0000000000 + number * PAGE), "object_size": size, "objects": objects}


def as_julia_writes(pages):
    return '{"pages": [' + ",".join(
        '{"address": "%s","object_size": %d,"objects": ["%s"]}'
        % (each["address"], each["object_size"], '","'.join(each["objects"]))
        for each in pages) + "]}"


def as_json(pages, **options):
    return json.dumps({"pages": pages}, **options)


def live(summary):
    assert not any("garbage" in entry for entry in summary["types"]), "that format cannot tell"
    return {name: entry["live"] for name, entry in types(summary).items() if entry["live"]}


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "page profile.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
    return write


@pytest.fixture(scope="module")
def stock(tmp_path_factory, environment):
    folder = tmp_path_factory.mktemp("stock")
    run(runtime_prefix("julia-1.12") / "bin/julia", "-e",
        'using Profile; include(popfirst!(ARGS)); Profile.take_page_profile("pages.json")',
        ROOT / "doc/examples/sparse_survivors.jl", env=environment, cwd=folder)
    return folder / "pages.json"


def test_stock_julias_profile_has_the_survivors(stock):
    summary = report(stock)
    assert summary["types"][0]["name"] == "Main.Order"
    assert types(summary)["Main.Order"]["live"] == 30_000
    addresses = {text[:text.index(b'"')] for text in stock.read_bytes().split(b'"address": "')[1:]}
    assert summary["pages"]["count"] == len(addresses)
    assert not summary["snapshot"]["exact"] and "rss" not in summary["snapshot"]
    for gap in ["big objects", "RSS", "dead old objects", "types of garbage", "empty slots"]:
        assert gap in " ".join(summary["warnings"])


def test_our_export_reads_back_the_same(stock, tmp_path):
    exported = tmp_path / "exported.json"
    run(PAGESCOPE, "export", stock, "--format", "julia-json", "-o", exported)
    before, after = report(stock), report(exported)
    assert live(after) == live(before)
    for figure in ["count", "live_bytes", "waste_bytes"]:
        assert after["pages"][figure] == before["pages"][figure]


def test_progress_shows_only_on_a_terminal_and_has_the_line_to_itself(stock):
    assert run(PAGESCOPE, "verify", stock).stderr == ""
    with on_terminal(PAGESCOPE, "verify", stock) as (process, screen):
        shown = os.read(screen, 4096)
        stall(process)
        shown += read_rest(screen)
    while_reading, _, _ = shown.rpartition(b"reading the page profile: 100%")
    assert b"reading the page profile: " in while_reading and b"working" not in while_reading


@pytest.mark.parametrize("spell", [
    as_julia_writes,
    lambda pages: "\ufeff" + as_julia_writes(pages) + "\r\n",
    lambda pages: as_json(pages, separators=(",", ":"), ensure_ascii=False),
    lambda pages: as_json(pages, indent=2).replace("\n", "\r\n"),
    lambda pages: as_json([dict(reversed(each.items())) for each in pages], indent="\t"),
], ids=["raw", "bom", "repaired", "indented-crlf", "reordered"])
def test_every_spelling_gives_the_same_counts(save, spell):
    choose = random.Random(5)
    pages = [page(n, choose.choices(AWKWARD + ["garbage"], k=15), 1088) for n in range(100)]
    expected = Counter(name for each in pages for name in each["objects"] if name != "garbage")
    assert live(report(save(spell(pages)))) == expected


def test_escaped_names_may_look_like_the_text_around_them(save):
    names = ['a","b', 'a",', 'a"]}', 'a"]}]}', 'a"]},{"address": "', "a\\"]
    text = as_json([page(0, names * 2, 1360)], separators=(",", ":"))
    assert live(report(save(text))) == dict.fromkeys(names, 2)


def test_a_page_counts_once_as_its_last_full_listing(save):
    first = [page(0, ["A"] * 3), page(1, ["B"] * 5), page(2, ["empty"]), page(3, ["empty"])]
    second = [page(0, ["empty"]), page(1, ["B"] * 4), page(2, ["C"]), page(3, ["empty"])]
    summary = report(save(as_julia_writes(first + second)))
    assert live(summary) == {"A": 3, "B": 4, "C": 1}
    assert summary["pages"]["count"] == 4
    assert '"empty" of 1 page,' in summary["warnings"][-1]


def test_a_types_own_object_is_not_an_instance(save):
    pages = [page(0, ["A", "A", "String"]), page(1, ["A", "String", "B"], 64)]
    counts = live(report(save(as_julia_writes(pages))))
    assert counts == {"A": 2, "String": 2, "B": 1, "DataType": 1}


def test_a_file_cut_anywhere_says_so(save):
    text = as_julia_writes([page(0, ['var"#f"', "A"], 8000), page(1, ["empty"])])
    for length in range(1, len(text)):
        [line] = complaints(run(PAGESCOPE, "verify", save(text[:length]), status=1))
        assert "cut off" in line, text[:length]


ONE_PAGE = as_julia_writes([page(0, ["A"])])
REFUSED = {
    "is empty": "",
    "is a heap snapshot": '{"snapshot":{"meta":{"node_fields":["type","name"]}},"nodes":[]}',
    "JSON of another kind": '{"name": "pagescope"}',
    "Profile.take_page_profile": "[1, 2]",
    "UTF-16": ONE_PAGE.encode("utf-16"),
    "collector is off": '{"pages": []}',
    "two profiles": ONE_PAGE * 2,
    "limit of 1 MiB": as_julia_writes([page(0, ["A" * (2**20 + 1)])]),
    "limit of 2047 slots": as_julia_writes([page(0, ["A"] * 2048, 8)]),
    "do not fit": as_julia_writes([page(0, ["A"] * 342)]),
    "lacks its address": '{"pages": [{"object_size": 16, "objects": ["A"]}]}',
    "runs into the next page": as_julia_writes([page(0, ["empty"])] * 2).replace("]},", ""),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_other_files_are_told_apart(save, cause):
    path = save(REFUSED[cause])
    [line] = complaints(run(PAGESCOPE, "report", path, status=2))
    assert cause in line and str(path) in line
