"""Which indices of a relation stand for one value. Any other is read as every value, as in "assume a_t ≥ 0".

Read so, an induction hypothesis would prove its own step, and "a_j > 0 for some j" that the whole sum is positive.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from ..links import symbols_in
from . import vocabulary as words
from .cues import Cue
from .names import names_in, squeezed
from .qualifiers import bound_by, is_universal
from .sentences import Sentence
from .statements import Hypothesis
from .uses import arguments, indices, tree_of

_CHOSEN = re.compile(
    r"\b(?:fix(?:ing)?|let|take|pick|choose|consider|for some|there (?:is|exists?)) (?:[\w-]+ ){0,3}?⟦(\d+)⟧"
    r"(?! (?:denotes?|index(?:es)?|ranges?|runs?)\b)|\b(?:first|last|smallest|largest) (?:\w+ )?⟦(\d+)⟧"
)
_ONE_ROUND = re.compile(
    r"induct\w+ (?:hypothes|assum)|\b(?:first|last|final) (?:round|iteration|time|epoch|episode)\b"
    r"|(?:holds?|true) (?:for|at|up to) (?:(?:time|round|step|iteration) )?⟦\d+⟧(?!\W*$)"
    r"|holds at (?:time|round|step|iteration) ⟦|\beventually\b|infinitely often|\b(?:at|upon) (?:termin|converg)"
    r"|\bafter (?:the|a) (?:burn|warm)|\bfor the (?:optimal|best|chosen|selected) (?:arm|action|index|expert)"
)
_SINGLED = re.compile(
    r"⟦(\d+)⟧ (?:be|is|denotes?) the (?:index of|first|last|optimal|\w+est)\b|\b(?:this|such an?) (?:\w+ )?⟦(\d+)⟧"
)
_SUPPOSED_OF = re.compile(
    r"\W*(?:suppose|assume|if)\b(?: that)? (?:(?:arm|action|expert|index|round) ⟦0⟧ (?:is|was)\b"
    r"|(?:it|the \w+) (?:holds|is true) (?:for|at|up to) (?:\w+ )?⟦0⟧)"
)
_WITNESS = re.compile(r"\b(?:for some|there (?:is|are|exists?)) (?:[\w-]+ ){0,4}?⟦(\d+)⟧|choose ⟦(\d+)⟧ such that")
_SOME = re.compile(r"\bfor (?:all |every |each |any )?(?P<before>(?:[a-z-]+ ){0,3})⟦(\d+)⟧(?P<after>(?: \w+){0,2})")
_AT_A_POINT = re.compile(r"(?:\\nabla)?(?:[fghF]|\\(?:var)?phi|\\psi|\\ell)'*\(\\?[a-z]+\)=-?\d+")
_CLASS = (
    r"(?:(?:all|the) )*([a-z-]+) "
    r"(?:examples|points|vectors|arms|actions|constraints|rounds|indices|coordinates|entries|states|nodes)"
)
_EVERY = re.compile("all|the|for|data|training|sample|possible|individual|arbitrary")
_KIND = re.compile(r"arms?|actions?|states?|nodes?|epochs?|episodes?|agents?|players?|workers?|clients?|layers?")


def chosen(sentence: Sentence) -> set[str]:
    """The letters after "fix", "let" or "for some". What is then supposed at such an index is about that one."""
    return {x for x in _letters(sentence, _slots(_CHOSEN, sentence)) if len(x) == 1}


def singled(sentence: Sentence) -> set[str]:
    """The letters that name one index, so that even a claim is about that one: "this t", or an argmin."""
    optima = (k for k, x in enumerate(sentence.formulas) if re.match(r"[a-z]\s*(?::?=|\\in)[^=]{0,20}arg", str(x.text)))
    slots = [*_slots(_SINGLED, sentence), *optima, *[0] * bool(_SUPPOSED_OF.match(sentence.text))]
    return _letters(sentence, slots)


def witnesses(sentence: Sentence) -> set[str]:
    return _letters(sentence, _slots(_WITNESS, sentence))


def before_a_witness(sentence: Sentence) -> set[str]:
    """The x of "for every x there is a C". As C is written without x, what follows is about one x."""
    first = next((k for k in _slots(_WITNESS, sentence) if _letters(sentence, [k])), 0)
    return _letters(sentence, [k for k in range(first) if is_universal(sentence, k)])


def _slots(pattern: re.Pattern[str], sentence: Sentence) -> list[int]:
    return [int(match[1] or match[2]) for match in pattern.finditer(sentence.text)]


def _letters(sentence: Sentence, slots: Collection[int]) -> set[str]:
    return {name.text for k in slots for name in bound_by(str(sentence.formulas[k].text))}


def narrowed(sentence: Sentence, k: int, cue: Cue) -> frozenset[str]:
    """The indices of formula k that the words around it confine: "for odd t", "by the induction hypothesis"."""
    text, own = sentence.text, frozenset().union(*(indices(link.latex) for link in sentence.formulas[k].links))
    is_hypothesis = cue.supposes and "induct" in text
    if is_hypothesis or _ONE_ROUND.search(text) or _is_of_a_class(sentence, k):
        return own
    if k == 0 and not cue.supposes and words.IF_IN_WORDS.match(text):
        return own
    # "For each i, with probability p" gives no event on which it holds for all i at once.
    chance = None if re.search(r"simultaneous|uniformly", text) else words.CHANCE.search(text)
    if chance and not re.search(r"\b(?:all|every|each|any)\b|forall", sentence.typed(chance.end())):
        return own.union(*(arguments(link.latex) for link in sentence.formulas[k].links))
    some = chosen(sentence) if words.EXISTS.search(text) else ()
    lists = [] if "dots" in str(sentence.formulas[k].text) or not cue.supposes else sentence.formulas[:k]
    last = (name.ends[1] for each in lists for name in names_in(str(each.text)) if name.ends)  # the n of x_1, …, x_n
    return own & {*_partly_ranged(sentence), *some, *last} | before_a_witness(sentence)


def solved_for(sentence: Sentence, k: int, cue: Cue) -> frozenset[str]:
    """The x of "suppose f(x) = 0", which is one point. Nobody says so that a function is constant."""
    formula = sentence.formulas[k]
    is_supposed = cue.word.startswith(("suppos", "assum", "if")) and len(formula.chains) == len(formula.links) == 1
    if not is_supposed or re.search(r"\b(?:all|any|every|each|identically|everywhere|constant)\b", sentence.text):
        return frozenset()
    found = _AT_A_POINT.fullmatch(squeezed(str(formula.text)))
    return arguments(str(formula.text)) if found else frozenset()


def _is_of_a_class(sentence: Sentence, k: int) -> bool:
    """Whether words pick out the indices of formula k, as "for support vectors" and "off the diagonal" do."""
    (start, end), text = sentence.slot(k), sentence.text
    before = re.search(rf"(?:^|\b(?:for|in|on|at) ){_CLASS}(?:,|,? (?:we have|satisfy|have)) $", text[:start])
    found = before or re.match(rf",? (?:for|in|on|at) {_CLASS}(?! ⟦)", text[end:])
    is_placed = re.match(r" (?:on|off|outside|above|below) the (?:diagonal|support)", text[end:])
    return bool(is_placed or (found and not _EVERY.fullmatch(found[1])))


def _partly_ranged(sentence: Sentence) -> Iterator[str]:
    for match in _SOME.finditer(sentence.text):
        unknown = [each for each in match["before"].split() if not words.HARMLESS.fullmatch(each)]
        if words.SOME_ONLY.search(match["after"]) or not all(map(_KIND.fullmatch, unknown)):
            yield from (name.text for name in bound_by(str(sentence.formulas[int(match[2])].text)))


def confined(hypothesis: Hypothesis, letters: Collection[str]) -> Hypothesis:
    """With these indices as one value each. A kind, a law or a formula for x_t is that of the whole sequence."""
    tree, own = tree_of(hypothesis.text), indices(hypothesis.text).intersection(letters)
    if not own or tree is None or tree.kind not in ("chain", "member") or hypothesis.is_rule:
        return hypothesis
    if hypothesis.kind == "declaration" or (hypothesis.kind == "definition" and own & symbols_in(tree.args[-1])):
        return hypothesis
    return replace(hypothesis, kind="given", particular=hypothesis.particular | own)


def inductive(hypothesis: Hypothesis) -> Hypothesis:
    """An induction hypothesis is about one index, even if it looks like a definition."""
    is_formula = hypothesis.kind == "definition" and indices(hypothesis.text) | arguments(hypothesis.text)
    return confined(replace(hypothesis, kind="given") if is_formula else hypothesis, indices(hypothesis.text))


def for_one(text: str, letters: frozenset[str]) -> str:
    r"""The given, with these indices as one value each.

    >>> for_one("a_t > b_i", frozenset("st"))
    't \\text{ fixed}, a_t > b_i'
    """
    return "".join(rf"{x} \text{{ fixed}}, " for x in sorted(letters & indices(text))) + text
