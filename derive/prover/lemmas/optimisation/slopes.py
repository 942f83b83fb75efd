"""Functions of one number: what bounds on the values say of the slope, and bounds on the slope of the values."""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import restate, separate
from derive.prover.engine.equality import follows, symmetric, transport
from derive.prover.script import Script, lemma
from derive.terms.build import FALSE, between, deriv, eq, every, has_deriv, implies, min_
from derive.terms.definitions import differentiable, some, unfold
from derive.terms.sorts import REAL
from derive.terms.term import Term, lam
from derive.theory.optimisation import minimises
from derive.theory.properties import derived, smooth, strongly_convex

from ..letters import phi, psi, x, y
from .letters import L, a, b, c, m, mu, t


def curve(value: Callable[[Term], Term | int]) -> Term:
    return lam("t", REAL, value)


def for_short_steps(claim: Callable[[Term], Term]) -> Term:
    return every("t", REAL, lambda t: implies((t > 0) & (t <= 1), claim(t)))


@lemma(
    "a bound on the slope, from the values",
    (phi, m, a, b),
    has_deriv(phi, 0, m),
    for_short_steps(lambda t: phi(t) - phi(0) <= a * t + b * t**2),
    m <= a,
)
def slope_at_most(s: Script) -> None:
    bounded = s.last
    with s.suppose(a < m):
        room, error = s.have(a < m), (m - a) / 3
        radius = s.obtain(s.use("deriv_limit", phi, 0, m, error))
        near, positive = s.have(s.last.prop.args[0](radius).args[1]), s.have(radius > 0)
        step = s.obtain(s.exhibit(_short(radius, error), min_(1, radius / 2, error / (abs(b) + 1))))
        above, below = s.at(near, step), s.at(bounded, step)
        size = s.have(step > 0)
        second = s.have(b * step**2 <= error * step, size, s.have(step * (abs(b) + 1) <= error))
        first = s.have(phi(step) - phi(0) >= (m - error) * step, above, size)
        s.know(follows(FALSE, below, first, second, s.have((m - a) * step > 0, size, room), positive))


def positive_within(radius: Term) -> Term:
    return (radius > 0) & every("t", REAL, lambda t: implies(abs(t - x) < radius, phi(t) > 0))


stays_positive = some("r", REAL, positive_within)


@lemma("a differentiable function is continuous", (phi, x, m), has_deriv(phi, x, m), phi(x) > 0, stays_positive)
def positive_nearby(s: Script) -> None:
    value = s.last
    radius = s.obtain(s.use("deriv_limit", phi, x, m, 1))
    near, positive = s.have(s.last.prop.args[0](radius).args[1]), s.have(radius > 0)
    reach = min_(radius, phi(x) / (abs(m) + 1))
    with s.fix(REAL, lambda t: abs(t - x) < reach) as t:
        short = s.have(abs(t - x) * (abs(m) + 1) < phi(x), s.have(abs(t - x) < reach))
        s.have(phi(t) > 0, s.at(near, t), short)
    s.have(positive_within(reach), s.last, s.have(reach > 0, positive, value))
    s.exhibit(stays_positive, reach)


def _short(radius: Term, error: Term) -> Term:
    return some("t", REAL, lambda t: (t > 0) & (t <= 1) & (t < radius) & (t * (abs(b) + 1) <= error))


@lemma(
    "the slope of a combination",
    (phi, psi, c, x, a, b),
    has_deriv(phi, x, a),
    has_deriv(psi, x, b),
    has_deriv(curve(lambda t: phi(t) + c * psi(t)), x, a + c * b),
)
def deriv_combination(s: Script) -> None:
    s.use("deriv_affine", 0, c, x)
    s.use("deriv_mul", lambda _: c, psi, x, 0, b)
    s.use("deriv_add", phi, lambda t: c * psi(t), x, a, c * b)


@lemma("the slope of a parabola", (a, b, c, x), has_deriv(curve(lambda t: a * t**2 + b * t + c), x, 2 * a * x + b))
def deriv_parabola(_: Script) -> None:
    return


@lemma(
    "a lower bound on the slope, from the values",
    (phi, m, a, b),
    has_deriv(phi, 0, m),
    for_short_steps(lambda t: a * t + b * t**2 <= phi(t) - phi(0)),
    a <= m,
)
def slope_at_least(s: Script) -> None:
    s.use("deriv_parabola", 0, 0, 0, 0)
    s.use("deriv_combination", lambda _: 0, phi, -1, 0, 0, m)
    s.use("slope_at_most", lambda t: -phi(t), -m, -a, -b)


@lemma("the linear term decides near 0", (a, b), for_short_steps(lambda t: a * t + b * t**2 >= 0), a >= 0)
def short_steps(s: Script) -> None:
    steps = s.last
    s.use("deriv_parabola", 0, 0, 0, 0)
    with s.fix(REAL, lambda t: (t > 0) & (t <= 1)) as step:
        s.at(steps, step)
    s.use("slope_at_most", lambda _: 0, 0, a, b)


def _on_the_segment(claim: Callable[[Term], Term]) -> Term:
    return every("t", REAL, lambda t: implies(between(0, t, 1), claim(t)))


@lemma(
    "a bound on the values, from the slopes",
    (phi, psi, c),
    _on_the_segment(lambda t: has_deriv(phi, t, psi(t))),
    _on_the_segment(lambda t: abs(psi(t) - psi(0)) <= c * t),
    abs(phi(1) - phi(0) - psi(0)) <= c / 2,
)
def second_order_bound(s: Script) -> None:
    bounded, sides = s.last, []
    for bend in (c, -c):
        parabola = curve(lambda t, bend=bend: bend / 2 * t**2 + psi(0) * t)  # type: ignore[misc]
        with s.fix(REAL, lambda t: between(0, t, 1)) as at:
            s.use("deriv_parabola", bend / 2, psi(0), 0, at)
            s.use("deriv_combination", phi, parabola, -1, at, psi(at), bend * at + psi(0))
        gap = curve(lambda t, parabola=parabola: phi(t) - parabola(t))  # type: ignore[misc]
        rate = curve(lambda t, bend=bend: psi(t) - bend * t - psi(0))  # type: ignore[misc]
        middle = s.obtain(s.use("mean_value", gap, rate, 0, 1))
        sides += [s.have(eq(gap(1) - gap(0), rate(middle))), s.at(bounded, middle)]
    s.know(follows(abs(phi(1) - phi(0) - psi(0)) <= c / 2, *sides))


@lemma("the derivative is the slope", (phi, x), differentiable(phi, x), has_deriv(phi, x, deriv(phi, x)))
def has_its_derivative(s: Script) -> None:
    value = s.obtain(s.last)
    slope = s.have(has_deriv(phi, x, value))
    s.know(transport(symmetric(s.use("deriv_value", phi, x, value)), lambda z: has_deriv(phi, x, z), slope))


_line = curve(lambda t: phi(x + t * c))


@lemma(
    "the slope along a line",
    (phi, x, c, t),
    differentiable(phi, x + t * c),
    has_deriv(_line, t, deriv(phi, x + t * c) * c),
)
def deriv_on_a_line(s: Script) -> None:
    s.use("has_its_derivative", phi, x + t * c)
    s.use("deriv_affine", c, x, t)
    s.use("deriv_chain", phi, lambda t: x + t * c, t, deriv(phi, x + t * c), c)


_linear = phi(x) + deriv(phi, x) * (y - x)


@lemma("the descent lemma on the line", (phi, L, x, y), smooth(L, phi), abs(phi(y) - _linear) <= L / 2 * (y - x) ** 2)
def descent_on_the_line(s: Script) -> None:
    step, rate = y - x, derived(phi)
    with s.fix(REAL, lambda t: between(0, t, 1)) as at:
        s.use("deriv_on_a_line", phi, x, step, at)
    with s.fix(REAL, lambda t: between(0, t, 1)) as at:
        change = rate(x + at * step) - rate(x)
        near = s.at(separate(restate(s.have(smooth(L, phi)), unfold(smooth(L, phi))))[1], x + at * step, x)
        s.have(abs(change * step) <= L * step**2 * at, near, s.have(at >= 0))
    s.use("second_order_bound", lambda t: phi(x + t * step), lambda t: rate(x + t * step) * step, L * step**2)


@lemma(
    "a convex curve is above its tangents",
    (phi, mu, x, y),
    strongly_convex(mu, phi),
    differentiable(phi, x),
    _linear + mu / 2 * (y - x) ** 2 <= phi(y),
)
def tangent_on_the_line(s: Script) -> None:
    step, bend = y - x, mu / 2 * (y - x) ** 2
    s.use("deriv_on_a_line", phi, x, step, 0)
    with s.fix(REAL, lambda t: (t > 0) & (t <= 1)) as at:
        s.at(s.have(strongly_convex(mu, phi)), y, x, at)
    s.use("slope_at_most", lambda t: phi(x + t * step), deriv(phi, x) * step, phi(y) - phi(x) - bend, bend)


_anywhere = lam("z", REAL, lambda _: ~FALSE)


@lemma("Fermat's rule", (phi, x), minimises(_anywhere, phi, x), differentiable(phi, x), eq(deriv(phi, x), 0))
def fermat_on_the_line(s: Script) -> None:
    for step in (1, -1):
        s.use("deriv_on_a_line", phi, x, step, 0)
        s.use("slope_at_least", curve(lambda t, step=step: phi(x + t * step)), deriv(phi, x) * step, 0, 0)  # type: ignore[misc]
