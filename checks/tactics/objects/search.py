"""Proves a formula about objects, by the tactic for its operator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from specbound.checks.kernel import AXIOMS
from specbound.checks.tactics.core.facts import Fact, assumed, instantiate, noted, prefix
from specbound.checks.tactics.core.polynomials import TooLarge
from specbound.checks.tactics.objects import cases, double_sums
from specbound.checks.tactics.objects.arithmetic import Arithmetic, is_arithmetical
from specbound.checks.tactics.objects.basis.binders import ADDITIVE
from specbound.checks.tactics.objects.basis.conditions import INTRODUCTIONS, completed, evident, opened
from specbound.checks.tactics.objects.basis.consequences import FALSE, denied
from specbound.checks.tactics.objects.basis.equations import carried, right, symmetric
from specbound.checks.tactics.objects.basis.laws import binding_of, conclusion, recalled
from specbound.checks.tactics.objects.basis.patterns import Binding, match
from specbound.checks.tactics.objects.basis.scope import Scope, remembered
from specbound.checks.tactics.objects.descent import Descent
from specbound.checks.tactics.objects.forms.normal_form import equal, sides
from specbound.checks.tactics.objects.instances import chances, given
from specbound.checks.tactics.objects.instances.gathering import Gathering, atoms_of
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import COMPARISONS, Term, canonical, substitute, subterms

_ARITHMETICAL = (*COMPARISONS, "integer", "power_defined")
_SPACES = ("real", "vector")
# Laws whose premises deserve a search of their own, by the operator that they conclude.
_BACKWARD = {
    **INTRODUCTIONS,
    "semidefinite": ["semidefinite_intro"],
    "convex": [f"{space}_convex_intro" for space in _SPACES],
    "concave": [f"{space}_concave_intro" for space in _SPACES],
    "lipschitz": [f"{source}_{target}_lipschitz_intro" for source in _SPACES for target in _SPACES],
    "le": ["spectral_le", "norm_inf_le"],
}


@dataclass(frozen=True)
class Strength:
    """How hard to try: nested descents, rounds of laws, and the depth and work of each call to arithmetic."""

    descents: int
    rounds: int
    depth: float
    work: int

    @property
    def below(self) -> "Strength":
        return replace(self, descents=self.descents - 1)


_BRIEF = Strength(0, 0, 0, 300)


@remembered
def _gathered(scope: Scope, goal: Term, rounds: int) -> Gathering:
    return Gathering(scope, [goal]).with_laws(rounds)


@remembered
def _arithmetic(scope: Scope, goal: Term, rounds: int, extra: tuple[Fact, ...]) -> Arithmetic | None:
    """None if these rounds of laws add nothing to the hypotheses."""
    gathering = _gathered(scope, goal, rounds)
    if gathering is None:
        return None
    facts = gathering.facts(extra)
    if rounds and not extra and len(facts) == len(_gathered(scope, goal, 0).facts()):
        return None
    return Arithmetic(scope, facts, [goal.with_args(map(right, sides(scope, goal)))])


def _by_arithmetic(scope: Scope, goal: Term, strength: Strength, extra: Sequence[Fact] = ()) -> Fact | None:
    equations = sides(scope, goal)
    arithmetic = _arithmetic(scope, goal, strength.rounds, tuple(extra))
    fact = arithmetic and arithmetic.prove(
        goal.with_args(map(right, equations)), strength.depth, strength.work
    )
    return fact and carried(fact, goal, [symmetric(each) for each in equations])


def briefly(scope: Scope, goal: Term) -> Fact | None:
    """A comparison from the hypotheses and the signs of its atoms alone."""
    if sort_of(goal.args[0]) != REAL:
        return equal(scope, *goal.args)
    return _by_arithmetic(scope, goal, _BRIEF)


def _markov(scope: Scope, goal: Term, strength: Strength) -> list[Fact]:
    candidates = list(chances.markov_candidates(_gathered(scope, goal, 0).survey))
    proofs = [(span, prove(span.scope, formula, strength)) for span, formula in candidates[:4]]
    return [noted(span.lifted(fact), "Markov's inequality") for span, fact in proofs if fact]


def _descents(scope: Scope, goal: Term, strength: Strength) -> Iterator[list[Fact]]:
    """Facts from which the goal may follow."""

    def below(inner_scope: Scope, formula: Term) -> Fact | None:
        return prove(inner_scope, formula, strength.below)

    descent = Descent(scope, goal, below)
    gaps = descent.gaps()
    yield cases.by_branches(scope, goal, below)
    for gap in gaps:
        yield from descent.member_by_member(gap)
        yield from descent.merged(gap)
    yield _markov(scope, goal, strength.below)
    for gap in gaps:
        yield descent.paired(gap)
    yield descent.completed_square(gaps[-1])
    hypotheses = _gathered(scope, goal, 0).facts()
    yield from descent.with_hypothesis(gaps[-1], hypotheses)
    others = [
        atom
        for fact in hypotheses
        for atom in atoms_of(fact.formula)
        if atom.op in (*ADDITIVE, "supremum", "infimum")
    ]
    yield descent.paired(gaps[-1], list(dict.fromkeys(others))) if others else []
    yield double_sums.facts_for(scope, goal, below)


def _has_no_binder(goal: Term) -> bool:
    return all(each.op != "lambda" or each.args[0].op == "sym" for each in subterms(goal))


def _comparison(scope: Scope, goal: Term, strength: Strength) -> Fact | None:
    def alike_strength(inner_scope: Scope, formula: Term) -> Fact | None:
        return prove(inner_scope, formula, strength)

    def below(inner_scope: Scope, formula: Term) -> Fact | None:
        return prove(inner_scope, formula, strength.below)

    if goal.op == "eq" and (fact := equal(scope, *goal.args)):
        return noted(fact, "both sides multiply out to the same")
    plain = replace(strength, rounds=0)
    for each in (replace(plain, work=0), replace(strength, work=0) if _has_no_binder(goal) else None, plain):
        if each and (fact := _by_arithmetic(scope, goal, each)):
            return fact
    if (event := cases.open_event(scope, goal)) is not None:
        return cases.on_event(scope, event, goal, alike_strength)
    if existence := next(cases.unnamed(scope), None):
        return cases.by_witness(scope, existence, goal, alike_strength)
    learned: list[Fact] = []
    for facts in _descents(scope, goal, strength) if strength.descents else ():
        if facts and (fact := _by_arithmetic(scope, goal, replace(plain, depth=max(plain.depth, 1)), facts)):
            return fact
        learned += facts
    if fact := _by_arithmetic(scope, goal, strength, learned):
        return fact
    if strength.descents and (existence := next(cases.attained(scope, goal), None)):
        if fact := cases.by_witness(scope, existence, goal, below):
            return fact
    if goal.op == "eq" and any(atom.op in ("supremum", "infimum", "expectation") for atom in atoms_of(goal)):
        return _backward(
            scope, "antisymmetry", binding_of("antisymmetry", x=goal.args[0], y=goal.args[1]), strength
        )
    return None


def _equation_of_objects(scope: Scope, goal: Term, strength: Strength) -> Fact | None:
    x, y = goal.args
    if (fact := equal(scope, x, y)) or sort_of(x) not in ("vector", "matrix"):
        return fact and noted(fact, "both sides multiply out to the same")
    binding = binding_of("vector_extensionality", x=x, y=y)
    laws = (f"{sort_of(x)}_{name}" for name in ("extensionality", "norm_definite"))
    return next(filter(None, (_backward(scope, name, binding, strength) for name in laws)), None)


def _backward(scope: Scope, name: str, binding: Binding, strength: Strength) -> Fact | None:
    """The law at these values, with a search for each premise."""
    fact = recalled(name, binding)
    values = completed(scope, fact.formula, binding)
    bound, wanted, _ = prefix(fact.formula)
    premises = []
    for premise in wanted if values else ():
        if not (proved := prove(scope, substitute(premise, values or {}), strength)):
            return None
        premises.append(proved)
    return instantiate(fact, [values[symbol] for symbol in bound], premises) if values else None


def _attempts(scope: Scope, goal: Term, strength: Strength) -> Iterator[Fact | None]:
    if goal.op in ("forall", "implies"):
        inner_goal = opened(scope, goal)
        fact = prove(inner_goal.scope, inner_goal.conclusion, strength)
        yield fact and inner_goal.closed(fact)
        return
    if goal.op == "eq" and sort_of(goal.args[0]) != REAL:
        yield _equation_of_objects(scope, goal, strength)
    elif goal.op in _ARITHMETICAL:
        yield _comparison(scope, goal, strength)
    elif is_arithmetical(goal):
        yield Arithmetic(scope, _gathered(scope, goal, 0).facts(), [goal]).prove(
            goal, strength.depth, strength.work
        )
    else:
        yield evident(scope, goal)
    if goal.op == "not":
        case = assumed(goal.args[0])
        contradiction = prove(scope.child([case]), FALSE, strength)
        yield contradiction and denied(case, contradiction)
    if goal.op in ("exists", "has_supremum", "has_infimum"):
        yield from _by_guess(scope, goal, strength)
    for name in _BACKWARD.get(goal.op, ()) if strength.descents else ():
        binding = match(conclusion(name), goal, AXIOMS[name])
        yield None if binding is None else _backward(scope, name, binding, strength.below)


def _by_guess(scope: Scope, goal: Term, strength: Strength) -> Iterator[Fact | None]:
    """A member that satisfies a condition, or a bound on a function, among the terms in play."""
    S, f = goal.args
    survey = _gathered(scope, goal, 0).survey
    if goal.op == "exists":
        guesses = [binding_of("exists_intro", S=S, p=f, y=y) for y in given.members(survey, S)]
        yield from (_backward(scope, "exists_intro", guess, strength) for guess in guesses)
        return
    name = f"{goal.op.removeprefix('has_')}_of_bounded"
    for bound in scope.setting.bounds:
        if bound.free <= scope.symbols:
            yield _backward(scope, name, binding_of(name, S=S, f=f, c=bound), strength)


@remembered
def prove(scope: Scope, goal: Term, strength: Strength) -> Fact | None:
    if known := scope.known.get(canonical(goal)) or scope.memory.get((prove, goal)):
        return known

    def attempt() -> Fact | None:
        try:
            return next(filter(None, _attempts(scope, goal, strength)), None)
        except TooLarge:
            return None

    scope.memory[prove, goal] = fact = scope.setting.effort.traced(goal, attempt)
    return fact
