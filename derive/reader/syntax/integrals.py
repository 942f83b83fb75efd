r"""Integrals, and brackets with limits. The text of an `integral` node names its measure, if that is not Lebesgue's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..leniency import doubt, is_lenient, note, omit, tolerate
from ..spans import Span
from . import binders
from .probability import densities
from .tree import Node, as_letter, join, letters, names, number

if TYPE_CHECKING:
    from .parser import Parser

_LIMITS = "an integral needs one lower and one upper limit"
_MEASURES = (r"\mu", r"\nu", r"\lambda", r"\pi", r"\rho", "P", "Q", "F", "G", r"\mathcal{D}")


def integral(p: Parser, start: Span) -> Node:
    limits = _limits(p, start)
    x, body, measure = _integrand(p, start)
    if p.peek().text == "d" and p.peek(1).kind == "name" and not p.integrals:
        p.peek().span.refuse("each differential needs an integral sign of its own")
    if len(limits) == 2:
        if measure:  # it may have an atom at either end
            p.since(start).refuse("an integral with limits is read for Lebesgue's measure only")
        return p.node("integral", "", start, x, limits["_"], limits["^"], body)
    if limits or not (measure or densities.are_in_use(p)):
        tolerate(p.since(start), _LIMITS)
        if not limits:
            doubt("an integral has no limits")
    if x.text in _MEASURES and x.text not in names(body):
        p.since(start).refuse("it is not said what the integrand depends on")
    if (region := limits.get("_")) is not None:  # all that is known of its indicator is that it is a function
        if region.kind != "symbol":
            region.span.refuse(_LIMITS)
        mentions = Node("mention", "", (x,), x.span), Node("mention", region.text, (), region.span)
        weight = Node("opaque", f"1 {region.text}", (*region.args, *mentions), region.span)
        body = Node("product", "", (weight, body), body.span)
    infinity = Node("infinity", "", (), start)
    return p.node("integral", measure, start, x, join("terms", "-", infinity), infinity, body)


def _limits(p: Parser, start: Span) -> dict[str, Node]:
    limits: dict[str, Node] = {}
    while (sign := p.accept("_", "^")) and sign.text not in limits:
        if sign.text == "_" and p.at("Reals", ahead=p.at("{")) and p.marks("Reals"):
            infinity = Node("infinity", "", (), p.last.span)
            limits = {"_": join("terms", "-", infinity), "^": infinity}
        else:
            limits[sign.text] = p.argument()
    if sign or list(limits) == ["^"]:
        p.since(start).refuse(_LIMITS)
    return limits


def _integrand(p: Parser, start: Span) -> tuple[Node, Node, str]:
    """The variable, the integrand and the name of the measure."""
    is_above = p.at(r"\frac") and p.peek(2).text == "d" and p.peek(3).kind == "name" and p.at("}", ahead=4)
    if is_above and not (p.peek(6).text == "d" and p.peek(7).kind == "name"):  # \frac{dx}{x}, but not \frac{dx}{dt}
        x = Node("symbol", p.peek(3).text, (), p.peek(3).span)
        p.position += 5
        return x, join("quotient", "", number(1, start), p.argument()), ""
    p.integrals += 1
    is_first = p.at_differential()
    body = number(1, start) if is_first else p.expression()
    if not p.at_differential():
        p.unexpected("a differential such as dx")
    p.integrals -= 1
    p.take()
    x, measure = binders.variable(as_letter(p.symbol()) if is_lenient() else p.symbol()), ""
    if p.at("(") and x.text not in names(body) and p.peek(1).kind == "name" and p.at(")", ",", ahead=2):
        x, measure = _against(p, x), x.text
    if is_first and p.starts_factor() and p.peek().text != "d":  # as physicists write it
        body = p.term()
    return x, body, measure


def _against(p: Parser, measure: Node) -> Node:
    r"""The x of `d\mu(x)`."""
    refusal = "an integral against a measure is not supported"
    tolerate(measure.span, refusal)
    if measure.text not in _MEASURES or measure.text in p.bound:
        measure.span.refuse(refusal)
    p.take()
    x = binders.variable(p.symbol())
    p.expect(")")
    omit(f"{measure.text} may not be just any measure")
    return x


def evaluation(p: Parser, body: Node) -> Node | None:
    """`[F(x)]_a^b`, after the first script sign. The variable is that of an integral, or else the usual one."""
    other = "^" if p.last.text == "_" else "_"
    after = p.bracket_end(p.at("-"))
    if not (is_lenient() and p.at(other, ahead=after) and "]" in body.span.text[-1:]):
        return None
    ends = {p.last.text: p.argument(script=True)}
    p.take()
    ends[other] = p.argument(script=True)
    stated = [end.args[0].text for end in ends.values() if (end.kind, end.text) == ("chain", "=")]
    low, high = (ends[sign].args[1] if ends[sign].kind == "chain" else ends[sign] for sign in "_^")
    free = letters(body) - letters(low) - letters(high)
    differentials = [x.text for d, x in zip(p.tokens, p.tokens[1:], strict=False) if d.text == "d"]
    name = next((x for x in [*stated, *differentials, *"xtuyzs"] if x in free), None)
    if name is None:
        p.since(body.span).refuse("it is unclear which variable runs between these limits")
    if not _is_an_operand(name, body):
        p.since(body.span).refuse(f"{name} is only an index here, so this may be a list")
    if len(free & set("xtuyzs")) > 1 and name not in stated + differentials:
        doubt(f"the bracket may be evaluated in another variable than {name}", body)
    note(f"a bracket with limits is a difference of values in {name}")
    return p.node("between", "", body.span, Node("symbol", name, (), body.span), low, high, body)


def _is_an_operand(name: str, node: Node) -> bool:
    return node.text == name if node.kind == "symbol" else any(_is_an_operand(name, arg) for arg in node.args)
