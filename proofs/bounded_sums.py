"""Hoeffding's lemma, and Hoeffding's inequality for independent variables with any ranges."""

from sympy import Derivative, Rational

from derive import *

Document(
    "Sums of bounded variables",
    source="After W. Hoeffding, Probability inequalities for sums of bounded random variables (JASA, 1963).",
    say="A bounded variable has a moment generating function no larger than a normal one, and independence multiplies.",
)

Omega = space(r"\Omega")
P = distribution("P", Omega)
w, z = draw(r"\omega", P), point("z", Omega)
X = function("X", Omega)
a, b, h, lam = reals(r"a b h \lambda")
p = reals("p", min=0, max=1)

coin = Theorem(
    "Hoeffding's lemma for a coin",
    name="hoeffding-coin",
    shows=1 - p + p * exp(h) <= exp(p * h + h**2 / 8),
    example={"p": 0.5, "h": 1},
    say="The left side is the moment generating function of a coin with bias p.",
)
cumulant = log(1 - p + p * exp(h))
q = let("q", p * exp(h) / (1 - p + p * exp(h)))
slope = coin.step(Eq(Derivative(cumulant, h), q), by="differentiation", say="This is the bias of the tilted coin.")
with coin.chain(Derivative(q, h)) as bend:
    bend.eq(q * (1 - q), by="differentiation")
    bend.le(Rational(1, 4))
taylor = coin.step(cumulant <= p * h + h**2 / 8, by="taylor", using=[slope, bend], say="Expand about h = 0.")
coin.qed(using=taylor)

mu = let(r"\mu", E(X(w)))
unit = Theorem(
    "Hoeffding's lemma on the unit interval",
    name="hoeffding-unit",
    given=[between(0, X(w), 1)],
    shows=E(exp(h * (X(w) - mu))) <= exp(h**2 / 8),
    example={"h": 1},
    say="Among laws on [0, 1] with a given mean, the coin has the largest exponential moments.",
)
chord = unit.step(exp(h * p) <= 1 - p + p * exp(h), say="The exponential is convex, so it lies below its chord.")
with unit.chain(E(exp(h * (X(w) - mu)))) as c:
    c.eq(exp(-h * mu) * E(exp(h * X(w))), by=linearity)
    c.le(exp(-h * mu) * E(1 - X(w) + X(w) * exp(h)), by=monotonicity, using=chord.at(p=X(w)))
    c.eq(exp(-h * mu) * (1 - mu + mu * exp(h)), by=linearity)
    c.le(exp(-h * mu) * exp(mu * h + h**2 / 8), using=coin.at(p=mu))
    c.eq(exp(h**2 / 8))

centred, cap = E(exp(lam * (X(w) - mu))), exp(lam**2 * (b - a) ** 2 / 8)
lemma = Theorem(
    "Hoeffding's lemma",
    name="hoeffding-lemma",
    given=[between(a, X(w), b)],
    shows=centred <= cap,
    example={"lambda": 1, "a": -1, "b": 1},
    vary="lambda",
    say="A variable in an interval is sub-Gaussian, with half the interval's length in the place of the deviation.",
)
U = let("U", (X(z) - a) / (b - a), z)
shifted = lemma.step(Eq((b - a) * E(U(w)), mu - a), given=a < b, by=linearity, say="Rescale to the unit interval.")
with lemma.chain(centred, given=a < b) as spread:
    spread.eq(E(exp(lam * (b - a) * (U(w) - E(U(w))))), using=shifted)
    spread.le(cap, using=unit.at(X=lambda x: U(x), h=lam * (b - a)))
inside = lemma.step(between(a, mu, b), by=monotonicity)
constant = lemma.step(centred <= cap, given=Eq(a, b), using=inside, say="If the interval is a point, both sides are 1.")
lemma.qed(using=[spread, inside, constant])

n, t = integers("n", min=1), reals("t", min=0)
i = indices("i", 1, n)
D = distribution("D", Omega, count=n)
S = sample("S", D, count=n)
Xs, low, high = function("X", Omega, count=n), *sequence("a b", count=n)
mean = let(r"\mu_{#1}", E(Xs[i](z), z, D[i]), i)
V = let("V", Sum((high[i] - low[i]) ** 2, i))
ranges = [almost_surely(between(low[i], Xs[i](z), high[i]), z, D[i]), V > 0]


def excess(s):
    return Sum(Xs[i](s[i]) - mean(i), i)


upper = Theorem(
    "Hoeffding's inequality",
    name="hoeffding",
    main=True,
    given=ranges,
    shows=Pr(excess(S) >= t) <= exp(-2 * t**2 / V),
    example={"t": 15, "V": 100},
    say="The variables are independent, and each may have its own law and range. V adds up the squared widths.",
)
each = upper.step(
    E(exp(lam * (Xs[i](z) - mean(i))), z, D[i]) <= exp(lam**2 * (high[i] - low[i]) ** 2 / 8),
    using=lemma.at(P=D[i], X=Xs[i], a=low[i], b=high[i]),
)
with upper.chain(E(exp(lam * excess(S)))) as moment:
    moment.eq(E(Product(exp(lam * (Xs[i](S[i]) - mean(i))), i)), by="products")
    moment.eq(Product(E(exp(lam * (Xs[i](z) - mean(i))), z, D[i]), i), by=independence)
    moment.le(Product(exp(lam**2 * (high[i] - low[i]) ** 2 / 8), i), by="products", using=each)
    moment.eq(exp(lam**2 * V / 8), by="products")
best = let(r"\lambda^*", 4 * t / V)
with upper.chain(Pr(excess(S) >= t)) as c:
    c.le(exp(-best * t) * E(exp(best * excess(S))), using=library("chernoff").at(P=S, X=excess, a=t, lambda_=best))
    c.le(exp(-best * t) * exp(best**2 * V / 8), using=moment.at(lambda_=best))
    c.eq(exp(-2 * t**2 / V), say="This rate makes the exponent least.")

both = Theorem(
    "Hoeffding's inequality, on both sides",
    name="hoeffding-both-sides",
    given=ranges,
    shows=Pr(abs(excess(S)) >= t) <= 2 * exp(-2 * t**2 / V),
    example={"t": 15, "V": 100},
    say="The lower tail is the upper tail of the negated variables.",
)
above = both.step(Pr(excess(S) >= t) <= exp(-2 * t**2 / V), using=upper)
below = both.step(
    Pr(-excess(S) >= t) <= exp(-2 * t**2 / V),
    using=upper.at(X=lambda i, x: -Xs[i](x), a=lambda i: -high[i], b=lambda i: -low[i]),
)
with both.chain(Pr(abs(excess(S)) >= t)) as c:
    c.le(Pr(excess(S) >= t) + Pr(-excess(S) >= t), by=monotonicity)
    c.le(2 * exp(-2 * t**2 / V), using=[above, below])
