"""Putting one subterm in the place of another. The kernel uses none of this.

>>> from derive.terms.sorts import REAL
>>> x, y = Var("x", REAL), Var("y", REAL)
>>> replace(abs(x + 1), x + 1, y)
abs(y)
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from .term import Term, Var, abstract, rebuild, variable_for


def replace(term: Term, old: Term, new: Term) -> Term:
    """Put `new` wherever `old` stands. Neither may be loose, and then no binder can capture them."""
    if term == old:
        return new
    return rebuild(term, [replace(arg, old, new) for arg in term.args]) if old.free <= term.free else term


def with_argument(term: Term, position: int, value: Term) -> Term:
    return rebuild(term, (*term.args[:position], value, *term.args[position + 1 :]))


def open_binder(term: Term, taken: Iterable[Var] = ()) -> tuple[Var, Term, Callable[[Term], Term]]:
    """The variable and the body of a sum, a mean or the like, and the same binder over another body."""
    *domain, function = term.args
    x = variable_for(function, [*term.free, *taken])
    return x, function(x), lambda body: rebuild(term, (*domain, abstract(x, body, getattr(function, "hint", None))))
