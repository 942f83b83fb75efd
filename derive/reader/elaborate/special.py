"""Notions that the terms lack. The gamma function is written out, with its recurrence as a given.

What cannot be written out is opaque. A proof holds whatever it is, but a counterexample shows nothing.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.domain import defined
from derive.terms.functions import exp, sqrt
from derive.terms.printing import plain_name
from derive.terms.sorts import INT, REAL, Measure, fun, widen
from derive.terms.term import Named, Num, Term, Var, lam

from ..leniency import doubt, tolerate
from ..spans import ReadError
from ..symbols.table import Key
from ..syntax.tree import Node, names, walk
from .scope import Scope, meaning
from .values import OUTCOME, Matrix, Value, Vector, entries_of

GAMMA = r"\Gamma"
OPAQUE = r"\text{"  # how the name of a term that is not looked into starts
MAX_HALF_INTEGER, MAX_STEPS = 20, 4
_DECORATION = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|quad|[,;:! ])(?![A-Za-z])")


def _is_regular(x: Term) -> Term:
    return (x > 0) | d.ne(b.floor(x), x)


def _gamma(x: Term) -> Term:
    """A factorial at the positive integers, and else Gauss's limit, which is undefined at the poles alone."""
    if x.sort == INT:
        return Named(GAMMA + "(#1)", d.factorial(x - 1), [x])
    gauss = lam("n", INT, lambda n: d.factorial(n) * n**x / b.prod(0, n, lam("k", INT, lambda k: x + k)))
    value = b.ite((x >= 1) & b.eq(b.floor(x), x), d.factorial(b.floor(x) - 1), b.limit(gauss))
    return Named(GAMMA + "(#1)", value, [x])


def gamma(scope: Scope, x: Term) -> Term:
    """The function itself, so that a counterexample is one. What the prover could not derive is given."""
    has_integral = any(node.kind == "integral" for node, _ in walk(scope.symbols.trees[0]))

    def facts(y: Term) -> list[Term]:
        euler = d.integral_from(0, lam("t", REAL, lambda t: t ** (y - 1) * exp(-t)))
        exists = Named(GAMMA + r"(#1) \text{ exists}", defined(_gamma(y)), [y])
        return [
            *[b.implies(_is_regular(y), exists)] * (y.sort != INT),
            b.implies(y > 0, _gamma(y) > 0),
            b.implies(y > 1, b.eq(_gamma(y), (y - 1) * _gamma(y - 1))),
            *[b.implies(y > 0, defined(euler) & b.eq(_gamma(y), euler))] * has_integral,
        ]

    if any(v.name.startswith("\0") for v in x.free):
        y = Var("x", REAL)
        known = [b.forall(y, fact) for fact in facts(y)]
    else:
        # Γ(a + 2) is two steps from Γ(a).
        ahead = max((int(part.value) for part in x.args if x.op == "add" and isinstance(part, Num)), default=0)
        known = [fact for k in range(min(max(ahead, 1), MAX_STEPS)) for fact in facts(x - k if k else x)]
    if isinstance(x, Num) and x.value.denominator == 2 and 0 < x.value < MAX_HALF_INTEGER:
        steps = [Num(x.value - k) for k in range(1, int(x.value) + 1)]
        known.append(b.eq(_gamma(x), b.mul(*steps, sqrt(b.PI))))
    scope.facts.update(dict.fromkeys(known, "a property of the gamma function"))
    scope.cited.update(known)
    return _gamma(x)


def normal_density(x: Term, mean: Term, variance: Term) -> Term:
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * b.PI * variance)


@meaning("opaque")
def _opaque(scope: Scope, node: Node) -> Value:
    like = None
    if node.args and node.args[-1].kind == "like":
        with suppress(ReadError):
            like = scope.value(node.args[-1].args[0])
    return unknown(scope, node, like)


def unknown(scope: Scope, node: Node, like: Value | None = None, at: Sequence[Term] = ()) -> Value:
    """A term that is not looked into: any function of the bound variables that it mentions, and of chance."""
    tolerate(node.span, "this term is not supported")
    doubt(f"{node.span.text.strip()} is not looked into")
    mentioned = names(node)
    arguments = [*at, *(entries_of(value) for name, value in scope.bound.items() if name in mentioned)]
    if any(isinstance(argument.sort, Measure) for argument in arguments):
        node.span.refuse("this term cannot be read under a supremum over distributions")
    is_random = any(part.kind == "outcome" for part, _ in walk(node))
    if is_random or any(key.name.partition("_")[0] in mentioned for key in scope.symbols.random):
        arguments.append(OUTCOME)
    spelling = re.sub(r"[^A-Za-z0-9()|=<>,+/\[\]-]", " ", plain_name(_spelled(node.span.text)))
    sorts = tuple(widen(argument.sort) for argument in arguments)
    identity = (node, tuple(name for name in scope.bound if name in mentioned), sorts)
    key = scope.opaque.setdefault(identity, Key(f"{OPAQUE}{spelling}}}" + "'" * len(scope.opaque)))
    indices = [INT] * (2 if isinstance(like, Matrix) else 1 if isinstance(like, Vector) else 0)
    term = scope.variable(key, fun(*sorts, *indices, REAL))(*arguments)
    return replace(like, entries=term) if isinstance(like, Vector | Matrix) else term


def _spelled(source: str) -> str:
    return _DECORATION.sub("", source).replace(r"\mid", "|").replace(",", "-")[:60]
