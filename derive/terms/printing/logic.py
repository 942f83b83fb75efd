"""Notation for relations, connectives, quantifiers and the predicates that are said in words."""

from __future__ import annotations

from collections.abc import Sequence

from derive.theory import PROPERTIES

from ..build import TRUE, between, conj, conjuncts
from ..definitions import is_probability
from ..sorts import INT, Measure
from ..term import Term, Var
from .layout import Level, Piece
from .printer import Printer, is_membership, notation

_RELATIONS = {"eq": "=", "ne": r"\ne", "le": r"\le", "lt": "<", "ge": r"\ge", "gt": ">", "abs_continuous": r"\ll"}
_PHRASES = {
    "true": r"\text{true}",
    "false": r"\text{false}",
    **{op: said.phrase for op, said in PROPERTIES.items()},
    "is_finite": r"#1 \text{ is finite}",
    "is_probability": r"#1 \text{ is a distribution}",
}


@notation(*_RELATIONS)
def _relation(p: Printer, term: Term) -> Piece:
    left, right = (p.at(arg, Level.SUM) for arg in term.args)
    return Piece(f"{left} {p.fill(_RELATIONS[term.op])} {right}", Level.RELATION)


@notation(*_PHRASES)
def _phrase(p: Printer, term: Term) -> Piece:
    return Piece(p.fill(_PHRASES[term.op], *(p.at(arg, Level.POWER) for arg in term.args)), Level.RELATION)


def _continues(first: Term, second: Term) -> bool:
    one_way = {first.op, second.op} <= {"le", "lt"} or {first.op, second.op} <= {"ge", "gt"}
    return one_way and first.args[1] == second.args[0]


@notation("and")
def _conjunction(p: Printer, term: Term) -> Piece:
    parts = [p.at(term.args[0], Level.AND)]
    for before, arg in zip(term.args, term.args[1:], strict=False):
        if _continues(before, arg):
            parts[-1] += f" {p.fill(_RELATIONS[arg.op])} {p.at(arg.args[1], Level.SUM)}"
        else:
            parts.append(p.at(arg, Level.AND))
    is_chain = len(parts) == 1
    return Piece(p.fill(r" \text{ and } ").join(parts), Level.RELATION if is_chain else Level.AND)


@notation("or")
def _disjunction(p: Printer, term: Term) -> Piece:
    # Words have no agreed precedence, so a conjunction gets parentheses.
    parts = (p.at(arg, Level.OR if arg.op == "or" else Level.RELATION) for arg in term.args)
    return Piece(p.fill(r" \text{ or } ").join(parts), Level.OR)


@notation("not")
def _negation(p: Printer, term: Term) -> Piece:
    return Piece(p.fill(r"\neg") + p.parens(p.at(term.args[0])), Level.RELATION)


@notation("implies")
def _implication(p: Printer, term: Term) -> Piece:
    premise, conclusion = p.at(term.args[0], Level.OR), p.at(term.args[1], Level.IMPLICATION)
    return Piece(p.fill(r"#1 \implies #2", premise, conclusion), Level.IMPLICATION)


def introduces(guard: Term, x: Var) -> bool:
    r"""Whether the guard alone shows which variable it binds, as `1 \le i \le n` and `\|w\| \le B` do."""
    if is_membership(guard):
        return guard.args[1] == x
    if guard.op == "and" and len(guard.args) == 2 and _continues(*guard.args):
        return guard.args[0].args[1] == x
    if guard.op not in _RELATIONS or guard.op == "eq":
        return False
    left = guard.args[0]
    return (left.args[-1] if left.op in ("abs", "norm") else left) == x


def _range(parts: Sequence[Term], x: Var) -> Term | None:
    """The first one or two of these conditions, if they show which variable is bound, and that it is an integer."""
    starts = [conj(*parts[:2])] if x.sort == INT else [conj(*parts[:2]), *parts[:1]]
    return next((start for start in starts if introduces(start, x) and (x.sort != INT or start.op == "and")), None)


def _variable(p: Printer, x: Var) -> str:
    return p.fill(r"#1 \in \mathbb{Z}", p.at(x)) if x.sort == INT else p.at(x)


def ranging(p: Printer, x: Var, guard: Term, link: str) -> str:
    """A bound variable with its condition."""
    parts = conjuncts(guard)
    if isinstance(x.sort, Measure) and is_probability(x) in parts:
        # "distributions Q with ...". Under a supremum, the divergence shows what Q is.
        rest = conj(*(part for part in parts if part != is_probability(x)))
        is_evident = link == ":" and any(part.op == "finite_kl" and x in part.args for part in parts)
        name = p.at(x) if is_evident else p.fill(r"\text{distributions } #1", p.at(x))
        return name if rest == TRUE else p.fill(f"#1 {link} #2", name, p.at(rest, Level.OR))
    if guard == TRUE:
        return _variable(p, x)
    if introduces(guard, x) and (x.sort != INT or guard.op == "and"):
        return p.at(guard)
    if link != ":" and (start := _range(parts, x)) is not None:
        rest = conj(*parts[len(conjuncts(start)) :])
        return p.fill(f"#1 {link} #2", p.at(start), p.at(rest, Level.OR))
    return p.fill(f"#1 {link} #2", _variable(p, x), p.at(guard, Level.OR))


@notation("forall")
def _universal(p: Printer, term: Term) -> Piece:
    ranges: list[str] = []
    guard: Term
    while term.op == "forall":
        p, x = p.bind(term.args[0])
        term, guard = term.args[0](x), TRUE
        if term.op == "implies" and x in term.args[0].free and (introduces(term.args[0], x) or not ranges):
            guard, term = term.args
            while isinstance(x.sort, Measure) and term.op == "implies" and term.args[0].op == "finite_kl":
                guard, term = guard & term.args[0], term.args[1]
        ranges.append(ranging(p, x, guard, r"\text{ with }"))
        if guard != TRUE and not introduces(guard, x):
            break
    body = p.at(term, Level.QUANTIFIER if term.op == "ae" else Level.IMPLICATION)
    return Piece(p.fill(r"#1 \text{ for all } #2", body, p.fill(r",\ ").join(ranges)), Level.QUANTIFIER)


@notation("exists")
def _existential(p: Printer, term: Term) -> Piece:
    p, x = p.bind(term.args[0])
    body = term.args[0](x)
    if is_membership(body) and body.args[1] == x and x not in body.args[0].free:
        return Piece(p.fill(r"#1 \text{ is not empty}", p.at(body.args[0])), Level.RELATION)
    if isinstance(x.sort, Measure) and is_probability(x) in conjuncts(body):
        rest = conj(*(part for part in conjuncts(body) if part != is_probability(x)))
        whole = p.fill(r"\text{there is a distribution } #1", p.at(x))
        return Piece(whole if rest == TRUE else p.fill(r"#1 \text{ with } #2", whole, p.at(rest)), Level.QUANTIFIER)
    name, parts = _variable(p, x), conjuncts(body)
    if x.sort == INT and len(parts) > 2 and (start := _range(parts, x)) is not None:
        low, high = start.args[0].args[0], start.args[1].args[1]
        if start == between(low, x, high) and low.sort == INT == high.sort and x not in low.free | high.free:
            name, body = p.fill(r"#1 \in \{#2, \dots, #3\}", *map(p.at, (x, low, high))), conj(*parts[2:])
    shown = p.at(body, Level.QUANTIFIER if body.op == "exists" else Level.IMPLICATION)
    return Piece(p.fill(r"\exists #1 : #2", name, shown), Level.QUANTIFIER)
