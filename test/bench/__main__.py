"""Runs each module in topics/, whose `measure(folder, scale)` yields Figures, and prints a table.

Exits with 1 if a target is missed.
"""
import argparse
import importlib
import sys
import tempfile
from pathlib import Path

TOPICS = sorted(path.stem for path in Path(__file__).with_name("topics").glob("*.py"))
HEADINGS = ["figure", "measured", "peer", "ratio", "target", ""]


def print_table(rows):
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip(), flush=True)


def main():
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("only", nargs="?", choices=TOPICS)
    parser.add_argument("--scale", type=float, default=1, help="multiplies every workload's size")
    options = parser.parse_args()
    missed = False
    for topic in [options.only] if options.only else TOPICS:
        module = importlib.import_module(f"bench.topics.{topic}")
        print(f"\n{topic}: {module.__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            figures = list(module.measure(Path(folder), options.scale))
        print_table([HEADINGS, *(figure.cells() for figure in figures)])
        missed |= any(figure.missed for figure in figures)
    return int(missed)


sys.exit(main())
