"""Arguments by cases and by witnesses, each of which proves the same goal in a richer scope."""

from collections.abc import Iterator

from specbound.checks.tactics.core.facts import (
    Fact,
    assumed,
    by_cases,
    combine,
    introduce,
    negation,
    noted,
)
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import Opened, by_law, evident
from specbound.checks.tactics.objects.basis.consequences import (
    FALSE,
    ORDERS,
    absurd,
    denied,
    with_consequences,
)
from specbound.checks.tactics.objects.basis.equations import right
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.scope import ProofScope, remembered
from specbound.checks.tactics.objects.descents.comparison import Prove
from specbound.checks.tactics.objects.forms.normal_form import sides
from specbound.checks.tactics.objects.instances.atoms import atoms_of
from specbound.theory.logic.objects import indicator, member, nonempty
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, alike, apply, canonical, forall, fresh_variable, node, subterms

_MAX_EVENTS = 4


def _refuted_everywhere(scope: ProofScope, denial: Fact) -> Fact:
    """From "there is no such member": at each member the condition is false."""
    elements, condition = denial.formula.args[0].args
    x = fresh_variable(condition, scope.symbols)
    belongs, holds = assumed(member(x, elements)), assumed(apply(condition, x))
    some = law("exists_intro", belongs, holds, S=elements, p=condition, y=x)
    fails = with_consequences([denied(holds, absurd(FALSE, some, denial))])[-1]
    return introduce(forall([x], [belongs.formula], fails.formula), [belongs], fails)


@remembered
def _event_cases(scope: ProofScope, event: Term) -> list[tuple[Fact, ProofScope]]:
    """The scopes in which a formula holds and fails. Each also knows the value of its indicator."""
    holds, fails = assumed(node("lt", 0, indicator(event))), assumed(node("le", indicator(event), 0))
    true, false = law("true_of_indicator", holds, p=event), law("false_of_indicator", fails, p=event)
    denials = [false, _refuted_everywhere(scope, false)] if event.op == "exists" else [false]
    return [
        (holds, scope.child([true, law("indicator_true", true, p=event)])),
        (fails, scope.child([*denials, law("indicator_false", false, p=event)])),
    ]


def impossible(scope: ProofScope, goal: Term, prove: Prove) -> Fact | None:
    """Any goal, where the cases at hand exclude each other."""
    cases = [fact for fact in scope.object_facts if fact.formula.op in ORDERS and fact.rule != "assume"]
    for fact in cases[-_MAX_EVENTS:]:
        if opposite := prove(scope, negation(fact.formula)):
            return Fact(goal, "absurd", [combine(FALSE, fact, opposite)])
    return None


def on_event(scope: ProofScope, event: Term, goal: Term, prove: Prove) -> Fact | None:
    arms = []
    for case, inner in _event_cases(scope, event):
        if (fact := prove(inner, goal)) is None:
            return None
        arms.append((case, fact))
    return by_cases(*arms)


def is_settled(scope: ProofScope, event: Term) -> bool:
    return any(canonical(node("eq", indicator(event), value)) in scope.known for value in (0, 1))


def open_event(scope: ProofScope, goal: Term) -> Term | None:
    """A formula on which the goal, or a disjunction among the hypotheses, turns."""
    atoms = [atom for side in sides(scope, goal) for atom in atoms_of(right(side))]
    events = [atom.args[0] for atom in atoms if atom.op == "indicator"]
    events += [fact.formula.args[0] for fact in scope.object_facts if fact.formula.op == "or"]
    undecided = [event for event in events if not is_settled(scope, event)]
    return undecided[0] if 0 < len(undecided) <= _MAX_EVENTS else None


def by_witness(scope: ProofScope, existence: Fact, goal: Term, prove: Prove) -> Fact | None:
    """Names a member of which the condition holds."""
    elements, condition = existence.formula.args
    x = fresh_variable(condition, scope.symbols | goal.free)
    inner = Opened(scope, forall([x], [member(x, elements), apply(condition, x)], goal))
    inner.scope.witnessed.add(canonical(existence.formula))
    fact = prove(inner.scope, goal)
    return fact and law("exists_elim", existence, inner.closed(fact), S=elements, p=condition, q=goal)


def unnamed(scope: ProofScope) -> Iterator[Fact]:
    for fact in scope.object_facts:
        if fact.formula.op == "exists" and canonical(fact.formula) not in scope.witnessed:
            yield fact


def attained(scope: ProofScope, goal: Term) -> Iterator[Fact]:
    """That a supremum or an infimum over a finite set is one of the values."""
    cases = [fact.formula for fact in scope.object_facts if fact.formula.op in ORDERS]
    # One that stands by itself in the goal is bounded member by member instead.
    plain = [atom.term for side in goal.args if sort_of(side) == REAL for atom in scope.expand(side).atoms]
    nested = [atom for atom in atoms_of(goal) if atom not in plain or atom**2 in subterms(goal)]
    for atom in dict.fromkeys([*nested, *[atom for formula in cases for atom in atoms_of(formula)]]):
        if atom.op in ("supremum", "infimum"):
            fact = by_law(scope, f"{atom.op}_attained", S=atom.args[0], f=atom.args[1])
            if fact and canonical(fact.formula) not in scope.witnessed:
                yield noted(fact, "over a finite set it is attained")


def by_some_member(scope: ProofScope, goal: Term, prove: Prove) -> Fact | None:
    """Names a member of a set of which none is known, or else splits on whether a direction is zero."""
    known = [fact.formula.args[1] for fact in scope.object_facts if fact.formula.op == "member"]
    for atom in atoms_of(goal):
        if atom.op not in ("supremum", "infimum") or any(alike(atom.args[0], each) for each in known):
            continue
        sizes = [each for each in atoms_of(goal) if each.op == "norm" and not is_settled(scope, 0 < each)]
        if atom.args[0].op == "such_that" and sizes:
            return on_event(scope, 0 < sizes[0], goal, prove)
        span, inhabited = range_of(scope, atom), evident(scope, nonempty(atom.args[0]))
        if span and inhabited and atom.args[0].op == "sym":
            inner = Opened(scope, forall([span.variable], [member(span.variable, atom.args[0])], goal))
            fact = prove(inner.scope, goal)
            return fact and law("nonempty_elim", inhabited, inner.closed(fact), S=atom.args[0], q=goal)
    return None
