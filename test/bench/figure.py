"""What a benchmark topic yields, and how it measures."""
import statistics
from dataclasses import dataclass

ROUNDS = 5


class Median(float):
    """The middle of several rounds. Its `spread` is half the range of their middle half."""

    def __new__(cls, rounds):
        rounds = list(rounds)
        self = super().__new__(cls, statistics.median(rounds))
        low, _, high = statistics.quantiles(rounds * (1 + (len(rounds) == 1)), method="inclusive")
        self.spread = (high - low) / 2
        return self


def in_turns(*tools, rounds=ROUNDS):
    """Calls each tool equally often, in turns. Each returns a figure, or a tuple of them."""
    results = [[] for _ in tools]
    for number in range(rounds):
        for index in range(len(tools))[::-1 if number % 2 else 1]:
            results[index].append(tools[index]())
    return [tuple(map(Median, zip(*each))) if isinstance(each[0], tuple) else Median(each)
            for each in results]


def spread_of(value):
    return getattr(value, "spread", 0)


@dataclass(frozen=True)
class Figure:
    """Our value beside a peer's from the same run. Lower is better."""

    name: str
    unit: str
    value: float
    peer_name: str
    peer: float
    target: float | None = None  # the highest ratio allowed
    allowance: float = 0  # on top of the target, in the figure's unit

    @property
    def excess(self):
        return self.value - self.target * self.peer - self.allowance

    @property
    def verdict(self):
        if self.target is None:
            return ""
        if abs(self.excess) < spread_of(self.value) + self.target * spread_of(self.peer):
            return "within noise"
        return "missed" if self.excess > 0 else "met"

    @property
    def missed(self):
        return self.verdict == "missed"

    def shown(self, value):
        spread = f" ± {value.spread:,.1f}" if isinstance(value, Median) else ""
        return f"{value:,.1f}{spread} {self.unit}"

    def cells(self):
        allowance = f" + {self.allowance:g} {self.unit}" if self.allowance else ""
        return [self.name, self.shown(self.value), f"{self.shown(self.peer)} ({self.peer_name})",
                f"{self.value / self.peer:.4g}",
                "" if self.target is None else f"{self.target:g}{allowance}", self.verdict]
