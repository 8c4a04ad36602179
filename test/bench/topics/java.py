"""The JVM's pause for a snapshot, beside that of `jcmd GC.heap_dump`."""
from bench.figure import Figure, compare, in_turns
from bench.steered import PausedJvm, java_heap
from support.java import DEBIAN_JDK, JDKS, Java
from support.process import isolated_environment
from support.report import report, types
from support.servers import TOMCAT_PAGES, tomcat

PEER = "GC.heap_dump"
RECORDS, ORDERS = 10_000_000, 7_000_000


def compare_pauses(name, jvm, cost, rounds):
    """A snapshot with holders always has retained sizes and the owners of malloc's blocks too."""
    pages, dump, ours = in_turns(*(lambda action=action: cost(action)
                                   for action in ("pages", PEER, "holders")), rounds=rounds)
    summary = report(jvm.capture)
    assert summary["retained"]
    name += f", {summary['ledger']['rss'] / 2**30:.1f} GiB"
    yield from compare(name, ours, PEER, dump, wall=1)
    yield Figure(f"{name}: the target for holders alone", "ms", ours.wall, PEER, dump.wall, 0.5)
    yield from compare(f"{name}, --no-holders", pages, PEER, dump, wall=1)


def measure(folder, scale):
    environment, capture = isolated_environment(folder), folder / "now.pgs"
    log = folder / "safepoints.log"
    with tomcat(environment, folder, at=None, flags=f"-Xlog:safepoint:file={log}") as server:
        jvm = PausedJvm(Java.find(DEBIAN_JDK, environment), server.pid, log, capture)
        server.load(TOMCAT_PAGES, 1000)
        yield from compare_pauses("Tomcat", jvm, lambda action: (
            server.load(TOMCAT_PAGES, 100), jvm.cost(action))[1], rounds=7)
    with java_heap(Java.find(21, environment), "shop", ORDERS * scale, capture) as heap:
        yield from compare_pauses("mixed objects", heap.jvm, heap.cost, rounds=3)

    for version in JDKS:
        with java_heap(Java.find(version, environment), "dense", RECORDS * scale, capture) as heap:
            ours, dump = in_turns(*heap.tools("pages", PEER), rounds=3)
        assert types(report(capture))["Heap$Record"]["live"] == int(RECORDS * scale)
        yield from compare(f"JDK {version}, one class, --no-holders", ours, PEER, dump, wall=1)
        ours, dump = (path.stat().st_size / 1024 for path in (capture, heap.jvm.dump))
        yield Figure(f"JDK {version}: size", "KiB", ours, PEER, dump, 1 / 50)
