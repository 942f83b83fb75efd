r"""Cuts a long formula into pieces between which a line may break.

The best place is the one inside the fewest brackets, and then the loosest: a quantifier, a relation, a sign, a product.
Widths here are estimates, in characters. TeX or a browser packs the pieces into lines, so a poor estimate costs
looks and never loses a symbol.

    >>> pieces(r"a + b \le \frac{c + d}{2} + e", limit=6)
    ['a + b', '{} \\le \\frac{c + d}{2}', '{} + e']
    >>> groups(r"a + b \le \frac{c + d}{2} + e", limit=6)
    ['a + b', ['{} \\le \\frac{c + d}{2}', '{} + e']]
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TypeAlias

Group: TypeAlias = "str | list[Group]"

_TOKEN = re.compile(
    r":=|\\text\{[^\\{}]*\}|\\(?:left|right|middle|[bB]igg?[lr]?)(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\.|.)"
    r"|\\[A-Za-z]+|\\.|\s+|.",
    re.DOTALL,
)
_LOGIC = {r"\implies", r"\Rightarrow", r"\iff", r"\land", r"\wedge", r"\lor", r"\vee"}
_RELATIONS = {":=", "=", "<", ">", *_TOKEN.findall(r"\le\leq\leqslant\ge\geq\geqslant\ne\neq\approx\equiv")}
_SIGNS = {"+", "-"}
_PRODUCTS = {r"\cdot", r"\times"}
_SPACES = {r"\quad", r"\qquad", r"\;", r"\ "}
_INFIX = _LOGIC | _RELATIONS | _SIGNS | _PRODUCTS
# Where to cut, best place first: before a quantifier, a word or an operator, and after a space.
_PLACES: tuple[Callable[[str], object], ...] = (
    re.compile(r"\\text\{ for ").match,
    re.compile(r"\\text\{ (and|or|with|if) ").match,
    (_LOGIC | _SPACES).__contains__,
    _RELATIONS.__contains__,
    _SIGNS.__contains__,
    (_PRODUCTS | {r"\,", ","}).__contains__,
)
_SIZE = r"(\\[bB]igg?[lr]?\s*)?"
_OPENS = re.compile(_SIZE + r"(\(|\[|\\\{|\\l(angle|floor|ceil|vert|Vert))$|\\[bB]igg?l(?![A-Za-z])")
_CLOSES = re.compile(_SIZE + r"(\)|\]|\\\}|\\r(angle|floor|ceil|vert|Vert))$|\\[bB]igg?r(?![A-Za-z])")
_STYLES = re.compile(r"\\(math[a-z]+|text[a-z]*|operatorname|boldsymbol|hat|bar|tilde|overline|changed[a-z]*|[,;:! ])$")
_WIDE = {r"\sum", r"\prod", r"\log", r"\exp", r"\sup", r"\inf", r"\max", r"\min", r"\sqrt", r"\quad"}


class _Half(str):
    r"""One delimiter of a `\left ... \right`, written so that it can stand in a piece of its own."""

    opens: bool


def pieces(latex: str, limit: int = 44) -> list[str]:
    """Formulas that give `latex` when set side by side, each about `limit` wide at most."""
    return list(_leaves(groups(latex, limit)))


def groups(latex: str, limit: int = 44, *, phantoms: bool = False) -> Group:
    """The pieces, nested: a break inside a group is worse than one beside it.

    With `phantoms`, a bracket that is cut keeps its exact height, at the price of longer LaTeX.
    """
    return _written(_cut(_TOKEN.findall(latex), limit, phantoms), is_first=True, is_last=True)


def width(latex: str) -> float:
    """About how many characters wide it is set."""
    return _width(_TOKEN.findall(latex))


def _leaves(group: Group) -> Iterator[str]:
    if isinstance(group, str):
        yield group
    else:
        for part in group:
            yield from _leaves(part)


class _Run:
    """Tokens that stay together, or else the parts that they are cut into."""

    def __init__(self, tokens: list[str], parts: list[_Run] | None = None) -> None:
        self.tokens, self.parts = tokens, parts or []

    def after(self, tokens: list[str]) -> _Run:
        return _Run(tokens + self.tokens, self.parts and [self.parts[0].after(tokens), *self.parts[1:]])


def _written(run: _Run, is_first: bool, is_last: bool) -> Group:
    if run.parts:
        return [
            _written(part, is_first and not k, is_last and part is run.parts[-1]) for k, part in enumerate(run.parts)
        ]
    # The empty group keeps the spacing of an operator that has lost its left side, or a comma its right.
    first = next((token for token in run.tokens if token.strip() and not token.startswith(r"\changed")), "")
    text = ("{} " if first in _INFIX and not is_first else "") + "".join(run.tokens).strip()
    return text + " " * text.endswith("\\") + "{}" * (text.endswith(",") and not is_last)


def _nesting(token: str) -> int:
    if isinstance(token, _Half):
        return 0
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


def _opens(token: str) -> bool:
    return token.opens if isinstance(token, _Half) else bool(_OPENS.match(token))


def _closes(token: str) -> bool:
    return not token.opens if isinstance(token, _Half) else bool(_CLOSES.match(token))


def _places(tokens: list[str]) -> Iterator[tuple[tuple[int, int], int]]:
    """Each place where TeX could break, with how many brackets lie around it and its rank."""
    bars: list[list[str]] = [[]]  # within each open bracket, the bars that are open
    level, last = 0, ""
    for k, (token, depth) in enumerate(zip(tokens, _depths(tokens), strict=True)):
        if depth:
            continue
        if _opens(token):
            level, bars = level + 1, [*bars, []]
        elif _closes(token):
            level, bars = level - 1, bars[:-1] or [[]]
        elif token in ("|", r"\|"):
            bars[-1] = bars[-1][:-1] if bars[-1][-1:] == [token] else [*bars[-1], token]
        rank = next((rank for rank, is_place in enumerate(_PLACES) if is_place(token)), None)
        if token.isspace() and (_closes(last) or last.startswith(r"\right")):  # between two factors
            rank = len(_PLACES)
        at = k + (token in _SPACES or token in (r"\,", ","))
        if rank is not None and _may_cut(tokens, at):
            yield (level + sum(map(len, bars)), rank), at
        last = token


def _cut(tokens: list[str], limit: int, phantoms: bool) -> _Run:
    if _width(tokens) <= limit:
        return _Run(tokens)
    if not (places := list(_places(tokens))):
        opened = _opened(tokens, phantoms)
        return run if opened and (run := _cut(opened, limit, phantoms)).parts else _Run(tokens)
    best = min(cost for cost, _ in places)
    cuts = [at for cost, at in places if cost == best]
    parts: list[_Run] = []
    for start, end in pairwise([0, *cuts, len(tokens)]):
        part = _cut(tokens[start:end], limit, phantoms)
        if parts and not parts[-1].parts:
            before = _width(parts[-1].tokens)
            # A short start, such as "x ≤", is never left alone on its line.
            if before + _width(part.tokens) <= limit or (before <= limit / 6 and len(parts) == 1):
                part = part.after(parts.pop().tokens)
        parts.append(part)
    return parts[0] if len(parts) == 1 else _Run(tokens, parts)


def _opened(tokens: list[str], phantoms: bool) -> list[str] | None:
    r"""TeX cannot break between `\left` and `\right`. This makes the widest such pair two separate delimiters."""
    ends = [k for k, depth in enumerate(_depths(tokens)) if not depth and _nesting(tokens[k])]
    pairs = [(a, b) for a, b in pairwise(ends) if tokens[a].startswith(r"\left") and tokens[b].startswith(r"\right")]
    if not pairs:
        return None
    a, b = max(pairs, key=lambda pair: _width(tokens[pair[0] : pair[1]]))
    inside = "".join(tokens[a + 1 : b])
    if r"\middle" in inside:
        return None
    if phantoms:
        left, right = (
            _Half(rf"{tokens[a]}\vphantom{{{inside}}}\right."),
            _Half(rf"\left.\vphantom{{{inside}}}{tokens[b]}"),
        )
    else:
        size = r"\Bigg" if r"\sqrt{\frac" in inside else r"\bigg"
        left, right = _Half(f"{size}l{tokens[a][5:]}"), _Half(f"{size}r{tokens[b][6:]}")
    left.opens, right.opens = True, False
    return [*tokens[:a], left, *tokens[a + 1 : b], right, *tokens[b + 1 :]]


def _may_cut(tokens: list[str], k: int) -> bool:
    """Whether an operand ends before token `k`, and something follows."""
    before = next((token for token in reversed(tokens[:k]) if token.strip() and r"\changed" not in token[:8]), None)
    after = next((token for token in tokens[k:] if token.strip() and r"\changed" not in token[:8]), None)
    if before is None or after is None or after in ("^", "_", "'", ",", ".", ";") or _closes(after):
        return False
    if after in _SPACES | {r"\,"} or (before == "," and after in _SIGNS):
        return False
    return before not in _INFIX | {"^", "_", r"\not"} and not _opens(before)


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
