"""The report, the diff and the exports of samples of time."""
import json
import re

import pytest

from export.common import export
from export.consumers import GO, boxes, firefox_self, flat, viewing
from support.diagnosis import MIB, line_of
from support.process import PAGESCOPE, run
from support.report import report
from support.ruby import USUAL_RUBY, Ruby
from support.sampling import PROGRAMS, by_name, sample, time_in

STAGES = PROGRAMS / "stages.rb"


@pytest.fixture(scope="module")
def record(environment, tmp_path_factory):
    ruby, folder = Ruby.find(USUAL_RUBY, environment), tmp_path_factory.mktemp("stages")
    return lambda name, seconds, *options: sample(
        ruby, folder, [ruby.stock, STAGES, seconds], *options, name=name)


@pytest.fixture(scope="module")
def stages(record):
    return record("stages.pgs", 0.8, "--time")


@pytest.fixture(scope="module")
def capture(stages):
    return stages[0]


def test_the_usual_report_names_the_line_behind_the_jump_and_the_collectors_share(stages):
    capture, result = stages
    time = report(capture)["time"]
    rise = time["rss_rise"]
    assert time == time_in(capture)
    assert rise["to_rss"] - rise["from_rss"] == pytest.approx(200 * MIB, rel=0.1)
    assert rise["lines"][0]["line"] == line_of(STAGES, " the jump")
    assert 0 < time["activities"]["collector"] == by_name(time, "self")["(collector)"]
    text = " ".join(result.stderr.split())
    assert re.search(r"Of that: \d+% collecting garbage", text)
    assert re.search(r"RSS rose most between .* then was stages\.rb:\d+ in slurp", text)


def test_faults_inside_a_system_call_go_to_its_line(record):
    time = time_in(record("faults.pgs", 0, "--time=faults")[0])
    assert time["lines"][0]["line"] == line_of(STAGES, " the jump")
    assert time["lines"][0]["self"] * 31 * 4096 == pytest.approx(200 * MIB, rel=0.15)


def test_ranges_and_threads_divide_the_samples(capture):
    whole = time_in(capture)
    middle = f"{whole['rss_rise']['from_us'] // 1000}ms"
    early, late = time_in(capture, "--to", middle), time_in(capture, "--from", middle)
    assert early["samples"] + late["samples"] == whole["samples"]
    assert by_name(early, "total")["litter"] == 0 < by_name(late, "total")["litter"]
    assert sum(row["samples"] for row in whole["threads"]) == whole["samples"]
    for row in whole["threads"]:
        assert time_in(capture, "--thread", row["id"])["samples"] == row["samples"]
    assert time_in(capture, "--thread", "<b>helper")["samples"] == pytest.approx(20, abs=2)


def test_a_function_has_its_callers_callees_and_lines(capture):
    [compute] = time_in(capture, "--function", "compute")["functions"]
    assert compute["total"] == pytest.approx(100, abs=4)
    assert compute["lines"][0]["line"] == line_of(STAGES, "{ |i| i * i } }")
    callees = {row["name"]: row["samples"] for row in compute["callees"]}
    assert callees["repeat_for"] == pytest.approx(
        compute["total"], abs=2)
    assert {row["name"]: row["samples"] for row in compute["callers"]}["<main>"] == pytest.approx(
        100, abs=22)
    text = run(PAGESCOPE, "report", capture, "--function", "compute").stdout
    assert "Called by" in text and "\x1b" not in text


@pytest.mark.parametrize("options, complaint", [
    (["--thread", "nobody"], "no sampled thread has the name or id 'nobody'"),
    (["--function", "nothing"], "no sample has a function named 'nothing'"),
    (["--from", "2s", "--to", "1s"], "--to must be later than --from"),
    (["--from", "noon"], '"noon" is not a time'),
    (["--by", "site", "--thread", "1"], "are for samples of time")])
def test_a_bad_choice_is_refused(capture, options, complaint):
    assert complaint in run(PAGESCOPE, "report", capture, *options, status=2).stderr


@pytest.mark.parametrize("options, complaint", [
    (["--time=cycles"], "use cpu, wall or faults"),
    (["--time", "wall"], "write --time=wall"),
    (["--time", "--interval", "10"], "write one like 10ms"),
    (["--time=faults", "--interval", "10ms"], "use 100 for one fault in 100"),
    (["--interval", "5ms"], "--interval is the interval of --time")])
def test_a_bad_setting_is_refused_before_the_program_runs(tmp_path, options, complaint):
    result = run(PAGESCOPE, "run", *options, "--", "touch", "ran", status=None, cwd=tmp_path)
    assert result.returncode and complaint in result.stderr and not list(tmp_path.iterdir())


def test_diff_compares_runs_with_different_intervals_and_no_snapshot(capture, record):
    shorter, result = record("shorter.pgs", 0.3, "--time", "--interval", "5ms", "--at", "signal")
    assert "By function" in result.stderr
    diff = json.loads(
        run(PAGESCOPE, "diff", capture, shorter, "--by", "cpu", "--json",
            "--top", 0).stdout)["time"]
    changes = {row["name"]: row["total"]["change"] for row in diff["functions"]}
    assert changes["compute"] == pytest.approx(-500_000, abs=50_000)
    assert diff["all"]["before"] == time_in(capture)["samples"] * 10_000


def test_the_usual_diff_has_the_time_too(capture, record):
    other, _ = record("other.pgs", 0.1, "--time")
    assert re.search(r"CPU time, estimated from samples: .* \(-\d+",
                     run(PAGESCOPE, "diff", capture, other).stdout)


def self_of(time):
    """By name, as each format spells it."""
    counts = {}
    for row in time["functions"]:
        name = row["name"].replace("\x1b", r"\x1b")
        counts[name] = counts.get(name, 0) + row["self"]
    return {name: count for name, count in counts.items() if count}


@pytest.mark.parametrize("options", [[], ["--from", "0.5s", "--thread", "<b>helper"]], ids=len)
def test_pprof_has_the_reports_total_and_functions(capture, environment, tmp_path, options):
    time = time_in(capture, *options)
    profile = export(capture, tmp_path / "time.pb.gz", "pprof", *options)
    top = run(GO, "tool", "pprof", "-nodefraction=0", "-top", profile, env=environment).stdout
    assert f"of {time['samples']} total" in top
    assert flat(top) == self_of(time)


def test_pprof_has_the_duration_that_was_chosen(capture, environment, tmp_path):
    profile = export(capture, tmp_path / "part.pb.gz", "pprof", "--from", "0.5s", "--to", "0.8s")
    assert "Duration: 300ms" in run(GO, "tool", "pprof", "-top", profile, env=environment).stdout


def test_a_diff_of_time_refuses_a_snapshot(capture):
    refused = run(PAGESCOPE, "diff", f"{capture}@0", capture, "--by", "cpu", status=2)
    assert "leave out the @0" in refused.stderr


def test_the_flame_graph_has_the_reports_total_and_functions(capture, tmp_path):
    time = time_in(capture)
    drawn = boxes(export(capture, tmp_path / "stacks", "collapsed"))
    assert drawn["all"] == time["samples"]
    assert drawn["litter"] >= by_name(time, "total")["litter"] > 30
    assert drawn["(collector)"] == time["activities"]["collector"]
    assert drawn[time["functions"][0]["name"]] >= time["functions"][0]["self"]


def test_firefox_has_a_track_for_each_thread_with_markers_and_rss(capture, tmp_path):
    time = time_in(capture)
    profile = export(capture, tmp_path / "time.json", "firefox")
    with viewing(profile) as ask:
        [process] = ask("profile", "info")["processes"]
        assert len(process["threads"]) == time["thread_count"] == 2
        for track in process["threads"]:
            ask("thread", "select", f"t-{track['threadIndex']}")
            assert firefox_self(ask) == self_of(time_in(capture, "--thread", track["tid"]))
    written = json.loads(profile.read_text())
    assert "Partial collection" in written["threads"][0]["stringArray"]
    assert written["counters"][0]["samples"]["length"] > 5


def test_the_heap_is_still_exported_when_asked_for(capture, tmp_path):
    stacks = export(capture, tmp_path / "stacks", "collapsed", "--bytes", "live")
    assert boxes(stacks)["String"] > 200 * MIB
