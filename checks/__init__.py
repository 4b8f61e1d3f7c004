"""Whether claims hold: the paper's derivation, your own claims and derivations, and certificates."""

from typing import TYPE_CHECKING

from specbound._lazy import lazy_exports

if TYPE_CHECKING:
    from specbound.checks.derivation_files import check_file
    from specbound.checks.derivation_files.report import FileReport
    from specbound.checks.proving.api import assert_monotone, assert_proved, prove
    from specbound.checks.proving.batch import BatchResult, prove_batch
    from specbound.checks.proving.replaying import Recheck, recheck
    from specbound.checks.verdict import Verdict
    from specbound.checks.verification.report import Verification
    from specbound.checks.verification.run import verify
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "derivation_files": ["check_file"],
            "derivation_files.report": ["FileReport"],
            "proving.api": ["assert_monotone", "assert_proved", "prove"],
            "proving.batch": ["BatchResult", "prove_batch"],
            "proving.replaying": ["Recheck", "recheck"],
            "verdict": ["Verdict"],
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
