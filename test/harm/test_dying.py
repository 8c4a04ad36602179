"""The default run of a program that runs out of memory says so first, with the holder and line."""
import os
import signal
import time
from pathlib import Path

import pytest

from support.diagnosis import line_of
from support.observation import MIB, command_for, source_of
from support.process import PAGESCOPE, TIMEOUT, started
from support.report import report


def resident_bytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def run_and_kill(runtime, command, capture, limit, kill_at):
    """Stands in for the kernel. Returns what `run` printed."""
    environment = {**runtime.environment, "PAGESCOPE_MEMORY_LIMIT": limit}
    with started(PAGESCOPE, "run", "-o", capture, "--", "sh", "-c", 'echo $$; exec "$@"', "sh",
                 *command, env=environment) as process:
        pid = int(process.stdout.readline())
        deadline = time.monotonic() + TIMEOUT
        while resident_bytes(pid) < kill_at:
            assert time.monotonic() < deadline
            time.sleep(0.002)
        os.kill(pid, signal.SIGKILL)
        _, text = process.communicate(timeout=TIMEOUT)
    assert process.returncode == -signal.SIGKILL
    return text


def check_verdict(text, capture, holder, source, line):
    summary = report(capture)
    verdict = summary["verdict"]
    assert verdict["cause"] == "live", text
    assert verdict["holder"].startswith(holder)
    assert verdict["site"]["line"] == line_of(source_of(source), line)
    assert text.index("Out of memory: the program") < text.index("pid") < text.index(holder)
    assert "Healthy" not in text and "cut short" not in text
    return summary["ending"]


def check_killed(runtime, folder, program, limit, *culprit):
    capture = folder / "heap.pgs"
    text = run_and_kill(runtime, command_for(runtime, program), capture, limit, limit)
    ending = check_verdict(text, capture, *culprit)
    assert (ending["kind"], ending["limit"]) == ("killed_at_limit", limit)


def test_ruby_killed_at_its_limit_gets_its_holder_and_line(ruby, tmp_path):
    check_killed(ruby, tmp_path, "leak.rb", 300 * MIB, "main thread", "leak.rb", "seen <<")


def test_julia_killed_at_its_limit_gets_its_holder_and_line(julia, tmp_path):
    check_killed(julia, tmp_path, "leak.jl", 800 * MIB, "main task", "leak.jl", "push!")


def test_java_killed_at_its_limit_gets_its_holder_and_line(java, tmp_path):
    check_killed(java, tmp_path, "Leak", 500 * MIB, 'thread "main", local ArrayList', "Leak.java",
                 "new byte")


def test_a_kill_far_below_the_limit_is_not_blamed_on_memory(ruby, tmp_path):
    text = run_and_kill(ruby, command_for(ruby, "leak.rb"), tmp_path / "heap.pgs", 1000 * MIB,
                        150 * MIB)
    assert "Out of memory" not in text and "was the process killed?" in text


def run_java(java, capture, *words, status=1):
    return java.run(PAGESCOPE, "run", "-o", capture, "--", java.stock, "-XX:+UseG1GC", *words,
                    status=status).stderr


@pytest.mark.parametrize("options, status", [
    (["-Xmx256m"], 1), (["-Xmx48m"], 1), (["-Xmx256m", "-XX:+ExitOnOutOfMemoryError"], 3)])
def test_java_out_of_heap_gets_its_holder_and_line(java, tmp_path, options, status):
    capture = tmp_path / "heap.pgs"
    text = run_java(java, capture, *options, "Leak", status=status)
    ending = check_verdict(text, capture, 'thread "main", local ArrayList', "Leak.java", "new byte")
    assert (ending["kind"], ending["reason"]) == ("out_of_memory", "OutOfMemoryError")


def check_no_culprit(capture, error):
    summary = report(capture)
    assert summary["ending"]["reason"] == error
    assert summary["verdict"]["cause"] == "unknown"
    assert "one very large allocation" in summary["verdict"]["advice"]


def test_java_blames_no_holder_for_one_huge_request(java, tmp_path):
    run_java(java, tmp_path / "heap.pgs", "-Xmx256m", "Leak", "once")
    check_no_culprit(tmp_path / "heap.pgs", "OutOfMemoryError")


def test_julia_blames_no_holder_for_one_huge_request(julia, tmp_path):
    julia.run(PAGESCOPE, "run", "-o", tmp_path / "heap.pgs", "--", julia.stock, "-e", "zeros(2^50)",
              status=1)
    check_no_culprit(tmp_path / "heap.pgs", "OutOfMemoryError")


@pytest.mark.parametrize("kept_mib", [0, 200])
def test_ruby_blames_no_holder_for_one_huge_request(ruby, tmp_path, kept_mib):
    ruby.run(PAGESCOPE, "run", "-o", tmp_path / "heap.pgs", "--", ruby.stock, "-e",
             f"KEPT = 'k' * ({kept_mib} << 20); 'x' * 2**50", status=1,
             env={"PAGESCOPE_MEMORY_LIMIT": "2GiB"})
    check_no_culprit(tmp_path / "heap.pgs", "NoMemoryError")


def test_ruby_out_of_address_space_names_its_holder(ruby, tmp_path):
    capture = tmp_path / "heap.pgs"
    program = """
      KEPT = Array.new(200) { 'k' * 2**20 }
      mapped = File.read('/proc/self/statm').to_i * 4096
      Process.setrlimit(:AS, mapped + 400 * 2**20)
      loop { KEPT << 'k' * 2**27 }
    """
    ruby.run(PAGESCOPE, "run", "-o", capture, "--", ruby.stock, "-e", program, status=1)
    summary = report(capture)
    assert summary["ending"]["kind"] == "out_of_memory" and "limit" not in summary["ending"]
    assert summary["verdict"]["cause"] == "live"
    assert summary["verdict"]["holder"].startswith("KEPT")
