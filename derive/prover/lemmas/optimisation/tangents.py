"""Smooth and strongly convex functions on R^d against their tangents. Convex is strongly convex with μ = 0."""

from __future__ import annotations

from derive.kernel import Fact, restate, separate
from derive.prover.engine.equality import follows
from derive.prover.engine.tags import closure, rewrite
from derive.prover.script import Script, lemma
from derive.terms.build import between, deriv, eq, every, has_deriv, indicator
from derive.terms.definitions import differentiable, dot, norm, some, unfold, vector_eq
from derive.terms.sorts import INT, REAL, VECTOR
from derive.terms.term import Term, lam
from derive.terms.vectors import reads_coordinates_only
from derive.theory.gradients import along, differentiable_at, hessian_times, minus, twice_differentiable_at
from derive.theory.optimisation import is_subgradient, mixed
from derive.theory.properties import PROPERTIES, has_gradient, is_convex, is_lipschitz, is_smooth, is_strongly_convex

from .letters import ORIGIN, G, L, d, f, g, m, mu, slope, square, t, v, x, y
from .slopes import curve

smooth, strongly, lipschitz = is_smooth(L, f, d), is_strongly_convex(mu, f, d), is_lipschitz(G, f, d)
has_slope, step = differentiable_at(d, f, x), minus(y, x)
line, change = curve(lambda t: f(along(x, t, v))), minus(slope(y), slope(x))
excess = f(y) - f(x) - dot(d, slope(x), step)  # over the tangent at x


def short(t: Term) -> Term:
    return (t > 0) & (t <= 1)


@lemma("the slope in a direction", (d, f, x, v), has_slope, has_deriv(line, 0, dot(d, slope(x), v)))
def directional_slope(s: Script) -> None:
    s.at(s.last, v)


@lemma(
    "the slope along a line", (d, f, x, v, t), has_gradient(f, d), has_deriv(line, t, dot(d, slope(along(x, t, v)), v))
)
def slope_on_a_line(s: Script) -> None:
    point, start = along(x, t, v), t
    s.use("directional_slope", d, f, point, v)
    s.use("deriv_affine", 1, -t, t)
    s.use("deriv_chain", lambda t: f(along(point, t, v)), lambda t: t - start, t, dot(d, slope(point), v), 1)


@closure()
@lemma(
    "a function with a gradient has slopes",
    (f, x, v, t),
    some("d", INT, lambda d: has_gradient(f, d)),  # the conclusion does not show the dimension
    differentiable(line, t),
)
def differentiable_on_a_line(s: Script) -> None:
    s.exhibit(differentiable(line, t), s.use("slope_on_a_line", s.obtain(s.last), f, x, v, t).prop.args[2])


@rewrite(deriv(line, t), has_gradient(f, d), rule="differentiation")
@lemma(
    "the chain rule along a line",
    (d, f, x, v, t),
    has_gradient(f, d),
    eq(deriv(line, t), dot(d, slope(along(x, t, v)), v)),
)
def derivative_on_a_line(s: Script) -> None:
    s.use("deriv_value", *s.use("slope_on_a_line", d, f, x, v, t).prop.args)


@lemma("the gradient of a smooth function is Lipschitz", (d, f, L, x, y), smooth, norm(d, change) <= L * norm(d, step))
def lipschitz_gradient(s: Script) -> None:
    s.at(separate(restate(s.last, unfold(smooth)))[1], y, x)


@lemma("the square of that bound", (d, f, L, x, y), smooth, square(change) <= L**2 * square(step))
def lipschitz_gradient_squared(s: Script) -> None:
    s.use("lipschitz_gradient", d, f, L, x, y)
    bound = s.use("norm_bound_squared", d, change, L * norm(d, step))
    same = s.use("norm_squared", d, step)
    s.know(follows(square(change) <= L**2 * square(step), bound, s.use("scale_equation", L**2, *same.prop.args)))


@lemma("the norm of a multiple", (d, t, v), t >= 0, eq(norm(d, along(ORIGIN, t, v)), t * norm(d, v)))
def norm_of_a_multiple(_: Script) -> None:
    return


@lemma(
    "the descent lemma", (d, f, L, x, y), smooth, (excess <= L / 2 * square(step)) & (-excess <= L / 2 * square(step))
)
def descent(s: Script) -> None:
    segment = curve(lambda t: f(along(x, t, step)))
    rate = curve(lambda t: dot(d, slope(along(x, t, step)), step))
    with s.fix(REAL, lambda t: between(0, t, 1)) as at:
        s.use("slope_on_a_line", d, f, x, step, at)
    with s.fix(REAL, lambda t: between(0, t, 1)) as at:
        turn, length = minus(slope(along(x, at, step)), slope(x)), norm(d, step)
        facts = [s.use("lipschitz_gradient", d, f, L, x, along(x, at, step)), s.use("dot_bound", d, turn, step)]
        s.use("norm_nonnegative", d, step)
        facts += [s.use("scale_inequality", length, *facts[0].prop.args)]
        facts += [s.use("scale_equation", L * length, *s.use("norm_of_a_multiple", d, at, step).prop.args)]
        facts += [s.use("scale_equation", L * at, *s.use("norm_squared", d, step).prop.args)]
        s.know(follows(abs(rate(at) - rate(0)) <= L * square(step) * at, *facts))
    s.use("second_order_bound", segment, rate, L * square(step))


def chord(t: Term, x: Term, y: Term) -> Term:
    return f(mixed(t, x, y)) <= t * f(x) + (1 - t) * f(y) - mu / 2 * t * (1 - t) * square(minus(x, y))


@lemma(
    "a strongly convex function is below its chords", (d, f, mu, t, x, y), strongly, between(0, t, 1), chord(t, x, y)
)
def strong_chord(s: Script) -> None:
    s.at(s.have(strongly), x, y, t)


bend = mu / 2 * square(step)


@lemma("a convex function is above its tangents", (d, f, mu, x, y), strongly, has_slope, bend <= excess)
def above_tangent(s: Script) -> None:
    s.use("directional_slope", d, f, x, step)
    with s.fix(REAL, short) as at:
        s.use("strong_chord", d, f, mu, at, y, x)
    s.use("slope_at_most", lambda t: f(along(x, t, step)), dot(d, slope(x), step), f(y) - f(x) - bend, bend)


concave = PROPERTIES["concave"].of_vectors(f, d)


@lemma("a concave function is below its tangents", (d, f, x, y), concave, has_slope, excess <= 0)
def below_tangent(s: Script) -> None:
    s.use("directional_slope", d, f, x, step)
    with s.fix(REAL, short) as at:
        s.at(s.have(concave), y, x, at)
    s.use("slope_at_least", lambda t: f(along(x, t, step)), dot(d, slope(x), step), f(y) - f(x), 0)


supports = is_subgradient(d, f, x, g)


@lemma("the subgradient inequality", (d, f, x, g, y), supports, f(x) + dot(d, g, step) <= f(y))
def above_subgradient(s: Script) -> None:
    s.at(s.last, y)


@lemma(
    "a subgradient of a strongly convex function",
    (d, f, mu, x, g, y),
    strongly,
    supports,
    f(x) + dot(d, g, step) + bend <= f(y),
)
def strong_subgradient(s: Script) -> None:
    room = f(y) - f(x) - dot(d, g, step) - bend
    with s.fix(REAL, short) as at:
        below = s.use("strong_chord", d, f, mu, at, y, x)
        s.know(follows(room * at + bend * at**2 >= 0, below, s.use("above_subgradient", d, f, x, g, mixed(at, y, x))))
    s.use("short_steps", room, bend)


@lemma("the gradient is the only subgradient", (d, f, x, g), supports, has_slope, vector_eq(d, g, slope(x)))
def subgradient_is_gradient(s: Script) -> None:
    away = minus(g, slope(x))
    s.use("directional_slope", d, f, x, away)
    with s.fix(REAL, short) as at:
        s.use("above_subgradient", d, f, x, g, along(x, at, away))
    s.use("slope_at_least", lambda t: f(along(x, t, away)), dot(d, slope(x), away), dot(d, g, away), 0)
    s.use("no_distance", d, g, slope(x))


@lemma("a Lipschitz function along a ray", (d, f, G, x, v, t), lipschitz, t >= 0, line(t) - f(x) <= G * norm(d, v) * t)
def lipschitz_on_a_ray(s: Script) -> None:
    bound = s.at(s.have(lipschitz), along(x, t, v), x)
    same = s.use("scale_equation", G, *s.use("norm_of_a_multiple", d, t, v).prop.args)
    s.know(follows(line(t) - f(x) <= G * norm(d, v) * t, bound, same))


@lemma("a subgradient of a Lipschitz function", (d, f, G, x, g), lipschitz, supports, square(g) <= G**2)
def subgradient_bound(s: Script) -> None:
    facts = s.use("lipschitz_on_a_ray", d, f, G, x, g, 1), s.use("above_subgradient", d, f, x, g, along(x, 1, g))
    s.have(square(g) <= G**2, s.know(follows(square(g) <= G * norm(d, g), *facts)))


@lemma("the gradient of a Lipschitz function", (d, f, G, x), lipschitz, has_slope, square(slope(x)) <= G**2)
def gradient_bound(s: Script) -> None:
    s.use("directional_slope", d, f, x, slope(x))
    with s.fix(REAL, short) as at:
        s.use("lipschitz_on_a_ray", d, f, G, x, slope(x), at)
    bound = s.use("slope_at_most", lambda t: f(along(x, t, slope(x))), square(slope(x)), G * norm(d, slope(x)), 0)
    s.have(square(slope(x)) <= G**2, bound)


ONES = lam("k", INT, lambda _: 1)


def _has_length(s: Script) -> Fact:
    return s.have(norm(d, ONES) > 0, s.have(d >= 1))


@lemma("a Lipschitz constant is not negative", (d, f, G), d >= 1, lipschitz, G >= 0)
def lipschitz_constant(s: Script) -> None:
    s.have(G >= 0, s.at(s.last, ONES, ORIGIN), _has_length(s))


@lemma("a smoothness constant is not negative", (d, f, L), d >= 1, smooth, L >= 0)
def smoothness_constant(s: Script) -> None:
    bound = s.use("lipschitz_gradient", d, f, L, ORIGIN, ONES)
    s.have(L >= 0, bound, s.use("norm_nonnegative", *bound.prop.args[0].args), _has_length(s))


@lemma("μ is at most L", (d, f, mu, L), d >= 1, strongly, smooth, mu <= L)
def curvatures_in_order(s: Script) -> None:
    facts = s.use("descent", d, f, L, ORIGIN, ONES), s.use("above_tangent", d, f, mu, ORIGIN, ONES)
    s.have(mu <= L, s.know(follows(mu * square(ONES) <= L * square(ONES), *facts)), s.have(d >= 1))


turned = along(change, -mu, step)


@lemma(
    "co-coercivity",
    (d, f, mu, L, x, y),
    strongly,
    smooth,
    mu <= L,
    square(turned) <= 2 * (L - mu) * (excess - bend),
)
def cocoercivity(s: Script) -> None:
    """The interpolation inequality of Taylor, Hendrickx and Glineur: compare the two bounds at a third point."""
    size, gap, room = square(turned), excess - bend, L - mu
    with s.fix(REAL) as c:
        z = along(y, -c, turned)
        facts = s.use("above_tangent", d, f, mu, x, z), s.use("descent", d, f, L, y, z)
        s.know(follows(c * size - room / 2 * c**2 * size <= gap, *facts))
    s.use("largest_of_a_parabola", size, room, gap)


@lemma(
    "the gradient of a smooth function that is bounded below",
    (d, f, L, m, x),
    smooth,
    L >= 0,
    every("z", VECTOR, lambda z: m <= f(z)),
    square(slope(x)) <= 2 * L * (f(x) - m),
)
def gradient_and_gap(s: Script) -> None:
    lowest, size = s.last, square(slope(x))
    with s.fix(REAL) as c:
        z = along(x, -c, slope(x))
        s.know(follows(c * size - L / 2 * c**2 * size <= f(x) - m, s.use("descent", d, f, L, x, z), s.at(lowest, z)))
    s.use("largest_of_a_parabola", size, L, f(x) - m)


@lemma(
    "equal points have equal values and gradients",
    (d, f, x, y),
    reads_coordinates_only(f, [d]),
    vector_eq(d, x, y),
    eq(f(x), f(y)) & vector_eq(d, slope(x), slope(y)),
)
def at_equal_points(s: Script) -> None:
    alike = s.have(reads_coordinates_only(f, [d]))
    s.at(alike, x, y)
    with s.index(1, d) as k:
        axis = lam("j", INT, lambda j: indicator(eq(j, k)))
        with s.fix(REAL) as at:
            s.at(alike, along(x, at, axis), along(y, at, axis))
        lines = s.use("extensionality", curve(lambda t: f(along(x, t, axis))), curve(lambda t: f(along(y, t, axis))))
        s.inside(lines, lambda each: deriv(each, 0))


twice, form = twice_differentiable_at(d, f, x), dot(d, v, hessian_times(d, f, x, v))
_rate = curve(lambda t: dot(d, v, slope(along(x, t, v))))


@lemma(
    "the Hessian of a convex function", (d, f, mu, x, v), strongly, has_gradient(f, d), twice, mu * square(v) <= form
)
def hessian_at_least(s: Script) -> None:
    s.at(s.last, v, v)
    with s.fix(REAL, short) as at:
        z = along(x, at, v)
        facts = s.use("above_tangent", d, f, mu, x, z), s.use("above_tangent", d, f, mu, z, x)
        s.know(follows(at * (mu * square(v) * at) <= at * (_rate(at) - _rate(0)), *facts))
        s.use("cancel_positive", at, mu * square(v) * at, _rate(at) - _rate(0))
    s.use("slope_at_least", _rate, form, mu * square(v), 0)


@lemma(
    "the Hessian of a smooth function",
    (d, f, L, x, v),
    smooth,
    twice,
    (form <= L * square(v)) & (-form <= L * square(v)),
)
def hessian_at_most(s: Script) -> None:
    s.at(s.last, v, v)
    for name, bound, sign in (("slope_at_most", L * square(v), 1), ("slope_at_least", -L * square(v), -1)):
        with s.fix(REAL, short) as at:
            z = along(x, at, v)
            sides = (_rate(at) - _rate(0), bound * at)[::sign]
            s.know(
                follows(
                    at * sides[0] <= at * sides[1], s.use("descent", d, f, L, x, z), s.use("descent", d, f, L, z, x)
                )
            )
            s.use("cancel_positive", at, *sides)
        s.use(name, _rate, form, bound, 0)


@lemma("a strongly convex function is convex", (d, f, mu), strongly, mu >= 0, is_convex(f, d))
def strongly_convex_is_convex(s: Script) -> None:
    with s.fix(VECTOR) as p, s.fix(VECTOR) as q, s.fix(REAL, lambda t: between(0, t, 1)) as at:
        below, weight = s.use("strong_chord", d, f, mu, at, p, q), mu / 2 * at * (1 - at)
        s.use("square_nonnegative", d, minus(p, q))
        gain = s.use("scale_inequality", weight, 0, square(minus(p, q)))
        s.know(follows(f(mixed(at, p, q)) <= at * f(p) + (1 - at) * f(q), below, gain))
