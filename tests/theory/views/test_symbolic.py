import pytest
import sympy

from specbound import InputError
from specbound.numerics.bounds.theorems import covering_bound, gap_bound
from specbound.theory.transformer.derivation import quantities
from specbound.theory.views.symbolic import quantity
from specbound.theory.views.symbolic_steps import step

COVERING = {"p": 1, "S": 3, "C": 2, "B": 1, "d": 4, "m": 5, "K": 10, "epsilon": 0.5}
SETTING = {"N": 8, "T": 4, "n": 1000, "delta": 0.05, "C_w": 1, "B": 2, "L_phi": 1, "L_loss": 1, "B_loss": 1}
LAYER = {"p": 0.5, "S": 3, "C_QK": 0.5, "C_V": 1.25, "C_M": 0.75}


def test_every_quantity_is_a_sympy_expression_with_hypotheses_and_provenance():
    for name, stated in quantities().items():
        found = quantity(name)
        assert {symbol.name for symbol in found.expression.atoms(sympy.Symbol)} >= set(found.symbols)
        assert len(found.hypotheses) == len(stated.hypotheses)
        assert found.provenance in found._repr_latex_()
        assert found.provenance in repr(found)


@pytest.mark.parametrize("p", [0, 0.5, 2])
def test_substituting_into_theorem_4_1(p):
    point = {**COVERING, "p": p}
    expected = pytest.approx(float(covering_bound(point).value))
    assert float(quantity("H").subs(**point).expression) == expected
    assert float(quantity("H").expression.subs(point)) == expected
    assert quantity("H").subs(**point).hypotheses == ()


def test_the_derivative_matches_a_difference_quotient():
    epsilon = sympy.Symbol("epsilon")
    H = quantity("H").subs(**{name: value for name, value in COVERING.items() if name != "epsilon"})
    value, slope = (sympy.lambdify(epsilon, each) for each in (H.expression, H.expression.diff(epsilon)))
    assert slope(0.5) == pytest.approx((value(0.500001) - value(0.499999)) / 2e-6)


def test_symbolic_depth_and_unrolling_agree_with_the_evaluator():
    expected = pytest.approx(float(gap_bound({**SETTING, **LAYER, "L": 3}).value))
    gap = quantity("gap-sum").identical_layers().subs(**SETTING, **LAYER, Omega=0)
    assert sympy.lambdify(sympy.Symbol("L"), gap.expression, "math")(3) == expected
    assert float(gap.unrolled(3).expression) == expected


def test_each_matrix_has_its_own_parameters():
    rank = quantity("complexity").subs(p_QK=0, p_V=0, p_M=0, N=1).unrolled(2)
    ranks = [rank.symbols[f"S_{kind}"][layer] for kind in ("QK", "V", "M") for layer in (1, 2)]
    assert rank.expression == sum(map(sympy.sqrt, ranks)) + sympy.sqrt(2)
    assert sympy.Gt(ranks[-1], 0) in rank.hypotheses


def test_a_family_may_vary_with_the_layer():
    complexity = quantity("complexity").subs(p_QK=0, p_V=0, p_M=0, N=1, S_QK="l^2", S_V=1, S_M=4)
    assert complexity.unrolled(4).expression == 10 + 4 + 8 + 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: quantity("gap"), "Choose from .*gap-sum"),
        (lambda: step("theorem-41"), "did you mean theorem-4.1"),
        (lambda: quantity("H").subs(p=3), "needs p <= 2"),
        (lambda: quantity("H").subs(d=2.5), r"needs integer\(d\)"),
        (lambda: quantity("H").subs(eps=1), "did you mean epsilon"),
        (lambda: quantity("H").subs(S=float("nan")), "value of S"),
        (lambda: quantity("H").subs(S="__import__('os')"), "value of S"),
        (lambda: quantity("complexity").subs(S_V="rho[l]"), "defines itself"),
        (lambda: quantity("monotonicity"), "no quantity"),
        (lambda: quantity("regime-rank"), "choose from rank-sum"),
        (lambda: quantity(42), "named by text"),
        (lambda: step(None), "named by its id"),
        (lambda: quantity("complexity").subs(C_V=-1), r"C_V\[l\] > 0"),
        (lambda: quantity("complexity").subs(C_V="3 - l").unrolled(3), "3 - 3 > 0"),
        (lambda: quantity("complexity").subs(N="l"), "is an index"),
        (lambda: quantity("complexity").unrolled(0), "from 1 to"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_lemma_is_a_sympy_relation():
    r, d, m, C, B, epsilon = sympy.symbols("r d m C B epsilon")
    claim = step("low-rank-cover").claims["low-rank-cover"]
    assert claim.conclusion.gts == r * (d + m) * sympy.log(1 + 4 * C * B / epsilon)
    assert sympy.Gt(epsilon, 0) in claim.hypotheses
    assert claim.provenance == "reconstructed"


@pytest.mark.parametrize("id", ["kappa", "dudley", "cover-chain", "geometric-sum"])
def test_claims_beyond_comparisons_convert_and_render(id):
    found = step(id)
    assert found.provenance in found._repr_markdown_()
    formulas = [each for claim in found.claims.values() for each in (claim.conclusion, *claim.hypotheses)]
    assert {isinstance(each, sympy.logic.boolalg.Boolean) for each in formulas} == {True}


@pytest.mark.parametrize(
    ("theorem", "name"),
    [
        ("theorem-4.1", "H"),
        ("theorem-3.1", "gap-sum"),
        ("theorem-3.1-rss", "gap-rss"),
        ("post-hoc", "post-hoc-gap-sum"),
        ("uniform-cover", "gap-uniform"),
        ("peeling", "post-hoc-penalty"),
    ],
)
def test_a_step_names_its_bound(theorem, name):
    assert quantity(theorem).name == name


@pytest.mark.parametrize("name", ["a", "b", "q", "G", "kappa", "Lambda", "H"])
def test_a_users_variable_may_have_the_name_of_an_abbreviation(name):
    others = {key: value for key, value in COVERING.items() if key != "S"} | {"p": 1}
    own = quantity("H").subs(S=name).subs(**others)
    assert list(own.symbols) == [name]
    assert float(own.subs(**{name: 3}).expression) == pytest.approx(
        float(quantity("H").subs(S=3, **others).expression)
    )


def test_substituted_numbers_are_worked_out():
    lines = [line.strip() for line in repr(quantity("H").subs(p=0, B=1, C=1, d="N", m="N")).splitlines()]
    assert lines[0].startswith("H = log(2) + kappa*a ")
    assert {"kappa = 1", "q = N", "Lambda = log(1 + 8/epsilon)", "a = 2*S*N*Lambda"} <= set(lines)
