"""Convex, Lipschitz and smooth functions of a number or a vector.

A `differentiable` function has, at each point, a vector whose inner products are its derivatives along
lines. That vector is the `gradient`. A `smooth` function is differentiable, with a Lipschitz gradient.
"""

from specbound.checks.kernel.axioms.table import a, at_each_index, axiom, b, k, limits, zero
from specbound.theory.logic.objects import in_space, inner, minus, norm, over, plus, scale, total, zero_of
from specbound.theory.logic.sorts import ANY, REAL, VECTOR, law_of
from specbound.theory.logic.terms import Family, Sum, eq, forall, function, node, var, variables

L, d, m, t = variables("L d m t")
P, w, weight = var("P", law_of(ANY)), var("w", ANY), Family("t")
weights = (*limits, at_each_index(zero <= weight[k]), eq(Sum(weight[k], k, a, b), 1))

for sort in (REAL, VECTOR):
    x, y, z = variables("x y z", sort)
    f, points, X = Family("f", sort, REAL), Family("x", REAL, sort), Family("X", ANY, sort)
    whole = function(z, f[z])
    at_x, at_y = node("gradient", whole, x), node("gradient", whole, y)
    differentiable, smooth = node("differentiable", whole), node("smooth", whole, L)
    tangent, gap = f[x] + inner(at_x, minus(y, x)), norm(minus(y, x)) ** 2
    mixed, chord = f[plus(scale(t, x), scale(1 - t, y))], t * f[x] + (1 - t) * f[y]
    average = f[total(scale(weight[k], points[k]), k, a, b)]

    for shape, order in (("convex", "le"), ("concave", "ge")):
        name, curved = f"{sort}_{shape}", node(shape, whole)
        below_chord = node(order, mixed, chord)
        axiom(f"{name}_chord", curved, zero <= t, t <= 1, below_chord)
        axiom(f"{name}_intro", forall([x, y, t], [zero <= t, t <= 1], below_chord), curved)
        axiom(f"{name}_tangent", curved, differentiable, node(order, tangent, f[y]))
        axiom(f"{name}_sum", curved, *weights, node(order, average, Sum(weight[k] * f[points[k]], k, a, b)))
        jensen = node(order, f[over("expectation", P, w, X[w])], over("expectation", P, w, f[X[w]]))
        axiom(f"{name}_jensen", curved, jensen)

    convex, strongly = node("convex", whole), node("strongly_convex", whole, m)
    axiom(
        f"{sort}_strongly_convex_chord",
        strongly,
        zero <= t,
        t <= 1,
        mixed <= chord - m / 2 * t * (1 - t) * gap,
    )
    axiom(f"{sort}_strongly_convex_tangent", strongly, differentiable, tangent + m / 2 * gap <= f[y])
    axiom(f"{sort}_strongly_convex_convex", strongly, zero <= m, convex)
    axiom(f"{sort}_smooth_differentiable", smooth, differentiable)
    axiom(f"{sort}_smooth_nonnegative", smooth, zero <= L)
    axiom(f"{sort}_smooth_gradient", smooth, norm(minus(at_x, at_y)) <= L * norm(minus(x, y)))
    axiom(f"{sort}_smooth_tangent", smooth, abs(f[y] - tangent) <= L / 2 * gap)
    axiom(f"{sort}_smooth_convex", smooth, convex, norm(minus(at_x, at_y)) ** 2 <= 2 * L * (f[y] - tangent))
    axiom(
        f"{sort}_gradient_at_minimum", differentiable, forall([y], [], f[x] <= f[y]), eq(at_x, zero_of(sort))
    )
    axiom(f"{sort}_lipschitz_gradient", node("lipschitz", whole, L), differentiable, norm(at_x) <= L)

    if sort == VECTOR:
        inside = (in_space(x, d), in_space(at_x, d), forall([y], [in_space(y, d)], f[x] <= f[y]))
        axiom("gradient_at_minimum_in_space", differentiable, *inside, eq(at_x, zero_of(sort)))

    for target in (REAL, VECTOR):
        g, name = Family("f", sort, target), f"{sort}_{target}_lipschitz"
        lipschitz = node("lipschitz", function(z, g[z]), L)
        contracts = norm(minus(g[x], g[y])) <= L * norm(minus(x, y))
        axiom(name, lipschitz, contracts)
        axiom(f"{name}_intro", forall([x, y], [], contracts), lipschitz)
        axiom(f"{name}_nonnegative", lipschitz, zero <= L)
