"""Facts, and the rules of natural deduction that make them.

A fact says: for all values of the free variables, if every hypothesis holds then so does `prop`.
Only this package makes one. A rule that does not apply raises `KernelError`.

    >>> p = Var("p", PROP)
    >>> discharge(p, assume(p))
    |- implies(p, p)
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NoReturn, final

from derive.terms.sorts import PROP, Sort, Space
from derive.terms.term import Op, Term, Var, abstract, substitute, substitute_spaces

from .normal import same


class KernelError(Exception):
    """A rule was used where it does not apply."""


Source = tuple[str, str]  # "axiom", "lemma" or "cited", and a name


@final
class Fact:
    __slots__ = ("hyps", "parents", "prop", "rule", "sources")
    hyps: frozenset[Term]
    prop: Term
    rule: str
    parents: tuple[Fact, ...]
    sources: frozenset[Source]  # those of this inference alone

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise KernelError("only the kernel's rules make a fact")

    def __init_subclass__(cls) -> NoReturn:
        raise KernelError("only the kernel's rules make a fact")

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise KernelError("a fact cannot be changed")

    __delattr__ = __setattr__

    def __reduce_ex__(self, protocol: Any) -> NoReturn:
        raise KernelError("a fact cannot be copied or stored")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hyps)))} |- {self.prop!r}".lstrip()

    def ancestors(self) -> Iterator[Fact]:
        """This fact and all that it was inferred from."""
        seen, stack = {self}, [self]
        while stack:
            yield (fact := stack.pop())
            for parent in fact.parents:
                if parent not in seen:
                    seen.add(parent)
                    stack.append(parent)

    def _beneath(self, kind: str) -> frozenset[str]:
        return frozenset(name for fact in self.ancestors() for what, name in fact.sources if what == kind)

    @property
    def axioms(self) -> frozenset[str]:
        return self._beneath("axiom")

    @property
    def lemmas(self) -> frozenset[str]:
        return self._beneath("lemma")

    @property
    def cited(self) -> frozenset[str]:
        return self._beneath("cited")


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise KernelError(message)


def _infer(
    rule: str, prop: Term, *parents: Fact, hyps: frozenset[Term] | None = None, sources: Iterable[Source] = ()
) -> Fact:
    """The one place where a fact is made. By default it has all the hypotheses of its parents."""
    _require(all(type(parent) is Fact for parent in parents), "a premise is not a fact")
    _require(isinstance(prop, Term) and prop.sort == PROP and not prop.loose, "not a proposition")
    if hyps is None:
        hyps = parents[0].hyps if len(parents) == 1 else frozenset().union(*(parent.hyps for parent in parents))
    fact = object.__new__(Fact)
    for slot, value in zip(Fact.__slots__, (hyps, parents, prop, rule, frozenset(sources)), strict=True):
        object.__setattr__(fact, slot, value)
    return fact


def _require_general(variables: Iterable[Var], props: Iterable[Term]) -> None:
    variables = frozenset(variables)
    _require(all(type(variable) is Var for variable in variables), "not a variable")
    _require(all(prop.free.isdisjoint(variables) for prop in props), "the variable is not arbitrary")


def assume(prop: Term) -> Fact:
    return _infer("assume", prop, hyps=frozenset([prop]))


def cite(name: str, prop: Term) -> Fact:
    """Take a result on trust. Everything inferred from it lists the name under `cited`."""
    return _infer("cite", prop, sources=[("cited", name)])


def label(name: str, fact: Fact) -> Fact:
    """The same fact, listed under `lemmas` by all that is inferred from it."""
    return _infer("label", fact.prop, fact, sources=[("lemma", name)])


def restate(fact: Fact, prop: Term) -> Fact:
    """Pass to a proposition with the same normal form."""
    _require(same(fact.prop, prop), "the propositions differ")
    return _infer("restate", prop, fact)


def discharge(premise: Term, fact: Fact) -> Fact:
    return _infer("discharge", Op("implies", (premise, fact.prop)), fact, hyps=fact.hyps - {premise})


def modus_ponens(implication: Fact, premise: Fact) -> Fact:
    _require(implication.prop.op == "implies" and same(implication.prop.args[0], premise.prop), "not the premise")
    return _infer("modus ponens", implication.prop.args[1], implication, premise)


def conjoin(first: Fact, second: Fact, *rest: Fact) -> Fact:
    facts = first, second, *rest
    return _infer("conjoin", Op("and", [fact.prop for fact in facts]), *facts)


def separate(fact: Fact) -> list[Fact]:
    _require(fact.prop.op == "and", "not a conjunction")
    return [_infer("separate", part, fact) for part in fact.prop.args]


def generalize(variable: Var, fact: Fact) -> Fact:
    _require_general([variable], fact.hyps)
    return _infer("generalize", Op("forall", [abstract(variable, fact.prop)]), fact)


def specialize(fact: Fact, value: Term) -> Fact:
    _require(fact.prop.op == "forall", "not a universal statement")
    return _infer("specialize", fact.prop.args[0](value), fact)


def exhibit(claim: Term, value: Term, fact: Fact) -> Fact:
    """From p(value), that some x has p(x)."""
    _require(claim.op == "exists" and not value.loose and same(claim.args[0](value), fact.prop), "not a witness")
    return _infer("exhibit", claim, fact)


def choose(existence: Fact, variable: Var, fact: Fact) -> Fact:
    """Some x has p(x), and `fact` follows from p(variable) for an arbitrary variable: so it holds."""
    _require(existence.prop.op == "exists", "not an existential statement")
    predicate = existence.prop.args[0]
    # An integer variable is not an arbitrary real.
    _require(variable.sort == getattr(predicate, "domain", None), "the variable has another sort")
    hyps = fact.hyps - {predicate(variable)}
    _require_general([variable], [existence.prop, fact.prop, *hyps])
    return _infer("choose", fact.prop, existence, fact, hyps=hyps | existence.hyps)


def instantiate(fact: Fact, values: Mapping[Var, Term]) -> Fact:
    """Give values to free variables that no hypothesis mentions."""
    _require_general(values, fact.hyps)
    return _infer("instantiate", substitute(fact.prop, values), fact)


def instantiate_spaces(fact: Fact, spaces: Mapping[Space, Sort]) -> Fact:
    _require(not fact.hyps, "a fact with hypotheses keeps its sorts")
    return _infer("instantiate spaces", substitute_spaces(fact.prop, spaces), fact)
