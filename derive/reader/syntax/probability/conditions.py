r"""Events as sets, what follows a conditioning bar, and the words for a process with a filtration.

kind         text                 args
given        Expect, Pr, ...      a list of conditions, the mean
mass                              distribution, event
events       union, intersection  a range, of which the body is an event
empty
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...leniency import doubt, is_lenient, note
from ...spans import ReadError, Span
from .. import binders, statements
from ..cursor import CLOSERS
from ..ellipses import as_run
from ..tree import Node, Token, is_capital, join, letters, number

if TYPE_CHECKING:
    from ..parser import Parser

EVENT, DISTRIBUTION = " event", " distribution"  # after a name among the functions: it is declared as one
EVENT_WORDS = ("event", "disjoint", "partition")
STARTS = (r"\bigcup", r"\bigcap", r"\emptyset", r"\complement")
INCLUSIONS = (r"\subseteq", r"\supseteq")
FILTRATION = r"\mathcal{F}"
PROCESSES = ("adapted", "predictable", "martingale", "submartingale", "supermartingale")
_SPELLINGS = {"or": (r"\cup", "∪"), "and": (r"\cap", "∩")}
_TIMES = frozenset("tkn")
_LAGS = (" now", " before")  # after a filtration among the functions: what the t of E_t stands for
_SHORTHAND = re.compile(
    r"Expect_\{?(?P<t>[tkn])\}?(?:[\[(]\*[\])])?=Expect[\[(]\*(?:\\mid|\|)"
    r"(?P<name>\\mathcal\{[A-Z]\})_\{?(?P=t)(?P<lag>-1)?\}?[\])]"
)


def prefix(p: Parser, word: str, start: Span) -> Node:
    """What starts with one of `STARTS`."""
    if word == r"\emptyset":
        return Node("empty", "", (), start)
    if word == r"\complement":
        return Node("symbol", "c", (), start)
    return _over_events(binders.big_operator(p, "sum", start), "union" if word == r"\bigcup" else "intersection")


def _over_events(node: Node, word: str) -> Node:
    body = node.args[-1]
    body = _over_events(body, word) if body.kind == "range" and body.span == node.span else body
    return Node("events", word, (replace(node, args=(*node.args[:-1], body)),), node.span)


def _may_be_a_set(node: Node) -> bool:
    if node.kind == "symbol":
        return is_capital(node.text)
    if node.kind == "power":
        return _may_be_a_set(node.args[0]) and is_complement(node)
    if node.kind == "group":
        return node.args[0].kind in ("chain", "member") or _may_be_a_set(node.args[0])
    return node.kind in ("events", "empty", "and", "or", "not")


def is_complement(power: Node) -> bool:
    return power.args[1].is_letter and power.args[1].text in ("c", "C", r"\mathrm{c}", r"\mathrm{C}")


def combined(p: Parser, first: Node, *, is_left: bool, word: str = "or") -> Node:
    r"""The operand, with the sets that `\cup`, `\cap` and `\setminus` join to it. These bind tighter than `=`."""
    node = combined(p, first, is_left=is_left, word="and") if word == "or" else first
    while _may_be_a_set(node) and (p.peek().span.text in _SPELLINGS[word] or (word == "and" and p.at(r"\setminus"))):
        before, sign = p.position, p.take()
        other = p.expression()
        other = combined(p, other, is_left=is_left, word="and") if word == "or" else other
        # In `A \cap X = 1` the sign joins two statements.
        is_compared = p.at(*statements.ORDER) and not (is_left and p.at("=") and _starts_a_set(p.peek(1)))
        if not _may_be_a_set(other) or is_compared or p.at(r"\in", r"\notin"):
            p.position = before
            break
        node = _joined(word, node, join("not", "", other) if sign.text == r"\setminus" else other)
    return node


def _starts_a_set(token: Token) -> bool:
    return token.text in (*STARTS, "(") or (token.kind == "name" and is_capital(token.text))


def _joined(word: str, left: Node, right: Node) -> Node:
    """A big union takes in a later set that uses its variable."""
    if left.kind == "events" and (ranged := left.args[0]).args[0].text in letters(right):
        whole = replace(ranged, args=(*ranged.args[:-1], _joined(word, ranged.args[-1], right)))
        return Node("events", left.text, (whole,), left.span.to(right.span))
    return join(word, "", left, right)


def names_an_event(p: Parser, ahead: int = 0) -> bool:
    """Whether the bracket or the token that comes next has a declared event."""
    return any(p.peek(k).text + EVENT in p.functions for k in range(ahead, p.bracket_end(ahead)))


def mass(p: Parser, law: Node) -> Node | None:
    """`Q(A)`, after the name of a distribution."""
    is_measured = law.text + DISTRIBUTION in p.functions and names_an_event(p)
    return p.node("mass", "", law.span, law, p.enclosed(")")) if is_measured and p.accept("(") else None


def mark(name: str, word: str) -> str | None:
    """What the parser must know of a name, of which a given says this."""
    return name + EVENT if word in EVENT_WORDS else f"{name} {word}" if word in ("distribution", "density") else None


def bars(p: Parser) -> list[int]:
    """The places at which the bracket that opens next may have its conditioning bar."""
    found: dict[str, list[int]] = {"|": [], r"\mid": []}
    ahead, end = 1, p.bracket_end() - 1
    while ahead < end:
        found.get(p.peek(ahead).text, []).append(p.position + ahead)
        ahead = p.bracket_end(ahead)
    return found[r"\mid"][:1] or (found["|"][::2][:4] if len(found["|"]) % 2 else [])


def conditioned(p: Parser, word: str, start: Span) -> tuple[list[Node], Node]:
    """The bodies of a mean and its conditions, from a bracket that has `bars`."""
    before, errors = (p.position, p.tokens, p.bound), []
    for place in bars(p):
        p.position, p.tokens, p.bound = before[0], list(before[1]), list(before[2])
        p.tokens[place] = Token("sign", r"\mid", p.tokens[place].span)
        try:
            closer = CLOSERS[p.take().text]
            with p.inside(closer):
                bodies = _items(p) if word == "Cov" else [statements.statement(p)]
                p.expect(r"\mid")
                conditions = _items(p)
            p.expect(closer)
        except ReadError as error:
            errors.append(error)
        else:
            return bodies, Node("list", "", tuple(conditions), p.since(start))
    p.position, p.tokens, p.bound = before
    raise errors[0]


def _items(p: Parser) -> list[Node]:
    items: list[Node] = []
    while not items or p.accept(",", ";"):
        if p.at(r"\dots") and items:
            dots = p.take()
            p.accept(",")
            items = as_run(items, _item(p)[0]) or dots.span.refuse(r"write a list as X_1, \dots, X_n")
        else:
            items += _item(p)
    return items


def _item(p: Parser) -> list[Node]:
    if p.peek().text == r"\sigma" and p.at("(", ahead=1):  # the σ-algebra that some variables generate
        p.position += 2
        with p.inside(")"):
            items = _items(p)
        p.expect(")")
        return items
    parts = [statements.relation(p)]
    word = p.peek().text
    while word in ("and", "or") and p.accept(word):
        parts.append(statements.relation(p))
    return [join(word, "", *parts) if parts[1:] else parts[0]]


def field(p: Parser) -> Node:
    r"""What stands before `-measurable`, or before another word with a hyphen."""
    if p.peek().text == r"\sigma" and p.at("(", ahead=1) and p.at("measurable", ahead=p.bracket_end(1)):
        return join("list", "", *_item(p))
    return p.term()


def _shorthand(tokens: Sequence[Token]) -> re.Match[str] | None:
    return _SHORTHAND.fullmatch("".join(token.text for token in tokens)) if tokens[0].text == "Expect" else None


def shorthands(givens: Sequence[Sequence[Token]]) -> Iterator[str]:
    r"""The marks of givens such as `\mathbb{E}_t[\cdot] = \mathbb{E}[\cdot \mid \mathcal{F}_{t-1}]`."""
    return (found["name"] + _LAGS[bool(found["lag"])] for found in map(_shorthand, givens) if found)


def shorthand(p: Parser) -> Node | None:
    """Such a given. Beyond the notation, it says that there is a filtration."""
    if p.position or not (found := _shorthand(p.tokens)):
        return None
    start, p.position = p.peek().span, len(p.tokens) - 1
    return Node("property", "filtration", (Node("symbol", found["name"], (), p.since(start)),), p.since(start))


def at_time(p: Parser) -> Node | None:
    r"""After the `_` of `\mathbb{E}_t` or `\mathbb{E}_{t-1}`, the σ-algebra of that time."""
    texts = [p.peek(k).text for k in range(p.bracket_end())]
    texts = texts[1:-1] if texts[:1] == ["{"] else texts
    is_time = texts[:1] and texts[0] in _TIMES and texts[1:] in ([], ["-", "1"], ["+", "1"])
    if not is_time:
        return None
    time = p.argument(script=True)
    said = [name.rpartition(" ") for name in p.functions if name.endswith(_LAGS)]
    name, _, lag = said[0] if len(said) == 1 else (FILTRATION, "", "")
    if not lag:
        note(f"a mean with the subscript {time.span.text} is conditional on what is known at that time")
        doubt(f"the subscript {time.span.text} of an expectation may mean something else", time)
    time = Node("terms", "+-", (time, number(1, time.span)), time.span) if lag == "before" else time
    return Node("list", "", (Node("symbol", name, (time,), time.span),), time.span)


def process(p: Parser, subject: Node) -> Node:
    r"""`M_t` is a martingale, or the like, perhaps with respect to a named filtration: what that says at each time."""
    word = p.take().text
    is_difference = word.endswith("martingale") and bool(p.accept("difference"))
    p.accept("sequence")
    name = FILTRATION
    if p.at("with", "for") or p.peek().text in ("to", "wrt", "w"):
        while not p.peek().text.startswith(r"\mathcal"):
            p.take()
        name = p.symbol().text
        p.accept(")", r"\}")
        while p.accept("_", "^"):  # the times, as in (F_t)_{t >= 0}
            p.position += p.bracket_end()
    while subject.kind == "group":
        subject = subject.args[0]
    if subject.kind != "symbol" or len(subject.args) != 1 or not subject.args[0].is_letter:
        subject.span.refuse("this is said of a sequence, such as X_t")
    span, (t,) = p.since(subject.span), subject.args
    before = Node("terms", "+-", (t, number(1, span)), span)
    now, earlier = (Node("symbol", name, (time,), span) for time in (t, before))

    def known(field: Node) -> Node:
        return Node("property", "measurable", (subject, Node("call", "measurable", (field,), span)), span)

    if not word.endswith("martingale"):
        return known(now if word == "adapted" else earlier)
    mean = Node("given", "Expect", (Node("list", "", (earlier,), span), Node("mean", "Expect", (subject,), span)), span)
    value = number(0, span) if is_difference else replace(subject, args=(before,))
    sign = {"sub": ">=", "sup": "<="}.get(word[:3], "=")
    return Node("and", "", (known(now), Node("chain", sign, (mean, value), span)), span)


def generates(node: Node) -> bool:
    """Whether the symbol is one that is usual for a σ-algebra."""
    usual = (FILTRATION, r"\mathcal{G}", r"\mathcal{H}")
    return node.kind == "symbol" and node.text in (usual[::2] if is_lenient() else usual)
