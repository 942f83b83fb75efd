"""The part that a formula plays in its sentence, from the last cue before it: "let", "if", "since", "then"."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

from . import vocabulary as words
from .sentences import Sentence
from .statements import Reach

# Where a sentence stands, if that changes what a bare formula in it does.
Setting = Literal["", "assumption", "definition", "algorithm", "case", "alternative"]
Kind = Literal["assumes", "qualifies", "conditions", "reasons", "claims", "none"]
_TABLES: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("assumes", words.ASSUMES),
    ("qualifies", words.QUALIFIES),
    ("conditions", words.CONDITIONS),
    ("reasons", words.REASONS),
    ("claims", words.CLAIMS),
)
_MAIN_CLAUSE = re.compile(
    r", (?!and\b|or\b|where\b|with\b|an? |i\.e|⟦|that\b|which\b|not\b)\w+ \w|(?<!such )(?<!know )\bthat\W*$"
)


_CHOSEN_SO = re.compile(
    r"\b(?:(?:choose|pick|select|take|fix) (?:[a-z]+ ){0,3}⟦\d+⟧|is chosen|rescale|normali[sz]e)[a-z ]{0,20}"
    r" (?:so|(?:small|large) enough|so (?:small|large)) that $"
)
_DEFINED_IN_WORDS = re.compile(r"\b(?:is|are) defined as [^.;:]*: $")  # and then in symbols
_PROVIDES = re.compile(r"\b(?:there (?:is|are|exists?)|returns?|outputs?|finds?)\b.*?\b(?:such that|satisf\w+|with)\b")
# In "suppose that for all t we have A", nothing is claimed yet.
_STILL_SUPPOSED = re.compile(
    r"\b(?:suppose|assume|if|such that)(?: that)?,?"
    r"(?: (?:for|and) (?:all |any |every |each |some )?(?:[\w-]+ ){0,2}⟦\d+⟧,?)*"
    r" (?P<verb>we have|it holds|one has)\b"
)


@dataclass(frozen=True, slots=True)
class Cue:
    kind: Kind
    word: str = ""
    reach: Reach = "scope"
    after_noun: bool = False  # as in "a step size $h > 0$"
    gives_a_rule: bool = False  # as in "the method takes the step"

    @property
    def supposes(self) -> bool:
        return self.kind in ("assumes", "qualifies", "conditions")


def cue(before: str, after: str, *, display: bool) -> Cue:
    found = sorted(
        ((match.end(), -match.start(), kind, match[0]) for kind, table in _TABLES for match in table.finditer(before))
    )
    # A preposition is a cue only next to its formula.
    found = [entry for entry in found if entry[3] not in ("at", "under") or len(before[entry[0] :].split()) < 3]
    # So is a noun, unless "that" follows it; and a verb that has an object of its own leads to no display.
    found = [entry for entry in found if not _is_far(entry[3], before[entry[0] :], display=display)]
    if any(entry[3].startswith(("suppos", "assum", "if")) for entry in found):
        found = [entry for entry in found if entry[3] != "know that"]
    if framed := _STILL_SUPPOSED.search(before):
        found = [entry for entry in found if not framed.start("verb") < entry[0] <= framed.end("verb")]
    if not found:
        return Cue("none")
    end, _, kind, word = found[-1]
    since, kinds = before[end:], [entry[2] for entry in found]
    if kind in ("reasons", "claims"):
        return Cue(kind, word)
    claimed = "claims" in kinds
    clause = found[len(kinds) - kinds[::-1].index("claims") :] if claimed else found
    governing = [entry for entry in clause if entry[2] in ("assumes", "conditions") or entry[3] == "given"]
    otherwise = Cue("claims" if claimed or kind == "conditions" else "none")
    if framed and not claimed and not before[framed.end() :].strip().removeprefix("that").strip(" ,:").count(","):
        is_supposed = not framed[0].startswith("if")
        return Cue("assumes", "suppose") if is_supposed else Cue("conditions", "if", "sentence")
    aside = r"[^⟦]{0,40}" if word in ("assume", "suppose") else " ?"  # "assume by induction that"
    takes_a_clause = kind == "assumes" or word in ("provided", "assuming")
    if _MAIN_CLAUSE.search(since) and not (takes_a_clause and re.fullmatch(aside + "that ?", since)):
        return otherwise
    # In "if A, B" and "for all x, B" the comma stands for "then".
    is_last = display or not (words.CLAIMS.search(after) or re.search(r"[,:] ?⟦\d+⟧\W*$|^\W*and\b", after))
    is_assuming = bool(governing) and governing[-1][2] == "assumes"
    if is_last and re.search(r"[,:]\s*$", since) and not is_assuming and (display or "⟦" in since):
        return otherwise
    if display:
        if (
            "⟧" in since
            and len(since.rpartition("⟧")[2].split()) > 7
            and not re.search("such that|satisf|follow", since)
        ):
            return otherwise  # another clause has come between
        if word == "let" and since.rstrip(" ,").endswith("⟧") and not re.search(r"[,:]\s*$", since):
            return Cue("none")  # "Let x > 0" with its full stop left out
        if kind == "qualifies" and word not in ("where", "given"):
            if not is_assuming:
                return otherwise
            kind, word = "assumes", governing[-1][3]
        if word == "such that" and not governing[:-1] and not re.search(r"\b(?:for|be)\b", before):
            return otherwise
    return Cue(kind, word, _reach([entry[2:] for entry in clause], before, claimed=claimed))


def _is_far(word: str, since: str, *, display: bool) -> bool:
    count = len(since.split())
    if word in ("assumption", "convention", "case"):
        is_headed = "," not in since.partition("⟦")[0] and (count < 3 or "⟦" in " ".join(since.split()[:3]))
        return not (is_headed or re.match(r" (?:is )?(?:that|where|when)\b", since))
    return display and count > 5 and word in ("take", "write", "put", "pick") and not re.search(r"\b(?:as|be)\b", since)


def _reach(cues: list[tuple[Kind, str]], before: str, *, claimed: bool) -> Reach:
    if any(kind == "conditions" for kind, _ in cues) or cues[-1][1] == "at":
        return "sentence"
    if words.EXAMPLE.search(before):
        return "paragraph"
    if cues[0][1] == "for" and not any(kind == "assumes" and word != "such that" for kind, word in cues):
        return "sentence" if claimed else "paragraph"
    return "scope"


def cue_in(sentence: Sentence, k: int, setting: Setting) -> Cue:
    """The cue of formula k. In an assumption, a definition or the head of a case, it needs no word."""
    start, end = sentence.slot(k)
    before, after = sentence.text[:start], sentence.text[end:]
    found = cue(before, after, display=sentence.formulas[k].display)
    is_drawn = found.kind == "reasons" or (found.kind == "claims" and words.CONSEQUENCE.match(found.word))
    if (chosen := _CHOSEN_SO.search(before)) and not any(each.links for each in sentence.formulas[:k]):
        return Cue("assumes", "such that", "sentence" if words.CONDITIONS.search(before[: chosen.start()]) else "scope")
    if sentence.formulas[k].display and not setting and "there " in before and is_provided(before):
        return Cue("claims", "such that")
    if setting == "case" and found.word in ("", "case", "if", "when", "where") and "⟦" not in before:
        return Cue("assumes", "suppose")
    if setting == "assumption" and not is_drawn and not words.CONDITIONS.search(before + after):
        is_range = found.word in ("for", "at") and re.search(r"\b(?:for|at)(?: [a-z-]+){0,3} $", before)
        return found if is_range and found.supposes else Cue("assumes", "assume")
    if found.kind in ("none", "claims", "qualifies") and not is_drawn and words.DEFINES_A_WORD.search(before):
        return Cue("conditions", "if", "sentence")
    if setting == "definition" and not (found.supposes or is_drawn):
        return Cue("assumes", "define", gives_a_rule=True)
    found = replace(found, gives_a_rule=_names_a_rule(before, found))
    if found.kind != "none":
        return found
    if sentence.formulas[k].display and _DEFINED_IN_WORDS.search(before):
        return Cue("assumes", "defined")
    if after.startswith(" holds"):
        return Cue("claims", "holds")
    if words.A_SPECIAL_CASE.search(before):
        return Cue("qualifies", "try", "sentence")
    reach: Reach = "paragraph" if words.EXAMPLE.search(before) else found.reach
    return replace(found, reach=reach, after_noun=bool(words.NOUN.search(before)))


def is_provided(before: str) -> bool:
    """Whether the formula after these words says what exists or is found, and not what is needed."""
    if not (found := _PROVIDES.search(before)):
        return before.endswith(("only if ", "iff "))
    opening, rest = re.split(r"\bthen\b|\bif ⟦\d+⟧,", before[: found.start()])[-1], before[found.end() :]
    is_range = re.search(r"\bfor (?:[\w-]+ ){0,3}(?:⟦\d+⟧,? and (?:[\w-]+ ){0,3})?$", rest)
    return not (is_range or re.search(r"\b(?:suppos\w+|assum\w+|if|let|when\w*|where|provided)\b", opening + rest))


def _names_a_rule(before: str, found: Cue) -> bool:
    """As in "the method takes the step", but not "by the update rule we have"."""
    is_next = any(
        len(before[match.end() :].removeprefix(" of the form").split()) < 2 for match in words.UPDATES.finditer(before)
    )
    is_drawn = words.CONSEQUENCE.match(found.word) or re.match(r"\W*(?:by|from|using)\b", before)
    return (is_next and not before.rstrip().endswith(",")) or (bool(words.UPDATES.search(before)) and not is_drawn)
