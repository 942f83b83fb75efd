"""The search in one shape. Floats propose; only `confirm`, which unrolls the statement anew, accepts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress

from ..evaluate import smt
from ..evaluate.floats import TOLERANCE, Program
from ..evaluate.guesses import Noise
from ..graphs import nodes as n
from ..graphs.algebra import isolate, substitution, walk
from ..graphs.nodes import Node
from ..models.cells import MISMATCH, Shape
from ..questions import Instance, Question, Values, failed_claim, truth
from ..work import Exhausted, OutOfReach, meter
from .constraints import Chart
from .points import LEVELS, Point, Points, to_fraction

Assignment = Mapping[Node, Node]  # a number for each cell that is not determined
_CHECK = 400_000  # the most work that one confirmation may take
_POINT = 1_000_000  # and one score: the work of nested binders multiplies
_FAR = (Fraction(1, 10**40), Fraction(10**40), Fraction(1, 10**500), Fraction(10**500), Fraction(1, 10**3000))
_HOPELESS = -100.0
_ROUGH = 1e-3  # the relative error that an estimate may have
_REPAIRS = 3  # of one point, for each hypothesis that it misses
_TOO_HARD = (OutOfReach, Exhausted, RecursionError)


def confirm(question: Question, shape: Shape, values: Values) -> bool:
    try:
        with n.scratch(), meter.allowing(_CHECK):
            return failed_claim(Instance(question, shape, values)) is not None
    except _TOO_HARD:
        return False


class Scorer:
    """Above `TOLERANCE` where a point seems to be a witness; below -2 where it misses a hypothesis."""

    def __init__(self, cells: Sequence[Node], hypotheses: Node, target: Node) -> None:
        program = Program(cells)
        self._run, cost = program.compile(program.shortfalls(hypotheses), program.margin(target))
        self._cost = cost + 7 + len(cells) // 2
        self._is_too_dear = False
        self._demands, self._shortfalls = n.conjuncts(hypotheses), list[float]()

    @property
    def missed(self) -> list[Node]:
        """The hypotheses that the last point missed."""
        return list(compress(self._demands, self._shortfalls))

    def __call__(self, point: Sequence[float], unit: float = 1e-6) -> float:
        meter.spent += self._cost
        Noise.level, self._shortfalls = 0.0, []
        if self._is_too_dear:
            return _HOPELESS
        outer, meter.limit = meter.limit, meter.spent + _POINT  # `meter.allowing` is too slow for this loop
        try:
            self._shortfalls, margin = self._run(point, unit)
        except (ArithmeticError, ValueError):
            return _HOPELESS
        except Exhausted:
            self._is_too_dear = True
            return _HOPELESS
        finally:
            meter.limit = outer
        shortfall = sum(self._shortfalls)
        score: float = -2 - shortfall / (1 + shortfall) if shortfall else margin
        return score if score == score else _HOPELESS


def seems_false(p: Node) -> bool:
    """Of a statement with no unknowns. Integrals and suprema are only estimated, since enclosing them is slow."""
    if not any(node.bound for node in walk(p)):
        return truth(p) is False
    score = Scorer([], n.TRUE, n.negate(p))([])
    return score == _HOPELESS or score > max(_ROUGH, Noise.level)


class Search:
    def __init__(
        self, question: Question, shape: Shape, literals: Sequence[Fraction], *, other_root: bool = False
    ) -> None:
        self.question, self.shape, before = question, shape, meter.spent
        instance = Instance(question, shape)
        target = n.any_of(instance.failures())
        hypotheses = n.FALSE if target is n.FALSE else instance.hypotheses()
        self.chart = Chart(hypotheses, surely=shape.surely, other_root=other_root)
        self.hypotheses, self.target = self.chart.reduce(hypotheses), self.chart.reduce(target)
        self.futile = n.FALSE in (self.hypotheses, self.target)
        if self.futile:
            return
        self.cells = n.leaves(n.mask_of((self.hypotheses, self.target, *self.chart.determined.values())))
        self.folded = [self.chart.folded(cell) for cell in self.cells]
        fold = substitution(dict(zip(self.cells, self.folded, strict=True)))
        self.raw = n.leaves(n.mask_of(self.folded))
        self.score = Scorer(self.raw, fold(self.hypotheses), fold(self.target))
        self._in_target = fold(self.target).mask
        self.points = Points(self.raw, literals, seed=0)
        self._tried: set[tuple[Node, ...]] = set()
        self._feasible: Point | None = None
        self._bar = TOLERANCE  # the score from which a point is worth checking
        self._start, self._budget = 0, 0.0
        self._checking = 0  # the work spent on candidates that came to nothing
        self.set_up = meter.spent - before

    def values(self, assignment: Assignment) -> Values:
        resolve = substitution(assignment)
        nodes = {**assignment, **{cell: resolve(value) for cell, value in self.chart.determined.items()}}
        return {cell.data: value for cell, value in nodes.items()}

    def confirms(self, assignment: Assignment) -> bool:
        key = tuple(assignment.values())
        if key in self._tried:
            return False
        self._tried.add(key)
        with suppress(*_TOO_HARD):
            return confirm(self.question, self.shape, self.values(assignment))
        return False

    def _unfolded(self, raw: Sequence[float | Node]) -> Assignment:
        numbers = (x if isinstance(x, Node) else n.num(to_fraction(x)) for x in raw)
        unfold = substitution(dict(zip(self.raw, numbers, strict=True)))
        return dict(zip(self.cells, map(unfold, self.folded), strict=True))

    def _try(self, raw: Sequence[float | Node]) -> Assignment | None:
        before = meter.spent
        try:
            assignment = self._unfolded(raw)
            return assignment if self.confirms(assignment) else None
        except _TOO_HARD:
            return None
        finally:
            self._checking += meter.spent - before

    def glance(self, budget: float) -> Assignment | None:
        """Try plain values, for about `budget` units of work."""
        if not self.raw:
            self.futile = True
            return self._try([])
        return self._run(budget, [(self._plain(), 0.3), (self._random(2), 0.5), (self._random(LEVELS), 0.3)])

    def dig(self, budget: float, *, use_solver: bool) -> Assignment | None:
        solver = map(Search._solve, [self] if use_solver else [])
        stages = [
            (self._random(LEVELS), 0.4),
            (solver, 0.0),
            (self._roots(), 0.05),
            (self._climb(), 0.45),
            (self._far(), 0.1),
        ]
        return self._run(budget, stages)

    def _run(self, budget: float, stages: list[tuple[Iterator[Assignment | None], float]]) -> Assignment | None:
        self._start, self._budget, self._checking = meter.spent, budget, 0
        for stage, share in stages:
            if self.futile:
                break
            deadline = meter.spent + budget * share
            with suppress(*_TOO_HARD):
                for found in stage:
                    if found is not None:
                        return found
                    if meter.spent > deadline:
                        break
        return None

    def _consider(self, point: Point, score: float, *, ties: bool) -> Assignment | None:
        """Check a point that seems to be a witness, or that floats cannot judge, as far as the budget allows."""
        if score > -2 and self._feasible is None:
            self._feasible = point
        clear = score > max(self._bar, Noise.level)
        if not (clear or (ties and abs(score) <= max(3 * TOLERANCE, Noise.level))):
            return None
        spent = meter.spent - self._start
        if self._checking > (0.4 * spent + 0.2 * self._budget if clear else 0.15 * spent + 0.02 * self._budget):
            return None
        found = self._try(point)
        if clear and found is None and Noise.level:  # the estimates are rougher here than they claim
            self._bar = min(2 * score, 0.3)
        return found

    def _plain(self) -> Iterator[Assignment | None]:
        is_counted = self.shape.curve is MISMATCH
        for point in self.points.counting(max(self.shape.atoms.values())) if is_counted else self.points.plain(60):
            yield self._consider(point, self.score(point), ties=True)

    def _random(self, levels: int) -> Iterator[Assignment | None]:
        for turn in range(levels**3 * 2 * 3 ** len(self.raw)):
            point = self.points.draw(turn % levels)
            if self._feasible and turn // levels % 2:  # what the claim does not read need be met only once
                point = self._mixed(self._feasible, point, self._in_target)
            score = self.score(point)
            if missed := self.score.missed:
                point, score = self._repaired(point, score, missed, turn % levels)
            yield self._consider(point, score, ties=True)

    def _mixed(self, old: Point, new: Point, mask: int) -> Point:
        return [y if cell.mask & mask else x for cell, x, y in zip(self.raw, old, new, strict=True)]

    def _repaired(self, point: Point, score: float, missed: list[Node], level: int) -> tuple[Point, float]:
        """Draw again some cells of a hypothesis that is missed. Few fresh points meet many hypotheses at once."""
        choice = self.points.random.choice
        for _ in range(_REPAIRS * min(len(missed), 4)):
            if meter.spent - self._start > 3 * self._budget:  # a hypothesis with nested integrals is dear
                break
            mask = choice(missed).mask
            owners = [own for group in self.points.groups if (own := n.mask_of(self.raw[k] for k in group) & mask)]
            moved = self._mixed(point, self.points.draw(level), choice([mask, *owners]))
            if (new := self.score(moved)) > -2:
                return moved, new
            if 0 < len(self.score.missed) <= len(missed):
                point, score, missed = moved, new, self.score.missed
        return point, score

    def _climb(self) -> Iterator[Assignment | None]:
        random = self.points.random
        for attempt in range(min(10 * 3 ** len(self.raw), 10**9)):
            unit = (1e-6, 1.0, 1e-2)[attempt % 3]
            starts = [self.points.draw(random.randrange(1, LEVELS)) for _ in range(6)]
            scores = [self.score(start, unit) for start in starts]
            # A tie is a trap: most inequalities are tight somewhere, and true there.
            best, point = max(
                zip(scores, starts, strict=True), key=lambda pair: -1.5 if abs(pair[0]) < 1e-7 else pair[0]
            )
            step, stalled = 0.5, 0
            for _ in range(150 + 60 * len(self.raw)):
                moved = self.points.move(point, step)
                score = self.score(moved, unit)
                if score >= best and not (abs(score) < 3 * TOLERANCE and best < -1e-6):
                    gained = score - best > 1e-3 * abs(best)
                    best, point, stalled = score, moved, 0 if gained else stalled + 1
                    step = min(step * 1.5, 4.0) if gained else step
                    if score > max(self._bar, Noise.level):
                        yield self._consider(point, score, ties=False)
                        break
                else:
                    step, stalled = max(step * 0.93, 1e-9), stalled + 1
                if stalled > 30 + 3 * len(self.raw):
                    break
                yield None
            yield self._consider(point, self.score(point), ties=True)

    def _roots(self) -> Iterator[Assignment | None]:
        """Failures at one point: solve for a cell so that a divisor, a square or an equation of the claim vanishes."""
        base = self._unfolded(self._feasible or [1.0] * len(self.raw))
        for node in walk(self.target, within=self.target.mask):
            if node.op in ("eq", "le", "abs") or (node.op == "pow" and node.args[1] is n.num(2)):
                edge = node.args[0] - node.args[1] if node.op in n.COMPARISONS else node.args[0]
                for cell in n.leaves(edge.mask) if not edge.mask & ~n.mask_of(self.cells) else ():
                    others = substitution({other: value for other, value in base.items() if other is not cell})
                    if root := isolate(others(edge), cell, n.ZERO):
                        yield {**base, cell: root} if self.confirms({**base, cell: root}) else None

    def _far(self) -> Iterator[Assignment | None]:
        """Values that floats cannot hold: the statement's own constants, and very large and very small ones."""
        base: list[float | Node] = list(self._feasible or [1.0] * len(self.raw))
        constants = [node for node in walk(self.target) if not node.mask and node.op in ("pi", "exp", "log", "sqrt")]
        special = [form for c in constants[:3] for form in (c, c**-1, c / 2, c - 1)]
        towers = [n.apply("exp", n.num(sign * 10**digits)) for digits in (5, 30) for sign in (1, -1)]
        for value in [*special, *(n.num(sign * far) for far in _FAR for sign in (1, -1)), *towers]:
            for group in self.points.groups:
                if not self.raw[group[0]].integer or n.floor(value) is value:
                    yield self._try([value if k == group[0] else x for k, x in enumerate(base)])

    def _solve(self) -> Assignment | None:
        """Ask z3 about a small polynomial instance."""
        problem = n.all_of((self.hypotheses, self.target))
        if len(self.cells) > 8 or sum(1 for _ in walk(problem)) > 120:
            return None
        if not smt.is_algebraic(problem, within=problem.mask):
            return None
        with meter.allowing(_CHECK):
            answer = smt.solve(problem, self.cells)
        if isinstance(answer, list):
            assignment = dict(zip(self.cells, map(n.num, answer), strict=True))
            return assignment if self.confirms(assignment) else None
        self.futile = answer is False
        return None
