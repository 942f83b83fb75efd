r"""Statements: chains of relations, lists such as `a, b > 0`, declarations in words, connectives and quantifiers."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..leniency import is_lenient, note, omit, tolerate
from ..spans import Span
from . import atoms, binders, optimisation
from . import conditions as events
from .cursor import CLOSERS, after_bracket
from .laws import at_law, fair_sign, law
from .lexicon import COMMA_IN_NUMBER, FILLERS, LAWS, OF_FUNCTIONS, PROPERTIES, WITH_ARGUMENT, WITH_CONSTANT
from .substitution import substituted
from .tree import Node, conjunction, is_capital, join, letters, number, walk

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
        return optimisation.subset(p, node, _set(p), _described(p, node, "region"))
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
        where = _set(p)
        if where.text == "vectors" and is_capital(node.text) and _SYMMETRIC.match(where.span.text):
            where.span.refuse(r"this may be a set of matrices; write A \text{ symmetric}")
        member = _in_defined_set(p, node, where) or p.node("member", "", start, node, where)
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


def _in_defined_set(p: Parser, element: Node, where: Node) -> Node | None:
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
    conditions = [p.node("member", "", element.span, element, _set(p))] if p.accept(r"\in") else []
    p.expect(":", r"\mid", "|")
    rest = [token.text for token in p.tokens[p.position : end]]
    if r"\to" in rest and ":" in rest:  # the type of a function comes before the condition
        p.position += rest.index(":") + 1
    conditions.append(p.enclosed(r"\}"))
    if p.peek().kind != "end" or not all(arg.is_letter for arg in element.args):
        p.unexpected()
    return name, join("builder", "", element, conjunction(conditions))


def _signature(p: Parser, function: Node) -> Node:
    r"""`f : \mathbb{R}^d \to \mathbb{R}`. The arguments' sorts are taken from the uses of f."""
    p.take()
    domain = _set(p)
    p.expect(r"\to")
    if _set(p).text != "Reals" or "Reals" not in (domain.text, *(arg.text for arg in domain.args[:1])):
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
    values = _set(p)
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


def _set(p: Parser) -> Node:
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
        node = _dotted_set(items, p.since(start)) if dotted else p.node("set", "listed", start, *items)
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


def _dotted_set(items: list[Node], span: Span) -> Node:
    """`1, ..., n`, or `0, 1, 2, ...` without an end."""
    values = [int(item.text) for item in items[:-1] if item.kind == "number" and item.text.isdecimal()]
    if items[-1].kind == "dots" and len(values) > 1 and values == [values[0] + k for k in range(len(items) - 1)]:
        return Node("set", "Integers", (Node("bound", ">=", (items[0],), span),), span)
    return Node("set", "range", _ends(items), span)


def _ends(items: list[Node]) -> tuple[Node, Node]:
    """The first and last of `1, ..., n` or `1, 2, ..., n`."""
    kinds = [item.kind == "dots" for item in items]
    counted = len(items) == 4 and (items[0].text, items[1].text) in (("0", "1"), ("1", "2"))
    if kinds[-2:] != [True, False] or sum(kinds) != 1 or not (len(items) == 3 or counted):
        items[0].span.to(items[-1].span).refuse(r"write a range as 1, \dots, n")
    return items[0], items[-1]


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
        return Node("member", "", (first.args[0], _dotted_set([first.args[1], *items[1:]], span)), span)
    if last.kind not in ("chain", "member", "property"):
        span.refuse(r"write a list as X_1, \dots, X_n, and then what holds of each")
    members = [*items[:-1], last.args[0]]
    if any(m.kind != "dots" and (m.kind, m.text, len(m.args)) != ("symbol", first.text, 1) for m in members):
        span.refuse(r"write a list as X_1, \dots, X_n, and then what holds of each")
    limits = _ends([m if m.kind == "dots" else m.args[0] for m in members])
    taken = letters(last) | letters(first)
    i = Node("symbol", next((name for name in "ijkl" if name not in taken), "i''"), (), span)
    each = replace(last, args=(replace(first, args=(i,)), *last.args[1:]), span=span)
    return Node("bind", "forall", (i, join("member", "", i, Node("set", "range", limits, span)), each), span)
