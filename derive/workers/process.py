"""The loop of a worker process: read a call, make it, write the result. It ends when its input does."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from itertools import count
from math import ceil

GRACE = 5  # seconds past the limit at which a worker ends itself, in case its parent has died
_MOST_BYTES, _MOST_CALLS = 350 * 2**20, 2000
# Searches fill caches and leave few cycles, yet by default the collector takes an eighth of their time.
_COLLECTING = (30_000, 30, 10)


def _alarm(seconds: int) -> None:
    if hasattr(signal, "alarm"):
        signal.alarm(min(seconds, 10**8))


def _is_spent(calls: int) -> bool:
    """Whether this process should be replaced. Its tables of terms only grow, so a long batch would fill the memory."""
    try:
        with open("/proc/self/statm", "rb") as status:
            return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") > _MOST_BYTES
    except OSError:
        return calls >= _MOST_CALLS


def _end_with(parent: int) -> None:
    """Exit when the parent does. Its death closes our input, but a long call would not notice that."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)


def serve(preload: list[str]) -> None:
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not garble a reply
    sys.setrecursionlimit(10_000)
    gc.set_threshold(*_COLLECTING)
    for module in preload:
        with suppress(Exception):  # the call that needs it will say what is wrong
            import_module(module)
    reply = pickle.dumps("ready")
    with suppress(EOFError, BrokenPipeError):
        for calls in count(1):
            replies.write(reply)
            replies.flush()
            # What outlives a call is cached. Scanning all of that again would halt some later call for seconds.
            if calls > 1:
                gc.collect()
            gc.freeze()
            call, limit = pickle.load(sys.stdin.buffer)
            _alarm(ceil(limit) + GRACE)
            if smt := sys.modules.get("derive.kernel.smt"):
                smt.forget()  # so that no answer depends on earlier calls
            try:
                function, args = pickle.loads(call)
                reply = pickle.dumps((True, function(*args), _is_spent(calls)))
            except Exception as error:
                reply = pickle.dumps((False, f"{type(error).__name__}: {error}", _is_spent(calls)))
            _alarm(0)
    os._exit(0)
