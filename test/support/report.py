"""Reads captures as a script would: through `pagescope report --json`."""
import json

from support.process import PAGESCOPE, run


def report(capture, *options):
    """`options` may start with more captures, to merge."""
    return json.loads(run(PAGESCOPE, "report", capture, "--json", "--top", 0, *options).stdout)


def types(summary):
    return {entry["name"]: entry for entry in summary["types"]}


def counts(summary, prefix=""):
    """(live, garbage) of each type whose name starts with `prefix`."""
    return {entry["name"]: (entry["live"], entry["garbage"])
            for entry in summary["types"] if entry["name"].startswith(prefix)}


def total(summary, key):
    return sum(entry[key] for entry in summary["types"])
