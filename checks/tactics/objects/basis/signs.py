"""Signs that show in a term as it is written, and that multiplying it out would hide."""

from fractions import Fraction

from specbound.checks.tactics.core.facts import Fact, combine
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, evident
from specbound.checks.tactics.objects.basis.equations import by_algebra
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.theory.logic.signature import is_natural_literal
from specbound.theory.logic.terms import Term, as_term


def _of_binder(scope: ProofScope, term: Term, relation: str) -> Fact | None:
    span = range_of(scope, term)
    if span is None or (relation == "lt" and term.op != "expectation"):
        return None
    zero = as_term(0)
    pointwise = evident(span.scope, Term(relation, (zero, span.body(term))))
    if pointwise is None:
        return None
    vanishes = span.split(by_algebra(zero, zero * zero), [(zero, zero)])
    return combine(Term(relation, (zero, term)), span.lifted(pointwise), equations=[(-1, vanishes)])


def evident_sign(scope: ProofScope, term: Term, relation: str) -> Fact | None:
    """`0 <= term` or `0 < term`, as the relation says."""
    zero = as_term(0)
    goal = Term(relation, (zero, term))
    if term.op in ADDITIVE:
        return _of_binder(scope, term, relation)
    if term.op == "exp":
        return combine(goal, law("exp_positive", x=term.args[0]))
    if term.op in ("add", "mul", "div"):
        first, last = term.args
        below = term.op == "div" and by_law(scope, "inverse_positive", x=last)
        signs = [
            evident(scope, Term(relation, (zero, first))),
            below if term.op == "div" else evident(scope, Term(relation, (zero, last))),
        ]
        found = [each for each in signs if each]
        products = [(Fraction(1), found)] if term.op != "add" else [(Fraction(1), [each]) for each in found]
        return Fact(goal, "combine", products=products) if len(found) == 2 else None
    if relation == "lt":
        return None
    if (
        term.op == "pow"
        and is_natural_literal(term.args[1])
        and term.args[1].value % 2 == 0
        and term.args[1].value <= 64
    ):
        return combine(goal, law("square_nonnegative", x=term.args[0] ** (term.args[1].value / 2)))
    if term.op == "abs":
        halves = [(Fraction(1, 2), [law(f"abs_above_{side}", x=term.args[0])]) for side in ("left", "right")]
        return Fact(goal, "combine", products=halves)
    if term.op == "sqrt":
        return by_law(scope, "sqrt_nonnegative", x=term.args[0])
    if term.op == "variance":
        return _of_variance(scope, term)
    return None


def _of_variance(scope: ProofScope, term: Term) -> Fact | None:
    span = range_of(scope, term)
    if span is None:
        return None
    f, one = span.body(term), as_term(1)
    bound = law("expectation_cauchy_schwarz", **span.values(f=f, g=one))
    mean = span.lifted(by_algebra(f * one, f))
    unit = [span.lifted(by_algebra(one**2, one)), law("expectation_constant", c=one, **span.values())]
    definition = law("variance_definition", **span.values(f=f))
    multiples = [
        (-(span.of(f * one) + span.of(f)), mean),
        *[(span.of(f**2), each) for each in unit],
        (-one, definition),
    ]
    return combine(as_term(0) <= term, bound, equations=multiples)
