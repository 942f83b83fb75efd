"""What an author may have left unsaid, such as that numbers are rounded or that a constant is positive.

If the step holds under such an assumption, its counterexample gets a doubt. Doubts from the prose are in `scoping`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from derive.checker.decide.counterexamples import is_false
from derive.checker.decide.elimination import spaces_of
from derive.enclosures import decide
from derive.reader import ReadError, Reading
from derive.reader.elaborate.ranges import extent, reads
from derive.reader.elaborate.values import is_unstated
from derive.reader.prose import Doubt, Weight
from derive.reader.prose.names import subjects
from derive.reader.prose.uses import is_kind, spellings, tree_of
from derive.reader.syntax.tree import walk
from derive.terms import definitions as d
from derive.terms.build import eq
from derive.terms.printing import text
from derive.terms.sorts import INT, REAL, VECTOR, Measure, is_number
from derive.terms.term import Num, Term, Var, spine, substitute, subterms
from derive.theory import FUNCTIONS

from ..context.hypothesis_slicing import understood
from ..context.readings import read
from ..questions import Task
from .residue import smallest_part

_DECIMALS = re.compile(r"\d\.(\d+)")
_LOG = re.compile(r"\\log(?![A-Za-z]|\s*_)")
_ENTRY = re.compile(r"(?<![\\A-Za-z])(([a-zA-Z])(?:_[ijt]|_\{[ijt]\}|\^\{\([ijt]\)\}))")
_TRANSPOSED = r"\^\{?(?:\\top|\\intercal|T|\*)\}?"
# A product that simplifies by the custom of its letter, and what that says of the matrix.
_CUSTOMARY = (
    (re.compile(rf"([QUV])(?:_\w)?{_TRANSPOSED}\1|([QUV])(?:_\w)?\2(?:_\w)?{_TRANSPOSED}"), "orthonormal"),
    (re.compile(r"([PW])(?:[_^](?:\\?\w+?|\{[^{}]*\}))?\\(?:mathbf|boldsymbol|mathbb)\{?1"), "stochastic"),
)
_AT_LEAST_ONE = frozenset("dkmnKNT")
_SIZES = frozenset("dnpN")
_COUNTERS = frozenset("jklmnN")
_OF_ANGLES = tuple(name for name, function in FUNCTIONS.items() if function.is_periodic)
_PERIODIC = (*_OF_ANGLES, "floor", "ceil")
_RATES = ("p", "q", r"\epsilon", r"\varepsilon", r"\delta", r"\eta", r"\gamma", r"\beta")
_EQUATES = ("eq", "vector_eq", "matrix_eq", "symmetric", "orthogonal", "has_law", "independent", "mutually_independent")
_SIGN_MATTERS = ("sqrt", "abs", "log", "max", "min", "sign", "sup", "norm")


def excuses(task: Task, reading: Reading, effort: float) -> Iterator[Doubt]:
    goal, givens = reading.claim.goal, reading.claim.hypotheses
    stated = [given.term for given in reading.claim.stated]
    if guessed := free_symbols(reading.guessed, goal):
        yield Doubt(f"nothing says what {', '.join(guessed)} may be", Weight.FAIR, frozenset(guessed))
    if unsaid := _without_a_law(goal, stated, guessed):
        yield Doubt(f"it may rest on the law of {', '.join(unsaid)}", Weight.STRONG, frozenset(unsaid))
    # Nearly any bound can be mended by another base, so that excuses only an equation or a matter of numerals.
    if (goal.op == "eq" or not goal.free) and (base := _other_base(task, effort)):
        is_plain = all(is_number(x.sort) for x in goal.free)  # else the refuter may only have fallen short
        yield Doubt(f"log may be to base {base}", Weight.DECISIVE if is_plain else Weight.STRONG)
    if guessed and (goal.op == "ae" or "f" in guessed) and _may_be_moments(task.latex):
        yield Doubt("a norm may be that of a function in Lᵖ, and not of a vector", Weight.DECISIVE)
    if Var("i", REAL) in goal.free:
        yield Doubt("i may be the imaginary unit", Weight.DECISIVE)
    if any(part.op in _OF_ANGLES and _may_be_degrees(part.args[0]) for part in subterms(goal)):
        yield Doubt("an angle may be in degrees", Weight.DECISIVE)
    if any(part.op == "pow" and part.args[1].free and _is_zero(part.args[0]) for part in subterms(goal)):
        yield Doubt("the exponent of 0 may be meant to be positive", Weight.DECISIVE)
    yield from _of_customary_matrices(task.latex)
    if labels := _compared_in_indicators(goal, stated):
        yield Doubt(f"{', '.join(labels)} may take only a few values", Weight.DECISIVE)
    if counts := _may_be_integers(task, goal, givens, effort):
        yield Doubt(f"{counts} may be meant as an integer", Weight.DECISIVE)
    if size := _may_be_a_size(goal, givens, stated, effort):
        yield Doubt(f"{size} may be the dimension", Weight.STRONG)
    if typical := _said_of_each(task, effort):
        yield Doubt(f"{typical} may be meant of every index", Weight.DECISIVE)
    if goal.op == "eq" and not goal.free and _may_be_rounded(*goal.args):
        yield Doubt("it may be rounded", Weight.DECISIVE)
    if goal.op in ("eq", "vector_eq", "matrix_eq", "le", "lt", "ge", "gt"):
        left, right = goal.args[-2:]
        # A bound can explain an inequality, but only an equation or a law can explain an equation.
        ties = [
            given for given in stated if "eq" not in goal.op or any(part.op in _EQUATES for part in subterms(given))
        ]
        tied = {x for given in ties for x in given.free}
        tied |= {x for x in goal.free if Var(f"|{x.name}|", INT) in goal.free and x.name not in reading.guessed}
        for x in sorted((_unknowns(left) ^ _unknowns(right)) - tied, key=text):
            reason = f"{text(x)} is on one side only, so it may stand for something"
            yield Doubt(reason, Weight.FAIR if "eq" in goal.op else Weight.STRONG, frozenset([x.name]))
        if goal.op == "eq" and is_number(left.sort) and (places := _DECIMALS.findall(task.latex)):
            margin = Num(Fraction(1, 10 ** min(map(len, places[-1:])))) + abs(right) / 50
            if not is_false(abs(left - right) <= margin, givens, 2 * effort):
                yield Doubt("it may be rounded", Weight.DECISIVE)


def symmetries(readings: Sequence[Reading]) -> Iterator[Doubt]:
    """All that an equation says may be that f(u) = f(v), of an f that no hypothesis speaks of."""
    for claim in (each.claim for each in readings if each.claim.goal.op == "eq"):
        (f, at), (g, _) = map(spine, smallest_part(claim.goal).args)
        is_unknown = all(f not in given.term.free for given in claim.stated)
        if f == g and isinstance(f, Var) and is_unknown and any(each.sort != INT for each in at):
            yield Doubt(f"it may rest on a symmetry of {text(f)}", Weight.STRONG)


def _compared_in_indicators(goal: Term, stated: Sequence[Term]) -> list[str]:
    """The unconstrained reals in a 1[a ≠ b]. Nobody counts equalities of numbers that vary freely."""
    tests = (part.args[0] for part in subterms(goal) if part.op == "ite" and part.args[0].op in ("eq", "ne"))
    found = {x for test in tests if test.args[0].sort == REAL for x in _unknowns(test)}
    return sorted(map(text, found.difference(*(given.free for given in stated))))


def _is_zero(term: Term) -> bool:
    return not (term.free or term.loose) and decide(abs(term) <= 0) is True


def _of_customary_matrices(latex: str) -> Iterator[Doubt]:
    """Where an equation has UᵀU or P1 more often on one side."""
    left, sign, right = re.sub(r"\s", "", latex).partition("=")
    for product, kind in _CUSTOMARY if sign else ():
        first, second = (Counter(x[0][0] for x in product.finditer(side)) for side in (left, right))
        for name in sorted((first - second) + (second - first)):
            yield Doubt(f"{name} may be {kind}", Weight.STRONG, frozenset([name]))


def _without_a_law(goal: Term, stated: Sequence[Term], guessed: Sequence[str]) -> list[str]:
    """The undeclared random variables of an equation that has them in an event, or on one side only."""
    if goal.op != "eq":
        return []
    spaces = {x.sort.space for x in goal.free if isinstance(x.sort, Measure)}
    random = {x for x in goal.free if x.name in guessed and spaces.intersection(spaces_of(x.sort))}
    in_events = {x for part in subterms(goal) if part.op == "prob" for x in part.free}
    found = random & (in_events | (goal.args[0].free ^ goal.args[1].free))
    return sorted(x.name for x in found.difference(*(given.free for given in stated)))


def _may_be_integers(task: Task, goal: Term, givens: Sequence[Term], effort: float) -> str:
    """The undeclared counters, if it is not refuted at their whole values, as sin(kπ) = 0 is not."""
    places = [part for part in subterms(goal) if part.op in _PERIODIC]
    places += [part.args[1] for part in subterms(goal) if part.op == "pow"]
    declared = {x for each in task.givens if re.search(r"mathbb\{R|real", each) for x in subjects(each)}
    counters = {x for part in places for x in part.free if x.sort == REAL and x.name in _COUNTERS - declared}
    whole = {x: Var(x.name, INT) for x in counters}
    if not whole or is_false(substitute(goal, whole), [substitute(each, whole) for each in givens], 2 * effort):
        return ""
    return ", ".join(sorted(map(text, counters)))


def _may_be_a_size(goal: Term, givens: Sequence[Term], stated: Sequence[Term], effort: float) -> str:
    """A letter of an equation, if that is not refuted once the letter is every size that nobody stated."""
    sizes = [x for x in goal.free if is_unstated(x)] if "eq" in goal.op else []
    letters = (x for x in goal.free if sizes and x.name in _SIZES and is_number(x.sort))
    for x in sorted(letters, key=text):
        is_tied = any(each.op == "eq" and x in each.free for each in stated)
        if not (is_tied or is_false(goal, [*givens, *(eq(size, x) for size in sizes)], 2 * effort)):
            return text(x)
    return ""


def _said_of_each(task: Task, effort: float) -> str:
    """The givens about a plain y, if the link is not refuted once they hold of each y_i that it has."""
    entries = {letter: entry for entry, letter in _ENTRY.findall(task.latex) if letter not in spellings(task.latex)}
    typical = {x: each for each in task.givens for x in entries if spellings(each) == {x} and not is_kind(each)}
    if not typical:
        return ""
    general = [re.sub(rf"(?<![\\A-Za-z]){x}(?![A-Za-z])", entries[x], each) for x, each in typical.items()]
    with suppress(ReadError):
        claim = understood(read(replace(task, givens=(*task.givens, *general)))[0].readings[0].claim)
        if not is_false(claim.goal, claim.hypotheses, 2 * effort):
            return ", ".join(typical.values())
    return ""


def _may_be_moments(latex: str) -> bool:
    """Whether it relates norms of different orders, or one with an order to a mean, and has no sum or transpose."""
    nodes = [node for node, _ in walk(tree)] if (tree := tree_of(latex)) else []
    if any(node.kind in ("range", "transpose") for node in nodes):
        return False
    orders = {node.args[1].span.text for node in nodes if node.kind == "norm" and node.args[1].kind != "omitted"}
    return len(orders) > (0 if any(node.kind == "mean" for node in nodes) else 1)


def _may_be_degrees(angle: Term) -> bool:
    if angle.op in ("add", "sub", "neg"):
        return any(map(_may_be_degrees, angle.args))
    return isinstance(angle, Num) and angle.sort == INT and abs(angle.value) >= 15


def _may_be_rounded(left: Term, right: Term) -> bool:
    """Whether a whole number of two digits or more stands for a value beside it that is not whole."""
    if not (isinstance(right, Num) and right.sort == INT and abs(right.value) >= 10 and left.sort == REAL):
        return False
    return decide(abs(left - right) < 1) is True


def _other_base(task: Task, effort: float) -> int | None:
    r"""A base for `\log` in which the link is not refuted."""
    if not _LOG.search(" ".join([task.latex, *task.definitions])):
        return None
    for base in (2, 10):
        rebased = partial(_LOG.sub, rf"\\log_{{{base}}}")
        givens, definitions = (tuple(map(rebased, kind)) for kind in (task.givens, task.definitions))
        with suppress(ReadError):
            link, _ = read(replace(task, latex=rebased(task.latex), givens=givens, definitions=definitions))
            if not is_false(link.readings[0].claim.goal, link.readings[0].claim.hypotheses, 2 * effort):
                return base
    return None


def taken_for_granted(task: Task, reading: Reading, effort: float) -> Iterator[Doubt]:
    goal, givens = reading.claim.goal, reading.claim.hypotheses
    stated = [given.term for given in reading.claim.stated]
    usual = [*_usual(goal, stated, task), *dict.fromkeys(_within_lists(goal, stated))]
    # An equation of matrices has an order only in the range of its indices.
    signed = _SIGN_MATTERS if goal.op == "forall" else (*_SIGN_MATTERS, "le", "lt", "ge", "gt")
    may_matter = usual and any(part.op in signed for part in subterms(goal))
    if may_matter and not is_false(goal, [*givens, *usual], max(2 * effort, 0.5)):
        yield Doubt(f"it may take for granted that {', '.join(map(text, usual))}", Weight.STRONG)


def _within_lists(goal: Term, stated: Sequence[Term]) -> Iterator[Term]:
    """After x_1, …, x_n > 0, an author's x_2 or x_k is one of these."""
    listed = [read for given in stated if given.op == "forall" for read in reads(given, {})]
    ends = {place: known.highs for place, at, above in listed if (known := extent(at, above))}
    for place, at, above in reads(goal, {}):
        if len(ends.get(place, ())) == 1 and (used := extent(at, above)):
            (last,) = ends[place]
            beyond = (high for high in used.highs if last.multiples and high.free.isdisjoint(last.free))
            yield from (high.term <= last.term for high in beyond if high.multiples or high.constant > 1)


def free_symbols(symbols: Iterable[str], goal: Term) -> list[str]:
    """The symbols, less those that turn out to be bound, or to be sizes."""
    names = [x.name for x in goal.free if x.sort != INT]
    return sorted(each for each in symbols if "{" in each or any(name.startswith(each) for name in names))


def _unknowns(term: Term) -> frozenset[Var]:
    return frozenset(x for x in term.free if x.sort != INT and not isinstance(x.sort, Measure))


def _operands(term: Term) -> Iterator[Term]:
    return (arg for arg in term.args if arg.sort == INT and term.op not in ("", "dot", "norm"))


def _usual(goal: Term, stated: list[Term], task: Task) -> Iterator[Term]:
    """What authors leave unsaid: that a constant is positive, a count at least 1, a rate below 1, a size not tiny."""
    declared = " ".join(given for given in task.givens if re.search(r"\\text|\\in\b", given))
    limits = [part.args[:2] for part in subterms(goal) if part.op in ("sum", "prod", "maxof", "minof")]
    ranges = [(low, high) for low, high in limits if not (low.loose or high.loose)][:1]
    # The size of a vector, or a time, seldom rescues a step, and makes its models large.
    counted = {x for pair in limits for end in pair for x in end.free}
    counted.update(*(arg.free for part in subterms(goal) if part.sort == REAL for arg in _operands(part)))
    for x in (part for part in subterms(goal) if isinstance(part, Var)):
        own = [given for given in stated if _unknowns(given) <= {x} and x in given.free]
        is_declared = re.search(rf"(?<![\\\w]){re.escape(x.name)}(?![A-Za-z])", declared)
        if x.sort == REAL and not is_declared and set(own) <= {x > 0, x >= 0} and goal.op != "eq":
            yield from [x >= 1] if x.name in _AT_LEAST_ONE else [x < 1] if x.name in _RATES else []
        if own:
            continue
        if x.sort == INT:
            yield from [x >= 3] if x in counted else []
        elif is_declared:
            continue
        elif x.sort == REAL:
            yield x > 0
        elif x.sort == VECTOR:
            yield from (d.in_range(low, high, lambda i, x=x: x(i) > 0) for low, high in ranges)  # type: ignore[misc]
