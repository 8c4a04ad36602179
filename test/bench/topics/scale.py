"""The pause of a default snapshot of about 4 GiB, beside that of a tenth of the heap."""
from bench.figure import Figure, compare, in_turns
from bench.steered import MIB, heaps
from support.report import report, types

ORDERS = {"julia": 10_000_000, "ruby": 14_000_000, "java": 9_000_000}


def measure(folder, scale):
    (folder / "small").mkdir()
    for name, orders in ORDERS.items():
        with (heaps(folder)[name]("shop", orders * scale) as large,
              heaps(folder / "small")[name]("shop", orders * scale / 10) as small):
            pause, of_tenth = in_turns(*large.tools("holders"), *small.tools("holders"), rounds=3)
            collections = in_turns(*large.tools("collect"), *small.tools("collect"), rounds=3)
        summary = report(large.capture)
        [live] = [row["live"] for kind, row in types(summary).items() if kind.endswith("Order")
                  and row["live"] > 1000]
        assert live >= int(orders * scale)
        ledger = summary["ledger"]
        yield from compare(f"{name}: pause", pause, "a tenth", of_tenth, wall=11)
        yield Figure(f"{name}: its own full collection", "ms", collections[0].wall,
                     "a tenth", collections[1].wall)
        yield Figure(f"{name}: own memory", "MiB", ledger["facts"]["profiler_peak"] / MIB,
                     "RSS", ledger["rss"] / MIB, 0.03, 16)
