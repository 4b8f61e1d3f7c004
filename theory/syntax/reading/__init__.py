"""Terms, claims and problems from text: the claim language, Unicode or LaTeX.

Text in the claim language is read by plain.py. Anything else goes through tex.py, lexer.py and
pairing.py to typeset.py, which refuses what has two readings.
"""

from collections.abc import Iterable

from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.reading.notation import read
from specbound.theory.syntax.reading.problems import (
    assumptions_of,
    claim_of,
    expression_of,
    harmonized,
    problem_of,
)


def read_term(text: str) -> Term:
    """An expression, such as `sqrt(log(2/delta)/(2*n))`."""
    reading = read(text)
    return harmonized([expression_of(reading)], [reading])[0]


def read_claim(text: str) -> Term:
    """A comparison, a chain, a `<~`, a monotonicity or any other formula."""
    reading = read(text)
    return harmonized([claim_of(reading)], [reading])[0]


def read_problem(claim: str, assume: Iterable[str] = (), constants: Iterable[str] = ()) -> Problem:
    """A claim with its assumptions, whose chains and lists are split."""
    readings = [read(text) for text in (claim, *assume)]
    formulas = [formula for reading in readings[1:] for formula in assumptions_of(reading)]
    conclusion, *formulas = harmonized([claim_of(readings[0]), *formulas], readings)
    return problem_of(conclusion, formulas, constants)
