"""`pagescope run` on programs that have no runtime, and on the launchers of those that do."""
import os
import shutil
import stat
import time

import pytest

from support.diagnosis import MIB, line_of
from support.native import PROGRAMS, owners, profile_command
from support.process import PAGESCOPE, complaints
from support.report import report
from support.service import has_snapshots, limited, snapshots, wait_until


@pytest.mark.parametrize("preload", ["", "libjemalloc.so.2"])
def test_a_cpp_container_is_seen_before_its_destructor_runs(native, tmp_path, preload):
    profiled = profile_command(native, tmp_path, native.build("catalogue.cpp"), options=["--sites"],
                               env={"LD_PRELOAD": preload})
    verdict = profiled.summary["verdict"]
    assert profiled.stdout == "caught\n" and profiled.summary["snapshot"]["trigger"] == "exit"
    assert verdict["holder"].startswith("shop::catalogue")
    assert verdict["site"]["line"] == line_of(PROGRAMS / "catalogue.cpp", "catalogue[id]")


def test_python_has_its_memory_at_the_peak(native, tmp_path):
    # The rest at the end is longer than the growth, so that a slow machine also sees a plateau.
    program = ("import time; began = time.monotonic();"
               "kept = [bytes([1]) * 100_000 for _ in range(2000)];"
               "time.sleep(2 + time.monotonic() - began)")
    profiled = profile_command(native, tmp_path, "/usr/bin/python3", "-c", program)
    peak = report(profiled.capture, "--snapshot", "peak")
    assert peak["verdict"]["cause"] == "native" and peak["verdict"]["bytes"] > 150 * MIB
    assert peak["native"]["unreferenced_bytes"] < MIB
    assert profiled.summary["peak"]["verdict"]["cause"] == "native"


def test_a_script_gives_the_name_to_the_program_that_it_starts(native, tmp_path):
    script = f"'{native.build('blocks.c')}' list 1000000 64; ls > /dev/null; exit 4"
    summary = profile_command(native, tmp_path, "bash", "-c", script, status=4).summary
    assert owners(summary)["kept in blocks"]["blocks"] == 1_000_000
    assert os.listdir(tmp_path) == ["heap.pgs"]


@pytest.mark.parametrize("options", [[], ["--sites"], ["--at", "every=50ms", "--at", "exit"]])
def test_a_launcher_never_takes_the_name_or_the_verdict_from_a_runtime(ruby, tmp_path, options):
    launcher = ("import subprocess, sys; big = bytes([1]) * (200 << 20);"
                "subprocess.run(sys.argv[1:])")
    profiled = profile_command(ruby, tmp_path, "sh", "-c", '"$@"; true', "sh", "/usr/bin/python3",
                               "-c", launcher, ruby.stock, "-e", "sleep 0.3", options=options)
    assert profiled.summary["runtime"]["name"] == "ruby"
    assert "ruby" in profiled.text and "Healthy" in profiled.text
    [aside] = set(tmp_path.iterdir()) - {profiled.capture}
    assert str(aside) in profiled.text


def test_a_launcher_does_not_stand_in_for_a_runtime_that_wrote_no_capture(ruby, tmp_path):
    result = ruby.run(PAGESCOPE, "run", "--at", "every=50ms", "--", "sh", "-c",
                      'RUBYOPT= "$0" -e "sleep 0.3"; true', ruby.stock, cwd=tmp_path)
    assert "no capture was written" in result.stderr and not os.listdir(tmp_path)


def test_a_percent_sign_in_the_folder_is_no_process_id(native, tmp_path):
    folder = tmp_path / "100%pure"
    folder.mkdir()
    native.run(PAGESCOPE, "run", "-o", "heap.pgs", "--", native.build("blocks.c"), "list", 1, 64,
               cwd=folder)
    assert os.listdir(folder) == ["heap.pgs"]


def test_a_static_program_runs_and_is_told_why_it_has_no_capture(native, tmp_path):
    program = native.build("planted.c", "-static")
    result = native.run(PAGESCOPE, "run", "--", program, 1, 0, cwd=tmp_path)
    assert "used=" in result.stdout and not os.listdir(tmp_path)
    assert "is linked statically" in complaints(result)[0]


def test_a_folder_on_the_path_is_not_taken_for_the_program(native, tmp_path):
    program = native.build("planted.c", "-static")
    (tmp_path / program.name).mkdir()
    result = native.run(PAGESCOPE, "run", "--", program.name, 1, 0, cwd=tmp_path,
                        env={"PATH": f"{tmp_path}:{program.parent}"})
    assert "is linked statically" in complaints(result)[0]


def test_a_setuid_program_runs_and_is_told_why_it_has_no_capture(native, tmp_path):
    command = ["/usr/bin/passwd", "--help"]  # it belongs to root
    if os.getuid() == 0:
        command = [shutil.copy("/usr/bin/id", tmp_path), "-u"]
        shutil.chown(command[0], "nobody")
        os.chmod(command[0], stat.S_ISUID | 0o755)
    result = native.run(PAGESCOPE, "run", "--", *command, cwd=tmp_path)
    assert result.stdout == native.run(*command).stdout
    assert "is setuid or setgid" in complaints(result)[0]


def test_a_program_with_a_home_made_malloc_is_left_alone(native, tmp_path):
    result = native.run(PAGESCOPE, "run", "--", native.build("own_malloc.c"), cwd=tmp_path)
    assert "Threads:\t1\n" in result.stdout and "its own malloc" in complaints(result)[0]


def test_timers_and_levels_need_no_collector(native, tmp_path):
    profiled = profile_command(native, tmp_path, native.build("blocks.c"), "list", 1_000_000, 64, 3,
                               options=["--at", "every=300ms", "--at", "rss=50MiB", "--at", "gc"])
    assert {each["trigger"] for each in snapshots(profiled.capture)} == {"every", "rss"}


def test_snap_finds_the_program_behind_its_script(native, tmp_path):
    script = f"'{native.build('blocks.c')}' list 100000 640 60; true"
    with limited(PAGESCOPE, "run", "--at", "signal", "--at", "rss=60MiB", "--", "sh", "-c", script,
                 cwd=tmp_path, env=native.environment) as process:
        wait_until(lambda: any(map(has_snapshots, tmp_path.iterdir())))
        time.sleep(1)  # that level is passed just before the last block is made
        native.run(PAGESCOPE, "snap", process.pid, "-o", tmp_path / "now.pgs")
    assert owners(report(tmp_path / "now.pgs"))["kept in blocks"]["blocks"] == 100_000
