r"""Sets: of numbers, intervals, lists in braces, their powers, and those that a document defines."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..leniency import is_lenient, note, omit, tolerate
from ..spans import Span
from . import atoms
from .substitution import substituted
from .tree import Node, conjunction, join, number

if TYPE_CHECKING:
    from .parser import Parser


def read_set(p: Parser) -> Node:
    """In a document, a set that cannot be parsed is an unknown one, named by an atom."""
    node = atoms.attempted(p, lambda: _whole_set(p), atoms.end_of_set)
    return Node("set", "named", (node,), node.span) if node.kind == "opaque" else node


def _whole_set(p: Parser) -> Node:
    node = _plain_set(p)
    texts = [p.peek(k).text for k in range(4)]
    if is_lenient() and texts[1:] == [r"\{", "0", r"\}"] and (node.text, len(node.args)) == ("Integers", 1):
        least = {"or": 0, r"\setminus": 1}.get(texts[0])
        if least is not None and node.args[0].text == ">=" and node.args[0].args[0].text in ("0", "1"):
            p.position += 4
            return replace(node, args=(replace(node.args[0], args=(number(least, node.span),)),))
    if is_lenient() and atoms.continues_a_set(p):
        p.unexpected()
    return node


def _plain_set(p: Parser) -> Node:
    start = p.peek().span
    if p.at("Reals", "Integers", "Naturals") or p.peek().text in ("R", "Z", "N"):
        node = _number_set(p)
    elif not is_lenient() and p.peek().text == r"\mathbb{Q}":
        node = p.node("set", "Reals", p.take().span, Node("label", "rational", (), start))
    elif p.accept(r"\{", "{"):
        closer = r"\}" if p.last.text == r"\{" else "}"
        items: list[Node] = []
        with p.inside(closer):
            while not items or p.accept(","):
                is_signed = p.accept(r"\pm")
                items.append(Node("dots", "", (), p.take().span) if p.at(r"\dots") else p.expression())
                items += [join("terms", "-", items[-1])] if is_signed else []
        p.expect(closer)
        dotted = any(item.kind == "dots" for item in items)
        node = dotted_set(items, p.since(start)) if dotted else p.node("set", "listed", start, *items)
    elif p.peek().kind in ("name", "accent"):
        name = p.symbol()
        if is_lenient() and p.accept("("):
            name = p.node("symbol", name.text, start, *name.args, *p.listed(")"))
        node = p.node("set", "named", start, name)
    else:
        node = _interval(p)
    if p.accept("^"):
        size = p.argument()
        if size.kind == "times" and (size.args[1].kind, size.args[1].text) != ("number", "1"):
            if size.args[0].kind == "times":
                size.span.refuse("an array can have one or two dimensions")
            return p.node("set", "matrices", start, node, *size.args)
        node = p.node("set", "vectors", start, node, size.args[0] if size.kind == "times" else size)
    return node


def _interval(p: Parser) -> Node:
    """Of reals, or of integers: [n], [a:b] and [[a, b]]."""
    if not p.at("[", "("):
        p.unexpected(r"a set such as \mathbb{R}, \mathbb{Z} or [0, 1]")
    start, opener = p.peek().span, p.take().text
    is_doubled = opener == "[" and p.accept("[")
    with p.inside("]"):
        low = p.expression()
        between = p.accept(",", ";") if is_doubled else p.accept(",", ":")
        high = p.expression() if between else None
    brackets = opener + p.expect("]", ")").text
    if is_doubled:
        p.expect("]")
    if between and high and between.text == "," and not is_doubled:
        return p.node("set", brackets, start, low, high)
    if brackets != "[]" or (high and high.text == "1" and not is_doubled):  # [0:1] may well be of reals
        p.since(start).refuse("an interval is written [a, b], and the integers in it [a:b]")
    return p.node("set", "range", start, *((low, high) if high else (Node("number", "1", (), start), low)))


def _number_set(p: Parser) -> Node:
    """A set of numbers. Its argument, if it has one, is a chain that bounds an `omitted` element."""
    token = p.take()
    name = {"R": "Reals", "Z": "Integers", "N": "Naturals"}.get(token.text, token.text)
    bound = (">=", "1") if name == "Naturals" else None
    if name == "Naturals" and p.at("^") and p.at("*", r"\star", ahead=1 + p.at("{", ahead=1)):
        p.take()
        p.marks("*", r"\star")
    if p.at("_") or (p.at("^") and p.at("+", ahead=1 + p.at("{", ahead=1))):
        p.take()
        braced = p.accept("{")
        if (sign := p.accept(">", ">=")) and p.peek().kind == "number":
            bound = sign.text, p.primary().text
        elif name == "Naturals" and p.peek().text in ("0", "+"):
            bound = ">=", str(int(p.take().text == "+"))
        elif p.at("+") and p.at("+", ahead=1):
            p.position, bound = p.position + 2, (">", "0")
        else:
            tolerate(token.span.to(p.peek().span), r"authors differ on whether this set has 0; write _{>0} or _{\ge 0}")
            bound = ">", "0"
            note(f"{token.span.to(p.expect('+').span).text} is taken without 0")
        if braced:
            p.expect("}")
    span, name = p.since(token.span), "Reals" if name == "Reals" else "Integers"
    if bound is None:
        return Node("set", name, (), span)
    return Node("set", name, (Node("bound", bound[0], (Node("number", bound[1], (), span),), span),), span)


def dotted_set(items: list[Node], span: Span) -> Node:
    """`1, ..., n`, or `0, 1, 2, ...` without an end."""
    values = [int(item.text) for item in items[:-1] if item.kind == "number" and item.text.isdecimal()]
    if items[-1].kind == "dots" and len(values) > 1 and values == [values[0] + k for k in range(len(items) - 1)]:
        return Node("set", "Integers", (Node("bound", ">=", (items[0],), span),), span)
    return Node("set", "range", ends_of_range(items), span)


def ends_of_range(items: list[Node]) -> tuple[Node, Node]:
    """The first and last of `1, ..., n` or `1, 2, ..., n`."""
    kinds = [item.kind == "dots" for item in items]
    counted = len(items) == 4 and (items[0].text, items[1].text) in (("0", "1"), ("1", "2"))
    if kinds[-2:] != [True, False] or sum(kinds) != 1 or not (len(items) == 3 or counted):
        items[0].span.to(items[-1].span).refuse(r"write a range as 1, \dots, n")
    return items[0], items[-1]


def in_defined_set(p: Parser, element: Node, where: Node) -> Node | None:
    r"""After `H = \{h_w : \|w\| \le B\}`, `h_v \in H` says `\|v\| \le B`, and under a supremum it binds v."""
    if where.text != "named" or (definition := p.sets.get(where.args[0])) is None:
        return None
    pattern, condition = definition.args
    if pattern.is_letter:
        return substituted(condition, {pattern.text: element})
    if (pattern.text, len(pattern.args), len(element.args)) != (element.text, 1, 1) or not p.in_script:
        tolerate(element.span, f"cannot read this as a member of {where.span.text}")
        omit(f"the definition of {where.span.text} is not used", where)
        return None
    return join("and", "", element.args[0], substituted(condition, {pattern.args[0].text: element.args[0]}))


def set_definition(p: Parser) -> tuple[Node, Node]:
    r"""The name in `S = \{x : condition\}`, and a node with the element and the condition."""
    name = p.symbol()
    p.expect("=")
    end = p.position + p.bracket_end()
    p.expect(r"\{")
    element = p.symbol()
    conditions = [p.node("member", "", element.span, element, read_set(p))] if p.accept(r"\in") else []
    p.expect(":", r"\mid", "|")
    rest = [token.text for token in p.tokens[p.position : end]]
    if r"\to" in rest and ":" in rest:  # the type of a function comes before the condition
        p.position += rest.index(":") + 1
    conditions.append(p.enclosed(r"\}"))
    if p.peek().kind != "end" or not all(arg.is_letter for arg in element.args):
        p.unexpected()
    return name, join("builder", "", element, conjunction(conditions))
