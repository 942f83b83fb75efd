"""How long `derive check` takes, as a multiple of importing SymPy, and 10,000 certified digits, as a multiple of
bare mpmath. Run it with `make bench`; with the argument `digits`, only the second is measured.

The commands take turns, so that a busy machine slows them alike.
"""

import os
import platform
import statistics
import subprocess
import sys
import time
from fractions import Fraction

ROUNDS = 3
TARGET = 20
DIGITS, DIGITS_ROUNDS, DIGITS_TARGET = 10_000, 21, 3
BASELINE = 'python -c "import sympy"'
# Each with the exit code that it must give: a run that fails is no measurement.
COMMANDS = {
    BASELINE: (["-c", "import sympy"], 0),
    "derive --help": (["-m", "derive", "--help"], 0),
    "derive check": (["-m", "derive", "check"], 0),
}


def seconds(name):
    arguments, expected = COMMANDS[name]
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    if done.returncode != expected:
        sys.exit(f"{name} exited {done.returncode}, not {expected}\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def digits():
    """In one process, and with a new n in each round, so that neither side can answer from a cache."""
    from mpmath import mp

    import derive

    def bare(n):
        with mp.workdps(DIGITS + 10):
            return mp.nstr(mp.sqrt((5 + mp.log(mp.mpf(20) * n)) / (2 * (n - 1))), DIGITS, strip_zeros=False)

    def certified(n):
        value = derive.evaluate("pac-bayes", {"n": n, "delta": Fraction(1, 20), "KL": 5}, digits=DIGITS)
        return value.certified and value.value

    times = {bare: [], certified: []}
    for n in range(9999, 10_000 + DIGITS_ROUNDS):
        values = set()
        for function, spent in times.items():
            start = time.process_time()
            values.add(function(n))
            spent.append(time.process_time() - start)
        if len(values) > 1:
            sys.exit(f"the digits at n = {n} differ from mpmath's")
    plain, ours = (statistics.median(spent[1:]) for spent in times.values())
    print(f"{DIGITS} digits of the PAC-Bayes bound; median CPU time of {DIGITS_ROUNDS} runs")
    print(f"{'mpmath (' + mpmath_backend() + ' integers)':28}{plain * 1000:7.1f} ms")
    print(f"{'derive.evaluate':28}{ours * 1000:7.1f} ms{ours / plain:6.2f} x")
    print(f"The target is at most {DIGITS_TARGET} x.")


def mpmath_backend():
    from mpmath.libmp import BACKEND

    return BACKEND


def check():
    # The first round only warms the caches.
    rounds = [{name: seconds(name) for name in COMMANDS} for _ in range(ROUNDS + 1)][1:]
    medians = {name: statistics.median(times[name] for times in rounds) for name in COMMANDS}
    print(f"Median of {ROUNDS} runs; {os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name, median in medians.items():
        print(f"{name:28}{median:7.2f} s{median / medians[BASELINE]:7.1f} x")
    print(f"The target for `derive check` is at most {TARGET} x.")


if __name__ == "__main__":
    if sys.argv[1:] != ["digits"]:
        check()
    digits()
