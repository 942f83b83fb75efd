"""The named laws on the real line. Each is defined by its density or its masses, so none adds an axiom."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from derive.terms.build import COUNTING, LEBESGUE, ONE, PI, TRUE, Constructor, between, eq, image, ite, weight
from derive.terms.definitions import binomial, define, factorial
from derive.terms.functions import exp, sqrt
from derive.terms.sorts import INT, REAL, Measure, Sort
from derive.terms.term import Term, lam

from .functions import everywhere


@dataclass(frozen=True, slots=True)
class Law:
    """Each formula takes the parameters, in order. One about a point takes the point first."""

    word: str  # in claims and in proof files
    parameters: Mapping[str, Sort]
    spellings: str = ""
    prose: str = ""  # a pattern for the words that give a variable this law, with # for each parameter
    symbol: str = ""  # its LaTeX, if that is not the word
    condition: Constructor = everywhere
    violation: str = ""  # what is wrong if the condition fails

    # One of these three, the first two on the support:
    density: Constructor | None = None
    mass: Constructor | None = None  # at an integer
    two_points: Callable[..., tuple[int, Term]] | None = None  # its value other than 1, and the chance of 1
    support: Constructor = everywhere

    # The functions that surely have a mean. A claim may take such a mean as finite, and must prove that any other is.
    integrates: Literal["bounded", "polynomial", "exponential", "any"] = "bounded"
    has_lemmas: bool = False  # so the prover does not unfold it

    @property
    def name(self) -> str:
        """Of the operator. Some words name a function too."""
        return self.word.lower() + "_law" * (self.word in ("Binomial", "Gamma", "Beta"))

    @property
    def latex(self) -> str:
        return self.symbol or rf"\mathrm{{{self.word}}}"

    def measure(self, *parameters: Term) -> Term:
        if self.two_points:
            low, p = self.two_points(*parameters)
            masses = lam("k", INT, lambda k: ite(eq(k, 1), p, ite(eq(k, 0), 1 - p, 0)))
            return image(weight(COUNTING, masses), lam("k", INT, lambda k: ite(eq(k, 1), 1, low)))
        if self.density:
            return weight(LEBESGUE, lam("x", REAL, lambda x: self.height(x, *parameters)))
        masses = lam("k", INT, lambda k: self.height(k, *parameters))
        return image(weight(COUNTING, masses), lam("k", INT, lambda k: k))

    def height(self, x: Term, *parameters: Term) -> Term:
        """The density or the mass at any point."""
        formula = self.density or self.mass
        assert formula
        inside, value = self.support(x, *parameters), formula(x, *parameters)
        return value if inside == TRUE else ite(inside, value, 0)


LAWS: dict[str, Law] = {}


def enter(law: Law) -> Constructor:
    build = define(law.name, law.measure, *law.parameters.values(), Measure(REAL))
    LAWS[law.name] = law
    return build


def two_points(law: Term) -> tuple[int, Term] | None:
    """The other value and the chance of 1, if the term is a named law on two points."""
    points = LAWS[law.op].two_points if law.op in LAWS else None
    return points(*law.args) if points else None


bernoulli = enter(
    Law(
        "Bernoulli",
        {"p": REAL},
        "Bern Ber",
        prose="bernoulli with (?:success )?(?:parameter|probability|mean) #",
        condition=lambda p: between(0, p, 1),
        violation="a probability outside [0, 1]",
        two_points=lambda p: (0, p),
        integrates="any",
        has_lemmas=True,
    )
)
rademacher = enter(
    Law(
        "Rademacher",
        {},
        "Rad",
        prose="rademacher(?! compl)|(?:uniform(?:ly)? )?random signs?",
        two_points=lambda: (-1, ONE / 2),
        integrates="any",
        has_lemmas=True,
    )
)
enter(
    Law(
        "Binomial",
        {"n": INT, "p": REAL},
        "Bin Binom",
        condition=lambda n, p: (n >= 0) & between(0, p, 1),
        violation="a negative number of trials, or a probability outside [0, 1]",
        mass=lambda k, n, p: binomial(n, k) * p**k * (1 - p) ** (n - k),
        support=lambda k, n, _: between(0, k, n),
        integrates="any",
    )
)
enter(
    Law(
        "Poisson",
        {"rate": REAL},
        "Poiss Pois Poi",
        prose="poisson with (?:parameter|rate|mean) #",
        condition=lambda rate: rate > 0,
        violation="a rate that is not positive",
        mass=lambda k, rate: exp(-rate) * rate**k / factorial(k),
        support=lambda k, _: k >= 0,
        integrates="polynomial",
    )
)
normal = enter(
    Law(
        "Normal",
        {"mean": REAL, "variance": REAL},
        prose="(?:normal(?:ly)?|gaussian) with mean # and variance #",
        symbol=r"\mathcal{N}",
        condition=lambda _, variance: variance > 0,
        violation="a variance that is not positive",
        density=lambda x, mean, variance: exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * PI * variance),
        integrates="exponential",
        has_lemmas=True,
    )
)
enter(
    Law(
        "Uniform",
        {"low": REAL, "high": REAL},
        "Unif",
        condition=lambda low, high: low < high,
        violation="an interval of no length",
        density=lambda _, low, high: 1 / (high - low),
        support=lambda x, low, high: between(low, x, high),
        integrates="polynomial",
    )
)
enter(
    Law(
        "Exponential",
        {"rate": REAL},
        "Exp",
        prose="exponential(?:ly)? with rate (?:parameter )?#",
        condition=lambda rate: rate > 0,
        violation="a rate that is not positive",
        density=lambda x, rate: rate * exp(-(rate * x)),
        support=lambda x, _: x >= 0,
        integrates="polynomial",
    )
)
enter(
    Law(
        "Laplace",
        {"location": REAL, "scale": REAL},
        "Lap",
        prose="laplace with (?:location|mean) (?:parameter )?# and scale (?:parameter )?#",
        condition=lambda _, scale: scale > 0,
        violation="a scale that is not positive",
        density=lambda x, location, scale: exp(-abs(x - location) / scale) / (2 * scale),
        integrates="polynomial",
    )
)
