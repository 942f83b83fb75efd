"""What notes say of a theorem beyond its check: its bound in numbers, and which of its variables are integers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..numerics import Quantity
from ..numerics.sweeping import sweep
from ..report import TheoremReport
from ..terms.sorts import INT
from ..terms.term import Term, Var, subterms
from .bounds import bound
from .formulas import formula

if TYPE_CHECKING:
    from .theorem import Theorem

_WORKED_DIGITS = 10


def quantity(theorem: Theorem) -> tuple[Quantity, Mapping[str, Term]]:
    """The theorem's bound, and the values of its worked example."""
    found = bound(theorem)
    givens = tuple(dict.fromkeys([*found.givens, *theorem.givens]))
    return Quantity(found.term, found.names, givens, theorem.path, theorem.line), found.example


def with_example(report: TheoremReport, theorem: Theorem) -> TheoremReport:
    if not theorem.example:
        return report
    bounding, values = quantity(theorem)
    return replace(report, example=bounding.worked(values, _WORKED_DIGITS))


def with_integers(report: TheoremReport, theorem: Theorem) -> TheoremReport:
    parts = (part for term in (*theorem.givens, theorem.statement) for part in subterms(term))
    integers = dict.fromkeys(part for part in parts if isinstance(part, Var) and part.sort == INT)
    return replace(report, integers=tuple(map(formula, integers)))


def illustrated(report: TheoremReport, theorem: Theorem) -> TheoremReport:
    curve = sweep(*quantity(theorem), bound(theorem).bounded) if theorem.example else None
    return replace(with_integers(with_example(report, theorem), theorem), curve=curve)
