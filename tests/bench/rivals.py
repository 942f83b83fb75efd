"""The same work without derive: SymPy and bare z3 on a scalar claim, and bare mpmath on a bound."""

import operator
import signal
import time
from contextlib import suppress
from functools import partial, reduce

import sympy
import z3
from mpmath import mp

from derive.reader import read_claim
from derive.terms.functions import ELEMENTARY
from derive.terms.sorts import INT, is_number
from derive.terms.term import Num, Var, strip_names

LIMIT = 0.5  # seconds; a rival that is stopped is counted as this quick

_SHARED = {name: getattr(operator, name) for name in ("sub", "neg", "le", "lt", "ge", "gt")}
_SHARED |= {name: lambda *args, name=name: reduce(getattr(operator, name), args) for name in ("add", "mul")}
_SYMPY = _SHARED | {name: getattr(sympy, name) for name in (*ELEMENTARY, "cosh", "factorial", "binomial", "floor")}
_SYMPY |= {name: getattr(sympy, name.title()) for name in ("and", "or", "not", "eq", "ne", "abs", "max", "min", "pow")}
_SYMPY |= {"div": operator.truediv, "pi": lambda: sympy.pi}
_Z3 = _SHARED | {"and": z3.And, "or": z3.Or, "not": z3.Not, "eq": operator.eq, "ne": operator.ne}


class _Late(BaseException):
    """SymPy catches `Exception` here and there."""


def _stop(*_):
    raise _Late


def _seconds(work):
    signal.signal(signal.SIGALRM, _stop)
    start = time.perf_counter()
    # SymPy refuses some claims by raising; the time to that answer counts.
    with suppress(_Late, TypeError, ValueError):
        try:
            signal.setitimer(signal.ITIMER_REAL, LIMIT)
            work()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    return time.perf_counter() - start


def _in_sympy(term):
    if isinstance(term, Num):
        return sympy.Rational(term.value)
    if isinstance(term, Var) and is_number(term.sort):
        return sympy.Symbol(term.name, **{"integer" if term.sort == INT else "real": True})
    return _SYMPY[term.op](*map(_in_sympy, term.args))


def _in_z3(term):
    if isinstance(term, Num):
        return z3.RealVal(term.value)
    if isinstance(term, Var):
        return z3.ToReal(z3.Int(term.name)) if term.sort == INT else z3.Real(term.name)
    if (
        term.op in ("pow", "div")
        and isinstance(number := term.args[1], Num)
        and number.sort == INT
        and number.value > 0
    ):
        left = _in_z3(term.args[0])
        return left / int(number.value) if term.op == "div" else z3.Product([left] * int(number.value))
    return _Z3[term.op](*map(_in_z3, term.args))


def _by_z3(goal, givens):
    solver = z3.Solver()
    solver.set(timeout=int(1000 * LIMIT))
    solver.add(z3.Not(goal), *givens)
    start = time.perf_counter()
    solver.check()
    return time.perf_counter() - start


def timers(row):
    """For a scalar claim, a function for each rival that gives its time. None of them is charged for reading it."""
    claim = read_claim(row["claim"], row["given"])
    terms = list(map(strip_names, [claim.goal, *claim.givens]))
    try:
        goal, *givens = map(_in_sympy, terms)
        is_equation = terms[0].op == "eq"
        subject = operator.sub(*map(_in_sympy, terms[0].args)) if is_equation else goal
    except KeyError:
        return {}
    found = {"simplify": partial(_seconds, partial(sympy.simplify, subject))}
    if not is_equation:
        found["ask"] = partial(_seconds, partial(sympy.ask, goal, sympy.And(*givens)))
    with suppress(KeyError):
        goal, *givens = map(_in_z3, terms)
        found["z3"] = partial(_by_z3, goal, givens)
    return found


def pac_bayes_digits(n, digits):
    with mp.workdps(digits + 10):
        return mp.nstr(mp.sqrt((5 + mp.log(mp.mpf(20) * n)) / (2 * (n - 1))), digits, strip_zeros=False)
