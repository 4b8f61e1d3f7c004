"""What a search process is asked about one step, and what it answers. Both know nothing of the paper."""

from dataclasses import dataclass, field
from typing import Literal

from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term


@dataclass(frozen=True)
class Candidate:
    """One choice of premises. A proof may also use what is `granted`, and `signs` if nothing else helps.

    One that is not `is_promising` is only glanced at. A witness refutes one that `is_in_region`.
    """

    problem: Problem
    granted: tuple[Term, ...] = ()
    signs: tuple[Term, ...] = ()
    is_promising: bool = True
    is_in_region: bool = False


@dataclass(frozen=True)
class Job:
    """A witness is sought in `region`, where possible one that also meets `plausible`.

    `seconds` is the processor time for the whole job.
    """

    candidates: tuple[Candidate, ...]
    region: Problem | None = None
    plausible: tuple[Term, ...] = ()
    seconds: float = 1.0


@dataclass(frozen=True)
class Outcome:
    """Plain data, which the cache stores as JSON. `certificate` proves the candidate with this number."""

    kind: Literal["proved", "contradiction", "witness", "unknown"] = "unknown"
    candidate: int = 0
    certificate: str = ""
    witness: dict[str, str | list[str]] = field(default_factory=dict)
    is_plausible: bool = True
    detail: str = ""
    repair: str | None = None
    timed_out: bool = False
    fault: str | None = None
    seconds: float = 0.0

    @property
    def claims_a_proof(self) -> bool:
        return self.kind == "proved" or bool(self.certificate)
