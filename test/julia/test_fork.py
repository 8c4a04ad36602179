"""The fork is the Julia that it was made from."""
import re
from pathlib import Path

import pytest

from support.julia import PROGRAMS, facts


@pytest.fixture(scope="module")
def identities(julia, tmp_path_factory):
    # A depot of its own shows whether anything is precompiled.
    env = {"HOME": tmp_path_factory.mktemp("home")}
    command = ["-O0", "--threads=2", PROGRAMS / "identity.jl"]
    return (facts(julia.run(julia.stock, *command, env=env)),
            facts(julia.run_fork(*command, "workers", env=env)))


@pytest.mark.parametrize(
    "fact", ["version", "image", "stdlib", "threads", "load path", "environment", "numbers"])
def test_the_fork_equals_stock(identities, fact):
    stock, fork = identities
    assert fork[fact] == stock[fact]


def test_standard_libraries_are_not_precompiled_again(identities):
    assert identities[1]["compiled"] == identities[0]["compiled"] == "false"


def test_workers_use_the_fork(julia, identities):
    assert Path(identities[1]["worker"]) == julia.fork.resolve()


def test_the_fork_writes_nothing_unless_asked(julia, tmp_path):
    result = julia.run_fork("-e", "using PageScope; print(PageScope.isenabled())", cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("false", "")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.long
@pytest.mark.parametrize("suite", ["gc", "threads"])
def test_julias_own_tests_give_the_same_results(julia, suite, tmp_path):
    def outcome(program):
        result = julia.run(program, julia.stock.parents[1] / "share/julia/test/runtests.jl",
                           "--seed=1", suite, cwd=tmp_path, status=None, timeout=3600)
        totals = re.search(r"^\s*Overall\s*\|([\d ]+?)\s+\S+s$", result.stdout, re.MULTILINE)
        assert totals, result.stdout + result.stderr
        return result.returncode, totals[1].split()

    assert outcome(julia.fork) == outcome(julia.stock)
