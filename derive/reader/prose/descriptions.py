"""The words that describe a name, as givens. What is left over, and not harmless, is a doubt.

"a non-negative random variable with mean ⟦1⟧"   gives   X random,  X >= 0,  E[X] = mu
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .names import Name, name_of, names_in
from .sentences import SLOT
from .statements import Weight
from .vocabulary import CONSTRAINS, HARMLESS

_F = r"⟦(\d+)⟧"
_SHARED = "(?:common |the same |finite )?"
_IID = r"i\.?i\.?d\.?|independent(?:ly)?,? (?:and )?identically distributed|independent copies"
# A pattern, and what it says of the name @. #1 is the formula in its first slot. The first match takes the words.
_PROPERTIES = (
    (r"(?:not necessarily|possibly) [\w-]+", ""),
    (r"(?:the )?number of [\w -]+", r"@ \text{ is a count}"),
    (r"(?<!with )(?<!and )(?:the )?digamma function|(?:the )?gamma function", ""),
    (
        r"(?:with |has |have |of |and )?finite (?:(?:mean|variance|expectation|(?:first"
        r"|second) moments?)(?! ⟦)(?: and (?=[mvs]))?)+",
        "",
    ),
    (r"(?:symmetric,? (?:and )?)?positive[ -]semi-?definite|psd", r"@ \text{ positive semidefinite}"),
    (r"(?:symmetric,? (?:and )?)?positive[ -]definite", r"@ \text{ positive definite}"),
    (r"symmetric(?=.*matri)|(?<=is )symmetric$", r"@ \text{ symmetric}"),
    (r"invertible(?=.*matri)|(?<=is )invertible$|non-?singular", r"@ \text{ invertible}"),
    (r"orthogonal(?=.*matri)", r"@ \text{ orthogonal}"),
    (r"diagonal(?=.*matri)", r"@ \text{ diagonal}"),
    (r"idempotent", r"@ \text{ square};@ @ = @"),
    (r"square(?= matri)", r"@ \text{ square}"),
    (r"unit(?:[ -](?:norm|length))?(?= vector)", r"\|@\| = 1"),
    (
        rf"(?:probability mass functions?|pmfs?|probability distributions?) (?:on|over) (?:a"
        rf"|the) (?:same )?finite \w+ {_F}",
        r"#1 \text{ finite set};@ \text{ pmf on } #1",
    ),
    (r"finite (?:index )?sets?", r"@ \text{ finite set}"),
    (
        rf"{_F} ?-?\s?lipschitz(?: continuous)?|lipschitz(?: continuous)? with constant {_F}",
        r"@ \text{ is } #1\text{-Lipschitz}",
    ),
    (r"(?<!strongly )(?<!strictly )(?<!log-)convex(?! (?:set|comb|hull|dom|sub|cone|conj))", r"@ \text{ convex}"),
    (r"(?<!strongly )(?<!strictly )(?<!log-)concave", r"@ \text{ concave}"),
    (r"strictly increasing(?! seq)", r"@ \text{ strictly increasing}"),
    (r"strictly decreasing(?! seq)", r"@ \text{ strictly decreasing}"),
    (r"(?:monotonically )?(?:non-?decreasing|increasing)(?! seq| order)", r"@ \text{ increasing}"),
    (r"(?:monotonically )?(?:non-?increasing|decreasing)(?! seq| order)", r"@ \text{ decreasing}"),
    (r"differentiable", r"@ \text{ differentiable}"),
    (r"standard (?:normal|gaussian)(?!.*(?:vector|density|cdf|function))", r"@ \sim \mathcal{N}(0, 1)"),
    (r"rademacher(?! compl)|(?:uniform(?:ly)? )?random signs?", r"@ \sim \mathrm{Rademacher}"),
    (rf"(?:normal(?:ly)?|gaussian)[a-z ]* with mean {_F} and variance {_F}", r"@ \sim \mathcal{N}(#1, #2)"),
    (rf"bernoulli[a-z ]* with (?:success )?(?:parameter|probability|mean) {_F}", r"@ \sim \mathrm{Bernoulli}(#1)"),
    (rf"poisson[a-z ]* with (?:parameter|rate|mean) {_F}", r"@ \sim \mathrm{Poisson}(#1)"),
    (rf"exponential(?:ly)?[a-z ]* with rate (?:parameter )?{_F}", r"@ \sim \mathrm{Exp}(#1)"),
    (r"zero[ -]mean|mean[ -]zero|cent(?:ere|re)d(?= random)", r"@ \text{ random};\mathbb{E}[@] = 0"),
    (r"unit variance|variance one", r"@ \text{ random};\mathrm{Var}(@) = 1"),
    (
        rf"{_SHARED}(?:mean|expectation|expected value) {_F}",
        r"@ \text{ random};\mathbb{E}[@] = #1",
    ),
    (rf"{_SHARED}variance {_F}", r"@ \text{ random};\mathrm{Var}(@) = #1"),
    (rf"standard deviation {_F}", r"@ \text{ random};\mathrm{Var}(@) = (#1)^2;#1 \ge 0"),
    (rf"(?:(?:taking |takes? )?values|bounded|supported|lies?|lying) (?:in|on) {_F}", r"@ \in #1"),
    (r"random (?:variables?|vectors?)|r\.v\.s?|(?<=is )random|(?<=are )random", r"@ \text{ random}"),
    (r"(?:prior |posterior |probability )distributions?$|(?<=be )distributions", r"@ \text{ distribution}"),
    (r"natural numbers?", r"@ \text{ is a count}"),
    (r"integers?", r"@ \in \mathbb{Z}"),
    (r"non-?negative", r"@ \ge 0"),
    (r"non-?positive", r"@ \le 0"),
    (r"positive", "@ > 0"),
    (r"negative(?! log| grad| entr)", "@ < 0"),
    (r"non-?zero(?! vec| matri)", r"@ \ne 0"),
    (r"matri(?:x|ces)", r"@ \text{ matrix}"),
    (r"vectors?", r"@ \text{ vector}"),
    (r"real numbers?|reals|scalars?|(?:a|fixed) (?:constant|number)|constants", r"@ \text{ real}"),
)
_RULES = [(re.compile(rf"(?<![\w-])(?:{words})(?![\w-])"), said) for words, said in _PROPERTIES]
_SHAPE = re.compile(r"\s*\(?(\w+)\s*\\times\s*(\w+)\)?\s*")
_LAW_WORDS = re.compile(r"\b(?:follow\w*|distribut\w*|drawn|sampled|according)\b")


@dataclass(slots=True)
class Description:
    givens: list[str] = field(default_factory=list)
    explained: set[int] = field(default_factory=set)  # the slots that it took in
    unread: str = ""
    weight: Weight = Weight.NONE


def describe(names: Sequence[Name], words: str, formulas: Sequence[str], *, random: bool = False) -> Description:
    """What `words` say of each of `names`. `formulas` fill their slots; `random` says that a law has been given."""
    found = Description()
    words = _shapes(names, words, formulas, found)
    words = re.sub(
        rf"\bwith (?:sample |arithmetic )?(?:average|mean) {_F}",
        lambda m: "" if _is_barred(formulas[int(m[1])]) else m[0],
        words,
    )
    words = _joint(names, words, formulas, found)
    is_function = bool(re.search(r"\bfunctions?\b", words)) and not re.search("mass|gamma", words)
    is_array = bool(re.search(r"\bvectors?\b|\bmatri", words))
    for pattern, said in _RULES:
        if not (match := pattern.search(words)) or re.search(r"\b(?:not|no|never)\b", words[: match.start()]):
            continue
        slots = [int(slot) for slot in match.groups() if slot]
        values = [_value(formulas[slot]) for slot in slots]
        is_sign = bool(re.fullmatch(r"@ (?:[<>]|\\[lgn]e) 0", said))
        if values == [None] and re.match(r"\\math\w+\{(?:E|Var)\}|E\W", formulas[slots[0]]):
            said, values = r"@ \text{ random}", []  # "with mean E[X] = m": the formula is a given of its own
        if None in values or (is_sign and is_array) or ("{E}" in said and _is_sample_mean(values, words)):
            continue
        for name in names:
            subject = name.text
            if is_sign and (is_function or name.arguments or any("pmf" in given for given in found.givens)):
                subject = f"{name.text}({', '.join(name.arguments) or 'x'})"
            found.givens += _filled(said, subject, values)
        found.explained.update(slots)
        words = f"{words[: match.start()]} {words[match.end() :]}"
    if is_function:
        found.givens += [rf"{name.text} \text{{ function}}" for name in names]
    if random or any(r"\sim" in given for given in found.givens):
        words = _LAW_WORDS.sub(" ", words)
    found.givens = list(dict.fromkeys(found.givens))
    rest = re.findall(r"[^\W\d][\w-]*", HARMLESS.sub(" ", SLOT.sub(" ", words)))
    if rest or CONSTRAINS.search(words.replace("estimate a", "")):
        found.unread = " ".join(rest)
        found.weight = Weight.STRONG if CONSTRAINS.search(" ".join(rest)) else Weight.FAIR if rest else Weight.NONE
    return found


def _value(formula: str) -> str | None:
    """The quantity that a slot names: `p` for `p \\in (0, 1)`. One that is a whole equation speaks for itself."""
    head, *rest = re.split(r"\s*(=|[<>]|\\[lg]eq?(?![a-z])|\\in(?![a-z]))", formula, maxsplit=1)
    return head if not rest or (rest[0] != "=" and name_of(re.sub(r"\^\{?2\}?$", "", head))) else None


def _is_sample_mean(values: Sequence[str | None], words: str) -> bool:
    return "sample mean" in words or any(value and _is_barred(value) for value in values)


def _is_barred(formula: str) -> bool:
    return formula.startswith((r"\bar", r"\overline"))


def _filled(said: str, subject: str, values: Sequence[str | None]) -> Iterator[str]:
    for part in filter(None, said.split(";")):
        yield re.sub(r"@|#(\d)", lambda mark: str(values[int(mark[1]) - 1]) if mark[1] else subject, part)


def _shapes(names: Sequence[Name], words: str, formulas: Sequence[str], found: Description) -> str:
    for slot in SLOT.finditer(words):
        formula, k = formulas[int(slot[1])], int(slot[1])
        if (shape := _SHAPE.fullmatch(formula)) and "matri" in words:
            space = rf"\mathbb{{R}}^{{{shape[1]} \times {shape[2]}}}"
        elif (
            re.search(rf"{slot[0]} ?-(?:dimensional|vector)|(?:length|dimension) {slot[0]}", words)
            and "vector" in words
        ):
            space = rf"\mathbb{{R}}^{{{formula}}}"
        elif re.search(rf"\bin {slot[0]}", words) and re.match(r"\\mathbb\{[RZN]\}|[\[(]", formula):
            space = formula
        else:
            continue
        found.givens += [rf"{name.text} \in {space}" for name in names]
        found.explained.add(k)
        words = re.sub(rf"(?:\bbounded )?(?:\bin )?{slot[0]}(?: ?-(?=dim|vec))?", " ", words)
    return words


def _joint(names: Sequence[Name], words: str, formulas: Sequence[str], found: Description) -> str:
    """What is said of several random variables together."""
    match = re.search(rf"(?<!\w)(?:({_IID})|(?:mutually )?(independent)(?: of {_F})?|(uncorrelated))(?!\w)", words)
    if (
        not match
        or re.search(r"\b(?:not|linearly|pairwise|conditionally)\b", words[: match.start()])
        or "given" in words
    ):
        return words
    others = names_in(formulas[int(match[3])]) if match[3] else []
    listed = ", ".join(name.listed or name.text for name in names)
    if match[3]:
        if len(names) != 1 or len(others) != 1 or "random" not in words:
            return words  # it may mean only that one does not vary with the other
        found.givens.append(rf"{names[0].text} \perp {others[0].text}")
    elif match[4]:
        if len(names) != 2:
            return words
        found.givens += [rf"{listed} \text{{ random}}", rf"\mathrm{{Cov}}({listed}) = 0"]
    elif len(names) > 1 or names[0].index:
        found.givens.append(rf"{listed} \text{{ {'i.i.d.' if match[1] else 'independent'}}}")
    else:
        return words
    return f"{words[: match.start()]} {words[match.end() :]}"


def parameters(given: str) -> Iterator[str]:
    """What naming a law says of its parameters, also for steps that do not mention the variable."""
    if not (
        law := re.search(
            r"\\sim\W*(?:math\w+|text\w*|operatorname)?\W*(\w+)\}?\s*(?:\\left)?\((.*?)(?:\\right)?\)\s*$", given
        )
    ):
        return
    word, values = law[1].lower(), [value.strip() for value in law[2].split(",")]
    if word in ("n", "normal") and (deviation := re.fullmatch(r"(\\sigma\S*?)\^\{?2\}?", values[-1])):
        yield f"{deviation[1]} > 0"
    for value in filter(name_of, values):
        if word.startswith(("exp", "pois", "gam", "bet")):
            yield f"{value} > 0"
        elif word.startswith(("ber", "bin", "geo")) and value == values[-1]:
            yield rf"0 \le {value} \le 1"
