"""Finding what may apply to a term by the operators in it. Moves, lemmas and theorems are all filed this way.

>>> index = Index([("of sums", {"sum"}), ("of all", set()), ("of a sum of logs", {"sum", "log"})])
>>> index.lookup(frozenset({"sum", "exp"}))
('of sums', 'of all')
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Set
from typing import Generic, TypeVar

_Item = TypeVar("_Item", bound=Hashable)


class Index(Generic[_Item]):
    def __init__(self, filed: Iterable[tuple[_Item, Set[str]]] = ()) -> None:
        """Each item with the heads that it needs. One that is filed twice needs either."""
        self._filed = list(filed)
        self._heads = frozenset(head for _, needed in self._filed for head in needed)
        self._found: dict[frozenset[str], tuple[_Item, ...]] = {}

    def lookup(self, heads: frozenset[str]) -> tuple[_Item, ...]:
        """The items that need no other heads, in the order in which they were filed."""
        if (key := heads & self._heads) not in self._found:
            self._found[key] = tuple(dict.fromkeys(item for item, needed in self._filed if needed <= key))
        return self._found[key]

    def __iter__(self) -> Iterator[_Item]:
        return iter(self.lookup(self._heads))

    def __bool__(self) -> bool:
        return bool(self._filed)
