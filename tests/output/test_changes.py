import random
import re

import pytest

from derive.output.latex.changes import marked
from derive.output.latex.typesetting import Compared, math
from derive.output.latex.vetting import is_harmless
from derive.report import Formula


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (r"e^{-2 n t^2}", r"«2» e^{-2 n t^2}"),
        (r"e^{-2 n t^2}", r"e^{-«8» n t^2}"),
        (r"x_i + y^2", r"«x_j» + «y^3»"),
        (r"a = b", r"a «\ge» b"),
        (r"\sqrt{\frac{\log \frac{1}{d}}{n}}", r"\sqrt{\frac{\log \frac{«2»}{d}}{n}}"),
        (r"\exp(a + b)", r"\exp\left(a + «\frac{b}{2}»\right)"),
        (r"\sum_{i=1}^{n} a_i", r"\sum_{i=«0»}^{n} a_i"),
        (r"\hat x + \mathbb{E}[X]", r"«\hat y» + «\mathbb{P}»[X]"),
        (r"x \in [0, 1)", r"x \in [0, «2»)"),
        (r"\begin{cases} 1 & a \\ 0 & b \end{cases}", r"«\begin{cases} 1 & a \\ 2 & b \end{cases}»"),
        (r"a + b", r"a+b"),
        (r"a}", r"b"),
    ],
)
def test_the_smallest_whole_part_is_marked(before, after):
    assert marked(before, re.sub("[«»]", "", after), "«{}»".format)[1] == after


def test_a_mark_leaves_a_formula_well_formed():
    words = r"a b 12 + ^ _ ' { } ( ) [ ] \, \frac \sqrt \hat \left( \right) \middle| \sum \mathbf \big( \text{a}"
    chance = random.Random(1)
    jumbles = (" ".join(chance.choices(words.split(), k=chance.randint(2, 7))) for _ in range(20000))
    formulas = list(filter(is_harmless, jumbles))
    results = [marked(*chance.sample(formulas, 2), r"\overline{{{}}}".format)[1] for _ in range(3000)]
    assert sum(r"\overline" in result for result in results) > 1500
    assert [result for result in results if not is_harmless(result)] == []


def test_a_mark_goes_on_across_a_break():
    long = " + ".join(f"x_{{{k}}}" for k in range(30))
    parts = math(Compared(Formula(f"y = {long}", ""), Formula("y = 0", ""))).split(r"\brk")
    assert len(parts) > 2 and parts[0].startswith(r"y = \changed{x_{0}")
    assert all(part.count(r"\changed{") == 1 and part.count("{") == part.count("}") for part in parts)
