r"""Marks where two formulas differ, with `\changed{...}` around whole symbols, fractions and brackets.

It compares LaTeX, not terms, because a reader compares what is printed.

    >>> print(*marked(r"a \le \frac{b}{n} + c", r"a \le \frac{2 b}{n} - c"), sep="\n")
    a \le \frac{b}{n} \changed{+} c
    a \le \frac{\changed{2} b}{n} \changed{-} c
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

_TOKEN = re.compile(
    r"\\(?:text[a-z]*|operatorname\*?|math(?:rm|bb|cal|bf|sf|frak))\s*\{[^{}]*\}|\\(?:begin|end)\{\w+\}"
    r"|\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\.|.)|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|:=|\S",
    re.DOTALL,
)
_ARITY = {
    **dict.fromkeys(("frac", "dfrac", "tfrac", "binom", "dbinom", "tbinom", "overset", "underset"), 2),
    **dict.fromkeys(("sqrt", "hat", "widehat", "bar", "overline", "underline", "tilde", "widetilde", "vec"), 1),
    **dict.fromkeys(("dot", "ddot", "check", "boldsymbol", "operatorname", "not", "substack"), 1),
}
_FONT = re.compile(r"\\(math|text)[a-z]+")
_SIZE = re.compile(r"^\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])\s*")
_CLOSERS = {"(": ")", "[": "]", r"\langle": r"\rangle", r"\{": r"\}", r"\lVert": r"\rVert", r"\lvert": r"\rvert"}
_SPACES = {r"\,", r"\;", r"\:", r"\!", "\\ ", r"\quad", r"\qquad", "&", "\\\\"}
Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class _Atom:
    """A symbol with its arguments and scripts. `shape` is what is left when its `parts` are taken out."""

    start: int
    end: int
    shape: str
    parts: tuple[list[_Atom], ...] = ()
    fixed: bool = False  # a mark cannot go inside it

    @property
    def key(self) -> str:
        return self.shape + "".join("{" + " ".join(atom.key for atom in part) + "}" for part in self.parts)


class _Parser:
    def __init__(self, latex: str) -> None:
        self.tokens = list(_TOKEN.finditer(latex))[::-1]
        self.end = 0

    def peek(self) -> str:
        return self.tokens[-1][0] if self.tokens else ""

    def take(self) -> str:
        self.end = self.tokens[-1].end()
        return self.tokens.pop()[0]

    def row(self, closer: str = "") -> list[_Atom]:
        atoms = []
        while (token := self.peek()) and token not in ("}", closer) and not re.match(r"\\(right\b|end\{)", token):
            if token in _SPACES or token.startswith(r"\middle"):
                self.take()
                atoms += [_Atom(self.end, self.end, token)] if token in ("&", "\\\\") or "middle" in token else []
            else:
                atoms.append(self.scripted(self.atom()))
        return atoms

    def atom(self) -> _Atom:
        start, token = self.tokens[-1].start(), self.take()
        if token in ("^", "_", "'", "}", "&") or re.match(r"\\(right\b|end\{|(no)?limits)", token):
            raise IndexError  # no symbol starts so
        if token == "{" or re.match(r"\\(left\b|begin\{)", token):
            inside = self.row()
            self.take()
            return _Atom(start, self.end, _SIZE.sub("", token), (inside,), fixed=token.startswith(r"\begin"))
        if token in _CLOSERS:
            saved = list(self.tokens), self.end
            inside = self.row(_CLOSERS[token])
            if self.peek() == _CLOSERS[token]:
                self.take()
                return _Atom(start, self.end, token, (inside,))
            self.tokens, self.end = saved  # half an interval, as in [0, 1)
        while token == r"\sqrt" and self.peek() == "[" and self.take():
            token += "".join(iter(self.take, "]"))
        arity = _ARITY.get(re.sub(r"^\\(sqrt).*|^\\", r"\1", token), 0) if token[0] == "\\" else 0
        arguments = [self.atom() for _ in range(arity or bool(_FONT.fullmatch(token)))]
        loose = any(argument.shape != "{" for argument in arguments) or (arity < 2 and "sqrt" not in token)
        parts = tuple(_inside(argument) for argument in arguments)
        return _Atom(start, self.end, _SIZE.sub("", token), parts, fixed=loose)

    def scripted(self, base: _Atom) -> _Atom:
        while (token := self.peek()) in ("_", "^", "'", r"\limits", r"\nolimits"):
            self.take()
            script = [self.atom()] if token in "_^" else []
            # A short script belongs to its symbol: all of x_j is new, where there was x_i.
            whole = [part for each in script for part in [_inside(each)] if each.shape == "{" and len(part) > 2]
            shape = token + "".join(atom.key for each in script if not whole for atom in _inside(each))
            base = _Atom(
                base.start, self.end, base.shape + shape, (*base.parts, *whole), base.fixed and bool(base.parts)
            )
        return base


def _inside(atom: _Atom) -> list[_Atom]:
    return atom.parts[0] if atom.shape == "{" else [atom]


def _differences(old: list[_Atom], new: list[_Atom]) -> Iterator[Span]:
    """The stretches of `new` that `old` lacks."""
    matcher = SequenceMatcher(None, [atom.key for atom in old], [atom.key for atom in new], autojunk=False)
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind not in ("replace", "insert"):
            continue
        rest, run = old[a:b], None
        for atom in new[c:d]:
            alike = [k for k, each in enumerate(rest) if (each.shape, len(each.parts)) == (atom.shape, len(atom.parts))]
            if alike and atom.parts and not atom.fixed:
                yield from [run] if run else []
                twin, rest, run = rest[alike[0]], rest[alike[0] + 1 :], None
                for before, after in zip(twin.parts, atom.parts, strict=True):
                    yield from _differences(before, after)
            elif atom.start == atom.end:  # a mark cannot cross a column, a row or a middle bar
                yield from [run] if run else []
                run = None
            else:
                run = (run[0] if run else atom.start, atom.end)
        yield from [run] if run else []


def _changed(latex: str) -> str:
    return rf"\changed{{{latex}}}"


def marked(before: str, after: str, mark: Callable[[str], str] = _changed) -> tuple[str, str]:
    """Each formula, with `mark` around what the other lacks. One that is not well formed is left as it is."""
    try:
        parsers = _Parser(before), _Parser(after)
        old, new = (parser.row() for parser in parsers)
        if any(parser.tokens for parser in parsers):
            return before, after
        return _spliced(before, _differences(new, old), mark), _spliced(after, _differences(old, new), mark)
    except (IndexError, RecursionError):
        return before, after


def _spliced(latex: str, spans: Iterator[Span], mark: Callable[[str], str]) -> str:
    for start, end in sorted(spans, reverse=True):
        latex = latex[:start] + mark(latex[start:end]) + latex[end:]
    return latex
