"""Which words of a description are about the name itself.

In "a function with Lipschitz gradient", "Lipschitz" is about the gradient. In "a skew symmetric matrix" it is about the
name, but an unknown word changes its sense. So a property counts only in the main phrase, if all of that is understood.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .sentences import SLOT
from .vocabulary import CONSTRAINS, HARMLESS, INDEPENDENT_OF_THE_REST

KNOWN, NOUN = "§", "¶"  # stand for the characters of the words that a rule has taken; the second ends a noun
_PREPOSITION = re.compile(
    r"(?<![\w-])(?:with|having|has|have|of|on|over|in|for|from|to|at|by|between|under|given|except|outside|near"
    r"|along|within|inside|takes?|wrt|w\.r\.t|(?:that|which)(?! is| are))(?![\w-])"
)
_WITH = ("with", "having", "has", "have")
_COLLECTION = re.compile(r"\b(?:sequence|collection|family|list|sample|set|pair|vector)s? of(?= )|(?<=^)to(?= be)")
_DEFINING = re.compile(r"\b(?:square|cube|root|power|maximum|minimum|sum|product|ratio|difference|inverse|log\w*) $")
_WHOLE_SPACE = re.compile(r"\\(?:mathbb\s*\{?R\}?|R)(?:\^.*)?")


@dataclass(frozen=True, slots=True)
class NounPhrase:
    words: str  # with those that rules have taken blanked out by `KNOWN`
    formulas: Sequence[str]

    @property
    def _plain(self) -> str:
        return _COLLECTION.sub(lambda match: " " * len(match[0]), self.words)

    @property
    def main_end(self) -> int:
        return match.start() if (match := _PREPOSITION.search(self._plain)) else len(self.words)

    @property
    def is_understood(self) -> bool:
        """The noun at its end may be unknown, as in "a positive tolerance", unless it is a term of art."""
        main = self._plain[: self.main_end]
        unknown = _unknown(main)
        is_noun = bool(unknown) and main.rstrip(" ,").endswith(unknown[-1]) and not CONSTRAINS.search(unknown[-1])
        return len(unknown) == is_noun

    @property
    def is_definition(self) -> bool:
        """Whether it defines the name in words alone, as "the maximum of two normal variables" does."""
        end = self.main_end
        is_named = re.match(r"(?:be|is|denotes?) (?:an?|the) ", self.words) and _DEFINING.search(self.words[:end])
        return self.words[end:].startswith("of ") and bool(is_named) and not SLOT.search(self.words)

    def has_adjective(self, start: int, end: int) -> bool:
        """Whether the words at this place describe the name, with nothing after them to narrow their sense."""
        rest = self.words[self.main_end :]
        domain = re.match(r"(?:on|over|in) ⟦(\d+)⟧", rest)
        if domain and _WHOLE_SPACE.fullmatch(self.formulas[int(domain[1])]):
            return start < self.main_end and self.is_understood
        is_last = end >= len(self.words[: self.main_end].rstrip(" ,"))
        is_narrowed = bool(rest) and not rest.startswith(_WITH) and is_last and not self._is_noun(end)
        on_interval = domain is not None and self.formulas[int(domain[1])].removeprefix(r"\left")[:1] in "[("
        return start < self.main_end and self.is_understood and not (is_narrowed or on_interval)

    def _is_noun(self, end: int) -> bool:
        return self.words[end - 1 : end] == NOUN

    def has_attribute(self, start: int, end: int) -> bool:
        """Whether the words at this place, such as "mean μ", are all of a phrase that opens with "with"."""
        if start < self.main_end:
            return self.is_understood
        between = self._plain[self.main_end : start]
        after = re.split(rf",|\band\b|{_PREPOSITION.pattern}", self.words[end:])[0]
        others = [word for word in _PREPOSITION.findall(between) if word not in _WITH]
        is_alone = not re.search(r"\w", re.sub(r"\b(?:an?|the|each|all|both|respectively)\b", "", after))
        opening = re.split(rf",|\band\b|{_PREPOSITION.pattern}", between)[-1]
        return (
            self.is_understood
            and is_alone
            and not _unknown(opening)
            and others in ([], ["of"] * (between.strip() == "of"))
        )


def _unknown(words: str) -> list[str]:
    rest = INDEPENDENT_OF_THE_REST.sub(
        " ", HARMLESS.sub(lambda m: " or " * (m[0] == "or") or " ", SLOT.sub(" ", words))
    )
    return re.findall(r"[^\W\d][\w-]*", rest)
