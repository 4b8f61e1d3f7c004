"""The proof checker. Only what it accepts is called `proved`; docs/trust.md says what that rests on."""

from specbound.checks.kernel.axioms import AXIOMS
from specbound.checks.kernel.goals import closure, conclusions, goals, obligations
from specbound.checks.kernel.ledger import Ledger, Theorem, replay
from specbound.checks.kernel.proof import Certificate, Citation, Line, Malformed, Proof, Rejected

__all__ = [
    "AXIOMS",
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
    "replay",
]
