"""What the one record of the Laplace law gives."""

import pytest

import derive

GIVEN = r"X \sim \mathrm{Laplace}(\mu, b)"


@pytest.mark.parametrize(
    ("verdict", "claim"),
    [
        ("proved", r"\mathrm{Var}(X) = 2 b^2"),
        ("refuted", r"\mathrm{Var}(X) = b^2"),
        ("proved", r"b > 0"),  # and not μ < b, as for an interval
        ("refuted", r"\mu < b"),
    ],
)
def test_claims(verdict, claim):
    assert derive.prove(claim, [GIVEN], repair=False).verdict == verdict


def test_a_document_may_state_it_in_words(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(r"Let $X$ be Laplace with location $0$ and scale $1$. Then $$\mathbb{E}[X^2] = 2.$$", "utf-8")
    (theorem,) = derive.check(path, jobs=1).files[0].theorems
    assert [step.verdict for step in theorem.steps if step.verdict != "assumed"] == ["proved"]


def test_a_proof_file_may_use_it(tmp_path):
    path = tmp_path / "noise.py"
    path.write_text(
        "from derive import *\n"
        "b = positives('b')\n"
        "X = draw('X', Laplace(0, b))\n"
        "second = Theorem('Second moment', shows=Eq(E(X**2), 2 * b**2))\n",
        "utf-8",
    )
    assert [theorem.verdict for theorem in derive.check(path, jobs=1).files[0].theorems] == ["proved"]
