"""Expectations, probabilities, variances and divergences, in all their spellings."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from ...leniency import choose, is_lenient, note, tolerate
from ...spans import ReadError, Span
from .. import binders, statements
from ..cursor import CLOSERS
from ..tree import Node, Token, join, omitted
from . import conditions, densities
from .draws import listed
from .laws import law, law_or_mixture

if TYPE_CHECKING:
    from ..parser import Parser

BRACKETS = ("(", "[", r"\{")
MEANS = ("Expect", "Pr", "Var", "Cov")
_AVERAGED = ("|", r"\|", r"\lVert", r"\lvert", "max", "sup", "exp")
_USUALLY_RANDOM = (*"SWXYZ", r"\xi")
_DIVERGENCES = ("D", r"\mathrm{D}", r"\mathcal{D}", r"\mathbb{D}")


def operator_at(p: Parser) -> str | None:
    """A plain E, P, I, 1 or D is an operator only where what follows leaves no doubt."""
    text = p.peek().text
    scripted, bracketed = p.at("_", ahead=1), p.at(*BRACKETS, ahead=1)
    if text in _DIVERGENCES:
        return "KL" if scripted and "KL" in (p.peek(2).text, p.peek(3).text) else None
    if bracketed and text + conditions.DISTRIBUTION in p.functions and conditions.names_an_event(p, ahead=1):
        return None
    if (
        bracketed
        and (text == "P" or (text == "I" and text not in p.functions))
        and conditions.names_an_event(p, ahead=1)
    ):
        return "Pr" if text == "P" else "Indicator"
    if text in ("1", "I") and scripted and conditions.names_an_event(p, ahead=2):
        return "Indicator"
    if is_lenient() and (word := _loose_operator(p, text)):
        return word
    if text not in ("E", "P", "I", "1") or text in p.functions:
        return None
    is_weighted = text == "E" and any(p.peek(k).text + densities.DENSITY in p.functions for k in (2, 3))
    if text in ("E", "P") and scripted and (is_weighted or p.bracket_holds(r"\sim", ahead=2)):
        return "Expect" if text == "E" else "Pr"
    if text == "E":
        return "Expect" if bracketed else None
    if (bracketed or scripted) and p.bracket_holds(*statements.ORDER, r"\in", r"\notin", ahead=1 + scripted):
        return "Pr" if text == "P" else "Indicator"
    return None


def _loose_operator(p: Parser, text: str) -> str | None:
    if p.at("Exponential") and p.peek().span.text == r"\Exp":
        return "Expect"
    if text in (r"\mathrm{I}", r"\mathbf{I}", r"\mathrm{Ind}") and p.at(*BRACKETS, ahead=1):
        return "Indicator" if p.bracket_holds(*statements.ORDER, r"\in", r"\notin", ahead=1) else None
    if text not in ("E", "P", "p"):
        return None
    after = p.bracket_end(2) if p.at("_", ahead=1) else 1
    if text == "E" and "E" not in p.functions and _averages_what_follows(p):
        return "Expect"
    if text == "E":
        return "Expect" if after > 1 and "E_" not in p.functions and p.at(*BRACKETS, r"\sum", ahead=after) else None
    is_event = p.bracket_holds(*statements.ORDER, r"\in", r"\notin", "and", "or", ahead=after)
    inner = p.peek(after + 1)
    is_named = text == "P" and (
        inner.text in tuple("ABCEF") or inner.text.startswith(r"\mathrm") or inner.kind == "prose"
    )
    return "Pr" if p.at(*BRACKETS, ahead=after) and (is_event or is_named) else None


def _averages_what_follows(p: Parser) -> bool:
    r"""Whether each plain E of the formula opens a bracket, a bar or an extremum, as in `E|X|` and `E \max_j X_j`."""
    following = [after for token, after in pairwise(p.tokens) if token.text == "E"]
    is_operator = all(each.text in (*BRACKETS, "_", *_AVERAGED) for each in following)
    is_random = any(token.text in _USUALLY_RANDOM for token in p.tokens[p.position :])  # E exp(-t) is a product
    return is_operator and is_random and p.at(*_AVERAGED, ahead=1) and not p.at("|", r"\|", ahead=-1)


def _at_mean(p: Parser, ahead: int = 0) -> bool:
    return p.at(*MEANS, ahead=ahead) or (p.peek(ahead).text == "E" and p.at(*BRACKETS, ahead=ahead + 1))


def mean(p: Parser, word: str, start: Span) -> Node:
    first = p.position - 1
    draws: list[tuple[Node, Node]] = []
    below: Node | None = None
    told = density = None
    is_raised = is_lenient() and p.at("^") and p.peek(1 + p.at("{", ahead=1)).kind == "name"
    p.position += 3 * (p.at("_") and p.at("{", ahead=1) and p.at("}", ahead=2))  # as a macro leaves it
    is_scripted = p.accept("_", *"^" * is_raised)
    if is_scripted and word == "Expect":
        density = densities.drawn(p)
    if is_scripted and not density and not (told := conditions.at_time(p)):
        if p.bracket_holds(r"\sim") and not is_lenient():
            draws = _draws(p)
        else:
            tolerate(p.since(start), r"say what is drawn from where, as in _{h \sim Q}, or leave the subscript out")
            draws, below = _loose_subscript(p)
    if len(draws) > 1 and word not in ("Expect", "Pr"):
        p.since(start).refuse("a variance or covariance can draw one variable only")
    if p.at(*BRACKETS) and conditions.bars(p):
        try:
            if draws or below or told or density:
                p.since(start).refuse("a conditional mean cannot have a subscript")
            bodies, told = conditions.conditioned(p, word, start)
            return p.node("given", word, start, told, p.node("mean", word, start, *bodies))
        except ReadError:
            if not is_lenient():
                raise
    if p.at(*BRACKETS) and is_lenient() and (conditions.bars(p) or _is_in_words(p)):
        is_random = word != "Pr" and p.is_conditional()
        p.position += p.bracket_end()
        return p.opaque(first, random=is_random or bool(told))
    is_open = not p.at(*BRACKETS)
    bodies = [_bare_body(p, word)] if is_open else _bracketed(p, word, start)
    if density:
        return densities.mean(density, bodies[0], p.since(start))
    if told:
        return p.node("given", word, start, told, p.node("mean", word, start, *bodies))
    if below is not None:
        return p.node("over", word, start, below, *bodies)
    if not draws:
        return p.node("mean", word, start, *bodies)
    for x, source in reversed(draws):
        bodies, word = [p.node("draw", word, start, x, source, *bodies, open=is_open)], "Expect"
    return bodies[0]


def _is_in_words(p: Parser) -> bool:
    """Whether the bracket describes an event in prose."""
    inside = [p.peek(k) for k in range(1, p.bracket_end())]
    return any(
        token.kind == "prose" and before.text not in ("_", "{", "(")
        for before, token in zip([p.peek(-1), *inside], inside, strict=False)
    )


def _bracketed(p: Parser, word: str, start: Span) -> list[Node]:
    opener = p.take()
    closer = CLOSERS[opener.text]
    if word == "Cov":
        return p.listed(closer)
    body = p.enclosed(closer)
    if word == "Expect" and opener.text == "(" and p.at("^", "**", "("):
        refusal = "it is unclear where the expectation ends; write E[X]^2 or E[X^2], with brackets"
        tolerate(p.since(start), refusal)
        readings = "the expectation takes in what follows", "the expectation ends at the parenthesis"
        if body.kind == "terms" and not choose(p.since(start), refusal, *readings):
            body = p.node("group", "", opener.span, body)
            if sign := p.accept("^", "**"):
                body = p.node("power", "", opener.span, body, p.exponent(sign.text))
            return [_more_factors(p, body)]
    return [body]


def _more_factors(p: Parser, first: Node) -> Node:
    factors = [first]
    while p.starts_factor() and not _at_mean(p):
        factors.append(p.power())
    return join("product", "", *factors) if len(factors) > 1 else first


def _bare_body(p: Parser, word: str) -> Node:
    if word in ("Pr", "Cov"):
        p.unexpected("'('")
    body = _more_factors(p, p.power())
    if p.at("/", "*") and not _at_mean(p, 1):
        readings = "the expectation takes in what follows", "the expectation ends there"
        place = p.peek().span if not is_lenient() else body.span.to(p.peek().span)
        if not choose(place, "it is unclear where the expectation ends; add brackets", *readings):
            return join("times" if p.take().text == "*" else "quotient", "", body, p.term())
    return body


def _draws(p: Parser) -> list[tuple[Node, Node]]:
    draws: list[tuple[Node, Node]] = []
    p.expect("{")
    while not draws or p.accept(","):
        x = binders.variable(p.symbol())
        p.expect(r"\sim")
        draws.append((x, law(p)))
        if is_lenient() and p.at("(") and p.peek(1).text == x.text and p.at(")", ahead=2):
            p.position += 3  # x \sim p(x)
    p.expect("}")
    return draws


def _loose_subscript(p: Parser) -> tuple[list[tuple[Node, Node]], Node | None]:
    r"""What is drawn, or else a `subscript` node: its spelling, its first symbol, and the m of `\sigma_{1:m}`."""
    start, end = p.position, p.position + p.bracket_end()
    if p.bracket_holds(r"\sim"):
        try:
            return _draws(p), None
        except ReadError:
            p.position = start
    if not p.accept("{"):
        x = p.argument(script=True) if p.peek().kind != "word" else Node("label", p.take().text, (), p.last.span)
        drawn = [Node("drawn", "", (x,), x.span)] * (x.kind == "symbol")
        return [], Node("subscript", x.text, (x, omitted(x.span), *drawn), x.span)
    tokens, texts = p.tokens[start:end], [token.text for token in p.tokens[start:end]]
    span = tokens[0].span.to(tokens[-1].span)
    count = omitted(span)
    x = Node("symbol", texts[1], (), tokens[1].span) if tokens[1].kind == "name" else omitted(span)
    if texts[2:6] == ["_", "{", "1", ":"]:
        p.position = start + 6
        count = p.expression()
    elif (
        texts[2:4] == ["_", "1"] and r"\dots" in texts and texts[(k := texts.index(r"\dots")) + 2 : k + 4] == texts[1:3]
    ):
        p.position = start + k + 4
        count = p.argument(script=True)
    p.position = start + 1
    drawn = list(listed(p, end - 1))
    p.position = end
    return [], Node("subscript", " ".join(texts[1:-1]), (x, count, *drawn), span)


def angled(p: Parser, body: Node, start: Span) -> Node:
    if body.kind == "product" and any(each.text == "abs" for each in body.args[1:-1]):
        body.span.refuse("Dirac's brackets are not supported")
    note("angle brackets around one term are an expectation")
    if not p.accept("_"):
        return p.node("mean", "Expect", start, body)
    if p.at("{") and p.at("(", ahead=2) and p.bracket_end() == 6:  # _{p(x)}
        x = Node("symbol", p.peek(3).text, (), p.peek(3).span)
        drawn = Node("drawn", p.peek(1).text, (x,), x.span)
        below = Node("subscript", f"{x.text} \\sim {p.peek(1).text}", (x, omitted(x.span), drawn), x.span)
        p.position += 6
        return p.node("over", "Expect", start, below, body)
    draws, subscript = _loose_subscript(p)
    if subscript is None:
        return p.node("draw", "Expect", start, *draws[0], body) if len(draws) == 1 else p.unexpected()
    return p.node("over", "Expect", start, subscript, body)


def divergence(p: Parser, token: Token) -> Node:
    first = p.position - 1
    if token.text in _DIVERGENCES:
        p.take()
        if not p.marks("KL"):
            p.unexpected()
    if not p.at("(", "["):
        return Node("symbol", r"\mathrm{KL}", (), p.since(token.span))
    if densities.are_in_use(p) and (node := densities.divergence(p, token.span)):
        return node
    end, opener = p.position + p.bracket_end(), p.take()
    try:
        laws = [law_or_mixture(p, r"\|", "|", ",", r"\mid", r"\lVert", r"\rVert")]
        if p.expect(r"\|", "|", ",", r"\mid", r"\lVert", r"\rVert").text == "|":
            (p.accept if is_lenient() else p.expect)("|")
        laws.append(law_or_mixture(p, CLOSERS[opener.text]))
        p.expect(CLOSERS[opener.text])
    except ReadError:
        if not is_lenient():
            raise
        p.position = end
        return p.opaque(first)
    return p.node("call", "KL", token.span, *laws)
