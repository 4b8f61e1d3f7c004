"""What a claim obliges its proof to show, and what a theorem may then be used for."""

from dataclasses import replace

import pytest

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
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import node, variables
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_claim, read_problem, read_term

x, y = variables("x y")
CITED = Citation("cited", read_claim("f[0] <= 1"))


def recalling(name, claim, source):
    formula = read_claim(claim)
    return Proof(name, Problem(formula), (Line("recall", formula, name=source),))


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("x^2/3 <= x^0", []),
        ("x/0 == 0", ["0 != 0"]),
        ("0*log(sqrt(x)/y) == 0", ["0 <= x", "y != 0", "0 < sqrt(x)/y"]),
        ("x^(-1) <= x^y", ["power_defined(x, -1)", "power_defined(x, y)"]),
        ("f[1/x] <= 1 <= log(y)", ["x != 0", "0 < y"]),
        ("increasing(1/x, x)", ["x != 0"]),
        ("forall(k, 1/k > 0, log(k) < k)", ["forall(k, 1/k > 0, 0 < k)"]),
        (
            "Sum(1/k, (k, 1, k)) >= 0",
            ["integer(1)", "integer(k)", "forall(k_1, integer(k_1), 1 <= k_1, k_1 <= k, k_1 != 0)"],
        ),
        (
            "Integral(log(t), (t, 0, 1/x)) <= 0",
            ["x != 0", "integrable(function(t, log(t)), 0, 1/x)", "forall(t, 0 < t, t <= 1/x, 0 < t)"],
        ),
        ("integrable(function(t, 1/(t - t)), 0, 1)", ["forall(t, 0 < t, t <= 1, t - t != 0)"]),
        ("continuous(function(t, log(t)), x)", ["0 < x"]),
        ("derivative(function(t, sqrt(t)), x, 1/y)", ["y != 0", "0 <= x"]),
    ],
)
def test_obligations(claim, expected):
    assert [show(formula) for formula in obligations(read_claim(claim))] == expected


def test_monotonicity_ranges_over_pairs_of_points_of_the_region():
    problem = read_problem("decreasing(x_1*x, x)", ["x < y", "x_1 < 0"])
    assert list(map(show, goals(problem))) == ["forall(x_2, x_2 < y, x <= x_2, x_1*x_2 <= x_1*x)"]


def test_the_constant_of_an_order_is_defined_positive_and_independent():
    problem = read_problem("x <~ y*x", constants=["y"])
    assert list(map(show, goals(problem, 1 / y))) == ["y != 0", "0 < 1/y", "x <= 1/y*(y*x)"]
    with pytest.raises(Rejected, match="needs its constant"):
        goals(problem)
    for constant in ("x", "C[y]", "Sum(k, (k, 1, x))"):
        with pytest.raises(Rejected, match="not declared constant"):
            goals(problem, read_term(constant))


@pytest.mark.parametrize(
    ("claim", "missing"), [("1/x == 1/x", r"ne\(x, 0\)"), ("x == x <= y", r"le\(x, y\)"), ("x < x", "lt")]
)
def test_every_goal_must_be_reached(claim, missing):
    lines = tuple(Line("combine", read_claim(text)) for text in ("1/x == 1/x", "x == x"))
    with pytest.raises(Rejected, match=f"does not reach its goal {missing}"):
        Ledger().admit(Proof("claim", read_problem(claim), lines))


@pytest.mark.parametrize(
    "entry",
    [
        Citation("cited", x + 1),
        Citation("cited", node("lesssim", x, y)),
        Proof("claim", Problem(node("chain")), ()),
        Proof("claim", Problem(node("chain", node("increasing", x, x))), ()),
        Proof("claim", Problem(node("increasing", x, x + 1)), ()),
        Proof("claim", Problem(x <= y, (x <= y, node("chain", x <= y))), ()),
        Proof("claim", Problem(node("lesssim", x, y)), (), x <= y),
    ],
)
def test_an_ill_formed_entry_is_malformed(entry):
    with pytest.raises(Malformed):
        Ledger().admit(entry)


def test_a_theorem_keeps_its_assumptions_and_is_general_in_its_symbols():
    theorem = Ledger().admit(Proof("given", read_problem("f[x] > 0", ["f[x] > 0", "y > 0"]), ()))
    assert list(map(show, theorem.statements)) == ["forall((f[f_0], x, y), f[x] > 0, y > 0, f[x] > 0)"]


def test_a_citation_is_reported_through_any_depth_and_only_if_used():
    unused = Citation("unused", read_claim("1 <= 0"))
    inside = Line("introduce", read_claim("implies(0 < 1, f[0] <= 1)"), (1,))
    inside = replace(inside, block=(Line("recall", CITED.formula, name="first"),))
    ledger = Ledger([unused, CITED, recalling("first", "f[0] <= 1", "cited")])
    theorem = ledger.admit(Proof("second", Problem(inside.formula), (inside,)))
    assert (theorem.uses, theorem.assumes, theorem.fixed) == ({"first"}, {"cited"}, {("f", 1)})
    certificate = ledger.certificate("second")
    assert [entry.name for entry in certificate.support] == ["cited", "first"]
    assert replay(certificate) == theorem
    with pytest.raises(Rejected, match="cited, not proved"):
        ledger.certificate("cited")


def test_a_cited_symbol_is_never_generalized():
    ledger, general = Ledger([CITED, recalling("first", "f[0] <= 1", "cited")]), "forall(f[i], f[0] <= 1)"
    with pytest.raises(Rejected, match="does not say this"):
        ledger.admit(recalling("second", general, "first"))
    block = Line("introduce", read_claim(general), (0,), block=(Line("recall", CITED.formula, name="first"),))
    with pytest.raises(Rejected, match="not a fresh symbol"):
        ledger.admit(Proof("second", Problem(block.formula), (block,)))


def test_a_proof_recalls_neither_itself_nor_a_later_or_rejected_entry():
    ledger = Ledger()
    for source in ("false", "false", "later"):
        with pytest.raises(Rejected, match="does not say this"):
            ledger.admit(recalling("false", "1 <= 0", source))
    assert list(ledger) == []
    with pytest.raises(Rejected, match="does not say this"):
        replay(
            Certificate((recalling("early", "f[0] <= 1", "cited"), CITED), recalling("c", "0 < 1", "early"))
        )


@pytest.mark.parametrize("name", ["cited", next(iter(AXIOMS))])
def test_a_name_is_not_taken_twice(name):
    with pytest.raises(Rejected, match="is taken"):
        Ledger([CITED]).admit(Citation(name, read_claim("1 <= 0")))
