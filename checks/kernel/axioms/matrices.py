"""Products, norms and spectra of matrices. A matrix is an array that is zero outside some finite block.

`has_shape(A, m, d)` says that `m` and `d` are positive integers, and that the block is at most m by d.
The singular values decrease, and are 0 beyond the rank. `schatten(A, p)` sums the p-th powers of the
nonzero ones. A `semidefinite` matrix is symmetric.
"""

from specbound.checks.kernel.axioms.table import axiom, k, zero
from specbound.checks.kernel.axioms.vectors import norm_laws
from specbound.theory.logic.objects import (
    column,
    entry,
    has_shape,
    identity,
    in_space,
    inner,
    matmul,
    matvec,
    minus,
    norm,
    norm_1,
    norm_1_1,
    norm_2_1,
    norm_2_inf,
    norm_inf,
    outer,
    plus,
    rank,
    scale,
    schatten,
    singular_value,
    spectral_norm,
    total,
    trace,
    transpose,
    zero_of,
)
from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR
from specbound.theory.logic.terms import Family, Sum, eq, forall, integer, node, sqrt, variables

A, B, C = variables("A B C", MATRIX)
x, y, z = variables("x y z", VECTOR)
c, d, i, j, m, n, p, q = variables("c d i j m n p q")
shaped = has_shape(A, m, d)

# Each product is pinned down by its inner products, so these give all of its algebra.
axiom("transpose_inner", eq(inner(transpose(A), B), inner(A, transpose(B))))
axiom("transpose_twice", eq(transpose(transpose(A)), A))
axiom("transpose_matmul", eq(transpose(matmul(A, B)), matmul(transpose(B), transpose(A))))
axiom("transpose_outer", eq(transpose(outer(x, y)), outer(y, x)))
axiom("transpose_identity", eq(transpose(identity(d)), identity(d)))
axiom("matvec_adjoint", eq(inner(matvec(A, x), y), inner(x, matvec(transpose(A), y))))
axiom("matvec_inner", eq(inner(matvec(A, x), y), inner(A, outer(y, x))))
axiom("matvec_matmul", eq(matvec(matmul(A, B), x), matvec(A, matvec(B, x))))
axiom("matvec_outer", eq(matvec(outer(x, y), z), scale(inner(y, z), x)))
axiom("matmul_left", eq(inner(matmul(A, B), C), inner(A, matmul(C, transpose(B)))))
axiom("matmul_right", eq(inner(matmul(A, B), C), inner(B, matmul(transpose(A), C))))
axiom("matmul_associative", eq(matmul(matmul(A, B), C), matmul(A, matmul(B, C))))
axiom("matmul_outer", eq(matmul(A, outer(x, y)), outer(matvec(A, x), y)))
axiom("outer_matmul", eq(matmul(outer(x, y), A), outer(x, matvec(transpose(A), y))))
v, (a, b) = Family("f", REAL, VECTOR)[k], variables("a b")
axiom("total_matvec", eq(total(matvec(A, v), k, a, b), matvec(A, total(v, k, a, b))))
axiom("matvec_identity", in_space(x, d), eq(matvec(identity(d), x), x))
axiom("identity_matmul", shaped, eq(matmul(identity(m), A), A))
axiom("matmul_identity", shaped, eq(matmul(A, identity(d)), A))
axiom("trace_inner", shaped, eq(trace(A), inner(A, identity(d))))
axiom("trace_matmul", eq(trace(matmul(A, B)), inner(A, transpose(B))))
axiom("trace_transpose", eq(trace(transpose(A)), trace(A)))
axiom("trace_outer", eq(trace(outer(x, y)), inner(x, y)))
axiom("trace_plus", eq(trace(plus(A, B)), trace(A) + trace(B)))
axiom("trace_minus", eq(trace(minus(A, B)), trace(A) - trace(B)))
axiom("trace_scale", eq(trace(scale(c, A)), c * trace(A)))
axiom("trace_identity", integer(d), d >= 1, eq(trace(identity(d)), d))

# Shapes and coordinates
axiom("shape_integer", shaped, integer(d))
axiom("shape_positive", shaped, d >= 1)
axiom("shape_transpose", shaped, has_shape(transpose(A), d, m))
axiom("shape_plus", shaped, has_shape(B, m, d), has_shape(plus(A, B), m, d))
axiom("shape_minus", shaped, has_shape(B, m, d), has_shape(minus(A, B), m, d))
axiom("shape_scale", shaped, has_shape(scale(c, A), m, d))
axiom("shape_matmul", shaped, has_shape(B, i, n), has_shape(matmul(A, B), m, n))
axiom("shape_outer", in_space(x, m), in_space(y, d), has_shape(outer(x, y), m, d))
axiom("shape_identity", integer(d), d >= 1, has_shape(identity(d), d, d))
axiom("space_matvec", shaped, in_space(matvec(A, x), m))
axiom("space_column", shaped, in_space(column(A, j), m))
axiom("entry_matvec", eq(entry(matvec(A, x), i), inner(column(transpose(A), i), x)))
axiom("entry_transpose", eq(entry(column(transpose(A), j), i), entry(column(A, i), j)))
axiom("inner_columns", shaped, eq(inner(A, B), Sum(inner(column(A, k), column(B, k)), k, 1, d)))
axiom("trace_coordinates", shaped, eq(trace(A), Sum(entry(column(A, k), k), k, 1, d)))
axiom("norm_2_1_columns", shaped, eq(norm_2_1(A), Sum(norm(column(A, k)), k, 1, d)))
axiom("norm_1_1_columns", shaped, eq(norm_1_1(A), Sum(norm_1(column(A, k)), k, 1, d)))

# Norms
norm_laws("matrix_norm", "norm", MATRIX)
for op in ("spectral_norm", "norm_2_1", "norm_2_inf", "norm_1_1"):
    norm_laws(op, op, MATRIX)
for op in ("spectral_norm", "norm", "norm_1_1", "rank"):
    axiom(f"{op}_transpose", eq(node(op, transpose(A)), node(op, A)))
axiom("spectral_matvec", norm(matvec(A, x)) <= spectral_norm(A) * norm(x))
bounds_every_vector = forall([x], [in_space(x, d)], norm(matvec(A, x)) <= c * norm(x))
axiom("spectral_le", shaped, bounds_every_vector, spectral_norm(A) <= c)
axiom("spectral_matmul", spectral_norm(matmul(A, B)) <= spectral_norm(A) * spectral_norm(B))
axiom("spectral_gram", eq(spectral_norm(matmul(transpose(A), A)), spectral_norm(A) ** 2))
axiom("spectral_outer", eq(spectral_norm(outer(x, y)), norm(x) * norm(y)))
axiom("spectral_identity", integer(d), d >= 1, eq(spectral_norm(identity(d)), 1))
axiom("frobenius_matmul_left", norm(matmul(A, B)) <= spectral_norm(A) * norm(B))
axiom("frobenius_matmul_right", norm(matmul(A, B)) <= norm(A) * spectral_norm(B))
axiom("norm_2_1_matmul", norm_2_1(matmul(A, B)) <= spectral_norm(A) * norm_2_1(B))
axiom("norm_2_inf_matmul", norm_2_inf(matmul(A, B)) <= norm_2_inf(A) * spectral_norm(B))
axiom("norm_2_inf_matvec", norm_inf(matvec(A, x)) <= norm_2_inf(A) * norm(x))
axiom("row_le_norm_2_inf", norm(column(transpose(A), i)) <= norm_2_inf(A))
axiom("holder_mixed", abs(inner(A, B)) <= norm_2_1(A) * norm_2_inf(transpose(B)))
axiom("norm_2_inf_le_spectral", norm_2_inf(A) <= spectral_norm(A))
axiom("spectral_le_frobenius", spectral_norm(A) <= norm(A))
axiom("frobenius_le_norm_2_1", norm(A) <= norm_2_1(A))
axiom("norm_2_1_le_norm_1_1", norm_2_1(A) <= norm_1_1(A))
axiom("frobenius_le_spectral", norm(A) <= sqrt(rank(A)) * spectral_norm(A))
axiom("frobenius_le_norm_2_inf", shaped, norm(A) <= sqrt(m) * norm_2_inf(A))
axiom("norm_2_1_le_frobenius", shaped, norm_2_1(A) <= sqrt(d) * norm(A))
axiom("norm_1_1_le_norm_2_1", shaped, norm_1_1(A) <= sqrt(m) * norm_2_1(A))

# Rank and spectrum
axiom("rank_integer", integer(rank(A)))
axiom("rank_nonnegative", zero <= rank(A))
axiom("rank_zero", eq(rank(zero_of(MATRIX)), 0))
axiom("rank_le_columns", shaped, rank(A) <= d)
axiom("rank_plus", rank(plus(A, B)) <= rank(A) + rank(B))
axiom("rank_scale", rank(scale(c, A)) <= rank(A))
axiom("rank_matmul_left", rank(matmul(A, B)) <= rank(A))
axiom("rank_matmul_right", rank(matmul(A, B)) <= rank(B))
axiom("rank_outer", rank(outer(x, y)) <= 1)
axiom("singular_nonnegative", zero <= singular_value(A, i))
axiom("singular_first", eq(singular_value(A, 1), spectral_norm(A)))
axiom(
    "singular_decreasing",
    integer(i),
    integer(j),
    i >= 1,
    i <= j,
    singular_value(A, j) <= singular_value(A, i),
)
axiom("singular_positive", integer(i), i >= 1, i <= rank(A), zero < singular_value(A, i))
axiom("singular_beyond", integer(i), rank(A) < i, eq(singular_value(A, i), 0))
axiom("schatten_spectrum", eq(schatten(A, p), Sum(singular_value(A, k) ** p, k, 1, rank(A))))
axiom("schatten_zero", eq(schatten(A, 0), rank(A)))
axiom("schatten_two", eq(schatten(A, 2), norm(A) ** 2))
axiom("schatten_nonnegative", zero <= schatten(A, p))
axiom(
    "schatten_le_schatten", zero <= p, p <= q, schatten(A, q) <= spectral_norm(A) ** (q - p) * schatten(A, p)
)
axiom("spectral_le_schatten", zero < p, spectral_norm(A) ** p <= schatten(A, p))
axiom("schatten_le_frobenius", zero < p, p <= 2, schatten(A, p) <= rank(A) ** (1 - p / 2) * norm(A) ** p)
axiom("schatten_scale", zero < p, eq(schatten(scale(c, A), p), abs(c) ** p * schatten(A, p)))
axiom("schatten_transpose", eq(schatten(transpose(A), p), schatten(A, p)))
axiom("holder_nuclear", abs(inner(A, B)) <= schatten(A, 1) * spectral_norm(B))
axiom("frobenius_le_nuclear", norm(A) <= schatten(A, 1))
axiom("nuclear_le_frobenius", schatten(A, 1) <= sqrt(rank(A)) * norm(A))
axiom("trace_le_nuclear", abs(trace(A)) <= schatten(A, 1))
axiom("nuclear_triangle", schatten(plus(A, B), 1) <= schatten(A, 1) + schatten(B, 1))
axiom("nuclear_matmul", schatten(matmul(A, B), 1) <= norm(A) * norm(B))
axiom("nuclear_matmul_left", schatten(matmul(A, B), 1) <= spectral_norm(A) * schatten(B, 1))
axiom("nuclear_matmul_right", schatten(matmul(A, B), 1) <= schatten(A, 1) * spectral_norm(B))

semidefinite = node("semidefinite", A)
axiom("semidefinite_symmetric", semidefinite, eq(transpose(A), A))
axiom("semidefinite_form", semidefinite, zero <= inner(x, matvec(A, x)))
axiom(
    "semidefinite_intro", eq(transpose(A), A), forall([x], [], zero <= inner(x, matvec(A, x))), semidefinite
)
axiom("semidefinite_trace", semidefinite, eq(schatten(A, 1), trace(A)))
