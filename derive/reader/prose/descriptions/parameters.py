"""What naming a law says of its parameters, also for steps that do not mention the variable."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..names import name_of


def parameters(given: str) -> Iterator[str]:
    if not (
        law := re.search(
            r"\\sim\W*(?:math\w+|text\w*|operatorname)?\W*(\w+)\}?(?:_\{\\text\{\w+\}\})?"
            r"\s*(?:\\left)?\((.*?)(?:\\right)?\)\s*$",
            given,
        )
    ):
        return
    word, values = law[1].lower(), [value.strip() for value in law[2].split(",")]
    if word in ("n", "normal") and (deviation := re.fullmatch(r"(\\sigma\S*?)\^\{?2\}?", values[-1])):
        yield f"{deviation[1]} > 0"
    for value in filter(name_of, values):
        if word.startswith(("exp", "pois", "gam", "bet")):
            yield f"{value} > 0"
        elif word.startswith(("ber", "bin", "geo")) and value == values[-1]:
            yield rf"0 \le {value} \le 1"
