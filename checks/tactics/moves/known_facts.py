"""Adding suggested facts to the hypotheses. A useful one excludes sample points at which the goal fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from specbound.checks.tactics.algebra import hypotheses, integers, normal_form, ring, sampling
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.analysis.instances import (
    Suggestion,
    Surroundings,
    about_functions,
    suggestions,
    widening,
)
from specbound.checks.tactics.core.facts import Fact, noted
from specbound.checks.tactics.core.polynomials import Atom, Poly
from specbound.checks.tactics.moves import algebra, bounding, cases
from specbound.theory.logic.terms import Term

_MAX_ALONE = 3
_MAX_TOGETHER = 8
_MAX_CASES = 2
_MAX_FUNCTIONS = 4
_PRICE_OF_CASES, _PRICE_OF_DOUBT = 2, 8


def _likeness(goal: Goal, suggestion: Suggestion) -> tuple[int, int, int]:
    """Smaller for a fact that brings fewer new unknowns, shares more terms with the goal, and is simpler."""
    new = set(suggestion.gap.deep_atoms) - set(goal.poly.deep_atoms)
    shared = suggestion.gap.terms.keys() & goal.poly.terms.keys()
    return sum(map(sampling.is_leaf, new)), -len(shared), len(new)


def _choices(goal: Goal, offered: list[Suggestion]) -> Iterator[Sequence[Suggestion]]:
    """Sets of facts that might be enough, the most promising first."""
    equations = [each for each in offered if each.formula.op == "eq"][:_MAX_TOGETHER]
    inequalities = [each for each in offered if each.formula.op != "eq"]
    if equations:
        yield equations[:1]
        yield equations
    points = sampling.samples(goal.ctx, goal.poly, *[each.gap for each in inequalities])
    failing = points.signs(goal.poly) < 0
    if not failing.any():
        yield from ([each] for each in inequalities[:1])
        yield [*equations, *inequalities][:_MAX_TOGETHER]
        return
    excluded = {each: failing & ~(points.signs(each.gap) > 0) for each in inequalities}
    useful = [each for each in inequalities if excluded[each].any()]
    yield from [[each] for each in useful if (excluded[each] == failing).all()][:_MAX_ALONE]
    chosen: list[Suggestion] = []
    while useful and len(chosen) < _MAX_TOGETHER and failing.any():
        best = max(useful, key=lambda each: (excluded[each] & failing).sum())
        if not (excluded[best] & failing).any():
            break
        useful.remove(best)
        if best.prove():
            chosen.append(best)
            failing = failing & ~excluded[best]
    if equations or not failing.any():
        yield [*equations, *chosen]
        yield [*equations, *chosen, *useful][:_MAX_TOGETHER]


def _case_for(goal: Goal, suggestion: Suggestion) -> Term:
    """That the fact's condition fails, in a form that pins a variable down if it can."""
    assert suggestion.condition is not None
    gap = normal_form.normalize(goal.ctx, ring.gap_term(suggestion.condition))
    is_strict = suggestion.condition.op in ("lt", "gt")
    return (gap + 1).term <= 0 if not is_strict and integers.whole(goal.ctx, gap.term) else gap.term <= 0


def _knowing(goal: Goal, facts: dict[Suggestion, Fact]) -> Reduction:
    marked = [noted(fact, suggestion.note) for suggestion, fact in facts.items()]
    return cases.given(goal, hypotheses.extend(goal.ctx, marked, eagerly=True), "")


def add_up_hypotheses(goal: Goal) -> Iterator[Reduction]:
    """Sum what is assumed at each index, as in a regret bound, where the sums then telescope."""
    if not goal.ctx.effort.frugal and goal.ctx.universals and goal.fails_at_samples:
        offered = [
            each
            for each in suggestions(Surroundings(goal.ctx, goal.poly), by_adding_up=True)
            if each.condition is None
        ]
        if facts := {each: fact for each in offered if (fact := each.prove())}:
            reduction = _knowing(goal, facts)
            yield from [] if reduction.subgoals[0].fails_at_samples else [reduction]


def follow_recurrences(goal: Goal) -> Iterator[Reduction]:
    """Samples see only the members next to the goal's, so they fail where a few more steps would do."""
    if goal.ctx.universals and any(atom.kind == "sym" and atom.args for atom in goal.poly.atoms):
        yield from algebra.linear_arithmetic(goal)


def instances(goal: Goal) -> Iterator[Reduction | int]:
    if goal.ctx.effort.frugal:
        return
    if goal.samples.size and not goal.fails_at_samples:
        # What is known seems to be enough, unless the goal fails only where no sample fell.
        if not goal.unknowns:
            return
        yield goal.complexity + _PRICE_OF_DOUBT
    for around in widening(goal.ctx, goal.poly):
        yield from _knowing_some(goal, sorted(suggestions(around), key=lambda each: _likeness(goal, each)))


def _knowing_some(goal: Goal, offered: list[Suggestion]) -> Iterator[Reduction | int]:
    conditional = [each for each in offered if each.condition is not None]
    offered = [each for each in offered if each.condition is None]
    # A fact that is the goal itself, but for its condition, leaves only the other case to show.
    yield from (cases.on(goal, _case_for(goal, each)) for each in conditional if each.gap == goal.poly)
    conditional = [each for each in conditional if each.gap != goal.poly]
    tried: set[frozenset[Suggestion]] = {frozenset()}
    for choice in _choices(goal, offered) if offered else ():
        facts = {each: fact for each in choice if (fact := each.prove())}
        if frozenset(facts) not in tried:
            tried.add(frozenset(facts))
            yield _knowing(goal, facts)
            yield goal.complexity
    for condition in list(dict.fromkeys(_case_for(goal, each) for each in conditional))[:_MAX_CASES]:
        yield goal.complexity + _PRICE_OF_CASES
        yield cases.on(goal, condition)


def _is_transcendental(atom: Atom) -> bool:
    return atom.kind in ("exp", "log", "pow") and bool(atom.term.free)


def _multiplier(goal: Goal, gap: Poly) -> Poly | None:
    """The multiple of a fact whose subtraction leaves the goal with fewer transcendental terms."""
    own, others = (poly.grouped(_is_transcendental) for poly in (goal.poly, gap))
    if others.keys() - own.keys() - {()}:
        return None
    quotients = (bounding.quotient(goal.ctx, own[shared], others[shared]) for shared in others if shared)
    return next(filter(None, quotients), None)


def bounds_on_functions(goal: Goal) -> Iterator[Reduction]:
    """Replace an exponential, a logarithm or a product of powers by a bound from the library."""
    functions = [atom for atom in goal.poly.atoms if _is_transcendental(atom)]
    if goal.ctx.effort.frugal or goal.unknowns or not 0 < len(functions) <= _MAX_FUNCTIONS:
        return
    conditions = []
    for suggestion in about_functions(goal.ctx, goal.poly):
        multiplier = _multiplier(goal, suggestion.gap)
        if multiplier is None or goal.samples.refute(multiplier):
            continue
        rest = (goal.poly - multiplier * suggestion.gap).tidy
        if suggestion.condition is not None:
            conditions.append(_case_for(goal, suggestion))
        elif not goal.like(rest).hopeless and (fact := suggestion.prove()):
            known = ring.as_bound(goal.ctx, noted(fact, suggestion.note))
            yield bounding.less_hypothesis(goal, known, multiplier)
            return
    yield from (cases.on(goal, condition) for condition in conditions[:1])


def bounds_on_powers(goal: Goal) -> Iterator[Reduction]:
    """The same, early, where bases may be zero: a lemma spares the cases, which multiply."""
    if any(atom.kind == "pow" and atom.args[1].free for atom in goal.poly.atoms):
        yield from bounds_on_functions(goal)
