r"""Reads `\newcommand` and its kin. A definition that needs a real TeX engine is passed over."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .tex import Cursor
from .text import Text


@dataclass(frozen=True, slots=True)
class Macro:
    body: str
    defaults: tuple[str | None, ...] = ()  # one for each parameter; None if it must be given
    final: bool = False  # `\let` to a built-in command: the body is not expanded again
    sized: bool = False  # a paired delimiter, which may take a star or a size first


@dataclass(slots=True)
class Definitions:
    macros: dict[str, Macro] = field(default_factory=dict)  # `\name`, or `\begin{name}` and `\end{name}`
    theorems: dict[str, str] = field(default_factory=dict)  # from an environment to its printed name

    def read(self, command: str, cursor: Cursor) -> bool:
        """Take in the definition that `command` opens, if it opens one."""
        if (reader := _READERS.get(command[1:])) is None:
            return False
        cursor.take(r"\*")
        reader(self, command, cursor)
        return True

    def define(self, name: str, macro: Macro) -> None:
        # A body with internal commands changes how a thing is set, and any earlier meaning is the better guide.
        if name[1:] not in _STRUCTURAL and not re.search(r"\\[A-Za-z]*@|\\csname|\\expandafter", macro.body):
            self.macros[name] = macro


# A style may redefine these, but they keep their meaning.
_STRUCTURAL = frozenset(
    re.findall(
        r"\w+",
        """begin end part chapter section subsection subsubsection paragraph item label tag ref eqref cite input
        include title maketitle caption footnote left right frac sqrt text par proof endproof qed""",
    )
)
_NAME = r"\\(?:[A-Za-z@]+|.)"


def _name(cursor: Cursor) -> str:
    match = cursor.take(rf"\{{\s*({_NAME})\s*\}}|({_NAME})")
    return match[1] or match[2] if match else ""


def _parameters(cursor: Cursor) -> tuple[str | None, ...]:
    count = cursor.take(r"\[\s*(\d)\s*\]")
    if count is None or count[1] == "0":
        return ()
    default = cursor.option()
    return (None if default is None else default.string, *[None] * (int(count[1]) - 1))


def _command(known: Definitions, command: str, cursor: Cursor) -> None:
    name, defaults, body = _name(cursor), _parameters(cursor), cursor.argument()
    if name and body is not None and not (command == r"\providecommand" and name in known.macros):
        known.define(name, Macro(body.string, defaults))


def _def(known: Definitions, command: str, cursor: Cursor) -> None:
    name, pattern, body = _name(cursor), cursor.take(r"[^{}\n]{0,80}"), cursor.group()
    if not name or pattern is None or body is None:
        return
    if re.fullmatch(r"(#\d)*\s*", pattern[0]):
        known.define(name, Macro(body.string, (None,) * pattern[0].count("#")))
    else:
        known.macros.pop(name, None)


def _let(known: Definitions, command: str, cursor: Cursor) -> None:
    name, _, other = _name(cursor), cursor.take("="), cursor.take(rf"{_NAME}|\S")
    if other is None or other[0] in (r"\relax", r"\undefined"):
        known.macros.pop(name, None)
    elif name:
        known.define(name, known.macros.get(other[0], Macro(other[0], final=True)))


def _operator(known: Definitions, command: str, cursor: Cursor) -> None:
    name, body = _name(cursor), cursor.argument()
    if name and body is not None:
        known.define(name, Macro(rf"\operatorname{{{body}}}"))


def _delimiter(known: Definitions, command: str, cursor: Cursor) -> None:
    name, defaults = _name(cursor), _parameters(cursor)
    opener, closer = cursor.argument(), cursor.argument()
    body = cursor.group() if command.endswith("X") else "#1"
    if name and opener and closer and body:
        known.define(name, Macro(rf"\left{opener} {body} \right{closer}", defaults or (None,), sized=True))


def _document_command(known: Definitions, command: str, cursor: Cursor) -> None:
    name, signature, body = _name(cursor), cursor.group(), cursor.group()
    parameter = r"m|O\{([^{}]*)\}"
    if name and signature is not None and body and re.fullmatch(rf"(\s|{parameter})*", signature.string):
        known.define(name, Macro(body.string, tuple(each[1] for each in re.finditer(parameter, signature.string))))


def _environment(known: Definitions, command: str, cursor: Cursor) -> None:
    name, defaults, opening, closing = cursor.group(), _parameters(cursor), cursor.group(), cursor.group()
    if name and opening and closing and re.search(r"\\begin\{(equation|align|eqnarray|gather)|\\\[", opening.string):
        known.define(rf"\begin{{{name}}}", Macro(opening.string, defaults))
        known.define(rf"\end{{{name}}}", Macro(closing.string))


def _theorem(known: Definitions, command: str, cursor: Cursor) -> None:
    name, _, printed, _ = cursor.group(), cursor.option(), cursor.group(), cursor.option()
    if name and printed:
        known.theorems[name.string] = _last_word(printed)


def _last_word(text: Text) -> str:
    words: list[str] = re.findall(r"[^\W\d]+", text.string)
    return words[-1].lower().removesuffix("name") if words else "theorem"


_READERS = {
    name: reader
    for names, reader in {
        "newcommand renewcommand providecommand DeclareRobustCommand": _command,
        "def gdef edef xdef": _def,
        "let": _let,
        "DeclareMathOperator": _operator,
        "DeclarePairedDelimiter DeclarePairedDelimiterX": _delimiter,
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand": _document_command,
        "newenvironment renewenvironment": _environment,
        "newtheorem": _theorem,
    }.items()
    for name in names.split()
}
