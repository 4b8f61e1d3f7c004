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
    from specbound.checks.verification.report import Verification
    from specbound.checks.verification.run import verify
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
            "verification.report": ["Verification"],
            "verification.run": ["verify"],
        },
    )

__all__ = [
    "BatchResult",
    "FileReport",
    "Recheck",
    "Verdict",
    "Verification",
    "assert_monotone",
    "assert_proved",
    "check_file",
    "prove",
    "prove_batch",
    "recheck",
    "verify",
]
