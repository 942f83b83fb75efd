"""What may be said of an unknown function, such as that it is convex. Each is a definition, so none adds an axiom."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from derive.terms.build import Constructor, between, every, implies
from derive.terms.definitions import define, differentiable, norm, over
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Sort
from derive.terms.term import Term, lam


@dataclass(frozen=True, slots=True)
class Property:
    """Each formula takes the constant first, if there is one, as in "L-Lipschitz"."""

    name: str  # of the operator
    word: str  # in a claim: `f \text{ word}`
    definition: Constructor  # of a function of one number
    spellings: str = ""
    prose: str = ""  # a pattern for the words that say it in a document, with # for the constant
    has_constant: bool = False
    on_vectors: Constructor | None = None  # its meaning for a function on R^d; takes the function, and then d
    # The refuter's curves are broken lines. One has the property just if this holds of each two slopes in a row.
    slopes: Constructor | None = None
    of_parabolas: bool = False  # whether that test is right for a parabola too; if not, none has the property
    has_lemmas: bool = False  # so the prover does not unfold it

    @property
    def phrase(self) -> str:
        words = self.word.replace("-", " ")
        return rf"#2 \text{{ is }} #1\text{{-{words}}}" if self.has_constant else rf"#1 \text{{ is {words}}}"


PROPERTIES: dict[str, Property] = {}


def enter(said: Property) -> Constructor:
    build = define(said.name, said.definition, *[REAL] * said.has_constant, Fun(REAL, REAL), PROP)
    PROPERTIES[said.name] = said
    return build


def _pairs(body: Callable[[Term, Term], Term], sort: Sort = REAL) -> Term:
    return every("x", sort, lambda x: every("y", sort, lambda y: body(x, y)))


def _chords(f: Term, relation: Callable[[Term, Term], Term], sort: Sort = REAL) -> Term:
    """The relation holds between the graph and each of its chords."""

    def at(x: Term, y: Term, t: Term) -> Term:
        point = t * x + (1 - t) * y if sort == REAL else lam("k", INT, lambda k: t * x(k) + (1 - t) * y(k))
        return implies(between(0, t, 1), relation(f(point), t * f(x) + (1 - t) * f(y)))

    return _pairs(lambda x, y: every("t", REAL, lambda t: at(x, y, t)), sort)


lipschitz = enter(
    Property(
        "lipschitz",
        "Lipschitz",
        lambda c, f: _pairs(lambda x, y: abs(f(x) - f(y)) <= c * abs(x - y)),
        "lipschitz",
        prose=r"# ?-?\s?lipschitz(?: continuous)?|lipschitz(?: continuous)? with constant #",
        has_constant=True,
        on_vectors=lambda c, f, d: _pairs(
            lambda x, y: abs(f(x) - f(y)) <= c * norm(d, lam("k", INT, lambda k: x(k) - y(k))), VECTOR
        ),
        slopes=lambda c, s, t: (abs(s) <= c) & (abs(t) <= c),
        has_lemmas=True,
    )
)
convex = enter(
    Property(
        "convex",
        "convex",
        lambda f: _chords(f, Term.__le__),
        prose="(?<!strongly )(?<!strictly )(?<!log-)convex(?! (?:set|comb|hull|dom|sub|cone|conj))",
        on_vectors=lambda f, _: _chords(f, Term.__le__, VECTOR),
        slopes=lambda s, t: s <= t,
        of_parabolas=True,
        has_lemmas=True,
    )
)
concave = enter(
    Property(
        "concave",
        "concave",
        lambda f: convex(over(f, lambda x: -f(x))),
        prose="(?<!strongly )(?<!strictly )(?<!log-)concave",
        on_vectors=lambda f, _: _chords(f, Term.__ge__, VECTOR),
        slopes=lambda s, t: t <= s,
        of_parabolas=True,
    )
)
enter(
    Property(
        "strictly_increasing",
        "strictly-increasing",
        lambda f: _pairs(lambda x, y: implies(x < y, f(x) < f(y))),
        prose="strictly increasing(?! seq)",
    )
)
enter(
    Property(
        "strictly_decreasing",
        "strictly-decreasing",
        lambda f: _pairs(lambda x, y: implies(x < y, f(x) > f(y))),
        prose="strictly decreasing(?! seq)",
    )
)
increasing = enter(
    Property(
        "increasing",
        "increasing",
        lambda f: _pairs(lambda x, y: implies(x <= y, f(x) <= f(y))),
        "nondecreasing non-decreasing",
        prose="(?:monotonically )?(?:non-?decreasing|increasing)(?! seq| order)",
        slopes=lambda s, t: (s >= 0) & (t >= 0),
        has_lemmas=True,
    )
)
enter(
    Property(
        "decreasing",
        "decreasing",
        lambda f: _pairs(lambda x, y: implies(x <= y, f(x) >= f(y))),
        "nonincreasing non-increasing",
        prose="(?:monotonically )?(?:non-?increasing|decreasing)(?! seq| order)",
        slopes=lambda s, t: (s <= 0) & (t <= 0),
    )
)
enter(
    Property(
        "differentiable_everywhere",
        "differentiable",
        lambda f: every("x", REAL, lambda x: differentiable(f, x)),
        prose="differentiable",
    )
)
