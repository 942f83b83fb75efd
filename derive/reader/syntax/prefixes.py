"""Operators that stand before their operand: fractions, functions, expectations and cases."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.theory import FUNCTIONS

from ..leniency import choose, is_lenient
from ..spans import NotationError, Span
from . import binders, derivatives, integrals, optimisation, statements
from .cursor import CLOSERS
from .ellipses import without_dots
from .lexicon import FUNCTION_WORDS, LAWS, MATRIX_WORDS, OPERATOR_WORDS
from .probability import conditions, laws, means
from .probability.means import BRACKETS as _BRACKETS
from .probability.means import MEANS as _MEANS
from .tree import Node, join, letters, names, omitted

if TYPE_CHECKING:
    from .parser import Parser

_COMMANDS = (r"\frac", r"\binom", r"\sqrt", r"\sum", r"\prod", r"\int", r"\abs", r"\norm", r"\begin", r"\infty")
_STARTS = (*FUNCTION_WORDS, *OPERATOR_WORDS, *_MEANS, *_COMMANDS, "KL", "Indicator", r"\partial", r"\nabla")
_STARTS += (*MATRIX_WORDS.values(), *conditions.STARTS)
_STARTS += (*optimisation.OPTIMA, "prox")
_STOPS = (*FUNCTION_WORDS, *OPERATOR_WORDS, *_MEANS, r"\sum", r"\prod", r"\int", "KL")
_WITH_LISTS = ("binom", "factorial", *(name for name, function in FUNCTIONS.items() if function.arity > 1))
_GRIDS = ("pmatrix", "bmatrix", "matrix", "array")


def starts(p: Parser) -> bool:
    return p.at(*_STARTS) or means.operator_at(p) is not None or _at_density(p) or laws.at_quantity(p)


def _at_density(p: Parser) -> bool:
    is_law = p.at("Normal") or (is_lenient() and (p.at(*LAWS) or laws.at_worded_law(p)))
    return is_law and p.bracket_holds(";", "|", r"\mid", ahead=1)


def parse(p: Parser) -> Node:
    if laws.at_quantity(p):
        return laws.quantity(p)
    if _at_density(p) and not means.operator_at(p):
        return laws.height(p)
    word = means.operator_at(p) or p.peek().text
    token = p.take()
    start = token.span
    if word in _MEANS:
        return means.mean(p, word, start)
    if word in conditions.STARTS:
        return conditions.prefix(p, word, start)
    match word:
        case r"\infty":
            return Node("infinity", "", (), start)
        case "inf" if not p.at("_"):
            return Node("infinity", "", (), start)
        case r"\frac":
            return derivatives.fraction(p, start) or p.node("quotient", "", start, *_two_arguments(p))
        case r"\partial":
            p.expect("_")
            return derivatives.subscripted(p, start)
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
            braced = (
                is_lenient() and p.at(*_BRACKETS, ahead=1) and p.bracket_end() == p.bracket_end(1) + 1 and p.accept("{")
            )
            listed = p.listed(CLOSERS[p.expect(*_BRACKETS).text])
            if braced:
                p.expect("}")
            items = [item for _, item in without_dots(word, [("+", item) for item in listed])]
            return items[0] if len(items) == 1 < len(listed) else p.node("call", word, start, *items)
        case _ if word in _WITH_LISTS:
            p.expect("(")
            return p.node("call", word, start, *p.listed(")"))
        case r"\sum" | r"\prod" | "sum" | "prod" | "max" | "min" | "sup" | "inf" | "lim":
            return binders.big_operator(p, word.lstrip("\\"), start)
        case "argmin" | "argmax":
            return optimisation.optimum(p, word, start)
        case "prox":
            return optimisation.proximal(p, start)
        case r"\int":
            return integrals.integral(p, start)
        case r"\begin":
            return cases(p, start)
        case "KL":
            return means.divergence(p, token)
        case r"\nabla":
            return derivatives.nabla(p, start)
        case "Indicator" if _is_set_indicator(p):
            first = p.position - 1
            p.position += p.bracket_end(p.bracket_end(1) if p.at("_") else 0)
            return p.opaque(first)
        case "Indicator" if not _has_event(p):
            size = [p.argument()] if p.accept("_") else []
            return p.node("special", "identity" if "I" in start.text else "ones", start, *size)
        case "Indicator":
            event = p.argument() if p.accept("_") else p.enclosed(CLOSERS[p.expect(*_BRACKETS, "{").text])
            return p.node("call", "indicator", start, event)
    return _function(p, word, start)


def _has_event(p: Parser) -> bool:
    scripted = p.at("_")
    is_statement = p.bracket_holds(*statements.ORDER, r"\in", r"\notin", ahead=scripted)
    is_statement |= scripted and conditions.names_an_event(p, ahead=1)
    return is_statement or (p.at(*_BRACKETS) and p.last.span.text != r"\mathbf{1}")


def _is_set_indicator(p: Parser) -> bool:
    return p.at("_") and p.at("(", ahead=p.bracket_end(1)) and not _has_event(p)


def _two_arguments(p: Parser) -> tuple[Node, Node]:
    return p.argument(), p.argument()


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
            refusal = f"it is unclear what the power applies to; write ({name}(x))^p or {name}(x^p)"
            if choose(operand.span, refusal, f"the power is inside {name}", f"the power is of {name}"):
                operand, power = operand.args
    elif p.at("{"):
        operand = p.primary()
    elif p.at(*_BRACKETS):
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
    if divided or (p.starts_factor() and not p.at(*_STOPS)):
        place, refusal = (
            operand.span.to(p.peek().span),
            f"it is unclear where the argument of {name} ends; add parentheses",
        )
        is_plain = is_lenient() and name in ("log", "ln") and place.text.isalpha()  # nobody means y log x by `\log xy`
        if is_plain or not choose(place, refusal, f"{name} takes in what follows", f"{name} takes the first factor"):
            while p.starts_factor() and not p.at(*_STOPS):
                operand = join("product", "", operand, p.power())
            if p.at("/") and not p.at(*FUNCTION_WORDS, ahead=1):
                p.take()
                operand = join("quotient", "", operand, p.factors())
    return operand


def _environment(p: Parser) -> str:
    p.expect("{")
    if p.peek().text not in ("cases", "dcases", *_GRIDS):
        p.peek().span.refuse("the environments that are read are 'cases', 'pmatrix' and 'bmatrix'")
    name = p.take().text
    p.expect("}")
    return name


def _grid(p: Parser, start: Span) -> Node:
    rows: list[list[Node]] = []
    with p.inside(r"\end"):
        while not rows or (p.accept(r"\\") and not p.at(r"\end")):
            rows.append([p.expression()])
            while p.accept("&"):
                rows[-1].append(p.expression())
    p.expect(r"\end")
    _environment(p)
    if len({len(row) for row in rows}) > 1:
        raise NotationError("the rows of this matrix differ in length", p.since(start))
    return p.node("grid", str(len(rows[0])), start, *(entry for row in rows for entry in row))


def stacked(grid: Node) -> Node:
    """A grid in parentheses. One count above another may be a binomial coefficient."""
    is_pair = is_lenient() and (grid.text, len(grid.args)) == ("1", 2) and letters(grid.args[0])
    if is_pair and names(grid) <= {*binders.INDEX_LETTERS, "d", "r"}:
        readings = "a column of two counts is a binomial coefficient", "a column of two counts is a vector"
        if not choose(grid.span, "", *readings, key=readings):
            return replace(grid, kind="call", text="binom")
    return grid


def cases(p: Parser, start: Span, *, braced: bool = False) -> Node:
    """The arguments are value, condition, value, condition, ..., with a last value for "otherwise"."""
    name = _environment(p)
    if name == "array":
        p.position += p.bracket_end()  # how the columns are aligned
    if name in _GRIDS and not braced:
        return stacked(_grid(p, start)) if name == "pmatrix" else _grid(p, start)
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
