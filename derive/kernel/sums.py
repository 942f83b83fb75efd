"""The oracle for finite sums: two of them agree if their coefficients do.

Each product of sums is written as one sum, over all integers s_1, ..., s_k, of a coefficient times
factors such as a(s_1) b(s_2). The ranges and the subscripts become conditions in the coefficient, which
therefore vanishes at all but finitely many points. Factors that are alike may trade subscripts, so
coefficients are added over those exchanges. What is left is a question in integer arithmetic.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from derive.terms.build import ONE, add, conj, eq, forall, implies, indicator, max_, min_, mul
from derive.terms.sorts import INT, Fun
from derive.terms.term import App, Num, Term, Var, abstract, fresh, rebuild, substitute

from .fact import Fact, _infer
from .normal import normal, polynomial

_MOST_FACTORS = 5


@dataclass
class _Summand:
    indices: list[Var]  # summed over all integers
    conditions: list[Term]  # each is `p <= 0` or `p = 0`, for an integer p
    coefficient: Term
    factors: list[tuple[Term, list[Term]]]  # a function of integers that mentions no index, and its subscripts

    def replace(self, index: Var, value: Term) -> None:
        self.indices.remove(index)
        self.conditions = [substitute(condition, {index: value}) for condition in self.conditions]
        self.coefficient = substitute(self.coefficient, {index: value})


def compare_coefficients(left: Term, right: Term) -> Fact | None:
    """The implication from "all coefficients of left - right are 0" to left = right."""
    taken = set(left.free | right.free)

    def new_index() -> Var:
        taken.add(index := fresh(f"s_{len(taken)}", INT, taken))
        return index

    slots = [new_index() for _ in range(3 * _MOST_FACTORS)]
    groups: dict[tuple[Term, ...], list[Term]] = {}
    for number, atoms in polynomial(left - right):
        indices, conditions, factors = [], [], []
        while atoms:
            if (atom := atoms.pop()).op == "sum":
                indices.append(index := new_index())
                conditions += [atom.args[0] - index <= 0, index - atom.args[1] <= 0]
                atom = atom.args[2](index)
            if atom.op == "mul":
                atoms += atom.args
            elif atom.op == "sum":
                atoms.append(atom)
            else:
                factors.append(atom)
        summand = _summand(indices, conditions, [Num(number), *factors])
        solved = _at_slots(summand, slots)
        if solved is None:
            return None
        heads = tuple(head for head, _ in summand.factors)
        groups.setdefault(heads, []).extend(_exchanged(solved, summand, slots))
    vanish = [eq(add(*parts), 0) for parts in groups.values()]
    premise = conj(*(forall([slot for slot in slots if slot in claim.free], claim) for claim in vanish))
    return _infer("compare coefficients", implies(premise, eq(left, right)))


def _summand(indices: list[Var], conditions: list[Term], atoms: list[Term]) -> _Summand:
    summand = _Summand(indices, conditions, ONE, [])
    for atom in atoms:
        head, subscripts = _subscripted(atom)
        if subscripts and head.free.isdisjoint(indices):
            summand.factors.append((head, subscripts))
        else:
            summand.coefficient *= atom
    summand.factors.sort(key=lambda factor: factor[0].rank)
    return summand


def _subscripted(atom: Term) -> tuple[Term, list[Term]]:
    """A function, and integers at which it has the value of the atom."""
    holes: list[tuple[Var, Term]] = []

    def hole(subscript: Term) -> Var:
        if not isinstance(atom, App):  # inside a compound, equal subscripts stay equal
            for variable, known in holes:
                if known == subscript:
                    return variable
        holes.append((fresh(f"h_{len(holes)}", INT, atom.free), subscript))
        return holes[-1][0]

    def walk(term: Term) -> Term:
        if isinstance(term, App) and not term.args[1].loose:
            function, argument = term.args
            if isinstance(function.sort, Fun) and function.sort.domain == INT:
                return walk(function)(hole(argument))
        return rebuild(term, [walk(arg) for arg in term.args])

    head = walk(atom)
    for variable, _ in reversed(holes):
        head = abstract(variable, head)
    return normal(head), [subscript for _, subscript in holes]


def _solved(condition: Term, index: Var) -> tuple[int, Term] | None:
    """Write the left side of a condition as sign * (index - value), if that can be done."""
    for sign in (1, -1):
        value = normal(index - sign * condition.args[0])
        if index not in value.free and value.sort == INT:
            return sign, value
    return None


def _at_slots(summand: _Summand, slots: list[Var]) -> Term | None:
    """The coefficient where the subscripts are the slots, with every index summed away."""
    subscripts = [subscript for _, some in summand.factors for subscript in some]
    if len(summand.factors) > _MOST_FACTORS or len(subscripts) + len(summand.indices) > len(slots):
        return None
    summand.conditions += [eq(subscript - slot, 0) for subscript, slot in zip(subscripts, slots, strict=False)]
    for index in list(summand.indices):
        equations = (_solved(condition, index) for condition in summand.conditions if condition.op == "eq")
        if solution := next(filter(None, equations), None):
            summand.replace(index, solution[1])
    for index in reversed(list(summand.indices)):
        _count(summand, index)
    for index, slot in zip(list(summand.indices), slots[len(subscripts) :], strict=False):
        summand.replace(index, slot)
        summand.factors.append((abstract(slot, 1), [slot]))
    if len(summand.factors) > _MOST_FACTORS:
        return None
    return mul(indicator(conj(*summand.conditions)), summand.coefficient)


def _count(summand: _Summand, index: Var) -> None:
    """Sum over an index that only has lower and upper limits."""
    bounds = [condition for condition in summand.conditions if index in condition.free]
    limits = [_solved(bound, index) if bound.op == "le" else None for bound in bounds]
    lows, highs = ([limit[1] for limit in limits if limit and limit[0] == sign] for sign in (-1, 1))
    if all(limits) and lows and highs and index not in summand.coefficient.free:
        summand.indices.remove(index)
        summand.conditions = [condition for condition in summand.conditions if index not in condition.free]
        summand.coefficient *= max_(min_(*highs) - max_(*lows) + 1, 0)


def _exchanged(coefficient: Term, summand: _Summand, slots: list[Var]) -> Iterator[Term]:
    """The coefficient under each exchange of factors that are alike."""
    unused = iter(slots)
    blocks = [(head, [next(unused) for _ in subscripts]) for head, subscripts in summand.factors]
    for order in permutations(blocks):
        if all(old[0] == new[0] for old, new in zip(blocks, order, strict=True)):
            pairs = (zip(old[1], new[1], strict=True) for old, new in zip(blocks, order, strict=True))
            yield substitute(coefficient, {old: new for pair in pairs for old, new in pair})
