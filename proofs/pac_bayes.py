"""McAllester's PAC-Bayes bound, exactly as the slides state it, with a proof that holds."""

from derive import *

Document(
    "The PAC-Bayes bound",
    source='After the slides "PAC-Bayesian Bound (proof)" by Jiaye Teng, which follow McAllester (COLT 1999).',
    say="A one-sided tail controls only the positive part of the gap, and that is all the theorem needs.",
)

H, Z = space("H"), space("Z")
n, delta, t = integers("n", min=2), positives(r"\delta", max=1), reals("t", min=0)
i, h, z = indices("i", 1, n), point("h", H), point("z", Z)
D, (P, Q) = distribution("D", Z), distribution("P Q", H)
S = sample("S", D, count=n)
loss = function(r"\ell", H, Z)
L_D, L_S = let("L_D", E(loss(h, z), z, D), h), let("L_S", Sum(loss(h, S[i]), i) / n, h)
gap = let(r"\Delta", L_D(h) - L_S(h), h)
g, c = let("g", Max(gap(h), 0), h), let("c", 2 * (n - 1))
M = let("M", E(exp(c * g(h) ** 2), h, P), S)
radius = sqrt((KL(Q, P) + log(n / delta)) / (2 * (n - 1)))

bound = Theorem(
    "PAC-Bayes",
    name="mcallester",
    given=[between(0, loss(h, z), 1)],
    shows=with_probability(1 - delta, for_all(Q, E(L_D(h), h, Q) - E(L_S(h), h, Q) <= radius)),
    example={"n": 10000, "delta": 0.05, "KL": 5},
    say="The prior P is fixed before the sample is drawn. The posterior Q may be chosen afterwards.",
)
tail = bound.step(Pr(gap(h) >= t) <= exp(-2 * n * t**2), by=hoeffding, say="Here h is fixed and the sample is random.")
moment = bound.step(E(exp(c * g(h) ** 2)) <= 2 * n / (2 * n - c), by=tail_integral, using=tail)
with bound.chain(E(M(S))) as average:
    average.eq(E(E(exp(c * g(h) ** 2)), h, P), by=exchange, say="The prior does not depend on the sample.")
    average.le(n, using=moment)
good = M(S) <= n / delta
likely = bound.step(with_probability(1 - delta, good), by=markov, using=average, say="This event does not mention Q.")
with bound.chain(E(L_D(h), h, Q) - E(L_S(h), h, Q), given=good) as posterior:
    posterior.eq(E(gap(h), h, Q), by=linearity)
    posterior.le(E(g(h), h, Q), by=monotonicity)
    posterior.le(sqrt(E(g(h) ** 2, h, Q)), by=jensen)
    posterior.le(sqrt((KL(Q, P) + log(M(S))) / c), by=change_of_measure)
    posterior.le(radius)
bound.qed(using=[likely, posterior], say="On that one event the chain holds for every Q at once.")
