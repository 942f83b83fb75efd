"""How low upper limits and dimensions go: from 1, unless a given says otherwise."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.terms import build as b
from derive.terms.printing import text
from derive.terms.sorts import INT
from derive.terms.term import Op, Term, Var, spine, subterms

from ..elaborate.ranges import FAR, Affine, Order
from ..elaborate.scope import Scope
from ..elaborate.values import Vector
from ..leniency import is_lenient
from ..symbols.table import Key, size_letters
from ..syntax.clauses import core
from ..syntax.tree import Node
from .index_ranges import Open


def is_count(clause: Node) -> bool:
    """A count is not negative, but whether it can be 0 is left to the convention."""
    return (core(clause).kind, core(clause).text) == ("property", "count")


class Sizes:
    def __init__(self, scope: Scope, trees: Sequence[Node], givens: Sequence[Open], goal: Term) -> None:
        self.scope = scope
        self.positive: list[Var] = []
        self.wider: dict[Term, str] = {}  # no proof uses these, but a counterexample must meet them
        self.counts: dict[Term, str] = {}
        # The premise of a claim speaks as a given does.
        while goal.op in ("implies", "iff"):
            givens, goal = [*givens, Open(goal.args[0], (), b.TRUE, trees[0].span)], goal.args[1]
        rounded = [given.term for given in givens if given.term.op == "eq" and given.term.args[1].op == "floor"]
        order = Order(given.term for given in givens if not given.indices)
        for name in dict.fromkeys(name for tree in trees for name in size_letters(tree)):
            x = scope.variables.get(Key(name))
            if x is None or x.sort != INT or any(_says_how_low(given, x) for given in givens):
                continue
            reaches_zero = order.at_most(Affine(-FAR), Affine.of(x)) and not order.at_most(Affine(1), Affine.of(x))
            if (
                reaches_zero or any(term.args[0] == x for term in rounded)
            ) and not is_lenient():  # as after 0 <= k <= n
                self.wider[x >= 1] = f"the givens may let {text(x)} be 0; give {text(x)} >= 1 or {text(x)} >= 0"
            else:
                self.positive.append(x)
        for key, least in scope.symbols.counts.items():
            if (x := scope.variables.get(key)) is None or key in scope.symbols.random or not _has_integers(x):
                continue
            said = [given for given in givens if _says_how_low(given, x)]
            if not any(given.indices or x.sort == INT for given in said):
                self.counts[_at_least(x, 0 if said else least)] = f"{key.name} counts something"

    def added(self, terms: Sequence[Term]) -> Iterator[tuple[Term, str]]:
        """The bounds on those sizes that are used, each with its reason."""
        shapes = [shape for shapes in self.scope.signatures.values() for shape in shapes]
        used = [*terms, *self.scope.facts, *(shape.size for shape in shapes if isinstance(shape, Vector))]
        for x in self.positive:
            if any(x in term.free for term in used):
                yield x >= 1, f"{text(x)} is an upper limit or a dimension"
        yield from self.counts.items()


def _has_integers(count: Term) -> bool:
    return count.sort == INT or (getattr(count.sort, "domain", None) == INT and _has_integers(count(b.ONE)))


def _at_least(count: Term, least: int) -> Term:
    return count >= least if count.sort == INT else b.every("i", INT, lambda i: _at_least(count(i), least))


def _says_how_low(given: Open, x: Var) -> bool:
    return any(part.free - set(given.indices) == {x} and _bounds_below(part, x) for part in b.conjuncts(given.term))


def _bounds_below(prop: Term, x: Var) -> bool:
    if prop.op in ("and", "or"):
        return (any if prop.op == "and" else all)(_bounds_below(arg, x) for arg in prop.args)
    if prop.op == "not" and prop.args[0].op in ("le", "lt", "ge", "gt"):
        return _bounds_below(Op(prop.args[0].op, prop.args[0].args[::-1]), x)
    if prop.op == "eq":
        return not any(part.op == "floor" for part in subterms(prop))  # which is how "an integer" is said
    if prop.op not in ("le", "lt", "ge", "gt"):
        return False
    low, high = prop.args if prop.op in ("le", "lt") else prop.args[::-1]
    if x not in high.free and low.op in ("abs", "pow"):
        return x in low.args[0].free
    return any(spine(part)[0] == x and factor > 0 for part, factor in (Affine.of(high) - Affine.of(low)).multiples)
