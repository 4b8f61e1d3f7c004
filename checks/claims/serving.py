"""The worker process's side of the pipe."""

import contextlib
import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import IO, Any

from specbound._garbage import collect_rarely
from specbound.checks.claims.worker import messages, send

MEMORY_BYTES = 2 << 30
# The parent kills an overrun. The alarm is for when the parent itself was killed in the meantime.
_ORPHAN_SECONDS = 5


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


def _alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)


def _run(task: str, arguments: tuple[Any, ...]) -> Any:
    module, _, name = task.partition(":")
    return getattr(import_module(module), name)(*arguments)


def _answer(replies: IO[bytes], work: Callable[..., Any], *arguments: Any) -> None:
    try:
        send(replies, ("value", work(*arguments)))
    except (MemoryError, RecursionError):
        send(replies, ("exhausted", None))
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        send(replies, ("raised", f"{error!r:.300} at {os.path.basename(frame.filename)}:{frame.lineno}"))


def serve() -> None:
    """Answer tasks until the pipe closes."""
    # Replies get a descriptor of their own, so that a stray print cannot corrupt them.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit_memory()
    _answer(replies, lambda: bool(import_module("specbound.checks.claims.searches")))
    gc.freeze()
    collect_rarely()
    gc.enable()
    for task, arguments, seconds in messages(sys.stdin.buffer):
        _alarm(int(seconds) + _ORPHAN_SECONDS)
        _answer(replies, _run, task, arguments)
        _alarm(0)
