"""The build's scripts, with stand-ins for the installers so that nothing is installed."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
TOOLS = "dirname env flock grep ln mkdir realpath rm sed".split()


class Machine:
    def __init__(self, root):
        self.root = root
        self.bin = root / "bin"
        self.runtimes = root / "my runtimes"
        self.bin.mkdir()
        for tool in TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))

    def add(self, name, body):
        program = self.bin / name
        program.write_text(f"#!/bin/sh\n{body}\n")
        program.chmod(0o755)
        return program

    def run(self, script, *arguments, **variables):
        return subprocess.run(
            [SCRIPTS / script, *arguments], capture_output=True, text=True, timeout=60,
            cwd=self.root, env={"PATH": self.bin, "RUNTIMES": self.runtimes, **variables})


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_runtime_is_installed_once_and_again_after_a_failure(machine):
    machine.add("conda", 'mkdir -p "$5/bin"; exit 1')
    assert machine.run("runtime", "ruby-3.4").returncode == 1
    machine.add("conda", 'mkdir -p "$5/bin"; echo "$@"')
    first, second = (machine.run("runtime", "ruby-3.4") for _ in range(2))
    assert first.stdout == second.stdout == f"{machine.runtimes}/ruby-3.4\n"
    assert "-c conda-forge ruby=3.4" in first.stderr and second.stderr == ""


def test_runtime_links_to_the_julia_that_juliaup_installs(machine):
    machine.add("juliaup", '[ "$*" = "add 1.10" ] && mkdir -p depot/bin')
    machine.add("julia", '[ "$1" = +1.10 ] && realpath depot/bin')
    assert Path(machine.run("runtime", "julia-1.10").stdout.strip()).samefile(
        machine.root / "depot")


def test_julia_comes_from_the_variable_then_the_path_else_the_ways_to_get_it(machine):
    nothing = machine.run("find-julia")
    assert nothing.returncode == 1
    assert "juliaup" in nothing.stderr and "make JULIA=" in nothing.stderr
    on_path, named = machine.add("julia", ""), machine.add("other", "")
    assert machine.run("find-julia").stdout == f"{on_path}\n"
    assert machine.run("find-julia", JULIA="bin/other").stdout == f"{named}\n"
    assert "JULIA=absent is not" in machine.run("find-julia", JULIA="absent").stderr


def test_only_missing_packages_are_installed_or_named(machine):
    (machine.root / "list").write_text("# comment\ng++\nremoved\nnew\n")
    machine.add("dpkg-query", "echo installed g++; echo config-files removed")
    machine.add("apt-get", 'echo "$@" >&2')
    machine.add("id", "echo 1000")
    refused = machine.run("install-packages", "list")
    assert refused.returncode == 1
    assert refused.stderr.endswith("sudo apt-get install --no-install-recommends removed new\n")
    machine.add("id", "echo 0")
    installed = machine.run("install-packages", "list")
    assert installed.returncode == 0
    assert installed.stderr.endswith("install --yes --no-install-recommends removed new\n")


@pytest.mark.parametrize("unit_tests, body, totals", [
    ('echo "<a><testcase/></a>" > "${2#*xml:}"', "pass", "2 passed, 0 failed"),
    ('echo "<a><testcase/></a>" > "${2#*xml:}"', "pytest.skip()", "1 passed, 1 failed"),
    ("exit 139", "pass", "1 passed, 1 failed"),
])
def test_totals_count_skips_and_crashes_as_failures(machine, unit_tests, body, totals):
    (machine.root / "test_one.py").write_text(f"import pytest\ndef test_one(): {body}\n")
    result = machine.run("run-tests", machine.add("unit-tests", unit_tests), "test_one.py")
    assert result.stdout.splitlines()[-1] == totals
    assert (result.returncode == 0) == totals.endswith(" 0 failed")
