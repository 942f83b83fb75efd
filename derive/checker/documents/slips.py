"""Signs that a false link is a slip of the pen, and not a truth about symbols that something unread constrains.

If one small edit makes the link true, then the link as written can hold only where the edit changes nothing. For a
sign or a factor that means a term is zero, which an author who knew it would have dropped: a strong sign. For a power
or a limit it means x² = x or a_0 = 0, which happens. A weakened inequality says less still.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from derive.formulas import formula
from derive.reader import Claim
from derive.reader.prose import Weight
from derive.report import Repair
from derive.terms import build as b
from derive.terms.domain import obligations
from derive.terms.printing import text
from derive.terms.sorts import INT, is_number
from derive.terms.term import App, Named, Num, Op, Term, Var, rebuild, strip_names, subterms

from ..decide.counterexamples import is_false
from ..decide.loop import is_true
from ..repairs.edits import Edit, extent, neighbours, places
from .effort import GLANCE
from .questions import Slip

_MOST_EDITS, _MOST_PROOFS = 150, 4
_REVERSED = {"le": "ge", "ge": "le", "lt": "ge", "gt": "le"}
_WRAPPERS = ("sign", "abs", "sqrt", "log", "exp")
_SQUARED = ("norm", "expect", "sub", "abs", "sin", "cos", "tanh", "cosh", "sinh", "log")
_Change = Callable[[Term], Iterator[Term]]


def find_slip(claim: Claim, refuting: float, effort: float, against: Weight) -> Slip:
    """The goal was refuted with the effort `refuting`. A sign lighter than `against` is not looked for."""
    from derive.refuter import find_undefined

    goal, givens, best, proofs = claim.goal, claim.hypotheses, Slip(), 0
    owed = {each.condition for each in obligations(goal)}
    for edit, weight in _survivors(goal, givens, refuting, against):
        if (weight <= best.weight and best.repair) or is_false(edit.goal, givens, refuting):
            continue
        is_new = not owed.issuperset(each.condition for each in obligations(edit.goal))
        if is_new and find_undefined(edit.goal, (*givens, *owed), effort=refuting):
            continue
        if is_true(edit.goal, claim.givens, 2 * effort):
            best = Slip(max(weight, best.weight), Repair(edit.message, formula(edit.goal)))
        elif is_false(edit.goal, givens, 2 * max(refuting, 0.15)):
            continue
        elif goal.op not in _REVERSED and weight - 1 > best.weight:
            best = Slip(Weight(weight - 1), best.repair)
        if best.weight >= Weight.FAIR or (proofs := proofs + 1) == _MOST_PROOFS:
            break
    is_computed = goal.op == "eq" and not any(isinstance(side, Var | Named) for side in goal.args)  # not a new value
    may_never_hold = best.weight < Weight.STRONG and is_computed and not is_false(~goal, givens, GLANCE.refute)
    if may_never_hold and is_true(~goal, claim.givens, effort / 2):
        return Slip(Weight.STRONG, best.repair)
    return best if best.repair or best.weight < against else Slip(best.weight, _weaker(goal, givens, refuting, effort))


def _survivors(goal: Term, givens: tuple[Term, ...], effort: float, against: Weight) -> list[tuple[Edit, Weight]]:
    """Most edits fail where the goal does, which is quick to see."""
    from derive.refuter import fail_alike

    is_costly = any(part.op.startswith("integral_") or part.op in ("series", "limit") for part in subterms(goal))
    edits: dict[Term, tuple[Edit, Weight]] = {}
    for edit, weight in islice(_edits(goal, givens), _MOST_EDITS // 5 if is_costly else _MOST_EDITS):
        if extent(edit.goal) == extent(goal):
            edits.setdefault(edit.goal, (edit, Weight(weight - _is_trivial(edit.goal))))
    edits = {new: (edit, weight) for new, (edit, weight) in edits.items() if new != goal and weight >= against}
    failing = fail_alike(goal, givens, list(edits), effort=effort) if edits else []
    survivors = [each for each, fails in zip(edits.values(), failing, strict=True) if not fails]

    def order(edit: Edit, weight: Weight) -> tuple[bool, int, bool]:
        """The right side is what was just derived, so it is the likeliest place, and a definition the least."""
        return not set(_names(goal)).issuperset(_names(edit.goal)), -weight, edit.goal.args[:-1] != goal.args[:-1]

    return sorted(survivors, key=lambda each: order(*each))


def _weaker(goal: Term, givens: tuple[Term, ...], refuting: float, effort: float) -> Repair | None:
    """A repair that is no sign of a slip: one more hypothesis, or another relation."""
    from derive.refuter import find_model

    edits = (edit for edit in neighbours(goal) if edit.given is not None or edit.goal.op != goal.op)
    for edit in islice(edits, 16):
        more = givens if edit.given is None else (*givens, edit.given)
        if edit.given in givens or is_false(edit.goal, more, refuting):
            continue
        given = edit.given
        inside = more if given is None else (*givens, Op({"le": "lt", "ge": "gt"}.get(given.op, given.op), given.args))
        if find_model(inside, effort=refuting) and is_true(edit.goal, more, effort):
            return Repair(edit.message, formula(edit.goal), None if given is None else formula(given))
    return None


def _is_trivial(goal: Term) -> bool:
    return len(goal.args) > 1 and strip_names(goal.args[-2]) == strip_names(goal.args[-1])


def _edits(goal: Term, givens: tuple[Term, ...]) -> Iterator[tuple[Edit, Weight]]:
    if goal.op in _REVERSED:
        yield Edit("true in the other direction", Op(_REVERSED[goal.op], goal.args)), Weight.STRONG
    strong, fair = (Weight.SLIGHT, Weight.SLIGHT) if goal.op in _REVERSED else (Weight.STRONG, Weight.FAIR)
    if goal.op == "eq" and is_number(goal.args[0].sort):
        yield Edit("true with the opposite sign on the right", b.eq(goal.args[0], -goal.args[1])), strong
    letters = [x for x in subterms(goal) if isinstance(x, Var) and is_number(x.sort)]
    changes: tuple[tuple[_Change, Weight], ...] = (
        (_signs, strong),
        (_numbers, strong),
        (_spurious, fair),
        (_powers, fair),
        (_limits, fair),
        (_inversions, strong),
        (_factors, fair),
        (_unwrapped, fair),
        (partial(_scaled, [x for x in letters if x.sort == INT]), fair),
        (partial(_mistaken, letters), Weight.SLIGHT),  # two letters may well stand for one thing
    )
    for change, weight in changes[:5] if goal.op in _REVERSED else changes:
        if change is _factors or (change is _limits and goal.op in _REVERSED):
            yield from _multiples(goal, letters, strong, fair)
        for old, new, whole in places(goal, change, goal.free):
            # Nearly any bound holds once a sign on its other side is changed.
            if not (change is _signs and goal.op in _REVERSED and whole.args[0] != goal.args[0]):
                redefined = _redefined(goal, whole, givens)
                yield (redefined, min(weight, fair)) if redefined else (Edit(_described(old, new), whole), weight)


def _multiples(goal: Term, letters: list[Var], strong: Weight, fair: Weight) -> Iterator[tuple[Edit, Weight]]:
    if goal.op in ("eq", *_REVERSED) and is_number(goal.args[0].sort):
        left, right = goal.args
        for factor in (Num(2), *letters):
            weight, shown = strong if isinstance(factor, Num) else fair, text(factor)
            yield Edit(f"true with a factor {shown} on the right", Op(goal.op, (left, factor * right))), weight
            yield Edit(f"true with the right side divided by {shown}", Op(goal.op, (left, right / factor))), weight


def _names(*terms: Term) -> list[Named]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Named) and not part.shown]


def _redefined(goal: Term, edited: Term, givens: tuple[Term, ...]) -> Edit | None:
    """An edit within a defined name is an edit of its definition, and so is made wherever the name stands."""
    before = _names(goal)
    for new in reversed([name for name in _names(edited) if name not in before and not name.loose]):
        olds = [name for name in before if name.label == new.label]
        if len(olds) == 1 and olds[0] not in _names(*givens):
            return Edit(f"true with {text(new)} defined as {text(new.value)}", _replaced(goal, olds[0], new))
    return None


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else rebuild(term, [_replaced(arg, old, new) for arg in term.args]) if term.args else term


def _described(old: Term, new: Term) -> str:
    before, after = list(_summands(old)), list(_summands(new))
    flipped = [term for sign, term in before if (sign, term) not in after and (-sign, term) in after]
    if 0 < len(flipped) <= 2 and len(before) == len(after) > 1:
        return f"true with the opposite sign on {' and on '.join(map(text, flipped))}"
    if old.op == new.op in ("add", "sub") and len(old.args) == len(new.args):
        (first, *others) = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] != pair[1]]
        old, new = (old, new) if others or isinstance(first[0], Num) else first
    return f"true with {text(new)} for {text(old)}"


def _summands(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op not in ("add", "sub"):
        yield sign, term
    for k, arg in enumerate(term.args if term.op in ("add", "sub") else ()):
        yield from _summands(arg, -sign if term.op == "sub" and k else sign)


def _with(term: Term, position: int, value: Term) -> Term:
    return rebuild(term, (*term.args[:position], value, *term.args[position + 1 :]))


def _signs(term: Term) -> Iterator[Term]:
    if term.op == "sub":
        yield from (term.args[0] + term.args[1], term.args[1] - term.args[0])
    elif term.op == "add":
        yield from (b.add(*term.args[:k], *term.args[k + 1 :]) - arg for k, arg in reversed([*enumerate(term.args)]))
    elif term.op == "neg":
        yield term.args[0]
    elif term.op == "mul" and isinstance(term.args[0], Num) and term.args[0].value < 0:
        yield _with(term, 0, Num(-term.args[0].value))
    elif term.op == "exp" and term.args[0].op != "neg":
        yield _with(term, 0, -term.args[0])


def _numbers(term: Term) -> Iterator[Term]:
    for k, arg in enumerate(term.args if term.op in ("mul", "div", "add", "sub") else ()):
        if isinstance(arg, Num):
            for value in dict.fromkeys((arg.value / 2, 2 * arg.value, arg.value - 1, arg.value + 1)):
                if value == 1 and (term.op == "mul" or (term.op == "div" and k)):
                    yield b.mul(*term.args[:k], *term.args[k + 1 :])
                elif not value and (term.op == "add" or (term.op == "sub" and k)):
                    yield b.add(*term.args[:k], *term.args[k + 1 :])
                elif value and (term.op != "div" or value.denominator == 1 or arg.value.denominator > 1):
                    yield _with(term, k, Num(value))
        elif term.op != "mul" and not _has_factor(arg):
            yield _with(term, k, 2 * arg)


def _has_factor(term: Term) -> bool:
    """Whether it has a numeral that can be doubled or halved in place."""
    if term.op == "div":
        return isinstance(bottom := term.args[1], Num) and bottom.value % 2 == 0
    return term.op == "mul" and isinstance(term.args[0], Num)


def _powers(term: Term) -> Iterator[Term]:
    if term.op == "pow":
        base, exponent = term.args
        if isinstance(exponent, Num):
            yield from (base if k == 1 else base ** Num(k) for k in (exponent.value - 1, exponent.value + 1))
            if base.op in ("add", "sub"):
                yield _with(base, len(base.args) - 1, base.args[-1] ** exponent)
        else:
            yield from (base ** (exponent + 1), base ** (exponent - 1))
    elif term.op in ("mul", "div", "add", "sub", "eq"):
        for k, arg in enumerate(term.args):
            if is_number(arg.sort) and (isinstance(arg, Var | App | Named) or arg.op in _SQUARED):
                yield _with(term, k, arg**2)
    elif term.op == "sum" and term.args[2].args[0].op not in ("pow", "sum"):
        yield _with(term, 2, rebuild(term.args[2], [term.args[2].args[0] ** 2]))


def _limits(term: Term) -> Iterator[Term]:
    if term.op in ("sum", "prod", "series"):
        for k in range(1 if term.op == "series" else 2):
            limit = term.args[k]
            steps = (-1, 1, -2) if k else (-1, 1)
            yield from (
                _with(term, k, Num(limit.value + n) if isinstance(limit, Num) else _moved(limit, n)) for n in steps
            )
        if not isinstance(term.args[0], Num):
            yield _with(term, 0, b.ONE)


def _moved(term: Term, by: int) -> Term:
    if term.op in ("add", "sub") and len(term.args) == 2 and isinstance(last := term.args[1], Num):
        term, by = term.args[0], by + int(last.value if term.op == "add" else -last.value)
    return term + by if by > 0 else term - -by if by else term


def _inversions(term: Term) -> Iterator[Term]:
    if term.op == "div":
        top, bottom = term.args
        yield from (bottom / top, top * bottom)
        for k, factor in enumerate(top.args if top.op == "mul" else ()):
            yield b.mul(*top.args[:k], *top.args[k + 1 :]) / (factor * bottom)


def _factors(term: Term) -> Iterator[Term]:
    if term.op == "div":
        yield term.args[0]
    for k, _ in enumerate(term.args if term.op == "mul" else ()):
        yield b.mul(*term.args[:k], *term.args[k + 1 :])


def _spurious(term: Term) -> Iterator[Term]:
    if term.op == "sum" and not term.args[2].args[0].loose & 1:
        yield term.args[2](1)


def _scaled(sizes: list[Var], term: Term) -> Iterator[Term]:
    """A term that was summed n times, or averaged."""
    for k, arg in enumerate(term.args if term.op in ("add", "sub") else ()):
        yield from (_with(term, k, value) for n in sizes if arg.sort != INT for value in (n * arg, arg / n))


def _mistaken(letters: list[Var], term: Term) -> Iterator[Term]:
    if term in letters:
        yield from (x for x in letters if x != term and x.sort == term.sort)


def _unwrapped(term: Term) -> Iterator[Term]:
    if term.op in _WRAPPERS:
        yield term.args[0]
    elif term.op in ("sin", "cos"):
        yield Op("cos" if term.op == "sin" else "sin", term.args)
