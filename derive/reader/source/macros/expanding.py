"""Expands a document's own macros, in reading order. It substitutes text and runs nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from derive.errors import DeriveError

from .. import limits
from ..limits import LimitError
from ..omissions import UNREAD, omitted
from ..pieces import Directive, Piece, Problem
from ..tex import MARK, TOKEN, Cursor, Marks, joined
from ..text import Text
from .conditionals import OPENS, branch_end
from .definitions import Definitions
from .meanings import Macro

_COMMAND = re.compile(
    r"\x00(\d+)\x01|\\(begin|end)\s*\{([^{}\n]*)\}|\\[A-Za-z@]+|\\.|[{}&]|\$\$?|\n[ \t]*\n", re.DOTALL
)
# These are macros, so a macro after them is one argument. After `^`, `\sqrt` or `\overline`, only its first token is.
_ARGUMENTS = {
    "\\" + name: count
    for count, names in {
        1: """hat widehat tilde widetilde bar vec dot ddot check mathbf mathrm mathit mathsf mathcal mathscr mathbb
           mathfrak bm boldsymbol text operatorname boxed underbrace overbrace""",
        2: "frac dfrac tfrac cfrac nicefrac binom dbinom tbinom overset underset stackrel",
    }.items()
    for name in names.split()
}
_CLOSERS = {r"\begingroup": r"\endgroup", r"\bgroup": "}", r"\[": r"\]", r"\(": r"\)", r"\left": r"\right"}
# Braces after any other command may be no group, as after `\IfFileExists` or `\DeclareOption`.
_IN_A_GROUP = re.compile(
    r"\\(?:text[a-z]*|math[a-z]+|emph|[fhmv]box|parbox|footnote|caption|(?:sub)*section|paragraph|underline|[dt]?frac"
    r"|sqrt|item|par|noindent|centering|[a-z]*skip|newpage|maketitle|quad|begin|end|label|fi|else)"
)
_AFTER_COMMAND = re.compile(r"(\\[A-Za-z@]+)\*?[ \t]*(?:\n[ \t]*)?(?:\[[^\[\]]*\][ \t]*)?$")

# Given a command that loads a file, and a cursor after it: the pieces of that file. None for any other command.
Loader = Callable[[Text, Cursor], list[Piece] | None]


@dataclass(slots=True)
class _Frame:
    cursor: Cursor
    depth: int
    arguments: set[int] = field(default_factory=set)  # where a single token is the argument of a built-in command
    after_argument: int = -1  # the end of the last braces that may be an argument
    braces: list[bool] = field(default_factory=list)  # whether each open brace is surely a group

    @property
    def is_spent(self) -> bool:
        return self.cursor.ahead() == len(self.cursor.text)


class _Ended(Exception):
    """TeX reads no further in this file."""


class Expander:
    def __init__(self, marks: Marks[list[Piece]], load: Loader) -> None:
        self.definitions, self._marks, self._load = Definitions(self._expanded), marks, load
        self._meanings = self.definitions.meanings
        self._calls = self._produced = self._nesting = 0
        self._runaway: dict[Macro, LimitError] = {}
        self._branches: list[bool] = []  # whether each open conditional is decided
        self._deferred: list[str] | None = None  # in a preamble, the arguments of `\AtBeginDocument`

    @contextmanager
    def apart(self) -> Iterator[None]:
        """For a file of definitions. It has limits of its own, and what it leaves open ends with it."""
        spent, depth, branches = (self._calls, self._produced), self._meanings.depth, self._branches
        self._calls, self._produced, self._branches = 0, 0, []
        try:
            yield
        finally:
            (self._calls, self._produced), self._branches = spent, branches
            self._meanings.unwind(depth)

    def expand(self, text: Text) -> Text:
        """Definitions are taken out. An included file, or a call that goes over a limit, leaves a mark."""
        cursor, parts, done = Cursor(text), [], 0
        frame, branches, stop = _Frame(cursor, 0), len(self._branches), len(text)
        while match := _COMMAND.search(text.string, cursor.position, stop):
            cursor.position = match.end()
            called: list[Text] = []
            try:
                if not self._call(match, frame, called):
                    continue
            except _Ended:
                if False not in self._branches[branches:]:
                    line_end = text.string.find("\n", cursor.position)  # `\endinput` lets its line finish
                    stop = cursor.position if match[0] != r"\endinput" else stop if line_end < 0 else line_end
            except LimitError as error:
                call = text[match.start() : match.end()]
                if (macro := self._meanings.macros.get(match[0])) and not macro.defaults:
                    self._runaway[macro] = error
                called = [self._marks.add([Problem(error.code, f"{call} {error.message}", call.span)], call)]
            parts += [text[done : match.start()], *called]
            done = cursor.position
        return joined(text, [*parts, text[done:stop]])

    def _expanded(self, body: Text) -> str | None:
        r"""The body of an `\edef`, unless it cannot be known."""
        if self._nesting > limits.INCLUDE_DEPTH or re.search(r"\\(?:noexpand|unexpanded|[gex]?def|let)\b", body.string):
            return None
        self._nesting += 1
        try:
            string = self.expand(body).string
        finally:
            self._nesting -= 1
        return None if MARK.search(string) or len(string) > limits.FORMULA_LENGTH else string

    def _call(self, first: re.Match[str], frame: _Frame, parts: list[Text]) -> bool:
        """Add to `parts` all that comes of one token of the document, unless that is the token itself."""
        frames, calls = [frame], 0
        if (new := self._step(first, frames)) is None:
            return False
        parts += new
        while len(frames) > 1:
            inner = frames[-1].cursor
            match = _COMMAND.search(inner.text.string, inner.position)
            parts.append(inner.text[inner.position : match.start() if match else None])
            if match is None:
                frames.pop()
                continue
            inner.position = match.end()
            if (calls := calls + (match[0] in self._meanings.macros)) > limits.MACRO_CALLS:
                raise LimitError("macro-limit", f"expands to more than {limits.MACRO_CALLS:,} macro calls")
            new = self._step(match, frames)
            parts += [inner.text[match.start() : match.end()]] if new is None else new
        return True

    def _step(self, match: re.Match[str], frames: list[_Frame]) -> list[Text] | None:
        """What one token puts out at once, or None for itself. A macro's body is pushed on `frames` instead."""
        frame = frames[-1]
        if match[0][0] in "{}$&\n":
            return self._sign(match, frame)
        command = frame.cursor.text[match.start() : match.end()]
        if match[1]:
            pieces = self._marks.items[int(match[1])]
            if len(pieces) == 1 and isinstance(directive := pieces[0], Directive):
                return [self._marks.add([replace(directive, text=self.expand(directive.text))], command)]
            return None
        name = rf"\{match[2]}{{{match[3]}}}" if match[2] else match[0]
        if (macro := self._meanings.macros.get(name)) is None:
            return self._built_in(name, command, frames, direct=True)
        if macro.final:
            command = command.replaced(macro.body)
            new = self._built_in(macro.body, command, frames, direct=False)
            return [command] if new is None else new
        if macro.opaque:
            self.definitions.doubt(macro.body)
            return self._built_in(name, command, frames, direct=False) if OPENS.match(name) else [_unread(command)]
        if macro in self._runaway:
            raise self._runaway[macro]
        if frame.depth >= limits.MACRO_DEPTH:
            raise LimitError("macro-limit", f"does not stop expanding: macros may nest {limits.MACRO_DEPTH} deep")
        if match.start() in frame.arguments and not macro.defaults:
            frame.arguments.discard(match.start())
            body = command.join([command.replaced("{"), command, command.replaced("}")])
        else:
            body = self._body(macro, command, frames)
        frames.append(_Frame(Cursor(body), frame.depth + 1))
        return []

    def _sign(self, match: re.Match[str], frame: _Frame) -> list[Text] | None:
        """Braces and dollars open and close groups."""
        meanings, sign, string = self._meanings, match[0], frame.cursor.text.string
        if sign == "{":
            command = _AFTER_COMMAND.search(string, max(0, match.start() - 60), match.start())
            follows = (
                frame.after_argument >= 0 and Cursor(frame.cursor.text, frame.after_argument).ahead() == match.start()
            )
            is_argument = follows or (command is not None and not _IN_A_GROUP.fullmatch(command[1]))
            frame.braces.append(not is_argument)
            meanings.open("}", certain=self.definitions.latex and not is_argument)
        elif sign == "}":
            frame.after_argument = match.end() if frame.braces and not frame.braces.pop() else -1
            meanings.close("}")
        elif sign == "&":
            meanings.next_cell()
        elif sign[0] == "\n":  # a stray dollar costs only its paragraph
            meanings.close("$", certain=False)
            meanings.close("$$", certain=False)
        elif self.definitions.latex:
            if sign == "$$" and meanings.is_open("$"):
                meanings.close(sign := "$")
            if meanings.is_open(sign):
                meanings.close(sign)
            else:
                meanings.open(sign)
        return None

    def _built_in(self, name: str, command: Text, frames: list[_Frame], *, direct: bool) -> list[Text] | None:
        cursor, meanings = frames[-1].cursor, self._meanings
        if name == r"\documentclass":
            self._deferred = self._deferred or []
        if self.definitions.read(name, cursor):
            self._runaway.clear()
            return [command.replaced(" ")]  # not nothing, or `$...$` would turn into `$$`
        if name.startswith((r"\if", r"\else", r"\fi")):
            return self._conditional(name, command, cursor, direct=direct)
        if name in _ARGUMENTS:
            _note_arguments(frames, _ARGUMENTS[name])
        elif name == r"\\":
            meanings.next_cell()
        elif name in (r"\end{document}", r"\endinput"):
            if self.definitions.latex:
                raise _Ended
        elif name == r"\AtBeginDocument" and (body := cursor.group()) is not None:
            if self._deferred is None:
                frames.append(_Frame(Cursor(body), frames[-1].depth + 1))
            else:
                self._deferred.append(body.string)
            return []
        elif name == r"\begin{document}":
            deferred, self._deferred = self._deferred, None
            if deferred:
                frames.append(_Frame(Cursor(command.replaced(" ".join([*deferred, name]))), frames[-1].depth + 1))
                return []
        elif name in _CLOSERS or name.startswith(r"\begin{"):
            if self.definitions.latex:
                meanings.open(_CLOSERS.get(name) or name.replace("begin", "end", 1))
            if name == r"\begingroup":
                return [command.replaced(" ")]
            if inside := meanings.macros.get(rf"\at{name[1:]}"):
                self.definitions.doubt(inside.body)
        elif name in (r"\endgroup", r"\egroup", r"\]", r"\)", r"\right") or name.startswith(r"\end{"):
            meanings.close("}" if name == r"\egroup" else name)
            if name == r"\endgroup":
                return [command.replaced(" ")]
        elif (loaded := self._load(command, cursor)) is not None:
            return [self._marks.add(loaded, command)]
        return None

    def _conditional(self, name: str, command: Text, cursor: Cursor, *, direct: bool) -> list[Text] | None:
        """Of one that is decided, only the branch that TeX sets is read. Of any other, both are."""
        string, branches = cursor.text.string, self._branches
        if name in (r"\else", r"\fi") and branches:
            is_decided = branches.pop() if name == r"\fi" else branches[-1]
            if not is_decided:
                self._meanings.close(r"\fi")
                if name == r"\else":
                    self._meanings.open(r"\fi", certain=False)
                return None
            return [command.replaced(" ")] if name == r"\fi" else self._skip(command, cursor, counted=True)
        if name == r"\iftrue":
            branches.append(True)
            return [command.replaced(" ")]
        if name == r"\iffalse" or (name == r"\if" and cursor.take(r"0(?![A-Za-z0-9])")):
            branches.append(True)
            return self._skip(command, cursor, counted=not direct)  # a bare `\iffalse` is a comment
        if OPENS.match(name + string[cursor.position : cursor.position + 20]) and name != r"\iff":
            if name in (r"\ifx", r"\ifdefined"):  # what they compare is not expanded
                for _ in range(2 if name == r"\ifx" else 1):
                    cursor.take(r"\\(?!csname|expandafter)[A-Za-z@]+")
            branches.append(False)
            self._meanings.open(r"\fi", certain=False)
            return [command]
        return None

    def _skip(self, command: Text, cursor: Cursor, *, counted: bool) -> list[Text]:
        text, start = cursor.text, cursor.position
        if (end := branch_end(text.string, start)) is None:
            text.file.searched_in_vain(len(text) - start)
            self._branches[-1] = False
            self._meanings.open(r"\fi", certain=False)
            return [command]
        cursor.position = end.end()
        if end["ends"] == "fi":
            self._branches.pop()
        lost = omitted(text[start : end.start()], "this branch of a conditional is switched off") if counted else []
        return [self._marks.add(lost, command) if lost else command.replaced(" ")]

    def _body(self, macro: Macro, command: Text, frames: list[_Frame]) -> Text:
        if macro.unbraced is not None and not (after := _reading(frames)).text.string.startswith("{", after.ahead()):
            return command.replaced(macro.unbraced or " ")
        arguments: list[Text] = []
        ends = [command]
        opening, *closings = macro.delimiters or [""] * (len(macro.defaults) + 1)
        if opening and not _reading(frames).take(re.escape(opening)):
            raise LimitError("macro-argument", f"is not followed by {opening}")
        for default, closing in zip(macro.defaults, closings, strict=True):
            cursor = _reading(frames)
            if macro.sized and not arguments:
                cursor.take(r"\*|\[\s*(?:\\[A-Za-z]+|[0-4])\s*\]")
            argument = cursor.until(closing) if closing else cursor.argument() if default is None else cursor.option()
            if argument is None and default is None:
                raise LimitError("macro-argument", f"lacks an argument, or a closing {closing or 'brace'}")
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


def _unread(command: Text) -> Text:
    return command if command.string.startswith((r"\begin{", r"\end{")) else command.replaced(UNREAD) + command


def _reading(frames: list[_Frame]) -> Cursor:
    """Where the next argument comes from. Those of a macro that ends a body follow that body's call."""
    while len(frames) > 1 and frames[-1].is_spent:
        frames.pop()
    return frames[-1].cursor


def _note_arguments(frames: list[_Frame], count: int) -> None:
    """Look ahead for the arguments of a built-in command."""
    for frame in reversed(frames):
        cursor = Cursor(frame.cursor.text, frame.cursor.position)
        while count and (token := TOKEN.match(cursor.text.string, cursor.ahead())):
            if token[0] != "{":
                frame.arguments.add(token.start())
            if not (count := count - 1) or cursor.argument() is None:
                return
