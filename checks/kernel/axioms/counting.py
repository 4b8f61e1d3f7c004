"""Factorials, binomial coefficients and infinite series.

`binomial(n, k)` is 0 for `k > n`. A series is `summable` when its partial sums converge, and is their limit.
"""

from specbound.checks.kernel.axioms.table import axiom, zero
from specbound.theory.logic.terms import eq, integer, node, variables

k, n = variables("k n")

axiom("factorial_zero", eq(node("factorial", 0), 1))
axiom("factorial_step", integer(n), zero <= n, eq(node("factorial", n + 1), (n + 1) * node("factorial", n)))
axiom("binomial_beyond", integer(n), integer(k), zero <= n, n < k, eq(node("binomial", n, k), 0))
