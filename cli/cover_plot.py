"""The plot of `specbound cover`: the estimates and the bound against the covering radius."""

import io
from decimal import Decimal
from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure

from specbound import InputError
from specbound.numerics.empirical_cover import CoverEstimate

_POINTS = 200
_LIMIT = 10**50


def cover_figure(estimate: CoverEstimate) -> Figure:
    epsilon = estimate.values["epsilon"]
    reach = estimate.reach or epsilon
    low, high = min(epsilon, reach / 25) / 2, max(epsilon, reach) * 2
    if low < Fraction(1, _LIMIT) or high > _LIMIT or float(estimate.at(low).bound) > _LIMIT**2:
        raise InputError("--plot needs epsilon and C*B between 1e-48 and 1e49, and a bound below 1e100")
    radii = np.geomspace(float(low), float(high), _POINTS)
    curve = [estimate.at(Fraction(radius)) for radius in radii]

    figure = Figure(figsize=(7.5, 4.8), layout="constrained")
    axes = figure.subplots()
    label = f"bound $H$ of Theorem 4.1 ({estimate.bound.provenance})"
    axes.plot(radii, [float(point.bound) for point in curve], color="black", label=label)
    axes.plot(
        radii, [point.log_sample_cover for point in curve], "--", label=r"$\varepsilon$-cover of the sample"
    )
    axes.plot(radii, [point.log_packing for point in curve], label=r"$2\varepsilon$-packing (a lower bound)")
    saturated = [radius for radius, point in zip(radii, curve, strict=True) if point.saturated]
    if saturated:
        axes.axvspan(radii[0], saturated[-1], color="0.92", label=f"sample of {estimate.samples:,} saturated")
    axes.axvline(float(epsilon), color="0.4", linestyle=":", label=rf"$\varepsilon$ = {float(epsilon):g}")
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set(xscale="log", xlim=(radii[0], radii[-1]), xlabel=r"covering radius $\varepsilon$")
    axes.set(ylim=(-0.05, None), ylabel="logarithm of the count")
    shown = {name: Decimal(value.numerator) / value.denominator for name, value in estimate.values.items()}
    axes.set_title(", ".join(f"{name} = {value:.6g}" for name, value in shown.items() if name != "epsilon"))
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def render_plot(estimate: CoverEstimate, image_format: str) -> bytes:
    content = io.BytesIO()
    cover_figure(estimate).savefig(content, format=image_format, dpi=150)
    return content.getvalue()
