"""What reaches a step, and what does not. No prover is needed."""

import pytest

from derive.reader.outline import ScopeTracker
from derive.reader.prose import read_passages
from derive.reader.source import read_document, read_text


def steps(source, kind="tex"):
    found = ScopeTracker("").read(read_passages(read_text(source, kind=kind))).steps
    return [step for step in found if step.assertion.role == "claim" and not step.is_definition]


def said(step):
    return [each.text for each in (*step.context.givens, *step.context.definitions)]


def block(kind, body, title=""):
    return rf"\begin{{{kind}}}{title and f'[{title}]'} {body} \end{{{kind}}}" + "\n\n"


ROOT = r"Then \[\sqrt{x^2} = x.\]"


@pytest.mark.parametrize(
    "source",
    [
        block("lemma", "Let $x > 0$ be admissible. Then $2x > x$.") + block("lemma", ROOT),
        block("example", "Let $x > 0$ be the minimiser.") + ROOT,
        block("lemma", "Nothing.") + block("proof", "Suppose $x > 0$.") + ROOT,
        block("enumerate", r"\item Suppose $x > 0$. Then $2x > x$. \item " + ROOT),
        block("enumerate", r"\item Suppose $x > 0$. Then we are done. \item " + ROOT),
        block("proof", "Case 1: $x > 0$. Then $2x > x$.\n\nCase 2. " + ROOT),
        block("proof", "Case 1: $x > 0$. Then $2x > x$.\n\nIn both cases $\\sqrt{x^2} = x$."),
        "Let $x > 0$ be optimal. Then $2x > x$.\n\n" + block("lemma", "Let $x$ be a real number. " + ROOT),
    ],
)
def test_nothing_comes_from_another_part(source):
    step = steps(source)[-1]
    assert ("x > 0" in said(step), step.context.doubts, step.context.equations) == (False, (), ())


def test_nor_from_another_item_in_markdown():
    assert said(steps("- Suppose $x > 0$. Then $2x > x$.\n- Now $$|x| = x$$", "md")[-1]) == []


def test_a_theorem_leaves_the_text_around_it_as_it_was():
    source = "Let $x > 0$.\n\n" + block("lemma", "Let $x$ be a real number. Then $|x| \\ge x$.") + ROOT
    inside, after = steps(source)
    assert ("x > 0" in said(inside), "x > 0" in said(after)) == (False, True)


@pytest.mark.parametrize(
    "proof",
    [
        block("proof", ROOT, r"Proof of Theorem~\ref{main}"),
        block("proof", ROOT, "Proof of Theorem 1"),
        block("proof", ROOT, r"Proof of \hyperref[main]{the theorem}"),
        r"\subsection{Proof of \cref{main}}" + ROOT,
        r"\subsection{Proof of \cref{main}}" + block("proof", ROOT),
        r"\again*" + block("proof", ROOT),
    ],
)
def test_a_far_proof_has_the_hypotheses_of_its_theorem(proof):
    theorem = r"\begin{restatable}{theorem}{again}\label{main} Let $x > 0$. Then $|x| = x$. \end{restatable}"
    source = r"\section{A}" + theorem + block("lemma", "Let $x < 0$. Then $|x| = -x$.") + r"\section{B}" + proof
    step = steps(source)[-1]
    assert (said(step), step.place, step.is_last_chain) == (["x > 0"], "proof", True)
    assert [each.conclusion for each in step.proves] == ["|x| = x"]
    assert "|x| = x" not in [each.conclusion for each in step.context.results]


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("", "abc"),
        (r"Under Assumption~\ref{b},", "b"),
        (r"Suppose Assumptions \ref{a}--\ref{b} hold.", "ab"),
        ("Under Assumptions 1 and 3,", "ac"),
    ],
)
def test_a_theorem_has_the_assumptions_that_it_names(opening, expected):
    assumed = "".join(block("assumption", rf"\label{{{x}}} We have ${x} > 1$.") for x in "abc")
    source = r"\section{A}" + assumed + r"\section{B}" + block("theorem", opening + r" Then \[abc > 1.\]")
    assert said(steps(source)[-1]) == [f"{x} > 1" for x in expected]


def test_a_hypothesis_of_one_claim_is_none_in_the_proof_of_all():
    claims = "If $x > 0$, then $|x| = x$. If $x < 0$, then $|x| = -x$."
    step = steps(block("lemma", claims) + block("proof", ROOT))[-1]
    assert (said(step), {each.quote for each in step.context.doubts}) == ([], {"x > 0", "x < 0"})


def test_a_conclusion_in_words_is_no_hypothesis_of_its_proof():
    source = block("lemma", "Let $g$ be a function. Then $g$ is convex.") + block(
        "proof", r"So \[g(1) \le g(0) + g(2).\]"
    )
    assert said(steps(source)[-1]) == [r"g \text{ function}"]


def test_an_update_rule_holds_wherever_it_was_displayed():
    box = r"\For{$t = 1, \dots, T$} \State $x_{t+1} \gets x_t - y_t$ \If{$x_t > 1$} \State $y_t = 0$ \EndIf \EndFor"
    source = r"\section{A}" + block("algorithm", box) + r"\section{B}" + block("lemma", r"Then \[x_{s+1} \le x_s.\]")
    (step,) = steps(source)
    assert (said(step), step.context.doubts[0].quote) == (["x_{t+1} = x_t - y_t"], "$y_t = 0$")


def test_an_equation_goes_with_the_hypotheses_that_it_had():
    step = steps(r"For $t > 0$ we get \[|t| = t.\]" + "\nSo much.\n\n" + r"In general \[2|t| = 2t.\]")[-1]
    assert step.context.equations == ()
    assert [(each.conclusion, each.givens[0].text) for each in step.context.results] == [("|t| = t", "t > 0")]


def test_a_lemma_is_a_quantified_fact():
    lemma = block("lemma", r"\label{one} Let $f$ be convex and $c > 0$. Then \[f(x) \le c.\]")
    (result,) = steps(lemma + block("theorem", r"By \ref{one}, \[g(y) \le 2.\]"))[-1].context.results
    assert (result.is_cited, result.general, result.steps, result.labels) == (True, {"f", "c", "x"}, (1,), ("one",))
    assert [each.text for each in result.givens] == [r"f \text{ convex}", "c > 0"]


def test_a_lemma_that_comes_later_is_offered_only_if_cited():
    lemma = block("lemma", r"\label{one} Then \[f(x) \le 1.\]")
    assert steps(r"So \[f(y) \le 2.\]" + lemma)[0].context.results == ()
    assert [each.steps for each in steps(r"By \ref{one}, \[f(y) \le 2.\]" + lemma)[0].context.results] == [()]


@pytest.mark.parametrize(
    ("chain", "words"),
    [
        (r"a \overset{(i)}{\le} b \overset{(ii)}{\le} c", r"where (i) is clear and (ii) follows from \eqref{e}."),
        (r"a \le b \le c", r"where the first inequality is clear, and the last one uses \eqref{e}."),
        (r"a = b \le c", r"where we used (7) in the second step."),
        (r"a &\le b \\ &\le c \tag{by \eqref{e}}", ""),
    ],
)
def test_a_reason_goes_to_its_own_link(chain, words):
    *_, first, second = steps(
        rf"So \[a + b \le c \label{{e}} \tag{{7}}\] Then \begin{{align}}{chain}\end{{align}} {words}"
    )
    cited = [[each.latex for each in step.context.equations if each.is_cited] for step in (first, second)]
    assert cited == [[], [r"a + b \le c"]]


@pytest.mark.parametrize(("opening", "general"), [("", {"t"}), (r"Fix $t \ge 5$.", set())])
def test_the_indices_in_which_an_equation_is_general(opening, general):
    step = steps(opening + r" Then \[a_t \le b_T.\] Hence \[a_1 \le 2 b_T.\]")[-1]
    assert step.context.equations[0].general == general


def test_what_holds_with_high_probability_is_a_premise_with_its_chance():
    source = r"With probability at least $1 - \delta$, \[X \le 1.\] So \[2X \le 2.\]"
    first, second = steps(source)
    assert first.assertion.chance == second.context.equations[0].chance == r"With probability at least $1 - \delta$"
    assert steps(r"With probability $1$, \[X \le 1.\]")[0].assertion.chance == ""


def test_an_appendix_takes_its_context_from_its_paper(tmp_path):
    body = block("assumption", "Let $c > 1$.") + block("lemma", r"\label{one} Let $x > 0$. Then $cx > x$.")
    main = r"\documentclass{article}\begin{document}" + body + r"\input{appendix}\end{document}"
    (tmp_path / "main.tex").write_text(main)
    (tmp_path / "appendix.tex").write_text(block("proof", r"We have \[(c - 1) x > 0.\]", r"Proof of \ref{one}"))
    (step,) = ScopeTracker("").read(read_passages(read_document(tmp_path / "appendix.tex"))).steps
    assert (sorted(said(step)), [each.conclusion for each in step.proves]) == (["c > 1", "x > 0"], ["cx > x"])


@pytest.mark.parametrize(
    ("words", "blocked", "free"),
    [
        (r"Let $s, t$ be permutations.", "st = ts", "s(t(1)) = s(t(1))"),
        (r"Let $g, h \in G$.", "gh = hg", "2g = g + g"),
        (r"Let $w$ be chosen after seeing $X$.", r"\mathbb{E}[wX] = w \mathbb{E}[X]", "w + w = 2w"),
        (r"Let $y$ be a function of $x$.", r"\frac{d}{dx} y = 0", r"\frac{d}{du} y = 0"),
        (r"Let $z \in \mathbb{C}$.", "|z|^2 = z^2", "(z + 1)^2 = z^2 + 2z + 1"),
        (r"Let $\|\cdot\|$ be any norm.", r"\|x\|^2 = x^\top x", r"\|x\|_2^2 = x^\top x"),
    ],
)
def test_a_remark_on_a_kind_holds_back_only_a_proof_that_needs_it(words, blocked, free):
    first, second = (steps(f"{words} Then $${claim}$$", "md")[0].context for claim in (blocked, free))
    assert (first.against_proof().quote in words, first.against_proof().line) == (True, 1)
    assert second.against_proof() is None


@pytest.mark.parametrize(
    ("statement", "claimed"),
    [
        ("The function $g$ is convex.", r"g \text{ convex}"),
        ("If $h$ is convex, then $g$ is convex.", r"g \text{ convex}"),
        ("Let $h$ be convex. Then $g(0) = 0$. Moreover, $g$ is convex.", r"g \text{ convex}"),
        (r"Let $h$ be convex. Then $u \in [0, 1]$.", r"u \in [0, 1]"),
    ],
)
def test_a_proof_does_not_have_what_its_theorem_claims_in_words(statement, claimed):
    step = steps(block("lemma", statement) + block("proof", r"We have \[2 g(u) \le g(0) + g(2u).\]"))[-1]
    assert claimed not in said(step)


def test_but_it_has_what_is_said_before_the_claim():
    source = block("lemma", "The function $g$ is convex. Then $g(1) > 0$.")
    assert r"g \text{ convex}" in said(steps(source + block("proof", r"So \[2 g(u) \le g(0) + g(2u).\]"))[-1])
