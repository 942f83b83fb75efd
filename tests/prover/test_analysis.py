"""One-variable analysis, on textbook claims. Each stands beside a near miss, which must stay unproved."""

from random import Random

import pytest

from derive.kernel import normal
from derive.prover import prove
from derive.prover.rules.analysis.canonical import simplify
from derive.prover.rules.analysis.rational import cleared
from derive.prover.rules.analysis.region import Region, Work
from derive.prover.rules.analysis.sampling import sample
from derive.reader import read_claim
from derive.terms.build import PI
from derive.terms.domain import obligations
from derive.terms.functions import cos, exp, log, sin, sqrt
from derive.terms.sorts import REAL
from derive.terms.term import Num, Var

x, y = Var("x", REAL), Var("y", REAL)


def proof_of(line):
    """`given; given |- claim`. None unless the claim is also shown to be defined."""
    givens, claim = line.split("|-")
    read = read_claim(claim, [given for given in givens.split(";") if given.strip()])
    known = list(read.givens)
    for owed in obligations(read.goal):
        if not prove(owed.condition, known):
            return None
        known.append(owed.condition)
    proof = prove(read.goal, known)
    if proof:
        assert proof.fact.prop == read.goal
        assert proof.fact.hyps <= set(known)
        assert not proof.fact.cited
    return proof


# A true claim, and the edit that makes it false or undefined.
CASES = {
    "calculus": [
        (r"x \ge 0 |- \log(1+x) \ge x - x^2/2", r"x \ge 0", "x > -1"),
        (r"0 \le x \le 1/2 |- 1 - x \ge e^{-2x}", "1/2", "0.8"),
        (r"x \le 1 |- e^x \le 1 + x + (e-2) x^2", "(e-2)", "0.718"),
        (r"u \ge 0 |- (1+u)\log(1+u) - u \ge \frac{u^2}{2 + 2u/3}", "2u/3", "0.66u"),
        (r"x > 0 |- x \log x \ge -1/e", r"\ge", ">"),
        (r"n \ge 1 |- (1 + 1/n)^{n+1} > e", "n+1", "n+0.49"),
        (r"x \ge 10^{100} |- \log x \le x^{1/10}", "10^{100}", "10^{15}"),
        (r"a > 0; b > 0; 0 \le t \le 1 |- a^t b^{1-t} \le t a + (1-t) b", r"t \le 1", r"t \le 2"),
        (r"a \ge 0; b \ge 0; 0 < p \le 1 |- (a+b)^p \le a^p + b^p", r"p \le 1", r"p \le 1.01"),
        (r"y > 0 |- x y \le e^x + y \log y - y", "y > 0", r"y \ge 0"),
        (r"a > 0; x > 0; x \ge 2a\log a |- x \ge a \log x", "2a", "a"),
        (r"|- |\log(1+e^a) - \log(1+e^b)| \le |a - b|", "|a - b|", "0.99 |a - b|"),
        (r"0 \le x \le \pi/2 |- \sin x \ge 2x/\pi", r"\pi/2", "1.58"),
        (r"0 \le x \le 5 |- e^x > x^3 - 10.3", "10.3", "10.2"),
        (r"T > 0; m = T^{2/3} |- m + T/\sqrt{m} = 2 T^{2/3}", "= 2 T", "= 3 T"),
        (r"0 < p < 1; a = \frac12\log\frac{1-p}{p} |- (1-p) e^{-a} + p e^a = 2\sqrt{p(1-p)}", r"\frac12", r"\frac13"),
        (r"n \ge 1; k = \lceil \log_2 n \rceil |- 2^k \le 2n", "2n", "1.9n"),
    ],
    "differentiation": [
        (r"x > 0 |- \frac{d}{dx} x^x = x^x (1 + \log x)", "1 + ", ""),
        (r"0 < p < 1 |- \frac{d^2}{dp^2} (p \log p + (1-p)\log(1-p)) \ge 4", "4", "4.01"),
        (r"x \ne 0 |- \frac{d}{dx} |x| \le 1", r"x \ne 0", r"x \ge 0"),
        (r"x > 0 |- \frac{d}{dx} \sqrt{x} \ge 0", ">", r"\ge"),
        (r"x > 0 |- \frac{d}{dx} \int_0^x t^2 dt = x^2", "= x^2", "= 2x"),
    ],
    "integration": [
        (r"|- \int_a^b x \, dx = (b^2 - a^2)/2", "(b^2 - a^2)", "|b^2 - a^2|"),
        (r"a > 0 |- \int_a^1 \frac{1}{x^2} dx = 1/a - 1", "a > 0", r"a \ne 0"),
        (r"p > 0 |- \int_0^1 x^{p-1} dx = 1/p", "p > 0", r"p \ne 0"),
        (r"p > 1 |- \int_1^\infty x^{-p} dx = \frac{1}{p-1}", "p > 1", r"p \ne 1"),
        (r"c > 0 |- \int_0^\infty x^2 e^{-c x} dx = 2/c^3", "c > 0", r"c \ne 0"),
        (r"N \ge 1 |- \int_0^\infty \min(1, N e^{-t}) dt = 1 + \log N", r"N \ge 1", "N > 0"),
        (r"a > 0 |- \int_{-\infty}^\infty e^{-a x^2 + b x} dx = \sqrt{\pi/a} e^{b^2/(4a)}", "4a", "2a"),
        (r"t \ge 0 |- \int_t^\infty e^{-x^2/2} dx \le \sqrt{\pi/2} e^{-t^2/2}", r"t \ge 0", r"t \ge -1"),
        (r"|- \int_0^1 e^{-x^2} dx \ge 0.73", "0.73", "0.75"),
        (r"|- \int_0^\infty \frac{e^{-x}}{1+x} dx \le 1", "1+x", "0.3+x"),
    ],
    "limits": [
        (r"|r| < 1 |- \sum_{k=1}^\infty k r^k = \frac{r}{(1-r)^2}", "|r| < 1", r"-1 \le r < 1"),
        (r"|- \sum_{k=1}^\infty \frac{1}{k(k+1)} = 1", "k=1", "k=2"),
        (r"|- \sum_{k=1}^\infty \frac{1}{k^2} \le 1.65", "1.65", "1.64"),
        (r"|- \sum_{k=1}^\infty \frac{1}{k^2} \ge 0", "k^2", "k"),
        (r"0 \le g < 1; 0 \le r_t \le R |- \sum_{t=0}^\infty g^t r_t \le \frac{R}{1-g}", r"0 \le r_t", "r_t"),
        (r"|- \sum_{k=2}^\infty \frac{x^k}{k!} = e^x - 1 - x", "k=2", "k=1"),
        (r"|- \sum_{k=1}^\infty e^{-k^2} \le 0.6", "0.6", "0.38"),
        (r"|- \lim_{n \to \infty} \frac{\log n}{\sqrt{n}} = 0", r"\sqrt{n}", r"\sqrt{\log n}"),
    ],
}


@pytest.mark.parametrize(("rule", "line"), [(rule, case[0]) for rule, cases in CASES.items() for case in cases])
def test_a_true_claim_is_proved_by_its_rule(rule, line):
    proof = proof_of(line)
    assert proof
    assert rule in proof.rules


@pytest.mark.parametrize(("line", "old", "new"), [case for cases in CASES.values() for case in cases])
def test_a_near_miss_is_not_proved(line, old, new):
    assert old in line
    assert proof_of(line.replace(old, new, 1)) is None


def test_a_mean_counts_as_a_letter():
    assert proof_of(r"X \text{ random} |- \cosh(\mathbb{E}[X]) \le e^{\mathbb{E}[X]^2/2}")


def test_an_inequality_is_used_under_a_sum():
    assert proof_of(r"a_i \ge 0 |- \sum_{i=1}^n (a_i - a_i^2/2) \le \sum_{i=1}^n \log(1 + a_i)")


def random_term(random, depth):
    if not depth:
        return random.choice([x, y, x + y, Num(2), PI / 2])
    a, b = random_term(random, depth - 1), random_term(random, depth - 1)
    return random.choice(
        [a + b, a * b, a - b, a / (1 + b**2), exp(a), log(1 + a**2), sqrt(x * y), x**a, sin(a), cos(a)]
    )


@pytest.mark.parametrize("seed", range(20))
def test_simplifying_keeps_the_value_and_clearing_keeps_the_sign(seed):
    term, region = random_term(Random(seed), 2), Region([], Work("0", 1000)).supposing((x > 0) & (y > 0))
    value = simplify(region, term).prop.args[1]
    numerator = cleared(region, value).numerator
    points = list(region.points)
    assert points
    for point in points:
        assert point.sign(term - value) == 0
        assert point.sign(term) * point.sign(numerator) >= 0


def test_equal_functions_simplify_alike():
    region = Region([], Work("0", 1000)).supposing((x > 0) & (y > 0))
    forms = [log(x**2 / y), 2 * log(x) - log(y), log(exp(log(x)) * x) + log(1 / y), 4 * log(sqrt(x)) - log(y)]
    assert {simplify(region, form).prop.args[1] for form in forms} == {normal(forms[1])}


def test_sample_points_meet_narrow_and_distant_conditions():
    conditions = [x > 10**100, y > 0, y * 10**30 < 1]
    points = list(sample(conditions))
    assert len(points) > 10
    assert all(float(point.value(x)) >= 1e100 and 0 < float(point.value(y)) < 1e-30 for point in points)
    assert not list(sample([x > 1, x < 0]))
