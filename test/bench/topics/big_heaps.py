"""The default run, with its snapshot at exit and its report, of programs that only grow."""
from bench.figure import compare, in_turns
from bench.runs import cost_of_run, profiled
from bench.steered import PROGRAMS
from support.java import Java
from support.julia import Julia
from support.process import isolated_environment
from support.report import report
from support.ruby import USUAL_RUBY, Ruby


def measure(folder, scale):
    environment, capture = isolated_environment(folder), folder / "heap.pgs"
    julia, ruby = Julia.find("1.12", environment), Ruby.find(USUAL_RUBY, environment)
    java = Java.find(21, environment).with_classes(folder, [PROGRAMS / "BigHeap.java"])
    for name, runtime, arguments, orders in [
            ("julia", julia, [PROGRAMS / "big_heap.jl"], 3_000_000),
            ("ruby", ruby, [PROGRAMS / "big_heap.rb"], 4_500_000),
            ("java", java, ["-XX:+UseG1GC", "-Xmx5g", "BigHeap"], 4_000_000)]:
        command = [runtime.stock, *arguments, int(orders * scale)]
        ours, plain = in_turns(lambda: cost_of_run(runtime, *profiled(capture), *command),
                               lambda: cost_of_run(runtime, *command), rounds=3)
        summary = report(capture)
        assert "ORDERS" in summary["retained"][0]["path"]
        yield from compare(f"{name}, {summary['ledger']['rss'] / 2**30:.1f} GiB", ours,
                           "unprofiled", plain, cpu=1.5)
