"""Catoni's PAC-Bayes bound."""

from derive import *

Document(
    "Catoni's bound",
    source="After O. Catoni, PAC-Bayesian Supervised Classification (2007).",
    say="The exponential moment of the loss is kept whole, so the bound is of order 1/n when the empirical loss is 0.",
)

H, Z = space("H"), space("Z")
n, delta, c = integers("n", min=1), positives(r"\delta", max=1), positives("c")
p, y = reals("p", min=0, max=1), reals("y")
i, h, z = indices("i", 1, n), point("h", H), point("z", Z)
D, (P, Q) = distribution("D", Z), distribution("P Q", H)
S = sample("S", D, count=n)
loss = function(r"\ell", H, Z)
L_D, L_S = let("L_D", E(loss(h, z), z, D), h), let("L_S", Sum(loss(h, S[i]), i) / n, h)
Phi = let(r"\Phi", -log(1 - (1 - exp(-c)) * p), p)
gap = let(r"\Delta", Phi(L_D(h)) - c * L_S(h), h)
M = let("M", E(exp(n * gap(h)), h, P), S)
risk, empirical = E(L_D(h), h, Q), let(r"\hat L", E(L_S(h), h, Q))
level = c * empirical + (KL(Q, P) + log(1 / delta)) / n

catoni = Theorem(
    "Catoni's bound",
    name="catoni",
    given=[between(0, loss(h, z), 1)],
    shows=with_probability(1 - delta, for_all(Q, risk <= (1 - exp(-level)) / (1 - exp(-c)))),
    example={"n": 10000, "delta": 0.05, "KL": 5, "c": 0.3, "Lhat": 0.02},
    say="The prior P and the rate c are fixed before the sample is drawn. The posterior Q may be chosen afterwards.",
)
inside = catoni.step(between(0, L_D(h), 1), by=monotonicity)
with catoni.chain(E(exp(Phi(L_D(h)) - c * loss(h, z)), z, D)) as each:
    each.eq(exp(Phi(L_D(h))) * E(exp(-c * loss(h, z)), z, D))
    each.le(exp(Phi(L_D(h))) * (1 - (1 - exp(-c)) * L_D(h)), by=jensen, say="The exponential lies below its chord.")
    each.eq(1, using=inside, say="Φ was chosen to make this hold.")
with catoni.chain(E(exp(n * gap(h)))) as moment:
    moment.eq(E(exp(Sum(Phi(L_D(h)) - c * loss(h, S[i]), i))), by=sums)
    moment.eq(E(Product(exp(Phi(L_D(h)) - c * loss(h, S[i])), i)), by="products")
    moment.eq(Product(E(exp(Phi(L_D(h)) - c * loss(h, z)), z, D), i), by=independence)
    moment.le(1, using=each, say="Here h is fixed and the sample is random.")
with catoni.chain(E(M(S))) as average:
    average.eq(E(E(exp(n * gap(h))), h, P), by=exchange, say="The prior does not depend on the sample.")
    average.le(1, using=moment)
good = M(S) <= 1 / delta
likely = catoni.step(with_probability(1 - delta, good), by=markov, using=average, say="This event does not mention Q.")
with catoni.chain(Phi(risk), given=good) as posterior:
    posterior.le(E(Phi(L_D(h)), h, Q), by=jensen, using=inside, say="Φ is convex.")
    posterior.eq(c * empirical + E(gap(h), h, Q), by=linearity)
    posterior.le(c * empirical + (KL(Q, P) + log(M(S))) / n, by=change_of_measure)
    posterior.le(level)
inverse = catoni.step(
    p <= (1 - exp(-y)) / (1 - exp(-c)), given=Phi(p) <= y, say="Φ increases, and this is its inverse."
)
solved = catoni.step(
    risk <= (1 - exp(-level)) / (1 - exp(-c)), given=good, using=[posterior, inverse.at(p=risk, y=level)]
)
catoni.qed(using=[likely, solved], say="On that one event the bound holds for every Q at once.")
