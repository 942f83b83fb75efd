"""The tagged lemmas, as the index has them, and the values at which one applies to given terms.

>>> from derive.terms.functions import sqrt
>>> from derive.terms.sorts import REAL
>>> list(applications("forward", "arithmetic", sqrt(Var("t", REAL) + 1)))
[('sqrt_meaning', add(t, 1))]
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

from derive.kernel import AXIOMS
from derive.kernel.index import read_term
from derive.terms.operators import OPERATORS
from derive.terms.term import Op, Term, Var

from .index import Index
from .library import available, stored_tags
from .matching import literally
from .syntax import heads, plain, remembered
from .tags import Tag, closure, forward

Application = tuple[Any, ...]  # the name of a lemma, and its arguments


@dataclass(frozen=True, slots=True, eq=False)
class Use:
    """A lemma with one of its tags. `tags.Tag` says what the fields mean."""

    name: str
    kind: str
    group: str
    rule: str
    heads: list[str]
    triggers: list[Term]
    signs: list[int]
    arguments: list[Term]
    letters: list[str]
    priority: int
    substitute: bool
    unordered: bool


def _axiom_tags() -> Iterator[tuple[str, Tag]]:
    """The kernel knows nothing of search, so its axioms are tagged here."""
    for name, axiom in AXIOMS.items():
        op = name.removesuffix("_range")
        if op != name and op in OPERATORS and op not in ("log", "sqrt"):  # lemmas say more of these two
            yield name, forward(Op(op, axiom.parameters))
    yield "exp_log", forward(Op("log", AXIOMS["exp_log"].parameters))
    yield "product_mass", closure()


@cache
def _entries() -> list[tuple[str, dict[str, Any]]]:
    axioms = [
        (name, entry)
        for name, tag in _axiom_tags()
        for entry in tag.stored(AXIOMS[name].parameters, AXIOMS[name].conclusion)
    ]
    return [*axioms, *stored_tags()]


def use_of(name: str, entry: dict[str, Any]) -> Use:
    terms: dict[str, Any] = {key: list(map(read_term, entry[key])) for key in ("triggers", "arguments")}
    return Use(name, **entry | terms)


@cache
def tagged(kind: str, group: str = "", rule: str = "") -> Index[Use]:
    wanted = kind, group, rule
    uses = [use_of(name, e) for name, e in _entries() if (e["kind"], e["group"], e["rule"]) == wanted]
    return Index((use, frozenset(use.heads)) for use in uses)


@remembered
def application(use: Use, terms: tuple[Term, ...]) -> Application | None:
    """The lemma at the values that make its triggers these terms. A letter that they do not settle stays unknown."""
    found = [literally(trigger, term) for trigger, term in zip(use.triggers, terms, strict=True)]
    if (guess := reduce(lambda one, other: one and other and one.joined(other), found)) is None:
        return None
    if not all(isinstance(value, Var) for x, value in guess.values.items() if x.name in use.letters):
        return None
    return use.name, *map(guess.value, use.arguments)


def applications(kind: str, group: str, *terms: Term) -> Iterator[Application]:
    """Each lemma of a group whose triggers are these terms, one for one."""
    terms = tuple(map(plain, terms))
    for use in tagged(kind, group).lookup(frozenset().union(*map(heads, terms))):
        if len(use.triggers) == len(terms) and available(use.name) and (found := application(use, terms)):
            yield found
