"""What things evaluate to: bounds, spectra, covers, checkpoints and guarantees."""

from typing import TYPE_CHECKING

from specbound._lazy import lazy_exports

if TYPE_CHECKING:
    from specbound.numerics.bounds.post_hoc import PostHocBound, post_hoc_bound
    from specbound.numerics.bounds.sharp.bound import SharpBound, sharp_bound
    from specbound.numerics.bounds.theorems import Bound, covering_bound, gap_bound
    from specbound.numerics.certification.guarantee import Guarantee, certify
    from specbound.numerics.certification.reference_transformer import ReferenceTransformer
    from specbound.numerics.empirical_cover import CoverEstimate, estimate_cover
    from specbound.numerics.proxy.analysis import analyze
    from specbound.numerics.proxy.results import Analysis, MatrixAnalysis
    from specbound.numerics.spectra_table import read_spectra
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "certification.guarantee": ["Guarantee", "certify"],
            "empirical_cover": ["CoverEstimate", "estimate_cover"],
            "bounds.theorems": ["Bound", "covering_bound", "gap_bound"],
            "bounds.post_hoc": ["PostHocBound", "post_hoc_bound"],
            "bounds.sharp.bound": ["SharpBound", "sharp_bound"],
            "proxy.analysis": ["analyze"],
            "proxy.results": ["Analysis", "MatrixAnalysis"],
            "spectra_table": ["read_spectra"],
            "certification.reference_transformer": ["ReferenceTransformer"],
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
