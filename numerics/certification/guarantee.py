"""`certify`: from trained weights and their training data to an upper bound on the true error."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx

from specbound import InputError
from specbound.numerics.bounds.network import KINDS
from specbound.numerics.bounds.post_hoc import post_hoc_bound
from specbound.numerics.certification.enclosures import (
    frobenius_bound,
    kl_inverse,
    singular_value_bounds,
    upper_decimal,
    upper_float,
    upper_fraction,
)
from specbound.numerics.certification.margins import (
    ACTIVATIONS,
    LipschitzActivation,
    outputs,
    rounding_allowance,
)
from specbound.numerics.certification.samples import ROW_TOLERANCE, DataSource, TrainingSet, open_samples
from specbound.numerics.certification.uniform_cover import (
    NetworkClass,
    UniformCover,
    divergence_budget,
    omega,
)
from specbound.numerics.certification.weights import Weights, WeightsSource, read_weights
from specbound.numerics.parameters import Number, Parameter, quoted
from specbound.numerics.terms.rigorous.balls import to_ball

DELTA = Parameter("delta", "failure probability", above=0, below=1, default="0.05")
ROW_BOUND = Parameter("B", "bound on the norm of an input row", above=0, at_most=10**9, default=1)

_PRECISION = 128
_SMALLEST_B = Fraction(1, 10**9)
# The margins are C_w 2^(-k/16) for k = 0, 1, ...
_MARGINS_PER_OCTAVE = 16
_MARGINS = 40 * _MARGINS_PER_OCTAVE
_GAP_DIGITS = 12


@dataclass(frozen=True)
class CoveredMatrix:
    layer: int
    kind: str
    spectral_norm: str
    rank: int
    """The rank at which it was covered. The singular values beyond it are paid for, not dropped."""


@dataclass(frozen=True)
class Guarantee:
    """With probability at least 1 - `delta` over the sample, P(y f(X) <= 0) is at most `error_bound`.

    That holds under `assumes`. Numbers are decimal strings, rounded up. `gap_bound` is Theorem 3.1's bound
    for the ramp loss at `margin`: a separate statement at the same `delta`, shown for comparison.
    """

    error_bound: str
    gap_bound: str
    route: str
    provenance: str
    gap_provenance: str
    delta: str
    n: int
    training_error: str
    margin: str
    margin_error: str
    rounding_allowance: str
    log_cover: str
    penalty: str
    matrices: tuple[CoveredMatrix, ...]
    assumes: tuple[str, ...]

    def _repr_html_(self) -> str:
        assumptions = "".join(f"<li>{html.escape(each)}</li>" for each in self.assumes)
        return (
            f"<p>P(<i>y</i> <i>f</i>(<i>X</i>) &le; 0) &le; <b>{self.error_bound}</b> with probability at "
            f"least 1 &minus; {self.delta} ({self.route}, {self.provenance}). Theorem 3.1 bounds the gap by "
            f"{self.gap_bound} ({self.gap_provenance}). Assumed:</p><ul>{assumptions}</ul>"
        )


class _Choice(NamedTuple):
    bound: float
    k: int
    cover: UniformCover


def certify(
    weights: WeightsSource,
    data: DataSource,
    *,
    delta: Number = 0.05,
    B: Number = 1,
    activation: str = "relu",
) -> Guarantee:
    """Bound the true error of a trained reference Transformer from its training data.

    `weights` is a safetensors file or a mapping such as `model.state_dict()`. `data` is a .npz file with
    `X` (n, T, N) and `y` (+1 or -1), or the pair `(X, y)`. `B` bounds the norm of an input row.
    """
    confidence, row_bound = DELTA.read(delta), ROW_BOUND.read(B)
    if row_bound < _SMALLEST_B:
        raise InputError(f"B ({ROW_BOUND.meaning}) must be at least 1e-9; got {quoted(B)}")
    if activation not in ACTIVATIONS:
        raise InputError(f"activation must be one of {', '.join(ACTIVATIONS)}; got {quoted(activation)}")
    network, phi = read_weights(weights), ACTIVATIONS[activation]
    with open_samples(data, network.width) as samples, ctx.workprec(_PRECISION):
        n, N, T = samples.n, network.width, samples.T
        # Twice the tolerance, because the check of the rows rounds too.
        rows, L_phi = to_ball(row_bound) * (1 + 2 * arb(ROW_TOLERANCE)), to_ball(phi.lipschitz)
        spectra = [[singular_value_bounds(W) for W in layer] for layer in network.layers]
        readout = frobenius_bound(arb_mat([network.readout.tolist()]))
        norms = [[sigma[0] for sigma in layer] for layer in spectra]
        allowance = rounding_allowance(norms, readout, N, T, rows, L_phi)
        classes = NetworkClass(spectra, readout, rows, L_phi)

        margins = [classes.C_w.value * _relative_margin(k) for k in range(_MARGINS)]
        thresholds = [upper_float(margin + allowance) for margin in (*margins, arb(0))]
        *counts, errors = _count_at_most(thresholds, network, samples, float(row_bound), phi)
        best = _best_margin(classes, counts, n, to_ball(confidence))

        # Theorem 3.1 fixes its loss in advance, so delta pays for the margin.
        paid_delta = to_ball(confidence) * (-omega(best.k) - classes.C_w.price).exp()
        setting = {"C_w": readout, "B": rows, "L_phi": L_phi, "L_loss": 1 / margins[best.k]}
        return Guarantee(
            error_bound=upper_decimal(arb(best.bound)),
            gap_bound=_gap(spectra, setting, N=N, T=T, n=n, delta=-upper_fraction(-paid_delta)),
            route="uniform-cover",
            provenance="extension",
            gap_provenance="reconstructed",
            delta=upper_decimal(confidence, 15),
            n=n,
            training_error=upper_decimal(Fraction(errors, n)),
            margin=upper_decimal(margins[best.k]),
            margin_error=upper_decimal(Fraction(counts[best.k], n)),
            rounding_allowance=upper_decimal(allowance),
            log_cover=upper_decimal(best.cover.U),
            penalty=upper_decimal(best.cover.Omega + omega(best.k)),
            matrices=tuple(
                CoveredMatrix(j // 3, KINDS[j % 3], upper_decimal(norms[j // 3][j % 3]), rank)
                for j, rank in enumerate(best.cover.ranks)
            ),
            assumes=(
                "the samples are independent, and drawn from the distribution whose error is bounded",
                f"every input of that distribution has rows of norm at most B = {float(row_bound):.8g}",
                "n, T, delta, B, the width, the depth and the activation were fixed before seeing the data",
                f"the model is the reference architecture with {activation}, computed exactly",
            ),
        )


def _relative_margin(k: int) -> arb:
    return arb(2) ** (arb(-k) / _MARGINS_PER_OCTAVE)


def _count_at_most(
    thresholds: Sequence[float], network: Weights, samples: TrainingSet, B: float, phi: LipschitzActivation
) -> list[int]:
    """For each threshold, how many samples have a computed y f(X) that is no larger."""
    limits, above = np.array(thresholds), np.zeros(len(thresholds), np.int64)
    for X, y in samples.batches(B):
        # Negated so that a NaN, which sorts last, would count as an error.
        above += np.searchsorted(np.sort(-y * outputs(network, X, phi)), -limits, side="left")
    return [samples.n - count for count in above.tolist()]


def _best_margin(classes: NetworkClass, counts: Sequence[int], n: int, delta: arb) -> _Choice:
    """Every margin gives a valid bound, so the search may skip those that look hopeless."""

    def choose(k: int) -> _Choice:
        cover = classes.cover(_relative_margin(k) / 2)
        budget = divergence_budget(cover.U, cover.Omega + omega(k), n, delta)
        return _Choice(kl_inverse(counts[k], n, budget), k, cover)

    best = choose(0)
    # A smaller margin needs a larger cover, so it can only gain by having fewer margin errors.
    for k in reversed(range(1, len(counts))):
        if counts[k] < counts[k - 1] and counts[k] < best.bound * n:
            best = min(best, choose(k), key=lambda choice: choice.bound)
    return best


def _gap(spectra: Sequence[Sequence[Sequence[arb]]], setting: dict[str, arb], **exact: Number) -> str:
    layers = [
        {kind: map(upper_fraction, sigma) for kind, sigma in zip(KINDS, layer, strict=True)}
        for layer in spectra
    ]
    values = {name: upper_fraction(value) for name, value in setting.items()}
    nearest = post_hoc_bound(layers, {**values, **exact}, form="integral", digits=_GAP_DIGITS).value
    return upper_decimal(arb(nearest) * (1 + arb(10) ** (1 - _GAP_DIGITS)))
