import re
from pathlib import Path

import pytest

from derive.checker.claims.answering import answer_text
from derive.checker.documents import PRELOAD, check_document
from derive.checker.documents.context.hypothesis_slicing import refuted_apart
from derive.checker.documents.weighing import Weighing
from derive.reader import read_claim
from derive.reader.source import read_text
from derive.workers.cache import Cache
from derive.workers.pool import Pool

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def pool():
    with Pool(1, 120, PRELOAD) as workers:
        yield workers


def steps(report):
    return [step for part in report.theorems for step in part.steps if step.verdict != "assumed"]


@pytest.fixture
def check(pool):
    return lambda source, kind="md": check_document(read_text(source, kind=kind), pool)


@pytest.fixture
def verdicts(check):
    return lambda *args: [step.verdict for step in steps(check(*args))]


def test_a_verdict_lists_the_hypotheses_that_it_used(check):
    (step,) = steps(check(r"Let $x > 1$ and $y > x - 9$. Then $$x^2 \ge x.$$"))
    assert (step.verdict, [given.text for given in step.given]) == ("proved", ["x > 1"])


def test_an_error_has_a_counterexample_and_a_proved_repair(check):
    (finding,) = check("Expanding, $$(a-b)^2 = a^2 + 2ab + b^2.$$").findings
    assert (finding.severity, finding.code) == ("error", "false-step")
    assert finding.counterexample.left != finding.counterexample.right
    assert "-" in finding.repaired.text.split("=")[1] or "a + b" in finding.repaired.text


def test_a_hypothesis_holds_in_the_proof_and_not_in_the_next_theorem(verdicts):
    source = r"""
        \begin{lemma} Let $x \ge 0$. \end{lemma}
        \begin{proof} We have \[ |x| = x. \] \end{proof}
        \begin{lemma} Let $x$ be a real number. Then \[ |x| = x. \] \end{lemma}
    """
    assert verdicts(source, "tex") == ["proved", "refuted"]


def test_a_hypothesis_of_another_section_proves_nothing_but_may_excuse(verdicts):
    assert verdicts("# One\n\nLet $x > 1$.\n\n# Two\n\nThen $$x^2 > x.$$") == ["open"]


def test_a_fault_in_judging_one_step_costs_that_step_alone(check, monkeypatch):
    monkeypatch.setattr(Weighing, "verdict", lambda *_: [][0])
    first, second = steps(check("Expanding, $$(a + b)^2 = a^2 - 2ab + b^2.$$ Also $$c + c = 2c.$$"))
    assert (first.verdict, second.verdict) == ("open", "proved")
    assert "failed with IndexError" in first.message


def test_an_atom_without_a_name_is_no_fault(check):
    region = r"\int_{\mathcal{X}} f(x) "
    report = check(rf"We have $$a = {region} \, dx = {region} \log 1 \, dx + 2 {region} \, dx = a.$$")
    assert not any("failed" in (step.message or "") for step in steps(report))


def test_cases_do_not_mix(verdicts):
    source = "If $x > 0$, then $|x| = x$. If $x < 0$, then $|x| = -x$, and so $|x| + x = 1$."
    assert verdicts(source)[:2] == ["proved", "proved"]
    assert verdicts(source)[2] != "proved"


def test_nothing_follows_from_an_error(verdicts):
    source = "Let $a, b > 0$. Then $$(a+b)^2 = a^2 - 2ab + b^2.$$ Hence $$2(a+b)^2 = 2a^2 - 4ab + 2b^2.$$"
    assert verdicts(source) == ["refuted", "open"]


def test_a_step_says_that_it_rests_on_an_open_one(check):
    first, second = steps(check("The forces balance: $$3u + v = w - 1.$$\n\nHence $$6u + 2v + 2 = 2w.$$"))
    assert (first.verdict, second.verdict, second.rests_on) == ("open", "proved", ("line 1",))


def test_a_proof_does_not_use_its_own_theorem(verdicts):
    source = r"""
        \begin{theorem} The roots obey \[ 2r + 2s = 6. \] \end{theorem}
        \begin{proof} Clearly \[ r + s = 3. \] \end{proof}
    """
    assert verdicts(source, "tex") == ["open", "open"]


@pytest.mark.parametrize(
    "source",
    [
        "Let $x > 1$ and $x < 0$. Then $$x + 1 = x^2.$$",
        "Let $f$ be a function, and let $x$ be a point with $f(x) = 0$. Then $$f(y) + 1 = 1.$$",
    ],
)
def test_not_proved(verdicts, source):
    assert verdicts(source) == ["open"]


@pytest.mark.parametrize(
    "source",
    [
        "Let $x$ be a real number. We solve $$x^2 + 2 = 3x.$$",
        "Setting the derivative to zero gives $$2x - 4 = 0.$$",
        "Let $P$ be a projection matrix. Then $$P^2 = P.$$",
        r"Then $$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - n \bar x^2.$$",
        r"The two are independent. Hence $$\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y].$$",
        r"Let $x > 0$. Then $$x + 1 \le x,$$ a contradiction.",
        r"Let $x \in [0, 1]$. At the top we have $$\frac{d}{dx} (x - x^2) = 1 - 2x = 0.$$",
        r"Suppose it holds for all $k \le n - 1$. Now we turn to step $k = n$.",
        "The loop then does $$t = t + 1.$$",
        r"Suppose, for a contradiction, that $x > 1$ is feasible. We go on. Then $$x^2 \le x.$$",
        "It is tempting to write $$(a+b)^2 = a^2 + b^2.$$",
        r"We get $$\frac{2}{3} = 0.67.$$",
        r"Let $\sigma$ be the scale. Then $$\sqrt{\sigma^2} = \sigma.$$",
        r"Let $x$ be real. For $x$ large enough, we have $$x^2 \ge 100 x.$$",
        r"We have $$\log 1000 = 3.$$",
        r"Let $n > 1$. Then $$\log (2^n) = n.$$",
        r"Angles are in degrees, so $$\sin(30) = \frac12.$$",
        r"Let $h > 0$. Dropping the second-order term, $$(x + h)^2 = x^2 + 2xh.$$",
        r"Let $r > 0$. Comparing coefficients, $$2a + b = 2a - b.$$",
        r"Let $t > 0$. In the steady state we have $$x_{t+1} - x_t = x_t - x_{t+1}.$$",
        r"Let $v$ be a real number. By symmetry, $$f(v) + f(-v) = 2 f(v).$$",
        r"Let $y$ be the label and $z$ the score. Then $$(1 - yz)^2 = (y - z)^2.$$",
        r"Let $u, v \in \mathbb{R}^d$ lie on the sphere. Then $$\|u - v\|^2 = 2 - 2 \langle u, v\rangle.$$",
        r"For each $k$ we get $$k^2 \ge k.$$",
        r"Let $\epsilon > 0$ be the accuracy. Then $$\epsilon^2 + \epsilon \le 2 \epsilon.$$",
        r"We get $$0,5 + 0,5 = 1.$$",
        r"Let $x > 0$. We write brackets for the integer part. Then $$[x + 1/2] + [x] = [2x].$$",
        r"Let $a, b$ be real. The step function obeys $$\theta(a - b) + \theta(b - a) = 1.$$",
        r"Let $f$ be a function. If $f(u) > 0$, then the total is positive. So $f(u) = 0$ everywhere.",
        r"Let $n > 2$, and let $N$ be the number of pairs. Then $$\mathrm{Var}(N) = \frac{n - 2}{n - 1}.$$",
        r"The terms look alike, so $$\sum_{i=1}^n \mathbb{E}[Y_i^2 + 1] = n + n \mathbb{E}[Y_i^2].$$",
        r"Hence $$\mathbb{E}[I[A]^2 + 1] = \mathbb{E}[I[A]] + 1.$$",
        r"So we have $c = \chi_9^2(0.9) = 4.17$ and $d = \chi_9^2(0.1) = 14.68$.",
        "Let $a, b, c$ be the sides of a right triangle. Then $$a^2 + b^2 = c^2.$$",
        r"The fit gives three equations $$\begin{aligned} 5 = a + b \\ 7 = a + 2b \\ 11 = a + 3b \end{aligned}$$",
        r"Let $m = 2k + 1$ and $A \in \mathbb{R}^{m \times m}$. The solution $u$ satisfies $A u = b$.",
    ],
)
def test_no_false_alarm(verdicts, source):
    assert "refuted" not in verdicts(source)


def test_a_flipped_sign_outweighs_an_unread_description(verdicts):
    assert verdicts("Let $w$ be the minimiser. Then $$(w - 1)^2 = w^2 + 2w + 1.$$") == ["refuted"]


def test_a_slip_in_solving_a_system_is_still_found(verdicts):
    system = r"Suppose that $$\begin{aligned} a + b = 5 \\ a + 2b = 7 \end{aligned}$$"
    assert verdicts(system + " Subtracting the equations gives $$2b - b = 7 + 5.$$") == ["refuted"]
    chain = r"Let $a, b$ be real. The equations give $$2a = (b - 1)^2 = b^2 + 2b + 1.$$"
    assert verdicts(chain) == ["open", "refuted"]


def test_an_excuse_reaches_no_further_than_it_must(verdicts):
    assert verdicts(r"Let $a, b > 0$. Then $$\log (ab) = \log a - \log b.$$") == ["refuted"]
    assert verdicts(r"Let $a, b > 0$. Dropping a term, $$a + b \le a.$$") == ["refuted"]


def test_comments(verdicts):
    wrong = "Then \\[ (a+b)^2 = a^2 - 2ab + b^2. \\]\n"
    assert verdicts("% derive: ignore\n" + wrong + wrong, "tex") == ["refuted"]
    assert verdicts("% derive: given a = 0\n" + wrong, "tex") == ["proved"]
    assert verdicts("Let $n > 0$. It exceeds its root.\n% derive: claim n \\ge \\sqrt{n}\n", "tex") == ["refuted"]


def test_a_variable_that_has_left_its_expectation(check):
    report = check(r"We bound $\mathbb{E}_Q g(z)$. Consider $$\sup_Q g(z) - KL(Q \| P) \le 1.$$")
    assert "escaped-variable" in [finding.code for finding in report.findings]


def test_the_walk_through(check):
    before, after, *_ = re.findall(r"```markdown\n(.*?)```", (ROOT / "docs/documents.md").read_text("utf-8"), re.S)
    assert [(step.line, step.verdict) for step in steps(check(before))] == [(7, "proved"), (8, "refuted"), (16, "open")]
    assert [(step.line, step.verdict) for step in steps(check(after))] == [(6, "proved"), (9, "refuted")]


@pytest.mark.parametrize(
    "huge", ["10^{10^{10}}", "(10^9)!", r"\binom{10^{10}}{10^9}", "(1 + x)^{10^9}", r"\sum_{i=1}^{10^{12}} i"]
)
def test_what_is_too_large_costs_only_its_step(check, huge):
    report = check(f"Clearly $${huge} = x + 1$$ and $$1 + 1 = 2.$$")
    assert [step.verdict for step in steps(report)] == ["unread", "proved"]
    assert [finding.code for finding in report.findings] == ["size-limit"]


def test_a_product_too_long_to_multiply_out(check):
    product = "".join(f"(a_{{{k}}} + b_{{{k}}})" for k in range(25))
    (finding,) = check(f"Clearly $${product} \\ge 0.$$").findings
    assert (finding.code, "100,000 terms" in finding.message) == ("size-limit", True)


def test_a_claim_that_is_too_large_gets_one_round_and_then_a_refusal():
    assert answer_text("10^{10^{10}} > 0", [])[0].verdict == "proved"
    refused = answer_text(r"\sin(10^{10^{10}}) \le 1/2", [])[0]
    assert (refused.verdict, refused.message) == ("unread", "a number may have at most 100,000 digits")


@pytest.mark.parametrize(
    ("link", "verdict", "cites"),
    [
        (r"\mathrm{tr}(A^{-1} A) = n", "proved", []),
        (r"\mathrm{tr}(A^{-1} A) = -n", "refuted", []),
        (r"\det(A^\top) = \det(A)", "proved", ["the determinant of the transpose"]),
    ],
)
def test_a_verdict_owns_up_to_a_cited_theorem(check, link, verdict, cites):
    (step,) = steps(check(rf"Let $A$ be an invertible $n \times n$ matrix. Then $${link}.$$"))
    assert (step.verdict, list(step.cites)) == (verdict, cites)


def test_so_does_a_claim():
    answer, _ = answer_text(r"\det(A^\top) = \det(A)", [r"A \in \mathbb{R}^{n \times n}"])
    assert (answer.verdict, answer.assumes) == ("proved", ("the determinant of the transpose",))


def test_a_claim_does_not_take_an_inverse_for_granted():
    answer, _ = answer_text(r"\mathrm{tr}(A^{-1} A) = n", [r"A \in \mathbb{R}^{n \times n}"])
    assert answer.verdict == "refuted"
    assert answer.counterexample.undefined.text == "A⁻¹"


@pytest.mark.parametrize(
    ("source", "repair"),
    [
        (r"Let $a, b > 0$ and put $h = b/a$. Then $$\frac{a}{h} + b h = a + b.$$", "true with h defined as a/b"),
        (r"Expanding, $$(x + y)^2 = x^2 - 2xy + y^2.$$", "true with the opposite sign on 2x y"),
        (r"Let $x, y$ be real numbers. Then $$(x + y)^2 = x^2 + 2xy + x^2.$$", "true with y for x"),
    ],
)
def test_a_repair_names_the_one_thing_to_change(check, source, repair):
    assert [finding.repair for finding in check(source).findings] == [repair]


@pytest.mark.parametrize(
    ("source", "codes"),
    [
        (r"Let $A \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^m$. Define $$y = A x.$$", ["shape-mismatch"]),
        (r"Let $A \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$. Define $$y = A x.$$", []),
        (r"Define $$s = b_i \sum_{i=1}^n a_i.$$", ["escaped-variable"]),
        (r"Hence $$E[\mathbf{x}] - c \le \sum_{t=1}^T a_t.$$", ["shape-mismatch"]),
        (r"Hence $$\mathbf{x} \le c.$$", []),
        (r"Hence $$\sup_{|w| \le B_w} w v \le 1 + B_w v.$$", []),
        (r"With a uniform index, $$E_i [a_i] = \frac{1}{n} \sum_{i=1}^n a_i.$$", []),
    ],
)
def test_notation_findings(check, source, codes):
    assert [finding.code for finding in check(source).findings] == codes


@pytest.mark.parametrize(
    ("given", "is_refuted"),
    [
        (r"X \sim \mathrm{Poisson}(a)", True),
        (r"b^2 = a", True),
        (r"X \text{ random}, \mathbb{E}[X^2] + a^2 = 0", False),
        (r"X \sim \mathrm{Poisson}(a + 1), \mathbb{E}[X] = 1", False),
    ],
)
def test_a_hypothesis_about_another_unknown_is_met_apart(given, is_refuted):
    assert (refuted_apart(read_claim("(a + 1)^2 = a^2 + 1", [given]), 0.05) is not None) == is_refuted


def test_the_questions_do_not_depend_on_where_a_link_stands(pool):
    source = "Let $w$ be the minimiser, and $u + v = w$. Hence $$3u = v - 1,$$ so $$(w - 1)^2 = w^2 + 2w + 1.$$"
    asked = []
    workers = Cache(pool, progress=lambda _, count: asked.append(count))
    first = check_document(read_text(source), workers)
    before = max(asked)
    moved = check_document(read_text("\n\n\n" + source), workers)
    assert [step.line + 3 for step in steps(first)] == [step.line for step in steps(moved)]
    assert max(asked) == before > 2


@pytest.mark.parametrize(
    ("formula", "converse", "holds"),
    [
        (r"$$x^2 > 4 \Leftarrow x > 2$$", r"x > 2 \implies x^2 > 4", True),
        (r"$$x > 2 \Leftarrow x^2 > 4$$", r"x^2 > 4 \implies x > 2", False),
        (r"$$x < y \iff x < y + 1$$", r"x < y + 1 \implies x < y", False),
        (r"$x > 2 \iff x^2 > 4$", r"x^2 > 4 \implies x > 2", False),
        (r"$$2x = 4$$ $$\iff x = 2$$", r"x = 2 \implies 2 x = 4", True),
        (r"$$x > 0 \text{ and } y > 0 \iff xy > 0$$", r"x y > 0 \implies x > 0 \text{ and } y > 0", False),
        (r"$$x^2 = 4 \iff x = 2 \text{ or } x = -2$$", r"x = 2 \text{ or } x = -2 \implies x^2 = 4", True),
    ],
)
def test_an_arrow_is_checked_from_right_to_left(check, formula, converse, holds):
    last = steps(check(f"Let $x, y$ be real. Then {formula}"))[-1]
    assert (last.formula.latex, last.verdict == "proved") == (converse, holds)


def test_an_arrow_to_the_left_claims_neither_side(verdicts):
    assert verdicts(r"Let $x$ be real. Then $$x^2 > 4 \impliedby x > 2.$$") == ["proved"]


def test_a_defined_e_is_not_the_constant(verdicts):
    assert verdicts(r"Let $e = y - z$. Then $$e^2 \ge 1, \quad e^2 = y^2 - 2yz + z^2.$$") == ["refuted", "proved"]


def test_only_a_stated_bound_lets_an_upper_limit_be_zero(verdicts):
    claim = r"Then $$\sum_{k=0}^n k > 0.$$"
    assert verdicts(f"Let $n$ be a natural number. {claim}") == ["proved"]
    assert verdicts(rf"Let $n \ge 0$ be an integer. {claim}") != ["proved"]


@pytest.mark.parametrize(
    "source",
    [
        r"Let $A$ and $B$ be square matrices. Then $$e^A e^B = e^B e^A$$",
        r"Let $A$ and $B$ be square matrices and $C = e^A$, $D = e^B$. Then $$C D = D C$$",
        r"Let $A \in M_n$ and $B \in M_n$. Then $$AB = BA$$",
        r"Let $W$ and $V$ be matrices. Then $$\sigma(W) \sigma(V) = \sigma(V) \sigma(W)$$",
        r"Let $a$ and $b$ be vectors. Then $$a \times b = b \times a$$",
        r"For $n = 0, 1, 2, \dots$ we have $$\sum_{k=0}^n 2^k \ge 3$$",
        r"Let $\pi$ be the prior probability. Then $$\pi^2 \ge \pi$$",
        r"Let $e$ denote the error. Then $$e^2 \ge 1$$",
    ],
)
def test_what_holds_only_of_numbers_or_of_the_constants_is_not_proved(verdicts, source):
    (verdict,) = verdicts(source)
    assert verdict != "proved"


def test_a_bundled_theorem_proves_a_step_as_it_does_a_claim(check):
    givens = [r"X_1, \dots, X_n \text{ i.i.d.}", r"\mathbb{E}[X_i] = 0", r"|X_i| \le b", "b > 0", "t > 0"]
    givens += [r"\mathbb{E}[X_i^2] \le v", "v > 0"]
    bound = r"\mathbb{P}(\sum_{i=1}^n X_i \ge t) \le \exp(-\frac{t^2}{2 (n v + b t / 3)})"
    (step,) = steps(check("".join(f"<!-- derive: given {given} -->\n" for given in givens) + f"Then $${bound}$$"))
    assert (step.verdict, step.by) == ("proved", answer_text(bound, givens)[0].by)
    assert "Bernstein" in step.by
