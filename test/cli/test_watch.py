"""`watch` follows a real capture, which these tests write again piece by piece."""
import contextlib
import fcntl
import os
import pty
import signal
import subprocess

import pytest

from support.julia import VERSIONS, Julia
from support.process import PAGESCOPE, TIMEOUT, complaints, run
from support.service import limited

PROGRAM = """
    using PageScope
    PageScope.enable(ARGS[1]; at=:exit)
    for _ in 1:3
        PageScope.snapshot(ARGS[1]; holders=false)
        println(filesize(ARGS[1]))
    end
    PageScope.disable()"""


@pytest.fixture(scope="module")
def stages(environment, tmp_path_factory):
    """A capture's bytes after each of three snapshots, and once closed."""
    path = tmp_path_factory.mktemp("watch") / "heap.pgs"
    sizes = Julia.find(VERSIONS[-1], environment).run_fork("-e", PROGRAM, path).stdout.split()
    whole = path.read_bytes()
    return [*(whole[:int(size)] for size in sizes), whole]


def writer(path, content):
    """Puts a locked file in place, as the size cap does."""
    draft = path.with_name("draft")
    file = open(draft, "wb", buffering=0)
    fcntl.flock(file, fcntl.LOCK_EX)
    file.write(content)
    draft.rename(path)
    return file


def test_a_pipe_gets_each_snapshot_once_from_before_the_file_to_its_end(stages, tmp_path):
    path = tmp_path / "a heap.pgs"
    with limited(PAGESCOPE, "watch", path) as watch:
        assert "waiting" in watch.stderr.readline()
        with writer(path, stages[0]) as first:
            lines = [watch.stdout.readline()]
            first.write(stages[1][len(stages[0]):])
            lines.append(watch.stdout.readline())
            second = writer(path, stages[2])
        with second:
            lines.append(watch.stdout.readline())
            second.write(stages[3][len(stages[2]):])
            assert watch.stdout.read() == ""
        assert watch.wait(TIMEOUT) == 0
        assert "closed with 3 snapshots" in watch.stderr.read()
    assert all("RSS" in line and "waste" in line and "\x1b" not in line for line in lines)
    assert lines == run(PAGESCOPE, "watch", path).stdout.splitlines(keepends=True)


def test_it_ends_when_the_writer_dies(stages, tmp_path):
    path = tmp_path / "heap.pgs"
    with writer(path, stages[1][:-5]) as file, limited(PAGESCOPE, "watch", path) as watch:
        assert "RSS" in watch.stdout.readline()
        fcntl.flock(file, fcntl.LOCK_UN)
        assert (watch.stdout.read(), watch.wait(TIMEOUT)) == ("", 0)
        assert "nothing is writing it" in watch.stderr.read()


def test_ctrl_c_ends_it_cleanly(stages, tmp_path):
    path = tmp_path / "heap.pgs"
    with writer(path, stages[0]), limited(PAGESCOPE, "watch", path) as watch:
        assert "RSS" in watch.stdout.readline()
        watch.send_signal(signal.SIGINT)
        assert (watch.wait(TIMEOUT), watch.stderr.read()) == (0, "")


def test_a_terminal_gets_the_report_of_the_newest_snapshot(stages, tmp_path):
    path = tmp_path / "heap.pgs"
    path.write_bytes(stages[-1])
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(["timeout", str(TIMEOUT), PAGESCOPE, "watch", path], stdout=theirs,
                          env={"NO_COLOR": "1"}) as watch:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    assert watch.returncode == 0
    newest = run(PAGESCOPE, "report", path, "--snapshot", 2).stdout
    assert shown.decode().replace("\r\n", "\n") == "\x1b[H\x1b[2J" + newest


@pytest.mark.parametrize("name, cause", [("notes.txt", "not a pagescope capture"),
                                         ("missing/heap.pgs", "no such file"), (".", "a folder")])
def test_what_cannot_be_watched_exits_2(tmp_path, name, cause):
    (tmp_path / "notes.txt").write_text("some notes")
    [line] = complaints(run(PAGESCOPE, "watch", tmp_path / name, status=2))
    assert cause in line
