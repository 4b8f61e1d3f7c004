"""Replacing part of a goal by a bound on it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import gcd, lcm

from specbound.checks.tactics.algebra import atom_facts, hypotheses, lemmas, linear, normal_form, ring, signs
from specbound.checks.tactics.algebra.sampling import SamplePoints
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.arrays import np
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.polynomials import ZERO, Atom, Poly, power, raised, single, times, total
from specbound.checks.tactics.core.readable import readable
from specbound.checks.tactics.moves import cases
from specbound.theory.logic.terms import log, node
from specbound.theory.syntax.printing import show

_MAX_DEGREE = 12
_MAX_PAIRS = 24


def quotient(ctx: Context, top: Poly, bottom: Poly) -> Poly | None:
    if bottom.value is None and not signs.nonzero(ctx, bottom):
        return None
    return (top * normal_form.normalize(ctx, 1 / bottom.term)).tidy if bottom else None


def limits(ctx: Context, atom: Atom) -> Iterator[tuple[int, Poly]]:
    """Known bounds on an atom: 1 and a lower bound, or -1 and an upper one."""
    signed, seen = signs.sign(ctx, atom.poly), set()
    derived = lemmas.for_atom(ctx, atom) if atom.kind == "log" else None
    for known in [
        *hypotheses.bounds(ctx),
        *(atom_facts.about(ctx, atom) or ()),
        *(derived or ()),
        *(signed[1:] if signed else ()),
    ]:
        parts = known.poly.linear_in(atom)
        direction = signs.strict_sign(ctx, parts[0]) if parts else 0
        limit = quotient(ctx, -parts[1], parts[0]) if parts and direction else None
        if limit is not None and (direction, limit) not in seen:
            seen.add((direction, limit))
            yield direction, limit
            yield from [(-direction, limit)] if known.relation == "eq" else ()


def _dominant_terms(goal: Goal, atom: Atom) -> Iterator[tuple[int, Poly]]:
    """A positive sum under a logarithm or a root exceeds each term, and maybe not a multiple of it."""
    if atom.kind not in ("log", "base") or not 1 < len(atom.args[0]) <= 4:
        return
    inner = atom.args[0]
    for monomial, coefficient in inner if all(c > 0 for _, c in inner) else ():
        term = single(monomial, coefficient)
        ratio = largest_ratio(goal.samples, inner, term)
        for direction, limit in [(1, term), *([(-1, term * round_above(ratio))] if 0 < ratio < 50 else [])]:
            if signs.bound(goal.ctx, term, True):
                yield (
                    direction,
                    limit if atom.kind == "base" else normal_form.normalize(goal.ctx, log(limit.term)),
                )


def _substituted(
    goal: Goal, root: Poly, degrees: dict[int, Poly], direction: int, limit: Poly
) -> Iterator[Reduction]:
    """`P(root) = P(limit) + (root - limit) * slope`, where the slope is a divided difference."""
    at_limit = total(coefficient * limit**degree for degree, coefficient in degrees.items()).tidy
    slope = total(
        c * root**i * limit ** (degree - 1 - i) for degree, c in degrees.items() for i in range(degree)
    )

    note = f"since {show(readable(node('le', 0, ((root - limit) * direction).term)))}"

    def finish(first: PolyBound, second: PolyBound, rest: PolyBound) -> PolyBound:
        return ring.derived(goal.ctx, goal.poly, [(1, [first, second]), (1, [rest])])

    for strict_step in (False, True) if goal.strict else (False,):
        steps = [goal.like((part * direction).tidy, strict_step) for part in (root - limit, slope)]
        rest = goal.like(at_limit, goal.strict and not strict_step)
        yield Reduction([*steps, rest], finish, note)


def substitute_bound(goal: Goal) -> Iterator[Reduction]:
    for atom in reversed(goal.poly.atoms):
        powers = goal.poly.by_power(atom)
        if min(powers) < 0 or not atom.term.free:
            continue
        denominator = lcm(*[exponent.denominator for exponent in powers])
        unit = Fraction(gcd(*[int(exponent * denominator) for exponent in powers]), denominator)
        unit = Fraction(1) if denominator == 1 else unit
        if max(powers) / unit > _MAX_DEGREE:
            continue
        degrees = {int(exponent / unit): coefficient for exponent, coefficient in powers.items()}
        for direction, limit in [*limits(goal.ctx, atom), *_dominant_terms(goal, atom)]:
            if unit != 1:
                if not signs.bound(goal.ctx, limit, False):
                    continue
                limit = normal_form.normalize(goal.ctx, limit.term**unit)
            if len(limit) ** max(degrees) <= 200:
                yield from _substituted(goal, power(atom, unit), degrees, direction, limit)


def _steps_back(ctx: Context, member: Atom) -> list[PolyBound]:
    """The instances of a recurrence that lead from this member to one of which a hypothesis speaks."""
    if member.kind != "sym" or not ctx.universals:
        return []
    given = {atom for known in hypotheses.bounds(ctx) for atom in known.poly.atoms}
    neighbours = {atom for atom in given if atom.kind == "sym" and atom.term.symbol == member.term.symbol}
    facts = atom_facts.about(ctx, member) if neighbours and member not in neighbours else None
    return [known for known in facts or () if not neighbours.isdisjoint(known.poly.atoms)]


def eliminate_unknown(goal: Goal) -> Iterator[Reduction]:
    """Replace a sum, a factorial or a member of a family by the bound that a hypothesis puts on it."""
    ctx = goal.ctx
    for atom in () if ctx.effort.frugal else reversed(goal.poly.atoms):
        parts = (
            goal.poly.linear_in(atom)
            if atom.args and (not atom.is_explicit or (atom.body and ctx.cuts))
            else None
        )
        rising = signs.sign(ctx, parts[0]) if parts else None
        if not parts or not rising:
            continue
        for known in [*reversed(hypotheses.bounds(ctx)), *_steps_back(ctx, atom)]:
            own = known.poly.linear_in(atom) if len(known.poly) > 1 else None
            direction = signs.strict_sign(ctx, own[0]) if own else 0
            if own and direction and (known.relation == "eq" or direction == rising[0]):
                yield less_hypothesis(goal, known, quotient(ctx, parts[0], own[0]) or ZERO)


def less_hypothesis(goal: Goal, known: PolyBound, multiplier: Poly) -> Reduction:
    ctx, rest = goal.ctx, (goal.poly - multiplier * known.poly).tidy
    numerator, content = rest.cleared
    rest = numerator.shifted(content)
    if known.relation == "eq":
        return Reduction(
            [goal.like(rest)],
            lambda bound: ring.derived(ctx, goal.poly, [(1, [bound])], [(multiplier, known)]),
            "use an equation",
        )

    def finish(weight: PolyBound, bound: PolyBound) -> PolyBound:
        return ring.derived(ctx, goal.poly, [(1, [weight, known]), (1, [bound])])

    keeps_strict = known.strict and signs.bound(ctx, multiplier, True) is not None
    subgoals = [goal.like(multiplier, keeps_strict), goal.like(rest, goal.strict and not keeps_strict)]
    return Reduction(subgoals, finish, "subtract a multiple of a hypothesis")


def _less_multiple(goal: Goal, known: PolyBound, multiplier: PolyBound) -> Reduction:
    def finish(rest: PolyBound) -> PolyBound:
        return ring.derived(goal.ctx, goal.poly, [(1, [multiplier, known]), (1, [rest])])

    rest = (goal.poly - multiplier.poly * known.poly).tidy
    return Reduction(
        [goal.like(rest, goal.strict and not known.strict)], finish, "subtract a multiple of a hypothesis"
    )


def subtract_hypothesis(goal: Goal) -> Iterator[Reduction]:
    """Guess a Lagrange multiplier from a term that the goal shares with a hypothesis."""
    seen = set()
    for known in hypotheses.bounds(goal.ctx):
        if known.relation == "eq" or len(known.poly.deep_atoms) < 3 or len(known.poly) * len(goal.poly) > 60:
            continue
        for (own, a), (other, b) in product(known.poly, goal.poly):
            ratio = times(other, raised(own, -1))
            if (
                a * b > 0
                and own
                and len(ratio) <= 1
                and all(e > 0 and atom.kind == "sym" for atom, e in ratio)
            ):
                signed = signs.monomial_sign(goal.ctx, ratio) if ratio else (1, ring.UNIT)
                for weight in (b / a, b / a / 2, b / a * 2) if signed and signed[0] > 0 else ():
                    if signed and (known.poly, ratio, weight) not in seen:
                        seen.add((known.poly, ratio, weight))
                        yield _less_multiple(
                            goal, known, ring.product_bound(goal.ctx, signed[1], weight=weight)
                        )


def round_above(value: float) -> Fraction:
    """A simple number that is not below a sampled maximum, and equal to it if that looks exact."""
    simple = Fraction(value).limit_denominator(12)
    if simple and abs(simple - value) <= 1e-7 * value:
        return simple
    if value < 0.2:
        return 1 / Fraction(int(1 / value))
    grain = 2 if value > 1 else 4
    return Fraction(int(np.ceil(value * grain)), grain)


def largest_ratio(samples: SamplePoints, top: Poly, bottom: Poly) -> float:
    with np.errstate(all="ignore"):
        (above, above_error), (below, below_error) = samples.estimate(top), samples.estimate(bottom)
        ratios = (above / below)[(below > 1e4 * below_error) & (above > 1e4 * above_error)]
    ratios = ratios[np.isfinite(ratios)]
    return float(ratios.max()) if ratios.size else 0.0


def dominate(goal: Goal) -> Iterator[Reduction]:
    """Guess how each negative term compares with each positive one, and prove the guesses that are used."""
    larger, smaller = lemmas.sides(goal.poly)
    if len(goal.poly) < 3 or len(larger) * len(smaller) > _MAX_PAIRS:
        return
    guesses: dict[PolyBound, Goal] = {}
    for top in map(single, smaller.terms):
        for bottom in map(single, larger.terms):
            ratio = largest_ratio(goal.samples, top, bottom)
            guess = goal.like(bottom * round_above(ratio) - top, False) if 1e-9 < ratio < 1e9 else None
            if guess and not guess.hopeless:
                guesses[cases.promise(guess)] = guess
    result = (
        linear.search(goal.ctx, goal.poly, goal.strict, linear.PRODUCTS, list(guesses)) if guesses else None
    )
    if result:
        used = [guesses[known] for known in dict.fromkeys(result[1]) if known in guesses]
        yield Reduction(used, lambda *_: result[0], "compare term by term")


def _as_sum(goal: Goal, part: Poly) -> Reduction:
    def finish(*bounds: PolyBound) -> PolyBound:
        return ring.derived(goal.ctx, goal.poly, [(1, [bound]) for bound in bounds])

    return Reduction([goal.like(part, False), goal.like(goal.poly - part)], finish, "drop a nonnegative part")


def drop_term(goal: Goal) -> Iterator[Reduction]:
    """Split off the terms with one atom, or one term."""
    if 2 < len(goal.poly) <= 10:
        for atom in goal.poly.atoms:
            without = goal.poly.by_power(atom).get(0, ZERO)
            yield from [_as_sum(goal, goal.poly - without)] if len(without) > 1 else ()
        yield from (_as_sum(goal, single(*item)) for item in goal.poly)
