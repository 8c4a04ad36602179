"""What a benchmark topic yields, and how it measures."""
import operator
import statistics
from dataclasses import dataclass
from typing import NamedTuple

ROUNDS = 5


class Cost(NamedTuple):
    """In milliseconds. The CPU is that of all threads, in the kernel too."""

    wall: float
    cpu: float


class Median(float):
    """The middle of several `rounds`. Its `spread` is half the range of their middle half."""

    def __new__(cls, rounds):
        rounds = list(rounds)
        self = super().__new__(cls, statistics.median(rounds))
        low, _, high = statistics.quantiles(rounds * (1 + (len(rounds) == 1)), method="inclusive")
        self.rounds, self.spread = rounds, (high - low) / 2
        return self


def medians_of(rounds):
    """Each round is a figure, a Cost or a tuple of figures."""
    if not isinstance(rounds[0], tuple):
        return Median(rounds)
    medians = tuple(map(Median, zip(*rounds)))
    return Cost(*medians) if isinstance(rounds[0], Cost) else medians


def in_turns(*tools, rounds=ROUNDS):
    """Calls each tool equally often, in turns, and gives the medians of what each returned."""
    results = [[] for _ in tools]
    for number in range(rounds):
        for index in range(len(tools))[::-1 if number % 2 else 1]:
            results[index].append(tools[index]())
    return [medians_of(each) for each in results]


def minus(cost, base):
    """Round by round."""
    return Cost(*(Median(map(operator.sub, own.rounds, other.rounds))
                  for own, other in zip(cost, base)))


def paired(cost, peer):
    """As if the peer had had its median in every round, so that drift drops out of the spread."""
    def scaled(own, other):
        median = Median(mine * other / theirs for mine, theirs in zip(own.rounds, other.rounds))
        median.is_paired = True
        return median

    return Cost(*map(scaled, cost, peer))


def joined(costs):
    """All their rounds as one series."""
    return Cost(*(Median(each for median in medians for each in median.rounds)
                  for medians in zip(*costs)))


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
        drift = 0 if getattr(self.value, "is_paired", False) else spread_of(self.peer)
        if abs(self.excess) < spread_of(self.value) + self.target * drift:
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
                f"{self.value / self.peer:.4g}" if self.peer else "",
                "" if self.target is None else f"{self.target:g}{allowance}", self.verdict]


def compare(name, cost, peer_name, peer, wall=None, cpu=None):
    """Two Costs as two Figures. `wall` and `cpu` are their targets."""
    yield Figure(f"{name}: wall", "ms", cost.wall, peer_name, peer.wall, wall)
    yield Figure(f"{name}: CPU", "ms", cost.cpu, peer_name, peer.cpu, cpu)
