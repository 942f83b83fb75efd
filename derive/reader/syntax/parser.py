r"""Tokens to a syntax tree, by recursive descent. This module has the arithmetic.

The parser knows nothing about symbols except which are functions, since `f(x)^2` and `a(x + 1)^2` group differently.
Where readers would disagree, as on `a/bc`, it asks `choose`, which refuses unless the reading is lenient.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ..leniency import choose, doubt, is_lenient, tolerate
from ..spans import ReadError, Span, TypesettingError
from . import atoms, binders, integrals, iterates, lattice, optimisation, prefixes, statements
from .cursor import CLOSERS, Cursor, after_bracket
from .ellipses import as_vector, without_dots
from .lexicon import SPECTRAL
from .probability import conditions, densities, means
from .tokens import value_of
from .tree import Node, Token, is_capital, join, number, omitted
from .typesetting import check_braces

_FENCES = {"|": "abs", r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_USUALLY_FUNCTIONS = ("f", "O", "o", r"\mathcal{O}", r"\Theta", r"\Omega", r"\Gamma", r"\Phi")
_EXTREMES = (r"\mathrm{max}", r"\mathrm{min}")
RAISED = "^{(#)}"  # ends the name of a sequence that is written w^{(t)}
PREFIXED = " prefixed"  # after a name among the functions: it acts on the factor that follows, as in Δx


def parse(
    tokens: Sequence[Token], functions: frozenset[str] = frozenset(), sets: Mapping[Node, Node] | None = None
) -> Node:
    """One expression or statement, which must use all the tokens.

    `functions` has `f` if f(x) is an application, and `f_` if f_i(x) is. `sets` has the sets that are defined.
    """
    parser = Parser(tokens, functions)
    parser.sets = sets or {}
    node = parser.stacked(statements.statement(parser), is_group=True)
    parser.accept(".", ",", ";")
    if parser.peek().kind != "end":
        parser.unexpected()
    check_braces(node)
    return node


class Parser(Cursor):
    def __init__(self, tokens: Sequence[Token], functions: frozenset[str]) -> None:
        super().__init__(tokens)
        self.functions = functions
        self.sets: Mapping[Node, Node] = {}
        self.in_script = False  # under a sum or a supremum
        self.bound: list[str] = []
        self.integrals = 0  # those that still wait for their differential

    def clause(self) -> Node:
        return statements.clause(self)

    def implication(self) -> Node:
        return statements.implication(self)

    def opaque(self, first: int, *, random: bool = False) -> Node:
        return atoms.atom(self, first, random=random)

    def expression(self) -> Node:
        node = atoms.attempted(self, self._sum, atoms.end_of_expression)
        while name := lattice.operation(self, node, is_tight=False):
            node = join("call", name, node, atoms.attempted(self, self._sum, atoms.end_of_expression))
        return node

    def _sum(self) -> Node:
        terms = [(self.take().text if self.at("+", "-") else "+", self.term())]
        start = terms[0][1].span
        while self.at("+", "-"):
            sign = self.take().text
            terms.append((sign, Node("dots", "", (), self.take().span) if self.at(r"\dots") else self.signed()))
        node = binders.added(without_dots("sum", terms))
        return replace(node, span=self.since(start)) if node.kind == "terms" else node

    def signed(self) -> Node:
        if sign := self.accept("-"):
            return self.node("terms", "-", sign.span, self.term())
        return self.term()

    def term(self) -> Node:
        node = atoms.attempted(self, self._product, atoms.end_of_term)
        while name := lattice.operation(self, node, is_tight=True):
            node = join("call", name, node, atoms.attempted(self, self._product, atoms.end_of_term))
        return node

    def _product(self) -> Node:
        node = self.factors()
        while sign := self.accept("*", "/"):
            if sign.text == "*" and self.at(r"\dots"):
                node = self._dotted(binders.factors_of(node))
                continue
            minus = self.accept("-")
            right = self.factors() if sign.text == "*" else self.power()
            if minus:
                right = self.node("terms", "-", minus.span, right)
            if sign.text == "/" and self.starts_factor():
                first, rest = self.peek(), self.factors()
                place, refusal = sign.span.to(first.span), "it is unclear where the denominator ends; add parentheses"
                if choose(place, refusal, "the denominator is all of it", "the denominator is the first factor"):
                    node = join("product", "", join("quotient", "", node, right), rest)
                    continue
                right = join("product", "", right, rest)
            node = join("times" if sign.text == "*" else "quotient", "", node, right)
        return join("entrywise", "", node, self.term()) if self.accept(r"\odot") else node

    def factors(self) -> Node:
        factors = [self.power()]
        while self.starts_factor():
            if self.at(r"\dots") and factors[-1].kind != "symbol":  # x_1 … x_n may be a list or a word
                factors = [self._dotted(factors)]
                continue
            self._check_neighbours(factors[-1])
            factors.append(atoms.attempted(self, self.power, atoms.end_of_operand))
        return join("product", "", *factors) if len(factors) > 1 else factors[0]

    def _dotted(self, before: list[Node]) -> Node:
        """These factors, the dots that come next, and the factors after those."""
        dots = Node("dots", "", (), self.take().span)
        self.accept("*")
        items = without_dots("prod", [("+", each) for each in [*before, dots, *binders.factors_of(self.factors())]])
        return join("product", "", *(each for _, each in items)) if items[1:] else items[0][1]

    def _check_neighbours(self, before: Node) -> None:
        token, both = self.peek(), before.span.to(self.peek().span)
        if token.kind == "number" and before.kind == "number":
            both.refuse(r"two numbers side by side; write \cdot for a product")
        glued = before.is_letter and before.span.end == token.span.start
        if token.kind == "number" and glued and not self.at("^", ahead=1):
            tolerate(both, f"write {before.span.text}_{token.text} for a name, or put the number first for a product")
            doubt(f"{both.text} may be a name", before)
        fraction = [self.peek(k) for k in range(1, 7) if not self.at("{", "}", ahead=k)][:2]
        if before.kind == "number" and self.at(r"\frac") and [part.kind for part in fraction] == ["number"] * 2:
            tolerate(both, r"this could be a mixed number; write + or \cdot")
            doubt(f"{both.text} may be a mixed number")
        if before.is_letter and before.text == "I" and self.at("["):
            doubt("I is read as a factor, but may be an indicator", before)
        is_raised = before.kind == "power" and before.args[0].kind == "symbol"
        if is_raised and self.at("(") and self.peek(1).kind == "number" and self.at(")", ",", ahead=2):
            doubt(f"{before.span.text} is read as a factor, but may be a function", before)
        lone = self.peek(1).kind in ("name", "number") and self.at(")", ",", ahead=2)
        worded = before.text.startswith(r"\mathrm") or before.text in _USUALLY_FUNCTIONS
        is_spectral = before.text in SPECTRAL[:3] and is_capital(self.peek(1).text) and not is_lenient()
        if before.kind == "symbol" and self.at("(") and (lone or worded) and not is_spectral:
            name = before.span.text
            tolerate(both, rf"{name} is not declared as a function; give '{name} \text{{ function}}', or write \cdot")
            doubt(f"{name} is read as a factor, but may be a function", before)

    def starts_factor(self) -> bool:
        token = self.peek()
        if self.at("|", r"\|"):
            return token.text != self.closer and not self.at("_", "^", ahead=1)
        if self.at_differential():
            return False
        if token.kind == "unknown" or (is_lenient() and self.at(r"\star", r"\dots")):
            return True  # so that it fails here, where an atom can be made
        return token.kind in ("number", "name", "accent") or self.at(*CLOSERS) or prefixes.starts(self)

    def at_differential(self) -> bool:
        return self.integrals > 0 and self.peek().text == "d" and self.peek(1).kind in ("name", "accent")

    def power(self) -> Node:
        return atoms.attempted(self, self._scripted, atoms.end_of_factor)

    def _scripted(self) -> Node:
        node, raised = self.primary(), False
        while sign := self.accept("^", "**", "!", "_", "'"):
            if sign.text == "'" or (sign.text == "^" and self.marks(r"\prime")):
                node = self.node("transpose", "prime", node.span, node)
            elif node.kind == "group" and sign.text in "_^" and (ends := integrals.evaluation(self, node)):
                node = ends
            elif sign.text == "!":
                if self.at("!"):
                    self.peek().span.refuse("double factorials are not supported")
                node = self.node("call", "factorial", node.span, node)
            elif node.kind == "group" and self.marks("+"):
                node = self.node("call", "max", node.span, node, Node("number", "0", (), sign.span))
            elif sign.text == "_":
                node = self._subscripted(node, sign.span)
            elif raised:
                sign.span.refuse("a double superscript; add braces or parentheses")
            elif self.marks(r"\top") or self._marks_upright_t():
                node = self.node("transpose", "", node.span, node)
            elif self.marks(r"\dagger"):
                node = self.node("pseudoinverse", "", node.span, node)
            elif [self.peek(k).text for k in range(4)] == ["{", "-", r"\top", "}"]:
                self.position += 4
                node = self.node("transpose", "", node.span, join("power", "", node, number(-1, self.last.span)))
            else:
                node, raised = self.node("power", "", node.span, node, self.exponent(sign.text)), True
        if _may_be_of_a_transpose(node):
            doubt(f"{node.span.text} may be an entry of a transpose", node)
        return node

    def _marks_upright_t(self) -> bool:
        braced = self.at("{") and self.at("}", ahead=2)
        token = self.peek(braced)
        if found := token.text == "T" and token.span.text != "T":
            self.position += 1 + 2 * braced
        return found

    def _subscripted(self, node: Node, place: Span) -> Node:
        if node.kind == "power" and node.args[0].kind in ("symbol", "norm"):
            if node.args[0].text == "e":
                place.refuse("it is unclear whose subscript this is; put the exponent in braces")
            return self.node("power", "", node.span, self._subscripted(node.args[0], place), node.args[1])
        if node.is_letter:
            return self.node("symbol", node.text, node.span, *self.subscripts())
        if node.kind == "norm" and node.args[1].kind == "omitted":
            order = Node("label", "*", (), place) if self.marks("*", r"\star") else self.argument()
            return self.node("norm", node.text, node.span, node.args[0], order)
        if node.kind == "group":
            return self.node("coordinate", "", node.span, node, *self.subscripts())
        if node.kind == "transpose" or (node.kind == "power" and node.args[0].kind == "group"):
            return replace(node, args=(self._subscripted(node.args[0], place), *node.args[1:]))
        if (node.kind, node.text) == ("number", "1"):
            return self.node("special", "ones", node.span, self.argument())
        place.refuse("a subscript cannot stand here")

    def marks(self, *signs: str) -> bool:
        """Take a script that is just one of these signs."""
        braced = self.at("{") and self.at(*signs, ahead=1) and self.at("}", ahead=2)
        taken = 3 if braced else 1 if self.at(*signs) else 0
        self.position += taken
        return taken > 0

    def exponent(self, sign: str = "^") -> Node:
        minus, braced, start = self.accept("-"), self.at("{"), self.position
        with self.inside():
            node = self.power() if sign == "**" else self.argument()
        if braced and node.kind == "group" and node.args[0].kind in ("symbol", "number"):
            refusal = "a superscript in parentheses could be an index or a power; use a subscript for an index"
            if self.tokens[start + 1].text == "(":
                tolerate(node.span, refusal)
                doubt(f"the superscript {node.span.text} may be an index", node)
        return self.node("terms", "-", minus.span, node) if minus else node

    def argument(self, *, script: bool = False) -> Node:
        """What a command or a script takes: a group, or one token."""
        token = self.peek()
        if self.accept("{"):
            return self.enclosed("}")
        if token.kind == "number":
            return Node("number", str(value_of(self.take())), (), token.span)
        if token.kind == "name" and (script or not (token.text in self.functions and self.at("(", ahead=1))):
            return Node("symbol", self.take().text, (), token.span)
        if token.kind == "name" and self.last.text == "^" and is_lenient():
            reason = f"TeX raises only {token.span.text}, and not its argument; put both in braces"
            raise TypesettingError(reason, token.span)
        with self.inside():
            return self.primary()

    def enclosed(self, closer: str) -> Node:
        opener = self.last.span
        is_group = closer == "}" or opener.source[: opener.start].rstrip().endswith(r"\left")
        with self.inside(closer):
            node = self.stacked(statements.statement(self), is_group=is_group)
        self.expect(closer)
        return node

    def stacked(self, above: Node, *, is_group: bool) -> Node:
        r"""`\over` and `\choose` take all of TeX's group, through plain brackets and relations."""
        if not (sign := self.accept(r"\over", r"\choose")):
            return above
        below = statements.statement(self)
        if not is_group or "chain" in (above.kind, below.kind):
            reason = f"TeX stacks all that stands on either side of {sign.text}; put braces around its two parts"
            raise TypesettingError(reason, sign.span)
        return join("quotient", "", above, below) if sign.text == r"\over" else join("call", "binom", above, below)

    def listed(self, closer: str) -> list[Node]:
        with self.inside(closer):
            items = [self.expression()]
            while self.accept(",", ";"):
                items.append(Node("dots", "", (), self.take().span) if self.at(r"\dots") else self.expression())
        self.expect(closer)
        return items

    def primary(self) -> Node:
        token = self.peek()
        if density := densities.applied(self):
            return density
        if prefixes.starts(self):
            with self.inside():
                return prefixes.parse(self)
        if token.kind in ("name", "accent"):
            return self._applied(self.symbol())
        if token.kind == "number":
            return Node("number", str(value_of(self.take())), (), token.span)
        if not self.at(*CLOSERS, "|", r"\|"):
            self.unexpected("a number or a symbol")
        before = self.position > 0 and self.last.kind in ("name", "word")  # as in E[X]
        closer = CLOSERS.get(self.take().text, token.text)
        if token.text == r"\{" and self.at(r"\begin") and self.peek(2).text == "array":
            return prefixes.cases(self, self.take().span, braced=True)
        if token.text == r"\langle":
            items = self.listed(closer)
            if len(items) == 1 and is_lenient():  # an average, as physicists write it
                return means.angled(self, items[0], token.span)
            return self.node("call", "dot", token.span, *items)
        inner = self.enclosed(closer)
        if token.text in (r"\|", r"\lVert"):
            return self.node("norm", "", token.span, inner, omitted(token.span))
        if token.text == "|" and inner.kind == "call" and inner.text == "abs":
            return self.node("norm", "bars", token.span, inner.args[0], omitted(token.span))
        if token.text in _FENCES:
            return self.node("call", _FENCES[token.text], token.span, inner)
        if (
            token.text in ("[", r"\{")
            and (inner.kind == "number" or inner.span.text == "x")
            and not (self.at("_", "^") or before)
        ):
            tolerate(self.since(token.span), "this could be an integer part or a set; use parentheses to group")
            doubt(f"{self.since(token.span).text} may be an integer part or a set")
        if token.text == "{" and inner.kind == "symbol":
            return self._applied(inner)
        is_stacked = token.text == "(" and inner.kind == "grid"
        return prefixes.stacked(inner) if is_stacked else self.node("group", "", token.span, inner)

    def symbol(self) -> Node:
        """A name with its accents, primes, star and subscripts, in any order."""
        start, subscripts, raised = self.peek().span, list[Node](), list[Node]()
        if self.peek().kind == "accent":
            accent, base = self.take().text, self.argument(script=True)
            if base.kind != "symbol":
                base.span.refuse("an accent can stand on one symbol only")
            name, subscripts = rf"\{accent}{{{base.text}}}", list(base.args)
        elif self.peek().kind == "name":
            name = self.take().text
        else:
            self.unexpected("a variable")
        while sign := self.accept("'", "^", "_"):
            if sign.text == "'" or (sign.text == "^" and self.marks(r"\prime")):
                name = f"{{{name}}}'" if name.endswith("*") else name + "'"
            elif sign.text == "^" and self.marks("*", r"\star"):
                name += "^*"
            elif sign.text == "^" and name + optimisation.UPDATED in self.functions and self.marks("+"):
                name += "^+"
            elif sign.text == "^" and is_lenient() and name != "e" and (word := self._raised_word()):
                name = f"{{{name}}}^{{{word}}}"
            elif sign.text == "^" and is_lenient() and self._is_signed_name():
                braced = self.at("{")
                name += "^" + self.peek(braced).text
                doubt(f"{name} is taken for a name", name)
                self.marks("+", "-")
            elif sign.text == "_" and not subscripts and self.marks(r"\infty"):
                subscripts = [Node("label", r"\infty", (), self.last.span)]
            elif sign.text == "^" and not raised and name + RAISED in self.functions and iterates.at_index(self, name):
                raised = self.subscripts()
            elif sign.text == "^" and not raised and self._raises_an_index(name):
                self.position += 2
                raised = self.subscripts(")")
                self.expect("}")
            elif sign.text == "_" and not subscripts:
                if self.marks("*", r"\star"):
                    name += "_*"
                elif _may_be_ranked(self.tokens, self.position):
                    self.since(start).refuse("a subscript in brackets may be a rank, as that of an order statistic is")
                else:
                    subscripts = self.subscripts()
            else:
                self.position -= 1
                break
        return self.node("symbol", name + RAISED * bool(raised), start, *raised, *subscripts)

    def _raised_word(self) -> str | None:
        r"""A superscript that is part of the name, as in `w^{\mathrm{old}}`."""
        braced = self.at("{")
        token = self.peek(braced)
        word = token.text.removeprefix(r"\mathrm{").removesuffix("}")
        is_word = token.kind == "prose" or (token.kind == "name" and token.text.startswith(r"\mathrm{"))
        if not (is_word and len(word) > 1 and word.isalpha()) or (braced and not self.at("}", ahead=2)):
            return None
        self.position += 1 + 2 * braced
        return rf"\mathrm{{{word}}}"

    def _is_signed_name(self) -> bool:
        """Whether the superscript is a lone sign, as in x^+."""
        if self.at("{"):
            return self.at("+", "-", ahead=1) and self.at("}", ahead=2)
        return self.at("+") or (self.at("-") and self.peek(1).kind not in ("number", "name"))

    def _raises_an_index(self, name: str) -> bool:
        if not (is_lenient() and name != "e" and self.at("{") and self.at("(", ahead=1)):
            return False
        if (end := self.bracket_end(1)) + 1 != self.bracket_end():
            return False
        place = self.peek(1).span.to(self.peek(end - 1).span)
        spelled = [token.text for token in self.tokens]
        if end == 4 or any(
            spelled[k : k + 4] == [name, "^", "{", "("] and spelled[k + 5 : k + 6] == [")"] for k in range(len(spelled))
        ):
            return True
        return not choose(place, "", "the superscript is an index", "the superscript is a power", key=(name, RAISED))

    def subscripts(self, closer: str = "") -> list[Node]:
        """What follows `_`, or stands before the closer."""
        braced = not closer and self.at("{")
        token = self.peek(braced)
        is_label = token.kind in ("prose", "word") or token.text.startswith(r"\mathrm")
        if is_label and (self.at(closer, ahead=1) if closer else not braced or self.at("}", ahead=2)):
            self.position += 2 if closer else 1 + 2 * braced
            word = token.span.text.removeprefix("\\").removesuffix("}").rpartition("{")[2]
            if not (word.isascii() and word.isalpha()):
                token.span.refuse("cannot read this subscript")
            return [Node("label", rf"\mathrm{{{word}}}", (), token.span)]
        if braced and is_lenient() and (pair := self._two_indices()):
            return pair
        items = self.listed(closer or "}") if closer or self.accept("{") else [self.argument(script=True)]
        if len(items) == 1 and items[0].kind == "product" and all(part.is_letter for part in items[0].args):
            return list(items[0].args)  # a_{ij}
        return items

    def _two_indices(self) -> list[Node]:
        """Nobody writes a product as `x_{i2}` or `x_{1j}`. Beside those, `x_{2j}` and `x_{12}` have two indices too."""
        tokens, name = self.tokens, self.peek(-2).text
        own = _characters(tokens, self.position)
        starts = (k + 2 for k, token in enumerate(tokens[:-2]) if (token.text, tokens[k + 1].text) == (name, "_"))
        shapes = ("".join(x.text if x.kind == "number" else "i" for x in _characters(tokens, k)) for k in starts)
        if not any(x.kind == "number" for x in own) or not any(re.fullmatch(r"i\d|[01]i", each) for each in shapes):
            return []
        self.position += self.bracket_end()
        return own

    def _applied(self, symbol: Node) -> Node:
        if node := optimisation.applied(self, symbol):
            return node
        if self._takes_a_matrix(symbol):
            if symbol.text in SPECTRAL[:2] and len(symbol.args) == 1 and self.at("("):
                start = self.position
                with suppress(ReadError):
                    return self.node("spectral", symbol.text, symbol.span, self.primary(), *symbol.args)
                self.position = start
            tolerate(symbol.span, "this function of a matrix is not supported")
            self.position += self.bracket_end(self.bracket_end(1) if self.at("^") else 0)
            return self.opaque(self._place_of(symbol))
        if symbol.is_letter and symbol.text + PREFIXED in self.functions and self.starts_factor():
            self.power()
            return self.opaque(self._place_of(symbol))
        is_entry = self.at("[") and self.peek(1).text in ("i", "j", "1", "2") and self.at("]", ahead=2)
        if is_lenient() and is_entry and not is_capital(symbol.text) and self.take():  # as in w_t[i]
            return self.node("symbol", symbol.text, symbol.span, *symbol.args, *self.subscripts("]"))
        if is_lenient() and self.at("[", r"\{") and self._takes_brackets(symbol):
            self.position += self.bracket_end()
            return self.opaque(self._place_of(symbol))
        if mass := conditions.mass(self, symbol):
            return mass
        mark = "_" * bool(symbol.args)
        base = symbol.text if symbol.text + mark in self.functions else symbol.text.rstrip("'")
        is_function = base + mark in self.functions
        if is_function and self.at("^") and self.at("(", ahead=self.bracket_end(1)):
            self.take()
            power = self.argument()
            if power.kind != "number" and is_lenient():  # it may be an inverse, or part of the name
                self.position += self.bracket_end()
                return self.opaque(self._place_of(symbol))
            if power.kind != "number":
                power.span.refuse("put the power after the argument, as in f(x)^p")
            return self.node("power", "", symbol.span, self._applied(symbol), power)
        is_draw = symbol.text == "N" and [self.peek(k).text for k in (1, 2)] == ["0", ","]
        if is_lenient() and self.at("(") and (is_draw or self.is_conditional()):
            self.position += self.bracket_end()
            return self.opaque(self._place_of(symbol))
        if not is_function or not self.accept("("):
            return symbol
        function = replace(symbol, text=base)
        arguments = self._arguments()
        if vector := as_vector(arguments):
            arguments = [vector]
        elif is_lenient() and any(argument.kind == "dots" for argument in arguments):
            return self.opaque(self._place_of(symbol))
        return self.node("apply", symbol.text[len(base) :], symbol.span, function, *arguments)

    def _arguments(self) -> list[Node]:
        r"""In a document, `\ell((x, y), h)` has three, and `\mathrm{kl}(p \| q)` has two."""
        if not is_lenient():
            return self.listed(")")
        inside = self.tokens[self.position : self.position + self.bracket_end(-1)]
        if sum(token.text == r"\|" for token in inside) == 1:
            return [*self.listed(r"\|"), *self.listed(")")]
        return [part for item in self.listed(")") for part in _components(item)]

    def _takes_brackets(self, symbol: Node) -> bool:
        """Whether it is a function, or is somewhere written like `x[n]`, which nobody means as a product."""
        opener, tokens = self.peek().text, self.tokens
        runs = zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False)
        return symbol.is_letter and (
            symbol.text in self.functions
            or any(
                (a.text, b.text, c.kind, d.text) == (symbol.text, opener, "name", CLOSERS[opener])
                for a, b, c, d in runs
            )
        )

    def _takes_a_matrix(self, symbol: Node) -> bool:
        r"""Whether this is `\lambda_{\max}(A - B)`, and not a number times a matrix."""
        if symbol.text not in SPECTRAL or not any(arg.text in _EXTREMES for arg in symbol.args):
            return False
        start = self.bracket_end(1) if self.at("^") else 0
        inside = self.tokens[self.position + start : self.position + self.bracket_end(start)]
        return self.at(*CLOSERS, ahead=start) and any(t.kind == "name" and is_capital(t.text) for t in inside)

    def _place_of(self, node: Node) -> int:
        return next(k for k, token in enumerate(self.tokens) if token.span.end > node.span.start)


def _characters(tokens: Sequence[Token], start: int) -> list[Node]:
    """What the braces here hold, if that is two letters or digits."""
    found = []
    for token in tokens[start + 1 : after_bracket(tokens, start) - 1]:
        if token.kind != "name" and not token.text.isdecimal():
            return []
        is_letter = token.kind == "name"
        found += [
            Node("symbol" if is_letter else "number", x, (), token.span)
            for x in ([token.text] if is_letter else token.text)
        ]
    return found if len(found) == 2 else []


def _may_be_ranked(tokens: Sequence[Token], start: int) -> bool:
    """Whether the subscript here is that of X_{(i)}, in a formula that also has an X_i."""
    texts = [token.text for token in tokens]
    if texts[start : start + 5 : 4] != ["{", "}"] or texts[start + 1] not in ("(", "["):
        return False
    places = (k for k in range(2, len(texts) - 1) if texts[k - 2 : k] == texts[start - 2 : start])
    return any(texts[k] != "{" or texts[k + 1] not in ("(", "[") for k in places)


def _components(node: Node) -> list[Node]:
    is_tuple = node.kind == "group" and node.args[0].kind == "list" and not node.span.text.endswith(("]", "}"))
    return [part for arg in node.args[0].args for part in _components(arg)] if is_tuple else [node]


def _may_be_of_a_transpose(node: Node) -> bool:
    r"""Whether it is like `U^\top_{kj}`, which is read as the transpose of a block."""
    is_raised = node.kind == "transpose" or (node.kind == "power" and node.args[1].text == "T")
    entry = node.args[0] if is_raised else node
    return is_raised and entry.kind == "symbol" and is_capital(entry.text) and sum(x.is_letter for x in entry.args) == 2
