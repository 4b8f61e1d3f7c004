"""What an analysis finds, and how to read it."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from statistics import median
from typing import Any

from specbound.numerics.checkpoints.checkpoint import Array
from specbound.numerics.proxy.factor import Factor
from specbound.numerics.proxy.random_matrices import RandomMatrix
from specbound.theory.logic.statement import Provenance

DISCLAIMER = (
    "These are proxies, not guarantees: they leave out constants, logarithms, residual connections, "
    "normalization and biases."
)


@dataclass(frozen=True)
class MatrixAnalysis:
    """One matrix. Layers and heads count from 0, and a feed-forward matrix has no head.

    `p` = 0 is the best index exactly when `switch_ratio` is at least 1; it is None for a zero matrix.
    """

    layer: int
    head: int | None
    kind: str
    rank: int
    full_rank: int
    spectral_norm: float
    frobenius_norm: float
    norm_21: float
    norm_11: float
    p: float
    contribution: float
    switch_ratio: Decimal | None
    tensors: tuple[str, ...] = field(repr=False)
    singular_values: Array = field(repr=False, compare=False)
    _factor: Factor = field(repr=False, compare=False)
    _random: RandomMatrix = field(repr=False, compare=False)

    @property
    def stable_rank(self) -> float:
        """The squared Frobenius norm over the squared spectral norm; 0 for a zero matrix."""
        return (self.frobenius_norm / self.spectral_norm) ** 2 if self.spectral_norm else 0.0

    @property
    def label(self) -> str:
        return f"{self.kind} of layer {self.layer}" + ("" if self.head is None else f", head {self.head}")

    def log_contribution(self, indices: Array) -> Array:
        """The natural logarithm of the leading factor at each index in an array."""
        return self._factor.log_at(indices)


@dataclass(frozen=True)
class Analysis:
    """The three proxies of one model. They are Decimals, since they may pass 1e308."""

    model: str
    family: str
    layers: int
    hidden: int
    heads: int
    head_size: int
    dtypes: tuple[str, ...]
    grid_m: int
    L_phi: float
    continuous: bool
    scale_scores: bool
    rank_tolerance: float | None
    proxy: Decimal
    edelman_proxy: Decimal
    trauger_tewari_proxy: Decimal
    provenance: Provenance
    edelman_provenance: Provenance
    trauger_tewari_provenance: Provenance
    matrices: tuple[MatrixAnalysis, ...] = field(repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    """The part of `reading` that is particular to this family and this checkpoint."""

    @property
    def shape_only(self) -> bool:
        """Whether every matrix picks p = 0 at full rank, so that training has no effect on `proxy`."""
        return all(matrix.p == 0 and matrix.rank == matrix.full_rank for matrix in self.matrices)

    @property
    def reading(self) -> tuple[str, ...]:
        """What the numbers do and do not say, in sentences."""
        return (DISCLAIMER, *_findings(self), _trace_of_training(self), *self.notes, *_departures(self))

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{title}</td><td>{value:.6g}</td><td>{provenance}</td></tr>"
            for title, value, provenance in proxies(self)
        )
        return (
            f"<p><b>{html.escape(self.model)}</b>: {shape_in_words(self)}</p>"
            f"<table><tr><th>proxy</th><th>value</th><th>provenance</th></tr>{rows}</table>"
            + "".join(f"<p>{html.escape(sentence)}</p>" for sentence in self.reading)
        )


def proxies(analysis: Analysis) -> list[tuple[str, Decimal, Provenance]]:
    return [
        ("spectrum-adaptive", analysis.proxy, analysis.provenance),
        ("Edelman et al.", analysis.edelman_proxy, analysis.edelman_provenance),
        ("Trauger-Tewari", analysis.trauger_tewari_proxy, analysis.trauger_tewari_provenance),
    ]


def shape_in_words(analysis: Analysis) -> str:
    return (
        f"{analysis.family}, depth {analysis.layers}, width {analysis.hidden}, "
        f"{analysis.heads} x {analysis.head_size} heads, {' and '.join(analysis.dtypes)}"
    )


def by_kind(analysis: Analysis) -> dict[str, list[MatrixAnalysis]]:
    """The matrices of each kind, in the order in which a layer applies them."""
    groups: dict[str, list[MatrixAnalysis]] = {}
    for matrix in sorted(analysis.matrices, key=lambda matrix: matrix.head is None):
        groups.setdefault(matrix.kind, []).append(matrix)
    return groups


def median_stable_rank(matrices: Sequence[MatrixAnalysis]) -> float:
    return median(matrix.stable_rank for matrix in matrices)


def random_like(matrices: Sequence[MatrixAnalysis]) -> RandomMatrix:
    """What the first of these matrices would be with random weights."""
    return matrices[0]._random


def plain_fields(result: Analysis | MatrixAnalysis) -> dict[str, Any]:
    """The scalar fields as JSON values: a Decimal becomes a string."""
    values = {each.name: getattr(result, each.name) for each in fields(result) if each.repr}
    if isinstance(result, MatrixAnalysis):
        values["stable_rank"] = result.stable_rank
    return {name: f"{value:g}" if isinstance(value, Decimal) else value for name, value in values.items()}


def _findings(analysis: Analysis) -> list[str]:
    matrices, sentences = analysis.matrices, []
    switched = sum(matrix.p > 0 for matrix in matrices)
    if analysis.shape_only:
        sentences.append(
            "Every matrix picks p = 0 at full rank, so the spectrum-adaptive proxy depends on the shape "
            "alone. It says nothing about what this model has learned."
        )
    elif not switched:
        deficient = sum(matrix.rank < matrix.full_rank for matrix in matrices)
        sentences.append(
            "Every matrix picks p = 0, so the spectrum-adaptive proxy depends only on the shape and the "
            f"ranks. The rank is below full in {deficient} of {len(matrices)} matrices."
        )
    else:
        sentences.append(
            f"The best p is above 0 in {switched} of {len(matrices)} matrices, so the spectrum-adaptive "
            "proxy depends on the size of the weights and on their spectra."
        )
    staying = [(m.switch_ratio, m.label) for m in matrices if m.p == 0 and m.switch_ratio is not None]
    if staying:
        ratio, label = min(staying)
        sentences.append(
            f"Nearest to switching is {label}: some p > 0 wins once it is divided by more than {ratio:.3g} "
            "(rank-criterion, an extension)."
            if ratio >= 1
            else f"For {label}, an index off the grid beats p = 0 (rank-criterion, an extension)."
        )
    if zeros := [matrix.label for matrix in matrices if not matrix.rank]:
        sentences.append(
            f"Zero matrices: {len(zeros)}, the first being {zeros[0]}. The proxy has no residual path, so "
            "whatever reaches the output only through a zero matrix contributes 0."
        )
    return sentences


def _trace_of_training(analysis: Analysis) -> str:
    matrices = by_kind(analysis)["M_in"]
    return (
        f"Training shows in the stable rank, (Frobenius norm / spectral norm)^2. For M_in its median is "
        f"{median_stable_rank(matrices):.1f}, against about {random_like(matrices).stable_rank:.0f} for a "
        "random matrix of that shape."
    )


def _departures(analysis: Analysis) -> list[str]:
    conditions = {
        "Unlike in the paper's experiment, QK includes the model's scaling of the scores.": (
            analysis.scale_scores
        ),
        "Unlike in the paper's experiment, p ranges over [0, 2] and not over the grid.": analysis.continuous,
        f"Singular values up to {analysis.rank_tolerance} times the largest count as zero.": (
            analysis.rank_tolerance is not None
        ),
        "Rounding to 16 bits gives even a low-rank matrix full rank; a rank tolerance near 0.01 shows "
        "whether that happened.": (
            analysis.rank_tolerance is None and not {"F16", "BF16"}.isdisjoint(analysis.dtypes)
        ),
    }
    return [sentence for sentence, applies in conditions.items() if applies]
