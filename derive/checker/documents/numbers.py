"""Symbols that are read as real numbers, though a formula of the text says that they are something else."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from derive.reader import Claim
from derive.reader.prose.names import BRACED, names_in, squeezed
from derive.terms.printing import text
from derive.terms.sorts import INT, REAL
from derive.terms.term import App, Op, Term, Var, spine, subterms
from derive.theory import FUNCTIONS

from .questions import Task

_ARITHMETIC = ("add", "sub", "neg", "mul", "div", "pow", "le", "lt", "ge", "gt")
# An identity in these that holds for real numbers holds for complex ones.
_ANALYTIC: tuple[str, ...] = ("eq", "add", "sub", "neg", "mul", "div", "pow", "sum", "prod", "exp", "pi", "binomial")
_ANALYTIC += tuple(name for name, function in FUNCTIONS.items() if function.is_periodic)
_RELATION = re.compile(r"\\in(?![a-z])|\\subset(?:eq)?|:=|=|:|\\colon")


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    pattern: str  # for what follows the symbol, without spaces and braces
    keeps_identities: bool = False
    has_reals: bool = True  # so that a real counterexample is one


_COMPLEX = Kind(
    "complex",
    r"(?:\\in|(?::|\\colon).*\\(?:to|rightarrow))\\mathbbC|:?=.*(?:e\^|\\exp\(?)[-\d]*(?:\\pi)?(?:\\mathrm)?i(?![-+)]|$)",
    keeps_identities=True,
)
_KINDS = (
    _COMPLEX,
    Kind("a quaternion", r"\\in\\mathbbH$"),
    Kind("in a finite ring", r"\\in(?:\\mathbbF_|\\mathbbZ[_/](?![-+>]|\\ge)|(?:\\mathrm)?GF\()", has_reals=False),
    Kind("infinite", r":?=[-+]?\\infty$|\\in.*(?:\[-\\infty|\\infty\]|\\cup.*\\infty\\$|\\(?:bar|overline)\\mathbbR)"),
    Kind("a set", r"\\subset|:?=\\(?![A-Za-z]).*\\$|:?=\[[^][()]*,[^][(),]*[])]$", has_reals=False),
    Kind("an operator", r":?=\\frac(?:d|\\partial)(?:d|\\partial)\\?[A-Za-z]+$", has_reals=False),
)
_MAP = Kind("a map", r"(?::|\\colon).*\\(?:to|rightarrow)", has_reals=False)
_ARRAYS = Kind("a vector or a matrix", r"(?::|\\colon).*\\(?:to|rightarrow)\\mathbbR\^(?![1+]$)")
_CONVOLUTION = re.compile(r"(?<![\\A-Za-z^_])[fgh]\s*(?:\*|\\ast)\s*[fgh](?![A-Za-z])")


def against_proof(task: Task, claim: Claim, used: Collection[Term]) -> str | None:
    """Why a proof about real numbers, from these hypotheses, is no proof of the link."""
    needed = [each.term for each in claim.stated if each.term in used and any(x.sort != INT for x in each.term.free)]
    is_identity = _is_analytic(claim.goal) and all(each.op == "ne" for each in needed)
    for x, kind in _said(task, claim):
        if not (kind.keeps_identities and is_identity):
            return f"{text(x)} may be {kind.name}, and the proof takes it for a real number"
    for name, said in _statements(task):
        integer = Var(name, INT)
        if (
            re.fullmatch(r"\\in\\mathbbR|\\textreal", said)
            and f"{text(integer)} is taken for an integer" in claim.guessed
        ):
            return f"{text(integer)} is real, and the proof takes it for an integer"
        if re.match(r"\\in.*\\cup\\0\\|\\in\\0\\\\cup", said) and (integer >= 1) in used:
            return f"{text(integer)} may be 0, and the proof takes it for positive"
    return _convolution(task)


def against_counterexample(task: Task, claim: Claim) -> str | None:
    found = (f"{text(x)} may be {kind.name}" for x, kind in _said(task, claim) if not kind.has_reals)
    return next(found, None) or _convolution(task)


def _convolution(task: Task) -> str | None:
    return "* may be a convolution" if _CONVOLUTION.search(task.latex) else None


def _statements(task: Task) -> Iterator[tuple[str, str]]:
    r"""Each name that opens a hypothesis, and the rest: `x, y \in S` gives two."""
    for source in (*task.givens, *task.definitions):
        masked = re.sub(BRACED, lambda group: "_" * len(group[0]), source)
        if sign := _RELATION.search(masked) or re.search(r"\\text(?=_+$)", masked):
            for name in names_in(source[: sign.start()]):
                yield from ((each, squeezed(source[sign.start() :])) for each in {name.text, name.base})


def _said(task: Task, claim: Claim) -> Iterator[tuple[Var, Kind]]:
    parts = list(subterms(claim.goal))
    operands = [arg for part in parts if part.op in _ARITHMETIC for arg in part.args]
    computed = {head for arg in operands if isinstance(head := spine(arg)[0], Var) and arg.sort in (REAL, INT)}
    statements = list(_statements(task))
    for x in sorted(claim.goal.free, key=lambda x: x.name):
        kinds = [*_KINDS] if x in computed else [_COMPLEX]
        kinds += [_MAP] if x in computed and x.sort == REAL else []
        kinds += [_ARRAYS] if _is_multiplied(x, parts) else []
        about = [said for name, said in statements if squeezed(name) == squeezed(x.name)]
        yield from ((x, kind) for kind in kinds if any(re.match(kind.pattern, said) for said in about))
        if x == Var("i", REAL) and not about and not any("i" in squeezed(g).split("=")[0] for g in task.givens):
            yield x, _COMPLEX


def _is_multiplied(function: Var, parts: Iterable[Term]) -> bool:
    """Whether two of its values are multiplied as numbers, and not entry by entry."""

    def is_value(term: Term) -> bool:
        return isinstance(term, App) and spine(term)[0] == function and term.args[1].sort != INT

    return any(part.op == "mul" and sum(map(is_value, part.args)) > 1 for part in parts)


def _is_analytic(goal: Term) -> bool:
    parts = [part for part in subterms(goal) if isinstance(part, Op) and any(x.sort != INT for x in part.free)]
    return all(part.op in _ANALYTIC and (part.op != "pow" or part.args[1].sort == INT) for part in parts)
