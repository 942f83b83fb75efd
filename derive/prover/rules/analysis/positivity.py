"""Deciding that an elementary function is not negative.

Simplify, clear denominators and factor. A factor that z3 cannot settle is passed to logarithms, or
differentiated in the form whose derivative is simplest; failing that, its range is cut into pieces.
Sample points rule out each false subgoal before any work is spent on it.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise, permutations

from derive.kernel import Fact, normal, polynomial
from derive.prover.engine.library import instance
from derive.terms.build import FALSE, ONE, TRUE, ZERO, eq
from derive.terms.definitions import ne
from derive.terms.functions import exp, log
from derive.terms.term import Num, Term, Var

from .bisection import bisect, extent
from .canonical import eliminating, equal, simplified, simplify
from .mean_value import Prover, anchors, by_concavity, by_slope, claim
from .rational import cleared, factor, product
from .region import Region, linear
from .sampling import Point
from .scalars import TRANSCENDENTAL, atoms, calls, letters, linear_in, nodes, powers, size, slope
from .solving import ends, roots

_DEEPEST = 7  # derivatives and other steps that may not simplify
_MOST_FORMS = 3
_GRID = 96


def establish(region: Region, goal: Term) -> Fact | None:
    """Prove `a <= b`, `a < b` or `a = b`."""
    difference, strict = goal.args[1] - goal.args[0], goal.op == "lt"
    if region.refutes(goal):
        return None

    def prove(region: Region, prop: Term) -> Fact | None:
        if not normal(prop).args:
            return region.ask(prop)
        region, term = simplified(region), _subject(prop, strict)
        if goal.op != "eq":
            found = positive(region, term, strict) or _by_substitution(region, term, strict)
            return linear(prop, found)
        if found := equal(region, term, ZERO):
            return linear(prop, found)
        below = positive(region, term, False)
        return below and linear(prop, below, positive(region, -term, False))

    return linear(goal, eliminating(region, eq(difference, 0) if goal.op == "eq" else claim(difference, strict), prove))


def positive(region: Region, term: Term, strict: bool, depth: int = 0) -> Fact | None:
    """That the term is positive, or if not `strict`, that it is not negative."""
    goal = claim(term, strict)
    if not normal(goal).args:
        return region.ask(goal)
    if (key := normal(goal)) in region.failed or depth > _DEEPEST or region.refutes(goal):
        return None
    region.failed.add(key)
    region.work.spend()
    simple = simplify(region, term)
    value = simple.prop.args[1]
    if premises := _cases(region, value):
        found = region.cases(claim(value, strict), premises, lambda inner: _afresh(inner, value, strict, depth))
    else:
        fraction = cleared(region, value)
        found = linear(claim(value, strict), _polynomial(region, fraction.numerator, strict, depth), *fraction.links)
    if found:
        region.failed.discard(key)
    return linear(goal, simple, found)


def _afresh(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    """The same, in a region that may have gained an equation."""

    def prove(region: Region, prop: Term) -> Fact | None:
        return linear(prop, positive(region, _subject(prop, strict), strict, depth))

    return eliminating(region, claim(term, strict), prove)


def _cases(region: Region, term: Term) -> list[Term]:
    """Premises under each of which a maximum, a conditional or a power simplifies."""
    for atom in calls(term, "max", "ite", "pow"):
        first, second = atom.args[:2]
        if atom.op != "pow":
            condition = first if atom.op == "ite" else first <= second
            if not (region.holds(condition) or region.holds(~condition)):
                return [condition, ~condition]
            continue
        for part in atom.args:
            if not region.holds(ne(part, 0)) and not region.holds(eq(part, 0)) and region.holds(first >= 0):
                return [eq(part, 0), part > 0, part < 0]
    return []


def _polynomial(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    goal = claim(term, strict)
    if not letters(term):
        return region.ask(goal)
    number, parts = factor(term)
    if sum(parts.values()) == 1:
        return _irreducible(region, term, strict, depth)
    if not calls(term) and (found := region.ask(goal)):
        return found
    first, power = next(iter(parts.items()))
    count = 2 if power > 1 else 1
    piece, rest = first**count, product(number, parts | {first: power - count})
    laws = [instance("product_sign", piece, rest), *([instance("square_sign", first)] if count > 1 else [])]
    signs = region.signs(first) - {0, None}
    if len(signs) == 1:
        sign = signs.pop() or 1
        if known := positive(region, sign * first, True, depth):
            return linear(goal, known, positive(region, sign**count * rest, strict, depth), *laws)
    facts = [region.holds(ne(first, 0))] if strict else []
    for sign in (1, -1) if count == 1 else (1,):
        prove = partial(positive, term=sign * rest, strict=strict, depth=depth)
        if not all(facts):
            return None
        premise = sign * first > 0 if count == 1 else ne(first, 0)
        absent = count == 1 and not region.refutes(~premise)
        facts.append((absent and positive(region, -sign * first, False, depth)) or region.case(premise, prove))
    return linear(goal, *facts, *laws)


def _irreducible(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    goal = claim(term, strict)
    if not any(map(letters, calls(term))):
        return region.ask(goal, effort=6) or _on_pieces(region, term, strict, depth)
    if _is_small(term) and (found := region.ask(goal)):
        return found
    if not any(region.points):  # the search would be blind
        return linear(goal, region.ask(FALSE))
    methods = [_by_exponentiating, _by_calculus, _by_logarithms, _by_tangents, _by_turning_point, _on_pieces]
    if len(polynomial(term)) == 2 or any(size(atom) > 3 for atom in atoms(term) if atom.op == "exp"):
        methods[1:3] = _by_logarithms, _by_calculus
    elif len(letters(term)) == 1:
        methods.append(methods.pop(2))  # logarithms would only make the enclosures wider
    if calls(term, "sin", "cos"):  # their derivatives go round in a circle
        methods.insert(0, methods.pop())
    return next(filter(None, (method(region, term, strict, depth) for method in methods)), None)


def _is_small(term: Term) -> bool:
    """On larger terms with functions in them z3 seldom succeeds, and is slow to fail."""
    degree = max(len(factors) for _, factors in polynomial(term))
    return len(atoms(term)) == 1 or (len(polynomial(term)) <= 10 and degree + len(calls(term)) <= 6)


def _by_exponentiating(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    """A sum of logarithms is the logarithm of a product."""
    if not all(
        len(factors) == 1 and factors[0].op == "log" and -8 <= number <= 8 for number, factors in polynomial(term)
    ):
        return None
    if any(calls(atom.args[0], "exp") for atom in atoms(term)):  # or logarithms would be taken again
        return linear(claim(term, strict), instance("exp_sign", term), _algebraic(region, exp(term) - 1, strict))
    return linear(claim(term, strict), instance("exp_sign", term), positive(region, exp(term) - 1, strict, depth + 1))


def _algebraic(region: Region, term: Term, strict: bool) -> Fact | None:
    simple = simplify(region, term)
    fraction = cleared(region, simple.prop.args[1])
    return linear(claim(term, strict), region.ask(claim(fraction.numerator, strict)), simple, *fraction.links)


def _by_logarithms(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    """Compare a * exp(u) with b through their logarithms."""
    for atom in atoms(term):
        parts = powers(term, atom)
        if atom.op != "exp" or not letters(atom) or len(parts) != 2 or 0 not in parts:
            continue
        rest, scale = parts.values()
        if (signs := region.signs(scale)) not in ({1}, {-1}):
            continue
        sign = signs.pop() or 1
        leading, other = sign * (term - rest), -sign * rest
        if not (known := positive(region, leading, True, depth + 1)):
            return None

        def compare(inner: Region, leading: Term = leading, other: Term = other, sign: int = sign) -> Fact | None:
            order = inner.apply("log_order", leading, other)
            found = order and positive(inner, sign * (log(leading) - log(other)), strict, depth + 1)
            return linear(claim(term, strict), order, found)

        region.remember(known)
        if known_too := positive(region, other, True, depth + 1):
            region.remember(known_too)
            return compare(region)
        return linear(claim(term, strict), known, region.case(other > 0, compare)) if sign > 0 else None
    return None


def _forms(region: Region, term: Term, x: Term) -> Iterator[Term]:
    """Positive divisors of the term, after which a derivative may lose an atom."""
    yield ONE
    for atom in atoms(term):
        if x not in nodes(atom):
            continue
        parts = powers(term, atom)
        if atom.op == "exp":
            yield atom ** max(parts)
        elif (atom == x or atom.op == "log") and x in letters(leading := parts[max(parts)]):
            simple = not calls(leading, "log", *(TRANSCENDENTAL if atom != x else ()))
            yield from (sign * leading for sign in (1, -1) if simple and region.signs(leading) == {sign})


def _hardness(rate: Term, x: Term) -> tuple[int, ...]:
    def outside(term: Term) -> bool:
        return term == x or (term.op not in TRANSCENDENTAL and x in nodes(term) and any(map(outside, term.args)))

    live = [call for call in calls(rate) if x in nodes(call)]
    return len(live) + outside(rate) if live else 0, len(calls(rate)), size(rate)


def _by_calculus(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    def deeper(inner: Region, value: Term, strict: bool) -> Fact | None:
        return positive(inner, value, strict, depth + 1)

    options: list[tuple[tuple[int, ...], int, Term, Term, Term]] = []
    for x in letters(term):
        for divisor in dict.fromkeys(map(normal, _forms(region, term, x))):
            form = _quotient(region, term, divisor)
            options.append((_hardness(slope(form, x), x), len(options), x, divisor, form))
    before, tried = region.work.left, 0
    for methods in ((by_slope, _from_infinity), (by_concavity,)):
        for *_, x, divisor, form in sorted(options):
            if found := next(filter(None, (method(region, form, x, strict, deeper) for method in methods)), None):
                sign = positive(region, divisor, True, depth + 1)
                same = equal(region, divisor * form, term)
                return linear(claim(term, strict), found, sign, same, instance("product_sign", divisor, form))
            tried, before = tried + (before - region.work.left > 4), region.work.left
            if tried == _MOST_FORMS:
                return None
    return None


def _quotient(region: Region, term: Term, divisor: Term) -> Term:
    """The coefficient of each function is put in lowest terms."""
    if divisor == ONE:
        return term
    groups: dict[Term, Term] = {}
    for number, factors in polynomial(term):
        outer = [atom for atom in factors if atom not in nodes(divisor) and atom.op in TRANSCENDENTAL]
        key = normal(product(Fraction(1), {atom: outer.count(atom) for atom in outer}))
        inner = product(Fraction(number), {atom: factors.count(atom) for atom in factors if atom not in outer})
        groups[key] = groups.get(key, ZERO) + inner
    scale, below = factor(divisor)
    parts = []
    for key, coefficient in groups.items():
        number, above = factor(coefficient)
        parts.append(key * product(number / scale, above | {f: above.get(f, 0) - k for f, k in below.items()}))
    return normal(sum(parts[1:], parts[0]))


def _by_tangents(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    """Give z3 the tangent lines of exp at the exponents that are present, logarithms included."""
    props = [term, *(fact.prop for fact in region.facts)]
    exponents = [call if call.op == "log" else call.args[0] for prop in props for call in calls(prop, "exp", "log")]
    if len(letters(term)) < 2 or depth > 1 or len(exponents := list(dict.fromkeys(exponents))) > 3:
        return None
    tangents = [instance("exp_tangent", *pair) for pair in permutations([ZERO, *exponents], 2)]
    values = [region.apply("exp_log", *u.args) for u in exponents if u.op == "log"]
    return region.ask(claim(term, strict), [*tangents, *filter(None, values), instance("exp_zero")])


def _by_turning_point(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    """Whether a turning point lies within a letter's range may depend on the other letters: take both cases."""
    for x in letters(term) if depth < 2 and len(letters(term)) > 1 else ():
        for turn, end in itertools.product(roots(region, slope(term, x), x), ends(region, x)):
            if {1, -1} <= region.signs(turn - end) and not calls(turn):
                prove = partial(positive, term=term, strict=strict, depth=depth + 1)
                return region.cases(claim(term, strict), [turn <= end, turn > end], prove)
    return None


def _on_pieces(region: Region, term: Term, strict: bool, depth: int) -> Fact | None:
    """Bisect a bounded range; else cut off a piece around a zero, or towards infinity, where the term is monotone."""
    if found := bisect(region, term):
        return linear(claim(term, strict), found)
    if len(letters(term)) != 1 or (cut := _cut(region, term, *letters(term))) is None:
        return None
    (x,) = letters(term)
    prove = partial(positive, term=term, strict=strict, depth=depth + 1)
    return region.cases(claim(term, strict), [x <= cut, x > cut], prove)


def _cut(region: Region, term: Term, x: Term) -> Fraction | None:
    low, high = extent(region, x)
    start = float(low if low is not None else min(high or 0, 0) - 24)
    stop = float(high if high is not None else max(low or 0, 0) + 24)
    grid = [start + (stop - start) * (k + 0.37) / _GRID for k in range(_GRID)]
    places = [Point(0).value(anchor) for anchor in anchors(region, term, x) if not letters(anchor)]
    zeros = [float(p) for p in places if start <= float(p) <= stop and not Point(0).moved(x, p).sign(term)]
    rates = [(place, Point(0).moved(x, place).sign(slope(term, x))) for place in grid]
    turns = [(a + b) / 2 for (a, s), (b, t) in pairwise(rates) if s != t and not any(a <= z <= b for z in zeros)]
    if not turns:
        wide = low is not None and high is not None and high - low > 1 and calls(term, "sin", "cos")
        return Fraction(round(2 * (start + stop)), 4) if wide and zeros else None
    if low is None or high is None:
        return Fraction(round(turns[-1]) + 1 if high is None else round(turns[0]) - 1)
    zero, turn = min(((z, t) for z in zeros for t in turns), key=lambda pair: abs(pair[0] - pair[1]), default=(0, 0))
    return Fraction((zero + turn) / 2).limit_denominator(int(8 / abs(zero - turn)) + 1) if zeros else None


def _from_infinity(region: Region, term: Term, x: Term, strict: bool, prove: Prover) -> Fact | None:
    """A term that falls to 0 as x grows rises from 0 as a function of 1/x."""
    rate = slope(term, x)
    for point in region.points:
        far = point.moved(x, 2**60)
        if (
            point.sign(rate) != -1
            or not abs(far.value(term)) < 2**-30
            or not all(far.truth(f.prop) for f in region.facts)
        ):
            return None
    return region.holds(x > 0) and changing(region, term, strict, x, (1 / x, lambda z: 1 / z), prove)


def _by_substitution(region: Region, term: Term, strict: bool) -> Fact | None:
    """A new variable for a root or a logarithm, which may have no derivative at an end of the range."""
    if not calls(term):
        return None
    simple = simplify(region, term)
    value = simple.prop.args[1]
    for atom in [*calls(value, "sqrt"), *calls(value, "log")][:2]:
        for x in letters(atom):
            if (line := linear_in(atom.args[0], x)) and not letters(line[0]):

                def old(z: Term, line: tuple[Term, Term] = line, root: bool = atom.op == "sqrt") -> Term:
                    return ((z * z if root else exp(z)) - line[1]) / line[0]

                if found := changing(region, value, strict, x, (atom, old), partial(positive, depth=2)):
                    return linear(claim(term, strict), found, simple)
    return None


def changing(
    region: Region, term: Term, strict: bool, x: Term, change: tuple[Term, Callable[[Term], Term]], prove: Prover
) -> Fact | None:
    """Change the variable: `change` is the new one in terms of x, and x in terms of it."""

    def finish(inner: Region, prop: Term) -> Fact | None:
        return linear(prop, prove(simplified(inner), _subject(prop, strict), strict))

    def start(inner: Region, z: Var) -> Fact | None:
        if not (inverse := inner.ask(eq(x, change[1](z)))):
            return None
        signs = filter(None, [inner.holds(z > 0) or inner.holds(z >= 0)])
        return eliminating(inner.bounded_by([inverse, *signs, *region.facts]), claim(term, strict), finish)

    return region.naming(change[0], start)


def _subject(prop: Term, strict: bool) -> Term:
    """The term that a comparison claims to be positive, or not negative."""
    if not (prop := normal(prop)).args:
        return Num(1 if prop == TRUE else -1)
    return prop.args[0].args[0] if strict else -prop.args[0]
