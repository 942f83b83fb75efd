"""The arithmetic oracle: z3 on polynomial constraints.

Atoms of the normal form become unknowns. Beyond the ordered field, z3 is told only what `max`, `ite`,
`floor` and 1/x mean, which unknowns are integers, and that equal arguments give equal values.
Every number is a real, so division never rounds. Only the answer `unsat` is believed.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from itertools import combinations
from threading import Lock
from typing import Any

from derive.terms.build import FALSE, TRUE, eq
from derive.terms.sorts import INT, PROP, is_number
from derive.terms.term import App, Num, Term, spine

from .fact import Fact, _infer
from .normal import normal

# z3 counts its work, so a verdict does not depend on the machine's speed.
_WORK = 30_000
# It settles most questions with products soonest, but at high degrees it can stall without counting.
_NLSAT = "(check-sat-using (then (! simplify :elim_and true) tseitin-cnf-core nlsat))"
_DEGREE = 10
_CROWD = 30  # with more unknowns, a solver that gave up without the products is not shown them
_lock = Lock()  # there is one solver, and a core must belong to the question just asked
# Each question has a scope of its own, which costs a quarter of a reset. It closes the scope before it.
_AFRESH = "(reset)(set-option :produce-unsat-cores true)(push)"


class _Problem:
    """Normal forms in SMT-LIB."""

    def __init__(self) -> None:
        self.names: dict[Term, str] = {}
        self.unknowns: list[Term] = []
        self.products: dict[str, str] = {}
        self.truths: list[str] = []
        self.gaps: list[str] = []  # no integer lies between k and k + 1: z3 misses this, even of its own integers

    def write(self, term: Term) -> str:
        if term not in self.names:
            self.names[term] = self._compound(term) or self._unknown(term)
        return self.names[term]

    def _compound(self, term: Term) -> str | None:
        op, args = term.op, term.args
        if isinstance(term, Num):
            return _numeral(term)
        if op in ("true", "false"):
            return op
        if op == "mul":
            atoms = [self.write(arg) for arg in args if not isinstance(arg, Num)]
            numbers = [self.write(arg) for arg in args if isinstance(arg, Num)]
            if len(atoms) > 1:
                atoms = [self.products.setdefault(" ".join(atoms), f"m{len(self.products)}")]
            return f"(* {' '.join(numbers + atoms)})" if len(numbers + atoms) > 1 else (numbers + atoms)[0]
        if op == "le" and args[0].sort == INT == args[1].sort:
            left, right = map(self.write, args)
            self.gaps.append(f"(or (<= {left} {right}) (>= {left} (+ {right} 1.0)))")
        if op in ("not", "and", "add", "le") or (op == "eq" and is_number(args[0].sort)):
            symbol = {"add": "+", "le": "<=", "eq": "="}.get(op, op)
            return f"({symbol} {' '.join(map(self.write, args))})"
        return None

    def _unknown(self, atom: Term) -> str:
        name = self.names[atom] = f"a{len(self.unknowns)}"
        self.unknowns.append(atom)
        args = [self.write(arg) for arg in atom.args] if atom.op in ("max", "ite", "floor", "div") else []
        if atom.op == "max":
            self.truths += [f"(>= {name} {arg})" for arg in args]
            self.truths.append(f"(or {' '.join(f'(= {name} {arg})' for arg in args)})")
        elif atom.op == "ite":
            self.truths.append(f"(ite {args[0]} (= {name} {args[1]}) (= {name} {args[2]}))")
        elif atom.op == "floor":
            self.truths.append(f"(and (<= {name} {args[0]}) (< {args[0]} (+ {name} 1.0)))")
        elif atom.op == "div":
            top, bottom = args
            undone = self.write(_cancelled(atom))
            self.truths.append(f"(ite (= {bottom} 0.0) (= {name} 0.0) (= {undone} {top}))")
            self.truths.append(f"(=> (> {top} 0.0) (and (= (> {name} 0.0) (> {bottom} 0.0)) ")
            self.truths[-1] += f"(= (< {name} 0.0) (< {bottom} 0.0))))"
        return name

    def add_congruences(self) -> None:
        """Ackermann's reduction: equal arguments give equal values."""
        seen: set[tuple[Term, Term]] = set()
        count = 0
        while count < len(self.unknowns):  # writing an argument can bring in new unknowns
            count = len(self.unknowns)
            heads: dict[object, list[tuple[Term, tuple[Term, ...]]]] = {}
            for atom in self.unknowns:
                head, args = spine(atom) if isinstance(atom, App) else (atom.op, atom.args)
                if args and head not in ("max", "ite", "eq"):
                    heads.setdefault((head, len(args)), []).append((atom, args))
            for group in heads.values():
                for (left, left_args), (right, right_args) in combinations(group, 2):
                    if (left, right) not in seen:
                        seen.add((left, right))
                        self._add_congruence(left, right, list(zip(left_args, right_args, strict=True)))

    def _add_congruence(self, left: Term, right: Term, pairs: list[tuple[Term, Term]]) -> None:
        numbers, others = [], []
        for a, b in pairs:
            if a == b:
                continue
            if is_number(a.sort) and is_number(b.sort):
                numbers.append((a, b))
            elif a.sort == b.sort and (equal := _equality(a, b)) in self.names:
                others.append(self.names[equal])
            else:
                return
        others += [f"(= {self.write(a)} {self.write(b)})" for a, b in numbers]
        self.truths.append(f"(=> (and true {' '.join(others)}) (= {self.names[left]} {self.names[right]}))")

    def script(self, *, linear: bool, integers: bool) -> str:
        lines = []
        for k, atom in enumerate(self.unknowns):
            if atom.sort == INT and integers:
                lines.append(f"(declare-const i{k} Int)(define-fun a{k} () Real (to_real i{k}))")
            else:
                lines.append(f"(declare-const a{k} {'Bool' if atom.sort == PROP else 'Real'})")
        for atoms, name in self.products.items():
            lines.append(f"(declare-const {name} Real)" if linear else f"(define-fun {name} () Real (* {atoms}))")
        lines += [f"(assert {truth})" for truth in self.truths + self.gaps]
        return "\n".join(lines)


@lru_cache(maxsize=10_000)
def _numeral(number: Num) -> str:
    # Python refuses to print an int of more than 4300 digits.
    top, bottom = (f"{Decimal(abs(part)):f}.0" for part in number.value.as_integer_ratio())
    size = top if bottom == "1.0" else f"(/ {top} {bottom})"
    return size if number.value >= 0 else f"(- {size})"


@lru_cache(maxsize=10_000)
def _cancelled(quotient: Term) -> Term:
    return normal(quotient * quotient.args[1])


@lru_cache(maxsize=10_000)
def _equality(left: Term, right: Term) -> Term:
    return normal(eq(left, right))


@cache
def _z3() -> tuple[Any, Any]:
    import z3

    context = z3.Context()
    z3.Z3_eval_smtlib2_string(context.ref(), _AFRESH)
    return z3, context


def _run(script: str) -> list[str]:
    z3, context = _z3()
    try:
        output = z3.Z3_eval_smtlib2_string(context.ref(), script)
    except z3.Z3Exception:
        return ["unknown"]
    return (
        ["unknown"] if "error" in output or not output.strip() else output.replace("(", " ").replace(")", " ").split()
    )


@lru_cache(maxsize=10_000)
def _core(props: tuple[Term, ...], effort: int) -> tuple[int, ...] | str:
    """The positions of some propositions that cannot hold together, or else z3's answer."""
    problem = _Problem()
    formulas = [problem.write(prop) for prop in props]
    problem.add_congruences()
    named = "".join(f"(assert (! {formula} :named f{k}))" for k, formula in enumerate(formulas))
    degree = max((len(atoms.split()) for atoms in problem.products if effort), default=1)
    work, everything = _WORK * max(effort, 1), tuple(range(len(props)))

    def solve(question: str, work: int, *, linear: bool = False, integers: bool = True) -> list[str]:
        script = problem.script(linear=linear, integers=integers)
        return _run(f"(pop)(push)(set-option :rlimit {work}){script}{question}")

    def asserted(positions: Iterable[int]) -> str:
        return "".join(f"(assert {formulas[k]})" for k in positions)

    def core() -> tuple[int, ...]:
        names = _run("(get-unsat-core)")  # an empty core cannot be right
        return everything if "unknown" in names or not names else tuple(sorted(int(name[1:]) for name in names))

    with _lock:
        first = solve(named + _NLSAT, 2 * work) if 1 < degree <= _DEGREE * effort else None
        if first == ["sat"]:
            return "sat"
        suspects = core() if first == ["unsat"] else None
        if (answer := solve(f"{named}(check-sat)", work, linear=True)) == ["unsat"]:
            return core()
        if answer != ["sat"]:
            _run(_AFRESH)  # a solver that was cut short is not asked again
        elif degree == 1:
            return "sat"
        # Of nlsat, neither a core nor reasoning about integers is taken on trust.
        if suspects and solve(asserted(suspects) + _NLSAT, 2 * work, integers=False) == ["unsat"]:
            return suspects
        hopeless = answer != ["sat"] and degree > 1 and len(problem.unknowns) > _CROWD
        if not hopeless and (answer := solve(f"{named}(check-sat-using smt)", work, linear=not effort)) == ["unsat"]:
            return core()
        if answer == ["unknown"] and effort:
            options = f"(reset)(set-option :produce-unsat-cores false)(set-option :rlimit {4 * work})"
            script = problem.script(linear=False, integers=False) + asserted(everything)
            answer = _run(f"{options}{script}(check-sat-using qfnra-nlsat){_AFRESH}")
    return everything if answer == ["unsat"] else answer[0]


def _question(goal: Term, facts: Sequence[Fact]) -> tuple[tuple[Term, ...], list[Fact]]:
    """The facts and the goal's opposite, in normal form, and the fact behind each."""
    target = normal(goal)
    by_prop = {normal(fact.prop): fact for fact in reversed(facts)}
    by_prop.pop(TRUE, None)
    return (*by_prop, ~target), list(by_prop.values())


def arithmetic(goal: Term, facts: Sequence[Fact] = (), effort: int = 1) -> Fact | None:
    """The goal, if it follows from the facts. Effort 0 takes products of unknowns as new unknowns."""
    if (target := normal(goal)) == TRUE:
        return _infer("arithmetic", goal)
    props, premises = _question(goal, facts)
    for prop, premise in zip(props, premises, strict=False):
        if prop in (target, FALSE):
            return _infer("arithmetic", goal, premise)
    if isinstance(core := _core(props, effort), str):
        return None
    return _infer("arithmetic", goal, *(premises[k] for k in core if k < len(premises)))


def forget() -> None:
    """Start z3 anew. It reuses memory even after a reset, so its cores and its work depend on earlier questions."""
    with _lock:
        _z3.cache_clear()
        _core.cache_clear()


def gave_up(goal: Term, facts: Sequence[Fact], effort: int = 1) -> bool:
    """Whether z3 left the question open, so that more effort might settle it."""
    return _core(_question(goal, facts)[0], effort) == "unknown"
