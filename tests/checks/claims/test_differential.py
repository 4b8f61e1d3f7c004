"""The prover and the counterexample search against each other, on seeded random claims."""

import math
import time
from fractions import Fraction
from random import Random

from specbound.checks.kernel import Ledger
from specbound.checks.refutation import refute
from specbound.checks.refutation.witnesses import at
from specbound.checks.tactics import find_proof
from specbound.numerics.terms.rigorous import Truth, truth
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, ceil, exp, floor, log, maximum, minimum, sqrt, var, variables
from specbound.theory.syntax.printing import show

x, y = variables("x y")
CLAIMS = 48
PROOF_SECONDS = 0.3
REGIONS = [
    (x > 0, y > 0),
    (x >= 1, y >= x),
    (x > 0, x <= 1, y >= 2),
    (x >= 0, y > 0, y <= 1),
    (x >= -1, y > 1),
]


def random_term(random, depth):
    if depth == 0:
        return random.choice([x, y, x + 1, 2 * y])
    a, b = random_term(random, depth - 1), random_term(random, 0)
    return random.choice([a + b, a * b, a / b, a**2, sqrt(a), log(1 + a), exp(-a), maximum(a, b)])


def random_problem(random):
    """A textbook inequality at random terms, which may leave its domain, and often with a slip in it."""
    a, b = random_term(random, random.randrange(2)), random_term(random, random.randrange(2))
    left, right = random.choice(
        [
            (log(a), a - 1),
            (1 + a, exp(a)),
            (2 * a * b, a**2 + b**2),
            (sqrt(a + b), sqrt(a) + sqrt(b)),
            (minimum(a, b), (a + b) / 2),
            (a / (1 + a), log(1 + a)),
            (ceil(a), floor(a) + 1),
            (a ** Fraction(1, 3), (a + 2) / 3),
            (a**b, exp(a * b)),
            (a, b),
        ]
    )
    right = random.choice(
        [right, right, right + Fraction(1, 10), right * Fraction(9, 10), right - Fraction(1, 10**12)]
    )
    return Problem(Term(random.choice(["le", "le", "le", "lt"]), (left, right)), random.choice(REGIONS))


def commuted(term):
    args = [commuted(argument) for argument in term.args]
    return term.with_args(args[::-1] if term.op in ("add", "mul", "min", "max") else args)


def disguised(problem, random):
    """The same problem with other names, another order, and terms moved across the sign."""
    left, right = map(commuted, problem.claim.args)
    sides = random.choice(
        [(right, left), (right - left, 0 * y), (3 * right + y, y + left * 3), (-left, -right)]
    )
    claim = Term({"le": "ge", "lt": "gt"}[problem.claim.op], sides)
    names = {"x": var("y"), "y": var("alpha")}
    return Problem(at(claim, names), tuple(at(formula, names) for formula in reversed(problem.assume)))


def verdicts(problem):
    """Both searches always run, so the prover is also tried on what is known to be false."""
    found = set()
    if refute(problem, math.inf, quick=True) is not None:
        found.add("refuted")
    proof = find_proof(problem, time.monotonic() + PROOF_SECONDS).proof
    if proof is not None:
        assert proof.problem == problem
        Ledger().admit(proof)
        found.add("proved")
    return found


def sampled_outcomes(problem, random):
    values = [Fraction(n, 4) for n in range(-4, 13)] + [
        Fraction(random.randrange(1, 999), 10**k) for k in range(7)
    ]
    points = [{"x": random.choice(values), "y": random.choice(values)} for _ in range(150)]
    inside = [point for point in points if all(truth(given, point) is Truth.TRUE for given in problem.assume)]
    return {truth(problem.claim, point, 256) for point in inside}


def test_no_claim_gets_both_verdicts_and_a_proved_one_survives_sampling():
    counts = {"proved": 0, "refuted": 0}
    for seed in range(CLAIMS):
        random = Random(seed)
        problem = random_problem(random)
        found = verdicts(problem) | verdicts(disguised(problem, random))
        text = f"{show(problem.claim)} given {', '.join(map(show, problem.assume))}"
        assert len(found) <= 1, text
        if "proved" in found:
            assert sampled_outcomes(problem, random) - {Truth.UNDECIDED} == {Truth.TRUE}, text
        for verdict in found:
            counts[verdict] += 1
    assert min(counts.values()) >= CLAIMS // 8, counts
