"""One application of a rule, as a theorem of its own."""

from __future__ import annotations

from derive.authoring.outline import Link
from derive.authoring.reasons import Reason
from derive.authoring.theorem import Theorem
from derive.terms.sorts import Measure
from derive.terms.term import Term
from derive.workers.pool import TIMEOUT

from .applying import first_proved
from .source import source_of
from .suggestions.lines import RULES, Setting
from .theorem import Derived


def apply(
    rule: Reason | str,
    line: object,
    given: object = (),
    *,
    at: int | None = None,
    bound: str | None = None,
    prior: object = None,
    scale: object = None,
    name: str | None = None,
    timeout: float = TIMEOUT,
) -> Theorem:
    """The proved relation between `line` and the next line, which is its `expr.rhs`. See also `Chain.apply`."""
    source = source_of(line, given, timeout, beside=0 if scale is None else scale)
    start, factor = source.term.args
    givens = list(source.givens)
    law: Term | None = None
    if isinstance(prior, str):
        law = source.variable(prior, [v for v in source.variables if isinstance(v.sort, Measure)], "the prior")
    elif prior is not None:
        law = source.words.shaped(prior).term
        givens += [fact for variable in source.words.variables(law) for fact in source.words.facts(variable)]

    def attempt(relation: Term, key: str | None) -> Derived:
        title = RULES[key or "expand"].title

        def proved(by: str | None) -> Derived:
            return source.derive(f"By {title}", name, givens, relation, closing=Link(relation, source.place, by))

        found = proved(key)
        return proved(None) if found.has_wrong_reason else found

    setting = Setting(givens, law, None if scale is None else factor)
    return first_proved(rule, start, setting, bound, at, attempt).published()
