import math

import pytest
import sympy

from derive import (
    DeriveError,
    E,
    NotDerived,
    Pr,
    Sum,
    Theorem,
    between,
    check,
    distribution,
    draw,
    evaluate,
    exp,
    function,
    hoeffding,
    indices,
    integers,
    invert,
    log,
    point,
    positives,
    sample,
    sqrt,
    with_probability,
)
from derive.terms.printing import text

RANDOM = r"X \text{ random}"


def test_hoeffding_is_inverted_used_and_evaluated():
    n, (t, delta) = integers("n", min=1), positives("t delta")
    D, z, f, i = distribution("D"), point("z"), function("f"), indices("i", 1, n)
    gap, bounded = E(f(z), z, D) - Sum(f(sample("S", D, count=n)[i]), i) / n, between(0, f(z), 1)
    tail = Theorem("Hoeffding", given=bounded, shows=Pr(gap >= t) <= exp(-2 * n * t**2)).qed(by=hoeffding)
    found = invert(tail, delta=delta)
    assert found.open == ()
    assert float(found.size.subs({t: 0.1, delta: 0.05})) == pytest.approx(math.log(20) / 0.02)
    assert evaluate(found.sample_size, {"t": 0.1, "delta": 0.05}).value == "150"
    radius = evaluate(found.confidence, {"n": 100, "delta": 0.05})
    assert radius.certified and float(radius.value) == pytest.approx(math.sqrt(math.log(20) / 200))
    with pytest.raises(DeriveError, match="δ < 1 fails"):
        evaluate(found.confidence, {"n": 100, "delta": 2})

    weaker = with_probability(1 - 2 * delta, gap <= sqrt(log(1 / delta) / (2 * n)))
    user = Theorem("User", given=[bounded, delta < 1], shows=weaker).qed(using=found.confidence)
    [report] = check(user, jobs=1).files[0].theorems
    assert (report.verdict, report.assumes) == ("proved", ())
    assert found.confidence.name in report.lemmas


def test_bernstein():
    found = invert(r"P(X \ge t) \le \exp(-\frac{n t^2}{2v + 2bt/3})", [RANDOM, "n, t, b, v > 0"])
    n, b, v, delta = sympy.symbols("n b v delta")
    t = float(found.radius.subs({n: 50, b: 2, v: 3, delta: 0.01}))
    assert t > 0 and math.exp(-50 * t**2 / (6 + 4 * t / 3)) == pytest.approx(0.01)
    assert float(found.size.subs({"t": t, b: 2, v: 3, delta: 0.01})) == pytest.approx(50)
    assert any("for all t > 0" in text(given) for given in found.confidence.givens)


@pytest.mark.parametrize(
    ("tail", "given", "expected"),
    [
        (r"\frac{v}{n t^2} \ge P(t \le X)", "n, t, v > 0", "ℙ(X ≤ √(v/(n δ))) ≥ 1 - δ"),
        (r"P(X < -t) \le 2 e^{-nt}", "n, t > 0", "ℙ(X ≥ -log(2/δ)/n) ≥ 1 - δ"),
        (r"P(X > t) \le e^{-n \min(t^2, t)}", "n, t > 0", "ℙ(X ≤ max(log(1/δ)/n, √(log(1/δ)/n))) ≥ 1 - δ"),
    ],
)
def test_other_forms(tail, given, expected):
    assert text(invert(tail, [RANDOM, given]).confidence.statement) == expected


def test_a_bound_for_small_levels_needs_a_small_radius():
    found = invert(r"P(X \ge 1 + t) \le e^{-n t^2}", [RANDOM, "n > 0", "0 < t < 1"])
    assert "√(log(1/δ)/n) < 1" in map(text, found.confidence.givens)


def test_without_a_closed_form_that_half_is_open():
    found = invert(r"P(X \ge t) \le n e^{-n t}", [RANDOM, "n >= 1", "t > 0"])
    assert found.confidence is not None and (found.sample_size, found.size) == (None, None)
    assert "no closed form was found for n" in found.open[0]


def test_a_failing_side_condition_derives_nothing():
    with pytest.raises(NotDerived, match="fails at"):
        invert(r"P(X \ge t) \le e^{-c t}", [RANDOM, "t > 0", "c < 0"])


def test_nothing_is_derived_from_a_false_theorem():
    X, t = draw("X", distribution("D")), positives("t")
    with pytest.raises(NotDerived, match="Wishful is refuted"):
        invert(Theorem("Wishful", shows=Pr(t <= X) <= exp(-t)))


@pytest.mark.parametrize(
    ("tail", "options", "cause"),
    [
        (r"P(X \ge t) \ge e^{-t}", {}, "has the form"),
        (r"e^{-t}", {}, "has the form"),
        (r"P(X \ge 1) \le e^{-t}", {}, "share no real letter"),
        (r"P(X \ge a + b) \le e^{-ab}", {}, "which letter is the level"),
        (r"P(X \ge t) \le \delta e^{-t}", {}, "has a δ already"),
        (r"P(X \ge t) \le e^{-nt}", {"size": "k"}, "the choices are n"),
    ],
)
def test_bad_input(tail, options, cause):
    with pytest.raises(DeriveError, match=cause):
        invert(tail, [RANDOM], **options)
