"""What a search process does with one job: proofs from few premises first, and the search for a witness."""

import gc
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from specbound.checks import refutation, tactics
from specbound.checks.claims.certificate_file import dumps
from specbound.checks.claims.papers.jobs import Job, Outcome
from specbound.checks.claims.papers.timer import OutOfTime, limited
from specbound.checks.kernel import Ledger, Proof, used_assumptions
from specbound.checks.refutation.screen import Budget
from specbound.checks.refutation.search import refute_within
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term

# All in seconds of the processor, so that a busy machine searches as far.
_GLANCE = 0.12
_QUICK_WITNESS = 0.1
_LONGEST_WITNESS = 1.5
_REPAIR, _LEAST_FOR_A_REPAIR = 0.35, 2
_FIRST_SHARE, _LONGEST_FIRST, _WITNESS_SHARE = 0.3, 0.8, 0.1
_LEAST = 0.02
# A job that has found a proof may take this many times its share to tidy it.
_OVERTIME = 4
_LOADED_LATE = ("numpy", "specbound.checks.tactics.objects.automatic", "specbound.checks.refutation.objects")


@cache
def _load_the_searches() -> None:
    """So that the first step has as much time as the others."""
    for name in _LOADED_LATE:
        import_module(name)
    gc.freeze()


def settle(job: Job, deadline: float) -> Outcome:
    _load_the_searches()
    start = time.process_time()
    outcome = _Settling(job, deadline).run()
    return replace(outcome, seconds=time.process_time() - start)


def contradicts_itself(assumptions: tuple[Term, ...], deadline: float) -> bool:
    is_satisfiable = refutation.find_point(Problem(assumptions[0], assumptions), deadline) is not None
    return not is_satisfiable and tactics.find_contradiction(assumptions, deadline) is not None


class _Settling:
    def __init__(self, job: Job, deadline: float) -> None:
        self.job, self.deadline, self.start = job, deadline, time.process_time()
        self.proofs_end = deadline - _WITNESS_SHARE * (deadline - time.monotonic())
        self.timed_out = False
        self.fault: str | None = None
        # The candidates on which the search ran out of ideas, and not of time.
        self.exhausted: set[int] = set()
        # A proof that needs some symbols to be positive, which is only worth a suggestion.
        self.hint: Outcome | None = None

    def run(self) -> Outcome:
        """Most proofs come from the first candidate, and most slips show to the first search for one."""
        job = self.job
        first = min(max(_FIRST_SHARE * job.seconds, _GLANCE), _LONGEST_FIRST)
        if job.candidates and (outcome := self._try(0, first if job.candidates[0].is_promising else _GLANCE)):
            return outcome
        witness = self._witness(min(max(_QUICK_WITNESS, job.seconds / 15), _LONGEST_WITNESS / 3), seed=0)
        is_refuted = witness is not None and witness.is_plausible
        numbers = [
            number
            for number, each in enumerate(job.candidates)
            if each.is_promising and number not in self.exhausted and not (is_refuted and each.is_in_region)
        ]
        if 0 in numbers and self._left() / len(numbers) < 2 * first:
            numbers.remove(0)
        numbers.sort(key=lambda number: number == 0)
        for turn, number in enumerate(numbers):
            if outcome := self._try(number, max(self._left() / (len(numbers) - turn), _GLANCE)):
                return outcome
        witness = witness or self._witness(min(_WITNESS_SHARE * job.seconds, _LONGEST_WITNESS), seed=1)
        if witness and self.hint:
            return replace(witness, candidate=self.hint.candidate, certificate=self.hint.certificate)
        return witness or self.hint or Outcome(timed_out=self.timed_out, fault=self.fault)

    def _left(self) -> float:
        return (1 - _WITNESS_SHARE) * self.job.seconds - (time.process_time() - self.start)

    @contextmanager
    def _searching(self, label: str, seconds: float) -> Iterator[None]:
        """Ends a search on time. A defect in one is reported, and leaves the others their turn."""
        left = _OVERTIME * self.job.seconds - (time.process_time() - self.start)
        try:
            with limited(max(min(seconds, left), _LEAST)):
                yield
        except (OutOfTime, MemoryError, RecursionError):
            self.timed_out = True
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            self.fault = f"the {label} search crashed: {error!r:.300} at {place}"

    def _prove(self, problem: Problem, seconds: float) -> Proof | None:
        proof = None
        # Windows has no timer of processor time.
        by_the_clock = time.monotonic() + seconds if sys.platform == "win32" else self.proofs_end
        deadline = min(self.proofs_end, by_the_clock)
        with self._searching("proof", seconds):
            search = tactics.find_proof(problem, deadline)
            self.timed_out |= search.timed_out
            proof = search.proof
        with self._searching("proof", self.job.seconds + _GLANCE):
            if proof is not None:
                Ledger([proof])
                return proof
        return None

    def _try(self, number: int, seconds: float) -> Outcome | None:
        """One search has all that could be granted. Only a success is worth finding what it can spare."""
        candidate, start = self.job.candidates[number], time.process_time()
        given = candidate.problem
        signs = () if self.hint else candidate.signs
        proof = self._prove(_with(given, (*candidate.granted, *signs)), seconds)
        if proof is None:
            self.exhausted |= {number} if time.process_time() - start < seconds / 2 else set()
            return None
        again = max(3 * (time.process_time() - start), self.job.seconds / 2)
        if not set(used_assumptions(proof)).isdisjoint(signs):
            proof = self._prove(_with(given, candidate.granted), again) or proof
        used = used_assumptions(proof)
        needed = self._not_implied(tuple(each for each in used if each not in given.assume), given)
        if any(each not in given.assume and each not in needed for each in used):
            proof = self._prove(_with(given, needed), again) or proof
        used = used_assumptions(proof)
        certificate = dumps(Ledger([proof]).certificate(proof.name))
        outcome = Outcome("contradiction" if self._contradict(used) else "proved", number, certificate)
        if set(used).isdisjoint(signs):
            return outcome
        self.hint = outcome if outcome.kind == "proved" else None
        return None

    def _not_implied(self, conditions: tuple[Term, ...], given: Problem) -> tuple[Term, ...]:
        for condition in conditions:
            rest = tuple(each for each in conditions if each is not condition)
            if self._prove(_with(Problem(condition, given.assume), rest), _GLANCE) is not None:
                conditions = rest
        return conditions

    def _contradict(self, assumptions: tuple[Term, ...]) -> bool:
        with self._searching("contradiction", 2 * _GLANCE):
            return bool(assumptions) and tactics.find_contradiction(assumptions, self.deadline) is not None
        return False

    def _witness(self, seconds: float, seed: int) -> Outcome | None:
        region, plausible = self.job.region, self.job.plausible
        for extra in dict.fromkeys([plausible, ()]) if region is not None else ():
            assert region is not None
            problem, share = _with(region, extra), seconds / (1 + bool(plausible))
            with self._searching("counterexample", 2 * share + 1):
                if found := refute_within(problem, Budget(self.deadline, share), seed):
                    outcome = Outcome("witness", witness=dict(found.witness), detail=found.explanation)
                    return replace(
                        outcome, is_plausible=extra == plausible, repair=self._repair(problem, found)
                    )
        return None

    def _repair(self, problem: Problem, found: refutation.Counterexample) -> str | None:
        if found.kind == "objects" or self.job.seconds < _LEAST_FOR_A_REPAIR:
            return None
        repair = refutation.find_repair(problem, found, min(self.deadline, time.monotonic() + _REPAIR))
        return repair.text if repair else None


def _with(problem: Problem, extra: tuple[Term, ...]) -> Problem:
    return replace(problem, assume=(*problem.assume, *extra))
