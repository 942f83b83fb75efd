import math

import pytest
import sympy

from derive import (
    KL,
    DeriveError,
    E,
    NotDerived,
    Theorem,
    check,
    distribution,
    draw,
    evaluate,
    for_all,
    function,
    log,
    optimise,
    point,
    positives,
    reals,
    space,
    sqrt,
    with_probability,
)
from derive.deriving.certify import Certifier
from derive.terms.printing import text

CATONI = r"\frac{1 - e^{-c r - (KL + \log(1/\delta))/n}}{1 - e^{-c}}"


def test_a_step_size_from_a_theorem():
    (a, b, eta), x = positives("a b eta"), reals("x")
    regret = Theorem("Regret", given=x**2 <= 4 * a * b, shows=x <= a / eta + b * eta)
    found = optimise(regret, eta)
    assert found.at.subs({a: 9, b: 4}) == sympy.Rational(3, 2)
    assert found.optimal is not None
    assert evaluate(found.theorem, {"a": 9, "b": 4}).value == "12"
    user = Theorem("User", given=x**2 <= 4 * a * b, shows=x <= 3 * sqrt(a) * sqrt(b)).qed(using=found.theorem)
    assert [each.verdict for each in check(user, found.optimal, jobs=1).files[0].theorems] == ["proved"] * 2


def test_a_step_size_from_a_hypothesis():
    found = optimise(r"r \le \log(N)/x + x T/8", "x", ["N, T > 1", "x > 0"])
    assert text(found.theorem.statement) == "r ≤ √(T log(N)/2)"


def test_a_parameter_that_the_hypotheses_use_keeps_its_name():
    found = optimise(r"w_1 \le a/x + x", "x", ["a, x > 0", "w_{t+1} = w_t - x g_t"])
    assert text(found.theorem.statement) == "w_1 ≤ 2 √a" and "x = √a" in map(text, found.theorem.givens)


def test_chernoff():
    bound = r"P(X \ge t) \le e^{-\lambda t + \lambda^2 v/2}"
    found = optimise(bound, "lambda", [r"X \text{ random}", r"t, v, \lambda > 0"])
    t, v = sympy.symbols("t v")
    assert (found.at, found.value) == (t / v, sympy.exp(-(t**2) / (2 * v)))
    assert text(found.theorem.statement) == "ℙ(X ≥ t) ≤ e^(-t²/(2v))"
    assert found.optimal is not None


@pytest.mark.parametrize(
    ("target", "given", "options", "at", "value"),
    [
        ("x^2 - 4x", ["0 <= x <= 1"], {}, "1", "-3"),
        ("x^3 - 3x", ["x >= -1"], {}, "1", "-2"),
        ("x - L x^2/2", ["L > 0"], {"maximise": True}, "1/L", "1/(2*L)"),
        ("a/x + x", ["a, x > 0"], {"values": {"a": 4}}, "2", "4"),
    ],
)
def test_closed_forms(target, given, options, at, value):
    found = optimise(target, "x", given, **options)
    assert (found.at, found.value) == (sympy.sympify(at), sympy.sympify(value))
    assert found.optimal is not None


def test_without_a_closed_form_a_number_is_certified_but_not_called_optimal():
    found = optimise(CATONI, "c", "c > 0", values={"r": 0.1, "KL": 5, "delta": 0.05, "n": 1000})

    def bound(c):
        return (1 - math.exp(-c / 10 - (5 + math.log(20)) / 1000)) / (1 - math.exp(-c))

    assert bound(found.at) <= found.value <= min(bound(k / 1000) for k in range(1, 3000)) + 1e-6
    assert found.optimal is None


def test_a_lower_bound_is_maximised_and_rounded_down():
    found = optimise(r"y \ge 2x - e^x - x^2", "x", digits=3)
    assert (found.at, found.value) == (sympy.Rational("0.315"), sympy.Rational("-0.840"))


def test_the_c_of_pac_bayes_is_fixed_in_advance():
    H, (c, delta) = space("H"), positives("c delta")
    (P, Q), h, S = distribution("P Q", H), point("h", H), draw("S", distribution("D"))
    gap = E(function("g", H, None)(h, S), h, Q)
    bound = with_probability(1 - delta, for_all(Q, gap <= (KL(Q, P) + log(1 / delta)) / c + c / 800))
    with pytest.raises(NotDerived, match="must be fixed in advance, so it cannot depend on KL"):
        optimise(bound, c, delta < 1)
    found = optimise(bound, c, delta < 1, values={"KL": 5, "delta": 0.05})
    assert float(found.at) == pytest.approx(math.sqrt(800 * (5 + math.log(20))))
    # The theorem still holds for every Q: another divergence gives another bound, and not the best for it.
    elsewhere = evaluate(found.theorem, {"KL": 50, "delta": 0.05})
    assert float(elsewhere.value) == pytest.approx((50 + math.log(20)) / float(found.at) + float(found.at) / 800)


@pytest.mark.parametrize(
    ("target", "given", "cause"),
    [
        (r"m(e^x - 1) - x t", ["t, m, x > 0"], r"needs log\(t/m\) > 0"),
        ("-x^2", [], "false at x = 1"),
        ("1/x", ["x > 0"], "end of its range"),
        ("a e^x + x^2", ["a > 0"], "give values to a"),
    ],
)
def test_a_failing_side_condition_derives_nothing(target, given, cause):
    with pytest.raises(NotDerived, match=cause):
        optimise(target, "x", given)


def test_a_wrong_suggestion_is_not_handed_out(monkeypatch):
    suggest = Certifier.suggest

    def too_low(self, *call):
        return [(point, value - 1) for point, value in suggest(self, *call)]

    monkeypatch.setattr(Certifier, "suggest", too_low)
    with pytest.raises(NotDerived, match="false"):
        optimise("a/x + x", "x", "a, x > 0")


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("a + b", {}, "the choices are a, b"),
        ("x = a", {}, "a bound or a number"),
        ("x <= x^2 + 1", {}, "on both sides"),
        ("y <= x^2", {"maximise": True}, "only a number"),
        ("a/x + x", {"values": {"a": -1}}, "a > 0 fails"),
        ("a/x + x", {"values": {"x": 1}}, "takes no value"),
        ("a/x + x", {"values": {"b": 1}}, "unknown name b"),
        ("a/x + x", {"digits": 0}, "digits"),
    ],
)
def test_bad_input(target, options, cause):
    with pytest.raises(DeriveError, match=cause):
        optimise(target, "x", "a > 0", **options)
