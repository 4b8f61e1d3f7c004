"""Whether claims hold: the paper's derivation, your own claims and derivations, and certificates."""

from typing import TYPE_CHECKING

from specbound._lazy import lazy_exports

if TYPE_CHECKING:
    from specbound.checks.claims.api import assert_monotone, assert_proved, prove
    from specbound.checks.claims.batch import BatchResult, prove_batch
    from specbound.checks.claims.derivation_files import check_file
    from specbound.checks.claims.derivation_files.report import FileReport
    from specbound.checks.claims.replaying import Recheck, recheck
    from specbound.checks.claims.verdict import Verdict
    from specbound.checks.properties.monotone import check_monotone
    from specbound.checks.properties.regions import points
    from specbound.checks.verification.own_steps import Step, new_step, shipped_derivation
    from specbound.checks.verification.report import Verification
    from specbound.checks.verification.run import verify
    from specbound.checks.verification.theorem_latex import typeset_theorem
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "claims.derivation_files": ["check_file"],
            "claims.derivation_files.report": ["FileReport"],
            "claims.api": ["assert_monotone", "assert_proved", "prove"],
            "claims.batch": ["BatchResult", "prove_batch"],
            "claims.replaying": ["Recheck", "recheck"],
            "claims.verdict": ["Verdict"],
            "properties.monotone": ["check_monotone"],
            "properties.regions": ["points"],
            "verification.own_steps": ["Step", "new_step", "shipped_derivation"],
            "verification.theorem_latex": ["typeset_theorem"],
            "verification.report": ["Verification"],
            "verification.run": ["verify"],
        },
    )

__all__ = [
    "BatchResult",
    "FileReport",
    "Recheck",
    "Step",
    "Verdict",
    "Verification",
    "assert_monotone",
    "assert_proved",
    "check_file",
    "check_monotone",
    "new_step",
    "points",
    "prove",
    "prove_batch",
    "recheck",
    "shipped_derivation",
    "typeset_theorem",
    "verify",
]
