"""Programs that do a step of work for each line they read, and what each step costs them."""
import contextlib
import functools
import os
import re
import time
from pathlib import Path

from bench.figure import Cost
from support.java import Java
from support.julia import Julia
from support.process import PAGESCOPE, ROOT, TIMEOUT, isolated_environment, run, started
from support.ruby import USUAL_RUBY, Ruby

PROGRAMS = Path(__file__).with_name("programs")
RUBY_PACKAGE = {"RUBYLIB": ROOT / "usr/lib/pagescope/ruby"}
MIB = 1 << 20
LIFETIME = 1800


def cpu_ms_of(pid):
    scheduler_clock = 2  # as clock_getcpuclockid(3) numbers it, which Python lacks
    return 1000 * time.clock_gettime(~pid << 3 | scheduler_clock)


def cost_to(pid, work):
    wall, cpu = time.perf_counter(), cpu_ms_of(pid)
    work()
    return Cost(1000 * (time.perf_counter() - wall), cpu_ms_of(pid) - cpu)


def child_of(pid):
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])


class Steered:
    def __init__(self, process):
        self.process = process
        self.await_answer()
        self.pid = child_of(process.pid)
        if Path(f"/proc/{self.pid}/exe").resolve() == PAGESCOPE:
            self.pid = child_of(self.pid)

    def await_answer(self):
        assert self.process.stdout.readline() == "done\n", self.process.stderr.read()

    def tell(self, action):
        print(action, file=self.process.stdin, flush=True)
        self.await_answer()

    def cost(self, action):
        return cost_to(self.pid, lambda: self.tell(action))

    def status_mib(self, key):
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(rf"{key}:\s*(\d+)", status)[1]) / 1024

    def peak_mib(self, work):
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")  # resets VmHWM
        work()
        return self.status_mib("VmHWM")

    @contextlib.contextmanager
    def on_one_core(self):
        def allow(cores):
            run("taskset", "--all-tasks", "--cpu-list", "--pid", ",".join(map(str, cores)),
                self.pid)

        allow([max(os.sched_getaffinity(0))])
        yield
        allow(os.sched_getaffinity(0))


@contextlib.contextmanager
def steered(*command, env):
    with started("timeout", LIFETIME, *command, env=env) as process:
        yield Steered(process)
        _, errors = process.communicate("", TIMEOUT)
        assert process.returncode == 0, errors


class Heap:
    """One of the heaps of programs/heap.*, whose snapshots go to `capture`."""

    def __init__(self, program, capture):
        self.program, self.capture = program, capture

    def cost(self, action):
        """An action is "collect", "pages", "holders", or the name of the runtime's own tool."""
        self.program.tell("churn")
        return self.program.cost(action)

    def tools(self, *actions):
        return [lambda action=action: self.cost(action) for action in actions]


class JavaHeap(Heap):
    def __init__(self, program, capture, java, log):
        super().__init__(program, capture)
        self.jvm = PausedJvm(java, program.pid, log, capture)

    def cost(self, action):
        self.program.tell("churn")
        return self.jvm.cost(action)


class PausedJvm:
    """A JVM with -Xlog:safepoint. The wall time of an action is that of the safepoints it logs."""

    def __init__(self, java, pid, log, capture):
        self.java, self.pid, self.log, self.capture = java, pid, log, capture
        self.dump = capture.with_suffix(".hprof")

    def act(self, action):
        if action == "collect":
            return self.java.jcmd(self.pid, "GC.run")
        if action == "GC.heap_dump":
            return self.java.jcmd(self.pid, action, self.dump)
        return run(PAGESCOPE, "snap", self.pid, "-o", self.capture,
                   *["--no-holders"] * (action == "pages"))

    def cost(self, action):
        if action == "GC.heap_dump":
            self.dump.unlink(missing_ok=True)
        start = len(self.log.read_text())
        cpu = cost_to(self.pid, lambda: self.act(action)).cpu
        pauses = re.findall(r"Total: (\d+) ns", self.log.read_text()[start:])
        assert pauses
        return Cost(sum(map(int, pauses)) / 1e6, cpu)


@contextlib.contextmanager
def julia_heap(julia, shape, count, output, is_stock=False):
    with steered(julia.stock if is_stock else julia.fork, "--threads=1", PROGRAMS / "heap.jl",
                 shape, int(count), output, env=julia.environment) as program:
        yield Heap(program, output)


@contextlib.contextmanager
def ruby_heap(ruby, shape, count, output):
    with steered(ruby.stock, PROGRAMS / "heap.rb", shape, int(count), output,
                 env={**ruby.environment, **RUBY_PACKAGE}) as program:
        yield Heap(program, output)


@contextlib.contextmanager
def java_heap(java, shape, count, output):
    java = java.with_classes(output.parent, [PROGRAMS / "Heap.java"])
    log = output.with_suffix(".safepoints")
    log.unlink(missing_ok=True)
    with steered(java.stock, "-XX:+UseG1GC", "-Xmx5g", f"-Xlog:safepoint:file={log}", "Heap", shape,
                 int(count), env=java.environment) as program:
        yield JavaHeap(program, output, java, log)


def heaps(folder):
    """For the usual version of each runtime, a function of the shape and the count."""
    environment = isolated_environment(folder)
    return {name: functools.partial(build, runtime, output=folder / "heap.pgs")
            for name, build, runtime in [("julia", julia_heap, Julia.find("1.12", environment)),
                                         ("ruby", ruby_heap, Ruby.find(USUAL_RUBY, environment)),
                                         ("java", java_heap, Java.find(21, environment))]}
