"""The walk and the trace of a default snapshot on all cores, beside the same on one."""
from bench.figure import compare, in_turns, minus
from bench.steered import heaps

ORDERS = 1_500_000
SPEED_UP = 1.6
ROUNDS = 11  # Julia's figures are differences of larger times


def measure(folder, scale):
    for name in ("julia", "java"):
        with heaps(folder)[name]("shop", ORDERS * scale) as heap:
            def on_one_core():
                with heap.program.on_one_core():
                    return heap.cost("holders")

            one, every, collection = in_turns(on_one_core, *heap.tools("holders", "collect"),
                                              rounds=ROUNDS)
        if name == "julia":  # whose snapshot includes a collection, on one thread
            one, every = minus(one, collection), minus(every, collection)
        yield from compare(name, every, "one core", one, wall=1 / SPEED_UP)
