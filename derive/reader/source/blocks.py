"""The blocks of a Markdown file, as markdown-it-py finds them. A formula keeps its lines, whatever they start with."""

from __future__ import annotations

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block, lheading, paragraph
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from .delimiters import OPENER, extent
from .text import File, Text

CODE_SPAN = r"(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"

_OPENER = re.compile(rf"(?P<opener>{OPENER}|\\\\[(\[])|\\.|{CODE_SPAN}|<!--.{{0,2000}}?-->", re.DOTALL)
_OTHER_BLOCK = re.compile(r"^[ \t]*(?:```|~~~|:::|#{1,6} )", re.MULTILINE)
_RAW_HTML = re.compile(r"<!--|<(pre|script|style)\b")
_DIVISION = re.compile(r":{3,}(?!:|\{[a-z][\w:-]*\})\s*(.*)")  # MyST's `:::{note}` is a fence
_FORMULA_LINES = 300


def blocks(text: Text, *, indented_code: bool) -> list[Token]:
    return _parser(indented_code).parse(text.string, {"file": text.file})


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 50}).use(colon_fence_plugin).use(myst_block_plugin)
    parser.use(admon_plugin).use(deflist_plugin).use(footnote_plugin, move_to_end=False)
    parser.disable(["inline", "text_join", "reference", *([] if indented_code else ["code"])])
    rules, interrupted = parser.block.ruler, ["paragraph", "blockquote", "list"]
    rules.before("colon_fence", "division", _division, {"alt": interrupted})
    rules.at("html_block", _raw_html, {"alt": interrupted})
    rules.at("lheading", _underlined)
    rules.at("paragraph", _paragraph)
    return parser


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _division(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """One edge of Pandoc's `::: {.proof}`. Unlike fences, these nest at one length."""
    if (edge := _DIVISION.match(_line(state, start))) and not silent:
        token = state.push("division", "", 0)
        token.info, token.map, state.line = edge[1].strip(": "), [start, start + 1], start + 1
    return edge is not None


def _raw_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only what may hold fences of its own. The Markdown within any other element is read."""
    if (tag := _RAW_HTML.match(_line(state, start))) is None:
        return False
    if state.src.find(f"</{tag[1]}>" if tag[1] else "-->", state.bMarks[start]) < 0:
        state.env["file"].searched_in_vain(len(state.src) - state.bMarks[start])
        return False
    return html_block(state, start, end, silent)


def _underlined(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A heading has one line. In a display, a lone `=` underlines nothing."""
    is_formula = re.search(r"\$\$|\\\[|\\begin", _line(state, start))
    return not is_formula and lheading(state, start, min(end, start + 2), silent)


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """It goes on to the end of a formula, past the blank lines and the rows like `+ b` that would end it."""
    count, first, column = len(state.tokens), start, 0
    while True:
        paragraph(state, first, end, silent)
        del state.tokens[count:]
        if (closing := _closing(state, first, column, end)) is None:
            break
        first, column = closing
    token = state.push("inline", "", 0)
    token.content, token.map = state.getLines(start, state.line, state.blkIndent, False), [start, state.line]
    return True


def _closing(state: StateBlock, first: int, column: int, end: int) -> tuple[int, int] | None:
    """The line and column after a formula that opens between this place and `state.line`, and closes later."""
    own = state.getLines(first, state.line, state.blkIndent, False)
    if state.line >= end or not _OPENER.search(own, column):
        return None
    file: File = state.env["file"]
    text = Text(own, file, range(len(own)), range(len(own)))
    while (match := _OPENER.search(own, column)) is not None:
        column, opener = match.end(), match["opener"]
        found = extent(text, opener, column, latex=False) if opener else None
        if opener and found is None and len(text) == len(own):
            rest = state.getLines(state.line, min(end, state.line + _FORMULA_LINES), state.blkIndent, False)
            longer = f"{own}\n{_OTHER_BLOCK.split(rest, 1)[0]}"
            text = Text(longer, file, range(len(longer)), range(len(longer)))
            found = extent(text, opener, column, latex=False)
        if found and (column := found.after) > len(own):
            return first + text.string.count("\n", 0, column), column - text.string.rfind("\n", 0, column) - 1
    return None
