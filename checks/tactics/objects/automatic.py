"""Proof search for a whole problem about objects."""

from collections.abc import Sequence

from specbound.checks.kernel import Proof, goals, obligations
from specbound.checks.tactics.core.context import Effort
from specbound.checks.tactics.core.facts import Fact, assumed, combine, lay_out, prefix, recall
from specbound.checks.tactics.objects.basis.conditions import evident, specialized
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.scope import ProofScope, SearchSetting
from specbound.checks.tactics.objects.focus import focuses
from specbound.checks.tactics.objects.forms.definitions import rules
from specbound.checks.tactics.objects.forms.ends import spare_ends
from specbound.checks.tactics.objects.forms.normal_form import NORMS
from specbound.checks.tactics.objects.instances.functions import vanishing_gradients
from specbound.checks.tactics.objects.instances.given import first_indices
from specbound.checks.tactics.objects.search import Strength, briefly, prove
from specbound.checks.tactics.search.automatic import Search
from specbound.checks.tactics.search.outline import Library
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, as_term

# Most claims need few descents and little arithmetic, so both grow by turns.
_STRENGTHS = (
    *[Strength(descents, rounds=2, depth=0, work=400, lifts=False) for descents in range(4)],
    *[Strength(descents, rounds=2, depth=0, work=400) for descents in (0, 2)],
    Strength(descents=1, rounds=3, depth=1, work=3_000, lifts=False),
    Strength(descents=0, rounds=3, depth=1, work=3_000),
    Strength(descents=4, rounds=3, depth=1, work=3_000, lifts=False),
    Strength(descents=3, rounds=3, depth=1, work=3_000),
    Strength(descents=1, rounds=3, depth=2, work=15_000),
    Strength(descents=4, rounds=3, depth=2, work=15_000),
    Strength(descents=5, rounds=3, depth=4, work=100_000),
)
_FOR_DEFINEDNESS = _STRENGTHS[:9]
_CONSTANTS = (1, 2, 4, 16, 1000)
_METHODS = "multiplying out, the laws of norms, expectations and suprema, and comparing like terms"


def _scopes(problem: Problem, effort: Effort, facts: Sequence[Fact]) -> list[ProofScope]:
    """With definitions written out and, if there are any, without: a telescoping sum needs them folded."""
    symbols = problem.free.union(
        *[fact.formula.free for fact in facts], {(name, 0) for name in problem.constants}
    )
    stated = prefix(problem.claim.args[0] if problem.claim.op == "chain" else problem.claim)[2]
    bounds = [
        side for side in stated.args if sort_of(side) == REAL and side.op not in ("supremum", "infimum")
    ]
    unfolded, folded = (
        ProofScope(SearchSetting(effort, briefly, each, bounds), symbols, facts) for each in (True, False)
    )
    for scope in (unfolded, folded):
        scope.setting.spare_ends = spare_ends(problem.claim, scope.expand)
    scopes = [unfolded, folded] if rules(unfolded) != rules(folded) else [folded]
    derived = [*_signs_of_bounds(folded), *vanishing_gradients(folded)]
    return [scope.child(derived) for scope in scopes] if derived else scopes


def _signs_of_bounds(scope: ProofScope) -> list[Fact]:
    """A number that bounds a norm is not negative, which the scalar prover would not see."""
    found = []
    for fact in scope.object_facts:
        stated = oriented(prefix(fact.formula)[2])
        if stated.op in ("le", "lt") and stated.args[0].op in (*NORMS, "abs") and is_scalar(stated.args[1]):
            instance = specialized(scope, fact, first_indices(fact.formula))
            small, large = oriented(instance.formula).args if instance else stated.args
            if instance and large.free and (sign := evident(scope, as_term(0) <= small)):
                found.append(combine(as_term(0) <= large, instance, sign))
    return found


def _proof_of(scopes: Sequence[ProofScope], goal: Term, strength: Strength) -> Fact | None:
    for scope in scopes:
        *narrower, whole = focuses(scope, goal)
        # A narrower goal that loses nothing stands in for the whole one, until the search has grown strong.
        is_replaced = bool(narrower) and not narrower[-1].may_fail and not strength.depth
        for focus in narrower if is_replaced else [*narrower, whole]:
            if (fact := prove(focus.scope, focus.goal, strength)) and (wider := focus.widen(fact)):
                return wider
    return None


def search_objects(
    problem: Problem, effort: Effort, ledger: Library | None, uses: Sequence[str], name: str
) -> Search:
    assumptions = [assumed(formula) for formula in problem.assume]
    lemmas = (
        [recall(used, each) for used in uses for each in ledger[used].statements]
        if ledger is not None
        else []
    )
    scopes = _scopes(problem, effort, [*assumptions, *lemmas])
    defined = obligations(problem.claim)
    results = []
    if effort.trace:
        effort.trace.new_round("showing that the claim is defined")
    for obligation in defined:
        fact = evident(scopes[-1], obligation)
        if fact is None:
            fact = next(
                filter(None, (_proof_of(scopes, obligation, each) for each in _FOR_DEFINEDNESS)), None
            )
            if fact is None:
                return Search(undefined=obligation, tried=_METHODS)
            scopes = [scope.child([fact]) for scope in scopes]
        results.append(fact)
    links = problem.claim.args if problem.claim.op == "chain" else [problem.claim]
    constants = [*map(as_term, _CONSTANTS)] if any(link.op == "lesssim" for link in links) else [None]
    for strength in _STRENGTHS:
        if effort.trace:
            effort.trace.new_round(
                f"the last round, at depth {strength.depth}, began after {effort.spent:,} units of work"
            )
        for constant in constants:
            facts = []
            for goal in [each for each in goals(problem, constant) if each not in defined]:
                if (fact := _proof_of(scopes, goal, strength)) is None:
                    break
                facts.append(fact)
            else:
                return Search(Proof(name, problem, lay_out(assumptions, [*results, *facts]), constant))
    return Search(tried=_METHODS)
