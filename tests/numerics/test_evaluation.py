import math
from decimal import Decimal
from fractions import Fraction

import pytest
from mpmath import mp

import derive
from derive.api.computing import _read
from derive.enclosures.reals import fraction
from derive.errors import DeriveError
from derive.numerics.evaluation import enclosure

# Each formula with its value, in closed form.
KNOWN = {
    r"(e^{10^{-30}} - 1)/10^{-30}": "expm1(mpf(10)**-30) * 10**30",
    r"\int_0^\infty e^{-(x-100)^2} dx": "sqrt(pi) * (1 + erf(100)) / 2",
    r"\sum_{k=1}^\infty k^{-1.1}": "zeta(mpf(11)/10)",
    r"\int_{-\infty}^\infty \frac{1}{1+x^2} dx": "pi",
    r"\int_{-\infty}^{-30} e^{-x^2/2} dx": "sqrt(2*pi) * ncdf(-30)",
    r"\int_0^\infty x^{-1/2} e^{-x} dx": "sqrt(pi)",
    r"\int_0^\infty e^{-x} \cos(x) dx": "mpf(1)/2",
    r"\int_0^\infty e^{-10^6 x} dx": "mpf(10)**-6",
    r"\int_1^\infty x^{-1.1} dx": "mpf(10)",
    r"\int_0^1 \frac{1}{\sqrt{1-x^2}} dx": "pi/2",
    r"\int_1^0 \log(x) dx": "mpf(1)",
    r"\int_0^1 x \log(x) dx": "-mpf(1)/4",
    r"\int_0^\pi \sin(x) dx": "mpf(2)",
    r"\int_0^1 |3x-1| dx": "mpf(5)/6",
    r"\int_0^3 \lfloor x \rfloor \min(x, 2) dx": "mpf(11)/2",
    r"\int_0^1 \frac{\sin(x)}{x} dx": "si(1)",
    r"\int_0^\infty \mathrm{erfc}(x) dx": "1/sqrt(pi)",
    r"\sum_{k=1}^3 \int_0^k x^k dx": "mpf(1)/2 + mpf(8)/3 + mpf(81)/4",
    r"\mathbb{E}_{x \sim \mathcal{N}(1, 4)}[\max(x, 0)]": "ncdf(0.5) + 2*npdf(0.5)",
    r"\mathbb{E}_{x \sim \mathrm{Uniform}(0, 3)}[x^2]": "mpf(3)",
    r"\mathrm{KL}(\mathrm{Bernoulli}(0) \| \mathrm{Bernoulli}(1/4))": "log(mpf(4)/3)",
    r"\mathrm{KL}(\mathcal{N}(0, 1) \| \mathcal{N}(1, 4))": "log(2) - 0.25",
    r"\sum_{k=1}^\infty \frac{(-1)^{k+1}}{k}": "log(2)",
    r"\sum_{k=0}^\infty \frac{(-1)^k}{2k+1}": "pi/4",
    r"\sum_{k=1}^\infty \frac{\log(k)}{k^2}": "-zeta(2, 1, 1)",
    r"\sum_{k=0}^\infty \frac{1}{k^2+1}": "(1 + pi*coth(pi))/2",
    r"\sum_{k=1}^\infty (1/k - \log(1 + 1/k))": "+euler",
    r"\sum_{k=1}^\infty k^{-\pi}": "zeta(pi)",
    r"\sum_{k=0}^\infty \frac{500^k}{k!}": "exp(500)",
    r"\sum_{k=1}^\infty k \cdot 0.99^k": "mpf(9900)",
    r"\sum_{k=1}^\infty \frac{1}{\binom{2k}{k}}": "mpf(1)/3 + 2*pi/9/sqrt(3)",
    r"\sum_{k=1}^{10^{12}} 1/k": "harmonic(10**12)",
    r"\sum_{k=1}^{10^9} \log(k)": "loggamma(10**9 + 1)",
    r"\sum_{k=1}^{10^9+1} (-1)^k k": "mpf(-500000001)",
    r"\sum_{k=1}^{10^9} 3^{-k}": "mpf(1)/2",
    r"\sum_{k=1}^{3000} \sin(k)": "sin(1500) * sin(1500.5) / sin(0.5)",
    r"\prod_{k=1}^\infty (1 + 1/k^2)": "sinh(pi)/pi",
    r"\prod_{k=1}^{10^8} (1 + 1/k)": "mpf(10**8 + 1)",
    r"\prod_{k=1}^{5000} k": "factorial(5000)",
    r"\Gamma(1/3) \Gamma(-1/2)": "gamma(mpf(1)/3) * gamma(-0.5)",
    r"\operatorname{erf}(1) + erfc(2)": "erf(1) + erfc(2)",
    r"W(-1/4) + LambertW(10^{100})": "lambertw(-0.25) + lambertw(mpf(10)**100)",
    r"\mathrm{kl}^{-1}(0, 1)": "1 - exp(-1)",
    r"klinv(1/2, 1/10)": "(1 + sqrt(1 - exp(-mpf(1)/5)))/2",
    r"klinv(1/2, 10^{-40}) - 1/2": "sqrt(-expm1(-2*mpf(10)**-40))/2",
    r"1 - klinv(1/2, 50)": "(1 - sqrt(1 - exp(-100)))/2",
}


def exactly(source):
    with mp.workdps(120):
        return Fraction(mp.nstr(+eval(source, {name: getattr(mp, name) for name in dir(mp)}), 110))


@pytest.mark.parametrize("formula", KNOWN)
def test_known_values(formula):
    value, true = derive.evaluate(formula, digits=25), exactly(KNOWN[formula])
    assert value.certified
    assert Fraction(value.lower) <= true <= Fraction(value.upper)
    assert abs(Fraction(value.value) - true) <= abs(true) / 10**24


@pytest.mark.parametrize("formula", [formula for formula in KNOWN if "infty" in formula])
def test_a_coarse_enclosure_holds_the_value_too(formula):
    found = enclosure(_read(formula), 24)
    assert fraction(found.lo) <= exactly(KNOWN[formula]) <= fraction(found.hi)


def test_a_binomial_tail_far_below_any_float():
    value = derive.evaluate(r"\sum_{k=9998}^{10000} \binom{10000}{k} 2^{-10000}", digits=20)
    assert value.certified and Decimal(value.value).adjusted() == -3003
    assert Fraction(value.lower) <= Fraction(1 + 10000 + math.comb(10000, 2), 2**10000) <= Fraction(value.upper)


def test_a_long_binomial_tail():
    value = derive.evaluate(r"\sum_{k=900}^{2000} \binom{2000}{k} 0.1^k 0.9^{2000-k}", digits=20)
    true = Fraction(sum(math.comb(2000, k) * 9 ** (2000 - k) for k in range(900, 2001)), 10**2000)
    assert value.certified and Fraction(value.lower) <= true <= Fraction(value.upper)


@pytest.mark.parametrize(
    "formula",
    [
        r"\int_0^1 1/x dx",
        r"\mathbb{E}_{x \sim \mathrm{Uniform}(3, 0)}[x + 1]",
        r"\int_{-1}^2 1/x dx",
        r"\int_{-1}^1 \sqrt{x} dx",
        r"\int_{-1}^1 0 \cdot \log(x) dx",
        r"\int_{-\infty}^\infty x dx",
        r"\int_0^\infty \sin(x) dx",
        r"\int_0^\infty e^{-x} + 10^{-50} dx",
        r"\sum_{k=1}^\infty 1/k",
        r"\sum_{k=1}^\infty (1/k^2 + 10^{-50}/k)",
        r"\sum_{k=1}^\infty (-1)^k",
        r"\sum_{k=1}^\infty 1/(k - 5000)^2",
        r"\sum_{k=1}^\infty 2^{-k}/(k - 5000)",
        r"\sum_{k=1}^{10^9} 1/(k - 10^8)^2",
        r"\sum_{k=1}^{3000} (1/(k - 2000))^0",
    ],
)
def test_what_diverges_or_is_undefined_has_no_enclosure(formula):
    assert enclosure(_read(formula), 40) is None


@pytest.mark.parametrize("formula", [r"\Gamma(-2)", "W(-1)", "klinv(2, 1)", "klinv(1/2, -1)"])
def test_a_special_function_outside_its_domain(formula):
    with pytest.raises(DeriveError, match="undefined"):
        derive.evaluate(formula)


def test_a_special_function_with_the_wrong_arguments():
    with pytest.raises(DeriveError, match="takes two numbers"):
        derive.evaluate("klinv(1)")


def test_a_bare_letter_is_still_a_number():
    assert derive.evaluate(r"W + \Gamma", {"W": 1, "Gamma": 2}).value == "3"
