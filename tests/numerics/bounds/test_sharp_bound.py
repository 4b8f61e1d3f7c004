import math
import runpy
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pytest
from mpmath import mp
from scipy.optimize import minimize

from specbound import InputError
from specbound.numerics.bounds.covering import covering_entropy
from specbound.numerics.bounds.digits import real
from specbound.numerics.bounds.gap import FORMS
from specbound.numerics.bounds.post_hoc import post_hoc_bound
from specbound.numerics.bounds.sharp import formulas
from specbound.numerics.bounds.sharp.bound import sharp_bound
from specbound.numerics.bounds.sharp.cuts import schatten_cuts, trained_cuts
from specbound.numerics.bounds.theorems import gap_bound

ROOT = Path(__file__).parents[3]
SETTING = dict(N=8, T=9, n=10**6, delta=0.05)
CLASS = dict(SETTING, L=2, p=0, S=2, C_QK=1, C_V=1, C_M=1)


def omega(k):
    return math.log((math.pi**2 / 3 - 1) * (1 + abs(k)) ** 2)


def least_uniform_gap(gains, norms, N, rank, n, Omega=0, C_w=1):
    """The formula of docs/sharper-bounds.md with no tails, minimized by a general optimizer."""

    def gap(logarithms):
        *e, e_w = np.exp(logarithms)
        ratio = np.divide(norms, e)
        U = np.minimum(N**2 * np.log1p(2 * ratio), 2 * rank * N * np.log1p(4 * ratio)).sum()
        nats = U + N * np.log1p(2 / e_w) + math.log(2 / 0.05) + Omega
        return np.log(2 * C_w * (np.dot(gains, e) + e_w) + np.sqrt(nats / (2 * n)))

    return math.exp(minimize(gap, np.full(len(gains) + 1, -8.0)).fun)


def test_a_fixed_class_gets_the_best_allocation():
    bound = sharp_bound({**CLASS, "C_QK": 2, "C_V": 3, "C_M": 0.5, "B": 2, "L_phi": 1.5})
    rho = 1.5 * 0.5 * 3 * (1 + 2 * 2)
    gains = 1.5 * np.array([rho * 1.5 * 2**3, rho * 0.5 * 2, rho, 1.5, 0.5, 1])
    assert (bound.step, bound.provenance, bound.penalty) == ("uniform-cover", "extension", "0")
    assert float(bound) == pytest.approx(least_uniform_gap(gains, [2, 3, 0.5] * 2, 8, 2, 1e6), rel=1e-6)


def test_a_trained_network_pays_for_each_choice():
    flat = {kind: [1] * 8 for kind in ("QK", "V", "M")}
    bound = sharp_bound({**SETTING, "C_w": Fraction(9, 8) ** 3}, spectra=[flat])
    # The route, with M = 4; the norms; the ranks.
    Omega = math.log(9) + omega(-1) + 3 * omega(0) + omega(3) + 3 * math.log(9)
    assert float(bound.penalty) == pytest.approx(Omega)
    expected = least_uniform_gap([1, 1, 1], [1, 1, 1], 8, 8, 1e6, Omega, 1.125**3)
    assert float(bound) == pytest.approx(expected, rel=1e-6)


def test_a_small_tail_is_paid_for_and_not_dropped():
    layer = {"QK": [1] * 8, "V": [1] * 8, "M": [1, "1e-5"]}
    bound = sharp_bound(SETTING, spectra={0: layer})
    matrix = bound.matrices[-1]
    assert (matrix.layer, matrix.kind, matrix.rank) == (0, "M", "1")
    assert float(matrix.tail) == pytest.approx(2**-16, rel=1e-3)
    assert float(bound.penalty) == pytest.approx(4 * math.log(9) + omega(-1) + 4 * omega(0) + omega(-16))


def test_a_wide_frobenius_class_takes_the_single_scale():
    N, n = 10**5, 10**12
    bound = sharp_bound({**CLASS, "L": 1, "N": N, "n": n, "p": 2, "S": 1, "L_loss": 0.01})
    assert bound.step == "single-scale"
    assert {(matrix.rank, matrix.tail_norm) for matrix in bound.matrices} == {("0", "frobenius")}
    # Three tails at u/3 each cost 54 G^2 / u^2, and u + A / u is least at 2 sqrt(A).
    G = math.sqrt(N) + math.sqrt(2 * math.log(2 * n * 9))
    expected = 0.02 * 2 * math.sqrt(math.sqrt(2 * 54 / n) * G) + math.sqrt(math.log(40) / (2 * n))
    assert float(bound) == pytest.approx(expected, rel=2e-3)


def test_theorem_3_1_is_the_route_where_it_is_least():
    values = {**CLASS, "L": 1, "N": 10**6, "n": 1, "L_loss": 0.01}
    bound = sharp_bound(values)
    assert (bound.step, bound.provenance, bound.matrices) == ("theorem-3.1", "reconstructed", ())
    assert bound.value == gap_bound(values, form="integral").value


def test_choosing_a_route_costs_the_post_hoc_theorem_nothing():
    values, spectra = (
        {**SETTING, "N": 10**6, "n": 1, "L_loss": 0.001, "B_loss": 0.001},
        [dict(QK=[1], V=[1], M=[1])],
    )
    bound, paper = sharp_bound(values, spectra=spectra), post_hoc_bound(spectra, values, form="integral")
    assert (bound.step, bound.value, bound.penalty) == ("theorem-3.1", paper.value, paper.penalty)


def test_the_weights_that_the_routes_take_are_never_those_of_the_theorem():
    for sigma in (0, "1e-9", 1, "1e9"):
        spectra = [dict(QK=[sigma], V=["1e-9"], M=[1])]
        first = post_hoc_bound(spectra, SETTING).matrices[0]
        assert first.p > 0 or first.k >= 0


@pytest.mark.parametrize("seed", range(8))
def test_it_is_never_worse_and_the_breakdown_rises_to_it(seed):
    random = Random(seed)
    values = {name: 10 ** random.uniform(-2, 2) for name in ("S", "C_QK", "C_V", "C_M", "B", "L_loss")}
    values |= {"L": random.randint(1, 3), "p": random.randint(0, 4) / 2, "T": 9, "delta": 0.05}
    values |= {name: 10 ** random.randint(0, most) for name, most in (("N", 6), ("n", 12))}
    form = random.choice(FORMS)
    bound = sharp_bound(values, form=form)
    assert bound.baseline == gap_bound(values, form=form).value
    assert bound.value == min(bound.routes.values(), key=Decimal)
    assert all(float(bound) <= float(gap_bound(values, form=each)) for each in FORMS)
    steps = [float(source.bound) for source in bound.breakdown]
    assert all(earlier <= later for earlier, later in pairwise(steps))
    assert steps[0] == pytest.approx(math.sqrt(math.log(40) / (2 * values["n"])), rel=1e-3)
    assert steps[-1] == pytest.approx(float(bound), rel=1e-3)


@pytest.mark.parametrize(
    "change",
    [
        *({name: 0} for name in ("S", "C_V", "B", "C_w", "L_phi", "B_loss")),
        {"L_loss": 0, "B_loss": 0},
        {"p": "1e-500", "S": "1e9"},
        {"p": 2, "N": "1e400"},
        {"p": 1, "C_QK": "1e5000"},
    ],
)
def test_extreme_values(change):
    bound = sharp_bound({**CLASS, **change}, digits=6)
    assert 0 <= Decimal(bound.value) <= Decimal(bound.baseline)


def test_more_digits_extend_the_same_number():
    long = Decimal(sharp_bound(CLASS, digits=60).value)
    assert len(long.as_tuple().digits) == 60
    assert f"{long:.25g}" == sharp_bound(CLASS, digits=25).value


def test_spectra_may_be_iterators_and_zero():
    listed = dict(QK=[0], V=[1, 0.5], M=[2])
    once = {kind: iter(sigmas) for kind, sigmas in listed.items()}
    assert sharp_bound(SETTING, spectra=[once]) == sharp_bound(SETTING, spectra=[listed])


def tail_of(sigmas, cut):
    beyond = sigmas[int(cut.r) :]
    return max(beyond, default=0) if cut.norm == "spectral" else mp.norm(beyond) if beyond else 0


@pytest.mark.parametrize("p", ["0", "1/10", "1", "2"])
def test_each_schatten_cut_holds_for_the_flat_spectra_of_the_class(p):
    p, N, C, S = Fraction(p), 12, 3, Fraction(7, 2)
    with mp.workdps(50):
        ranks = range(1, N + 1) if p else range(1, 4)
        spectra = [[min(real(S / rank) ** real(1 / p), C) if p else C] * rank for rank in ranks]
        for cut in schatten_cuts(p, S, Fraction(C), N):
            worst = max(tail_of(sigmas, cut) for sigmas in spectra)
            assert worst <= real(cut.tail)
            if p and cut.norm == "spectral" and real(cut.tail) < C:
                assert worst == pytest.approx(cut.tail, rel=1e-15)


def test_each_trained_cut_holds_and_is_dyadic():
    sigmas = [Fraction(text) for text in ("3", "2", "2", "0.3", "1/1024", "1e-30")]
    cuts = trained_cuts(Counter(sigmas), 8)
    assert {cut.r for cut in cuts} == {0, 1, 2, 3, 4, 5, 6, 8}
    with mp.workdps(50):
        for cut in cuts[1:]:
            worst = tail_of(list(map(real, sigmas)), cut)
            assert worst <= cut.tail and (cut.tail < 2 * worst or not worst)
            assert mp.log(cut.tail, 2) * (2 if cut.norm == "frobenius" else 1) == pytest.approx(cut.k)


def test_the_sharp_tail_is_the_best_threshold_and_alone_can_lose_to_theorem_4_1():
    data = dict(C=1, B=1, d=4, m=4, K=100, epsilon=0.01)
    direct = [
        formulas.spectrum_direct_entropy(r=3 / tau, F=math.sqrt(3 * tau), **data)
        for tau in np.geomspace(1e-4, 1, 400)
    ]
    sharp = formulas.sharp_tail_entropy(p=1, S=3, **data)
    assert sharp <= min(direct) <= 1.0001 * sharp
    assert formulas.better_entropy(p=1, S=3, **data) < covering_entropy(p=1, S=3, **data) < sharp


def test_covering_the_scores_helps_only_when_the_width_is_large():
    def ratio(N):
        shared = dict(p=2, S=1, C=1, epsilon=0.1)
        rows = covering_entropy(B=1, d=N, m=N, K=1000 * 128, **shared)
        return formulas.bilinear_entropy(N=N, T=128, n=1000, **shared) / rows

    assert ratio(768) < 0.25 < 1 < ratio(1)


@pytest.mark.parametrize(
    ("values", "spectra", "message"),
    [
        ({**CLASS, "L": 1001}, None, "at most 1,000"),
        ({**CLASS, "p": 3}, None, "Schatten index"),
        (CLASS, [dict(QK=[1], V=[1], M=[1])], "comes from the spectra"),
        (SETTING, [dict(QK=[1], V=[1])], "kind M has no singular values"),
    ],
)
def test_bad_input(values, spectra, message):
    with pytest.raises(InputError, match=message):
        sharp_bound(values, spectra=spectra)


def test_the_table_in_the_docs_is_what_its_command_prints(capsys):
    runpy.run_path(str(ROOT / "benchmarks/sharp_table.py"), run_name="__main__")
    table = capsys.readouterr().out
    assert f"\n\n{table}\n" in (ROOT / "docs/sharper-bounds.md").read_text(encoding="utf-8")
    gains = [float(row.split("|")[-2].replace(",", "")) for row in table.splitlines()[2:]]
    assert len(gains) == 9 and min(gains) >= 10
