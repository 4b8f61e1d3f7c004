"""The figures of one model."""

import math
from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from specbound.cli.report.drawing import MARKERS, RANDOM_STYLE, logarithmic, powers_of_ten, relative_values
from specbound.cli.report.tables import CURVE_INDICES
from specbound.numerics.checkpoints.checkpoint import Array
from specbound.numerics.proxy.results import Analysis, MatrixAnalysis, by_kind, random_like

# The end of viridis is too pale on white.
_COLOURS = ListedColormap(colormaps["viridis"](np.linspace(0, 0.9, 256)))


def _by_layer(
    analysis: Analysis, curve: Callable[[MatrixAnalysis], tuple[Array, Array]]
) -> tuple[Figure, Any]:
    """A panel for each kind and a line for each layer: the median over its nonzero heads."""
    kinds = by_kind(analysis)
    figure = Figure(figsize=(11, 2.9), layout="constrained")
    panels = figure.subplots(1, len(kinds), sharey=True)
    scale = ScalarMappable(Normalize(-0.5, analysis.layers - 0.5), _COLOURS)
    for axes, (kind, matrices) in zip(panels, kinds.items(), strict=True):
        axes.set_title(kind)
        for layer, heads in groupby((each for each in matrices if each.rank), attrgetter("layer")):
            x, y = zip(*map(curve, heads), strict=True)
            axes.plot(x[0], np.median(y, axis=0), color=scale.to_rgba(layer), linewidth=1)
    figure.colorbar(scale, ax=panels, label="layer", ticks=MaxNLocator(integer=True, min_n_ticks=1), pad=0.01)
    return figure, panels


def spectral_decay(analysis: Analysis) -> Figure:
    def curve(matrix: MatrixAnalysis) -> tuple[Array, Array]:
        return np.arange(1.0, matrix.full_rank + 1), relative_values(matrix)

    figure, panels = _by_layer(analysis, curve)
    for axes, matrices in zip(panels, by_kind(analysis).values(), strict=True):
        random = random_like(matrices).relative_values
        axes.plot(np.arange(1, len(random) + 1), random, **RANDOM_STYLE)
        axes.set(xlabel="index $i$")
    logarithmic(panels[0])
    panels[0].legend(frameon=False, loc="lower left")
    panels[0].set_ylabel(r"$\sigma_i / \sigma_1$")
    return figure


def contribution_against_p(analysis: Analysis) -> Figure:
    def curve(matrix: MatrixAnalysis) -> tuple[Array, Array]:
        logs = matrix.log_contribution(CURVE_INDICES) / math.log(10)
        return CURVE_INDICES, logs - logs[0]

    figure, panels = _by_layer(analysis, curve)
    for axes in panels:
        axes.axhline(0, color="0.4", linestyle=":", linewidth=1)
        axes.set(xlabel="index $p$", xlim=(0, 2))
    powers_of_ten(panels[0])
    panels[0].set_ylabel("$T(p) / T(0)$")
    return figure


def distance_from_switching(analysis: Analysis) -> Figure:
    figure = Figure(figsize=(11, 2.9), layout="constrained")
    axes = figure.subplots()
    kinds = by_kind(analysis)
    for position, (kind, matrices) in enumerate(kinds.items()):
        shift = 0.6 * ((position + 0.5) / len(kinds) - 0.5)
        points = [(m.layer + shift, float(m.switch_ratio.log10())) for m in matrices if m.switch_ratio]
        axes.plot(*np.reshape(points, (-1, 2)).T, MARKERS[position], markersize=3.5, alpha=0.7, label=kind)
    axes.axhline(0, color="0.4", linestyle=":", linewidth=1, label="$p > 0$ wins below")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="layer", ylabel="switch ratio", xlim=(-0.5, analysis.layers - 0.5))
    powers_of_ten(axes)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
