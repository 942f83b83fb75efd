"""Notation for sums, extrema, limits, derivatives and integrals over the line."""

from __future__ import annotations

from ..build import between
from ..term import App, Term, Var
from .layout import Level, Piece
from .logic import ranging
from .printer import Printer, notation


@notation("sum", "prod", "series")
def _sum(p: Printer, term: Term) -> Piece:
    inner, i = p.bind(term.args[-1], *term.args)
    high = p.fill(r"\infty") if term.op == "series" else p.small(term.args[1])
    sign = r"\prod" if term.op == "prod" else r"\sum"
    head = p.fill(sign + "_{#1=#2}^{#3}", inner.at(i), p.small(term.args[0]), high)
    return p.prefix(head, inner.show(term.args[-1](i)))


@notation("maxof", "minof")
def _extremum(p: Printer, term: Term) -> Piece:
    low, high, body = term.args
    inner, i = p.bind(body, low, high)
    return p.prefix(p.fill(f"\\{term.op[:3]}_#1", inner.small(between(low, i, high))), inner.show(body(i)))


@notation("sup", "inf", "bounded_above")
def _supremum(p: Printer, term: Term) -> Piece:
    guard, body = term.args
    inner, x = p.bind(body, guard)
    head = p.fill(r"\inf_#1" if term.op == "inf" else r"\sup_#1", ranging(inner.script, x, guard(x), ":"))
    piece = p.prefix(head, inner.show(body(x)))
    return Piece(p.fill(r"#1 < \infty", piece.text), Level.RELATION) if term.op == "bounded_above" else piece


@notation("limit", "tends", "converges")
def _limit(p: Printer, term: Term) -> Piece:
    inner, n = p.bind(term.args[0])
    body, towards = inner.show(term.args[0](n)), p.fill(r"#1 \to \infty", inner.at(n))
    if term.op == "limit":
        return p.prefix(p.fill(r"\lim_#1", towards), body)
    verb = p.fill(r"\to #1", p.at(term.args[1], Level.SUM)) if term.op == "tends" else p.fill(r"\text{ converges}")
    return Piece(p.fill(r"#1 #2 \text{ as } #3", p.raised(body, Level.SUM).text, verb, towards), Level.RELATION)


def _derivative(p: Printer, function: Term, point: Term) -> Piece:
    inner, x = p.bind(function)
    body, order = function(x), 1
    while body.op == "deriv" and body.args[1] == x and x not in body.args[0].free:
        function, order = body.args[0], order + 1
        body = function(x)
    if isinstance(body, App) and body.args[1] == x and isinstance(body.args[0], Var) and body.args[0].name.isalpha():
        return Piece(p.at(body.args[0]) + "'" * order + p.parens(p.at(point)))
    in_place = isinstance(point, Var) and point not in function.free and point.sort == x.sort
    name = inner.at(point if in_place else x)
    top, bottom = (p.style.power(part, str(order)) if order > 1 else part for part in ("d", name))
    head = p.fill(r"\frac{#1}{d#2}" if p.style.stacks else "#1/d#2", top, bottom)
    if in_place:
        return p.prefix(head, p.show(function(point)))
    return p.evaluated(p.prefix(head, inner.show(body)).text, f"{name}={p.small(point)}")


@notation("deriv", "has_deriv", "differentiable")
def _differentiation(p: Printer, term: Term) -> Piece:
    piece = _derivative(p, *term.args[:2])
    if term.op == "has_deriv":
        return Piece(p.fill(r"#1 \text{ exists and is } #2", piece.text, p.at(term.args[2], Level.SUM)), Level.RELATION)
    return piece if term.op == "deriv" else Piece(p.fill(r"#1 \text{ exists}", piece.text), Level.RELATION)


def integral(p: Printer, head: str, body: Piece, differential: str) -> Piece:
    body = p.raised(body, Level.PRODUCT)
    whole = p.fill(r"#1 #2 \, d#3", head, body.text, differential)
    return Piece(whole, Level.PRODUCT, p.parens(whole))


@notation("integral_from", "integral_upto", "integral_between")
def _integral(p: Printer, term: Term) -> Piece:
    inner, x = p.bind(term.args[-1])
    low = p.fill(r"-\infty") if term.op == "integral_upto" else p.small(term.args[0])
    high = p.fill(r"\infty") if term.op == "integral_from" else p.small(term.args[-2])
    return integral(p, p.fill(r"\int_{#1}^{#2}", low, high), inner.show(term.args[-1](x)), inner.at(x))
