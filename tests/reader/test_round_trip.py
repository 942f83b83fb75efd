"""Printing a term and reading it back gives the same term."""

from fractions import Fraction
from random import Random

import pytest

from derive.reader import read_claim
from derive.reader.elaborate.values import AMBIENT
from derive.reader.symbols.table import HYPOTHESES, OUTCOMES
from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.printing import latex, text
from derive.terms.sorts import INT, REAL, VECTOR, Fun, Measure, fun
from derive.terms.term import Lam, Num, Op, Var, abstract, fresh, lam, rebuild
from derive.theory.functions import FUNCTIONS

DECLARED = [
    r"n, m \in \mathbb{Z}",
    r"u, v \in \mathbb{R}^d",
    r"w_i \in \mathbb{R}^d",
    r"X, Y_i \text{ random}",
    r"f, g \text{ function}",
    r"P, Q \text{ distributions}",
    r"a_i = c_{i,j}",
]
REALS = [Var(name, REAL) for name in ("x", "y", "t", r"\delta", r"\eta_1", "x'", r"\hat{\mu}", "L^*")]
n, m, size = (Var(name, INT) for name in "nmd")
a, c, f, g = Var("a", VECTOR), Var("c", Fun(INT, VECTOR)), Var("f", Fun(REAL, REAL)), Var("g", Fun(HYPOTHESES, REAL))
u, v, w = Var("u", VECTOR), Var("v", VECTOR), Var("w", Fun(INT, VECTOR))
X, Y = Var("X", Fun(OUTCOMES, REAL)), Var("Y", fun(INT, OUTCOMES, REAL))
P, Q = Var("P", Measure(HYPOTHESES)), Var("Q", Measure(HYPOTHESES))


class Terms:
    """Random terms. `plain` keeps to those whose terminal form can be typed back in."""

    def __init__(self, seed, plain):
        self.random, self.plain = Random(seed), plain
        self.reals, self.integers, self.leaves = REALS[:5] if plain else REALS, [n, m], []

    def pick(self, *makers):
        return self.random.choice(makers)()

    def under(self, hint, sort, body, leaves=lambda x: [x]):
        def opened(x):
            outer = self.integers, self.leaves
            self.integers = [*self.integers, x] if sort == INT else self.integers
            self.leaves = [leaf for leaf in self.leaves if sort not in {z.sort for z in leaf.free} - {INT, REAL}]
            self.leaves += leaves(x)
            result = body(x)
            self.integers, self.leaves = outer
            return result

        return lam(hint, sort, opened)

    def integer(self):
        k = self.random.choice(self.integers)
        return self.pick(lambda: k, lambda: k, lambda: k + 1, lambda: 2 * k - 1, lambda: Num(1))

    def leaf(self):
        return self.pick(
            lambda: self.random.choice(self.reals),
            lambda: self.random.choice(self.leaves or self.reals),
            lambda: self.random.choice(self.leaves or self.reals),
            lambda: Num(Fraction(self.random.randint(-9, 30), self.random.choice([1, 1, 1, 3, 10]))),
            lambda: self.pick(lambda: a(self.integer()), lambda: c(self.integer(), self.integer()), lambda: b.PI),
        )

    def vector(self, k, depth):
        if depth <= 0:
            return self.pick(lambda: u(k), lambda: v(k), lambda: w(self.integer(), k))
        return self.pick(
            lambda: self.vector(k, depth - 1) - self.vector(k, 0),
            lambda: self.leaf() * self.vector(k, depth - 1),
            lambda: self.vector(k, depth - 1) / self.leaf(),
            lambda: b.sum_(1, n, self.under("i", INT, lambda _: self.vector(k, depth - 1))),
        )

    def number(self, depth):
        if depth <= 0:
            return self.leaf()

        def part(_=None):
            return self.number(depth - self.random.randint(1, 2))

        def vector():
            return lam("k", INT, lambda k: self.vector(k, depth - 2))

        def random(body):
            return self.under("o", OUTCOMES, body, lambda o: [X(o), Y(1, o)])

        makers = [
            lambda: Op(self.random.choice(["add", "sub", "mul", "div", "pow"]), (part(), part())),
            lambda: Op(self.random.choice(["add", "sub", "mul", "mul", "max", "min"]), (part(), part())),
            lambda: Op(self.random.choice(["add", "mul"]), (part(), part(), part())),
            lambda: Op(
                self.random.choice(
                    [*(name for name in FUNCTIONS if FUNCTIONS[name].arity == 1), "neg", "neg", "floor", "ceil", "sign"]
                ),
                [part()],
            ),
            lambda: Op(self.random.choice(["sum", "prod", "maxof", "minof"]), (Num(1), n, self.under("i", INT, part))),
            lambda: self.pick(lambda: f(part()), lambda: d.factorial(self.integer()), lambda: d.binomial(n, m)),
            lambda: self.pick(lambda: d.dot(size, vector(), vector()), lambda: d.norm(size, lam("k", INT, u))),
            lambda: d.expect(AMBIENT, random(part)),
        ]
        typeset_only = [
            lambda: self.pick(lambda: abs(part()), lambda: abs(part()), lambda: d.norm(size, vector())),
            lambda: self.pick(
                lambda: d.integral_between(part(), part(), self.under("s", REAL, part)),
                lambda: d.integral_from(0, self.under("s", REAL, part)),
                lambda: d.series(0, self.under("k", INT, part)),
                lambda: b.limit(self.under("k", INT, part)),
                lambda: b.sup(lam("z", REAL, lambda z: z > 0), self.under("z", REAL, part)),
                lambda: b.deriv(self.under("s", REAL, lambda s: s * part()), Var("p", REAL)),
            ),
            lambda: self.pick(
                lambda: b.ite(self.statement(depth - 2), part(), part()),
                lambda: b.indicator(self.statement(depth - 2)),
                lambda: d.prob(AMBIENT, random(lambda _: self.statement(depth - 2))),
                lambda: d.var(AMBIENT, random(part)),
                lambda: d.expect(Q, self.under("h", HYPOTHESES, part, lambda h: [g(h)])),
                lambda: d.kl(Q, P),
            ),
        ]
        return self.pick(*makers, *([] if self.plain else typeset_only))

    def statement(self, depth):
        def relation():
            return Op(
                self.random.choice(["le", "lt", "ge", "gt", "eq", "ne"]), (self.number(depth), self.number(depth))
            )

        return self.pick(
            *[relation] * 4,
            lambda: Op(self.random.choice(["and", "or", "implies"]), (relation(), relation())),
            lambda: b.between(self.leaf(), self.number(depth), self.leaf()),
            lambda: ~relation(),
        )


def as_printed(term):
    """The term without what print does not show: how a product or a sum associates, where its sign is, a factor 1."""
    if isinstance(term, Lam):
        x = fresh("bound", term.domain, term.free)
        return abstract(x, as_printed(term(x)))
    if isinstance(term, Num):
        whole = Num(abs(term.value.numerator))
        magnitude = whole if term.value.denominator == 1 else whole / term.value.denominator
        return -magnitude if term.value < 0 else magnitude
    args = [as_printed(arg) for arg in term.args]
    if term.op in ("mul", "div") and any(arg.op == "neg" for arg in args[: None if term.op == "mul" else 1]):
        k = next(k for k, arg in enumerate(args) if arg.op == "neg")
        return as_printed(-Op(term.op, [*args[:k], args[k].args[0], *args[k + 1 :]]))
    if term.op == "neg" and args[0].op == "neg":
        return args[0].args[0]
    if term.op == "sub":
        return as_printed(args[0] + -args[1])
    if term.op == "add":
        return b.add(*(part for arg in args for part in (arg.args if arg.op == "add" else [arg])))
    if term.op == "mul" and any(arg.op == "div" for arg in args):  # in a slashed fraction, a b/c is also (a b)/c
        k = next(k for k, arg in enumerate(args) if arg.op == "div")
        return as_printed(b.mul(*args[:k], args[k].args[0], *args[k + 1 :]) / args[k].args[1])
    if term.op == "div" and args[0].op == "div":
        below = sorted(_factors(args[0].args[1]) + _factors(args[1]), key=hash)
        return args[0].args[0] / b.mul(*below)
    if term.op == "div":
        return args[0] / b.mul(*sorted(_factors(args[1]), key=hash))
    if term.op == "mul":
        return b.mul(*(factor for arg in args for factor in _factors(arg) if factor != b.ONE))
    return rebuild(term, args)


def _factors(term):
    return list(term.args) if term.op == "mul" else [term]


@pytest.mark.parametrize("printer", [latex, text])
def test_what_is_printed_reads_back_as_the_same_term(printer):
    for seed in range(120):
        term = Terms(seed, plain=printer is text).statement(3)
        read = read_claim(printer(term), DECLARED).goal
        assert as_printed(read) == as_printed(term), (seed, printer(term), printer(read))
        if printer is latex:
            assert read_claim(latex(read), DECLARED).goal == read, (seed, latex(read))
