"""Compares an atom on the smaller side with one of the same kind on the larger, part by part."""

from collections.abc import Sequence

from specbound.checks.tactics.core.facts import Fact, noted
from specbound.checks.tactics.core.operands import operands
from specbound.checks.tactics.core.polynomials import Poly
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, domain_of, range_of
from specbound.checks.tactics.objects.basis.equations import with_arguments
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.descents.comparison import Comparison, Findings, sides_of
from specbound.checks.tactics.objects.descents.merging import WORDS, integrand
from specbound.checks.tactics.objects.instances.atoms import atoms_of
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, alike, as_term, eq

_MAX_PAIRS = 4
_INCREASING = ("exp", "log", "sqrt", "pow", "max", "min")


def _under_binder(goal: Comparison, small: Term, large: Term) -> Fact | None:
    span = range_of(goal.scope, small)
    if span is None or domain_of(large) != span.domain:
        return None
    f, g = (span.body(each) if each.op == "product" else integrand(span, each) for each in (small, large))
    if f is None or g is None or not (pointwise := goal.prove(span.scope, goal.between(f, g))):
        return None
    if small.op != "product":
        return noted(span.lifted(pointwise), WORDS[span.op])
    if goal.is_equation:
        return noted(span.rewritten(small, pointwise), "factor by factor")
    if not (sign := goal.prove(span.scope, as_term(0) <= f)):
        return None
    premises = [*span.limits, span.everywhere(sign), span.everywhere(pointwise)]
    return noted(law("product_le", *premises, **span.values(f=f, g=g)), "factor by factor")


def _same_head(goal: Comparison, small: Term, large: Term) -> Fact | None:
    if small.op in (*ADDITIVE, "probability", "product"):
        return _under_binder(goal, small, large)
    if small.op in ("supremum", "infimum"):
        is_whole_goal = {small, large} == set(goal.formula.args)
        return None if is_whole_goal else goal.prove(goal.scope, goal.between(small, large))
    pairs = enumerate(zip(operands(small), operands(large), strict=False))
    different = [(place, a, b) for place, (a, b) in pairs if not alike(a, b)]
    if len(different) != 1 or small.op == "indicator" or sort_of(different[0][1]) != REAL:
        return None
    place, a, b = different[0]
    if not goal.is_equation and small.op in (*_INCREASING, "div"):
        return goal.prove(goal.scope, b <= a if small.op == "div" else a <= b)
    equation = goal.prove(goal.scope, eq(a, b))
    return equation and with_arguments(small, {place: equation})


def _own_atoms(gap: Poly) -> tuple[list[Term], list[Term]]:
    """The atoms about objects that only the smaller side has, and those that only the larger has."""
    small, large = ([atom.term for atom in side.atoms if not is_scalar(atom.term)] for side in sides_of(gap))
    return [each for each in small if each not in large], [each for each in large if each not in small]


def _compared(goal: Comparison, pairs: Sequence[tuple[Term, Term]]) -> list[Fact]:
    similar = [(a, b) for a, b in pairs if (a.op, a.name) == (b.op, b.name) and not alike(a, b)]
    found: dict[Term, Fact] = {}
    for a, b in sorted(similar, key=lambda pair: len(pair[0].free ^ pair[1].free))[:_MAX_PAIRS]:
        if a not in found and (fact := _same_head(goal, a, b)):
            found[a] = fact
    return list(found.values())


def within_goal(goal: Comparison) -> Findings:
    """As written, or in normal form if that leaves nothing to compare."""
    for small, large in map(_own_atoms, goal.gaps):
        if pairs := [(a, b) for a in small for b in large if a.op == b.op]:
            yield _compared(goal, pairs)
            return


def with_hypotheses(goal: Comparison) -> Findings:
    small, large = _own_atoms(goal.gaps[-1])
    atoms = [atom for fact in goal.given.facts() for atom in atoms_of(fact.formula)]
    others = [atom for atom in dict.fromkeys(atoms) if atom.op in (*ADDITIVE, "supremum", "infimum")]
    yield _compared(
        goal, [*[(a, b) for a in small for b in others], *[(a, b) for a in others for b in large]]
    )
