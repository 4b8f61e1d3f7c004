"""Hypotheses whose formula says more than the text did, and the proofs that may lean on the difference."""

import re
from collections.abc import Iterable, Iterator

from specbound.checks.claims.papers.premises import Premises, stems
from specbound.theory.logic.terms import Term, subterms
from specbound.theory.syntax.documents.context import PaperFact
from specbound.theory.syntax.printing import show

_AVERAGES = ("expectation", "probability", "variance", "covariance")
_DOMAIN = re.compile(
    r"(\\?[A-Za-z]+) ?(?::|\\colon)(?! ?\{?\\mathbb ?\{? ?R\}*(?:\^\{?\w\}?)? ?\\(?:to|right))"
)


def overreach(used: Iterable[PaperFact], premises: Premises) -> str:
    """Why a proof from `used` does not settle the step, or nothing."""
    for fact in used:
        formulas = premises.readings[fact].formulas if fact in premises.readings else ()
        if fact.is_a_case and _averages(premises.claim) and any(map(_is_about_one_outcome, formulas)):
            return f"the case at {fact.place} may hold for some outcomes only"
        if fact.latex.startswith(r"\forall \zeta") and _may_be_constrained(fact, premises):
            return f"the minimum at {fact.place} may lie at the edge of the function's domain"
        for point in _points(fact, premises.claim) if fact.domain else ():
            if not _is_placed_in_domain(point, fact, premises):
                return f"{fact.place} speaks of {fact.domain} only, and {show(point)} is not said to be in it"
    return ""


def widenings(used: Iterable[PaperFact]) -> list[str]:
    return [
        f"what {fact.place} says on {fact.domain} is taken for the whole space"
        for fact in used
        if fact.domain
    ]


def _may_be_constrained(minimum: PaperFact, premises: Premises) -> bool:
    """A minimizer is read as one over the whole space, where the gradient vanishes."""
    declared = (_DOMAIN.match(fact.latex) for fact in premises.step.claim.given)
    has_domain = any(found and found[1].lstrip("\\") in minimum.mentions for found in declared)
    return has_domain and any(part.op == "gradient" for part in subterms(premises.claim))


def _averages(formula: Term) -> bool:
    return any(part.op in _AVERAGES for part in subterms(formula))


def _is_about_one_outcome(formula: Term) -> bool:
    return not _averages(formula) and any("point" in sorts[:-1] for sorts in formula.declared.values())


def _points(fact: PaperFact, claim: Term) -> Iterator[Term]:
    """Where the claim evaluates the function that the fact describes, or its gradient."""
    names = stems(fact.mentions)
    for part in subterms(claim):
        is_value = part.op == "sym" and part.args and part.name in names
        if is_value or part.op == "gradient" and any(name in names for name, _ in part.args[0].free):
            # The variable that a gradient binds is no point.
            yield from [part.args[-1]] * (not part.args[-1].free.isdisjoint(claim.free))


def _is_placed_in_domain(point: Term, fact: PaperFact, premises: Premises) -> bool:
    """A mixture of such points counts for convexity, whose domain is convex."""
    beside = [each for each in premises.step.claim.given if each.links and fact.domain in each.latex]
    placed = stems(stem for each in beside for stem in each.mentions)
    if point.op == "sym":
        return point.name in placed
    vectors = {name for (name, _), sorts in point.declared.items() if sorts[-1:] == ("vector",)}
    is_mixture = "convex" in fact.latex and all(part.op != "gradient" for part in subterms(point))
    return is_mixture and bool(vectors) and vectors <= placed
