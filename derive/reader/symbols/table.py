"""What each symbol of a claim stands for, judged from its declarations and from all its uses.

A symbol is real unless something shows otherwise. Taking a real for an integer could turn a false claim into a
true one, so a letter is an integer only where it counts or indexes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from derive.terms.printing import plain_name
from derive.terms.sorts import INT, REAL, Sort, Space
from derive.terms.term import Term, Var

from ..leniency import choose, is_lenient
from ..syntax.binders import COUNTERS, INDEX_LETTERS
from ..syntax.clauses import FUNCTION_PROPERTIES, JOINT_PROPERTIES, core, declarations
from ..syntax.lexicon import LAWS
from ..syntax.optimisation import regions
from ..syntax.tree import Node, letters, ungrouped, walk
from .constants import constants

OUTCOMES, HYPOTHESES, POINTS = Space("Omega"), Space("H"), Space("T")
_OF_EVENTS = ("chain", "member", "and", "or", "not", "event", "events")
_OF_RANDOM = ("random", "event", "algebra", "filtration", "law", "discrete", "sub-Gaussian", *JOINT_PROPERTIES)
_DRAWN = " drawn"  # stands for the space of the distributions, among the names of variables


@dataclass(frozen=True, slots=True)
class Key:
    r"""A variable: `\eta`, `\eta_t` and `\eta_{\max}` are three."""

    name: str
    indices: int = 0


def linear_letters(node: Node, sign: int = 1) -> Iterator[tuple[str, int]]:
    """The letters of a polynomial such as `2n - k`, with their signs. Those inside a function are left out."""
    if node.is_letter:
        yield node.text, sign
    elif node.kind in ("terms", "product", "times", "group") or (node.kind == "call" and node.text in ("max", "min")):
        for k, arg in enumerate(node.args):
            yield from linear_letters(arg, -sign if node.kind == "terms" and node.text[k] == "-" else sign)
    elif node.kind == "power":
        yield from linear_letters(node.args[0], sign)
        yield from linear_letters(node.args[1])


def size_letters(tree: Node) -> list[str]:
    """The free letters that are upper limits or dimensions."""
    found = []
    for node, bound in walk(tree):
        limits = node.args[2:3] if node.kind == "range" else node.args if node.kind == "special" else ()
        if (node.kind, node.text) == ("call", "region"):
            limits = node.args
        elif node.kind == "set" and node.text in ("vectors", "matrices", "range"):
            limits = node.args[1:]
        elif node.kind == "law" and node.text in ("signs", "Binomial"):
            limits = node.args[:1]
        found += [name for limit in limits for name, sign in linear_letters(limit) if sign > 0 and name not in bound]
    return found


def _operands(node: Node) -> list[Node]:
    """The symbols that it does arithmetic on. Any other part counts twice, since it is no lone symbol."""
    if node.kind in ("symbol", "number"):
        return [node] * (node.kind == "symbol")
    if node.kind in ("power", "terms", "product", "times", "quotient", "group") or node.text in ("log", "sqrt"):
        return [each for arg in node.args for each in _operands(arg)]
    return [] if node.kind == "omitted" else [node, node]


def _counts_of_laws(tree: Node) -> Iterator[str]:
    """The free letters in those parameters of named laws that are integers."""
    for node, bound in walk(tree):
        sorts = LAWS[node.text].parameters.values() if node.kind == "law" and node.text in LAWS else ()
        for arg in (arg for arg, sort in zip(node.args, sorts, strict=False) if sort == INT):
            yield from (name for name, _ in linear_letters(arg) if name not in bound)


class Symbols:
    def __init__(self, claim: Node, given: Sequence[Node]) -> None:
        self.trees = [claim, *given]
        self.results: dict[Key, tuple[Node, ...]] = {}  # the sizes of the functions whose values are arrays
        self.shape_of: Callable[[Node], str] = lambda _: "number"  # as far as uses and declarations show
        self.sizes_found: dict[Var, Term] = {}  # what each unstated size has turned out to be
        self.constants = constants(claim, given)
        said = list(declarations(given))
        vectors = {x.text for x, word, _ in said if word == "vectors"}
        # Between vectors that are not said to be random, \perp is orthogonality.
        said = [(x, word, clause) for x, word, clause in said if clause.text != r"\perp" or x.text not in vectors]
        self._objects = {x.text for x, word, _ in said if x.is_letter and _is_object(word)}
        # A coordinate may be random too.
        self._labelled = {x for x, word, _ in said if x.args and _is_object(word) and word not in _OF_RANDOM}
        self.arrays = {x.text for x, word, _ in said if word in ("vectors", "matrices") and not x.args}
        self.sequences = {x.text for x, word, c in said if word in JOINT_PROPERTIES and x.args and len(c.args) == 1}
        self.sequences |= {x.text for x, word, _ in said if word == "filtration" and letters(x) - {x.text}}
        self.integers = {x.text for x, word, _ in said if x.is_letter and word in ("Integers", "integer", "range")}
        self.stated_integers = stated = set(self.integers)
        self._matrix_names = {x.text for x, word, _ in said if word == "matrices" and is_lenient()}
        self._find_integers()
        self.declared = {self.key(x) for x, word, _ in said if _is_object(word) or word in ("Reals", "real")}
        self.functions = {self.key(x) for x, word, _ in said if word in FUNCTION_PROPERTIES}
        self.shaped = {self.key(x) for x, word, _ in said if word in FUNCTION_PROPERTIES - {"function", "pmf"}}
        self.distributions = {self.key(x) for x, word, _ in said if word == "distribution"}
        self.random = {self.key(x) for x, word, _ in said if word in _OF_RANDOM}
        self.filtrations = {self.key(x) for x, word, _ in said if word == "filtration"}
        self.vectors: dict[Key, Node] = {}
        for x, word, clause in said:
            if word == "vectors" and self.vectors.setdefault(self.key(x), size := clause.args[1].args[1]) != size:
                clause.span.refuse(f"{x.span.text} was given another dimension before")
        self.matrices: dict[Key, tuple[Node, ...]] = {}
        for x, word, clause in said:
            if word == "matrices" and self.matrices.setdefault(self.key(x), sizes := clause.args[1].args[1:]) != sizes:
                clause.span.refuse(f"{x.span.text} was given another shape before")
        self.regions = {self.key(x): dimension for x, dimension in regions(said, self.trees)}
        self.sets = {self.key(x) for x, word, _ in said if word == "set"}
        self.sets |= {self.key(clause.args[1].args[0]) for _, word, clause in said if word == "pmf"}
        self._check_roles(said)
        self._follow_coordinates()
        self._follow_definitions([core(clause) for clause in given])
        self.integers -= {key.name for key in self.random if not key.indices}
        # The t of `a_t > 0` runs over integers, but that says nothing of the t in a claim about P(X > t).
        self.counted = stated | self.integer_letters(claim) | {name for tree in given for name in size_letters(tree)}
        self.counted |= {name for tree in given for name in _counts_of_laws(tree)}
        self._reals = {name for name in letters(claim) - self.counted if not name.isupper()}
        for x, word, clause in said:
            if word in ("Reals", "real") and x.is_letter and x.text in self.counted - stated and not is_lenient():
                clause.span.refuse(f"{x.span.text} is declared real, but stands where only an integer can")
        self._group_arguments()
        self.counts = dict(self._subscripted_counts())
        self.counts |= dict.fromkeys(self._chosen_indices(said) if is_lenient() else (), 1)

    def _chosen_indices(self, said: list[tuple[Node, str, Node]]) -> Iterator[Key]:
        r"""The a_t of `\mu_{a_t}`, if it only ever picks an entry. Beside an expectation it may be random."""
        nodes = [pair for tree in self.trees for pair in walk(tree)]
        if any(node.kind in ("mean", "over", "given", "draw") for node, _ in nodes):
            return
        places = (node.args[node.kind != "symbol" :] for node, _ in nodes if node.kind in ("symbol", "coordinate"))
        picking = {id(arg) for args in places for arg in args}
        entries = [(x, bound) for x, bound in nodes if x.kind == "symbol" and x.args and x.text in "ijkaIJA"]
        others = {x.text for x, _ in entries if id(x) not in picking} - {x.text for x, w, _ in said if w == "range"}
        yield from (self.split(x, bound)[0] for x, bound in entries if id(x) in picking and x.text not in others)

    def _subscripted_counts(self) -> Iterator[tuple[Key, int]]:
        """Symbols such as n_1 or n_i that are upper limits or stand under a factorial, with their least values."""
        nodes = [pair for tree in self.trees for pair in walk(tree)]
        for least in (0, 1):
            for node, bound in nodes:
                is_counted = node.kind == "call" and node.text in ("factorial", "binom") and is_lenient()
                places = (node.args[2:3] if node.kind == "range" else ()) if least else node.args * is_counted
                for place in places:
                    parts = ungrouped(place).args if ungrouped(place).kind == "terms" else (place,)
                    for part in parts[:1] if least else parts:
                        if part.kind == "symbol" and part.args:
                            yield self.split(part, bound)[0], least

    def is_integer(self, name: str) -> bool:
        """Whether the free variable of this name is an integer."""
        return name in self.integers and name not in self._reals

    def is_index(self, symbol: Node, subscript: Node, bound: frozenset[str] = frozenset()) -> bool:
        r"""Whether the subscript is an index. If not, it is part of the name, as in `\sigma_X` or `\delta_1`."""
        if subscript.is_letter and subscript.text not in bound:
            name = subscript.text
            if name in self._objects or not (name in INDEX_LETTERS or name in self.integers or name in self._counters):
                return False
        elif is_lenient() and subscript.args and (inner := letters(subscript)) & self._objects - bound:
            return not inner.isdisjoint(self._counters)  # z_{\pi(i)} varies with i, but \sigma_{aX+b} is a name
        is_coordinate = symbol.text in self.arrays and symbol not in self._labelled
        return subscript.kind != "label" and (symbol.text in self.sequences or is_coordinate)

    def split(self, symbol: Node, bound: frozenset[str] = frozenset()) -> tuple[Key, list[Node]]:
        if not symbol.args:
            return Key(symbol.text, 0), []
        indices = [arg for arg in symbol.args if self.is_index(symbol, arg, bound)]
        name, below = symbol.text, symbol.args
        if "#" in name and below and below[0] not in indices:
            name, below = name.replace("#", _spelled(below[0])), below[1:]
        # The indices before a label keep their places, so that n_{i\bullet} and n_{\bullet j} differ.
        label = ",".join(r"\cdot" if arg in indices else _spelled(arg) for arg in below)
        while label.endswith(r"\cdot"):
            label = label.removesuffix(r"\cdot").removesuffix(",")
        label = "" if len(indices) == len(symbol.args) else label
        name += "" if not label else f"_{label}" if len(label) == 1 else f"_{{{label}}}"
        return Key(name, len(indices)), indices

    def key(self, symbol: Node) -> Key:
        return self.split(symbol)[0]

    def index_letters(self, tree: Node) -> list[str]:
        """The free letters in the indices of sequences, in order."""
        found = [
            name
            for node, bound in walk(tree)
            if node.args and node.kind in ("symbol", "coordinate")
            for index in (self.split(node, bound)[1] if node.kind == "symbol" else node.args[1:])
            for name, _ in linear_letters(index)
            if name not in bound
        ]
        return list(dict.fromkeys(found))

    def integer_letters(self, tree: Node) -> set[str]:
        """The free letters that stand where only an integer can."""
        found = {*self.index_letters(tree), *_counts_of_laws(tree)}
        for node, bound in walk(tree):
            places: Sequence[Node] = ()
            if node.kind == "range":
                places = node.args[1:3]
            elif (node.kind, node.text) in (
                ("set", "range"),
                ("law", "signs"),
                ("call", "region"),
            ) or node.kind == "special":
                places = node.args
            elif node.kind == "call" and node.text in ("factorial", "binom"):
                # Under another letter, such as x, the gamma function could be meant.
                under = {name for arg in node.args for name, _ in linear_letters(arg)} - bound
                found |= under & {*INDEX_LETTERS, "d", *("xyr" if is_lenient() else "")}
            elif node.kind == "set" and node.text in ("vectors", "matrices"):
                places = node.args[1:]
            elif node.kind == "power" and node.args[0].is_letter and node.args[0].text in self._matrix_names:
                found |= {name for name, _ in linear_letters(node.args[1])} & set("ijklmn") - bound
            found |= {name for place in places for name, _ in linear_letters(place)} - bound
        return found

    def _find_integers(self) -> None:
        nodes = [pair for tree in self.trees for pair in walk(tree)]
        self._counters = {node.args[0].text for node, _ in nodes if node.kind == "range"} | COUNTERS
        subscripted = [(node, bound) for node, bound in nodes if node.kind == "symbol" and node.args]
        self._counters |= set() if is_lenient() else self._unusual_indices()
        before = None
        while before != (before := (len(self.sequences), len(self.integers))):
            for node, bound in subscripted:
                known = (self._counters | self.integers | bound) - self._objects
                if any(letters(arg) & known or arg.kind not in ("symbol", "number", "label") for arg in node.args):
                    self.sequences.add(node.text)
            for tree in self.trees:
                self.integers |= self.integer_letters(tree)
        # `a_t` beside `a_1` is a sequence too, unless t is also used as a number, as in x_t = (1 - t) x_0 + t x_1.
        for node, _ in subscripted:
            doubtful = {arg.text for arg in node.args if arg.is_letter} & INDEX_LETTERS - self._objects
            varies = any(other.text == node.text and other.args != node.args for other, _ in subscripted)
            if doubtful and varies and node.text not in self.sequences:
                name = min(doubtful)
                in_subscripts = sum(arg.text == name for other, _ in subscripted for arg in other.args)
                if sum(other.is_letter and other.text == name for other, _ in nodes) > in_subscripts:
                    refusal = rf"if {name} is an index, give {name} \in \mathbb{{Z}}; if not, rename this"
                    if choose(node.span, refusal, f"{name} is an index", f"{name} is a label", key=(name, "index")):
                        continue
                self.sequences.add(node.text)
                return self._find_integers()
        return None

    def _unusual_indices(self) -> set[str]:
        r"""The r of a given `a_r \ge 0`, beside a sum of the a_i. As a name, a_r would have nothing to do with them."""
        usual = self._counters | INDEX_LETTERS
        entries = [[node for node, _ in walk(tree) if node.kind == "symbol" and node.args] for tree in self.trees]
        indexed = {node.text for some in entries for node in some if letters(node) & usual}
        found = [{name for node in some for name in letters(node)} for some in entries]
        linked = letters(self.trees[0]).union(*(names for names in found if names & usual))
        alone = {name for some in entries for node in some if node.text in indexed for name in letters(node)}
        return {name for name in alone - linked - self._objects if name.islower() and "{" not in name}

    def _check_roles(self, said: list[tuple[Node, str, Node]]) -> None:
        for x, _, clause in said:
            key = self.key(x)
            is_value = key in self.random or key in self.vectors or key in self.matrices
            kinds = [key in self.functions, key in self.distributions, key in self.sets, is_value]
            if sum(kinds) > 1 or (key in self.vectors and key in self.matrices):
                clause.span.refuse(f"{x.span.text} is declared as two different kinds of thing")

    def _follow_coordinates(self) -> None:
        """Beside a vector x, a number x_i is its coordinate, and x is random if that is."""
        others = {*self.vectors, *self.matrices, *self.functions, *self.distributions, *self.sets}
        for key in (self.declared & self.random if is_lenient() else self.declared) - others:
            vector, matrix = Key(key.name, key.indices - 1), Key(key.name, key.indices - 2)
            for whole in ({vector} & self.vectors.keys()) | ({matrix} & self.matrices.keys()):
                self.declared.discard(key)
                self.random = {whole if each == key else each for each in self.random}

    def _follow_definitions(self, given: list[Node]) -> None:
        """An undeclared `y = ...` is random if its right side is, and so is the s of `s^2 = ...`."""
        sides = (node.args for node in given if (node.kind, node.text) == ("chain", "="))
        equations = [(found[0], right) for left, right in sides if len(found := _operands(left)) == 1]
        optima = [node.args for node in given if node.kind == "optimum" and node.args[0].kind == "symbol"]
        slopes = [node.args for node in given if node.kind == "subgradient" and node.args[0].kind == "symbol"]
        for _ in [*equations, *optima, *slopes]:
            self.random |= {self.key(point) for point, where in (*optima, *slopes) if self.is_random(where)}
            for left, right in equations:
                key = self.key(left)
                if Key(key.name, key.indices - 1) in self.vectors or Key(key.name, key.indices - 2) in self.matrices:
                    continue
                if self.is_random(right) and (key not in self.declared or key in self.vectors or key in self.matrices):
                    self.random.add(key)

    def is_random(self, node: Node) -> bool:
        if node.kind == "symbol":
            key = self.key(node)
            whole = Key(key.name, key.indices - 1)
            grid = Key(key.name, key.indices - 2)
            is_entry = (whole in self.random and whole in self.vectors) or (
                grid in self.random and grid in self.matrices
            )
            return key in self.random or is_entry
        if node.kind == "given":
            return any(arg.kind not in _OF_EVENTS and self.is_random(arg) for arg in node.args[0].args)
        return node.kind not in ("mean", "mass") and any(map(self.is_random, node.args))

    def _group_arguments(self) -> None:
        """Variables that fill the same place of a function, or are drawn from the distributions, share a sort."""
        self._groups: dict[str, set[str]] = {}
        self._numeric: set[str] = set()
        self._maximised: set[str] = set()
        nodes = [node for tree in self.trees for node, _ in walk(tree)]
        passed = {id(arg) for node in nodes if node.kind == "apply" for arg in node.args[1:]}
        for node in nodes:
            if node.kind == "apply":
                function = self.key(node.args[0])
                for k, arg in enumerate(node.args[1:]):
                    place = f"{function} {k}"
                    if arg.is_letter:
                        self._merge(place, arg.text)
                    if not arg.is_letter or node.text or function in self.shaped or self.is_random(arg):
                        self._numeric.add(place)
            elif node.kind == "draw" and node.args[1].kind == "symbol":
                self._merge(_DRAWN, node.args[0].text)
            elif node.kind in ("range", "integral", "draw", "between"):
                self._numeric.add(node.args[0].text)
            elif node.kind == "optimum" and node.args[0].is_letter:
                self._merge(node.args[0].text, node.args[1].args[0].text)
                passed.add(id(node.args[0]))
            elif node.kind == "member" and node.args[1].text == "named" and is_lenient():
                x, name = node.args[0], node.args[1].args[0]
                if not x.is_letter or self.is_random(x) or self.key(name) in self.sets:
                    self._numeric.add(f"in {name.text}")
                self._merge(f"in {name.text}", x.text if x.is_letter else f"in {name.text}")
                passed.add(id(x))
            elif node.kind == "bind":
                self._maximised.add(node.args[0].text)
            elif _puts_a_distribution_on_the_line(node):
                self._numeric.add(_DRAWN)
            elif node.is_letter and id(node) not in passed:
                self._numeric.add(node.text)

    def _merge(self, first: str, second: str) -> None:
        group = self._groups.get(first, {first}) | self._groups.get(second, {second})
        self._groups.update(dict.fromkeys(group, group))

    def kind_of(self, name: str = _DRAWN) -> Sort | Node:
        """The sort of a letter, or the dimension if it is a vector; by default, of what the distributions are on.

        A variable that is only handed to unknown functions may as well range over any space, which finite
        counterexamples need.
        """
        group = self._groups.get(name, {name})
        for member in [name, *sorted(group)]:
            if Key(member) in self.vectors:
                return self.vectors[Key(member)]
        if group & self._numeric or not (_DRAWN in group or group & self._maximised):
            return REAL
        return HYPOTHESES if _DRAWN in group else POINTS


def _is_object(word: str) -> bool:
    return word in {
        "vectors",
        "matrices",
        "region",
        "set",
        *_OF_RANDOM,
        "distribution",
        *JOINT_PROPERTIES,
        *FUNCTION_PROPERTIES,
    }


def _puts_a_distribution_on_the_line(node: Node) -> bool:
    kinds = [arg.kind for arg in node.args] if node.kind == "call" else []
    return (node.text == "law" and "symbol" in kinds) or (node.text in ("KL", "TV") and "law" in kinds)


def _spelled(label: Node) -> str:
    label = ungrouped(label)
    if label.args and is_lenient():
        return "".join(filter(str.isalnum, plain_name(label.span.text.replace("+", "p").replace("-", "m"))))
    if label.args:
        label.span.refuse("this subscript is neither an index nor a plain label")
    return label.text
