"""The measure of work. Searches are bounded by it and never by the clock, so that they repeat.

One unit is meant to be about a microsecond.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class OutOfReach(Exception):
    """The statement cannot be evaluated in this model."""


class Exhausted(Exception):
    """The work that was allowed is spent."""


class Meter:
    def __init__(self) -> None:
        self.spent, self.limit = 0, float("inf")

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.limit:
            raise Exhausted

    @contextmanager
    def allowing(self, units: float) -> Iterator[None]:
        """Raise `Exhausted` inside the block once it has spent `units`."""
        outer, self.limit = self.limit, self.spent + units
        try:
            yield
        finally:
            self.limit = outer


meter = Meter()
