"""The page map of a 4 GiB heap of mixed types on Julia 1.12, beside what it promises."""
import json
import shutil
import statistics

from bench.figure import Figure
from support.julia import Julia
from support.process import PAGESCOPE, ROOT, isolated_environment, run

PROGRAM = ROOT / "test/bench/programs/page_map"


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture, page = folder / "heap.pgs", folder / "heap.html"
    julia.run_fork(PROGRAM.with_suffix(".jl"), int(scale * 2 ** 32), capture, timeout=900)
    run(PAGESCOPE, "map", capture, "-o", page)
    yield Figure("file", "MiB", page.stat().st_size / 2 ** 20, "promised", 20, 1)
    times = json.loads(run(ROOT / "scripts/with-node", "node", PROGRAM.with_suffix(".mjs"),
                           shutil.which("chromium"), page).stdout)
    yield Figure("until interactive", "ms", times["opening"], "promised", 2000, 1)
    for step in "choice", "zoom":
        yield Figure(f"redraw after a {step}", "ms", statistics.median(times[step]), "promised",
                     100, 1)
