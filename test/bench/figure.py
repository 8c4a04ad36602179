"""What a benchmark topic yields."""
from dataclasses import dataclass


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
    def missed(self):
        return self.target is not None and self.value > self.target * self.peer + self.allowance

    def cells(self):
        cells = [self.name, f"{self.value:,.1f} {self.unit}",
                 f"{self.peer:,.1f} {self.unit} ({self.peer_name})",
                 f"{self.value / self.peer:.3g}"]
        if self.target is None:
            return [*cells, "", ""]
        allowance = f" + {self.allowance:g} {self.unit}" if self.allowance else ""
        return [*cells, f"{self.target:g}{allowance}", "missed" if self.missed else "met"]
