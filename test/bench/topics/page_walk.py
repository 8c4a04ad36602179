"""One walk over 10 million objects with all its recording, beside only reading their headers."""
import json

from bench.figure import Cost, Figure, compare, medians_of
from support.process import ROOT, run

TARGETS = {"dense": (1.2, 1.3), "mixed": (1.5, 2), "sparse": (1.2, 1.3)}


def measure(folder, scale):
    printed = run(ROOT / "build/page-walk", "--benchmark_format=json", "--benchmark_min_time=0.1",
                  "--benchmark_repetitions=15", "--benchmark_enable_random_interleaving=true")
    runs = [each for each in json.loads(printed.stdout)["benchmarks"]
            if each["run_type"] == "iteration"]

    def cost_of(name):
        return medians_of([Cost(each["real_time"] / 1e6, each["cpu_time"] / 1e6)
                           for each in runs if each["name"] == name])

    for shape, (when_stopped, in_all) in TARGETS.items():
        reading = cost_of(f"{shape}/read")
        yield from compare(f"{shape}: with the world stopped", cost_of(f"{shape}/pause"),
                           "reading headers", reading, wall=when_stopped)
        yield Figure(f"{shape}: with compressing and writing", "ms", cost_of(f"{shape}/walk").wall,
                     "reading headers", reading.wall, in_all)
