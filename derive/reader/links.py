r"""One link of a document, with the givens and definitions in its scope.

Documents declare little and leave much to the reader. So here the kinds of symbols follow from their use, and notation
that has several readings gets them all. Nothing is guessed in silence: each reading lists its choices, and its doubts,
which are the reasons why a counterexample to it might not be one to what the author meant.

>>> [reading.choices for reading in read_link("a/bc = 1").readings]
[('in /bc, the denominator is all of it',), ('in /bc, the denominator is the first factor',)]
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from derive.terms.sorts import SortError
from derive.terms.term import Var

from .applications import declared_functions, functions_by_use, uses
from .claims import MAX_GIVENS, Claim, elaborate, shallow
from .doubts import ReadingDoubt, atoms_of, tied
from .leniency import Record, guess, is_mendable, leniently, note, omit, recalled
from .magnitudes import too_large
from .spans import NotationError, ReadError, SizeError, Span
from .symbols.arrays import (
    declaration,
    defined_arrays,
    hides_an_array,
    in_matrix_group,
    made_of_arrays,
    stated_arrays,
    with_entries,
)
from .symbols.customs import customary, is_idle, listed_vector, with_digamma, with_entropies, with_posteriors
from .symbols.densities import with_densities
from .symbols.deterministic import with_deterministic
from .symbols.events import with_events
from .symbols.functions import is_kept_by_name, pointwise
from .symbols.notices import Notice, notices
from .symbols.parameters import VALUE, with_parameters
from .symbols.randomness import Chance
from .symbols.shapes import MATRIX, is_bold, respelled
from .symbols.simplices import with_simplices
from .symbols.spellings import with_usual_spellings
from .syntax.atoms import with_atom_at
from .syntax.clauses import FUNCTION_PROPERTIES, MATRIX_PROPERTIES, clauses, declarations
from .syntax.lexicon import CONSTANTS, FUNCTION_LETTERS
from .syntax.parser import RAISED, Parser, parse
from .syntax.sets import set_definition
from .syntax.substitution import Definition, Expander
from .syntax.tokens import tokenize
from .syntax.tree import Node, Token, names, walk
from .syntax.typesetting import check_fonts
from .syntax.updates import with_updates

MAX_ATTEMPTS, MAX_READINGS, MAX_REFUSED = 16, 6, 3
_WELL_KNOWN = (r"\mathrm", r"\Phi", r"\psi", r"\zeta", r"\delta", r"\sigma", "B")
_PLAIN_DECLARATIONS = ("random", "real", "function", "vector", "matrix", "Reals")


@dataclass(frozen=True, slots=True)
class Reading:
    claim: Claim
    choices: tuple[str, ...] = ()
    doubts: tuple[ReadingDoubt, ...] = ()  # they never count against a proof
    guessed: tuple[str, ...] = ()  # the symbols whose kind was inferred from their use
    definitions: tuple[str, ...] = ()  # those that were substituted
    symbols: frozenset[str] = frozenset()  # free in the link, after substitution
    atoms: frozenset[Var] = frozenset()  # the unknown functions that stand for what is not understood


@dataclass(frozen=True, slots=True)
class Link:
    readings: tuple[Reading, ...]
    skipped: tuple[tuple[str, str], ...] = ()  # the givens and definitions that could not be read, and why
    notices: tuple[Notice, ...] = ()


def symbols_of(source: str) -> frozenset[str]:
    """The free symbols of a formula, without their indices. Of one that cannot be read, all that look like symbols."""
    with leniently(Record()), suppress(ReadError, RecursionError):
        tokens = tokenize(source)
        with suppress(ReadError):
            return symbols_in(parse(tokens, functions_by_use([tokens], [], frozenset())))
        return _plain({use.name.rstrip("_") for use in uses(tokens)})
    pieces = re.findall(r"(?:\\[A-Za-z]+\s*\{)+\s*\\?[A-Za-z]+\s*\}+|\\[A-Za-z]+|[A-Za-z]", source[:2000])
    return frozenset().union(*(symbols_of(piece) for piece in set(pieces) if piece != source))


def symbols_in(tree: Node) -> frozenset[str]:
    """A T that is only ever a superscript is a transposition."""
    nodes = [node for node, _ in walk(tree)]
    raised = [node.args[1] for node in nodes if node.kind == "power" and node.args[0].text not in ("e", r"\gamma")]
    letter = Node("symbol", "T", (), tree.span)
    return _plain(names(tree) - ({"T"} if 0 < nodes.count(letter) == raised.count(letter) else set()))


def _plain(found: set[str]) -> frozenset[str]:
    return frozenset(re.sub(r"^\{(?![^{}]*\}_)(.*)\}$", r"\1", name.replace(RAISED, "")) for name in found) - {
        "",
        *CONSTANTS,
        *FUNCTION_LETTERS,
    }


def read_link(
    link: str,
    givens: Sequence[str] = (),
    definitions: Sequence[str] = (),
    unused: Sequence[str] = (),
    *,
    every: bool = True,
) -> Link:
    """Every reading of the link, the likeliest first. If not `every`, others are tried only to read more givens.

    A given or a definition that cannot be read is left out, and so are those in `unused`. What they make a vector or a
    matrix stays one.
    """
    if len(givens) + len(definitions) > MAX_GIVENS:
        Span(link, 0, 1).refuse(f"a link may have at most {MAX_GIVENS} givens and definitions")
    scripts: list[dict[Hashable, int]] = [{}]
    found: list[Link] = []
    errors: list[ReadError] = []
    for _ in range(MAX_ATTEMPTS):
        if not scripts:
            break
        before = len(found)
        with leniently(Record(scripts.pop(0))) as record:
            try:
                with shallow(link):
                    found.append(_Attempt(link, givens, definitions, unused, record).result())
            except ReadError as error:
                is_unsure = type(error) is NotationError and record.is_unsure
                errors.append(ReadError(error.reason, error.span) if is_unsure else error)
            except SortError:
                errors.append(ReadError("the parts of this formula do not fit together", Span(link, 0, len(link))))
        script, keys = dict(record.script), [key for key in record.asked if key not in record.script]
        if not every and len(found) > before:
            keys = [key for key in keys if any((key, source) in record.places for source, _ in found[-1].skipped)]
        for key in keys:
            scripts += [script | {key: answer} for answer in range(1, record.asked[key])]
            script[key] = 0
    if not found:
        raise errors[0]
    fewest = min(len(each.skipped) for each in found)
    found = [each for each in found if len(each.skipped) == fewest]
    if not found[0].readings[0].atoms:  # then a reading whose shapes do not fit is not what was meant
        found = [each for each in found if not each.readings[0].atoms]
    readings: dict[Claim, Reading] = {}
    for each in found:
        readings.setdefault(each.readings[0].claim, each.readings[0])
    kept = list(readings.values())[:MAX_READINGS]
    if scripts or len(readings) > MAX_READINGS:
        untried = ReadingDoubt("the formula has too many readings to try")
        kept = [replace(each, doubts=(*each.doubts, untried)) for each in kept]
    return replace(found[0], readings=tuple(kept))


class _Attempt:
    """The reading that one script of answers leads to."""

    def __init__(
        self, link: str, givens: Sequence[str], definitions: Sequence[str], unused: Sequence[str], record: Record
    ) -> None:
        self.link, self.record = link, record
        self.left_out = [*unused]
        kept = (given for given in dict.fromkeys(givens) if not is_idle(given))
        self.givens = [given for given in kept if given not in (link, *definitions, *unused)]
        self.definitions = [each for each in dict.fromkeys(definitions) if each not in (link, *unused)]
        self.all_definitions = definitions
        self.customs = dict(customary(link, [*givens, *definitions]))
        self.definitions += self.customs.values()
        self.skipped: dict[str, str] = {}
        self.refused: list[Span] = []  # places in the link that a check would not let pass
        self.pending: dict[str, Record] = {}  # what was doubted in each definition; it counts if that is used
        self.tokens = {link: recalled(tokenize, link)}
        for source in [*self.givens, *self.definitions]:
            try:
                self.tokens[source] = recalled(tokenize, source)
            except ReadError as error:
                self.skipped[source] = error.reason

    def result(self) -> Link:
        while True:
            self.record.choices, self.record.doubts, self.record.guessed = {}, {}, {}
            try:
                return self._read()
            except ReadError as error:
                if error.span.source != self.link and error.span.source not in self.skipped:
                    self.skipped[error.span.source] = error.reason
                elif self._may_be_misread(error):
                    self.record.is_unsure = True
                elif is_mendable(error) and error.span.source == self.link and len(self.refused) < MAX_REFUSED:
                    self.refused.append(error.span)
                else:
                    raise

    def _may_be_misread(self, error: ReadError) -> bool:
        """Shapes that were guessed prove nothing against the author."""
        record, named = self.record, {self.link.partition("=")[0].strip()} if "multiplied" in error.reason else set()
        is_guessed = bool(record.guessed.keys() - named or record.asked)
        return type(error) is NotationError and is_guessed and not record.is_unsure

    def _kept(self, sources: list[str]) -> list[str]:
        return [source for source in sources if source not in self.skipped]

    def _parsed(self) -> tuple[Node, list[Node], list[Definition]]:
        givens, tokens = [self.tokens[each] for each in self._kept(self.givens)], self.tokens
        stated = [tokens[each] for each in self._kept(self.definitions)]
        check_fonts([tokens[self.link], *givens, *stated])
        declared = frozenset[str]().union(*(recalled(_declared, each) for each in self._kept(self.givens)))
        functions = functions_by_use([tokens[self.link], *givens], stated, declared)
        sets = tuple(source for source in self._kept(self.definitions) if _defines_a_set(tokens[source]))
        equations = [source for source in self._kept(self.definitions) if source not in sets]
        link = recalled(_tree, self.link, functions, sets)
        trees, definitions = list[Node](), list[Definition]()
        sources, parsed = [*self._kept(self.givens), *equations], list[Node]()
        for source in sources:
            with leniently(Record(self.record.script)) as self.pending[source]:
                parsed.append(recalled(_tree, source, functions, sets))
        link, *parsed = with_posteriors([link, *parsed])
        for source, tree in zip(sources, parsed, strict=True):
            if vector := listed_vector(tree):
                trees.append(vector)
            elif source in equations and (definition := Definition.of(source, tree)):
                definitions.append(pointwise(definition, functions))
            else:
                self.record.add(self.pending[source])
                trees += clauses(tree)
                if source in equations and tree.kind == "chain" and tree.args[0].kind == "apply":
                    omit(f"{source} may hold for every argument", tree)
        link, *trees = with_simplices(link, trees)
        return link, trees, [each for each in definitions if not is_kept_by_name(each, definitions, link, trees)]

    def _kinds_left_out(self, link: Node, given: list[Node], definitions: list[Definition]) -> list[Node]:
        left_out = [source for source in [*self.left_out, *self.skipped] if source != self.link]
        sources = [*left_out, *filter(in_matrix_group, self.givens)]
        kinds = [declaration(x, kind, link) for source in sources for x, kind in stated_arrays(source)]
        others = [each for source in left_out if source in self.all_definitions and (each := _definition(source))]
        found = defined_arrays([link, *given, *kinds], [*definitions, *others]) if others else ()
        kinds += [declaration(each.name, kind, link) for each, kind in found if each in others]
        said = declarations([*given, *kinds])
        matrices = frozenset(x.text for x, word, _ in said if word in ("matrices", *MATRIX_PROPERTIES))
        return kinds + [declaration(x, MATRIX, link) for source in left_out for x in made_of_arrays(source, matrices)]

    def _read(self) -> Link:
        link, given, definitions = self._parsed()
        for place in self.refused:
            link = with_atom_at(link, place)
        kinds = self._kinds_left_out(link, given, definitions)
        hiding = [each for each in definitions if hides_an_array(each, [link, *given, *kinds], definitions)]
        given += [each.equation for each in hiding]
        definitions = [each for each in definitions if each not in hiding]
        kinds = [each for each in kinds if not any(other.match(each.args[0]) is not None for other in definitions)]
        expander = Expander(definitions, with_entries([link, *given, *kinds], definitions))
        declares = {id(clause): (x, word) for x, word, clause in declarations(given)}
        given = [
            clause
            for clause in given
            if not (said := declares.get(id(clause)))
            or said[1] not in _PLAIN_DECLARATIONS
            or not any(each.match(said[0]) is not None for each in definitions)
        ]
        for node, bound in (pair for clause in given for pair in walk(clause) if pair[0].kind == "apply"):
            is_defined = any(each.match(node.args[0]) is not None for each in definitions)
            if is_defined and any(arg.is_letter and arg.text not in bound for arg in node.args[1:]):
                omit(f"a given about {node.span.text} may hold for every argument", node)
        written = link
        link, *given = (expander.expanded(tree) for tree in [link, *given])
        given += [expander.stated(each) for each in definitions if each.is_summed_in(link)]
        (link, *given), updates = with_updates(link, given, self.definitions)
        for source in [*expander.used, *(each.source for each in hiding)]:
            self.record.add(self.pending[source])
        expander.used |= dict.fromkeys(updates)
        link, *given = with_usual_spellings(with_entropies(link), given)
        symbols = symbols_in(link)
        for node in (node for tree in [link, *given] for node, bound in walk(tree) if node.text not in bound):
            if node.kind == "symbol" and any(_is_like(node, each) for each in definitions):
                omit(f"the definition of {node.text} does not fit {node.span.text}", node.text)
        for name, source in self.customs.items():
            if expander.used.pop(source, name) is None:
                note(f"{source} is the usual meaning")
                omit(f"{name} may have another meaning than the usual one", written)
        given = with_digamma(link, given, [self.link, *self.givens])
        (link, *given), _ = with_densities([link, *given])
        link, *given = with_deterministic(with_parameters([link, *given]))
        implied = [*_implied([link, *given]), *kinds]
        trees = respelled([link, *given, *implied])
        trees, by_use = with_events(trees)
        implied += by_use
        chance = Chance([*trees, *by_use])
        link, given = chance.trees[0], chance.trees[1 : len(given) + 1]
        _check_integrals(link)
        claim = elaborate(link, given, [*implied, *chance.found])
        if limit := too_large(claim.goal):
            raise SizeError(limit, link.span)
        for each in claim.stated:
            if limit := too_large(each.term):
                raise SizeError(limit, next((c.span for c in given if c.span.source.strip() == each.origin), link.span))
        related = symbols.union(*(_plain(names(tree)) for tree in [written, *given]))
        for source in self.skipped:
            if symbols_of(source) & related:
                omit(f"{source} could not be read", *symbols_of(source))
        record = self.record
        guessed = tuple(sorted(_plain(set(record.guessed))))
        inside: dict[str, set[str]] = {}
        for entry in definitions:
            inside.setdefault(entry.name.text, set()).update(names(entry.body))
        doubts = tied(record.doubts, claim, inside)
        reading = Reading(claim, tuple(record.choices), doubts, guessed, tuple(expander.used), symbols, atoms_of(claim))
        slips = notices(written, Chance([written, *given]).trees[0]) if written.kind == "chain" else ()
        return Link((reading,), tuple(self.skipped.items()), tuple(slips))


def _declared(given: str) -> frozenset[str]:
    with leniently(Record()):  # it is parsed before the functions are known, so its doubts mean nothing
        return declared_functions([recalled(tokenize, given)])


def _tree(source: str, functions: frozenset[str], sets: tuple[str, ...]) -> Node:
    defined = dict(set_definition(Parser(recalled(tokenize, each), functions)) for each in sets)
    return parse(recalled(tokenize, source), functions, defined)


def _is_like(symbol: Node, definition: Definition) -> bool:
    """Whether the symbol could be what the definition is about. The functions L and L_n are two."""
    name = definition.name
    if symbol.text != name.text or (definition.arguments is not None and len(symbol.args) != len(name.args)):
        return False
    if len(symbol.args) != len(name.args):
        if any((part.text, len(part.args)) == (name.text, len(symbol.args)) for part, _ in walk(definition.body)):
            return False  # `x = x_t` is not about x_t
        return any(map(_may_count, symbol.args if len(symbol.args) > len(name.args) else name.args))
    return symbol == name or any(arg.is_letter and _may_count(arg) for arg in name.args)


def _may_count(subscript: Node) -> bool:
    r"""Whether it may pick an entry, unlike those of `\mu_0`, `s_x` and `\mathrm{SS}_A`."""
    is_name = subscript.is_letter and subscript.text in "ABCEFPQUVWXYZxyz"
    return not (is_name or subscript.kind == "label" or subscript.text == "0")


def _defines_a_set(tokens: Sequence[Token]) -> bool:
    texts = [token.text for token in tokens]
    return "=" in texts and texts[texts.index("=") + 1] == r"\{" and texts[-2] == r"\}"


def _definition(source: str) -> Definition | None:
    with leniently(Record()), suppress(ReadError):
        tokens = tokenize(source)
        return Definition.of(source, parse(tokens, functions_by_use([tokens], [], frozenset())))
    return None


def _implied(trees: list[Node]) -> Iterator[Node]:
    """Declarations for what is applied, and for what is summed over."""
    said = list(declarations(trees[1:]))
    functions = {x.text for x, word, _ in said if word in FUNCTION_PROPERTIES or word == "usual"}
    sets = {x for x, word, _ in said if word == "set"} | {c.args[1].args[0] for _, word, c in said if word == "pmf"}
    for node in dict.fromkeys(node for tree in trees for node, _ in walk(tree)):
        if node.kind == "apply" and not (node.args[0].is_letter and node.args[0].text in FUNCTION_LETTERS):
            if node.args[0].text not in functions:
                guess(node.args[0].text, "a function")
                if node.args[0].text.startswith(_WELL_KNOWN) and node.args[0].text != VALUE:
                    omit(f"{node.args[0].text} may be a well-known function", node.args[0].text)
            yield Node("property", "function", node.args[:1], node.span)
        elif (
            node.kind == "range"
            and node.args[2].text == "named"
            and node.args[2].args[0] not in sets
            and node.args[2].args[0].is_letter
        ):
            guess(node.args[2].args[0].text, "a finite set")
            omit(f"{node.args[2].span.text} may not be just any finite set", node)
            yield Node("property", "set", node.args[2].args, node.span)


def _check_integrals(link: Node) -> None:
    """A bold variable of integration may be taken for a number only if nothing depends on its being one."""
    for node in (node for node, _ in walk(link) if node.kind == "integral" and is_bold(node.args[0].text)):
        inner = [part for part, _ in walk(node.args[-1])]
        passed = {id(arg) for part in inner if part.kind in ("apply", "opaque") for arg in part.args}
        if any(part == node.args[0] and id(part) not in passed for part in inner):
            node.span.refuse("integrals over vectors are not supported")
