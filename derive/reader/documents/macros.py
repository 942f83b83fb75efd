"""Expands a document's own macros, in reading order. It substitutes text and runs nothing."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from ...errors import DeriveError
from . import limits
from .definitions import Definitions, Macro
from .limits import LimitError
from .pieces import Directive, Piece, Problem
from .tex import Cursor, Marks, joined
from .text import Text

_COMMAND = re.compile(r"\x00(\d+)\x01|\\(begin|end)\s*\{([^{}\n]*)\}|\\[A-Za-z]+|\\.", re.DOTALL)
_END = re.compile(r"\\end\s*\{document\}")
# After these, a macro is one argument, however much it expands to.
_WANTS_ARGUMENT = re.compile(
    r"(?:[_^]|\\(?:(?:wide)?(?:hat|tilde)|bar|overline|vec|d?dot|sqrt|mathbf|bm|boldsymbol)"
    r"|\\[dt]?(?:frac|binom)(?:\s*(?:\{[^{}]*\}|\\[A-Za-z]+|\s\w|\d))?)\s*$"
)

# Given a command that loads a file, and a cursor after it: the pieces of that file. None for any other command.
Loader = Callable[[Text, Cursor], list[Piece] | None]


@dataclass(slots=True)
class _Frame:
    cursor: Cursor
    depth: int


class Expander:
    def __init__(self, marks: Marks[list[Piece]], load: Loader) -> None:
        self.definitions, self._marks, self._load = Definitions(), marks, load
        self._calls = self._produced = 0
        self._runaway: dict[Macro, LimitError] = {}

    def expand(self, text: Text, ends: bool = False) -> Text:
        """Definitions are taken out. An included file, or a call that goes over a limit, leaves a mark.

        With `ends`, the text stops where TeX would stop reading it.
        """
        cursor, parts = Cursor(text), []
        while match := _COMMAND.search(text.string, cursor.position):
            parts.append(text[cursor.position : match.start()])
            cursor.position = match.end()
            if ends and match[0] == r"\endinput" and not text.string[: match.start()].rpartition("\n")[2].strip():
                return joined(text, parts)
            try:
                parts += (called := self._call(match, cursor))
                if ends and any(_END.fullmatch(part.string) for part in called):
                    return joined(text, [part for part in parts if not _END.fullmatch(part.string)])
            except LimitError as error:
                call = text[match.start() : match.end()]
                if (macro := self.definitions.macros.get(match[0])) and not macro.defaults:
                    self._runaway[macro] = error
                problem = Problem(error.code, f"{call} {error.message}", call.span)
                parts.append(self._marks.add([problem], call))
        return joined(text, [*parts, text[cursor.position :]])

    def _call(self, first: re.Match[str], cursor: Cursor) -> list[Text]:
        """All that comes of one command of the document."""
        frames, calls = [_Frame(cursor, 0)], 0
        parts = self._step(first, frames)
        while len(frames) > 1:
            inner = frames[-1].cursor
            match = _COMMAND.search(inner.text.string, inner.position)
            parts.append(inner.text[inner.position : match.start() if match else None])
            if match is None:
                frames.pop()
                continue
            inner.position = match.end()
            if (calls := calls + (match[0] in self.definitions.macros)) > limits.MACRO_CALLS:
                raise LimitError("macro-limit", f"expands to more than {limits.MACRO_CALLS:,} macro calls")
            parts += self._step(match, frames)
        return parts

    def _step(self, match: re.Match[str], frames: list[_Frame]) -> list[Text]:
        """What one command puts out at once. A macro's body is pushed on `frames` instead."""
        cursor, depth = frames[-1].cursor, frames[-1].depth
        command = cursor.text[match.start() : match.end()]
        if match[1]:
            pieces = self._marks.items[int(match[1])]
            if len(pieces) == 1 and isinstance(directive := pieces[0], Directive):
                return [self._marks.add([replace(directive, text=self.expand(directive.text))], command)]
            return [command]
        name = rf"\{match[2]}{{{match[3]}}}" if match[2] else match[0]
        if (macro := self.definitions.macros.get(name)) is None:
            if self.definitions.read(name, cursor):
                self._runaway.clear()
                return [command.replaced(" ")]  # not nothing, or `$...$` would turn into `$$`
            loaded = self._load(command, cursor)
            return [command if loaded is None else self._marks.add(loaded, command)]
        if macro.final:
            return [command.replaced(macro.body)]
        if macro in self._runaway:
            raise self._runaway[macro]
        if depth >= limits.MACRO_DEPTH:
            raise LimitError("macro-limit", f"does not stop expanding: macros may nest {limits.MACRO_DEPTH} deep")
        body = self._body(macro, command, frames)
        before = cursor.text.string[max(0, match.start() - 60) : match.start()]
        if not macro.defaults and _WANTS_ARGUMENT.search(before):
            body = body.join([command.replaced("{"), body, command.replaced("}")])
        frames.append(_Frame(Cursor(body), depth + 1))
        return []

    def _body(self, macro: Macro, command: Text, frames: list[_Frame]) -> Text:
        arguments: list[Text] = []
        ends = [command]
        for default in macro.defaults:
            # The arguments of a macro that ends a body follow that body's call.
            while len(frames) > 1 and frames[-1].cursor.ahead() == len(frames[-1].cursor.text):
                frames.pop()
            cursor = frames[-1].cursor
            if macro.sized and not arguments:
                cursor.take(r"\*|\[\s*\\[A-Za-z]+\s*\]")
            argument = cursor.argument() if default is None else cursor.option()
            if argument is None and default is None:
                raise LimitError("macro-argument", "lacks an argument, or a closing brace")
            arguments.append(command.replaced(default or "") if argument is None else argument)
            ends.append(cursor.text[cursor.position - 1 : cursor.position])
        call, parts = command.join(ends), []
        for part in re.split(r"((?<!\\)#[#1-9])", macro.body):
            given = re.fullmatch("#[1-9]", part) and int(part[1]) <= len(arguments)
            parts.append(arguments[int(part[1]) - 1] if given else call.replaced("#" if part == "##" else part))
        size = sum(map(len, parts))
        if size > limits.FORMULA_LENGTH + sum(map(len, arguments)) or size > 10 * limits.FORMULA_LENGTH:
            raise LimitError("macro-limit", f"expands to more than {limits.FORMULA_LENGTH:,} characters")
        self._calls, self._produced = self._calls + 1, self._produced + size
        if self._calls > limits.FILE_MACRO_CALLS or self._produced > limits.FILE_EXPANSION:
            allowed = f"{limits.FILE_MACRO_CALLS:,} calls and {limits.FILE_EXPANSION:,} characters"
            raise DeriveError(
                f"the macros of a document may come to at most {allowed}", command.file.path, command.line
            )
        return joined(command, parts) or call.replaced(" ")
