"""One walk over 10 million objects with all its recording, beside only reading their headers."""
import json

from bench.figure import Figure
from support.process import ROOT, run

TARGETS = {"dense": 1.3, "mixed": 2, "sparse": 1.3}


def measure(folder, scale):
    printed = run(ROOT / "build/page-walk", "--benchmark_format=json", "--benchmark_min_time=0.1",
                  "--benchmark_repetitions=15", "--benchmark_enable_random_interleaving=true")
    runs = [each for each in json.loads(printed.stdout)["benchmarks"]
            if each["run_type"] == "iteration"]

    def best_ms(name):
        return min(each["real_time"] for each in runs if each["name"] == name) / 1e6

    for shape, target in TARGETS.items():
        yield Figure(f"{shape}: walk", "ms", best_ms(f"{shape}/walk"),
                     "reading headers", best_ms(f"{shape}/read"), target)
        yield Figure(f"{shape}: without compressing and writing", "ms", best_ms(f"{shape}/pause"),
                     "reading headers", best_ms(f"{shape}/read"))
