"""The proof checker. Only what it accepts is called `proved`; docs/trust.md says what that rests on."""

from specbound.checks.kernel.axioms import AXIOMS, REAL_AXIOMS
from specbound.checks.kernel.goals import closure, conclusions, goals
from specbound.checks.kernel.ledger import Ledger, Theorem, replay, used_assumptions
from specbound.checks.kernel.proof import Certificate, Citation, Line, Malformed, Proof, Rejected
from specbound.checks.kernel.rules import recalls_axiom
from specbound.theory.logic.domains import obligations

__all__ = [
    "AXIOMS",
    "REAL_AXIOMS",
    "Certificate",
    "Citation",
    "Ledger",
    "Line",
    "Malformed",
    "Proof",
    "Rejected",
    "Theorem",
    "closure",
    "conclusions",
    "goals",
    "obligations",
    "recalls_axiom",
    "replay",
    "used_assumptions",
]
