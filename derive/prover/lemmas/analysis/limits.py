"""Limits of real functions at infinity. A limit of a sequence is read off from one of these."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from derive.kernel import Fact
from derive.prover.engine.asymptotic import Curve, grows
from derive.prover.script import Script, lemma
from derive.terms.build import conj, eq, every, floor, implies, max_, min_
from derive.terms.definitions import approaches, eventually, ne, onwards, some, tends
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import INT, REAL
from derive.terms.term import Like, Term

from ..letters import K, L, M, N, c, phi, psi, u


@contextmanager
def finally_(s: Script, claim: Curve, *facts: Fact, start: Like = 1) -> Iterator[Term]:
    """Prove the claim far out, where each of these eventual facts holds."""
    starts = [s.obtain(fact) for fact in facts]
    latest = max_(start, *starts)
    with s.fix(REAL, lambda x: x >= latest) as x:
        s.have(x >= start)
        for fact, first in zip(facts, starts, strict=True):
            s.have(fact.prop.args[0](first).args[0](x).args[1])
        yield x
        s.have(claim(x))
    s.exhibit(eventually(claim), latest)


@contextmanager
def converging(s: Script, f: Curve, value: Like, *needs: Callable[[Term], Fact]) -> Iterator[tuple[Term, Term]]:
    """Each of `needs` takes the radius, and gives an eventual fact."""
    with s.fix(REAL, lambda radius: radius > 0) as radius:
        facts = [need(radius) for need in needs]
        with finally_(s, lambda x: abs(f(x) - value) <= radius, *facts) as x:
            yield radius, x


@contextmanager
def growing(s: Script, f: Curve, *needs: Callable[[Term], Fact]) -> Iterator[tuple[Term, Term]]:
    with s.fix(REAL) as level:
        facts = [need(level) for need in needs]
        with finally_(s, lambda x: f(x) >= level, *facts, start=max_(level, 1)) as x:
            yield level, x


def at(s: Script, statement: Term, value: Curve) -> Callable[[Term], Fact]:
    fact = s.have(statement)
    return lambda bound: s.at(fact, value(bound))


def onward(s: Script, statement: Term) -> Callable[[Term], Fact]:
    fact = s.have(statement)
    return lambda _: fact


converges, unbounded = approaches(phi, L), grows(phi)


@lemma("the limit of a constant", (c,), approaches(lambda _: c, c))
def limit_constant(s: Script) -> None:
    with converging(s, lambda _: c, c):
        pass


@lemma(
    "the limit of a sum", (phi, psi, L, M), converges, approaches(psi, M), approaches(lambda x: phi(x) + psi(x), L + M)
)
def limit_add(s: Script) -> None:
    halves = [at(s, statement, lambda r: r / 2) for statement in (converges, approaches(psi, M))]
    with converging(s, lambda x: phi(x) + psi(x), L + M, *halves):
        pass


@lemma(
    "the limit of a product",
    (phi, psi, L, M),
    converges,
    approaches(psi, M),
    approaches(lambda x: phi(x) * psi(x), L * M),
)
def limit_mul(s: Script) -> None:
    def small(radius: Term) -> Term:
        return min_(1, radius / (1 + abs(L) + abs(M)))

    needs = [at(s, statement, small) for statement in (converges, approaches(psi, M))]
    with converging(s, lambda x: phi(x) * psi(x), L * M, *needs) as (radius, x):
        share = s.have(small(radius) * (1 + abs(L) + abs(M)) <= radius, s.have(radius > 0))
        first = s.use("bound_mul", phi(x) - L, psi(x), small(radius), 1 + abs(M))
        second = s.use("bound_mul", psi(x) - M, L, small(radius), abs(L))
        s.have(abs(phi(x) * psi(x) - L * M) <= radius, share, first, second)


def calm(f: Curve, radius: Like, slope: Like) -> Term:
    return every("y", REAL, lambda y: implies(abs(y - L) <= radius, abs(f(y) - f(L)) <= slope * abs(y - L)))


@lemma(
    "a limit passes through a locally Lipschitz function",
    (phi, psi, L, c, K),
    converges,
    (c > 0) & (K > 0),
    calm(psi, c, K),
    approaches(lambda x: psi(phi(x)), psi(L)),
)
def limit_through(s: Script) -> None:
    bound = s.last
    with converging(s, lambda x: psi(phi(x)), psi(L), at(s, converges, lambda r: min_(c, r / K))) as (radius, x):
        near = s.have(K * abs(phi(x) - L) <= radius, s.last, s.have(K > 0))
        s.have(abs(psi(phi(x)) - psi(L)) <= radius, near, s.at(bound, phi(x)))


def continuous(name: str, f: Curve, where: Term, radius: Like, slope: Like, tangent: str = "") -> None:
    def proof(s: Script) -> None:
        with s.fix(REAL, lambda y: abs(y - L) <= radius) as y:
            if tangent:
                s.use(tangent, L, y)
                s.use(tangent, y, L)
            if name == "exp":
                s.have(exp(y) <= exp(L + 1))
            s.have(abs(f(y) - f(L)) <= slope * abs(y - L))
        s.use("limit_through", phi, lambda y: f(y), L, radius, slope)

    proof.__name__ = f"limit_{name}"
    lemma(f"{name} is continuous", (phi, L), converges, where, approaches(lambda x: f(phi(x)), f(L)))(proof)


continuous("reciprocal", lambda y: 1 / y, ne(L, 0), abs(L) / 2, 2 / L**2)
continuous("exp", exp, exp(L) > 0, 1, exp(L + 1), "exp_tangent")
continuous("log", log, L > 0, L / 2, 2 / L, "log_tangent")
continuous("sqrt", sqrt, L > 0, L, 1 / sqrt(L))


@lemma(
    "the squeeze theorem",
    (phi, psi, L, N),
    approaches(psi, 0),
    onwards(N, lambda x: abs(phi(x) - L) <= abs(psi(x))),
    converges,
)
def limit_squeeze(s: Script) -> None:
    below = s.exhibit(eventually(lambda x: abs(phi(x) - L) <= abs(psi(x))), N)
    with converging(s, phi, L, at(s, approaches(psi, 0), lambda r: r), lambda _: below):
        pass


agree = onwards(N, lambda x: eq(phi(x), psi(x)))


@lemma("a limit depends on the tail alone", (phi, psi, L, N), approaches(psi, L), agree, converges)
def limit_congruence(s: Script) -> None:
    equal = s.exhibit(eventually(lambda x: eq(phi(x), psi(x))), N)
    with converging(s, phi, L, at(s, approaches(psi, L), lambda r: r), lambda _: equal):
        pass


@lemma("growth depends on the tail alone", (phi, psi, N), grows(psi), agree, unbounded)
def growth_congruence(s: Script) -> None:
    equal = s.exhibit(eventually(lambda x: eq(phi(x), psi(x))), N)
    with growing(s, phi, at(s, grows(psi), lambda m: m), lambda _: equal):
        pass


@lemma("x tends to infinity", (), grows(lambda x: x))
def growth_identity(s: Script) -> None:
    with growing(s, lambda x: x):
        pass


@lemma(
    "growth times a positive limit",
    (phi, psi, L),
    unbounded,
    approaches(psi, L),
    L > 0,
    grows(lambda x: phi(x) * psi(x)),
)
def growth_scaled(s: Script) -> None:
    needs = at(s, unbounded, lambda m: 2 * abs(m) / L), at(s, approaches(psi, L), lambda _: L / 2)
    with growing(s, lambda x: phi(x) * psi(x), *needs):
        pass


@lemma(
    "a limit along what tends to infinity",
    (phi, psi, L),
    unbounded,
    approaches(psi, L),
    approaches(lambda x: psi(phi(x)), L),
)
def limit_composed(s: Script) -> None:
    near, far = s.have(approaches(psi, L)), s.have(unbounded)
    with s.fix(REAL, lambda radius: radius > 0) as radius:
        start = s.obtain(s.at(near, radius))
        beyond = s.have(onwards(start, lambda y: abs(psi(y) - L) <= radius))
        with finally_(s, lambda x: abs(psi(phi(x)) - L) <= radius, s.at(far, start)) as x:
            s.at(beyond, phi(x))


@lemma("exp tends to infinity", (phi,), unbounded, grows(lambda x: exp(phi(x))))
def growth_exp(s: Script) -> None:
    with growing(s, lambda x: exp(phi(x)), at(s, unbounded, lambda m: m)):
        pass


@lemma("log tends to infinity", (phi,), unbounded, grows(lambda x: log(phi(x))))
def growth_log(s: Script) -> None:
    with growing(s, lambda x: log(phi(x)), at(s, unbounded, exp)):
        pass


@lemma("the reciprocal of growth", (phi,), unbounded, approaches(lambda x: 1 / phi(x), 0))
def decay_reciprocal(s: Script) -> None:
    with converging(s, lambda x: 1 / phi(x), 0, at(s, unbounded, lambda r: 1 / r)):
        pass


@lemma("exponential decay", (phi,), unbounded, approaches(lambda x: exp(-phi(x)), 0))
def decay_exp(s: Script) -> None:
    with converging(s, lambda x: exp(-phi(x)), 0, at(s, unbounded, lambda r: -log(r))):
        pass


@lemma("log grows more slowly than its argument", (phi,), unbounded, approaches(lambda x: log(phi(x)) / phi(x), 0))
def decay_log(s: Script) -> None:
    need = at(s, unbounded, lambda r: 1 + 2 * abs(log(2 / r)) / r)
    with converging(s, lambda x: log(phi(x)) / phi(x), 0, need) as (radius, x):
        far, positive = s.last, s.have(radius > 0)
        large = s.have((phi(x) >= 1) & (log(2 / radius) <= radius * phi(x) / 2), far, positive)
        line = s.have(
            log(phi(x)) <= log(2 / radius) + radius * phi(x) / 2, s.use("log_tangent", 2 / radius, phi(x)), positive
        )
        below = s.have(conj(log(phi(x)) >= 0, log(phi(x)) <= radius * phi(x), phi(x) >= 1), large, line)
        s.have(abs(log(phi(x)) / phi(x)) <= radius, below)


@lemma(
    "a limit along the integers",
    (phi, u, L, N),
    converges,
    every("n", INT, lambda n: implies(n >= N, eq(u(n), phi(n)))),
    tends(u, L),
)
def limit_of_sequence(s: Script) -> None:
    equal, limit = s.last, s.have(converges)
    with s.fix(REAL, lambda radius: radius > 0) as radius:
        start = floor(max_(s.obtain(s.at(limit, radius)), N)) + 1
        with s.fix(INT, lambda n: n >= start) as n:
            s.at(equal, n)
            s.have(abs(u(n) - L) <= radius)
        s.exhibit(some("N", INT, lambda k: every("n", INT, lambda n: implies(n >= k, abs(u(n) - L) <= radius))), start)
