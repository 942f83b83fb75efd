"""Scalar terms in normal form: polynomials in elementary functions of *letters*.

A letter is a variable, or any other number that analysis does not look into: a sum, a mean, f(x).
"""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import normal, polynomial
from derive.kernel.polynomial import Polynomial
from derive.prover.engine.syntax import remembered
from derive.terms.build import ONE, ZERO, add, mul
from derive.terms.sorts import REAL, is_number
from derive.terms.term import Num, Term, lam, rebuild
from derive.theory.functions import FUNCTIONS

TRANSCENDENTAL = frozenset({*FUNCTIONS, "pow"}) - {"sqrt"}
_SCALAR = frozenset({*FUNCTIONS, "add", "mul", "div", "pow", "max", "ite", "pi", "le", "not", "and", "true", "false"})


def _is_open(term: Term) -> bool:
    return term.op in _SCALAR or (term.op == "eq" and is_number(term.args[0].sort))


@remembered
def _nodes(term: Term) -> tuple[Term, ...]:
    inner = [node for arg in term.args for node in _nodes(arg)] if _is_open(term) else []
    return tuple(dict.fromkeys([*inner, term]))


def nodes(term: Term) -> tuple[Term, ...]:
    """The parts of its normal form down to the letters, innermost first."""
    return _nodes(normal(term))


@remembered
def letters(term: Term) -> tuple[Term, ...]:
    return tuple(node for node in nodes(term) if not _is_open(node) and not isinstance(node, Num))


def is_scalar(prop: Term) -> bool:
    """Whether it is made of comparisons alone."""
    return all(is_number(letter.sort) for letter in letters(prop))


def calls(term: Term, *ops: str) -> list[Term]:
    return [node for node in nodes(term) if node.op in (ops or TRANSCENDENTAL)]


def atoms(term: Term) -> list[Term]:
    """The unknowns of its polynomial, the largest first."""
    found = dict.fromkeys(atom for _, factors in polynomial(term) for atom in factors)
    return sorted(found, key=lambda atom: -size(atom))


def size(term: Term) -> int:
    return len(nodes(term))


def put(term: Term, old: Term, new: Term) -> Term:
    """The normal form of the term, with `new` for its part `old`."""

    def walk(node: Term) -> Term:
        if node == old:
            return new
        return rebuild(node, map(walk, node.args)) if _is_open(node) and old in _nodes(node) else node

    return walk(normal(term))


def function_of(term: Term, part: Term) -> Term:
    return lam("z", REAL, lambda z: put(term, part, z))


def powers(term: Term, atom: Term) -> dict[int, Term]:
    """Its coefficients as a polynomial in one atom."""
    found: dict[int, list[Polynomial]] = {}
    for number, factors in polynomial(term):
        others = [factor for factor in factors if factor != atom]
        found.setdefault(len(factors) - len(others), []).append(Polynomial.of(number, *others))
    return {power: Polynomial.total(parts).term() for power, parts in sorted(found.items())}


@remembered
def linear_in(term: Term, atom: Term) -> tuple[Term, Term] | None:
    """a and b, free of the atom, such that the term is a * atom + b."""
    found = powers(term, atom)
    if max(found, default=0) != 1 or any(atom in nodes(part) for part in found.values()):
        return None
    return found[1], found.get(0, ZERO)


def monomials(term: Term) -> Iterator[Term]:
    return (Polynomial.of(number, *factors).term() for number, factors in polynomial(term))


def collected(term: Term, x: Term) -> Term:
    """With like terms in x gathered, and so fewer products to differentiate."""
    groups: dict[Term, list[Term]] = {}
    for number, factors in polynomial(term):
        live = mul(*(atom for atom in factors if x in _nodes(atom)))
        groups.setdefault(live, []).append(mul(number, *(atom for atom in factors if x not in _nodes(atom))))
    return add(*(live if constants == [ONE] else add(*constants) * live for live, constants in groups.items()))


def slope(term: Term, x: Term) -> Term:
    """What the derivative should be. Nothing is proved."""
    return normal(_slope(normal(term), x))


def _slope(term: Term, x: Term) -> Term:
    op, args = term.op, term.args
    if term == x or x not in _nodes(term):
        return ONE if term == x else ZERO
    if op == "add":
        return add(*(_slope(arg, x) for arg in args))
    if op == "mul":
        return add(*(mul(*args[:k], _slope(arg, x), *args[k + 1 :]) for k, arg in enumerate(args)))
    if op == "div":
        return -_slope(args[1], x) * term * term
    outer = FUNCTIONS[op].derivative if op in FUNCTIONS else None
    return outer(args[0]) * _slope(args[0], x) if outer else ZERO
