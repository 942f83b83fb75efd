"""The marks must stand beneath the step, whatever comes before it."""

from derive.output.terminal.excerpts import underlined
from derive.report import Excerpt


def shown(line, step):
    start = line.index(step) + 1
    [pair] = underlined(Excerpt("a.md", 7, start, 7, start + len(step), (line,)))
    return pair


def test_tabs_and_wide_characters():
    assert shown("\t因此\t$a = b$", "a = b") == ("7 | 因此 $a = b$", "  |       ^^^^^")


def test_a_long_line_is_cut_around_the_step():
    source, marks = shown("word " * 100 + "$a = b$" + " word" * 100, "a = b")
    assert len(source) < 120
    assert source[marks.index("^") : len(marks)] == "a = b"


def test_a_step_over_several_lines():
    rows = list(underlined(Excerpt("a.tex", 9, 3, 10, 6, ("a = b", "  + c."))))
    assert rows == [(" 9 | a = b", "   |   ^^^"), ("10 | + c.", "   | ^^^")]
