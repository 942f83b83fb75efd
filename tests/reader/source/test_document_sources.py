"""What counts as mathematics in a file: macros, comments, code and structure."""

import random

import pytest

from derive.errors import DeriveError
from derive.reader.source import Begin, Directive, End, Heading, Math, Problem, Prose, read_text


def links(source, kind="tex"):
    return [link.latex for math in read_text(source, kind).formulas for link in math.links]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\newcommand{\f}[2][2]{#2^#1} $\f{x} = \f[3]{y}$", "x^2 = y^3"),
        (r"\def\f#1#2{#1+#2} $\f ab = c$", "a+b = c"),
        (r"\def\a{1}\renewcommand\a{2}\providecommand{\a}{3} $x = \a$", "x = 2"),
        (
            r"\DeclareMathOperator*{\E}{\mathbb{E}}\DeclareMathOperator{\tr}{tr} $\E X = \tr A$",
            r"\mathbb{E} X = \operatorname{tr} A",
        ),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} $\abs*{x} = 1$", r"\left\lvert x \right\rvert = 1"),
        (r"\NewDocumentCommand{\f}{O{2} m}{#2^#1} $\f{x} = 1$", "x^2 = 1"),
        (r"\renewcommand{\l}{\left}\renewcommand{\r}{\right} $\l(x\r) = \lambda$", r"\left(x\right) = \lambda"),
        (r"\let\old\exp \renewcommand{\exp}{\old} $\exp x = 1$", r"\exp x = 1"),
        (r"\def\s#1{\sin#1} $\s{x} = 1$", r"\sin x = 1"),
        (r"\def\m{n+1} $\frac\m\m = x^\m$", r"\frac{n+1}{n+1} = x^n+1"),
        (r"\def\m{n+1}\def\f{\frac{a_{1}}} $\f\m = \m^2$", r"\frac{a_{1}}{n+1} = n+1^2"),
        (r"\def\sq#1{#1^2} $\sq{a+b} = c$", "a+b^2 = c"),
        (r"\def\bal#1\eal{\begin{align}#1\end{align}} \bal a &= b \eal", "a = b"),
        (r"\def\p(#1,#2){#1^#2} $\p({x},2) = 1$", "x^2 = 1"),
        (r"\def\a{1}\edef\b{\a+\a}\let\c\a\def\a{2} $\b = \c$", "1+1 = 1"),
        (r"\providecommand{\binom}[2]{#1/#2}\providecommand{\abs}[1]{|#1|} $\binom42 = \abs x$", r"\binom42 = |x|"),
        (r"\documentclass{article}\providecommand{\binom}[2]{{#1\choose#2}} $\binom42 = 6$", r"{4\choose2} = 6"),
        (r"\let\nc\newcommand \nc\a{1} \expandafter\def\csname b\endcsname{2} $\a = \b$", "1 = 2"),
        (r"\renewcommand{\frac}[2]{#2/#1} $\frac12 = 2$", "2/1 = 2"),
        (r"\newenvironment{eq}{$$}{$$} \begin{eq} a = b \end{eq}", "a = b"),
        (r"\def\g#1{(#1)}\def\h{\g} $\h{x} = 1$", "(x) = 1"),
        (r"\newcommand{\al}[1]{\begin{align}#1\end{align}} \al{a &= b}", "a = b"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a = b \ee", "a = b"),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a = b \end{eq}", "a = b"),
    ],
)
def test_macros(source, expected):
    assert links(source) == [expected]


def test_a_macro_means_what_it_meant_at_that_point():
    assert links(r"\def\a{1} $x = \a$ \def\a{2} $x = \a$") == ["x = 1", "x = 2"]


@pytest.mark.parametrize(
    ("between", "value"),
    [
        (r"{\def\K{3}}", "2"),
        (r"\textbf{\renewcommand{\K}{3}}", "2"),
        (r"\begin{quote}\renewcommand{\K}{3}\end{quote}", "2"),
        (r"\begingroup\let\K=3\endgroup", "2"),
        (r"$\def\K{3}$ \[\def\K{4}\] $$\def\K{5}$$", "2"),
        (r"\providecommand{\K}{3}", "2"),
        (r"\iffalse\def\K{3}\fi", "2"),
        (r"\iftrue\else\def\K{3}\fi", "2"),
        (r"\newif\ifa So {\atrue} \ifa\def\K{3}\fi", "2"),
        (r"\let\ifa = \iffalse \ifx\a\b\fi", "2"),
        (r"\ifx\a\b\def\K{2}\fi", "2"),
        (r"\newenvironment{e}{\def\K{3}}{} \begin{e}\end{e}", "2"),
        (r"{\gdef\K{3}}", "3"),
        (r"{{\def\K{4}\global\def\K{3}}}", "3"),
        (r"\newif\ifa\atrue \ifa\def\K{3}\else\def\K{4}\fi", "3"),
        (r"\documentclass{a}\AtBeginDocument{\def\K{3}} \def\K{4} \begin{document}", "3"),
        (r"\let\K\relax \providecommand{\K}{3}", "3"),
        (r"\renewcommand{\K}{\@firstofone{3}}", None),
        (r"\expandafter\def\expandafter\K\expandafter{\K0}", None),
        (r"\RenewDocumentCommand{\K}{s}{3}", None),
        (r"\csdef{K}{3}", None),
        (r"\renewcommand{\K}{4}\newcommand{\K}{3}", None),
        (r"\pgfmathsetmacro{\K}{1+2}", None),
        (r"\edef\K{\noexpand\a}", None),
        (r"\ifnum\value{page}>1 \def\K{3}\else\def\K{4}\fi", None),
        (r"\ifthenelse{\boolean{a}}{}{\def\K{3}}", None),
        (r"\def\set{\@bsphack\def\K{3}} \set", None),
        (r"\newenvironment{e}{\def\K{3}}{} \begin{e}", None),
    ],
)
def test_a_macro_has_the_meaning_that_tex_gives_it_or_none(between, value):
    [link] = read_text(rf"\def\K{{2}} {between} $x = \K$", "tex").formulas[-1].links
    if value is None:
        assert link.problem.message == r"the definition of \K cannot be followed"
    else:
        assert (link.latex, link.problem) == (f"x = {value}", None)


@pytest.mark.parametrize("definition", [r"\def\log{\@nameuse{lg}}", r"\inbookmarks{\def\log{lg}\def\\{x}}"])
def test_a_built_in_command_loses_its_meaning_too(definition):
    [link] = read_text(definition + r" $\log 2 = 1$", "tex").formulas[0].links
    assert (link.latex, link.problem.message) == (r"\log 2 = 1", r"the definition of \log cannot be followed")


def test_markdown_defines_macros_too():
    assert links("$$\\newcommand{\\a}{1}$$\n\nSo $x = \\a$.", "md") == ["x = 1"]


@pytest.mark.parametrize(
    "hidden",
    [
        "% $1 = 2$",
        r"\verb|$1 = 2$| \lstinline{$1 = 2$}",
        "\\begin{verbatim}\n$1 = 2$\n\\end{verbatim}",
        "\\begin{lstlisting}[language=sh]\n$1 = 2$ % derive: ignore\n\\end{lstlisting}",
        "\\begin{comment}\n$1 = 2$\n\\end{comment}",
        r"\iffalse \ifx a $1 \iff 2$ \fi $1 = 2$ \fi",
        r"It costs \$1 = 2\$ and 5\% of \url{a%20b}",
        r"\newcommand{\unused}{$1 = 2$}",
    ],
)
def test_latex_that_is_not_mathematics(hidden):
    document = read_text(f"{hidden}\n$a = b$", "tex")
    assert [math.text.string for math in document.formulas] == ["a = b"]
    assert not any(isinstance(piece, Directive) for piece in document.pieces)


@pytest.mark.parametrize("idle", [r"\newcommand{\ed}{\end{document}}", r"% \end{document}", r"\verb|\end{document}|"])
def test_only_an_end_that_tex_reaches_ends_a_document(idle):
    assert links(idle + "\n" + r"\def\e{\end{document}} $a = b$ \e $1 = 2$") == ["a = b"]


def test_only_the_body_of_a_document_counts():
    assert links(r"\title{$1 = 2$} \begin{document} $a = b$ \end{document} $1 = 2$") == ["a = b"]


@pytest.mark.parametrize(
    "hidden",
    [
        "---\ntitle: $1 = 2$\n---",
        "```python\n$1 = 2$\n\n$$\n```",
        "````\n```\n$1 = 2$\n```\n````",
        "~~~{r}\n$1 = 2$\n~~~",
        "- item\n\n  ```\n  $1 = 2$\n  ```",
        "Code:\n\n    $1 = 2$\n\n\t$1 = 2$",
        "Run `$1 = 2$` or ``a ` $1 = 2$``.",
        "<!-- $1 = 2$\n\n$$ -->",
        "<pre>$1 = 2$</pre>",
        "It costs $5 = cheap, or $6 in all.",
        r"See \[1\] and \$1 = 2\$.",
    ],
)
def test_markdown_that_is_not_mathematics(hidden):
    assert [math.text.string for math in read_text(f"{hidden}\n\n$a = b$").formulas] == ["a = b"]


@pytest.mark.parametrize(
    ("source", "display"),
    [
        ("$$\na < b_1\n$$ {#eq-one}", True),
        ("```math\na < b_1\n```", True),
        ("> $$\n> a\n> < b_1\n> $$", True),
        ("1. Item\n\n    $$a < b_1$$", True),
        (r"\\[ a &lt; b\_1 \\]", True),
        ("\\begin{equation}\na < b_1 % why\n\\end{equation}", True),
        ("If $$a < b_1$$ then", False),
        ("If $`a < b_1`$ then", False),
        ("If $ a < b_1 $ then", False),
        (r"If \(a < b_1\) then", False),
    ],
)
def test_markdown_dialects(source, display):
    [math] = read_text(source).formulas
    assert ([link.latex for link in math.links], math.display) == (["a < b_1"], display)


def test_a_row_that_opens_with_greater_than_is_no_quotation():
    assert links("$$\na\n> b\n$$", "md") == ["a > b"]


@pytest.mark.parametrize(
    ("kind", "comment"), [("tex", "% derive: {}"), ("md", "<!-- derive: {} -->"), ("txt", "% derive: {}")]
)
def test_directives(kind, comment):
    lines = [
        r"\def\m{n}",
        comment.format(r"given $\m \ge 2$"),
        "$a = b$ " + comment.format("ignore"),
        comment.format("gven x"),
    ]
    given, ignore, math, problem = read_text("\n".join(lines), kind).pieces
    assert (given.kind, str(given.text), given.span.line, given.trailing) == ("given", r"n \ge 2", 2, False)
    assert (ignore.kind, ignore.trailing, math.span.line) == ("ignore", True, 3)
    assert (type(problem), problem.code, problem.span.line) == (Problem, "directive", 4)


def test_a_directive_that_ends_a_line_goes_before_the_formula_on_it():
    pieces = read_text("So $a = b$ holds for $x$. % derive: ignore\n$$c = d$$", "tex").pieces
    assert [type(piece) for piece in pieces[:3]] == [Prose, Directive, Math]


def test_a_directive_inside_a_display_leaves_its_rows_alone():
    directive, math = read_text("\\begin{align} a &= b \\\\ % derive: ignore\n &= c \\end{align}", "tex").pieces
    assert (directive.trailing, [link.latex for link in math.links]) == (True, ["a = b", "b = c"])


def outline(source, kind):
    shown = {Heading: lambda p: f"{p.level} {p.title}", Begin: lambda p: f"<{p.kind}", End: lambda p: f"{p.kind}>"}
    return [shown[type(piece)](piece) for piece in read_text(source, kind).pieces if type(piece) in shown]


def test_structure():
    latex = r"\newtheorem{t}{Lemma}\section*{One}\begin{t}[Name] x \end{t}\begin{proof} y \end{proof}\subsection{Two}"
    markdown = "# One\n\n**Lemma 1.** x\n\nLemma 1 is short.\n\n*Proof.* y ∎\n\n## Two"
    quarto = "One\n===\n\n::: {#lem-a}\n## Name\nx\n:::\n\n::: {.proof}\ny\n:::\n\n## Two {#sec-two}"
    expected = ["1 One", "<lemma", "lemma>", "<proof", "proof>", "2 Two"]
    assert outline(latex, "tex") == outline(markdown, "md") == outline(quarto, "md") == expected


@pytest.mark.parametrize(
    ("kind", "source"),
    [("tex", r"Let~$f$ be \emph{convex}\label{x}, by \cref{a}."), ("md", r"Let $f$ be [*convex*](/c), by \eqref{a}.")],
)
def test_prose_loses_its_markup(kind, source):
    text = "".join(str(piece.text) for piece in read_text(source, kind).pieces if isinstance(piece, Prose | Math))
    assert text.replace(" ,", ",").strip() == r"Let f be convex, by \eqref{a}."


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (r"\def\a{\a} $\a = 1$", "macro-limit"),
        (r"\def\a{x\b}\def\b{\a y} $\a = 1$", "macro-limit"),
        (r"\def\a#1{\a{#1#1}} $\a{x} = 1$", "macro-limit"),
        (
            r"\def\a{xx}"
            + "".join(rf"\def\{b}{{{(chr(92) + a) * 9}}}" for a, b in zip("abcdefgh", "bcdefghi", strict=True))
            + r"$\i = 1$",
            "macro-limit",
        ),
        ("$" + "{" * 3000 + "x" + "}" * 3000 + " = 1$", "nesting-limit"),
        ("$" + r"\boxed" * 3000 + " x = " + "(" * 60 + "$", "nesting-limit"),
        ("$" + "x + " * 6000 + "x = 1$", "size-limit"),
        ("$x = 1", "unclosed"),
        ("$$x = 1", "unclosed"),
        (r"\begin{align} x = 1", "unclosed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_costs_only_itself(bad, code):
    refused, good = read_text(bad + "\n\nAnd then we have $$a = b$$", "tex").formulas
    assert ([problem.code for problem in refused.problems], refused.chains) == ([code], ())
    assert [link.latex for link in good.links] == ["a = b"]


@pytest.mark.parametrize("opener", [r"\[", r"\def\a{", r"\iffalse "])
def test_a_file_full_of_unclosed_things_is_refused(opener):
    with pytest.raises(DeriveError, match="never closed"):
        read_text(opener * 20_000, "tex")


@pytest.mark.parametrize("kind", ["tex", "md", "txt"])
def test_any_jumble_is_read_with_every_place_inside_the_file(kind):
    vocabulary = r"""$ $$ $$ \[ \] { } ( ) & \\ = = \le , . : x 1 + - ^ _ | \quad \text{ \text{if} \left( \right.
        \left. \frac \begin{align} \end{align} \begin{cases} \end{cases} \overset \underbrace \color \label \tag \def\a
        \a #1 # ` \newcommand \input \forall \implies % <!-- --> derive: given ::: > \section \begin{proof} \sqrt[
        \operatorname"""
    parts = vocabulary.split()
    generator = random.Random(kind)
    for _ in range(400):
        source = "".join(
            generator.choice([*parts, "\n", "\n\n", " "]) + " " * generator.randrange(2) for _ in range(25)
        )
        source = generator.choice(["{}", "$${}$$"]).format(source)
        for math in read_text(source, kind).formulas:
            for link in math.links:
                assert 1 <= link.span.line <= link.sign.line <= link.span.end_line <= source.count("\n") + 1, source
                assert "\0" not in link.latex, source
