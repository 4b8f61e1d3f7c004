"""What the worker process does. Each function ends by its `deadline`, a value of `time.monotonic`."""

from __future__ import annotations

import contextlib
import gc
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from specbound.checks import tactics
from specbound.checks.claims.task import Attempt, ProofTask
from specbound.checks.kernel import Certificate, Citation, Ledger, Proof, replay
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, as_term, log, var

if TYPE_CHECKING:
    from specbound.checks.refutation import Counterexample

# The ledger of the derivation being checked, which grows by a step at a time.
_loaded: list[Ledger] = [Ledger()]


def warm_up() -> None:
    """Decide a small claim, so that late imports are not charged to a user's."""
    x = var("x")
    problem = Problem(log(x) <= x, (x >= 1,))
    refute(problem, True, time.monotonic() + 5)
    prove(ProofTask(problem), time.monotonic() + 5)
    gc.freeze()


def load(support: tuple[Citation | Proof, ...]) -> Ledger:
    held = [_loaded[0][name].source for name in _loaded[0]]
    if held != list(support[: len(held)]):
        _loaded[0], held = Ledger(), []
    for entry in support[len(held) :]:
        _loaded[0].admit(entry)
    return _loaded[0]


def refute(problem: Problem, quick: bool, deadline: float) -> Counterexample | None:
    from specbound.checks import refutation

    return refutation.refute(problem, deadline, quick=quick)


def repair(problem: Problem, counterexample: Counterexample, deadline: float) -> str | None:
    from specbound.checks import refutation

    found = refutation.find_repair(problem, counterexample, deadline)
    return None if found is None else found.text


def is_contradictory(assumptions: tuple[Term, ...], deadline: float) -> bool:
    proof = tactics.find_contradiction(assumptions, deadline)
    if proof is not None:
        replay(Certificate((), replace(proof, problem=Problem(as_term(1) <= 0, assumptions))))
    return proof is not None


def prove(task: ProofTask, deadline: float) -> Attempt:
    ledger = load(task.support)
    proof, trace = None, tuple[str, ...]()
    if any(hint.values for hint in task.hints) and task.problem.claim.op != "lesssim":
        with contextlib.suppress(tactics.ProofFailed):
            proof = tactics.follow_outline(task.name, task.problem, task.hints, ledger)
    if proof is None:
        search = tactics.find_proof(
            task.problem, deadline, ledger, task.uses, task.name, task.work, task.trace
        )
        if search.proof is None:
            return Attempt(
                undefined=search.undefined, timed_out=search.timed_out, tried=search.tried, trace=search.trace
            )
        proof, trace = search.proof, search.trace
    # The name and the problem are the caller's, whatever the search returned.
    theorem = ledger.admit(replace(proof, name=task.name, problem=task.problem))
    return Attempt(ledger.certificate(task.name), tuple(sorted(theorem.assumes)), trace=trace)
