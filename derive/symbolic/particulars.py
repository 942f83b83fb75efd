"""The indices and points of a hypothesis that are one value each, and so are not closed over.

Closed over `best` as well, `for_all(h, L(best) <= L(h))` would say that L is constant.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import combinations

from derive.errors import DeriveError
from derive.terms.build import conjuncts
from derive.terms.definitions import space_of
from derive.terms.printing import text
from derive.terms.term import App, Term, Var, strip_names, substitute, subterms

_ORDERS = ("le", "lt", "ge", "gt")
_EXTREMA = ("sup", "inf", "maxof", "minof")
_MARK = re.compile(
    r"""[*+∗⋆†₀\u0300-\u036f] | _\{?0\}?$
    | (\\(wide)?|_\{?)(star|ast|dagger|circ|hat|tilde|bar|overline|check)(?![a-z]) | ^\\?[a-z]+star$""",
    re.VERBOSE,
)


def is_marked(variable: Var) -> bool:
    """It has a star, an accent or the subscript 0. A prime is no mark: z' is mostly just a second z."""
    return _MARK.search(unicodedata.normalize("NFD", variable.name)) is not None


def singled_out(given: Term, dummies: frozenset[Var] = frozenset()) -> Iterator[Var]:
    """The variables that `given` treats as one value. The theorem binds the `dummies` wherever else it has them."""
    given = strip_names(given)
    if quantifiers := [part for part in subterms(given) if part.op in ("forall", "exists")]:
        yield from (v for v in given.free if v not in dummies or any(_is_compared(v, q) for q in quantifiers))
    for part in conjuncts(given):
        if isinstance(part, App) and isinstance(member := part.args[-1], Var):  # h lies in F
            yield member
        elif part.op in ("eq", *_ORDERS):
            for side, other in (part.args, part.args[::-1]):
                yield from (v for v in side.free if other.op in _EXTREMA and _at(other, v) == side)


def _is_compared(variable: Var, quantifier: Term) -> bool:
    """Whether it stands where the quantifier's own variable does, as the g of `for_all(h, L(g) <= L(h))`."""
    if quantifier.op == "exists" or space_of(body := quantifier.args[0]) != variable.sort:
        return quantifier.op == "exists"
    before, after = ({part for part in subterms(each) if isinstance(part, App)} for each in (body, body(variable)))
    return len(after) < len(before)


def require_unambiguous(given: Term, running: Iterable[Var]) -> None:
    """Refuse a hypothesis that is more likely about one value than about all those of the `running` variables."""
    running, plain = list(running), strip_names(given)
    parts = set(subterms(plain))
    extrema = [part for part in parts if part.op in _EXTREMA]
    doubtful = [v for v in running for extremum in extrema if _at(extremum, v) in parts]
    for u, v in combinations(running, 2):
        for part in conjuncts(plain):
            if part.op in _ORDERS and u.sort == v.sort and {u, v} <= part.free:
                doubtful += [u] * (substitute(part.args[0], {u: v, v: u}) == part.args[1])
    if doubtful:
        raise ambiguity(given, doubtful[0])


def ambiguity(given: Term, variable: Var) -> DeriveError:
    return DeriveError(
        f"is the hypothesis {text(given)} about every {text(variable)}, or one? Put each symbol that ranges "
        f"under for_all, and give a single value a marked name, such as {variable.name}^*"
    )


def _at(extremum: Term, variable: Var) -> Term | None:
    """What is maximised or minimised, at `variable`, if it is more than that variable and depends on it."""
    body = extremum.args[-1]
    value = body(variable) if space_of(body) == variable.sort else variable
    return value if value != variable and variable in value.free else None
