"""The syntax tree: what was written, with its place, before any symbol has a sort.

    kind         text                 args
    number       its value
    symbol       the name             subscripts
    apply        primes               function, arguments...
    call         the function         arguments...
    terms        a sign for each      terms...
    product                           factors side by side...
    times, quotient, power            left, right
    norm                              vector, order
    chain        the relations        operands...
    member                            element, set
    set          Reals, [], (), ...   end points or elements...
    property     its words            subjects... (a `Lipschitz` or `law` call comes last)
    range        sum, prod, max, min  variable, low, high, condition, body
    integral     its measure          variable, low, high, body
    mean         Expect, Pr, ...      body...
    draw         Expect, Pr, ...      variable, law, body...
    bind         sup, forall, ...     variable, condition, body
    derivative   its order            variable, body
    evaluated                         variable, point, derivative
    gradient                          variable, body
    between                           variable, low, high, body
    over         Expect, Pr, ...      subscript, body...   (until the subscript is understood)
    under                             atom of a law on the outcomes, mean
    marginal                          atom of an unknown law   (as the law of a draw)
    restricted   outside, count       vector, set
    group        a defined name       what the brackets hold, or what the name stands for
    coordinate                        vector or matrix, indices...
    pseudoinverse                     matrix
    entrywise                         left, right
    spectral     its letter           matrix, subscript
    height                            point, law
    grid         the columns          entries, row by row...
    size         its name             (a dimension that nobody stated)
    special      identity, ones       size
    opaque       its spelling         free symbols, mentions and marks...   (an atom)

A part that was left out is a node of kind `omitted`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from ..spans import Span

MAX_DEPTH = 60
TOO_DEEP = "this formula is nested too deeply"
# For each kind that binds a variable: the first argument in its scope.
SCOPE_STARTS = {"range": 3, "integral": 3, "draw": 2, "evaluated": 2, "bind": 1, "between": 3, "against": 1}


@dataclass(frozen=True, slots=True)
class Token:
    kind: Literal["number", "name", "accent", "sign", "word", "prose", "unknown", "end"]
    text: str  # the canonical spelling
    span: Span


@dataclass(frozen=True, slots=True)
class Node:
    kind: str
    text: str
    args: tuple[Node, ...]
    span: Span = field(compare=False)
    open: bool = field(default=False, compare=False)  # a binder whose body has no closing bracket
    depth: int = field(init=False, compare=False)
    size: int = field(init=False, compare=False)
    walked: list[tuple[Node, frozenset[str]]] = field(default_factory=list, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in self.args), default=0))
        object.__setattr__(self, "size", 1 + sum(arg.size for arg in self.args))
        if self.depth > MAX_DEPTH:
            self.span.refuse(TOO_DEEP)
        if self.size > 20_000:
            self.span.refuse("this formula is too large")

    @property
    def is_letter(self) -> bool:
        """Whether this is a symbol without a subscript."""
        return self.kind == "symbol" and not self.args


def join(kind: str, text: str, *args: Node) -> Node:
    """A node that spans its arguments."""
    return Node(kind, text, args, args[0].span.to(args[-1].span))


def omitted(span: Span) -> Node:
    return Node("omitted", "", (), span)


def conjunction(parts: list[Node]) -> Node:
    return join("and", "", *parts) if len(parts) > 1 else parts[0]


def walk(node: Node, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Node, frozenset[str]]]:
    """Every node, with the names that are bound at it. A binder's own variable is not visited."""
    if bound or not node.args:
        return _walk(node, bound)
    if not node.walked:  # each stage of reading walks the same trees again
        node.walked[:] = _walk(node, bound)
    return iter(node.walked)


def _walk(node: Node, bound: frozenset[str]) -> Iterator[tuple[Node, frozenset[str]]]:
    waiting = [(node, bound)]
    while waiting:
        node, bound = waiting.pop()
        yield node, bound
        if (start := SCOPE_STARTS.get(node.kind)) is not None:
            inner = bound | {node.args[0].text}
            waiting += [(node.args[k], bound if k < start else inner) for k in range(len(node.args) - 1, 0, -1)]
        elif node.args:
            waiting += [(arg, bound) for arg in node.args[::-1]]


def letters(node: Node) -> set[str]:
    """The free symbols that have no subscript."""
    return {part.text for part, bound in walk(node) if part.is_letter and part.text not in bound}


def subscript_letters(node: Node) -> set[str]:
    """The free symbols that occur in a subscript."""
    return {
        name
        for part, bound in walk(node)
        if part.kind == "symbol"
        for subscript in part.args
        for name in letters(subscript) - bound
    }


def rewritten(node: Node, rule: Callable[[Node], Node]) -> Node:
    """The tree with the rule applied at every node, innermost first."""
    args = tuple(rewritten(arg, rule) for arg in node.args)
    return rule(node if all(new is old for new, old in zip(args, node.args, strict=True)) else replace(node, args=args))


def names(node: Node) -> set[str]:
    """The free symbols, whatever their subscripts."""
    return {part.text for part, bound in walk(node) if part.kind in ("symbol", "mention") and part.text not in bound}


def is_capital(name: str) -> bool:
    """Whether the letter under the fonts and accents is."""
    return name.partition("}")[0].rpartition("{")[2].lstrip("\\")[:1].isupper()


def unmarked(name: str) -> str:
    r"""The name without its primes, star and accent."""
    bare = re.sub(r"^\{(.*)\}$", r"\1", name.rstrip("'")).removesuffix("^*").removesuffix("^+")
    bare = re.sub(r"^\\(?!vec|math|bold)[a-z]+\{(.*)\}$", r"\1", bare)
    return name if bare == name else unmarked(bare)


def as_letter(symbol: Node) -> Node:
    r"""A symbol with a subscript as one name, so that `\sup_{\mu_0}` can bind it."""
    if symbol.kind != "symbol" or not symbol.args or any(arg.args for arg in symbol.args):
        return symbol
    return replace(
        symbol, text=f"{symbol.text.partition('^{(')[0]}_{{{','.join(x.text for x in symbol.args)}}}", args=()
    )


def number(value: int, span: Span) -> Node:
    return Node("number", str(value), (), span)


def ungrouped(node: Node) -> Node:
    while node.kind == "group":
        node = node.args[0]
    return node


def opaque(node: Node, *, random: bool = True) -> Node:
    """The formula as an atom, in the form that `atoms.py` describes."""
    found: list[Node] = []

    def spelling(part: Node, bound: frozenset[str], *, is_name: bool = False) -> tuple[object, ...]:
        if part.kind == "symbol" and not (is_name or names(part) & bound):
            found.append(part)
            return ("#",)
        if (part.kind in ("symbol", "mention") and part.text not in bound) or part.kind in ("hidden", "operator"):
            found.append(Node("mention" if part.text else part.kind, part.text, (), node.span))
        inner = bound | {part.args[0].text} if part.kind in SCOPE_STARTS else bound
        start = SCOPE_STARTS.get(part.kind, 0)
        is_named = part.kind in ("apply", "subscript")
        args = (
            spelling(arg, inner if k == 0 or k >= start else bound, is_name=is_named and k == 0)
            for k, arg in enumerate(part.args)
        )
        return (part.kind, part.text, *args)

    text, marks = repr(spelling(node, frozenset())), [Node("outcome", "", (), node.span)] * random
    if node.text == "Expect":  # its shape is that of its body
        marks.append(Node("like", "", node.args[-1:], node.span))
    return Node("opaque", text, (*found, *marks), node.span)
