"""What a packager relies on."""
import json
import os
import shutil

from support.process import ROOT, run


def make(*arguments, cwd=ROOT, env=None):
    return run("make", *arguments, cwd=cwd, env={**os.environ, "MAKEFLAGS": "", **(env or {})})


def test_a_dry_run_installs_nothing_and_keeps_our_flags_beside_the_packagers(tmp_path):
    spy = tmp_path / "dpkg-query"  # the first thing that installing runs
    spy.write_text(f"#!/bin/sh\ntouch '{tmp_path}/asked'\nexit 1\n")
    spy.chmod(0o755)
    plan = make("-n", f"BUILD={tmp_path}/build", "CPPFLAGS=-DPACKAGER", "LDFLAGS=-Wl,-z,relro",
                env={"PATH": f"{tmp_path}:{os.environ['PATH']}", "WERROR": ""}).stdout
    assert list(tmp_path.iterdir()) == [spy]
    [assets] = [line for line in plan.splitlines() if "-c src/html/assets.cpp" in line]
    assert all(flag in assets for flag in ("-Isrc", "-DPAGESCOPE_CHART_JS", "-DPACKAGER"))
    assert "-Werror" not in plan and "-soname=libpagescope-hotspot.so" in plan


def test_the_listed_commands_compile(tmp_path):
    for name in ("Makefile", "Make.inc"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("gc", "src", "scripts"):
        shutil.copytree(ROOT / name, tmp_path / name)
    make("compile_commands.json", "INSTALL_PACKAGES=no", cwd=tmp_path)
    entries = {entry["file"]: entry
               for entry in json.loads((tmp_path / "compile_commands.json").read_text())}
    assert {str(path.relative_to(ROOT)) for path in ROOT.glob("src/**/*.cpp")} <= set(entries)
    entry = entries["gc/hotspot/agent.cpp"]
    run(*entry["arguments"], "-fsyntax-only", cwd=entry["directory"])
