"""Learning with a finite or a countable class: a tail bound for one hypothesis, and the union bound."""

from sympy import oo

from derive import *

Document(
    "Finite and countable classes",
    source="After Shalev-Shwartz and Ben-David, Understanding Machine Learning (2014), and "
    "Blumer, Ehrenfeucht, Haussler and Warmuth, Occam's razor (1987).",
    say="The hypotheses are numbered, and each gets a share of the failure probability δ.",
)

Z = space("Z")
n, m = integers("n m", min=1)
delta, t = positives(r"\delta", max=1), reals("t", min=0)
i, (j, k), z = indices("i", 1, n), indices("j k", 1, m), point("z", Z)
D = distribution("D", Z)
S = sample("S", D, count=n)
loss = function(r"\ell", Z, count=m)
L_D, L = let("L_D", E(loss[j](z), z, D), j), let("L_{#1}(#2)", Sum(loss[j](S[i]), i) / n, S, j)
bounded, union = between(0, loss[j](z), 1), library("union-bound")
CHOSEN = "The radius was chosen to make this hold."

eps = let(r"\epsilon", log(m / delta) / n)


def misleads(j, s):
    return Eq(L(s, j), 0) & (L_D(j) > eps)


realisable = Theorem(
    "A finite class, the realisable case",
    name="finite-realisable",
    given=[bounded],
    shows=with_probability(1 - delta, for_all(j, L_D(j) <= eps, Eq(L(S, j), 0))),
    example={"n": 10000, "m": 1000, "delta": 0.05},
    say="Every hypothesis that fits the sample has a small risk. If some hypothesis has risk 0, "
    "then almost surely it fits the sample, and so does every empirical risk minimiser.",
)
inside = realisable.step(between(0, L_D(j), 1), by=monotonicity)
survives = Product(1 - loss[j](S[i]), i)
weierstrass = realisable.step(survives >= 1 - Sum(loss[j](S[i]), i), by="induction")
with realisable.chain(Pr(Eq(L(S, j), 0))) as fits:
    fits.le(E(survives), by=monotonicity, using=weierstrass, say="The product is 1 on the event, and never negative.")
    fits.eq(Product(1 - L_D(j), i), by=independence)
    fits.le(Product(exp(-L_D(j)), i), by="products", using=inside)
    fits.eq(exp(-n * L_D(j)), by="products")
with realisable.chain(Pr(misleads(j, S)), given=L_D(j) > eps) as poor:
    poor.le(Pr(Eq(L(S, j), 0)), by=monotonicity)
    poor.le(exp(-n * eps), using=fits)
    poor.eq(delta / m, by=arithmetic, say=CHOSEN)
fine = realisable.step(Pr(misleads(j, S)) <= 0, given=L_D(j) <= eps, say="A good hypothesis cannot mislead.")
with realisable.chain(Pr(there_is(j, misleads(j, S)))) as failure:
    failure.le(Sum(Pr(misleads(j, S)), j), using=union.at(P=S, n=m, A=misleads))
    failure.le(delta, using=[poor, fine])
realisable.qed(using=failure, say="Take the complement.")

eps = let(r"\epsilon", sqrt(log(2 * m / delta) / (2 * n)))
close = for_all(j, abs(L_D(j) - L(S, j)) <= eps)


def strays(j, s):
    return abs(L_D(j) - L(s, j)) > eps


agnostic = Theorem(
    "A finite class, the agnostic case",
    name="finite-agnostic",
    main=True,
    given=[bounded],
    shows=with_probability(1 - delta, close),
    example={"n": 10000, "m": 1000, "delta": 0.05},
    say="The empirical risks are close to the true ones, for all hypotheses at once.",
)
tails = agnostic.step(Pr(abs(L_D(j) - L(S, j)) >= t) <= 2 * exp(-2 * n * t**2), by=hoeffding)
with agnostic.chain(Pr(strays(j, S))) as each:
    each.le(Pr(abs(L_D(j) - L(S, j)) >= eps), by=monotonicity)
    each.le(2 * exp(-2 * n * eps**2), using=tails.at(t=eps))
    each.eq(delta / m, by=arithmetic, say=CHOSEN)
with agnostic.chain(Pr(there_is(j, strays(j, S)))) as failure:
    failure.le(Sum(Pr(strays(j, S)), j), using=union.at(P=S, n=m, A=strays))
    failure.le(delta, using=each)
agnostic.qed(using=failure, say="Take the complement.")

minimises = for_all(k, L(S, j) <= L(S, k))
erm = Theorem(
    "Empirical risk minimisation in a finite class",
    name="finite-erm",
    given=[bounded],
    shows=with_probability(1 - delta, for_all(j, for_all(k, L_D(j) - L_D(k) <= 2 * eps), minimises)),
    example={"n": 10000, "m": 1000, "delta": 0.05},
    say="A hypothesis with the least empirical risk is nearly the best in the class.",
)
with erm.chain(L_D(j), given=[close, minimises]) as c:
    c.le(L(S, j) + eps)
    c.le(L(S, k) + eps, say="No hypothesis has a smaller empirical risk than the j-th.")
    c.le(L_D(k) + 2 * eps)
erm.qed(using=[c, agnostic])

h, p = integers("h", min=1), sequence("p")
loss = function(r"\ell", h, Z)
L_D, L_S = let("L_D", E(loss(h, z), z, D), h), let("L_S", Sum(loss(h, S[i]), i) / n, h)
eps = let(r"\epsilon_{#1}", sqrt(log(1 / (p[h] * delta)) / (2 * n)), h)
weights = Sum(p[h], (h, 1, oo))
occam = Theorem(
    "Occam's bound",
    name="occam",
    given=[for_all(h, between(0, loss(h, z), 1)), for_all(h, between(0, p[h], 1)), weights <= 1],
    shows=with_probability(1 - delta, for_all(h, L_D(h) - L_S(h) <= sqrt(log(1 / (p[h] * delta)) / (2 * n)), p[h] > 0)),
    example={"n": 10000, "delta": 0.05, "p_h": 0.001},
    say="The class is countably infinite, and the weights p are fixed before the sample is drawn. "
    "A prefix-free code halves the weight with each bit, so a hypothesis with a short description gets a tight bound.",
)
overfits = (p[h] > 0) & (L_D(h) - L_S(h) > eps(h))
tail = occam.step(Pr(L_D(h) - L_S(h) >= t) <= exp(-2 * n * t**2), by=hoeffding)
with occam.chain(Pr(overfits), given=p[h] > 0) as each:
    each.le(exp(-2 * n * eps(h) ** 2), using=tail)
    each.eq(delta * p[h], by=arithmetic, say=CHOSEN)
none = occam.step(for_all(h, Pr(overfits) <= 0, p[h] <= 0), say="Nothing is claimed of a hypothesis of weight 0.")
with occam.chain(Pr(there_is(h, overfits))) as failure:
    failure.le(delta * weights, by="union_bound", using=[each, none])
    failure.le(delta)
occam.qed(using=failure, say="Take the complement.")
