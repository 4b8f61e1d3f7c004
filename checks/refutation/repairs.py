"""Small changes that make a false claim true. A change is offered only once the kernel has proved it."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from flint import ctx

from specbound.checks.kernel import Ledger, Proof
from specbound.checks.refutation.points import Climber
from specbound.checks.refutation.region import Region
from specbound.checks.refutation.screen import PRECISION, Budget
from specbound.checks.refutation.search import Counterexample, is_about_numbers, refute_within, sample_region
from specbound.checks.refutation.witnesses import confirmed, rounded
from specbound.numerics.terms.floats import compile_term
from specbound.numerics.terms.rigorous import Truth, Undecided, Undefined, enclose, truth
from specbound.numerics.terms.rigorous.values import Point
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import COMPARISONS, Term, alike, as_term, exp, log, sqrt, subterms, var
from specbound.theory.syntax.printing import show

_SCREENING_SECONDS = 0.012
# The weakest first.
_LOWER_BOUNDS = (0, Fraction(1, 2), 1, 2, 3, 4)
_UPPER_BOUNDS = (2, 1, Fraction(1, 2), Fraction(1, 4))
_NAMED_CONSTANTS = (exp(1), exp(-1), exp(2), sqrt(2), sqrt(3), log(2), 1 / log(2), 1 - exp(-1))
_REVERSED = {"le": "ge", "lt": "ge", "ge": "le", "gt": "le", "increasing": "decreasing"}
_REVERSED["decreasing"] = "increasing"


@dataclass(frozen=True)
class Repair:
    """`proof` establishes `proof.problem`, which `text` describes as a change to the false claim."""

    text: str
    proof: Proof

    @property
    def problem(self) -> Problem:
        return self.proof.problem


def find_repair(problem: Problem, counterexample: Counterexample, deadline: float) -> Repair | None:
    from specbound.checks.tactics import find_proof

    for text, candidate in plausible_repairs(problem, counterexample, deadline):
        # A candidate that is true but hard must leave time for the next.
        proof = find_proof(candidate, (2 * deadline + time.monotonic()) / 3).proof
        if proof is not None:
            Ledger().admit(proof)
            return Repair(text, proof)
    return None


def plausible_repairs(
    problem: Problem, counterexample: Counterexample, deadline: float
) -> Iterator[tuple[str, Problem]]:
    """Changed problems that survive a short search for a counterexample."""
    if counterexample.kind == "objects" or not is_about_numbers(problem):
        return
    if any(arity for _, arity in problem.free):
        return
    known = [_point_of(counterexample)]
    without_room: list[Term] = []
    for text, candidate in _candidates(problem, deadline):
        if time.monotonic() > deadline:
            return
        added = candidate.assume[len(problem.assume) :]
        if any(alike(hypothesis, problem.claim) for hypothesis in added):
            continue
        if any(_is_tighter(hypothesis, other) for hypothesis in added for other in without_room):
            continue
        if any(_still_refutes(point, candidate, added) for point in reversed(known)):
            continue
        if added and not _leaves_room(problem, added, deadline):
            without_room += added if len(added) == 1 else ()
            continue
        found = refute_within(candidate, Budget(deadline, _SCREENING_SECONDS), hasty=True)
        if found is None:
            yield text, candidate
        else:
            known.append(_point_of(found))


def _point_of(found: Counterexample) -> Point:
    """Its numbers, far along it if it is a path. Any that cannot be computed are left out."""
    far_out = {name: 64 for value in found.values.values() for name, _ in value.free}
    point = {}
    for name, value in found.values.items():
        with suppress(Undecided, Undefined):
            point[name, 0] = enclose(value, far_out)
    return point


def _is_tighter(hypothesis: Term, other: Term) -> bool:
    """Whether both bound one variable by numbers on the same side, the first at least as tightly."""
    (x, bound), (y, limit) = hypothesis.args, other.args
    if hypothesis.op != other.op or x is not y or not bound.op == limit.op == "num":
        return False
    return bound.value >= limit.value if hypothesis.op == "ge" else bound.value <= limit.value


def _still_refutes(point: Point, candidate: Problem, added: tuple[Term, ...]) -> bool:
    """A guess, which only saves searches."""
    if not all(formula.free <= point.keys() for formula in added or [candidate.claim]):
        return False
    if added:
        return all(truth(hypothesis, point, 64) is Truth.TRUE for hypothesis in added)
    slow = any(part.op == "lambda" for part in subterms(candidate.claim))
    return not slow and truth(candidate.claim, point, 128) is Truth.FALSE


def _leaves_room(problem: Problem, added: tuple[Term, ...], deadline: float) -> bool:
    """A hypothesis that shrinks the region to its boundary, or to nothing, repairs nothing."""
    strict = [Term(hypothesis.op.replace("e", "t"), hypothesis.args) for hypothesis in added]
    inside = replace(problem, assume=(*problem.assume, *strict))
    with ctx.workprec(PRECISION):
        samples = sample_region(inside, [], Budget(deadline, 0.003))
        return any(confirmed(region, recipe, [], deadline) is not None for region, recipe in samples)


def _candidates(problem: Problem, deadline: float) -> Iterator[tuple[str, Problem]]:
    """Those that keep most of the claim come first."""
    claim, left, right = problem.claim, problem.claim.args[0], problem.claim.args[-1]
    variables = [var(name) for name, _ in sorted(claim.free)]

    def restated(changed: Term) -> tuple[str, Problem]:
        return f"true as {show(changed)}", replace(problem, claim=changed)

    def restricted(*added: Term) -> tuple[str, Problem]:
        return f"true if {' and '.join(map(show, added))}", replace(problem, assume=(*problem.assume, *added))

    scalable = claim.op in ("le", "lt", "ge", "gt")
    rescaled = (restated(claim.with_args([left, side])) for side in _rescaled(problem, deadline))
    raised = (restated(claim.with_args([left, side])) for side in _other_exponents(right))
    if claim.op in ("lt", "gt"):
        yield restated(Term(claim.op[0] + "e", claim.args))
    if scalable and not right.free:
        yield from rescaled
    if claim.op == "lesssim":
        exponents = [part.args[1] for part in subterms(claim) if part.op == "pow"]
        for x in (x for x in variables if any(x.symbol in exponent.free for exponent in exponents)):
            relaxed = replace(problem, constants=(*problem.constants, x.name))
            yield f"true if the constant may depend on {x.name}", relaxed
        yield from raised
    for x in variables:
        yield from (restricted(x >= bound) for bound in _LOWER_BOUNDS)
        yield from (restricted(x <= bound) for bound in _UPPER_BOUNDS)
    if len(variables) == 2:
        yield restricted(*[x >= 2 for x in variables])
    if scalable:
        yield from rescaled
    yield from (
        restricted(small <= large) for small in variables for large in variables if small is not large
    )
    if claim.op in COMPARISONS:
        yield from raised
    if claim.op in _REVERSED:
        yield restated(Term(_REVERSED[claim.op], claim.args))


def _rescaled(problem: Problem, deadline: float) -> Iterator[Term]:
    """The right side with the best constant factor that a search finds, rounded to the safe side."""
    left, right = problem.claim.args
    rest = _without_constant(right)
    side = -1 if problem.claim.op in ("ge", "gt") else 1
    best = side * _supremum(problem, side * left / rest, Budget(deadline, 0.04))
    if not 1e-6 < best < 1e6:
        return
    exact = [as_term(Fraction(best).limit_denominator(12)), *_NAMED_CONSTANTS]
    constants = [
        constant for constant in exact if math.isclose(compile_term(constant, [])(), best, rel_tol=1e-7)
    ]
    constants.append(
        as_term(rounded(Fraction(best * 1.0001**side), 3, math.ceil if side > 0 else math.floor))
    )
    for constant in constants:
        yield rest if constant is as_term(1) else _scaled(constant, rest)


def _scaled(constant: Term, term: Term) -> Term:
    if term.op in ("mul", "div"):
        return term.with_args([_scaled(constant, term.args[0]), term.args[1]])
    return constant if term is as_term(1) else constant * term


def _without_constant(term: Term) -> Term:
    if not term.free:
        return as_term(1)
    if term.op in ("mul", "div"):
        first = _without_constant(term.args[0])
        return (
            term.args[1]
            if term.op == "mul" and first is as_term(1)
            else term.with_args([first, term.args[1]])
        )
    return term


def _supremum(problem: Problem, ratio: Term, budget: Budget) -> float:
    with ctx.workprec(PRECISION):
        climber = Climber(Region(problem.assume, [ratio], Random(0)), ratio)
        samples = list(climber.samples(100, 3, budget.share(0.4)))
        if not samples:
            return math.nan
        return float(climber.climb(max(samples, key=lambda sample: sample[0])[1], budget, jumps=4)[0])


def _other_exponents(term: Term) -> Iterator[Term]:
    """The term with one numerical exponent changed, the smallest change first."""
    if term.op == "sqrt" or (term.op == "pow" and term.args[1].op == "num"):
        old = Fraction(1, 2) if term.op == "sqrt" else term.args[1].value
        others = {old + Fraction(step, 2) for step in (-2, -1, 1, 2, 4)} | {old * 2, old / 2}
        for new in sorted(others - {0, old}, key=lambda new: (abs(new - old), new)):
            yield term.args[0] if new == 1 else term.args[0] ** new
    for position, argument in enumerate(term.args):
        for other in _other_exponents(argument):
            yield term.with_args([*term.args[:position], other, *term.args[position + 1 :]])
