import math
from fractions import Fraction
from importlib.util import find_spec

import numpy as np
import pytest
from flint import arb, ctx
from mpmath import mp
from scipy.optimize import minimize

from specbound.numerics.certification.enclosures import kl_inverse, singular_value_bounds, upper_decimal
from specbound.numerics.certification.guarantee import certify
from specbound.numerics.certification.margins import ACTIVATIONS, outputs, rounding_allowance
from specbound.numerics.certification.uniform_cover import (
    NetworkClass,
    ParameterBlock,
    best_allocation,
    gains,
)
from specbound.numerics.certification.weights import read_weights


def random_model(rng, N, L, scale=1.0):
    names = [f"layers.{l}.{kind}" for l in range(L) for kind in ("qk", "v", "m")]
    return {name: scale * rng.standard_normal((N, N)) for name in names} | {"readout": rng.standard_normal(N)}


def unit_rows(rng, *shape):
    X = rng.standard_normal(shape)
    return X / np.linalg.norm(X, axis=-1, keepdims=True)


def predict(model, X, activation="relu"):
    return outputs(read_weights(model), X, ACTIVATIONS[activation])


def omega(k):
    return math.log((math.pi**2 / 3 - 1) * (1 + abs(k)) ** 2)


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(128):
        yield


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_forward_pass_is_the_reference_transformer(require, activation):
    require(find_spec("torch"), "torch")
    import torch

    from specbound.numerics.certification.reference_transformer import ReferenceTransformer

    torch.manual_seed(0)
    model, X = (
        ReferenceTransformer(5, 3, activation).double(),
        2 * unit_rows(np.random.default_rng(0), 7, 4, 5),
    )
    expected = model(torch.from_numpy(X)).detach().numpy()
    assert predict(model.state_dict(), X, activation) == pytest.approx(expected, rel=1e-11)


def exact_output(model, X, L):
    def project(rows):
        return mp.matrix([[x / max(1, mp.norm(row)) for x in row] for row in rows.tolist()])

    X = mp.matrix(X.tolist())
    for l in range(L):
        qk, v, m = (mp.matrix(model[f"layers.{l}.{kind}"].tolist()) for kind in ("qk", "v", "m"))
        attention = mp.matrix([[x / sum(row) for x in row] for row in (X * qk * X.T).apply(mp.exp).tolist()])
        X = project(project(attention * X * v).apply(lambda z: max(z, 0)) * m)
    return mp.fdot(X[0, :], model["readout"].tolist())


@pytest.mark.parametrize("scale", [0.01, 1, 30])
def test_the_allowance_covers_the_rounding_errors(scale):
    rng = np.random.default_rng(1)
    model, X = random_model(rng, 3, 2, scale), unit_rows(rng, 20, 3, 3)
    norms = [[arb(np.linalg.norm(W, 2)) for W in layer] for layer in read_weights(model).layers]
    allowance = rounding_allowance(norms, arb(np.linalg.norm(model["readout"])), 3, 3, arb(1), arb(1))
    with mp.workdps(60):
        worst = max(abs(exact_output(model, x, 2) - f) for x, f in zip(X, predict(model, X), strict=True))
    assert 0 < worst < float(allowance)


@pytest.mark.parametrize("scale", [1e-310, 1e-30, 1, 1e90])
def test_singular_values_are_bounded_from_above_and_closely(scale):
    rng = np.random.default_rng(2)
    W = scale * rng.standard_normal((5, 2)) @ rng.standard_normal((2, 5))
    with mp.workdps(80):
        exact = sorted(mp.svd_r(mp.matrix(W.tolist()), compute_uv=False), reverse=True)
        for bound, sigma in zip(singular_value_bounds(W), exact, strict=True):
            assert 0 < mp.mpf(tuple(map(int, bound.man_exp()))) - sigma < 1e-11 * exact[0]


def test_a_wrong_decomposition_still_gives_upper_bounds(monkeypatch):
    monkeypatch.setattr(np.linalg, "svd", lambda W: (2 * np.eye(2), np.array([1.5, 0.0]), np.eye(2)))
    first, second = singular_value_bounds(np.diag([3.0, 1.0]))
    assert first >= 3 and second >= 1


@pytest.mark.parametrize("count, budget", [(0, "0.005"), (1, "1e-9"), (300, "0.1"), (999, "0.001")])
def test_the_inverse_divergence_is_rounded_up(count, budget):
    with mp.workdps(50):
        p, q = mp.mpf(count) / 1000, mp.mpf(kl_inverse(count, 1000, arb(budget)))

        def divergence(q):
            return (p * mp.log(p / q) if p else 0) + (1 - p) * mp.log((1 - p) / (1 - q))

        assert q > p and divergence(q - 1e-15) < mp.mpf(budget) <= divergence(q)


def test_the_inverse_divergence_saturates():
    assert kl_inverse(10, 10, arb(1)) == kl_inverse(0, 10, arb(1000)) == 1


def test_decimals_are_rounded_up():
    assert upper_decimal(Fraction(1, 3)) == "0.333334"
    assert upper_decimal(arb(1, 1e-20)) == "1.00001"
    assert upper_decimal(arb(2) ** 20_000) == "3.98028e+6020"


def test_gains_follow_the_sharp_constants():
    norms = [[arb(2), arb(3), arb(5)], [arb(7), arb(11), arb(13)]]
    rho = 2 * 13 * 11 * (1 + 2 * 7)
    first, second = [rho * 3 * 5 * 4**3, rho * 5 * 4, rho], [11 * 13, 13, 1]
    assert gains(norms, B=arb(4), L_phi=arb(2)) == [2 * gain for gain in first + second]


def test_the_allocation_spends_the_budget_and_is_optimal():
    dimensions, sizes = np.array([64, 64, 16, 8]), np.array([500, 0.1, 3, 2])
    blocks = [
        ParameterBlock(0, int(D), arb(b), arb(0), arb(0)) for D, b in zip(dimensions, sizes, strict=True)
    ]
    shares = best_allocation(blocks, arb("0.3"))
    assert sum(shares).overlaps(arb("0.3"))
    best = minimize(lambda t: dimensions @ np.log1p(sizes * np.exp(t).sum() / (0.3 * np.exp(t))), np.zeros(4))
    assert dimensions @ np.log1p(sizes / np.array(shares, float)) == pytest.approx(best.fun, rel=1e-6)


def test_a_small_tail_is_paid_for_and_a_large_one_is_kept():
    def cover(tail):
        sigma = [arb(1), *[arb(tail)] * 7]
        return NetworkClass([[sigma] * 3], arb(1), arb(1), arb(1)).cover(arb("0.25"))

    tiny, small, large = cover(0.9 * 2**-40), cover(0.9 * 2**-5), cover(0.5)
    assert (tiny.ranks, small.ranks, large.ranks) == ((1, 1, 1), (1, 1, 1), (8, 8, 8))
    # Three matrices of 16 parameters share with the readout what their tails leave of the radius.
    for found, radius in ((tiny, 0.25), (small, 0.25 - 3 * 2.0**-5)):
        x = radius / 56
        assert float(found.U) == pytest.approx(
            48 * math.log1p(4 / (16 * x)) + 8 * math.log1p(2 / (8 * x)), 1e-6
        )
    assert float(large.Omega) == pytest.approx(4 * omega(0) + 3 * math.log(9))
    assert float(tiny.Omega - large.Omega) == pytest.approx(3 * omega(40))


def test_a_matrix_of_rank_0_takes_a_positive_and_negligible_radius():
    zero, one = [arb(0)] * 4, [arb(1)] * 4
    cover = NetworkClass([[zero, one, one]], arb(1), arb(1), arb(1)).cover(arb("0.25"))
    assert cover.ranks == (0, 4, 4)
    assert 0 < cover.radii[0] < 1e-30
    x = 0.25 / 36
    assert float(cover.U) == pytest.approx(32 * math.log1p(2 / (16 * x)) + 4 * math.log1p(2 / (4 * x)), 1e-4)


def scalar_model(**changes):
    ones = {f"layers.0.{kind}": [[1.0]] for kind in ("qk", "v", "m")}
    return ones | {"readout": [1.0]} | changes


def test_a_guarantee_worked_by_hand():
    # f(x) = x, so every margin is 0.6, and the largest one of the grid below it is 2^(-12/16).
    y = np.tile([1, -1], 5_000)
    result = certify(scalar_model(), (0.6 * y.reshape(-1, 1, 1), y), delta=0.01, activation="identity")
    u = 2**-0.75 / 2
    U, Omega = 4 * math.log(1 + 2 / (u / 4)), omega(12) + 4 * omega(0) + 3 * math.log(2)
    assert float(result.margin) == pytest.approx(2 * u, rel=1e-5)
    assert (float(result.log_cover), float(result.penalty)) == pytest.approx((U, Omega), rel=1e-5)
    expected = -math.expm1(-(U + Omega + math.log(100)) / 10_000)
    assert expected <= float(result.error_bound) <= expected * (1 + 1e-5)
    assert (result.training_error, result.margin_error, result.route) == ("0", "0", "uniform-cover")
    assert result.error_bound in result._repr_html_()


def test_a_margin_within_the_allowance_counts_as_an_error():
    y = np.ones(1_000)
    result = certify(scalar_model(), (np.full((1_000, 1, 1), 1e-13), y))
    assert (result.training_error, result.error_bound) == ("1", "1")


@pytest.mark.parametrize("name", ["layers.0.v", "layers.0.m", "readout"])
def test_a_network_that_outputs_zero_is_always_wrong(name):
    model = scalar_model(**{name: np.zeros_like(scalar_model()[name])})
    assert certify(model, (np.ones((500, 2, 1)), np.ones(500))).error_bound == "1"


def test_a_zero_attention_matrix_costs_no_cover():
    model = {"layers.0.qk": np.zeros((4, 4)), "layers.0.v": np.eye(4), "layers.0.m": np.eye(4)}
    result = certify(model | {"readout": np.ones(4)}, (np.full((5_000, 2, 4), 0.5), np.ones(5_000)))
    assert [matrix.rank for matrix in result.matrices] == [0, 4, 4]
    assert float(result.error_bound) < 0.03


def test_huge_weights_in_a_deep_network_give_a_finite_answer():
    rng = np.random.default_rng(3)
    result = certify(random_model(rng, 2, 8, 1e90), (unit_rows(rng, 50, 2, 2), np.ones(50)))
    assert result.error_bound == "1"
    assert 1 < float(result.gap_bound) < math.inf
    assert mp.mpf("1e1000") < mp.mpf(result.rounding_allowance) < mp.inf


def best_of_many(rng, X, y, activation):
    """Training by random search, which overfits a small sample as any training does."""
    candidates = [random_model(rng, 2, 1, 1.5) for _ in range(40)]
    return min(candidates, key=lambda model: np.mean(y * predict(model, X, activation) <= 0.1))


def test_the_certified_error_is_never_below_the_held_out_error():
    bounds = []
    for seed in range(32):
        rng = np.random.default_rng(seed)
        n, noise = [20, 300, 3_000, 10_000][seed % 4], [0, 0.05, 0.2][seed % 3]
        X = unit_rows(rng, n + 20_000, 2, 2)
        y = np.sign(X[:, 0, 0] + X[:, 1, 0]) * np.where(rng.random(len(X)) < noise, -1, 1)
        model = best_of_many(rng, X[: min(n, 300)], y[: min(n, 300)], "tanh")
        bounds.append(float(certify(model, (X[:n], y[:n]), activation="tanh").error_bound))
        assert bounds[-1] >= np.mean(y[n:] * predict(model, X[n:], "tanh") <= 0)
    assert sum(bound < 0.5 for bound in bounds) >= 10


def test_random_labels_are_never_certified_below_one_half():
    training_errors = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        n = [4, 30, 300, 3_000][seed % 4]
        X, y = unit_rows(rng, n, 2, 2), rng.choice([-1, 1], n)
        result = certify(best_of_many(rng, X, y, "tanh"), (X, y), activation="tanh")
        training_errors.append(float(result.training_error))
        assert float(result.error_bound) >= 0.5
    assert min(training_errors) == 0
