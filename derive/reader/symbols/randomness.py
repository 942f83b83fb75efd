r"""What is random in a document, and what an expectation with a subscript averages over.

To take a constant for a random variable loses no proof of what the author meant, so a symbol is taken for random
wherever an expectation would otherwise be of a constant.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..leniency import doubt, guess, note
from ..syntax.clauses import declarations
from ..syntax.lexicon import CONSTANTS
from ..syntax.tree import SCOPE_STARTS, Node, is_capital, letters, names, opaque, rewritten, walk
from .averages import Averages
from .marginals import with_open_laws
from .table import Symbols

_ESTIMATE = re.compile(r"\\hat|\\bar\{[XYZ]")
_STEP_SIZES = (r"\eta", r"\alpha", r"\beta", r"\gamma", r"\lambda", "a", "b", "c")
_AVERAGES = ("mean", "over")
_FAIR = re.compile(
    r"(?:Rademacher|\\mathrm\{Rad\}|(?:Uniform |U )?(?:\( )?\\\{ (?:\\pm 1|- 1 , (?:\+ )?1|(?:\+ )?1 , - 1) \\\})"
    r"(?: \)| \^ \w)*"
)


def _said(word: str, symbol: Node) -> Node:
    return Node("property", word, (symbol,), symbol.span)


def _values(node: Node, bound: frozenset[str] = frozenset(), hiding: str = "") -> Iterator[Node]:
    """The free symbols that stand for values, other than in an inner expectation."""
    heads = {id(part.args[0]) for part, _ in walk(node) if part.kind == "apply"}
    hidden = {
        id(inner)
        for part, _ in walk(node)
        if part.kind in (*_AVERAGES, "symbol", "set", hiding)
        for arg in part.args
        for inner, _ in walk(arg)
    }
    for part, above in walk(node, bound):
        if part.kind == "symbol" and id(part) not in heads | hidden and part.text not in {*above, *CONSTANTS}:
            yield part


def _names_no_event(node: Node) -> bool:
    """Whether a probability is of a symbol that is no event, as a density is."""
    is_combined = node.kind in ("and", "or", "not", "group", "list")
    return node.kind in ("symbol", "opaque") or (is_combined and any(map(_names_no_event, node.args)))


def _doubt_dropped_subscripts(trees: Sequence[Node]) -> None:
    r"""After `E_{x \sim p}`, a plain `E[f(x)]` may mean the same."""
    drawn = {node.args[0].text for tree in trees for node, _ in walk(tree) if node.kind == "draw"}
    for node, bound in walk(trees[0]):
        for value in (value for body in node.args if node.kind == "mean" for value in _values(body, bound)):
            if value.text in drawn:
                doubt(f"{value.text} may have the law that it has under another expectation", value)


def _under_stated_laws(trees: Sequence[Node], said: Sequence[tuple[Node, str, Node]]) -> Sequence[Node]:
    r"""After `X \sim N(\theta, 1)`, `E_\theta` is the plain mean, if it is the only kind and nothing varies θ."""
    nodes = [node for tree in trees for node, _ in walk(tree)]
    subscripts = {node.args[0].text for node in nodes if node.kind == "over"}
    laws = (clause.args[1].args[0] for _, word, clause in said if word == "law")
    parameters = {name for law in laws if law.kind == "law" for name in letters(law)}
    parameters -= {x.text for x, word, _ in said if word in ("law", "random", "iid", "distribution")}
    parameters -= {node.args[0].text for node in nodes if node.kind in (*SCOPE_STARTS, "derivative")}
    if len(subscripts) != 1 or not subscripts <= parameters:
        return trees
    note(f"the subscript {min(subscripts)} says which law holds")

    def plain(node: Node) -> Node:
        return Node("mean", node.text, node.args[1:], node.span) if node.kind == "over" else node

    return [rewritten(tree, plain) for tree in trees]


def _is_an_iterate(value: Node) -> bool:
    return value.text not in _STEP_SIZES and any(not letters(arg).isdisjoint("tk") for arg in value.args)


class Chance:
    values = staticmethod(_values)

    def __init__(self, trees: Sequence[Node]) -> None:
        """The first tree is the link."""
        self.symbols = Symbols(trees[0], trees[1:])
        self.found: list[Node] = []
        nodes = [node for tree in trees for node, _ in walk(tree)]
        self.said = said = list(declarations(trees[1:]))
        self.functions = {node.args[0].text for node in nodes if node.kind == "apply"}
        self.random = {key.name.partition("_")[0] for key in self.symbols.random}
        self.signs = {
            x.text for x, word, clause in said if word == "law" and clause.args[1].args[0].text == "Rademacher"
        }
        self.signs |= {node.args[0].text for node in nodes if node.kind == "drawn" and _FAIR.fullmatch(node.text)}
        self.distributed = {x.text: clause for x, word, clause in said if word in ("law", "iid", "sub-Gaussian")}
        self.laws = {x.text for x, word, _ in said if word == "distribution"}
        trees = with_open_laws(_under_stated_laws(trees, said), self.functions)
        for node in (node for tree in trees for node, _ in walk(tree)):
            is_pair = node.kind == "call" and node.text in ("KL", "TV", "law")
            for law in node.args if is_pair else node.args[1:2] if node.kind == "draw" else ():
                if law.kind == "symbol" and law.text not in self.functions:
                    self.declare("distribution", law)
        for node in nodes:
            if node.kind == "property" and "law" in node.text.split() and node.args[0].kind == "symbol":
                self.declare("random", node.args[0])
        self.averages = Averages(self, trees)
        resolved = [rewritten(tree, self._resolved) for tree in self.averages.trees]
        _doubt_dropped_subscripts(resolved)
        for tree in resolved:
            self._find_random(tree)
            self.averages.find_estimates(tree)
        self.trees = [self.averages.with_samples(tree) for tree in resolved]

    def declare(self, word: str, symbol: Node) -> None:
        key, own = self.symbols.key(symbol), self.symbols.random if word == "random" else self.symbols.distributions
        if key not in own:
            own.add(key)
            (self.random if word == "random" else self.laws).add(symbol.text)
            self.found.append(_said(word, symbol))
            guess(symbol.text, "a random variable" if word == "random" else "a distribution")

    def _resolved(self, node: Node) -> Node:
        if node.kind == "draw":  # a plain mean of what is drawn may average over it again
            x = {node.args[0].text}
            body = rewritten(node.args[-1], lambda m: opaque(m) if m.kind == "mean" and names(m) == x else m)
            node = replace(node, args=(*node.args[:-1], body))
        if node.kind == "draw" and node.args[1].kind == "symbol" and node.args[1].text in self.functions:
            return opaque(node)
        if node.kind == "over":
            node = self.averages.resolved(node)
        if node.kind in ("mean", "draw") and node.text == "Pr" and _names_no_event(node.args[-1]):
            return opaque(node)
        return node

    def _condition(self, node: Node, bound: frozenset[str]) -> None:
        """What is conditioned on is random, and what may be stays so outside the mean: it need not be known."""
        for condition in node.args[0].args:
            values = [value for value in _values(condition, bound) if self.may_vary(value)]
            capitals = [value for value in values if is_capital(value.text)]
            for value in () if self.symbols.is_random(condition) else capitals or values[:1]:
                self.declare("random", value)
        for value in (value for body in node.args[1].args for value in _values(body, bound)):
            is_likely = value.text[-1:] in "UVWXYZ" or (value.args and value.text not in _STEP_SIZES)
            if is_likely and self.may_vary(value):
                self.declare("random", value)

    def _find_random(self, tree: Node) -> None:
        outside = set(_values(tree, hiding="opaque"))
        for node, bound in walk(tree):
            if node.kind == "given":
                self._condition(node, bound)
        averages = [(node, bound) for node, bound in walk(tree) if node.kind == "mean"]
        for node, bound in reversed(averages):
            for body in node.args:
                for value in (value for value in _values(body, bound) if _ESTIMATE.match(value.text)):
                    if self.may_vary(value) and value in outside:  # a constant could be taken out
                        self.declare("random", value)
                values = [value for value in _values(body, bound) if self.may_vary(value) and value not in outside]
                capitals = [value for value in values if is_capital(value.text)]
                if self.symbols.is_random(body) or any(part.kind == "outcome" for part, _ in walk(body)):
                    capitals = [value for value in capitals if any(letter in value.text[-2:] for letter in "XYZ")]
                    values = []
                elif not values:  # nobody averages a constant, and an iterate seldom is one
                    values = [x for x in _values(body, bound) if self.may_vary(x) and _is_an_iterate(x)]
                elif not capitals:
                    values = [value for value in values if not value.text.startswith("\\")] or values
                for value in capitals or values:
                    self.declare("random", value)
                for call in (part.args[0] for part, _ in walk(body) if part.kind == "gradient"):
                    for sample in (x for x in _values(body, bound) if x in call.args[2:] and self.may_vary(x)):
                        self.declare("random", sample)
                fixed = [value for value in _values(body, bound) if is_capital(value.text)]
                if fixed and not self.symbols.is_random(body) and all(part.kind != "outcome" for part, _ in walk(body)):
                    doubt(f"{fixed[0].text} is read as a constant, but may be random", fixed[0])
                    if all(value.text in ("X", "Y", "Z") and self.may_vary(value) for value in _values(body, bound)):
                        self.declare("random", fixed[0])  # or E[X] = X would be proved

    def may_vary(self, symbol: Node) -> bool:
        key, symbols = self.symbols.key(symbol), self.symbols
        is_array = key in symbols.vectors or key in symbols.matrices
        return (key not in symbols.declared or is_array) and not (symbol.is_letter and symbol.text in symbols.integers)
