"""The API, `pagescope run`, the variables and the installed gem each give a capture."""
import pytest

from support.julia import facts
from support.process import PAGESCOPE, ROOT
from support.report import report, types
from support.ruby import PROGRAMS
from support.service import snapshots

ECHO = PROGRAMS / "echo.rb"


def markers(capture):
    return types(report(capture))["Marker"]


@pytest.fixture(scope="module")
def api(ruby, tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    return folder, facts(ruby.run_with_package(PROGRAMS / "api.rb", cwd=folder))


def test_profiling_is_on_only_until_disable_or_the_end_of_the_block(api):
    _, printed = api
    assert {key for key, value in printed.items() if value == "false"} == {
        "at_first", "disabled", "after_block", "after_raise"}
    assert printed["enabled"] == printed["in_block"] == "true"


def test_a_snapshot_joins_the_enabled_capture_and_has_its_sites(api):
    capture = api[0] / "toggled.pgs"
    taken = snapshots(capture)
    assert taken[0]["trigger"] == "gc" and taken[-1]["trigger"] != "gc"
    assert [(s["function"], s["live"]) for s in markers(capture)["sites"]] == [("plant", 1000)]


def test_refusals_name_the_cause_and_later_calls_work(api):
    folder, printed = api
    assert "missing/heap.pgs" in printed["no_folder"]
    assert "GC.disable" in printed["no_gc"] and printed["still_disabled"] == "true"
    assert markers(folder / printed["path"])["live"] == 1000
    assert "Marker" in (folder / "report.txt").read_text()
    assert "top 2 of" in (folder / "holders.txt").read_text()


@pytest.mark.parametrize("way", ["ruby", "shebang", "bundle"])
def test_run_leaves_arguments_streams_and_status_alone(ruby, tmp_path, way):
    (tmp_path / "Gemfile").touch()
    start = {"ruby": [ruby.stock], "shebang": [], "bundle": [ruby.tool("bundle"), "exec", "ruby"]}
    command = [*start[way], ECHO, "two words", "--sites", ""]
    options = {"cwd": tmp_path, "stdin": "some input\n", "status": 3}
    plain = ruby.run(*command, **options)
    profiled = ruby.run(PAGESCOPE, "run", "-o", "heap.pgs", "--", *command, **options)
    assert profiled.stdout == plain.stdout
    assert profiled.stderr.startswith(plain.stderr)
    assert markers(tmp_path / "heap.pgs")["live"] == 1000


def test_the_variables_turn_on_the_required_package(ruby, tmp_path):
    result = ruby.run_with_package(
        "-rpagescope", ECHO, cwd=tmp_path, status=3,
        env={"PAGESCOPE_OUT": "heap.pgs", "PAGESCOPE_HOLDERS": 0, "PAGESCOPE_SITES": 1})
    assert result.stderr == "the program's own warning\n"
    found = markers(tmp_path / "heap.pgs")
    assert found["sites"][0]["live"] == 1000 and "holders" not in found


@pytest.mark.long
def test_the_gem_installs_and_works_outside_the_checkout(ruby, tmp_path):
    gem, home = tmp_path / "pagescope.gem", tmp_path / "gems"
    ruby.run(ruby.tool("gem"), "build", "gc/ruby/pagescope.gemspec", "-o", gem, cwd=ROOT)
    # conda-forge's Rubies name compilers that are not installed with them.
    outside = {"cwd": tmp_path, "env": {"GEM_HOME": home, "MAKEFLAGS": "CC=gcc CXX=g++"}}
    ruby.run(ruby.tool("gem"), "install", "--local", "--no-document", "--install-dir", home, gem,
             timeout=900, **outside)
    loaded = ruby.run(ruby.stock, "-e", """
        require "pagescope"
        class Marker; end
        MARKERS = Array.new(1_000) { Marker.new }
        PageScope.snapshot("heap.pgs")
        puts $LOADED_FEATURES.grep(%r{/pagescope([.]rb|/[a-z]+[.](rb|so))$})
        """, **outside).stdout.splitlines()
    assert loaded and all(path.startswith(str(home)) for path in loaded)
    assert markers(tmp_path / "heap.pgs")["live"] == 1000
