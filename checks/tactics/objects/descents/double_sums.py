"""Double sums: their exchange, and the square of a sum, whose terms off the diagonal may vanish."""

from collections.abc import Iterator

from specbound.checks.tactics.core.facts import noted, prefix
from specbound.checks.tactics.core.library import lemma
from specbound.checks.tactics.core.polynomials import ONE
from specbound.checks.tactics.objects.basis.binders import Span, range_of
from specbound.checks.tactics.objects.basis.conditions import specialized
from specbound.checks.tactics.objects.basis.equations import right
from specbound.checks.tactics.objects.basis.laws import binding_of, law, recalled
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.descents.comparison import Comparison, Findings
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.checks.tactics.objects.instances import norms
from specbound.theory.logic.terms import Term, function, substitute


def _double_sums(scope: ProofScope, term: Term) -> Iterator[tuple[Span, Term]]:
    """Each double sum over a square of indices, with its general term as a function of both."""
    for atom in normal(scope, term).atoms:
        outer = range_of(scope, atom.term) if atom.kind == "sum" else None
        if outer is None:
            continue
        body = outer.scope.expand(outer.body(atom.term))
        for factor in body.atoms:
            is_square = factor.kind == "sum" and factor.term.args[1:] == outer.domain
            if (
                is_square
                and (linear := body.linear_in(factor))
                and (inner := range_of(outer.scope, factor.term))
            ):
                general = linear[0].term * inner.body(factor.term)
                yield outer, function(outer.variable, function(inner.variable, general))


def exchanged(goal: Comparison) -> Findings:
    """Where the goal has a sum inside another, and also a sum over the inner range outside."""
    sums = [atom.term for atom in goal.gaps[-1].atoms if atom.kind == "sum"]
    for whole in sums if len(sums) > 1 else ():
        outer = range_of(goal.scope, whole)
        body = outer.scope.expand(outer.body(whole)) if outer else ONE
        for factor in (atom for atom in body.atoms if atom.kind == "sum"):
            is_wanted = any(other is not whole and other.args[1:] == factor.term.args[1:] for other in sums)
            linear = body.linear_in(factor) if is_wanted else None
            if outer and linear and not linear[1] and (inner := range_of(outer.scope, factor.term)):
                general = linear[0].term * inner.body(factor.term)
                values = {
                    (name, 0): end for name, end in zip("abcd", outer.domain + inner.domain, strict=True)
                }
                values["f", 2] = function(outer.variable, function(inner.variable, general))
                if fact := specialized(goal.scope, lemma("sum-exchanged"), values):
                    yield [noted(fact, "exchanging the sums")]


def _speaks_of_pairs(scope: ProofScope) -> bool:
    stated = [prefix(fact.formula) for fact in scope.object_facts]
    return any(
        end.op == "independent_family" or any(each.op == "ne" for each in given) for _, given, end in stated
    )


def written_out(goal: Comparison) -> Findings:
    scope, gap = goal.scope, goal.gaps[-1].term
    sizes = [atom.term for atom in normal(scope, gap).atoms if atom.kind == "norm"]
    squares = list(filter(None, (norms.as_double_sum(scope, size) for size in sizes)))
    diagonals = []
    for term in (gap, *map(right, squares)) if _speaks_of_pairs(scope) else ():
        for outer, general in _double_sums(scope, term):
            binding = binding_of("sum_diagonal", f=general, **outer.values())
            off_diagonal = substitute(prefix(recalled("sum_diagonal", binding).formula)[1][-1], binding)
            if vanishing := goal.prove(scope, off_diagonal):
                fact = law("sum_diagonal", *outer.limits, vanishing, f=general, **outer.values())
                diagonals.append(noted(fact, "the terms off the diagonal vanish"))
    yield [*squares, *diagonals] if diagonals or any(_double_sums(scope, gap)) else []
