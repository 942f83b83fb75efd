"""Closed forms, by SymPy: where a falling bound reaches a level, and where a function may be least."""

from __future__ import annotations

from collections.abc import Sequence

import sympy

from derive.prover.engine.computer_algebra import NoFormula
from derive.symbolic.shapes import Expression
from derive.terms.functions import log
from derive.terms.term import Term, Var

from .algebra import Algebra

_MOST = 3  # candidates, each of which costs a proof


def _is_binomial_or_quadratic(expr: Expression, x: Expression) -> bool:
    """Whether it is a + b u, or a + b u + c u², in some function u of x. On others SymPy is slow and seldom of use."""
    parts = list({part.as_independent(x, as_Add=False)[1] for part in sympy.Add.make_args(sympy.expand(expr))})
    factors = [factor.as_base_exp() for part in parts for factor in sympy.Mul.make_args(part / parts[0]) if factor != 1]
    if len({base if base.has(x) else None for base, _ in factors}) > 1:
        return False  # x stands both in a base and in an exponent
    return len(parts) < 3 or (len(parts) == 3 and any(sympy.Mul(*parts) == part**3 for part in parts))


def _solve(expr: Expression, x: Expression) -> list[Expression]:
    """The real roots, with those that look positive first."""
    top = sympy.numer(sympy.together(expr))
    if top.is_polynomial(x) and sympy.degree(top, x) in (1, 2):
        *leading, b, c = sympy.Poly(top, x).all_coeffs()
        if not leading:
            return [sympy.factor_terms(-c / b)]
        middle = sympy.factor(-b / (2 * leading[0]))
        reach = sympy.sqrt(middle**2 + sympy.factor(-c / leading[0]))
        return [root for root in (middle + reach, middle - reach) if not (x.is_positive and root.is_nonpositive)]
    if not _is_binomial_or_quadratic(top, x):
        return []
    try:
        roots = sympy.solve(expr, x, simplify=False)
    except (NotImplementedError, ValueError, TypeError):
        return []
    return sorted((root for root in roots if not root.has(sympy.I)), key=lambda root: bool(root.is_negative))


def _crossings(algebra: Algebra, expr: Expression, level: Expression) -> list[Expression]:
    """Solve `expr = level` by undoing the outermost function first, so that log(2/δ) stays in one piece."""
    x = algebra.x
    factor, rest = sympy.factor_terms(expr).as_independent(x, as_Add=False)
    if rest.func in (sympy.exp, sympy.Min, sympy.Max) or rest.is_Add:
        expr, level = rest, level / factor
    if expr.func == sympy.exp:
        return _crossings(algebra, -expr.exp, algebra.atom(log(algebra.write(1 / level)), positive=True))
    # Each case of a minimum must reach the level, and each of several exponentials takes an equal share of it.
    is_shared = expr.is_Add and all(part.has(x) and part.has(sympy.exp) for part in expr.args)
    if expr.func in (sympy.Min, sympy.Max) or is_shared:
        share = level / len(expr.args) if is_shared else level
        roots = [_crossings(algebra, part, share)[:1] for part in expr.args if part.has(x)]
        return [sympy.Max(*(root for [root] in roots), evaluate=False)] if all(roots) else []
    return _solve(expr - level, x)


def crossings(bound: Term, unknown: Var, level: Term, givens: Sequence[Term]) -> list[Term]:
    """Values of the unknown at which `bound` may have fallen to `level`."""
    algebra = Algebra(unknown, givens)
    try:
        return algebra.written(_crossings(algebra, algebra.read(bound), algebra.read(level)))[:_MOST]
    except NoFormula:
        return []


def _simplest(expr: Expression) -> Expression:
    forms = [sympy.expand(expr, power_exp=False, log=False, multinomial=False), expr]
    return min([*forms, sympy.factor_terms(sympy.together(forms[0]))], key=sympy.count_ops)


def ends(unknown: Var, givens: Sequence[Term], relations: tuple[str, ...] = ("le", "ge")) -> list[Term]:
    """The limits that the givens put on the unknown."""
    sides = [pair for given in givens if given.op in relations for pair in (given.args, given.args[::-1])]
    return [limit for side, limit in sides if side == unknown and unknown not in limit.free]


def extrema(function: Term, unknown: Var, givens: Sequence[Term]) -> list[tuple[Term, Term]]:
    """Stationary points, and then the ends of the range, each with the function's value there."""
    algebra = Algebra(unknown, givens)
    found: list[tuple[Term, Term]] = []
    try:
        f, x = algebra.read(function), algebra.x
        core = f.as_independent(x, as_Add=False)[1]
        stationary = _solve(sympy.diff(core.exp if core.func == sympy.exp else core, x), x)
        for point in [*stationary[:_MOST], *map(algebra.read, ends(unknown, givens))]:
            if len(pair := algebra.written([point, _simplest(f.subs(x, point))])) == 2:
                found.append((pair[0], pair[1]))
    except NoFormula:
        return []
    return list(dict.fromkeys(found))
