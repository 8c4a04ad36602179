"""Each known mistake gets its pattern, holder and line, and its fix saves what was predicted."""
import functools
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.diagnosis import MIB, line_of
from support.java import DEBIAN_JDK, Java
from support.julia import Julia, facts
from support.process import PAGESCOPE, run
from support.report import report
from support.ruby import USUAL_RUBY, Ruby

HERE = Path(__file__).parent
OTHER_VERSIONS = {".jl": ["1.10"], ".rb": ["3.1", "3.3", "4.0"], ".java": [21, 25]}
JAVA_OPTIONS = ["-XX:+UseG1GC", "-Xmx1g"]


@dataclass(frozen=True)
class Case:
    file: str
    pattern: str | None
    holder: str | None
    fix: str  # words of the advice, which FIX=1 follows
    figure: str = "rss"  # which of the program's printed figures the fix lowers
    count: int | None = None  # how many similar holders the verdict groups
    quick: bool = False
    flags: tuple = ()
    not_in: tuple = ()  # versions that lack the mistake, or its evidence


CASES = [
    Case("dict_capacity.jl", "oversized-container", "Main.SESSIONS", "sizehint!"),
    Case("substrings.jl", "slice-keeps-parent", "Main.TITLES", "String(slice)"),
    Case("views.jl", "slice-keeps-parent", "Main.TRACES", "copy(view)", quick=True),
    Case("closures.jl", "closure-keeps-too-much", "Main.COUNTERS", "`samples`"),
    Case("channel_producers.jl", "blocked-producers",
         "tasks of channel_producers.jl:5, blocked in put!", "one task", "peak"),
    Case("eval_growth.jl", "repeated-code", None, "eval"),
    Case("futures.jl", "remote-results", "Distributed.PGRP.refs", "finalize", "worker"),
    Case("compiler_pins.jl", "compiler-pins", "(the runtime)", "Compile first",
         not_in=("1.10",)),
    Case("sandbox_modules.jl", None, 'Main.var"##Item#*".table', "let go", count=40),
    Case("finished_tasks.jl", "finished-tasks", "Main.TASKS", "istaskdone"),
    Case("unbounded_channel.jl", "unbounded-queue", "Main.JOBS", "Channel(32)"),
    Case("timers.jl", "open-timers", "tasks, waiting for a Timer.code", "close"),
    Case("waiting_tasks.jl", "waiting-tasks",
         "tasks of waiting_tasks.jl:4, waiting in take!, local Vector{Float64}",
         "close the Channel"),
    Case("boxed.jl", "boxed-numbers", "Main.READINGS", "concrete type"),
    Case("symbols.jl", "kept-symbols", None, "strings"),
    Case("lost_strings.jl", None, None, "Free it"),
    Case("symbols.rb", "kept-symbols", "(the runtime)", "one fixed name"),
    Case("emptied_hashes.rb", "oversized-container", "INDEXES", "rehash"),
    Case("shared_tail.rb", "slice-keeps-parent", "TRAILERS", "String.new", quick=True),
    Case("closures.rb", "closure-keeps-too-much", "REPORTERS", "body = nil", quick=True),
    Case("unclosed_deflate.rb", "unclosed-resource", "ARCHIVE[].@stream", "close"),
    Case("producers.rb", "blocked-producers",
         "other threads, blocked in SizedQueue#push at producers.rb:5", "one thread", count=59,
         quick=True, not_in=("3.1",)),
    Case("template_methods.rb", "repeated-code", "methods of Views", "once", count=8000),
    Case("finalizers.rb", "hook-per-object", "blocks that Ruby keeps", "class method", quick=True),
    Case("thread_locals.rb", "thread-local", "other threads[:page]", "nil", count=8, quick=True),
    Case("finished_threads.rb", "finished-tasks", "THREADS", "alive?", quick=True),
    Case("listeners.rb", "callbacks-never-removed", "LISTENERS", "remove", quick=True),
    Case("Builders.java", "oversized-container",
         'thread "Thread-*".threadLocals.table[].value of Builders.BUFFER', "trimToSize", "heap",
         count=64, quick=True),
    Case("SubLists.java", "slice-keeps-parent", "SubLists.PREVIEWS", "new ArrayList", "heap"),
    Case("InnerClasses.java", "closure-keeps-too-much", "InnerClasses.RECEIPTS", "static", "heap"),
    Case("Deflaters.java", "unclosed-resource", "Deflaters.USED.elementData[].zsRef", "end()"),
    Case("Producers.java", "blocked-producers",
         'thread "Thread-*", blocked in ArrayBlockingQueue.put at Producers.java:11',
         "few producers", "heap", count=60),
    Case("Plugins.java", "leaked-class-loader", "Plugins.REGISTRY", "remove", "heap", quick=True),
    Case("Proxies.java", "repeated-code", "Proxies.CLIENTS", "once",
         flags=("-Xmn4m", "-Xms8m", "-XX:MinHeapFreeRatio=5", "-XX:MaxHeapFreeRatio=10")),
    Case("StagedFiles.java", "hook-per-object", "java.io.DeleteOnExitHook.files", "deleteOnExit",
         "heap"),
    Case("WeakKeys.java", "value-keeps-weak-key", "WeakKeys.LAYOUTS", "WeakReference", "heap"),
    Case("Backlog.java", "unbounded-queue", "Backlog.POOL", "CallerRunsPolicy", "heap"),
    Case("Timeouts.java", "cancelled-tasks", "Timeouts.TIMER", "setRemoveOnCancelPolicy", "heap"),
    Case("Heartbeats.java", "open-timers", "Heartbeats.TIMER", "cancel", "heap"),
    Case("Writers.java", "nio-buffer-cache",
         'thread "Thread-*".threadLocals.table[].value of sun.nio.ch.Util.bufferCache.buffers',
         "pieces"),
    Case("SharedException.java", "suppressed-exceptions", "SharedException.BUSY", "new exception",
         "heap"),
    Case("Shutdowns.java", "future-never-completes", "Shutdowns.STOP", "only once", "heap"),
    Case("Sessions.java", None,
         "Sessions.server.connectors[].host.contexts.table[].value.store.sessions", "remove",
         "heap", quick=True),
]


@pytest.fixture(scope="module")
def jdk(environment, tmp_path_factory):
    return functools.cache(lambda version: Java.find(version, environment).with_classes(
        tmp_path_factory.mktemp("classes"), list(HERE.glob("java/*.java"))))


@pytest.fixture(scope="module")
def java(jdk):
    return jdk(DEBIAN_JDK)


def commands(request, case, version=None):
    """The runtime, the source, the command to profile and the one that prints its figures."""
    environment = request.getfixturevalue("environment")
    [source] = HERE.glob(f"*/{case.file}")
    if source.suffix == ".java":
        java = request.getfixturevalue("jdk")(version or DEBIAN_JDK)
        start = [java.stock, *JAVA_OPTIONS, *case.flags]
        return java, source, [*start, source.stem], [*start, "Measure", source.stem]
    runtime, load = ((Julia.find(version or "1.12", environment), "-L") if source.suffix == ".jl"
                     else (Ruby.find(version or USUAL_RUBY, environment), "-r"))
    command = [runtime.stock, load, source.with_stem("measure"), source]
    return runtime, source, command, command


def verdict_of(runtime, command, folder):
    runtime.run(PAGESCOPE, "run", "--sites", "-o", folder / "%p.pgs", "--", *command, cwd=folder)
    return report(*folder.glob("*.pgs"))["verdict"]


@pytest.mark.parametrize("case", [
    pytest.param(case, id=case.file, marks=[] if case.quick else pytest.mark.long)
    for case in CASES])
def test_the_verdict_names_the_mistake_and_predicts_the_saving(request, tmp_path, case):
    runtime, source, profiled, measured = commands(request, case)
    verdict = verdict_of(runtime, profiled, tmp_path)
    assert (verdict.get("pattern"), verdict.get("holder")) == (case.pattern, case.holder), verdict
    assert case.fix in verdict["advice"]
    if case.count:
        assert verdict["holder_count"] == case.count
    site = (Path(verdict["site"]["file"]).name, verdict["site"]["line"])
    assert site == (("item.jl", 1) if case.file == "sandbox_modules.jl"
                    else (source.name, line_of(source, " the line")))

    before, after = (int(facts(runtime.run(*measured, env={"FIX": fix}, cwd=tmp_path))[case.figure])
                     for fix in "01")
    print(f"{case.file}: predicted {verdict['reclaimable_bytes'] // MIB} MiB, "
          f"measured {before // MIB} - {after // MIB} = {(before - after) // MIB}")
    assert verdict["reclaimable_from"] == ("heap" if case.figure == "heap" else "rss")
    assert verdict["reclaimable_bytes"] == pytest.approx(before - after, rel=0.2)


@pytest.mark.long
@pytest.mark.parametrize("case, version", [
    pytest.param(case, version, id=f"{case.file}-{version}")
    for case in CASES for version in OTHER_VERSIONS[Path(case.file).suffix]
    if version not in case.not_in])
def test_other_versions_name_the_same_mistake(request, tmp_path, case, version):
    runtime, _, profiled, _ = commands(request, case, version)
    verdict = verdict_of(runtime, profiled, tmp_path)
    assert verdict.get("pattern") == case.pattern, verdict["summary"]
    assert verdict["reclaimable_bytes"] > 64 * MIB and "site" in verdict


@pytest.mark.long
def test_the_flags_for_an_idle_heap_return_what_was_predicted(java, tmp_path):
    def rss(*flags):
        printed = java.run(java.stock, *JAVA_OPTIONS, *flags, "-Didle=6000", "Measure", "Idle")
        return int(facts(printed)["rss"])

    verdict = verdict_of(java, [java.stock, *JAVA_OPTIONS, "Idle"], tmp_path)
    assert verdict["pattern"] == "heap-not-returned"
    flags = re.findall(r"-XX:\w+=\d+", verdict["advice"].replace("=60000", "=1000"))
    before, after = rss(), rss(*flags)
    print(f"Idle.java: predicted {verdict['reclaimable_bytes'] // MIB} MiB, "
          f"measured {before // MIB} - {after // MIB}")
    assert verdict["reclaimable_bytes"] == pytest.approx(before - after, rel=0.2)


def test_advice_leaves_out_the_flags_that_are_set(java, tmp_path):
    flag = "-XX:G1PeriodicGCInterval"
    verdict = verdict_of(java, [java.stock, *JAVA_OPTIONS, f"{flag}=600000", "Idle"], tmp_path)
    assert "-XX:MaxHeapFreeRatio" in verdict["advice"]
    text = run(PAGESCOPE, "report", *tmp_path.glob("*.pgs")).stdout
    assert flag not in text and "-Xmx" not in verdict["advice"]
