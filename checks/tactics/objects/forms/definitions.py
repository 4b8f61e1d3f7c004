"""Hypotheses that are equations, used as rules that rewrite from left to right."""

from collections.abc import Iterator

from specbound.checks.tactics.core.facts import Fact, prefix
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import concluding, specialized
from specbound.checks.tactics.objects.basis.equations import (
    left,
    right,
    symmetric,
    transitive,
    with_arguments,
    with_each_operand,
)
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.patterns import match, unknowns_of
from specbound.checks.tactics.objects.basis.polynomials import LINEAR_OPERATIONS
from specbound.checks.tactics.objects.basis.scope import ProofScope, remembered
from specbound.checks.tactics.objects.forms.products import PRODUCTS, Normalize
from specbound.theory.logic.objects import is_scalar, matmul
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Symbol, Term, alike, subterms

# A quantified equation, and which of its sides is rewritten.
Rule = tuple[Fact, int]


def _is_rewritable(side: Term, value: Term) -> bool:
    """A symbol, an object such as a transpose, or a mean, an indicator or a square with a known value."""
    if side.op == "pow":
        return side.args[0].op == "sym" and not is_scalar(side) and value.op == "num"
    if sort_of(side) == REAL:
        return side.op == "sym" or (side.op in ("expectation", "indicator") and is_scalar(value))
    return side.op not in (*LINEAR_OPERATIONS, "identity")


def _leads_back(defined: Term, value: Term, uses: dict[Symbol, frozenset[Symbol]]) -> bool:
    if any(alike(each, defined) for each in subterms(value)):
        return True
    reached, waiting = set(), [symbol for symbol in value.free if symbol != defined.symbol]
    while waiting:
        reached.add(symbol := waiting.pop())
        waiting += uses.get(symbol, frozenset()) - reached
    return defined.op == "sym" and defined.symbol in reached and not defined.args


@remembered
def rules(scope: ProofScope) -> dict[tuple[str, str], list[Rule]]:
    """The rules by the head of what they rewrite. None leads back to its own start."""
    found: dict[tuple[str, str], list[Rule]] = {}
    uses: dict[Symbol, frozenset[Symbol]] = {}
    for fact in concluding(scope, "eq"):
        sides = prefix(fact.formula)[2].args
        for place, (defined, value) in enumerate([sides, sides[::-1]]):
            is_unknown = defined.op == "sym" and defined.symbol in unknowns_of(fact.formula)
            is_taken = defined.op == "sym" and not defined.args and defined.symbol in uses
            if (
                is_unknown
                or is_taken
                or not _is_rewritable(defined, value)
                or _leads_back(defined, value, uses)
            ):
                continue
            if place and is_scalar(fact.formula):
                continue
            if scope.setting.unfolds_definitions or defined.op != "sym":
                found.setdefault((defined.op, defined.name), []).append((fact, place))
                if defined.op == "sym":
                    uses[defined.symbol] = uses.get(defined.symbol, frozenset()) | value.free
                break
    return found


def _goes_too_far(scope: ProofScope, rule: Term, values: list[Term]) -> bool:
    """A recurrence takes `x[t + 1]` to `x[t]`, and must stop there."""
    sides = prefix(rule)[2].args
    if not any(side.op == "sym" and side.symbol in other.free for side, other in (sides, sides[::-1])):
        return False
    if values and all(sort_of(value) != REAL for value in values):
        return True
    offsets = [scope.expand(value).terms.get((), 0) for value in values if sort_of(value) == REAL]
    return not all(0 <= offset <= 2 for offset in offsets)


def _tidied_inside(scope: ProofScope, term: Term, normalize: Normalize) -> Fact:
    if term.op in ("expectation", "total") and (span := range_of(scope, term)):
        return span.rewritten(term, normalize(span.scope, span.body(term)))
    return with_each_operand(term, lambda each: normalize(scope, each))


def _instances(scope: ProofScope, term: Term, normalize: Normalize) -> Iterator[Fact]:
    for fact, place in rules(scope).get((term.op, term.name), ()):
        pattern = prefix(fact.formula)[2].args[place]
        binding = match(pattern, term, fact.formula) if unknowns_of(fact.formula) else {}
        if (
            binding is None
            or len(pattern.args) != len(term.args)
            or _goes_too_far(scope, fact.formula, [*binding.values()])
        ):
            continue
        if found := specialized(scope, fact, binding):
            equation = symmetric(found) if place else found
            if not alike(left(equation), term):
                equation = transitive(symmetric(_tidied_inside(scope, left(equation), normalize)), equation)
            if alike(left(equation), term):
                yield equation


def unfolded(scope: ProofScope, term: Term, normalize: Normalize) -> Fact | None:
    """One step by a hypothesis, for a term whose arguments are in normal form."""
    if found := next(_instances(scope, term, normalize), None):
        return found
    if term.op in PRODUCTS and term.args[1].op == term.op:
        A, (B, rest) = term.args[0], term.args[1].args
        if pair := next(_instances(scope, matmul(A, B), normalize), None):
            name = "matvec_matmul" if term.op == "matvec" else "matmul_associative"
            regrouped = symmetric(law(name, A=A, B=B, C=rest, x=rest))
            return transitive(regrouped, with_arguments(right(regrouped), {0: pair}))
    return None
