"""Proves a formula about objects, by the tactic for its operator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from specbound.checks.kernel import AXIOMS
from specbound.checks.tactics.core.facts import Fact, assumed, instantiate, noted, prefix
from specbound.checks.tactics.core.polynomials import TooLarge
from specbound.checks.tactics.objects import cases
from specbound.checks.tactics.objects.arithmetic import Arithmetic, is_arithmetical
from specbound.checks.tactics.objects.basis.binders import ADDITIVE
from specbound.checks.tactics.objects.basis.conditions import INTRODUCTIONS, completed, evident, opened
from specbound.checks.tactics.objects.basis.consequences import FALSE, ORDERS, denied
from specbound.checks.tactics.objects.basis.equations import carried, right, symmetric
from specbound.checks.tactics.objects.basis.laws import binding_of, conclusion, recalled
from specbound.checks.tactics.objects.basis.patterns import Binding, match, oriented
from specbound.checks.tactics.objects.basis.scope import ProofScope, remembered
from specbound.checks.tactics.objects.basis.signs import evident_sign
from specbound.checks.tactics.objects.descents import (
    double_sums,
    merging,
    pairing,
    squares,
    suprema,
    tails,
    telescoping,
)
from specbound.checks.tactics.objects.descents.comparison import Comparison, Prove
from specbound.checks.tactics.objects.descents.merging import MEANS
from specbound.checks.tactics.objects.forms.normal_form import equal, sides
from specbound.checks.tactics.objects.instances import given
from specbound.checks.tactics.objects.instances.atoms import atoms_of
from specbound.checks.tactics.objects.instances.gathering import MAX_NESTING, Gathering
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import COMPARISONS, Term, as_term, canonical, substitute, subterms

_ARITHMETICAL = (*COMPARISONS, "integer", "power_defined")
_ORDERED_BINDERS = ("supremum", "infimum", "expectation", "probability", "covering_number")
_DESCENTS = (
    suprema.branch_by_branch,
    telescoping.telescoped,
    suprema.member_by_member,
    tails.markov,
    double_sums.exchanged,
    merging.merged,
    pairing.within_goal,
    squares.completed,
    squares.both_sides,
    squares.without_root,
    merging.after_a_trade,
    tails.union_bound,
    merging.through_jensen,
    merging.through_a_tangent,
    pairing.with_hypotheses,
    double_sums.written_out,
)
_SPACES = ("real", "vector")
# Laws whose premises deserve a search of their own, by the operator that they conclude.
_BACKWARD = {
    **INTRODUCTIONS,
    "semidefinite": ["semidefinite_intro"],
    "convex": [f"{space}_convex_intro" for space in _SPACES],
    "concave": [f"{space}_concave_intro" for space in _SPACES],
    "lipschitz": [f"{source}_{target}_lipschitz_intro" for source in _SPACES for target in _SPACES],
    "le": ["spectral_le", "norm_inf_le", "covering_le"],
}


@dataclass(frozen=True)
class Strength:
    """How hard to try: nested descents, rounds of laws, and the depth and work of each call to arithmetic."""

    descents: int
    rounds: int
    depth: float
    work: int
    # Whether facts about general terms are carried to their sums and expectations, which is costly.
    lifts: bool = True

    @property
    def below(self) -> "Strength":
        return replace(self, descents=self.descents - 1)


_BRIEF = Strength(descents=0, rounds=0, depth=0, work=100)


def at(strength: Strength) -> Prove:
    return lambda scope, goal: prove(scope, goal, strength)


@remembered
def _gathered(scope: ProofScope, goal: Term, rounds: int, lifts: bool) -> Gathering:
    return Gathering(scope, [goal], nesting=0 if lifts else MAX_NESTING).with_laws(rounds)


@remembered
def _arithmetic(
    scope: ProofScope, goal: Term, rounds: int, lifts: bool, extra: tuple[Fact, ...]
) -> Arithmetic | None:
    """None if these rounds of laws add nothing to the hypotheses."""
    gathering = _gathered(scope, goal, rounds, lifts)
    if gathering is None:
        return None
    facts = gathering.facts(extra)
    if rounds and not extra and len(facts) == len(_gathered(scope, goal, 0, False).facts()):
        return None
    return Arithmetic(scope, facts, [goal.with_args(map(right, sides(scope, goal)))])


def _by_arithmetic(
    scope: ProofScope, goal: Term, strength: Strength, extra: Sequence[Fact] = ()
) -> Fact | None:
    equations = sides(scope, goal)
    lifts = strength.lifts and strength.rounds > 0 and _speaks_of_binders(scope, goal)
    arithmetic = _arithmetic(scope, goal, strength.rounds, lifts, tuple(extra))
    if arithmetic is None:
        return None
    fact = arithmetic.prove(goal.with_args(map(right, equations)), strength.depth, strength.work)
    return fact and carried(fact, goal, [symmetric(each) for each in equations])


@remembered
def _as_written(scope: ProofScope, goal: Term) -> Arithmetic | None:
    """For a goal whose substance is in its numbers, and which multiplying out its objects would only blur."""
    gap = scope.expand(goal.args[0] - goal.args[-1] if goal.op in COMPARISONS else goal.args[0])
    if not is_scalar(goal) and all(
        atom.kind in ("sym", "div", "abs", "sum") or not is_scalar(atom.term) for atom in gap.atoms
    ):
        return None
    atoms = set(atoms_of(goal))
    stated = [
        each
        for each in scope.object_facts
        if each.formula.op in COMPARISONS and is_arithmetical(each.formula)
    ]
    known = [fact for fact in stated if atoms.issuperset(atoms_of(fact.formula))]
    signs = [evident(scope, as_term(0) <= atom) for atom in atoms_of(goal) if atom.op != "sym"]
    return Arithmetic(scope, [*known, *filter(None, signs)], [goal])


def briefly(scope: ProofScope, goal: Term) -> Fact | None:
    """A comparison from the hypotheses and the signs of its atoms alone."""
    if sort_of(goal.args[0]) != REAL:
        return equal(scope, *goal.args)
    ordered = oriented(goal)
    is_sign = ordered.op in ("le", "lt") and ordered.args[0] is as_term(0)
    return (is_sign and evident_sign(scope, ordered.args[1], ordered.op)) or _by_arithmetic(
        scope, goal, _BRIEF
    )


def _speaks_of_binders(scope: ProofScope, goal: Term) -> bool:
    formulas = [goal, *[fact.formula for fact in scope.object_facts if fact.formula.op in COMPARISONS]]
    return not all(map(_has_no_binder, formulas))


def _has_no_binder(goal: Term) -> bool:
    return all(each.op not in (*MEANS, *ADDITIVE, "total", "product") for each in subterms(goal))


def _by_descents(scope: ProofScope, goal: Term, strength: Strength) -> Fact | None:
    """Each descent's findings by themselves, and then all of them together with the instances of laws."""
    comparison = Comparison(scope, goal, at(strength.below), _gathered(scope, goal, 0, False))
    finishing = replace(strength, rounds=0, depth=max(strength.depth, 1))
    learned: list[Fact] = []
    for descent in _DESCENTS if strength.descents and goal.op in (*ORDERS, "eq") else ():
        for facts in filter(None, descent(comparison)):
            if fact := _by_arithmetic(scope, goal, finishing, facts):
                return fact
            learned += facts
    return _by_arithmetic(scope, goal, strength, learned)


def _comparison(scope: ProofScope, goal: Term, strength: Strength) -> Iterator[Fact | None]:
    if goal.op == "eq" and (fact := equal(scope, *goal.args)):
        yield noted(fact, "both sides multiply out to the same")
    plain = replace(strength, rounds=0)
    yield _by_arithmetic(scope, goal, replace(plain, work=0))
    if (event := cases.open_event(scope, goal)) is not None:
        yield _by_arithmetic(scope, goal, replace(strength, work=0)) if event.op == "exists" else None
        yield cases.on_event(scope, event, goal, at(strength))
        return
    if strength.descents and all(right(side).op == "num" for side in sides(scope, goal)):
        yield cases.impossible(scope, goal, at(strength.below))
    if existence := next(cases.unnamed(scope), None):
        yield cases.by_witness(scope, existence, goal, at(strength))
        return
    yield _by_arithmetic(scope, goal, replace(strength, work=0)) if _has_no_binder(goal) else None
    if written := _as_written(scope, goal):
        yield written.prove(goal, strength.depth + 1, 2 * strength.work)
    yield _by_arithmetic(scope, goal, replace(plain, work=plain.work // 2))
    yield _by_descents(scope, goal, strength)
    if not strength.descents:
        return
    if goal.op == "eq" and any(atom.op in _ORDERED_BINDERS for atom in atoms_of(goal)):
        yield _backward(
            scope, "antisymmetry", binding_of("antisymmetry", x=goal.args[0], y=goal.args[1]), strength
        )
    elif existence := next(cases.attained(scope, goal), None):
        yield cases.by_witness(scope, existence, goal, at(strength.below))
    else:
        yield cases.by_some_member(scope, goal, at(strength.below))


def _equation_of_objects(scope: ProofScope, goal: Term, strength: Strength) -> Fact | None:
    x, y = goal.args
    if (fact := equal(scope, x, y)) or sort_of(x) not in ("vector", "matrix"):
        return fact and noted(fact, "both sides multiply out to the same")
    binding = binding_of("vector_extensionality", x=x, y=y)
    laws = (f"{sort_of(x)}_{name}" for name in ("extensionality", "norm_definite"))
    return next(filter(None, (_backward(scope, name, binding, strength) for name in laws)), None)


def _backward(scope: ProofScope, name: str, binding: Binding, strength: Strength) -> Fact | None:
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


def _attempts(scope: ProofScope, goal: Term, strength: Strength) -> Iterator[Fact | None]:
    if goal.op in ("forall", "implies"):
        inner_goal = opened(scope, goal)
        fact = prove(inner_goal.scope, inner_goal.conclusion, strength)
        yield fact and inner_goal.closed(fact)
        return
    if goal.op == "eq" and sort_of(goal.args[0]) != REAL:
        yield _equation_of_objects(scope, goal, strength)
    elif goal.op in _ARITHMETICAL:
        yield from _comparison(scope, goal, strength)
    elif is_arithmetical(goal):
        yield Arithmetic(scope, _gathered(scope, goal, 0, False).facts(), [goal]).prove(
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


def _by_guess(scope: ProofScope, goal: Term, strength: Strength) -> Iterator[Fact | None]:
    """A member that satisfies a condition, or a bound on a function, among the terms in play."""
    S, f = goal.args
    survey = _gathered(scope, goal, 0, False).survey
    if goal.op == "exists":
        guesses = [binding_of("exists_intro", S=S, p=f, y=y) for y in given.members(survey, S)]
        yield from (_backward(scope, "exists_intro", guess, strength) for guess in guesses)
        return
    name = f"{goal.op.removeprefix('has_')}_of_bounded"
    for bound in scope.setting.bounds:
        if bound.free <= scope.symbols:
            yield _backward(scope, name, binding_of(name, S=S, f=f, c=bound), strength)


@remembered
def prove(scope: ProofScope, goal: Term, strength: Strength) -> Fact | None:
    if known := scope.known.get(canonical(goal)) or scope.memory.get((prove, goal)):
        return known

    def attempt() -> Fact | None:
        try:
            return next(filter(None, _attempts(scope, goal, strength)), None)
        except TooLarge:
            return None

    scope.memory[prove, goal] = fact = scope.setting.effort.traced(goal, attempt)
    return fact
