"""How long `snap` takes to read the ledger of a 4 GiB Ruby from outside."""
import time

from attach.targets import snap, target
from bench.figure import Figure
from support.process import PAGESCOPE, isolated_environment, run
from support.ruby import USUAL_RUBY, Ruby


def measure(folder, scale):
    ruby = Ruby.find(USUAL_RUBY, isolated_environment(folder))
    with target(ruby, folder, "idle", int(85_000_000 * scale)) as pid:
        start = time.perf_counter()
        run(PAGESCOPE, "snap", pid, cwd=folder)
        seconds = time.perf_counter() - start
        gib = snap(pid, folder)["ledger"]["rss"] / (1 << 30)
    yield Figure(f"ledger of {gib:.1f} GiB", "ms", 1000 * seconds, "a second", 1000, 1)
