"""Random well-sorted terms. Few letters and small numbers, so that subterms meet and junk values are common."""

import random
from fractions import Fraction

from derive.terms import definitions as d
from derive.terms.build import (
    COUNTING,
    add,
    eq,
    floor,
    integrable,
    integral,
    ite,
    max_,
    maxof,
    min_,
    prod,
    sum_,
    weight,
)
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Measure, fun
from derive.terms.term import Named, Num, Op, Var, abstract

x, y = Var("x", REAL), Var("y", REAL)
i, j, m, n = (Var(name, INT) for name in "ijmn")
a, b, c = Var("a", VECTOR), Var("b", VECTOR), Var("c", fun(INT, INT, REAL))
f, p, mu, order = Var("f", Fun(REAL, REAL)), Var("p", PROP), Var("mu", Measure(REAL)), Var("o", Fun(INT, INT))


class Terms:
    """Binders take their variables from the free ones, so shadowing is the rule."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def pick(self, *options):
        return self.rng.choice(options)

    def integer(self, depth):
        if depth <= 0:
            return self.pick(i, i, j, m, n, Num(0), Num(1), Num(2), Num(-1))
        k = lambda: self.integer(depth - 1)  # noqa: E731
        return self.pick(
            *(k, k, k, lambda: k() + k(), lambda: k() - k(), lambda: k() * k(), lambda: order(k())),
            *(lambda: max_(k(), k()), lambda: floor(self.real(depth - 1)), lambda: k() ** 2),
        )()

    def binder(self, depth, *variables):
        return abstract(self.pick(*variables), self.real(depth))

    def vector(self, depth):
        return self.pick(
            *(lambda: a, lambda: b, lambda: c(self.integer(0)), lambda: self.binder(depth, i, j)),
            *(lambda: ite(self.prop(0), a, b), lambda: Named("v", self.binder(depth, i))),
        )()

    def real(self, depth):
        if depth <= 0:
            return self.pick(x, x, y, i, n, a(i), a(j), b(i), c(i, j), Num(0), Num(2), Num(-1), Num(Fraction(1, 2)))
        r, k = lambda: self.real(depth - 1), lambda: self.integer(self.pick(0, 0, 1))
        power = self.pick(-2, -1, 0, 1, 2, 3, Fraction(1, 2), Fraction(-1, 2), n, x)
        law = self.pick(mu, mu, COUNTING, weight(mu, f))
        return self.pick(
            *(lambda: r() + r(), lambda: r() - r(), lambda: r() * r(), lambda: r() / r()) * 3,
            *(lambda: sum_(k(), k(), self.binder(depth - 1, i, j)),) * 4,
            *(lambda: integral(law, self.binder(depth - 1, i if law == COUNTING else x)),) * 2,
            *(lambda: r() ** power, lambda: -r(), lambda: abs(r()), lambda: max_(r(), r()), lambda: min_(r(), r())),
            *(lambda: self.pick(sqrt, log, exp, f, floor, d.sign, d.ceil)(r()), lambda: Named("N", r(), [k()])),
            *(lambda: ite(self.prop(depth - 1), r(), r()), lambda: self.vector(depth - 1)(k())),
            *(lambda: d.norm(k(), self.vector(depth - 1)) ** power, lambda: d.dot(k(), a, self.vector(depth - 1))),
            lambda: self.pick(prod, maxof, d.minof)(k(), k(), self.binder(depth - 1, i, j)),
        )()

    def prop(self, depth):
        if depth <= 0:
            return self.pick(p, x > 0, i <= j, eq(i, n), x < y)
        q, r = lambda: self.prop(depth - 1), lambda: self.pick(self.real, self.integer)(depth - 1)
        return self.pick(
            *(lambda: Op(self.pick("le", "lt", "eq", "ne", "ge", "gt"), (r(), r())),) * 4,
            lambda: Op(self.pick("and", "or", "implies", "eq"), (q(), q())),
            *(lambda: ~q(), lambda: ite(q(), q(), q()), lambda: integrable(COUNTING, self.binder(depth - 1, i))),
        )()

    def sums(self):
        """Two sums that are equal, or would be but for an end of a range or a subscript."""
        low, high = self.pick(Num(0), Num(1), m), self.pick(n, n, Num(2))

        def e():
            return self.pick(1, -1) if self.rng.random() < 0.1 else 0

        def over(index, start, stop, body):
            return sum_(start + e(), stop + e(), abstract(index, body))

        u = abstract(i, self.pick(a(i), a(i) * b(i), i * a(i), a(i) ** 2, abs(a(i) - b(i + 1)), a(order(i)), i, x))
        v = self.pick(u, b, abstract(i, a(2 * i)))
        g = abstract(i, abstract(j, self.pick(c(i, j), u(i) * v(j), a(i + j), a(i), sqrt(c(i, j)))))
        whole = over(i, low, high, u(i))
        return self.pick(
            (whole, over(i, low + 1, high + 1, u(i - 1 + e()))),
            (whole, over(i, low, high, u(low + high - i))),
            (whole, over(i, low, high - 1, u(i)) + u(high)),
            (over(i, low, high, u(i + 1) - u(i)), u(high + 1) - u(low)),
            (whole, add(over(i, low, m, u(i)), over(i, m + 1, high, u(i)))),
            (whole * whole, over(i, low, high, u(i) ** 2 + 2 * over(j, low, i - 1, u(i) * v(j)))),
            (over(i, low, high, over(j, low, i, g(i, j))), over(j, low, high, over(i, j, high, g(i, j)))),
            (over(i, low, high, over(j, low, i, g(i, j))), over(i, low, high, over(j, i, high, g(i, j)))),
            (over(i, low, high, over(j, low, i, u(i))), over(i, low, high, (i - low + 1) * u(i))),
            (over(i, low, high, u(2 * i) + u(2 * i + 1)), over(i, 2 * low, 2 * high + 1, u(i))),
        )
