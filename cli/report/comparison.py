"""The figures that set models beside each other, and beside random matrices. Models are numbered from 1."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, groupby
from operator import attrgetter
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator

from specbound.cli.report.drawing import MARKERS, RANDOM_STYLE, logarithmic, powers_of_ten, relative_values
from specbound.cli.report.tables import all_kinds
from specbound.numerics.proxy.random_matrices import RandomMatrix
from specbound.numerics.proxy.results import (
    Analysis,
    MatrixAnalysis,
    by_kind,
    median_stable_rank,
    proxies,
    random_like,
)

_NORMS = {"norm_11": "(1,1) norm", "norm_21": "(2,1) norm", "spectral_norm": "spectral norm"}
_LONGEST_LABEL = 64
# Points closer than this share of a panel's height share one label.
_NEAR = 0.045


def _drawable(label: str) -> str:
    """Short, and within the alphabets that the font has."""
    text = re.sub("[^ -~¡-ſΑ-Ρσ-ωα-ρ]", "?", label)
    return text if len(text) <= _LONGEST_LABEL else f"{text[:16]}…{text[17 - _LONGEST_LABEL :]}"


def _overlay(
    analyses: Sequence[Analysis],
    labels: Sequence[str],
    draw_model: Callable[[Any, list[MatrixAnalysis], dict[str, Any]], None],
    draw_random: Callable[[Any, RandomMatrix, dict[str, Any]], None],
) -> tuple[Figure, Any]:
    """A panel for each kind, with a line for each model's nonzero matrices and one for each random shape."""
    count, kinds = len(analyses), all_kinds(analyses)
    colours = colormaps["tab10"].colors if count <= 10 else colormaps["turbo"](np.linspace(0, 1, count))
    figure = Figure(figsize=(11, 3.1 + 0.2 * math.ceil((count + 1) / 2)), layout="constrained")
    panels = figure.subplots(1, len(kinds), sharey=True)
    # A fine-tuned model lies on top of its base, which then shows around it.
    widths = np.linspace(2.6, 1, count) if 1 < count <= 4 else [1.3] * count
    styles = [{"color": colour, "linewidth": width} for colour, width in zip(colours, widths, strict=False)]
    for axes, kind in zip(panels, kinds, strict=True):
        axes.set_title(kind)
        random_colours: dict[RandomMatrix, Any] = {}
        for analysis, style in zip(analyses, styles, strict=True):
            if matrices := by_kind(analysis).get(kind):
                random_colours.setdefault(random_like(matrices), style["color"])
                if nonzero := [matrix for matrix in matrices if matrix.rank]:
                    draw_model(axes, nonzero, style)
        for random, colour in random_colours.items():
            draw_random(axes, random, RANDOM_STYLE | ({"color": colour} if len(random_colours) > 1 else {}))
    logarithmic(panels[0])
    handles = [Line2D([], [], **style) for style in (*styles, RANDOM_STYLE)]
    texts = [*map(_drawable, labels), "random"]
    legend = figure.legend(handles, texts, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure, panels


def spectra(analyses: Sequence[Analysis], labels: Sequence[str]) -> Figure:
    def draw(axes: Any, values: Any, style: dict[str, Any]) -> None:
        axes.plot(np.linspace(0, 1, len(values)), values, **style)

    def draw_model(axes: Any, matrices: list[MatrixAnalysis], style: dict[str, Any]) -> None:
        # Layers may differ in their feed-forward width, so each is read off at the first one's positions.
        positions = np.linspace(0, 1, matrices[0].full_rank)
        curves = [np.interp(positions, np.linspace(0, 1, m.full_rank), relative_values(m)) for m in matrices]
        draw(axes, np.median(curves, axis=0), style)

    def draw_random(axes: Any, random: RandomMatrix, style: dict[str, Any]) -> None:
        draw(axes, random.relative_values, style)

    figure, panels = _overlay(analyses, labels, draw_model, draw_random)
    for axes in panels:
        axes.set(xlabel="index $i$ / full rank")
    panels[0].set_ylabel(r"$\sigma_i / \sigma_1$")
    return figure


def stable_ranks(analyses: Sequence[Analysis], labels: Sequence[str]) -> Figure:
    def draw_model(axes: Any, matrices: list[MatrixAnalysis], style: dict[str, Any]) -> None:
        layers = groupby(matrices, attrgetter("layer"))
        medians = {layer: median_stable_rank(list(heads)) for layer, heads in layers}
        axes.plot(list(medians), list(medians.values()), marker=".", **style)

    def draw_random(axes: Any, random: RandomMatrix, style: dict[str, Any]) -> None:
        axes.plot([-0.5, max(each.layers for each in analyses) - 0.5], [random.stable_rank] * 2, **style)

    figure, panels = _overlay(analyses, labels, draw_model, draw_random)
    for axes in panels:
        axes.set(xlabel="layer")
        axes.xaxis.set_major_locator(MaxNLocator(nbins=6, integer=True, min_n_ticks=1))
    panels[0].set_ylabel("stable rank")
    return figure


def _number_points(axes: Any, points: Iterable[tuple[float, float, int]]) -> None:
    """Write each model's number beside its point `(x, y, number)`, on a linear vertical axis."""
    low, high = axes.get_ylim()
    clusters: list[tuple[float, float, list[int]]] = []
    for x, y, number in sorted(point for point in points if math.isfinite(point[1])):
        if clusters and clusters[-1][0] == x and y - clusters[-1][1] < _NEAR * (high - low):
            clusters[-1][2].append(number)
        else:
            clusters.append((x, y, [number]))
    for x, y, numbers in clusters:
        label = axes.annotate(_runs(numbers), (x, y), (5, -8), textcoords="offset points", fontsize=8)
        label.set_in_layout(False)


def _runs(numbers: Iterable[int]) -> str:
    """As in `1–3, 7`."""
    ordered = sorted(set(numbers))
    firsts = [number for number in ordered if number - 1 not in ordered]
    lasts = [number for number in ordered if number + 1 not in ordered]
    return ", ".join(f"{a}" if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def _join_medians(axes: Any, points: Sequence[tuple[float, float, int]], marker: str, label: str) -> None:
    x, y, _ = np.reshape(points, (-1, 3)).T
    (drawn,) = axes.plot(x, y, marker, markersize=5, label=label)
    sizes = np.unique(x)
    axes.plot(sizes, [np.median(y[x == size]) for size in sizes], color=drawn.get_color(), linewidth=1)


def growth(analyses: Sequence[Analysis]) -> Figure:
    """Each proxy against depth, with a line for each width, and against width, with one for each depth."""
    figure = Figure(figsize=(11, 6), layout="constrained")
    views = (("layers", "depth $L$", "hidden", "N"), ("hidden", "width $N$", "layers", "L"))
    for row, (along, label, fixed, letter) in zip(figure.subplots(2, 3), views, strict=True):
        for column, axes in enumerate(row):
            # Ours grows like a polynomial, and the others exponentially.
            is_linear = column == 0
            lines: dict[int, list[tuple[float, float, int]]] = {}
            for number, each in enumerate(analyses, 1):
                value = proxies(each)[column][1]
                point = (getattr(each, along), float(value if is_linear else value.log10()), number)
                lines.setdefault(getattr(each, fixed), []).append(point)
            for size, marker in zip(sorted(lines), cycle(MARKERS)):
                _join_medians(axes, lines[size], marker, f"${letter}$ = {size}")
            axes.set(xlabel=label, title=proxies(analyses[0])[column][0], xmargin=0.16, ymargin=0.08)
            axes.xaxis.set_major_locator(FixedLocator(sorted({getattr(a, along) for a in analyses}), nbins=8))
            if is_linear:
                axes.set(ylabel="proxy", ylim=(0, None))
            else:
                powers_of_ten(axes)
            _number_points(axes, (point for line in lines.values() for point in line))
        row[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure


def norms_against_width(analyses: Sequence[Analysis]) -> Figure:
    kinds = all_kinds(analyses)
    figure = Figure(figsize=(11, 3.8), layout="constrained")
    panels = figure.subplots(1, len(kinds), sharey=True)
    drawn = []
    for axes, kind in zip(panels, kinds, strict=True):
        lines = {title: _median_norms(analyses, kind, norm) for norm, title in _NORMS.items()}
        for (title, points), marker in zip(lines.items(), MARKERS, strict=False):
            _join_medians(axes, points, marker, title)
        drawn.append([point for points in lines.values() for point in points])
        widths = sorted({each.hidden for each in analyses})
        axes.set(title=kind, xlabel="width $N$", xscale="log", xlim=(widths[0] / 1.2, widths[-1] * 1.45))
        axes.xaxis.set(major_locator=FixedLocator(widths, nbins=4), minor_locator=NullLocator())
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.tick_params("x", labelrotation=90)
    powers_of_ten(panels[0])
    for axes, points in zip(panels, drawn, strict=True):
        _number_points(axes, points)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    return figure


def _median_norms(analyses: Sequence[Analysis], kind: str, norm: str) -> list[tuple[float, float, int]]:
    """Each model's width, the base-10 logarithm of the median over its nonzero matrices, and its number."""
    points: list[tuple[float, float, int]] = []
    for number, analysis in enumerate(analyses, 1):
        if values := [getattr(m, norm) for m in analysis.matrices if m.kind == kind and m.rank]:
            points.append((analysis.hidden, math.log10(np.median(values)), number))
    return points
