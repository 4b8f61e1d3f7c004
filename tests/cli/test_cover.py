import math

import pytest

from specbound.cli.cover_plot import cover_figure
from specbound.numerics import empirical_cover
from specbound.numerics.bounds.theorems import Bound, covering_bound

VALUES = dict(p=1, S=1.5, C=1, B=1, d=2, m=2, K=4)
COMMAND = ["cover", *(f"{name}={value}" for name, value in VALUES.items()), "--samples", 200]


def test_the_report_is_seeded_and_ordered(specbound):
    result = specbound(*COMMAND, "epsilon=0.4", "--seed", 3, "--json").json
    assert result == specbound(*COMMAND, "epsilon=0.4", "--seed", 3, "--json").json
    assert result["bound"] == covering_bound({**VALUES, "epsilon": 0.4}).value
    assert 0 < result["log_packing"] < result["log_sample_cover"] < math.log(200)
    assert result["provenance"] == "reconstructed"


@pytest.mark.parametrize(("epsilon", "saturated"), [(0.01, True), (1, False)])
def test_saturation_is_said(specbound, epsilon, saturated):
    assert ("saturated" in specbound(*COMMAND, f"epsilon={epsilon}").out) == saturated


def test_a_packing_above_the_bound_exits_1(specbound, monkeypatch):
    monkeypatch.setattr(
        empirical_cover, "covering_bound", lambda _: Bound("theorem-4.1", "1", "reconstructed")
    )
    assert specbound(*COMMAND, "epsilon=0.1").code == 1


def test_the_plot_is_written(specbound, tmp_path):
    assert specbound(*COMMAND, "epsilon=0.4", "--plot", tmp_path / "cover.png").code == 0
    assert (tmp_path / "cover.png").read_bytes().startswith(b"\x89PNG")


def test_the_plot_shows_the_bound_above_both_estimates():
    figure = cover_figure(empirical_cover.estimate_cover({**VALUES, "epsilon": 0.4}, samples=100))
    bound, cover, packing = (line.get_ydata() for line in figure.axes[0].lines[:3])
    assert all(a > b >= c for a, b, c in zip(bound, cover, packing, strict=True))
    assert packing[0] > 4 and packing[-1] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["epsilon=1", "--plot", "cover.txt"], ".png, .svg or .pdf"),
        (["epsilon=1e-500", "--plot", "cover.png"], "--plot needs epsilon"),
        (["epsilon=1", "--seed", -1], "seed"),
    ],
)
def test_bad_options(specbound, arguments, message):
    outcome = specbound(*COMMAND, *arguments)
    assert outcome.code == 2 and message in outcome.err
