r"""Formulas as MathML, which a browser sets with no script and no network.

A browser never breaks a line inside `<math>`, so a long formula becomes several, in nested boxes.
What cannot be converted is shown as its source.

    >>> print(mathml("a < 1"))
    <math><mi>a</mi><mo>&lt;</mo><mn>1</mn></math>
    >>> print(mathml(r"\unknown <b>"))
    <code>\unknown &lt;b&gt;</code>
"""

from __future__ import annotations

import re
from functools import cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from ..latex.breaking import Group, groups
from ..latex.changes import marked

_NARROWEST = 16  # characters: what fits on a telephone, beside a relation sign
_ON, _OFF = r"\changedon", r"\changedoff"
_SWITCH = re.compile(r"(\\changedon|\\changedoff)(?![A-Za-z]) ?")
_INFIX = r"(?:[-+=<>]|\\(?:[lgn]eq?|cdot|times)(?![A-Za-z]))"
_NO_DELIMITER = re.compile(  # the other half of a bracket that was cut, which would leave a gap
    "(?<=</mpadded>)<mo[^>]*>\u2063</mo>|<mo[^>]*>\u2063</mo>(?=<mpadded)"
)
_TINT = "010203"  # the converter has colours but no classes


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def source(latex: str) -> Markup:
    return Markup("<code>{}</code>").format(_SWITCH.sub("", latex))


def highlighted(before: str, after: str) -> tuple[str, str]:
    """Each formula, marked for `mathml` where it differs from the other."""
    return marked(before, after, lambda latex: f"{_ON} {latex}{_OFF} ")


def mathml(latex: str, *, display: bool = False) -> Markup:
    """One formula. With `display`, fractions and sums have their full size."""
    # A bare % would start a comment, and the converter drops a space after an escaped sign in text.
    safe = re.sub(r"\\.|[%#$]", lambda match: match[0] if len(match[0]) == 2 else "\\" + match[0], latex)
    safe = re.sub(r"\\text\{(?:[^\\{}]|\\.)*\}", lambda text: re.sub(r"(\\[^A-Za-z ]) ", r"\1\\ ", text[0]), safe)
    try:
        return Markup(_Setter(display).box(groups(safe, _NARROWEST, phantoms=True)))
    except (LatexError, RecursionError, UnicodeError):
        return source(latex)


class _Setter:
    """Sets the pieces of one formula from left to right. A highlight may run on from one piece to the next."""

    def __init__(self, display: bool) -> None:
        self._display, self._is_on = display, False

    def box(self, group: Group) -> str:
        if not isinstance(group, str):
            return f'<span class="box">{"<wbr>".join(map(self.box, group))}</span>'
        latex = _ON * self._is_on + " " + group
        self._is_on = latex.count(_ON) > latex.count(_OFF)
        latex = _tinted(latex + _OFF * self._is_on)
        markup = _converter().convert_with_local_state(latex, displaystyle=self._display)
        markup = markup.replace('<math display="block"', '<math displaystyle="true"', 1)
        markup = _NO_DELIMITER.sub('<mo lspace="0" rspace="0">\u2063</mo>', markup)
        return markup.replace(f'style="color:#{_TINT};"', 'class="changed"')


def _tinted(latex: str) -> str:
    # Empty groups keep the spacing of an operator at the edge of a highlight.
    latex = re.sub(rf"(?<=[^\s{{(\[=])(\s*\\changedon\s*)(?={_INFIX})", r"\1{}", latex)
    latex = re.sub(rf"({_INFIX})(?=\s*\\changedoff)", r"\1{}", latex)
    return latex.replace(_ON, rf"{{\color[HTML]{{{_TINT}}}").replace(_OFF, "}")
