"""A process that runs searches, so that one which overruns can be killed.

It is a fresh interpreter started with `subprocess`. Unlike `multiprocessing`, that neither forks a
threaded process nor imports the caller's script again, so notebooks and scripts need no main guard.
"""

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import IO, Any

START_SECONDS = 120
# Loading makes many objects and no garbage. `serve` turns the collector on again.
_BOOT = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; "
    "from specbound.checks.claims.serving import serve; serve()"
)
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class Overrun(Exception):
    """The task passed its deadline, and the process was killed."""


class OutOfMemory(Exception):
    """The task ran out of memory or stack."""


class Crash(RuntimeError):
    """The task raised an exception, or the process died."""


def messages(stream: IO[bytes]) -> Iterator[Any]:
    """What the other end of the pipe sends, until it closes."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)  # noqa: S301 (the sender is our own process, never a user's file)


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _collect(stream: IO[bytes], replies: queue.SimpleQueue[tuple[str, Any]]) -> None:
    try:
        with stream:
            for message in messages(stream):
                replies.put(message)
    finally:
        replies.put(("died", None))


class Worker:
    """Starts on first use, and again after it has been killed. Hold `lock` for the length of a claim."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._is_ready = False
        # Whether the process has loaded what its searches import late.
        self.is_warm = False

    def start(self) -> None:
        """Begin to start, without waiting."""
        if self._process is not None and self._process.poll() is None:
            return
        self.stop()
        self._process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # A fixed hash seed makes the search take the same course on every run.
            env={**os.environ, **_ONE_THREAD, "PYTHONHASHSEED": "0"},
        )
        self._replies = queue.SimpleQueue()
        threading.Thread(target=_collect, args=(self._process.stdout, self._replies), daemon=True).start()

    def await_ready(self, deadline: float | None = None) -> None:
        """Wait for the imports, so that they are not charged to a claim."""
        self.start()
        if self._is_ready:
            return
        try:
            self._receive(time.monotonic() + START_SECONDS if deadline is None else deadline)
        except Overrun:
            if deadline is None:
                raise Crash(f"the search process did not start within {START_SECONDS} s") from None
            raise
        self._is_ready = True

    def call(self, task: str, arguments: tuple[Any, ...], deadline: float) -> Any:
        """The value of `task`, written "module:function", or `Overrun`, `OutOfMemory` or `Crash`."""
        self.await_ready(deadline)
        assert self._process and self._process.stdin
        with contextlib.suppress(OSError):
            send(self._process.stdin, (task, arguments, deadline - time.monotonic()))
        return self._receive(deadline)

    def _receive(self, deadline: float) -> Any:
        try:
            outcome, value = self._replies.get(timeout=max(deadline - time.monotonic(), 0))
        except queue.Empty:
            self.stop()
            raise Overrun from None
        except BaseException:
            # After an interrupt, the late reply would be taken for the answer to the next task.
            self.stop()
            raise
        if outcome == "value":
            return value
        if outcome == "raised":
            raise Crash(value)
        code = self.stop(patience=1 if outcome == "died" else 0)
        # GMP and FLINT abort when an allocation fails, and the system kills a process that takes too much.
        if outcome == "exhausted" or code in (-6, -9):
            raise OutOfMemory
        raise Crash(f"the search process ended with code {code}")

    def stop(self, patience: float = 0) -> int | None:
        """Kill the process, if there is one, and return its exit code."""
        process, self._process, self._is_ready = self._process, None, False
        self.is_warm = False
        if process is None:
            return None
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(patience)
        process.kill()
        with contextlib.suppress(OSError):
            assert process.stdin
            process.stdin.close()
        return process.wait()


_shared: dict[int, Worker] = {}


def shared_worker() -> Worker:
    """The worker of this process. A forked child gets its own."""
    return _shared.setdefault(os.getpid(), Worker())


atexit.register(lambda: shared_worker().stop())
