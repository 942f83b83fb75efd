"""Claims about random variables: each is proved by the rule named, and is lost without the given that it needs."""

import pytest

from derive.kernel import normal
from derive.prover import prove
from derive.prover.engine.library import proved, statement_of
from derive.reader import read_claim
from derive.terms.domain import obligations

ONE, TWO, MANY = r"X \text{ random}", r"X, Y \text{ random}", r"X_i \text{ random}"
APART, MUTUAL, IID = r"X \perp Y", r"X_i \text{ independent}", r"X_i \text{ i.i.d.}"
SIGNS, FREE = r"s_i \sim \mathrm{Rademacher}", r"s_i \text{ independent}"
LAWS = [r"P, Q \text{ distributions}", r"Q \ll P", r"f \text{ function}"]
SUM, MAX = r"\sum_{i=1}^n", r"\max_{1 \le i \le n}"
MEAN = rf"(\frac{{1}}{{n}} {SUM} X_i)"
UNDER_Q, UNDER_P, KL = r"\mathbb{E}_{h \sim Q}", r"\mathbb{E}_{h \sim P}", r"\mathrm{KL}(Q \| P)"

# The rule, the claim, its givens, and one more given without which it is false.
GUARDED = [
    ("expectation", "Var(X + Y) = Var(X) + Var(Y)", [TWO], "Cov(X, Y) = 0"),
    ("independence", "Var(a X + b Y) = a^2 Var(X) + b^2 Var(Y)", [TWO], APART),
    ("independence", r"P(\max(X, Y) \le t) = P(X \le t) P(Y \le t)", [TWO], APART),
    ("independence", rf"Var({SUM} a_i X_i) = {SUM} a_i^2 Var(X_i)", [MANY], MUTUAL),
    ("independence", rf"E[\exp(c {SUM} X_i)] = (E[e^{{c X_1}}])^n", [MANY], IID),
    ("independence", rf"E[\|{SUM} s_i x_i\|^2] = {SUM} \|x_i\|^2", [SIGNS, r"x_i \in \mathbb{R}^d"], FREE),
    ("expectation", rf"E[{SUM} X_i] = n E[X_1]", [MANY], IID),
    ("expectation", "E[X^4] = 3", [ONE], r"X \sim \mathcal{N}(0, 1)"),
    ("expectation", "E[|X - p|] = 2 p (1 - p)", [ONE, "0 <= p <= 1"], r"X \sim \mathrm{Bernoulli}(p)"),
    ("variance", r"Var(X) \le (b - a)^2 / 4", [ONE, "a <= X"], "X <= b"),
    ("cantelli", r"P(X \le E[X] - t) \le \frac{Var(X)}{Var(X) + t^2}", [ONE, r"t \ne 0"], "t > 0"),
    ("second_moment", r"P(X > E[X]/2) \ge \frac{(E[X])^2}{4 E[X^2]}", [ONE, "E[X^2] > 0"], "X >= 0"),
    ("union_bound", rf"P(({MAX} X_i) > t) \le n P(X_1 > t)", [MANY], IID),
    ("hoeffding", rf"P({MEAN} \ge t) \le e^{{-n t^2/2}}", [MANY, "|X_i| <= 1", "E[X_i] = 0", "t > 0"], MUTUAL),
    ("hoeffding", r"P(|X| \ge t) \le 2 e^{-t^2/2}", [r"X \sim \mathcal{N}(0, 1)"], "t > 0"),
    ("subgaussian", r"E[e^{c X}] \le e^{c^2/2}", [ONE, "|X| <= 1"], "E[X] = 0"),
    ("maximal", rf"E[{MAX} X_i] \le \sqrt{{2 \log(n)}}", [MANY, "E[X_i] = 0"], "|X_i| <= 1"),
    ("khintchine", rf"E[({SUM} s_i a_i)^4] \le 3 ({SUM} a_i^2)^2", [SIGNS], FREE),
    (
        "relative_chernoff",
        rf"P({SUM} X_i \le (1 - t) n p) \le \exp(-t^2 n p / 2)",
        [r"X_i \sim \mathrm{Bernoulli}(p)", "0 < p <= 1", "0 < t < 1"],
        MUTUAL,
    ),
    ("pinsker", rf"|{UNDER_Q}[f(h)] - {UNDER_P}[f(h)]| \le \sqrt{{2 {KL}}}", LAWS, "|f(h)| <= 1"),
    ("jensen", r"(E[X])^3 \le E[X^3]", [ONE], "X >= 0"),
    ("jensen", r"(E[X])^p \le E[X^p]", [ONE, "X >= 0", "p > 0"], "p >= 1"),
    ("jensen", r"E[e^{c X}] \le 1 - E[X] + E[X] e^c", [ONE, "X >= 0"], "X <= 1"),
    (
        "hoelder",
        r"\log(E[e^{t X + (1 - t) Y}]) \le t \log(E[e^X]) + (1 - t) \log(E[e^Y])",
        [TWO, "t >= 0"],
        "t <= 1",
    ),
    (
        "contraction",
        rf"E[\sup_h {SUM} s_i g(f(h, x_i))] \le L E[\sup_h {SUM} s_i f(h, x_i)]",
        [SIGNS, FREE, r"f \text{ function}", r"g \text{ function}"],
        r"g \text{ is } L\text{-Lipschitz}",
    ),
]
PLAIN = [
    ("Var(X + Y) = E[(X + Y)^2] - (E[X + Y])^2", [TWO]),
    ("Cov(X - Y, X) = E[(X - Y) X] - E[X - Y] E[X]", [TWO]),
    ("E[(X - E[X])^3] = E[X^3] - 3 E[X] E[X^2] + 2 (E[X])^3", [ONE]),
    (r"\sqrt{v} \ge 0", [ONE, r"Var(X) \le v"]),
    ("X = E[X]", [ONE, "Var(X) = 0"]),
    (r"E[X^2] = \int_0^\infty 2 t P(|X| > t) \, dt", [ONE]),
    (r"E[\sqrt{X Y}] \le \sqrt{E[X] E[Y]}", [TWO, "X >= 0", "Y >= 0"]),
    (rf"E[|{SUM} X_i|] \le {SUM} E[|X_i|]", [MANY]),
    (r"\|E[g]\| \le E[\|g\|]", [r"g \in \mathbb{R}^d", r"g \text{ random}"]),
    (r"Var(S) = Var(X) + Var(Y)", [TWO, "S = X + Y", APART]),
    (rf"c ({UNDER_Q}[f(h)])^2 \le {KL} + \log({UNDER_P}[e^{{c f(h)^2}}])", [*LAWS, "c > 0"]),
]


def attempt(claim, givens, effort=1.0):
    read = read_claim(claim, givens)
    known = list(read.givens)
    for obligation in obligations(read.goal):
        if not prove(obligation.condition, known, effort=effort):
            return None
        known.append(obligation.condition)
    return prove(read.goal, known, effort=effort)


@pytest.mark.parametrize(("rule", "claim", "givens", "needed"), GUARDED)
def test_proved_by_its_rule(rule, claim, givens, needed):
    proof = attempt(claim, [*givens, needed])
    assert proof is not None
    assert rule in proof.rules
    assert not proof.fact.cited


@pytest.mark.parametrize(("rule", "claim", "givens", "needed"), GUARDED)
def test_lost_without_a_given(rule, claim, givens, needed):
    assert attempt(claim, givens, effort=0.1) is None


@pytest.mark.parametrize(("claim", "givens"), PLAIN)
def test_proved(claim, givens):
    assert attempt(claim, givens) is not None


def test_an_infinite_moment_is_not_taken_as_finite():
    assert attempt("E[e^{X^2}] > 0", [r"X \sim \mathcal{N}(0, 1)"]) is None


@pytest.mark.parametrize("name", ["hoeffding_lemma", "contraction"])
def test_rests_on_axioms_alone(name):
    fact = proved(name)
    assert normal(fact.prop) == normal(statement_of(name))
    assert not fact.hyps
    assert not fact.cited
