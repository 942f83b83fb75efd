"""Guessing the values at which a theorem says what a goal says. It is not trusted: any guess is still an instance.

Matching goes on past a mismatch, and counts it, since arithmetic may bridge the gap. An unknown function is
read off its use: if f(S_i) has to be exp(S_i) + 1, then f is z -> exp(z) + 1.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, permutations

from ..terms import build
from ..terms.definitions import unfold
from ..terms.sorts import Fun, Sort, SortError, Space, is_number, match_sort, replace_spaces
from ..terms.term import (
    App,
    Lam,
    Named,
    Op,
    Term,
    Var,
    abstract,
    rebuild,
    spine,
    substitute,
    substitute_spaces,
    subterms,
)

_COMMUTATIVE = {"add", "mul", "and", "or", "max", "min", "eq"}
_serial = count()


@lru_cache(maxsize=5000)
def _plain(term: Term) -> Term:
    if isinstance(term, Named):
        return _plain(term.value)
    if term.op in ("ge", "gt", "expect"):
        return _plain(unfold(term))
    args = [_plain(arg) for arg in term.args]
    if term.op in ("add", "mul", "and"):
        return Op(term.op, [part for arg in args for part in (arg.args if arg.op == term.op else [arg])])
    return rebuild(term, args)


def _is_bound(variable: Term) -> bool:
    return isinstance(variable, Var) and variable.name.startswith("\0")


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else rebuild(term, [_replaced(arg, old, new) for arg in term.args])


@dataclass(slots=True)
class Guess:
    values: dict[Var, Term] = field(default_factory=dict)
    spaces: dict[Space, Sort] = field(default_factory=dict)
    misses: int = 0
    waiting: list[tuple[Term, Term]] = field(default_factory=list)  # uses of unknown functions, and their values

    def copy(self) -> Guess:
        return Guess(dict(self.values), dict(self.spaces), self.misses, list(self.waiting))

    def matched(self, pattern: Term, term: Term) -> Guess:
        guess = self.copy()._walk(_plain(pattern), _plain(term))
        while guess.waiting:
            # A use at bound variables shows the whole function; one at a constant shows little of it.
            guess.waiting.sort(key=lambda pair: -sum(any(map(_is_bound, a.free)) for a in spine(pair[0])[1]))
            ready = (
                pair for pair in guess.waiting if all(v in guess.values for a in spine(pair[0])[1] for v in a.free)
            )
            guess.waiting.remove(pair := next(ready, guess.waiting[0]))
            try:
                guess = guess._use(*pair)
            except SortError:
                guess.misses += 1
        guess.values = {v: value for v, value in guess.values.items() if not _is_bound(v)}
        return guess

    def _walk(self, pattern: Term, term: Term) -> Guess:
        if isinstance(pattern, Var):
            self._bind(pattern, term)
        elif isinstance(pattern, App):
            self.waiting.append((pattern, term))
        elif isinstance(pattern, Lam) and isinstance(term.sort, Fun):
            name = f"\0{next(_serial)}"
            theirs, ours = Var(name, pattern.domain), Var(name, term.sort.domain)
            self.misses += not match_sort(theirs.sort, ours.sort, self.spaces, exact=True)
            self.values[theirs] = ours
            return self._walk(pattern(theirs), term(ours))
        elif not pattern.args or pattern.op != term.op or len(pattern.args) != len(term.args):
            self.misses += pattern != term
        else:
            turns = pattern.op in _COMMUTATIVE and len(term.args) <= 3
            orders = permutations(term.args) if turns else [term.args]
            return min((self.copy()._walk_all(pattern.args, order) for order in orders), key=lambda g: g.misses)
        return self

    def _walk_all(self, patterns: Sequence[Term], terms: Sequence[Term]) -> Guess:
        guess = self
        for pattern, term in zip(patterns, terms, strict=True):
            guess = guess._walk(pattern, term)
        return guess

    def _bind(self, variable: Var, term: Term) -> None:
        spaces = dict(self.spaces)
        if variable in self.values:
            self.misses += self.values[variable] != term
        elif any(map(_is_bound, term.free)) or not match_sort(variable.sort, term.sort, spaces):
            self.misses += 1
        else:
            self.values[variable], self.spaces = term, spaces

    def _value(self, pattern: Term) -> Term:
        values = {Var(v.name, replace_spaces(v.sort, self.spaces)): self.values[v] for v in pattern.free}
        return _plain(substitute(substitute_spaces(pattern, self.spaces), values))

    def _use(self, pattern: Term, term: Term) -> Guess:
        head, arguments = spine(pattern)
        if pattern.free <= self.values.keys():
            self.misses += self._value(pattern) != term
        elif isinstance(head, Var) and all(argument.free <= self.values.keys() for argument in arguments):
            sort, parameters = replace_spaces(head.sort, self.spaces), []
            for _ in arguments:
                assert isinstance(sort, Fun)
                parameters.append(Var(f"\0{next(_serial)}", sort.domain))
                sort = sort.codomain
            # The last argument first: in f(i, S_i) the i of S_i is not f's own.
            for argument, parameter in reversed(list(zip(arguments, parameters, strict=True))):
                term = _replaced(term, self._value(argument), parameter)
            for parameter in reversed(parameters):
                term = abstract(parameter, term, "x")
            self._bind(head, term)
        elif isinstance(term, App):
            return self._walk_all(pattern.args, term.args)
        else:
            self.misses += 1
        return self


def _subject(conclusion: Term) -> Term | None:
    """The first sum, mean, probability or supremum that it is about."""
    binders = (t for t in subterms(_plain(conclusion)) if not t.loose and any(isinstance(a, Lam) for a in t.args))
    return next((term for term in binders if is_number(term.sort)), None)


def recognise(
    premises: Iterable[Term], conclusion: Term, goal: Term, givens: Sequence[Term]
) -> tuple[Guess, int | None]:
    """The best guess, with its count of parts that do not fit. None if not even the conclusion's subject is found."""
    best = Guess().matched(conclusion, goal)
    misfit: int | None = best.misses
    if best.misses and (subject := _subject(conclusion)) is not None:
        alike = (term for term in subterms(_plain(goal)) if term.op == subject.op and not term.loose)
        best = min([best, *(Guess().matched(subject, term) for term in alike)], key=lambda guess: guess.misses)
    misfit = None if best.misses else misfit
    stated = [part for given in givens for part in build.conjuncts(given)]
    parts = [part for premise in premises for part in build.conjuncts(premise)]
    # The larger a hypothesis, the less likely it is to match by chance: t > 0 comes last.
    for premise in sorted(parts, key=lambda part: -sum(1 for _ in subterms(part))):
        if not premise.free <= best.values.keys():
            tried = (best.matched(premise, given) for given in stated)
            best = next((guess for guess in tried if guess.misses == best.misses), best)
    if misfit is not None:
        misfit += sum(all(best.matched(part, given).misses for given in stated) for part in parts)
    return best, misfit
