"""Guessing antiderivatives, and their like for sums. The kernel checks each guess by differentiating it."""

from __future__ import annotations

from contextlib import suppress

from derive.kernel import normal, polynomial, same
from derive.prover.engine.algebra import tidy
from derive.terms.build import ONE, ZERO, add, mul
from derive.terms.functions import exp, log
from derive.terms.term import Num, Op, Term
from derive.theory.functions import PRIMITIVES

from .rational import factored, product
from .region import Region
from .scalars import calls, letters, linear_in, monomials, nodes, powers, put, size, slope

_LARGEST = 40  # SymPy has no limit on its time


def exponential_parts(term: Term, x: Term) -> dict[Term, Term] | None:
    """The term as a sum of p(x) exp(q(x)), with q at most quadratic: each p by its q."""
    found: dict[Term, Term] = {}
    for number, factors in polynomial(term):
        exponents, rest = [], []
        for atom in factors:
            inner = atom.args[1] if atom.op == "div" else atom
            if inner.op == "exp" and x in nodes(inner):
                exponents.append(inner.args[0] if inner is atom else -inner.args[0])
            else:
                rest.append(atom)
        exponent = normal(add(*exponents))
        found[exponent] = found.get(exponent, ZERO) + mul(number, *rest)
    parts = [part for pair in found.items() for side in pair for part in powers(side, x).values()]
    fits = all(max(powers(exponent, x), default=0) <= 2 for exponent in found)
    return found if fits and not any(x in nodes(part) for part in parts) else None


def by_parts(factor: Term, exponent: Term, x: Term) -> tuple[Term, Term]:
    """An antiderivative of `factor * exp(exponent)`, but for a Gaussian, and the coefficient of that Gaussian."""
    rate, found = slope(exponent, x), add()
    order = max(powers(rate, x), default=-1)
    for degree in range(max(powers(factor, x), default=-1), max(order, 0) - 1, -1):
        leading = powers(factor, x).get(degree, ZERO)
        part = tidy(leading * x ** (degree - order) / (powers(rate, x)[order] if order >= 0 else degree + 1))
        found, factor = found + part, factor - slope(part, x) - part * rate
    return normal(found * exp(exponent) if order >= 0 else found), tidy(
        powers(factor, x).get(0, ZERO)
    ) if order > 0 else ZERO


def antiderivative(region: Region, term: Term, x: Term) -> Term | None:
    if (parts := exponential_parts(term, x)) is not None:
        found = [by_parts(factor, exponent, x) for exponent, factor in parts.items()]
        return add(*(part for part, _ in found)) if all(normal(rest) == ZERO for _, rest in found) else None
    guesses = [_of_power(region, part, x) for part in monomials(term)]
    found_all = [guess for guess in guesses if guess is not None]
    return add(*found_all) if len(found_all) == len(guesses) else _from_sympy(region, term, x, discrete=False)


def _of_power(region: Region, monomial: Term, x: Term) -> Term | None:
    """An antiderivative of a multiple of (a x + b)^c, which its logarithmic derivative gives away."""

    def rate(atom: Term) -> Term:
        if atom.op in ("div", "sqrt"):
            return slope(atom.args[-1], x) / atom.args[-1] / (-1 if atom.op == "div" else 2)
        return slope(atom.args[0], x) if atom.op == "exp" else slope(atom, x) / atom

    if x not in nodes(monomial):
        return monomial * x
    ((_, factors),) = polynomial(monomial)
    number, parts = factored(region, add(*map(rate, factors)))
    live = [part for part in parts if x in nodes(part)]
    if len(live) != 1 or parts.pop(live[0]) != -1 or not (line := linear_in(live[0], x)):
        return None
    power = tidy(product(number, parts) / line[0])
    return _signed(region, monomial * live[0] / line[0] * (log(live[0]) if same(power, -ONE) else 1 / (power + 1)))


def antidifference(region: Region, term: Term, k: Term) -> Term | None:
    """G such that the term is G(k) - G(k + 1)."""
    groups: dict[Term, Term] = {}
    for number, factors in polynomial(term):
        power = normal(mul(*(atom for atom in factors if atom != k and k in nodes(atom))))
        groups[power] = groups.get(power, ZERO) + mul(number, *(a for a in factors if a == k or k not in nodes(a)))
    found = []
    for power, factor in groups.items():
        if (step := ratio(power, k)) is None or step == ONE:
            return _from_sympy(region, term, k, discrete=True)
        for j in range(max(powers(factor, k), default=0) + 1):  # summation by parts
            found.append(factor * power * step**j / (1 - step) ** (j + 1))
            factor = put(factor, k, k + 1) - factor
    return add(*found)


def ratio(term: Term, k: Term) -> Term | None:
    """Of a geometric sequence."""
    if term.op in ("mul", "div"):
        parts = [ratio(arg, k) for arg in term.args]
        found = [part for part in parts if part is not None]
        return normal(Op(term.op, found)) if len(found) == len(parts) else None
    if term.op in ("exp", "pow") and k not in nodes(step := slope(term.args[-1], k)):
        return exp(step) if term.op == "exp" else None if k in nodes(term.args[0]) else term.args[0] ** step
    return None if k in nodes(term) else ONE


def _from_sympy(region: Region, term: Term, x: Term, *, discrete: bool) -> Term | None:
    live = [call for call in calls(term, *PRIMITIVES, "pow", "max", "ite") if x in nodes(call)]
    irregular = any(call.op not in ("exp", "log") for call in live)  # beyond the Risch algorithm
    nested = any(inner in nodes(call.args[0]) for call in live for inner in live)
    if size(term) > (_LARGEST // 2 if irregular else _LARGEST) or (irregular and nested):
        return None
    if any(isinstance(k := call.args[-1], Num) and abs(k.value) > _LARGEST for call in live if call.op == "pow"):
        return None  # it would multiply the power out
    import sympy
    from sympy.concrete.gosper import gosper_term

    from derive.prover.engine.computer_algebra import NoFormula, to_sympy, to_term

    region.work.spend(20)
    names = {
        letter: sympy.Symbol(f"a{k}", **{"positive" if region.signs(letter) == {1} else "real": True})
        for k, letter in enumerate(dict.fromkeys([x, *letters(term)]))
    }
    plain = normal(term)
    if any(x in nodes(call) for call in calls(plain, "max")):
        return None
    with suppress(NoFormula, KeyError, NotImplementedError, sympy.PolynomialError):
        value = to_sympy(plain, names.get)
        if not discrete:
            method = {"manual" if irregular else "risch": True}
            found = sympy.integrate(value, names[x], conds="none", **method)
        elif (multiple := gosper_term(sympy.together(value), names[x])) is not None:
            found = sympy.factor(-multiple * value)
        else:
            return None
        return _signed(region, to_term(found, {symbol: letter for letter, symbol in names.items()}.__getitem__))
    return None


def _signed(region: Region, term: Term) -> Term:
    """SymPy's log(u) means log |u|."""
    for node in nodes(term):
        if node.op == "log" and region.signs(node.args[0]) == {-1}:
            term = put(term, node, Op("log", (-node.args[0],)))
    return term
