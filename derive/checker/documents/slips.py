"""Signs that a false link is a slip of the pen, and not a truth about symbols that something unread constrains.

If one small edit makes the link true, then the link as written can hold only where the edit changes nothing. For a
sign or a factor that means a term is zero, which an author who knew it would have dropped: a strong sign. For a power
or a limit it means x² = x or a_0 = 0, which happens. A weakened inequality says less still.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from ...reader.prose import Weight
from ...report import Repair
from ...terms import build as b
from ...terms.domain import obligations
from ...terms.printing import text
from ...terms.sorts import is_number
from ...terms.term import App, Named, Num, Op, Term, Var, rebuild, strip_names, substitute, subterms
from ..edits import Edit, neighbours, places
from ..formulas import formula
from ..tasks import proof

_MOST_EDITS, _MOST_PROOFS = 150, 4
_REVERSED = {"le": "ge", "ge": "le", "lt": "ge", "gt": "le"}
_WRAPPERS = ("sign", "abs", "sqrt", "log", "exp")
_Change = Callable[[Term], Iterator[Term]]


@dataclass(frozen=True, slots=True)
class Slip:
    weight: Weight = Weight.NONE
    repair: Repair | None = None  # only one that is proved


def _holds(goal: Term, givens: tuple[Term, ...], effort: float) -> bool:
    return proof(goal, [*givens, *(owed.condition for owed in obligations(goal))], None, effort) is not None


def find_slip(goal: Term, givens: tuple[Term, ...], point: Mapping[Var, Fraction], effort: float) -> Slip:
    """The goal was refuted at `point`, with this `effort`. Most edits fail there too, which is quick to see."""
    from ...refuter import find_undefined, refute

    best, proofs = Slip(), 0
    is_equation = goal.op not in _REVERSED
    owed = {each.condition for each in obligations(goal)}
    is_costly = any(part.op.startswith("integral_") or part.op in ("series", "limit") for part in subterms(goal))
    seen = {goal}
    values = {x: Num(value) for x, value in point.items()}
    there = [substitute(given, values) for given in givens]
    for edit, weight in islice(_edits(goal), _MOST_EDITS // 5 if is_costly else _MOST_EDITS):
        if edit.goal in seen or (weight <= best.weight and best.repair):
            continue
        seen.add(edit.goal)
        if refute(substitute(edit.goal, values), there, effort=effort / 4) or refute(
            edit.goal, givens, effort=2 * effort
        ):
            continue
        is_new = not owed.issuperset(each.condition for each in obligations(edit.goal))
        if is_new and find_undefined(edit.goal, (*givens, *owed), effort=effort):
            continue
        if _is_trivial(edit.goal):
            weight = Weight(weight - 1)
        if _holds(edit.goal, givens, 0.5):
            best = Slip(max(weight, best.weight), Repair(edit.message, formula(edit.goal)))
        elif is_equation and weight - 1 > best.weight:
            best = Slip(Weight(weight - 1), best.repair)
        if best.weight >= Weight.FAIR or (proofs := proofs + 1) == _MOST_PROOFS:
            break
    is_computed = goal.op == "eq" and not any(isinstance(side, Var | Named) for side in goal.args)  # not a new value
    if best.weight < Weight.STRONG and is_computed and _holds(~goal, givens, 0.1):
        return Slip(Weight.STRONG, best.repair)  # it holds for no values at all
    return best if best.repair else Slip(best.weight, _weaker(goal, givens, effort))


def _weaker(goal: Term, givens: tuple[Term, ...], effort: float) -> Repair | None:
    """A repair that is no sign of a slip: one more hypothesis, or another relation."""
    from ...refuter import find_model, refute

    edits = (edit for edit in neighbours(goal) if edit.given is not None or edit.goal.op != goal.op)
    for edit in islice(edits, 16):
        more = givens if edit.given is None else (*givens, edit.given)
        if edit.given in givens or refute(edit.goal, more, effort=effort):
            continue
        given = edit.given
        inside = more if given is None else (*givens, Op({"le": "lt", "ge": "gt"}.get(given.op, given.op), given.args))
        if find_model(inside, effort=effort) and _holds(edit.goal, more, 0.3):
            return Repair(edit.message, formula(edit.goal), None if given is None else formula(given))
    return None


def _is_trivial(goal: Term) -> bool:
    return len(goal.args) > 1 and strip_names(goal.args[-2]) == strip_names(goal.args[-1])


def _edits(goal: Term) -> Iterator[tuple[Edit, Weight]]:
    if goal.op in _REVERSED:
        yield Edit("true in the other direction", Op(_REVERSED[goal.op], goal.args)), Weight.STRONG
    strong, fair = (Weight.SLIGHT, Weight.SLIGHT) if goal.op in _REVERSED else (Weight.STRONG, Weight.FAIR)
    if goal.op == "eq" and is_number(goal.args[0].sort):
        yield Edit("true with the opposite sign on the right", b.eq(goal.args[0], -goal.args[1])), strong
    changes: tuple[tuple[_Change, Weight], ...] = (
        (_signs, strong),
        (_numbers, strong),
        (_powers, fair),
        (_limits, fair),
        (_inversions, strong),
        (_factors, fair),
        (_unwrapped, fair),
    )
    for change, weight in changes[:4] if goal.op in _REVERSED else changes:
        for old, new, whole in places(goal, change, goal.free):
            yield Edit(f"true with {text(new)} for {text(old)}", whole), weight
    if goal.op in ("eq", *_REVERSED) and is_number(goal.args[0].sort):
        left, right = goal.args
        letters = [x for x in subterms(goal) if isinstance(x, Var) and is_number(x.sort)]
        for factor in (Num(2), *letters):
            weight = strong if isinstance(factor, Num) else fair
            yield Edit(f"true with a factor {text(factor)} on the right", Op(goal.op, (left, factor * right))), weight
            yield (
                Edit(f"true with the right side divided by {text(factor)}", Op(goal.op, (left, right / factor))),
                weight,
            )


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
                elif value:
                    yield _with(term, k, Num(value))
        elif term.op != "mul" and not (arg.op == "mul" and isinstance(arg.args[0], Num)):
            yield _with(term, k, 2 * arg)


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
            if is_number(arg.sort) and (isinstance(arg, Var | App | Named) or arg.op in ("norm", "expect", "sub")):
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


def _unwrapped(term: Term) -> Iterator[Term]:
    if term.op in _WRAPPERS:
        yield term.args[0]
    elif term.op == "sum" and not term.args[2].args[0].loose & 1:
        yield term.args[2](1)
    elif term.op in ("sin", "cos"):
        yield Op("cos" if term.op == "sin" else "sin", term.args)
