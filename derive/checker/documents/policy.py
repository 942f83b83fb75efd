"""Whether a step that has a counterexample is an error. It is a pure function of the evidence, with one table.

Most formulas of a text are not identities, so a counterexample is weighed. Against it stand the *doubts*: whatever was
not understood, and may rule it out. For it stand the *signs* that the author meant something else. The step is an error
unless, for every sign, some doubt that bears on it is heavier.

    >>> unread = Doubt("“minimiser” is unread", Weight.STRONG, frozenset({"w"}))
    >>> holding_back([unread], [Sign("letter")]).reason
    '“minimiser” is unread'
    >>> holding_back([unread], [Sign("sign")]) is None
    True
    >>> holding_back([unread], [Sign("letter", idle=frozenset({"w"}))]) is None
    True
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from derive.reader.prose import Doubt, Weight

_NONE, _SLIGHT, _FAIR, _STRONG = Weight.NONE, Weight.SLIGHT, Weight.FAIR, Weight.STRONG

# What each kind of sign weighs in an equation, and in an inequality. If an edit makes an equation true, then as written
# it holds only where the edit changes nothing. An inequality that is merely too strong may have a condition.
_WEIGHTS = {
    # One edit mends the step: see `repairs.edits`.
    "sign": (_STRONG, _SLIGHT),  # a term would vanish; but with another sign nearly any bound holds
    "number": (_STRONG, _FAIR),
    "inversion": (_STRONG, _FAIR),
    "confusion": (_STRONG, _FAIR),  # two things that the other side tells apart would coincide
    "power": (_STRONG, _FAIR),
    "root": (_STRONG, _FAIR),
    "factor": (_STRONG, _FAIR),
    "limit": (_STRONG, _FAIR),
    "index": (_STRONG, _FAIR),
    "term": (_STRONG, _NONE),
    "function": (_FAIR, _SLIGHT),  # |x| = x happens
    "definition": (_FAIR, _SLIGHT),
    "letter": (_SLIGHT, _SLIGHT),  # two letters may stand for one thing
    "misprint": (_STRONG, _STRONG),  # unless one of them is nowhere else in the document
    "reversal": (_NONE, _STRONG),  # it would always be tight
    # The step itself.
    "never": (_STRONG, _STRONG),  # no values meet it
    "conflict": (_FAIR, _FAIR),  # none meet it with the earlier conditions, which may belong to other cases
    "expansion": (_FAIR, _NONE),  # both sides have the same plain letters, as an identity has
    "rewriting": (_FAIR, _NONE),  # the same vectors, functions or variables
    "polynomial": (_SLIGHT, _NONE),  # the same in one letter, which may be an equation to solve
    "escape": (_STRONG, _STRONG),  # an index is free on one side and bound on the other
    "vouched": (_STRONG, _STRONG),  # a `derive: claim`
    # Its chain.
    "bypass": (_STRONG, _FAIR),  # both links of one line are false, and the chain closes without that line
    "direction": (_NONE, _STRONG),  # it points against the rest of its chain
    "": (_NONE, _NONE),
}
# An edit of an inequality that the step's reason bears out: an earlier line, or one that it cites.
_BY_REASON = {"earlier": _FAIR, "cited": _STRONG}


@dataclass(frozen=True, slots=True)
class Sign:
    """A sign that a false step is a slip of the pen."""

    kind: str
    in_bound: bool = False
    is_proved: bool = True  # if not, the edit has only withstood the refuter
    is_trivial: bool = False  # the edit gives what nobody sets out to write: a = a, a term a - a, or P(A) ≤ 1
    is_usual: bool = False  # a common hypothesis, such as ‖v‖ = 1, or an earlier line may explain the step as it is
    is_copy: bool = False  # the edit makes a part of the right side what it was on the left, or in an earlier line
    premises: tuple[str, ...] = ()  # the earlier lines that the proof of the edit uses
    reason: str = ""  # what the proof of the edit rests on: a key of `_BY_REASON`
    idle: frozenset[str] = frozenset()  # the symbols whose values cannot make the step true as it is written

    @property
    def weight(self) -> Weight:
        as_equation, as_bound = _WEIGHTS[self.kind]
        # A miscopy raises an edit of a bound by one weight, but not above the same edit of an equation.
        is_miscopied = self.is_copy and self.is_proved and not self.is_trivial and as_bound < as_equation
        weight = max(as_bound + is_miscopied if self.in_bound else as_equation, _BY_REASON.get(self.reason, _NONE))
        return Weight(max(weight - (not self.is_proved) - self.is_trivial - self.is_usual, 0))

    @property
    def is_mended(self) -> bool:
        """A bound that is proved without some knowledge of its terms is unlikely to lack just that as it is written."""
        return self.in_bound and self.is_proved and not self.is_trivial and _WEIGHTS[self.kind] == (_STRONG, _FAIR)

    def objections(self, doubts: Iterable[Doubt]) -> list[Doubt]:
        """The doubts that outweigh it and bear on it. A decisive one says that the step may be misread."""
        heavier = [doubt for doubt in doubts if doubt.weight - (doubt.is_omission and self.is_mended) > self.weight]
        return [doubt for doubt in heavier if doubt.weight == Weight.DECISIVE or bears(doubt, self.idle)]


def as_if_met(doubts: Iterable[Doubt]) -> list[Doubt]:
    """The doubts that are left once a counterexample meets those that have a formula."""
    return [replace(each, weight=min(each.weight, _SLIGHT)) if each.formula else each for each in doubts]


def bears(doubt: Doubt, idle: frozenset[str]) -> bool:
    return not doubt.symbols or not doubt.symbols <= idle


def holding_back(doubts: Sequence[Doubt], signs: Sequence[Sign]) -> Doubt | None:
    """The heaviest doubt against the best sign. With none, the step is an error."""
    each = [sign.objections(doubts) for sign in signs or [Sign("")]]
    if not all(each):
        return None
    fewest = min(each, key=len)
    return max(fewest, key=lambda doubt: doubt.weight)


def is_suspect(signs: Iterable[Sign]) -> bool:
    """Whether a step that is held back should still be pointed out, and used for nothing."""
    return any(sign.weight >= Weight.STRONG for sign in signs)
