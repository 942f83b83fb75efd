r"""Givens as single assertions, and the limits that a bare `\sum_i` leaves out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..leniency import choose, is_lenient, note, omit, tolerate
from .binders import INDEX_LETTERS, parts
from .lexicon import OF_FUNCTIONS, WITH_ARGUMENT
from .statements import subjects
from .tree import Node, join, letters, number, omitted, rewritten, ungrouped, walk

FUNCTION_PROPERTIES = frozenset(["function", "pmf", *OF_FUNCTIONS])
MATRIX_PROPERTIES = frozenset(
    ["matrix", "square", "symmetric", "invertible", "orthogonal", "diagonal", "definite", "semidefinite"]
)
JOINT_PROPERTIES = frozenset(["independent", "iid"])  # said of several subjects together
_OPEN_ENDED = ["number", "omitted"]  # the limits of a sum over i ≥ 1


def clauses(given: Node) -> Iterator[Node]:
    """Split at "and", and give each property a clause of its own."""
    given = ungrouped(given)
    if given.kind == "and":
        for part in given.args:
            yield from clauses(part)
    elif (given.kind, given.text) == ("bind", "forall"):
        for part in clauses(given.args[-1]):
            yield replace(given, args=(*given.args[:-1], part))
    elif given.kind == "property":
        each = subjects(given)
        words = given.text.replace("count", "integer count").split()
        for word in words:
            if word == "real" and {"vector", *MATRIX_PROPERTIES, *FUNCTION_PROPERTIES, "random"}.intersection(words):
                continue
            extra = given.args[len(each) :] if word in WITH_ARGUMENT else ()
            is_joint = word in JOINT_PROPERTIES or word in ("disjoint", "partition")
            for group in [each] if is_joint else [(subject,) for subject in each]:
                yield replace(given, text=word, args=group + extra)
    elif (matrix := _equals_its_transpose(given)) is not None:
        yield Node("property", "symmetric", (matrix,), given.span)
    else:
        yield given


def _equals_its_transpose(given: Node) -> Node | None:
    for plain, other in (given.args, given.args[::-1]) if (given.kind, given.text) == ("chain", "=") else ():
        if plain.is_letter and other.kind == "transpose" and other.args == (plain,):
            return plain
    return None


def core(clause: Node) -> Node:
    """The clause without the "for all" around it."""
    while (clause.kind, clause.text) == ("bind", "forall"):
        clause = clause.args[-1]
    return clause


def declarations(given: Sequence[Node]) -> Iterator[tuple[Node, str, Node]]:
    """Each symbol that a clause says something of, with a property or the name of a set, and the clause."""
    for clause in given:
        node, quantified = clause, set()
        while (node.kind, node.text) == ("bind", "forall"):
            quantified.add(node.args[0].text)
            node = node.args[-1]
        if node.kind == "property":
            said = [(subject, node.text) for subject in subjects(node)]
        elif node.kind == "member":
            said = [(node.args[0], node.args[1].text)]
        elif node.kind == "chain" and node.text in (r"\perp", r"\ll"):
            said = [(arg, "independent" if node.text == r"\perp" else "distribution") for arg in node.args]
        else:
            continue
        yield from ((x, word, node) for x, word in said if x.kind == "symbol" and x.text not in quantified)


def with_limits(trees: Sequence[Node], given: Sequence[Node]) -> list[Node]:
    """The trees, with limits for every sum, product and maximum that has none."""
    nodes = [(node, bound) for tree in trees for node, bound in walk(tree)]
    dimensions = {
        x.text: clause.args[1].args[1] for x, word, clause in declarations(given) if word == "vectors" and not x.args
    }
    shapes = {x.text: clause.args[1].args[1:] for x, word, clause in declarations(given) if word == "matrices"}
    for x, word, _ in declarations(given):
        if word == "vectors" and x.args:
            dimensions.pop(x.text, None)
    explicit = [
        node
        for node, bound in nodes
        if node.kind == "range"
        and all(limit.kind != "omitted" and not letters(limit) & bound for limit in node.args[1:3])
    ]
    stated = [
        (part.args[0].text, part.args[1].args)
        for node, _ in nodes
        if (node.kind, node.text) == ("bind", "forall")
        for part in parts(node.args[1])
        if part.kind == "member" and part.args[1].text == "range"
    ]
    known = [(node.args[0].text, node.args[1:3]) for node in explicit] + stated
    counts = [node.args[0] for node, _ in nodes if (node.kind, node.text) == ("law", "signs")]
    known += [("", (Node("number", "1", (), count.span), count)) for count in counts if count.kind != "omitted"]
    used = {name for tree in trees for name in letters(tree)}
    has_series = any(node.kind == "range" and [x.kind for x in node.args[1:3]] == _OPEN_ENDED for node, _ in nodes)

    def by_shape(node: Node) -> set[tuple[Node, ...]]:
        """The limits that the vectors and matrices in its body give."""
        x, one = node.args[0], Node("number", "1", (), node.span)
        indexed = [part.text for part, _ in walk(node.args[-1]) if part.kind == "symbol" and part.args == (x,)]
        options: set[tuple[Node, ...]] = {(one, dimensions[name]) for name in indexed if name in dimensions}
        for part, _ in walk(node.args[-1]):
            whole = part.args[0] if part.kind == "coordinate" else part
            sizes = shapes.get(whole.text, ()) if part.args[1:] and whole.kind == "symbol" else ()
            if part.kind == "coordinate" and whole.text in dimensions:
                sizes = (dimensions[whole.text],)
            options |= {(one, size) for size, arg in zip(sizes[::-1], part.args[::-1], strict=False) if arg == x}
        if len(stated_sizes := {ends for ends in options if ends[1].kind != "size"}) <= 1 < len(options):
            options = stated_sizes or {min(options, key=lambda ends: ends[1].text)}
        return options

    def usual(node: Node) -> tuple[Node, ...]:
        x, one, options = node.args[0], Node("number", "1", (), node.span), by_shape(node)
        own = {ends for name, ends in known if name == x.text}
        if not options and not own and is_lenient():
            alike = (other for other, _ in nodes if other.kind == "range" and other.args[:3] == node.args[:3])
            options = set[tuple[Node, ...]]().union(*map(by_shape, alike))
        if not options and not own and x.text not in INDEX_LETTERS:
            omit(f"it is not said what {x.text} runs over", node)
        options = options or own or {ends for _, ends in known}
        another_size = x.text == "n" or ("n" not in used and used & set("mNTK"))
        if len(options) > 1 or (not options and another_size):
            tolerate(node.span, f"it is unclear what {x.text} runs over; give the limits")
            omit(f"it is not said what {x.text} runs over", node)
            return one, Node("size", rf"\mathrm{{dim}}({x.text})", (), node.span)
        if not options:
            note(f"{x.text} runs from 1 to n")
        return options.pop() if options else (one, Node("symbol", "n", (), node.span))

    def filled(node: Node) -> Node:
        args = [filled(arg) for arg in node.args]
        if (node.kind, node.text) == ("draw", "Expect") and args[1].args[:1] == (omitted(node.span),):
            indices = [part.args[0] for part, _ in walk(node) if part.text == args[0].text and len(part.args) == 1]
            ends = [part.args[2] for part, _ in walk(args[-1]) if part.kind == "range" and part.args[0] in indices]
            if not ends:
                tolerate(node.span, "say how many signs are drawn")
            unstated = Node("size", rf"\mathrm{{dim}}({args[0].text})", (), node.span)
            args[1] = replace(args[1], args=(ends[0] if ends else unstated,))
        if node.kind == "range":
            is_a_tail = has_series and args[1].kind != "omitted" and not explicit and "n" not in used
            if args[2].kind == "omitted" and (args[1].kind == "number" or is_a_tail):
                args[2] = Node("infinity", "", (), node.span)
            if args[1].kind == "omitted" and all(name != args[0].text for name, _ in known) and _starts_at_0(node):
                args[1] = number(0, node.span)
            for k in (1, 2):
                args[k] = usual(node)[k - 1] if args[k].kind == "omitted" else args[k]
        return replace(node, args=tuple(args)) if args else node

    return [filled(_single_sums(tree)) for tree in trees]


def _starts_at_0(node: Node) -> bool:
    """Whether a sum with no lower limit has a term for 0, as one of binomial coefficients has."""
    x, parts = node.args[0], [part for part, _ in walk(node.args[-1])]
    if node.text != "sum":
        return False
    if any(part.kind == "call" and part.text in ("binom", "factorial") and part.args[-1] == x for part in parts):
        return True
    is_index = any(part.kind in ("symbol", "coordinate") and part.args and x.text in letters(part) for part in parts)
    if is_index or not any(part.kind == "power" and x.text in letters(part.args[1]) for part in parts):
        return False
    refusal = f"it is unclear whether {x.text} starts at 0 or at 1; give the limits"
    return bool(choose(x.span, refusal, "the sum starts at 1", "the sum starts at 0"))


def _single_sums(tree: Node) -> Node:
    r"""`\sum_{i \ne j}` or `\sum_{i < j}` runs over i alone if the formula has a j of its own."""
    free = letters(tree)

    def rule(node: Node) -> Node:
        inner = node.args[-1] if node.kind == "range" else node
        is_pair = inner is not node and inner.kind == "range" and inner.span == node.span
        if is_pair and inner.args[3].kind == "chain" and inner.args[3].args == (node.args[0], inner.args[0]):  # noqa: SIM102
            if inner.args[0].text in free and inner.args[3].text == "!=":
                return replace(node, args=(*node.args[:3], *inner.args[3:]))
        if is_pair and not is_lenient() and all(end.kind == "omitted" for end in (*node.args[1:4], *inner.args[2:4])):
            (i, low, _, mask, _), j = node.args, inner.args[0]
            if j.text in free and i.text not in free and i.text in letters(inner.args[1]):
                return replace(node, args=(i, low, join("terms", "+-", j, number(1, j.span)), mask, inner.args[-1]))
        return node

    return rewritten(tree, rule)
