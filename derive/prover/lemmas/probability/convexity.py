"""Jensen's inequality beyond the table of functions: any curve that bends one way, real powers, and norms."""

from __future__ import annotations

from derive.prover.engine.equality import follows
from derive.prover.engine.tags import bound, large, small
from derive.prover.script import Script, lemma
from derive.terms.build import between, conj, eq, every, has_deriv, implies, integrable, integral, maxof, sup
from derive.terms.definitions import bounded_above, dot, exists, in_range, is_probability, norm
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun
from derive.terms.term import Term, Var, lam

from ..concentration import chi
from ..integrals import fn, mean, summable, surely
from ..letters import F, M, a, b, c, d, f, g, m, mu, n, phi, psi, t, v, x, y

law, Ef = is_probability(mu), integral(mu, f)
inside = Var("G", Fun(REAL, PROP))


def bends_up(z: Term) -> Term:
    return conj(has_deriv(phi, z, psi(z)), has_deriv(psi, z, chi(z)), chi(z) >= 0)


def spanned(x: Term, y: Term, z: Term) -> Term:
    return between(x, z, y) | between(y, z, x)


@lemma(
    "a function that bends up is above its tangent",
    (phi, psi, chi, x, y),
    every("z", REAL, lambda z: implies(spanned(x, y, z), bends_up(z))),
    phi(x) + psi(x) * (y - x) <= phi(y),
)
def jensen_tangent(s: Script) -> None:
    smooth = s.last
    for ends in (lambda z: (x, z), lambda z: (z, x)):
        with s.suppose(ends(y)[0] < ends(y)[1]):
            middle = s.obtain(s.use("mean_value", phi, psi, *ends(y)))
            s.at(smooth, s.obtain(s.use("mean_value", psi, chi, *ends(middle))))
            s.have(phi(x) + psi(x) * (y - x) <= phi(y))


@lemma(
    "Jensen's inequality for a smooth function",
    (mu, f, inside, phi, psi, chi),
    law,
    every("z", REAL, lambda z: implies(inside(z), bends_up(z))),
    surely(lambda w: every("z", REAL, lambda z: implies(spanned(Ef, f(w), z), inside(z)))),
    integrable(mu, f),
    summable(lambda w: phi(f(w))),
    phi(Ef) <= mean(lambda w: phi(f(w))),
)
def jensen_smooth(s: Script) -> None:
    smooth = s.context.stating("forall")[0]
    with s.almost(mu) as w:
        within = s.context.stating("forall")[-1]
        with s.fix(REAL, lambda z: spanned(Ef, f(w), z)) as z:
            s.at(within, z)
            s.at(smooth, z)
        s.use("jensen_tangent", phi, psi, chi, Ef, f(w))
    s.use("supporting_line", mu, f, lambda w: phi(f(w)), Ef, phi(Ef), psi(Ef))


@lemma(
    "a concave power is below its tangent",
    (x, y, t),
    conj(x > 0, y >= 0, t > 0, t <= 1),
    y**t <= x**t * (1 - t + t * y / x),
)
def jensen_power_tangent(s: Script) -> None:
    signs = s.last
    with s.suppose(y > 0):
        ratio, positive = log(y) - log(x), s.have(y > 0)
        quotient = s.have(eq(exp(ratio), y / x), signs, positive, s.note("exp_add", ratio, log(x)))
        chord = s.have(exp(t * ratio) <= 1 - t + t * y / x, s.use("hoeffding_chord", t, ratio), quotient)
        powers = s.use("pow_exp", x, t), s.use("pow_exp", y, t), s.note("exp_add", t * log(x), t * ratio)
        scaled = s.use("hoeffding_scale", x**t, *chord.prop.args)
        s.have(y**t <= x**t * (1 - t + t * y / x), s.have(eq(y**t, x**t * exp(t * ratio)), *powers), scaled)
    with s.suppose(eq(y, 0)):
        s.have(
            y**t <= x**t * (1 - t + t * y / x),
            s.use("pow_of_zero", y, t),
            s.have(x**t > 0, signs),
            signs,
            s.have(eq(y, 0)),
        )


nonnegative, powered = surely(lambda w: f(w) >= 0), fn(lambda w: f(w) ** t)


@lemma(
    "Jensen's inequality for a concave power",
    (mu, f, t),
    law,
    (t > 0) & (t <= 1),
    nonnegative,
    integrable(mu, f),
    integrable(mu, powered),
    integral(mu, powered) <= Ef**t,
)
def jensen_concave_power(s: Script) -> None:
    s.use("integral_nonnegative", mu, f)
    with s.suppose(Ef > 0):
        with s.almost(mu) as w:
            below = s.use("jensen_power_tangent", Ef, f(w), t)
            s.have(-(Ef**t) - Ef**t * t / Ef * (f(w) - Ef) <= -powered(w), below, s.have(eq(Ef / Ef, 1)))
        s.use("supporting_line", mu, f, lambda w: -powered(w), Ef, -(Ef**t), -(Ef**t) * t / Ef)
    with s.suppose(eq(Ef, 0)):
        s.use("integral_null", mu, f)
        s.use("integral_vanishes", mu, powered)
        s.have(integral(mu, powered) <= Ef**t)


@lemma("a power of a power", (x, t, c), conj(x >= 0, t > 0, c > 0), eq((x**t) ** c, x ** (t * c)) & (x**t >= 0))
def jensen_nested_power(s: Script) -> None:
    with s.suppose(x > 0):
        s.inside(s.have(eq(log(x**t), t * log(x))), lambda z: exp(c * z))
        s.have(eq((x**t) ** c, x ** (t * c)))
    with s.suppose(eq(x, 0)):
        s.use("pow_of_zero", x, t)
        s.use("pow_of_zero", x, t * c)
        s.use("pow_of_zero", x**t, c)


@lemma(
    "Jensen's inequality for a convex power",
    (mu, f, t),
    law,
    t >= 1,
    nonnegative,
    integrable(mu, f),
    integrable(mu, powered),
    Ef**t <= integral(mu, powered),
)
def jensen_convex_power(s: Script) -> None:
    moment, large = integral(mu, powered), s.have(t >= 1)
    undone = s.have(eq(t * (1 / t), 1), large)
    with s.almost(mu) as w:
        nested = s.use("jensen_nested_power", f(w), t, 1 / t)
        s.have(eq(powered(w) ** (1 / t), f(w)) & (powered(w) >= 0), nested, s.inside(undone, lambda z: f(w) ** z))
    equal = s.use("integral_congruence", mu, lambda w: powered(w) ** (1 / t), f)
    root = s.have(Ef <= moment ** (1 / t), s.use("jensen_concave_power", mu, powered, 1 / t), equal)
    signs = s.use("integral_nonnegative", mu, f), s.use("integral_nonnegative", mu, powered)
    back = s.use("jensen_nested_power", moment, 1 / t, t), s.inside(undone, lambda z: moment**z)
    s.have(Ef**t <= moment, s.have(Ef**t <= (moment ** (1 / t)) ** t, root, large, *signs), *back)


tilt = fn(lambda w: exp(f(w)))


@lemma(
    "Lyapunov's inequality for exponential moments",
    (mu, f, t),
    law,
    between(0, t, 1),
    integrable(mu, tilt),
    summable(lambda w: exp(t * f(w))),
    mean(lambda w: exp(t * f(w))) <= exp(t * log(integral(mu, tilt))),
)
def lyapunov(s: Script) -> None:
    total, positive = integral(mu, tilt), s.use("integral_positive", mu, tilt)
    height = exp(t * log(total))
    with s.almost(mu) as w:
        ratio = f(w) - log(total)
        quotient = s.have(eq(exp(ratio), tilt(w) / total), positive, s.note("exp_add", ratio, log(total)))
        line = 1 + t / total * (tilt(w) - total)
        chord = s.have(exp(t * ratio) <= line, s.use("hoeffding_chord", t, ratio), quotient, positive)
        scaled = s.use("hoeffding_scale", height, *chord.prop.args)
        s.know(follows(exp(t * f(w)) <= height * line, scaled, s.note("exp_add", t * log(total), t * ratio)))
    s.use("supporting_line", mu, tilt, lambda w: -exp(t * f(w)), total, -height, -height * t / total)


chord = ((b - Ef) * exp(c * a) + (Ef - a) * exp(c * b)) / (b - a)


@lemma(
    "an exponential moment is below its chord",
    (mu, f, a, b, c),
    law,
    a < b,
    surely(lambda w: between(a, f(w), b)),
    mean(lambda w: exp(c * f(w))) <= chord,
)
def moment_chord(s: Script) -> None:
    order = s.have(a < b)
    with s.almost(mu) as w:
        sides = [
            s.use("hoeffding_scale", weight, *s.note("exp_tangent", c * f(w), c * end).prop.args)
            for weight, end in ((b - f(w), a), (f(w) - a, b))
        ]
        s.know(follows((b - a) * exp(c * f(w)) <= (b - f(w)) * exp(c * a) + (f(w) - a) * exp(c * b), *sides))
    moment = mean(lambda w: exp(c * f(w)))
    slope, height = exp(c * b) - exp(c * a), b * exp(c * a) - a * exp(c * b)
    s.have(moment <= chord, s.have((b - a) * moment <= height + slope * Ef), order)


def vector(w: Term) -> Term:
    return lam("k", INT, lambda k: F(k, w))


centre, length = lam("k", INT, lambda k: integral(mu, F(k))), fn(lambda w: norm(d, vector(w)))


@bound("jensen", large(integral(mu, length)), letters=(mu,), substitute=True, priority=6)
@lemma(
    "Jensen's inequality for the norm",
    (mu, d, F),
    in_range(1, d, lambda k: integrable(mu, F(k))),
    integrable(mu, length),
    norm(d, centre) <= integral(mu, length),
)
def jensen_norm(s: Script) -> None:
    along = fn(lambda w: dot(d, centre, vector(w)))
    swapped = s.use("integral_linear", mu, 1, d, lambda k, w: centre(k) * F(k, w))
    with s.almost(mu) as w:
        s.have(along(w) <= norm(d, centre) * length(w), s.note("dot_bound", d, centre, vector(w)))
    below = s.use("integral_monotone", mu, along, lambda w: norm(d, centre) * length(w))
    s.have(norm(d, centre) <= integral(mu, length), swapped, below, s.use("integral_nonnegative", mu, length))


ball, G = lam("w", VECTOR, lambda w: norm(d, w) <= M), Var("G", Fun(VECTOR, REAL))


@lemma(
    "a linear function on a ball",
    (d, M, G, v),
    d >= 1,
    M >= 0,
    every("w", VECTOR, lambda w: eq(G(w), dot(d, w, v)) | eq(G(w), abs(dot(d, w, v)))),
    eq(sup(ball, G), M * norm(d, v)),
)
def ball_supremum(s: Script) -> None:
    linear = s.last
    with s.fix(VECTOR, ball) as w:
        s.have(G(w) <= M * norm(d, v), s.at(linear, w), s.note("dot_bound", d, w, v), s.have(ball(w)))
    s.exhibit(bounded_above(ball, G), M * norm(d, v))
    best = s.obtain(s.use("norm_attained", d, v, M))
    s.exhibit(exists(ball), best)
    s.at(linear, best)
    s.use("sup_least", ball, G, M * norm(d, v))
    s.use("sup_upper", ball, G, best)


size, largest = fn(lambda w: abs(f(w))), fn(lambda w: maxof(m, n, vector(w)))


@bound(
    "jensen",
    small(integral(mu, size)),
    at={f: size, g: fn(lambda w: f(w) ** 2)},
    letters=(mu,),
    substitute=True,
    priority=6,
)
@bound(
    "jensen",
    small(integral(mu, length)),
    at={f: length, g: fn(lambda w: length(w) ** 2)},
    letters=(mu,),
    substitute=True,
    priority=6,
)
@bound(
    "jensen",
    small(integral(mu, largest)),
    large(sqrt(integral(mu, g))),
    at={f: largest},
    letters=(mu,),
    substitute=True,
    priority=6,
)
@bound("jensen", small(integral(mu, size)), large(sqrt(integral(mu, g))), at={f: size}, priority=6)
@lemma(
    "a mean is at most the root mean square",
    (mu, f, g),
    law,
    surely(lambda w: f(w) ** 2 <= g(w)),
    integrable(mu, g),
    Ef <= sqrt(integral(mu, g)),
)
def root_mean_square(s: Script) -> None:
    s.use("integrable_dominated", mu, lambda w: f(w) ** 2, g, 1)
    s.use("integral_monotone", mu, lambda w: f(w) ** 2, g)
    s.use("jensen_square", mu, f)


h = Var("h", f.sort)
Eg, Eh = integral(mu, g), integral(mu, h)


def squared(function: Term) -> Term:
    return fn(lambda w: function(w) ** 2)


@lemma(
    "the Cauchy-Schwarz inequality, as a geometric mean",
    (mu, h, f, g),
    surely(lambda w: h(w) ** 2 <= f(w) * g(w)),
    nonnegative,
    surely(lambda w: g(w) >= 0),
    integrable(mu, f),
    integrable(mu, g),
    conj(Ef >= 0, Eg >= 0, Eh**2 <= Ef * Eg, abs(Eh) <= sqrt(Ef) * sqrt(Eg)),
)
def moment_geometric(s: Script) -> None:
    roots = fn(lambda w: sqrt(f(w))), fn(lambda w: sqrt(g(w)))
    product = fn(lambda w: roots[0](w) * roots[1](w))
    facts = [s.use("integral_congruence", mu, squared(root), whole) for root, whole in zip(roots, (f, g), strict=True)]
    facts += [
        s.use("integral_cauchy_schwarz", mu, *roots),
        s.use("integral_nonnegative", mu, f),
        s.use("integral_nonnegative", mu, g),
    ]
    s.have(surely(lambda w: abs(h(w)) <= product(w)))
    s.use("integrable_dominated", mu, h, product, 1)
    size = s.have(abs(Eh) <= sqrt(Ef) * sqrt(Eg), s.have(abs(Eh) <= integral(mu, product)), *facts)
    s.have(Eh**2 <= Ef * Eg, size, *facts[-2:])


other, mixed = fn(lambda w: exp(g(w))), fn(lambda w: exp(t * f(w) + (1 - t) * g(w)))
logarithms = log(integral(mu, tilt)), log(integral(mu, other))
blend = t * logarithms[0] + (1 - t) * logarithms[1]


@lemma(
    "Hölder's inequality for exponential moments",
    (mu, f, g, t),
    law,
    between(0, t, 1),
    integrable(mu, tilt),
    integrable(mu, other),
    integrable(mu, mixed),
    (log(integral(mu, mixed)) <= blend) & (integral(mu, mixed) <= exp(blend)),
)
def hoelder_exponential(s: Script) -> None:
    positive = [s.use("integral_positive", mu, function) for function in (tilt, other, mixed)]
    weights = exp(blend) * t * exp(-logarithms[0]), exp(blend) * (1 - t) * exp(-logarithms[1])
    with s.almost(mu) as w:
        middle, sides = t * f(w) + (1 - t) * g(w) - blend, []
        for share, value, logarithm in ((t, f(w), logarithms[0]), (1 - t, g(w), logarithms[1])):
            tangent = s.note("exp_tangent", middle, value - logarithm)
            s.have(exp(blend) * share >= 0, s.have(between(0, t, 1)))
            sides.append(s.use("hoeffding_scale", exp(blend) * share, *tangent.prop.args))
            sides.append(s.inside(s.note("exp_add", value, -logarithm), lambda z: exp(blend) * share * z))  # noqa: B023
        s.know(
            follows(mixed(w) <= weights[0] * tilt(w) + weights[1] * other(w), *sides, s.note("exp_add", blend, middle))
        )
    for function, weight in zip((tilt, other), weights, strict=True):
        s.use("integrable_scale", mu, function, weight)
    facts = [s.use("integral_add", mu, lambda w: weights[0] * tilt(w), lambda w: weights[1] * other(w))]
    facts.append(s.use("integral_monotone", mu, mixed, lambda w: weights[0] * tilt(w) + weights[1] * other(w)))
    for share, logarithm, sign in zip((t, 1 - t), logarithms, positive, strict=False):
        unit = s.have(eq(exp(-logarithm) * logarithm.args[0], 1), sign)
        facts.append(s.inside(unit, lambda z: exp(blend) * share * z))  # noqa: B023
    s.have(log(integral(mu, mixed)) <= blend, s.know(follows(integral(mu, mixed) <= exp(blend), *facts)), positive[2])
