"""Names, told from other formulas by their spelling, before anything is known of their meaning."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from derive.terms.printing.names import GREEK

from .uses import constants, subjects, symbols, tree_of

__all__ = ["BRACED", "Name", "constants", "name_of", "names_in", "split_commas", "squeezed", "subjects", "symbols"]

BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ARGUMENT = rf"(?:{BRACED}|\\[A-Za-z]+(?![A-Za-z])(?:{BRACED})?|[A-Za-z0-9*])"
_DRESS = (
    r"\\(?:math(?:bf|cal|rm|it|sf|scr|frak)|bm|boldsymbol|text(?:rm)?|operatorname|(?:wide)?(?:hat|tilde)|bar"
    r"|overline|vec)"
)
_GREEK = "|".join(sorted(GREEK, key=len, reverse=True))
_LETTER = rf"(?:[A-Za-zα-ωΑ-Ωϵ]|\\(?:{_GREEK}|ell)(?![A-Za-z]))"
_BASE = rf"(?:(?:{_DRESS}\s*)+(?:{BRACED}|{_LETTER})|{_LETTER})"
_MARK = (
    r"(?:\^\s*(?:[*+]|\\star|\\ast|[A-SU-Z]|\{\s*(?:[*+]|\\star|\\ast|[A-SU-Z]|\([^()]*\)|\\(?:text"
    r"|mathrm)\{\w\w+\})\s*\})|')"
)
_NAME = re.compile(
    rf"(?P<base>{_BASE})\s*(?P<before>{_MARK})?\s*(?:_\s*(?P<index>{_ARGUMENT}))?\s*(?P<after>{_MARK})?"
    r"\s*(?:(?:\\left)?\((?P<arguments>[^()]*?)(?:\\right)?\))?"
)
_OPERATOR = re.compile(r"(?:\\\w+\{)?(?:E|P|p|Pr|[Vv]ar|[Cc]ov|KL|tr|Tr|diag|rank|exp|log|det|sign|\\Gamma)\}?")
_AGAINST = re.compile(r"(?:\\middle\s*)?\\(?:\||Vert|parallel)|\|\|")
_DOTS = re.compile(r"\\[lc]?dots[cb]?|\.\.\.|…")
_INDEX = re.compile(r"[ijklmnstuvc](?:,?[ijklmnstuv])?")


@dataclass(frozen=True, slots=True)
class Name:
    text: str  # without its arguments
    base: str
    key: str  # the same for `x_i`, `x_{j}` and `x`, but not for `x_0`
    index: str = ""
    arguments: tuple[str, ...] = ()
    listed: str = ""  # `x_1, \dots, x_n`, if it was written so
    ends: tuple[str, str] | None = None  # the first and last index of that list


def squeezed(text: str) -> str:
    return re.sub(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-z])|\\[,;! ]|[\s{}]", "", text)


def split_commas(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


@lru_cache(maxsize=8192)
def name_of(text: str) -> Name | None:
    r"""The name that `text` is, such as `\hat\beta_0`, `a_i` or `f(x, y)`."""
    text = text.strip()
    if len(text) > 120 or not (match := _NAME.fullmatch(text)):
        return None
    base, index, marks = match["base"], squeezed(match["index"] or ""), (match["before"] or "") + (match["after"] or "")
    arguments: tuple[str, ...] = ()
    if match["arguments"] is not None:
        listed = _AGAINST.sub(",", match["arguments"])
        if listed != match["arguments"] and ((tree := tree_of(text)) is None or tree.kind != "apply"):
            return None  # a divergence that is known
        arguments = tuple(split_commas(listed))
        if "'" in marks or (_OPERATOR.fullmatch(base) and base != "p") or not all(map(name_of, arguments)):
            return None
        text = re.sub(r"(?:\\left)?\($", "", text[: match.start("arguments")]).strip()
    label = "" if _INDEX.fullmatch(index) or not index else f"_{index}"
    return Name(text, base, squeezed(base + marks) + label, index, arguments)


def names_in(text: str) -> list[Name]:
    r"""The names of a list such as `a, b` or `X_1, \dots, X_n`; none, if it has anything else."""
    parts = split_commas(_DOTS.sub(lambda _: ",…,", text))
    parts = [part for part in parts if part]
    names = [name_of(part) for part in parts if part != "…"]
    found = [name for name in names if name is not None]
    if len(found) < len(names) or not found:
        return []
    if "…" not in parts:
        return found
    first, last = found[0], found[-1]
    if any(name.base != first.base or not name.index for name in found):
        return []
    each, key = f"{first.base}_i", squeezed(first.base)
    if parts[-1] == "…":
        return [Name(each, first.base, key, "i")]
    return [Name(each, first.base, key, "i", (), rf"{first.text}, \dots, {last.text}", (first.index, last.index))]
