"""A result at other values of its variables, and a theorem as its own induction hypothesis. This is trusted.

A theorem says that its hypotheses imply its statement, for all values of its variables and all spaces. So every
substitution gives a truth, and that may be generalised over whatever the step does not fix.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from derive.authoring.outline import Instance
from derive.errors import DeriveError
from derive.terms import build
from derive.terms.instances import applied
from derive.terms.printing import text
from derive.terms.sorts import INT, replace_spaces
from derive.terms.term import Num, Term, Var, strip_names, substitute, substitute_spaces, subterms


def instantiated(instance: Instance, premises: Iterable[Term], conclusion: Term, kept: frozenset[Var]) -> Term:
    """`premises -> conclusion` at the instance's values, for all values of the variables that are not kept."""
    spaces = dict(instance.spaces)
    values = {Var(v.name, replace_spaces(v.sort, spaces)): value for v, value in instance.values}

    def at_values(term: Term) -> Term:
        return strip_names(substitute(substitute_spaces(term, spaces) if spaces else term, values))

    guards = [guard for guard in instance.guards if not guard.free <= kept]
    parts = [part for premise in [*guards, *map(at_values, premises)] for part in build.conjuncts(premise)]
    # With no premise the implication is still written, so that the conclusion's own quantifiers stay closed.
    body = build.conj(*dict.fromkeys(parts)) if parts else ~build.FALSE
    body = build.implies(body, at_values(conclusion))
    return applied(build.forall([v for v in subterms(body) if isinstance(v, Var) and v not in kept], body))


def require_unfixed(instance: Instance, fixed: frozenset[Var]) -> None:
    """A step holds under the theorem's hypotheses, so only what they do not mention may be replaced."""
    if instance.spaces:
        raise DeriveError("a step's spaces are fixed by its theorem; make the step a theorem of its own")
    for variable, _ in instance.values:
        if variable in fixed:
            raise DeriveError(
                f"{text(variable)} is fixed by the theorem, so a step holds for that value alone; "
                "state the step with another symbol, or as a theorem of its own"
            )


def require_descent(instances: Sequence[Instance], givens: Iterable[Term]) -> None:
    """A theorem may use itself if one integer is smaller in every use, and the hypotheses bound it below."""
    facts = [part for given in givens for part in build.conjuncts(given)]
    bounded = {fact.args[0] for fact in facts if fact.op in ("ge", "gt") and isinstance(fact.args[1], Num)}
    bounded |= {fact.args[1] for fact in facts if fact.op in ("le", "lt") and isinstance(fact.args[0], Num)}
    lowered = ({v for v, value in each.values if v.sort == INT and _is_below(value, v)} for each in instances)
    if any(each.spaces for each in instances) or not bounded.intersection(*lowered):
        raise DeriveError(
            "circular reasoning: a theorem may use itself only as an induction hypothesis, as in .at(n=n - 1), "
            "with the same spaces, and always lowering the same integer, which has a least value"
        )


def _is_below(value: Term, n: Var) -> bool:
    return value.op == "sub" and value.args[0] == n and isinstance(step := value.args[1], Num) and step.value >= 1
