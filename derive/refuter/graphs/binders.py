"""Quantifiers, suprema, sums and integrals as graphs: unrolled or in closed form if possible, else as one node.

The nodes that remain, with their arguments:

    exists                      condition, then the lower and the upper ends of a box that holds all solutions
    sup, bounded                guard, body, then the box
    sum, prod, maxof            body, low, high
    integral, integrable, often body, low, high       (`often`: on a set of positive length)
    series, summable            body, low
    limit, converges            body
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod

from derive.theory.functions import SMOOTH

from ..work import OutOfReach
from . import nodes as n
from .algebra import affine, affine_in, expand, gaps, substitution, walk
from .nodes import ABOVE, BELOW, FALSE, TRUE, ZERO, Node

FOLDS: dict[str, Callable[..., Node]] = {"sum": n.add, "prod": n.mul, "maxof": n.maximum}
_MOST_CASES = 1024
_TAME = ("var", "add", "mul", "abs", "max", "floor", "ite", "sqrt", "and", "or", *SMOOTH)


def _used(xs: Iterable[Node], *nodes: Node) -> list[Node]:
    mask = n.mask_of(nodes)
    return [x for x in xs if x.mask & mask]


def _cases(xs: Sequence[Node]) -> list[Callable[[Node], Node]]:
    """One substitution for each value of the variables that have finitely many."""
    finite = [x for x in xs if x.data is not None]
    if prod(x.data for x in finite) > _MOST_CASES:
        raise OutOfReach
    choices = product(*([n.num(k) for k in range(x.data)] for x in finite))
    return [substitution(dict(zip(finite, values, strict=True))) for values in choices] if finite else []


def _solved(xs: Sequence[Node], guard: Node) -> Callable[[Node], Node] | None:
    """The substitution that removes a real variable which an equation of the guard determines."""
    for part in n.conjuncts(guard):
        for x in reversed(xs) if part.op == "eq" else ():
            line = None if x.integer else affine(part.args[0] - part.args[1], x)
            if line and line[1].op == "num" and line[1] is not ZERO:
                return substitution({x: -line[0] / line[1]})
    return None


def _ball(xs: Sequence[Node], p: Node) -> tuple[Node, Node, Node] | None:
    """If `p` says that the norm of xs is at most a radius: that norm, the radius, and whether there is such a point."""
    if p.op != "le" or p.args[1].mask & n.mask_of(xs) or any(x.integer for x in xs):
        return None
    square = n.add(*(x**2 for x in xs))
    norm, (left, right) = n.apply("sqrt", square), p.args
    if left is not norm and left is not square:
        return None
    return norm, right if left is norm else n.apply("sqrt", right), n.le(ZERO, right)


def box(xs: Sequence[Node], guard: Node) -> tuple[Node, ...]:
    """The lower ends, and then the upper ends, that the guard plainly sets."""
    lows: dict[Node, list[Node]] = {x: [] for x in xs}
    highs: dict[Node, list[Node]] = {x: [] for x in xs}
    for gap, _ in gaps(guard):
        if len(used := _used(xs, gap)) == 1 and (line := affine(gap, used[0])) and line[1].op == "num":
            (lows if line[1].sign else highs)[used[0]] += [-line[0] / line[1]] if line[1] is not ZERO else []
    for part in n.conjuncts(guard):
        closed = n.le(*part.args) if part.op == "lt" else part
        if (used := _used(xs, part)) and (ball := _ball(used, closed)):
            for x in used:
                lows[x].append(-ball[1])
                highs[x].append(ball[1])
    for gap, _ in gaps(guard):  # a simplex: the others can take no less than their lower ends
        used = _used(xs, gap)
        plane = affine_in(gap, used) if len(used) > 1 and all(lows[x] for x in used) else None
        if plane and all(slope.op == "num" and slope.data < 0 for slope in plane[1]):
            room = substitution({x: lows[x][0] for x in used})(gap)
            for x, slope in zip(used, plane[1], strict=True):
                highs[x].append(lows[x][0] - room / slope)
    return (
        *(n.maximum(*lows[x]) if lows[x] else BELOW for x in xs),
        *(n.minimum(*highs[x]) if highs[x] else ABOVE for x in xs),
    )


def exists(variables: Sequence[Node], p: Node) -> Node:
    xs = _used(variables, p)
    if not xs:
        return p
    if p.op == "or":
        return n.any_of(exists(xs, part) for part in p.args)
    if outside := [part for part in n.conjuncts(p) if not _used(xs, part)]:
        return n.all_of((*outside, exists(xs, n.all_of(part for part in p.args if part not in outside))))
    if len(inner := [part for part in n.conjuncts(p) if part.op == "exists"]) == 1:
        rest = [part for part in n.conjuncts(p) if part is not inner[0]]
        if not n.mask_of(inner[0].bound) & p.mask:
            return exists([*xs, *inner[0].bound], n.all_of((*rest, inner[0].args[0])))
    if cases := _cases(xs):
        return n.any_of(exists(xs, case(p)) for case in cases)
    if solve := _solved(xs, p):
        return exists(xs, solve(p))
    if ball := _ball(xs, p):
        return ball[2]
    ruled_out = n.any_of(_by_hoeffding(xs[0], part) for part in n.conjuncts(p) if not _used(xs[1:], part))
    return n.all_of((n.negate(ruled_out), n.make("exists", (p, *box(xs, p)), bound=tuple(xs))))


def _by_hoeffding(x: Node, p: Node) -> Node:
    """If `p` is c exp(a quadratic in x) < Σ m exp(r x): what is enough for it to fail at every x.

    No subdivision shows that, since the range has no end and the two sides often touch at 0.
    """
    bells = [part for part in walk(p.args[0], within=x.mask) if part.op == "exp"] if p.op == "lt" else []
    if len(bells) != 1 or not (terms := expand(p.args[1], x, exponentials=True)) or any(k for _, k in terms):
        return FALSE
    height, powers = n.variable(), expand(bells[0].args[0], x, 2)
    line = affine(substitution({bells[0]: height})(p.args[0]), height)
    if not (line and powers) or line[0] is not ZERO or line[1].mask & x.mask:
        return FALSE
    rates, masses = [rate for rate, _ in terms], list(terms.values())
    total, spread = n.add(*masses), n.maximum(*rates) - n.minimum(*rates)
    # The sum is at most total exp(mean x + spread² x² / 8), which leaves a quadratic that must not be negative.
    c, b, a = (powers.get((ZERO, k), ZERO) for k in range(3))
    a, b, c = a - spread**2 / 8, b - n.add(*map(n.mul, masses, rates)) / total, c + n.apply("log", line[1] / total)
    signs = (n.lt(ZERO, total), n.lt(ZERO, line[1]), *(n.le(ZERO, each) for each in (*masses, a, c)))
    return n.all_of((*signs, n.le(b**2, a * c * 4)))


def forall(variables: Sequence[Node], p: Node) -> Node:
    return n.negate(exists(variables, n.negate(p)))


def supremum(variables: Sequence[Node], guard: Node, body: Node) -> tuple[Node, Node]:
    """Whether the body is bounded above under the guard, and its supremum if there is one."""
    xs = _used(variables, guard, body)
    if guard is FALSE or not _used(xs, body):
        return TRUE, ZERO if guard is FALSE else body
    if cases := _cases(xs):
        parts = [(exists(xs, case(guard)), *supremum(xs, case(guard), case(body))) for case in cases]
        least = n.minimum(*(value for *_, value in parts))
        return n.all_of(part[1] for part in parts), n.maximum(*(n.ite(live, value, least) for live, _, value in parts))
    if solve := _solved(xs, guard):
        return supremum(xs, solve(guard), solve(body))
    if (ball := _ball(xs, guard)) and (value := _over_ball(xs, body, *ball[:2])):
        return TRUE, value
    args = (guard, body, *box(xs, guard))
    return n.make("bounded", args, bound=tuple(xs)), n.make("sup", args, bound=tuple(xs))


def _over_ball(xs: list[Node], body: Node, norm: Node, radius: Node) -> Node | None:
    r = n.variable()
    radial = substitution({norm: r, norm**2: r**2})(body)
    if plane := affine_in(radial, [r, *xs]):  # a + c |x| + v.x is greatest in the direction of v
        along = n.apply("sqrt", n.add(*(slope**2 for slope in plane[1][1:])))
        return plane[0] + radius * n.maximum(plane[1][0] + along, ZERO)
    if body.op == "abs" and (plane := affine_in(body.args[0], xs)):
        return abs(plane[0]) + radius * n.apply("sqrt", n.add(*(slope**2 for slope in plane[1])))
    return None


def over_range(op: str, x: Node, body: Node, low: Node, high: Node) -> Node:
    return n.make(op, (body, low, high), bound=(x,))


def _is_tame(node: Node) -> bool:
    """Whether the operation is bounded wherever its arguments are."""
    if node.op == "pow":
        return node.args[1].op == "num" and node.args[1].data > 0
    return node.op in (*_TAME, *n.COMPARISONS)


def integral(x: Node, body: Node, low: Node = BELOW, high: Node = ABOVE) -> tuple[Node, Node]:
    """Whether the body is integrable from `low` up to `high`, and its integral if it is."""
    if body is ZERO:
        return TRUE, ZERO
    if low is not BELOW and high is not ABOVE and (terms := expand(body, x)) is not None:
        return TRUE, n.add(*(c * (high ** (k + 1) - low ** (k + 1)) / (k + 1) for (_, k), c in terms.items()))
    args = (body, low, high)
    ends: tuple[Node, ...] = (low, high)
    if body.op == "ite" and body.args[2] is ZERO and low is BELOW and high is ABOVE:
        ends = box([x], body.args[0])
    plain = BELOW not in ends and ABOVE not in ends and all(_is_tame(part) for part in walk(body, within=x.mask))
    return TRUE if plain else n.make("integrable", args, bound=(x,)), n.make("integral", args, bound=(x,))


def almost_everywhere(x: Node, p: Node) -> Node:
    if not p.mask & x.mask:
        return p
    if p.op == "and":
        return n.all_of(almost_everywhere(x, part) for part in p.args)
    if p.op == "eq" and (terms := expand(p.args[0] - p.args[1], x)) is not None:
        return n.all_of(n.eq(c, ZERO) for c in terms.values())  # any other polynomial has finitely many roots
    return n.negate(n.make("often", (n.negate(p), BELOW, ABOVE), bound=(x,)))


def series(x: Node, body: Node, low: Node) -> tuple[Node, Node]:
    """Whether the series converges, and its sum if it does."""
    if not body.mask & x.mask:
        return n.eq(body, ZERO), ZERO
    return n.make("summable", (body, low), bound=(x,)), n.make("series", (body, low), bound=(x,))


def limit(x: Node, body: Node) -> tuple[Node, Node]:
    """Whether the sequence converges, and its limit if it does."""
    if not body.mask & x.mask:
        return TRUE, body
    if body.op == "sum" and body.args[2] is x and not n.mask_of(body.args[:2]) & x.mask:
        return series(body.bound[0], *body.args[:2])
    return n.make("converges", (body,), bound=(x,)), n.make("limit", (body,), bound=(x,))
