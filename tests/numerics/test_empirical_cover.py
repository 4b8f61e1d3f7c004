import numpy as np
import pytest

from specbound.numerics.empirical_cover import (
    estimate_cover,
    insertion_radii,
    pairwise_distances,
    sample_class,
    unit_rows,
)

INTERVAL = dict(p=2, S=4, C=5, B=3, d=1, m=1, K=1)


@pytest.mark.parametrize(("p", "S"), [(0, 2), (0.5, 1.7), (1, 1), (2, 2.5), (2, 3)])
def test_the_sample_stays_in_the_class_and_half_lies_on_its_boundary(p, S):
    sigmas = np.linalg.svd(sample_class(p, S, 3, 4, 400, np.random.default_rng(0)), compute_uv=False)
    sums = np.where(sigmas > 1e-14, sigmas**p, 0).sum(axis=1)
    assert sigmas.max() == pytest.approx(1) and sums.max() == pytest.approx(S)
    on_boundary = np.isclose(sigmas[:, 0], 1) | (np.isclose(sums, S) & (p > 0))
    assert on_boundary[1::2].all() and on_boundary[::2].mean() < 0.05
    assert (np.isclose(sigmas[:, 0], 1) & np.isclose(sums, S)).any()


def test_distances_take_the_worst_row():
    generator = np.random.default_rng(1)
    matrices, rows = generator.standard_normal((5, 3, 2)), unit_rows(3, 6, generator)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    worst = np.linalg.norm(rows @ (matrices[1] - matrices[4]), axis=1).max()
    assert pairwise_distances(matrices, rows)[1, 4] == pytest.approx(worst)


def test_farthest_first_order():
    points = np.array([0.0, 1, 4, 10])
    assert insertion_radii(abs(points[:, None] - points), 0).tolist() == [np.inf, 10, 4, 1]


@pytest.mark.parametrize(("epsilon", "covering_number"), [(7, 1), (6, 1), (5.9, 2), (2.9, 3), (0.7, 9)])
def test_an_interval_has_a_known_covering_number(epsilon, covering_number):
    """The images fill [-6, 6]."""
    estimate = estimate_cover({**INTERVAL, "epsilon": epsilon}, samples=400)
    assert estimate.packing == covering_number <= estimate.sample_cover <= 2 * covering_number + 1
    assert not estimate.saturated


def test_a_tiny_radius_saturates_the_sample():
    estimate = estimate_cover({**INTERVAL, "d": 2, "m": 2, "K": 10**9, "epsilon": "1e-500"}, samples=100)
    assert estimate.saturated and 90 < estimate.packing <= 100


@pytest.mark.parametrize(
    "change", [{"S": 0}, {"C": 0}, {"B": 0}, {"p": 0, "S": 0.9}, {"p": "1e-500", "S": 0.9}]
)
def test_a_class_of_one_point(change):
    estimate = estimate_cover({**INTERVAL, "epsilon": "1e-500", **change}, samples=100)
    assert (estimate.packing, estimate.sample_cover, estimate.saturated) == (1, 1, False)


def test_counts_depend_on_the_seed_but_not_on_the_scale():
    values = dict(p=1, S=1.5, C=1, B=1, d=2, m=2, K=4, epsilon=0.3)
    scaled = {**values, "S": "1.5e400", "C": "1e400", "epsilon": "0.3e400"}
    first, same, other = (
        estimate_cover(v, seed=s, samples=300) for v, s in [(values, 1), (scaled, 1), (values, 2)]
    )
    assert first.radii == pytest.approx(same.radii) and first.packing == same.packing
    assert first.radii != pytest.approx(other.radii)
