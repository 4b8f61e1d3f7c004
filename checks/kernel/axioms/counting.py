"""Factorials, binomial coefficients and infinite series.

`binomial(n, k)` is 0 for `k > n`. A series is `summable` when its partial sums converge, and is their limit.
"""

from specbound.checks.kernel.axioms.table import a, axiom, b, k, limits, zero
from specbound.theory.logic.terms import Family, Sum, Term, eq, forall, function, integer, node, variables

c, n, u, v = variables("c n u v")
f, g = Family("f"), Family("g")


def factorial(number: Term) -> Term:
    return node("factorial", number)


axiom("factorial_zero", eq(factorial(zero), 1))
axiom("factorial_step", integer(n), zero <= n, eq(factorial(n + 1), (n + 1) * factorial(n)))
axiom("binomial_beyond", integer(n), integer(k), zero <= n, n < k, eq(node("binomial", n, k), 0))
ways = node("binomial", n, k) * factorial(k) * factorial(n - k)
axiom("binomial_factorials", integer(n), integer(k), zero <= k, k <= n, eq(ways, factorial(n)))


def summable(body: Term, start: Term = a) -> Term:
    return node("summable", function(k, body), start)


def series(body: Term, start: Term = a) -> Term:
    return node("series", function(k, body), start)


def onwards(formula: Term) -> Term:
    return forall([k], [integer(k), a <= k], formula)


bounded_from_b = forall([n], [integer(n), b <= n], Sum(f[k], k, a, n) <= c)
both, mixture = (summable(f[k]), summable(g[k])), u * f[k] + v * g[k]
axiom("summable_bounded", *limits, onwards(zero <= f[k]), bounded_from_b, summable(f[k]))
axiom("summable_dominated", integer(a), summable(g[k]), onwards(abs(f[k]) <= g[k]), summable(f[k]))
axiom("summable_congruence", integer(a), summable(g[k]), onwards(eq(f[k], g[k])), summable(f[k]))
axiom("summable_start", *limits, summable(f[k]), summable(f[k], b))
axiom("summable_linear", integer(a), *both, summable(mixture))
axiom("series_linear", integer(a), *both, eq(series(mixture), u * series(f[k]) + v * series(g[k])))
axiom("series_bounded", *limits, summable(f[k]), bounded_from_b, series(f[k]) <= c)
head_and_tail = Sum(f[k], k, a, b) + series(f[k], b + 1)
axiom("series_split", *limits, a <= b + 1, summable(f[k]), eq(series(f[k]), head_and_tail))
