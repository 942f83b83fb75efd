"""Operators that stand before their operand: fractions, functions, integrals, expectations and cases."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from . import binders, statements
from .cursor import CLOSERS
from .lexicon import FUNCTION_WORDS, OPERATOR_WORDS
from .source import Span
from .syntax import Node, join, omitted
from .tokens import Token

if TYPE_CHECKING:
    from .parser import Parser

_BRACKETS = ("(", "[", r"\{")
_MEANS = ("Expect", "Pr", "Var", "Cov")
_COMMANDS = (r"\frac", r"\binom", r"\sqrt", r"\sum", r"\prod", r"\int", r"\abs", r"\norm", r"\begin", r"\infty")
_STARTS = (*FUNCTION_WORDS, *OPERATOR_WORDS, *_MEANS, *_COMMANDS, "KL", "Indicator", r"\partial")


def starts(p: Parser) -> bool:
    return p.at(*_STARTS) or _letter_as_operator(p) is not None


def _letter_as_operator(p: Parser) -> str | None:
    """A plain E, P, I, 1 or D is an operator only where what follows leaves no doubt."""
    text = p.peek().text
    if text not in ("E", "P", "I", "1", "D") or text in p.functions:
        return None
    scripted, bracketed = p.at("_", ahead=1), p.at(*_BRACKETS, ahead=1)
    if text == "D":
        return "KL" if scripted and "KL" in (p.peek(2).text, p.peek(3).text) else None
    if text in ("E", "P") and scripted and p.bracket_holds(r"\sim", ahead=2):
        return "Expect" if text == "E" else "Pr"
    if text == "E":
        return "Expect" if bracketed else None
    if (bracketed or scripted) and p.bracket_holds(*statements.ORDER, r"\in", ahead=1 + scripted):
        return "Pr" if text == "P" else "Indicator"
    return None


def parse(p: Parser) -> Node:
    word = _letter_as_operator(p) or p.peek().text
    token = p.take()
    start = token.span
    if word in _MEANS:
        return _mean(p, word, start)
    match word:
        case r"\infty":
            return Node("infinity", "", (), start)
        case "inf" if not p.at("_"):
            return Node("infinity", "", (), start)
        case r"\frac":
            return _derivative(p, start) or p.node("quotient", "", start, *_two_arguments(p))
        case r"\partial":
            p.expect("_")
            return p.node("derivative", "1", start, binders.variable(p.argument()), p.term())
        case r"\binom":
            return p.node("call", "binom", start, *_two_arguments(p))
        case r"\sqrt" | "sqrt":
            degree = [p.enclosed("]")] if p.accept("[") else []
            return p.node("call", "root" if degree else "sqrt", start, p.argument(), *degree)
        case r"\abs":
            return p.node("call", "abs", start, p.argument())
        case r"\norm" | "norm":
            return p.node("norm", "", start, p.argument(), omitted(start))
        case "max" | "min" if not p.at("_"):
            return p.node("call", word, start, *p.listed(CLOSERS[p.expect(*_BRACKETS).text]))
        case "binom" | "factorial":
            p.expect("(")
            return p.node("call", word, start, *p.listed(")"))
        case r"\sum" | r"\prod" | "sum" | "prod" | "max" | "min" | "sup" | "inf" | "lim":
            return binders.big_operator(p, word.lstrip("\\"), start)
        case r"\int":
            return _integral(p, start)
        case r"\begin":
            return _cases(p, start)
        case "KL":
            return _divergence(p, token)
        case "Indicator":
            event = p.argument() if p.accept("_") else p.enclosed(CLOSERS[p.expect(*_BRACKETS, "{").text])
            return p.node("call", "indicator", start, event)
    return _function(p, word, start)


def _two_arguments(p: Parser) -> tuple[Node, Node]:
    return p.argument(digit=True), p.argument(digit=True)


def _function(p: Parser, name: str, start: Span) -> Node:
    base: list[Node] = []
    power = None
    while sign := p.accept("_", "^"):
        if sign.text == "_" and name == "log" and not base:
            base = [p.argument()]
        elif sign.text == "^" and power is None and (power := p.exponent()).kind in ("number", "symbol"):
            continue
        else:
            p.since(sign.span).refuse(f"cannot read this script on {name}")
    if name == "log" and p.peek().text in ("2", "10") and p.peek().span.start == start.end and p.at("(", ahead=1):
        base = [p.primary()]  # log2(x)
    if p.at("{") and name != "exp":
        operand = p.power()  # braces are invisible, so a power after them is the operand's
        if operand.kind == "power" and operand.args[0].kind == "group":
            operand.span.refuse(f"it is unclear what the power applies to; write ({name}(x))^p or {name}(x^p)")
    elif p.at(*_BRACKETS, "{"):
        operand = p.enclosed(CLOSERS[p.take().text])
    else:
        operand = _bare_operand(p, name)
    node = p.node("call", name, start, operand, *base)
    return p.node("power", "", start, node, power) if power else node


def _bare_operand(p: Parser, name: str) -> Node:
    r"""`\log 2n` and `\log a \log b` have one reading, but `\log n \, x` and `\log 1/x` have two."""
    operand = p.power()
    if operand.kind == "number" and p.starts_factor() and p.peek().kind == "name":
        operand = join("product", "", operand, p.power())
    divided = p.at("/") and not p.at(*FUNCTION_WORDS, ahead=1)
    stops = p.at(*FUNCTION_WORDS, *OPERATOR_WORDS, *_MEANS, r"\sum", r"\prod", r"\int", "KL")
    if divided or (p.starts_factor() and not stops):
        operand.span.to(p.peek().span).refuse(f"it is unclear where the argument of {name} ends; add parentheses")
    return operand


def _derivative(p: Parser, start: Span) -> Node | None:
    r"""`\frac{d}{dx}` and `\frac{d^2 f(x)}{dx^2}`; but `\frac{d}{m}` is a quotient."""
    if not p.at("{") or p.peek(1).text not in ("d", r"\partial"):
        return None
    sign, depth, ahead = p.peek(1).text, 1, 1
    while depth and p.peek(ahead).kind != "end":
        depth += p.at("{", ahead=ahead) - p.at("}", ahead=ahead)
        ahead += 1
    below = p.at("{", ahead=ahead) and p.peek(ahead + 1).text == sign and p.peek(ahead + 2).kind == "name"
    if not (below and p.at("}", "^", "_", ahead=ahead + 3)):
        return None
    p.position += 2
    order = p.argument(digit=True).text if p.accept("^") else "1"
    body = None if p.accept("}") else p.enclosed("}")
    p.position += 2
    x = binders.variable(p.symbol())
    if (p.argument().text if p.accept("^") else "1") != order or order not in ("1", "2", "3", "4"):
        p.since(start).refuse("a derivative needs the same order, from 1 to 4, above and below")
    p.expect("}")
    if body is not None and body.kind == "symbol":
        p.since(start).refuse(f"write the function out, or apply it: f({x.span.text})")
    node = p.node("derivative", order, start, x, body or p.term())
    if not (p.at("|", r"\rvert") and p.at("_", ahead=1) and p.at("{", ahead=2) and p.peek(3).text == x.text):
        return node
    p.position += 4
    p.expect("=")
    return p.node("evaluated", "", start, x, p.enclosed("}"), node)


def _integral(p: Parser, start: Span) -> Node:
    limits: dict[str, Node] = {}
    while (sign := p.accept("_", "^")) and sign.text not in limits:
        if sign.text == "_" and p.at("Reals", ahead=p.at("{")) and p.marks("Reals"):
            infinity = Node("infinity", "", (), p.last.span)
            limits = {"_": join("terms", "-", infinity), "^": infinity}
        else:
            limits[sign.text] = p.argument()
    if sign or len(limits) < 2:
        p.since(start).refuse("an integral needs one lower and one upper limit")
    inverted = p.at(r"\frac") and p.peek(2).text == "d" and p.peek(3).kind == "name" and p.at("}", ahead=4)
    if inverted:  # \frac{dx}{x}
        x = Node("symbol", p.peek(3).text, (), p.peek(3).span)
        p.position += 5
        body = join("quotient", "", Node("number", "1", (), start), p.argument())
    else:
        p.integrals += 1
        body = Node("number", "1", (), start) if p.at_differential() else p.expression()
        if not p.at_differential():
            p.unexpected("a differential such as dx")
        p.integrals -= 1
        p.take()
        x = binders.variable(p.symbol())
    return p.node("integral", "", start, x, limits["_"], limits["^"], body)


def _mean(p: Parser, word: str, start: Span) -> Node:
    draws: list[tuple[Node, Node]] = []
    if p.accept("_"):
        if not p.bracket_holds(r"\sim"):
            p.since(start).refuse(r"say what is drawn from where, as in _{h \sim Q}, or leave the subscript out")
        p.expect("{")
        while not draws or p.accept(","):
            x = binders.variable(p.symbol())
            p.expect(r"\sim")
            draws.append((x, statements.law(p)))
        p.expect("}")
    if len(draws) > 1 and word not in ("Expect", "Pr"):
        p.since(start).refuse("a variance or covariance can draw one variable only")
    opener = p.accept(*_BRACKETS)
    if opener:
        closer = CLOSERS[opener.text]
        bodies = p.listed(closer) if word == "Cov" else [p.enclosed(closer)]
        if word == "Expect" and opener.text == "(" and p.at("^", "**", "("):
            p.since(start).refuse("it is unclear where the expectation ends; write E[X]^2 or E[X^2], with brackets")
    else:
        if word in ("Pr", "Cov"):
            p.unexpected("'('")
        factors = [p.power()]
        while p.starts_factor() and not p.at(*_MEANS):
            factors.append(p.power())
        bodies = [join("product", "", *factors) if len(factors) > 1 else factors[0]]
        if p.at("/", "*") and not p.at(*_MEANS, ahead=1):
            p.peek().span.refuse("it is unclear where the expectation ends; add brackets")
    if not draws:
        return p.node("mean", word, start, *bodies)
    for x, law in reversed(draws):
        bodies, word = [p.node("draw", word, start, x, law, *bodies, open=not opener)], "Expect"
    return bodies[0]


def _divergence(p: Parser, token: Token) -> Node:
    if token.text == "D":
        p.take()
        if not p.marks("KL"):
            p.unexpected()
    opener = p.accept("(", "[")
    if not opener:
        return Node("symbol", r"\mathrm{KL}", (), p.since(token.span))
    first = statements.law(p)
    if p.expect(r"\|", "|", ",").text == "|":
        p.expect("|")
    second = statements.law(p)
    p.expect(CLOSERS[opener.text])
    return p.node("call", "KL", token.span, first, second)


def _environment(p: Parser) -> None:
    p.expect("{")
    if p.peek().text not in ("cases", "dcases"):
        p.peek().span.refuse("the only environment that is read is 'cases'")
    p.take()
    p.expect("}")


def _cases(p: Parser, start: Span) -> Node:
    """The arguments are value, condition, value, condition, ..., with a last value for "otherwise"."""
    _environment(p)
    parts: list[Node] = []
    with p.inside(r"\end"):
        while not parts or not (len(parts) % 2 or p.at(r"\end")):
            parts.append(p.expression())
            p.accept(",")
            p.expect("&")
            if not p.accept("otherwise"):
                p.accept("if", "for")
                parts.append(statements.implication(p))
            p.accept(",", ".", ";")
            if not p.at(r"\end"):
                p.expect(r"\\")
    p.expect(r"\end")
    _environment(p)
    return replace(join("cases", "", *parts), span=p.since(start))
