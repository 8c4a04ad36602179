"""The page map in a real browser."""
import json
import shutil

from support.process import PAGESCOPE, ROOT, run

PROGRAMS = {"chromium": "chromium", "firefox": "firefox-esr"}


def draw(folder, name, *captures):
    run(PAGESCOPE, "map", *captures, "-o", name, cwd=folder)


def browse(visits, folder, browser="chromium", only=()):
    """Makes each visit that test/html/visits/VISITS.mjs exports, to the maps in the folder.

    Returns a function from a visit's name to what it saw. That fails if the page had an error.
    """
    program = shutil.which(PROGRAMS[browser])
    assert program, f"{PROGRAMS[browser]} is not installed"
    results = json.loads(run(ROOT / "scripts/with-node", "node", ROOT / "test/html/browse.mjs",
                             browser, program, folder, visits, *only, timeout=400).stdout)

    def seen(name):
        assert results[name]["errors"] == []
        return results[name]["seen"]
    return seen
