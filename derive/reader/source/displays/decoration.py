"""Takes out of a formula what only changes its look. Labels and remarks leave a mark, so that rows can claim them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ..limits import NESTING, LimitError
from ..tex import MARK, TOKEN, Cursor, Marks, joined
from ..text import Text
from .bars import with_lone_bars
from .signs import CONNECTIVES, RELATIONS, TEXT, atoms, has_relation


@dataclass(frozen=True, slots=True)
class Aside:
    kind: Literal["label", "tag", "remark", "reason"]  # a remark is about its row, a reason about the next sign
    text: Text


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_DROPPED = _commands(
    """nonumber notag displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits qed qedhere allowbreak
    displaybreak tiny scriptsize footnotesize small normalsize large Large LARGE huge relax xspace protect strut
    mathstrut hline noindent centering nobreak pause IEEEnonumber IEEEyesnumber numberthis onslide footnotemark
    allowdisplaybreaks"""
)
_DROPPED_WITH_ARGUMENT = _commands("color vspace phantom vphantom hphantom index noalign require stepcounter")
_UNWRAPPED = _commands(
    """boxed mathclap mathllap mathrlap clap smash ensuremath mathop mathrel mathbin mathord mathopen mathclose
    mathinner lefteqn shoveleft shoveright cancel bcancel xcancel bbox alert Aboxed uncover visible"""
)
_SECOND_UNWRAPPED = _commands("textcolor mathcolor colorbox cancelto class style href htmlClass")
_TRANSPARENT = _commands("ensuremath lefteqn shoveleft shoveright Aboxed mathop")
_BRACES = _commands("underbrace overbrace underbracket overbracket")
_ARITY = dict.fromkeys(_commands("frac dfrac tfrac cfrac nicefrac binom dbinom tbinom"), 2) | dict.fromkeys(
    {"^", "_"} | _commands("sqrt hat widehat bar overline tilde widetilde vec dot mathbf mathrm bm boldsymbol mathcal"),
    1,
)
_WIDE = _commands("qquad hfill hspace eqno")
_STACKED = re.compile(r"[\s,:]*\\\\(?!\s*$)")  # the break between two conditions under a sum
_THIN = _commands("enspace thinspace medspace thickspace space enskip")

# Other ways to write the reals, where only a set can stand.
_REALS = r"(?:\\mathbf\s*(?:\{R\}|R)|\{\\bf\s+R\}|\\Re(?![A-Za-z(])|(?:\\math(?:cal|rm)\{R\}|R)(?=\s*\^))"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\\\\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]|\\\\\*|\\(?:cr|newline)(?![A-Za-z])", r"\\"),
        (r"\\hskip\s*[\d.]+\s*(?:cm|in|em)", r"\quad "),
        # The number of an equation, set off by hand.
        (r"(?<!\\)(?:(?:\\[,;: ]|~)\s*){2,40}(?=\([\d.*]+[a-z]?\)\s*(?:$|\\\\|\\end))", r"\quad "),
        (r"\\[bx]?cancel\s*(?:\{\s*=\s*\}|=)", r"\ne "),
        (r"(?:(?<=\\only)|(?<=\\alert)|(?<=\\uncover)|(?<=visible)|(?<=\\onslide)|(?<=color))<[-+\d,.() ]*>", ""),
        (r"\\m?(?:kern|skip|hskip)\s*-?[\d.]+\s*[a-z]{2}", " "),
        (r"(?:\\(?:black)?square|\\Box|[■□∎])(?=\s*$)", ""),
        (r"\\(?:sym|math)bf(?:it|up)(?![A-Za-z])|\\(?:symbf|pmb)(?![A-Za-z])", r"\mathbf"),
        (r"\\m(?=(?:left|right)(?![A-Za-z]))", "\\"),
        (r"\\operatornamewithlimits", r"\operatorname"),
        (r"\\math(?:bb|bf)\s*\{?V\}?(?:\\!)?\\(?:mathrm|text|operatorname)\s*\{ar\}", r"\mathrm{Var}"),
        (r"\\math(?:bb|bf)\s*\{?C\}?(?:\\!)?\\(?:mathrm|text|operatorname)\s*\{ov\}", r"\mathrm{Cov}"),
        (r"\^\s*\{'\}", "'"),
        (r"\\Pi(?=\s*(?:\\limits)?_\s*\{\s*[a-z]\s*=[^{}]*\}\s*\^)", r"\prod"),
        (r"\^\s*\{\s*(?:\*|\\star|\\ast)\s*(?=(?:\\top|T|\\mathrm\{T\}|\\intercal)\s*\})", "^{*}^{"),
        (rf"(?:(?<=\\in)|(?<=\\subset)|(?<=\\subseteq))(?![A-Za-z])\s*{_REALS}", r" \mathbb{R}"),
        ("，|、", ","),
        ("。", "."),
    )
]
# A bracket that is shut with `\right.` at the end of one row and taken up with `\left.` in the next.
_INTERRUPTED = re.compile(r"\\right\s*\.((?:[\s&+\-]|\\[\\,;!]|\\(?:quad|times|cdot)|\x00\d+\x01)*)\\left\s*\.")
_SCRIPTED = re.compile(r"(=|\\[lg]eq?(?:slant)?)\s*[_^]\s*\{(\((?:\d+|[a-z]|[ivx]+)\))\}")  # as in =^{(1)}
_OLD_FONT = re.compile(r"\s*\\(bf|rm|cal|it|sf)(?![A-Za-z])(?=\s*\\?[A-Za-z0-9]+\s*$)")
_ONE_SYMBOL = re.compile(r"\s*\\(?:math[a-z]+|text[a-z]*|operatorname|bm|boldsymbol)\s*\{[^{}]*\}[\s~]*")
_DEFINING = re.compile(r"(?i)def(n|inition)?|delta|triangle|vartriangle|df")
_LIMITED = re.compile(r"\\(?:max|min|sup|inf|lim|arg|operatorname|mathbb\s*\{?E|mathrm|text)|E$|arg\s*m(?:in|ax)$")
_BIG = re.compile(r"\\(?:sum|prod|int|bigcup|bigcap)(?![A-Za-z])")


class Cleaner:
    def __init__(self) -> None:
        self.asides: Marks[Aside] = Marks()

    def clean(self, text: Text) -> Text:
        for pattern, replacement in _REWRITES:
            text = text.sub(pattern, replacement)
        text = self._clean(text.sub(_SCRIPTED, lambda match: rf"\overset{{{match[2]}}}{{{match[1]}}}"), 0)
        for _ in range(4):  # several may be interrupted at one break
            text = text.sub(_INTERRUPTED, lambda match: match[1])
        return with_lone_bars(text)

    def _clean(self, text: Text, depth: int) -> Text:
        if depth > NESTING:
            raise LimitError("nesting-limit", f"a formula may nest at most {NESTING} deep")
        cursor, parts, done = Cursor(text), [], 0
        while token := TOKEN.match(text.string, cursor.position):
            cursor.position = token.end()
            if token[0][0] not in "\\{^_":
                continue
            if (new := self._command(text[token.start() : token.end()], cursor, depth + 1)) is not None:
                parts += [text[done : token.start()], *new]
                done = cursor.position
        return joined(text, [*parts, text[done:]]) if parts else text

    def _command(self, token: Text, cursor: Cursor, depth: int) -> list[Text] | None:
        """What stands for the command and its arguments, or None to keep it."""
        name = token.string

        def argument() -> Text:
            return self._clean(cursor.argument() or token[:0], depth)

        if name in _ARITY:
            index = cursor.option() if name == r"\sqrt" else None
            parts = [token] if index is None else [token, token.replaced("["), index, token.replaced("]")]
            return parts + [part for _ in range(_ARITY[name]) for part in self._argument(cursor, depth)]
        if name == "{":
            return self._group(cursor, depth)
        if name in _DROPPED:
            return []
        if name in _THIN:
            return [token.replaced(r"\;")]
        if name in _WIDE:
            if name == r"\hspace":
                cursor.take(r"\*?\s*\{[^{}]*\}")
            return [token.replaced(r"\quad")]
        if name in (r"\label", r"\tag", r"\intertext", r"\shortintertext", r"\footnote"):
            cursor.take(r"\*")
            content = cursor.argument() or token[:0]
            aside = Aside("label" if name == r"\label" else "tag" if name == r"\tag" else "remark", content.strip())
            return [self.asides.add(aside, token)]
        if name in _DROPPED_WITH_ARGUMENT or name in _SECOND_UNWRAPPED or name in _UNWRAPPED:
            cursor.take(r"\*")
            cursor.option()
            first = argument()
            if name in _DROPPED_WITH_ARGUMENT:
                return []
            content = first if name in _UNWRAPPED else argument()
            parts = [content] if name in _TRANSPARENT else _unwrapped(token, content, cursor)
            return [*parts, *self._caption(token, first)] if name == r"\cancelto" else parts
        if name in _BRACES:
            content = argument()
            cursor.take(r"\\limits")
            caption = cursor.argument() if cursor.take("_" if "under" in name else r"\^") else None
            parts = _unwrapped(token, content, cursor)
            is_last = not cursor.text.string.startswith(("^", "_"), cursor.ahead())
            return [*parts, *self._caption(token, caption)] if caption and is_last else parts
        if name in (r"\overset", r"\stackrel", r"\underset"):
            return self._stacked(token, cursor.argument() or token[:0], argument())
        if name in (r"\xrightarrow", r"\xlongequal"):
            cursor.option()
            return self._stacked(token, cursor.argument() or token[:0], token)
        if name == r"\substack":
            return [argument().sub(_STACKED, ", ")]
        if name == r"\begin" and cursor.take(r"\{subarray\}\s*\{[lcr]\}"):
            start = cursor.position
            cursor.take(r"(?s:.*?)(?=\\end\s*\{subarray\})")
            rows = self._clean(cursor.text[start : cursor.position], depth)
            cursor.take(r"\\end\s*\{subarray\}")
            return [rows.sub(_STACKED, ", ")]
        if name == r"\operatorname":
            cursor.take(r"\*")
            return _operator(token, argument())
        if re.fullmatch(TEXT, name) and (content := cursor.group() or token[:0]) is not None:
            return self._words(token, content, depth)
        return None

    def _caption(self, token: Text, caption: Text) -> list[Text]:
        """One that gives a value, such as `= 0`, is a reason for the next step."""
        if re.fullmatch(r"[\s\d.]+", caption.string):
            caption = caption.replaced(f"= {caption}")
        is_value = any(atom.relation in ("=", "<", ">", r"\le", r"\ge") for atom in atoms(caption.string)[:1])
        return [self.asides.add(Aside("reason", caption.strip()), token)] if is_value else []

    def _argument(self, cursor: Cursor, depth: int) -> list[Text]:
        start = cursor.ahead()
        if (content := cursor.group()) is not None:
            text, end = cursor.text, cursor.position
            inner = self._clean(content, depth)
            if font := _OLD_FONT.match(inner.string):
                name = inner[: font.end()].replaced(rf"\math{font[1]}{{")
                inner = name + inner[font.end() :].strip() + text[end - 1 : end]
            return [text[start : start + 1], inner, text[end - 1 : end]]
        token = TOKEN.match(cursor.text.string, start)
        if token is None or token[0] not in _UNWRAPPED | _SECOND_UNWRAPPED:
            return []
        cursor.position = token.end()
        command = cursor.text[start : token.end()]
        parts = self._command(command, cursor, depth + 1) or []
        return parts if token[0] == r"\ensuremath" else [command.replaced("{"), *parts, command.replaced("}")]

    def _group(self, cursor: Cursor, depth: int) -> list[Text] | None:
        """Braces that are no argument are invisible, so they go wherever they would hide a sign."""
        text, start = cursor.text, cursor.position - 1
        cursor.position = start
        if (content := cursor.group()) is None:
            cursor.position = start + 1
            return None
        inner, end = self._clean(content, depth), cursor.position
        follows = re.search(r"\\[A-Za-z]+(?=\s*$)", text.string[max(0, start - 30) : start])
        if font := _OLD_FONT.match(inner.string):
            name = inner[: font.end()].replaced(rf"\math{font[1]}{{")
            return [name, inner[font.end() :].strip(), text[end - 1 : end]]
        if _ONE_SYMBOL.fullmatch(inner.string) and not follows:
            return [inner]
        grouping = re.match(r"\s*[_^']", text.string[end : end + 9]) or re.search(r"\\(over|choose)\b", inner.string)
        hides_sign = inner.string.lstrip().startswith("+") or has_relation(inner.string)
        is_bare = follows is None or follows[0] in RELATIONS or inner.string.strip() in RELATIONS
        is_coloured = content.string.lstrip().startswith(r"\color") and not _is_sum(inner)
        if not grouping and (is_coloured or not inner.strip() or (hides_sign and is_bare)):
            return [inner]
        return [text[start : start + 1], inner, text[end - 1 : end]]

    def _stacked(self, token: Text, above: Text, base: Text) -> list[Text]:
        sign = RELATIONS.get(base.string.strip()) or CONNECTIVES.get(base.string.strip())
        if sign is None:
            if not re.sub(r"\\q?quad|\\[,;: ]|[\s~]", "", base.string):  # it stands above nothing
                return [self.asides.add(Aside("reason", above.strip()), token)]
            is_below = token.string == r"\underset"
            if _BIG.match(base.string.strip()) or (is_below and _LIMITED.match(base.string.strip())):
                return [base, token.replaced("_{" if is_below else "^{"), above, token.replaced("}")]
            return [token, token.replaced("{"), above, token.replaced("}{"), base, token.replaced("}")]
        whole = token + base
        word = re.sub(
            r"\\(?:text|math)[a-z]*|\\(?:rm|tiny|small|scriptsize|mbox|mathclap)|[\\{}$.\s]", "", above.string
        )
        if sign == "=" and _DEFINING.fullmatch(word):
            return [whole.replaced(":=")]
        if sign == "=" and word in ("approx", "sim", "cdot", "bullet", "circ", "+", "+c", "+C", "const", "p"):
            return [whole.replaced(r"\approx ")]
        word = "law" if word == "L" and "cal" in above.string else word  # a plain L is for l'Hôpital
        key = {"set": "!", "D": "d", "law": "d", "dist": "d", "IID": "iid", "!": "!" if sign == "=" else "?"}
        if (special := rf"\overset{{{key.get(word, word)}}}{{{sign}}}") in RELATIONS:
            return [whole.replaced(special)]
        return [self.asides.add(Aside("reason", above.strip()), token), whole.replaced(sign)]

    def _words(self, token: Text, content: Text, depth: int) -> list[Text]:
        r"""`\text{if $x > 0$}` becomes `\text{if } x > 0`."""
        edges, braces = [], 0
        for match in TOKEN.finditer(content.string):
            braces += (match[0] == "{") - (match[0] == "}")
            edges += [match.span()] if match[0] in ("$", r"\(", r"\)") and not braces else []
        parts = []
        for k, ((_, start), (end, _)) in enumerate(pairwise([(0, 0), *edges, (len(content), 0)])):
            part = content[start:end]
            if k % 2:
                parts.append(self._clean(part, depth))
            elif part.strip():
                parts += [token, token.replaced("{"), part, (token + part).replaced("}")]
            else:
                parts.append(token.replaced(" "))
        return parts


def _is_sum(text: Text) -> bool:
    """Whether it is a whole sum, and not a piece of a formula such as `+ b`, `(a + b` or `a = b + c`."""
    found = [atom for atom in atoms(text.string) if atom.string not in ("&", r"\quad")]
    depth = sum((atom.kind == "open") - (atom.kind == "close") for atom in found)
    top = [atom.string for atom in found if atom.depth == 0]
    is_whole = (
        not depth and not has_relation(text.string) and not {"+", "-"} & {*top[:1], *top[-1:]} and r"\\" not in top
    )
    return is_whole and bool({"+", "-"} & {*top})


def _unwrapped(command: Text, content: Text, cursor: Cursor) -> list[Text]:
    r"""A box or a brace may be meant as parentheses. It leaves a group, and the parser sees whether that matters."""
    is_base = cursor.text.string.startswith("^", cursor.ahead())
    if _is_sum(content) or (is_base and not has_relation(content.string) and len(atoms(content.string)) > 1):
        return [command.replaced("{"), content, (command + content)[-1:].replaced("}")]
    is_number = content.string.strip().isdigit() and not re.search("color|alert", command.string)
    # Two numbers in boxes of their own are not one number.
    return [command.replaced(" "), content, content[-1:].replaced(" ")] if is_number else [content]


def _operator(token: Text, name: Text) -> list[Text]:
    if re.fullmatch(r"\s*\\math(bb|bf|cal|bbm|ds)\s*(\{\w\}|\w)\s*", name.string):
        return [name]
    name = name.sub(re.compile(rf"{TEXT}|\\mathrm|\\mathsf|\\rm\b|\\[,;!]|[{{}}\s]"), "")
    return [token, token.replaced("{"), name, (token + name).replaced("}")]


_LAYOUT = re.compile(
    r"(?P<thousands>(?<=\d)(?:\\[, ]|,\\!)(?=\d{3}(?!\d)))|\\\\|\\&|&|\\[,;:!>\s]|\\quad(?![A-Za-z])|\\.|~", re.DOTALL
)


def plain(text: Text) -> Text:
    """Without marks, spacing and alignment. An environment such as `cases` keeps its rows and columns."""
    text = text.sub(MARK, " ")
    opened, kept = [], []
    if r"\begin" in text.string:
        for atom in atoms(text.string):
            if atom.string.startswith(r"\begin"):
                opened.append(atom.start)
            elif atom.string.startswith(r"\end") and opened:
                kept.append(range(opened.pop(), atom.end))

    def spacing(match: re.Match[str]) -> str:
        if match["thousands"]:
            return match[0]
        if match[0] in ("&", r"\\"):
            return match[0] if any(match.start() in each for each in kept) else " "
        return " " if match[0] in ("~", r"\quad") or match[0][1] in ",;:!> \t\n" else match[0]

    return text.sub(_LAYOUT, spacing).sub(re.compile(r"\s+"), " ").strip()
