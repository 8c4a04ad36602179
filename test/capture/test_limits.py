"""A file past a limit in doc/format.md is refused at once, and big real ones are not."""
import json
import random

import pytest

from support.container import capture, chunk, field, page, snapshot
from support.process import PAGESCOPE, complaints, run
from support.report import report, types

NAMES, PAGES, HOLDERS, SITES, COLLECTIONS, EARLY_LEDGER = range(4, 10)
UNKNOWN = 99
MIB = 2**20
# CPU time, which a busy machine does not stretch as it does the clock's.
CAPPED = ["prlimit", f"--as={512 * MIB}", "--cpu=1"]

NAMED = chunk(NAMES, 1, field(1, field(1, 1) + field(2, b"A")))
FULL_PAGE = page(16384, 0, 16, 0, 17, 1024)
# Bytes that do not compress, so that a file stays within the limit of expansion.
BALLAST = chunk(UNKNOWN, 0, random.Random(1).randbytes(32 * 1024))


def one_too_many(kind, entry, limit):
    """A snapshot whose list is spread over chunks that are each within the limits."""
    return BALLAST + snapshot(*[chunk(kind, 1, entry * MIB)] * (limit // MIB),
                              chunk(kind, 1, entry))


def too_long(kind, number, limit):
    return lambda: one_too_many(kind, field(number, b""), limit)


def ledger(parts):
    return field(2, b"") * parts


def pages_at_one_address(count):
    pages = page(8, 2, 0, 1) + page(8, 2, 0, 1, gap=-8) * (count - 1)
    return snapshot(chunk(PAGES, 1, pages), chunk(HOLDERS, 1, field(1, b"") + field(2, b"")))


def pages_alike(rss):
    """Ten million, in about 7 KB."""
    return snapshot(*[chunk(PAGES, 1, page(8, 0, 8, 0) * 5_000_000)] * 2, commit=field(5, rss))


def rows_with_a_long_name(kind):
    numbers = range(1, 5001)
    names = b"".join(field(1, field(1, n) + field(2, b"T%d" % n)) for n in numbers)
    pages = page(2**20, 0, 8, 0, *(each for n in numbers for each in (n << 4 | 1, 1)))
    long = field(1, b"A" * 65536)
    rows = {
        HOLDERS: field(1, long) + b"".join(field(2, field(2, n) + field(4, 1)) for n in numbers),
        SITES: (field(1, 1) + field(2, long) + field(3, field(1, 0))
                + b"".join(field(5, field(2, n)) for n in numbers)),
    }
    return snapshot(chunk(NAMES, 1, names), chunk(PAGES, 1, pages), chunk(kind, 1, rows[kind]))


PAST_A_LIMIT = {
    "one bomb": ("8,192 times its size", lambda: snapshot(chunk(PAGES, 1, bytes(64 * MIB)))),
    "a bomb of many chunks": (
        "8,192 times its size", lambda: snapshot(*[chunk(NAMES, 1, bytes(16 * MIB))] * 5000)),
    "a bomb of many snapshots": (
        "8,192 times its size", lambda: snapshot(chunk(PAGES, 1, bytes(16 * MIB))) * 5000),
    "a bomb outside snapshots": (
        "8,192 times its size", lambda: chunk(COLLECTIONS, 0, bytes(16 * MIB)) * 5000),
    "chunks": ("4,194,304 chunks", lambda: chunk(UNKNOWN, 0, b"") * (4 * MIB - 1)),
    "snapshots": ("1,048,576 snapshots", lambda: snapshot() * (MIB + 1)),
    "stored size": ("64 MiB", lambda: chunk(PAGES, 1, b"", stored_size=64 * MIB + 1)),
    "payload": ("64 MiB", lambda: snapshot(chunk(PAGES, 1, bytes(64 * MIB + 1)))),
    "name": ("64 KiB", lambda: snapshot(chunk(NAMES, 1, field(1, field(2, bytes(65537)))))),
    "stack": ("4,096 frames", lambda: snapshot(chunk(SITES, 1, field(3, field(1, 0) * 4097)))),
    "ledger": ("1,024 entries", lambda: snapshot(commit=field(6, ledger(1025)))),
    "huge ledger": ("1,024 entries", lambda: snapshot(commit=field(6, ledger(12 * MIB)))),
    "compaction": ("1,024 entries", lambda: snapshot(commit=field(7, field(5, b"") * 1025))),
    "pages": ("16,777,216 pages", lambda: one_too_many(PAGES, page(8, 0, 8, 0), 16 * MIB)),
    "pages alike": ("far more than its RSS", lambda: pages_alike(0)),
    "pages alike, with an RSS to match": ("its size allow", lambda: pages_alike(2**38)),
    "all pages' bytes": ("1 EiB", lambda: snapshot(chunk(PAGES, 1, page(2**44, 1, 0, 1) * 65537))),
    "page": ("impossible size", lambda: snapshot(chunk(PAGES, 1, page(2**44 + 1, 1, 0, 1)))),
    "slots": ("impossible size", lambda: snapshot(chunk(PAGES, 1, page(2**24 + 1, 0, 1, 0)))),
    "objects": ("2^32 objects", lambda: snapshot(
        chunk(PAGES, 1, page(2**40, 5, 0, 1, 1, 2**32 - 1, 8, 1, 1, 8)))),
    "pages at one address": ("64 pages", lambda: pages_at_one_address(65)),
    "a long holder of many types": ("256 MiB", lambda: rows_with_a_long_name(HOLDERS)),
    "a long site of many types": ("256 MiB", lambda: rows_with_a_long_name(SITES)),
    "names": ("4,194,304 names", too_long(NAMES, 1, 4 * MIB)),
    "holders": ("4,194,304 holders", too_long(HOLDERS, 1, 4 * MIB)),
    "held": ("33,554,432 entries", too_long(HOLDERS, 2, 32 * MIB)),
    "frames": ("4,194,304 frames", too_long(SITES, 2, 4 * MIB)),
    "stacks": ("16,777,216 stacks", too_long(SITES, 3, 16 * MIB)),
    "survivors": ("33,554,432 samples", too_long(SITES, 4, 32 * MIB)),
    "allocations": ("33,554,432 samples", too_long(SITES, 5, 32 * MIB)),
}


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "heap.pgs"

    def write(data):
        path.write_bytes(data)
        return path
    yield write
    path.unlink()  # some are large


def refusal(path):
    [line] = complaints(run(*CAPPED, PAGESCOPE, "report", path, status=2))
    assert str(path) in line
    return line


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_capture_past_a_limit_is_refused_within_a_second_and_512_mib(save, case):
    limit, contents = PAST_A_LIMIT[case]
    assert limit in refusal(save(capture(contents())))


@pytest.mark.parametrize("kind, payload, limit", [
    (COLLECTIONS, lambda: field(1, b"") * (4 * MIB + 1), "4,194,304"),
    (EARLY_LEDGER, lambda: field(3, ledger(12 * MIB)), "1,024 entries"),
], ids=["collections", "early ledger"])
def test_an_event_past_a_limit_is_left_out_with_a_warning(save, kind, payload, limit):
    path = save(capture(snapshot(), chunk(kind, 0, payload())))
    [line] = complaints(run(*CAPPED, PAGESCOPE, "report", path))
    assert limit in line and "left out" in line


@pytest.mark.parametrize("parts", [[99], [50, 51], [2**63, 2**63, 100]])
def test_a_ledger_that_does_not_add_up_is_damage(save, parts):
    amounts = b"".join(field(2, field(1, b"other") + field(2, part)) for part in parts)
    path = save(capture(snapshot(commit=field(6, field(1, 100) + amounts))))
    assert "is damaged (its ledger does not add up" in refusal(path)
    path = save(capture(snapshot(), chunk(EARLY_LEDGER, 0, field(3, field(1, 100) + amounts))))
    assert "does not add up" in run(PAGESCOPE, "verify", path, status=1).stderr


@pytest.mark.parametrize("start", ["", '{"pages":', '{"pages":[{"objects":'])
def test_deep_json_is_refused(save, start):
    assert "Julia" in refusal(save(start.encode() + b"[" * 20 * MIB))


def listing(number, names):
    return {"address": hex(number * 16384), "object_size": 16, "objects": names}


def test_json_with_too_many_names_is_refused(save):
    pages = [listing(n, [f"T{n}.{slot}" for slot in range(1000)]) for n in range(201)]
    assert "200,000 names" in refusal(save(json.dumps({"pages": pages}).encode()))


def test_a_long_name_in_json_is_cut_as_the_recorder_cuts_it(save):
    text = json.dumps({"pages": [listing(1, ["A" * 100_000])]})
    assert types(report(save(text.encode())))["A" * 65536]["live"] == 1


def test_what_is_just_within_the_limits_opens(save):
    sites = field(1, 1) + field(2, b"") + field(3, field(1, 0) * 4096)
    name = field(1, field(1, 1) + field(2, b"A" * 65536))
    within = snapshot(chunk(SITES, 1, sites), chunk(NAMES, 1, name), commit=field(6, ledger(1024)))
    run(*CAPPED, PAGESCOPE, "verify", save(capture(within, pages_at_one_address(64))))


def test_a_thousand_snapshots_of_100_million_alike_objects_open(save):
    """Nothing that is recorded compresses better: full pages, in the recorder's batches."""
    count = 500 * 1024 // len(FULL_PAGE)
    batches = [chunk(PAGES, 1, page(16384, 0, 16, 0, 17, 1024, gap=n << 32) + FULL_PAGE * count)
               for n in range(3)]
    summary = report(save(capture(snapshot(NAMED, *batches) * 1200)))
    assert summary["snapshots"] == 1200
    assert types(summary)["A"]["live"] == 3 * (count + 1) * 1024 > 100_000_000
