"""What is not understood is an atom: it stops nothing, and nothing is assumed of it."""

import pytest
from proved_links import atoms, is_proved

from derive.reader import ReadError, read_claim, read_link

SQUARE = r"A, B \in \mathbb{R}^{n \times n}"


@pytest.mark.parametrize(
    ("link", "found"),
    [
        (r"2 \limsup_n a_n + b = c", [r"\limsup_n a_n"]),
        (r"c = a + u \otimes v - b", [r"u \otimes v"]),
        (r"a + b \foo c = 1", [r"a + b \foo c"]),
        (r"a + 2 \foo{b} = 1", [r"\foo{b}"]),
        (r"\log(1 + \limsup_n a_n) = a", [r"\limsup_n a_n"]),
        (r"- \limsup_n a_n + b_n = c", [r"- \limsup_n a_n + b_n"]),
        (r"\sup f(x) - \sup g(x) = c", [r"\sup f(x)", r"\sup g(x)"]),
        (r"a + \foo{|b + c|} - |d + \foo| = 1", [r"\foo{|b + c|}", r"|d + \foo|"]),
        (r"1 + 3 + \dots = a", [r"1 + 3 + \dots"]),
    ],
)
def test_an_atom_reaches_as_far_as_it_may(link, found):
    assert atoms(link) == set(found)


@pytest.mark.parametrize(
    ("link", "givens", "definitions"),
    [
        (r"2 (\limsup_n a_n + 1) = 2 + 2\limsup_n  a_n", [], []),
        (r"\foo \left( x \right) + 1 > \foo(x)", [], []),
        (r"\sum_{i=1}^n 2 \foo_i = 2 \sum_{i=1}^n \foo_i", [], []),
        (r"\sum_{i=1}^n \limsup_m a_{m,i} = \sum_{j=1}^n \limsup_m a_{m,j}", [], []),
        (r"\limsup_m x_{t+1}^m \ge 0", [r"\limsup_m x_i^m \ge 1", r"t \ge 1"], []),
        (r"Z_{n+1} = 2 \limsup_m a_{m,n+1}", [], [r"Z_i = 2 \limsup_m a_{m,i}"]),
        (r"x \le 2", [r"x \le \foo{y}", r"\foo{y} \le 2"], []),
        (r"\|A^{\foo}\|_{\heartsuit} \ge 0", [], []),
        (r"\|x - \limsup_n y_n\|^2 = \|x\|^2 - 2 \langle x, \limsup_n y_n \rangle + \|\limsup_n y_n\|^2", [], []),
        (r"E[X + \foo{X}] = E[X] + E[\foo{X}]", [], []),
    ],
)
def test_an_atom_stops_nothing(link, givens, definitions):
    assert is_proved(link, givens, definitions)


@pytest.mark.parametrize(
    ("link", "givens", "definitions"),
    [
        (r"\sum_{i=1}^n \foo = n \foo", [], []),
        (r"\sum_{i=1}^n \limsup_m a_{m,i} = n \limsup_m a_{m,i}", [], []),
        (r"\int_0^1 \limsup_m g_m(x') \, dx' = \limsup_m g_m(x')", [], []),
        (r"\int_0^1 \limsup_m g_m(\hat x) \, d\hat x = \limsup_m g_m(\hat x)", [], []),
        (r"\int_0^1 \limsup_m y^m \, dx = \limsup_m y^m", [], ["y = x^2"]),
        (r"\int_0^1 f \, dx = f", [r"f \text{ function}"], []),
        (r"\frac{d}{dx} (x + \limsup_m x^m) = 1", [], []),
        (r"E[\limsup_m X_m] = \limsup_m X_m", [], []),
        (r"E[\foo] = \foo", [], []),
        (r"(\foo)(\baz) = (\baz)(\foo)", [], []),
        (r"(\foo + \baz)(\foo - \baz) = (\foo)^2 - (\baz)^2", [], []),
        (r"(\foo)^2 \ge 0", [], []),
        (r"(x^{\dagger})^2 \ge 0", [], []),
        (r"(u \otimes v)(v \otimes u) = (v \otimes u)(u \otimes v)", [], []),
        (r"-\limsup_n a_n + b_n = -(\limsup_n a_n + b_n)", [], []),
        (r"\foo(x + y) = \foo(x) + \foo(y)", [], []),
        ("A B = B A", [], [r"A = \begin{pmatrix} \ddots \end{pmatrix}"]),
        (r"f g = g f", [r"f \text{ function}", r"g \text{ function}"], []),
        (r"a = b", ["a = O(1)", "b = O(1)"], []),
        (r"a = b", [r"a = \pm 1", r"b = \pm 1"], []),
        (r"a = b", [r"a = \dots", r"b = \dots"], []),
        *((link, [SQUARE], []) for link in ["e^A e^B = e^B e^A", "f(A) B = B f(A)", "f(A) f(B) = f(B) f(A)"]),
        (r"\left(\sum_{i=1}^n f_i(A)\right) f(B) = f(B) \sum_{i=1}^n f_i(A)", [SQUARE], []),
    ],
)
def test_nothing_is_assumed_of_an_atom(link, givens, definitions):
    assert not is_proved(link, givens, definitions)


@pytest.mark.parametrize(
    "link", [r"a = \foo{b \lesssim c}", r"a = \foo + O(n)", r"a = \foo \pm 1", "a = = b", r"a = \mathbb{E}_"]
)
def test_what_has_no_one_value_stays_unread(link):
    with pytest.raises(ReadError):
        read_link(link)


@pytest.mark.parametrize("link", [r"a = \text{^}", r"a = \text{_ b}"])
def test_a_script_sign_among_words_is_part_of_an_atom(link):
    assert len(atoms(link)) == 1


def test_a_typed_claim_has_no_atoms():
    with pytest.raises(ReadError, match="unknown command"):
        read_claim(r"\foo = \foo")
