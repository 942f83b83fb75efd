"""The values of integrals on the line: cutting, scaling and reflecting them, singular ends, and the Gaussian tail."""

from __future__ import annotations

from derive.prover.engine.asymptotic import Curve, gaussian_tail
from derive.prover.engine.tags import forward
from derive.prover.script import Script, lemma, routine
from derive.terms.build import LEBESGUE, ONE, PI, between, conj, eq, every, floor, has_deriv, implies, ite, max_, min_
from derive.terms.definitions import approaches, restricted, some
from derive.terms.functions import exp, sqrt
from derive.terms.sorts import INT, PROP, REAL
from derive.terms.term import Term, Var, lam

from ..letters import L, M, a, b, c, phi, psi, t, x, y
from ..markov import beyond
from .elementary import chi
from .gaussian import hump
from .improper import area, curve, finite, has_area, times

condition = Var("p", PROP)
routine(
    __name__,
    "scale_cases",
    "a multiple of cases",
    (c, condition, x, y),
    eq(c * ite(condition, x, y), ite(condition, c * x, c * y)),
)
routine(__name__, "area_itself", "a convergent integral has a value", (psi,), finite(psi), has_area(psi, area(psi)))


@lemma("an integral over an empty interval", (psi, a, b), b <= a, has_area(restricted(a, b, psi), 0))
def area_empty(s: Script) -> None:
    s.note("integrable_zero", LEBESGUE)
    s.use("integral_congruence", LEBESGUE, restricted(a, b, psi), lambda _: 0)


@lemma(
    "one point does not change an integral",
    (phi, psi, a, L),
    every("x", REAL, lambda x: eq(x, a) | eq(phi(x), psi(x))),
    has_area(psi, L),
    has_area(phi, L),
)
def area_congruence(s: Script) -> None:
    s.note("lebesgue_point", a)
    s.use("integral_congruence", LEBESGUE, phi, psi)


@lemma(
    "the integral of a sum",
    (chi, phi, psi, L, M),
    every("x", REAL, lambda x: eq(chi(x), phi(x) + psi(x))),
    has_area(phi, L),
    has_area(psi, M),
    has_area(chi, L + M),
)
def area_split(s: Script) -> None:
    s.use("integral_add", LEBESGUE, phi, psi)
    s.use("integral_congruence", LEBESGUE, chi, lambda x: phi(x) + psi(x))


@lemma(
    "the integral of a multiple",
    (phi, psi, c, L),
    every("x", REAL, lambda x: eq(phi(x), c * psi(x))),
    has_area(psi, L),
    has_area(phi, c * L),
)
def area_scaled(s: Script) -> None:
    s.use("integrable_scale", LEBESGUE, psi, c)
    s.use("integral_congruence", LEBESGUE, phi, lambda x: c * psi(x))


below, mirrored = curve(lambda x: ite(x <= b, psi(x), 0)), beyond(-b, lambda x: psi(-x))


@lemma("reflecting an integral", (psi, b, L), has_area(mirrored, L), has_area(below, L))
def area_reflected(s: Script) -> None:
    s.use("affine_substitution", mirrored, -1, 0)
    s.use("area_congruence", below, lambda x: mirrored(-x), b, L)


@lemma(
    "an integral lies between its least and greatest rectangles",
    (psi, a, b, L, M),
    a <= b,
    finite(restricted(a, b, psi)),
    every("x", REAL, lambda x: implies((a < x) & (x <= b), between(L, psi(x), M))),
    between(L * (b - a), area(restricted(a, b, psi)), M * (b - a)),
)
def area_bounds(s: Script) -> None:
    for height, order in ((L, 1), (M, -1)):
        level = times(height, lambda _: ONE)
        s.use("lebesgue_integrable", level, a, b)
        s.use("fundamental_theorem", times(height, lambda x: x), level, a, b)
        s.use("integral_monotone", LEBESGUE, *(restricted(a, b, level), restricted(a, b, psi))[::order])


left, right, both = restricted(a, c, psi), restricted(c, b, psi), restricted(a, b, psi)


@lemma(
    "cutting an interval of integration",
    (psi, a, c, b),
    between(a, c, b),
    finite(both),
    conj(finite(left), finite(right), eq(area(both), area(left) + area(right))),
)
def area_cut(s: Script) -> None:
    for part in (left, right):
        s.use("domination", LEBESGUE, part, both, 1)
    s.use("area_split", both, left, right, area(left), area(right))


def inside(claim: Curve) -> Term:
    return every("x", REAL, lambda x: implies((a < x) & (x < b), claim(x)))


@lemma(
    "the fundamental theorem of calculus on an open interval",
    (phi, psi, a, b, L, M),
    a < b,
    inside(lambda x: has_deriv(phi, x, psi(x))),
    inside(lambda x: psi(x) >= 0),
    approaches(lambda x: phi(a + 1 / x), L),
    approaches(lambda x: phi(b - 1 / x), M),
    has_area(restricted(a, b, psi), M - L),
)
def open_interval_integral(s: Script) -> None:
    whole = curve(lambda x: ite((a < x) & (x < b), psi(x), 0))
    limits = [
        s.have(approaches(f, value)) for f, value in ((lambda x: phi(a + 1 / x), L), (lambda x: phi(b - 1 / x), M))
    ]

    def piece(r: Term) -> Term:
        return restricted(a + 1 / r, b - 1 / r, psi)

    # Far enough out, the integral over the piece is within any distance of M - L.
    with s.fix(REAL, lambda gap: gap > 0) as gap:
        starts = [s.obtain(s.at(limit, gap)) for limit in limits]
        first = max_(*starts, 2 / (b - a))
        s.have(first > 0)
        with s.fix(REAL, lambda r: r >= first) as r:
            s.have((1 / r > 0) & (2 / r <= b - a), s.have(r >= 2 / (b - a)), s.have(a < b))
            ends = [s.have(abs(phi(a + 1 / r) - L) <= gap), s.have(abs(phi(b - 1 / r) - M) <= gap)]
            s.have(every("x", REAL, lambda x: implies((a + 1 / r <= x) & (x <= b - 1 / r), psi(x) >= 0)))
            value = s.use("fundamental_theorem", phi, psi, a + 1 / r, b - 1 / r)
            s.have(finite(piece(r)) & (abs(area(piece(r)) - M + L) <= 2 * gap), value, *ends)
        near, positive = s.last, s.have(first > 0)
        with s.fix(INT, lambda k: k >= 0) as k:
            s.at(near, first + k)
            s.have(finite(piece(first + k)) & (area(piece(first + k)) <= M - L + 2 * gap), s.last)
        for step in (True, False):
            with s.fix(INT) as k, s.fix(REAL) as z, s.suppose(k >= 0) as natural:
                order = s.have(
                    (1 / (first + k + 1) > 0) & (1 / (first + k + 1) <= 1 / (first + k)), positive, s.have(natural)
                )
                s.have(
                    piece(first + k)(z) <= (piece(first + k + 1) if step else whole)(z),
                    order,
                    s.have(implies((a < z) & (z < b), psi(z) >= 0)),
                )
        with s.fix(REAL) as z, s.fix(REAL, lambda level: level < whole(z)) as level:
            steps = max_(floor(1 / min_(z - a, b - z)) + 1, 0)
            s.have(implies((a < z) & (z < b), 1 / (first + steps) < min_(z - a, b - z)), positive)
            s.have(1 / (first + steps) > 0, positive)
            s.exhibit(some("n", INT, lambda k: (k >= 0) & (level < piece(first + k)(z))), steps)
        upper = s.use(
            "monotone_convergence", LEBESGUE, lam("n", INT, lambda k: piece(first + k)), whole, M - L + 2 * gap
        )
        s.have(1 / first > 0, positive)
        part = s.at(near, first)
        s.have(
            finite(whole) & (abs(area(whole) - M + L) <= 2 * gap),
            upper,
            part,
            s.use("integral_monotone", LEBESGUE, piece(first), whole),
        )
    each = s.last
    s.have(finite(whole), s.at(each, 1))
    with s.suppose(abs(area(whole) - M + L) > 0):
        s.at(each, abs(area(whole) - M + L) / 4)
        s.have(eq(area(whole), M - L))
    s.have(eq(area(whole), M - L))
    s.use("area_congruence", restricted(a, b, psi), whole, b, M - L)


def bell(x: Term) -> Term:
    return exp(-(x**2) / 2)


@lemma(
    "a Gaussian integral over a half-line", (a, b, c), a > 0, has_area(beyond(c, hump), gaussian_tail(a * c + b) / a)
)
def gaussian_half_line(s: Script) -> None:
    positive, tail = s.last, beyond(a * c + b, bell)
    s.note("gaussian_integral")
    s.use("domination", LEBESGUE, tail, bell, 1)
    moved = curve(lambda x: abs(a) * tail(a * x + b))
    s.have(has_area(moved, area(tail)), s.last, s.use("affine_substitution", tail, a, b))
    with s.fix(REAL) as z:
        same_side = s.have(eq(z > c, a * z + b > a * c + b), positive)
        s.have(eq(beyond(c, hump)(z), 1 / a * moved(z)), same_side, positive)
    s.use("area_scaled", beyond(c, hump), moved, 1 / a, area(tail))


@forward(gaussian_tail(t), group="normal_tail")
@lemma(
    "the two Gaussian tails",
    (t,),
    conj(eq(gaussian_tail(t) + gaussian_tail(-t), sqrt(2 * PI)), gaussian_tail(t) >= 0, gaussian_tail(-t) >= 0),
)
def gaussian_tail_symmetric(s: Script) -> None:
    for start in (t, -t):
        s.use("gaussian_half_line", 1, 0, start)
        s.use("integral_nonnegative", LEBESGUE, beyond(start, bell))
    s.use("area_reflected", bell, t, gaussian_tail(-t))
    s.use("area_split", bell, lambda x: ite(x <= t, bell(x), 0), beyond(t, bell), gaussian_tail(-t), gaussian_tail(t))
    s.note("gaussian_integral")


@forward(gaussian_tail(t), group="normal_tail")
@lemma("half of the Gaussian integral", (t,), eq(t, 0), eq(gaussian_tail(t), sqrt(2 * PI) / 2))
def gaussian_tail_zero(s: Script) -> None:
    s.inside(s.last, gaussian_tail)
    s.note("gaussian_tail_symmetric", 0)


def compared(s: Script, other: Curve, value: Term, sign: int) -> None:
    """The Gaussian is below (1) or above (-1) another function, whose integral is known."""
    s.use("gaussian_half_line", 1, 0, t)
    s.have(has_area(beyond(t, other), value), by="integration")
    with s.almost(LEBESGUE) as z:
        with s.suppose(z > t):
            s.have(sign * (other(z) - bell(z)) >= 0, by="calculus")
        s.have(sign * (beyond(t, other)(z) - beyond(t, bell)(z)) >= 0, s.last)
    s.use("integral_monotone", LEBESGUE, *(beyond(t, bell), beyond(t, other))[::sign])


@forward(gaussian_tail(t), group="normal_tail")
@forward(gaussian_tail(t), group="normal_tail", at={t: -t})
@lemma("the Chernoff bound on the Gaussian tail", (t,), t >= 0, gaussian_tail(t) <= sqrt(2 * PI) / 2 * bell(t))
def gaussian_tail_bound(s: Script) -> None:
    compared(s, lambda x: bell(t) * bell(x - t), sqrt(2 * PI) / 2 * bell(t), 1)


@forward(gaussian_tail(t), group="normal_tail")
@lemma("Mills' inequality", (t,), t > 0, gaussian_tail(t) <= bell(t) / t)
def mills_upper(s: Script) -> None:
    compared(s, lambda x: x / t * bell(x), bell(t) / t, 1)


@forward(gaussian_tail(t), group="normal_tail")
@lemma("Gordon's bound on the Gaussian tail", (t,), t > 0, t / (1 + t**2) * bell(t) <= gaussian_tail(t))
def mills_lower(s: Script) -> None:
    compared(s, lambda x: (1 + 1 / x**2) * t**2 / (1 + t**2) * bell(x), t / (1 + t**2) * bell(t), -1)
