"""Shows that no objects satisfy the hypotheses, by proving the opposite of one from all."""

from collections.abc import Iterator
from itertools import islice

from specbound.checks.kernel import Proof
from specbound.checks.tactics.core.context import Effort
from specbound.checks.tactics.core.facts import Fact, assumed, combine, lay_out, negation, prefix
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import specialized
from specbound.checks.tactics.objects.basis.consequences import FALSE, ORDERS
from specbound.checks.tactics.objects.basis.patterns import unknowns_of
from specbound.checks.tactics.objects.basis.scope import ProofScope, SearchSetting
from specbound.checks.tactics.objects.instances.given import first_indices
from specbound.checks.tactics.objects.search import Strength, briefly, prove
from specbound.checks.tactics.search.automatic import Search
from specbound.theory.logic.objects import over
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, var

_STRENGTH = Strength(descents=1, rounds=2, depth=0, work=300, lifts=False)
_MAX_HYPOTHESES = 8


def _against(scope: ProofScope, fact: Fact) -> Fact | None:
    formula = fact.formula
    if formula.op in ORDERS:
        opposite = prove(scope, negation(formula), _STRENGTH)
        return opposite and combine(FALSE, fact, opposite)
    for sign in (1, -1) if formula.op == "eq" and sort_of(formula.args[0]) == REAL else ():
        if apart := prove(scope, Term("lt", formula.args[::sign]), _STRENGTH):
            return combine(FALSE, apart, equations=[(-sign, fact)])
    return None


def _contradictions(scope: ProofScope) -> Iterator[Fact | None]:
    in_hand = {each.symbol_sorts: each for each in scope.ranging.values()}
    comparisons = [fact for fact in scope.object_facts if prefix(fact.formula)[2].op in (*ORDERS, "eq")]
    for fact in islice(comparisons, _MAX_HYPOTHESES):
        binders = unknowns_of(fact.formula).items()
        outcomes = {
            symbol: in_hand[each.symbol_sorts] for symbol, each in binders if each.symbol_sorts in in_hand
        }
        if (outcomes or not in_hand) and (
            instance := specialized(scope, fact, outcomes | first_indices(fact.formula))
        ):
            yield _against(scope, instance)


def _at_an_outcome(scope: ProofScope, problem: Problem) -> Iterator[Fact | None]:
    """What holds at every outcome is refuted at one, and an expectation carries that out."""
    declared = {symbol: sorts for each in problem.assume for symbol, sorts in each.declared.items()}
    for (name, arity), sorts in declared.items():
        is_law = not arity and sorts[0].startswith("law of ")
        mean = over("expectation", var(name, sorts[0]), var("omega", sorts[0].removeprefix("law of ")), 0)
        span = range_of(scope, mean) if is_law else None
        if span and (inside := next(filter(None, _contradictions(span.scope)), None)):
            yield combine(FALSE, span.lifted(inside))


def refute_assumptions(problem: Problem, effort: Effort) -> Search:
    """A proof of the problem's claim, whatever it is, from a contradiction."""
    assumptions = [assumed(formula) for formula in problem.assume]
    scope = ProofScope(SearchSetting(effort, briefly, unfolds_definitions=False), problem.free, assumptions)
    for attempts in (_contradictions(scope), _at_an_outcome(scope, problem)):
        if found := next(filter(None, attempts), None):
            lines = lay_out(assumptions, [Fact(problem.claim, "absurd", [found])])
            return Search(Proof("contradiction", problem, lines))
    return Search()
