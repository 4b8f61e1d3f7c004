"""What things evaluate to: bounds, spectra, covers, checkpoints and guarantees."""

from typing import TYPE_CHECKING

from specbound._lazy import lazy_exports

if TYPE_CHECKING:
    from specbound.numerics.certification.guarantee import Guarantee, certify
    from specbound.numerics.empirical_cover import CoverEstimate, estimate_cover
    from specbound.numerics.evaluator.bounds import Bound, covering_bound, gap_bound
    from specbound.numerics.evaluator.post_hoc import PostHocBound, post_hoc_bound
    from specbound.numerics.evaluator.sharp.bound import SharpBound, sharp_bound
    from specbound.numerics.proxy.analysis import analyze
    from specbound.numerics.proxy.results import Analysis, MatrixAnalysis
    from specbound.numerics.spectra_table import read_spectra
    from specbound.numerics.transformer import ReferenceTransformer
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "certification.guarantee": ["Guarantee", "certify"],
            "empirical_cover": ["CoverEstimate", "estimate_cover"],
            "evaluator.bounds": ["Bound", "covering_bound", "gap_bound"],
            "evaluator.post_hoc": ["PostHocBound", "post_hoc_bound"],
            "evaluator.sharp.bound": ["SharpBound", "sharp_bound"],
            "proxy.analysis": ["analyze"],
            "proxy.results": ["Analysis", "MatrixAnalysis"],
            "spectra_table": ["read_spectra"],
            "transformer": ["ReferenceTransformer"],
        },
    )

__all__ = [
    "Analysis",
    "Bound",
    "CoverEstimate",
    "Guarantee",
    "MatrixAnalysis",
    "PostHocBound",
    "ReferenceTransformer",
    "SharpBound",
    "analyze",
    "certify",
    "covering_bound",
    "estimate_cover",
    "gap_bound",
    "post_hoc_bound",
    "read_spectra",
    "sharp_bound",
]
