"""What the report's figures show, and what its page keeps to itself."""

import math
import runpy
from pathlib import Path

import numpy as np
import pytest

from specbound.cli.report import comparison
from specbound.cli.report.privacy import shared_names, without_folders
from specbound.numerics import analyze
from specbound.numerics.proxy.random_matrices import RandomMatrix

TinyBert = runpy.run_path(str(Path(__file__).parents[1] / "tiny_bert.py"))["TinyBert"]


@pytest.fixture(scope="module")
def analyses(tmp_path_factory):
    models = [TinyBert(decay=1), TinyBert(decay=1), TinyBert(hidden=6, decay=2, scale=10)]
    return [analyze(model.save(tmp_path_factory.mktemp("model"))) for model in models]


def test_spectra_have_a_line_for_each_model_and_each_random_shape(analyses):
    figure = comparison.spectra(analyses, ["a", "b", "c"])
    lines = next(axes for axes in figure.axes if axes.get_title() == "M_in").lines
    assert [line.get_linestyle() for line in lines] == ["-", "-", "-", "--", "--"]
    assert lines[0].get_ydata() == pytest.approx(1 / np.arange(1, 13))
    assert [len(line.get_ydata()) for line in lines[3:]] == [12, 6]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["a", "b", "c", "random"]


@pytest.mark.parametrize("draw", [comparison.spectra, comparison.stable_ranks])
def test_every_line_is_in_view(analyses, draw):
    for axes in draw(analyses, ["a", "b", "c"]).axes:
        low, high = axes.get_ylim()
        assert axes.lines and all(low <= y <= high for line in axes.lines for y in line.get_ydata())


def test_points_bear_their_models_numbers(analyses):
    by_width = comparison.growth(analyses).axes[3]
    assert {(text.xy[0], text.get_text()) for text in by_width.texts} == {(12, "1–2"), (6, "3")}
    spectral = comparison.norms_against_width(analyses).axes[-1].lines[-2]
    assert spectral.get_xydata() == pytest.approx(np.array([[12, math.log10(2)]] * 2 + [[6, 1]]))


def test_the_stable_rank_of_a_random_matrix_is_that_of_a_draw():
    random = RandomMatrix("M_in", (200, 800), rotary=False)
    assert random.stable_rank == pytest.approx(np.square(random.relative_values).sum(), rel=0.05)


def test_names_keep_only_what_tells_models_apart():
    names = {
        "owner/model": "owner/model",
        "runs/last": "runs/last",
        "/home/me/small/final/": "small/final",
        "/home/me/large/final": "large/final",
        "~/secret/other": "other",
        "/home/me/hub/models--owner--name/snapshots/0f3": "owner/name",
    }
    assert shared_names(list(names)) == names


def test_a_cause_names_no_folder(tmp_path):
    cache = tmp_path / "my cache" / "snapshots"
    cache.mkdir(parents=True)
    message = f"owner/model: the shard, which {cache / 'index.json'} lists, is not at '{cache / 'blob'}'"
    shown = without_folders(message, "owner/model", "owner/model")
    assert shown == "owner/model: the shard, which index.json lists, is not at 'blob'"
    absent = str(tmp_path / "secret" / "absent")
    assert without_folders(f"{absent}: no such file", absent, "absent") == "absent: no such file"
