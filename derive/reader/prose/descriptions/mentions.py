"""The symbols that a sentence mentions, each with what the words around it say."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...source.pieces import Math
from ...syntax.lexicon import CONSTANTS
from .. import vocabulary as words
from ..names import Name, name_of, names_in, squeezed
from ..sentences import SLOT, Sentence
from ..uses import subjects, symbols, tree_of
from .grammar import Description, Grammar, Said
from .lexicon import Sort

_JOINED = re.compile(r"\s*(?:,|,? ?and)\s*")
_OBJECT = re.compile(
    r"\w (of|between|on|in|to|by|from|at|over) (?:the |an? )?(?:\w+ )?$(?<!each of )(?<!all of )(?<!both of )"
)
_GRADIENT = re.compile(r"the (?:gradient|derivative) of $")
_SEQUENCE = re.compile(
    r"(?:\\left)?(?:\\\{|\()(.*?)(?:\\right)?(?:\\\}|\))(?:_(?:\w|\{[^{}]*(?:\{\w\}[^{}]*)?\}))?(?:\^\S+)?"
)
_WITHOUT_A_VERB = re.compile(r"(?:\b(?:be|is|are)\b.*(?:,|\band)|\b(?:with|for|take|fix|assume|suppose)) $")
_PROBLEM = re.compile(r"\\min(?:\\limits)?_\{[^{}]*\\in(?![a-z])((?:[^{}]|\{\w\})+)\}\s*(\w)\s*(?:\\left)?\(")
_LONGEST = 12  # words before a name


@dataclass(slots=True)
class Glossary:
    """What the document has said so far that settles how later words are read."""

    lists: dict[str, Name] = field(default_factory=dict)  # each `x_1, \dots, x_n`
    domains: dict[str, str] = field(default_factory=dict)  # of functions
    feasible: dict[str, str] = field(default_factory=dict)  # the sets over which they are minimised
    sets: set[str] = field(default_factory=set)

    def note(self, formula: Math) -> None:
        if (found := signature(str(formula.text))) is not None:
            self.domains.update({name.text: found[1] for name in found[0]})
            self.sets.update(name.text for name in names_in(found[1]))
        self.feasible.update({f: where.strip() for where, f in _PROBLEM.findall(str(formula.text))})
        for link in formula.links:
            sides = {r"\in": [link.right], r"\subset": [link.left], r"\subseteq": [link.left]}.get(link.relation, [])
            self.sets.update(name.text for side in sides if (name := name_of(str(side))) and not name.arguments)


@dataclass(frozen=True, slots=True)
class Mention:
    names: tuple[Name, ...]  # none, if the subject is a longer formula
    slots: tuple[int, ...]
    start: int  # of the words before it that describe it
    description: Description
    givens: tuple[str, ...]
    symbols: frozenset[str]


def signature(text: str) -> tuple[list[Name], str, str] | None:
    r"""The names, the domain and the range in `f : A \to B`."""
    match = re.fullmatch(
        r"([^:=]+?)\s*(?::(?!=)|\\colon)(.*?)\\(?:to|(?:long)?rightarrow|mapsto)(?![a-z])([^=]*)", text
    )
    return (names, match[2].strip(), match[3].strip()) if match and (names := names_in(match[1])) else None


def named_by(formula: Math) -> list[Name]:
    r"""What the formula introduces: `x, y` in `x, y > 0`, `t` in `0 < t < 1`, and `f` in `f : A \to B`."""
    text = str(formula.text)
    if found := signature(text):
        return found[0]
    if not formula.links:
        if sequence := _SEQUENCE.fullmatch(text):
            return [name for name in names_in(sequence[1].strip("()")) if name.index]
        return names_in(re.sub(r"\(\s*\\cdot\s*\)$", "", text))
    first = formula.links[0]
    if first.relation == r"\mapsto":
        return []  # the words are about the map, and not about its argument
    left = re.sub(r"\^\{?2\}?$", "", str(first.left))
    return names_in(left) or (names_in(str(first.right)) if first.relation in ("<", r"\le") else [])


def mentions(sentence: Sentence, glossary: Glossary) -> Iterator[Mention]:
    text, slots, formulas = sentence.text, list(SLOT.finditer(sentence.text)), sentence.formulas
    texts, k, read_to = [str(formula.text) for formula in formulas], 0, 0
    explained: set[str] = set()  # the constants of earlier descriptions
    while k < len(slots):
        first, formula = k, formulas[k]
        names = [] if formula.display else named_by(formula)
        is_parameter = re.search(
            r"\b(?:means?|variances?|parameters?|proxies|rate|of|on|in) $", text[: slots[first].start()]
        )
        while names and k + 1 < len(slots) and _JOINED.fullmatch(text[slots[k].end() : slots[k + 1].start()]):
            other = formulas[k + 1]
            are_maps = signature(texts[first]) and signature(texts[k + 1])
            if (
                ((formula.links or other.links) and not are_maps)
                or other.display
                or not named_by(other)
                or is_parameter
            ):
                break
            following = named_by(other)[0]  # in "for all t, f_t is convex", it opens a clause
            if bool(following.arguments) != bool(names[0].arguments) or following.index == names[-1].text:
                break
            names += named_by(other)
            k += 1
        start, end = slots[first].start(), slots[k].end()
        k += 1
        is_expression = not (names or formula.links or formula.display) and re.match(
            r" ?(?:is|are|be|ha[sv])", text[end:]
        )
        if not (names or is_expression) or re.match(r" ?-", text[end:]):
            continue
        about = frozenset().union(*(subjects(name.text) for name in names)) or subjects(texts[first])
        if not about and not any(name.text in CONSTANTS for name in names):
            continue  # a known function, such as exp
        found, taken = Description(_sort(formula, names, glossary)), tuple(range(first, k))
        if start < read_to and (
            texts[first].startswith(tuple(explained)) or (is_parameter and names[:1] and names[0].listed)
        ):
            yield Mention(tuple(names), taken, start, found, (), about)
            continue
        domains = [glossary.domains.get(name.text, "") for name in names]
        grammar = Grammar(text, texts, domains, is_plural=len(names) != 1 or bool(names[0].index))
        opening = _modifiers(grammar, start, found)
        known = len(found.said) * (not words.CONTRASTS.search(text[:opening]))
        subject = _subject(grammar, opening, end, found, texts[first])
        if (clause := _unread_opening(text, opening, read_to, found)) is not None and not _GRADIENT.search(
            text[:opening]
        ):
            if any(not each.lasts for each in found.said[known:]):
                found.unread.append((clause, found.end))
            found.said[known:] = [each for each in found.said[known:] if each.lasts]
        found.said = [_on_its_domain(each, names, glossary) for each in found.said]
        if found.sort == "event" and formula.links and formula.links[0].relation != "=":
            found.said = []  # the event is the relation, and not its left side
        read_to = max(read_to, found.end * (found.end > end))
        explained |= {value for each in found.said for value in each.values if value}
        is_pair = len(taken) == 1 and len(names) > 1 and "(" in texts[first]  # (X_i, Y_i) says nothing of X with Y
        found.said = [each for each in found.said if not (is_pair and each.says.endswith("vector}"))]  # the pair is one
        are_sequences = all(name.index.islower() for name in names) and len({name.base for name in names}) > 1
        is_pair |= are_sequences and any("i.i.d." in each.says for each in found.said)  # each has its own law
        groups = [[name] for name in names] if is_pair else [names]
        givens = [given for group in groups for given in _givens(found, group, subject)]
        if (
            formula.links
            and not names_in(str(formula.links[0].left))
            and str(formula.links[0].left).endswith(("2", "2}"))
        ):
            found.labels, givens = [*found.labels, *[(0, 0)] * bool(givens)], []  # the words are about its square
        found.labels += [(0, 0)] * (is_pair and any(each.is_joint for each in found.said))
        yield Mention(tuple(names), taken, opening, found, tuple(dict.fromkeys(givens)), about)


def _unread_opening(text: str, start: int, read_to: int, found: Description) -> int | None:
    """Where the clause begins, if words before its subject may take it back: "usually", "most", "one of a and"."""
    if words.CONDITIONALLY.match(text) and any(each.is_joint or "random" in each.says for each in found.said):
        return 0
    clause = max((match.end() for match in words.CLAUSE_STARTS.finditer(text, 0, start)), default=0)
    if re.search(r"⟧,? (?:and|or|nor) $", text[:start]) and read_to < text.rindex("⟧", 0, start):
        owner = re.search(r"\b(?:of|neither|either|between) ⟦\d+⟧(?:, ⟦\d+⟧)*,? \w+ $", text[:start])
        if owner or not text[:start].endswith("and "):
            return owner.start() if owner else clause
    has_verb = re.search(r"\b(?:is|are|be|has|have)\b", text[start : found.end])
    is_strange = has_verb and re.search(r"\w", words.OPENERS.sub("", text[clause:start]))
    return clause if is_strange or words.CONTRASTS.search(text[:start]) else None


def _sort(formula: Math, names: Sequence[Name], glossary: Glossary) -> Sort:
    if signature(str(formula.text)) or any(name.text in glossary.domains for name in names):
        return "function"
    if names and all(name.text in glossary.sets for name in names):
        return "set"
    tree = tree_of(str(formula.text))
    where = tree.args[1].text if tree and tree.kind == "member" else ""
    return "matrix" if where == "matrices" else "vector" if where == "vectors" else ""


def _modifiers(grammar: Grammar, end: int, found: Description) -> int:
    """Read the longest noun phrase that ends at the name, and give its start. A verb is no such phrase."""
    text = grammar.text
    starts = [match.start() for match in re.finditer(r"(?<![^\s(])[^\s(]", text[:end])][-_LONGEST:]
    for start in starts:
        before, trial = text[:start].split()[-1:], Description(found.sort)
        is_determined = re.match(r"(?:an?|the|any|some|all|each|every|our|this|two) ", text[start:])
        if not (is_determined or not before or words.BEFORE_A_NOUN.fullmatch(before[0])):
            continue
        if not grammar.modifiers(start, end, trial) or re.match(r"\w+ing\b", text[start:]):
            continue
        if is_determined or trial.said or (before and (trial.labels or trial.unread)):
            found.sort = trial.sort if trial.sort != "formula" else found.sort
            found.said, found.unread, found.labels = trial.said, trial.unread, trial.labels
            found.has_noun, found.is_indefinite = trial.has_noun, trial.is_indefinite
            return start
    return end


def _subject(grammar: Grammar, start: int, end: int, found: Description, formula: str) -> str:
    """Read what follows. In "the gradient of f is bounded", the subject is the gradient."""
    text = grammar.text
    owner, is_subject = _OBJECT.search(text[:start]), re.match(r" ?(?:is|are|be|has|have)\b", text[end:])
    function = formula.removeprefix(r"\nabla").strip()
    is_gradient = _GRADIENT.search(text[:start]) or (function != formula and name_of(function))
    if not (is_subject and (owner or is_gradient)):
        elided = bool(re.search(r"\bbe\b.*(?:,|\band) $", text[:start])) and text[end:].startswith(
            (" the ", " a ", " an ")
        )
        grammar.predicate(end, found, elided=elided or _has_adjectives(grammar, start, end, found.sort))
        return formula
    other = grammar.predicate(end, Description())
    found.end = other.end
    lipschitz = [each for each in other.said if "Lipschitz" in each.says]
    if is_gradient and lipschitz and len(other.said) == 1 and not other.unread:
        found.said.append(Said(lipschitz[0].says.replace("Lipschitz", "smooth"), lipschitz[0].values))
        return name.text if (name := name_of(function)) else function
    if is_gradient or (owner and owner[1] in ("of", "between")):
        noun = re.search(r"(?:\b(?:the|an?) )?(?:[\w-]+ ){1,2}(?:of|between) [^⟦]*$", text[:start])
        found.unread.append((noun.start() if noun else start, other.end))
    return formula


def _has_adjectives(grammar: Grammar, start: int, end: int, sort: Sort) -> bool:
    """As in "let f be convex and g concave" and "with X random", but not "with n random variables"."""
    if not _WITHOUT_A_VERB.search(grammar.text[:start]) or not re.match(r" [a-z⟦]", grammar.text[end:]):
        return False
    trial = grammar.predicate(end, Description(sort), elided=True)
    return bool(trial.said) and not (trial.has_noun or trial.unread or trial.labels)


def _on_its_domain(said: Said, names: Sequence[Name], glossary: Glossary) -> Said:
    """A minimiser of f, with no set named, is one over the domain of f."""
    if r"\arg\min_{z#2}" not in said.says or any(said.values[1:]):
        return said
    function = said.values[0] if said.says[0] == "@" or not names else names[0].text
    domain = glossary.feasible.get(function) or glossary.domains.get(function, "")
    return Said(said.says, (said.values[0], rf" \in {domain}" if name_of(domain) or "[" in domain else ""))


def _givens(found: Description, names: Sequence[Name], formula: str) -> Iterator[str]:
    for said in found.said:
        if said.is_joint:
            is_enough = len(names) == 2 if "Cov" in said.says else len(names) > 1 or any(name.index for name in names)
            if is_enough and found.sort in ("", "random", "vector", "event") and not _is_linear(found):
                yield from _filled(said, ", ".join(name.listed or name.text for name in names), "")
            else:
                found.labels.append((0, 0))
        elif names:
            for name in names:
                applied = f"{name.text}({', '.join(name.arguments) or 'x'})"
                is_value = name.arguments and "text" not in said.says and "arg" not in said.says
                yield from _filled(said, applied if is_value else name.text, applied)
        elif name_of(formula) or not (said.lasts or found.sort == "function" or "real" in said.says):
            yield from _filled(said, formula, "")
        else:
            found.labels.append((0, 0))


def _is_linear(found: Description) -> bool:
    """Vectors that are not random are independent in another sense."""
    return found.sort == "vector" and not any("random" in each.says for each in found.said)


def _filled(said: Said, subject: str, applied: str) -> Iterator[str]:
    for part in filter(None, said.says.split(";")):
        if part == "#1 > 0" and not name_of(said.values[0]):
            continue
        if "sub-Gaussian" in part:  # authors who write σ²-sub-Gaussian mean the variance proxy
            root = re.fullmatch(r"(.*?)\^\{?2\}?", said.values[0])
            if root and name_of(root[1]):
                part = part.replace(r"\sqrt{#1}", "#1").replace("#1", root[1])
            elif re.search(r"\^\{?2", said.values[0]) and r"\sqrt" not in part + said.values[0]:
                part = part.replace("#1", r"\sqrt{#1}")
        if "@()" not in part or applied:
            marks = {"@()": applied, "@": subject} | {f"#{k}": value for k, value in enumerate(said.values, 1)}
            yield re.sub(r"@\(\)|@|#\d", lambda mark, marks=marks: marks[mark[0]], part)  # type: ignore[misc]


def average(mention: Mention, sentence: Sentence, glossary: Glossary) -> list[str]:
    r"""The definition of each `\bar x` that is called the average of a list."""
    said = sentence.text[mention.start : max(mention.description.end, sentence.slot(mention.slots[-1])[1])]
    said = sentence.text[max(0, mention.start - 20) : mention.start] * said.startswith("⟦") + said
    if sentence.formulas[mention.slots[0]].links or not words.AVERAGE.search(said) or not mention.names:
        return []
    found = []
    for name in mention.names:
        barred = re.fullmatch(r"\\(?:bar|overline)\s*(?:\{(.+)\}|(\S+))", name.text)
        base = (barred[1] or barred[2]) if barred else ""
        listed = glossary.lists.get(squeezed(base)) or (glossary.lists.get("") if "sample mean" in said else None)
        if not (base and symbols(base) and listed and listed.ends and listed.ends[0] == "1"):
            return []
        found.append(rf"{name.text} = \frac{{1}}{{{listed.ends[1]}}} \sum_{{i=1}}^{{{listed.ends[1]}}} {base}_i")
    return found
