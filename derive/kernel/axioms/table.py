"""The table that the axioms are entered in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from derive.terms.build import TRUE, implies
from derive.terms.sorts import Sort
from derive.terms.term import Term, Var


@dataclass(frozen=True, slots=True)
class Axiom:
    title: str
    parameters: tuple[Var, ...]  # its free variables
    conditions: tuple[Term, ...]
    conclusion: Term

    @property
    def statement(self) -> Term:
        return implies(*self.conditions, self.conclusion)


_axioms: dict[str, Axiom] = {}
AXIOMS: Mapping[str, Axiom] = MappingProxyType(_axioms)


def _state(name: str, title: str, parameters: Sequence[Var], *parts: Term) -> None:
    """The last part is the conclusion, and those before it are its conditions."""
    if name in _axioms:
        raise ValueError(f"the axiom {name} exists already")
    _axioms[name] = Axiom(title, tuple(parameters), tuple(part for part in parts[:-1] if part != TRUE), parts[-1])


def variables(names: str, sort: Sort) -> list[Var]:
    return [Var(name, sort) for name in names.split()]
