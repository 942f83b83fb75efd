"""What is let through must compile, and must not be able to do anything but typeset."""

import random

import pytest

from derive.output.latex.vetting import is_harmless
from derive.output.notes.files import compile_latex
from derive.output.notes.tex import notes_latex
from derive.report import FileReport, Formula, StepReport, TheoremReport


@pytest.mark.parametrize(
    "latex",
    [
        r"\input{a}",
        r"\text{\input a}",
        "^^5cinput a",
        r"x} \def\a{",
        "$ x",
        "a % b",
        r"\begin{filecontents}",
        r"\frac{a}",
    ],
)
def test_refused(latex):
    assert not is_harmless(latex)


@pytest.mark.tex
def test_any_jumble_that_passes_compiles(tmp_path):
    vocabulary = r"""x 1 ^ _ ' { } { } \left( \right) \frac \sqrt [ ] \hat \mathbb \operatorname \text{a} \sum & \\ \,
        \begin{cases} \end{cases} \big | \middle| \alpha \overset α * , + \le \bmod \colon \dots \{ \boldsymbol"""
    generator, parts = random.Random(0), vocabulary.split()
    jumbles = (" ".join(generator.choices(parts, k=generator.randrange(2, 7))) for _ in range(2000))
    steps = [StepReport(k, k, k, Formula(each, each), "open") for k, each in enumerate(filter(is_harmless, jumbles))]
    assert len(steps) > 100
    section = TheoremReport("Jumbles", 1, Formula("", ""), "open", steps=tuple(steps))
    (tmp_path / "a.tex").write_text(notes_latex(FileReport("a.md", "A", (section,), document=True)))
    assert compile_latex(tmp_path / "a.tex")[0].startswith(b"%PDF")
