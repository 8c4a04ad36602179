"""`pagescope report` on many copies of the capture of an idle Julia."""
import json
import shutil

from bench.figure import Figure
from support.julia import Julia
from support.process import PAGESCOPE, isolated_environment, run


def cost_of_merging(files):
    """CPU seconds, and peak RSS in MiB."""
    result = run("time", "-f", "%U %S %M", PAGESCOPE, "report", "--json", *files)
    assert json.loads(result.stdout)["processes"] == len(files)
    user, system, kibibytes = map(float, result.stderr.split()[-3:])
    return user + system, kibibytes / 1024


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture = folder / "one.pgs"
    julia.run(PAGESCOPE, "run", "-o", capture, "--", julia.stock, "-e", "1")
    few = max(2, round(50 * scale))
    files = [shutil.copy(capture, folder / f"{number}.pgs") for number in range(10 * few)]
    _, memory_of_one = cost_of_merging(files[:1])
    time_of_few, _ = cost_of_merging(files[:few])
    time, memory = cost_of_merging(files)
    yield Figure(f"time for {len(files)}", "s", time, f"{few} captures", time_of_few, target=11)
    yield Figure(f"memory for {len(files)}", "MiB", memory, "one capture", memory_of_one, target=2)
