"""What is known of dQ/dP: it is positive under Q, it carries a mean from Q to P, and a weight is its own density."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import Fact, same
from derive.terms.build import TRUE
from derive.terms.term import Term, subterms

from ..engine.context import Context
from ..engine.equality import follows
from ..engine.library import infer, instance
from ..engine.syntax import remembered


@remembered
def derivatives(term: Term) -> tuple[tuple[Term, ...], ...]:
    """The pairs Q, P of the derivatives dQ/dP that are written in a term."""
    pairs = (part.args[:2] for part in subterms(term) if part.op == "density")
    return tuple(dict.fromkeys(pair for pair in pairs if not any(law.loose for law in pair)))


def sure_of_derivatives(context: Context, mu: Term, hint: Term) -> Iterator[Fact | None]:
    """What holds at mu-almost every point of the derivatives in the hint."""
    for q, p in derivatives(hint):
        if q.op == "weight" and same(q.args[0], p) and (same(mu, p) or same(mu, q)):
            value = infer(instance("density_unique", q, *q.args), follows(TRUE))
            yield value if same(mu, p) else infer(instance("weight_inherits", *q.args, value.prop.args[1]), value)
        elif same(mu, q):
            yield context.apply("density_positive", q, p)
        elif same(mu, p) and (both := context.apply("radon_nikodym", q, p)):
            yield follows(both.prop.args[1], both)


def carried(context: Context, mu: Term, f: Term, hint: Term) -> Iterator[Fact]:
    """That f under mu and (dmu/dP) f under P are integrable together, with one integral, if the hint has dmu/dP."""
    for q, p in derivatives(hint):
        if same(q, mu) and (fact := context.apply("density_integral", q, p, f)):
            yield fact
