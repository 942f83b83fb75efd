"""The next line of a chain: find a place where a rule fits, rewrite it there, and guess which way the line moves.

To teach it a rule, add to `RULES` a function from a subterm to what it may become.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from derive.errors import DeriveError
from derive.terms import build
from derive.terms.definitions import expect, kl, norm, over, var
from derive.terms.functions import exp, log, sqrt
from derive.terms.printing import text
from derive.terms.rewriting import open_binder, with_argument
from derive.terms.sorts import REAL, is_number
from derive.terms.term import App, Lam, Named, Num, Op, Term, Var, abstract, variable_for
from derive.theory.functions import FUNCTIONS

from .expansion import expanded

UP, EQUAL, DOWN = 1, 0, -1


@dataclass(frozen=True, slots=True)
class Setting:
    givens: Sequence[Term]
    prior: Term | None = None
    scale: Term | None = None


@dataclass(frozen=True, slots=True)
class Move:
    result: Term
    direction: int
    is_last_resort: bool = False  # it fits nearly anywhere, so it is seldom what was meant


@dataclass(frozen=True, slots=True)
class Rule:
    title: str
    moves: Callable[[Term, Setting], Iterator[Move]]
    fits: str
    needs: str
    options: tuple[str, ...] = ()


def _unnamed(term: Term) -> Term:
    return _unnamed(term.value) if isinstance(term, Named) else term


def _square(term: Term) -> Term:
    return term.args[0] if term.op == "sqrt" else (term.args[0] if term.op == "abs" else term) ** 2


def _curves(term: Term, setting: Setting) -> Iterator[tuple[int, int]]:
    """For each argument in which the head is convex (1) or concave (-1): its position, and that sign."""
    if term.op in FUNCTIONS and FUNCTIONS[term.op].curvature:
        yield 0, 1 if FUNCTIONS[term.op].curvature == "convex" else -1
    elif term.op == "abs":
        yield 0, 1
    elif term.op == "pow":
        if (power := _number(term.args[1])) is None:
            yield from ((0, 1), (0, -1))
        else:
            yield 0, -1 if 0 < power < 1 else 1
    elif term.op == "div":
        yield 1, 1
    elif term.op in ("max", "min"):
        yield from ((k, 1 if term.op == "max" else -1) for k in range(len(term.args)))
    elif isinstance(term, App):
        for given in build.conjuncts(build.conj(*setting.givens)):
            if given.op in ("convex", "concave") and given.args[0] == term.args[0]:
                yield 1, 1 if given.op == "convex" else -1


def _number(term: Term) -> Fraction | None:
    if term.op == "div" and (top := _number(term.args[0])) and (bottom := _number(term.args[1])):
        return top / bottom
    return term.value if isinstance(term, Num) else None


def _mean(term: Term) -> tuple[Var, Term, Callable[[Term], Term]] | None:
    """As `open_binder`, for an expectation or for the average of n terms."""
    if term.op == "expect":
        return open_binder(term)
    for k, total in enumerate(term.args if term.op in ("mul", "div") else ()):
        count = total.args[1] if total.op == "sum" and total.args[0] == build.ONE else None
        if count is not None and term in (total / count, (1 / count) * total):
            x, body, close = open_binder(total)
            return x, body, lambda new: with_argument(term, k, close(new))  # noqa: B023
    return None


def _affine(term: Term) -> tuple[Var, Term, Callable[[Term], Term]] | None:
    """As `_mean`, for an affine function of one mean: 2 E[X] + 1 is read as E[2X + 1]."""
    if found := _mean(term := _unnamed(term)):
        return found
    linear = term.args if term.op in ("add", "sub", "neg", "mul") else term.args[: term.op == "div"]
    means = [(k, found) for k, arg in enumerate(linear) if (found := _affine(arg))]
    if len(means) != 1:
        return None
    [(k, (x, body, close))] = means
    return None if x in term.free else (x, with_argument(term, k, body), close)


def _jensen(term: Term, setting: Setting) -> Iterator[Move]:
    for k, sign in _curves(term, setting):
        if (inner := _affine(term.args[k])) and inner[0] not in term.free:
            _, body, close = inner
            yield Move(close(with_argument(term, k, body)), sign)
    if outer := _mean(term):
        x, written, close = outer
        body = _unnamed(written)
        for k, sign in _curves(body, setting):
            if x in body.args[k].free and x not in with_argument(body, k, build.ONE).free:
                yield Move(with_argument(body, k, close(body.args[k])), -sign)
        if written.op != "sqrt":
            squared = _under_means(written, _square)
            yield Move(sqrt(close(squared)), UP, is_last_resort=body.op not in ("norm", "abs"))


def _under_means(term: Term, change: Callable[[Term], Term]) -> Term:
    if term.op != "expect":
        return change(term)
    _, body, close = open_binder(term)
    return close(_under_means(body, change))


def _squares(term: Term) -> tuple[Term, Term] | None:
    """Two numbers whose product is at least the square of `term`."""
    if term.op == "dot":
        return norm(term.args[0], term.args[1]) ** 2, norm(term.args[0], term.args[2]) ** 2
    if term.op == "cov":
        return var(term.args[0], term.args[1]), var(term.args[0], term.args[2])
    if term.op not in ("sum", "expect", "integral"):
        return None
    x, body, close = open_binder(term)
    body = body.args[0] if body.op == "abs" else body
    if body.op == "mul" and len(varying := [k for k, factor in enumerate(body.args) if x in factor.free]) > 1:
        cut = varying[0] + 1
        return close(_square(build.mul(*body.args[:cut]))), close(_square(build.mul(*body.args[cut:])))
    if term.op == "sum":
        low, high = term.args[:2]
        return high if low == build.ONE else high - low + 1, close(_square(body))
    return None


def _root(term: Term) -> Term:
    return term.args[0] if term.op == "pow" and term.args[0].op == "norm" else sqrt(term)


def _cauchy_schwarz(term: Term, _: Setting) -> Iterator[Move]:
    is_square = term.op == "pow" and term.args[1] == Num(2)
    core = _unnamed(term.args[0]) if is_square else term
    core = _unnamed(core.args[0]) if core.op == "abs" else core
    if found := _squares(core):
        first, second = found
        weak = core.op == "sum" and first.op != "sum"
        yield Move(first * second if is_square else _root(first) * _root(second), UP, weak)
        if core is term:
            yield Move(-(_root(first) * _root(second)), DOWN, is_last_resort=True)


def _markov(term: Term, setting: Setting) -> Iterator[Move]:
    if term.op != "prob":
        return
    x, event, _ = open_binder(term)
    if event.op not in ("le", "lt", "ge", "gt"):
        return
    small, large = event.args if event.op in ("le", "lt") else event.args[::-1]
    is_upper = x in large.free
    size, level = (large, small) if is_upper else (small, large)
    if x in level.free:
        return

    def mean(body: Term) -> Term:
        return expect(term.args[0], abstract(x, body, getattr(term.args[1], "hint", None)))

    if (scale := setting.scale) is None:
        yield Move(mean(size) / level, UP) if is_upper else Move(1 - mean(size) / level, DOWN)
    elif is_upper:
        yield Move(exp(-(scale * level)) * mean(exp(scale * size)), UP)
    else:
        yield Move(exp(scale * level) * mean(exp(-(scale * size))), UP)


def _change_of_measure(term: Term, setting: Setting) -> Iterator[Move]:
    if term.op != "expect":
        return
    law, f = term.args
    stated = (given.args[0] for given in setting.givens if given.op == "is_probability")
    others = [p for p in dict.fromkeys(stated if setting.prior is None else [setting.prior]) if p.sort == law.sort]
    if len(others := [p for p in others if p != law]) > 1:
        raise DeriveError(f"say which distribution is the prior: {' or '.join(map(text, others))}")
    for prior in others:
        scale = setting.scale
        moment = expect(prior, over(f, lambda x: exp(f(x) if scale is None else scale * f(x))))  # noqa: B023
        bound = kl(law, prior) + log(moment)
        yield Move(bound if scale is None else bound / scale, UP)


def _expand(term: Term, _: Setting) -> Iterator[Move]:
    if (found := expanded(term)) != term:
        yield Move(found, EQUAL)


RULES = {
    "jensen": Rule(
        "Jensen's inequality",
        _jensen,
        "an expectation, or the average of n terms",
        "a function that is convex or concave wherever its argument lies, and finite means",
    ),
    "cauchy_schwarz": Rule(
        "the Cauchy-Schwarz inequality",
        _cauchy_schwarz,
        "an inner product, a covariance, a finite sum, or the mean of a product",
        "finite second moments",
    ),
    "markov": Rule(
        "Markov's inequality",
        _markov,
        "the probability that a random quantity lies beyond a fixed level",
        "a quantity that is at least 0 and a level above 0, or else a scale above 0, and a finite mean",
        ("scale",),
    ),
    "change_of_measure": Rule(
        "the change of measure",
        _change_of_measure,
        "an expectation, and another distribution on the same space",
        "a finite divergence, a finite exponential moment, and a scale above 0",
        ("prior", "scale"),
    ),
    "expand": Rule("expansion", _expand, "something to multiply out", "every part to be finite"),
}

# A place: the subterm, how the line moves when it grows (a guess, unless it is sure), and how to put another there.
Place = tuple[Term, int, bool, Callable[[Term], Term]]
_RISING = {"add", "max", "min", "sum", "expect", "integral", "sup", "inf", "maxof", "minof", "floor", "ceil"}


def _slope(term: Term, k: int) -> tuple[int, bool]:
    """Whether the term rises (1) or falls (-1) with its k-th argument, and whether that is sure or a guess."""
    if term.op == "neg" or (term.op, k) == ("sub", 1):
        return -1, True
    if term.op in _RISING | {"sub"} or (term.op in FUNCTIONS and FUNCTIONS[term.op].increasing):
        return 1, True
    negatives = sum(x.op == "neg" or (isinstance(x, Num) and x.value < 0) for j, x in enumerate(term.args) if j != k)
    return (-1) ** (negatives + ((term.op, k) == ("div", 1))), False


def _places(term: Term, taken: frozenset[Var]) -> Iterator[Place]:
    """From the outside in, and from left to right."""
    if isinstance(term, Named):
        yield from _places(term.value, taken)
    elif isinstance(term, Lam):
        x = variable_for(term, taken)
        for part, slope, sure, put in _places(term(x), taken | {x}):
            yield part, slope, sure, _within(partial(abstract, x, hint=term.hint), put)
    elif is_number(term.sort):
        yield term, 1, True, lambda new: new
        binds = any(isinstance(arg, Lam) for arg in term.args)
        for k, arg in enumerate(term.args):
            if (k == len(term.args) - 1 and term.op in _RISING) if binds else arg.sort == REAL:
                outer, certain = _slope(term, k)
                for part, slope, sure, put in _places(arg, taken):
                    yield part, slope * outer, sure and certain, _within(partial(with_argument, term, k), put)


def _within(outer: Callable[[Term], Term], inner: Callable[[Term], Term]) -> Callable[[Term], Term]:
    return lambda new: outer(inner(new))


def next_lines(key: str, line: Term, setting: Setting, direction: int | None, at: int | None) -> list[Term]:
    """Relations from `line` to a next line, to try in order. They all rewrite one place, the `at`-th that fits."""
    rule = RULES[key]
    taken = line.free.union(*(x.free for x in [*setting.givens, setting.prior, setting.scale] if x is not None))
    places = [(line, 1, True, lambda new: new)] if key == "expand" and at is None else _places(line, taken)
    found: list[list[tuple[Move, bool]]] = []
    for part, slope, sure, put in places:
        moves = [replace(m, result=put(m.result), direction=m.direction * slope) for m in rule.moves(part, setting)]
        found += [[(move, sure) for move in moves]] if moves else []
    if not found:
        raise DeriveError(f"{rule.title} does not fit {text(line)}: it takes {rule.fits}")
    if at is not None and not 1 <= at <= len(found):
        raise DeriveError(f"{rule.title} fits {len(found)} place(s) in {text(line)}, so there is no place {at}")
    options = [(move, sure, k) for k, moves in enumerate(found, 1) if at in (None, k) for move, sure in moves]
    options.sort(key=lambda option: (option[0].is_last_resort, option[0].direction == DOWN))
    # A factor may be negative after all, and then the line moves the other way.
    options += [(replace(move, direction=-move.direction), True, k) for move, sure, k in options if not sure]
    options = [option for option in options if direction is None or option[0].direction in (direction, EQUAL)]
    if not options:
        side = "an upper" if direction == UP else "a lower"
        raise DeriveError(f"{rule.title} does not give {side} bound on {text(line)}")
    best, _, place = options[0]
    chosen = [move for move, _, k in options if k == place and move.result == best.result]
    return [Op({UP: "le", EQUAL: "eq", DOWN: "ge"}[move.direction], (line, move.result)) for move in chosen]
