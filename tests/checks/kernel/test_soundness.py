"""Certificates that try to pass off a false claim: by a wrong step, or by how a true one is shown."""

from fractions import Fraction

import pytest

from specbound.checks.claims.replaying import recheck
from specbound.checks.kernel import AXIOMS, Certificate, Citation, Ledger, Line, Proof, Rejected, goals
from specbound.checks.kernel.sorts import at_sorts
from specbound.theory.logic.objects import indicator, norm, over
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.sorts import FORMULA, POINT, REAL, VECTOR, law_of, set_of
from specbound.theory.logic.terms import (
    Family,
    Sum,
    as_term,
    eq,
    forall,
    function,
    implies,
    integer,
    node,
    var,
    variables,
)

a, b, k = variables("a b k")
x, y = variables("x y", VECTOR)
p, q = variables("p q", FORMULA)
omega, other = variables("omega omega_1", POINT)
X, Y = Family("X", POINT, REAL), Family("Y", POINT, REAL)
FALSE = as_term(0) < 0


def mean(outcome, body):
    return over("expectation", var("Pr", law_of(POINT)), outcome, body)


def proof(claim, *lines, assume=(), name="claim"):
    return Proof(name, Problem(claim, tuple(assume)), lines)


def rejects(complaint, claim, *lines, assume=(), support=()):
    with pytest.raises(Rejected, match=complaint):
        Ledger(support).admit(proof(claim, *lines, assume=assume))


def shown(claim, *assume, support=()):
    """What `recheck` makes of a claim that is among its own assumptions, with all that it owes."""
    result = recheck(Certificate(support, proof(claim, assume=[*assume, *goals(Problem(claim))])))
    assert result.ok
    return result


def test_a_name_is_not_fresh_at_another_sort():
    general = forall([var("a", VECTOR)], [], b < 0)
    rejects("not a fresh symbol", general, Line("introduce", general, (0,)), assume=[b < 0, a < 0])


def test_a_formula_symbol_is_not_generalized_while_it_is_assumed():
    rejects("not a fresh symbol", p, Line("introduce", forall([p], [], p), (0,)), assume=[p])


def test_a_predicate_does_not_capture_a_bound_variable():
    holds = Family("holds", VECTOR, FORMULA)
    law = forall([holds[x]], [], forall([y], [holds[y]], holds[x]))
    captured = forall([y], [eq(y, y)], eq(x, y))
    step = Line("instantiate", captured, (0,), (function(x, eq(x, y)),))
    rejects("the conclusion", captured, step, assume=[law, eq(y, y)])


def test_quantifiers_over_different_sorts_are_not_alike():
    def all_equal(sort):
        return forall(variables("u v", sort), [], eq(*variables("u v", sort)))

    rejects("does not reach", all_equal(REAL), assume=[all_equal("singleton")])


def test_induction_is_over_numbers():
    goal = forall([var("k", VECTOR)], [integer(a), a <= a], p)
    step = forall([k], [integer(k), a <= k, p], p)
    rejects("the conclusion", goal, Line("induction", goal, (0, 1, 2)), assume=[integer(a), p, step])


def test_cases_need_an_inequality():
    assume = [implies([p], FALSE), implies([q], FALSE)]
    rejects("not an inequality", FALSE, Line("cases", FALSE, (0, 1)), assume=assume)


def test_an_equation_of_vectors_does_not_enter_arithmetic():
    rejects(
        "only comparisons of numbers",
        eq(y, x),
        Line("combine", eq(y, x), (0,), (as_term(-1),)),
        assume=[eq(x, y)],
    )


@pytest.mark.parametrize("sort", [FORMULA, "claim", "real -> real", "set of formula", "'b"])
def test_a_sort_variable_stands_only_for_a_sort_of_values(sort):
    instance = at_sorts(AXIOMS["reflexivity"], {"'a": sort})
    rejects("invalid sort|eq needs", a <= a, Line("recall", instance, name="reflexivity"))


def test_a_citation_under_an_axiom_s_name_is_reported():
    cited = Certificate(
        (Citation("reflexivity", FALSE),), proof(FALSE, Line("recall", FALSE, name="reflexivity"))
    )
    assert recheck(cited).cited == {"reflexivity": "0 < 0"}


def test_a_fixed_symbol_keeps_its_sort_through_a_lemma():
    small = norm(x) <= 0
    lemma = proof(small, Line("recall", small, name="cited"), name="lemma")
    claim = var("x") <= 0
    support = [Citation("cited", small), lemma]
    rejects("two different sorts", claim, Line("recall", small, name="lemma"), support=support)


def test_moving_one_member_leaves_the_others():
    f = Family("f")
    (goal,) = goals(Problem(node("increasing", f[k] - f[a], f[k])))
    later = Family("f_1")
    wrong = forall([later[k]], [f[k] <= later[k], f[a] >= later[a]], f[k] - f[a] <= later[k] - later[a])
    block = (
        Line("combine", wrong.args[0].args[1].args[1], products=((Fraction(1), (0,)), (Fraction(1), (1,)))),
    )
    assert goal is not wrong
    rejects(
        "does not reach", node("increasing", f[k] - f[a], f[k]), Line("introduce", wrong, (2,), block=block)
    )


@pytest.mark.parametrize(
    "term",
    [
        indicator(node("or", a < 0, 1 / b < 0)),
        indicator(node("not", 1 / b < 0)),
        mean(omega, X[omega] / b),
        over("supremum", var("S", set_of(REAL)), k, k / b),
        node("cardinality", node("such_that", function(k, k < 1 / b))),
        node("gradient", function(k, k / b), a),
        Family("f")[1 / b],
    ],
    ids=repr,
)
def test_a_quotient_owes_its_condition_wherever_it_stands(term):
    assert any(repr(goal).rstrip(")").endswith("ne(b, 0") for goal in goals(Problem(eq(term, term))))


def test_recheck_tells_a_random_value_from_a_constant():
    random, constant = shown(eq(mean(omega, X[omega]), a)), shown(eq(mean(omega, var("X")), a))
    assert random.claim == constant.claim == "expectation(X) == a"
    assert "random(X)" in str(random) and "random(X)" not in str(constant)


def test_recheck_gives_the_sorts():
    assert "x, y: vector" in str(shown(eq(x, y)))
    assert shown(eq(a, b)).declarations == ()


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        (
            eq(mean(omega, mean(other, X[omega] * Y[other])), a),
            "expectation(expectation(X[outcome]*Y[outcome_1], (outcome_1, Pr)), (outcome, Pr)) == a",
        ),
        (X[omega] <= 0, "X[outcome] <= 0"),
        (forall([omega], [], X[omega] <= var("X")), "forall(outcome: point, X[outcome] <= X)"),
        (
            implies([forall([omega], [], X[omega] >= 0)], mean(omega, X[omega]) >= 0),
            "implies(forall(outcome: point, X[outcome] >= 0), expectation(X[outcome], (outcome, Pr)) >= 0)",
        ),
        (eq(Sum(1, k, 1, var("oo")), a), "Sum(1, (k, 1, oo_1)) == a"),
        (forall([omega], [], X[omega] <= mean(omega, X[omega])), "X <= expectation(X)"),
    ],
)
def test_recheck_writes_out_what_would_be_taken_for_something_else(claim, text):
    assert shown(claim).claim == text
