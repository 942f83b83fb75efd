"""Two bounds for a generative classifier, repaired."""

from sympy import pi

from derive import *

Document(
    "Generalization and error of a generative classifier",
    source='After the supplement to "Deep Generative Model for Robust Imbalance Classification".',
    say="Hoeffding's range is fixed before sampling, and the error bound sums over all pairs of classes.",
)

N, zeta, delta = integers("N", min=1), positives(r"\zeta"), positives(r"\delta", max=1)
i, x, D = indices("i", 1, N), point("x"), distribution("D")
d = sample("d", D, count=N)
population, mean = let(r"\mu", E(x, x, D)), let(r"\bar d", Sum(d[i], i) / N)
bounded = between(0, d[i], zeta)

radius = zeta * sqrt(log(1 / delta) / (2 * N))
one = Theorem(
    "Theorem 3, one-sided",
    name="hoeffding-one-sided",
    main=True,
    given=[bounded],
    shows=with_probability(1 - delta, population - mean <= radius),
    example={"N": 1000, "delta": 0.05, "zeta": 1},
    say="The distances are independent and identically distributed, and their range ζ does not depend on them.",
)
t = reals("t", min=0)
tail = one.step(Pr(population - mean >= t) <= exp(-2 * N * t**2 / zeta**2), by=hoeffding)
with one.chain(Pr(population - mean >= radius)) as failure:
    failure.le(exp(-2 * N * radius**2 / zeta**2), using=tail)
    failure.eq(delta, by=arithmetic, say="The radius was chosen to make this hold.")
one.qed(using=failure, say="Take the complement.")

radius = zeta * sqrt(log(2 / delta) / (2 * N))
two = Theorem(
    "Theorem 3, two-sided",
    name="hoeffding-two-sided",
    given=[bounded],
    shows=with_probability(1 - delta, abs(population - mean) <= radius),
    example={"N": 1000, "delta": 0.05, "zeta": 1},
    say="Each of the two tails takes half of δ.",
)
tails = two.step(Pr(abs(population - mean) >= t) <= 2 * exp(-2 * N * t**2 / zeta**2), by=hoeffding)
with two.chain(Pr(abs(population - mean) >= radius)) as failure:
    failure.le(2 * exp(-2 * N * radius**2 / zeta**2), using=tails)
    failure.eq(delta, by=arithmetic)
two.qed(using=failure, say="Take the complement.")

C, Z = integers("C", min=2), space("Z")
(c, u, v), z, nu = indices("c u v", 1, C), point("z", Z), measure(r"\nu", Z)
p, f = sequence("p", count=C), function("f", Z, count=C)
marginal = let(r"\bar f", Sum(p[c] * f[c](z), c), z)
law = let("P_z", weighted(marginal(z), z, nu))
a = let("a_{#1}(#2)", p[u] * f[u](z) / marginal(z), u, z)
overlap = let(r"\delta_{#1,#2}", E(a(u, z) * a(v, z), z, law), u, v)
error = let(r"\epsilon", E(1 - Max(a(c, z), over=c), z, law))
pairs = (v, u + 1, C), (u, 1, C - 1)


def bell(z):
    return exp(-(z**2) / 2) / sqrt(2 * pi)


normals = [lambda z: bell(z + 1), bell, lambda z: bell(z - 2)]

bayes = Theorem(
    "Theorem 4",
    name="bayes-error",
    given=[p[c] >= 0, Eq(Sum(p[c], c), 1), f[c](z) >= 0, Eq(Integral(f[c](z), z, nu), 1)],
    shows=error <= 2 * Sum(overlap(u, v), *pairs),
    example={"C": 3, "p": [0.5, 0.25, 0.25], "f": normals, "nu": Lebesgue},
    say="The classes have prior probabilities p and densities f with respect to ν; a is the posterior.",
)
total = bayes.step(Eq(Sum(a(c, z), c), 1), given=marginal(z) > 0)
with bayes.chain(1 - Max(a(c, z), over=c), given=marginal(z) > 0) as pointwise:
    pointwise.le(1 - Sum(a(c, z) ** 2, c), using=total, say="A weighted average is at most the maximum.")
    pointwise.eq(2 * Sum(a(u, z) * a(v, z), *pairs), by=sums, using=total, say="Square the sum of the posteriors.")
with bayes.chain(error) as averaged:
    averaged.le(E(2 * Sum(a(u, z) * a(v, z), *pairs), z, law), by=monotonicity, using=pointwise)
    averaged.eq(2 * Sum(overlap(u, v), *pairs), by=linearity)
