"""The words of a document without their markup, and the names of its theorem-like blocks."""

from __future__ import annotations

import re

from .text import Text

_ALIASES = {
    alias: names.split()[0]
    for names in [
        "theorem thm theo 定理",
        "lemma lem 引理",
        "proposition prop prp 命题",
        "corollary cor coro 推论",
        "definition defn def defi dfn 定义",
        "proof pf prf 证明",
        "example exm exmp eg",
        "exercise exr exer xca problem question",
        "remark rem rmk",
        "assumption asm assump assum ass",
        "conjecture cnj conj",
        "solution sol",
        "claim clm",
        "fact",
        "observation",
        "condition cond",
        "hypothesis hyp",
    ]
    for alias in names.split()
}
_PRINTED = (
    "Theorem|Lemma|Proposition|Corollary|Definition|Proof|Example|Exercise|Remark|Claim|定理|引理|命题|推论|定义|证明"
)
# The rest of "Proof of Theorem 2" and "Proof of \Cref{main}".
_PROVED = rf"(?: of (?:(?:{_PRINTED})[ ~]?)?(?:[A-Z]?\.?\d+(?:\.\d+)*|\\[a-zA-Z]*ref\{{[^{{}}]*\}}))?"
# "Theorem 3.", "**Proof:**", "Lemma 2.1 (Markov)", but not "Theorem 3 shows".
OPENING = re.compile(
    rf"[ \t]*[*_]{{0,3}}(?P<kind>{_PRINTED})(?P<title>(?: ?[A-Z]?\.?\d+(?:\.\d+)*)?{_PROVED}"
    r"[*_]* ?(?P<named>\([^()\n]*\))?)"
    r"(?:[*_]*[.:：](?!\d)|(?(named)|(?:(?<=[*_])|(?<=[*_] )|$)))",
    re.MULTILINE,
)
# The same in LaTeX, where it must be set off in another font.
STYLED_OPENING = re.compile(
    r"\s*(?:\\(?:noindent|(?:small|med|big)skip)\s*)*(?:\\(?:text(?:bf|it|sc)|emph|underline)\s*\{|\{(?:\\[a-z]+\s*)?)"
    rf"(?P<kind>{_PRINTED})(?P<title>(?:[ ~]?[A-Z]?\.?\d+(?:\.\d+)*)?{_PROVED} ?(?:\([^()\n]*\))?)"
    r"(?:[.:]\s*\}|\}[.:])"
)
_UNREAD = re.compile(r"\\unread(?:code)?")
_CITATION = r"\\(?:text)?cite(?!p)[a-z]*\*?(?:\[[^\]]*\])*\{[^{}]*\}"
_LATEX = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:[cC]ref|autoref|ref)\{([^{}]*)\}", r"\\eqref{\1}"),
        # Without its subject, "[3] assume that" would be an order.
        (rf"(?<![Ii]n[ ~])(?<!ing[ ~]){_CITATION}(?=\s+(?:assume|consider|take|set|choose))", "the cited authors"),
        (rf"(?<![Aa]s )\b[Ii]n[ ~]{_CITATION},?\s+it is assumed", "the cited authors assume"),
        (
            r"\\(?:label|cite[a-z]*|index|[vh]space|color|textcolor|includegraphics|set(?:counter|length)|begin|end"
            r"|bibliography\w*|pagestyle|author|date|documentclass)\*?(?:\[[^\]]*\])*\{[^{}]*\}",
            " ",
        ),
        (
            r"(\\eqref\{[^{}]*\})|\\([%&#$_])|\\(?:emph|text[a-z]{2}|underline|mbox|caption|noindent|bf|it|em"
            r"|centering|(?:small|med|big)skip|maketitle|newpage|xspace|else|fi)(?![A-Za-z])|\\[-/@'`^\"]|[{}]",
            r"\1\2",
        ),
        (r"~|\\[\s,;\\]", " "),
    )
]
_MARKDOWN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\]\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"]*\")?\)|!?\[(?=[^\[\]]*\]\()|\*\*+|__+|</?[a-zA-Z]+\b[^<>]*>", ""),
        (r"(?<![\w\\])[*_](?=\w)|(?<=[\w.,:])[*_](?![\w{\\])|\\label\{[^{}]*\}", ""),
        (r"@((?:eq|thm|lem|cor|prp|def)-[\w-]*\w)", r"\\eqref{\1}"),
    )
]


def theorem_kind(name: str, declared: dict[str, str]) -> str | None:
    """What an environment or a printed name stands for, if it is theorem-like."""
    name = name.rstrip("*")
    return _ALIASES.get(declared.get(name, name).lower()) or declared.get(name)


def words(text: Text, kind: str) -> Text:
    text = text.sub(_UNREAD, "")
    for pattern, replacement in _LATEX if kind == "tex" else _MARKDOWN if kind == "md" else _MARKDOWN[:1]:
        text = text.sub(pattern, lambda match, template=replacement: match.expand(template))  # type: ignore[misc]
    return text
