import json
import math
import runpy
import tracemalloc
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from mpmath import mp, mpf

from specbound import InputError
from specbound.numerics.proxy.analysis import analyze
from specbound.numerics.proxy.spectra import of_matrix, of_product, of_rotated_product

TESTS = Path(__file__).parents[2]
TinyBert = runpy.run_path(str(TESTS / "tiny_bert.py"))["TinyBert"]


def close(value, rel=1e-9):
    return pytest.approx(value, rel=rel, abs=0)


def dense_matrices(model, layer, score_scale):
    Q, K, V, O = (
        np.split(each, model.heads) for each in (*(model[layer, x] for x in "QKV"), model[layer, "O"].T)
    )
    matrices = {(None, "M_in"): model[layer, "M_in"].T, (None, "M_out"): model[layer, "M_out"].T}
    for head in range(model.heads):
        matrices[head, "QK"] = score_scale * Q[head].T @ K[head]
        matrices[head, "V_tilde"] = V[head].T @ O[head]
    return matrices


def dense_analysis(model, grid=None, score_scale=1.0, L_phi=1.13, tolerance=None):
    """The formulas of docs/analyze.md by dense SVDs and mpmath, sharing nothing with the product."""
    L, N, heads = model.layers, model.hidden, range(model.heads)
    M = math.ceil(L + math.log(N))
    grid = [k / M for k in range(2 * M + 1)] if grid is None else grid
    alpha, rows, sums = mpf(1), {}, [1, 1]
    for layer in reversed(range(L)):
        W = dense_matrices(model, layer, score_scale)
        spectra = {place: np.linalg.svd(matrix, compute_uv=False) for place, matrix in W.items()}
        C = {place: mpf(values[0]) for place, values in spectra.items()}
        block = C[None, "M_in"] * C[None, "M_out"]
        for (head, kind), values in spectra.items():
            gamma = {"M_in": C[None, "M_out"], "M_out": 1, "V_tilde": block}.get(kind)
            gamma = 2 * C[head, "V_tilde"] * block if kind == "QK" else gamma
            values = values[values > (tolerance or 1e-10 * N) * values[0]]
            T = [
                mpf((values**p).sum()) ** (1 / (p + 2))
                * (gamma * alpha * L) ** (p / (p + 2))
                * N ** ((p + 1) / (p + 2))
                for p in grid
            ]
            norms = np.linalg.norm(W[head, kind], axis=0).sum(), np.abs(W[head, kind]).sum()
            rows[layer, head, kind] = (len(values), grid[T.index(min(T))], min(T), C[head, kind], *norms)
            weight = alpha * gamma / (2 if kind == "QK" else 1)
            sums = [total + (weight * norm) ** (mpf(2) / 3) for total, norm in zip(sums, norms, strict=True)]
        alpha *= L_phi * block * sum(C[h, "V_tilde"] * (1 + 4 * C[h, "QK"]) for h in heads)
    return rows, [sum(row[2] for row in rows.values()) + mp.sqrt(L), *(total**1.5 for total in sums)]


def assert_agrees(analysis, expected):
    rows, totals = expected
    assert len(analysis.matrices) == len(rows)
    for m in analysis.matrices:
        found = (m.rank, m.p, m.contribution, m.spectral_norm, m.norm_21, m.norm_11)
        assert found == close(tuple(map(float, rows[m.layer, m.head, m.kind]))), m.label
    found = (analysis.proxy, analysis.edelman_proxy, analysis.trauger_tewari_proxy)
    assert [float(mpf(str(a)) / b) for a, b in zip(found, totals, strict=True)] == close([1, 1, 1])


@pytest.mark.parametrize("reference", sorted((TESTS / "data" / "proxy").glob("*.json")), ids=lambda p: p.stem)
def test_agrees_with_the_authors_code(reference, require):
    expected = json.loads(reference.read_text())
    try:
        analysis = analyze(expected["model"])
    except InputError as error:
        require("the hub" not in str(error), f"the hub: {error}")
        raise
    matrices = expected.pop("matrices")
    assert expected.pop("model") == analysis.model
    assert {key: float(getattr(analysis, key)) for key in expected} == close(expected)
    for matrix, row in zip(analysis.matrices, matrices, strict=True):
        assert (matrix.head, matrix.kind) == (row.pop("head"), row.pop("kind"))
        assert {key: getattr(matrix, key) for key in row} == close(row)
    assert analysis.shape_only


@pytest.mark.parametrize(("scale", "decay"), [(2, 0.3), (1, 1), (1, 2.5), (2, 5), (0.3, 0), (1, 9)])
def test_decaying_spectra_against_a_dense_svd(tmp_path, scale, decay):
    model = TinyBert(layers=3, scale=scale, decay=decay)
    analysis = analyze(model.save(tmp_path))
    assert_agrees(analysis, dense_analysis(model))
    assert any(0 < m.p < 2 for m in analysis.matrices) == (decay >= 1)


@pytest.mark.parametrize(
    ("options", "meaning"),
    [
        ({"scale_scores": True}, {"score_scale": 0.5}),
        ({"L_phi": 3}, {"L_phi": 3}),
        ({"rank_tolerance": 0.05}, {"tolerance": 0.05}),
        ({"threads": 3}, {}),
    ],
)
def test_options(tmp_path, options, meaning):
    model = TinyBert(decay=1.5)
    assert_agrees(analyze(model.save(tmp_path), **options), dense_analysis(model, **meaning))


def test_continuous_optimum_and_switch_ratio_against_a_fine_grid(tmp_path):
    model = TinyBert(scale=1.5, decay=1.5)
    on_grid, continuous = analyze(model.save(tmp_path)), analyze(tmp_path, continuous=True)
    rows, _ = dense_analysis(model, grid=[k / 250 for k in range(501)])
    for m in continuous.matrices:
        _, p, least, *_ = rows[m.layer, m.head, m.kind]
        assert m.p == pytest.approx(p, abs=0.004)
        assert least * (1 - 1e-5) <= m.contribution <= least * (1 + 1e-9)
        assert (m.switch_ratio >= 1) == (p == 0)
    assert {m.p == 0 for m in continuous.matrices} == {True, False}
    assert continuous.proxy < on_grid.proxy


def test_a_matrix_switches_when_divided_by_its_ratio(tmp_path):
    def last_output(model):
        found = analyze(model.save(tmp_path), continuous=True)
        return next(m for m in found.matrices if (m.layer, m.kind) == (1, "M_out"))

    model = TinyBert()
    ratio, original = float(last_output(model).switch_ratio), model[1, "M_out"]
    for share, switches in ((0.999, False), (1.001, True)):
        model[1, "M_out"] = original / (ratio * share)
        assert (last_output(model).p > 0) == switches


def test_reading_tells_shape_from_rank_from_spectrum(tmp_path):
    model = TinyBert(scale=4)
    full = analyze(model.save(tmp_path))
    assert full.shape_only and "shape alone" in full.reading[1]
    assert float(full.proxy) == close(2 * (2 * 3 * math.sqrt(4 * 12) + 2 * 12) + math.sqrt(2))
    model[0, "M_in"][:, 5:] = 0
    deficient = analyze(model.save(tmp_path))
    assert not deficient.shape_only and "below full in 1 of 16" in deficient.reading[1]
    small = analyze(TinyBert(scale=0.1).save(tmp_path))
    assert not small.shape_only and "above 0 in 16 of 16" in small.reading[1]
    assert all("not guarantees" in each._repr_html_() for each in (full, deficient, small))


def test_two_hundred_layers_stay_finite_and_right(tmp_path):
    model = TinyBert(layers=200, hidden=4, heads=1, width=6, scale=5)
    analysis = analyze(model.save(tmp_path))
    assert Decimal("1e800") < analysis.edelman_proxy < Decimal("1e2000")
    assert_agrees(analysis, dense_analysis(model, grid=[0, 1 / 202, 1, 2]))


@pytest.mark.parametrize("factor", [1e-4, 1e-50, 1e50])
def test_scaled_weights_keep_their_rank(tmp_path, factor):
    model = TinyBert(scale=0.05 * factor)
    analysis = analyze(model.save(tmp_path))
    assert {(m.kind, m.rank) for m in analysis.matrices} == {
        ("QK", 4),
        ("V_tilde", 4),
        ("M_in", 12),
        ("M_out", 12),
    }
    assert_agrees(analysis, dense_analysis(model))


@pytest.mark.parametrize("part", ["Q", "V", "M_in", "M_out"])
def test_zero_matrix(tmp_path, part):
    model = TinyBert()
    model[1, part] *= 0
    analysis = analyze(model.save(tmp_path))
    assert_agrees(analysis, dense_analysis(model))
    zeros = [m for m in analysis.matrices if m.rank == 0]
    assert {(m.layer, m.p, m.contribution, m.switch_ratio) for m in zeros} == {(1, 0, 0, None)}
    assert analyze(tmp_path, continuous=True).proxy <= analysis.proxy


def test_round_off_never_counts_as_rank(tmp_path):
    model = TinyBert()
    model[0, "M_in"] = model[0, "M_in"][:, :3] @ model[0, "Q"][:3]
    model[0, "K"][1] = model[0, "K"][0] / 3
    for tolerance in (None, 0):
        first, _, scores, *_ = analyze(model.save(tmp_path), rank_tolerance=tolerance).matrices
        assert (first.rank, scores.rank) == (3, 3)


@pytest.mark.parametrize("condition", [10, 9e3, 1e5, 1e7])
def test_every_singular_value_is_accurate_at_any_conditioning(condition):
    rng = np.random.default_rng(1)
    left, right, turn = (np.linalg.qr(rng.normal(size=(rows, 30)))[0] for rows in (200, 200, 30))
    values = np.geomspace(1, 1 / condition, 30)
    matrix = left * values @ turn
    for spectrum in (
        of_matrix(matrix),
        of_matrix(matrix.T),
        of_product(matrix, right),
        of_product(right, matrix),
    ):
        assert spectrum.values == close(values, 2e-8)
    assert of_product(matrix, right).norm_11 == close(np.abs(matrix @ right.T).sum())
    assert of_matrix(matrix).norm_11 == close(np.abs(matrix).sum())
    # The product is well conditioned although its factors are not.
    assert of_product(matrix, right / values @ turn).values == close(np.ones(30), 2e-8)


def test_rotary_bounds_are_attained_by_aligned_factors():
    left, right = np.eye(5, 2) * [3, 1], np.eye(5, 2) * [0.5, 2]
    bounds = of_rotated_product(left, right)
    assert bounds.values == close(np.linalg.svdvals(left @ [[0, 1], [-1, 0]] @ right.T)[:2])
    assert (bounds.norm_21, bounds.norm_11) == close((3 * 2.5, 4 * 2.5))


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(layers):
        folder = TinyBert(layers=layers, hidden=32, heads=1, width=2000).save(tmp_path / str(layers))
        tracemalloc.start()
        analyze(folder, threads=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(20) < 1.3 * peak(2)
