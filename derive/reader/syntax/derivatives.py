r"""Derivatives in their spellings: `\frac{d}{dx}`, `\frac{\partial f}{\partial x_i}(y)`, `\partial_x` and `\nabla`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..leniency import choose, is_lenient, note, tolerate
from ..spans import Span
from .binders import COUNTERS, INDEX_LETTERS
from .cursor import after_bracket
from .tree import Node, join, letters, names, unmarked, walk

if TYPE_CHECKING:
    from .parser import Parser

_UNCLEAR = r"say which variable this gradient is in, as in \nabla_x"


def subscripted(p: Parser, start: Span) -> Node:
    r"""What follows `\partial_` or `\nabla_`."""
    if (x := p.argument(script=True)).kind != "symbol":
        x.span.refuse("expected a variable")
    return _in_variable(x, _differentiated(p), "1", p.since(start))


def _in_variable(x: Node, body: Node, order: str, span: Span) -> Node:
    r"""The variable may only name the argument, as in `\nabla_\theta L(\hat\theta)`, or a coordinate of it."""
    if (body.kind, body.text, len(body.args), order) == ("apply", "", 2, "1") and x.text not in names(body):
        point, gradient = body.args[1], Node("gradient", "", (body,), span)
        is_a_value = point.kind == "symbol" and unmarked(point.text.partition("^{(")[0]) == x.text
        if x.is_letter and (is_a_value or point.kind == "number"):
            return gradient
        if x.is_letter and x.text in COUNTERS and is_lenient():
            return Node("coordinate", "", (gradient, x), span)
    return Node("derivative", order, (x, body), span)


def _differentiated(p: Parser) -> Node:
    r"""An application ends it, as in `\nabla_x f(x)^\top v`."""
    name = p.peek().text
    if name in p.functions or name + "_" in p.functions:
        start = p.position
        if (node := p.primary()).kind == "apply" and not _at_power(p):
            if p.starts_factor():
                readings = "the derivative is of the first factor", "the derivative is of the product"
                if choose(node.span.to(p.peek().span), "it is unclear what is differentiated; add brackets", *readings):
                    return join("product", "", node, p.factors())
            return node
        p.position = start
    return p.term()


def _at_power(p: Parser) -> bool:
    return p.at("^") and p.peek(1 + p.at("{", ahead=1)).text not in ("T", r"\top")


def nabla(p: Parser, start: Span) -> Node:
    if p.accept("_"):
        return subscripted(p, start)
    if (is_second := p.accept("^")) and p.argument().text != "2":
        p.since(start).refuse("a derivative of this order is not supported")
    body, is_loose = p.primary(), is_lenient() and not is_second
    if body.kind == "apply" and (len(body.args) == 2 or (is_loose and _has_a_sample(body))):
        return p.node("hessian" if is_second else "gradient", "", start, body)
    if not is_loose or _at_power(p) or (x := _only_argument(body)) is None:
        p.since(start).refuse(_UNCLEAR)
    note(f"the gradient is in {x.span.text}")
    return p.node("derivative", "1", start, x, body)


def _has_a_sample(call: Node) -> bool:
    r"""Whether it is like `f(x, \xi)` or `\ell(w; z)`, whose gradient is in the first argument."""
    samples = (r"\xi", r"\zeta", *("zZ" if ";" in call.span.text else ""))
    return len(call.args) == 3 and call.args[2].text in samples and names(call.args[1]).isdisjoint(samples)


def _only_argument(body: Node) -> Node | None:
    r"""The x of `\log f(x)`. In `\log p_\theta(x)`, the parameter may be the variable."""
    calls = [node for node, _ in walk(body) if node.kind == "apply"]
    points = {arg for call in calls for arg in call.args[1:]}
    labels = {x for call in calls for arg in call.args[0].args for x in letters(arg)}
    is_plain = labels <= INDEX_LETTERS and all(node.kind not in ("opaque", "density") for node, _ in walk(body))
    return x if is_plain and len(points) == 1 and (x := points.pop()).kind == "symbol" else None


def fraction(p: Parser, start: Span) -> Node | None:
    r"""`\frac{d}{dx}` and `\frac{d^2 f(x)}{dx^2}`; but `\frac{d}{m}` is a quotient."""
    if not p.at("{") or p.peek(1).text not in ("d", r"\partial"):
        return None
    sign, ahead = p.peek(1).text, p.bracket_end()
    below = p.at("{", ahead=ahead) and p.peek(ahead + 1).text == sign and p.peek(ahead + 2).kind in ("name", "accent")
    is_marked = sign != "d" or p.peek(ahead + 2).kind == "accent"
    if not (below and (is_marked or p.at("}", "^", "_", ahead=ahead + 3))):
        return None
    p.position += 2
    order = p.argument().text if p.accept("^") else "1"
    body = None if p.accept("}") else p.enclosed("}")
    p.position += 2
    x = p.symbol()
    if (p.argument().text if p.accept("^") else "1") != order or order not in ("1", "2", "3", "4"):
        p.since(start).refuse("a derivative needs the same order, from 1 to 4, above and below")
    p.expect("}")
    if body is not None and body.kind == "symbol":
        if _is_applied(p, body):
            return _at_a_point(p, x, body, order, start)
        tolerate(p.since(start), f"write the function out, or apply it: f({x.span.text})")
    if body is None:
        body = p.term()
        first, *rest = body.args if body.kind == "product" else (body,)
        if _takes_only(first, rest, x):
            return join("product", "", Node("derivative", order, (x, first), start.to(first.span)), *rest)
    if not (p.at("|", r"\rvert") and p.at("_", ahead=1) and p.at("{", ahead=2) and p.peek(3).text == x.text):
        return _in_variable(x, body, order, p.since(start))
    node = p.node("derivative", order, start, x, body)
    p.position += 4
    p.expect("=")
    return p.node("evaluated", "", start, x, p.enclosed("}"), node)


def _is_applied(p: Parser, function: Node) -> bool:
    r"""Whether the bracket is no factor, as that of `\frac{dy}{du}(2x)` is."""
    is_function = function.text + "_" * bool(function.args) in p.functions
    is_a_point = is_function or (p.peek(1).kind == "name" and p.at(")", ",", ahead=2))
    return p.at("(") and is_a_point and p.peek(1).text != function.text  # no function is its own argument


def _at_a_point(p: Parser, x: Node, function: Node, order: str, start: Span) -> Node:
    r"""`\frac{df}{dx}(y)`. Beside `\frac{df}{du}`, one f may be a composition."""
    p.take()
    call = p.node("apply", "", start, function, *p.listed(")"))
    if x in call.args[1:] and len(call.args) > 2:
        return p.node("derivative", order, start, x, call)
    if len(call.args) > 2 or len(_variables(p, function)) > 1 or (x.args and (order != "1" or x.args[1:])):
        call.span.refuse("it is unclear in which argument this derivative is")
    if not x.args:
        return replace(call, text="'" * int(order))
    return p.node("coordinate", "", start, p.node("gradient", "", start, call), *x.args)


def _variables(p: Parser, function: Node) -> set[str]:
    """The letters below the bar, wherever the formula differentiates the function."""
    texts = [token.text for token in p.tokens]
    places = (k for k, text in enumerate(texts[:-3]) if text == r"\frac" and texts[k + 3] == function.text)
    return {text for k in places for text in texts[after_bracket(p.tokens, k + 1) + 2 :][:1]}


def _takes_only(first: Node, rest: Sequence[Node], x: Node) -> bool:
    r"""Whether the derivative ends with its bracket, as it may in `\frac{d}{dx}[f(x)] g(x)`."""
    is_factored = bool(rest) and first.span.text[-1:] == ")" and rest[0].kind == "group"  # (x + 1)(x + 2)
    if first.kind != "group" or is_factored or not any(x.text in names(each) for each in rest):
        return False
    refusal = "it is unclear where the derivative ends; add parentheses"
    return not choose(first.span, refusal, "the derivative ends with it", "the derivative takes in every factor")
