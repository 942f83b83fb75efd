r"""Statements: chains of relations, lists such as `a, b > 0`, declarations in words, connectives and quantifiers."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..leniency import is_lenient, omit
from . import binders, optimisation
from .cursor import CLOSERS, after_bracket
from .lexicon import COMMA_IN_NUMBER, FILLERS, LAWS, OF_FUNCTIONS, PROPERTIES, WITH_ARGUMENT, WITH_CONSTANT
from .probability import conditions as events
from .probability.laws import at_law, fair_sign, law
from .sets import dotted_set, ends_of_range, in_defined_set, read_set
from .tree import Node, conjunction, is_capital, join, letters, walk

if TYPE_CHECKING:
    from .parser import Parser

ORDER = ("<=", "<", ">=", ">", "=", "!=")
_LINKS = (*ORDER, r"\ll", r"\perp", r"\succeq", r"\succ", r"\preceq", r"\prec", r"\subseteq", r"\supseteq")
_SYMMETRIC = re.compile(r"(?:\\math(?:bb|bf|rm)\s*\{?)?[SH]\b")
_STATEMENTS = ("chain", "member", "property", "law", "not", "bind", "and")


def statement(p: Parser) -> Node:
    node = events.shorthand(p) or implication(p)
    p.accept("a.s.")
    while p.at("for", "forall", ahead=p.at(",")):
        p.accept(",")
        p.take()
        p.accept("all")
        bound = _bindings(p)
        node = binders.quantified("forall", bound, node, p.since(node.span))
    p.accept("a.s.")
    return node


def _bindings(p: Parser) -> list[tuple[Node, list[Node]]]:
    condition = _connected(p, "and")
    return binders.bindings(condition, p.bound, implication(p) if p.accept("with") else None)


def _bindings_to_a_comma(p: Parser) -> list[tuple[Node, list[Node]]] | None:
    r"""In a document, `\exists x \in S, f(x) > 0` needs no colon."""
    first, end = p.position, p.position
    while p.tokens[end].kind != "end" and p.tokens[end].text not in (":", ".", *CLOSERS.values()):
        end = after_bracket(p.tokens, end)
    if not is_lenient() or p.tokens[end].text in (":", "."):
        return None
    condition = relation(p)
    if p.at(",") and not (condition.kind == "symbol" and p.at(",", r"\in", ahead=2)):
        return binders.bindings(condition, p.bound)
    p.position = first
    return None


def implication(p: Parser) -> Node:
    node = _connected(p, "or")
    if not (word := p.accept("implies", "impliedby", "iff")):
        return node
    with p.inside():
        other = implication(p)
    if other.kind in ("implies", "iff"):  # a logician nests them, and everyone else claims each arrow
        word.span.refuse("add parentheses to this chain of implications")
    if word.text == "impliedby":
        return Node("implies", "", (other, node), p.since(node.span))
    return join(word.text, "", node, other)


def _connected(p: Parser, word: str) -> Node:
    items: list[Node] = []
    while not items or p.accept(word):
        items.append(_connected(p, "and") if word == "or" else clause(p))
    return join(word, "", *items) if len(items) > 1 else items[0]


def clause(p: Parser) -> Node:
    """Statements or subjects, with commas between them."""
    start = p.peek().span
    if p.accept("not"):
        with p.inside():
            return p.node("not", "", start, clause(p))
    if p.at("forall", "exists", "for"):
        word = "exists" if p.take().text == "exists" else "forall"
        p.accept("all")
        with p.inside():
            bound = _bindings_to_a_comma(p) or _bindings(p)
            if not p.accept(":", ".", *"," * is_lenient()):
                p.unexpected("':' between the variables and the statement")
            body = statement(p)
        return binders.quantified(word, bound, body, p.since(start))
    items = [relation(p)]
    in_number = None
    while p.at(",", ";") and not (p.peek(1).kind == "end" or p.at("for", "forall", r"\\", r"\end", ahead=1)):
        around = p.last.span.to(p.peek(1).span)
        in_number = around if re.fullmatch(r"[0-9.]+,[0-9.]+", around.text) else in_number
        p.take()
        if not p.at(r"\dots"):
            p.accept("and")
        items.append(Node("dots", "", (), p.take().span) if p.at(r"\dots") else relation(p))
    if in_number and not any(item.kind == "dots" for item in items):
        in_number.refuse(COMMA_IN_NUMBER)
    return _distributed(items) if len(items) > 1 else items[0]


def relation(p: Parser) -> Node:
    if said := optimisation.any_norm(p):
        return said
    node = events.combined(p, p.expression(), is_left=True)
    start = node.span
    if p.at(r"\subseteq") and p.at("Reals", ahead=1):
        p.take()
        return optimisation.subset(p, node, read_set(p), _described(p, node, "region"))
    if p.at(*_LINKS):
        operands, signs = [node], []
        while sign := p.accept(*_LINKS):
            if sign.text == r"\perp":
                p.accept(r"\perp")
            signs.append(sign.text)
            if p.at(r"\dots") and p.at(sign.text, ahead=1):
                operands.append(Node("dots", "", (), p.take().span))
                continue
            operands.append(events.combined(p, p.expression(), is_left=False))
        if any(operand.kind == "dots" for operand in operands):
            return _all_equal(operands, signs)
        return optimisation.equation(operands, signs) or join("chain", " ".join(signs), *operands)
    if sign := p.accept(r"\in", r"\notin"):
        if member := optimisation.membership(p, node):
            return member if sign.text == r"\in" else join("not", "", member)
        where = read_set(p)
        if where.text == "vectors" and is_capital(node.text) and _SYMMETRIC.match(where.span.text):
            where.span.refuse(r"this may be a set of matrices; write A \text{ symmetric}")
        member = in_defined_set(p, node, where) or p.node("member", "", start, node, where)
        return member if sign.text == r"\in" else join("not", "", member)
    if node.kind == "symbol" and is_lenient() and p.at(":") and (typed := _loose_signature(p, node)):
        return typed
    if node.kind == "symbol" and p.at(":") and p.at("Reals", ahead=1):
        return _signature(p, node)
    return _described(p, node)


def _all_equal(operands: list[Node], signs: list[str]) -> Node:
    r"""`c_1 = \dots = c_n = 1/n` says so of each c_i."""
    end = next(k for k, operand in enumerate(operands) if operand.kind == "dots") + 1
    if set(signs) != {"="} or len(operands) > end + 2:
        operands[end - 1].span.refuse("dots can stand in a chain only between equal signs")
    return _dotted([*operands[:end], join("chain", "=", operands[end], operands[-1])])


def _signature(p: Parser, function: Node) -> Node:
    r"""`f : \mathbb{R}^d \to \mathbb{R}`. The arguments' sorts are taken from the uses of f."""
    p.take()
    domain = read_set(p)
    p.expect(r"\to")
    if read_set(p).text != "Reals" or "Reals" not in (domain.text, *(arg.text for arg in domain.args[:1])):
        p.since(function.span).refuse("an unknown function is total and real-valued; state bounds as a given")
    described = _described(p, function)
    return described if described is not function else p.node("property", "function", function.span, function)


def _loose_signature(p: Parser, function: Node) -> Node | None:
    r"""`f : X \to [0, 1]`. The function is total, and its arguments' sorts are taken from its uses."""
    arrow = p.position
    while p.tokens[arrow].kind != "end" and p.tokens[arrow].text not in (r"\to", ",", *CLOSERS.values(), *ORDER):
        arrow = after_bracket(p.tokens, arrow)
    if p.tokens[arrow].text != r"\to" or p.in_script:
        return None
    domain = [token.text for token in p.tokens[p.position + 1 : arrow] if token.text not in ("{", "}")]
    p.position = arrow + 1
    values = read_set(p)
    said = [p.node("property", "function", function.span, function)]
    if values.text == "vectors":
        said.append(p.node("property", "vector", function.span, function))
    elif values.text not in ("Reals", "listed", "[]", "[)", "(]", "()"):
        p.since(function.span).refuse("the values of this function may be no numbers")
    elif values.args:
        said.append(p.node("values", "", function.span, function, values))
    described = _described(p, function)
    if described is not function and (domain[:1] != ["Reals"] or domain[1:2] not in ([], ["^"])):
        p.since(function.span).refuse("what is said of this function holds only on its domain")
    return conjunction([*said, *[described] * (described is not function)])


def _described(p: Parser, subject: Node, *said: str) -> Node:
    """The words after a subject, and the law that it follows."""
    words = [*said]
    extra: list[Node] = []
    while True:
        if p.at(*FILLERS) or (p.at("and", ",") and words and _goes_on(p)):
            takes_constant = p.take().text in ("is", "and", ",", "a")
            if p.at("algebra", ahead=1):
                continue
            if takes_constant and p.starts_factor() and extra:  # each constant gets a property of its own
                first, p.position = p.node("property", " ".join(words), subject.span, subject, *extra), p.position - 1
                return join("and", "", first, _described(p, subject, "function"))
            if takes_constant and p.starts_factor():
                constant = events.field(p)
                words.append(p.expect(*WITH_CONSTANT, "measurable").text)
                extra = [join("call", words[-1], constant)]
        elif (p.peek().text, p.peek(1).text) in ((r"\sigma", "algebra"), ("pairwise", "disjoint")):
            p.take()
        elif p.at(*events.PROCESSES) and not words:
            return events.process(p, subject)
        elif p.at(*WITH_CONSTANT):
            p.peek().span.refuse(rf"give the constant, as in f \text{{ is }} L\text{{-{p.peek().text}}}")
        elif p.accept("strictly"):
            word = p.expect(*(word for word in OF_FUNCTIONS if f"strictly-{word}" in OF_FUNCTIONS), "positive").text
            words.append(word if word == "positive" else "strictly-" + word)
        elif p.at("positive") and p.at("definite", "semidefinite", ahead=1):
            p.take()
        elif p.at("pmf"):
            p.take()
            if p.take().text != "on":
                p.last.span.refuse(r"say which set this is on, as in p \text{ pmf on } I")
            extra = [join("call", "pmf", p.symbol())]
            words.append("pmf")
        elif p.at("negative") and p.at("definite", "semidefinite", ahead=1):
            p.peek().span.refuse(r"write A \prec 0 or A \preceq 0")
        elif p.at(*PROPERTIES):
            words.append(p.take().text)
        else:
            break
    if not words and p.last.kind == "word" and p.last.text in FILLERS and not p.at(*LAWS):
        p.unexpected("a property such as 'convex' or 'random'")
    if p.at(*LAWS, r"\sim", r"\iid"):
        words += ["iid"] * bool(p.accept(r"\iid"))
        p.accept(r"\sim")
        if is_lenient() and p.peek().kind == "name" and not at_law(p) and p.at("(", "^", ahead=1):
            omit(f"the law of {subject.span.text} is not one that is known", subject)
            p.position += p.bracket_end(1 + p.at("^", ahead=1))
            return p.node("property", " ".join([*words, "random"]), subject.span, subject)
        extra = [join("call", "law", fair_sign(p) or law(p))]
        words += ["law", *["iid"] * bool(p.accept("iid"))]
    return (
        optimisation.of_a_set(p.node("property", " ".join(words), subject.span, subject, *extra)) if words else subject
    )


def _goes_on(p: Parser) -> bool:
    """Whether another word for the same subject follows the next token, perhaps after its constant."""
    ahead = 1
    while p.peek(ahead).kind not in ("word", "end", "prose") and not p.at(*_LINKS, r"\in", ",", ahead=ahead):
        ahead += 1
    return p.at(*PROPERTIES, ahead=1) if ahead == 1 else p.at(*WITH_CONSTANT, ahead=ahead)


def subjects(node: Node) -> tuple[Node, ...]:
    """What a `property` is said of."""
    last = node.args[-1]
    return node.args[:-1] if last.kind == "call" and last.text in WITH_ARGUMENT else node.args


def _distributed(items: list[Node]) -> Node:
    """`a, b > 0` says `a > 0` and `b > 0`; `0 < a, b < 1` bounds both on both sides."""
    if any(item.kind == "dots" for item in items):
        return _dotted(items)
    result: list[Node] = []
    waiting: list[Node] = []
    for item in items:
        if item.kind not in _STATEMENTS or (item.kind == "bind" and item.text not in ("forall", "exists")):
            waiting.append(item)
            continue
        if result and _opens_list(result[-1], item):
            first = result.pop()
            each = [first.args[1], *waiting, item.args[0]]
            result += [join("chain", f"{first.text} {item.text}", first.args[0], x, item.args[1]) for x in each]
        elif waiting and item.kind == "property":
            result.append(replace(item, args=(*waiting, *item.args), span=waiting[0].span.to(item.span)))
        elif waiting and item.kind == "chain" and len(item.args) > 2:
            result += [*waiting, item]
        else:
            if is_lenient() and item.kind == "chain" and (item.text == "=" or item.args[0].kind == "norm"):
                # `h, \|h\| = 1` introduces h, and does not say that h is 1.
                waiting = [x for x in waiting if x == item.args[0] or all(x != y for y, _ in walk(item.args[0]))]
            if waiting and (item.kind not in ("chain", "member") or item.args[0] in waiting):
                result += waiting
                waiting = []
            result += [replace(item, args=(x, *item.args[1:]), span=x.span.to(item.span)) for x in waiting] + [item]
        waiting = []
    if waiting and result and _opens_list(result[-1], None):
        waiting = [replace(result[-1], args=(result[-1].args[0], x)) for x in waiting]
    return conjunction(result + waiting) if result else join("list", "", *waiting)


def _opens_list(first: Node, last: Node | None) -> bool:
    def rises(chain: Node) -> bool:
        return chain.kind == "chain" and chain.text in ("<", "<=")

    if not (rises(first) and not letters(first.args[0]) and first.args[1].kind == "symbol"):
        return False
    if last is None:
        return True
    if not (rises(last) and last.args[0].kind == "symbol"):
        return False
    return first.args[1].text not in letters(last) and first.args[1] != last.args[0]


def _dotted(items: list[Node]) -> Node:
    r"""`i = 1, \dots, n` is a range, and `X_1, \dots, X_n > 0` is a statement for every index in one."""
    first, last = items[0], items[-1]
    span = first.span.to(last.span)
    if first.kind == "chain" and first.text == "=":
        return Node("member", "", (first.args[0], dotted_set([first.args[1], *items[1:]], span)), span)
    if last.kind not in ("chain", "member", "property"):
        span.refuse(r"write a list as X_1, \dots, X_n, and then what holds of each")
    members = [*items[:-1], last.args[0]]
    if any(m.kind != "dots" and (m.kind, m.text, len(m.args)) != ("symbol", first.text, 1) for m in members):
        span.refuse(r"write a list as X_1, \dots, X_n, and then what holds of each")
    limits = ends_of_range([m if m.kind == "dots" else m.args[0] for m in members])
    taken = letters(last) | letters(first)
    i = Node("symbol", next((name for name in "ijkl" if name not in taken), "i''"), (), span)
    each = replace(last, args=(replace(first, args=(i,)), *last.args[1:]), span=span)
    return Node("bind", "forall", (i, join("member", "", i, Node("set", "range", limits, span)), each), span)
