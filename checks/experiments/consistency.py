"""An attempt to derive `1 <= 0` from the cited facts. Anything would follow from them if it succeeded."""

import time
from collections.abc import Iterator

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.checks.tactics import citation, find_contradiction
from specbound.checks.verification.claims import SAFETY_SECONDS
from specbound.theory.logic.statement import Step


def cross_checks(steps: tuple[Step, ...]) -> Iterator[CrossCheck]:
    cited = [step for step in steps if step.source]
    facts = tuple(citation(claim.name, claim.problem).formula for step in cited for claim in step.claims)
    if facts:
        if find_contradiction(facts, time.monotonic() + SAFETY_SECONDS):
            yield CrossCheck("consistency", "failed", "the prover derives 1 <= 0 from the cited facts")
        else:
            yield CrossCheck(
                "consistency", "passed", f"the prover finds no contradiction in {len(facts)} cited facts"
            )
