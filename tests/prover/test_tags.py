"""Lemmas are found by their tags, and moves by their heads."""

import subprocess
import sys
from pathlib import Path

import pytest

from derive.kernel import assume
from derive.prover import RULES, prove
from derive.prover.engine import library, tags, uses
from derive.prover.engine.context import Context, Search
from derive.prover.engine.index import Index
from derive.prover.engine.matching import literally, unknowns
from derive.prover.engine.rules import indexed
from derive.prover.engine.syntax import heads
from derive.prover.lemmas.integrals import mean
from derive.prover.lemmas.letters import f, g, m, mu, n, u, v, x, y
from derive.prover.rules import moves
from derive.prover.rules.markov import markov
from derive.prover.search import search
from derive.prover.tactics.bounds import LemmaMove, lemma_moves
from derive.reader import read_claim
from derive.terms.build import sum_
from derive.terms.functions import exp, log
from derive.terms.term import Var, substitute

X, XY, SUM = r"X \text{ random}", r"X, Y \text{ random}", r"\sum_{i=1}^n"

# A lemma that no code names, a claim that follows from it, and the givens.
MOVES = [
    ("jensen_exp", r"e^{2 E[X] + 1} \le E[e^{2X + 1}]", X),
    ("jensen_exp", r"E[3 - 2 e^X] \le 3 - 2 e^{E[X]}", X),
    ("jensen_reciprocal", r"E[\frac{2}{X}] \ge \frac{2}{E[X]}", f"{X}; X > 0"),
    ("jensen_convex", r"f(E[X]) \le E[f(X)]", rf"{X}; f \text{{ convex}}"),
    ("jensen_convex", r"E[f(X + Y)] \le f(E[X] + E[Y])", rf"{XY}; f \text{{ concave}}"),
    ("root_mean_square", rf"E[\max_{{1 \le i \le n}} X_i] \le \sqrt{{E[{SUM} X_i^2]}}", r"X_i \text{ random}"),
    ("paley_zygmund", r"P(X > 0) \ge \frac{E[X]^2}{E[X^2]}", rf"{X}; X \ge 0; E[X^2] > 0"),
]
IN_GROUPS = [
    ("binomial_above_power", r"\binom{n}{k} \ge (n/k)^k", r"1 \le k \le n"),
    ("pow_of_product", "(x y)^n = x^n y^n", r"n \in \mathbb{N}"),
    ("log_div", r"\log\sqrt{x/y} = (\log x - \log y)/2", "x, y > 0"),
    ("mills_upper", r"\int_t^\infty e^{-x^2/2} dx \le e^{-t^2/2}/t", "t > 0"),
]


def read(claim, givens):
    found = read_claim(claim, givens.split("; "))
    return found.goal, found.givens


def proved_with(rules, claim, givens):
    goal, known = read(claim, givens)
    return Context(Search(search, 300), tuple(goal.free), rules=rules).add(*map(assume, known)).prove(goal)


@pytest.mark.parametrize(("name", "claim", "givens"), MOVES)
def test_a_lemma_is_a_move_by_its_tag_alone(name, claim, givens):
    lemmas = indexed(each for rule in RULES for each in lemma_moves(rule))
    assert name in proved_with(lemmas, claim, givens).lemmas


@pytest.mark.parametrize(("name", "claim", "givens"), IN_GROUPS)
def test_a_procedure_finds_a_lemma_in_its_group(name, claim, givens):
    assert name in prove(*read(claim, givens), effort=0.5).fact.lemmas


def test_each_tag_applies_at_its_own_triggers():
    entries = library.stored_tags()
    assert {entry["kind"] for _, entry in entries} == {"forward", "rewrite", "bound", "congruence", "closure"}
    for name, entry in entries:
        use = uses.use_of(name, entry)
        letters = {k: Var(k.name[3:], k.sort) for trigger in use.triggers for k in unknowns(trigger)}
        found = uses.application(use, tuple(substitute(trigger, letters) for trigger in use.triggers))
        assert found is not None, name
        assert not library.instance(*found).hyps


def test_a_proof_reads_the_tags_from_the_index_and_loads_no_lemma_file():
    script = (
        "import sys; from derive.prover.rules import moves; from derive.prover.engine import library; moves();"
        "stored = library.stored_tags(); assert 'derive.prover.lemmas' not in sys.modules;"
        "library.sources(); assert stored == library.stored_tags()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_constant_that_no_trigger_settles_is_taken_from_the_givens():
    lemma = library.sources()["bhatia_davis"]
    (entry,) = tags.bound("variance", mean(lambda z: f(z) ** 2)).stored(lemma.parameters, lemma.conclusion)
    move = LemmaMove(Index([(uses.use_of("bhatia_davis", entry), frozenset())]))
    fact = proved_with(Index([(move, frozenset())]), r"E[X^2] - E[X]^2 \le 1", rf"{X}; 2 \le X \le 4")
    assert "bhatia_davis" in fact.lemmas


def test_a_trigger_is_matched_as_it_is_written():
    unknown = {k: Var(f"!00{k.name}", k.sort) for k in (x, y, m, n, u, f, mu)}
    product, summed, tilted = (substitute(t, unknown) for t in (log(x * y), sum_(m, n, u), mean(lambda z: exp(f(z)))))
    assert literally(product, log(y * exp(x))).values == {unknown[x]: y, unknown[y]: exp(x)}
    assert literally(product, log(x + y)) is None
    assert literally(summed, sum_(1, n, v)).values[unknown[u]](n) == v(n)
    assert literally(tilted, mean(lambda z: exp(2 * g(z)))) is not None
    assert literally(tilted, mean(lambda z: 2 * exp(g(z)))) is None
    assert literally(substitute(x + x, unknown), x + y) is None


@pytest.mark.parametrize(
    ("tag", "cause"),
    [
        (tags.bound("jenson"), "the rule jenson"),
        (tags.forward(exp(x), group="sign"), "the group 'sign'"),
        (tags.rewrite(), "the group ''"),
        (tags.forward(), "needs a trigger"),
        (tags.bound("jensen", x > 0), "a term of the goal"),
        (tags.forward(exp(y)), "no value for x"),
    ],
)
def test_a_tag_that_could_never_apply_is_refused(tag, cause):
    with pytest.raises(ValueError, match=cause):
        list(tag.stored([x], exp(x) > 0))


def test_a_move_sees_only_goals_with_its_heads():
    assert markov in moves().lookup(heads(read(r"P(X \ge 1) \le E[X]", X)[0]))
    assert markov not in moves().lookup(heads(read(rf"{SUM} a_i \le E[X]", X)[0]))


def test_a_rule_has_moves_unless_it_is_routine():
    assert [name for name, rule in RULES.items() if bool(moves(name)) == rule.routine] == []


def test_the_manual_lists_every_group():
    page = (Path(__file__).parents[2] / "docs" / "extending.md").read_text(encoding="utf-8")
    assert [group for groups in tags.GROUPS.values() for group in groups if f"`{group}`" not in page] == []
