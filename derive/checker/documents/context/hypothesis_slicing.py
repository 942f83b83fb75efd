"""Finding a counterexample among few hypotheses, and then values for the other unknowns that meet the rest.

With every hypothesis at once, the search has too many unknowns to succeed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace

from derive.checker.decide.counterexamples import is_false
from derive.checker.decide.loop import is_true
from derive.reader import Claim, Given
from derive.reader.elaborate.special import OPAQUE
from derive.terms.build import TRUE, between, conjuncts, implies
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Sort, is_number
from derive.terms.term import Lam, Num, Op, Term, Var, abstract, spine, substitute, variable_for

_GLANCE = 0.05


def refuted_in_part(claim: Claim, effort: float) -> Claim | None:
    """The claim with the givens that some counterexample meets. The rest can be met apart, or were not understood."""
    if found := refuted_apart(claim, effort):
        return found
    if (clear := understood(claim)).stated == claim.stated:
        return None
    return clear if is_false(clear.goal, clear.hypotheses, effort) else refuted_apart(clear, effort)


def understood(claim: Claim) -> Claim:
    """The claim without the givens that have an atom, or that cannot be meant as they were read."""
    clear = _stating(claim, lambda given: not (_is_local(given, claim) or has_atoms(given.term)))
    return claim if clear.stated == claim.stated else clear


def without_local(claim: Claim) -> Claim:
    return _stating(claim, lambda given: not _is_local(given, claim))


def _is_local(given: Given, claim: Claim) -> bool:
    """A strongly convex function is Lipschitz only on a part of its space, and the reader does not know which."""
    curved = {each.term.args[1] for each in claim.stated if each.term.op.startswith("strongly_convex")}
    return "lipschitz" in given.term.op and not curved.isdisjoint(given.term.args)


def has_atoms(term: Term) -> bool:
    return any(x.name.startswith(OPAQUE) for x in term.free)


def without(claim: Claim, origins: Collection[str]) -> Claim:
    """The claim without the givens that these texts state, and without what was added for their sake alone."""
    return _stating(claim, lambda given: given.origin not in origins)


def nearest(claim: Claim) -> Claim:
    """The claim without the givens that bring in another function, vector or random variable."""
    return _stating(claim, lambda given: all(is_number(x.sort) for x in given.term.free - claim.goal.free))


def simplified(claim: Claim) -> Claim:
    """The claim with only the equations and bounds on its own unknowns: no law, and nothing said of all points."""
    easy = _stating(nearest(claim), lambda given: _is_plain(given.term) and not has_atoms(given.term))
    return replace(easy, added=tuple(each for each in easy.added if not each.cited))


def is_easy(claim: Claim) -> bool:
    """Whether the refuter can meet all its hypotheses with little work."""
    return all(_is_plain(each.term) for each in claim.stated) and not any(
        _has_curve(x.sort) for x in _free(*claim.givens) - claim.goal.free
    )


def _has_curve(sort: Sort) -> bool:
    return isinstance(sort, Fun) and (sort.domain in (REAL, VECTOR) or _has_curve(sort.codomain))


def _is_plain(given: Term) -> bool:
    if given.op == "forall":
        return given.args[0].sort == Fun(INT, PROP) and _is_plain(given.args[0].args[0])
    if given.op in ("implies", "and"):
        return all(map(_is_plain, given.args))
    return given.op in ("eq", "vector_eq", "ne", "le", "lt", "ge", "gt")


def _stating(claim: Claim, is_kept: Callable[[Given], bool]) -> Claim:
    stated = tuple(filter(is_kept, claim.stated))
    own = claim.goal.free | _free(*(each.term for each in stated))
    # What is added of a function or a vector may name a dimension that nothing else does.
    about = {each: {x for x in each.term.free if x.sort != INT} or each.term.free for each in claim.added}
    return replace(claim, stated=stated, added=tuple(each for each in claim.added if about[each] <= own))


def without_extras(claim: Claim) -> Claim:
    """The claim without the unknowns for which any model of the rest has room."""
    outside = _free(*claim.hypotheses) - claim.goal.free
    extras = {x for x in outside if _is_only_drawn(x, claim) or _is_only_chosen(x, claim)}
    rest = _keeping(claim, lambda given: given.free.isdisjoint(extras))
    for x in sorted(outside - extras, key=lambda x: x.name):
        said = [each for each in rest.stated if x in each.term.free]
        if len(said) == 1 and (condition := _solvable(x, said[0].term)) is not None:
            others = _keeping(rest, lambda given, x=x: x not in given.free)  # type: ignore[misc]
            if condition == TRUE or is_true(condition, others.givens, _GLANCE):
                return without_extras(others)
    return rest


def _solvable(x: Var, given: Term, bound: tuple[Var, ...] = ()) -> Term | None:
    """What it takes for some x to meet a given that only defines it: nothing for x = v, and v ≥ 0 for x² = v."""
    if given.op in ("forall", "ae") and x not in _free(*given.args[:-1]):
        y = variable_for(given.args[-1], bound)
        inner = _solvable(x, given.args[-1](y), (*bound, y))
        return inner if inner in (None, TRUE) else Op(given.op, (*given.args[:-1], abstract(y, inner)))
    if given.op == "implies" and x not in given.args[0].free:
        inner = _solvable(x, given.args[1], bound)
        return inner if inner in (None, TRUE) else implies(given.args[0], inner)
    if given.op not in ("eq", "vector_eq") or x in given.args[-1].free:
        return None
    is_square = (left := given.args[-2]).op == "pow" and left.args[1] == Num(2)
    head, arguments = spine(left.args[0] if is_square else left)
    # Each case of the given must have an entry of its own.
    own = [each.args[0] if each.op == "add" and isinstance(each.args[1], Num) else each for each in arguments]
    if head != x or sorted(map(repr, own)) != sorted(map(repr, bound)) or x(*arguments).sort == INT:
        return None
    return given.args[-1] >= 0 if is_square else TRUE


def refuted_apart(claim: Claim, effort: float) -> Claim | None:
    """The claim with fewer givens, if it has a counterexample that extends to the others."""
    from derive.refuter import find_model, refute

    rest = without_extras(claim)
    own = claim.goal.free | {x for x in _free(*rest.givens) if x.sort == INT}
    narrow = _keeping(rest, lambda given: given.free <= own)
    others = [given for given in rest.hypotheses if given not in narrow.givens]
    shared = _free(claim.goal, *narrow.hypotheses) & _free(*others)
    if narrow.stated == claim.stated or not all(is_number(x.sort) for x in shared):
        return rest if rest != claim and refute(rest.goal, rest.hypotheses, effort=effort) else None
    if (witness := refute(narrow.goal, narrow.hypotheses, effort=effort)) is None or shared - witness.numbers.keys():
        return None
    values = {x: Num(value) for x, value in witness.numbers.items()}
    return narrow if find_model([substitute(given, values) for given in others], effort=effort) else None


def _free(*terms: Term) -> frozenset[Var]:
    return frozenset[Var]().union(*(term.free for term in terms))


def _keeping(claim: Claim, is_kept: Callable[[Term], bool]) -> Claim:
    stated, added = (tuple(each for each in kind if is_kept(each.term)) for kind in (claim.stated, claim.added))
    return replace(claim, stated=stated, added=added)


def _is_only_chosen(x: Var, claim: Claim) -> bool:
    """Whether all that is said of x is that it is a best member of a finite set, which has one if it is not empty."""
    said = [given.term for given in claim.stated if x in given.term.free]
    if len(said) != 1:
        return False
    outcome = [variable_for(said[0].args[1], said[0].free)] if said[0].op == "ae" else []
    best = said[0].args[1](*outcome) if outcome else said[0]
    if best.op != "minimises" or x in _free(*best.args[:2]) or best.args[2].sort != REAL:
        return False
    if (chosen := spine(best.args[2]))[0] != x or list(chosen[1]) != outcome:  # it must be free to follow the sample
        return False
    member = best.args[0](h := variable_for(best.args[0], best.free))
    if member.op != "exists" or (k := variable_for(member.args[0], member.free)).sort != INT:
        return False
    match conjuncts(member.args[0](k)):
        case [low, high, entry] if high.op == "le" and entry.op == "eq" and low & high == between(1, k, high.args[1]):
            return entry.args[1] == h and h not in entry.args[0].free and (high.args[1] >= 1) in claim.hypotheses
    return False


def _is_only_drawn(x: Var, claim: Claim) -> bool:
    """Whether all that is said of x is its law. Any model has room for such a variable, if the parameters are fit;
    and that they are is a given of its own."""
    said = [given.term for given in claim.stated if x in given.term.free]
    if len(said) != 1 or said[0].op != "has_law":
        return False
    _, value, law = said[0].args
    return x not in law.free and value.free == {x} and spine(value.args[0] if isinstance(value, Lam) else value)[0] == x
