r"""Densities, as statisticians write them: one letter for a joint density and all its marginals and conditionals.

The letters of the arguments tell them apart. So `p(x)` and `p(z, x)` become the functions p_x and p_{x,z}, and
`p(z \mid x)` their quotient.

    kind         text                 args
    density      the family           its application: to the parameters, and then to the variables in order
    against      "sum" if it counts   variable, weight, body
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...leniency import guess, is_lenient, omit
from ...spans import ReadError, Span
from ..cursor import CLOSERS, after_bracket
from ..tree import Node, Token, is_capital, join, omitted, unmarked, walk

if TYPE_CHECKING:
    from ..parser import Parser

DENSITY = " density"  # after a name among the functions
_USUAL = ("p", "q")
_BARS = ("|", r"\mid")
_LATENT = ("z", r"\mathbf{z}", r"\theta", r"\boldsymbol{\theta}")


@dataclass(frozen=True, slots=True)
class Written:
    """`p_\\theta(z \\mid x)`. Without a bracket it has no variables."""

    family: Node
    variables: tuple[Node, ...]
    conditions: tuple[Node, ...]
    parameters: tuple[Node, ...]
    span: Span


def by_use(formulas: Sequence[Sequence[Token]], declared: frozenset[str]) -> set[str]:
    """The marks for p and q in a document, if either is used as only a density is."""
    counts: dict[str, set[int]] = {}
    is_density = False
    for tokens in formulas:
        averaged = _averaged_over(tokens)
        for k, token in enumerate(tokens):
            if token.kind == "name" and token.text in _USUAL:
                start = after_bracket(tokens, k + 2) if tokens[k + 1].text == "_" else k + 1
                if inside := _symbols_in(tokens, start):
                    counts.setdefault(token.text, set()).add(inside.count(","))
                    is_density |= any(bar in inside for bar in _BARS) or token.text + " distribution" in declared
                    is_density |= token.text in averaged
    if not is_density and all(len(each) < 2 for each in counts.values()):
        return set()
    return {name + DENSITY for name in _USUAL if name in counts or any(name in _averaged_over(t) for t in formulas)}


def _symbols_in(tokens: Sequence[Token], start: int) -> list[str]:
    """What a parenthesis holds, apart from scripts, if that is only symbols with commas and bars between them."""
    found, k, end = [], start + 1, after_bracket(tokens, start) - 1
    while tokens[start].text == "(" and k < end:
        if tokens[k].kind not in ("name", "accent") and tokens[k].text not in (*_BARS, *",;_{'"):
            return []
        found.append(tokens[k].text)
        k = after_bracket(tokens, k + (tokens[k].text == "_"))
    return found


def _averaged_over(tokens: Sequence[Token]) -> set[str]:
    """The names in the subscripts of expectations."""
    places = [
        k + 2 for k, token in enumerate(tokens[:-2]) if token.text in ("Expect", "E") and tokens[k + 1].text == "_"
    ]
    return {token.text for k in places for token in tokens[k : after_bracket(tokens, k)]}


def are_in_use(p: Parser) -> bool:
    return any(name.endswith(DENSITY) for name in p.functions)


def _written(p: Parser) -> Written | None:
    """A density, if one comes next and its arguments are symbols."""
    if p.peek().kind != "name" or p.peek().text + DENSITY not in p.functions:
        return None
    before, family = p.position, Node("symbol", p.peek().text, (), p.peek().span)
    with suppress(ReadError):
        below = [p.peek(k) for k in range(2, p.bracket_end(2))] if p.at("_", ahead=1) else []
        if below and all(is_capital(token.text) for token in below if token.kind == "name") and _has_name(below):
            p.position += 2 + len(below)  # p_{Y|X}(y|x) says twice what its variables are
        else:
            family = p.symbol()
        groups: dict[str, list[Node]] = {"(": [], "|": [], ";": []}
        part = "("
        while sign := p.accept(*([",", ";", *_BARS] if groups["("] else "(")):
            part = part if sign.text == "," else "|" if sign.text in _BARS else sign.text
            groups[part].append(p.symbol())
        if groups["("]:
            p.expect(")")
        variables, conditions, parameters = map(tuple, groups.values())
        if len({*variables, *conditions}) == len(variables + conditions):
            return Written(family, variables, conditions, parameters, p.since(family.span))
    p.position = before
    return None


def _has_name(tokens: Sequence[Token]) -> bool:
    return any(token.kind == "name" for token in tokens)


def applied(p: Parser) -> Node | None:
    """The value of a density, if that comes next."""
    before = p.position
    if (written := _written(p)) is None or not written.variables:
        p.position = before
        return None
    return _value(written)


def as_point(name: str) -> str:
    """The name of a vector that is taken for a point, of which nothing is computed."""
    return re.sub(r"\\(?:mathbf|boldsymbol|vec)\{", r"\\mathsf{", name)


def variable_name(symbol: Node, beside: Sequence[Node] = ()) -> str:
    """Which random variable a symbol is a value of. x' is another value of x, unless x stands beside it."""
    bare = symbol.text.rstrip("'")
    name = symbol.text if any(other.text == bare and other.args == symbol.args for other in beside) else bare
    below = "".join(part.text for arg in symbol.args for part, _ in walk(arg))
    return as_point(f"{name}_{{{below}}}" if below else name)


def _value(written: Written) -> Node:
    family, span, everything = written.family, written.span, (*written.variables, *written.conditions)
    parameters = (*(arg for arg in family.args if arg.is_letter), *written.parameters)
    labels = "".join(part.text for arg in family.args for part, _ in walk(arg))
    name = "".join([family.text, *(f"^{{{label}}}" for label in [labels + ";" * len(written.parameters)] if label)])
    guess(family.text, "a density, with its marginals and conditionals")
    for symbol in everything:
        if symbol.args or unmarked(symbol.text) != symbol.text.rstrip("'"):
            omit(f"{span.text} may be a density that is also written with other arguments", symbol)

    def joint(symbols: Sequence[Node]) -> Node:
        named = sorted(((variable_name(symbol, everything), symbol) for symbol in symbols), key=lambda pair: pair[0])
        function = Node("symbol", f"{{{name}}}_{{{', '.join(label for label, _ in named)}}}", (), span)
        indices = [arg for _, symbol in named for arg in symbol.args if arg.kind not in ("number", "label")]
        whole = Node("apply", "", (function, *parameters, *indices, *(symbol for _, symbol in named)), span)
        labelled = Node("list", "", tuple(Node("label", label, (), span) for label, _ in named), span)
        return Node("density", "" if indices else name, (whole, labelled), span)

    if not written.conditions:
        return joint(everything)
    return Node("group", "", (Node("quotient", "", (joint(everything), joint(written.conditions)), span),), span)


def _elsewhere(p: Parser, family: Node) -> Iterator[Written]:
    """The uses of the same density in the formula that have variables."""
    before = p.position
    found = []
    for k, token in enumerate(p.tokens):
        p.position = k
        if token.text == family.text and (written := _written(p)) and written.variables and written.family == family:
            found.append(written)
    p.position = before
    return iter(found)


def drawn(p: Parser) -> Written | None:
    r"""The subscript of `\mathbb{E}_q`, `\mathbb{E}_{q(z \mid x)}` or `\mathbb{E}_{z \sim q}`, after its `_`."""
    before, end = p.position, p.position + p.bracket_end()
    variables: list[Node] = []
    written = None
    with suppress(ReadError):
        is_named = p.bracket_holds(r"\sim")
        if p.accept("{"):
            while is_named and not p.accept(r"\sim"):
                p.accept(",")
                variables.append(p.symbol())
            written = _written(p)
            p.expect("}")
        elif p.peek().text + DENSITY in p.functions:
            token = p.take()
            written = Written(Node("symbol", token.text, (), token.span), (), (), (), token.span)
    if written and p.position == end and not written.variables:
        uses = {(each.variables, each.conditions, each.parameters) for each in _elsewhere(p, written.family)}
        uses = {use for use in uses if not variables or use[0] == tuple(variables)}
        latent = {Node("symbol", token.text, (), token.span) for token in p.tokens if token.text in _LATENT}
        if not latent and written.family.text == "q":  # what is observed has other letters
            latent = {Node("symbol", "z", (), written.span)}
        if not uses and (variables or (is_lenient() and len(latent) == 1)):
            uses = {(tuple(variables or latent), (), ())}
        written = Written(written.family, *uses.pop(), written.span) if len(uses) == 1 else None
    is_whole = written and p.position == end and all(x.is_letter for x in written.variables)
    if written and is_whole and variables in ([], list(written.variables)):
        return written
    p.position = before
    return None


def mean(written: Written, body: Node, span: Span) -> Node:
    """The mean of the body under the density."""
    *outer, last = written.variables
    if not outer:
        return Node("against", "", (last, _value(written), body), span)
    body = join("product", "", _value(written), body)
    for x in reversed(written.variables):
        body = Node("against", "", (x, omitted(span), body), span)
    return body


def divergence(p: Parser, start: Span) -> Node | None:
    r"""`(q(z) \| p(z \mid x))`, after the name of the divergence."""
    before = p.position
    with suppress(ReadError):
        closer, first = CLOSERS[p.expect("(", "[").text], _written(p)
        if p.expect(r"\|", "|", ",", r"\mid", r"\lVert", r"\rVert").text == "|":
            p.expect("|")
        second = _written(p)
        p.expect(closer)
        if first and second and first.variables == second.variables and all(x.is_letter for x in first.variables):
            span = p.since(start)
            if first.variables:
                ratio = Node("quotient", "", (_value(first), _value(second)), span)
                return mean(first, Node("call", "log", (ratio,), span), span)
    p.position = before
    return None
