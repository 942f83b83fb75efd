"""Results as plain data, for the commands to print."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from derive.authoring.theorem import Theorem
from derive.checker.theorems.bounds import bound
from derive.errors import DeriveError
from derive.formulas import formula
from derive.numerics import Quantity, certified_value, exact
from derive.reader import read_formula
from derive.report import Formula, TheoremReport, Value
from derive.terms import build
from derive.terms.definitions import ceil
from derive.terms.printing import plain_name

from .inversion import Inversion
from .optimisation import Optimum
from .theorem import Derived

_DIGITS = 15


@dataclass(frozen=True)
class Summary:
    """Each entry is under its key in the JSON. One that was not derived is None."""

    formulas: dict[str, Formula | None]
    theorems: dict[str, TheoremReport | None]
    numbers: dict[str, Value] = field(default_factory=dict)
    open: tuple[str, ...] = ()


def _report(theorem: Theorem | None) -> TheoremReport | None:
    return theorem.report if isinstance(theorem, Derived) else None


def of_line(theorem: Theorem) -> Summary:
    return Summary({"line": formula(theorem.statement.args[1])}, {"theorem": _report(theorem)})


def of_inversion(found: Inversion, values: Mapping[str, str]) -> Summary:
    """Each formula whose letters all have values is evaluated. The size is rounded up to an integer."""
    typed = {plain_name(name): value for name, value in values.items()}
    formulas: dict[str, Formula | None] = dict.fromkeys(("radius", "size"))
    numbers: dict[str, Value] = {}
    names: dict[str, list[str]] = {}
    for key, theorem in (("radius", found.confidence), ("size", found.sample_size)):
        if theorem is not None:
            formulas[key] = formula(term := found._formulas[key])
            number = ceil(term) if key == "size" else term
            part = bound(Derived(key, None, theorem.place, theorem.givens, build.eq(0, number)))
            names[key] = list(part.names)
            if values and set(names[key]) <= set(typed):
                point = {name: exact(name, typed[name], read_formula) for name in names[key]}
                numbers[key] = Quantity(part.term, part.names, part.givens).value(point, _DIGITS)
    if values and (not numbers or set(typed) - {name for each in names.values() for name in each}):
        wanted = "; ".join(f"the {key} takes {', '.join(each)}" for key, each in names.items())
        raise DeriveError(f"the values for {', '.join(values)} do not fit: {wanted}")
    reports = {"confidence": _report(found.confidence), "sample_size": _report(found.sample_size)}
    return Summary(formulas, reports, numbers, found.open)


def of_optimum(found: Optimum, digits: int) -> Summary:
    terms = {"at": found._at, "value": found._value}
    closed = {key: term for key, term in terms.items() if not term.free}
    numbers = {key: certified_value(term, digits) for key, term in closed.items()}
    reports = {"theorem": _report(found.theorem), "optimality": _report(found.optimal)}
    return Summary({key: formula(term) for key, term in terms.items()}, reports, numbers)
