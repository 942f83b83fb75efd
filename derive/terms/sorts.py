"""Sorts: what kind of thing a term is. Integers are a subsort of the reals."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass


class SortError(TypeError):
    """A term was put together from parts of the wrong kind."""


@dataclass(frozen=True, slots=True)
class Base:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Space:
    """A sort variable: any non-empty standard Borel space."""

    name: str

    def __str__(self) -> str:
        return f"'{self.name}"


@dataclass(frozen=True, slots=True)
class Fun:
    domain: Sort
    codomain: Sort

    def __str__(self) -> str:
        return f"({self.domain} -> {self.codomain})"


@dataclass(frozen=True, slots=True)
class Measure:
    """The sigma-finite measures on a sort."""

    space: Sort

    def __str__(self) -> str:
        return f"measure({self.space})"


Sort = Base | Space | Fun | Measure

PROP, INT, REAL = Base("proposition"), Base("integer"), Base("real")
VECTOR = Fun(INT, REAL)


def fun(*sorts: Sort) -> Sort:
    """The curried function sort: `fun(A, B, REAL)` takes an A, then a B."""
    return sorts[0] if len(sorts) == 1 else Fun(sorts[0], fun(*sorts[1:]))


def is_number(sort: Sort) -> bool:
    return sort in (INT, REAL)


def fits(actual: Sort, expected: Sort) -> bool:
    """Whether every value of sort `actual` is one of sort `expected`."""
    if actual is expected or actual == expected:
        return True
    if isinstance(actual, Fun) and isinstance(expected, Fun):
        return actual.domain == expected.domain and fits(actual.codomain, expected.codomain)
    return actual == INT and expected == REAL


def widen(sort: Sort) -> Sort:
    """The largest sort that `sort` fits."""
    if isinstance(sort, Fun):
        return Fun(sort.domain, widen(sort.codomain))
    return REAL if sort == INT else sort


def replace_spaces(sort: Sort, spaces: Mapping[Space, Sort]) -> Sort:
    match sort:
        case Space():
            return spaces.get(sort, sort)
        case Fun(domain, codomain):
            return Fun(replace_spaces(domain, spaces), replace_spaces(codomain, spaces))
        case Measure(space):
            return Measure(replace_spaces(space, spaces))
    return sort


def match_sort(pattern: Sort, actual: Sort, spaces: dict[Space, Sort], *, exact: bool = False) -> bool:
    """Extend `spaces` so that `actual` fits `pattern`. A space met first as a result is widened."""
    match pattern, actual:
        case Space(), _:
            bound = spaces.setdefault(pattern, actual if exact else widen(actual))
            return bound == actual if exact else fits(actual, bound)
        case Fun(), Fun():
            return match_sort(pattern.domain, actual.domain, spaces, exact=True) and match_sort(
                pattern.codomain, actual.codomain, spaces, exact=exact
            )
        case Measure(), Measure():
            return match_sort(pattern.space, actual.space, spaces, exact=True)
    return pattern == actual if exact else fits(actual, pattern)
