import json
from pathlib import Path

import pytest

from derive.reader import read_claim, read_formula
from derive.reader.syntax.parser import parse
from derive.reader.syntax.tokens import tokenize
from derive.terms import definitions as d
from derive.terms.domain import obligations
from derive.terms.functions import log, sqrt
from derive.terms.printing import latex, plain_name, text
from derive.terms.sorts import INT, PROP, REAL
from derive.terms.term import Num, Var

VECTORS, RANDOM, LAWS = [r"x, y \in \mathbb{R}^d"], [r"X, Y \text{ random}"], [r"P, Q \text{ distributions}"]
FUNCTION = [r"f \text{ function}"]

NOTATION = [
    ([], r"\log_2 x \leqslant \tfrac12 x + \dfrac{1}{\ln 2}", "log(x)/(log 2) ≤ (1/2) x + 1/(log 2)"),
    ([], r"$\bigl(a+b\bigr)^2 \neq \Big[ c \Big]$", "(a + b)² ≠ c"),
    ([], "sqrt(log(1/delta)/(2*n)) <= abs(x)**2 + 1e-3", "√(log(1/δ)/(2n)) ≤ |x|² + 0.001"),
    ([], "δ² + x₁ ≥ 2√(ab) - x^-1 + x^10", "δ² + x_1 ≥ 2 √(a b) - x⁻¹ + x¹⁰"),
    ([], r"\sin 2x \cos x = \sin^2 x + \tan x", "sin(2x) cos x = (sin x)² + tan x"),
    ([], r"\log x^2 = \log(x)^2 + \log\log x", "log(x²) = (log x)² + log(log x)"),
    ([], r"\sqrt[3]{x} = (n+1)! + {n \choose 2}", "x^(1/3) = (n + 1)! + binom(n, 2)"),
    ([], r"||a|-|b|| \le |a||b| + (x)_+ + \lceil x \rceil", "||a| - |b|| ≤ |a| |b| + max(x, 0) + ⌈x⌉"),
    ([], r"\hat\mu + \bar{x} + x' + w^* = \eta_{\max} + \sigma_X", "μ̂ + x̄ + x' + w^* = η_max + σ_X"),
    ([], r"p(1-p)^2 = a/b \cdot c", "p (1 - p)² = (a/b) c"),
    (
        [],
        r"|x| = \begin{cases} x & \text{if } x \ge 0 \\ -x & x < 0 \end{cases}",
        "|x| = {x if x ≥ 0; -x otherwise}",
    ),
    ([], r"y = \begin{cases} 1, & x > 0. \end{cases}", "y = {1 if x > 0; 0/0 otherwise}"),
    ([], r"\forall x > 0 : \log x < x", "log x < x for all x > 0"),
    ([], r"x > 0 \Rightarrow x \in (0, 1] \text{ or } x > 1", "x > 0 ⟹ 0 < x ≤ 1 or x > 1"),
    # Scope
    ([], r"\sum_{i=1}^n a_i + b_i + c = 0", "∑_{i=1}^n (a_i + b_i) + c = 0"),
    ([], r"-\frac1n \sum_{i=1}^n a_i - c - b_i = 0", "-(1/n) ∑_{i=1}^n (a_i - c - b_i) = 0"),
    ([], r"\sum_{i=1}^n a_i + \sum_{i=1}^n b_i = 0", "∑_{i=1}^n a_i + ∑_{i=1}^n b_i = 0"),
    ([], r"\sum_i \sum_j a_{ij} + b_i = 0", "∑_{i=1}^n (∑_{j=1}^n a_{i,j} + b_i) = 0"),
    ([], r"\sum_{i<j} a_i a_j = \max_i a_i", "∑_{i=1}^n ∑_{j=i+1}^n a_i a_j = max_{1 ≤ i ≤ n} a_i"),
    ([], r"\sum_{1 \le i < j \le m} a_i = 0", "∑_{i=1}^m ∑_{j=i+1}^m a_i = 0"),
    ([], r"\sum_{i=1}^m \sum_{j \ne i} a_j = 0", "∑_{i=1}^m ∑_{j=1}^m (a_j - {a_j if j = i; 0 otherwise}) = 0"),
    ([], r"\sum_{k \ge 0} 2^{-k} = \sum_{k=1}^{2^n} 1", "∑_{k=0}^∞ 2^(-k) = ∑_{k=1}^{⌊2^n⌋} 1"),
    ([], r"\max_{0 \le t \le 1} t = \max_{1 \le t \le T} t", "sup_{0 ≤ t ≤ 1} t = max_{1 ≤ t ≤ T} t"),
    # Calculus
    ([], r"\lim_{n \to \infty} (1 + x/n)^n = e^x", "lim_{n → ∞} (1 + x/n)^n = e^x"),
    ([], r"\int_0^1\int_0^x y\,dy\,\mathrm{d}x = \int_1^2 \frac{dx}{x}", "∫_0^1 ∫_0^x y dy dx = ∫_1^2 1/x dx"),
    ([], r"\int_0^1 (\sum_{i=1}^n x) dx = \int_{-\infty}^0 tdt", "∫_0^1 ∑_{i=1}^n x dx = ∫_{-∞}^0 t dt"),
    ([], r"\frac{\partial}{\partial y} (x y) = \frac{d}{m}", "d/dy x y = d/m"),
    ([], r"\frac{d^2}{dt^2} e^t \Big|_{t=0} = 1", "(d²/dt² e^t)|_{t=0} = 1"),
    (FUNCTION, r"f''(2x) = \frac{d f(x)}{dx} + f(x)^2", "f''(2x) = f'(x) + f(x)²"),
    # Vectors
    (VECTORS, r"x^\top y + x \cdot y = 2 \langle x, y \rangle + x^T y", "⟨x, y⟩ + ⟨x, y⟩ = 2 ⟨x, y⟩ + ⟨x, y⟩"),
    (VECTORS, r"\lVert x \rVert_1 \ge \|y\|_\infty", "∑_{k=1}^d |x_k| ≥ max_{1 ≤ k ≤ d} |y_k|"),
    (VECTORS, r"\left\|x - y/2\right\|^2_2 = ||x||^2 + \sum_i y_i", "‖x - y/2‖² = ‖x‖² + ∑_{i=1}^d y_i"),
    (VECTORS, r"\sup_{\|w\| \le 1} w \cdot x - \|w\| = 0", "sup_{‖w‖ ≤ 1} (⟨w, x⟩ - ‖w‖) = 0"),
    # Probability
    (RANDOM, r"\Pr[X > t] = \mathbb{E}\mathbf{1}_{\{X > t\}}", "ℙ(X > t) = E[1[X > t]]"),
    (RANDOM, r"\mathbb{E} X^2 \mathbb{E} Y = \operatorname{Var}[X]", "E[X²] E[Y] = Var(X)"),
    (["X ~ N(0, 1)"], "P(X > 1, X < 2) <= E[X]^2", "ℙ(X > 1 and X < 2) ≤ (E[X])²"),
    (RANDOM, r"\mathbb{P}(\{X > 0\} \cup \{Y > 0\}) \ge X", "ℙ(X > 0 or Y > 0) ≥ X a.s."),
    (LAWS + FUNCTION, r"D_{KL}(Q || P) \ge \mathbb{E}_{h \sim Q} f(h) - f(h)^2", "KL(Q ‖ P) ≥ E_{h ∼ Q}[f(h) - f(h)²]"),
]


@pytest.mark.parametrize(("givens", "claim", "reading"), NOTATION, ids=[case[1] for case in NOTATION])
def test_reading(givens, claim, reading):
    assert text(read_claim(claim, givens).goal) == reading


def test_nothing_is_evaluated():
    x = Var("x", REAL)
    term = read_formula(r"x/x + \sqrt{x}^2 - 0 \cdot \log x")
    assert term == x / x + sqrt(x) ** 2 - 0 * log(x)
    assert [owed.condition for owed in obligations(term)] == [d.ne(x, 0), x >= 0, x > 0]


def test_decimals_are_exact():
    assert read_formula("0.05") == read_formula(r"\frac{1}{20}") == read_formula("5.0e-2")
    assert read_formula("2/4") == Num(2) / 4


def test_a_formula_has_plain_names_and_integer_limits():
    term = read_formula(r"\sqrt{(KL + \log(1/\delta_1))/x} + \sum_{k=1}^n k")
    assert {plain_name(x): x.sort for x in term.free} == {"KL": REAL, "delta_1": REAL, "x": REAL, "n": INT}


def test_nodes_keep_their_places():
    chain = parse(tokenize(r"a \le \frac{b}{2} + c"))
    assert [side.span.text for side in chain.args] == ["a", r"\frac{b}{2} + c"]


def test_the_labelled_claims_are_read_and_read_back():
    for line in (Path(__file__).parents[1] / "cases" / "claims" / "public.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        claim = read_claim(case["claim"], case["given"])
        assert {term.sort for term in (claim.goal, *claim.givens)} == {PROP}
        assert read_claim(latex(claim.goal), case["given"]) == claim, case["id"]
