"""No command destroys a file, or leaves half of one."""
import shutil
import signal
import stat
import time
from pathlib import Path

import pytest

from support.container import capture, chunk, page, snapshot
from support.process import PAGESCOPE, ROOT, complaints, run, started

FROZEN = ROOT / "test/frozen/ruby-v1.pgs"
FORMATS = ["pprof", "collapsed", "firefox", "julia-json", "csv"]
WRITERS = [*(f"export heap.pgs --format {name}" for name in FORMATS), "map heap.pgs"]
OTHER_PLACES = [f"export {FROZEN.name} heap.pgs --format csv", f"map {FROZEN.name} heap.pgs@1"]


@pytest.fixture
def folder(tmp_path):
    shutil.copy(FROZEN, tmp_path)
    shutil.copy(FROZEN, tmp_path / "heap.pgs")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("words", WRITERS + OTHER_PLACES)
def test_an_input_is_refused_as_the_output_by_any_name(folder, words):
    (folder / "soft.svg").symlink_to("heap.pgs")
    (folder / "hard").hardlink_to(folder / "heap.pgs")
    before = contents(folder)
    soft = "soft.svg" if words in WRITERS else "heap.pgs"  # an SVG shows one capture
    for output in [folder / "heap.pgs", soft, "hard", "-", "/dev/stdout"]:
        result = run("sh", "-c", '"$@" >>heap.pgs', "sh", PAGESCOPE, *words.split(), "-o", output,
                     cwd=folder, status=2)
        assert "is the capture being read" in complaints(result)[-1]
    assert contents(folder) == before


@pytest.mark.parametrize("words", WRITERS)
def test_another_capture_is_refused_as_the_output(folder, words):
    before = contents(folder)
    result = run(PAGESCOPE, *words.split(), "-o", FROZEN.name, cwd=folder, status=2)
    assert "is a capture, which would be lost" in complaints(result)[-1]
    assert contents(folder) == before


@pytest.mark.parametrize("words", WRITERS)
def test_a_write_that_fails_leaves_the_old_file(folder, words):
    (folder / "out").write_text("earlier")
    before = contents(folder)
    result = run("env", "--ignore-signal=XFSZ", "prlimit", "--fsize=100", PAGESCOPE, *words.split(),
                 "-o", "out", cwd=folder, status=2)
    assert "cannot write out: File too large" in result.stderr
    assert contents(folder) == before


def has_begun_to_write(process):
    fields = Path(f"/proc/{process.pid}/io").read_text().split()
    return int(fields[fields.index("wchar:") + 1]) > 0


def test_a_killed_export_leaves_the_old_file_and_no_draft(tmp_path):
    billion_objects = page(2**27, 0, 8, 0, 1, 2**24) * 64
    (tmp_path / "heap.pgs").write_bytes(capture(snapshot(chunk(5, 1, billion_objects))))
    (tmp_path / "out").write_text("earlier")
    before = contents(tmp_path)
    with started(PAGESCOPE, "export", "heap.pgs", "--format", "julia-json", "-o", "out",
                 cwd=tmp_path) as process:
        deadline = time.monotonic() + 30
        while not has_begun_to_write(process):
            assert time.monotonic() < deadline
            time.sleep(0.001)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert contents(tmp_path) == before


def test_a_link_stays_and_a_replaced_file_keeps_its_mode(folder):
    link, target = folder / "link", folder / "target"
    link.symlink_to("target")
    for mode in [0o644, 0o600]:
        run("sh", "-c", 'umask 022; "$@"', "sh", PAGESCOPE, *WRITERS[1].split(), "-o", link,
            cwd=folder)
        assert link.is_symlink() and "Order" in target.read_text()
        assert stat.S_IMODE(target.stat().st_mode) == mode
        target.chmod(0o600)
