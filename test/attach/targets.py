"""Programs that were not started under pagescope, and must end as if it had never looked."""
import contextlib
from pathlib import Path

from support.process import PAGESCOPE, run
from support.report import report, types
from support.service import limited

PROGRAMS = Path(__file__).parent / "programs"
ORDERS = 1234


def command_for(runtime):
    if hasattr(runtime, "build"):
        return [runtime.build(str(PROGRAMS / "target.c"))]
    return [runtime.stock, PROGRAMS / ("target.jl" if hasattr(runtime, "fork") else "target.rb")]


@contextlib.contextmanager
def unharmed(command, folder, environment):
    with limited(*command, cwd=folder, env=environment) as process:
        assert process.stdout.readline() == "ready\n", process.stderr.read()
        yield process.pid
        (folder / "stop").touch()
        assert (*process.communicate(timeout=60), process.returncode) == ("done\n", "", 3)


def target(runtime, folder, *arguments):
    return unharmed([*command_for(runtime), *arguments], folder, runtime.environment)


def snap(pid, folder, *options):
    run(PAGESCOPE, "snap", pid, "-o", folder / "now.pgs", *options, cwd=folder)
    return report(folder / "now.pgs")


def check_orders(summary):
    [orders] = [row for name, row in types(summary).items() if name in ("Order", "Main.Order")]
    assert [(row["path"].split(".")[-1], row["live"]) for row in orders["holders"]] == [
        ("KEPT", ORDERS)]
