"""Inner products and norms. A vector is a sequence, indexed from 1, that is zero from some index on.

`in_space(x, d)` says that `d` is a positive integer, and that `x` is zero beyond that index.
"""

from specbound.checks.kernel.axioms.table import a, at_each_index, axiom, b, k, limits, zero
from specbound.theory.logic.objects import (
    entry,
    in_space,
    inner,
    minus,
    norm,
    norm_1,
    norm_inf,
    norm_p,
    plus,
    scale,
    total,
    zero_of,
)
from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR
from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    eq,
    forall,
    function,
    integer,
    node,
    sqrt,
    variables,
)

c, d, i, p, q = variables("c d i p q")

axiom("abs_mul", eq(abs(c * d), abs(c) * abs(d)))
axiom("abs_triangle", abs(c + d) <= abs(c) + abs(d))
axiom("abs_square", eq(abs(c) ** 2, c**2))

for sort in (VECTOR, MATRIX):
    x, y, z = variables("x y z", sort)
    f, g = Family("f", REAL, sort), Family("g", REAL, sort)
    total_f = total(f[k], k, a, b)
    axiom(f"{sort}_extensionality", forall([z], [], eq(inner(x, z), inner(y, z))), eq(x, y))
    axiom(f"{sort}_inner_symmetric", eq(inner(x, y), inner(y, x)))
    axiom(f"{sort}_inner_zero", eq(inner(zero_of(sort), z), 0))
    axiom(f"{sort}_inner_plus", eq(inner(plus(x, y), z), inner(x, z) + inner(y, z)))
    axiom(f"{sort}_inner_minus", eq(inner(minus(x, y), z), inner(x, z) - inner(y, z)))
    axiom(f"{sort}_inner_scale", eq(inner(scale(c, x), z), c * inner(x, z)))
    axiom(f"{sort}_inner_total", eq(inner(total_f, z), Sum(inner(f[k], z), k, a, b)))
    axiom(
        f"{sort}_total_congruence", *limits, at_each_index(eq(f[k], g[k])), eq(total_f, total(g[k], k, a, b))
    )
    shifted = eq(total(f[k + 1], k, a, b), plus(total_f, minus(f[b + 1], f[a])))
    axiom(f"{sort}_total_shift", *limits, a <= b + 1, shifted)
    axiom(f"{sort}_norm_square", eq(inner(x, x), norm(x) ** 2))
    axiom(f"{sort}_norm_definite", norm(minus(x, y)) <= 0, eq(x, y))
    axiom(f"{sort}_cauchy_schwarz", abs(inner(x, y)) <= norm(x) * norm(y))


def norm_laws(name: str, op: str, sort: str, *index: Term) -> None:
    """What makes `op` a norm. A norm with an `index` is one only where that is at least 1."""
    x, y = variables("x y", sort)
    f, domain = Family("f", REAL, sort), [each >= 1 for each in index]

    def size(value: Term) -> Term:
        return node(op, value, *index)

    axiom(f"{name}_nonnegative", *domain, zero <= size(x))
    axiom(f"{name}_scale", *domain, eq(size(scale(c, x)), abs(c) * size(x)))
    axiom(f"{name}_triangle", *domain, size(plus(x, y)) <= size(x) + size(y))
    axiom(f"{name}_total", *domain, size(total(f[k], k, a, b)) <= Sum(size(f[k]), k, a, b))


norm_laws("vector_norm", "norm", VECTOR)
norm_laws("norm_1", "norm_1", VECTOR)
norm_laws("norm_inf", "norm_inf", VECTOR)
norm_laws("norm_p", "norm_p", VECTOR, p)

x, y = variables("x y", VECTOR)
f, h = Family("f", REAL, VECTOR), Family("h")
axiom("holder_1_inf", abs(inner(x, y)) <= norm_1(x) * norm_inf(y))
axiom("holder", p > 1, q > 1, eq(1 / p + 1 / q, 1), abs(inner(x, y)) <= norm_p(x, p) * norm_p(y, q))
axiom("norm_inf_le_norm", norm_inf(x) <= norm(x))
axiom("norm_le_norm_1", norm(x) <= norm_1(x))
axiom("norm_1_le_norm", in_space(x, d), norm_1(x) <= sqrt(d) * norm(x))
axiom("norm_le_norm_inf", in_space(x, d), norm(x) <= sqrt(d) * norm_inf(x))
axiom("norm_p_one", eq(norm_p(x, 1), norm_1(x)))
axiom("norm_p_two", eq(norm_p(x, 2), norm(x)))
axiom("norm_p_decreasing", p >= 1, p <= q, norm_p(x, q) <= norm_p(x, p))
axiom("norm_inf_le_norm_p", p >= 1, norm_inf(x) <= norm_p(x, p))
axiom("norm_p_le_norm_inf", p >= 1, in_space(x, d), norm_p(x, p) <= d ** (1 / p) * norm_inf(x))
axiom("norm_p_le_norm_p", p >= 1, p <= q, in_space(x, d), norm_p(x, p) <= d ** (1 / p - 1 / q) * norm_p(x, q))

# Coordinates
coordinate = (integer(i), i >= 1, i <= d)
built = node("vector_of", function(k, h[k]), d)
axiom("space_integer", in_space(x, d), integer(d))
axiom("space_positive", in_space(x, d), d >= 1)
axiom("space_plus", in_space(x, d), in_space(y, d), in_space(plus(x, y), d))
axiom("space_minus", in_space(x, d), in_space(y, d), in_space(minus(x, y), d))
axiom("space_scale", in_space(x, d), in_space(scale(c, x), d))
axiom(
    "space_total",
    integer(d),
    d >= 1,
    *limits,
    at_each_index(in_space(f[k], d)),
    in_space(total(f[k], k, a, b), d),
)
axiom("space_vector_of", integer(d), d >= 1, in_space(built, d))
axiom("entry_vector_of", integer(d), *coordinate, eq(entry(built, i), h[i]))
axiom("entry_zero", eq(entry(zero_of(VECTOR), i), 0))
axiom("entry_plus", eq(entry(plus(x, y), i), entry(x, i) + entry(y, i)))
axiom("entry_minus", eq(entry(minus(x, y), i), entry(x, i) - entry(y, i)))
axiom("entry_scale", eq(entry(scale(c, x), i), c * entry(x, i)))
axiom("entry_total", eq(entry(total(f[k], k, a, b), i), Sum(entry(f[k], i), k, a, b)))
axiom("entry_le_norm_inf", abs(entry(x, i)) <= norm_inf(x))
axiom("norm_inf_le", in_space(x, d), forall([i], coordinate, abs(entry(x, i)) <= c), norm_inf(x) <= c)
axiom("inner_coordinates", in_space(x, d), eq(inner(x, y), Sum(entry(x, k) * entry(y, k), k, 1, d)))
axiom("norm_1_coordinates", in_space(x, d), eq(norm_1(x), Sum(abs(entry(x, k)), k, 1, d)))
axiom(
    "norm_p_coordinates", p >= 1, in_space(x, d), eq(norm_p(x, p) ** p, Sum(abs(entry(x, k)) ** p, k, 1, d))
)
