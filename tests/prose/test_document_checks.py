import re
from pathlib import Path

import pytest

from derive.checker.documents import PRELOAD, check_document
from derive.checker.pool import Pool
from derive.reader.documents import read_text

ROOT = Path(__file__).parents[2]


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
        "Let $a, b, c$ be the sides of a right triangle. Then $$a^2 + b^2 = c^2.$$",
    ],
)
def test_no_false_alarm(verdicts, source):
    assert "refuted" not in verdicts(source)


def test_a_flipped_sign_outweighs_an_unread_description(verdicts):
    assert verdicts("Let $w$ be the minimiser. Then $$(w - 1)^2 = w^2 + 2w + 1.$$") == ["refuted"]


def test_comments(verdicts):
    wrong = "Then \\[ (a+b)^2 = a^2 - 2ab + b^2. \\]\n"
    assert verdicts("% derive: ignore\n" + wrong + wrong, "tex") == ["refuted"]
    assert verdicts("% derive: given a = 0\n" + wrong, "tex") == ["proved"]
    assert verdicts("Let $n > 0$. It exceeds its root.\n% derive: claim n \\ge \\sqrt{n}\n", "tex") == ["refuted"]


def test_a_variable_that_has_left_its_expectation(check):
    report = check(r"We bound $\mathbb{E}_Q g(z)$. Consider $$\sup_Q g(z) - KL(Q \| P) \le 1.$$")
    assert "escaped-variable" in [finding.code for finding in report.findings]


def test_the_walk_through(check):
    before, after = re.findall(r"```markdown\n(.*?)```", (ROOT / "docs/documents.md").read_text("utf-8"), re.S)
    assert [(step.line, step.verdict) for step in steps(check(before))] == [(7, "proved"), (8, "refuted"), (16, "open")]
    assert [(step.line, step.verdict) for step in steps(check(after))] == [(6, "proved"), (9, "refuted")]
