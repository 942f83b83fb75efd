"""The words and formulas of a Markdown file, with its directives opened and its code taken out."""

from __future__ import annotations

import re
from itertools import pairwise

from markdown_it.token import Token

from . import limits
from .blocks import CODE_SPAN, blocks
from .displays.signs import atoms
from .hiding import comment, is_alone
from .markup import theorem_kind
from .omissions import CODE, in_title, omitted
from .pieces import HIDDEN, Begin, Break, End, Label, Piece, Problem
from .tex import Marks
from .text import Text

_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?=\s*(?:#.*?\n\s*)?[\w-]+\s*:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
_IN_HEADER = re.compile(r"\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b[^\n]*\}")
_INFO = re.compile(r"\s*(?P<brace>\{\s*\.?)?(?P<name>=?[\w:+-]*)(?P<options>[^}]*\})?\s*(?P<argument>.*?)\s*")
_OPTIONS = re.compile(r"\s*---+[ \t]*\n(?:.*\n)*?[ \t]*---+[ \t]*\n|(?:\s*:[\w-]+:(?:[ \t].*)?\n)*")
_LABEL = re.compile(r"^[ \t]*:?(?:label|name):[ \t]*([\w:.-]+)", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_WORDS = re.compile(
    r"""prf:.*|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|todo
      |callout.*|dropdown|toggle|card|grid.*|tab-.*|tabbed|panels|margin|sidebar|aside|topic|div|container|only|epigraph
      |highlights|pull-quote|blockquote|(?:glue:)?figure.*|(?:list-)?table|glossary|axiom|hypothesis|block2?|asis|=html
      |=(?:la)?tex|=markdown|version(?:added|changed)|deprecated""",
    re.VERBOSE,
)
_CODE = re.compile(
    r"(?i)code.*|sourcecode|literalinclude|r|i?python3?|julia|ojs|bash|sh|sql|stan|js|css|mermaid|dot|raw"
)
_INLINE = re.compile(
    rf"""(?P<kept>\\[`$%\\])
      | \$`(?P<math>(?!r\ |\{{[a-z]+\}}\ )[^`\n]+)`\$ | (?:\{{math\}}|:math:)`(?P<role>[^`\n]+)`
      | (?::(?P<use>eqlabel|eqref):|\{{(?P<myst>eq)\}})`(?P<label>[^`\n]+)`
      | \(\\\#(?P<numbered>eq:[\w-]+)\) | \\@ref\((?P<cited>eq:[\w-]+)\)
      | \{{\{{<\s*include\s+"?(?P<file>[^\n>"]*?)"?\s*>\}}\}}
      | (?P<code>(?::\w+:|\{{(?:eval|glue[\w:]*)\}})?{CODE_SPAN} | \{{\{{(?:<[^\n>]*>|\ [a-z_][\w.]{{2,}}\ )\}}\}})
      | (?P<struck>(?<![^\s])~~(?:[A-Za-z][^\n$~]{{0,200}})?\$[^\n]{{0,2000}}?\$[^\n$~]{{0,200}}~~
          | <(?P<strike>del|s|strike)>.{{0,2000}}?</(?P=strike)>)
      | (?P<comment><!--.*?(?:-->|(?P<endless>\Z))|(?<![^\s])%+[ \t]*derive[ \t]*:[^\n]*)
      | <script\ type=["']math/tex(?P<mode>;\ ?mode=display)?["']>(?P<script>.{{0,20000}}?)</script>
      | <(?P<tag>pre|code|script|style)\b[^>]{{0,500}}>.*?(?:</(?P=tag)>|(?P<unclosed>\Z))
      | \{{%-?\s*(?P<liquid>highlight|comment)\b.*?(?:\{{%-?\s*end(?P=liquid)\s*-?%\}}|(?P<unended>\Z))
      | \{{%-?\s*(?P<tex>(?:end)?math)\s*-?%\}} | \{{%-?\s*(?:end)?raw\s*-?%\}}
      | (?P<entity>&(?:lt|gt|le|ge|ne|amp|nbsp);)""",
    re.VERBOSE | re.DOTALL,
)
_EDGES = {
    "bullet_list_open": Break("list"),
    "ordered_list_open": Break("list"),
    "list_item_open": Break("item"),
    "footnote_reference_open": Break("aside"),
}
_UNDER_A_HEADER = re.compile(r"[\s|:]*-+[\s:]*\|[-\s|:]*")  # the second line of a table
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&le;": "≤", "&ge;": "≥", "&ne;": "≠", "&amp;": "&", "&nbsp;": " "}


def visible_markdown(text: Text, marks: Marks[list[Piece]], indented_code: bool) -> Text:
    """A blank line parts its blocks, a heading is a line that starts with `#`, and a theorem lies between marks."""
    page, parts = _Page(marks, indented_code), []
    if front := _FRONT_MATTER.match(text.string):
        parts = [text[each.start() : each.end()] for each in _IN_HEADER.finditer(front[0])]
        parts += page.marked(omitted(text[: front.end()], "the front matter is not read"), text[:1])
        text = text[front.end() :]
    return _inline(text.join([*parts, *page.read(text, 0)]), marks)


class _Page:
    def __init__(self, marks: Marks[list[Piece]], indented_code: bool) -> None:
        self._marks, self._indented_code = marks, indented_code
        self._divisions: list[str | None] = []

    def marked(self, pieces: list[Piece], place: Text) -> list[Text]:
        gap = place[:1].replaced("\n\n")
        return [gap, self._marks.add(pieces, place[:1]), gap] if pieces else [gap]

    def read(self, text: Text, depth: int) -> list[Text]:
        lines = [text[each.start() : each.end()] for each in re.finditer(r"[^\n]*\n|[^\n]+", text.string)]
        # A line that no block claims is kept, unless it is only the edge of a quotation.
        shown = [[line if line.string.strip("> \t\n") else line.replaced("\n")] for line in lines]
        tokens, items = blocks(text, indented_code=self._indented_code), set()
        for k, token in enumerate(tokens):
            if token.map is None or token.map[0] >= len(lines):
                continue
            first, own = token.map[0], lines[slice(*token.map)]
            before = tokens[k - 1] if k else token
            if token.type in ("list_item_open", "dd_open", "footnote_reference_open"):
                items.add(first)
            elif before.type == "heading_open":
                # The title of a theorem is no heading.
                is_title = k > 1 and tokens[k - 2].type == "division" and tokens[k - 2].meta.get("kind")
                opening = own[0].replaced("\n" + ("" if is_title else "#" * int(before.tag[1]) + " "))
                shown[first] = [opening, _contents(token.content, own)[0], own[0][-1:].replaced("\n")]
            elif token.type in ("inline", "html_block"):
                own = own or lines[first : first + 1]
                for number, line in enumerate(_contents(token.content, own), first):
                    shown[number] = [line]
            elif token.nesting == 0 or token.type == "heading_open":
                shown[first : first + len(own)] = [self._block(token, own, depth), *([] for _ in own[1:])]
        for number in items:
            shown[number].insert(0, lines[number][:1].replaced("\n"))
        for token in reversed(tokens):
            first, last = (min(number, len(lines)) for number in token.map or (0, 0))
            is_table = (
                token.type == "inline" and first + 1 < last and _UNDER_A_HEADER.fullmatch(lines[first + 1].string)
            )
            if first < last and (opened := Break("aside") if is_table else _EDGES.get(token.type)):
                shown[first][:0] = self.marked([opened], lines[first])
                shown[last - 1] += [] if opened.edge == "item" else self.marked([Break("end")], lines[last - 1])
        return [part for line in shown for part in line]

    def _block(self, token: Token, lines: list[Text], depth: int) -> list[Text]:
        whole = lines[0].join(lines)
        if token.type in ("fence", "colon_fence"):
            return self._fence(token, lines, depth)
        if token.type == "division":
            return self.marked(self._division(token, whole), whole)
        if token.type == "code_block":
            reason = "this display is indented so far that Markdown sets it as code"
            lost = omitted(whole, reason, HIDDEN, inline=False) or omitted(whole, "indented text is taken for code")
            return self.marked(lost, whole)
        if token.type == "myst_line_comment":
            kept = [line[line.string.index("%") :] for line in lines if re.search(r"%\s*derive\s*:", line.string)]
            lost = [] if kept else omitted(whole, "a line that starts with % is taken for a comment")
            return self.marked(lost, whole) if lost else kept
        return self.marked([], whole)

    def _division(self, token: Token, line: Text) -> list[Piece]:
        """Quarto's `::: {#thm-name}` and `::: {.proof}`."""
        if not token.info:
            kind = self._divisions.pop() if self._divisions else None
            return [End(kind)] if kind else []
        kinds = (theorem_kind(name, {}) for name in re.findall(r"(?:^|[#.:])([a-z]+)", token.info))
        token.meta["kind"] = kind = next(filter(None, kinds), None)
        self._divisions.append(kind)
        labels = map(Label, re.findall(r"#([\w:-]+)", token.info))
        return [Begin(kind, "", line.span), *labels] if kind else []

    def _fence(self, token: Token, lines: list[Text], depth: int) -> list[Text]:
        edge, info = lines[0], _INFO.fullmatch(token.info)
        assert info is not None
        inner = _contents(token.content, lines[1:]) if token.content else []
        body, name, argument = edge.join(inner), info["name"], _contents(info["argument"], [edge])[0]
        options = _OPTIONS.match(body.string)
        assert options is not None
        content = body[options.end() :]
        if name == "math":
            return _displays(argument + content if info["brace"] else content, _LABEL.search(options[0]), edge)
        if name == "include" and info["brace"]:
            return [edge.replaced(f"\n\\input{{{info['argument']}}}\n\n")]
        stem, _, gate = name.removeprefix("prf:").partition("-")
        kind = theorem_kind(stem, {}) if info["brace"] else None
        is_raw = name == "raw" and info["argument"] in ("latex", "tex", "html")
        if (kind or is_raw or (info["brace"] and _WORDS.fullmatch(name))) and depth < limits.DIRECTIVE_DEPTH:
            if kind is None:  # the words of a note may start on its first line
                opening = [*self.marked([], edge), argument] if not is_raw and "figure" not in name else []
                content = content if not name.startswith("=") and not is_raw else content.sub(_INDENT, "")
                return [*opening, *self.read(content, depth + 1), *self.marked([], lines[-1])]
            title = info["argument"] if name.startswith("prf:") else ""
            begin: list[Piece] = [] if gate == "end" else [Begin(kind, title, edge.span)]
            begin += [*in_title(argument), *map(Label, _LABEL.findall(options[0]))]
            end: list[Piece] = [] if gate == "start" else [End(kind)]
            return [*self.marked(begin, edge), *self.read(content, depth + 1), *self.marked(end, lines[-1])]
        if len(inner) == len(lines) - 1:
            lost = omitted(body, f"the code fence at line {edge.line} is never closed, and hides this formula", HIDDEN)
        elif info["brace"] and "." not in info["brace"] and not _CODE.fullmatch(name):
            reason = f"the {{{name}}} directive is not read"
            has_formula = "math" in name or ".. math::" in body.string
            lost = [Problem(HIDDEN, reason, edge.span)] if has_formula else omitted(body, reason)
        else:  # a fence with no language may be the stray end of one that was nested
            lost = [] if name else omitted(body, "this display is within a code fence", inline=False)
        return self.marked(lost, edge)


def _contents(content: str, lines: list[Text]) -> list[Text]:
    """The lines of a block, each found in the line of the file that has it after the signs of lists and quotations."""
    found = []
    for string, line in zip(content.removesuffix("\n").split("\n"), lines, strict=False):
        start = max(line.string.rfind(string.strip()), 0)
        indent = line[:1].replaced(string[: len(string) - len(string.lstrip())])
        found.append(line.join([indent, line[start : start + len(string.strip())], line[-1:].replaced("\n")]))
    return found


def _displays(body: Text, label: re.Match[str] | None, edge: Text) -> list[Text]:
    """Blank lines part the equations of a `math` block, unless they are within an environment."""
    body = body.sub(re.compile(r"\A\s*(?:\$\$|\\\[)|(?:\$\$|\\\])\s*\Z"), " ").strip()
    found, cuts = atoms(body.string), [0]
    for atom, following in pairwise(found):
        is_outside = atom.kind != "open" and following.kind != "close" and following.depth == 0
        is_row = r"\\" in (atom.string, following.string)
        if is_outside and not is_row and re.search(r"\n[ \t]*\n", body.string[atom.end : following.start]):
            cuts.append(following.start)
    parts = []
    for start, end in zip(cuts, [*cuts[1:], len(body)], strict=True):
        if formula := body[start:end].strip().sub(re.compile(r"\n\s*\n"), "\n"):
            closing = "\n" + (rf"\label{{{label[1]}}}" if label and end == len(body) else "") + "$$\n\n"
            parts += [(formula[:1] if start else edge).replaced("\n$$\n"), formula, formula[-1:].replaced(closing)]
    return parts


def _inline(text: Text, marks: Marks[list[Piece]]) -> Text:
    parts, position, done = [], 0, 0
    while match := _INLINE.search(text.string, position):
        position = match.end()
        if match["kept"]:
            continue
        if any(match[name] is not None for name in ("endless", "unclosed", "unended")):
            text.file.searched_in_vain(len(match[0]))  # with no end, it hides nothing
            position = match.start() + 1
            continue
        whole = text[match.start() : match.end()]
        parts.append(text[done : match.start()])
        if match["comment"]:
            parts.append(comment(text, *match.span(), marks))
            if is_alone(text, match.start()) and re.compile(r"[ \t]*\n").match(text.string, position):
                position = text.string.index("\n", position) + 1
        elif name := next((name for name in ("math", "role", "script") if match[name]), None):
            opener, closer = ("\n$$", "$$\n") if match["mode"] else (r"\(", r"\)")
            parts += [whole[:1].replaced(opener), text[slice(*match.span(name))], whole[-1:].replaced(closer)]
        elif match["label"]:
            command = "label" if match["use"] == "eqlabel" else "eqref"
            parts.append(whole.replaced(rf"\{command}{{{match['label']}}}"))
        elif name := match["numbered"] or match["cited"]:
            parts.append(whole.replaced(rf"\{'label' if match['numbered'] else 'eqref'}{{{name}}}"))
        elif match["file"]:
            parts.append(whole.replaced(rf"\input{{{match['file']}}}"))
        elif match["struck"]:
            lost = omitted(whole, "this formula is struck out")
            parts.append(marks.add(lost, whole) if lost else whole.replaced(" "))
        elif match["code"]:
            lost = omitted(whole, "this display is within backticks", inline=False)
            parts.append(marks.add(lost, whole) if lost else whole.replaced(CODE))
        else:
            parts.append(whole.replaced("$$" if match["tex"] else _ENTITIES.get(match[0], " ")))
        done = position
    return text.join([*parts, text[done:]])
