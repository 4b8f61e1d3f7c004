"""What follows at once from a fact: the parts of a conjunction, or the bounds of a member of a range."""

from collections.abc import Iterator, Sequence

from specbound.checks.kernel import AXIOMS
from specbound.checks.tactics.core.facts import Fact, assumed, by_cases, introduce, negation, prefix
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.patterns import match
from specbound.theory.logic.objects import negated
from specbound.theory.logic.terms import Term, implies, node

FALSE = node("lt", 0, 0)
ORDERS = ("le", "lt", "ge", "gt")
_SPACES = ("real", "vector")
# The laws with one premise, by that premise's operator.
_FORWARD = {
    "and": ["and_left", "and_right"],
    "member": ["nonempty_intro", "range_integer", "range_above", "range_below", "such_that_elim"],
    "in_space": ["space_integer", "space_positive"],
    "has_supremum": ["supremum_nonempty"],
    "has_infimum": ["infimum_nonempty"],
    "semidefinite": ["semidefinite_symmetric", "semidefinite_trace"],
    "not": ["ne_intro"],
    "smooth": [f"{space}_smooth_{part}" for space in _SPACES for part in ("differentiable", "nonnegative")],
    "lipschitz": [f"{source}_{target}_lipschitz_nonnegative" for source in _SPACES for target in _SPACES],
}


def absurd(formula: Term, fact: Fact, denial: Fact) -> Fact:
    """Any formula, from a fact and the fact that it is false."""
    return Fact(formula, "absurd", [law("not_elim", denial, fact, p=fact.formula)])


def denied(case: Fact, contradiction: Fact) -> Fact:
    """That an assumed formula is false, from the `0 < 0` that follows from it."""
    return law("not_intro", introduce(implies([case.formula], FALSE), [case], contradiction), p=case.formula)


def _of_denial(denial: Fact) -> Iterator[Fact]:
    formula = denial.formula.args[0]
    if formula.op in ORDERS:
        holds, fails = assumed(formula), assumed(negation(formula))
        yield by_cases((holds, absurd(fails.formula, holds, denial)), (fails, fails))
    elif formula.op == "or":
        p, q = formula.args
        for side, case in (("left", assumed(p)), ("right", assumed(q))):
            yield denied(case, absurd(FALSE, law(f"or_{side}", case, p=p, q=q), denial))
    elif formula.op == "not":
        (p,) = formula.args
        true, false = (
            assumed(node("lt", 0, node("indicator", p))),
            assumed(node("le", node("indicator", p), 0)),
        )
        refuted = absurd(p, law("false_of_indicator", false, p=p), denial)
        yield by_cases((true, law("true_of_indicator", true, p=p)), (false, refuted))
    elif formula.op == "and":
        p, q = formula.args
        first, second = assumed(p), assumed(q)
        conclusion = denied(second, absurd(FALSE, law("and_intro", first, second, p=p, q=q), denial))
        yield introduce(implies([p], negated(q)), [first], conclusion)


def _direct(fact: Fact) -> Iterator[Fact]:
    for name in _FORWARD.get(fact.formula.op, ()):
        binding = match(prefix(AXIOMS[name])[1][0], fact.formula, AXIOMS[name])
        if binding is not None:
            yield law(name, fact, **{symbol[0]: value for symbol, value in binding.items()})
    if fact.formula.op == "not":
        yield from _of_denial(fact)


def with_consequences(facts: Sequence[Fact]) -> list[Fact]:
    return [each for fact in facts for each in (fact, *with_consequences(list(_direct(fact))))]
