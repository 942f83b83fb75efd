"""Formulas in numbers as SymPy's algebra, and back, for guesses that the kernel then checks.

SymPy simplifies as it builds, so x/x comes back as 1. For terms as their author wrote them, see `derive.symbolic`.

    >>> from derive.terms.sorts import REAL
    >>> from derive.terms.term import Var
    >>> x, symbol = Var("x", REAL), sympy.Symbol("x")
    >>> to_term(sympy.diff(to_sympy(x * x, {x: symbol}.get)), {symbol: x}.__getitem__)
    mul(2, x)
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from operator import neg, sub, truediv
from typing import Any

import sympy

from derive.terms.build import ONE, PI
from derive.terms.term import Num, Op, Term
from derive.theory.functions import FUNCTIONS

ARITHMETIC = {"add": sympy.Add, "sub": sub, "neg": neg, "mul": sympy.Mul, "div": truediv, "pow": sympy.Pow}
_HEADS = {**ARITHMETIC, "abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min, "pi": lambda: sympy.pi}
_HEADS |= {name: getattr(sympy, f.sympy) for name, f in FUNCTIONS.items() if hasattr(sympy, f.sympy)}
_NAMES = {head: name for name, head in _HEADS.items()}


class NoFormula(Exception):
    """The other side has no such thing: a binder, say, or a complex number."""


def to_sympy(term: Term, atom: Callable[[Term], Any]) -> Any:
    """`atom` gives the expression of a subterm that is not to be taken apart, and None for any other."""
    if isinstance(term, Num):
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if (whole := atom(term)) is not None:
        return whole
    if term.op not in _HEADS:
        raise NoFormula
    value = _HEADS[term.op](*(to_sympy(arg, atom) for arg in term.args))
    if value.func == sympy.exp and len(logs := value.atoms(sympy.log)) == 1:  # a real power
        (logarithm,) = logs
        if not (power := value.args[0] / logarithm).has(logarithm):
            return logarithm.args[0] ** power
    return value


def to_term(expr: Any, symbol: Callable[[Any], Term], part: Callable[[Any], Term] | None = None) -> Term:
    """`symbol` gives the term of a symbol. `part` writes the arguments, if not this function."""
    if expr.is_Rational:
        return Num(Fraction(int(expr.p), int(expr.q)))
    if expr.is_Symbol:
        return symbol(expr)
    if expr in (sympy.E, sympy.pi):
        return PI if expr == sympy.pi else Op("exp", [ONE])
    if expr.func not in _NAMES:
        raise NoFormula
    return Op(_NAMES[expr.func], [part(arg) if part else to_term(arg, symbol) for arg in expr.args])
