"""Gives a problem to the prover for its sorts."""

import time
from collections.abc import Sequence

from specbound.checks.kernel import Proof
from specbound.checks.tactics.core.context import Effort
from specbound.checks.tactics.core.trace import Trace
from specbound.checks.tactics.search.automatic import Search, ended, search_contradiction, search_numbers
from specbound.checks.tactics.search.outline import Library
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, node

_CONTRADICTION_WORK = 4_000


def find_proof(
    problem: Problem,
    deadline: float,
    ledger: Library | None = None,
    uses: Sequence[str] = (),
    name: str = "claim",
    work: float = float("inf"),
    trace: bool = False,
) -> Search:
    """Look for a proof until `time.monotonic()` passes the deadline. The kernel has yet to check it."""
    lemmas = [each for used in uses for each in ledger[used].statements] if ledger is not None else []
    has_objects = not all(map(is_scalar, [problem.claim, *problem.assume, *lemmas]))
    if uses or not has_objects:
        # With a lemma at hand the objects often need no laws, and can stay opaque.
        end = (time.monotonic() + deadline) / 2 if has_objects else deadline
        first = Effort(end, work, trace=Trace() if trace else None)
        found = ended(lambda: search_numbers(problem, first, ledger, uses, name), first)
        if found.proof or not has_objects:
            return found
    from specbound.checks.tactics.objects.automatic import search_objects

    effort = Effort(deadline, work, trace=Trace() if trace else None)
    return ended(lambda: search_objects(problem, effort, ledger, uses, name), effort)


def find_contradiction(assumptions: Sequence[Term], deadline: float) -> Proof | None:
    """A proof of `1 <= 0`."""
    proof = search_contradiction(assumptions, deadline).proof
    if proof or all(map(is_scalar, assumptions)):
        return proof
    from specbound.checks.tactics.objects.contradictions import refute_assumptions

    effort = Effort(deadline, _CONTRADICTION_WORK)
    return ended(
        lambda: refute_assumptions(Problem(node("le", 1, 0), tuple(assumptions)), effort), effort
    ).proof
