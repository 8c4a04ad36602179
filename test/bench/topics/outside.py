"""How long `snap` takes to read the ledger of a 4 GiB Ruby from outside."""
from attach.targets import snap, target
from bench.figure import Figure, in_turns
from bench.runs import cost_of_run
from support.process import PAGESCOPE, isolated_environment
from support.ruby import USUAL_RUBY, Ruby


def measure(folder, scale):
    ruby = Ruby.find(USUAL_RUBY, isolated_environment(folder))
    with target(ruby, folder, "idle", int(85_000_000 * scale)) as pid:
        [cost] = in_turns(lambda: cost_of_run(ruby, PAGESCOPE, "snap", pid, cwd=folder))
        gib = snap(pid, folder)["ledger"]["rss"] / (1 << 30)
    yield Figure(f"ledger of {gib:.1f} GiB", "ms", cost.wall, "a second", 1000, 1)
