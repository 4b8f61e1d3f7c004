"""Arguments by cases and by witnesses, each of which proves the same goal in a richer scope."""

from collections.abc import Callable, Iterator

from specbound.checks.tactics.core.facts import (
    Fact,
    assumed,
    by_cases,
    introduce,
    noted,
)
from specbound.checks.tactics.objects.basis.conditions import Opened, by_law
from specbound.checks.tactics.objects.basis.consequences import FALSE, ORDERS, absurd, denied
from specbound.checks.tactics.objects.basis.equations import right
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.scope import Scope, remembered
from specbound.checks.tactics.objects.forms.normal_form import sides
from specbound.checks.tactics.objects.instances.gathering import atoms_of
from specbound.theory.logic.objects import both, indicator, is_scalar, member
from specbound.theory.logic.terms import Term, apply, canonical, forall, fresh_variable, node, subterms

Prove = Callable[[Scope, Term], Fact | None]
_MAX_EVENTS = 4


def _refuted_everywhere(scope: Scope, denial: Fact) -> Fact:
    """From "there is no such member": at each member the condition is false."""
    elements, condition = denial.formula.args[0].args
    x = fresh_variable(condition, scope.symbols)
    belongs, holds = assumed(member(x, elements)), assumed(apply(condition, x))
    some = law("exists_intro", belongs, holds, S=elements, p=condition, y=x)
    fails = Scope(scope.setting, (), [denied(holds, absurd(FALSE, some, denial))]).own_facts[-1]
    return introduce(forall([x], [belongs.formula], fails.formula), [belongs], fails)


@remembered
def _event_cases(scope: Scope, event: Term) -> list[tuple[Fact, Scope]]:
    """The scopes in which a formula holds and fails. Each also knows the value of its indicator."""
    holds, fails = assumed(node("lt", 0, indicator(event))), assumed(node("le", indicator(event), 0))
    true, false = law("true_of_indicator", holds, p=event), law("false_of_indicator", fails, p=event)
    denials = [false, _refuted_everywhere(scope, false)] if event.op == "exists" else [false]
    return [
        (holds, scope.child([true, law("indicator_true", true, p=event)])),
        (fails, scope.child([*denials, law("indicator_false", false, p=event)])),
    ]


def on_event(scope: Scope, event: Term, goal: Term, prove: Prove) -> Fact | None:
    arms = []
    for case, inner in _event_cases(scope, event):
        if (fact := prove(inner, goal)) is None:
            return None
        arms.append((case, fact))
    return by_cases(*arms)


def is_settled(scope: Scope, event: Term) -> bool:
    return any(canonical(node("eq", indicator(event), value)) in scope.known for value in (0, 1))


def open_event(scope: Scope, goal: Term) -> Term | None:
    """A formula on which the goal, or a disjunction among the hypotheses, turns."""
    atoms = [atom for side in sides(scope, goal) for atom in atoms_of(right(side))]
    events = [atom.args[0] for atom in atoms if atom.op == "indicator"]
    events += [fact.formula.args[0] for fact in scope.object_facts if fact.formula.op == "or"]
    undecided = [event for event in events if not is_settled(scope, event)]
    return undecided[0] if 0 < len(undecided) <= _MAX_EVENTS else None


def by_witness(scope: Scope, existence: Fact, goal: Term, prove: Prove) -> Fact | None:
    """Names a member of which the condition holds."""
    elements, condition = existence.formula.args
    x = fresh_variable(condition, scope.symbols | goal.free)
    inner = Opened(scope, forall([x], [member(x, elements), apply(condition, x)], goal))
    inner.scope.known[canonical(_named(existence.formula))] = existence
    fact = prove(inner.scope, goal)
    return fact and law("exists_elim", existence, inner.closed(fact), S=elements, p=condition, q=goal)


def _named(existence: Term) -> Term:
    """The key under which a scope notes that this witness has a name."""
    return both(existence, existence)


def unnamed(scope: Scope) -> Iterator[Fact]:
    for fact in scope.object_facts:
        if fact.formula.op == "exists" and canonical(_named(fact.formula)) not in scope.known:
            yield fact


def attained(scope: Scope, goal: Term) -> Iterator[Fact]:
    """That a supremum or an infimum over a finite set is one of the values."""
    for atom in atoms_of(goal):
        if atom.op in ("supremum", "infimum"):
            fact = by_law(scope, f"{atom.op}_attained", S=atom.args[0], f=atom.args[1])
            if fact and canonical(_named(fact.formula)) not in scope.known:
                yield noted(fact, "over a finite set it is attained")


def by_branches(scope: Scope, goal: Term, prove: Prove) -> list[Fact]:
    """Both branches of an absolute value or a maximum on the smaller side, or of a minimum on the larger."""
    ordered = oriented(goal)
    for place, side in enumerate(ordered.args if goal.op in ORDERS else ()):
        has_binder = any(each.op == "lambda" for each in subterms(side)) and not is_scalar(side)
        if has_binder and side.op in (("min",) if place else ("abs", "max")):
            branches = [side.args[0], -side.args[0]] if side.op == "abs" else side.args
            goals = [
                ordered.with_args([ordered.args[0], b] if place else [b, ordered.args[1]]) for b in branches
            ]
            first = prove(scope, goals[0])
            second = first and prove(scope, goals[1])
            return [first, second] if first and second else []
    return []
