"""How `run`, `snap` and `doctor` reach a JVM. Refusals are in java/test_attach_errors.py."""
import contextlib
import shutil
from pathlib import Path

import pytest

from support.java import AGENT, G1
from support.process import PAGESCOPE, complaints, run, started
from support.report import counts, report

SHOW_OPTIONS = """
public class Show {
    public static void main(String[] args) {
        System.out.println(String.join("|", args));
        java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()
            .forEach(System.out::println);
    }
}
"""
# A container with its own process ids and /tmp, in which the agent's folder is empty.
CONTAINER = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "sh", "-c",
             'cd "$CLASSPATH" && mount -t tmpfs none "$0" && mount -t tmpfs none /tmp && '
             'cp Obedient*.class /tmp && cd /tmp && CLASSPATH=/tmp exec "$@"', AGENT.parent]


def markers(capture):
    return counts(report(capture))["Obedient$Marker"][0]


@contextlib.contextmanager
def obedient(java, folder, *flags, launcher=()):
    with started(*launcher, java.stock, *G1, *flags, "Obedient",
                 env=java.environment, cwd=folder) as process:
        assert process.stdout.readline().startswith("ready"), process.stderr.read()
        yield process
        assert (process.communicate("", 60)[0], process.returncode) == ("", 3)


def test_run_adds_the_agent_once_however_java_is_started(java, tmp_path):
    prefix = tmp_path / "my tools=1"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib").symlink_to(AGENT.parents[1])
    (tmp_path / "Show.java").write_text(SHOW_OPTIONS)
    (tmp_path / "options").write_text('-XX:+UseG1GC Show.java "two words"')
    # Another JVM on the library path makes the launcher execute itself again.
    (tmp_path / "lib/server").mkdir(parents=True)
    (tmp_path / "lib/server/libjvm.so").touch()
    result = java.run(shutil.copy(PAGESCOPE, prefix / "bin"), "run", "-o", "heap.pgs", "--",
                      "sh", "-c", "java @options -last", cwd=tmp_path,
                      env={"LD_LIBRARY_PATH": tmp_path / "lib/server"})
    arguments, *options = result.stdout.splitlines()
    assert arguments == "two words|-last" and "Picked up" not in result.stderr
    assert sum(option.startswith("-agentpath:") for option in options) == 1
    assert report(tmp_path / "heap.pgs")["runtime"]["version"].startswith(str(java.version))


def test_doctor_profiles_java(java):
    assert "reads back intact" in java.run(PAGESCOPE, "doctor", "java").stdout


def test_snaps_at_the_same_time_signal_once_and_leave_nothing_behind(java, tmp_path):
    with obedient(java, tmp_path) as process, contextlib.ExitStack() as stack:
        snaps = [stack.enter_context(started(PAGESCOPE, "snap", process.pid, "-o", tmp_path / name))
                 for name in "abc"]
        assert [snap.wait(60) for snap in snaps] == [0, 0, 0]
        assert not Path(f"/tmp/.attach_pid{process.pid}").exists()
    assert {path.name: markers(path) for path in tmp_path.iterdir()} == dict.fromkeys("abc", 1000)


def test_snap_finds_the_jvm_of_a_run_and_names_the_file(java, tmp_path):
    with obedient(java, tmp_path, launcher=[PAGESCOPE, "run", "-o", "run.pgs", "--"]) as process:
        pid = int(run("pgrep", "-x", "-P", process.pid, "java").stdout)
        for number, options in [(1, []), (2, ["--no-holders"])]:
            name = f"heap-{pid}-{number}.pgs"
            assert name in run(PAGESCOPE, "snap", process.pid, *options, cwd=tmp_path).stdout
            assert ("holders" in report(tmp_path / name)) == (not options)
            assert (tmp_path / name).stat().st_mode & 0o777 == 0o600
        [line] = complaints(run(PAGESCOPE, "snap", pid, "-o", tmp_path / "run.pgs", status=2))
        assert "another path" in line
    assert markers(tmp_path / "run.pgs") == 1000


@pytest.mark.long
def test_snap_waits_for_a_jvm_that_is_starting(java, tmp_path):
    with started(java.stock, *G1, "-Xshare:off", "Obedient", env=java.environment) as process:
        while "libjvm.so" not in Path(f"/proc/{process.pid}/maps").read_text():
            assert process.poll() is None
        run(PAGESCOPE, "snap", process.pid, "-o", tmp_path / "heap.pgs")
        assert process.communicate("", 60)[0] == f"ready {process.pid}\n"
    run(PAGESCOPE, "verify", tmp_path / "heap.pgs")


@pytest.mark.long
def test_snap_reaches_into_a_container_whose_jvm_has_no_counters(java, tmp_path):
    with obedient(java, tmp_path, "-XX:-UsePerfData", launcher=CONTAINER) as process:
        pid = int(run("pgrep", "-P", process.pid).stdout)
        for name in ("first.pgs", "second.pgs"):
            run(PAGESCOPE, "snap", pid, "-o", tmp_path / name)
            assert markers(tmp_path / name) == 1000
        assert not list(Path(f"/proc/{pid}/root/tmp").glob("pagescope-*"))
        maps = Path(f"/proc/{pid}/maps").read_text().splitlines()
        assert len({line.split()[5] for line in maps if AGENT.name in line}) == 1
