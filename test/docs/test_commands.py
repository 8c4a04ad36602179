"""Runs every page from top to bottom, as a reader would."""
import contextlib
import shutil

import pytest

from docs.exceptions import NOT_RUN
from docs.manual import PAGES, blocks
from docs.shown_output import first_missing_line
from support.java import G1
from support.process import ROOT, run, started

TUTORIAL = "doc/tutorial.md"
INTERPRETERS = {"julia": ["usr/bin/julia", "-e"],
                "ruby": ["ruby", "-Iusr/lib/pagescope/ruby", "-e"]}
RUNNING = {
    "JVM_PID": ["java", *G1, "-jar", "app.jar", "wait"],
    "PID": ["pagescope", "run", "--at", "signal", "--",
            "ruby", "-e", "puts :ready; $>.flush; gets"],
}


def recipe_of_make_run():
    """Make itself could rebuild what other tests are using."""
    recipe = (ROOT / "scripts/run.mk").read_text().partition("\t")[2]
    return recipe.replace("$(BUILD)", ".")


def run_block(block, **options):
    """What it printed."""
    if block.label == "sh":
        results = [run("bash", "-eo", "pipefail", "-c",
                       recipe_of_make_run() if command == "make run" else command,
                       status=status, **options)
                   for command, status in block.commands() if command not in NOT_RUN]
    else:
        code = "\n".join(line for line, _ in block.commands() if line not in NOT_RUN)
        results = [run(*INTERPRETERS[block.label], code, **options)]
    printed = "".join(result.stdout + result.stderr for result in results)
    assert "no capture was written" not in printed and "no report" not in printed, printed
    return printed


def follow(page, folder, shell):
    for name in "doc", "gc", "src", "usr", "LICENSE", "Make.inc":
        (folder / name).symlink_to(ROOT / name)
    variables, printed = dict(shell), ""
    with contextlib.ExitStack() as processes:
        for name, command in RUNNING.items():
            if any(f"${name}" in block.text for block in blocks(page)):
                process = processes.enter_context(started(*command, env=shell, cwd=folder))
                assert process.stdout.readline() == "ready\n"
                variables[name] = process.pid
        for block in blocks(page):
            if block.label in ("sh", *INTERPRETERS):
                printed = run_block(block, env=variables, cwd=folder)
            elif block.label == "output":
                missing = first_missing_line(block.text, printed)
                assert not missing, f"{page} shows\n{missing}\nbut the output is\n{printed}"


@pytest.fixture(scope="module")
def tutorial(shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    follow(TUTORIAL, folder, shell)
    return folder


def test_the_tutorial_goes_as_shown(tutorial):
    assert (tutorial / "before.html").stat().st_size > 0


@pytest.mark.parametrize("page", [page for page in PAGES if page != TUTORIAL and blocks(page)])
def test_a_page_goes_as_shown(page, tutorial, own_programs, shell, tmp_path):
    shutil.copytree(own_programs, tmp_path, dirs_exist_ok=True)
    for capture, copy in ("before", "before"), ("after", "after"), ("before", "heap"):
        shutil.copy(tutorial / f"{capture}.pgs", tmp_path / f"{copy}.pgs")
    follow(page, tmp_path, shell)


@pytest.mark.parametrize("shown, missing", [
    ("30,000 A (274 MiB)\nat a.jl:8\n…\nend", None),
    ("20,000 A (274 MiB)", "20,000 A (274 MiB)"),
    ("30,000 A (200 MiB)", "30,000 A (200 MiB)"),
    ("30,000 B (274 MiB)", "30,000 B (274 MiB)"),
    ("at a.jl:9", "at a.jl:9"),
    ("at a.jl:8\nend", "end"),
    ("end\n…\nat a.jl:8", "at a.jl:8"),
])
def test_output_that_is_out_of_date_is_noticed(shown, missing):
    assert first_missing_line(shown, "30,001 A (276 MiB) ██▍\n  at  a.jl:8\nmore\nend") == missing
