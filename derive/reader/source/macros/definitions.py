r"""Reads `\newcommand` and its kin. A macro whose definition needs a real TeX engine has no known meaning."""

from __future__ import annotations

import re
from collections.abc import Callable

from derive.terms.printing.names import GREEK

from ..delimiters import OPENER
from ..displays.signs import CONNECTIVES, OPERATORS
from ..expansions import Declaration
from ..tex import Cursor
from ..text import Text
from .meanings import OPAQUE, Macro, Meanings


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


# A style may redefine these, but they keep their meaning.
_STRUCTURAL = _commands(
    """begin end part chapter section subsection subsubsection paragraph item label tag ref eqref cite input include
    usepackage RequirePackage title maketitle caption footnote left right text par proof endproof qed fi else"""
)
# Internal commands in a new body for these change only a size or a space.
_LAYOUT = _commands(
    """big Big bigg Bigg , ; : ! quad qquad nonumber notag qedhere displaystyle textstyle tiny scriptsize footnotesize
    small normalsize large Large LARGE huge color textcolor emph textbf textit intertext hline xspace [ ] ( ) \\"""
)
# What `\providecommand` finds defined, in LaTeX itself and with amsmath.
_IN_LATEX = _commands(
    f"""{" ".join(GREEK)} frac sqrt sum prod int lim limsup liminf max min sup inf log ln lg exp sin cos tan cot sec csc
    sinh cosh tanh coth arcsin arccos arctan det dim ker deg gcd arg Pr Re Im hat widehat tilde widetilde bar overline
    vec dot ddot mathbf mathrm mathit mathsf mathcal infty partial nabla top dots ldots cdots langle rangle lfloor
    rfloor lceil rceil vert Vert mid choose over ensuremath stackrel underbrace overbrace
    le leq ge geq ne neq in to sim equiv"""
) | {*OPERATORS, *CONNECTIVES}
_IN_AMSMATH = _commands("binom dbinom tbinom dfrac tfrac cfrac operatorname boldsymbol lvert rvert lVert rVert overset")
_NEEDS_TEX = re.compile(r"\\[A-Za-z]*@[A-Za-z@]|\\csname|\\expandafter")
_NAME = r"\\(?:[A-Za-z@]+|.)"
_DEFINED = re.compile(
    rf"\\(?:[gex]?def|let|renewcommand)(?![A-Za-z])[\s*{{]*(?:\\csname\s*([A-Za-z]+)\s*\\end|({_NAME}))"
)


class Definitions:
    def __init__(self, expanded: Callable[[Text], str | None]) -> None:
        self.meanings, self.expanded = Meanings(_IN_LATEX, _LAYOUT), expanded
        self.theorems: dict[str, str] = {}  # from an environment to its printed name
        self.declarations: dict[str, Declaration] = {}
        self.latex = True  # else it is MathJax, where a definition outlasts its formula
        self.amsmath = True
        self._global = False

    def read(self, command: str, cursor: Cursor) -> bool:
        """Take in the definition that `command` opens, if it opens one."""
        if is_global := command == r"\global":
            if (definer := cursor.take(r"(?:\\(?:long|protected|expandafter)\s*)*(\\(?:e?def|let))\b")) is None:
                return False
            command = definer[1]
        if (reader := _READERS.get(command[1:])) is None:
            return False
        cursor.take(r"\*")
        self._global = is_global or command in (r"\gdef", r"\xdef")
        reader(self, command, cursor)
        self._global = False
        return True

    def define(self, name: str, macro: Macro | None) -> None:
        if macro is not None and _NEEDS_TEX.search(macro.body):
            macro = Macro(macro.body, opaque=True)
        is_kept = (
            name in _STRUCTURAL or name[1:] in _READERS or (macro is not None and macro.opaque and name in _LAYOUT)
        )
        if name and not is_kept:
            self.meanings.set(name, macro, everywhere=self._global)

    def doubt(self, source: str) -> None:
        """The source was not followed, so the macros that it may redefine have no known meaning."""
        for match in _DEFINED.finditer(source):
            if (name := match[2] or "\\" + match[1]) in self.meanings.macros:
                self.define(name, OPAQUE)

    def is_defined(self, name: str) -> bool:
        if (macro := self.meanings.macros.get(name)) is not None:
            return macro != _RELAXED
        return name in _IN_LATEX or (self.amsmath and name in _IN_AMSMATH)


_RELAXED = Macro(r"\relax", final=True)


def _name(cursor: Cursor) -> str:
    cursor.take(r"\\expandafter")
    if spelt := cursor.take(r"\\csname\s*([^\n]{0,80}?)\s*\\endcsname"):
        return "\\" + spelt[1]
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
    if command.startswith(r"\provide") and known.is_defined(name):
        return
    macro = OPAQUE if body is None else Macro(body.string, defaults, path=cursor.text.file.path)
    earlier = known.meanings.macros.get(name, macro)
    # LaTeX objects to a second `\newcommand` and keeps the first, though the author may mean the second.
    is_repeated = known.latex and command == r"\newcommand" and earlier != macro and earlier.path == macro.path
    known.define(name, OPAQUE if is_repeated else macro)


def _def(known: Definitions, command: str, cursor: Cursor) -> None:
    name, pattern, body = _name(cursor), cursor.take(r"[^{}\n]{0,80}"), cursor.group()
    string = None if body is None else known.expanded(body) if command in (r"\edef", r"\xdef") else body.string
    if pattern is None or string is None or re.search(r"@|\\expandafter|#(?!\d)|#\d +#", pattern[0]):
        known.define(name, Macro(str(body or ""), opaque=True))
        return
    delimiters = tuple(each.strip() for each in re.split(r"#\d", pattern[0]))
    known.define(name, Macro(string, (None,) * (len(delimiters) - 1), delimiters=delimiters if any(delimiters) else ()))


def _let(known: Definitions, command: str, cursor: Cursor) -> None:
    name, _ = _name(cursor), cursor.take("=")
    other = _name(cursor) or (sign[0] if (sign := cursor.take(r"\S")) else "")
    if other in ("", r"\undefined", r"\@undefined") or (other == name and name not in known.meanings.macros):
        known.define(name, None)
    else:
        known.define(name, known.meanings.macros.get(other, Macro(other, final=True)))


def _switch(known: Definitions, command: str, cursor: Cursor) -> None:
    r"""`\newif\ifdraft` defines `\ifdraft`, `\drafttrue` and `\draftfalse`."""
    if (name := _name(cursor)).startswith(r"\if"):
        known.define(name, Macro(r"\iffalse", final=True))
        for value in ("true", "false"):
            known.define(rf"\{name[3:]}{value}", Macro(rf"\let{name}\if{value}"))


def _unfollowed(known: Definitions, command: str, cursor: Cursor) -> None:
    """The rest of such a definition is left in the text, where it does no harm."""
    spelt = cursor.take(r"\{([A-Za-z]+)\}")
    if (name := "\\" + spelt[1] if spelt else _name(cursor)) in known.meanings.macros:
        known.define(name, OPAQUE)


def _operator(known: Definitions, command: str, cursor: Cursor) -> None:
    name, body = _name(cursor), cursor.argument()
    if name and body is not None:
        known.define(name, Macro(rf"\operatorname{{{body}}}"))


def _delimiter(known: Definitions, command: str, cursor: Cursor) -> None:
    name, defaults = _name(cursor), _parameters(cursor)
    opener, closer = cursor.argument(), cursor.argument()
    body = cursor.group() if command.endswith("X") else "#1"
    macro = Macro(rf"\left{opener} {body} \right{closer}", defaults or (None,), sized=True)
    known.define(name, macro if opener and closer and body else OPAQUE)


def _document_command(known: Definitions, command: str, cursor: Cursor) -> None:
    name, signature, body = _name(cursor), cursor.group(), cursor.group()
    parameter = r"m|O\{([^{}]*)\}"
    if command.startswith(r"\Provide") and known.is_defined(name):
        return
    if signature is not None and body is not None and re.fullmatch(rf"(\s|{parameter})*", signature.string):
        known.define(name, Macro(body.string, tuple(each[1] for each in re.finditer(parameter, signature.string))))
    else:
        known.define(name, Macro(str(body or ""), opaque=True))


def _environment(known: Definitions, command: str, cursor: Cursor) -> None:
    """One that wraps a formula is expanded. Any other keeps its name, which may be that of a theorem."""
    name, defaults, opening, closing = cursor.group(), _parameters(cursor), cursor.group(), cursor.group()
    if not name or opening is None or closing is None:
        return
    opened = re.findall(OPENER, re.sub(r"\\\\|\$[^$]+\$(?!\$)", "", opening.string))
    if re.search(r"\\(?:comment|verbatim|Verbatim\w*|iffalse)\b", opening.string):
        _whole_environment(known, name.string, "")
    elif opened and not _NEEDS_TEX.search(opening.string + closing.string):
        known.define(rf"\begin{{{name}}}", Macro(rf"\begingroup {opening}", defaults))
        known.define(rf"\end{{{name}}}", Macro(rf"{closing}\endgroup"))
    elif _DEFINED.search(opening.string):
        known.define(rf"\atbegin{{{name}}}", Macro(opening.string))


def _whole_environment(known: Definitions, name: str, body: str) -> None:
    """It takes all that it holds as one argument."""
    known.define(rf"\begin{{{name}}}", Macro(body, (None,), delimiters=("", rf"\end{{{name}}}")))


def _hidden_environment(known: Definitions, command: str, cursor: Cursor) -> None:
    name = str(cursor.group() or "")
    if command == r"\includecomment":
        known.define(rf"\begin{{{name}}}", None)
    else:
        _whole_environment(known, name, "")


def _environ(known: Definitions, command: str, cursor: Cursor) -> None:
    name, defaults, body = str(cursor.group() or ""), _parameters(cursor), str(cursor.group() or "")
    if not defaults and (r"\BODY" not in body or re.search(OPENER, body)) and not _NEEDS_TEX.search(body):
        _whole_environment(known, name, body.replace(r"\BODY", "#1"))


def _theorem(known: Definitions, command: str, cursor: Cursor) -> None:
    is_starred = cursor.text.string.endswith("*", 0, cursor.position)
    name, shared, printed, within = cursor.group(), cursor.option(), cursor.group(), cursor.option()
    if name and printed:
        counter = None if is_starred else (shared or name).string.strip()
        known.declarations[name.string] = Declaration(printed.string, counter, within.string if within else None)
        known.theorems[name.string] = _last_word(printed)


def _last_word(text: Text) -> str:
    """A name such as "Condition A" keeps its letter."""
    if lettered := re.fullmatch(r"\s*([A-Z][a-z]+)[\s~]+\(?([A-Z]\d*'?)\)?\s*", text.string):
        return f"{lettered[1].lower()} {lettered[2]}"
    words: list[str] = re.findall(r"[^\W\d]+", text.string)
    return words[-1].lower().removesuffix("name") if words else "theorem"


_READERS = {
    name: reader
    for names, reader in {
        "newcommand renewcommand providecommand DeclareRobustCommand": _command,
        "newrobustcmd renewrobustcmd providerobustcmd": _command,
        "def gdef edef xdef": _def,
        "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy": _let,
        "newif": _switch,
        """@namedef csdef csgdef csedef csxdef cslet csletcs letcs undef chardef mathchardef futurelet DeclareMathSymbol
        renewcommandx patchcmd apptocmd pretocmd appto preto gappto g@addto@macro protected@edef protected@xdef
        pgfmathsetmacro pgfmathtruncatemacro foreach DeclarePairedDelimiterXPP""": _unfollowed,
        "DeclareMathOperator": _operator,
        "DeclarePairedDelimiter DeclarePairedDelimiterX": _delimiter,
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand": _document_command,
        "newenvironment renewenvironment": _environment,
        "excludecomment includecomment lstnewenvironment DefineVerbatimEnvironment": _hidden_environment,
        "NewEnviron RenewEnviron": _environ,
        "newtheorem": _theorem,
    }.items()
    for name in names.split()
}
