"""A confirmed model, as a reader wants to see it: the variables that matter, and the value of each side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from derive.enclosures import reals
from derive.enclosures.reals import Real
from derive.report import Assignment, Counterexample, Formula
from derive.terms import build
from derive.terms.functions import FUNCTIONS
from derive.terms.printing import latex, text
from derive.terms.sorts import INT, PROP, REAL, Fun, Measure, Sort, Space, is_number
from derive.terms.term import Named, Num, Op, Term, Var

from . import laws
from . import nodes as n
from .algebra import walk
from .exact import Evaluation
from .models import Cell, Key, Place
from .nodes import Node
from .questions import Instance, is_finiteness, precision

_RELATIONS = ("le", "lt", "ge", "gt", "eq", "ne")
_COUPLINGS = {1: "variables of one law are equal", 2: "variables of one law are equal or mirror images"}


@dataclass(frozen=True, slots=True)
class Witness:
    """A model in which the givens hold, checked in exact or interval arithmetic."""

    values: tuple[Assignment, ...]
    numbers: Mapping[Var, Fraction]  # the variables that are rational numbers, whether they are shown or not
    left: Formula | None = None
    right: Formula | None = None
    exact: bool = True
    undefined: Term | None = None  # the term that has no value
    reason: str | None = None  # and why, such as "division by zero"

    def counterexample(self) -> Counterexample:
        culprit = None if self.undefined is None else _formula(self.undefined)
        return Counterexample(self.values, self.left, self.right, self.exact, culprit)


def _formula(term: Term) -> Formula:
    return Formula(latex(term), text(term))


def _joined(parts: Sequence[Formula], before: str = "", after: str = "") -> Formula:
    return Formula(*(before + ", ".join(getattr(p, form) for p in parts) + after for form in ("latex", "text")))


def _tuple(parts: Sequence[Formula]) -> Formula:
    return parts[0] if len(parts) == 1 else _joined(parts, "(", ")")


def _words(words: str) -> Formula:
    return Formula(rf"\text{{{words}}}", words)


def _rational(value: n.Rational) -> Term:
    """Long runs of zeros are written as a power of ten."""
    if value:
        for scaled, sign in ((Fraction(value), 1), (1 / Fraction(value), -1)):
            exponent = 0
            while scaled.numerator % 10 == 0:
                scaled, exponent = scaled / 10, exponent + 1
            if exponent > 6 and scaled.denominator == 1 and abs(scaled) < 1000:
                power = Num(10) ** (sign * exponent)
                return power if scaled == 1 else Num(scaled**sign) * power
    return Num(value)


def _term(node: Node, names: Mapping[Node, Term]) -> Term | None:
    if node in names or node.op == "num":
        return names[node] if node in names else _rational(node.data)
    args = [term for arg in node.args if (term := _term(arg, names)) is not None]
    if len(args) < len(node.args):
        return None
    if node.op == "add":
        parts = [(c, arg if abs(c) == 1 else Num(abs(c)) * arg) for arg, c in zip(args, node.data[1], strict=True)]
        parts += [(node.data[0], _rational(abs(node.data[0])))] if node.data[0] else []
        (sign, total), *rest = sorted(parts, key=lambda part: part[0] < 0)
        total = total if sign > 0 else -total
        for sign, part in rest:
            total = total + part if sign > 0 else total - part
        return total
    if node.op == "pow" and node.args[1] is n.num(-1):
        return 1 / args[0]
    return Op(node.op, args) if node.op in (*FUNCTIONS, "mul", "pow", "abs", "max", "floor", "pi") else None


def _decimal(x: reals.End, digits: int) -> str:
    return str(arb(x).mid().str(digits, radius=False))


def _power_of_ten(decimal: str) -> str:
    mantissa, _, exponent = decimal.partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa


def _enclosure(value: Real, digits: int) -> Formula:
    """The digits that both ends share, or else the ends, moved outwards by more than their rounding."""
    for count in range(digits, 2, -1) if value.is_bounded else ():
        if (shared := _decimal(value.lo, count)) == _decimal(value.hi, count):
            return Formula(rf"\approx {_power_of_ten(shared)}", f"≈ {shared}")
    wider = value * Real(Real.of(Fraction(999, 1000)).lo, Real.of(Fraction(1001, 1000)).hi)
    low, high = (_decimal(end, 4) if reals.is_finite(end) else None for end in (wider.lo, wider.hi))
    if low and high:
        return Formula(rf"\in [{_power_of_ten(low)}, {_power_of_ten(high)}]", f"∈ [{low}, {high}]")
    if low or high:
        return Formula(
            *(rf"\ge {_power_of_ten(low)}", f"≥ {low}") if low else (rf"\le {_power_of_ten(high or '')}", f"≤ {high}")
        )
    return _words("not computed")


def _number(node: Node, digits: int = 6, longest: int = 40) -> Formula:
    """In closed form if that is short, and in decimals unless it is a short fraction."""
    value = Evaluation().number(node)
    if (rational := value.rational) is not None:
        node = n.num(rational)
    small = all(part.op != "num" or Real.of(part.data).lo.height_bits() < 12_000 for part in walk(node))
    term = _term(node, {}) if small and sum(1 for _ in walk(node)) < 30 else None
    if term is None or len(text(term)) > longest:
        return _enclosure(value, digits)
    closed, decimal = _formula(term), _enclosure(value, digits)
    if rational is not None:
        return closed
    return Formula(f"{closed.latex} {decimal.latex}", f"{closed.text} {decimal.text}")


def _sides(left: Node, right: Node) -> tuple[Formula, Formula]:
    """With enough digits to tell the two apart."""
    a, b = (Evaluation().number(side) for side in (left, right))
    apart = (k for k in range(4, 200) if a.is_bounded and b.is_bounded and _decimal(a.lo, k) != _decimal(b.lo, k))
    digits = next(apart, 4) + 2
    return _number(left, digits, 10 + digits), _number(right, digits, 10 + digits)


class _Display:
    def __init__(self, instance: Instance) -> None:
        self.instance, self.model = instance, instance.model
        self.cells = list(self.model.shown)

    def _value(self, node: Node) -> Formula:
        return _number(node, longest=200)

    def _distribution(self, law: laws.Law) -> Formula:
        points = laws.support(law) if isinstance(law.draw().point, Node) else None
        if points is None:
            draw = law.draw()
            return _tuple([self._value(mass) for source in draw.sources for mass in source.masses])
        masses = [(self._value(p), self._value(mass)) for p in points if (mass := laws.mass(law, p)) is not n.ZERO]
        parts = [Formula(rf"{p.latex} \text{{ w.p. }} {m.latex}", f"{p.text} w.p. {m.text}") for p, m in masses]
        return _joined(parts, "(", ")") if parts else _formula(build.ZERO)

    def assignments(self, x: Var) -> Iterator[Assignment]:
        samples, cells = self.instance.unroller.samples, [cell for cell in self.cells if cell.owner == x]
        if is_number(x.sort):
            yield Assignment(_formula(x), self._value(self.instance.unroller.value(x)))
        elif samples and (x in samples.plan.roles or x == samples.plan.measure):
            for index in sorted({cell.at[:-1] for cell in cells if cell.part == "mass"}):
                if x == samples.plan.measure:
                    yield Assignment(_formula(x), _tuple([self._value(mass) for mass in samples.base()]))
                else:
                    name = x(*index) if index or not samples.plan.roles[x].identical else self._family(x)
                    yield Assignment(_formula(name), self._distribution(samples.own_law(x, index)))
        else:
            yield from self._table(x, cells)

    def _family(self, x: Var) -> Term:
        return x(Var("i", INT)) if isinstance(x.sort, Fun) and x.sort.domain == INT else x

    def _table(self, x: Var, cells: list[Cell]) -> Iterator[Assignment]:
        """One line for each row: the last discrete argument runs along the line."""
        domains: list[Sort] = []
        result = x.sort
        while isinstance(result, Fun):
            domains, result = [*domains, result.domain], result.codomain
        rows: dict[tuple[int, ...], list[int]] = {}
        whole = isinstance(result, Measure) or any(cell.part for cell in cells)
        for index in sorted({cell.at[:-1] if cell.part == "mass" else cell.at for cell in cells}):
            rows.setdefault(index if whole else index[:-1], []).extend(index[-1:])
        column = [(k + 1,) for k in range(len(rows))]
        if domains == [INT, INT] and not whole and list(rows) == column and all(ends == [1] for ends in rows.values()):
            entries = [self._entry(Cell(x, (*row, 1)), result) for row in rows]  # vectors of dimension 1
            yield Assignment(_formula(x if len(rows) > 1 else x(1)), _tuple(entries))
            return
        for row, ends in rows.items():
            if whole:
                yield self._whole(x, domains, row, result)
            elif domains[-1:] == [INT] and (len(ends) == 1 or ends != list(range(1, len(ends) + 1))):
                for end in ends:
                    yield Assignment(_name(x, domains, (*row, end)), self._entry(Cell(x, (*row, end)), result))
            else:
                if domains and isinstance(domains[-1], Space) and domains[-1] not in self.model.structured:
                    ends = list(range(self.model.atoms(domains[-1])))
                entries = [self._entry(Cell(x, (*row, end)), result) for end in ends]
                yield Assignment(_name(x, domains, row), _tuple(entries or [self._entry(Cell(x), result)]))

    def _entry(self, cell: Cell, sort: Sort) -> Formula:
        node = self.model.cell(cell, sort)
        if isinstance(sort, Space):
            return _formula(_atom(sort, node.data))
        return _words(str(Evaluation().truth(n.lt(n.ZERO, node)))) if sort == PROP else self._value(node)

    def _whole(self, x: Var, domains: list[Sort], index: tuple[int, ...], result: Sort) -> Assignment:
        """A measure or a curve."""
        place = Place(x, keys=tuple(Key(n.num(k), k, k) for k in index))
        name = _name(x, domains, index)
        if isinstance(result, Measure):
            law = self.model.value(place, result)
            if isinstance(result.space, Space):
                return Assignment(name, _tuple([self._value(mass) for mass in law.draw().sources[0].masses]))
            return Assignment(name, self._distribution(law))
        count = max(len({cell.part for cell in self.cells if cell.owner == x and "weight" in cell.part}), 1)
        names = {n.variable(): Var("x" if count == 1 else f"x_{k + 1}", REAL) for k in range(count)}
        curve = _term(self.model.value(Place(x, "", place.keys, tuple(names)), REAL), names)
        arguments = _joined([_formula(v) for v in names.values()], "(", ")")
        name = Formula(name.latex + arguments.latex, name.text + arguments.text)
        return Assignment(name, _words("piecewise linear") if curve is None else _formula(curve))

    def points(self, space: Sort) -> Iterator[Assignment]:
        """The atoms of the unknown measures on sequences."""
        rows: dict[int, list[Cell]] = {}
        for cell in sorted((c for c in self.cells if c.owner == space), key=lambda c: c.at):
            rows.setdefault(cell.at[0], []).append(cell)
        for atom, cells in rows.items():
            yield Assignment(_words(f"outcome {atom + 1}"), _tuple([self._value(self.model.cells[c]) for c in cells]))


def _atom(space: Sort, k: int) -> Term:
    name = space.name if isinstance(space, Space) else "z"
    letter = r"\omega" if "Omega" in name else next((c.lower() for c in name.rpartition("{")[2] if c.isalpha()), "z")
    return Var(f"{letter}_{{{k + 1}}}", space)


def _name(x: Var, domains: list[Sort], index: tuple[int, ...]) -> Formula:
    term: Term = x
    position = 0
    while position < len(index) and domains[position : position + 1] == [INT]:
        term, position = term(index[position]), position + 1
    name, rest = _formula(term), [sort for sort in domains[position:] if sort != REAL]
    arguments = []
    for k, value in enumerate(index[position:]):
        sort = rest[min(k, len(rest) - 1)] if rest else INT
        sort = sort.codomain if isinstance(sort, Fun) else sort
        arguments.append(_formula(Num(value) if sort == INT else _atom(sort, value)))
    if not arguments:
        return name
    tail = _joined(arguments + [Formula(r"\cdot", "·")] * (len(rest) > len(arguments)), "(", ")")
    return Formula(name.latex + tail.latex, name.text + tail.text)


def _that_matter(subject: Term, givens: Sequence[Term]) -> list[Var]:
    """The variables of the subject, and those that a given ties to them. Sizes come first."""
    chosen = set(subject.free) or {x for given in givens for x in given.free}
    for given in givens:
        if given.free & subject.free and not is_finiteness(given):
            chosen |= given.free
    return sorted(chosen, key=lambda x: (x.sort != INT, not isinstance(x.sort, Measure), x.name, str(x.sort)))


def describe(instance: Instance, position: int) -> Witness:
    """The witness of an instance in which the claim at `position` fails."""
    question, value = instance.question, instance.unroller.value
    claim, owed = question.claims[position], question.owed[position] if question.owed else None
    while isinstance(claim, Named):
        claim = claim.value
    sides = (
        [value(side) for side in claim.args]
        if not owed and claim.op in _RELATIONS and is_number(claim.args[0].sort)
        else []
    )
    everything = n.all_of((instance.hypotheses(), instance.failures()[position]))
    with precision(96 if any(node.bound for node in walk(*sides)) else 800):
        display = _Display(instance)
        variables = _that_matter(claim, question.stated) if claim.free or question.goal == build.TRUE else []
        values = [assignment for x in variables for assignment in display.assignments(x)]
        spaces = dict.fromkeys(cell.owner for cell in display.cells if isinstance(cell.owner, Fun))
        values += [assignment for space in spaces for assignment in display.points(space)]
        if (coupling := instance.model.shape.coupling) in _COUPLINGS:
            values.append(Assignment(_words("dependence"), _words(_COUPLINGS[coupling])))
        left, right = _sides(*sides) if sides else (None, None)
    scalars = {x: value(x) for term in question.terms for x in sorted(term.free, key=str) if is_number(x.sort)}
    numbers = {x: Fraction(node.data) for x, node in scalars.items() if node.op == "num"}
    return Witness(
        tuple(values), numbers, left, right, everything is n.TRUE, *((owed.culprit, owed.reason) if owed else ())
    )
