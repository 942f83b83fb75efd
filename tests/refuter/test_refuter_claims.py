"""Claims in LaTeX: each kind of failure, next to a true claim that is as close to it as we can put one."""

import json
from pathlib import Path

import pytest

from derive.reader import read_claim
from derive.refuter import find_undefined, refute

RADEMACHER = r"\sigma_i \sim \mathrm{Rademacher}"
NORMALS = r"X \sim \mathcal{N}(0,1); Y \sim \mathcal{N}(0,1)"

CASES = Path(__file__).parents[1] / "cases"


def witness(givens, claim, effort=1.0):
    read = read_claim(claim, [given for given in givens.split("; ") if given] if isinstance(givens, str) else givens)
    return find_undefined(read.goal, read.givens, effort=effort) or refute(read.goal, read.givens, effort=effort)


@pytest.mark.parametrize(
    ("givens", "template", "false", "true"),
    [
        ("", r"e^{(7x-22)^2} @ 1", ">", r"\ge"),
        ("x > 0", r"\log x @ \frac{x}{e}", "<", r"\le"),
        ("", r"\frac{1}{x^2 @ 2} \ne 0", "-", "+"),
        ("x > 0", r"\log\log(3+x) \le @", "10", "1 + x"),
        (r"0 < x \le 10^{-9}", r"\sin x @ x", r"\ge", "<"),
        (r"n \in \mathbb{Z}; n \ge 1", r"(1+1/n)^n \le @", "2.718", "e"),
        ("", r"\sum_{k=1}^{n} \frac{1}{k^2} \le @", "1.64", "1.645"),
        ("x^2 + y^2 = 1", r"x + y \le @", "1.41", r"\sqrt{2}"),
        ("e^x + e^y = 1", r"x + y \le @", "-2", r"-\log 4"),
        ("", r"\int_0^1 \frac{1}{\sqrt{x}} \, dx = @", "1.999", "2"),
        ("p > 0", r"\int_1^{\infty} x^{@} \, dx \ge 0", "-p", "-1-p"),
        ("", r"\int_0^1 \int_0^x x y \, dy \, dx = @", "1/4", "1/8"),
        ("", r"\sum_{k=@}^{\infty} \frac{x^k}{k!} = e^x", "1", "0"),
        ("", r"\frac{d}{dx} (@ |x|) \ge -1", "1", "x"),
        ("x > 0", r"\frac{d}{dx} \int_0^x e^{-t^2} \, dt = @ e^{-x^2}", "-2x", ""),
        ("", r"\int_0^{\infty} \frac{x}{e^x - 1} \, dx \le @", "1.6449", "1.645"),
        (r"0 < \gamma < 1", r"\sum_{t=0}^{\infty} \gamma^t \le @", "10^6", r"\frac{1}{1-\gamma}"),
        ("", r"\sum_{k=1}^{n} \frac{1}{k} \ge \log n + @", "0.58", "0.57"),
        (r"X \text{ random}; \mathbb{E}[X]=0; \mathrm{Var}(X)=1", r"\mathbb{E}[X^4] @", r"\le 100", r"\ge 1"),
        ("", r"\lim_{n \to \infty} (1 + x/n)^n = @", "1 + x", "e^x"),
        ("t > 0", r"\sup_{\lambda} (\lambda t - e^{\lambda}) = t \log t @", "", "- t"),
        (NORMALS, r"\mathrm{Var}(X+Y) \le @", "2", "4"),
        (NORMALS + r"; X \perp Y", r"\mathbb{P}(X+Y \ge 1) \le @", "0.239", "0.24"),
        (NORMALS + r"; X \perp Y", r"\mathbb{E}[\max(X, Y)] \le @", "0.56", "0.57"),
        (r"X \sim \mathcal{N}(0,1)", r"\mathbb{E}[e^{X^2/@}] \ge 1", "2", "3"),
        (RADEMACHER, r"\mathbb{E}[(\sum_{i=1}^n \sigma_i)^2] \le @", "n", "n^2"),
        (
            RADEMACHER + r"; \sigma_i \text{ independent}",
            r"\mathbb{E}[|\sum_{i=1}^n \sigma_i|] \le @",
            "3",
            r"\sqrt{n}",
        ),
        (r"X, Y, Z \text{ random}; X \perp Y; Y \perp Z; X \perp Z", r"\mathrm{Cov}(@, Z) = 0", "X Y", "X + Y"),
        (
            r"X \sim \mathrm{Bernoulli}(p); Y \sim \mathrm{Bernoulli}(q); 0<p<q; q<1",
            r"\mathbb{E}[XY] \le @",
            "p q",
            "p",
        ),
        (r"X \text{ random}; \mathbb{E}[X]=0; \mathrm{Var}(X)=1", r"\mathbb{P}(X \ge 2) \le @", "1/6", "1/5"),
        (r"X \text{ random}; X \ge 0", r"\mathbb{E}[\log(@)] \le \mathbb{E}[X]", "X", "1 + X"),
        (r"x \in \mathbb{R}^d", r"\sum_{i=1}^d |x_i| \le @ \|x\|", "3", r"\sqrt{d}"),
        (r"x, y \in \mathbb{R}^d; \|x\| = 1; \|y\| = 1", r"\|x-y\|^2 = 2 - @ \langle x,y\rangle", "1", "2"),
        (r"p_i > 0; \sum_{i=1}^n p_i = 1", r"\sum_{i=1}^n p_i \log\frac{1}{p_i} \le @", "3", r"\log n"),
        (r"P, Q \text{ distributions}; Q \ll P", r"\mathrm{KL}(Q\|P) @", r"\le 100", r"\ge 0"),
    ],
)
def test_the_false_claim_falls_and_its_true_neighbour_stands(givens, template, false, true):
    assert witness(givens, template.replace("@", false)) is not None
    assert witness(givens, template.replace("@", true), effort=0.1) is None


def test_no_true_claim_is_refuted():
    rows = [json.loads(line) for line in (CASES / "claims" / "public.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [row["id"] for row in rows if row["truth"] and witness(row["given"], row["claim"], effort=0.04)] == []
