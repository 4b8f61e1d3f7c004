"""Terms, claims and problems from text: the claim language, Unicode or LaTeX."""

from collections.abc import Iterable
from dataclasses import replace

from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.reading.constancy import NotDeclaredRandom
from specbound.theory.syntax.reading.texts import Texts


def read_term(text: str) -> Term:
    """An expression, such as `sqrt(log(2/delta)/(2*n))`."""
    return Texts([text]).term(text)


def read_claim(text: str) -> Term:
    """A comparison, a chain, a `<~`, a monotonicity or any other formula."""
    return Texts([text]).claim(text)


def read_problem(claim: str, assume: Iterable[str] = (), constants: Iterable[str] = ()) -> Problem:
    """A claim with its assumptions, whose chains and lists are split."""
    assume = list(assume)
    try:
        return Texts([claim], assume).problem(claim, assume, constants)
    except NotDeclaredRandom as error:
        name, declaration = error.name, f"random({error.name})"
        if declaration in assume:
            raise
    problem = read_problem(claim, [*assume, declaration], constants)
    return replace(problem, notes=(f"{name} is read as random", *problem.notes))
