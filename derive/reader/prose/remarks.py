"""What was not understood, in the author's words, and what it may do.

Most unread words can only restrict values, and so excuse a counterexample. Some change a kind, and so void a proof: a
minimiser of the empirical risk is no constant under a probability, permutations do not commute, and another norm is not
the Euclidean one. A mere description, such as "the sample size", does neither.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from . import notation
from . import vocabulary as words
from .cues import Cue
from .descriptions.mentions import Mention, named_by
from .names import Name, name_of, squeezed
from .sentences import SLOT, Sentence
from .statements import Doubt, Reach, Weight
from .uses import spelling, subjects, symbols, tree_of, words_of

# A kind, a pattern for what follows the symbol, the uses in which a real number differs, and whether it may be real.
_KINDS = (
    ("complex", r"(?:\\in|(?::|\\colon).*\\(?:to|rightarrow))\\mathbbC", "real", True),
    ("complex", r":?=.*(?:e\^|\\exp\(?)[-\d]*(?:\\pi)?(?:\\mathrm)?i(?![-+)]|$)", "real", True),
    ("a quaternion", r"\\in\\mathbbH$", "multiplied", True),
    ("in a finite ring", r"\\in(?:\\mathbbF_|\\mathbbZ[_/](?![-+>]|\\ge)|(?:\\mathrm)?GF\()", "computed", False),
    (
        "infinite",
        r":?=[-+]?\\infty$|\\in.*(?:\[-\\infty|\\infty\]|\\cup.*\\infty\\$|\\(?:bar|overline)\\mathbbR)",
        "computed",
        True,
    ),
    ("a set", r"\\subset|:?=\\(?![A-Za-z]).*\\$|:?=\[[^][(),]*,[^][(),]*[])]$", "computed", False),
    ("an operator", r":?=\\frac(?:d|\\partial)(?:d|\\partial)\\?[A-Za-z]+$", "computed", False),
    ("a map", r"(?::|\\colon).*\\(?:to|rightarrow)", "multiplied", False),
    ("array-valued", r"(?::|\\colon).*\\(?:to|rightarrow)\\mathbbR\^(?![1+]$)", "multiplied values", True),
)
_OF_ANOTHER = re.compile(r"^ ?(?:is|be|denotes?) the (?:[\w-]+ ){1,2}of ⟦(\d+)⟧")
# A law, and the words by which its parameters are not the usual ones.
_REPARAMETRISED = (
    (r"\\sim.*N\b(?!.*(?:\^|/|frac))", r"\b(?:precision|standard deviation)\b"),
    (r"(?i)\\sim.*exp(?!.*(?:/|frac|\^))", r"\bscale\b|(?:is|denotes) (?:the|its) mean|with mean ⟦"),
    (r"(?i)\\sim.*gamma\}?\s*\((?!.*(?:/|frac))", r"\bscale\b"),
)
_CONSTANTS = frozenset("cCK")
_SIGN = re.compile(r"\\in(?![a-z])|\\subset|:?=|:|\\colon")


def on_mention(sentence: Sentence, mention: Mention, cue: Cue, reach: Reach, *, has_law: bool) -> Iterator[Doubt]:
    """The words about a symbol that no rule has consumed."""
    found, (start, end) = mention.description, sentence.slot(mention.slots[0])
    whole = (mention.start, max(found.end, sentence.slot(mention.slots[-1])[1]))
    weight, is_predicated = Weight.NONE, False
    is_passing = not (cue.supposes or words.NAMES_A_THING.match(sentence.text, end))
    is_demanded = cue.word.startswith(("suppos", "assum"))  # after "let", the words often only describe
    for a, b in [*found.unread, *found.labels]:
        said = sentence.text[a:b] if b else sentence.text[slice(*whole)]
        rest = re.findall(
            r"[^\W\d][\w-]*", words.HARMLESS.sub(" ", words.LAW_WORDS.sub(" ", said) if has_law else said)
        )
        rest = [word for word in rest if not words.FUNCTION_WORDS.fullmatch(word) or word in ("not", "no")]
        is_dropped = (a, b) in found.unread and words.PROPERTIES.search(said)
        if is_dropped or not b or words.CONSTRAINS.search(" ".join(rest)):
            own = Weight.DECISIVE if words.DEFINES_IN_WORDS.search(said) and not SLOT.search(said) else Weight.STRONG
        elif a >= start and (rest or SLOT.search(said)):
            own = Weight.STRONG if is_demanded else Weight.FAIR
        else:
            own = Weight.SLIGHT if rest else Weight.NONE
        weight = max(weight, min(own, Weight.FAIR) if has_law or (a, b) in found.asides else own)
        is_predicated |= b > end
    relation = next((link.relation for link in sentence.formulas[mention.slots[0]].links), "")
    is_argmin = relation == r"\in" and "arg" in str(sentence.formulas[mention.slots[0]].text)
    if (is_argmin and found.end <= end) or re.match(r" ?(?:be )?as (?:defined )?in (?:\w+ )?‹", sentence.text[end:]):
        weight = min(weight, Weight.SLIGHT)  # the formula, or the place referred to, says it
    if weight:
        remark = replace(
            sentence.remark(*whole, weight),
            reach="text" if is_passing and is_predicated and reach == "scope" else reach,
            fades=is_passing,
            is_condition=cue.word == "if" and is_predicated and weight >= Weight.FAIR,
        )
        yield from (
            replace(remark, symbols=subjects(name.text), describes=_described(name), spelled=_spelled(name))
            for name in mention.names
        )
        yield from [] if mention.names else [replace(remark, symbols=mention.symbols)]
    yield from _dependence(sentence, mention)
    yield from _of_unknown_kind(sentence, mention, whole, is_unread=weight >= Weight.FAIR and not is_passing)
    if found.sort == "other":
        remark = sentence.remark(*whole, Weight.DECISIVE, "may be no number")
        yield remark.of_kind("computed", about=mention.symbols)


def _of_unknown_kind(
    sentence: Sentence, mention: Mention, place: tuple[int, int], *, is_unread: bool
) -> Iterator[Doubt]:
    """What is named in unknown words may not commute with its like, nor be a constant to take out of a mean."""
    said, found = sentence.text[slice(*place)], mention.description
    if any(link.relation in ("=", ":=") for link in sentence.formulas[mention.slots[0]].links):
        return
    remark = sentence.remark(*place, Weight.NONE, "may make it no constant")
    is_of_another = len(SLOT.findall(said)) > len(mention.slots) and found.sort != "event"
    may_vary = is_of_another or found.sort in ("", "vector", "matrix")
    for name in (name for name in mention.names if not name.arguments):
        own = replace(
            remark, describes=name.key, spelled=_spelled(name), settled_by=frozenset(["random", r"\sim", "iid"])
        )
        if words.RANDOM.search(said):
            yield own.of_kind("averaged", about=subjects(name.text))
        elif is_unread and not words.CONSTANT.search(said) and may_vary:
            yield own.of_kind("taken out", about=subjects(name.text))
    remark = sentence.remark(*place, Weight.NONE, "may be no real number")
    is_quantity = words.CONSTANT.search(said) or words.HARMLESS.search(words.FUNCTION_WORDS.sub("", said))
    if is_unread and mention.names and not (found.sort or mention.givens or is_quantity):
        yield remark.of_kind("multiplied members", about=mention.symbols)
    if "random variable" in said and mention.names:
        remark = sentence.remark(*place, Weight.DECISIVE, "may give its norm another meaning")
        yield replace(remark, settled_by=frozenset(["Reals", "vector"])).of_kind("in a p-norm", about=mention.symbols)
    if r"\sigma" in mention.symbols and is_unread and not re.search(r"rademacher|sign|independent|i\.?i\.?d", said):
        yield replace(remark, settled_by=frozenset([r"\sim"])).of_kind("mean over signs")
    if words.MAY_BE_COMPLEX.search(said):
        yield remark.of_kind("real", about=mention.symbols)


def _spelled(name: Name) -> frozenset[str]:
    """What is said of every x_i is said of the vector x."""
    return frozenset([spelling(name.text), *(subjects(name.text) if name.index in ("i", "j") else ())])


def _described(name: Name) -> str:
    """The words about x_{t+1} are about the sequence, which its update rule settles."""
    return min(subjects(name.text), default="") if "+" in name.index else name.key


def _varying(formulas: Sequence[str]) -> list[str]:
    return [f"varied by {x}" for each in formulas for x in (*subjects(each), "any")]


def _dependence(sentence: Sentence, mention: Mention) -> Iterator[Doubt]:
    """A symbol that varies with the sample, or with another symbol, though it is written as a constant."""
    end = sentence.slot(mention.slots[-1])[1]
    clause = re.compile(r"(?:(?!\b(?:let|then|where|and ⟦|if|we)\b)[^.;:]){0,160}").match(sentence.text, end)
    said = sentence.text[mention.start : clause.end() if clause else end]
    formula = sentence.formulas[mention.slots[0]]
    value = str(formula.links[0].right) if formula.links and formula.links[0].relation in ("=", ":=", r"\in") else ""
    names = [name for name in mention.names if not name.arguments]
    used: tuple[str, ...] = ()
    own = SLOT.sub("", said[: end - mention.start]) + said[end - mention.start :]
    depends, learned = words.DEPENDS.search(own), words.LEARNED.search(own)
    if depends and not re.search(r"not\b|n't|⟧", own[: depends.start()]):
        others = [str(sentence.formulas[int(k)].text) for k in SLOT.findall(own, depends.end())]
        used = ("averaged", *_varying(others))
    elif (learned and not re.search(r"not\b|n't|before", own) and len(SLOT.findall(own[: learned.start()])) < 2) or (
        value and re.search(r"arg\W*(?:\w+\W*)?m(?:in|ax).*(?:\\(?:wide)?hat|\\sum|_\{?[Sn]\b)", value)
    ):
        used = ("averaged",)
    elif names and (applied := name_of(value)) and applied.arguments and applied.text == names[0].text:
        rest = frozenset[str]().union(*(symbols(str(x.right)) for x in sentence.formulas[mention.slots[0]].links[1:2]))
        is_written_out = all(symbols(each) <= rest for each in applied.arguments)
        used = () if is_written_out else ("averaged", *_varying(applied.arguments))
    elif not value and (owner := _OF_ANOTHER.search(own)) and not words.CONSTANT.search(own):
        varied = _varying([str(sentence.formulas[int(owner[1])].text)])[:-1]
        remark = sentence.remark(mention.start, mention.start + len(said), Weight.NONE, "may make it no constant")
        yield from (replace(remark, describes=x.key).of_kind(*varied, about=subjects(x.text)) for x in names if varied)
    for name in names if used else ():
        remark = sentence.remark(mention.start, mention.start + len(said), Weight.STRONG, "may make it no constant")
        remark = replace(remark, spelled=_spelled(name)).of_kind(*used, about=subjects(name.text))
        yield replace(
            remark, describes=name.key * (not value), settled_by=frozenset(["random"] * (not learned and not value))
        )


def on_hypothesis(text: str, remark: Doubt) -> Iterator[Doubt]:
    r"""A formula by which a symbol is no real number: `z \in \mathbb{C}`, `A \subset S`, or `g, h \in G`."""
    if (sign := _SIGN.search(text)) is None or "{" in text[: sign.start()].rpartition("}")[2]:
        return
    names = [name_of(part) for part in re.split(r",(?![^{(]*[})])", text[: sign.start()]) if "dots" not in part]
    about = frozenset().union(*(subjects(name.text) for name in names if name))
    if not about or None in names:
        return
    for kind, pattern, use, may_be_real in _KINDS:
        if re.match(pattern, squeezed(text[sign.start() :])):
            weight = Weight.NONE if may_be_real else Weight.DECISIVE
            yield replace(remark, reason=f"{remark.reason} may make it {kind}", weight=weight).of_kind(use, about=about)
    where = name_of(text[sign.end() :]) if sign[0] == r"\in" else None
    if where and not where.arguments and (tree := tree_of(text)) and "Reals" not in words_of(text):
        members = [tree] if tree.kind == "member" else tree.args
        if all(each.kind == "member" and each.args[1].text == "named" for each in members):
            remark = replace(
                remark, reason=f"{remark.reason} may make it no number", weight=Weight.NONE, describes=where.key
            )
            yield remark.of_kind("multiplied members", about=about)


def on_sentence(sentence: Sentence, read: Sequence[tuple[int, int]], reach: Reach) -> Iterator[Doubt]:
    """Words that are attached to no symbol. `read` has the places of those that are."""
    text = sentence.text
    for pattern, use, settling in words.AMBIENT:
        for match in pattern.finditer(text):
            is_read = any(a <= match.start() < b for a, b in read)
            if not (is_read or re.search(r"not (?:necessarily |be |assumed )*$", text[: match.start()])):
                remark = sentence.remark(*_around(text, match), Weight.STRONG)
                remark = replace(remark, uses=frozenset([use]), settled_by=frozenset(settling.split()))
                if reach != "scope" and any(each.display and each.links for each in sentence.formulas):
                    yield replace(remark, reach="sentence")  # it is the reason for this display
                    remark = replace(remark, weight=Weight.FAIR)
                yield replace(remark, reach=reach, fades=reach != "scope")
                break
    if world := words.ANOTHER_WORLD.search(text):
        yield replace(sentence.remark(*world.span(), Weight.DECISIVE, "may make it false on purpose"), reach="text")
    if varying := words.FROM_LINE_TO_LINE.search(text):
        named = frozenset(x for each in sentence.formulas for name in named_by(each) for x in subjects(name.text))
        remark = sentence.remark(*varying.span(), Weight.DECISIVE)
        yield replace(remark, symbols=named & _CONSTANTS or named or _CONSTANTS, varies=True)
    for pattern, use in words.REINTERPRETS:
        if (found := pattern.search(text)) and not _is_real_space(sentence, found[0]):
            remark = sentence.remark(*found.span(), Weight.DECISIVE, "changes what a sign means")
            yield replace(remark, is_a_norm=use == "norm" and not words.NO_NORM.search(text)).of_kind(*use.split())
    for k in range(len(sentence.formulas)):
        yield from notation.doubts(sentence, k)
        for law, naming in _REPARAMETRISED:
            if re.search(law, formula := str(sentence.formulas[k].text)) and (found := re.search(naming, text)):
                remark = sentence.remark(*found.span(), Weight.DECISIVE, "may change the law's parameters")
                yield remark.of_kind("averaged", about=subjects(formula))


def denials(sentence: Sentence) -> Iterator[Doubt]:
    """As in "f need not be convex" and "without independence", which take back what was assumed."""
    text = sentence.text
    for match in words.DENIES.finditer(text):
        slot = re.compile(r"\w* (?:\w+ )?⟦(\d+)⟧").match(text, match.end())
        slot = slot or re.search(r"⟦(\d+)⟧ (?:is|are|be|need|may)\b[^⟦,]*$", text[: match.start()])
        about = subjects(str(sentence.formulas[int(slot[1])].text).split(":")[0]) if slot else frozenset()
        if about or re.search(r"\bnow\b|^without", text) or (match[2] and not match.start()):
            stem = match[1] or "independen"
            yield replace(sentence.remark(*match.span(), Weight.NONE), symbols=about, denies=stem)
        elif re.fullmatch(r"(?:in|for|we (?:turn|move|pass) to) the ", text[: match.start()]):
            yield replace(sentence.remark(*match.span(), Weight.STRONG), denies=match[1], reach="paragraph")
    if (lifts := words.LIFTS.search(text)) and not (named := sentence.formulas[int(lifts[1] or lifts[2])]).links:
        remark = sentence.remark(*lifts.span(), Weight.NONE, "may lift what was supposed")
        yield replace(remark, reach="paragraph").of_kind("supposed", about=subjects(str(named.text)))


def on_case(sentence: Sentence, k: int) -> Doubt:
    """A case of what is random holds only on an event, and a mean runs over the other cases too."""
    remark = sentence.remark_on(k, Weight.NONE, frozenset(), "may hold only on an event")
    return remark.of_kind("only averaged", about=subjects(str(sentence.formulas[k].text)))


def on_assumption(sentence: Sentence, *, is_formal: bool) -> Doubt:
    """A sentence that assumes something of which nothing was understood. In running text, a vague one soon ends."""
    about = frozenset[str]().union(*(subjects(str(each.text)) for each in sentence.formulas))
    is_technical = bool(words.CONSTRAINS.search(re.sub("enough|some", "", sentence.text)))
    weight = Weight.FAIR if is_formal and not (about or is_technical) else Weight.STRONG
    is_firm = is_formal or (bool(about) and is_technical)
    remark = sentence.remark(0, len(sentence.text), weight)
    return replace(remark, symbols=about, reach="scope" if is_firm else "text", fades=not is_firm)


def _around(text: str, match: re.Match[str]) -> tuple[int, int]:
    """The word with the few beside it in its clause."""
    before = re.search(r"(?:[\w'-]+ ){0,3}$", text[: match.start()])
    after = re.match(r"(?: [a-z][\w'-]*){0,2}", text[match.end() :])
    return before.start() if before else match.start(), match.end() + (after.end() if after else 0)


def _is_real_space(sentence: Sentence, said: str) -> bool:
    """To work in some set changes the numbers only if that is a finite field or ring."""
    slot = SLOT.search(said) if said.startswith(("work in", "work over")) else None
    return slot is not None and not re.search(r"\{[FZ]\}\s*[_/]|GF", str(sentence.formulas[int(slot[1])].text))
