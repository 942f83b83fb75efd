"""Numbers as people type them, read exactly.

>>> exact("delta", "0.05"), exact("delta", 0.05), exact("n", "1e4")
(1/20, 1/20, 10000)
"""

from __future__ import annotations

import numbers
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, cast

from derive.enclosures import enclose
from derive.errors import DeriveError
from derive.terms.sorts import is_number
from derive.terms.term import Num, Term

Given = int | float | str | Fraction | Decimal
_DECIMAL = r"[+-]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE](?P<{}>[+-]?\d+))?"
_NUMBER = re.compile(rf"(?P<top>{_DECIMAL.format('p')})(?:\s*/\s*(?P<bottom>{_DECIMAL.format('q')}))?")
# A comma or a space between digits means different things in different places, and 1e is hardly Euler's number.
_DOUBTFUL = re.compile(r"\d[, ]+\d|\d[eE](?![+-]?\d)")
_MAX_EXPONENT = 4000  # Python prints no integer of more than 4300 digits


def exact(name: str, given: Given, read: Callable[[str], Term] | None = None) -> Term:
    """A float means the decimal that it prints as. `read` reads what is not a plain number, such as `2^{10}`."""
    if isinstance(given, numbers.Rational) and not isinstance(given, bool):
        return Num(Fraction(int(given.numerator), int(given.denominator)))
    text = str(given).strip().replace("−", "-")
    if match := _NUMBER.fullmatch(text):
        if any(abs(Decimal(match[power] or 0)) + len(text) > _MAX_EXPONENT for power in "pq"):
            raise DeriveError(f"the value of {name} has more than {_MAX_EXPONENT} digits")
        top, bottom = (Fraction(Decimal(match[part] or 1)) for part in ("top", "bottom"))
        if not bottom:
            raise DeriveError(f"{name} = {text} divides by zero")
        return Num(top / bottom)
    if read is not None and not _DOUBTFUL.search(text) and (term := _closed(text, read)) is not None:
        return term
    raise DeriveError(f"the value of {name} is not a number: {text!r}. Write it like 10000, 1e4, 0.05 or 1/20")


def _closed(text: str, read: Callable[[str], Term]) -> Term | None:
    try:
        term = read(text)
    except DeriveError:
        return None
    if term.free or not is_number(term.sort) or (interval := enclose(term, {}, 256)) is None:
        return None
    return Num(interval.lower) if interval.lower == interval.upper else term


def rational(name: str, given: object) -> Fraction:
    number = exact(name, cast(Given, given))
    assert isinstance(number, Num)
    return number.value


def is_array(given: object) -> bool:
    return isinstance(given, list | tuple | range) or bool(getattr(given, "ndim", 0))


def listed(name: str, given: Any) -> list[Any]:
    """The entries of a list, or of an array such as NumPy's."""
    if not is_array(given) or not len(given):
        raise DeriveError(f"{name} must be a list or an array, and not an empty one")
    return list(given.tolist() if hasattr(given, "tolist") else given)


def plain(given: Any) -> Any:
    """The same numbers, arrays and tables in built-in types, which another process can take."""
    if isinstance(given, Mapping):
        return {plain(key): plain(value) for key, value in given.items()}
    if is_array(given):
        return [plain(entry) for entry in (given.tolist() if hasattr(given, "tolist") else given)]
    if isinstance(given, numbers.Rational) and not isinstance(given, bool):
        return Fraction(int(given.numerator), int(given.denominator))
    return given if type(given) in (float, bool) else str(given)
