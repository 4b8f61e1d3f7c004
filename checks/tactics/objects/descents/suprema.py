"""Bounds a maximum by bounding each of its candidates: the members of a set, or the branches of `abs`."""

from specbound.checks.tactics.core.facts import assumed, by_cases, combine, noted, weakened
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import evident
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.descents.comparison import Comparison, Findings
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import as_term, node


def member_by_member(goal: Comparison) -> Findings:
    """For a supremum on the smaller side, or an infimum on the larger."""
    gap = (
        goal.gaps[0]
        if any(atom.kind in ("supremum", "infimum") for atom in goal.gaps[0].atoms)
        else goal.gaps[-1]
    )
    for atom in gap.atoms if not goal.is_equation else ():
        linear = gap.linear_in(atom) if atom.kind in ("supremum", "infimum") else None
        if linear is None:
            continue
        is_above = atom.kind == "supremum"
        weight, rest = (
            each.term for each in ((-linear[0], linear[1]) if is_above else (linear[0], -linear[1]))
        )
        sign = evident(goal.scope, as_term(0) <= weight)
        inhabited = sign and evident(goal.scope, node("nonempty", atom.term.args[0]))
        span = range_of(goal.scope, atom.term)
        if not (span and sign and inhabited):
            continue
        body = span.body(atom.term)
        if each := goal.prove(span.scope, node("le" if is_above else "ge", weight * body, rest)):
            premises = (inhabited, sign, span.everywhere(each))
            bound = law(f"{atom.kind}_tight", *premises, c=rest, d=weight, **span.values(f=body))
            yield [noted(bound, "member by member")]


def branch_by_branch(goal: Comparison) -> Findings:
    """For an absolute value or a maximum on the smaller side, or a minimum on the larger."""
    gap = goal.gaps[0]
    for atom in gap.atoms if not goal.is_equation else ():
        linear = (
            gap.linear_in(atom) if atom.kind in ("abs", "max", "min") and not is_scalar(atom.term) else None
        )
        if linear is None or len(linear[0]) != 1 or (linear[0].lead[1] > 0) != (atom.kind == "min"):
            continue
        first, last = atom.term.args[0], atom.term.args[-1]
        formula = as_term(0) <= gap.term
        # The condition under which the atom is each branch, that branch, and the law that says so.
        if atom.kind == "abs":
            branches = [(as_term(0) <= first, first, "abs_right"), (first < 0, -first, "abs_left")]
        else:
            larger, smaller = (first, last) if atom.kind == "max" else (last, first)
            branches = [
                (smaller <= larger, first, f"{atom.kind}_left"),
                (larger < smaller, last, f"{atom.kind}_right"),
            ]
        arms = []
        for condition, branch, name in branches:
            subgoal = goal.from_gap(linear[0] * goal.scope.expand(branch) + linear[1])
            if not (fact := goal.prove(goal.scope, subgoal)):
                return
            case = assumed(condition)
            value = law(name, weakened(case), x=first, y=last)
            arms.append((case, combine(formula, fact, equations=[(-linear[0].term, value)])))
        yield [noted(by_cases(*arms), "in both cases")]
        return
