"""The default run, and `--at gc`, on steady heaps: without the snapshot at exit and the report."""
import zipfile
from pathlib import Path

from bench.cost import cpu_ms
from bench.figure import Cost, compare, paired
from bench.runs import cost_of_run, profiled, side_by_side
from bench.steered import PROGRAMS, child_of, cost_to, cpu_ms_of
from support.java import Java
from support.julia import Julia
from support.process import isolated_environment
from support.report import report
from support.ruby import DEBIAN_RUBY, USUAL_RUBY, Ruby
from support.servers import REDMINE_PAGES, redmine

ORDERS = 100_000
TARGETS = {"peak": 1.05, "gc": 1.03}


def compare_runs(name, trigger, runtime, folder, command, **how):
    """Each side has a folder of its own, for what the program writes."""
    def run_in(side, *launcher):
        (folder / side).mkdir(exist_ok=True)
        return cost_of_run(runtime, *launcher, *command, cwd=folder / side, **how)

    def without_report():
        cost = run_in("ours", *profiled(capture, "--at", trigger))
        of_report = cpu_ms("report", capture)
        return Cost(cost.wall - of_report, cost.cpu - of_report)

    capture = folder / "heap.pgs"
    ours, plain = side_by_side(without_report, lambda: run_in("plain"), rounds=3)
    assert report(capture)["snapshots"] > 1
    yield from compare(f"{name}, --at {trigger}", paired(ours, plain), "unprofiled", plain,
                       cpu=TARGETS[trigger])


def xml_sources(java, folder):
    with zipfile.ZipFile(java.home / "lib/src.zip") as sources:
        sources.extractall(folder, [name for name in sources.namelist()
                                    if name.startswith("java.xml/")])
    return sorted((folder / "java.xml").rglob("*.java"))


def redmine_under_load(environment, folder, at, rounds):
    """Its CPU includes its start."""
    folder.mkdir(exist_ok=True)
    with redmine(environment, folder, at=at) as server:
        pid = child_of(server.pid) if at else server.pid
        wall = cost_to(pid, lambda: server.load(REDMINE_PAGES, rounds)).wall
        return Cost(wall, cpu_ms_of(pid))


def measure(folder, scale):
    environment = isolated_environment(folder)
    julia, ruby = Julia.find("1.12", environment), Ruby.find(USUAL_RUBY, environment)
    java = Java.find(21, environment).with_classes(folder, [PROGRAMS / "Heap.java"])
    for name, runtime, arguments, churns in [
            ("julia", julia, ["--threads=1", PROGRAMS / "heap.jl"], 20_000),
            ("ruby", ruby, [PROGRAMS / "heap.rb"], 8000),
            ("java", java, ["-XX:+UseG1GC", "-Xmx1g", "Heap"], 45_000)]:
        for trigger in TARGETS:
            yield from compare_runs(name, trigger, runtime, folder,
                                    [runtime.stock, *arguments, "shop", ORDERS, "none"],
                                    stdin="churn\n" * int(churns * scale))

    debian = Ruby.find(DEBIAN_RUBY, environment)
    library = [Path("/usr/lib/ruby/3.1.0") / name for name in ("net", "rubygems", "rdoc")]
    yield from compare_runs("rdoc", "peak", debian, folder,
                            [debian.tool("rdoc"), "--quiet", "--force-update", "-o", "pages",
                             *library])
    yield from compare_runs("javac", "peak", java, folder,
                            [java.tool("javac"), "-J-XX:+UseG1GC", "-nowarn", "-d", "classes",
                             *xml_sources(java, folder)])
    ours, plain = side_by_side(
        *(lambda at=at: redmine_under_load(environment, folder / f"{at}", at, int(120 * scale))
          for at in ("peak", None)), rounds=3)
    assert report(folder / "peak/heap.pgs")["snapshots"] > 1
    yield from compare("Redmine, --at peak", paired(ours, plain), "unprofiled", plain,
                       cpu=TARGETS["peak"])
