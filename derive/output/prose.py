"""Sentences for notes in any format, and the formulas that stand in them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from derive.report import Formula, Value

_WORD = re.compile(r"^(?=[a-z]{2,}[ ,:]|a [a-z]{3})(?!(log|exp|sup|inf|max|min|sin|cos) )[a-z]")


def rounded(value: Value, digits: int = 3, least: int = -6, *, down: bool = False) -> str:
    """A short number that is still an upper bound, or a lower. Below the power `least` of ten it has an exponent."""
    rounding, end = (ROUND_FLOOR, value.lower) if down else (ROUND_CEILING, value.upper)
    short = Context(digits, rounding, Emin=-(10**17), Emax=10**17).plus(Decimal(end))
    return format(short, "f" if least <= short.adjusted() < 9 else "e")


def sentences(text: str) -> str:
    """Each line with a full stop, and a capital unless it opens with a symbol, whose case matters."""
    lines = [_WORD.sub(lambda word: word[0].upper(), line.strip()) for line in text.splitlines() if line.strip()]
    return " ".join(line if line.endswith((".", "?", "!", "。", "！", "？", "》")) else line + "." for line in lines)


def quoted(text: str, formulas: Iterable[Formula | None]) -> list[str | Formula]:
    """`text`, cut around the formulas that it quotes. A lone letter may be a word, and stays."""
    known = {formula.text: formula for formula in formulas if formula and formula.text and not formula.text.isalpha()}
    if not known:
        return [text]
    pattern = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    parts = re.split(rf"(?<!\S)({pattern})(?=[.,;:]?(?:\s|$))", text)
    return [known[part] if k % 2 else part for k, part in enumerate(parts) if part]
