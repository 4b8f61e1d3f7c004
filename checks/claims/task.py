"""A problem with the facts that its proof may use."""

from dataclasses import dataclass
from typing import NamedTuple

from specbound.checks.kernel import Certificate, Citation, Proof
from specbound.theory.logic.hints import Use
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, fresh_name, substitute, var


@dataclass(frozen=True)
class ProofTask:
    """`support` is a ledger's entries, and `uses` names some of them; `hints` instantiates those.

    A counterexample must also satisfy `cited`. None is sought unless the task is `refutable`, which it is
    not when it speaks of a symbol, such as the covering number, whose values a search cannot make up.
    """

    problem: Problem
    name: str = "claim"
    support: tuple[Citation | Proof, ...] = ()
    uses: tuple[str, ...] = ()
    hints: tuple[Use, ...] = ()
    cited: tuple[Term, ...] = ()
    refutable: bool = True
    trace: bool = False
    # The most units of work that the proof search may spend.
    work: float = float("inf")

    @property
    def region(self) -> Problem:
        """The problem as the searches for points see it."""
        return Problem(self.problem.claim, self.problem.assume + self.cited, self.problem.constants)

    @property
    def region_of_pairs(self) -> Problem:
        """For a monotonicity: two points of the region that differ in its variable alone."""
        region, moving = self.region, self.problem.claim.args[1]
        later = var(fresh_name(moving.name, region.free))
        moved = [substitute(each, {moving.symbol: later}) for each in region.assume]
        return Problem(region.claim, tuple(dict.fromkeys([*region.assume, *moved, moving < later])))


class Attempt(NamedTuple):
    """`certificate` is set only once the kernel has accepted it."""

    certificate: Certificate | None = None
    assumes: tuple[str, ...] = ()
    undefined: Term | None = None
    timed_out: bool = False
    tried: str = ""
    trace: tuple[str, ...] = ()
