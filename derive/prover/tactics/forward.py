"""The tactic for `forward` tags: what is known of the terms that are present, as facts for arithmetic.

So z3 learns that exp is positive and that a root squares to its argument. To teach it more, tag a lemma with
`forward(trigger)`. The functions below add the instances that need a computation, such as unrolling a short sum.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, combinations_with_replacement, permutations, product

from derive.kernel import Fact, enclosure, polynomial, same
from derive.terms.build import ZERO
from derive.terms.functions import exp, log
from derive.terms.sorts import INT
from derive.terms.term import Num, Term
from derive.theory.functions import FUNCTIONS

from ..engine.algebra import small_power
from ..engine.library import available, instance
from ..engine.syntax import heads, remembered, surface, unique
from ..engine.uses import Application, application, applications, tagged
from .records import from_records

_MOST_PAIRED = 7
_LONGEST = 2048  # bits
_EXPANDED = 64  # the normal form multiplies out powers up to this one


@remembered
def _brought_in(term: Term) -> tuple[Term, ...]:
    """The terms on the surface, and those that their facts will mention."""
    found = list(surface(term))
    for part in surface(term):
        if _real_power(part):
            found += [exp(part.args[1] * log(part.args[0])), log(part.args[0])]
    return tuple(part for part in found if part.op)


def _real_power(term: Term) -> bool:
    return term.op == "pow" and not (isinstance(term.args[1], Num) and term.args[1].sort == INT)


def _grouped(props: Iterable[Term]) -> dict[str, list[Term]]:
    groups: dict[str, list[Term]] = {}
    for term in dict.fromkeys(term for prop in props for term in _brought_in(prop)):
        groups.setdefault(term.op, []).append(term)
    return groups


def _facts(uses: Iterable[Application]) -> list[Fact]:
    return [instance(name, *args) for name, *args in dict.fromkeys(uses) if available(name)]


def _exponents(groups: dict[str, list[Term]]) -> list[Term]:
    """log x counts as an exponent, whose exponential is x."""
    return unique([*(term.args[0] for term in groups.get("exp", [])), *groups.get("log", [])])


def plain_facts(props: Iterable[Term]) -> list[Fact]:
    groups = _grouped(props)
    return _facts([*_singly(groups), *_in_order(groups), *_recursions(groups), *_powers(groups)])


def rich_facts(props: Iterable[Term]) -> list[Fact]:
    """Further facts, which multiply unknowns or bring in new ones, and so cost z3 more."""
    groups = _grouped(props)
    laws = list(_logarithms(groups))
    groups.setdefault("log", []).extend(log(arg) for _, *args in laws for arg in args)
    uses = [*laws, *_singly(groups), *_in_order(groups), *_products(groups)]
    constants = [term for op in (*FUNCTIONS, "pi") for term in groups.get(op, []) if not term.free and op != "sqrt"]
    return [*_facts(uses), *filter(None, map(bounds_on, constants))]


def bounds_on(constant: Term) -> Fact | None:
    """Its enclosure, unless the numerals are so long that z3 would stall on them."""
    fact = enclosure(constant, {}, 30)
    numbers = [part.value for part in surface(fact.prop) if isinstance(part, Num)] if fact else []
    return fact if all(max(abs(n.numerator), n.denominator).bit_length() <= _LONGEST for n in numbers) else None


def _singly(groups: dict[str, list[Term]]) -> Iterator[Application]:
    for terms in groups.values():
        yield from _triggered(tuple(terms))
    yield from from_records(groups)


@remembered
def _triggered(terms: tuple[Term, ...]) -> tuple[Application, ...]:
    """The tagged lemmas at these terms, which have one head."""
    uses = tagged("forward", "arithmetic").lookup(frozenset().union(*map(heads, terms)))
    found = (application(use, (term,)) for use in uses if len(use.triggers) == 1 for term in terms)
    return tuple(filter(None, found))


def _in_order(groups: dict[str, list[Term]]) -> Iterator[Application]:
    yield from (("exp_order", x, y) for x, y in combinations(_exponents(groups)[:_MOST_PAIRED], 2))
    for use in tagged("forward", "arithmetic"):
        if len(use.triggers) > 1 and all(trigger.op in groups for trigger in use.triggers):
            present = [unique(groups[trigger.op])[:_MOST_PAIRED] for trigger in use.triggers]
            choices = combinations(present[0], len(present)) if use.unordered else product(*present)
            yield from filter(None, (application(use, terms) for terms in choices))


def _recursions(groups: dict[str, list[Term]]) -> Iterator[Application]:
    for op, stem in (("sum", "sum"), ("prod", "prod"), ("maxof", "max")):
        terms = groups.get(op, [])
        for term in terms:
            low, high, body = term.args
            length = polynomial(high - low + 1).constant
            if length is not None and length <= 12:
                yield from ((f"{stem}_last", low, high - k, body) for k in map(Num, range(int(length))))
                yield ("max_single", low, body) if op == "maxof" else (f"{stem}_empty", low, low - 1, body)
                yield from [(f"{stem}_empty", *term.args)] if op != "maxof" else []
        for longer, shorter in permutations(terms, 2):
            if same(longer.args[1], shorter.args[1] + 1) and all(same(longer.args[k], shorter.args[k]) for k in (0, 2)):
                yield f"{stem}_last", *longer.args


def _powers(groups: dict[str, list[Term]]) -> Iterator[Application]:
    powers = list(filter(_real_power, groups.get("pow", [])))
    for term in powers:
        yield from ((name, *term.args) for name in ("pow_exp", "pow_of_zero", "pow_zero"))
    for base, count in (term.args for term in groups.get("pow", [])):
        if isinstance(count, Num) and count.value > _EXPANDED and count.value % 2 == 0:  # a square
            yield "pow_add_natural", base, count.value / 2, count.value / 2
    for higher, lower in permutations(powers, 2):
        if lower.args[1].sort == INT and same(higher, lower.args[0] ** (lower.args[1] + 1)):
            yield "pow_next", *lower.args


def _logarithms(groups: dict[str, list[Term]]) -> Iterator[Application]:
    waiting = [term.args[0] for term in groups.get("log", [])]
    while waiting:
        term = waiting.pop()
        if (power := small_power(term)) and power > 1:
            term = term.args[0] * (term.args[0] ** (power - 1) if power > 2 else term.args[0])
        for law in applications("forward", "logarithms", log(term)):
            yield law
            waiting += dict.fromkeys(law[1:])


def _products(groups: dict[str, list[Term]]) -> Iterator[Application]:
    exponents = _exponents(groups)[: 2 * _MOST_PAIRED]
    for x, y in combinations_with_replacement(exponents, 2):
        if any(same(x + y, z) for z in [ZERO, *exponents]):
            yield "exp_add", x, y
            yield "exp_sign", x + y
    # Whether two exponents cancel may be a matter of arithmetic.
    plain = [term.args[0] for term in groups.get("exp", [])]
    if len(plain) <= 3:
        yield from (("exp_opposite", x, y) for x in plain for y in exponents[:_MOST_PAIRED] if x != y)
    for term in groups.get("exp", []):
        if (x := term.args[0]).op in ("add", "sub") and any(part.op == "log" for part in surface(x)):
            yield "exp_add", x.args[0], x.args[1] if x.op == "add" else -x.args[1]
