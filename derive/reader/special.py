"""Notions that the terms lack. The gamma function is a new variable, with givens that pin it down.

What is not pinned down is opaque. A proof holds whatever it is, but a counterexample shows nothing.
"""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ..terms import build as b
from ..terms import definitions as d
from ..terms.functions import exp, sqrt
from ..terms.printing import plain_name
from ..terms.sorts import INT, REAL, Fun, Measure, fun
from ..terms.term import Named, Num, Term, lam
from .leniency import doubt, tolerate
from .scope import Scope, meaning
from .source import ReadError
from .symbols import Key
from .syntax import Node, names, walk
from .values import OUTCOME, Matrix, Value, Vector, entries_of

GAMMA = r"\Gamma"
_DECORATION = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|quad|[,;:! ])(?![A-Za-z])")


def gamma(scope: Scope, x: Term) -> Term:
    """Euler's integral and the recurrence determine the function, so a counterexample must use its true values."""
    g = scope.variable(Key(GAMMA), Fun(REAL, REAL))

    def is_regular(y: Term) -> Term:
        return (y > 0) | d.ne(b.floor(y), y)

    def euler(y: Term) -> Term:
        return d.integral_from(0, lam("t", REAL, lambda t: t ** (y - 1) * exp(-t)))

    facts = [
        b.every("x", REAL, lambda y: b.implies(y > 0, b.eq(g(y), euler(y)))),
        b.every("x", REAL, lambda y: b.implies(is_regular(y), b.eq(g(y + 1), y * g(y)))),
        b.every("x", REAL, lambda y: b.implies(y > 0, g(y) > 0)),
    ]
    if not any(v.name.startswith("\0") for v in x.free):
        # The instances at hand spare the prover a search.
        facts += [b.implies(x > 0, g(x) > 0), b.implies(x > 1, b.eq(g(x), (x - 1) * g(x - 1)))]
        facts += [b.implies(x >= 1, b.eq(g(x), d.factorial(x - 1)))] if x.sort == INT else []
        facts += [b.eq(g(Num(Fraction(1, 2))), sqrt(b.PI))] if isinstance(x, Num) and x.value.denominator == 2 else []
    scope.facts.update(dict.fromkeys(facts, "a property of the gamma function"))
    is_plain = isinstance(x, Num) and x.value > 0
    return g(x) if is_plain else Named(GAMMA + "(#1)", g(x) / b.indicator(is_regular(x)), [x])


def normal_density(x: Term, mean: Term, variance: Term) -> Term:
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * b.PI * variance)


@meaning("opaque")
def _opaque(scope: Scope, node: Node) -> Value:
    like = None
    if node.args and node.args[-1].kind == "like":
        with suppress(ReadError):
            like = scope.value(node.args[-1].args[0])
    return unknown(scope, node, like)


def unknown(scope: Scope, node: Node, like: Value | None = None) -> Value:
    """A term that is not looked into: any function of the bound variables that it mentions, and of chance."""
    tolerate(node.span, "this term is not supported")
    doubt(f"{node.span.text.strip()} is not looked into")
    mentioned = names(node)
    arguments = [entries_of(value) for name, value in scope.bound.items() if name in mentioned]
    if any(isinstance(argument.sort, Measure) for argument in arguments):
        node.span.refuse("this term cannot be read under a supremum over distributions")
    is_random = any(part.kind == "outcome" for part, _ in walk(node))
    if is_random or any(key.name.partition("_")[0] in mentioned for key in scope.symbols.random):
        arguments.append(OUTCOME)
    spelling = re.sub(r"[^A-Za-z0-9()|=<>,+/\[\]-]", " ", plain_name(_spelled(node.span.text)))
    identity = (node, tuple(name for name in scope.bound if name in mentioned), tuple(a.sort for a in arguments))
    key = scope.opaque.setdefault(identity, Key(rf"\text{{{spelling}}}" + "'" * len(scope.opaque)))
    indices = [INT] * (2 if isinstance(like, Matrix) else 1 if isinstance(like, Vector) else 0)
    term = scope.variable(key, fun(*(argument.sort for argument in arguments), *indices, REAL))(*arguments)
    return replace(like, entries=term) if isinstance(like, Vector | Matrix) else term


def _spelled(source: str) -> str:
    return _DECORATION.sub("", source).replace(r"\mid", "|").replace(",", "-")[:60]
