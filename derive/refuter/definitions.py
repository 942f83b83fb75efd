"""Givens that define something, and so constrain nothing else: D(u, v) = …, or x_{t+1} = F(x_t) for all t ≥ 0.

A function of vectors that is defined is written out, and so is a sequence with a closed form. A model's sequences end
in a constant, which few recurrences allow. But if everything else reads the sequence only up to some index, it is
enough that the recurrence holds up to there: the rest of the sequence is whatever it then says.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import product

from derive.terms.build import TRUE, ae, forall, ite
from derive.terms.definitions import space_of
from derive.terms.domain import defined
from derive.terms.rewriting import replace, with_argument
from derive.terms.sorts import INT, REAL, VECTOR, Fun, fits, is_number
from derive.terms.term import Num, Term, Var, abstract, spine, strip_names, substitute, subterms, variable_for


def written_out(givens: Sequence[Term], goal: Term) -> tuple[list[Term], Term]:
    """The givens and the goal, with a formula for each function of vectors and each schedule that a given defines."""
    givens = list(givens)
    for k in range(len(givens)):
        if schedule := _schedule(givens[k]):
            *givens, goal = (substitute(term, schedule) for term in (*givens, goal))
            continue
        said, xs = givens[k], list[Var]()
        while said.op == "forall":
            xs.append(variable_for(said.args[0], xs))
            said = said.args[0](xs[-1])
        if said.op != "eq" or all(x.sort != VECTOR for x in xs):
            continue
        (f, arguments), value = spine(said.args[0]), said.args[1]
        if isinstance(f, Var) and f not in {*value.free, *xs} and len(arguments) == len(xs) and {*arguments} == {*xs}:
            for x in reversed(arguments):
                assert isinstance(x, Var)
                value = abstract(x, value)
            if fits(value.sort, f.sort):
                *givens, goal = (substitute(term, {f: value}) for term in (*givens, goal))
    return givens, goal


def _schedule(given: Term) -> dict[Var, Term]:
    """For η_t = c/t from some t on: the sequence, and that formula with the entries before it left as they were."""
    rule = update_rule(given)
    if rule is None or not isinstance(rule.start, Num) or rule.entry.sort != REAL or rule.outcome is not None:
        return {}
    if not all(is_number(x.sort) for x in rule.value.free):
        return {}
    t, formula = rule.t, substitute(rule.value, {rule.t: rule.t - 1})
    return {rule.sequence: abstract(t, ite(t > rule.start, formula, rule.sequence(t)))}


@dataclass(frozen=True, slots=True)
class UpdateRule:
    """Where the `guard` holds of t, the `step` says what the entry t + 1 is: surely, or at almost every `outcome`."""

    sequence: Var
    t: Var
    guard: Term
    step: Term
    start: Term | None  # the first t, if there is no last
    measure: Term | None = None
    outcome: Var | None = None

    @property
    def entry(self) -> Term:
        return self.step.args[-2]

    @property
    def value(self) -> Term:
        return self.step.args[-1]

    def closed(self, said: Term) -> Term:
        return said if self.measure is None or self.outcome is None else ae(self.measure, abstract(self.outcome, said))


def update_rule(given: Term) -> UpdateRule | None:
    if given.op != "forall" or space_of(given.args[0]) != INT:
        return None
    t, measure, outcome = variable_for(given.args[0]), None, None
    if (body := strip_names(given.args[0](t))).op != "implies":
        return None
    guard, step = body.args
    if step.op == "ae":
        measure, outcome = step.args[0], variable_for(step.args[1], [t, *given.free])
        step = step.args[1](outcome)
    if step.op not in ("eq", "vector_eq") or t not in step.args[-1].free:
        return None
    entry, value = step.args[-2:]
    sequence, (index, *rest) = spine(entry)[0], spine(entry)[1] or (None,)
    if entry.sort != (REAL if step.op == "eq" else VECTOR) or not fits(value.sort, entry.sort):
        return None
    if not isinstance(sequence, Var) or index not in (t, t + 1) or rest != [outcome] * (measure is not None):
        return None
    if space_of(sequence) != INT:  # a function on the line is no table
        return None
    low = guard.args[1] if guard.op == "ge" and guard.args[0] == t else None
    start = low if low is not None and low.sort == INT and t not in low.free else None
    if start is not None and index == t:
        start = Num(start.value - 1) if isinstance(start, Num) else start - 1
    if index == t:
        guard, step = (substitute(term, {t: t + 1}) for term in (guard, step))
        step = replace(replace(step, t + 1 - 1, t), t + 1 - 2, t - 1)
    return UpdateRule(sequence, t, guard, step, start, measure, outcome)


@dataclass(frozen=True, slots=True)
class Recurrence:
    given: Term
    sequence: Var
    start: Term
    step: Term  # a function of t, which says what the entry t + 1 is
    is_defined: Term  # whatever the earlier entries are


def recurrences(givens: Sequence[Term]) -> tuple[Recurrence, ...]:
    """Those among the givens, if each defines a sequence of its own from entries that are defined before it."""
    found = [(given, rule, rule.start) for given in givens if (rule := update_rule(given)) and rule.start is not None]
    sequences = [rule.sequence for _, rule, _ in found]
    result, order = [], TopologicalSorter[Var]()
    for given, rule, start in found:
        t, value, free = rule.t, rule.value, list[Var]()
        for sequence, index in product(sequences, (t + 1, t, t - 1)):
            entry = sequence(index)
            if rule.outcome is not None and isinstance(entry.sort, Fun) and entry.sort.domain == rule.outcome.sort:
                entry = entry(rule.outcome)
            if entry in subterms(value):
                free.append(Var(f"\0entry {len(free)}", entry.sort))
                value = replace(value, entry, free[-1])
                order.add(rule.sequence, *[sequence] * (index == t + 1))
        whole = with_argument(rule.step, len(rule.step.args) - 1, value)
        others = value.free.union(start.free, *(term.free for term in (*rule.step.args[:-2], rule.closed(TRUE))))
        if sequences.count(rule.sequence) > 1 or not others.isdisjoint(sequences):
            return ()
        is_defined = forall([t], ~(t >= start) | rule.closed(forall(free, defined(whole))))
        result.append(Recurrence(given, rule.sequence, start, abstract(t, rule.closed(rule.step)), is_defined))
    try:
        order.prepare()
    except CycleError:
        return ()
    return tuple(result)
