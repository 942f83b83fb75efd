r"""The claims next to a false one: one small edit away, or with one more hypothesis.

>>> from derive.reader import read_claim
>>> [edit.message for edit in slips(read_claim("a + b = 2 c").goal)][:3]
['true with the opposite sign on the right', 'true with the opposite sign on b', 'true with the opposite sign on a']
>>> edits = neighbours(read_claim(r"\mathbb{E}[\log(1 - W)] \le 0", [r"W \text{ random}"]).goal)
>>> "true with 2 - W for 1 - W" in [edit.message for edit in edits]
True

To add a kind of edit, write in `changes` what a subterm may become, and give that a row in `_TABLE`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from derive.kernel import normal, same
from derive.kernel.normal import polynomial
from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms import rewriting
from derive.terms.domain import obligations
from derive.terms.printing import text
from derive.terms.printing.printer import AMBIENT
from derive.terms.rewriting import with_argument
from derive.terms.sorts import INT, REAL, VECTOR, Fun, Measure, SortError, is_number
from derive.terms.term import Lam, Num, Op, Term, Var, abstract, subterms, variable_for

from . import changes
from .changes import REVERSED, SIGNS
from .copies import left_side, opened_parts
from .values import computed

_RANGES = ("sum", "prod", "maxof", "minof", "series")
_Change = Callable[[Term], Iterator[Term]]


@dataclass(frozen=True, slots=True)
class Edit:
    message: str
    goal: Term
    given: Term | None = None
    kind: str = ""  # the kind of slip that the claim was, if this edit makes it true
    changed: frozenset[Var] = frozenset()  # the unknowns of what it changes
    is_square: bool = False  # it puts back a term that is a square
    place: tuple[Term, Term] | None = None  # the subterm of the right side that it changes, and what that becomes


def neighbours(goal: Term) -> Iterator[Edit]:
    """Every edit, the likeliest first."""
    return _edits(goal, _rows(goal))


def slips(goal: Term) -> Iterator[Edit]:
    """The edits that are signs of a slip."""
    return _edits(goal, (row for row in _rows(goal) if row[1]))


def weakenings(goal: Term) -> Iterator[Edit]:
    """The edits that leave both sides alone: one more hypothesis, or another relation."""
    return _edits(goal, (row for row in _rows(goal) if getattr(row[0], "func", None) in (_assuming, _related)))


_Maker = Callable[[Term], Iterator[Edit]]


def _rows(goal: Term) -> list[tuple[_Maker, str]]:
    inner = goal.args[1].args[0] if goal.op == "ae" else goal
    return [(make, kind) for make, kind, places in _TABLE if (inner.op in REVERSED) in places]


def _edits(goal: Term, rows: Iterable[tuple[_Maker, str]]) -> Iterator[Edit]:
    edits = (replace(edit, kind=kind) for make, kind in rows for edit in make(goal))
    return (edit for edit in edits if extent(edit.goal) == extent(goal))


def extent(goal: Term) -> tuple[Term, ...]:
    """The indices that a claim about vectors or matrices covers. An edit must keep them: with none, anything holds."""
    if goal.op in ("vector_eq", "matrix_eq"):
        return goal.args[:-2]
    if goal.op == "forall" and isinstance(f := goal.args[0], Lam) and f.domain == INT and f.args[0].op == "implies":
        guard, body = f.args[0].args
        return (guard, *extent(body))
    return ()


def _variables(term: Term) -> list[Var]:
    return [part for part in subterms(term) if isinstance(part, Var)]


def _letters(term: Term) -> list[Var]:
    return [x for x in _variables(term) if is_number(x.sort)]


# One more hypothesis


def _assuming(conditions: _Change, goal: Term) -> Iterator[Edit]:
    return (Edit(f"true if {text(condition)}", goal, condition) for condition in conditions(goal))


def _domains(goal: Term) -> Iterator[Term]:
    for owed in obligations(goal):
        if not owed.finiteness and owed.condition.free and owed.condition.op not in ("integrable", "converges"):
            yield owed.condition if owed.core is None else owed.core


def assumptions(goal: Term) -> Iterator[Term]:
    """A sign for each unknown, and independence for the random ones."""
    variables = _variables(goal)
    limits = list(dict.fromkeys(t.args[:2] for t in subterms(goal) if t.op in ("sum", "prod", "maxof", "minof")))
    ranges = [(low, high) for low, high in limits if not (low.loose or high.loose)][:1]
    for x in variables:
        if x.sort == REAL:
            yield from (x >= 0, x > 0)
        elif x.sort == VECTOR:
            for low, high in ranges:
                yield d.in_range(low, high, lambda i, x=x: x(i) >= 0)  # type: ignore[misc]
                yield d.in_range(low, high, lambda i, x=x: x(i) <= 1)  # type: ignore[misc]
    for law in (variable for variable in variables if isinstance(variable.sort, Measure)):
        values = Fun(d.space_of(law), REAL)
        random = [x for x in variables if x.sort == values]
        yield from (b.ae(law, d.over(law, lambda w, x=x: x(w) >= 0)) for x in random)  # type: ignore[misc]
        yield from (d.independent(law, x, y) for x, y in combinations(random, 2))
        for x in (variable for variable in variables if variable.sort == Fun(INT, values)):
            yield from (d.mutually_independent(law, high, x) for _, high in ranges)


def _ranges(goal: Term) -> Iterator[Term]:
    return (condition for x in _variables(goal) if x.sort == REAL for condition in (x <= 1, x >= 1, x <= 0))


# Another relation, or another right side


def _pointwise(make: _Maker, goal: Term) -> Iterator[Edit]:
    """The edits of a relation, also if it is between random variables."""
    if goal.op != "ae":
        return make(goal)
    _, inner, close = rewriting.open_binder(goal)
    return (replace(edit, goal=close(edit.goal)) for edit in make(inner))


def _related(signs: dict[str, str], goal: Term) -> Iterator[Edit]:
    return _pointwise(partial(_with_relation, signs), goal)


def _with_relation(signs: dict[str, str], goal: Term) -> Iterator[Edit]:
    if (op := signs.get(goal.op)) and is_number(goal.args[0].sort):
        yield Edit(f"true with {SIGNS[op]} for {SIGNS[goal.op]}", Op(op, goal.args))


def _computed(goal: Term) -> Iterator[Edit]:
    for k, value in computed(goal):
        yield Edit(_described(goal.args[k], value, goal), with_argument(goal, k, value))


def _negated(goal: Term) -> Iterator[Edit]:
    if goal.op == "eq" and is_number(goal.args[0].sort):
        yield Edit("true with the opposite sign on the right", b.eq(goal.args[0], -goal.args[1]))


def _multiples(factors: Callable[[Term], Iterable[Term]], goal: Term) -> Iterator[Edit]:
    for factor in factors(goal) if goal.op in SIGNS and is_number(goal.args[0].sort) else ():
        right, shown = goal.args[1], text(factor)
        for said, new in (
            (f"a factor {shown} on the right", factor * right),
            (f"the right side divided by {shown}", right / factor),
        ):
            yield Edit(f"true with {said}", with_argument(goal, 1, new), changed=factor.free)


# One subterm for another


def _anywhere(change: _Change, goal: Term) -> Iterator[Edit]:
    for old, new, whole in _places(goal, change, goal.free):
        # Nearly any bound holds once a sign on its other side is changed.
        is_left = left_side(whole) != left_side(goal)
        if not (change is changes.signs and goal.op in REVERSED and is_left):
            place = None if is_left else (old, new)
            yield Edit(_described(old, new, goal), whole, changed=_changed(old, new), place=place)


def _restored(loss: _Change, goal: Term) -> Iterator[Edit]:
    """A part of the left side that has lost something on its way to the right."""
    originals: dict[Term, list[Term]] = {}
    for part in opened_parts(left_side(goal)):
        for copy in loss(part):
            originals.setdefault(copy, []).append(part)
    edits = _anywhere(lambda term: iter(originals.get(term, ())), goal) if originals else ()
    return (edit for edit in edits if edit.place and edit.goal.free <= goal.free)


def _renumbered(goal: Term) -> Iterator[Edit]:
    """A numeral for another that the left side has."""
    numerals = [part for part in subterms(left_side(goal)) if isinstance(part, Num)]
    parts = set(opened_parts(left_side(goal)))
    edits = _anywhere(partial(changes.renumbered, numerals), goal)
    return (edit for edit in edits if edit.place and edit.place[1] in parts)


def _everywhere(change: _Change, goal: Term) -> Iterator[Edit]:
    """A slip that was copied: the same edit wherever the right side has that term."""
    right = goal.args[-1] if goal.op in SIGNS else goal
    for old in (part for part in subterms(right) if not part.loose and _count(right, part) > 1):
        for new in (each for each in change(old) if each != old):
            with suppress(SortError):
                side = rewriting.replace(right, old, new)
                whole = with_argument(goal, 1, side) if goal.op in SIGNS else side
                yield Edit(f"{_described(old, new, goal)} throughout", whole, changed=_changed(old, new))


def _count(term: Term, part: Term) -> int:
    if term == part or not part.free <= term.free:
        return int(term == part)
    return sum(_count(arg, part) for arg in term.args)


def _changed(old: Term, new: Term) -> frozenset[Var]:
    """The unknowns of the operands that differ. Of a power or a sum, it is the whole whose value matters."""
    if old.op == new.op == "div" and (old.args[0] == new.args[0]) != (old.args[1] == new.args[1]):
        return _changed(*next((x, y) for x, y in zip(old.args, new.args, strict=True) if x != y))
    before, after = ({*term.args} if term.op == "mul" else {term} for term in (old, new))
    if old.op == new.op and old.op in ("add", "sub", "eq"):
        before, after = {*old.args}, {*new.args}
    if len(lost := before - after) == len(found := after - before) == 1 and lost != {old}:
        return _changed(*lost, *found)
    return frozenset[Var]().union(*(term.free for term in before ^ after))


def _places(
    term: Term, change: _Change, taken: frozenset[Var], *, is_written: bool = False
) -> Iterator[tuple[Term, Term, Term]]:
    """Each subterm, what it becomes, and the whole with that. The right side is first, as it was just derived."""
    if isinstance(term, Lam):
        x = variable_for(term, taken)
        for old, new, body in _places(term(x), change, taken | {x}):
            # The coordinate of a vector is no index that the author wrote.
            if is_written or not (change is changes.shifted and x in old.args[1].free):
                yield old, new, abstract(x, body)
        return
    is_unwritten = _moves_along_an_axis(term)
    yield from ((term, new, new) for new in change(term) if new != term and not is_unwritten)
    for k in reversed(range(1 if is_unwritten else len(term.args))):
        for old, new, arg in _places(term.args[k], change, taken, is_written=term.op in _RANGES):
            try:
                yield old, new, with_argument(term, k, arg)
            except SortError:  # an integer has become a fraction
                continue


def _moves_along_an_axis(term: Term) -> bool:
    """Whether it is the x_j + t · 1[j = k] by which the reader spells out a gradient."""
    step = term.args[-1] if term.op == "add" else term
    unit = step.args[-1] if step.op == "mul" and step != term and isinstance(step.args[0], Var) else term
    return unit.op == "ite" and unit.args[0].op == "eq" and all(x.sort == INT for x in unit.args[0].args)


def _described(old: Term, new: Term, goal: Term) -> str:
    # The author wrote E[X], with no outcome.
    outcomes = {each.sort.space for each in goal.free if each.name == AMBIENT and isinstance(each.sort, Measure)}
    said = partial(text, hidden=frozenset(each for each in old.free - goal.free if each.sort in outcomes))
    before, after = list(changes.summands(old)), list(changes.summands(new))
    flipped = [term for sign, term in before if (sign, term) not in after and (-sign, term) in after]
    if 0 < len(flipped) <= 2 and len(before) == len(after) > 1:
        return f"true with the opposite sign on {' and on '.join(map(said, flipped))}"
    if old.op == new.op in ("add", "sub") and len(old.args) == len(new.args):
        (first, *others) = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] != pair[1]]
        old, new = (old, new) if others or isinstance(first[0], Num) else first
    return f"true with {said(new)} for {said(old)}"


def _lost_inverse(goal: Term) -> Iterator[Edit]:
    found = [part for part in subterms(goal) if part.op == "inverse" and isinstance(part.args[1], Var)]
    return _anywhere(partial(changes.weighted, found), goal)


def _exchanged(goal: Term, *, within: bool) -> Iterator[Edit]:
    """One symbol for another. `within` says whether the side that is left alone has both, and so tells them apart."""
    symbols = [x for x in _variables(goal) if not isinstance(x.sort, Measure)]
    for old, new, whole in _places(goal, partial(changes.mistaken, symbols), goal.free):
        kept = [side for side, other in zip(goal.args, whole.args, strict=True) if side == other][-1:]
        if within == any({old, new} <= side.free for side in kept):
            yield Edit(_described(old, new, goal), whole, changed=old.free | new.free)


def _lost_factor(goal: Term) -> Iterator[Edit]:
    if goal.op in SIGNS and is_number(goal.args[0].sort):
        left, right = goal.args
        for part in dict.fromkeys(each for each in _coefficients(left) if each not in [left, *_coefficients(right)]):
            message = f"true with a factor {text(part)} on the right"
            yield Edit(message, with_argument(goal, 1, part * right), changed=part.free)


def _lost_term(goal: Term) -> Iterator[Edit]:
    """The one term of the left side, as it stands or multiplied out, that the right side lacks."""
    if goal.op != "eq" or not is_number(goal.args[0].sort) or isinstance(goal.args[1], Num):
        return
    left, right = goal.args
    if left.op == right.op and isinstance(inner := right.args[-1] if right.op else None, Lam):
        yield from _lost_within(goal, left.args[-1], inner) if left.args[:-1] == right.args[:-1] else ()
    lost = [
        (sign, part)
        for sign, part in changes.summands(left)
        if (sign, part) not in changes.summands(right) and part != left
    ]
    if len(difference := polynomial(left - right)) == 1 and len(polynomial(right)) > 1:
        ((coefficient, atoms),) = difference
        size = difference.scaled(1 if coefficient > 0 else -1).term()
        if all(not same(part, size) for _, part in lost) and atoms:
            lost.append((1 if coefficient > 0 else -1, size))
    for sign, part in lost:
        message = f"true with the term {'−' * (sign < 0)}{text(part)} on the right"
        mended = with_argument(goal, 1, right + part if sign > 0 else right - part)
        yield Edit(message, mended, changed=part.free, is_square=_is_square(normal(part)))


def _lost_within(goal: Term, left: Term, right: Lam) -> Iterator[Edit]:
    """The same beneath a sum, a mean or an extremum that both sides have."""
    x = variable_for(right, goal.free)
    for edit in _lost_term(b.eq(left(x), right(x))) if is_number(right(x).sort) else ():
        side = with_argument(goal.args[1], len(goal.args[1].args) - 1, abstract(x, edit.goal.args[1]))
        yield replace(edit, goal=with_argument(goal, 1, side))


def _is_square(monomial: Term) -> bool:
    """Whether it is a square, or a sum of squares, times constants."""
    if monomial.op == "sum":
        return _is_square(monomial.args[2].args[0])
    factors = [each for each in (monomial.args if monomial.op == "mul" else [monomial]) if not isinstance(each, Num)]
    varying = [each for each in factors if not all(is_number(x.sort) for x in each.free)] or factors
    return all(varying.count(each) % 2 == 0 or (each.op == "sum" and _is_square(each)) for each in varying)


def _coefficients(term: Term) -> Iterator[Term]:
    if term.op == "div":
        yield from (*_coefficients(term.args[0]), 1 / term.args[1])
    elif term.op == "mul":
        yield from (part for arg in term.args for part in _coefficients(arg))
    elif not isinstance(term, Num):
        yield term


_EQUATIONS, _BOUNDS, _BOTH = (False,), (True,), (False, True)
# The likeliest first. Each row has the kind of slip that it shows, if any, and says where it is tried.
_TABLE: tuple[tuple[_Maker, str, tuple[bool, ...]], ...] = (
    (partial(_assuming, _domains), "", _BOTH),
    (partial(_related, {"lt": "le", "gt": "ge"}), "", _BOUNDS),
    (partial(_assuming, assumptions), "", _BOTH),
    (_computed, "number", _EQUATIONS),
    (partial(_pointwise, _negated), "sign", _EQUATIONS),
    (partial(_anywhere, changes.signs), "sign", _EQUATIONS),
    (partial(_anywhere, changes.numbers), "number", _BOTH),
    (partial(_anywhere, changes.limits), "limit", _BOTH),
    (_renumbered, "number", _BOTH),
    (partial(_pointwise, partial(_multiples, lambda _: [Num(2)])), "number", _BOTH),
    (partial(_anywhere, changes.doubled), "number", _BOTH),
    (partial(_anywhere, changes.halved), "number", _BOTH),
    (partial(_anywhere, changes.spurious), "factor", _BOTH),
    (partial(_anywhere, changes.powers), "power", _BOTH),
    (partial(_everywhere, changes.powers), "power", _EQUATIONS),
    (partial(_everywhere, changes.numbers), "number", _EQUATIONS),
    (partial(_anywhere, changes.inversions), "inversion", _BOTH),
    (partial(_anywhere, changes.inverted), "inversion", _EQUATIONS),
    (_lost_inverse, "inversion", _EQUATIONS),
    (partial(_anywhere, changes.arguments), "number", _EQUATIONS),
    (partial(_anywhere, changes.constants), "", _BOTH),
    (partial(_anywhere, changes.signs), "sign", _BOUNDS),  # a large step, which often leaves nothing worth saying
    (partial(_anywhere, changes.squared), "power", _BOTH),
    (partial(_anywhere, changes.rooted), "root", _BOTH),
    (partial(_multiples, lambda _: [Num(4)]), "", _BOTH),
    (partial(_restored, changes.bases), "power", _BOTH),
    (partial(_pointwise, partial(_multiples, _letters)), "factor", _BOTH),
    (partial(_related, REVERSED), "reversal", _BOUNDS),
    (partial(_anywhere, changes.shifted), "index", _BOTH),
    (partial(_everywhere, changes.shifted), "index", _BOTH),
    (partial(_everywhere, changes.signs), "sign", _EQUATIONS),
    (partial(_anywhere, changes.factors), "factor", _EQUATIONS),
    (_lost_factor, "factor", _BOTH),
    (partial(_restored, changes.factors), "factor", _BOTH),
    (partial(_anywhere, changes.unwrapped), "function", _EQUATIONS),
    (
        lambda goal: _anywhere(partial(changes.scaled, [x for x in _letters(goal) if x.sort == INT]), goal),
        "factor",
        _EQUATIONS,
    ),
    (partial(_exchanged, within=True), "confusion", _BOTH),
    (_lost_term, "term", _EQUATIONS),
    (partial(_restored, changes.terms), "term", _EQUATIONS),
    (partial(_related, {"eq": "le"}), "", _EQUATIONS),
    (partial(_related, {"eq": "ge"}), "", _EQUATIONS),
    (partial(_exchanged, within=False), "letter", _BOTH),
    (partial(_assuming, _ranges), "", _BOTH),
)
