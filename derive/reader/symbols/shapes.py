"""Which symbols are vectors and which are matrices, where no declaration gives a shape.

A typed claim gets only what follows from its givens: `A symmetric` makes A a matrix, and `y = A x` makes y a vector.
In a document, bold type and use count too. Each size that nobody stated is a new integer, until a product or a sum
shows that it is another one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import combinations, pairwise

from ..leniency import Record, guess, is_lenient, leniently, note, omit, tolerate
from ..spans import Span
from ..syntax.binders import INDEX_LETTERS, factors_of
from ..syntax.clauses import MATRIX_PROPERTIES, core, declarations
from ..syntax.optimisation import is_optimum, points_of
from ..syntax.tree import SCOPE_STARTS, Node, is_capital, letters, names, number, rewritten, ungrouped, unmarked, walk
from .table import Key, Symbols

NUMBER, COLUMN, ROW, MATRIX = "number", "column", "row", "matrix"
_PRODUCTS = {(ROW, COLUMN): NUMBER, (COLUMN, COLUMN): NUMBER, (COLUMN, ROW): MATRIX, (MATRIX, COLUMN): COLUMN}
_PRODUCTS |= {(ROW, MATRIX): ROW, (MATRIX, MATRIX): MATRIX}
_IDENTITIES = ("I", r"\mathbf{I}")
_USUALLY_NUMBERS = (
    r"\eta",
    r"\alpha",
    r"\lambda",
    r"\gamma",
    r"\rho",
    r"\tau",
    r"\sigma",
    "t",
    "n",
    "m",
    "c",
    "L",
    "N",
)
_USUALLY_MATRICES = (*"ABHMPQUVWX", r"\Sigma")  # if they are inverted
_OF_ANY_SHAPE = ("random", "independent", "iid", "named")
_OF_MATRICES = ("F", r"\mathrm{F}", r"\mathrm{op}", r"\mathrm{sp}")  # the subscripts of norms
_MOST_TRIALS = 12
_SCALAR_CALLS = ("exp", "log", "sqrt", "factorial", "binom", "gamma")


def is_bold(name: str) -> bool:
    return any(mark in name for mark in (r"\mathbf{", r"\boldsymbol{", r"\vec{"))


def _unstated(key: Key, kind: str, span: Span) -> tuple[Node, ...]:
    name = key.name.replace("#", r"\cdot")
    words = ["rows", "cols"] if kind == MATRIX else ["dim"]
    return tuple(Node("size", rf"\mathrm{{{word}}}({name})", (), span) for word in words)


def _atom(node: Node) -> tuple[str, ...]:
    """What the atoms that differ only in their indices share."""
    return node.text, *(arg.text for arg in node.args if arg.kind == "symbol" and arg.text not in INDEX_LETTERS)


def _may_be_a_row(node: Node) -> bool:
    return node.kind == "transpose" or (node.kind == "power" and node.args[1].text == "T")


def _may_be_multivariate(clause: Node) -> bool:
    r"""Whether it gives a symbol a normal law with a capital in its variance, as `\sigma^2 V` has."""
    if not is_lenient() or (clause.kind, clause.text) != ("property", "law"):
        return False
    law = clause.args[1].args[0]
    is_normal = (law.kind, law.text, len(law.args)) == ("law", "Normal", 2)
    return is_normal and any(is_capital(x) and x not in INDEX_LETTERS for x in names(law.args[1]))


class Shapes:
    def __init__(self, trees: Sequence[Node]) -> None:
        """The first tree is the claim."""
        self.trees, self.symbols = list(trees), Symbols(trees[0], trees[1:])
        self.nodes = [node for tree in trees for node, _ in walk(tree)]
        self.kinds = dict.fromkeys(self.symbols.vectors, COLUMN) | dict.fromkeys(self.symbols.matrices, MATRIX)
        self.found: dict[Key, Node] = {}
        self.results: dict[Key, str] = {}  # of functions
        self.calls: dict[str, list[Node]] = {}
        for node in (node for node in self.nodes if node.kind == "apply"):
            self.calls.setdefault(node.args[0].text, []).append(node)
        self.atoms: dict[tuple[str, ...], str] = {}
        self.guesses: list[tuple[str, str]] = []
        self.free = {name for tree in trees for name in letters(tree)}
        said = list(declarations(trees[1:]))
        for x, word, _ in said:
            if word == "vector" or word in MATRIX_PROPERTIES:
                kind, key = COLUMN if word == "vector" else MATRIX, self.symbols.key(x)
                if is_lenient() and key in self.symbols.functions:
                    self.results[key] = kind
                else:
                    self._enter(x, kind)
        for node in self.nodes:
            is_member = node.kind == "member" and node.args[1].text == "named" and node.args[0].kind == "symbol"
            if is_member and self.symbols.key(node.args[1].args[0]) in self.symbols.regions:
                self._enter(node.args[0], COLUMN)
        for x, law in ((x, clause.args[1].args[0]) for x, word, clause in said if word == "law"):
            is_normal = law.text == "Normal" and any(self.kind(arg) != NUMBER for arg in law.args)
            if law.kind == "law" and (is_normal or law.text == "Multinomial"):
                self._enter(x, COLUMN)
        fixing = (x for x, word, clause in said if word not in _OF_ANY_SHAPE and not _may_be_multivariate(clause))
        stated = set(map(self.symbols.key, fixing))
        self.numbers = (stated | self._used_as_numbers()) - self.kinds.keys()
        self.never_matrices = {r"\Delta"}
        for node in self.nodes:  # in X - \mu, X is a random vector
            plain = [arg.text for arg in node.args if arg.kind == "symbol"] if node.kind == "terms" else []
            if not all(map(is_capital, plain)):
                self.never_matrices.update(plain)
        raised = [node.args[1] for node in self.nodes if node.kind == "power"]
        letter = Node("symbol", "T", (), trees[0].span)
        self.t_is_a_number = self.nodes.count(letter) > raised.count(letter)

    def _used_as_numbers(self) -> set[Key]:
        places: list[Node] = []
        for node in self.nodes:
            if node.kind in ("quotient", "power"):
                factors = factors_of(ungrouped(node.args[1]))
                places += [] if any(map(_may_be_a_row, factors)) else factors
            elif (node.kind == "chain" and {"<", "<=", ">", ">="} & set(node.text.split())) or (
                node.kind == "call" and node.text in _SCALAR_CALLS
            ):
                places += node.args
            elif node.kind in ("range", "integral", "between"):
                places += node.args[:3]
        keys = {self.symbols.key(place) for place in places if place.kind == "symbol" and not is_bold(place.text)}
        keys |= {Key(node.args[0].text) for node in self.nodes if node.kind in ("range", "integral")}
        return keys | {Key(name) for name in self.symbols.integers | self.symbols.constants}

    def _enter(self, symbol: Node, kind: str) -> None:
        if (key := self.symbols.key(symbol)) not in self.kinds:
            self.kinds[key], self.found[key] = kind, symbol

    def kind(self, node: Node) -> str:
        match node.kind:
            case "symbol":
                return self.kinds.get(self.symbols.key(node), NUMBER)
            case "apply":
                return self.results.get(self.symbols.key(node.args[0]), NUMBER)
            case "range" if node.text == "vector":
                return COLUMN
            case "terms":
                return next((kind for kind in map(self.kind, node.args) if kind != NUMBER), NUMBER)
            case "product" | "times":
                result = NUMBER
                for kind in reversed([self.kind(factor) for factor in factors_of(node)]):
                    result = (
                        kind if result == NUMBER else result if kind == NUMBER else _PRODUCTS.get((kind, result), kind)
                    )
                return result
            case "transpose" | "power" if node.kind == "transpose" or node.args[1].text == "T":
                return {COLUMN: ROW, ROW: COLUMN}.get(kind := self.kind(node.args[0]), kind)
            case "mean" if node.text in ("Var", "Cov") and self.kind(node.args[0]) == COLUMN:
                return MATRIX
            case "group" | "quotient" | "power" | "pseudoinverse" | "entrywise":
                return self.kind(node.args[0])
            case "derivative" if (kind := self.kind(node.args[0])) != NUMBER:
                return kind
            case "range" | "mean" | "given" | "draw" | "over" | "derivative" | "evaluated" if node.text not in (
                "Pr",
                "Var",
                "Cov",
            ):
                return self.kind(node.args[-1])
            case "projection" | "prox":
                return COLUMN
            case "hessian":
                return MATRIX if self.kind(node.args[0].args[-1]) == COLUMN else NUMBER
            case "bind" if is_optimum(node):
                return self.kind(node.args[0])
            case "gradient":
                return self.kind(node.args[0].args[1])
            case "opaque" | "like" if node.args and "like" in (node.kind, node.args[-1].kind):
                return self.kind(node.args[-1])
            case "opaque":
                return self.atoms.get(_atom(node), NUMBER)
            case "special":
                return MATRIX if node.text == "identity" else COLUMN
            case "grid":
                return COLUMN if node.text == "1" else ROW if int(node.text) == len(node.args) else MATRIX
            case "call" if node.text == "diag":
                return COLUMN if self.kind(node.args[0]) == MATRIX else MATRIX
        return NUMBER

    def _is_open(self, node: Node) -> bool:
        if node.kind != "symbol" or self.symbols.key(node) in self.numbers:
            return False
        return self.symbols.key(node) not in self.kinds

    def demand(self, node: Node, kind: str | None) -> None:
        """Make the node an array, if one of its symbols can be. With no kind, capitals are matrices."""
        if node.kind == "terms":
            for arg in node.args:
                self.demand(arg, kind)
        elif node.kind == "group" or (node.kind == "quotient" and self.kind(node) == NUMBER):
            self.demand(node.args[0], kind)
        elif self.kind(node) != NUMBER:
            return
        elif self._is_open(node):
            kind = kind or (MATRIX if is_capital(node.text) and node.text not in self.never_matrices else COLUMN)
            if kind == COLUMN or (kind == MATRIX and is_capital(node.text)):
                self._enter(node, kind)
                if node.text not in _IDENTITIES and not is_bold(node.text):
                    self.guesses.append((node.text, "a matrix" if kind == MATRIX else "a vector"))
        elif node.kind == "opaque" and node.args and node.args[-1].kind == "like":
            self.demand(node.args[-1].args[0], kind)
        elif node.kind == "opaque" and kind in (COLUMN, MATRIX):
            self.atoms[_atom(node)] = kind
        elif node.kind == "apply" and not node.text and kind != ROW:
            if (key := self.symbols.key(node.args[0])) not in self.symbols.shaped:
                self.results[key] = kind or COLUMN
                values = "matrices" if kind == MATRIX else "vectors"
                self.guesses.append((node.args[0].text, f"a function whose values are {values}"))
        elif node.kind in ("range", "mean", "given", "draw", "over"):
            self.demand(node.args[-1], kind)
        elif node.kind in ("gradient", "derivative"):
            self.demand(node.args[0].args[1] if node.kind == "gradient" else node.args[0], kind)
        elif node.kind in ("transpose", "power") and kind == MATRIX:
            self.demand(node.args[0], kind)
        elif node.kind in ("product", "times") and all(self.kind(arg) == NUMBER for arg in factors_of(node)):
            likely = [arg for arg in factors_of(node) if arg.text not in _USUALLY_NUMBERS or arg.kind != "symbol"]
            for factor in reversed(likely):
                if self.kind(node) == NUMBER:
                    self.demand(factor, kind)

    def _follow(self, node: Node) -> None:
        """What the use of symbols in this node shows."""
        args = node.args
        if node.kind == "terms" or (node.kind, set(node.text.split())) == ("chain", {"="}):
            if (kind := self.kind(replace(node, kind="terms"))) != NUMBER:
                self.demand(replace(node, kind="terms"), kind)
        elif node.kind == "apply":  # a function takes the same kind of thing wherever it is applied
            alike = [other.args for other in self.calls[args[0].text] if len(other.args) == len(args)]
            for k in range(1, len(args)):
                if any(self.kind(other[k]) == COLUMN for other in alike):
                    self.demand(args[k], COLUMN)
        elif _may_be_multivariate(node) and self.kind(args[0]) == COLUMN:
            for parameter, kind in zip(args[1].args[0].args, (COLUMN, MATRIX), strict=True):
                self.demand(parameter, kind)
        elif node.kind == "norm":
            self.demand(args[0], MATRIX if args[1].text in _OF_MATRICES else COLUMN)
        elif node.kind == "call" and node.text in ("dot", "trace", "det", "rank"):
            for arg in args:
                self.demand(arg, COLUMN if node.text == "dot" else MATRIX)
        elif node.kind in ("spectral", "pseudoinverse"):
            self.demand(args[0], MATRIX)
        elif node.kind == "gradient":
            self.demand(args[0].args[1], COLUMN)
        elif node.kind == "evaluated" and self.kind(args[0]) == COLUMN:
            self.demand(args[1], COLUMN)
        elif points := points_of(node):
            for point in points:
                self.demand(point, COLUMN)
        elif node.kind == "optimum" and COLUMN in map(self.kind, args):
            for arg in args:
                self.demand(arg.args[0] if is_optimum(arg) else arg, COLUMN)
        elif node.kind == "bind" and args[0].text not in letters(args[-1]):  # \min_w of a formula in w_j
            if any(part.kind == "symbol" and part.text == args[0].text for part, _ in walk(args[-1])):
                self.demand(args[0], COLUMN)
        elif node.kind == "power" and (args[1].kind, args[1].text, args[1].args[:1]) == (
            "terms",
            "-",
            (number(1, node.span),),
        ):
            for factor in factors_of(ungrouped(args[0])):
                is_resolvent = factor.kind == "terms" and any(arg.text in _IDENTITIES for arg in factor.args)
                if is_resolvent or (factor.kind == "symbol" and factor.text in _USUALLY_MATRICES):
                    self.demand(factor, MATRIX)
        elif (node.kind == "transpose" and not node.text) or (
            node.kind == "power" and args[1].text == "T" and self._is_transposed(args[0])
        ):
            self.demand(args[0], None)
        elif node.kind == "chain" and (r"\succ" in node.text or r"\prec" in node.text):
            self.demand(replace(node, kind="terms"), MATRIX)
        elif node.kind in ("product", "times"):
            self._follow_product(factors_of(node))

    def _is_transposed(self, base: Node) -> bool:
        """Whether a raised T is a transposition. Capitals are seldom raised to a horizon."""
        is_capitals = bool(own := letters(base)) and all(map(is_capital, own)) and not own & {*_USUALLY_NUMBERS, "T"}
        return is_capitals if self.t_is_a_number else base.text != r"\gamma"

    def _follow_marks(self) -> None:
        r"""`A^*` and `\hat w` are of the kind of A and w. The bar of a vector is often the mean of its entries."""
        for node in self.nodes:
            key = self.symbols.key(node) if self._is_open(node) else None
            kind = key and self.kinds.get(Key(unmarked(key.name), key.indices))
            if kind and not (kind == COLUMN and node.text.startswith((r"\bar", r"\overline"))):
                if not any(other.kind == "optimum" and other.args[0] == node for other in self.nodes):
                    tolerate(node.span, f"{unmarked(node.text)} is not a number; declare what {node.span.text} is")
                self.demand(node, kind)

    def _follow_product(self, factors: list[Node]) -> None:
        """A capital beside an array is a matrix, and a row ends in a column."""
        capitals = {x for x in factors if x.kind == "symbol" and is_capital(x.text) and x.text not in _USUALLY_NUMBERS}
        for x in (x for x in factors if len(capitals) > 1 and x.is_letter and unmarked(x.text) == r"\Sigma"):
            self.demand(x, MATRIX)  # as a number it would commute
        for k, factor in enumerate(factors):
            base = factor.args[0] if factor.kind in ("power", "transpose") else factor
            before = self.kind(factors[k - 1]) if k else NUMBER
            after = self.kind(factors[k + 1]) if factors[k + 1 :] else NUMBER
            is_last = k + 1 == len(factors)
            if before == ROW and is_last:
                self.demand(factor, None if factor.kind != "symbol" or not is_capital(factor.text) else MATRIX)
            elif before in (ROW, MATRIX) or after in (COLUMN, MATRIX):
                is_sum = ungrouped(base).kind == "terms" and all(map(is_capital, letters(base)))
                is_scale = k == 0 and base.text in _USUALLY_NUMBERS
                if is_sum or (self._is_open(base) and is_capital(base.text) and not is_scale):
                    self.demand(base, MATRIX)
                elif before == MATRIX and is_last and factor.text not in _USUALLY_NUMBERS:
                    self.demand(factor, None)

    def infer(self) -> None:
        """A capital is first taken for a matrix, and γ for a number. Where that does not fit, a vector is tried."""
        best, columns, tried = self._inferred(), list[Node](), set[Key]()
        while is_lenient() and len(tried) < _MOST_TRIALS and (misfits := best._misfits()):
            suspects = (x for node in misfits for x in _last_factors(node) if self._may_be_a_column(x, best))
            if (x := next((x for x in suspects if self.symbols.key(x) not in tried), None)) is None:
                break
            tried.add(self.symbols.key(x))
            if len((other := self._inferred(*columns, x))._misfits()) < len(misfits):
                best, columns = other, [*columns, x]
        self.kinds, self.found, self.results, self.atoms = best.kinds, best.found, best.results, best.atoms
        for name, kind in best.guesses:
            guess(name, kind)

    def _inferred(self, *columns: Node) -> Shapes:
        trial = copy(self)
        trial.kinds, trial.found, trial.results = dict(self.kinds), dict(self.found), dict(self.results)
        trial.atoms, trial.guesses = dict(self.atoms), []
        for x in columns:
            trial.demand(x, COLUMN)
        trial._settle()
        return trial

    def _may_be_a_column(self, x: Node, best: Shapes) -> bool:
        is_matrix = is_capital(x.text) and not re.search(r"[XYZ]\}*$", x.text)
        return self._is_open(x) and best.kind(x) != COLUMN and not is_matrix and x.text not in self.symbols.integers

    def _misfits(self) -> list[Node]:
        """A matrix beside a vector, or under a variance. Other misfits may be slips, not to be explained away."""
        sums = (node for node in self.nodes if node.kind in ("terms", "chain"))
        spreads = [node for node in self.nodes if (node.kind, node.text) == ("mean", "Var")]
        found = [node for node in sums if {MATRIX, COLUMN} <= {self._kind_as_a_term(arg) for arg in node.args}]
        return found + [node for node in spreads if self.kind(node.args[0]) == MATRIX]

    def _kind_as_a_term(self, node: Node) -> str:
        is_small = node.kind == "symbol" and not is_capital(node.text) and self.kind(node) == NUMBER
        return COLUMN if is_small else self.kind(node)

    def _settle(self) -> None:
        if is_lenient():
            for node in self.nodes:
                for symbol in [node, *node.args[:1]] if node.kind in SCOPE_STARTS else [node]:
                    if is_bold(symbol.text) and self._is_open(symbol):
                        self.demand(symbol, COLUMN if len(symbol.args) == 1 and self._has_rows(symbol) else None)
        definitions = [node for node in map(core, self.trees[1:]) if (node.kind, node.text) == ("chain", "=")]
        before = -1
        while before != (before := self._found()):
            for left, right in (node.args for node in definitions):
                if self._is_open(left) and self.kind(right) in (COLUMN, MATRIX):
                    self._enter(left, self.kind(right))
            # Products say more than sums do, so sums wait until products have nothing to add.
            for late in (False, True) if is_lenient() else ():
                for node in reversed(self.nodes):
                    if (node.kind in ("terms", "chain", "apply")) == late and (not late or self._found() == before):
                        self._follow(node)
            if self._found() == before:
                self._follow_marks()

    def _found(self) -> int:
        return len(self.kinds) + len(self.results) + len(self.atoms)

    def _has_rows(self, symbol: Node) -> bool:
        """A bold capital with one index, and never without, is more often a sample of vectors than of matrices."""
        return is_capital(symbol.text) and symbol.text[-2] in "XYZ" and symbol.text not in self.free

    def declarations(self) -> list[Node]:
        """A membership for each symbol whose kind was found."""
        found = []
        for key, symbol in self.found.items():
            sizes = _unstated(key, self.kinds[key], symbol.span)
            reals = Node("set", "Reals", (), symbol.span)
            where = Node("set", "matrices" if sizes[1:] else "vectors", (reals, *sizes), symbol.span)
            if not self._is_identity(symbol):
                found.append(Node("member", "", (symbol, where), symbol.span))
        return found

    def result_sizes(self, span: Span) -> dict[Key, tuple[Node, ...]]:
        return {key: _unstated(key, kind, span) for key, kind in self.results.items()}

    def _is_identity(self, node: Node) -> bool:
        if node.kind != "symbol" or node.text not in _IDENTITIES or len(node.args) > 1:
            return False
        key = self.symbols.key(node)
        if key in self.symbols.declared or key in self.symbols.random or key in self.numbers:
            return False
        return (
            any(
                (other.kind != "symbol" and self.kind(other) == MATRIX) or other.text == "trace" for other in self.nodes
            )
            or MATRIX in self.kinds.values()
        )

    def with_identities(self, tree: Node) -> Node:
        def rule(node: Node) -> Node:
            return Node("special", "identity", node.args, node.span) if self._is_identity(node) else node

        return rewritten(tree, rule)


def _last_factors(node: Node) -> Iterator[Node]:
    """The symbols that may give a formula its shape."""
    if node.kind == "symbol":
        yield node
    last = node.args[-1:] if node.kind in ("product", "times", "range", "mean", "given") else ()
    for arg in node.args if node.kind in ("terms", "chain", "group") else last:
        yield from _last_factors(arg)


def _has_transposing_primes(nodes: Sequence[Node]) -> bool:
    """Whether they have `x'Ax`, `(X'X)^{-1}` or `(y - Xb)'(y - Xb)`, which are no derivatives and no copies."""
    inverted = {id(ungrouped(node.args[0])) for node in nodes if node.kind == "power" and node.args[1].text == "-"}
    inverted |= {id(node.args[0]) for node in nodes if node.kind == "property" and node.text in MATRIX_PROPERTIES}
    for node in (node for node in nodes if node.kind == "product"):
        for (j, first), (k, last) in combinations(enumerate(node.args), 2):
            if first.kind == "symbol" and first == replace(last, text=last.text + "'"):
                between = [x for each in node.args[j + 1 : k] for x in letters(each) - INDEX_LETTERS]
                if any(map(is_capital, between)) or (id(node) in inverted and is_capital(last.text)):
                    return True
            elif (first.kind, first.args) == ("transpose", (last,)) and any(map(is_capital, letters(last))):
                return True
    return False


def _with_transposing_primes(tree: Node, stated: set[str]) -> Node:
    def transposed(node: Node) -> Node:
        if node.kind == "symbol" and node.text.endswith("'") and node.text not in stated:
            note(f"the prime of {node.text} is a transposition")
            return Node("transpose", "", (replace(node, text=node.text[:-1]),), node.span)
        return replace(node, text="") if node.kind == "transpose" else node

    def rule(node: Node) -> Node:
        if node.kind == "terms":
            return replace(node, args=tuple(transposed(x) if is_capital(x.text) else x for x in node.args))
        if node.kind != "product":
            return node
        *first, last = node.args
        is_outer = is_capital(last.text) or any(each == replace(last, text=last.text[:-1]) for each in first)
        return replace(node, args=(*map(transposed, first), transposed(last) if is_outer else last))

    return rewritten(tree, rule)


def respelled(trees: Sequence[Node]) -> list[Node]:
    r"""A prime on an array may be a transposition, and beside `\mathbf{x}`, `x_i` is its coordinate."""
    if _has_transposing_primes([node for tree in trees for node, _ in walk(tree)]):
        trees = [_with_transposing_primes(tree, {x.text for x, _, _ in declarations(trees[1:])}) for tree in trees]
    with leniently(Record()):  # what this trial guesses may not stand
        shapes = Shapes(trees)
        shapes.infer()
    whole = {node.text: shapes.kind(node) for node in shapes.nodes if node.is_letter and shapes.kind(node) != NUMBER}
    listed = {node.text for node in shapes.nodes if len(node.args) == 1 and shapes.kind(node) == COLUMN}
    arrays = {key.name for key in shapes.kinds}
    for x in (node.args[0] for node in shapes.nodes if (node.kind, node.text) == ("member", "listed")):
        is_row = any(node.kind == "product" and node.args[-1].args[:1] == (x,) for node in shapes.nodes)
        if is_row or any(key.indices and key.name in x.text for key in shapes.kinds):
            omit(f"{x.text} may be a row, or a list of vectors", x)
    stated = {key.name for key in shapes.symbols.declared}
    followed = {id(arg) for node in shapes.nodes if node.kind == "product" for arg in node.args[:-1]}
    pairs = (pair for node in shapes.nodes if node.kind == "product" for pair in pairwise(node.args))
    followed |= {id(second) for first, second in pairs if is_bold(first.text) and second.text == first.text + "'"}
    primed = {node.text for node in shapes.nodes if id(node) in followed and node.text.endswith("'")}

    def rule(node: Node) -> Node:
        if node.kind == "power" and node.args[1].is_letter and node.args[1].text == "T":  # or T may become random
            return node if shapes.kind(node.args[0]) == NUMBER else Node("transpose", "", node.args[:1], node.span)
        if node.kind != "symbol" or node.text in stated:
            return node
        if node.text in primed and (node.text[:-1] in arrays or is_bold(node.text)):
            note(f"the prime of {node.text} is a transposition")
            return Node("transpose", "", (replace(node, text=node.text[:-1]),), node.span)
        font = r"\boldsymbol" if node.text.startswith("\\") else r"\mathbf"
        for name in (f"{font}{{{node.text}}}", f"{font}{{{node.text.upper()}}}", node.text.upper()):
            if node.args and whole.get(name) == (COLUMN if len(node.args) == 1 else MATRIX) and name != node.text:
                if node.text in arrays or (node.text.upper() in name and node.text.islower() and not node.args[1:]):
                    continue
                note(f"{node.text} with an index is an entry of {name}")
                return Node("coordinate", "", (Node("symbol", name, (), node.span), *node.args), node.span)
        if len(node.args) == 2 and (name := f"{font}{{{node.text}}}") in listed and node.text not in arrays:
            note(f"{node.text} with two indices is an entry of {name} with the first")
            return Node("coordinate", "", (Node("symbol", name, node.args[:1], node.span), node.args[1]), node.span)
        return node

    return [rewritten(tree, rule) for tree in trees]
