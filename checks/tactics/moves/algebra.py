"""Factoring, completing a square, and rounding."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import lcm

from specbound.checks.kernel.expansion import MAX_EXPONENT
from specbound.checks.tactics.algebra import hypotheses, integers, linear, normal_form, ring, signs
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.core.library import by_lemma
from specbound.checks.tactics.core.polynomials import ZERO, Atom, Monomial, Poly, Scalar, constant, power
from specbound.checks.tactics.moves import cases
from specbound.theory.logic.terms import eq, node


def _product(
    goal: Goal, weight: Scalar, known: list[PolyBound], unknown: list[Poly], decisive: bool
) -> Reduction:
    def finish(*bounds: PolyBound) -> PolyBound:
        return ring.derived(goal.ctx, goal.poly, [(weight, [*known, *bounds])])

    return Reduction([goal.like(part) for part in unknown], finish, decisive=decisive)


def factor(goal: Goal) -> Iterator[Reduction]:
    """Clear denominators, and find the sign of each factor."""
    ctx, (scale, content, sums) = goal.ctx, goal.poly.factors
    parts = [*[(power(atom, exponent), 1) for atom, exponent in content], *sums]
    if not scale or (len(parts) == 1 and parts[0][1] == 1 and abs(scale) == 1):
        return
    # The product of many factors, as `x^150 - 1` has, is beyond the powers that the kernel expands.
    if len(sums) > 2 and any(
        exponent > MAX_EXPONENT for monomial in goal.poly.terms for _, exponent in monomial
    ):
        return
    known, unknown, direction = [], [], 1 if scale > 0 else -1
    for part, multiplicity in parts:
        known += [signs.square(ctx, part)] * (multiplicity // 2)
        signed = signs.sign(ctx, part) if multiplicity % 2 else None
        if signed and (signed[1].strict or not goal.strict):
            known.append(signed[1])
            direction *= signed[0]
        elif multiplicity % 2:
            unknown.append(part)
    guesses = [goal.samples.direction(part) for part in unknown[:-1]]
    if 0 in guesses:
        part = unknown[guesses.index(0)]
        # The sign of a divisor says more to the other moves than that of its reciprocal.
        is_reciprocal = len(part) == 1 and part.lead[0][0][1] < 0
        yield cases.on(goal, (part.atoms[0].poly if is_reciprocal else part).term <= 0)
        return
    for guess in guesses:
        direction *= guess
    if unknown:
        oriented = [part * sign for part, sign in zip(unknown, [*guesses, direction], strict=True)]
        yield _product(goal, abs(scale), known, oriented, len(unknown) == 1 and all(b.strict for b in known))
    elif direction > 0:
        yield _product(goal, abs(scale), known, [], False)


def _combination(goal: Goal, level: int) -> Iterator[Reduction]:
    # An outline's goal has been through this already, before any samples were drawn.
    if goal.ctx.unfolds_at_once and (result := linear.combination(goal.ctx, goal.poly, goal.strict, level)):
        yield Reduction([], lambda: result, "a combination of the hypotheses")


def linear_arithmetic(goal: Goal) -> Iterator[Reduction]:
    return _combination(goal, linear.PRODUCTS)


def wide_linear_arithmetic(goal: Goal) -> Iterator[Reduction]:
    """With the pairs, powers and logarithms of the hypotheses."""
    return _combination(goal, linear.WIDE)


def _each_nonnegative(goal: Goal, groups: dict[Monomial, Poly]) -> Iterator[Reduction]:
    signed = [signs.monomial_sign(goal.ctx, inner) if inner else (1, ring.UNIT) for inner in groups]
    known = [item for item in signed if item]
    if len(groups) < 2 or len(known) < len(groups):
        return

    def finish(*bounds: PolyBound) -> PolyBound:
        return ring.derived(
            goal.ctx, goal.poly, [(1, [a, b]) for (_, a), b in zip(known, bounds, strict=True)]
        )

    parts = [outer * direction for outer, (direction, _) in zip(groups.values(), known, strict=True)]
    for special in range(len(parts)) if goal.strict else [None]:
        yield Reduction(
            [goal.like(part, i == special) for i, part in enumerate(parts)],
            finish,
            "each coefficient is nonnegative",
        )


def collect(goal: Goal) -> Iterator[Reduction]:
    """Every coefficient is nonnegative, when the goal is read as a polynomial in some of its atoms."""
    if len(goal.poly) > 2:
        yield from _each_nonnegative(goal, goal.poly.grouped(lambda atom: atom.kind not in ("log", "sym")))
        yield from _each_nonnegative(goal, goal.poly.grouped(lambda atom: atom.kind != "log"))
        for chosen in goal.poly.atoms:
            yield from _each_nonnegative(goal, goal.poly.grouped(chosen.__eq__))


def _discriminant(goal: Goal, root: Poly, a: Poly, b: Poly, c: Poly) -> Reduction:
    def finish(leading: PolyBound, rest: PolyBound) -> PolyBound:
        square = signs.square(goal.ctx, (a * root * 2 + b).tidy)
        multiple = ring.derived(goal.ctx, (goal.poly * a * 4).tidy, [(1, [square]), (1, [rest])])
        return ring.divided(goal.ctx, goal.poly, ring.product_bound(goal.ctx, leading, weight=4), multiple)

    return Reduction([goal.like(a, True), goal.like((a * c * 4 - b * b).tidy)], finish, "complete the square")


def complete_square(goal: Goal) -> Iterator[Reduction]:
    for atom in goal.poly.atoms:
        powers = goal.poly.by_power(atom)
        top = max(powers)
        half = Fraction(top) / 2
        if half and half in powers and powers.keys() <= {0, half, top}:
            yield _discriminant(goal, power(atom, half), powers[top], powers[half], powers.get(0, ZERO))


def solve_equation(goal: Goal) -> Iterator[Reduction]:
    """Solve an assumed equation, such as `a*b*c == 1`, for a variable in which it is linear."""
    ctx = goal.ctx
    for known in () if ctx.effort.frugal else hypotheses.bounds(ctx):
        for atom in known.poly.atoms if known.relation == "eq" else ():
            parts = known.poly.linear_in(atom) if atom.kind == "sym" and not atom.args else None
            if not parts or atom.term in ctx.definitions or atom.term.symbol in parts[0].free | parts[1].free:
                continue
            if atom.term.symbol in goal.poly.free and signs.nonzero(ctx, parts[0]):
                inverse = normal_form.normalize(ctx, -1 / parts[0].term)
                value = (parts[1] * inverse).tidy.term
                rule = ring.conclude(ctx, eq(atom.term, value), equations=[(inverse.term, known.fact)])
                yield cases.given(
                    goal, hypotheses.extend(ctx, [rule], eagerly=True), f"solve for {atom.term.name}"
                )
                return


def _root_of(ctx: Context, equation: PolyBound, atom: Atom) -> Fact | None:
    powers, y = equation.poly.by_power(atom), atom.term
    if atom.kind != "sym" or powers.keys() != {0, 2} or not powers[2].value or y in ctx.definitions:
        return None
    weight = constant(1 / powers[2].value)
    square = (-powers[0] * weight).term
    nonnegative = y.symbol not in square.free and signs.compare(ctx, node("le", 0, y))
    if not nonnegative:
        return None
    same = ring.conclude(ctx, eq(y**2, square), equations=[(-weight.term, equation.fact)])
    return by_lemma("root-of-equation", nonnegative, same, x=square, y=y)


def solve_for_a_square(goal: Goal) -> Iterator[Reduction]:
    """`y == sqrt(f)` from `y^2 == f` and `y >= 0`, where the goal is not algebraic and f is not linear."""
    ctx, varying = goal.ctx, [atom for atom in goal.poly.atoms if atom.term.free]
    if ctx.effort.frugal or not any(atom.kind in ("exp", "log") for atom in varying):
        return
    for known in hypotheses.bounds(ctx):
        for atom in reversed(known.poly.atoms) if known.relation == "eq" else ():
            is_inner = any(other.args and atom.term.free <= other.term.free for other in varying)
            if atom in varying and not is_inner and (rule := _root_of(ctx, known, atom)):
                solved = cases.given(goal, hypotheses.extend(ctx, [rule]), f"solve for {atom.term.name}")
                yield replace(solved, decisive=True)
                return


def round_up(goal: Goal) -> Iterator[Reduction]:
    """A whole number above -1 is nonnegative."""
    scale = lcm(*[int(coefficient.q) for _, coefficient in goal.poly])
    whole = goal.poly * scale
    if goal.strict or not integers.whole(goal.ctx, whole.term):
        return

    def finish(above: PolyBound) -> PolyBound | None:
        fact = integers.strengthened(goal.ctx, above.fact)
        if fact is None:
            return None
        return ring.derived(goal.ctx, goal.poly, [(Fraction(1, scale), [ring.as_bound(goal.ctx, fact)])])

    yield Reduction([goal.like(whole + 1, True)], finish, "both sides are whole numbers")
