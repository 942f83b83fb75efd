"""Hypotheses with fewer unknowns: what they define is written out, and a random variable gives way to its law.

Each result follows from the hypotheses that it is traced to, so a contradiction among the results is one among those.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from derive.terms.definitions import space_of
from derive.terms.sorts import REAL, Fun, Measure, Sort, Space, is_number
from derive.terms.term import (
    App,
    Lam,
    Named,
    Term,
    Var,
    abstract,
    lam,
    spine,
    substitute,
    substitute_spaces,
    subterms,
    variable_for,
)

Traced = dict[Term, tuple[Term, ...]]  # statements, each with the hypotheses that it comes from
# These see a random variable only through its law.
_OF_A_LAW = ("expect", "prob", "var", "cov", "ae", "integral", "integrable", "has_law")


def spaces_of(sort: Sort) -> Iterator[Space]:
    if isinstance(sort, Space):
        yield sort
    elif isinstance(sort, Fun):
        yield from (*spaces_of(sort.domain), *spaces_of(sort.codomain))
    elif isinstance(sort, Measure):
        yield from spaces_of(sort.space)


def without_defined(statements: Traced) -> Traced:
    """After `f(x) = x^2 for all x`, no statement mentions f."""
    for statement, origins in statements.items():
        if (found := definition(statement)) is None:
            continue
        name, value, law = found
        rest: Traced = {}
        for other, own in statements.items():
            if name not in other.free:
                rest[other] = own
            elif other != statement and (law is None or _sees_only_laws(other, law)):
                rest[substitute(other, {name: value})] = (*own, *origins)
        return without_defined(rest)
    return statements


def definition(statement: Term, *, past_guards: bool = False) -> tuple[Var, Term, Term | None] | None:
    """A function, what it equals, and the law under which it does if that is only almost surely."""
    variables: list[Var] = []
    law = None
    while statement.op in ("forall", "ae") and law is None:
        law, function = statement.args if statement.op == "ae" else (None, statement.args[0])
        variables.append(variable_for(function, variables))
        statement = function(variables[-1])
        while past_guards and statement.op == "implies":
            statement = statement.args[1]
    if statement.op != "eq" or not variables:
        return None
    for side, body in (statement.args, statement.args[::-1]):
        name, arguments = spine(side)
        is_apart = isinstance(name, Var) and name not in (*body.free, *variables)
        if is_apart and list(arguments) == variables and side.sort == REAL and is_number(body.sort):
            assert isinstance(name, Var)
            return name, reduce(lambda inner, x: abstract(x, inner), reversed(variables), body), law
    return None


def _sees_only_laws(statement: Term, measure: Term) -> bool:
    """Whether all that it does with the outcomes of the measure is to integrate over them."""
    space = space_of(measure)

    def is_over_space(term: Term) -> bool:
        return any(each == space for each in spaces_of(term.sort))

    return (
        isinstance(space, Space)
        and all(x.sort != space for x in statement.free)
        and all(
            isinstance(part, App | Lam | Named) or (part.op in _OF_A_LAW and part.args[0] == measure)
            for part in subterms(statement)
            if any(map(is_over_space, part.args))
        )
    )


def under_each_law(statements: Traced) -> Iterator[Traced]:
    """For each `X ~ law`, the statements about X alone, with the real line for outcomes and X the identity."""
    for given, origins in statements.items():
        if given.op != "has_law":
            continue
        measure, function, law = given.args
        outcome = variable_for(function)
        x, arguments = spine(function(outcome))
        if not (isinstance(measure, Var) and isinstance(x, Var) and arguments == (outcome,)):
            continue
        if not isinstance(space := outcome.sort, Space) or any(space in spaces_of(y.sort) for y in law.free):
            continue
        values = {Var(measure.name, Measure(REAL)): law, Var(x.name, Fun(REAL, REAL)): lam("x", REAL, lambda t: t)}
        found: Traced = {}
        for other, own in statements.items():
            random = {y for y in other.free if space in spaces_of(y.sort)}
            if other != given and random <= {measure, x} and _sees_only_laws(other, measure):
                moved = substitute(substitute_spaces(other, {space: REAL}), values)
                found[moved] = (*own, *origins) if random else own
        yield found
