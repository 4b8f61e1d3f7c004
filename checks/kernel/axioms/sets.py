"""Sets of any size, with suprema, finite sums and covering numbers over them.

`has_supremum(S, f)` says that `S` is not empty and that `f` is bounded above on it. `coverable(S, r, e)`
says that finitely many centres, in `S` or not, leave each member `x` a centre `y` with `r(x, y) <= e`.
"""

from specbound.checks.kernel.axioms.table import a, axiom, b, k, limits, zero
from specbound.theory.logic.objects import (
    cardinality,
    finite,
    in_space,
    indicator,
    member,
    minus,
    nonempty,
    norm,
    over,
)
from specbound.theory.logic.sorts import ANY, FORMULA, REAL, VECTOR, set_of
from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    eq,
    forall,
    function,
    integer,
    node,
    var,
    variables,
)

S, T = variables("S T", set_of(ANY))
x, y = variables("x y", ANY)
R, c, d, e = variables("R c d e")
f, g, p = Family("f", ANY, REAL), Family("g", ANY, REAL), Family("p", ANY, FORMULA)
q = var("q", FORMULA)


def on_members(formula: Term) -> Term:
    return forall([x], [member(x, S)], formula)


integers, some = node("range", a, b), over("exists", S, x, p[x])
axiom("such_that_intro", p[y], member(y, node("such_that", function(x, p[x]))))
axiom("such_that_elim", member(y, node("such_that", function(x, p[x]))), p[y])
axiom("range_intro", integer(k), a <= k, k <= b, member(k, integers))
axiom("range_integer", member(k, integers), integer(k))
axiom("range_above", member(k, integers), a <= k)
axiom("range_below", member(k, integers), k <= b)
axiom("range_finite", finite(integers))
axiom("nonempty_intro", member(y, S), nonempty(S))
axiom("nonempty_elim", nonempty(S), on_members(q), q)
axiom("exists_intro", member(y, S), p[y], some)
axiom("exists_elim", some, forall([x], [member(x, S), p[x]], q), q)

for op, order in (("supremum", "le"), ("infimum", "ge")):
    extreme, exists = over(op, S, x, f[x]), over(f"has_{op}", S, x, f[x])
    bounded, scaled = on_members(node(order, f[x], c)), on_members(node(order, d * f[x], c))
    axiom(f"{op}_bounds", exists, member(y, S), node(order, f[y], extreme))
    axiom(f"{op}_tight", nonempty(S), zero <= d, scaled, node(order, d * extreme, c))
    axiom(f"{op}_nonempty", exists, nonempty(S))
    axiom(f"{op}_of_bounded", nonempty(S), bounded, exists)
    axiom(f"{op}_of_finite", nonempty(S), finite(S), exists)
    attained = over("exists", S, y, eq(f[y], extreme))
    axiom(f"{op}_attained", nonempty(S), finite(S), attained)

sum_f, sum_g, h = over("set_sum", S, x, f[x]), over("set_sum", S, x, g[x]), Family("h")
axiom("set_sum_congruence", on_members(eq(f[x], g[x])), eq(sum_f, sum_g))
axiom("set_sum_add", eq(over("set_sum", S, x, f[x] + g[x]), sum_f + sum_g))
axiom("set_sum_scale", eq(over("set_sum", S, x, c * f[x]), c * sum_f))
axiom("set_sum_constant", eq(over("set_sum", S, x, c), cardinality(S) * c))
axiom("set_sum_le", on_members(f[x] <= g[x]), sum_f <= sum_g)
axiom("set_sum_term_le", finite(S), member(y, S), on_members(zero <= f[x]), f[y] <= sum_f)
axiom("set_sum_range", *limits, eq(over("set_sum", integers, k, h[k]), Sum(h[k], k, a, b)))
axiom("indicator_exists", finite(S), indicator(some) <= over("set_sum", S, x, indicator(p[x])))
axiom("cardinality_integer", integer(cardinality(S)))
axiom("cardinality_nonnegative", zero <= cardinality(S))
axiom("cardinality_positive", finite(S), nonempty(S), cardinality(S) >= 1)
axiom("cardinality_le", finite(T), on_members(member(x, T)), cardinality(S) <= cardinality(T))

r, s = Family("r", ANY, ANY, REAL), Family("s", ANY, ANY, REAL)
cover, other = (S, function(x, function(y, r[x, y])), e), (T, function(x, function(y, s[x, y])), d)
count = node("covering_number", *cover)
finer = (
    node("coverable", *other),
    on_members(member(x, T)),
    forall([x, y], [member(x, S), s[x, y] <= d], r[x, y] <= e),
)
axiom("covering_integer", integer(count))
axiom("covering_nonnegative", zero <= count)
axiom("covering_positive", node("coverable", *cover), nonempty(S), count >= 1)
axiom("covering_le", *finer, count <= node("covering_number", *other))
axiom("covering_le_cardinality", finite(S), on_members(r[x, x] <= e), count <= cardinality(S))

V, (u, v) = var("S", set_of(VECTOR)), variables("x y", VECTOR)
in_ball = [forall([u], [member(u, V)], each) for each in (in_space(u, d), norm(u) <= R)]
euclidean = node("covering_number", V, function(u, function(v, norm(minus(u, v)))), e)
axiom("covering_volume", zero < e, zero <= R, *in_ball, euclidean <= (1 + 2 * R / e) ** d)
