"""The report's figures. No name from a checkpoint is drawn: models are told apart by depth and width."""

import io
import math
from collections.abc import Callable, Sequence
from itertools import cycle, groupby
from operator import attrgetter
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator

from specbound.cli.report.tables import CURVE_INDICES
from specbound.numerics.checkpoints.checkpoint import Array
from specbound.numerics.proxy.results import Analysis, MatrixAnalysis, by_kind, proxies

# The end of viridis is too pale on white.
_COLOURS = ListedColormap(colormaps["viridis"](np.linspace(0, 0.9, 256)))
_MARKERS = "osD^vP<>"


def render(figure: Figure, image_format: str) -> bytes:
    content = io.BytesIO()
    # With no date and a fixed salt, the same analysis gives the same bytes.
    with rc_context({"svg.hashsalt": "specbound"}):
        figure.savefig(content, format=image_format, dpi=90, metadata={"Date": None})
    return content.getvalue()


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


def _powers_of_ten(axes: Any) -> None:
    """Label an axis that holds base-10 logarithms, since the values themselves may overflow."""
    low, high = axes.get_ylim()
    if high - low < 3:
        axes.set_ylim(math.floor(low), math.ceil(high))
    axes.yaxis.set_major_locator(MaxNLocator(nbins=6, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda exponent, _: f"$10^{{{round(exponent)}}}$"))


def spectral_decay(analysis: Analysis) -> Figure:
    def curve(matrix: MatrixAnalysis) -> tuple[Array, Array]:
        relative = np.maximum(matrix.singular_values / matrix.spectral_norm, 1e-17)
        return np.arange(1.0, matrix.full_rank + 1), relative

    figure, panels = _by_layer(analysis, curve)
    for axes in panels:
        axes.set(xlabel="index $i$", yscale="log")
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
    _powers_of_ten(panels[0])
    panels[0].set_ylabel("$T(p) / T(0)$")
    return figure


def distance_from_switching(analysis: Analysis) -> Figure:
    figure = Figure(figsize=(11, 2.9), layout="constrained")
    axes = figure.subplots()
    kinds = by_kind(analysis)
    for position, (kind, matrices) in enumerate(kinds.items()):
        shift = 0.6 * ((position + 0.5) / len(kinds) - 0.5)
        points = [(m.layer + shift, float(m.switch_ratio.log10())) for m in matrices if m.switch_ratio]
        axes.plot(*np.reshape(points, (-1, 2)).T, _MARKERS[position], markersize=3.5, alpha=0.7, label=kind)
    axes.axhline(0, color="0.4", linestyle=":", linewidth=1, label="$p > 0$ wins below")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="layer", ylabel="switch ratio", xlim=(-0.5, analysis.layers - 0.5))
    _powers_of_ten(axes)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def growth(analyses: Sequence[Analysis]) -> Figure:
    """Each proxy against depth, with a line for each width, and against width, with one for each depth."""
    figure = Figure(figsize=(11, 6), layout="constrained")
    views = (("layers", "depth $L$", "hidden", "N"), ("hidden", "width $N$", "layers", "L"))
    for row, (along, label, fixed, letter) in zip(figure.subplots(2, 3), views, strict=True):
        ordered = sorted(analyses, key=attrgetter(fixed, along))
        groups = [(value, list(group)) for value, group in groupby(ordered, attrgetter(fixed))]
        for column, axes in enumerate(row):
            for (value, group), marker in zip(groups, cycle(_MARKERS)):
                x = np.array([getattr(each, along) for each in group])
                y = np.array([float(proxies(each)[column][1].log10()) for each in group])
                # Ours grows like a polynomial, and the others exponentially.
                y = 10**y if column == 0 else y
                (points,) = axes.plot(x, y, marker, label=f"${letter}$ = {value}")
                sizes = np.unique(x)
                axes.plot(sizes, [np.median(y[x == size]) for size in sizes], color=points.get_color())
            axes.set(xlabel=label, title=proxies(analyses[0])[column][0])
            axes.xaxis.set_major_locator(FixedLocator(sorted({getattr(a, along) for a in analyses}), nbins=8))
        for axes in row[1:]:
            _powers_of_ten(axes)
        row[0].set(ylabel="proxy", ylim=(0, None))
        row[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure
