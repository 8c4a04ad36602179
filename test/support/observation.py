"""Runs a program with or without the profiler, and notes all that it shows to the outside."""
import contextlib
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from support.java import G1, Java
from support.process import PAGESCOPE, ROOT, TIMEOUT, run, started

PROGRAMS = ROOT / "test/harm/programs"
MIB = 1 << 20
MODES = {"default": [], "sites": ["--sites"], "all_sites": ["--sites=1"],
         "every": ["--at", "every=100ms", "--at", "exit"], "gc": ["--at", "gc", "--at", "exit"],
         "compaction": ["--compaction", "--at", "every=300ms", "--at", "exit"],
         "snap": ["--at", "signal", "--at", "exit"],
         "cpu": ["--time"], "wall": ["--time=wall"], "faults": ["--time=faults"],
         "fast_cpu": ["--time", "--interval", "1ms"],
         "fast_wall": ["--time=wall", "--interval", "1ms"],
         "fast_faults": ["--time=faults", "--interval", "3"]}
TIME_MODES = [mode for mode, options in MODES.items() if options and "--time" in options[0]]


@dataclass(frozen=True)
class Behaviour:
    status: int
    stdout: str
    stderr: str  # without the profiler's own lines
    files: dict


@dataclass(frozen=True)
class Observation:
    behaviour: Behaviour
    peak_rss: int
    complaints: list  # from the profiler, inside the program
    capture: Path
    text: str  # what `run` printed


def source_of(name):
    """A test program's file. Java's are named without their suffix."""
    [source] = PROGRAMS.glob(f"*/{name}" if "." in name else f"java/{name}.java")
    return source


def build_shim(name, folder):
    library = folder / f"{name}.so"
    run("cc", "-shared", "-fPIC", "-o", library, PROGRAMS / f"{name}.c")
    return library


def with_shim(library, command):
    """Preloads it after the profiler, and into the program alone."""
    return ["sh", "-c", f'LD_PRELOAD="$LD_PRELOAD:{library}" exec "$@"', "sh", *command]


def command_for(runtime, words):
    """`words` are a test program's name and its arguments."""
    name, *arguments = words.split()
    if isinstance(runtime, Java):
        # Without this flag, the JVM itself warns of every agent that attaches.
        return [runtime.stock, *G1, "-XX:+EnableDynamicAgentLoading", name, *arguments]
    return [runtime.stock, source_of(name), *arguments]


def snap_until_it_ends(process, folder, environment):
    deadline = time.monotonic() + TIMEOUT
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.3)
        with contextlib.suppress(FileNotFoundError):
            # It fails if the program has yet to start, or has just ended.
            run(PAGESCOPE, "snap", (folder / "pid").read_text().strip(), "-o", folder / "snap.pgs",
                env=environment, status=None)


def observe(runtime, command, parent, mode=None, env=None):
    """With no `mode`, the program runs unprofiled."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    (folder / "work").mkdir()
    environment = {**runtime.environment, **(env or {})}
    is_attached = mode == "snap" and isinstance(runtime, Java)
    capture = folder / ("snap.pgs" if is_attached else "heap.pgs")
    profiler = [PAGESCOPE, "run", "-o", capture, *MODES[mode], "--"] if mode else []
    measured = ["/usr/bin/time", "--quiet", "--format=%M", "--output=../rss",
                "sh", "-c", 'echo $$ > ../pid; exec "$@" > ../stdout 2> ../stderr', "sh", *command]
    with started(*profiler * (not is_attached), *measured, env=environment,
                 cwd=folder / "work") as process:
        if mode == "snap":
            snap_until_it_ends(process, folder, environment)
        _, text = process.communicate(timeout=TIMEOUT)

    errors = (folder / "stderr").read_text().splitlines(keepends=True)
    complaints = [line for line in errors if line.startswith("pagescope: ")]
    behaviour = Behaviour(process.returncode, (folder / "stdout").read_text(),
                          "".join(line for line in errors if line not in complaints),
                          {path.name: path.read_bytes() for path in (folder / "work").iterdir()})
    peak_rss = int((folder / "rss").read_text()) << 10
    return Observation(behaviour, peak_rss, complaints, capture, text)


def compare(runtime, command, parent, mode, attempts=3):
    """Returns the profiled run, once it has behaved as the plain one did and kept to the budget.

    A runtime's own peak varies from run to run, so that alone gets further attempts.
    """
    plain_peaks, profiled_peaks = [], []
    for _ in range(attempts):
        plain = observe(runtime, command, parent)
        profiled = observe(runtime, command, parent, mode)
        assert profiled.behaviour == plain.behaviour
        assert not profiled.complaints
        plain_peaks.append(plain.peak_rss / MIB)
        profiled_peaks.append(profiled.peak_rss / MIB)
        print(f"peak RSS in MiB: {plain_peaks[-1]:.0f} plain, {profiled_peaks[-1]:.0f} profiled")
        if min(profiled_peaks) <= max(plain_peaks) * 1.03 + 16:
            return profiled
    raise AssertionError(f"peak RSS rose from {plain_peaks} to {profiled_peaks} MiB")
