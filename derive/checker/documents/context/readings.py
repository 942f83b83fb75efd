"""A link with as much of its context as can be read."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from operator import le

from derive.reader import Claim, Link, NotationError, ReadError, SizeError, TypesettingError, read_link
from derive.reader.doubts import ReadingDoubt
from derive.reader.prose import Doubt, Weight
from derive.reader.prose.names import name_of, squeezed, subjects
from derive.reader.prose.uses import uses
from derive.reader.syntax.binders import INDEX_LETTERS
from derive.terms.sorts import INT, Measure
from derive.terms.term import Term

from ..questions import Task
from .index_limits import exceeded, read_for_one, within
from .lemmas import with_lemmas
from .relevance import is_equation, is_obscure

_SIGNATURE = re.compile(r"(?::|\\colon).*\\(?:to|rightarrow)(?![a-z])")
_BINDS = re.compile(r"\\(?:sum|prod|lim|int)|'")
_read_link = lru_cache(maxsize=64)(read_link)  # one link gets several questions


def _kinds(task: Task) -> list[str]:
    return [given for given in task.givens if re.search(r"\\text\{ |\\mathbb\{R\}|\\sim", given)]


def read_near(task: Task) -> tuple[Link, list[Doubt]]:
    """The link without the remote hypotheses, and without doubts about them."""
    return _least_flawed(task, frozenset(task.remote), quiet=frozenset(task.remote))


def _least_flawed(
    task: Task, left_out: frozenset[str], quiet: frozenset[str] = frozenset()
) -> tuple[Link, list[Doubt]]:
    """An equation whose shapes do not fit would make an atom of the link. It is better left unread."""
    found = _read(task, left_out, quiet)
    equations = {each for each in task.givens if is_equation(each)} - left_out
    if (atoms := _flaws(found[0])[1]) and equations:
        with suppress(ReadError):
            if _flaws((other := _read(task, left_out | equations, quiet))[0])[1] < atoms:
                return other
    return found


def read_all(task: Task, *, every: bool) -> Link:
    """The link with every hypothesis that can be read at all. Only this reading is sure of the kinds of its symbols."""
    return _read(task if every else replace(task, aim="prove"), frozenset(), every=every)[0]


def is_read_alike(task: Task, claim: Claim, used: Collection[Term], whole: Link) -> bool:
    """Whether what was left out changes nothing in a goal, or in the givens that its proof uses.

    A rule or a definition may make a symbol random, a matrix, or dependent on a bound variable.
    """
    stated = {each.term for each in claim.stated}.intersection(used)
    if any(each.claim.goal == claim.goal and stated <= {*each.claim.givens} for each in whole.readings):
        return True
    other = whole.readings[0].claim
    sorts = {x.name: x.sort for term in (other.goal, *other.givens) for x in term.free}
    is_bound = any(use.startswith(("mean", "varied")) for use, _ in uses(task.latex)) or _BINDS.search(task.latex)
    own = claim.goal.free.union(*(each.free for each in stated))
    is_plain = not is_bound and not any(isinstance(x.sort, Measure) for x in own)
    return is_plain and all(sorts.get(x.name, x.sort if x.sort == INT else None) == x.sort for x in own)


def read(task: Task) -> tuple[Link, list[Doubt]]:
    """The link with as much of its context as can be read, and a doubt for the rest.

    A remote hypothesis counts as unread if it would spoil the reading of the link.
    """
    if not task.remote:
        return _least_flawed(task, frozenset())
    plain = _flaws(read_near(task)[0])
    unsure = frozenset(each for each in task.remote if each in task.definitions or not _is_clear(each))
    with suppress(ReadError):
        if all(map(le, _flaws((found := _read(task, unsure))[0]), plain)):
            return found
    return _least_flawed(task, frozenset(task.remote))


@lru_cache(maxsize=1024)
def _is_clear(given: str) -> bool:
    """Whether it has one reading. Each further one would double the work on every link."""
    with suppress(ReadError):
        return not is_obscure(given) and len((link := read_link("0 = 0", [given])).readings) == 1 and not link.skipped
    return False


def _flaws(link: Link) -> tuple[int, int, int]:
    first = link.readings[0]
    atoms = first.atoms & first.claim.goal.free
    return len(link.readings), len(atoms), sum(not each.is_omission for each in first.doubts)


def _read(
    task: Task, left_out: frozenset[str], quiet: frozenset[str] = frozenset(), *, every: bool = True
) -> tuple[Link, list[Doubt]]:
    said = {*task.givens, *task.definitions}
    kinds = set(_kinds(task))
    failure = None
    for dropped in dict.fromkeys(map(left_out.union, ((), task.optional, task.definitions, said - kinds, said))):
        try:
            link = _without(task, dropped, every=every)
            if link.skipped and task.aim != "prove":  # read again, to be rid of the doubts that they cast
                dropped |= {source for source, _ in link.skipped}
                link = _without(task, dropped, every=every)
        except ReadError as error:
            if isinstance(error, SizeError | TypesettingError) or (
                isinstance(error, NotationError) and not task.optional
            ):
                raise
            failure = failure or error
            continue
        weight = Weight.STRONG if failure is None else Weight.DECISIVE
        needed = [source for source in sorted(dropped - quiet) if _is_needed(source, task)]
        link = replace(link, readings=tuple(with_lemmas(task, each) for each in link.readings))
        return link, [_unread(source, weight, task) for source in needed]
    assert failure is not None
    raise ReadError(failure.reason, failure.span)


def _unread(source: str, weight: Weight, task: Task) -> Doubt:
    is_apart = source in task.definitions or subjects(source).isdisjoint(subjects(task.latex))
    return Doubt(f"{source} is unread", weight, subjects(source), is_omission=is_apart and weight == Weight.STRONG)


def _is_needed(source: str, task: Task) -> bool:
    """A definition constrains nothing unless its name is used."""
    if _SIGNATURE.search(source) and subjects(source) <= INDEX_LETTERS:
        return False  # of a function that the link does not have; it says nothing of its sizes
    if source not in task.definitions:
        return source not in task.optional or source in task.binding
    name = name_of(source.split(" = ")[0])
    others = squeezed(" ".join(each for each in (task.latex, *task.givens, *task.definitions) if each != source))
    return name is None or all(part in others for part in re.split(r"(?=[_^])", name.key))


def _without(task: Task, dropped: frozenset[str], *, every: bool) -> Link:
    link = _read_link(task.latex, task.givens, task.definitions, unused := tuple(sorted(dropped)), every=every)
    claim = link.readings[0].claim
    if not (limited := dict([*exceeded(claim, task.limits, claim.givens), *read_for_one(claim, task.limits)])):
        return link
    givens = tuple(within(each, limited[each]) if each in limited else each for each in task.givens)
    link = _read_link(task.latex, givens, task.definitions, unused, every=every)
    # Only now are the limits known to be integers, which the other givens may compare.
    past = exceeded(claim, limited.items(), link.readings[0].claim.givens)
    doubts = [ReadingDoubt(f"{each} may be meant past its stated range", subjects(each)) for each, _ in past]
    return replace(link, readings=tuple(replace(each, doubts=(*each.doubts, *doubts)) for each in link.readings))
