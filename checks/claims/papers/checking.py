"""Deciding the steps of a paper, in rounds.

Each round takes the earlier claims on trust, so that all steps can be searched at once. A claim that turns
out to be false is withdrawn, and the steps that had it among their premises go into the next round.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from specbound import InputError
from specbound.checks.claims.papers.cache import Cache, key_of
from specbound.checks.claims.papers.jobs import Job, Outcome
from specbound.checks.claims.papers.judging import Judgement, judge, replayed
from specbound.checks.claims.papers.planning import Plan, plan
from specbound.checks.claims.papers.pool import Pool
from specbound.checks.claims.papers.premises import Premises
from specbound.checks.claims.worker import Crash, OutOfMemory, Overrun
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.documents.context import Paper, PaperFact, PaperStep
from specbound.theory.syntax.documents.context.meanings import Meanings
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.source import ReadError

_MOST_ROUNDS = 6
# The share of the timeout that a step gets, in a document with at most this many steps.
_SHARES = [(25, 1.0), (50, 0.5), (100, 0.3)]
_LEAST_SHARE = 0.2


def seconds_for_each(steps: int, timeout: float) -> float:
    return timeout * next((share for most, share in _SHARES if steps <= most), _LEAST_SHARE)


@dataclass
class _PlannedStep:
    step: PaperStep
    premises: Premises
    plan: Plan
    key: str = ""
    judgement: Judgement | None = None


class Checker:
    """`refusals` holds the steps that have no reading."""

    def __init__(self, paper: Paper, meanings: Meanings, steps: Sequence[PaperStep], seconds: float) -> None:
        self.paper, self.meanings, self.seconds = paper, meanings, seconds
        self.entries: dict[PaperFact, _PlannedStep] = {}
        self.refusals: dict[PaperStep, ReadError] = {}
        self._steps = {step.claim: step for step in paper.steps} | paper.asides
        self._withdrawn: set[PaperFact] = set()
        self._particular: set[PaperFact] = set()
        for step in steps:
            self._enter(step)

    def _enter(self, step: PaperStep) -> None:
        meaning = self.meanings.of(step.claim)
        try:
            if isinstance(meaning, ReadError):
                raise meaning
            premises = Premises(step, meaning, self.meanings)
            self.entries[step.claim] = _PlannedStep(step, premises, self._plan(step, premises))
        except ReadError as error:
            self.refusals[step] = error

    def _plan(self, step: PaperStep, premises: Premises) -> Plan:
        earlier = premises.earlier(self._withdrawn, self._particular)
        named = [
            fact.latex.split(",") for fact in step.claim.given if fact.is_comment and fact.role == "condition"
        ]
        constants = tuple(dict.fromkeys(name.strip().lstrip("\\") for names in named for name in names))
        seconds = self.seconds if step.claim.is_displayed else min(self.seconds, 0.4)
        return plan(premises, earlier, constants, seconds)

    def judgement(self, claim: PaperFact) -> Judgement | None:
        return self.entries[claim].judgement if claim in self.entries else None

    def run(
        self, pool: Pool, cache: Cache, assume_defined: bool, progress: Callable[[int, int], None]
    ) -> None:
        self._refuse_contradictory_comments(pool, cache)
        waiting, done = list(self.entries.values()), 0
        for _ in range(_MOST_ROUNDS):
            jobs = self._not_cached(waiting, cache)
            total = done + len(jobs)
            for key, outcome, is_lasting in pool.settle(jobs):
                cache.put(key, outcome, is_lasting)
                progress(done := done + 1, total)
            for entry in waiting:
                entry.judgement = judge(
                    cache.get(entry.key) or Outcome(),
                    entry.plan,
                    entry.premises,
                    assume_defined,
                )
            if not (waiting := self._next_round()):
                return
        for entry in (entry for entry in waiting if entry.judgement):
            entry.judgement = judge(Outcome(timed_out=True), entry.plan, entry.premises, assume_defined)

    @staticmethod
    def _not_cached(entries: Iterable[_PlannedStep], cache: Cache) -> dict[str, Job]:
        jobs = {}
        for entry in entries:
            entry.key = key_of(entry.plan.job)
            outcome = cache.get(entry.key)
            if outcome is None or outcome.claims_a_proof and replayed(outcome, entry.plan) is None:
                jobs[entry.key] = entry.plan.job
        return jobs

    def _next_round(self) -> list[_PlannedStep]:
        judged = {claim: entry.judgement for claim, entry in self.entries.items() if entry.judgement}
        changed = (
            {claim for claim, each in judged.items() if each.standing in ("flagged", "particular")}
            - self._withdrawn
            - self._particular
        )
        self._withdrawn |= {claim for claim in changed if judged[claim].standing == "flagged"}
        self._particular |= changed - self._withdrawn
        # An inline claim, or one outside the chosen lines, is looked at once a proof rests on it.
        for fact in [
            part for each in judged.values() for used in each.used for part in used.parts or (used,)
        ]:
            if fact.role == "claim" and fact not in self.entries and self._steps[fact] not in self.refusals:
                self._enter(self._steps[fact])
        waiting = [entry for entry in self.entries.values() if entry.judgement is None]
        for claim, judgement in judged.items():
            entry = self.entries[claim]
            offered = (
                judgement.used
                if judgement.standing == "proved"
                else [earlier.claim for earlier in entry.step.earlier]
            )
            if judgement.standing != "flagged" and any(
                part in changed for fact in offered for part in fact.parts or (fact,)
            ):
                fresh = self._plan(entry.step, entry.premises)
                if fresh.job != entry.plan.job:
                    entry.plan = fresh
                    waiting.append(entry)
        return waiting

    def _refuse_contradictory_comments(self, pool: Pool, cache: Cache) -> None:
        seen: set[tuple[Term, ...]] = {()}
        for entry in self.entries.values():
            assumed = tuple(
                each.formula
                for each in entry.plan.region.premises
                if any(fact.is_comment for fact in each.facts)
            )
            if assumed not in seen and self._contradicts_itself(assumed, entry, pool, cache):
                raise InputError(
                    f"line {entry.step.place.line}: the assumptions contradict each other, so any claim "
                    f"would "
                    f"follow: {', '.join(map(show, assumed))}; a `% forget` comment drops earlier ones"
                )
            seen.add(assumed)

    @staticmethod
    def _contradicts_itself(assumed: tuple[Term, ...], entry: _PlannedStep, pool: Pool, cache: Cache) -> bool:
        key = key_of(Job((), replace(entry.plan.job.candidates[0].problem, claim=assumed[0], assume=assumed)))
        if (outcome := cache.get(key)) is None:
            try:
                outcome = Outcome("contradiction" if pool.call("contradicts_itself", assumed) else "unknown")
            except (Overrun, OutOfMemory, Crash):
                return False
            cache.put(key, outcome, is_lasting=True)
        return outcome.kind == "contradiction"
