"""An installed pagescope does its job for a user who has nothing else of ours."""
import re
import shutil
from pathlib import Path

import pytest

from support.java import G1
from support.process import ROOT, run
from support.report import types
from support.stranger import Stranger

# The command, and the cause, type and count that its report must give.
SPARSE_JULIA = (["julia", "examples/sparse_survivors.jl"], "fragmentation", "Main.Order", 30_000)
JOBS = {
    "julia-1.10": SPARSE_JULIA,
    "julia-1.12": SPARSE_JULIA,
    "ruby": (["ruby", "examples/sparse_survivors.rb"], "fragmentation", "Order", 20_000),
    "java": (["java", *G1, "-cp", "examples", "Humongous"], "humongous", None, None),
}


def check_job(name, program, prefix, public):
    command, cause, culprit, count = JOBS[name]
    user = Stranger.arrive(public, program, prefix)
    if name == "java":
        run(program.with_name("javac"), user.home / "examples/Humongous.java")
    result = user.run("pagescope", "run", "-o", "my heap.pgs", "--", *command,
                      env={"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": user.home / "loader"})
    assert "profiling is off" not in result.stderr
    assert (user.home / "my heap.pgs").stat().st_uid != 0
    summary = user.report("my heap.pgs")
    assert summary["verdict"]["cause"] == cause
    assert summary["verdict"]["bytes"] > 100 << 20
    if culprit:
        assert types(summary)[culprit]["live"] == count
        assert f"Fragmentation: {count:,} {culprit}" in result.stderr

    # The loader's log covers every process. Julia has an LLVM of its own.
    log = "".join(path.read_text() for path in user.home.glob("loader.*"))
    loaded = {Path(path).resolve() for path in re.findall(r"calling init: (/.*)", log)}
    assert any(path.is_relative_to(prefix) for path in loaded)
    assert not [path for path in loaded if path.is_relative_to(ROOT)]
    assert not [path for path in loaded if re.search("LLVM|clang", path.name)
                and not path.is_relative_to(program.parents[1])]


@pytest.mark.parametrize("name", JOBS)
def test_the_tarball_finds_the_cause(name, runtime, unpacked, public):
    check_job(name, runtime(name), unpacked, public)


def test_rubys_api_works_from_the_tarball(runtime, unpacked, public):
    user = Stranger.arrive(public, runtime("ruby"))
    result = user.run("ruby", "-I", unpacked / "lib/pagescope/ruby", "-rpagescope",
                      "-e", "puts PageScope.report")
    assert "Where the memory is" in result.stdout


def commit_all(folder):
    for words in (["init"], ["add", "."], ["commit", "--message=Start"]):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words,
            cwd=folder)


@pytest.mark.parametrize("name", [pytest.param("julia-1.10", marks=pytest.mark.long), "julia-1.12"])
def test_pkg_add_gives_a_package_that_finds_the_installed_library(name, runtime, unpacked, public):
    user = Stranger.arrive(public, runtime(name))
    repository = user.home / "repository"
    shutil.copytree(ROOT / "gc/julia/PageScope", repository / "gc/julia/PageScope")
    commit_all(repository)
    # Pkg would download a registry if there were none.
    registry = user.home / ".julia/registries/Empty/Registry.toml"
    registry.parent.mkdir(parents=True)
    registry.write_text('name = "Empty"\nuuid = "6f1c0d52-8a57-4c0e-9d43-27b1e5a90c11"\n'
                        "[packages]\n")
    user.give(user.home)
    user.run("julia", "-e", 'using Pkg; Pkg.add(url=ARGS[1], subdir="gc/julia/PageScope")',
             repository.as_uri(), env={"JULIA_PKG_OFFLINE": "true", "JULIA_PKG_SERVER": ""})
    shutil.rmtree(repository)

    refusal = user.run("julia", "-e", "using PageScope", status=1).stderr
    assert "not on the PATH. Install pagescope" in refusal

    (user.home / "bin/pagescope").symlink_to(unpacked / "bin/pagescope")
    result = user.run("julia", "-e", """
        using PageScope
        mutable struct Kept; id::Int; end
        const KEPT = Kept.(1:54_321)
        PageScope.snapshot("heap.pgs")
        show(PageScope.report())""")
    assert "Where the memory is" in result.stdout
    summary = user.report("heap.pgs")
    assert types(summary)["Main.Kept"]["live"] == 54_321


@pytest.fixture(scope="module")
def from_deleted_clone(public, packages, version):
    """The prefix of each way to install. They are made from the last commit."""
    clone, runtimes = public / "my clone", public / "no runtimes"
    run("git", "clone", ROOT.as_uri(), clone)
    if (ROOT / "Make.user").exists():
        shutil.copy(ROOT / "Make.user", clone)
    prefixes = {way: public / f"by {way}" for way in ("make install", "tarball", "deb")}
    run("make", "install", "dist", f"PREFIX={prefixes['make install']}", "JULIA=/no/julia",
        f"RUNTIMES={runtimes}", cwd=clone, timeout=1800)
    assert not runtimes.exists() and not (clone / "usr/bin/julia").exists()
    tarball, deb = packages(clone)
    prefixes["tarball"].mkdir()
    run("tar", "-xpf", tarball, "-C", prefixes["tarball"], "--strip-components=1")
    run("dpkg-deb", "--extract", deb, prefixes["deb"])
    shutil.rmtree(clone)
    return {**prefixes, "deb": prefixes["deb"] / "usr"}


@pytest.mark.long
@pytest.mark.parametrize("name", JOBS)
@pytest.mark.parametrize("way", ["make install", "tarball", "deb"])
def test_what_a_deleted_clone_made_finds_the_cause(way, name, runtime, from_deleted_clone, public):
    check_job(name, runtime(name), from_deleted_clone[way], public)
