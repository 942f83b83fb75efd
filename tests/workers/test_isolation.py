"""A computation shares no precision with its caller, and can always be stopped."""

import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import flint
import mpmath
import pytest
from processes import eventually, is_alive, started, workers_of

import derive
from derive import quantities
from derive.workers.isolation import isolated

ENDLESS = ("eval", r"\Gamma(\pi) + \operatorname{erf}(\pi) + \sum_{k=1}^{900} \Gamma(\pi/k)", "--digits", 10**6)


def ask(digits):
    return (
        derive.evaluate(r"\int_0^x e^{-t^2} dt + \sum_{k=1}^\infty k^{-2}", {"x": r"\sqrt{2}"}, digits=digits),
        derive.evaluate("margin", {"m": 10, "Lambda": 1, "r": 1}, digits=digits),
        derive.solve("1/x^2", "x", at_most=0.5, digits=digits),
        quantities.rademacher_complexity([[1, 2], [3, 1]], digits=digits),
    )


def test_threads_get_the_same_values_and_leave_the_precision_alone():
    counts = [5, 60, 17, 40] * 3
    with flint.ctx.workprec(77), mpmath.workprec(31):
        alone = list(map(ask, counts))
        with ThreadPoolExecutor(3) as threads:
            assert list(threads.map(ask, counts)) == alone
        assert (flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec) == (77, 10, 31)
    assert all(value.certified for values in alone for value in values)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_starts_its_own_process():
    expected = derive.evaluate(r"\pi")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(derive.evaluate, [r"\pi"]) == expected == derive.evaluate(r"\pi")


def test_a_crash_is_an_error_and_the_next_call_works():
    with pytest.raises(derive.DeriveError, match="the computation crashed"), isolated() as call:
        call(os._exit, 1)
    assert derive.evaluate("2 + 2").value == "4"


def at_work(process):
    return eventually(lambda: [each for each in workers_of(process.pid) if each.cpu_times().user > 1.5])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_long_call_of_flint_is_stopped(number):
    with started(*ENDLESS) as process:
        workers = at_work(process)
        process.send_signal(number)
        assert (process.wait(60), process.stdout.read(), process.stderr.read()) == (128 + number, "", "")
    assert not any(map(is_alive, workers))


def test_a_worker_does_not_outlive_a_killed_command():
    with started("eval", r"\sum_{j=1}^{999} \sum_{k=1}^{100000} \sin(j k)") as process:
        [worker] = at_work(process)
    assert eventually(lambda: not is_alive(worker))
