"""What each macro means at a point of a document. A definition lasts to the end of its group, as in TeX."""

from __future__ import annotations

import re
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Macro:
    body: str
    defaults: tuple[str | None, ...] = ()  # one for each parameter; None if it must be given
    final: bool = False  # `\let` to a built-in command: the body is not expanded again
    sized: bool = False  # a paired delimiter, which may take a star or a size first
    delimiters: tuple[str, ...] = ()  # what `\def` asks for before the first argument, and after each
    unbraced: str | None = None  # its body where no brace follows it, if it then takes no argument
    opaque: bool = False  # it is defined, but we cannot tell what it sets
    path: str = field(default="", compare=False)  # of the file that has its `\newcommand`


OPAQUE = Macro("", opaque=True)
_ALIGNMENT = re.compile(r"align|array|tabular|longtable|gather|multline|split|cases|matrix")


@dataclass(slots=True)
class _Group:
    closer: str
    certain: bool  # else it may be no group, or a branch that is not taken
    before: dict[str, Macro | None] = field(default_factory=dict)


class Meanings:
    def __init__(self, built_in: frozenset[str], layout: frozenset[str]) -> None:
        """`built_in` commands have a meaning without a macro. That of a `layout` command is never in doubt."""
        self._built_in, self._layout = built_in, layout
        self.macros: dict[str, Macro] = {}  # `\name`, `\begin{name}`, `\end{name}`, or `\atbegin{name}` for its code
        self._groups: list[_Group] = []
        self._open: dict[str, int] = {}  # how many groups wait for each closer

    @property
    def depth(self) -> int:
        return len(self._groups)

    def is_open(self, closer: str) -> bool:
        return bool(self._open.get(closer))

    def set(self, name: str, macro: Macro | None, *, everywhere: bool = False) -> None:
        for group in self._groups if everywhere else self._groups[-1:]:
            if everywhere and group.certain:
                group.before.pop(name, None)
            else:
                group.before.setdefault(name, self.macros.get(name))
        if macro is None:
            self.macros.pop(name, None)
        else:
            self.macros[name] = macro

    def open(self, closer: str, *, certain: bool = True) -> None:
        self._groups.append(_Group(closer, certain))
        self._open[closer] = self._open.get(closer, 0) + 1

    def close(self, closer: str, *, certain: bool = True) -> None:
        """A group that is still open within this one was never a group for sure."""
        while self.is_open(closer):
            is_last = self._groups[-1].closer == closer
            self._pop(certain and is_last)
            if is_last:
                break

    def next_cell(self) -> None:
        """Each cell of an alignment is a group."""
        if self._groups and self._groups[-1].before and _ALIGNMENT.search(closer := self._groups[-1].closer):
            self.close(closer)
            self.open(closer)

    def unwind(self, depth: int) -> None:
        while len(self._groups) > depth:
            self._pop(certain=False)

    def _pop(self, certain: bool) -> None:
        group = self._groups.pop()
        self._open[group.closer] -= 1
        for name, old in group.before.items():
            new = self.macros.pop(name, None)
            if old is not None:
                self.macros[name] = old
            if not (certain and group.certain) and new != old and name not in self._layout:
                # Where either of two meanings may hold, neither is known.
                self.set(name, new if old is None and name not in self._built_in else OPAQUE)
