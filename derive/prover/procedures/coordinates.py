"""A sample with one coordinate replaced: finding it in a term, and what bounded differences say of a function."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import Fact
from derive.terms.definitions import space_of
from derive.terms.sorts import INT
from derive.terms.term import Bound, Lam, Term, abstract, lam, shift

from ..engine.context import Context
from ..engine.instantiation import patterns


def replacement(term: Term) -> tuple[Term, Term, Term] | None:
    """The sequence, the index and the value, if the term is a sequence with one entry replaced."""
    if not isinstance(term, Lam) or term.domain != INT or (case := term.args[0]).op != "ite":
        return None
    test, value, rest = case.args
    if test.op != "eq" or test.args[0] != Bound(0, INT) or (test.args[1].loose | value.loose) & 1:
        return None
    return Lam(term.hint, INT, rest), shift(test.args[1], -1), shift(value, -1)


def bounded_differences(context: Context, mu: Term) -> Iterator[Fact | None]:
    """A function that no one coordinate can move far stays near its mean, almost surely under the product law."""
    for pattern in (pattern for fact in context.facts for pattern in patterns(fact)):
        claim = pattern.conclusion
        samples = [variable for variable in pattern.variables if variable.sort == space_of(mu)]
        if len(samples) != 1 or claim.op != "le" or claim.args[0].op != "abs" or claim.args[0].args[0].op != "sub":
            continue
        others, cap = frozenset(pattern.variables) - {samples[0]}, claim.args[1]
        indices = [variable for variable in others & cap.free if variable.sort == INT]
        caps = abstract(indices[0], cap) if indices else lam("i", INT, lambda _, cap=cap: cap)  # type: ignore[misc]
        for value in claim.args[0].args[0].args:
            if samples[0] in value.free and others.isdisjoint(value.free) and caps.free.isdisjoint(pattern.variables):
                yield context.apply("differences_bounded", *mu.args, abstract(samples[0], value), caps)
