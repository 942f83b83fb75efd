"""Removes what is not mathematics or prose: comments, code and verbatim text. A `derive:` comment leaves a mark."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .pieces import Directive, Piece, Problem
from .tex import Marks
from .text import Text

_UNREAD = (
    r"verbatim\*?|[BL]?Verbatim|lstlisting|minted|comment|alltt|filecontents\*?|tikzpicture|tikzcd|pspicture|picture"
    r"|algorithmic|algorithm\*?|thebibliography|pycode|sageblock|luacode\*?|asy|code"
)
_TEX = re.compile(
    rf"""(?P<comment>%[^\n]*)
      | \\begin\s*\{{(?P<name>{_UNREAD})\}}.*?(?:\\end\s*\{{(?P=name)\}}|\Z)
      | \\(?:verb\*?|lstinline(?:\[[^\]\n]*\])?|mintinline\{{\w*\}})
        (?:\{{[^}}\n]*\}}|(?P<fence>[^A-Za-z\s])[^\n]*?(?P=fence))
      | \\(?:url|href|path)\{{[^}}\n]*\}}
      | (?<![a-z@])(?P<off>\\iffalse|\\if\s?0)(?![A-Za-z0-9])
      | (?P<kept>\\[^A-Za-z])""",
    re.VERBOSE | re.DOTALL,
)
_CONDITIONAL = re.compile(r"%[^\n]*|\\(?!iff\b|ifthenelse)(if|fi\b|else\b)|\\.")
_DIRECTIVE = re.compile(r"(?i)(?:%+|<!--+)\s*derive\s*:\s*(\w*)[\s:]*(.*?)\s*(?:-->)?\Z", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+\s*:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_IN_HEADER = re.compile(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b[^\n]*\}")
_FENCE = re.compile(r"[ \t>]*(?:[-*+] |\d+\. )?[ \t]*(`{3,}|~{3,})[ \t]*([^`]*)$")
_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d+[.)]|!!!|:|\[\^\w+\]:)[ \t]")
_MARKDOWN = re.compile(
    r"""(?P<kept>\\[`$%\\])
      | \$`(?P<math>[^`\n]+)`\$ | (?:\{math\}|:math:)`(?P<role>[^`\n]+)`
      | (?::(?P<use>eqlabel|eqref):|\{(?P<myst>eq)\})`(?P<label>[^`\n]+)`
      | (?::\w+:)?(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)
      | (?P<comment><!--.*?(?:-->|\Z)|(?<![^\s])%+[ \t]*derive[ \t]*:[^\n]*)
      | <(?P<tag>pre|code|script|style)\b[^>]{0,500}>.*?(?:</(?P=tag)>|\Z)
      | \{%-?\s*(?P<liquid>highlight|comment)\b.*?(?:\{%-?\s*end(?P=liquid)\s*-?%\}|\Z)
      | \{%-?\s*(?P<tex>(?:end)?math)\s*-?%\} | \{%-?\s*(?:end)?raw\s*-?%\}
      | (?P<entity>&(?:lt|gt|amp|nbsp);)""",
    re.VERBOSE | re.DOTALL,
)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " "}


def visible_latex(text: Text, marks: Marks[list[Piece]]) -> Text:
    parts, position, done = [], 0, 0
    while match := _TEX.search(text.string, position):
        position = match.end()
        if match["kept"]:
            continue
        parts.append(text[done : match.start()])
        if match["comment"]:
            parts.append(_comment(text, match.start(), position, marks))
            # As in TeX, the line end goes too, unless a blank line follows.
            if (indent := re.compile(r"\n[ \t]*(?=\S)").match(text.string, position)) and _alone(text, match.start()):
                position = indent.end()
        elif match["off"]:
            if (end := _branch_end(text.string, position)) is None:
                text.file.searched_in_vain(len(text) - position)
            position = end or position
        done = position
    return text.join([*parts, text[done:]])


def _alone(text: Text, start: int) -> bool:
    return not text.string[text.string.rfind("\n", 0, start) + 1 : start].strip()


def _branch_end(string: str, position: int) -> int | None:
    depth = 0
    for match in _CONDITIONAL.finditer(string, position):
        if match[1] in ("fi", "else") and depth == 0:
            return match.end()
        depth += (match[1] == "if") - (match[1] == "fi")
    return None


def _comment(text: Text, start: int, end: int, marks: Marks[list[Piece]]) -> Text:
    comment = text[start:end]
    if (match := _DIRECTIVE.match(comment.string)) is None:
        return comment[:0]
    word, content = match[1].lower(), comment[slice(*match.span(2))]
    trailing = not _alone(text, start)
    piece: Piece
    if word == "ignore":
        piece = Directive("ignore", content, comment.span, trailing)
    elif word in ("given", "claim") and content:
        piece = Directive("given" if word == "given" else "claim", content, comment.span, trailing)
    else:
        message = "a derive: comment is `given FORMULA`, `claim FORMULA` or `ignore`; this one has no effect"
        piece = Problem("directive", message, comment.span)
    return marks.add([piece], comment)


def visible_markdown(text: Text, marks: Marks[list[Piece]], indented_code: bool) -> Text:
    if front := _FRONT_MATTER.match(text.string):
        definitions = [text[each.start() : each.end()] for each in _IN_HEADER.finditer(front[0])]
        text = text.join([*definitions, text[front.end() :]])
    text = text.join(_blocks(text, indented_code))
    parts, done = [], 0
    for match in _MARKDOWN.finditer(text.string):
        if match["kept"]:
            continue
        whole = text[match.start() : match.end()]
        parts.append(text[done : match.start()])
        done = match.end()
        if match["comment"]:
            parts.append(_comment(text, *match.span(), marks))
            if _alone(text, match.start()) and re.compile(r"[ \t]*\n").match(text.string, done):
                done = text.string.index("\n", done) + 1
        elif name := next((name for name in ("math", "role") if match[name]), None):
            parts += [whole[:1].replaced(r"\("), text[slice(*match.span(name))], whole[-1:].replaced(r"\)")]
        elif match["label"]:
            command = "label" if match["use"] == "eqlabel" else "eqref"
            parts.append(whole.replaced(rf"\{command}{{{match['label']}}}"))
        else:
            parts.append(whole.replaced("$$" if match["tex"] else _ENTITIES.get(match[0], " ")))
    return text.join([*parts, text[done:]])


def _blocks(text: Text, indented_code: bool) -> Iterator[Text]:
    """The lines that are not code, without the signs that make a block quotation."""
    fence, fenced_math = "", False
    in_display = in_list = quoted = in_code = False
    after_blank = True
    for match in re.finditer(r"[^\n]*\n|[^\n]+", text.string):
        line, string = text[match.start() : match.end()], match[0].rstrip()
        edge = _FENCE.match(string)
        if fence:
            if edge and edge[1].startswith(fence) and not edge[2]:
                fence = ""
                yield line.replaced("\\]\n" if fenced_math else "\n")
            elif fenced_math and not re.match(r"\s*:\w+:", string):
                yield line
            continue
        if edge and not in_display:
            if not re.match(r"\{(=latex|=tex|prf:|note|admonition|tip|important)", edge[2]):
                fence, fenced_math = edge[1], edge[2].strip("{ }") == "math"
            yield line.replaced("\\[\n" if fenced_math else "\n")
            continue
        indented = string.expandtabs(4).startswith("    ")
        in_code = indented_code and indented and (in_code or after_blank) and not in_list and not in_display
        if in_code:
            yield line.replaced("\n")
            continue
        quote = re.match(r"[ \t]*(?:>[ \t]?)+", string)
        if not in_display:
            quoted = quote is not None
            in_list = bool(_ITEM.match(string)) or (in_list and (not string or string[0].isspace() or not after_blank))
        yield line[quote.end() :] if quote and quoted else line
        bare = re.sub(r"`[^`]*`|\\[\\$]", "", string)
        in_display ^= bare.count("$$") % 2 == 1
        in_display = (in_display or r"\[" in bare) and r"\]" not in bare and bool(string)
        after_blank = not string
