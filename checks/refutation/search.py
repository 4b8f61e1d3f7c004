"""Counterexamples to a problem, and points of its region."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from itertools import count, cycle
from random import Random
from typing import Literal

from flint import ctx

from specbound.checks.refutation.asymptotics.limits import PARAMETER
from specbound.checks.refutation.families import Instance, instances
from specbound.checks.refutation.paths import PathSearch
from specbound.checks.refutation.points import PointSearch, draw_step
from specbound.checks.refutation.region import Recipe, Region
from specbound.checks.refutation.screen import PRECISION, Budget
from specbound.checks.refutation.witnesses import Witness, at, confirmed, decimal, step_number, written
from specbound.numerics.terms.rigorous import Undecided, Undefined, balls, enclose, to_ball
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import (
    COMPARISONS,
    Term,
    as_term,
    eq,
    floor,
    fresh_name,
    integer,
    subterms,
    var,
)

_GLANCE_SECONDS = 0.005
_QUICK_SECONDS = 0.05
_DEEP_SECONDS = 1.5
_POINT_SECONDS = 0.3
_LATER = "#later"


@dataclass(frozen=True)
class Counterexample:
    """A confirmed point, a pair of points for a monotonicity, a path for a `<~`, or some objects.

    `witness` is ready for JSON. `values` holds the numbers of a point or a path as terms; of a pair, the
    first point.
    """

    kind: Literal["point", "pair", "path", "objects"]
    witness: dict[str, str | list[str]]
    explanation: str
    values: Witness = field(repr=False)


def refute(problem: Problem, deadline: float, quick: bool = False) -> Counterexample | None:
    """A counterexample, or None, which says nothing about the claim. `deadline` is a `time.monotonic()`."""
    if not all(map(is_scalar, (problem.claim, *problem.assume))):
        import_module("specbound.checks.refutation.objects")  # Before the budget starts to run.
    elif quick:
        return _refute_numbers(problem, Budget(deadline, _QUICK_SECONDS), 0, hasty=False)
    return refute_within(
        problem, Budget(deadline, _QUICK_SECONDS if quick else _DEEP_SECONDS), int(not quick)
    )


def refute_at_a_glance(problem: Problem, deadline: float) -> Counterexample | None:
    """Tries a few plain points, for a small part of the time that even a short proof takes."""
    formulas = (problem.claim, *problem.assume)
    if not all(map(is_scalar, formulas)) or any(arity for _, arity in problem.free):
        return None
    random, budget = Random(0), Budget(deadline, _GLANCE_SECONDS)
    with ctx.workprec(PRECISION):
        for case in instances(problem):
            for goal in _goals(case.problem):
                witness = _search(goal, random, budget, 0, hasty=False).glance()
                if witness is not None:
                    return _described(case, goal.claim, witness, Budget(deadline, 0.3).wall_end)
                if budget.is_spent:
                    return None
    return None


def refute_within(
    problem: Problem, budget: Budget, seed: int = 0, hasty: bool = False
) -> Counterexample | None:
    """With `hasty`, no time goes into making a witness of numbers simple."""
    if is_about_numbers(problem):
        return _refute_numbers(problem, budget, seed, hasty)
    from specbound.checks.refutation import objects

    near, apart = _separated(problem)
    if apart and is_about_numbers(near):
        found = _refute_numbers(near, budget, seed, hasty)
        rest = None if found is None else find_point(Problem(eq(0, 0), apart), budget.deadline)
        return None if found is None or rest is None else replace(found, witness={**found.witness, **rest})
    described = objects.find_counterexample(problem, budget, seed)
    return None if described is None else Counterexample("objects", {**described[0]}, described[1], {})


def is_about_numbers(problem: Problem) -> bool:
    """Whether it has no objects, and its families can be written out as variables."""
    return all(map(is_scalar, (problem.claim, *problem.assume))) and bool(instances(problem))


def _separated(problem: Problem) -> tuple[Problem, tuple[Term, ...]]:
    """The problem with the assumptions that are linked to its claim by shared names, and the others."""
    names, apart = {name for name, _ in problem.claim.free}, problem.assume
    while linked := [each for each in apart if any(name in names for name, _ in each.free)]:
        names |= {name for each in linked for name, _ in each.free}
        apart = tuple(each for each in apart if each not in linked)
    return replace(problem, assume=tuple(each for each in problem.assume if each not in apart)), apart


def _refute_numbers(problem: Problem, budget: Budget, seed: int, hasty: bool) -> Counterexample | None:
    random = Random(seed)
    with ctx.workprec(PRECISION):
        goals = [(case, goal) for case in instances(problem) for goal in _goals(case.problem)]
        for turn in count():
            for position, (case, goal) in enumerate(goals):
                share = budget.share(1 / (len(goals) - position))
                witness = _search(goal, random, share, turn, hasty).run(turn)
                if witness is not None:
                    return _described(case, goal.claim, witness, Budget(budget.deadline, 0.3).wall_end)
                if budget.is_spent:
                    return None
            if not any(goal.free for _, goal in goals):
                break
    return None


def _goals(problem: Problem) -> Iterator[Problem]:
    """Comparisons and `<~`s, a counterexample to any of which is one to the problem."""
    claim, assume = problem.claim, (*problem.assume, *_integer_limits(problem))
    if claim.op in ("increasing", "decreasing"):
        value, x = claim.args
        later = {x.name: var(_LATER)}
        moved = [at(formula, later) for formula in assume if x.symbol in formula.free]
        comparison = value <= at(value, later) if claim.op == "increasing" else value >= at(value, later)
        yield Problem(comparison, (*assume, *moved, x < var(_LATER)))
    elif claim.op == "integer":
        yield Problem(eq(claim.args[0], floor(claim.args[0])), assume)
    else:
        links = claim.args if claim.op == "chain" else (claim,)
        for link in (link for link in links if link.op in (*COMPARISONS, "lesssim")):
            # A side equals itself wherever it is defined, and the whole chain has to be.
            others = dict.fromkeys(side for other in links for side in other.args if side not in link.args)
            yield Problem(link, (*assume, *[eq(side, side) for side in others]), problem.constants)


def _integer_limits(problem: Problem) -> list[Term]:
    """A sum up to N is defined at integers only, so look there even if N is not assumed to be one."""
    counting = ("sum", "product", "series", "factorial", "binomial")
    parts = [part for part in subterms(problem.claim) if part.op in counting]
    limits = [limit for part in parts for limit in part.args if limit.op != "lambda"]
    plain = [limit for limit in limits if all(p.op not in ("floor", "ceil") for p in subterms(limit))]
    symbols = {symbol for limit in plain for symbol in limit.free} & problem.claim.free
    return [integer(var(name)) for name, _ in sorted(symbols)]


def _search(
    goal: Problem, random: Random, budget: Budget, turn: int, hasty: bool
) -> PointSearch | PathSearch:
    region = Region(goal.assume, goal.claim.args, random, goal.constants, wide=turn % 3 == 1)
    if goal.claim.op == "lesssim":
        return PathSearch(region, goal, budget, hasty)
    unit = as_term(1)
    if _LATER in region.names:
        # A difference quotient, or else the search would only bring the two points together.
        earlier, later = goal.assume[-1].args
        unit = (later - earlier) / (abs(later) + abs(earlier))
    return PointSearch(region, goal.claim, unit, budget, hasty)


def _described(case: Instance, link: Term, found: Witness, deadline: float) -> Counterexample:
    values = dict(sorted({**case.fixed, **found}.items()))
    if any(value.free for value in values.values()):
        t = fresh_name("u" if "t" in values else "t", [(name, 0) for name in values])
        values = {name: at(value, {PARAMETER.name: var(t)}) for name, value in values.items()}
        reason = f"as the integer {t} grows, the left side exceeds every multiple of the right side"
        return Counterexample(
            "path", {name: written(value) for name, value in values.items()}, reason, values
        )
    left, right, remark = _compared([at(side, found) for side in link.args], deadline)
    later = values.pop(_LATER, None)
    witness: dict[str, str | list[str]] = {name: written(value) for name, value in values.items()}
    if later is None:
        return Counterexample(
            "point", witness, f"the left side is {left} and the right side is {right}{remark}", values
        )
    moving = case.problem.claim.args[1].name
    witness[moving] = [written(values[moving]), written(later)]
    return Counterexample("pair", witness, f"the value goes from {left} to {right}{remark}", values)


def _compared(sides: list[Term], deadline: float) -> tuple[str, str, str]:
    """Both sides to a few digits, and a remark if those do not tell them apart."""
    texts = ["too costly to show"] * 2
    for precision in (64, 128, 512, 4096):
        with suppress(Undecided, Undefined), ctx.workprec(precision):
            left, right = (enclose(side, {}, precision, deadline) for side in sides)
            gap = to_ball(balls.subtract(left, right))
            texts = [decimal(to_ball(value), 4) for value in (left, right)]
            if gap.is_zero() or gap.rel_accuracy_bits() > 1:
                close = texts[0] == texts[1] and not gap.is_zero()
                return texts[0], texts[1], f", a difference of {decimal(abs(gap), 2)}" * close
    return texts[0], texts[1], ""


def sample_region(problem: Problem, subject: list[Term], budget: Budget) -> Iterator[tuple[Region, Recipe]]:
    """Recipes that seem to satisfy the assumptions, plain ones first. Needs Arb at `PRECISION`."""
    random = Random(0)
    for spread in cycle((0, 2, 0, 8)):
        region = Region(problem.assume, subject, random)
        for _ in range(60 if region.axes else 1):
            drawn = region.sample(partial(draw_step, region, spread), step_number(region))
            if drawn is not None:
                yield region, drawn[0]
            if budget.is_spent or not region.axes:
                return


def find_point(problem: Problem, deadline: float) -> dict[str, str] | None:
    """A point at which every assumption certainly holds, or None if none was found."""
    if not is_about_numbers(Problem(eq(0, 0), problem.assume)):
        from specbound.checks.refutation import objects

        return objects.find_model(problem.assume, Budget(deadline, _POINT_SECONDS))
    budget = Budget(deadline, _POINT_SECONDS)
    with ctx.workprec(PRECISION):
        cases = instances(Problem(eq(0, 0), problem.assume))
        for position, case in enumerate(cases):
            for region, recipe in sample_region(case.problem, [], budget.share(1 / (len(cases) - position))):
                point = confirmed(region, recipe, [], deadline)
                if point is not None:
                    return {name: written(value) for name, value in (case.fixed | point).items()}
    return None
