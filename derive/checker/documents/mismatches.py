"""A theorem against its proof: whether the statement claims more than the last chain of the proof gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.reader.outline import Step
from derive.reader.prose.names import squeezed
from derive.reader.prose.uses import symbols

from .context import chains


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two bounds on one quantity."""

    statement: int  # the steps that state them
    last: int
    wanted: str  # that the proof's bound is as good as the statement's
    converse: str


def comparisons(steps: Sequence[Step]) -> Iterator[Comparison]:
    """Only bounds in the same symbols: a proof may leave it to a sentence to choose a parameter."""
    for last, step in enumerate(steps):
        members = chains.members(steps, last) if step.is_last_chain else [-1]
        if last != members[-1] or (relation := chains.relation(steps, members)) is None:
            continue
        subject, bound = steps[members[0]].assertion.link.left, str(step.assertion.link.right)
        for statement in (result.steps for result in step.proves if result.steps):
            first, end = steps[statement[0]].assertion.link, steps[statement[-1]].assertion.link
            claimed, stated = str(end.right), chains.relation(steps, statement)
            if squeezed(str(first.left)) != squeezed(str(subject)) or squeezed(claimed) == squeezed(bound):
                continue
            if stated is not None and relation in (stated, "=") and symbols(claimed) == symbols(bound):
                yield Comparison(statement[-1], last, f"{bound} {stated} {claimed}", f"{claimed} {stated} {bound}")
