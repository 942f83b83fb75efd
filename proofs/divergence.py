"""The Kullback-Leibler divergence: its sign, its variational formula, and Pinsker's inequality."""

from sympy import Le

from derive import *

Document(
    "The Kullback-Leibler divergence",
    source="After Donsker and Varadhan (1975) and Pinsker (1964), as in Boucheron, Lugosi and Massart, "
    "Concentration Inequalities (2013).",
    say="The divergence is the price of carrying a mean from one distribution to another.",
)

H = space("H")
h, (P, Q), f, A = point("h", H), distribution("P Q", H), function("f", H), event("A", H)
x = positives("x")
r = let("r", density(Q, P, h), h)

gibbs = Theorem(
    "Gibbs' inequality",
    name="kl-nonnegative",
    given=[finite_kl(Q, P)],
    shows=Le(0, KL(Q, P), evaluate=False),
    example={"Q": Bernoulli(0.75), "P": Bernoulli(0.5)},
    say="No distribution is closer to P than P itself. Here r is the density of Q with respect to P.",
)
tangent = gibbs.step(log(x) >= 1 - 1 / x, say="The logarithm of 1/x lies below its tangent at 1.")
with gibbs.chain(KL(Q, P)) as c:
    c.eq(E(log(r(h)), h, Q), say="This is the definition.")
    c.ge(E(1 - 1 / r(h), h, Q), by=monotonicity, using=tangent)
    c.eq(1 - E(1 / r(h), h, Q), by=linearity)
    c.eq(1 - Pr(r(h) > 0, h, P), by="radon_nikodym", say="P may have mass where Q has none.")
    c.ge(0)

Z = let("Z", E(exp(f(h)), h, P))
change = Theorem(
    "The Donsker-Varadhan inequality",
    name="donsker-varadhan",
    main=True,
    given=[finite_kl(Q, P), integrable(f(h), h, Q), integrable(exp(f(h)), h, P)],
    shows=E(f(h), h, Q) <= KL(Q, P) + log(Z),
    example={"KL": 5, "Z": 20},
    vary=False,
    say="An exponential moment under P bounds the mean under every Q, at the price of the divergence.",
)
with change.chain(E(f(h), h, Q)) as c:
    c.eq(KL(Q, P) + E(f(h) - log(r(h)), h, Q), by=linearity, say="The divergence is the mean of log r under Q.")
    c.eq(KL(Q, P) + E(log(exp(f(h)) / r(h)), h, Q))
    c.le(KL(Q, P) + log(E(exp(f(h)) / r(h), h, Q)), by=jensen)
    c.le(KL(Q, P) + log(Z), by="radon_nikodym", say="The mean under Q is that under P of the part where r > 0.")

G = let("P_f", weighted(exp(f(h)) / Z, h, P))
attained = Theorem(
    "The Gibbs measure attains the Donsker-Varadhan bound",
    name="donsker-varadhan-equality",
    given=[integrable(exp(f(h)), h, P), integrable(f(h) * exp(f(h)), h, P)],
    shows=Eq(E(f(h), h, G) - KL(G, P), log(Z)),
    example={"Z": 20},
    vary=False,
    say="So log Z is the maximum over Q of the mean of f less the divergence, and the bound cannot be improved.",
)
with attained.chain(E(f(h), h, G) - KL(G, P)) as c:
    c.eq(E(f(h) - log(density(G, P, h)), h, G), by=linearity)
    c.eq(E(f(h) - log(exp(f(h)) / Z), h, G), say="The density is the weight that defines the Gibbs measure.")
    c.eq(log(Z), say="The integrand is constant.")

mu = let(r"\mu", E(f(h), h, P))
d = let("d", E(f(h), h, Q) - mu)
means = Theorem(
    "Pinsker's inequality, for means",
    name="pinsker-means",
    given=[finite_kl(Q, P), between(0, f(h), 1)],
    shows=abs(E(f(h), h, Q) - E(f(h), h, P)) <= sqrt(KL(Q, P) / 2),
    example={"KL": 0.02},
    say="Distributions that are close in divergence give nearly the same mean to a bounded function.",
)
with means.chain(4 * d**2) as c:
    c.eq(E(4 * d * (f(h) - mu), h, Q), by=linearity, say="The rate 4d is the best one, whatever the sign of d.")
    c.le(KL(Q, P) + log(E(exp(4 * d * (f(h) - mu)), h, P)), using=change.at(f=lambda h: 4 * d * (f(h) - mu)))
    c.le(KL(Q, P) + 2 * d**2, using=library("hoeffding-lemma").at(P=P, X=f, a=0, b=1, lambda_=4 * d))
means.qed(using=c, by=arithmetic, say="Solve for d.")

pinsker = Theorem(
    "Pinsker's inequality",
    name="pinsker",
    given=[finite_kl(Q, P)],
    shows=sup(abs(Pr(A(h), h, Q) - Pr(A(h), h, P)), A) <= sqrt(KL(Q, P) / 2),
    example={"KL": 0.02},
    say="The left side is the total variation distance: the supremum is over all events A.",
)
each = pinsker.step(
    abs(Pr(A(h), h, Q) - Pr(A(h), h, P)) <= sqrt(KL(Q, P) / 2),
    using=means.at(f=lambda h: Piecewise((1, A(h)), (0, True))),
    say="A probability is the mean of an indicator.",
)
pinsker.qed(using=each, by=monotonicity)
