"""The words that describe a symbol, and what each says of it. Properties and laws bring theirs from `theory`.

In a pattern, # is a formula or a number. In what it says, @ is the symbol, #1 the first such formula, and `;` parts
the givens.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from derive.theory.laws import LAWS
from derive.theory.properties import PROPERTIES

# "other" is what cannot be computed with as a number. "" is a thing of which nothing is known yet.
Sort = Literal[
    "", "number", "random", "function", "vector", "matrix", "set", "distribution", "event", "other", "formula"
]
_VALUE = r"(⟦\d+⟧|\d+(?:\.\d+)?)"
_RANDOM, _FUNCTION = r"@ \text{ random}", r"@ \text{ function}"
_SCALAR: tuple[Sort, ...] = ("", "number", "random")
_CHANCY: tuple[Sort, ...] = ("", "random")
_DRAWN = "(?:(?:drawn|sampled|distributed) (?:from|according to|as)|from)"
_SMOOTH = r"@ \text{ is } #1\text{-smooth};#1 > 0"
_CENTRED = r"@ \text{ random};@ - \mathbb{E}[@] \text{ is } #1\text{-sub-Gaussian}"
_FOR_A_FILTRATION = r"(?:with respect to|w\.r\.t\.?|adapted to|relative to|for) (?:(?:the|a) filtration )?#"
# In "the number of points above x", x is no count.
_THINGS = r"(?: (?!(?:of|than|that|to|[io]n|at|for|from|above|below|under|over|with|by)\b)[a-z-]+){1,3}(?<!ing)"
_SUB_GAUSSIAN = "sub-?gaussian(?: random variables?| noise)? with"
_INTERVAL = r"(?:\\left)?[\[(]"
_MINIMISED = r"#1 \in \arg\min_{z#2} @(z)"
_MORE, _LESS = "(?:greater|larger|bigger|more) than", "(?:less|smaller) than"
_COMPARISONS = {
    r"\le": f"bounded(?: above)? by|at most|not? {_MORE}|{_LESS} or equal to",
    r"\ge": f"bounded (?:from )?below by|lower[ -]bounded by|at least|not? {_LESS}|{_MORE} or equal to",
    ">": f"(?:strictly )?{_MORE}",
    "<": f"(?:strictly )?{_LESS}",
}
_SHARED = "(?:(?:a|the) )?(?:common |same |finite |known |unknown )?"


@dataclass(frozen=True, slots=True)
class Word:
    pattern: re.Pattern[str]
    says: str = ""
    of: tuple[Sort, ...] = ()  # the sorts of which it says that; with none, any
    sort: Sort = ""  # what it makes its subject
    lasts: bool = False  # it is true whatever unread words stand beside it
    value: str = ""  # a pattern for how its formulas, with a space between them, must begin


def _word(pattern: str, says: str = "", *of: Sort, sort: Sort = "", lasts: bool = False, value: str = "") -> Word:
    return Word(re.compile(rf"(?:{pattern.replace('#', _VALUE)})(?![\w-])"), says, of, sort, lasts, value)


def _of_theory() -> Iterator[Word]:
    for each in (each for each in PROPERTIES.values() if each.prose):
        words = each.word.replace("-", " ")
        says = rf"@ \text{{ is }} #1\text{{-{words}}};#1 > 0" if each.has_constant else rf"@ \text{{ {words}}}"
        yield _word(each.prose, says, "", "function", sort="function")
    for law in LAWS.values():
        for words, written in law.phrases():
            # Any other word before the parameters may change the law.
            pattern = words.replace(" with ", "(?: (?:random|variables?|distributed|distribution|law))* with ")
            yield _word(pattern, rf"@ \sim {written}", *_CHANCY, sort="random")


def _martingales() -> Iterator[Word]:
    for kind in ("martingale difference", "martingale", "submartingale", "supermartingale"):
        words = re.sub("^(sub|super)", r"\1-?", kind) + "s?(?: sequences?)?"
        yield _word(rf"{words} {_FOR_A_FILTRATION}", rf"@ \text{{ {kind} with respect to }} #1", sort="random")
        yield _word(rf"{words}(?! diff| with re| w\.r)", rf"@ \text{{ {kind}}}", sort="random")


def _in_any_norm(word: str, sign: str) -> Word:
    """The property is written out, since its record is about the Euclidean norm."""
    u, v = r"\mathsf{u}", r"\mathsf{v}"
    tangent = rf"@({u}) + \langle \nabla @({u}), {v} - {u} \rangle"
    says = rf"@({v}) {sign} {tangent} + \frac{{#1}}{{2}} \|{u} - {v}\|^2 \text{{ for all }} {u}, {v};#1 > 0"
    pattern = rf"# ?-?\s?{word}(?: function)? (?:with respect to|w\.r\.t\.?|in) (?:the|an?|some) (?:arbitrary )?norm #"
    return _word(pattern, says, "", "function", sort="function", value=r".* \\\|\s*\\cdot\s*\\\|$")


def _matrix(pattern: str, says: str) -> Word:
    return _word(pattern, says, "", "matrix", sort="matrix")


NOUNS = (
    _word(r"real numbers?|real(?! ?[-\w])|reals|scalars?|constants?", r"@ \text{ real}", sort="number"),
    _word(r"numbers?(?! of)", sort="number"),
    _word(r"integers?", r"@ \in \mathbb{Z}", sort="number"),
    _word(rf"(?:natural|whole) numbers?|(?:total |max\w* )?number of{_THINGS}", r"@ \text{ is a count}", sort="number"),
    _word(r"(?<=the )(?:(?:ambient |input )?dimension(?:ality)?|sample size)", r"@ \text{ is a count}", sort="number"),
    _word(r"(?:upper )?bound (?:on|for) (?:the [a-z]+ )?#", r"#1 \le @", sort="number"),
    _word(r"lower bound (?:on|for) (?:the [a-z]+ )?#", r"@ \le #1", sort="number"),
    _word(r"lipschitz constant of #", r"#1 \text{ is } @\text{-Lipschitz};@ > 0", sort="number"),
    _word(r"smoothness (?:constant|parameter) of #", r"#1 \text{ is } @\text{-smooth};@ > 0", sort="number"),
    _word(r"(?:failure|success|error) probability", r"0 \le @ \le 1", sort="number"),
    _word(r"(?:euclidean |orthogonal )?projection of # on(?:to)? #", r"@ = \Pi_{#2}(#1)", sort="vector"),
    _word(r"subgradients? of # at #", r"@ \in \partial #1(#2)", sort="vector"),
    _word(r"probability vectors?", r"@ \text{ vector};(@)_i \ge 0;\sum_i (@)_i = 1", sort="vector"),
    _word(
        r"(?<=the )(?:true |population )?(?:mean|expectation|expected value) of #",
        r"#1 \text{ random};\mathbb{E}[#1] = @",
        value="[XYZW]$",  # the mean of the X_i may be their average
    ),
    _word(r"independent copy of #", r"#1, @ \text{ i.i.d.}", sort="random"),
    _word(r"(?:logistic )?sigmoid function", r"@(z) = \frac{1}{1 + e^{-z}} \text{ for all } z", sort="function"),
    _word(r"orthogonal projection matri(?:x|ces)", r"@ \text{ symmetric};@ @ = @", sort="matrix"),
    _word(r"bits?", r"@ \in \{0, 1\}", sort="number"),
    _word(r"filtrations?", r"@ \text{ filtration}", sort="set"),
    _word(r"(?:sub-?)?sigma[ -](?:algebra|field)s?", r"@ \text{ is a } \sigma\text{-algebra}", sort="set"),
    *_martingales(),
    _word(r"step[ -]?sizes?|learning rates?", "@ > 0", sort="number"),
    _word(r"complex numbers?", r"@ \in \mathbb{C}", sort="number", lasts=True),
    _word(r"(?:random variables?|r\.v\.s?|estimators?|stopping times?)", _RANDOM, sort="random", lasts=True),
    _word(r"noise(?: terms?)?(?! (?:level|var|scale|magn|param|std|stand|rate|cov|dis|mod))", _RANDOM, lasts=True),
    _word(r"variables?|copies|draws|samples|observations"),
    _word(r"(?:loss |objective |cost )?functions?|regulari[sz]ers?", _FUNCTION, sort="function", lasts=True),
    _word(r"activations?(?= ?\W*$)|non-?linearity", _FUNCTION, sort="function", lasts=True),
    _word(r"objectives?|loss(?:es)?|maps?|mappings?", sort="function"),
    _word(
        r"(?:bellman|prox|proximal|non-?linear|non-?expansive|[\w-]*thresholding) (?:\w+ )?operators?",
        _FUNCTION,
        sort="function",
        lasts=True,
    ),
    _word(r"(?:di)?gamma function", sort="formula"),
    _word(r"(?:column )?vectors?", r"@ \text{ vector}", sort="vector", lasts=True),
    _word(
        r"matri(?:x|ces)|(?:linear )?operators?|linear (?:maps?|transformations?)|endomorphisms?"
        r"|(?:hessian|jacobian|preconditioner)(?= ?$)",
        r"@ \text{ matrix}",
        sort="matrix",
        lasts=True,
    ),
    _word(
        r"(?:sub)?sets?|domains?|body|bodies|(?:(?<=finite )|(?<=finite hypothesis ))class(?:es)?(?! of)", sort="set"
    ),
    _word(r"events?", r"@ \text{ event}", sort="event"),
    _word(
        r"(?:prior |posterior |probability )?distributions?|probability measures?|priors?|posteriors?",
        sort="distribution",
    ),
    _word(
        r"(?:probability mass functions?|pmfs?|probability distributions?)"
        r" (?:on|over) (?:a|the) (?:same )?finite \w+ #",
        r"#1 \text{ finite set};@ \text{ pmf on } #1",
        sort="function",
    ),
    _word(
        r"permutations?|quaternions?|rotations?|reflections?|(?:auto|homo|iso)morphisms?|bijections?|strings?"
        r"|(?:primitive )?(?:[\w⟦⟧ -]{1,12} )?roots? of unity|imaginary unit|infinitesimals?"
        r"|cardinals?|ordinals?|(?:group|ring) elements?"
        r"|elements? of (?:an?|the) (?:\w+ )?(?:group|ring|monoid|algebra)",
        sort="other",
        lasts=True,
    ),
    _word(
        r"(?:in)?equalit(?:y|ies)|equations?|identity|conditions?|constraints?|assumptions?|hypothesis|facts?|cases?"
        r"|(?:update )?rules?|updates?|recursion|recurrence|notation|expression|formula|form|choice|bounds?(?= ⟦)"
        r"|decomposition|definition|relation|property",
        sort="formula",
    ),
)

# Before a noun, or after "is".
ADJECTIVES = (
    *_of_theory(),
    _in_any_norm("strongly convex", r"\ge"),
    _in_any_norm("smooth", r"\le"),
    _word(r"(?:not necessarily|possibly|potentially) [\w-]+|\(not random\)"),
    _word(r"continuously differentiable", r"@ \text{ differentiable}", "", "function", sort="function"),
    _word(r"standard (?:normal|gaussian)(?: distribution| law)?", r"@ \sim \mathcal{N}(0, 1)", *_CHANCY, sort="random"),
    _word(r"zero[ -]mean|mean[ -]zero|cent(?:ere|re)d(?= random)", rf"{_RANDOM};\mathbb{{E}}[@] = 0", *_CHANCY),
    _word(r"# ?-?\s?sub-?gaussian", _CENTRED, *_CHANCY, sort="random"),
    _word(rf"{_SUB_GAUSSIAN} (?:parameter|constant)s? #", _CENTRED, *_CHANCY, sort="random"),
    _word(
        rf"{_SUB_GAUSSIAN} (?:(?:variance )?prox(?:y|ies)|variance (?:factor|parameter)s?) #",
        _CENTRED.replace("#1", r"\sqrt{#1}"),
        *_CHANCY,
        sort="random",
    ),
    _word(r"# ?-?\s?measurable", r"@ \text{ is } #1\text{-measurable}", *_CHANCY, "vector", "matrix"),
    _word(rf"measurable {_FOR_A_FILTRATION}", r"@ \text{ is } #1\text{-measurable}", *_CHANCY, "vector", "matrix"),
    _word(rf"predictable {_FOR_A_FILTRATION}", r"@ \text{ predictable with respect to } #1", *_CHANCY, "vector"),
    _word(r"uniform(?:ly distributed)? (?:on|over) #", r"@ \sim \mathrm{Uniform}#1", *_CHANCY, value=_INTERVAL),
    _word(r"# ?-\s?valued", r"@ \in #1", *_SCALAR, value=_INTERVAL),
    _word(r"# ?-\s?valued", r"@() \in #1", "function", value=_INTERVAL),
    _word(r"discrete(?= random)", r"@ \text{ discrete random}"),
    _word(r"unit[ -]variance", rf"{_RANDOM};\mathrm{{Var}}(@) = 1", *_CHANCY),
    _word(r"random|stochastic(?! matri)|data-dependent", _RANDOM, "", "random", "vector", "matrix", lasts=True),
    _word(r"deterministic|non-?random", r"@ \text{ deterministic}"),
    _word(r"complex(?:[ -]valued)?", r"@ \in \mathbb{C}", lasts=True),
    _word(r"integer(?:-valued)?(?= [a-z])", r"@ \in \mathbb{Z}", *_SCALAR),
    *(
        word
        for pattern, sign in (
            (r"non[ -]?negative", r"\ge"),
            (r"non[ -]?positive", r"\le"),
            (r"(?:strictly )?positive", ">"),
            (r"(?:strictly )?negative(?! log| grad| entr)", "<"),
            (r"non[ -]?zero", r"\ne"),
        )
        for word in (_word(pattern, f"@ {sign} 0", *_SCALAR), _word(pattern, f"@() {sign} 0", "function"))
    ),
    _matrix(r"(?:symmetric,? (?:and )?)?positive[ -]semi-?definite|s?psd", r"@ \text{ positive semidefinite}"),
    _matrix(r"(?:symmetric,? (?:and )?)?positive[ -]definite", r"@ \text{ positive definite}"),
    _matrix(r"symmetric", r"@ \text{ symmetric}"),
    _matrix(r"invertible|non-?singular", r"@ \text{ invertible}"),
    _matrix(r"idempotent", r"@ \text{ square};@ @ = @"),
    _word(r"hermitian|unitary", r"@ \text{ matrix};@ \in \mathbb{C}", sort="matrix", lasts=True),
    *(_word(word, rf"@ \text{{ {word}}}", "matrix") for word in ("orthogonal", "diagonal", "square")),
    _word(r"unit(?:[ -](?:norm|length))?", r"\|@\| = 1", "vector"),
    _word(r"# ?-?\s?dimensional", r"@ \in \mathbb{R}^{#1}", "vector", lasts=True),
    _word(r"finite", r"@ \text{ finite set}", "set"),
    _word(r"convex", r"@ \text{ convex set}", "set"),
    _word(r"closed", r"@ \text{ closed set}", "set"),
    _word(r"non-?empty", r"@ \text{ nonempty set}", "set"),
    _word(r"(?:bounded (?:from )?below|lower[ -]bounded) by #", r"@() \ge #1", "function"),
    *(
        _word(f"(?:{comparison}) {bound}", f"@ {sign} {value}", *_SCALAR)
        for sign, comparison in _COMPARISONS.items()
        for bound, value in (("#", "#1"), ("zero", "0"), (r"one(?=[,.;]|$| and )", "1"))
    ),
)

# After "with" or "has".
ATTRIBUTES = (
    _word(r"(?:a )?finite (?:(?:mean|variance|expectation|(?:first|second) moments?)(?! ⟦)(?: and (?=[mvse]))?)+"),
    _word(r"zero mean|mean (?:zero|0)", rf"{_RANDOM};\mathbb{{E}}[@] = 0", *_CHANCY),
    _word(r"unit variance|variance one", rf"{_RANDOM};\mathrm{{Var}}(@) = 1", *_CHANCY),
    _word(rf"{_SHARED}(?:mean|expectation|expected value)s? #", rf"{_RANDOM};\mathbb{{E}}[@] = #1", *_CHANCY),
    _word(rf"{_SHARED}variances? #", rf"{_RANDOM};\mathrm{{Var}}(@) = #1", *_CHANCY),
    _word(rf"{_SHARED}standard deviation #", rf"{_RANDOM};\mathrm{{Var}}(@) = (#1)^2;#1 \ge 0", *_CHANCY),
    _word(r"(?:sample |arithmetic )(?:average|mean) #|average #"),
    _word(r"values in #", r"@ \in #1", *_SCALAR, "vector"),
    _word(r"(?:distribution|law) #", r"@ \sim #1", *_CHANCY),
    _word(r"values in #", r"@() \in #1", "function"),
    _word(r"unit (?:norm|length)", r"\|@\| = 1", "", "vector"),
    _word(r"non-?negative (?:entries|coordinates|components)", r"(@)_i \ge 0", "vector"),
    _word(r"positive (?:entries|coordinates|components)", "(@)_i > 0", "vector"),
    _word(r"(?:(?:a|the) )?(?:global |unique )*minimi[sz]er #", _MINIMISED, "function"),
    _word(r"full column rank", r"@ \text{ matrix};@^\top @ \text{ invertible}", "", "matrix"),
    _word(
        r"(?:an? )?# ?-?\s?lipschitz(?:[ -]continuous)? (?:gradients?|derivatives?)",
        _SMOOTH,
        "",
        "function",
    ),
)

# Whole phrases, after the noun or as the verb.
PHRASES = (
    _word(r"(?:(?:taking|takes?) values|bounded|supported|lies?|lying) (?:in|on) #", r"@ \in #1", *_SCALAR, "vector"),
    _word(r"(?:taking|takes?) values in #", r"@() \in #1", "function"),
    _word(r"(?:attains|achieves|has) its (?:global )?minimum at (?:(?:a|the) point )?#", _MINIMISED, "function"),
    _word(r"exceed(?:s|ing)? #", "@ > #1", *_SCALAR),
    _word(r"of (?:length|dimension) #", r"@ \in \mathbb{R}^{#1}", "vector"),
    _word(r"almost surely|a\.s\.|with probability (?:one|1)(?![./]\d)|everywhere"),
    _word(r"(?:with respect to|w\.r\.t\.?|in) (?:the )?euclidean (?:norm|distance|metric)"),
    _word(r"(?:with respect to|w\.r\.t\.?|in) (?:the )?# ?-?\s?norm", value=r"\\ell[_^](?:2|\{2\})$"),
    _word(rf"{_DRAWN}(?: (?:a|some|the same|an unknown|a common))? distribution(?! ⟦)", _RANDOM, *_CHANCY, "vector"),
    _word(rf"{_DRAWN}(?: (?:a|some|the|an unknown))?(?: distribution| law)? #", r"@ \sim #1", "random"),
    _word(
        r"(?:drawn|sampled) i\.?i\.?d\.? (?:from|according to)(?: (?:a|some|the))?(?: distribution)? #",
        r"@ \sim #1;@ \text{ i.i.d.}",
    ),
    _word(r"whose (?:gradient|derivative) is # ?-?\s?lipschitz(?: continuous)?", _SMOOTH, "function"),
    _word(r"adapted to (?:the filtration )?#", r"@ \text{ is } #1\text{-measurable}", *_CHANCY, "vector"),
)
