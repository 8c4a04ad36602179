"""Compares the output that a page shows with the real one."""
import re

UNITS = {"B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
SIZE = r"[\d.]+ (?:B|KiB|MiB|GiB)"
FIGURE = re.compile(rf"([+-]?{SIZE}|\d+(?:,\d\d\d)+)")
# These depend on the machine, on chance, or on which Julia the fork is of.
VARYING = re.compile(rf"pid \d+|snapshot \d+ \(0 to \d+\)|RSS {SIZE}|^julia [\d.]+", re.MULTILINE)


def plain(text):
    return " ".join(VARYING.sub("*", re.sub("[█-▏]", "", text)).split())


def is_near(shown, real):
    """Counts may differ by 2%, and sizes by 5% or their last digit. Other numbers are text."""
    def value(figure):
        number, _, unit = figure.partition(" ")
        return float(number.replace(",", "")) * UNITS.get(unit, 1)

    last_digit = UNITS.get(shown.split()[-1], 1) / (10 if "." in shown else 1)
    slack = max(0.05 * abs(value(shown)), last_digit) if " " in shown else 0.02 * value(shown)
    return (" " in shown) == (" " in real) and abs(value(shown) - value(real)) <= slack


def first_missing_line(shown, real):
    """Lines must come in order, and one right after the other unless a `…` is between them."""
    rest, may_skip = plain(real), True
    for line in filter(None, map(plain, shown.splitlines())):
        if line == "…":
            may_skip = True
            continue
        pieces = FIGURE.split(line)
        pattern = FIGURE.pattern.join(map(re.escape, pieces[::2]))
        found = next((match for match in re.finditer(pattern, rest)
                      if all(map(is_near, pieces[1::2], match.groups()))), None)
        if not found or (found.start() > 1 and not may_skip):
            return line
        rest, may_skip = rest[found.end():], False
    return None
