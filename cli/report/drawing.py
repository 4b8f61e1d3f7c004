"""What the report's figures share."""

import io
import math
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from specbound.numerics.checkpoints.checkpoint import Array
from specbound.numerics.proxy.results import MatrixAnalysis

MARKERS = "osD^vP<>"
RANDOM_STYLE: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1, "label": "random"}


def render(figure: Figure, image_format: str) -> bytes:
    content = io.BytesIO()
    # With no date and a fixed salt, the same analysis gives the same bytes.
    with rc_context({"svg.hashsalt": "specbound"}):
        figure.savefig(content, format=image_format, dpi=90, metadata={"Date": None})
    return content.getvalue()


def powers_of_ten(axes: Any) -> None:
    """Label an axis that holds base-10 logarithms, since the values themselves may overflow."""
    low, high = axes.get_ylim()
    if high - low < 3:
        axes.set_ylim(math.floor(low), math.ceil(high))
    axes.yaxis.set_major_locator(MaxNLocator(nbins=6, integer=True))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda exponent, _: f"$10^{{{round(exponent)}}}$"))


def logarithmic(axes: Any) -> None:
    """Make the vertical axis logarithmic, once its lines are drawn. Plain labels are the quickest to set."""
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,), numticks=9))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter("{x:g}")


def relative_values(matrix: MatrixAnalysis) -> Array:
    """The singular values of a nonzero matrix over the largest, with a floor for a logarithmic axis."""
    return np.maximum(matrix.singular_values / matrix.spectral_norm, 1e-17)
