"""The bound that a theorem gives, as a formula in numbers that have names one can type.

In "with probability 1 - delta, for all Q, gap <= radius" the bound is the radius. A part of it that no
numbers determine, such as the KL, becomes an input of its own.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from derive.errors import DeriveError
from derive.terms import build
from derive.terms.definitions import over
from derive.terms.printing import latex, plain_name, text
from derive.terms.sorts import INT, REAL, Fun, Sort, SortError, Space, is_number, match_sort, replace_spaces
from derive.terms.term import (
    App,
    Lam,
    Named,
    Num,
    Term,
    Var,
    abstract,
    lam,
    rebuild,
    substitute,
    substitute_spaces,
    variable_for,
)

if TYPE_CHECKING:
    from derive.authoring.theorem import Theorem

_RELATIONS = {"le", "lt", "ge", "gt", "eq"}
_INPUTS = {"kl": "KL", "expect": "E", "prob": "Pr", "maxof": "max", "minof": "min", "prod": "product"}
_INPUTS |= {op: op for op in ("sum", "sup", "inf", "norm", "dot", "integral")}


@dataclass(frozen=True, slots=True)
class Bound:
    term: Term
    bounded: Term
    names: Mapping[str, Var]
    givens: tuple[Term, ...]  # the hypotheses that are about the numbers in `names` alone
    example: Mapping[str, Term]
    parts: Mapping[str, Term] = field(default_factory=dict)  # what the names that are no variables stand for
    is_lower: bool = False


def relation_in(statement: Term) -> Term | None:
    """Look through "with probability" and "for all"."""
    if statement.op in ("ge", "gt") and statement.args[0].op == "prob" and statement.args[1].op == "sub":
        event = statement.args[0].args[1]
        inner = relation_in(event(variable_for(event, statement.free)))
        return statement if inner is None else inner
    if statement.op == "forall":
        return relation_in(statement.args[0](variable_for(statement.args[0])))
    if statement.op == "implies":
        return relation_in(statement.args[1])
    return statement if statement.op in _RELATIONS and is_number(statement.args[1].sort) else None


def _typed(name: str) -> str:
    return re.sub(r"\W+", "_", plain_name(re.sub(r"#\d", "", name))).strip("_")


class _Inputs:
    """Replaces each largest part that depends on an unknown function, law or vector by a variable."""

    def __init__(self, known: Mapping[str, Var]) -> None:
        self.names = dict(known)
        self.parts: dict[Term, Var] = {}

    def replace(self, term: Term) -> Term:
        if all(is_number(v.sort) or v in self.names.values() for v in term.free):
            return term
        whole = isinstance(term, Named | App) or term.op in _INPUTS or term.op.startswith("integral")
        if not (whole and is_number(term.sort) and not term.loose):
            return rebuild(term, map(self.replace, term.args))
        if term not in self.parts:
            stem = _INPUTS.get(term.op) or _typed(term.label if isinstance(term, Named) else latex(term))
            reaches_right = term.op not in ("", "kl", "expect", "prob", "norm", "dot")  # as a sum or a max does
            name = next(n for k in range(1, 1000) if (n := stem if k == 1 else f"{stem}{k}") not in self.names)
            self.names[name] = self.parts[term] = Var(f"({latex(term)})" if reaches_right else latex(term), term.sort)
        return self.parts[term]

    def known(self, term: Term) -> Term:
        """The term with the parts that have been replaced already, and no others."""
        return self.parts[term] if term in self.parts else rebuild(term, map(self.known, term.args))


def _is_nonnegative(term: Term, givens: Collection[Term]) -> bool:
    if isinstance(term, Named):
        return _is_nonnegative(term.value, givens)
    if term.op in ("sum", "maxof", "sup", "expect") and isinstance(f := term.args[-1], Lam):
        is_given = term.op == "expect" and build.ae(term.args[0], over(f, lambda x: f(x) >= 0)) in givens
        return is_given or _is_nonnegative(f(variable_for(f)), givens)
    is_square = term.op == "pow" and term.args[1] == Num(2)
    return is_square or term.op in ("kl", "norm", "prob", "var", "abs", "exp")


def _value(value: object) -> Term:
    """A number, a measure, a list for a sequence, or a Python function of one real number."""
    from derive.symbolic.convert import Converter
    from derive.symbolic.declare import point
    from derive.symbolic.expressions import Written

    if isinstance(value, list | tuple) and value:
        *entries, last = map(_value, value)

        def entry(i: Term) -> Term:
            chosen = last
            for k in range(len(entries), 0, -1):
                chosen = _choose(build.eq(i, k), entries[k - 1], chosen)
            return chosen

        return lam("i", INT, entry)
    if callable(value) and not isinstance(value, Written):
        term: Term = abstract(Var("x", REAL), Converter().shaped(value(point("x"))).term)
    else:
        term = Converter().shaped(value).term
    if term.free:
        raise DeriveError(f"the example value {text(term)} mentions a symbol")
    return term


def _choose(condition: Term, a: Term, b: Term) -> Term:
    if isinstance(a.sort, Fun):
        return lam("x", a.sort.domain, lambda x: _choose(condition, a(x), b(x)))
    return build.ite(condition, a, b)


def bound(theorem: Theorem) -> Bound:
    try:
        return _bound(theorem)
    except (DeriveError, SortError, TypeError) as error:
        raise theorem.place.error(getattr(error, "message", str(error))) from None


def _bound(theorem: Theorem) -> Bound:
    relation = relation_in(theorem.bounding)
    if relation is None:
        raise DeriveError(f"{theorem.title} gives no bound: its statement is not a relation between two numbers")
    example = {str(name): _value(value) for name, value in theorem.example.items()}
    variables = {_typed(v.name): v for v in sorted(theorem.statement.free, key=lambda v: v.name)}

    # An example may settle a space too, as when it puts Lebesgue measure for an arbitrary one.
    spaces: dict[Space, Sort] = {}
    for name, value in example.items():
        if name in variables and not match_sort(variables[name].sort, value.sort, spaces):
            kind = "an integer" if variables[name].sort == INT else "of its kind"
            raise DeriveError(f"the example value of {name}, {text(value)}, is not {kind}")
    left, right = (substitute_spaces(side, spaces) for side in relation.args)
    variables = {name: Var(v.name, replace_spaces(v.sort, spaces)) for name, v in variables.items()}

    inputs = _Inputs({name: v for name, v in variables.items() if is_number(v.sort) or name in example})
    term = inputs.replace(right)
    names = {name: v for name, v in inputs.names.items() if v in term.free or name in example}
    if unknown := [name for name in example if name not in names]:
        raise DeriveError(f"the example names {unknown[0]}, but the bound's names are {', '.join(names) or 'none'}")
    numbers = {v for v in names.values() if is_number(v.sort)}
    stated = (inputs.known(part) for given in theorem.givens if given.free - numbers for part in build.conjuncts(given))
    givens = [given for given in (*theorem.givens, *stated) if given.free <= numbers]
    for part, variable in inputs.parts.items():
        givens += [variable >= 0] if _is_nonnegative(part, theorem.givens) else []
        givens += [variable <= 1] if part.op == "prob" else []
    _require_allowed({names[name]: value for name, value in example.items()}, [*theorem.givens, *givens], spaces)
    parts = {name: part for part, variable in inputs.parts.items() for name in names if names[name] == variable}
    return Bound(term, left, names, tuple(givens), example, parts, relation.op in ("ge", "gt"))


def _require_allowed(values: Mapping[Var, Term], givens: list[Term], spaces: Mapping[Space, Sort]) -> None:
    from derive.enclosures import decide

    for given in (substitute_spaces(given, spaces) for given in givens):
        if given.free and given.free <= set(values) and decide(substitute(given, values)) is False:
            shown = [f"{text(v)} = {text(x)}" for v, x in values.items() if v in given.free and isinstance(x, Num)]
            raise DeriveError(
                f"the example breaks the hypothesis {text(given)}" + (f": {', '.join(shown)}" * bool(shown))
            )
