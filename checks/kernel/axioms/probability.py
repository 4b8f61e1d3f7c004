"""Expectations. Coq proves these for laws with finitely many outcomes.

A law belongs here only if it also holds on every probability space when its expectations are finite.
"""

from specbound.checks.kernel.axioms.table import a, axiom, b, k, limits, ne, zero
from specbound.theory.logic.objects import finite, indicator, inner, matvec, norm, over, total
from specbound.theory.logic.sorts import ANY, FORMULA, MATRIX, OTHER, REAL, THIRD, VECTOR, law_of, set_of
from specbound.theory.logic.terms import (
    Family,
    Product,
    Sum,
    Term,
    TermLike,
    eq,
    exp,
    forall,
    function,
    integer,
    log,
    node,
    sqrt,
    var,
    variables,
)

P, w = var("P", law_of(ANY)), var("w", ANY)
c, i, j = variables("c i j")
f, g = Family("f", ANY, REAL), Family("g", ANY, REAL)


def mean(body: TermLike) -> Term:
    return over("expectation", P, w, body)


def surely(formula: Term) -> Term:
    return forall([w], [], formula)


mean_f, mean_g = mean(f[w]), mean(g[w])
axiom("expectation_congruence", surely(eq(f[w], g[w])), eq(mean_f, mean_g))
axiom("expectation_constant", eq(mean(c), c))
axiom("expectation_add", eq(mean(f[w] + g[w]), mean_f + mean_g))
axiom("expectation_scale", eq(mean(c * f[w]), c * mean_f))
axiom("expectation_le", surely(f[w] <= g[w]), mean_f <= mean_g)
axiom("expectation_lt", surely(f[w] < g[w]), mean_f < mean_g)
axiom("expectation_cauchy_schwarz", mean(f[w] * g[w]) ** 2 <= mean(f[w] ** 2) * mean(g[w] ** 2))
centred = exp(c * (f[w] - mean_f))
between = (surely(a <= f[w]), surely(f[w] <= b))
axiom("hoeffding_lemma", *between, mean(centred) <= exp(c**2 * (b - a) ** 2 / 8))

# Jensen's inequality for the usual functions, and Hölder's
nonnegative, positive = surely(zero <= f[w]), surely(zero < f[w])
axiom("jensen_abs", abs(mean_f) <= mean(abs(f[w])))
axiom("jensen_exp", exp(mean_f) <= mean(exp(f[w])))
axiom("jensen_log", positive, mean(log(f[w])) <= log(mean_f))
axiom("jensen_entropy", positive, mean_f * log(mean_f) <= mean(f[w] * log(f[w])))
axiom("jensen_inverse", positive, 1 / mean_f <= mean(1 / f[w]))
axiom("jensen_sqrt", nonnegative, mean(sqrt(f[w])) <= sqrt(mean_f))
axiom("jensen_power", nonnegative, c >= 1, mean_f**c <= mean(f[w] ** c))
axiom("jensen_root", nonnegative, zero < c, c <= 1, mean(f[w] ** c) <= mean_f**c)
moments = mean(abs(f[w]) ** a) ** (1 / a) * mean(abs(g[w]) ** b) ** (1 / b)
axiom("expectation_holder", a > 1, b > 1, eq(1 / a + 1 / b, 1), mean(abs(f[w] * g[w])) <= moments)

p = Family("p", ANY, FORMULA)
axiom("probability_definition", eq(over("probability", P, w, p[w]), mean(indicator(p[w]))))
axiom("variance_definition", eq(over("variance", P, w, f[w]), mean(f[w] ** 2) - mean_f**2))
covariance = node("covariance", P, function(w, f[w]), function(w, g[w]))
axiom("covariance_definition", eq(covariance, mean(f[w] * g[w]) - mean_f * mean_g))

for sort in (VECTOR, MATRIX):
    u, v, z = Family("f", ANY, sort), Family("g", ANY, sort), var("z", sort)
    axiom(f"{sort}_inner_expectation", eq(inner(mean(u[w]), z), mean(inner(u[w], z))))
    axiom(f"{sort}_expectation_congruence", surely(eq(u[w], v[w])), eq(mean(u[w]), mean(v[w])))
    for op in ("norm", "norm_1", "norm_inf") if sort == VECTOR else ("norm", "spectral_norm"):
        axiom(f"jensen_{sort}_{op}", node(op, mean(u[w])) <= mean(node(op, u[w])))
A, u = var("A", MATRIX), Family("f", ANY, VECTOR)
axiom("expectation_matvec", eq(mean(matvec(A, u[w])), matvec(A, mean(u[w]))))

# Exchanging an expectation with a sum, or with another one
indexed, paired = Family("f", REAL, ANY, REAL), Family("f", OTHER, ANY, REAL)
Q, S, y = var("Q", law_of(OTHER)), var("S", set_of(OTHER)), var("y", OTHER)
axiom("expectation_sum", eq(mean(Sum(indexed[k, w], k, a, b)), Sum(mean(indexed[k, w]), k, a, b)))
for name, op, domain, needs in (("swap", "expectation", Q, []), ("set_sum", "set_sum", S, [finite(S)])):
    exchanged = eq(mean(over(op, domain, y, paired[y, w])), over(op, domain, y, mean(paired[y, w])))
    axiom(f"expectation_{name}", *needs, exchanged)

# Independence
X, Y = Family("X", ANY, OTHER), Family("Y", ANY, THIRD)
of_X, of_Y = Family("f", OTHER, REAL)[X[w]], Family("g", THIRD, REAL)[Y[w]]
independent = node("independent", P, function(w, X[w]), function(w, Y[w]))
axiom("independent_product", independent, eq(mean(of_X * of_Y), mean(of_X) * mean(of_Y)))
U, V = Family("f", OTHER, VECTOR)[X[w]], Family("g", THIRD, VECTOR)[Y[w]]
axiom("independent_inner", independent, eq(mean(inner(U, V)), inner(mean(U), mean(V))))

Z = Family("X", REAL, ANY, OTHER)
of_Z = Family("f", REAL, OTHER, REAL)[k, Z[k, w]]
family = (node("independent_family", P, function(k, function(w, Z[k, w])), a, b), *limits)
pair = node("independent", P, function(w, Z[i, w]), function(w, Z[j, w]))
indices = (integer(i), a <= i, i <= b, integer(j), a <= j, j <= b)
axiom("independent_pair", *family, *indices, ne(i, j), pair)
axiom("independent_family_product", *family, eq(mean(Product(of_Z, k, a, b)), Product(mean(of_Z), k, a, b)))
as_product = Product(mean(exp(of_Z)), k, a, b)
axiom("independent_family_exp", *family, eq(mean(exp(Sum(of_Z, k, a, b))), as_product))
for sort in (REAL, VECTOR):
    part = Family("f", REAL, OTHER, sort)[k, Z[k, w]]
    bias, spread = norm(total(mean(part), k, a, b)) ** 2, mean(norm(part) ** 2) - norm(mean(part)) ** 2
    energy = eq(mean(norm(total(part, k, a, b)) ** 2), bias + Sum(spread, k, a, b))
    axiom(f"independent_family_{sort}_square", *family, energy)

# A double sum whose terms off the diagonal vanish, as those of centred independent values do
square = Family("f")
off_diagonal = forall([i, j], [*indices, ne(i, j)], eq(square[i, j], 0))
double_sum = Sum(Sum(square[i, j], j, a, b), i, a, b)
axiom("sum_diagonal", *limits, off_diagonal, eq(double_sum, Sum(square[k, k], k, a, b)))
