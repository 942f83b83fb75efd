"""Two-sided PAC-Bayes bounds, from a normal variable that takes the square out of the exponent."""

from derive import *

Document(
    "Two-sided PAC-Bayes bounds",
    source="The argument is McAllester's (COLT 1999). The moment of the squared gap is bounded as in Wainwright, "
    "High-Dimensional Statistics (2019).",
    say="Integrating the tail of the gap gives a moment of order n. A normal variable gives √n, on both sides.",
)

H, Z = space("H"), space("Z")
n, delta, c, lam = integers("n", min=1), positives(r"\delta", max=1), positives("c"), reals(r"\lambda")
i, h, z = indices("i", 1, n), point("h", H), point("z", Z)
D, (P, Q) = distribution("D", Z), distribution("P Q", H)
S, G = sample("S", D, count=n), draw("G", Normal(0, 1))
loss = function(r"\ell", H, Z)
L_D, L_S = let("L_D", E(loss(h, z), z, D), h), let("L_S", Sum(loss(h, S[i]), i) / n, h)
gap = let(r"\Delta", L_D(h) - L_S(h), h)
bounded = between(0, loss(h, z), 1)
K = let("K", 1 / sqrt(1 - c / (2 * n)))

square = Theorem(
    "The moment of the squared gap",
    name="squared-gap",
    given=[bounded, c < 2 * n],
    shows=E(exp(c * gap(h) ** 2)) <= K,
    example={"n": 10000, "c": 10000},
    vary="c",
    say="Here h is fixed and the sample is random. G is a standard normal variable, independent of the sample.",
)
each = square.step(
    E(exp(lam / n * (L_D(h) - loss(h, z))), z, D) <= exp(lam**2 / (8 * n**2)),
    using=library("hoeffding-lemma").at(P=D, X=lambda z: loss(h, z), a=0, b=1, lambda_=-lam / n),
)
with square.chain(E(exp(lam * gap(h)))) as linear:
    linear.eq(E(exp(Sum(lam / n * (L_D(h) - loss(h, S[i])), i))), by=sums)
    linear.eq(E(Product(exp(lam / n * (L_D(h) - loss(h, S[i]))), i)), by="products")
    linear.eq(Product(E(exp(lam / n * (L_D(h) - loss(h, z))), z, D), i), by=independence)
    linear.le(Product(exp(lam**2 / (8 * n**2)), i), by="products", using=each)
    linear.eq(exp(lam**2 / (8 * n)), by="products")
with square.chain(E(exp(c * gap(h) ** 2))) as route:
    route.eq(
        E(E(exp(sqrt(2 * c) * gap(h) * G), G), S),
        by="expectation",
        say="The moment generating function of G, read from right to left, makes the exponent linear in the gap.",
    )
    route.eq(E(E(exp(sqrt(2 * c) * G * gap(h)), S), G), by=exchange)
    route.le(
        E(exp(c * G**2 / (4 * n))), using=linear, say="For each value of G, the exponent is a multiple of the gap."
    )
    route.eq(K, by="expectation", say="This is a Gaussian integral, which converges since c < 2n.")

M = let("M", E(exp(c * gap(h) ** 2), h, P), S)
error = abs(E(L_D(h), h, Q) - E(L_S(h), h, Q))
radius = sqrt((KL(Q, P) + log(K / delta)) / c)


def within(radius):
    return with_probability(1 - delta, for_all(Q, error <= radius))


bound = Theorem(
    "PAC-Bayes, at any rate",
    name="pac-bayes-any-rate",
    given=[bounded, c < 2 * n],
    shows=within(radius),
    example={"n": 10000, "delta": 0.05, "KL": 5, "c": 18000},
    vary="c",
    say="The prior P and the rate c are fixed before the sample is drawn. The posterior Q may be chosen afterwards.",
)
with bound.chain(E(M(S))) as average:
    average.eq(E(E(exp(c * gap(h) ** 2)), h, P), by=exchange, say="The prior does not depend on the sample.")
    average.le(K, using=square)
good = M(S) <= K / delta
likely = bound.step(with_probability(1 - delta, good), by=markov, using=average, say="This event does not mention Q.")
with bound.chain(error, given=good) as posterior:
    posterior.eq(abs(E(gap(h), h, Q)), by=linearity)
    posterior.le(sqrt(E(gap(h) ** 2, h, Q)), by=jensen)
    posterior.le(sqrt((KL(Q, P) + log(M(S))) / c), by=change_of_measure)
    posterior.le(radius)
bound.qed(using=[likely, posterior], say="On that one event the chain holds for every Q at once.")

two_sided = Theorem(
    "PAC-Bayes, two-sided",
    name="pac-bayes-two-sided",
    main=True,
    given=[bounded, n >= 2],
    shows=within(sqrt((KL(Q, P) + log(sqrt(n) / delta)) / (2 * (n - 1)))),
    example={"n": 10000, "delta": 0.05, "KL": 5},
    say="McAllester's bound holds for the absolute gap, and with √n in place of n.",
)
moment = two_sided.step(Eq(1 / sqrt(1 - 2 * (n - 1) / (2 * n)), sqrt(n)), say="This is K at c = 2(n − 1).")
two_sided.qed(using=[moment, bound.at(c=2 * (n - 1))])

no_log = Theorem(
    "PAC-Bayes, with no log n",
    name="pac-bayes-no-log",
    given=[bounded],
    shows=within(sqrt((KL(Q, P) + log(sqrt(2) / delta)) / n)),
    example={"n": 10000, "delta": 0.05, "KL": 5},
    say="At half the rate the moment is a constant. The price is a factor of about 2 on the divergence.",
)
moment = no_log.step(Eq(1 / sqrt(1 - n / (2 * n)), sqrt(2)), say="This is K at c = n.")
no_log.qed(using=[moment, bound.at(c=n)])
