"""Terms: immutable, sorted trees whose binders cannot capture.

Bound variables are de Bruijn indices, so `==` is equality up to their names. Terms are kept
beta-normal, and eta-short except where an operator binds a variable: there the argument is always
a `Lam`, which remembers the author's name for it. To go under a binder, apply it to a variable.

    >>> x = Var("x", REAL)
    >>> abstract(x, x + 1)(2) == Num(2) + 1
    True
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from operator import is_
from typing import Any, NoReturn
from zlib import crc32

from .operators import OPERATORS, result_sort
from .sorts import INT, REAL, Fun, Sort, SortError, Space, fits, replace_spaces

_set = object.__setattr__
_shapes: dict[tuple[object, ...], int] = {}
_checked: dict[tuple[int, int], Sort] = {}  # by shape and de Bruijn index
_serial = count()
_NO_VARIABLES: frozenset[Var] = frozenset()


class Term:
    """`op` is the operator's name ("" for other nodes), and `args` holds the direct subterms."""

    __slots__ = ("args", "free", "loose", "op", "rank", "shape", "sort")
    op: str
    args: tuple[Term, ...]
    sort: Sort
    free: frozenset[Var]
    loose: int  # bit k is set when de Bruijn index k points outside the term
    shape: int  # the same exactly for equal terms, within one process
    rank: int  # a hash that is the same in every process, so that searches repeat

    def _fill(self, tag: str, op: str, args: tuple[Term, ...], sort: Sort, loose: int = 0) -> None:
        free, shapes, ranks = _NO_VARIABLES, [], []
        for arg in args:
            if not isinstance(arg, Term):
                raise SortError(f"{arg!r} is not a term")
            loose |= arg.loose
            shapes.append(arg.shape)
            ranks.append(arg.rank)
            if not arg.free <= free:
                free = free | arg.free if free else arg.free
        _set(self, "op", op)
        _set(self, "args", args)
        _set(self, "sort", sort)
        _set(self, "free", free)
        _set(self, "loose", loose)
        _set(self, "shape", _shapes.setdefault((tag, *shapes), next(_serial)))
        _set(self, "rank", hash((crc32(tag.encode()), *ranks)))

    def __init_subclass__(cls) -> None:
        if cls.__module__ != __name__:  # the kernel believes `==`, `free` and `sort`
            raise TypeError("there are no other kinds of term")

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("terms are immutable")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.shape == other.shape

    def __hash__(self) -> int:
        return self.rank

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value; write (a <= b) & (b <= c) for a chain")

    def __call__(self, *arguments: Like) -> Term:
        return reduce(_apply, map(as_term, arguments), self)

    def __add__(self, other: Like) -> Term:
        return Op("add", (self, as_term(other)))

    def __radd__(self, other: Like) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Like) -> Term:
        return Op("sub", (self, as_term(other)))

    def __rsub__(self, other: Like) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Like) -> Term:
        return Op("mul", (self, as_term(other)))

    def __rmul__(self, other: Like) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Like) -> Term:
        return Op("div", (self, as_term(other)))

    def __rtruediv__(self, other: Like) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Like) -> Term:
        return Op("pow", (self, as_term(other)))

    def __neg__(self) -> Term:
        return Op("neg", (self,))

    def __abs__(self) -> Term:
        return Op("abs", (self,))

    def __le__(self, other: Like) -> Term:
        return Op("le", (self, as_term(other)))

    def __lt__(self, other: Like) -> Term:
        return Op("lt", (self, as_term(other)))

    def __ge__(self, other: Like) -> Term:
        return Op("ge", (self, as_term(other)))

    def __gt__(self, other: Like) -> Term:
        return Op("gt", (self, as_term(other)))

    def __and__(self, other: Term) -> Term:
        return Op("and", (self, other))

    def __or__(self, other: Term) -> Term:
        return Op("or", (self, other))

    def __invert__(self) -> Term:
        return Op("not", (self,))


Like = Term | int | Fraction
_Test = Callable[[Term, int], object]
_Leaf = Callable[[Any, int], Term]


class Var(Term):
    """A free variable. Its name is LaTeX, such as `\\delta`."""

    __slots__ = ("name",)
    name: str

    def __init__(self, name: str, sort: Sort) -> None:
        self._fill(f"v{name!r}{sort!r}", "", (), sort)
        _set(self, "name", name)
        _set(self, "free", frozenset([self]))

    def __reduce__(self) -> tuple[Any, ...]:
        return Var, (self.name, self.sort)

    def __repr__(self) -> str:
        return self.name


class Bound(Term):
    """A bound variable. Code that opens binders by applying them never meets one."""

    __slots__ = ("index",)
    index: int

    def __init__(self, index: int, sort: Sort) -> None:
        self._fill(f"b{index}{sort!r}", "", (), sort, 1 << index)
        _set(self, "index", index)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bound, (self.index, self.sort)

    def __repr__(self) -> str:
        return f"#{self.index}"


class Num(Term):
    """An exact rational number."""

    __slots__ = ("value",)
    value: Fraction

    def __init__(self, value: int | Fraction) -> None:
        if isinstance(value, bool) or not isinstance(value, int | Fraction):
            raise SortError(f"{value!r} is not an exact number")
        value = Fraction(value)
        self._fill(f"n{value.numerator:x}/{value.denominator:x}", "", (), INT if value.denominator == 1 else REAL)
        _set(self, "value", value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Num, (self.value,)

    def __repr__(self) -> str:
        return str(self.value)


class Op(Term):
    """An operator of `OPERATORS` with all its arguments."""

    __slots__ = ()

    def __init__(self, op: str, args: Iterable[Term]) -> None:
        if op not in OPERATORS:
            raise SortError(f"unknown operator {op!r}")
        binds, args = OPERATORS[op].binds, tuple(args)
        if binds or Lam in map(type, args):
            args = tuple([_eta_long(a) if k in binds else _eta_short(a) for k, a in enumerate(args)])
        sort = result_sort(op, tuple([a.sort for a in args]))
        if op == "pow" and args[0].sort == INT == args[1].sort and isinstance(args[1], Num) and args[1].value >= 0:
            sort = INT
        self._fill(f"o{op}", op, args, sort)

    def __reduce__(self) -> tuple[Any, ...]:
        return Op, (self.op, self.args)

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.args))})"


class App(Term):
    """An unknown function at an argument. Write `f(x)`, which also reduces a `Lam`."""

    __slots__ = ()

    def __init__(self, function: Term, argument: Term) -> None:
        sort = function.sort
        if isinstance(function, Lam):
            raise SortError("terms are beta-normal: write f(x)")
        if not isinstance(sort, Fun) or not fits(argument.sort, sort.domain):
            raise SortError(f"a term of sort {sort} cannot take an argument of sort {argument.sort}")
        self._fill("a", "", (function, _eta_short(argument)), sort.codomain)

    def __reduce__(self) -> tuple[Any, ...]:
        return App, self.args

    def __repr__(self) -> str:
        return f"{self.args[0]!r}[{self.args[1]!r}]"


class Lam(Term):
    """A function given by its body. Make one with `abstract` or `lam`."""

    __slots__ = ("domain", "hint")
    hint: str
    domain: Sort

    def __init__(self, hint: str, domain: Sort, body: Term) -> None:
        body = _eta_short(body)
        self._fill(f"l{domain!r}", "", (body,), Fun(domain, body.sort))
        _require_sort(body, 0, domain)
        _set(self, "loose", body.loose >> 1)
        _set(self, "hint", hint)
        _set(self, "domain", domain)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lam, (self.hint, self.domain, self.args[0])

    def __repr__(self) -> str:
        return f"({self.hint} => {self.args[0]!r})"


class Named(Term):
    """A definition in use. It means `value`, and prints as `label` with the arguments `shown`.

    The value is a subterm like any other, so a name cannot hide a variable from a binder.
    In the label, `#1`, `#2`, ... stand for the shown arguments.
    """

    __slots__ = ("label", "shown", "value")
    label: str
    value: Term
    shown: tuple[Term, ...]

    def __init__(self, label: str, value: Term, shown: Iterable[Term] = ()) -> None:
        self._fill(f"d{label!r}", "", (_eta_short(value), *map(_eta_short, shown)), value.sort)
        _set(self, "label", label)
        _set(self, "value", self.args[0])
        _set(self, "shown", self.args[1:])

    def __reduce__(self) -> tuple[Any, ...]:
        return Named, (self.label, self.value, self.shown)

    def __repr__(self) -> str:
        return f"<{self.label}>{list(self.shown) or ''}"


def _require_sort(term: Term, index: int, sort: Sort) -> None:
    """Every use of the bound variable `index` has the sort of its binder."""
    known = term.sort if isinstance(term, Bound) else _checked.get((term.shape, index))
    if not term.loose >> index & 1 or known is sort or known == sort:
        return
    if known is not None:
        raise SortError("a bound variable differs in sort from its binder")
    for arg in term.args:
        _require_sort(arg, index + isinstance(term, Lam), sort)
    _checked[term.shape, index] = sort


_number, _bound = lru_cache(maxsize=1024, typed=True)(Num), lru_cache(maxsize=1024, typed=True)(Bound)


def as_term(value: Like) -> Term:
    return value if isinstance(value, Term) else _number(value)


def rebuild(term: Term, args: Iterable[Term]) -> Term:
    """The same node over other subterms."""
    if len(args := tuple(args)) == len(term.args) and all(map(is_, args, term.args)):
        return term
    if isinstance(term, Lam):
        return Lam(term.hint, term.domain, args[0])
    if isinstance(term, App):
        return _apply(*args)
    if isinstance(term, Named):
        return Named(term.label, args[0], args[1:])
    return Op(term.op, args)


def _map_leaves(term: Term, touched: _Test, leaf: _Leaf) -> Term:
    """Replace the leaves that are `touched`; both callbacks get the number of binders above."""
    return _walk(term, 0, touched, leaf, {}) if touched(term, 0) else term


def _walk(node: Term, depth: int, touched: _Test, leaf: _Leaf, done: dict[tuple[int, int], Term]) -> Term:
    if not node.args:
        return leaf(node, depth)
    if (key := (id(node), depth)) not in done:
        inner = depth + isinstance(node, Lam)
        done[key] = rebuild(node, [_walk(a, inner, touched, leaf, done) if touched(a, inner) else a for a in node.args])
    return done[key]


def _is_loose(term: Term, depth: int) -> int:
    return term.loose >> depth


def shift(term: Term, by: int) -> Term:
    """Move a term under `by` more binders, or out of binders that it does not mention."""
    if not (by and term.loose):
        return term
    if by < 0 and term.loose % (1 << -by):
        raise SortError("a bound variable would escape its binder")
    return _map_leaves(term, _is_loose, lambda bound, _: _bound(bound.index + by, bound.sort))


def _apply(function: Term, argument: Term) -> Term:
    if not isinstance(function, Lam):
        return App(function, argument)
    if not fits(argument.sort, function.domain):
        raise SortError(f"a function of {function.domain} cannot take an argument of sort {argument.sort}")

    def leaf(bound: Bound, depth: int) -> Term:
        return _bound(bound.index - 1, bound.sort) if bound.index > depth else shift(argument, depth)

    return _map_leaves(function.args[0], _is_loose, leaf)


def _eta_short(term: Term) -> Term:
    if isinstance(term, Lam) and isinstance(body := term.args[0], App):
        function, argument = body.args
        passes_on = isinstance(argument, Bound) and argument.index == 0 and not function.loose & 1
        if passes_on and isinstance(function.sort, Fun) and function.sort.domain == term.domain:
            return shift(function, -1)
    return term


def _eta_long(term: Term) -> Term:
    if isinstance(term, Lam) or not isinstance(term.sort, Fun):
        return term
    return Lam("i" if (domain := term.sort.domain) == INT else "x", domain, App(shift(term, 1), Bound(0, domain)))


def abstract(variable: Var, body: Like, hint: str | None = None) -> Lam:
    """The function that takes `variable` to `body`."""

    def leaf(node: Term, depth: int) -> Term:
        return _bound(node.index + 1 if isinstance(node, Bound) else depth, node.sort)

    inner = _map_leaves(as_term(body), lambda node, depth: variable in node.free or node.loose >> depth, leaf)
    return Lam(hint or variable.name, variable.sort, inner)


def lam(hint: str, domain: Sort, body: Callable[[Var], Like]) -> Lam:
    """A function from Python's: `lam("i", INT, lambda i: a(i) ** 2)`."""
    variable = Var(f"\0{next(_serial)}", domain)
    return abstract(variable, body(variable), hint)


def substitute(term: Term, values: Mapping[Var, Like]) -> Term:
    """Replace free variables, all at once."""
    terms = {variable: as_term(value) for variable, value in values.items()}
    for variable, value in terms.items():
        if not fits(value.sort, variable.sort):
            raise SortError(f"{variable.name} has sort {variable.sort}, not {value.sort}")
    keys = frozenset(terms)  # a set keeps the hashes of its members
    return _map_leaves(term, lambda node, _: not node.free.isdisjoint(keys), lambda v, depth: shift(terms[v], depth))


def substitute_spaces(term: Term, spaces: Mapping[Space, Sort]) -> Term:
    if isinstance(term, Var):
        return Var(term.name, replace_spaces(term.sort, spaces))
    if isinstance(term, Bound):
        return Bound(term.index, replace_spaces(term.sort, spaces))
    args = [substitute_spaces(arg, spaces) for arg in term.args]
    if isinstance(term, Lam):
        return Lam(term.hint, replace_spaces(term.domain, spaces), args[0])
    return rebuild(term, args)


def fresh(hint: str, sort: Sort, avoid: Iterable[Var]) -> Var:
    """A variable called `hint`, with as many primes as it takes to be new."""
    taken = {variable.name for variable in avoid}
    while hint in taken:
        hint += "'"
    return Var(hint, sort)


def variable_for(function: Term, avoid: Iterable[Var] = ()) -> Var:
    """A new variable to open `function` with, named as its author named it."""
    function = _eta_long(function)
    if not isinstance(function, Lam):
        raise SortError(f"a term of sort {function.sort} binds no variable")
    return fresh(function.hint, function.domain, [*function.free, *avoid])


def subterms(term: Term) -> Iterator[Term]:
    """Every distinct subterm, outermost first. Those under a binder may be `loose`."""
    seen, stack = set(), [term]
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack.extend(reversed(node.args))


def strip_names(term: Term) -> Term:
    """The term with every `Named` replaced by its value."""
    if isinstance(term, Named):
        return strip_names(term.value)
    return rebuild(term, map(strip_names, term.args))


def spine(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """Split `f(a)(b)` into `f` and `(a, b)`."""
    arguments: tuple[Term, ...] = ()
    while isinstance(term, App):
        term, arguments = term.args[0], (term.args[1], *arguments)
    return term, arguments
