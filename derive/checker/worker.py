"""The loop of a worker process: read a call, make it, write the result. It ends when its input does."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module
from math import ceil

GRACE = 5  # seconds past the limit at which a worker ends itself, in case its parent has died
# Searches fill caches and leave few cycles, yet by default the collector takes an eighth of their time.
_COLLECTING = (30_000, 30, 10)


def _alarm(seconds: int) -> None:
    if hasattr(signal, "alarm"):
        signal.alarm(min(seconds, 10**8))


def serve(preload: list[str]) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not garble a reply
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    sys.setrecursionlimit(10_000)
    gc.set_threshold(*_COLLECTING)
    for module in preload:
        with suppress(Exception):  # the call that needs it will say what is wrong
            import_module(module)
    gc.freeze()
    reply = pickle.dumps("ready")
    with suppress(EOFError, BrokenPipeError):
        while True:
            replies.write(reply)
            replies.flush()
            call, limit = pickle.load(sys.stdin.buffer)
            _alarm(ceil(limit) + GRACE)
            try:
                function, args = pickle.loads(call)
                reply = pickle.dumps((True, function(*args)))
            except Exception as error:
                reply = pickle.dumps((False, f"{type(error).__name__}: {error}"))
            _alarm(0)
    os._exit(0)
