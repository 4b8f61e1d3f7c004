"""The kernel keeps sorts apart."""

import json

import pytest

from specbound.checks.claims.certificate_file import dumps, loads
from specbound.checks.kernel import (
    AXIOMS,
    Certificate,
    Citation,
    Ledger,
    Line,
    Malformed,
    Proof,
    Rejected,
    goals,
    obligations,
    replay,
)
from specbound.checks.kernel.sorts import at_sorts, check_sort
from specbound.theory.logic.objects import inner, matmul, minus, norm, over, plus, zero_of
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import SIGNATURE, IllSorted
from specbound.theory.logic.sorts import FORMULA, MATRIX, POINT, VECTOR, set_of
from specbound.theory.logic.terms import Family, Term, eq, forall, node, var, variables

a, b = variables("a b")
x, y = variables("x y", VECTOR)
A, B = variables("A B", MATRIX)
SOME_SORTS = {"'a": POINT, "'b": VECTOR, "'c": "real"}


def admit(claim, *lines, assume=(), support=()):
    return Ledger(support).admit(Proof("claim", Problem(claim, tuple(assume)), lines))


@pytest.mark.parametrize("name", AXIOMS)
def test_every_axiom_is_closed_and_well_sorted(name):
    assert not AXIOMS[name].free
    check_sort(at_sorts(AXIOMS[name], SOME_SORTS), FORMULA)


@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        (eq(node("norm", A * B - B * A), 0), "mul needs a real, and got a matrix"),
        (x <= y, "le needs a real, and got a vector"),
        (eq(x, A), "eq needs a vector, and got a matrix"),
        (eq(node("inner", x, A), 0), "inner needs a vector, and got a matrix"),
        (eq(norm(x), var("x")), "x is used with two different sorts"),
        (forall([var("x")], [], norm(x) >= 0), "x is used with two different sorts"),
        (Family("f", VECTOR, "real")[a] >= 0, "f needs a vector, and got a real"),
        (eq(var("p", FORMULA), var("p", FORMULA)), "got a formula"),
        (eq(var("s", "'a"), var("s", "'a")), "s has an invalid sort"),
        (eq(var("s", "real -> real"), var("s", "real -> real")), "s has an invalid sort"),
        (over("supremum", var("S", set_of(VECTOR)), a, a) >= 0, "supremum needs a vector -> real"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ill_sorted_citation_is_rejected(formula, complaint):
    with pytest.raises(Malformed, match=complaint):
        Ledger([Citation("cited", formula)])


def test_objects_cannot_be_combined():
    claim = eq(matmul(A, B), matmul(A, B))
    with pytest.raises(Rejected, match="only comparisons of numbers"):
        admit(claim, Line("combine", claim))


def test_products_of_matrices_do_not_commute_under_combine():
    claim = eq(norm(matmul(A, B)), norm(matmul(B, A)))
    with pytest.raises(Rejected, match="does not add up"):
        admit(claim, Line("combine", claim))


def test_a_variable_is_replaced_only_by_a_term_of_its_sort():
    law = AXIOMS["vector_norm_nonnegative"]
    lines = [
        Line("recall", law, name="vector_norm_nonnegative"),
        Line("instantiate", 0 <= norm(A), (0,), (A,)),
    ]
    with pytest.raises(Malformed, match="expected a vector, got a matrix"):
        admit(0 <= norm(A), *lines)


def test_a_law_about_vectors_is_not_one_about_matrices():
    claim = forall([A], [], node("le", 0, norm(A)))
    assert admit(claim, Line("recall", claim, name="matrix_norm_nonnegative")).axioms
    with pytest.raises(Rejected, match="does not say this"):
        admit(claim, Line("recall", claim, name="vector_norm_nonnegative"))


@pytest.mark.parametrize("sort", ["real", VECTOR, set_of(POINT), "network"])
def test_equality_holds_at_every_sort(sort):
    claim = at_sorts(AXIOMS["reflexivity"], {"'a": sort})
    assert admit(claim, Line("recall", claim, name="reflexivity")).axioms == {"reflexivity"}


def test_a_cited_symbol_keeps_its_sorts():
    cited = Citation("cited", Family("f", VECTOR, "real")[zero_of(VECTOR)] >= 0)
    claim = Family("f")[0] >= Family("f")[0]
    with pytest.raises(Malformed, match="f is used with two different sorts"):
        admit(claim, Line("recall", cited.formula, name="cited"), Line("combine", claim), support=[cited])


def test_a_line_cannot_give_a_symbol_another_sort():
    with pytest.raises(Rejected, match="not in scope"):
        admit(norm(x) <= norm(x), Line("combine", var("x") <= var("x")))


def test_an_entry_may_have_the_name_of_a_later_axiom():
    theorem = admit(a >= 0, Line("recall", a >= 0, name="holder"), support=[Citation("holder", a >= 0)])
    assert (theorem.assumes, theorem.axioms) == ({"holder"}, frozenset())


def test_an_unknown_operator_has_no_domain():
    assert "tan" not in SIGNATURE
    with pytest.raises(IllSorted, match="'tan' is not an operator"):
        obligations(Term("tan", (a,)) >= 0)


def test_a_supremum_owes_its_finiteness_and_the_domain_of_its_function():
    S, h, f = var("S", set_of(POINT)), var("h", POINT), Family("f", POINT, "real")
    finite, divisor = obligations(over("supremum", S, h, 1 / f[h]) >= 0)
    assert finite.op == "has_supremum"
    assert divisor is forall([h], [node("member", h, S)], node("ne", f[h], 0))


def test_moving_one_member_of_a_family_holds_the_others_fixed():
    s, later, j = Family("s"), Family("s_1"), var("j1")
    others = forall([j], [node("ne", j, 1)], eq(later[j], s[j]))
    expected = forall([later[1]], [others, s[1] <= later[1]], s[1] * s[2] <= later[1] * later[2])
    assert goals(Problem(node("increasing", s[1] * s[2], s[1]))) == [expected]


@pytest.mark.parametrize(
    ("side", "version"), [(a * b, 1), (inner(plus(x, y), minus(x, y)), 2)], ids=["real", "sorted"]
)
def test_a_certificate_has_the_least_version_that_holds_it(side, version):
    certificate = Certificate((), Proof("claim", Problem(side <= side), (Line("combine", side <= side),)))
    text = dumps(certificate)
    assert json.loads(text)["version"] == version
    assert replay(loads(text)).source.problem.claim is (side <= side)
