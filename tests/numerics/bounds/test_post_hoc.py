import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from mpmath import mp, mpf

from specbound import InputError
from specbound.numerics.bounds.gap import FORMS, generalization_gap
from specbound.numerics.bounds.network import KINDS, Layer, Matrix, NetworkNorms
from specbound.numerics.bounds.peeling import grid_size, norm_exponent, omega, schatten_exponent
from specbound.numerics.bounds.post_hoc import post_hoc_bound

HAIR = Fraction(1, 10**300)
SETTING = dict(N=8, T=9, n=1000, delta=0.05, C_w=2.5)
SPECTRA = [
    {"QK": [1.5, 0.7, 0.3], "V": [0.9, 0.6, 0.45, 0.3, 0], "M": [0.03] + [1e-5] * 7},
    {"QK": [0.05, 0.004] + [3e-4] * 6, "V": [0.02] + [1e-4] * 7, "M": [0.9, 0.85]},
]


@pytest.mark.parametrize(
    ("sigmas", "p", "k"),
    [
        ([5, 3, HAIR, HAIR], 0, 2),
        (["0.6", "0.8"], 2, 0),
        (["0.6", "0.8", HAIR], 2, 1),
        (["0.1"] * 10, 1, 0),
        (["0.027", "0.343"], "1/3", 0),
        (["0.027", Fraction("0.343") + HAIR], "1/3", 1),
        (["0.027", Fraction("0.343") - HAIR], "1/3", 0),
        (["1/8"], "4/3", -4),
        ([], 1, 0),
    ],
)
def test_schatten_radii_at_and_beside_ties(sigmas, p, k):
    assert schatten_exponent(Counter(map(Fraction, sigmas)), Fraction(p)) == k


@pytest.mark.parametrize("i", [-40, -1, 0, 1, 40])
def test_norm_radii_at_and_beside_ties(i):
    tie = Fraction(25, 24) ** i
    assert [norm_exponent(norm, 3) for norm in (tie - HAIR, tie, tie + HAIR)] == [i, i, i + 1]


def test_grid_size():
    assert [grid_size(2, N) for N in (1, 2, 20, 21)] == [2, 3, 5, 6]


def test_the_weights_of_all_integers_sum_to_1():
    assert mp.nsum(lambda k: mp.exp(-omega(k)), [-mp.inf, mp.inf]) == pytest.approx(1)


def bound_at(indices, form, setting):
    """The post hoc bound of SPECTRA in plain floating point, which no tie there disturbs."""
    eta, sigmas = 17 / 16, [np.trim_zeros(np.array(layer[kind])) for layer in SPECTRA for kind in KINDS]
    k = [math.ceil(math.log2(sum(values ** float(p)))) for values, p in zip(sigmas, indices, strict=True)]
    i = [math.ceil(math.log(norm, eta)) for norm in [*map(max, sigmas), setting["C_w"]]]
    matrices = [Matrix(indices[j], mpf(2) ** k[j], eta ** i[j]) for j in range(6)]
    Omega = 6 * math.log(11) + sum(math.log((math.pi**2 / 3 - 1) * (1 + abs(x)) ** 2) for x in k + i)
    network = NetworkNorms([Layer(*matrices[:3]), Layer(*matrices[3:])], N=8, C_w=eta ** i[-1])
    rest = {name: value for name, value in setting.items() if name not in ("N", "C_w")}
    return float(generalization_gap(network, form, Omega=Omega, **rest))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("B_loss", [1, 10_000])
def test_the_value_is_that_of_the_choice_and_no_single_change_improves_it(form, B_loss):
    setting = {**SETTING, "B_loss": B_loss}
    bound = post_hoc_bound(SPECTRA, setting, form=form)
    chosen = [matrix.p for matrix in bound.matrices]
    assert float(bound) == pytest.approx(bound_at(chosen, form, setting), rel=1e-12)
    assert float(bound) <= bound_at([0] * 6, form, setting) * (1 + 1e-12)
    assert any(chosen) or form == "rss"
    for j in range(6):
        for step in range(11):
            changed = [*chosen[:j], Fraction(step, 5), *chosen[j + 1 :]]
            assert float(bound) <= bound_at(changed, form, setting) * (1 + 1e-12)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("zeros", [{}, {"B": 0}, {"L_phi": 0}, {"L_loss": 0}, {"C_w": 0}, {"n": 1}])
@pytest.mark.filterwarnings("error")
def test_zero_matrices_take_the_radii_1(form, zeros):
    bound = post_hoc_bound([dict.fromkeys(KINDS, [0])], {**SETTING, **zeros}, form=form)
    assert {(matrix.rank, matrix.k, matrix.i) for matrix in bound.matrices} == {(0, 0, 0)}
    assert 0 < float(bound) < math.inf


def test_values_beyond_floats_still_count():
    bound = post_hoc_bound([dict.fromkeys(KINDS, ["1e400", "1e-400"])] * 3, SETTING)
    assert {(matrix.rank, matrix.p, matrix.k) for matrix in bound.matrices} == {(2, 0, 1)}


@pytest.mark.parametrize(
    ("spectra", "message"),
    [
        ([], "from 1 to 1,000 layers"),
        ({1: SPECTRA[0], 3: SPECTRA[1]}, "layer 2 is missing"),
        ({2: SPECTRA[0]}, "layer 1 is missing"),
        (SPECTRA[0], "a list of layers"),
        ([{"QK": [1], "M": [1]}], "layer 1, kind V has no singular values"),
        ([{**SPECTRA[0], "O": [1]}], "must map the kinds"),
        ([{**SPECTRA[0], "V": "12"}], "kind V: expected a list"),
        ([{**SPECTRA[0], "V": [1] * 9}], "9 singular values, but the width is N = 8"),
        ([{**SPECTRA[0], "M": [math.nan]}], "layer 1, kind M: sigma must be a finite number"),
    ],
)
def test_bad_spectra(spectra, message):
    with pytest.raises(InputError, match=message):
        post_hoc_bound(spectra, SETTING)
