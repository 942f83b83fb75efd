r"""Laws, and the quantities of information theory: `\chi^2_k`, `\mathrm{TV}(P, Q)`, `I(X; Y \mid Z)`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ...leniency import is_lenient
from ...spans import ReadError, Span
from ..cursor import CLOSERS
from ..lexicon import LAWS
from ..tree import Node, Token, is_capital, join

if TYPE_CHECKING:
    from ..parser import Parser

DISCRETE = " discrete"  # among the names of functions, it says that H and I are entropy and information
_LETTERS = {letter: law.word for law in LAWS.values() for letter in law.letters.split()}
_LETTERS |= {"N": "Normal", "U": "Uniform"}
_LETTERS |= {rf"\mathrm{{{word}}}": "Multinomial" for word in ("Multinomial", "Mult", "Multi")}
_SUBSCRIPTED = ("Student", "Normal")
_BARS = ("|", r"\mid")
_SIGNS = re.compile(r"\(?\\\{(?:\\pm1|-1,\+?1|\+?1,-1)\\\}\)?")
_FORMS = {
    "H": "entropy",
    "H|": "conditional_entropy",
    "I;": "information",
    "I;|": "conditional_information",
}


def at_law(p: Parser) -> bool:
    """Whether a named law comes next, at a place for a law."""
    token = p.peek()
    if token.kind != "name":
        return p.at(*LAWS)
    if token.text == r"\chi":
        after = p.bracket_end(2) if p.at("_", ahead=1) else 1
        return p.at("^", ahead=after) and p.peek(after + 1 + p.at("{", ahead=after + 1)).text == "2"
    opens = p.at("(", "[", r"\{", ahead=1) or (p.at("_", ahead=1) and _LETTERS.get(token.text) in _SUBSCRIPTED)
    return opens and token.text in _LETTERS


def law(p: Parser) -> Node:
    """A named law, with its parameters and perhaps a word for their convention; or else a symbol."""
    if not at_law(p):
        return p.symbol()
    token = p.take()
    name = "ChiSquared" if token.text == r"\chi" else _LETTERS.get(token.text, token.text)
    parameters: list[Node] = []
    convention: list[Node] = []
    while sign := p.accept("_", *"^" * (token.text == r"\chi")):
        if sign.text == "^":
            if p.argument().text != "2":
                p.last.span.refuse(r"write \chi^2_k")
        elif name == "Normal" and is_lenient() and p.at("(", ahead=p.bracket_end()):
            p.argument(script=True)  # its dimension, which its parameters give too
        elif name not in LAWS:
            sign.span.refuse("this law takes no subscript")
        elif LAWS[name].rivals:
            convention = [_convention(p, name)]
        elif len(LAWS[name].parameters) == 1:
            parameters = [p.argument(script=True)]
        else:
            sign.span.refuse("this law takes no subscript")
    if name == "Uniform" and p.at(r"\{", ahead=p.at("(")):
        return _on_a_range(p, token.span)
    if not parameters and (opener := p.accept("(", "[")):
        parameters = p.listed(CLOSERS[opener.text])
    return p.node("law", name, token.span, *parameters, *convention)


def fair_sign(p: Parser) -> Node | None:
    r"""`\mathrm{Unif}\{\pm 1\}`, or just `\{-1, 1\}`, as the law of a variable."""
    is_named = p.at("Uniform") or p.peek().text == "U"
    start, end = p.peek().span, p.position + p.bracket_end(is_named)
    if not _SIGNS.fullmatch("".join(token.text for token in p.tokens[p.position + is_named : end])):
        return None
    p.position = end
    return p.node("law", "Rademacher", start)


def at_worded_law(p: Parser) -> bool:
    return p.peek().text.startswith(r"\mathrm") and p.peek().text in _LETTERS


def height(p: Parser) -> Node:
    r"""The density or the mass of a named law at a point, as in `\mathcal{N}(x; \mu, \sigma^2)`."""
    token = p.take()
    p.expect("(")
    with p.inside("|"):
        x = p.expression()
    p.expect(";", *_BARS)
    named = p.node("law", _LETTERS.get(token.text, token.text), token.span, *p.listed(")"))
    return p.node("height", "", token.span, x, named)


def _convention(p: Parser, name: str) -> Node:
    end = p.position + p.bracket_end()
    word = "".join(token.span.text for token in p.tokens[p.position : end] if token.kind != "sign")
    start, p.position = p.peek().span, end
    known = [LAWS[name].convention, *LAWS[name].rivals]
    if found := next((each for each in known if word in (each, rf"\mathrm{{{each}}}", rf"\text{{{each}}}")), None):
        return p.node("label", found, start)
    p.since(start).refuse(f"the conventions of this law are {', '.join(known)}")


def _on_a_range(p: Parser, start: Span) -> Node:
    r"""`\{a, \dots, b\}`, perhaps with its second member and in parentheses."""
    enclosed = p.accept("(")
    p.take()
    items = p.listed(r"\}")
    if enclosed:
        p.expect(")")
    first = [item.text for item in items[:-2]]
    if len(items) < 3 or items[-2].kind != "dots" or not (len(first) == 1 or first in (["0", "1"], ["1", "2"])):
        p.since(start).refuse(r"write the values as a, \dots, b")
    return p.node("law", "DiscreteUniform", start, items[0], items[-1])


def law_or_mixture(p: Parser, *ends: str) -> Node:
    """An argument of a divergence, up to one of these signs."""
    start = p.position
    try:
        node = law(p)
        if p.at(*ends):
            return node
    except ReadError:
        pass
    p.position = start
    with p.inside(r"\|"):
        return p.expression()


def has_discrete_variables(givens: Iterable[Sequence[Token]]) -> bool:
    words = {token.text for tokens in givens for token in tokens if token.kind == "word"}
    return "discrete" in words or any(LAWS[word].is_discrete for word in words & LAWS.keys())


def at_quantity(p: Parser) -> bool:
    """Whether a total variation or an entropy comes next."""
    text = p.peek().text
    if text == r"\mathrm{TV}" or (text in ("d", "D") and p.at("_", ahead=1)):
        return _after_total_variation(p) > 0
    if text not in ("H", "I") or DISCRETE not in p.functions or not p.at("(", ahead=1):
        return False
    inside = [p.peek(k) for k in range(2, p.bracket_end(1))]
    is_own = text in p.functions and not is_lenient()
    return (
        not is_own
        and any(t.kind == "name" and is_capital(t.text) for t in inside)
        and (text == "H" or p.bracket_holds(";", ahead=1))
    )


def _after_total_variation(p: Parser) -> int:
    """How far ahead its arguments open, or 0."""
    end = 1 if p.peek().text == r"\mathrm{TV}" else p.bracket_end(2)
    spelled = "".join(p.peek(k).text for k in range(end) if p.peek(k).kind != "sign").replace(r"\mathrm{TV}", "TV")
    is_named = spelled in ("TV", "dTV", "DTV") and p.at("(", ahead=end)
    return end if is_named and p.bracket_holds(",", r"\|", ahead=end) else 0


def quantity(p: Parser) -> Node:
    first, start = p.position, p.peek().span
    if p.peek().text in ("H", "I"):
        return _entropy(p)
    p.position += _after_total_variation(p)
    end = p.position + p.bracket_end()
    try:
        p.take()
        laws = [law_or_mixture(p, ",", r"\|")]
        p.expect(",", r"\|")
        laws.append(law_or_mixture(p, ")"))
        p.expect(")")
    except ReadError:
        if not is_lenient():
            raise
        p.position = end
        return p.opaque(first)
    return p.node("call", "TV", start, *laws)


def _entropy(p: Parser) -> Node:
    """Each group of variables is a `mean` node: the result is not random, though they are."""
    letter = p.take()
    form, groups = letter.text, []
    p.take()
    with p.inside("|"):
        while True:
            variables = [p.expression()]
            while p.accept(","):
                variables.append(p.expression())
            groups.append(join("mean", "Observed", *variables))
            if not (sign := p.accept(";", *_BARS)):
                break
            form += ";" if sign.text == ";" else "|"
    p.expect(")")
    if form not in _FORMS:
        p.since(letter.span).refuse(r"write H(X), H(X \mid Y), I(X; Y) or I(X; Y \mid Z)")
    return p.node("entropy", _FORMS[form], letter.span, *groups)
