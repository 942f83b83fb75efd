"""Derivatives of real powers, magnitudes and other derivatives: simplify the function near the point first."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import Fact, discharge, generalize, normal
from derive.terms.build import ONE, eq, min_
from derive.terms.definitions import ne
from derive.terms.sorts import REAL, Fun
from derive.terms.term import Lam, Term, Var, abstract

from ...derivatives import differentiate
from ...equality import follows
from ...library import infer, instance
from .canonical import rewritten, simplify
from .region import Region
from .scalars import letters, nodes, put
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
    for letter in letters(value):
        if y in letter.free and letter != y:
            if not (known := value_of(inner, letter)):
                return None
            equation = rewritten(equation, value, known, lambda z: eq(f(y), z))
            value = normal(put(value, letter, known.prop.args[1]))
    simple = simplify(inner, value)
    local = abstract(y, simple.prop.args[1])
    if not ((found := differentiate(region.holds, local, point)) and (size := region.ask(reach > 0))):
        return None
    agree = generalize(y, discharge(near, follows(eq(local(y), f(y)), equation, simple)))
    return infer(instance("deriv_local", local, f, point, found.prop.args[2], reach), size, agree, found)


def value_of(region: Region, term: Term) -> Fact | None:
    """`deriv(f, x) = s`."""
    found = derivative(region, *term.args) if term.op == "deriv" else None
    return found and infer(instance("deriv_value", *found.prop.args), found)
