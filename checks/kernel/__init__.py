"""The proof checker. Only what it accepts is called `proved`; docs/trust.md says what that rests on."""

from typing import TYPE_CHECKING

from specbound._lazy import lazy_exports
from specbound.checks.kernel.goals import closure, conclusions, goals
from specbound.checks.kernel.proof import Certificate, Citation, Line, Malformed, Proof, Rejected
from specbound.theory.logic.domains import obligations

# A process that only holds certificates need not build the axioms or load Arb.
if TYPE_CHECKING:
    from specbound.checks.kernel.axioms import AXIOMS, REAL_AXIOMS
    from specbound.checks.kernel.ledger import Ledger, Theorem, replay, used_assumptions
    from specbound.checks.kernel.rules import recalls_axiom
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "axioms": ["AXIOMS", "REAL_AXIOMS"],
            "ledger": ["Ledger", "Theorem", "replay", "used_assumptions"],
            "rules": ["recalls_axiom"],
        },
    )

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
