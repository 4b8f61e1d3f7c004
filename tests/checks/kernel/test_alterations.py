"""Real proofs are altered, cut, reordered and moved. Whatever the kernel still accepts must be true."""

import time
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest

from specbound.checks.kernel import AXIOMS, Certificate, Rejected, replay, rules
from specbound.checks.tactics import find_proof
from specbound.numerics.terms.rigorous import Truth, truth
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import COMPARISONS, Term, alike, as_term, subterms, variables
from specbound.theory.syntax.reading import read_problem

CLAIMS = {
    "2*x*y <= x^2 + y^2": [],
    "x*y >= 0": ["x >= 0", "y > 0"],
    "x/y < 1": ["0 < x", "x < y"],
    "log(x) <= x - 1": ["x > 0"],
    "log(1 + x*y) <= log(1 + x) + log(1 + y)": ["x >= 0", "y >= 0"],
    "sqrt(x + y) <= sqrt(x) + sqrt(y)": ["x >= 0", "y >= 0"],
    "abs(x + y) <= abs(x) + abs(y)": [],
    "ceil(x) <= 2*x": ["x >= 1"],
    "exp(1)*x <= 3*x": ["x >= 0"],
    "Sum(1/k, (k, 1, x)) <= x": ["integer(x)", "x >= 1"],
}
VALUES = [Fraction(text) for text in ("-2", "-1/2", "0", "1/3", "1", "3/2", "4")]
SWAPS = [
    COMPARISONS,
    ("add", "sub", "mul", "div", "min", "max"),
    ("neg", "abs", "exp", "log", "sqrt", "ceil"),
]
RULES = ("recall", "instantiate", "introduce", "combine", "cases", "absurd", "induction", "enclose")
x, y = variables("x y")


@cache
def real_proof(claim):
    return find_proof(read_problem(claim, CLAIMS[claim]), time.monotonic() + 120).proof


@cache
def holds(problem):
    """Whether the claim is defined and not false at each point of the grid that meets the assumptions."""
    points = [{"x": a, "y": b, "k": a} for a, b in product(VALUES, VALUES)]
    inside = [at for at in points if all(truth(given, at, 64) is Truth.TRUE for given in problem.assume)]
    return all(truth(problem.claim, at, 64) in (Truth.TRUE, Truth.UNDECIDED) for at in inside)


def slip(random, term):
    """Another term that differs from this one at its head."""
    if term.op == "num":
        return as_term(random.choice([term.value + 1, term.value - 1, -term.value, term.value / 2]))
    if not term.args:
        return random.choice([x, y, -term, term + 1])
    others = [op for ops in SWAPS if term.op in ops for op in ops if op != term.op]
    return Term(random.choice(others), term.args) if others else term.with_args(reversed(term.args))


def swapped(term, old, new):
    return new if term is old else term.with_args(swapped(argument, old, new) for argument in term.args)


def in_problem(problem, old, new):
    return Problem(swapped(problem.claim, old, new), tuple(swapped(a, old, new) for a in problem.assume))


def in_lines(lines, old, new):
    return tuple(
        replace(
            line,
            formula=line.formula if line.rule == "recall" else swapped(line.formula, old, new),
            terms=tuple(swapped(term, old, new) for term in line.terms),
            block=in_lines(line.block, old, new),
        )
        for line in lines
    )


def moved(random, proof):
    """The proof for a neighbouring claim. Mostly its lines follow suit, so that only a rule can object."""
    problem = proof.problem
    old = random.choice([part for whole in (problem.claim, *problem.assume) for part in subterms(whole)])
    new = slip(random, old)
    lines = in_lines(proof.lines, old, new) if random.random() < 0.8 else proof.lines
    return replace(proof, problem=in_problem(problem, old, new), lines=lines)


def weakened(random, proof):
    """An assumption is dropped, or says nothing; or the problem is another's."""
    assume = list(proof.problem.assume)
    if not assume or random.random() < 0.2:
        return replace(proof, problem=real_proof(random.choice(list(CLAIMS))).problem)
    position = random.randrange(len(assume))
    assume[position : position + 1] = random.choice([[], [x <= x]])
    return replace(proof, problem=replace(proof.problem, assume=tuple(assume)))


def altered_line(random, line):
    if line.block and random.random() < 0.7:
        return replace(line, block=altered_lines(random, line.block))
    changes = {
        "rule": random.choice(RULES),
        "name": random.choice(list(AXIOMS)),
        "formula": slip(random, line.formula),
        "facts": tuple(position + random.choice([-1, 0, 1]) for position in line.facts),
        "terms": tuple(slip(random, term) for term in line.terms),
        "products": tuple((weight * random.choice([-1, 0, 1, 2]), facts) for weight, facts in line.products),
    }
    field = random.choice(list(changes))
    return replace(line, **{field: changes[field]})


def altered_lines(random, lines):
    if not lines:
        return lines
    at, other = random.randrange(len(lines)), random.randrange(len(lines))
    before, line, after = lines[:at], lines[at], lines[at + 1 :]
    changed, reordered = (*before, altered_line(random, line), *after), list(lines)
    reordered[at], reordered[other] = lines[other], line
    return random.choice([before, before + after, tuple(reordered), changed, changed])


def altered(random, proof):
    return replace(proof, lines=altered_lines(random, proof.lines))


def outcomes(claim, count):
    """For each variant of the claim's proof: whether it is accepted, and whether its claim holds."""
    random = Random(claim)
    for _ in range(count):
        proof = random.choice([moved, moved, moved, weakened])(random, real_proof(claim))
        if random.random() < 0.4:
            proof = altered(random, proof)
        try:
            replay(Certificate((), proof))
        except Rejected:
            yield False, None
        else:
            yield True, holds(proof.problem)


@pytest.mark.parametrize("claim", CLAIMS)
def test_no_variant_of_a_proof_establishes_something_false(claim):
    assert replay(Certificate((), real_proof(claim))) and holds(real_proof(claim).problem)
    found = set(outcomes(claim, 150))
    assert (False, None) in found and (True, False) not in found


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_proof_cut_short_is_rejected(claim):
    proof = real_proof(claim)
    last = min(at for at, line in enumerate(proof.lines) if alike(line.formula, proof.problem.claim))
    for length in range(0, last + 1, 1 + last // 8):
        with pytest.raises(Rejected, match="does not reach its goal"):
            replay(Certificate((), replace(proof, lines=proof.lines[:length])))


@pytest.mark.parametrize("check", ["does not add up", "strictly positive", "that the rule needs"])
def test_the_variants_expose_a_kernel_that_skips_a_check(monkeypatch, check):
    demand = rules.demand
    monkeypatch.setattr(rules, "demand", lambda ok, text, *kind: demand(ok or check in text, text, *kind))
    assert any(outcome == (True, False) for claim in CLAIMS for outcome in outcomes(claim, 150))
