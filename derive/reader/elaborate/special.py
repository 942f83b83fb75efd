r"""Atoms: terms that are not looked into. A proof holds whatever such a term is, but a counterexample shows nothing.

An atom is an unknown function of its indices, of the bound variables that it mentions, and of chance if it may be
random. The same text is the same function, so `\limsup_n a_{n,k}` at k = 1 is `\limsup_n a_{n,1}`. It is a vector or a
matrix where its place shows that. One that may be an operator is only added and scaled: any other formula around it
is an atom too.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from derive.terms.printing import plain_name
from derive.terms.sorts import INT, REAL, Measure, Sort, fun, widen
from derive.terms.term import Term

from ..leniency import is_mendable, omit, tentatively, tolerate
from ..spans import ReadError
from ..symbols.shapes import COLUMN, MATRIX, NUMBER, ROW
from ..symbols.table import Key
from ..syntax.binders import factors_of
from ..syntax.lexicon import SPECTRAL
from ..syntax.tree import SCOPE_STARTS, Node, is_capital, letters, names, ungrouped, walk
from .scope import LENIENT, Scope, meaning
from .values import OUTCOME, Matrix, Value, Vector, entries_of

OPAQUE = r"\text{"  # how the name of an atom starts
_DECORATION = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|quad|[,;:! ])(?![A-Za-z])")
_NUMBER_VALUED = (*SPECTRAL, r"\mathrm{rank}", r"\mathrm{dim}", "p", "q", "P", "Pr", "L", r"\ell", r"\mathcal{L}")
_NUMBERS = ("abs", "dot", "trace", "det", "indicator", "KL", "Pr", "sup", "inf", "max", "min")  # whatever they are of
_STATEMENTS = ("chain", "member", "property", "values", "and", "or", "not", "implies", "iff")
_FLAT = "flat"  # a node whose one argument is an atom of no shape
_NO_VALUES = ("infinity", "list", "set", "law", "label", "dots", "omitted", "subscript", "size", _FLAT)
_ORDER = {"<", "<=", "=", ">=", ">", "!="}


@meaning("opaque")
def _opaque(scope: Scope, node: Node) -> Value:
    like = None
    if node.args and node.args[-1].kind == "like":
        with suppress(ReadError):
            like = scope.value(node.args[-1].args[0])
    return unknown(scope, node, _shaped(scope, node) if like is None else like)


@meaning(LENIENT)
def _value_or_atom(scope: Scope, node: Node) -> Value:
    try:
        with tentatively():
            value = scope.meant(node)
            _check_atoms(scope, node, value)
            return value
    except ReadError as error:
        is_relation = node.kind == "chain" and set(node.text.split()) <= _ORDER and not any(map(_is_flat, node.args))
        if not (is_mendable(error) and all(map(_is_a_value, node.args if is_relation else [node]))):
            raise
    if is_relation:
        return scope.value(replace(node, args=tuple(map(_flattened, node.args))))
    return unknown(scope, node, _shaped(scope, node))


@meaning(_FLAT)
def _flat(scope: Scope, node: Node) -> Value:
    return unknown(scope, node.args[0])


def _is_a_value(node: Node) -> bool:
    inner = ungrouped(node)
    if inner.kind in _STATEMENTS or (inner.kind == "bind" and inner.text in ("forall", "exists")):
        return False
    return node.kind not in _NO_VALUES and not any(arg.kind == "infinity" for arg in _summands(inner))


def _summands(node: Node) -> tuple[Node, ...]:
    return node.args if node.kind == "terms" else (node,)


def _is_flat(side: Node) -> bool:
    return any(part.kind == _FLAT for part in _summands(side))


def _flattened(side: Node) -> Node:
    """A side whose shape fits nothing, with an atom for each term: things of any kind add as numbers do."""
    parts = tuple(part if part.kind == "number" else Node(_FLAT, "", (part,), part.span) for part in _summands(side))
    return replace(side, args=parts) if side.kind == "terms" else parts[0]


def _shaped(scope: Scope, node: Node) -> Value | None:
    """An array of the kind that the node's place or parts show, with sizes that are yet to be found."""
    kind = scope.symbols.shape_of(node)
    if kind not in (COLUMN, ROW, MATRIX):
        return None
    number = scope.implied.setdefault(_Parts(scope, node).template, len(scope.implied) + 1)
    words = ["rows", "cols"] if kind == MATRIX else ["dim"]
    sizes = [scope.integer(Node("size", rf"\mathrm{{{word}}}({number})", (), node.span)) for word in words]
    return Matrix(sizes[0], sizes[1], OUTCOME) if kind == MATRIX else Vector(sizes[0], OUTCOME, kind == ROW)


@dataclass(slots=True)
class _Parts:
    """A formula as a template, the indices that fill it, and the other names that are free in it."""

    scope: Scope
    node: Node
    template: Hashable = None
    indices: list[Term] = field(default_factory=list)
    free: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.template = self._of(self.node, frozenset())

    def _is_index(self, node: Node, inner: frozenset[str]) -> bool:
        if node.kind in ("terms", "group", "product"):
            return all(self._is_index(arg, inner) for arg in node.args)
        if not node.is_letter or node.text in inner:
            return node.kind == "number" and node.text.isdecimal()
        value = self.scope.bound.get(node.text)
        is_integer = self.scope.symbols.is_integer(node.text) and Key(node.text) not in self.scope.symbols.functions
        return is_integer if value is None else isinstance(value, Term) and value.sort == INT

    def _of(self, node: Node, inner: frozenset[str], parent: Node | None = None) -> Hashable:
        is_placed = parent is not None and (
            self.scope.symbols.is_index(parent, node) if parent.kind == "symbol" else parent.kind == "opaque"
        )
        if parent is not None and (is_placed or letters(node)) and self._is_index(node, inner):
            with suppress(ReadError):
                self.indices.append(self.scope.integer(node))
                return "#"
        if node.kind in ("symbol", "mention") and node.text not in inner:
            self.free.add(node.text)
        is_argument = parent is not None and parent.kind in ("opaque", "symbol", "apply", "group")
        if node.kind == "group" and (is_argument or node.text or node.span.text.startswith("{")):
            return self._of(node.args[0], inner, parent)
        start = SCOPE_STARTS.get(node.kind, len(node.args))
        within = inner | {node.args[0].text} if node.kind in SCOPE_STARTS else inner
        places = [
            within if k >= start or (k == 0 and node.kind in SCOPE_STARTS) else inner for k in range(len(node.args))
        ]
        return node.kind, node.text, *(self._of(arg, above, node) for arg, above in zip(node.args, places, strict=True))


def unknown(scope: Scope, node: Node, like: Value | None = None, at: Sequence[Term] = (), sort: Sort = REAL) -> Value:
    """The atom for a formula, in the shape of `like`."""
    tolerate(node.span, "this term is not supported")
    parts = _Parts(scope, node)
    marks = {part.kind for part, _ in walk(node)}
    has_function = _has_a_bare_function(scope, node)
    varying = {
        name: term
        for name, value in scope.bound.items()
        if (term := entries_of(value)) is not None
        and (name in parts.free or "hidden" in marks or (has_function and term.sort != INT))
    }
    arguments = [*at, *parts.indices, *(varying[name] for name in sorted(varying))]
    if any(isinstance(argument.sort, Measure) for argument in arguments):
        node.span.refuse("this term cannot be read under a supremum over distributions")
    if "outcome" in marks or _may_be_random(scope, parts.free, is_hidden="hidden" in marks):
        arguments.append(OUTCOME)
    sorts = tuple(INT if k - len(at) in range(len(parts.indices)) else widen(x.sort) for k, x in enumerate(arguments))
    indices = [INT] * (2 if isinstance(like, Matrix) else 1 if isinstance(like, Vector) else 0)
    identity = (parts.template, tuple(sorted(varying)), sorts, len(indices), sort)
    spelling = re.sub(r"[^A-Za-z0-9()|=<>,+/\[\]-]", " ", plain_name(_spelled(node.span.text)))
    key = scope.opaque.setdefault(identity, Key(f"{OPAQUE}{spelling}}}" + "'" * len(scope.opaque)))
    omit(f"{node.span.text.strip()} is not looked into", key.name)
    term = scope.variable(key, fun(*sorts, *indices, sort))(*arguments)
    if isinstance(like, Vector | Matrix):
        return replace(like, entries=term)
    if _may_be_an_operator(scope, node):
        scope.operators.add(node)
    return abs(term) if node.kind == "norm" or (node.kind, node.text) == ("call", "abs") else term


def has_an_atom(term: Term) -> bool:
    return any(x.name.startswith(OPAQUE) for x in term.free)


def _spelled(source: str) -> str:
    return _DECORATION.sub("", source).replace(r"\mid", "|").replace(",", "-")[:60]


def _has_a_bare_function(scope: Scope, node: Node) -> bool:
    r"""The f of `\int f \, dx` has an argument that is not written."""
    nodes = [part for part, _ in walk(node)]
    heads = {id(part.args[0]) for part in nodes if part.kind == "apply"}
    symbols = scope.symbols
    return any(p.kind == "symbol" and id(p) not in heads and symbols.key(p) in symbols.functions for p in nodes)


def _may_be_random(scope: Scope, free: set[str], *, is_hidden: bool) -> bool:
    """Nothing looks into an atom for what is random in it, so whatever stands under an expectation may be."""
    symbols = scope.symbols
    if any(
        key.name.partition("_")[0].partition("^{(")[0] in {x.partition("^{(")[0] for x in free}
        for key in symbols.random
    ):
        return True
    means = [node for tree in symbols.trees for node, _ in walk(tree) if node.kind in ("mean", "over", "given")]
    fixed = {key.name for key in symbols.declared - symbols.functions} | symbols.integers | scope.bound.keys()
    return any(is_hidden or names(mean) & free - fixed for mean in means)


def _may_be_an_operator(scope: Scope, node: Node) -> bool:
    if node.kind == "norm" or (node.kind in ("call", "mean", "draw", "bind", "range") and node.text in _NUMBERS):
        return False
    head = node.args[0] if node.kind == "apply" else node
    is_activation = node.kind == "apply" and head.is_letter and head.text == r"\sigma"
    if node.kind in ("apply", "opaque") and head.text.partition(" ")[0] in _NUMBER_VALUED and not is_activation:
        return False
    nodes = [part for part, _ in walk(node)]
    symbols = scope.symbols
    if node.kind == "pseudoinverse" or names(node) & {key.name for key in symbols.matrices}:
        return True
    if node.kind == "apply":
        return any(part.kind == "opaque" and r"\begin" in part.text for part in nodes)
    if any(part.kind == "operator" for part in nodes) or node.kind == "opaque":
        return any(part.kind == "operator" for part in nodes)
    if node.kind == "symbol":
        return symbols.key(node) in symbols.functions | symbols.sets
    return any(part.kind == "list" or part in scope.operators or symbols.shape_of(part) != NUMBER for part in nodes)


def _is_linear(node: Node) -> bool:
    kinds = ("terms", "group", "product", "times", "quotient", "integral", _FLAT)
    return node.kind in kinds or (node.kind in ("range", "mean", "draw") and node.text in ("sum", "Expect"))


def _holds_an_operator(scope: Scope, node: Node) -> bool:
    return node in scope.operators or (_is_linear(node) and any(_holds_an_operator(scope, arg) for arg in node.args))


def _may_not_commute(scope: Scope, node: Node) -> bool:
    """Beside a matrix, a capital is one too."""
    symbols, base = scope.symbols, ungrouped(node.args[0] if node.kind == "power" else node)
    found = [part for part in _summands(base) if part.kind == "symbol" and symbols.key(part) not in symbols.declared]
    is_capital_letter = any(is_capital(x.text) and x.text not in symbols.integers for x in found)
    return is_capital_letter or symbols.shape_of(node) != NUMBER


def _check_atoms(scope: Scope, node: Node, value: Value) -> None:
    """Refuse a formula that takes an atom for more than it is known to be."""
    if node.kind == "derivative" and has_an_atom(entries_of(value)):
        node.span.refuse("what is differentiated is not looked into")
    if not scope.operators or not _is_a_value(node) or node.kind == "opaque" or node in scope.operators:
        return
    if node.kind == "apply" and not _may_be_an_operator(scope, node):
        return
    parts = factors_of(node) if node.kind in ("product", "times") else node.args
    unsure = [part for part in parts if _holds_an_operator(scope, part)]
    if node.kind in ("product", "times"):
        is_plain = sum(part in unsure or _may_not_commute(scope, part) for part in parts) < 2
    else:
        is_plain = _is_linear(node) and not (node.kind == "quotient" and node.args[1] in unsure)
    if unsure and not is_plain:
        node.span.refuse("a part of this may be a matrix or an operator")
