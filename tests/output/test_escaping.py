import pytest

from derive.output.latex.escaping import ascii_math, escape, without_glyph


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        (r"\input{x} 50% & $5 #1", r"\textbackslash{}input\{x\} 50\% \& \$5 \#1"),
        ("Erdős", r"Erd\H{o}s"),
        ("Ce\u0301sa\u0300ro", r"C\'{e}s\`{a}ro"),
        ("x² ≤ ℝ", r"x\textsuperscript{2} \ensuremath{\le} \ensuremath{\mathbb{R}}"),
        ("μ\u0302", r"\ensuremath{\hat{\ensuremath{\mu}}}"),
        ("--all", r"-\mbox{}-all"),
        ("one\n\ntwo", "one  two"),
    ],
)
def test_text_stays_text(text, latex):
    assert escape(text) == latex


def test_a_character_without_a_glyph_is_kept_as_its_code_point():
    assert without_glyph(escape("泛化 Ж 한 Ж 🙂")) == ["Ж", "한", "🙂"]


def test_a_formula_keeps_its_commands():
    assert ascii_math(r"\frac{δ_1}{2} % \% é") == r"\frac{\ensuremath{\delta}_1}{2} \% \% {\text{\'{e}}}"
