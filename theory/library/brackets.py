"""The bracket notation, in which every symbol of the vocabulary is written `name[...]` and no sort is shown.

Users see the derivation in it, as text, sympy and LaTeX, and write it in their TOML files. A statement about
objects is a flag there: `member[W, A] >= 1`. `bracket_reading` goes the other way.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from specbound.theory.library.abbreviation import Abbreviation
from specbound.theory.library.classes import ABBREVIATIONS
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA
from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.logic.terms import Term


def _application(term: Term, abbreviations: Iterable[Abbreviation]) -> tuple[str, tuple[Term, ...]] | None:
    """The name and the arguments with which the term is written in brackets."""
    if term.op == "sym":
        return term.name, term.args
    for abbreviation in abbreviations:
        if (arguments := abbreviation.arguments_in(term)) is not None:
            return abbreviation.name, arguments
    return None


@lru_cache(maxsize=1 << 14)
def in_brackets(term: Term) -> Term:
    """The result has only real symbols. It `is_scalar` unless no abbreviation covers some operator."""
    if is_scalar(term):
        return term
    application = _application(term, ABBREVIATIONS)
    if application is None:
        return Term(term.op, tuple(map(in_brackets, term.args)), term.name, term.value)
    name, arguments = application
    written = Term("sym", tuple(map(in_brackets, arguments)), name)
    return written >= 1 if sort_of(term) == FORMULA else written


def claim_in_brackets(claim: Claim) -> Claim:
    """For reading and evaluating only: its outline is left as it is."""
    return replace(
        claim,
        conclusion=in_brackets(claim.conclusion),
        hypotheses=tuple(map(in_brackets, claim.hypotheses)),
        definitions=tuple(
            Definition(in_brackets(each.symbol), in_brackets(each.value)) for each in claim.definitions
        ),
    )


def step_in_brackets(step: Step) -> Step:
    return replace(step, claims=tuple(map(claim_in_brackets, step.claims)))
