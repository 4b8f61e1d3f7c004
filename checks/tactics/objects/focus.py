"""Narrows a comparison to the one place in which its sides differ, as they mostly do in a chain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from specbound.checks.tactics.core.facts import Fact, combine, instantiate, noted, prefix
from specbound.checks.tactics.objects.arithmetic import Arithmetic, is_arithmetical
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, Span, range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, evident, opened
from specbound.checks.tactics.objects.basis.equations import with_arguments
from specbound.checks.tactics.objects.basis.laws import binding_of, law, recalled
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.scope import ProofScope, remembered
from specbound.checks.tactics.objects.descents.merging import WORDS
from specbound.checks.tactics.objects.instances.atoms import atoms_of
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA
from specbound.theory.logic.terms import COMPARISONS, Term, alike, as_term, node, substitute

_INCREASING = ("sqrt", "log", "exp")
_LIFTING_DEPTH, _LIFTING_WORK = 1, 3_000
_ZERO = as_term(0)


@dataclass(frozen=True)
class Focus:
    """A goal from which `widen` derives a wider one. If it `may_fail`, it says more than that one does."""

    scope: ProofScope
    goal: Term
    widen: Callable[[Fact], Fact | None]
    may_fail: bool = False

    def within(self, outer: "Focus") -> "Focus":
        def widen(fact: Fact) -> Fact | None:
            wider = self.widen(fact)
            return wider and outer.widen(wider)

        return Focus(self.scope, self.goal, widen, self.may_fail or outer.may_fail)


@remembered
def focuses(scope: ProofScope, goal: Term) -> Sequence[Focus]:
    """The narrowest goal, then the narrowest that loses nothing, and last the goal itself."""
    found = [Focus(scope, goal, lambda fact: fact)]
    while narrower := _narrowed(found[-1].scope, found[-1].goal):
        found.append(narrower.within(found[-1]))
    safe = [each for each in found if not each.may_fail]
    return list(dict.fromkeys([found[-1], safe[-1], found[0]]))


def _narrowed(scope: ProofScope, goal: Term) -> Focus | None:
    if goal.op == "ge":
        return Focus(scope, oriented(goal), lambda fact: combine(goal, fact))
    if goal.op not in ("le", "eq"):
        return None
    small, large = goal.args
    if (small.op, small.symbol, len(small.args)) != (large.op, large.symbol, len(large.args)):
        return None
    places = [at for at, pair in enumerate(zip(small.args, large.args, strict=True)) if not alike(*pair)]
    if len(places) != 1 or any(sort_of(part) == FORMULA for part in small.args):
        return None
    if small.args[places[0]].op == "lambda":
        return _under_binder(scope, goal)
    if sort_of(small.args[places[0]]) != sort_of(large.args[places[0]]):
        return None
    return (_in_equation if goal.op == "eq" else _in_inequality)(scope, goal, places[0])


def _in_equation(scope: ProofScope, goal: Term, place: int) -> Focus:
    small, large = goal.args
    inner = node("eq", small.args[place], large.args[place])
    is_invertible = small.op in ("add", "sub", "neg", "mul", "div", *_INCREASING)
    return Focus(scope, inner, lambda fact: with_arguments(small, {place: fact}), not is_invertible)


def _in_inequality(scope: ProofScope, goal: Term, place: int) -> Focus | None:
    small, large = goal.args
    op, a, b = small.op, small.args[place], large.args[place]
    if op in ("add", "sub", "neg"):
        is_subtracted = op == "neg" or (op, place) == ("sub", 1)
        return Focus(scope, b <= a if is_subtracted else a <= b, lambda fact: combine(goal, fact))
    if op == "mul" or (op, place) == ("div", 0):
        factor = small.args[1 - place] if op == "mul" else 1 / small.args[1]
        if (sign := evident(scope, _ZERO <= factor)) is None:
            return None
        return Focus(
            scope, a <= b, lambda fact: Fact(goal, "combine", products=[(Fraction(1), [sign, fact])])
        )
    if op in _INCREASING:
        return Focus(scope, a <= b, lambda fact: _by_monotonicity(scope, goal, fact))
    return None


def _by_monotonicity(scope: ProofScope, goal: Term, fact: Fact) -> Fact | None:
    atoms = set(atoms_of(goal))
    domains = [
        each
        for each in scope.object_facts
        if each.formula.op in COMPARISONS
        and is_arithmetical(each.formula)
        and atoms.issuperset(atoms_of(each.formula))
    ]
    return Arithmetic(scope, [fact, *domains], [goal]).prove(goal, _LIFTING_DEPTH, _LIFTING_WORK)


def _under_binder(scope: ProofScope, goal: Term) -> Focus | None:
    small, large = goal.args
    if small.op == "integral":
        return _under_integral(scope, goal)
    is_extreme = small.op in ("supremum", "infimum")
    congruent = goal.op == "eq" and small.op in ("total", "product")
    if not (small.op in ADDITIVE or is_extreme or congruent) or (span := range_of(scope, small)) is None:
        return None

    def widen(fact: Fact) -> Fact | None:
        if is_extreme:
            return _between_extremes(span, goal, fact)
        whole = span.rewritten(small, fact) if goal.op == "eq" else span.lifted(fact)
        return noted(whole, WORDS[span.op])

    return Focus(span.scope, goal.with_args([span.body(small), span.body(large)]), widen, may_fail=True)


def _between_extremes(span: Span, goal: Term, pointwise: Fact) -> Fact | None:
    small, large = goal.args
    if goal.op == "le":
        return _extremes_in_order(span, small, large, pointwise)
    f, g = pointwise.formula.args
    below = _extremes_in_order(span, small, large, combine(f <= g, equations=[(1, pointwise)]))
    above = below and _extremes_in_order(span, large, small, combine(g <= f, equations=[(-1, pointwise)]))
    return below and above and law("antisymmetry", below, above, x=small, y=large)


def _extremes_in_order(span: Span, small: Term, large: Term, pointwise: Fact) -> Fact | None:
    """Each value of one function is beyond the other's extreme, which is therefore a bound on it."""
    op, one = small.op, as_term(1)
    bounded, bound, order = (small, large, "le") if op == "supremum" else (large, small, "ge")
    attained = by_law(span.scope, f"{op}_bounds", y=span.variable, **span.values(f=span.body(bound)))
    inhabited = evident(span.outer, node("nonempty", *span.domain))
    sign = evident(span.outer, _ZERO <= one)
    if not (attained and inhabited and sign):
        return None
    each = combine(node(order, one * span.body(bounded), bound), pointwise, attained)
    premises = (inhabited, sign, span.everywhere(each))
    tight = law(f"{op}_tight", *premises, c=bound, d=one, **span.values(f=span.body(bounded)))
    return noted(combine(small <= large, tight), "member by member")


def _under_integral(scope: ProofScope, goal: Term) -> Focus | None:
    (f, a, b), g = goal.args[0].args, goal.args[1].args[0]
    name = "integral_le" if goal.op == "le" else "integral_congruence"
    binding = binding_of(name, f=f, g=g, a=a, b=b)
    rule = recalled(name, binding)
    bound, wanted, _ = prefix(rule.formula)
    *conditions, pointwise = (substitute(premise, binding) for premise in wanted)
    premises = [fact for condition in conditions if (fact := evident(scope, condition))]
    if len(premises) < len(conditions):
        return None
    inside = opened(scope, pointwise)

    def widen(fact: Fact) -> Fact:
        whole = instantiate(rule, [binding[symbol] for symbol in bound], [*premises, inside.closed(fact)])
        return noted(whole, "point by point")

    return Focus(inside.scope, inside.conclusion, widen, may_fail=True)
