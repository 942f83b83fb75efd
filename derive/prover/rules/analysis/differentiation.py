"""Derivatives of real powers, magnitudes and other derivatives: simplify the function near the point first."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import Fact, assume, discharge, generalize, normal, separate
from derive.prover.engine.equality import follows, transport
from derive.prover.engine.library import infer, instance
from derive.prover.engine.syntax import plain, surface
from derive.prover.procedures.derivatives import differentiate
from derive.terms.build import LEBESGUE, ONE, eq, has_deriv, ite, min_
from derive.terms.definitions import ne
from derive.terms.sorts import REAL, Fun
from derive.terms.term import Lam, Term, Var, abstract

from .canonical import rewritten, simplify
from .integration import area, piece_of
from .region import Region
from .scalars import calls, letters, nodes, put
from .solving import roots


def _critical(term: Term, y: Var) -> Iterator[Term]:
    """Terms at whose zeros this one may change its form. A bound real stands for a point near y."""
    for node in nodes(term):
        if node.op in ("log", "sqrt", "pow", "le", "eq", "div"):
            yield node.args[node.op == "div"]
        elif node.op == "max":
            yield node.args[0] - node.args[1]
        for arg in node.args:
            if isinstance(arg, Lam) and isinstance(arg.sort, Fun) and arg.domain == REAL:
                yield from _critical(arg(y), y)


def radius(region: Region, term: Term, y: Var, point: Term) -> Term:
    """A distance from the point within which the term, a function of y, should keep one form."""
    zeros = dict.fromkeys(zero for part in _critical(term, y) for zero in roots(region, part, y) if y not in zero.free)
    return min_(ONE, *(abs(point - zero) for zero in zeros if region.holds(ne(point, zero))))


def derivative(region: Region, f: Term, point: Term) -> Fact | None:
    """`has_deriv(f, point, s)` for some slope s."""
    if found := differentiate(region.holds, f, point):
        return found
    y = region.fresh()
    reach = radius(region, f(y), y, point)
    near = abs(y - point) < reach
    inner, value = region.supposing(near), normal(f(y))
    equation = follows(eq(f(y), value))
    for part in surface(plain(f(y))):
        if y in part.free and part.op in ("deriv", "integral") and normal(part) in letters(value):
            if not (known := value_of(inner, part)):
                return None
            equation = rewritten(equation, value, known, lambda z: eq(f(y), z))
            value = normal(put(value, normal(part), known.prop.args[1]))
    simple = simplify(inner, value)
    local = abstract(y, simple.prop.args[1])
    for kink in calls(put(simple.prop.args[1], y, point), "max")[:1]:
        return _on_either_side(region, f, point, kink.args[0] - kink.args[1])
    if not ((found := differentiate(region.holds, local, point)) and (size := region.ask(reach > 0))):
        return None
    agree = generalize(y, discharge(near, follows(eq(local(y), f(y)), equation, simple)))
    return infer(instance("deriv_local", local, f, point, found.prop.args[2], reach), size, agree, found)


def _on_either_side(region: Region, f: Term, point: Term, test: Term) -> Fact | None:
    """The derivative away from a kink, which lies where the test is 0."""
    if not (apart := region.holds(ne(test, 0))) or region.sign(test):
        return None
    first, second = (derivative(region.supposing(side), f, point) for side in (test > 0, test < 0))
    if not (first and second):
        return None
    slope, facts = ite(test > 0, first.prop.args[2], second.prop.args[2]), [apart]
    for side, fact in ((test > 0, first), (test < 0, second)):
        chosen = follows(eq(fact.prop.args[2], slope), assume(side))
        facts.append(discharge(side, transport(chosen, lambda s: has_deriv(f, point, s), fact)))
    return follows(has_deriv(f, point, slope), *facts)


def value_of(region: Region, term: Term) -> Fact | None:
    """An equation for a derivative or an integral."""
    if term.op == "integral":
        piece = piece_of(term.args[1]) if term.args[0] == LEBESGUE else None
        value = area(region, piece, evaluate=True) if piece else None
        return value and separate(value)[1]
    found = derivative(region, *term.args)
    return found and infer(instance("deriv_value", *found.prop.args), found)
