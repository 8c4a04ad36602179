"""The page map of a 4 GiB heap of mixed types on Julia 1.12, beside what it promises."""
import shutil
from pathlib import Path

from bench.figure import Figure
from support.julia import Julia
from support.process import PAGESCOPE, ROOT, isolated_environment, run

HERE = Path(__file__)


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture, page = folder / "heap.pgs", folder / "heap.html"
    julia.run_fork(HERE.with_suffix(".jl"), int(scale * 2 ** 32), capture, timeout=900)
    run(PAGESCOPE, "map", capture, "-o", page)
    yield Figure("file", "MiB", page.stat().st_size / 2 ** 20, "promised", 20, 1)
    opened = run(ROOT / "scripts/with-node", "node", HERE.with_suffix(".mjs"),
                 shutil.which("chromium"), page)
    yield Figure("until interactive", "ms", float(opened.stdout), "promised", 2000, 1)
