"""Functions of vectors. A vector is a whole sequence, of which a function on R^d may read only the first d entries."""

from __future__ import annotations

from collections.abc import Sequence

from .build import eq, every, implies
from .definitions import vector_eq
from .sorts import INT, VECTOR, Sort
from .term import Term


def reads_coordinates_only(f: Term, parameters: Sequence[Sort | Term], result: Term | None = None) -> Term:
    """Equal vectors give equal values. A parameter or a result that is a vector is given by its dimension."""

    def alike(left: Term, right: Term, rest: Sequence[Sort | Term]) -> Term:
        if not rest:
            return eq(left, right) if result is None else vector_eq(result, left, right)
        first = rest[0]
        if not isinstance(first, Term):
            return every("i" if first == INT else "z", first, lambda z: alike(left(z), right(z), rest[1:]))

        def pair(x: Term) -> Term:
            return every("y", VECTOR, lambda y: implies(vector_eq(first, x, y), alike(left(x), right(y), rest[1:])))

        return every("x", VECTOR, pair)

    return alike(f, f, parameters)
