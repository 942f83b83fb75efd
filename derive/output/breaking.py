r"""Cuts a long formula into pieces between which a line may break.

Widths here are estimates, in characters. TeX packs the pieces into lines and shrinks one that is
still too wide, so a poor estimate costs looks and never loses a symbol.

    >>> pieces(r"a + b \le \frac{c + d}{2} + e", limit=6)
    ['a + b', '{} \\le \\frac{c + d}{2}', '{} + e']
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

_TOKEN = re.compile(
    r":=|\\text\{[^\\{}]*\}|\\(?:left|right|middle)(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\.|.)|\\[A-Za-z]+|\\.|\s+|.",
    re.DOTALL,
)
_LOGIC = {r"\implies", r"\Rightarrow", r"\iff", r"\land", r"\wedge", r"\lor", r"\vee"}
_RELATIONS = {":=", "=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq"}
_SIGNS = {"+", "-"}
_PRODUCTS = {r"\cdot", r"\times"}
_SPACES = {r"\quad", r"\qquad", r"\;", r"\ "}
_INFIX = _LOGIC | _RELATIONS | _SIGNS | _PRODUCTS
# Where to cut, best place first: before a quantifier, a word or an operator, and after a space.
_PLACES = (
    re.compile(r"\\text\{ for ").match,
    re.compile(r"\\text\{ (and|or|with|if) ").match,
    (_LOGIC | _SPACES).__contains__,
    _RELATIONS.__contains__,
    _SIGNS.__contains__,
    (_PRODUCTS | {r"\,"}).__contains__,
)
_STYLES = re.compile(r"\\(math[a-z]+|text[a-z]*|operatorname|boldsymbol|hat|bar|tilde|overline|[,;:! ])$")
_WIDE = {r"\sum", r"\prod", r"\log", r"\exp", r"\sup", r"\inf", r"\max", r"\min", r"\sqrt", r"\quad"}


def pieces(latex: str, limit: int = 44) -> list[str]:
    """Formulas that give `latex` when set side by side, each about `limit` wide at most."""
    merged: list[list[str]] = []
    for piece in _cut(_TOKEN.findall(latex), limit):
        if merged and _width(merged[-1] + piece) <= limit:
            merged[-1] += piece
        else:
            merged.append(piece)
    texts = []
    for k, piece in enumerate(merged):
        # The empty group keeps the spacing of an operator that has lost its left side.
        lead = "{} " if k and next((token for token in piece if token.strip()), "") in _INFIX else ""
        text = "".join(piece).strip()
        texts.append(lead + (text + " " if text.endswith("\\") else text))
    return texts


def _nesting(token: str) -> int:
    if token in ("{", r"\begin") or re.match(r"\\left(?![A-Za-z])", token):
        return 1
    return -1 if token in ("}", r"\end") or re.match(r"\\right(?![A-Za-z])", token) else 0


def _depths(tokens: list[str]) -> Iterator[int]:
    """How many groups lie around each token. A group's own delimiters are outside it."""
    depth = 0
    for token in tokens:
        change = _nesting(token)
        yield depth + min(change, 0)
        depth += change


def _cut(tokens: list[str], limit: int) -> list[list[str]]:
    if _width(tokens) <= limit:
        return [tokens]
    depths = list(_depths(tokens))
    for is_place in _PLACES:
        cuts = [
            k + (token in _SPACES or token == r"\,")
            for k, token in enumerate(tokens)
            if is_place(token) and not depths[k]
        ]
        if cuts := [k for k in cuts if _may_cut(tokens, k)]:
            return [piece for a, b in pairwise([0, *cuts, len(tokens)]) for piece in _cut(tokens[a:b], limit)]
    # TeX cannot break between \left and \right, but it can between delimiters of a fixed size.
    opened = [token if depth else _fixed(token) for token, depth in zip(tokens, depths, strict=True)]
    if opened != tokens and len(parts := _cut(opened, limit)) > 1 and r"\middle" not in "".join(tokens):
        return parts
    return [tokens]


def _fixed(token: str) -> str:
    return re.sub(r"^\\(l)eft(?![A-Za-z])|^\\(r)ight(?![A-Za-z])", r"\\bigg\1\2", token)


def _may_cut(tokens: list[str], k: int) -> bool:
    """Whether an operand ends before token `k`, and something follows."""
    before = next((token for token in reversed(tokens[:k]) if token.strip()), None)
    after = next((token for token in tokens[k:] if token.strip()), None)
    if before is None or after in (None, "^", "_"):
        return False
    return before not in _INFIX | {"(", "[", "^", "_", r"\not"} and not before.startswith(r"\biggl")


def _width(tokens: list[str]) -> float:
    rest = iter(token for token in tokens if token.strip())

    def atom(token: str) -> float:
        if token == "{":
            return run()
        if token in ("_", "^"):
            return 0.6 * atom(next(rest, "}"))
        if token in (r"\frac", r"\binom"):
            return max(atom(next(rest, "}")), atom(next(rest, "}"))) + 0.5
        if token.startswith(r"\text{"):
            return 0.7 * len(token[6:-1])
        if token == "}" or _STYLES.match(token):
            return 0
        return 2.2 if token in _INFIX | _WIDE else 1

    def run() -> float:
        total = 0.0
        while (token := next(rest, "}")) != "}":
            total += atom(token)
        return total

    return run()
