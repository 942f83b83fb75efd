"""What one subterm may have been meant to be. `edits` tries each of these at every place in a claim."""

from __future__ import annotations

from collections.abc import Iterator

from derive.terms import build as b
from derive.terms.functions import sqrt
from derive.terms.rewriting import with_argument
from derive.terms.sorts import INT, REAL, is_number
from derive.terms.term import App, Named, Num, Op, Term, Var, rebuild
from derive.theory import matrices as m

REVERSED = {"le": "ge", "ge": "le", "lt": "ge", "gt": "le"}
SIGNS = {"le": "≤", "ge": "≥", "lt": "<", "gt": ">", "eq": "="}
_WRAPPERS = ("sign", "abs", "sqrt", "log", "exp")
_SQUARED = ("norm", "expect", "add", "sub", "abs", "sin", "cos", "tanh", "cosh", "sinh", "log")
_RECURRENT = ("gamma", "digamma", "factorial", "binomial")


def summands(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op not in ("add", "sub"):
        yield sign, term
    for k, arg in enumerate(term.args if term.op in ("add", "sub") else ()):
        yield from summands(arg, -sign if term.op == "sub" and k else sign)


def signs(term: Term) -> Iterator[Term]:
    if term.op == "sub":
        yield from (term.args[0] + term.args[1], term.args[1] - term.args[0])
    elif term.op == "add":
        yield from (b.add(*term.args[:k], *term.args[k + 1 :]) - arg for k, arg in reversed([*enumerate(term.args)]))
    elif term.op == "neg":
        yield term.args[0]
    elif term.op == "mul" and isinstance(term.args[0], Num) and term.args[0].value < 0:
        yield with_argument(term, 0, Num(-term.args[0].value))
    elif term.op == "exp" and term.args[0].op != "neg":
        yield with_argument(term, 0, -term.args[0])


def numbers(term: Term) -> Iterator[Term]:
    for k, arg in enumerate(term.args if term.op in ("mul", "div", "add", "sub") else ()):
        if isinstance(arg, Num):
            for value in dict.fromkeys((arg.value / 2, 2 * arg.value, arg.value - 1, arg.value + 1)):
                if value == 1 and (term.op == "mul" or (term.op == "div" and k)):
                    yield b.mul(*term.args[:k], *term.args[k + 1 :])
                elif not value and (term.op == "add" or (term.op == "sub" and k)):
                    yield b.add(*term.args[:k], *term.args[k + 1 :])
                elif value and (term.op != "div" or value.denominator == 1 or arg.value.denominator > 1):
                    yield with_argument(term, k, Num(value))


def renumbered(numerals: list[Num], term: Term) -> Iterator[Term]:
    for k, arg in enumerate(term.args if term.op else ()):
        if isinstance(arg, Num):
            yield from (with_argument(term, k, x) for x in numerals if x.value and x.sort == arg.sort)


def doubled(term: Term) -> Iterator[Term]:
    for k, arg in enumerate(term.args if term.op in ("div", "add", "sub") else ()):
        if not isinstance(arg, Num) and not _has_factor(arg):
            yield with_argument(term, k, 2 * arg)


def halved(term: Term) -> Iterator[Term]:
    """A term that has lost its 1/2."""
    for k, arg in enumerate(term.args if term.op in ("add", "sub") else ()):
        if arg.sort == REAL and arg.op not in ("add", "sub") and not isinstance(arg, Num) and not _has_factor(arg):
            yield with_argument(term, k, arg / 2)


def _has_factor(term: Term) -> bool:
    """Whether it has a numeral that can be doubled or halved in place."""
    if term.op == "div":
        return isinstance(bottom := term.args[1], Num) and bottom.value % 2 == 0
    return term.op == "mul" and isinstance(term.args[0], Num)


def powers(term: Term) -> Iterator[Term]:
    if term.op == "pow":
        base, exponent = term.args
        if isinstance(exponent, Num):
            yield from (base if k == 1 else base ** Num(k) for k in (exponent.value - 1, exponent.value + 1))
            if base.op in ("add", "sub"):
                yield with_argument(base, len(base.args) - 1, base.args[-1] ** exponent)
        else:
            yield from (base ** (exponent + 1), base ** (exponent - 1))


def bases(term: Term) -> Iterator[Term]:
    if term.op == "sqrt" or (term.op == "pow" and not isinstance(term.args[0], Num)):
        yield term.args[0]


def squared(term: Term) -> Iterator[Term]:
    if term.op in ("mul", "div", "add", "sub", "eq"):
        for k, arg in enumerate(term.args):
            if is_number(arg.sort) and (isinstance(arg, Var | App | Named) or arg.op in _SQUARED):
                yield with_argument(term, k, arg**2)
    elif term.op in ("sum", "expect") and (function := term.args[-1]).args[0].op not in ("pow", "sum"):
        yield with_argument(term, len(term.args) - 1, rebuild(function, [function.args[0] ** 2]))


def rooted(term: Term) -> Iterator[Term]:
    for k, arg in enumerate(term.args if term.op in ("mul", "add", "sub", "eq", *REVERSED) else ()):
        if arg.sort == REAL and arg.op not in ("sqrt", "neg", "sub") and arg.free and not isinstance(arg, App):
            yield with_argument(term, k, sqrt(arg))


def limits(term: Term) -> Iterator[Term]:
    if term.op in ("sum", "prod", "series"):
        for k in range(1 if term.op == "series" else 2):
            limit = term.args[k]
            steps = (-1, 1, -2) if k else (-1, 1)
            yield from (
                with_argument(term, k, Num(limit.value + n) if isinstance(limit, Num) else _moved(limit, n))
                for n in steps
            )
        if not isinstance(term.args[0], Num):
            yield with_argument(term, 0, b.ONE)


def _moved(term: Term, by: int) -> Term:
    if term.op in ("add", "sub") and len(term.args) == 2 and isinstance(last := term.args[1], Num):
        term, by = term.args[0], by + int(last.value if term.op == "add" else -last.value)
    return term + by if by > 0 else term - -by if by else term


def inversions(term: Term) -> Iterator[Term]:
    if term.op == "div":
        top, bottom = term.args
        yield from (bottom / top, top * bottom)
        for k, factor in enumerate(top.args if top.op == "mul" else ()):
            yield b.mul(*top.args[:k], *top.args[k + 1 :]) / (factor * bottom)


def factors(term: Term) -> Iterator[Term]:
    if term.op == "div":
        yield term.args[0]
    for k, _ in enumerate(term.args if term.op == "mul" else ()):
        yield b.mul(*term.args[:k], *term.args[k + 1 :])


def terms(term: Term) -> Iterator[Term]:
    """A sum less one of its terms."""
    if term.op == "sub" and term.sort == REAL:
        yield term.args[0]
    for k, _ in enumerate(term.args if term.op == "add" and term.sort == REAL else ()):
        yield b.add(*term.args[:k], *term.args[k + 1 :])


def spurious(term: Term) -> Iterator[Term]:
    if term.op == "sum" and not term.args[2].args[0].loose & 1:
        yield term.args[2](1)


def scaled(sizes: list[Var], term: Term) -> Iterator[Term]:
    """A term that was summed n times, or averaged."""
    for k, arg in enumerate(term.args if term.op in ("add", "sub") else ()):
        yield from (with_argument(term, k, value) for n in sizes if arg.sort != INT for value in (n * arg, arg / n))
        yield from (with_argument(term, k, n) for n in sizes if arg == b.ONE and term.sort == REAL)


def mistaken(letters: list[Var], term: Term) -> Iterator[Term]:
    if term in letters:
        yield from (x for x in letters if x != term and x.sort == term.sort)


def unwrapped(term: Term) -> Iterator[Term]:
    if term.op in _WRAPPERS:
        yield term.args[0]
    elif term.op in ("sin", "cos"):
        yield Op("cos" if term.op == "sin" else "sin", term.args)


def constants(term: Term) -> Iterator[Term]:
    """A number on its own, an exponent or a whole summand is doubled or halved."""
    positions = [1] if term.op == "pow" else range(len(term.args)) if term.op in ("add", "sub", "exp", *SIGNS) else []
    for k in positions:
        if isinstance(arg := term.args[k], Num):
            values = dict.fromkeys((2 * arg.value, arg.value / 2, arg.value + 1, arg.value - 1))
            yield from (with_argument(term, k, Num(value)) for value in values if value or term.op in SIGNS)
        elif term.op not in ("pow", *SIGNS):
            yield from (with_argument(term, k, value) for value in (arg / 2, 2 * arg))


def shifted(term: Term) -> Iterator[Term]:
    if isinstance(term, App) and (index := term.args[1]).sort == INT and not isinstance(index, Num):
        yield from (term.args[0](_moved(index, by)) for by in (1, -1))


def arguments(term: Term) -> Iterator[Term]:
    """Γ(a) for Γ(a + 1), and the like."""
    for k, arg in enumerate(term.args if term.op in _RECURRENT else ()):
        yield from (with_argument(term, k, _moved(arg, by)) for by in (1, -1))


def inverted(term: Term) -> Iterator[Term]:
    """A matrix for its inverse, or the other way round."""
    if term.op == "inverse":
        yield term.args[1]
    for k, rows, columns in _matrices(term):
        if rows == columns and term.op != "inverse" and (isinstance(term.args[k], Var) or term.args[k].op == "matmul"):
            yield with_argument(term, k, m.inverse(rows, term.args[k]))


def _matrices(term: Term) -> Iterator[tuple[int, Term, Term]]:
    """The place and the sizes of each operand that is a matrix."""
    if record := m.MATRIX_OPERATORS.get(term.op):
        operands = enumerate(record.operands(term), len(record.sizes))
        yield from ((k, sizes[0], sizes[1]) for k, (_, sizes) in operands if len(sizes) == 2)


def weighted(inverses: list[Term], term: Term) -> Iterator[Term]:
    """A product of matrices that has lost one of these factors."""
    for k, rows, columns in _matrices(term) if term.op in ("matmul", "matvec") else ():
        for each in (each for each in inverses if each.args[0] == columns):
            yield with_argument(term, k, m.matmul(rows, columns, columns, term.args[k], each))
