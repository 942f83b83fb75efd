"""The claims next to a false one: one small edit away, or with one more hypothesis. The likelier come first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.domain import obligations
from derive.terms.printing import text
from derive.terms.sorts import INT, REAL, VECTOR, Fun, Measure, SortError, is_number
from derive.terms.term import Lam, Num, Op, Term, Var, abstract, rebuild, subterms, variable_for

_WEAK = {"lt": "le", "gt": "ge"}
_REVERSED = {"le": "ge", "ge": "le", "lt": "gt", "gt": "lt"}
_SIGNS = {"le": "≤", "ge": "≥", "lt": "<", "gt": ">", "eq": "="}
_Change = Callable[[Term], Iterator[Term]]


@dataclass(frozen=True, slots=True)
class Edit:
    message: str
    goal: Term
    given: Term | None = None


def neighbours(goal: Term) -> Iterator[Edit]:
    yield from (_assuming(goal, condition) for condition in _domains(goal))
    if goal.op in _WEAK:
        yield _with_sign(goal, _WEAK[goal.op])
    yield from (_assuming(goal, condition) for condition in _hypotheses(goal))
    # In a bound a changed sign is a large step, which often leaves nothing worth saying.
    is_equation = goal.op == "eq"
    for change in (_signs, _numbers, _limits) if is_equation else (_numbers, _limits, _exponents):
        yield from _rewritten(goal, change)
    yield from _scaled(goal, (2, Fraction(1, 2)))
    yield from _rewritten(goal, _powers)
    yield from _rewritten(goal, _summands)
    yield from _rewritten(goal, _exponents if is_equation else _signs)
    yield from _scaled(goal, (4, Fraction(1, 4), *(v for v in _variables(goal) if v.sort == INT)))
    if goal.op == "eq" and is_number(goal.args[0].sort):
        yield from (_with_sign(goal, op) for op in ("le", "ge"))
    elif goal.op in _REVERSED:
        yield _with_sign(goal, _REVERSED[goal.op])
    for x in (variable for variable in _variables(goal) if variable.sort == REAL):
        yield from (_assuming(goal, condition) for condition in (x <= 1, x >= 1, x <= 0))


def _variables(term: Term) -> list[Var]:
    return [part for part in subterms(term) if isinstance(part, Var)]


def _assuming(goal: Term, condition: Term) -> Edit:
    return Edit(f"true if {text(condition)}", goal, condition)


def _with_sign(goal: Term, op: str) -> Edit:
    return Edit(f"true with {_SIGNS[op]} for {_SIGNS[goal.op]}", Op(op, goal.args))


def _domains(goal: Term) -> Iterator[Term]:
    for owed in obligations(goal):
        if not owed.finiteness and owed.condition.free and owed.condition.op not in ("integrable", "converges"):
            yield owed.condition if owed.core is None else owed.core


def _hypotheses(goal: Term) -> Iterator[Term]:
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


def _scaled(goal: Term, factors: tuple[Term | Fraction | int, ...]) -> Iterator[Edit]:
    if goal.op in _SIGNS and is_number(goal.args[0].sort):
        left, right = goal.args
        for factor in factors:
            scale = factor if isinstance(factor, Term) else Num(factor)
            yield Edit(f"true with a factor {text(scale)} on the right", Op(goal.op, (left, scale * right)))


def _rewritten(goal: Term, change: _Change) -> Iterator[Edit]:
    """Make one change at one place: on the right side first, as that is usually what was just derived."""
    for old, new, whole in places(goal, change, goal.free):
        if extent(whole) == extent(goal):
            yield Edit(f"true with {text(new)} for {text(old)}", whole)


def extent(goal: Term) -> tuple[Term, ...]:
    """The indices that a claim about vectors or matrices covers. An edit must keep them: with none, anything holds."""
    if goal.op == "vector_eq":
        return goal.args[:1]
    if goal.op == "forall" and isinstance(f := goal.args[0], Lam) and f.domain == INT and f.args[0].op == "implies":
        guard, body = f.args[0].args
        return (guard, *extent(body))
    return ()


def places(term: Term, change: _Change, taken: frozenset[Var]) -> Iterator[tuple[Term, Term, Term]]:
    if isinstance(term, Lam):
        x = variable_for(term, taken)
        yield from ((old, new, abstract(x, body)) for old, new, body in places(term(x), change, taken | {x}))
        return
    yield from ((term, new, new) for new in change(term))
    for k in reversed(range(len(term.args))):
        for old, new, arg in places(term.args[k], change, taken):
            try:
                yield old, new, rebuild(term, (*term.args[:k], arg, *term.args[k + 1 :]))
            except SortError:  # an integer has become a fraction
                continue


def _with_argument(term: Term, position: int, value: Term) -> Term:
    return rebuild(term, (*term.args[:position], value, *term.args[position + 1 :]))


def _signs(term: Term) -> Iterator[Term]:
    if term.op == "sub":
        yield term.args[0] + term.args[1]
    elif term.op == "add":
        yield b.add(*term.args[:-1]) - term.args[-1]
    elif term.op == "neg":
        yield term.args[0]


def _numbers(term: Term) -> Iterator[Term]:
    """A constant factor, divisor or summand is doubled, halved or off by one."""
    for k, arg in enumerate(term.args if term.op in ("mul", "div", "add", "sub", *_SIGNS) else ()):
        if isinstance(arg, Num):
            for value in dict.fromkeys((2 * arg.value, arg.value / 2, arg.value + 1, arg.value - 1)):
                if value == 1 and term.op in ("mul", "div") and (k or term.op == "mul"):
                    yield b.mul(*term.args[:k], *term.args[k + 1 :])
                elif value != arg.value and (value or not _needs_it(term, k)):
                    yield _with_argument(term, k, Num(value))


def _needs_it(term: Term, position: int) -> bool:
    """Whether a 0 there would leave nothing to say, as in P(A) >= 0 - δ."""
    return term.op in ("mul", "div") or (term.op == "sub" and position == 0)


def _limits(term: Term) -> Iterator[Term]:
    if term.op in ("sum", "prod", "series") and isinstance(low := term.args[0], Num):
        yield from (_with_argument(term, 0, Num(low.value + step)) for step in (-1, 1))
    if term.op in ("sum", "prod"):
        yield from (_with_argument(term, 1, high) for high in (term.args[1] - 1, term.args[1] + 1))


def _powers(term: Term) -> Iterator[Term]:
    if term.op == "pow":
        base, exponent = term.args
        if isinstance(exponent, Num):
            yield from (
                base if k == 1 else base ** Num(k) for k in (exponent.value - 1, exponent.value + 1, 2 * exponent.value)
            )
        else:
            yield from (base ** (exponent + 1), base ** (exponent - 1))
    elif term.op == "mul":
        yield from (_with_argument(term, k, arg**2) for k, arg in enumerate(term.args) if isinstance(arg, Var))


def _exponents(term: Term) -> Iterator[Term]:
    if term.op == "exp":
        yield from (_with_argument(term, 0, value) for value in (term.args[0] / 2, 2 * term.args[0]))


def _summands(term: Term) -> Iterator[Term]:
    for k, arg in enumerate(term.args if term.op in ("add", "sub") else ()):
        if not isinstance(arg, Num):
            yield from (_with_argument(term, k, value) for value in (2 * arg, arg / 2))
