"""Running jobs in several search processes, each of which can be killed."""

import queue
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from specbound.checks.claims.papers.jobs import Job, Outcome
from specbound.checks.claims.worker import Crash, OutOfMemory, Overrun, Worker, shared_worker

_SETTLING = "specbound.checks.claims.papers.settling"
# Starting a process costs about as much as this many jobs.
_JOBS_FOR_A_PROCESS = 4


class Pool:
    """Threads only wait here. Terms are built in the main thread alone, since they are interned."""

    def __init__(self, size: int, timeout: float) -> None:
        self._size, self._timeout = size, timeout
        self._own: list[Worker] = []
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._idle.put(shared_worker())

    def call(self, function: str, argument: object) -> Any:
        worker = self._idle.get()
        try:
            with worker.lock:
                worker.await_ready()
                deadline = time.monotonic() + self._timeout
                return worker.call(f"{_SETTLING}:{function}", (argument, deadline), deadline + 1)
        finally:
            self._idle.put(worker)

    def _settled(self, job: Job) -> tuple[Outcome, bool]:
        """With whether the job had all its processor time, so that another run would give the same."""
        start = time.monotonic()
        try:
            outcome = self.call("settle", job)
        except (Overrun, OutOfMemory):
            outcome = Outcome(timed_out=True, seconds=time.monotonic() - start)
        except Crash as crash:
            return Outcome(fault=f"the search crashed: {crash}"), False
        had_its_time = outcome.seconds >= job.seconds or time.monotonic() - start < self._timeout
        return outcome, outcome.kind != "unknown" or had_its_time and outcome.fault is None

    def settle(self, jobs: Mapping[str, Job]) -> Iterator[tuple[str, Outcome, bool]]:
        """In the order in which they end."""
        wanted = min(self._size, 1 + len(jobs) // _JOBS_FOR_A_PROCESS)
        while len(self._own) + 1 < wanted:
            self._own.append(Worker())
            self._own[-1].start()
            self._idle.put(self._own[-1])
        threads = ThreadPoolExecutor(len(self._own) + 1)
        try:
            keys = {threads.submit(self._settled, job): key for key, job in jobs.items()}
            for future in as_completed(keys):
                yield keys[future], *future.result()
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            shared_worker().stop()
            raise
        threads.shutdown()

    def close(self) -> None:
        for worker in self._own:
            worker.stop()
