"""How long `derive check` takes, as a multiple of importing SymPy. Run it with `make bench`.

The commands take turns, so that a busy machine slows them alike.
"""

import os
import platform
import statistics
import subprocess
import sys
import time

ROUNDS = 3
TARGET = 20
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


def main():
    # The first round only warms the caches.
    rounds = [{name: seconds(name) for name in COMMANDS} for _ in range(ROUNDS + 1)][1:]
    medians = {name: statistics.median(times[name] for times in rounds) for name in COMMANDS}
    print(f"Median of {ROUNDS} runs; {os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name, median in medians.items():
        print(f"{name:28}{median:7.2f} s{median / medians[BASELINE]:7.1f} x")
    print(f"The target for `derive check` is at most {TARGET} x.")


if __name__ == "__main__":
    main()
