"""doc/format.md is enough to write a reader that agrees with pagescope."""
import functools
from collections import Counter, defaultdict

import pytest

from format import reference_reader
from format.reference_reader import GARBAGE, LIVE
from support.process import ROOT
from support.report import report

POOL, DATA, HUMONGOUS = 0, 2, 6
TOTAL_OF_KIND = ["pages", "large", "large", "pages", "pages", "pages", "pages", "free"]
STATES = {LIVE: "live", GARBAGE: "garbage"}


@functools.cache
def both_readings(name):
    path = ROOT / f"test/frozen/{name}.pgs"
    capture = reference_reader.read(path.read_bytes())
    return capture, [report(path, "--snapshot", index) for index in range(len(capture.snapshots))]


@pytest.fixture(params=[f"{runtime}-v{version}" for version in (1, 2)
                        for runtime in ("julia", "ruby", "hotspot")])
def name(request):
    return request.param


@pytest.fixture
def snapshots(name):
    capture, summaries = both_readings(name)
    assert summaries[0]["snapshots"] == len(summaries)
    return list(zip(capture.snapshots, summaries))


def figures(entry, *keys):
    return Counter({key: entry[key] for key in keys})


def live_objects(snapshot):
    counts = Counter()
    for page in snapshot.pages:
        for run in page.runs:
            if run.code & 3 == LIVE and page.kind != DATA:
                counts[page.address, snapshot.names[run.code >> 4]] += run.count
    return counts


def test_the_process_and_the_collections_agree(name):
    capture, _ = both_readings(name)
    summary = report(ROOT / f"test/frozen/{name}.pgs", "--by", "time")
    process = capture.process
    assert summary["runtime"] == {"name": process.runtime, "version": process.version}
    assert summary["pid"] == process.pid
    pauses = summary["timeline"].get("collections", {})
    assert pauses.get("count", 0) == len(capture.collections)
    assert pauses.get("pause_us", 0) == sum(each.pause_us for each in capture.collections)


def test_commits_and_ledgers_agree(snapshots):
    for snapshot, summary in snapshots:
        commit = snapshot.commit
        for key in ["trigger", "exact", "time_us", "rss"]:
            assert summary["snapshot"][key] == getattr(commit, key)
        assert summary["ledger"]["parts"] == {part.key: part.value for part in commit.ledger.parts
                                              if part.key not in commit.ledger.unknown}
        if commit.compaction:
            assert summary["compaction"]["pages_after"] == commit.compaction.pages_after


def test_pages_and_types_agree(snapshots):
    for snapshot, summary in snapshots:
        totals, types = defaultdict(Counter), defaultdict(Counter)
        for page in snapshot.pages:
            sums = Counter(count=1, bytes=page.length)
            for run in page.runs:
                if state := STATES.get(run.code & 3):
                    sums[f"{state}_bytes"] += run.count * run.size
                    types[snapshot.names[run.code >> 4]].update({
                        state: run.count * (page.kind != DATA),
                        f"{state}_bytes": run.count * run.size})
            sums["empty_bytes"] = page.length - sums["live_bytes"] - sums["garbage_bytes"]
            if page.kind in (POOL, HUMONGOUS) and sums["live_bytes"]:
                sums["waste_bytes"] = page.length - sums["live_bytes"]
            totals[TOTAL_OF_KIND[page.kind]].update(sums)
        for total in set(TOTAL_OF_KIND):
            assert Counter(summary.get(total)) == totals[total]
        assert types == {
            entry["name"]: figures(entry, "live", "live_bytes", "garbage", "garbage_bytes")
            for entry in summary["types"]}


def test_holders_agree(snapshots):
    snapshot, summary = snapshots[-1]
    holders = [holder for record in snapshot.holders for holder in record.holders]
    unclaimed, by_path = live_objects(snapshot), Counter()
    entries = [entry for record in snapshot.holders for entry in record.held]
    for entry in sorted(entries, key=lambda entry: entry.holder):
        place = entry.page, snapshot.names[entry.type]
        count = min(entry.count, unclaimed[place])
        unclaimed[place] -= count
        by_path[holders[entry.holder].path] += count
    by_path["(the runtime)"] += unclaimed.total()
    reported = Counter()
    for root in summary["holders"]:
        for path in root["paths"]:
            reported[path["path"]] += path["live"]
    assert len(by_path) > 1 and reported == by_path


def test_sites_agree(snapshots):
    snapshot, summary = snapshots[-1]
    frames = [frame for record in snapshot.sites for frame in record.frames]
    stacks = [stack for record in snapshot.sites for stack in record.stacks]
    allocated = Counter()
    for sample in (sample for record in snapshot.sites for sample in record.allocated):
        stack = [frames[index] for index in stacks[sample.stack].frames]
        sites = [frame for frame in stack if frame.is_user_code] + stack
        site = (sites[0].function, sites[0].line) if sites else ("", 0)
        allocated[snapshot.names[sample.type], *site] += sample.bytes
    reported = Counter()
    for row in summary["allocated"]["by_line"]:
        reported[row["type"], row.get("function", ""), row.get("line", 0)] += row["bytes"]
    assert summary["sites_rate"] == max(record.rate for record in snapshot.sites)
    assert allocated and reported == pytest.approx(allocated, abs=1)
