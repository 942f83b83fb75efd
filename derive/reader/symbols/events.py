r"""Which symbols are events and which are σ-algebras, and the signs of sets as those of logic.

An event is a statement about the outcome. So `A^c` is "not A", `A \subseteq B` is "A implies B", and that events are
disjoint or independent is spelled out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ..leniency import guess, is_lenient
from ..syntax.clauses import clauses, core, declarations
from ..syntax.probability.conditions import EVENT_WORDS, INCLUSIONS, generates, is_complement
from ..syntax.tree import Node, is_capital, letters, omitted, ungrouped, walk

FIELD_WORDS = ("algebra", "filtration")
_CONNECTIVES = ("and", "or", "not", "group", "list")
_USUAL_EVENTS = (*"ABCE", *(rf"\mathcal{{{letter}}}" for letter in "ABCE"))
_MOST_INDEPENDENT = 4


def _said(word: str, symbol: Node) -> Node:
    return Node("property", word, (symbol,), symbol.span)


def _unbarred(name: str) -> str:
    return name[len(r"\bar{") : -1] if name.startswith(r"\bar{") and name.endswith("}") else name


def _sets(node: Node) -> Iterator[Node]:
    """The symbols that stand for events, if the node stands for one."""
    if node.kind == "symbol":
        yield replace(node, text=_unbarred(node.text))
    elif node.kind == "events":
        yield from _sets(node.args[0].args[-1])
    elif node.kind in _CONNECTIVES or (node.kind == "power" and is_complement(node)):
        yield from (symbol for arg in node.args[: 1 if node.kind == "power" else None] for symbol in _sets(arg))


def _by_use(nodes: Sequence[Node]) -> Iterator[Node]:
    """The events of a document, which declares none."""
    for node in nodes:
        if (node.kind in ("mean", "over") and node.text == "Pr") or (node.kind, node.text) == ("call", "indicator"):
            yield from _sets(node.args[-1])
        elif node.kind == "given":
            for condition in node.args[0].args:
                is_plain = condition.kind == "symbol" and condition.text not in _USUAL_EVENTS
                yield from () if is_plain else _sets(condition)


def _fields_by_use(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.kind == "given":
            yield from filter(generates, node.args[0].args)
        elif (node.kind, node.text) == ("call", "measurable"):
            yield from (arg for arg in node.args if arg.kind == "symbol" and arg.text.startswith(r"\mathcal"))


def with_events(trees: Sequence[Node], implied: Sequence[Node] = ()) -> tuple[list[Node], list[Node]]:
    """The claim and its givens in terms of logic, and the declarations that their use implies."""
    nodes = [node for tree in trees for node, _ in walk(tree)]
    said = list(declarations([*trees[1:], *implied]))
    events = {x.text for x, word, _ in said if word in EVENT_WORDS}
    implied = [_said("event", x) for x, word, _ in said if word in EVENT_WORDS[1:]]
    others = {x.text for x, word, _ in said if word not in (*EVENT_WORDS, "independent")}
    for x in _by_use(nodes) if is_lenient() else ():
        if is_capital(x.text) and "{" not in x.text.removeprefix(r"\mathcal{") and x.text not in {*others, r"\Omega"}:
            if x.text not in events:
                guess(x.text, "an event")
            events.add(x.text)
            implied.append(_said("event", x))
    fields = {x.text for x, word, _ in said if word in FIELD_WORDS}
    for x in _fields_by_use(nodes):
        if x.text not in events and not any(y.text == x.text and word == "algebra" for y, word, _ in said):
            fields.add(x.text)
            implied.append(_said("filtration", x))
    for node in nodes:  # what is said to be measurable is random
        is_member = node.kind == "member" and node.args[1].text == "named" and node.args[1].args[0].text in fields
        if is_member or (node.kind == "property" and "measurable" in node.text.split()):
            implied += [_said("random", x) for x in node.args[:-1] if x.kind == "symbol"]
    if not (events or fields or any(node.kind == "given" for node in nodes)):
        return list(trees), []
    rewriter = _Rewriter(events, fields, any(node.kind == "mass" for node in nodes))
    # A null event need not be empty. But where there are random variables, all is meant almost surely.
    has_variables = any(word in ("random", "law", "iid") for _, word, _ in said)
    rewriter.is_exact |= not has_variables and any(rewriter.compares_events(node) for node, _ in walk(trees[0]))
    return [rewriter.statement(tree) for tree in trees], implied


class _Rewriter:
    def __init__(self, events: set[str], fields: set[str], is_measured: bool) -> None:
        """With `is_measured` the events are sets on which distributions live, and not sets of outcomes."""
        self.events, self.fields, self.place = events, fields, "point" if is_measured else ""
        self.is_exact = is_measured  # a relation between events holds at every point, and not just almost surely

    def compares_events(self, node: Node) -> bool:
        if node.kind == "property":
            return not {*EVENT_WORDS[1:]}.isdisjoint(node.text.split())
        return node.kind == "chain" and node.text != r"\perp" and any(map(self.is_event, node.args))

    def is_event(self, node: Node) -> bool:
        if node.kind == "symbol":
            return _unbarred(node.text) in self.events
        if node.kind in ("product", "terms"):
            return node.text in ("", "+-") and all(map(self.is_event, node.args))
        is_combined = node.kind in _CONNECTIVES or (node.kind == "power" and is_complement(node))
        return node.kind in ("events", "empty", "event") or (is_combined and self.is_event(node.args[0]))

    def event(self, node: Node) -> Node:
        """The node where an event is expected."""
        if node.kind == "symbol" and node.text == r"\Omega" and node.text not in self.events:
            return Node("not", "", (Node("empty", "", (), node.span),), node.span)
        if node.kind == "symbol" and self.is_event(node):
            whole = Node("event", self.place, (replace(node, text=_unbarred(node.text)),), node.span)
            return whole if node.text in self.events else Node("not", "", (whole,), node.span)
        if node.kind == "power" and is_complement(node):
            return Node("not", "", (self.event(node.args[0]),), node.span)
        if node.kind == "events":
            ranged = node.args[0]
            parts = (*map(self.statement, ranged.args[:-1]), self.event(ranged.args[-1]))
            return replace(node, args=(replace(ranged, args=parts),))
        if node.kind in _CONNECTIVES or (node.kind in ("product", "terms") and self.is_event(node)):
            args = [self.event(arg) for arg in node.args]
            args[1:] = [Node("not", "", (args[1],), node.span)] if node.kind == "terms" else args[1:]
            kind = "and" if node.kind in ("list", "product", "terms") else node.kind
            return Node(kind, node.text * (kind == "group"), tuple(args), node.span)
        return self.statement(node)

    def statement(self, node: Node) -> Node:
        """The node anywhere else."""
        args = node.args
        if node.kind == "symbol" and self.is_event(node):
            return self.event(node)
        if node.kind == "event" or not args:
            return node
        if node.kind == "chain" and any(map(self.is_event, args)):
            links = zip(args, node.text.split(), args[1:], strict=False)
            return _all([self._link(*link) for link in links], node)
        if node.kind == "chain" and node.text in INCLUSIONS and {arg.text for arg in args} <= self.fields:
            smaller, larger = args if node.text == INCLUSIONS[0] else args[::-1]
            return _measurable(smaller, larger, node)
        if node.kind == "member" and args[1].text == "named" and args[1].args[0].text in self.fields:
            return _measurable(self._value(args[0]), args[1].args[0], node)
        if (node.kind, node.text) == ("bind", "forall") and core(node).text in EVENT_WORDS[1:]:
            return self._disjoint(core(node), node)
        if node.kind == "property":
            return _all([self._property(clause) for clause in clauses(node)], node) if self._bears(node) else node
        if node.kind == "given":
            conditions = [
                self.event(arg) if arg.kind != "symbol" or self.is_event(arg) else arg for arg in args[0].args
            ]
            return replace(node, args=(replace(args[0], args=tuple(conditions)), self.statement(args[1])))
        is_chance = node.kind in ("mean", "over", "draw") and node.text == "Pr"
        if is_chance or node.kind == "mass" or (node.kind, node.text) == ("call", "indicator"):
            return replace(node, args=(*args[:-1], self.event(args[-1])))
        return replace(node, args=tuple(map(self.statement, args)))

    def _bears(self, node: Node) -> bool:
        return "measurable" in node.text or any(map(self.is_event, node.args))

    def _value(self, node: Node) -> Node:
        return Node("call", "indicator", (self.event(node),), node.span) if self.is_event(node) else node

    def _everywhere(self, statement: Node) -> Node:
        return Node("everywhere", self.place, (statement,), statement.span) if self.is_exact else statement

    def _link(self, left: Node, sign: str, right: Node) -> Node:
        span = left.span.to(right.span)
        if sign == r"\perp":
            return self._independent([left, right], Node("chain", sign, (), span))
        if sign not in ("=", *INCLUSIONS):
            span.refuse(r"events can be compared with = or \subseteq")
        sides = self.event(left), self.event(right)
        if sign == "=" and right.kind == "empty":
            return self._everywhere(Node("not", "", sides[:1], span))
        kind, order = ("iff", 1) if sign == "=" else ("implies", 1 if sign == INCLUSIONS[0] else -1)
        return self._everywhere(Node(kind, "", sides[::order], span))

    def _property(self, node: Node) -> Node:
        if node.text == "measurable":
            return _measurable(self._value(node.args[0]), node.args[1].args[0], node)
        if node.text == "independent":
            return self._independent(node.args, node)
        return self._disjoint(node, node) if node.text in EVENT_WORDS[1:] else node

    def _independent(self, subjects: Sequence[Node], node: Node) -> Node:
        if len(subjects) == 1 or not all(map(self.is_event, subjects)):
            return replace(node, args=tuple(map(self._value, subjects)))
        if len(subjects) > _MOST_INDEPENDENT:
            node.span.refuse(r"write so many events as a sequence, with A_i \text{ independent}")

        def chance(*events: Node) -> Node:
            return Node("mean", "Pr", (_all([self.event(event) for event in events], node),), node.span)

        groups = (group for size in range(2, len(subjects) + 1) for group in combinations(subjects, size))
        sides = ((chance(*group), Node("product", "", tuple(map(chance, group)), node.span)) for group in groups)
        return _all([Node("chain", "=", pair, node.span) for pair in sides], node)

    def _disjoint(self, node: Node, whole: Node) -> Node:
        """That no two meet, and of a partition that one occurs. `whole` may have the range of a sequence."""
        span, events = node.span, [self.event(arg) for arg in node.args]

        def apart(*pair: Node) -> Node:
            return self._everywhere(Node("not", "", (Node("and", "", pair, span),), span))

        if len(events) > 1:
            parts, union = [apart(*pair) for pair in combinations(events, 2)], Node("or", "", tuple(events), span)
        elif len(node.args[0].args) == 1 and (i := node.args[0].args[0]).is_letter:
            j = replace(i, text=next(name for name in "jikl" if name not in letters(whole) | {i.text}))
            condition = omitted(span) if whole is node else whole.args[1]
            is_ranged = condition.kind == "member" and condition.args[1].text == "range"
            if not is_ranged and whole is not node:
                span.refuse(r"give the range of these events as in A_1, \dots, A_n")
            differ, other = Node("chain", "!=", (i, j), span), self.event(replace(node.args[0], args=(j,)))
            guard = replace(condition, args=(j, condition.args[1])) if is_ranged else condition
            each = Node(
                "bind", "forall", (j, guard, Node("implies", "", (differ, apart(events[0], other)), span)), span
            )
            parts = [Node("bind", "forall", (i, condition, each), span)]
            ends = condition.args[1].args if is_ranged else (omitted(span),) * 2
            union = Node("events", "union", (Node("range", "sum", (i, *ends, omitted(span), events[0]), span),), span)
        else:
            span.refuse("this is said of two or more events, or of a sequence of them")
        return _all([*parts, *[self._everywhere(union)] * (node.text == "partition")], node)


def _measurable(value: Node, field: Node, node: Node) -> Node:
    return Node("measurable", "", (value, ungrouped(field)), node.span)


def _all(parts: Sequence[Node], node: Node) -> Node:
    return Node("and", "", tuple(parts), node.span) if parts[1:] else parts[0]
