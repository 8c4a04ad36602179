"""`pagescope report` on many copies of the capture of an idle Julia."""
import shutil

from bench.cost import cpu_ms, peak_mib
from bench.figure import Figure, in_turns
from support.julia import Julia
from support.process import PAGESCOPE, isolated_environment
from support.report import report


def measure(folder, scale):
    julia = Julia.find("1.12", isolated_environment(folder))
    capture = folder / "one.pgs"
    julia.run(PAGESCOPE, "run", "-o", capture, "--", julia.stock, "-e", "1")
    few = max(2, round(50 * scale))
    files = [shutil.copy(capture, folder / f"{number}.pgs") for number in range(10 * few)]
    assert report(*files)["processes"] == len(files)
    time, time_of_few = in_turns(lambda: cpu_ms("report", *files),
                                 lambda: cpu_ms("report", *files[:few]))
    yield Figure(f"CPU time for {len(files)}", "ms", time, f"{few} captures", time_of_few, 11)
    yield Figure(f"memory for {len(files)}", "MiB", peak_mib("report", *files),
                 "one capture", peak_mib("report", capture), target=2)
