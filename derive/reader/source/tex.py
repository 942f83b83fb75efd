"""TeX's lexical rules: commands, groups and arguments. Also marks, which hold a place in a text for something else."""

from __future__ import annotations

import re
from typing import Generic, TypeVar

from .text import Text

# Control characters are removed from every file, so no document can forge a mark.
MARK = re.compile(r"\x00(\d+)\x01")
TOKEN = re.compile(r"\x00\d+\x01|\\[A-Za-z]+|\\.|.", re.DOTALL)
_SPACE = re.compile(r"[ \t]*(?:\n[ \t]*)?")
_GROUPING = re.compile(r"\\.|[{}\]]", re.DOTALL)
_ENDS_IN_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*\\[A-Za-z]+$")

Item = TypeVar("Item")


class Marks(Generic[Item]):
    def __init__(self) -> None:
        self.items: list[Item] = []

    def add(self, item: Item, place: Text) -> Text:
        self.items.append(item)
        return place.replaced(f"\x00{len(self.items) - 1}\x01")

    def within(self, text: Text) -> list[Item]:
        return [self.items[int(number)] for number in MARK.findall(text.string)]


class Cursor:
    """Reads arguments from a position in a text. A read that finds nothing leaves the position alone."""

    def __init__(self, text: Text, position: int = 0) -> None:
        self.text, self.position = text, position

    def ahead(self) -> int:
        """The position after any spaces, which do not include a blank line."""
        match = _SPACE.match(self.text.string, self.position)
        return match.end() if match else self.position

    def take(self, pattern: str) -> re.Match[str] | None:
        if match := re.compile(pattern).match(self.text.string, self.ahead()):
            self.position = match.end()
        return match

    def group(self) -> Text | None:
        """What is in the next braces."""
        return self._enclosed("{", "}")

    def option(self) -> Text | None:
        """What is in the next square brackets."""
        return self._enclosed("[", "]")

    def argument(self) -> Text | None:
        """A group, or else one token."""
        start = self.ahead()
        token = TOKEN.match(self.text.string, start)
        if token is None or token[0] in ("{", "}", "\n", "$"):
            return self.group()
        self.position = token.end()
        return self.text[start : token.end()]

    def until(self, delimiter: str) -> Text | None:
        r"""What stands before a delimiter of `\def`, outside braces. It loses the braces that hold all of it."""
        string, start, depth = self.text.string, self.ahead(), 0
        ending = re.escape(delimiter) + ("(?![A-Za-z])" if _ENDS_IN_COMMAND.search(delimiter) else "")
        for match in re.compile(rf"({ending})|\\.|[{{}}]", re.DOTALL).finditer(string, start, start + 100_000):
            if match[1] and depth == 0:
                self.position, inner = match.end(), Cursor(self.text[start : match.start()])
                group = inner.group()
                return group if group is not None and inner.position == len(inner.text) else inner.text
            if (depth := depth + (match[0] == "{") - (match[0] == "}")) < 0:
                return None
        self.text.file.searched_in_vain(min(100_000, len(string) - start))
        return None

    def _enclosed(self, opener: str, closer: str) -> Text | None:
        string, start, depth = self.text.string, self.ahead(), 0
        if not string.startswith(opener, start):
            return None
        reach = min(len(string), start + (100_000 if opener == "{" else 2000))
        for match in _GROUPING.finditer(string, start + 1, reach):
            if match[0] == closer and depth == 0:
                self.position = match.end()
                return self.text[start + 1 : match.start()]
            depth += (match[0] == "{") - (match[0] == "}")
            if depth < 0:
                return None
        self.text.file.searched_in_vain(reach - start)
        return None


def joined(base: Text, parts: list[Text]) -> Text:
    r"""The parts in a row, with a space where `\sin` and `x` would run together."""
    spaced: list[Text] = []
    for part in filter(None, parts):
        if spaced and part.string[0].isalpha() and _ENDS_IN_COMMAND.search(spaced[-1].string[-40:]):
            spaced.append(part[:1].replaced(" "))
        spaced.append(part)
    return base.join(spaced)
