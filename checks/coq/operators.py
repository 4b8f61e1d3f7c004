"""How Coq spells each sort and each row of the signature. Language.v and Objects.v define these names."""

from specbound.theory.logic.sorts import FORMULA, MATRIX, REAL, VECTOR

TYPES = {REAL: "R", VECTOR: "vector", MATRIX: "matrix", FORMULA: "Prop"}
SPACES = {REAL: "reals", VECTOR: "vectors", MATRIX: "matrices"}

# Coq's levels of precedence: a lower one binds more tightly.
ATOM, APPLICATION, NEGATION, PRODUCT, RELATION, NOT, LOOSEST = 0, 10, 35, 40, 70, 75, 200

# The sign, its level, and the highest levels that its two operands may have without parentheses.
INFIX = {
    "pow": ("^", 30, 29, 29),
    "mul": ("*", 40, 40, 30),
    "div": ("/", 40, 40, 30),
    "add": ("+", 50, 50, 49),
    "sub": ("-", 50, 50, 49),
    "le": ("<=", RELATION, 69, 69),
    "lt": ("<", RELATION, 69, 69),
    "eq": ("=", RELATION, 69, 69),
    "ne": ("<>", RELATION, 69, 69),
    "and": ("/\\", 80, 79, 80),
    "or": ("\\/", 85, 79, 85),
    "implies": ("->", 99, 98, LOOSEST),
}

_SAME_NAME = """
    sqrt exp floor ceil factorial binomial sum product series summable integral integrable
    integer power_defined continuous derivative indicator
    plus minus scale total inner norm zero_vector in_space entry vector_of norm_1 norm_inf norm_p
    zero_matrix has_shape identity transpose matmul matvec outer column trace rank
    spectral_norm norm_2_1 norm_2_inf norm_1_1 singular_value schatten semidefinite
    member nonempty finite range such_that has_supremum has_infimum supremum infimum
    cardinality set_sum coverable covering_number
    expectation probability variance covariance independent independent_family
    convex concave differentiable strongly_convex smooth lipschitz gradient
"""
_RENAMED = {"pi": "PI", "log": "ln", "abs": "Rabs", "min": "Rmin", "max": "Rmax", "exists": "for_some"}
FUNCTIONS = {name: name for name in _SAME_NAME.split()} | _RENAMED

# The printer has a case for each of these.
SPECIAL = ("num", "neg", "not", "ge", "gt")
# The kernel's `goals` turn these into formulas, so Coq never meets one.
DECLINED = ("lesssim", "increasing", "decreasing")
