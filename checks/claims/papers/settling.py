"""What a search process does with one job: proofs from few premises first, and the search for a witness."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from dataclasses import replace

from specbound.checks import refutation, tactics
from specbound.checks.claims.certificate_file import dumps
from specbound.checks.claims.papers.jobs import Candidate, Job, Outcome
from specbound.checks.kernel import Ledger, Proof, used_assumptions
from specbound.checks.refutation.screen import Budget
from specbound.checks.refutation.search import refute_within
from specbound.checks.tactics.search.automatic import search_contradiction
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term

# The prover counts its work, so that a busy machine gives the same verdicts. This is about a second's.
_WORK_PER_SECOND = 12_000
_FIRST_LOOK = 0.1
_QUICK_WITNESS = 0.08
_LONGEST_WITNESS = 1.5
_PROOF_SHARE = 0.7
_REPAIR, _LEAST_FOR_A_REPAIR = 0.35, 2


def settle(job: Job, deadline: float) -> Outcome:
    start = time.process_time()
    outcome = _Settling(job, deadline).run()
    return replace(outcome, seconds=time.process_time() - start)


def contradicts_itself(assumptions: tuple[Term, ...], deadline: float) -> bool:
    is_satisfiable = refutation.find_point(Problem(assumptions[0], assumptions), deadline) is not None
    return not is_satisfiable and search_contradiction(assumptions, deadline).proof is not None


class _Settling:
    def __init__(self, job: Job, deadline: float) -> None:
        self.job, self.deadline, self.timed_out = job, deadline, False
        self.fault: str | None = None
        self._rests_on_signs = False

    def run(self) -> Outcome:
        job = self.job
        outcome = self._try(0, _FIRST_LOOK) if job.candidates else None
        if outcome is not None and not self._rests_on_signs:
            return outcome
        witness = self._witness(_QUICK_WITNESS)
        numbers = [
            number
            for number, candidate in enumerate(job.candidates)
            if witness is None or self._goes_beyond_region(candidate)
        ]
        hinted = outcome
        for number in numbers:
            outcome = self._try(number, _PROOF_SHARE * job.seconds / len(numbers))
            if outcome is not None and not self._rests_on_signs:
                return outcome
            hinted = hinted or outcome
        witness = witness or self._witness(min((1 - _PROOF_SHARE) * job.seconds, _LONGEST_WITNESS))
        if witness is not None and hinted is not None:
            return replace(witness, candidate=hinted.candidate, certificate=hinted.certificate)
        return witness or hinted or Outcome(timed_out=self.timed_out, fault=self.fault)

    def _goes_beyond_region(self, candidate: Candidate) -> bool:
        region = self.job.region
        is_inside = (
            region is not None
            and candidate.problem.claim is region.claim
            and set(candidate.problem.assume) <= set(region.assume)
        )
        return not is_inside

    def _prove(self, problem: Problem, seconds: float) -> Proof | None:
        with self._surviving("proof"):
            search = tactics.find_proof(problem, self.deadline, work=seconds * _WORK_PER_SECOND)
            self.timed_out |= search.timed_out
            if search.proof is not None:
                Ledger([search.proof])
            return search.proof
        return None

    @contextmanager
    def _surviving(self, label: str) -> Iterator[None]:
        """A defect in one search is reported, and leaves the others their turn."""
        try:
            yield
        except (MemoryError, RecursionError):
            self.timed_out = True
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            self.fault = f"the {label} search crashed: {error!r:.300} at {Path(frame.filename).name}:{frame.lineno}"

    def _try(self, number: int, seconds: float) -> Outcome | None:
        """One search has all that could be granted. Only a success is worth the search for what it can spare."""
        candidate = self.job.candidates[number]
        given, extra = candidate.problem, (*candidate.granted, *candidate.signs)
        proof = self._prove(_with(given, extra), seconds)
        if proof is None:
            return None
        seconds = max(seconds, _PROOF_SHARE * self.job.seconds / 2)
        if not set(used_assumptions(proof)).isdisjoint(candidate.signs):
            proof = self._prove(_with(given, candidate.granted), seconds) or proof
        used = used_assumptions(proof)
        needed = tuple(each for each in used if each in extra)
        for condition in needed:
            rest = tuple(each for each in needed if each is not condition)
            if self._prove(_with(Problem(condition, given.assume), rest), _FIRST_LOOK) is not None:
                needed = rest
        if extra:
            proof = self._prove(_with(given, needed), seconds) or proof
        used = used_assumptions(proof)
        self._rests_on_signs = not set(used).isdisjoint(candidate.signs)
        is_vacuous = (
            len(used) > 0
            and search_contradiction(used, self.deadline, _FIRST_LOOK * _WORK_PER_SECOND).proof is not None
        )
        ledger = Ledger([proof])
        return Outcome(
            "contradiction" if is_vacuous else "proved", number, dumps(ledger.certificate(proof.name))
        )

    def _witness(self, seconds: float) -> Outcome | None:
        region, plausible = self.job.region, self.job.plausible
        if region is None:
            return None
        for extra in dict.fromkeys([plausible, ()]):
            problem, budget = _with(region, extra), Budget(self.deadline, seconds / (1 + bool(plausible)))
            with self._surviving("counterexample"):
                if found := refute_within(problem, budget, seed=int(seconds > _QUICK_WITNESS)):
                    outcome = Outcome("witness", witness=dict(found.witness), detail=found.explanation)
                    return replace(outcome, is_plausible=extra == plausible, repair=self._repair(problem, found))
        return None

    def _repair(self, problem: Problem, found: refutation.Counterexample) -> str | None:
        if found.kind == "objects" or self.job.seconds < _LEAST_FOR_A_REPAIR:
            return None
        repair = refutation.find_repair(problem, found, min(self.deadline, time.monotonic() + _REPAIR))
        return repair and repair.text


def _with(problem: Problem, extra: tuple[Term, ...]) -> Problem:
    return replace(problem, assume=(*problem.assume, *extra))
