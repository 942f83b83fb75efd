"""Functions of a vector that are linear or quadratic: where they point, and where they peak. Only guesses."""

from __future__ import annotations

from derive.kernel import same
from derive.prover.engine.algebra import expand, small_power, tidy, times, total
from derive.prover.engine.syntax import mentions, plain
from derive.terms.build import ZERO, sum_
from derive.terms.sorts import INT, VECTOR
from derive.terms.term import Term, Var, abstract, fresh, lam, substitute, subterms


def _filled(term: Term, w: Var, value: int) -> Term:
    return plain(substitute(term, {w: lam("k", INT, lambda _: value)}))


def _rate(coordinate: Term, w: Var) -> Term:
    return tidy(_filled(coordinate, w, 1) - _filled(coordinate, w, 0))


def _gradient(term: Term, w: Var, k: Var) -> Term | None:
    """Its coordinate k."""
    found = []
    for part in expand(term, mentions([w])):
        core, args = part.core, part.core.args
        if small_power(core) == 2 and args[0].op == "norm":
            u = args[0].args[1](k)
            value = 2 * times(_rate(u, w), u)
        elif core.op == "dot":
            u, v = args[1](k), args[2](k)
            value = total(times(_rate(a, w), b) for a, b in ((u, v), (v, u)) if w in a.free)
        elif core.op == "sum":
            i = fresh("i", INT, [*term.free, k])
            if (inner := _gradient(args[2](i), w, k)) is None:
                return None
            value = sum_(*args[:2], abstract(i, inner))
        elif part.factors:
            return None
        else:
            continue
        found.append(times(part.coefficient, value))
    return total(found)


def direction(term: Term, w: Var) -> Term | None:
    """The vector v for which the term is ⟨w, v⟩ and a constant, or the magnitude of that."""
    k = fresh("k", INT, term.free)
    slope = _gradient(plain(term.args[0] if term.op == "abs" else term), w, k)
    return None if slope is None or w in slope.free or same(slope, ZERO) else abstract(k, slope)


def peak(term: Term, w: Var) -> Term | None:
    """The vector at which the gradient of a quadratic vanishes."""
    k = fresh("k", INT, term.free)
    slope = _gradient(plain(term), w, k)
    if slope is None or same(curvature := _rate(slope, w), ZERO):
        return None
    return abstract(k, tidy(-_filled(slope, w, 0) / curvature))


def dimension(term: Term, w: Var) -> Term | None:
    products = (part for part in subterms(term) if part.op in ("dot", "norm") and w in part.free)
    return next((part.args[0] for part in products), None) if w.sort == VECTOR else None
