"""The triggers `every`, `rss`, `gc` and `signal`, in programs that are idle or allocating."""
import contextlib

from support.diagnosis import MIB
from support.process import PAGESCOPE, run
from support.report import report, types
from support.ruby import PROGRAMS
from support.service import Service, limited, snapshots


@contextlib.contextmanager
def service(ruby, folder, *options):
    with limited(PAGESCOPE, "run", "-o", "heap.pgs", *options, "--", ruby.stock,
                 PROGRAMS / "obedient.rb", cwd=folder, env=ruby.environment) as process:
        greeting = process.stdout.readline()
        assert greeting.startswith("ready"), process.stderr.read()
        program = Service(process, int(greeting.split()[1]), folder / "heap.pgs")
        yield program
        (folder / "stop").touch()
        program.finish()


def kinds(capture):
    return [(snapshot["trigger"], snapshot["exact"]) for snapshot in snapshots(capture)]


def test_every_is_served_when_idle_and_when_allocating(ruby, tmp_path):
    with service(ruby, tmp_path, "--at", "every=500ms") as program:
        program.await_snapshots(2)
        program.tell("allocate")
        program.await_snapshots(report(program.capture)["snapshots"] + 2)
    assert set(kinds(program.capture)) == {("every", True)}
    assert types(report(program.capture))["Marker"]["live"] == 1000


def test_rss_fires_once_above_its_level(ruby, tmp_path):
    with service(ruby, tmp_path, "--at", "rss=150MiB") as program:
        program.tell("grow")
        program.await_snapshots(1)
    [snapshot] = snapshots(program.capture)
    assert snapshot["trigger"] == "rss" and snapshot["rss"] >= 150 * MIB


def test_gc_takes_inexact_snapshots_at_minor_collections(ruby, tmp_path):
    with service(ruby, tmp_path, "--at", "gc") as program:
        program.tell("allocate")
        program.await_snapshots(8)
    taken = kinds(program.capture)
    assert {trigger for trigger, _ in taken} == {"gc"}
    assert ("gc", False) in taken


def test_snap_is_served_when_idle_and_when_allocating(ruby, tmp_path):
    with service(ruby, tmp_path, "--at", "signal") as program:
        run(PAGESCOPE, "snap", program.pid)
        program.tell("allocate")
        run(PAGESCOPE, "snap", program.run.pid)
    assert kinds(program.capture) == [("signal", True)] * 2
    assert types(report(program.capture))["Marker"]["holders"][0]["root"] == "MARKERS"
