"""The rows of the signature that have no value as one number, and which the evaluators here decline."""

from specbound.theory.logic.terms import COMPARISONS

# `rigorous.truth` decides these.
DECIDED_FORMULAS = frozenset([*COMPARISONS, "integer", "power_defined", "implies", "summable"])
UNDECIDED_FORMULAS = frozenset(
    ["integrable", "continuous", "derivative", "lesssim", "increasing", "decreasing"]
)
_OBJECT_NAMES = """
    and or not indicator plus minus scale total inner norm
    zero_vector in_space entry vector_of norm_1 norm_inf norm_p
    zero_matrix has_shape identity transpose matmul matvec outer column trace rank spectral_norm
    norm_2_1 norm_2_inf norm_1_1 singular_value schatten semidefinite
    member nonempty finite range such_that exists has_supremum has_infimum supremum infimum
    cardinality set_sum coverable covering_number
    expectation probability variance covariance independent independent_family
    convex concave differentiable strongly_convex smooth lipschitz gradient
"""
OBJECT_OPERATORS = frozenset(_OBJECT_NAMES.split())
DECLINED = DECIDED_FORMULAS | UNDECIDED_FORMULAS | OBJECT_OPERATORS
