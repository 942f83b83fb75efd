"""Operators that stand before their operand: fractions, functions, integrals, expectations and cases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from derive.theory import FUNCTIONS

from ..leniency import choose, doubt, is_lenient, note, tolerate
from ..spans import NotationError, Span
from . import binders, optimisation, statements
from .cursor import CLOSERS
from .ellipses import without_dots
from .lexicon import FUNCTION_WORDS, LAWS, MATRIX_WORDS, OPERATOR_WORDS
from .probability import conditions, densities, laws, means
from .probability.means import BRACKETS as _BRACKETS
from .probability.means import MEANS as _MEANS
from .tree import Node, as_letter, join, letters, names, omitted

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
            return _derivative(p, start) or p.node("quotient", "", start, *_two_arguments(p))
        case r"\partial":
            p.expect("_")
            return p.node("derivative", "1", start, _variable(p.argument(script=True)), _differentiated(p))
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
            return _integral(p, start)
        case r"\begin":
            return cases(p, start)
        case "KL":
            return means.divergence(p, token)
        case r"\nabla":
            return _gradient(p, start)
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


def _variable(node: Node) -> Node:
    if node.kind != "symbol":
        node.span.refuse("expected a variable")
    return node


def _differentiated(p: Parser) -> Node:
    r"""What follows `\partial_x` or `\nabla_x`. An application ends it, as in `\nabla_x f(x)^\top v`."""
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


def _has_a_sample(call: Node) -> bool:
    r"""Whether it is like `f(x, \xi)` or `\ell(w; z)`, whose gradient is in the first argument."""
    samples = (r"\xi", r"\zeta", *("zZ" if ";" in call.span.text else ""))
    return len(call.args) == 3 and call.args[2].text in samples and names(call.args[1]).isdisjoint(samples)


def _gradient(p: Parser, start: Span) -> Node:
    if p.accept("_"):
        return p.node("derivative", "1", start, _variable(p.argument(script=True)), _differentiated(p))
    if (is_second := p.accept("^")) and p.argument().text != "2":
        p.since(start).refuse("a derivative of this order is not supported")
    body = p.primary()
    if body.kind != "apply" or not (len(body.args) == 2 or (is_lenient() and not is_second and _has_a_sample(body))):
        p.since(start).refuse(r"say which variable this gradient is in, as in \nabla_x")
    return p.node("hessian" if is_second else "gradient", "", start, body)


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


def _derivative(p: Parser, start: Span) -> Node | None:
    r"""`\frac{d}{dx}` and `\frac{d^2 f(x)}{dx^2}`; but `\frac{d}{m}` is a quotient."""
    if not p.at("{") or p.peek(1).text not in ("d", r"\partial"):
        return None
    sign, depth, ahead = p.peek(1).text, 1, 1
    while depth and p.peek(ahead).kind != "end":
        depth += p.at("{", ahead=ahead) - p.at("}", ahead=ahead)
        ahead += 1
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
        tolerate(p.since(start), f"write the function out, or apply it: f({x.span.text})")
    if body is None:
        body = p.term()
        first, *rest = body.args if body.kind == "product" else (body,)
        if _takes_only(first, rest, x):
            return join("product", "", Node("derivative", order, (x, first), start.to(first.span)), *rest)
    node = p.node("derivative", order, start, x, body)
    if not (p.at("|", r"\rvert") and p.at("_", ahead=1) and p.at("{", ahead=2) and p.peek(3).text == x.text):
        return node
    p.position += 4
    p.expect("=")
    return p.node("evaluated", "", start, x, p.enclosed("}"), node)


def _takes_only(first: Node, rest: Sequence[Node], x: Node) -> bool:
    r"""Whether the derivative ends with its bracket, as it may in `\frac{d}{dx}[f(x)] g(x)`."""
    is_factored = bool(rest) and first.span.text[-1:] == ")" and rest[0].kind == "group"  # (x + 1)(x + 2)
    if first.kind != "group" or is_factored or not any(x.text in names(each) for each in rest):
        return False
    refusal = "it is unclear where the derivative ends; add parentheses"
    return not choose(first.span, refusal, "the derivative ends with it", "the derivative takes in every factor")


def _integral(p: Parser, start: Span) -> Node:
    limits: dict[str, Node] = {}
    while (sign := p.accept("_", "^")) and sign.text not in limits:
        if sign.text == "_" and p.at("Reals", ahead=p.at("{")) and p.marks("Reals"):
            infinity = Node("infinity", "", (), p.last.span)
            limits = {"_": join("terms", "-", infinity), "^": infinity}
        else:
            limits[sign.text] = p.argument()
    refusal = "an integral needs one lower and one upper limit"
    if sign or list(limits) == ["^"]:
        p.since(start).refuse(refusal)
    region = None
    if len(limits) < 2:
        if limits or not densities.are_in_use(p):
            tolerate(p.since(start), refusal)
            if not limits:
                doubt("an integral has no limits")
        region, infinity = limits.get("_"), Node("infinity", "", (), start)
        limits = {"_": join("terms", "-", infinity), "^": infinity}
        if region is not None and region.kind != "symbol":
            region.span.refuse(refusal)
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
        x = binders.variable(as_letter(p.symbol()) if is_lenient() else p.symbol())
    if p.peek().text == "d" and p.peek(1).kind == "name" and not p.integrals:
        p.peek().span.refuse("each differential needs an integral sign of its own")
    if region is not None:  # all that is known of its indicator is that it is a function
        mentions = Node("mention", "", (x,), x.span), Node("mention", region.text, (), region.span)
        weight = Node("opaque", f"1 {region.text}", (*region.args, *mentions), region.span)
        body = Node("product", "", (weight, body), body.span)
    return p.node("integral", "", start, x, limits["_"], limits["^"], body)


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
