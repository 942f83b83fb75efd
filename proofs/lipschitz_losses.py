"""The contraction lemma: a Lipschitz function comes out of a Rademacher average."""

from derive import *

Document(
    "The contraction lemma",
    source="After Ledoux and Talagrand, Probability in Banach Spaces (1991), by the argument of Meir and Zhang (2003).",
    say="Fix all signs but one. The mean over that sign is the average of two suprema, and those merge into one "
    "supremum over pairs, in which the function appears only through a difference.",
)

H = space("H")
m, L, (s, t) = integers("m", min=0), reals("L", min=0), point("s t")
i, (h, k), F = indices("i", 1, m), point("h k", H), subset(r"\mathcal{F}", H)
tau, eps = rademacher(r"\tau", count=m - 1), rademacher(r"\epsilon")
sigma = rademacher(r"\sigma", count=m)
u, v, w = function("u v w", H)
f, g, a = function("f g a", H, count=m)
phi = function(r"\varphi", count=m)


def best(value):
    return sup(value, h, F(h))


def all_bounded(*functions):
    return [bounded(each(h), h, F(h)) for each in functions]


def flatter(first, second):
    return for_all(h, for_all(k, abs(first(h) - first(k)) <= abs(second(h) - second(k)), F(k)), F(h))


one = Theorem(
    "Contraction for one sign",
    name="contraction-one-sign",
    given=[*all_bounded(u, v, w), flatter(v, w)],
    shows=E(best(u(h) + eps * v(h))) <= E(best(u(h) + eps * w(h))),
    say="A function that varies less follows a random sign less well, whatever is added to it.",
)
plus, minus = best(u(h) + w(h)), best(u(h) - w(h))
members = one.step((u(h) + w(h) <= plus) & (u(h) - w(h) <= minus), given=F(h))
with one.chain(u(h) + v(h) + u(k) - v(k), given=[F(h), F(k)]) as pair:
    pair.le(u(h) + u(k) + abs(w(h) - w(k)), by=lipschitz)
    pair.le(plus + minus, using=members, say="Whichever of w(h) and w(k) is larger goes into the first supremum.")
with one.chain(E(best(u(h) + eps * v(h)))) as c:
    c.eq((best(u(h) + v(h)) + best(u(h) - v(h))) / 2, by=independence)
    c.le((plus + minus) / 2, using=pair)
    c.eq(E(best(u(h) + eps * w(h))), by=independence)


def average(terms):
    return E(best(u(h) + Sum(sigma[i] * terms[i](h), i)))


def earlier(terms, h):
    return Sum(tau[i] * terms[i](h), (i, 1, m - 1))


def split(first, last):
    return best(u(h) + earlier(first, h) + eps * last[m](h))


comparison = Theorem(
    "Comparison of Rademacher averages",
    name="rademacher-comparison",
    given=[*all_bounded(u, f[i], g[i]), flatter(f[i], g[i])],
    shows=average(f) <= average(g),
    say="The proof is an induction on m. The term u makes room for the signs that are held fixed.",
)
none = comparison.step(average(f) <= average(g), given=Eq(m, 0))
last = comparison.step(
    E(split(f, f), eps) <= E(split(f, g), eps),
    given=m >= 1,
    using=one.at(u=lambda h: u(h) + earlier(f, h), v=f[m], w=g[m]),
)
others = comparison.step(
    E(split(f, g), tau) <= E(split(g, g), tau),
    given=m >= 1,
    using=comparison.at(m=m - 1, u=lambda h: u(h) + eps * g[m](h)),
)
with comparison.chain(average(f), given=m >= 1) as c:
    c.eq(E(split(f, f)), by="conditioning", say="Write τ for the first m − 1 signs and ε for the last.")
    c.le(E(split(f, g)), using=last)
    c.eq(E(E(split(f, g), tau), eps), by=exchange)
    c.le(E(E(split(g, g), tau), eps), using=others)
    c.eq(E(split(g, g)), by=exchange)
    c.eq(average(g), by="conditioning")
comparison.qed(using=[none, c])

R = let("R", E(best(Sum(sigma[i] * a[i](h), i))))
lemma = Theorem(
    "The contraction lemma",
    name="contraction",
    given=[*all_bounded(a[i]), abs(phi[i](s) - phi[i](t)) <= L * abs(s - t)],
    shows=E(best(Sum(sigma[i] * phi[i](a[i](h)), i))) <= L * R,
    example={"L": 2, "R": 0.1},
    say="With no absolute value inside the supremum, there is no factor 2, and φ need not vanish at 0.",
)
with lemma.chain(E(best(Sum(sigma[i] * phi[i](a[i](h)), i)))) as c:
    c.le(
        E(best(Sum(sigma[i] * L * a[i](h), i))),
        using=comparison.at(u=0, f=lambda i, h: phi[i](a[i](h)), g=lambda i, h: L * a[i](h)),
    )
    c.le(L * R, by=monotonicity)
