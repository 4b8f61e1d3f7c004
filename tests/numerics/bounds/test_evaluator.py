import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from mpmath import mp, mpf

from specbound.numerics.bounds.digits import confirmed_digits
from specbound.numerics.bounds.gap import FORMS, entropy_integral, network_entropy
from specbound.numerics.bounds.leading import leading_factor, regime_value
from specbound.numerics.bounds.network import Layer, Matrix, NetworkNorms
from specbound.numerics.bounds.theorems import covering_bound, gap_bound, identical_layers

CASES = [
    json.loads(line) for line in (Path(__file__).parents[2] / "data/values.jsonl").read_text().splitlines()
]
COVERING = dict(p=1, S=4, C=1, B=1, d=8, m=4, K=100, epsilon="0.1")
GAP = dict(L=2, N=8, T=9, n=10_000, delta="0.05", p=1, S=4, C_QK=1, C_V=1, C_M=1)


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_reference_values(case):
    if case["what"] == "covering":
        bound = covering_bound(case["values"], digits=40)
    else:
        bound = gap_bound(case["values"], form=case["form"], digits=40)
    assert Decimal(bound.value) == Decimal(case["value"])


@pytest.mark.parametrize(("side", "rounded"), [(1, "1.3"), (-1, "1.2")])
def test_a_value_beside_a_rounding_boundary(side, rounded):
    with mp.workdps(260):
        S = (mpf("1.25") + side * mpf(10) ** -200 - mp.ln2) / (2 * mp.log(9))
        values = dict(p=0, S=mp.nstr(S, 250), C=1, B=1, d=1, m=1, K=1, epsilon=1)
    assert covering_bound(values, digits=2).value == rounded


@pytest.mark.parametrize(
    ("compute", "digits", "allowed"),
    [
        (lambda: 1 - mpf(10) ** -9, 3, {"1.00"}),
        (lambda: mpf(10) ** 5000, 2, {"1.0e+5000"}),
        (lambda: mpf(5) / 2, 1, {"2", "3"}),
        (lambda: (mp.exp(mpf(10) ** -14) - 1) * 10**14, 16, {"1.000000000000005"}),
    ],
)
def test_carries_ties_and_cancellation(compute, digits, allowed):
    assert confirmed_digits(compute, digits) in allowed


def test_a_value_that_never_settles_is_a_fault():
    with pytest.raises(ArithmeticError):
        confirmed_digits(lambda: mpf(mp.dps), 5)


@pytest.mark.parametrize("p", [0, "1e-500", 1, 2])
@pytest.mark.parametrize("name", ["S", "C", "B"])
def test_a_zero_radius_leaves_log_2(name, p):
    assert covering_bound({**COVERING, "p": p, name: 0}, digits=20).value == "0.69314718055994530942"


def test_a_tiny_logarithm_is_not_lost():
    values = dict(p=0, S="1e500", C="1e-500", B=1, d=1, m=1, K=1, epsilon=1)
    assert covering_bound(values, digits=12).value == "16.6931471806"


@pytest.mark.parametrize("form", FORMS)
def test_degenerate_gaps(form):
    assert gap_bound({**GAP, "L_loss": 0, "B_loss": 0}, form=form).value == "0"
    assert float(gap_bound({**GAP, "C_w": 0}, form=form)) == pytest.approx(mp.sqrt(mp.log(40) / 20_000))
    assert gap_bound({**GAP, "L_phi": 0}, form=form) == gap_bound({**GAP, "S": 0}, form=form)


def test_one_sample_leaves_no_integral():
    bound = gap_bound({**GAP, "n": 1}, form="integral")
    assert float(bound) == pytest.approx(8 + mp.sqrt(mp.log(40) / 2))


def test_400_layers_pass_the_range_of_floats():
    values = {**GAP, "L": 400, "p": 2, "C_QK": 3, "C_V": 2, "C_M": 5}
    integral, total, rss = (Decimal(gap_bound(values, form=form).value) for form in FORMS)
    assert Decimal("1e420") < integral < rss < total < 100 * integral


def by_definition(network, n):
    def integrand(t):
        return mp.sqrt(network_entropy(network, mp.exp(-t), T=9, n=n)) * mp.exp(-t)

    return mp.quad(integrand, mp.linspace(0, mp.log(n) / 2, 3), method="gauss-legendre")


def test_the_integral_of_unlike_matrices_agrees_with_its_definition():
    first = Layer(Matrix(0, 3, 2), Matrix(2, 5, Fraction(1, 10**6)), Matrix(Fraction(1, 3), 2, 1))
    network = NetworkNorms([first, Layer(*reversed(first))], N=4, B=2, L_phi=Fraction(9, 8))
    with mp.workdps(30):
        assert mp.almosteq(
            entropy_integral(network, "integral", T=9, n=5000), by_definition(network, 5000), 1e-28
        )


@pytest.mark.parametrize("C_V", ["0.499", "0.51", "1e-9"])
def test_compressing_and_dropping_terms_keeps_the_integral(C_V):
    values = {**GAP, "L": 45, "C_QK": "1/4", "C_V": C_V, "C_w": 1, "B": 1, "L_phi": 1}
    network = identical_layers({name: Fraction(value) for name, value in values.items()})
    with mp.workdps(18):
        assert mp.almosteq(
            entropy_integral(network, "integral", T=9, n=20), by_definition(network, 20), 1e-16
        )


def test_gains_use_later_layers_and_the_input_norm_once():
    network = NetworkNorms(
        [Layer(*(Matrix(2, 1, C) for C in norms)) for norms in [(9, 2, 3), (1, 5, 7)]], N=1, B=2
    )
    assert network.gains() == [2 * 2 * 3 * 8 * 175, 3 * 2 * 175, 175, 2 * 5 * 7, 7, 1]
    assert mp.almosteq(
        leading_factor(network), sum(mp.sqrt(2 * gain) for gain in network.gains()) + mp.sqrt(2)
    )


@pytest.mark.parametrize(
    ("name", "bound", "expected"),
    [
        ("rank", "sum", 3 * 8 * 8),
        ("spectral", "rss", 24**0.5 * 16),
        ("frobenius", "sum", 8 * 3 * 8 * 8**0.5 * (1 + 0.5**0.5 + 1)),
        ("rank", "edelman", (1 + 8 * (1 + 2 * 4 ** (2 / 3))) ** 1.5),
        ("frobenius", "trauger-tewari", (1 + 8 * (2 * 72 ** (2 / 3) + 144 ** (2 / 3))) ** 1.5),
    ],
)
def test_regime_cells_at_rho_1(name, bound, expected):
    value = regime_value(name, bound, L=8, N=16, C_QK=Fraction(1, 4), C_V=1, C_M=Fraction(1, 2), r=4, F=9)
    assert value == pytest.approx(expected, rel=1e-12)


def test_a_bound_renders_as_mathematics():
    rendered = covering_bound({**COVERING, "epsilon": "1e-500"}, digits=3)._repr_latex_()
    assert r"\times 10^{337}" in rendered and "reconstructed" in rendered


def test_eval_covering_loads_neither_theory_nor_a_slow_library():
    script = "import sys, specbound.cli.eval; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"specbound.theory", "sympy", "numpy", "flint"} & set(loaded.split())
