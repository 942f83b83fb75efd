"""Axioms and lemmas by name.

A lemma and its tags come from the kernel's index while its source file is unchanged. Otherwise it is proved on the
spot. Its proof sees only the lemmas before it, so the library has no cycle. After a change,
`python -m derive.prover` writes the index again.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from derive.kernel import AXIOMS, Fact, axiom, index, instantiate, instantiate_spaces, label, modus_ponens, smt
from derive.terms.sorts import Fun, Sort, SortError, Space, match_sort, replace_spaces
from derive.terms.term import Like, Term, Var, as_term, lam

from .tags import Tag

Argument = Like | Callable[..., Like]
_FOLDER = Path(__file__).parents[1] / "lemmas"


class UnavailableError(Exception):
    """A lemma's proof asked for a lemma that does not come before it."""


@dataclass(slots=True)
class Lemma:
    module: str
    title: str
    parameters: tuple[Var, ...]
    conditions: int  # how many implications lead to its conclusion
    conclusion: Term
    prove: Callable[[], Fact]
    tags: list[Tag]


SOURCES: dict[str, Lemma] = {}  # filled, in order, by the modules of `lemmas`
_proving: list[frozenset[str]] = []  # for each proof under way, the lemmas that it may use


def sources() -> dict[str, Lemma]:
    import_module("derive.prover.lemmas")
    return SOURCES


@cache
def _digest(module: str) -> str | None:
    path = _FOLDER / f"{module.replace('.', '/')}.py"
    return index.digest([path]) if path.exists() else None


@cache
def _stored() -> dict[str, Any]:
    return {name: notes for name, notes in index.stored_notes().items() if notes["source"] == _digest(notes["module"])}


def notes_of(lemma: Lemma) -> dict[str, Any]:
    described = {"module": lemma.module, "source": _digest(lemma.module), "title": lemma.title}
    uses = [entry for tag in lemma.tags for entry in tag.stored(lemma.parameters, lemma.conclusion)]
    signature = {"parameters": list(map(index.write_term, lemma.parameters)), "conditions": lemma.conditions}
    return described | signature | ({"tags": uses} if uses else {})


def stored_tags() -> list[tuple[str, dict[str, Any]]]:
    """Each lemma's name with each of its tags: from the index, unless a source file has changed or is loaded."""
    notes = _stored()
    if SOURCES or not notes or len(notes) < len(index.stored_notes()):
        notes = {name: notes_of(lemma) for name, lemma in sources().items()}
    return [(name, entry) for name, each in notes.items() for entry in each.get("tags", ())]


def proved(name: str) -> Fact:
    """Run the proof of a lemma."""
    names = list(sources())
    smt.forget()  # so that a proof goes the same way in a whole rebuild as alone
    _proving.append(frozenset(names[: names.index(name)]))
    try:
        return label(name, SOURCES[name].prove())
    finally:
        _proving.pop()


_facts: dict[str, Fact] = {}


def _fact(name: str) -> Fact:
    if name not in _facts:
        _facts[name] = axiom(name) if name in AXIOMS else index.recall(name) if name in _stored() else proved(name)
    return _facts[name]


def rebuild() -> dict[str, tuple[Fact, dict[str, Any]]]:
    """Prove the whole library again, and return what the index should hold."""
    _instance.cache_clear()
    _with_spaces.cache_clear()
    for name in sources():
        _facts[name] = proved(name)
    return {name: entry_of(name) for name in SOURCES}


def entry_of(name: str) -> tuple[Fact, dict[str, Any]]:
    return _fact(name), notes_of(sources()[name])


@cache
def _signature(name: str) -> tuple[str, tuple[Any, ...], int]:
    if name in AXIOMS:
        return AXIOMS[name].title, AXIOMS[name].parameters, len(AXIOMS[name].conditions)
    notes = _stored().get(name) or notes_of(sources()[name])
    return notes["title"], tuple(map(index.read_term, notes["parameters"])), notes["conditions"]


def title_of(name: str) -> str:
    return _signature(name)[0]


def statement_of(name: str) -> Term:
    return _fact(name).prop


def conditions_of(name: str) -> int:
    return _signature(name)[2]


def parameters_of(name: str) -> tuple[Var, ...]:
    return _signature(name)[1]


def statement_parts(name: str) -> tuple[list[Term], Term]:
    """Its conditions, and its conclusion."""
    conditions, rest = [], statement_of(name)
    for _ in range(conditions_of(name)):
        conditions.append(rest.args[0])
        rest = rest.args[1]
    return conditions, rest


def available(name: str) -> bool:
    return not _proving or name in AXIOMS or name in _proving[-1]


def instance(name: str, *arguments: Argument) -> Fact:
    """An axiom or lemma at values of its parameters. A Python function stands for a function term."""
    if not available(name):
        raise UnavailableError(name)
    parameters = _signature(name)[1]
    spaces: dict[Space, Sort] = {}
    pairs = list(zip(parameters, arguments, strict=True))
    # A point may be an integer where a real is meant, so functions and measures settle the sorts first.
    for parameter, argument in sorted(pairs, key=lambda pair: isinstance(pair[0].sort, Space)):
        if isinstance(argument, Term) and not match_sort(parameter.sort, argument.sort, spaces):
            raise SortError(f"{name} takes {parameter.sort} for {parameter.name}, not {argument.sort}")
    terms = tuple(_as_term(argument, parameter.sort, spaces) for parameter, argument in pairs)
    for parameter, term in zip(parameters, terms, strict=True):
        match_sort(parameter.sort, term.sort, spaces)
    return _instance(name, tuple(spaces.items()), terms)


def _as_term(argument: Argument, sort: Sort, spaces: Mapping[Space, Sort]) -> Term:
    if isinstance(argument, Term) or not callable(argument):
        return as_term(argument)
    function, count = argument, argument.__code__.co_argcount

    def curried(sort: Sort, *values: Term) -> Like:
        if len(values) == count or not isinstance(sort, Fun):
            return function(*values)
        return lam("x", sort.domain, lambda value: curried(sort.codomain, *values, value))

    return as_term(curried(replace_spaces(sort, spaces)))


@cache
def _with_spaces(name: str, spaces: tuple[tuple[Space, Sort], ...]) -> Fact:
    return instantiate_spaces(_fact(name), dict(spaces)) if spaces else _fact(name)


@lru_cache(maxsize=20_000)
def _instance(name: str, spaces: tuple[tuple[Space, Sort], ...], terms: tuple[Term, ...]) -> Fact:
    parameters = (Var(p.name, replace_spaces(p.sort, dict(spaces))) for p in _signature(name)[1])
    return instantiate(_with_spaces(name, spaces), dict(zip(parameters, terms, strict=True)))


def infer(implication: Fact, *premises: Fact) -> Fact:
    for premise in premises:
        implication = modus_ponens(implication, premise)
    return implication
