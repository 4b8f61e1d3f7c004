"""Tasks run in this process or spread over several, behind one interface."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any

from specbound._garbage import collect_rarely
from specbound._jobs import usable_jobs


class _InProcess(Executor):
    def submit(self, task: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(task(*arguments, **options))
        return future


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _prepare() -> None:
    collect_rarely()
    # A parent that is killed cannot shut the pool down, and its workers would wait for ever.
    Thread(target=_end_with_parent, daemon=True).start()
    # An interrupt ends a worker at once and in silence; the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The matrices are tiny, and threads within a worker would only compete with the other workers.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")


@contextmanager
def workers(jobs: int) -> Iterator[Executor]:
    # Forking is unsafe once torch or BLAS has started threads in the caller.
    pool = (
        ProcessPoolExecutor(usable_jobs(jobs), get_context("spawn"), _prepare) if jobs > 1 else _InProcess()
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
