"""The order in which the searches get a claim's time, and the verdict that comes of them."""

import math
import time
from dataclasses import replace
from typing import Any

from specbound import InputError
from specbound.checks.claims.task import ProofTask
from specbound.checks.claims.verdict import Status, Verdict
from specbound.checks.claims.worker import START_SECONDS, Crash, OutOfMemory, Overrun, Worker, shared_worker
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading.problems import reading_warnings

DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 86_400
_SEARCHES = "specbound.checks.claims.searches"
_REFUTATION = "specbound.checks.refutation"
# Units of work for a first search for a proof: enough for most true claims, or too little for samples.
_SHORT_PROOF, _GLANCE = 2_500, 39
_REPAIR_SECONDS = 0.35
# A claim that is undefined somewhere already has a useful answer, so its user is not kept waiting.
_UNDEFINED_SECONDS = 1.5
_SUPPORT_SECONDS = 300
# A search is told to stop this much of the whole time before it would be killed, since a kill
# costs the next claim a new process.
_MARGIN = 0.05
_GAVE_UP = "gave up at its time limit"
_NO_TIME_FOR_POINT = (
    "no point that satisfies the assumptions was found before the search gave up at its time limit, "
    "so the claim may hold vacuously"
)
_NO_POINT = "no point that satisfies the assumptions was found, so the claim may hold vacuously"
_NO_PAIR = "no two points that differ in {} alone were found, so the claim may hold vacuously"


def checked_timeout(timeout: float) -> float:
    is_number = isinstance(timeout, int | float) and not isinstance(timeout, bool)
    if not (is_number and 0 < timeout <= MAX_TIMEOUT):
        raise InputError(f"the timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds; got {timeout!r}")
    return timeout


def decide(task: ProofTask, timeout: float = DEFAULT_TIMEOUT, repair: bool = True) -> Verdict:
    """Raises `InputError` if the assumptions are shown to contradict each other."""
    checked_timeout(timeout)
    worker = shared_worker()
    with worker.lock:
        worker.await_ready()
        if not worker.is_warm:
            # A claim that is plain at a glance need not wait for the other searches to load.
            if (
                not task.region.assume
                and not task.support
                and (verdict := _Decision(task, worker, timeout, repair).at_a_glance())
            ):
                return verdict
            worker.call(f"{_SEARCHES}:warm_up", (), time.monotonic() + START_SECONDS)
            worker.is_warm = True
        if task.support:
            worker.call(f"{_SEARCHES}:load", (task.support,), time.monotonic() + _SUPPORT_SECONDS)
        return _Decision(task, worker, timeout, repair).run()


class _Decision:
    def __init__(self, task: ProofTask, worker: Worker, timeout: float, repair: bool) -> None:
        self.task, self.worker, self.timeout, self.wants_repair = task, worker, timeout, repair
        self.start = time.monotonic()
        self.end = self.start + timeout
        self.warnings = reading_warnings(task.problem)
        self.tried: dict[str, str] = {}
        self.fault: str | None = None
        self.trace: tuple[str, ...] = ()
        self.cut_short: set[str] = set()

    def _short_proof(self, work: int) -> Any:
        """An attempt that has succeeded, or None. A failure here is left for the full search to report."""
        if self.task.hints:
            return None
        attempt = self._search("short proof", 0.1, f"{_SEARCHES}:prove", replace(self.task, work=work))
        self.tried.pop("short proof", None)
        self.trace = attempt.trace if attempt is not None and attempt.certificate is not None else ()
        return attempt if attempt is not None and attempt.certificate is not None else None

    def at_a_glance(self) -> Verdict | None:
        attempt = self._short_proof(_GLANCE)
        return attempt and self._proved(attempt, has_point=True)

    def run(self) -> Verdict:
        if (found := self._plain_counterexample()) is not None:
            return self._refuted(found)
        region, attempt = self.task.region, self._short_proof(_SHORT_PROOF)
        if attempt is None and (found := self._counterexample(0.2, quick=True)) is not None:
            return self._refuted(found)
        has_point = (
            not region.assume or self._search("region", 0.15, f"{_REFUTATION}:find_point", region) is not None
        )
        if not has_point and self._search(
            "contradiction", 0.25, f"{_SEARCHES}:is_contradictory", region.assume
        ):
            listed = ", ".join(map(show, region.assume))
            raise InputError(f"the assumptions contradict each other, so any claim would follow: {listed}")
        if attempt is not None:
            return self._proved(attempt, has_point)
        undefined = (
            self._search("domain", 0.1, f"{_REFUTATION}:find_undefined", region)
            if self.task.refutable
            else None
        )
        attempt = None if undefined else self._search("proof", 0.75, f"{_SEARCHES}:prove", self.task)
        self.trace = attempt.trace if attempt is not None else ()
        if attempt is not None and attempt.certificate is not None:
            return self._proved(attempt, has_point)
        found = self._counterexample(1, quick=False, most=_UNDEFINED_SECONDS if undefined else math.inf)
        return self._unknown(undefined, attempt) if found is None else self._refuted(found)

    def _search(
        self, label: str, share: float, function: str, *arguments: Any, most: float = math.inf
    ) -> Any:
        """Give the function its share of the remaining time. None if it finds nothing or fails."""
        now, margin = time.monotonic(), min(_MARGIN * self.timeout, 1)
        seconds = min(share * (self.end - now - margin), most)
        if seconds <= 0:
            self.cut_short.add(label)
            return None
        kill_at = min(now + 1.5 * seconds + 4 * margin, self.end)
        try:
            return self.worker.call(function, (*arguments, now + seconds), kill_at)
        except Overrun:
            self.tried[label] = "stopped at its time limit"
        except OutOfMemory:
            self.tried[label] = "ran out of memory"
        except Crash as crash:
            self.tried[label], self.fault = "crashed", f"the {label} search crashed: {crash}"
        finally:
            if time.monotonic() >= now + seconds:
                self.cut_short.add(label)
        return None

    def _plain_counterexample(self) -> Any:
        if not self.task.refutable:
            return None
        return self._search(
            "quick counterexample", 0.1, f"{_REFUTATION}:refute_at_a_glance", self.task.region
        )

    def _counterexample(self, share: float, quick: bool, most: float = math.inf) -> Any:
        if not self.task.refutable:
            return None
        label = "quick counterexample" if quick else "counterexample"
        found = self._search(label, share, f"{_SEARCHES}:refute", self.task.region, quick, most=most)
        if not quick:
            self.tried.setdefault(label, _GAVE_UP if label in self.cut_short else "none found")
        return found

    def _verdict(self, status: Status, **findings: Any) -> Verdict:
        seconds = time.monotonic() - self.start
        return Verdict(
            status, self.task.problem, seconds, warnings=tuple(self.warnings), trace=self.trace, **findings
        )

    def _refuted(self, found: Any) -> Verdict:
        repair = None
        if self.wants_repair:
            repair = self._search(
                "repair", 0.5, f"{_SEARCHES}:repair", self.task.region, found, most=_REPAIR_SECONDS
            )
        return self._verdict("refuted", witness=found.witness, detail=found.explanation, repair=repair)

    def _proved(self, attempt: Any, has_point: bool) -> Verdict:
        proof = attempt.certificate.proof
        if proof.problem != self.task.problem:
            raise Crash("the certificate is for another problem than the one that was read")
        if not has_point:
            self.warnings.append(_NO_TIME_FOR_POINT if "region" in self.cut_short else _NO_POINT)
        elif proof.problem.claim.op in ("increasing", "decreasing") and not self._has_room_to_move():
            self.warnings.append(_NO_PAIR.format(proof.problem.claim.args[1].name))
        constant = None if proof.constant is None else show(proof.constant)
        return self._verdict(
            "proved", certificate=attempt.certificate, constant=constant, assumes=attempt.assumes
        )

    def _has_room_to_move(self) -> bool:
        return (
            self._search("pair", 0.5, f"{_REFUTATION}:find_point", self.task.region_of_pairs, most=1)
            is not None
        )

    def _unknown(self, undefined: Any, attempt: Any) -> Verdict:
        findings: dict[str, Any] = {
            "reason": "unsupported",
            "detail": "no proof and no counterexample was found",
        }
        if attempt is not None:
            self.tried.setdefault("proof", attempt.tried)
        elif "proof" in self.cut_short:
            self.tried.setdefault("proof", _GAVE_UP)
        if undefined is not None:
            findings = {
                "reason": "undefined",
                "detail": undefined.explanation,
                "missing": show(undefined.needs),
            }
        elif attempt is not None and attempt.undefined is not None and not attempt.timed_out:
            detail = "the claim could not be shown to be defined on the whole region"
            findings = {"reason": "undefined", "detail": detail, "missing": show(attempt.undefined)}
        elif self.cut_short & {"proof", "counterexample"} or attempt is not None and attempt.timed_out:
            findings = {"reason": "timeout", "detail": f"not decided within {self.timeout:g} s"}
        tried = tuple(f"{label}: {outcome}" for label, outcome in self.tried.items())
        return self._verdict("unknown", tried=tried, fault=self.fault, **findings)
