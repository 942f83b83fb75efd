"""Taylor's theorem to second order, which is how moment generating functions are bounded."""

from __future__ import annotations

from functools import partial

from derive.kernel import normal
from derive.prover.script import Script, lemma
from derive.terms.build import conj, deriv, eq, every, has_deriv
from derive.terms.definitions import differentiable
from derive.terms.sorts import REAL
from derive.terms.term import Term, lam

from ..letters import M, phi, psi, x


def state_taylor(name: str, sign: int) -> None:
    def compared(small: Term, large: Term) -> Term:
        return small <= large if sign > 0 else large <= small

    def proof(s: Script) -> None:
        gap = lam("y", REAL, lambda y: sign * phi(y) + -sign * M * (y * y) / 2)
        slope = lam("y", REAL, lambda y: sign * psi(y) + -sign * M * y)
        bend = lam("y", REAL, lambda y: sign * (deriv(psi, y) - M))
        given = s.last
        with s.fix(REAL) as y:
            s.at(given, y)
            for f, whole, value in ((phi, gap, slope(y)), (psi, slope, bend(y))):
                rate = s.obtain(s.have(differentiable(f, y)))
                s.use("deriv_value", f, y, rate)
                rest = lam("y", REAL, lambda z, f=f, whole=whole: normal(whole(z) - sign * f(z)))  # type: ignore[misc]
                s.use("deriv_affine", sign, 0, f(y))
                s.use("deriv_chain", lambda z: sign * z, f, y, sign, rate)
                other = -sign * M * (y if f is phi else 1)
                s.have(has_deriv(rest, y, other))
                s.use("deriv_add", lam("y", REAL, lambda z, f=f: sign * f(z)), rest, y, sign * rate, other)  # type: ignore[misc]
                s.inside(s.have(eq(sign * rate + other, value)), partial(has_deriv, whole, y))
                s.have(has_deriv(whole, y, value))
            s.have(conj(has_deriv(gap, y, slope(y)), has_deriv(slope, y, bend(y)), bend(y) <= 0))
        s.use("hoeffding_tangent", gap, slope, bend, x)

    def smooth(y: Term) -> Term:
        return conj(
            differentiable(phi, y), eq(deriv(phi, y), psi(y)), differentiable(psi, y), compared(deriv(psi, y), M)
        )

    proof.__name__ = name
    claim = compared(phi(x), phi(0) + psi(0) * x + M * x**2 / 2)
    lemma("Taylor's theorem", (phi, psi, M, x), every("y", REAL, smooth), claim)(proof)


state_taylor("taylor_below", 1)
state_taylor("taylor_above", -1)
