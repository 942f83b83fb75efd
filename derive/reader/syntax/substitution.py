"""Definitions, written out where they are used.

A definition is substituted and not assumed as an equation, so that a name cannot hide a variable from a binder: after
`v = \\sum_i \\sigma_i x_i`, the v under an expectation over the signs varies with them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..leniency import doubt
from .lexicon import CONSTANTS
from .tree import SCOPE_STARTS, Node, letters, names, omitted, rewritten, ungrouped, walk

_COUNTING = frozenset("ijklt")
_SIGN = r"\sigma"  # in the subscript of an expectation it is a random sign, whatever it was before


def substituted(node: Node, values: Mapping[str, Node]) -> Node:
    """The tree with values for some letters. A binder that would capture a letter of a value is renamed."""
    if not values.keys() & names(node):
        return node
    if node.kind == "derivative" and node.args[0].is_letter and node.args[0].text in values:
        node = Node("evaluated", "", (node.args[0], node.args[0], node), node.span)
    start = SCOPE_STARTS.get(node.kind)
    if start is not None:
        x, scoped = node.args[0], node.args[start:]
        inner = {name: value for name, value in values.items() if name != x.text}
        taken = set[str]().union(*map(names, [*inner.values(), *scoped]))
        if any(x.text in names(value) for value in inner.values()):
            x = replace(x, text=next(name for k in range(1, 99) if (name := x.text + "'" * k) not in taken))
            inner[node.args[0].text] = x
        outside = [substituted(arg, values) for arg in node.args[1:start]]
        if node.kind == "evaluated":
            derivative = replace(scoped[0], args=(x, substituted(scoped[0].args[1], inner)))
            return replace(node, args=(x, *outside, derivative))
        return replace(node, args=(x, *outside, *(substituted(arg, inner) for arg in scoped)))
    args = tuple(substituted(arg, values) for arg in node.args)
    if node.kind not in ("symbol", "mention") or (value := values.get(node.text)) is None:
        return replace(node, args=args)
    if node.kind == "mention":
        return replace(node, text="", args=(value, *args))
    if not args:
        return value if value.kind in ("symbol", "number") else Node("group", "", (value,), value.span)
    if value.is_letter:
        return replace(node, text=value.text, args=args)
    return Node("coordinate", "", (value, *args), node.span)


@dataclass(frozen=True, slots=True)
class Definition:
    source: str
    name: Node  # a symbol, with its subscripts
    arguments: tuple[str, ...] | None  # of a function
    body: Node

    @staticmethod
    def of(source: str, tree: Node) -> Definition | None:
        """The definition that an equation makes, if its left side is a name that its right side does not use."""
        if tree.kind != "chain" or tree.text.split()[0] != "=":
            return None
        left, body = tree.args[:2]
        name, arguments = (left.args[0], left.args[1:]) if left.kind == "apply" and not left.text else (left, None)
        if name.kind != "symbol" or not all(map(_is_parameter, arguments or ())):
            return None
        if any(_is_a_point(arg, body) for arg in arguments or ()):
            return None
        if left.is_letter and left.text in CONSTANTS:
            return None  # it would be put in for the e of e^x too
        plain = {arg: replace(arg, text=_label(arg), args=()) for arg in arguments or () if arg.args}
        plain |= {arg: replace(arg, text=f"{{{arg.text}}}") for arg in arguments or () if _has_iterates(arg, body)}
        body = rewritten(body, lambda node: plain.get(node, node))
        arguments = arguments and tuple(plain.get(arg, arg) for arg in arguments)
        if any(arg.args for arg in name.args):
            return None
        for part, bound in walk(body):
            is_same = part.kind == "symbol" and part.text == name.text and len(part.args) == len(name.args)
            if is_same and part.text not in bound and (part == name or any(arg.is_letter for arg in name.args)):
                return None
        return Definition(source, name, None if arguments is None else tuple(arg.text for arg in arguments), body)

    @property
    def equation(self) -> Node:
        return Node("chain", "=", (self.name, self.body), self.body.span)

    def is_summed_in(self, tree: Node) -> bool:
        """Whether it gives one entry, as `x_0 = 0` and `f_n(w) = 0` do, of a sequence that is read at a bound index."""
        is_entry = len(self.name.args) == 1 and self.name.args[0].kind != "label" and self.match(self.name) == {}
        entries = ((node, bound) for node, bound in walk(tree) if (node.kind, node.text) == ("symbol", self.name.text))
        return is_entry and any(len(node.args) == 1 and letters(node.args[0]) & bound for node, bound in entries)

    def match(self, symbol: Node) -> dict[str, Node] | None:
        """The values of the subscripts that are parameters, if the symbol is this name."""
        if (symbol.kind, symbol.text, len(symbol.args)) != ("symbol", self.name.text, len(self.name.args)):
            return None
        values = {}
        for own, other in zip(self.name.args, symbol.args, strict=True):
            varies = own.is_letter and (own.text in _COUNTING or own.text in letters(self.body))
            is_sample = own.text in ("m", "n", "N") and other.text in ("S", "D", r"\mathcal{S}")  # R_S is no R_n
            if own != other and (not varies or other.kind == "label" or is_sample):
                return None
            if varies:
                values[own.text] = other
        return values


class Expander:
    def __init__(self, definitions: Sequence[Definition], arrays: frozenset[str]) -> None:
        self.definitions, self.arrays = list(reversed(definitions)), arrays
        self.used: dict[str, None] = {}

    def expanded(self, node: Node, bound: Mapping[str, str] = {}, active: tuple[Definition, ...] = ()) -> Node:
        """`bound` has the kind of each binder above the node, and `active` the definitions being written out."""
        if found := self._use(node, bound, active):
            return found
        if node.kind == "mention" and not node.args and node.text not in bound:
            own = [each for each in self.definitions if each.name.text == node.text and each not in active]
            hidden = [name for each in own for name in sorted(names(each.body))]
            inner = (self.expanded(replace(node, text=name), bound, (*active, *own)) for name in hidden)
            return replace(node, args=tuple(inner))
        if node.kind == "over" and _SIGN in names(node.args[0]):
            active = (*active, *(each for each in self.definitions if each.name.text == _SIGN))
        start = 1 if node.kind == "derivative" else SCOPE_STARTS.get(node.kind)
        args = []
        for k, arg in enumerate(node.args):
            if (start is not None or node.kind in ("apply", "over")) and k == 0:
                args.append(arg)
            elif start is not None and k >= start:
                args.append(self.expanded(arg, {**bound, node.args[0].text: node.kind}, active))
            else:
                is_label = node.kind == "symbol" and arg.is_letter and self._is_label(arg.text)
                args.append(arg if is_label else self.expanded(arg, bound, active))
        return replace(node, args=tuple(args)) if args else node

    def stated(self, definition: Definition) -> Node:
        """The definition as a given, for the places where it cannot be written out."""
        name, span = definition.name, definition.body.span
        points = [Node("symbol", x, (), span) for x in definition.arguments or ()]
        body = self._body(definition, dict.fromkeys(definition.arguments or (), "parameter"), ())
        said = replace(definition.equation, args=(Node("apply", "", (name, *points), span) if points else name, body))
        for x in points:
            said = Node("bind", "forall", (x, omitted(span), said), span)
        return said

    def _is_label(self, name: str) -> bool:
        r"""The subscripts of `\sigma_X` and `s_y` name a variable, and do not stand for its value."""
        if name in ("x", "y", "z"):
            return all(names(each.body) - _COUNTING for each in self.definitions if each.name.text == name)
        return not name.islower() and name not in "NT"

    def _use(self, node: Node, bound: Mapping[str, str], active: tuple[Definition, ...]) -> Node | None:
        call = node.args[0] if node.kind == "gradient" else node
        symbol = call.args[0] if call.kind == "apply" else call
        if symbol.kind != "symbol" or (symbol.text in bound and not symbol.args):
            return None
        arguments = call.args[1:] if call.kind == "apply" else None
        usable = [each for each in self.definitions if each not in active and each.name.text == symbol.text]
        for definition in sorted(usable, key=lambda each: each.name != symbol):
            values = definition.match(symbol)
            if values is None or (definition.arguments is None) != (arguments is None):
                continue
            if len(definition.arguments or ()) != len(arguments or ()):
                continue
            if any(value.kind == "number" for value in values.values()):
                doubt(f"{symbol.span.text} may not be a case of {definition.source}", symbol, definition.body)
            is_constant = letters(definition.body) <= {"I"}
            if is_constant and any(x in letters(value) and not value.is_letter for x, value in values.items()):
                doubt(f"{definition.source} may be meant of one index only")
            values |= dict(zip(definition.arguments or (), arguments or (), strict=True))
            values = {name: self.expanded(value, bound, active) for name, value in values.items()}
            body = self._body(definition, {**bound, **dict.fromkeys(values, "parameter")}, active)
            for x in definition.arguments or ():
                if letters(body) and x not in names(body) and not (values[x].is_letter and values[x].text == x):
                    doubt(f"the letters of {definition.source} may depend on {x}", definition.body)
            if node.kind == "gradient" or (call.kind == "apply" and call.text):
                body = _differentiated(body, definition, len(call.text) + (node.kind == "gradient"), node)
            is_plain = not values and definition.arguments is None
            return Node("group", _label(symbol) if is_plain else "", (substituted(body, values),), node.span)
        for definition in usable:
            if symbol.args and definition.name.is_letter and arguments is None and symbol.text in self.arrays:
                indices = (self.expanded(arg, bound, active) for arg in symbol.args)
                return Node("coordinate", "", (self._body(definition, bound, active), *indices), node.span)
        return None

    def _body(self, definition: Definition, bound: Mapping[str, str], active: tuple[Definition, ...]) -> Node:
        self.used[definition.source] = None
        for name in sorted(letters(definition.body) & bound.keys()):
            if bound[name] in ("range", "bind", "integral"):
                doubt(
                    f"the {name} in {definition.source} is taken for the {name} that is bound where it is used",
                    definition.body,
                )
        return self.expanded(definition.body, bound, (*active, definition))


def _is_parameter(node: Node) -> bool:
    return node.kind == "symbol" and all(arg.kind == "number" for arg in node.args)


def _is_a_point(argument: Node, body: Node) -> bool:
    """Whether it is one value, like the x^* of `f(x^*) = 0` or the x_0 of `f(x_0) = c`."""
    is_marked = argument.text.endswith("*") or argument.text.startswith((r"\hat", r"\bar", r"\tilde"))
    is_used = any(part == argument for part, _ in walk(body))
    return argument.text.endswith("*") or ((is_marked or bool(argument.args)) and not is_used)


def _has_iterates(x: Node, body: Node) -> bool:
    r"""Whether x_t is another point, and no coordinate of x, as in `x - x_t` or `\langle \nabla f(x_t), x \rangle`."""

    def points(node: Node) -> Iterator[Node]:
        if node.kind in ("group", "terms", "transpose") or (node.kind, node.text) == ("call", "dot"):
            yield from (point for arg in node.args for point in points(arg))
        else:
            yield from node.args[0].args[1:] if node.kind == "gradient" else [node]

    nodes = list(walk(body))
    if not x.is_letter or any(
        x.text in bound or (node.kind, node.text) == ("mention", x.text) for node, bound in nodes
    ):
        return False
    groups = [[*points(node)] for node, _ in nodes]
    groups += [
        [*points(row), *points(column)]
        for node, _ in nodes
        if node.kind == "product"
        for row, column in pairwise(node.args)
        if row.kind == "transpose"
    ]
    return any(
        x in group and any(y.kind == "symbol" and y.text == x.text and y.args for y in group) for group in groups
    )


def _label(symbol: Node) -> str:
    below = ",".join(ungrouped(arg).text for arg in symbol.args)
    return "" if "#" in symbol.text else symbol.text + (f"_{{{below}}}" if below else "")


def _differentiated(body: Node, definition: Definition, order: int, use: Node) -> Node:
    if len(definition.arguments or ()) != 1 and use.kind != "gradient":
        use.span.refuse("only a function of one argument has a derivative with a prime")
    x = Node("symbol", (definition.arguments or ("",))[0], (), use.span)
    return Node("derivative", str(order), (x, body), use.span)
