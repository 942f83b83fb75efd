import pytest

from derive.reader.prose import Passage, Weight, read_passages
from derive.reader.source import read_text


def passages(source):
    return [item for item in read_passages(read_text(source, kind="md")) if isinstance(item, Passage)]


def hypotheses(source):
    return {each.text: each for passage in passages(source) for each in passage.hypotheses}


def claims(source):
    return [each.latex for passage in passages(source) for each in passage.assertions if each.role == "claim"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Let $f$ be convex.", [r"f \text{ convex}"]),
        ("Let $n$ be a positive integer.", [r"n \in \mathbb{Z}", "n > 0"]),
        ("Let $a$, $b$ and $c$ be non-negative.", [r"a \ge 0", r"b \ge 0", r"c \ge 0"]),
        (
            r"Suppose $X_1, \ldots, X_n$ are i.i.d. with mean $m$.",
            [r"X_1, \dots, X_n \text{ i.i.d.}", r"\mathbb{E}[X_i] = m"],
        ),
        ("Let $X$ and $Y$ be independent random variables.", [r"X, Y \text{ independent}", r"Y \text{ random}"]),
        ("Let $g$ be an $L$-Lipschitz function.", [r"g \text{ is } L\text{-Lipschitz}"]),
        (r"Take a symmetric matrix $A$.", [r"A \text{ symmetric}"]),
        (r"Let $A$ be an $m \times n$ matrix.", [r"A \in \mathbb{R}^{m \times n}"]),
        (r"Let $U$ be a random variable taking values in $[0, 1]$.", [r"U \in [0, 1]"]),
        (r"Then $$x^2 \le x$$ where $0<x<1$.", ["0<x<1"]),
        (r"Let $T \sim \mathrm{Exp}(r)$.", ["r > 0"]),
    ],
)
def test_words_become_givens(source, expected):
    assert set(expected) <= set(hypotheses(source))


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("Suppose $f$ is not convex.", "convex"),
        ("Let $f$ be strongly convex.", "convex"),
        ("Let $C$ be a convex set.", "convex"),
        ("Let $X$ and $Y$ be random variables, not necessarily independent.", "independent"),
        ("Let $u$ and $v$ be linearly independent vectors.", "independent"),
        ("Let $X$ and $Y$ be independent given $Z$.", "independent"),
        ("Let $A$ be a positive definite matrix.", "> 0"),
        ("Suppose that $a_j = 0$ for some $j$.", "a_j"),
    ],
)
def test_words_that_say_something_else_give_no_hypothesis(source, word):
    assert not any(word in text for text in hypotheses(source))


def test_the_last_cue_gives_the_part():
    source = r"If $x > 1$, then $x^2 > x$. If $y > 0$, $|y| = y$. Put $z = x + y$, so that we have $2z = 2x + 2y$."
    assert claims(source) == ["x^2 > x", "|y| = y", "2z = 2x + 2y"]
    found = hypotheses(source)
    assert (found["x > 1"].reach, found["z = x + y"].kind) == ("sentence", "definition")


def test_unknown_words_are_doubts_and_harmless_ones_are_not():
    def weights(source):
        return [doubt.weight for passage in passages(source) for doubt in passage.doubts]

    assert weights("Let $n$ be the sample size.") == []
    assert weights("Let $h$ be admissible.") == [Weight.FAIR]
    assert weights("Let $w$ be the minimiser.") == [Weight.STRONG]
