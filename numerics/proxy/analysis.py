"""From a checkpoint's spectra to its proxies. Every formula is a term of `specbound.theory`."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from specbound import InputError
from specbound.numerics.checkpoints.checkpoint import Array, Checkpoint
from specbound.numerics.checkpoints.sources import ConfigSource, ModelSource, open_checkpoint
from specbound.numerics.parameters import Number, Parameter, quoted
from specbound.numerics.proxy.factor import Factor
from specbound.numerics.proxy.logarithms import evaluate_log, from_log, log_of
from specbound.numerics.proxy.random_matrices import RandomMatrix
from specbound.numerics.proxy.results import Analysis, MatrixAnalysis
from specbound.numerics.proxy.spectra import Spectrum
from specbound.numerics.proxy.survey import LayerSpectra, Progress, survey
from specbound.numerics.terms.floats import compile_term
from specbound.theory.transformer.constants import ALPHA
from specbound.theory.transformer.generalization.gap import GRID_SIZE
from specbound.theory.transformer.proxy import (
    ACTIVATION_CONSTANTS,
    EDELMAN,
    GATED,
    HEAD_KINDS,
    PLAIN,
    PROXY,
    TRAUGER_TEWARI,
)

RANK_TOLERANCE = Parameter(
    "the rank tolerance", "relative to the largest singular value", at_least=0, below=1
)
L_PHI = Parameter("L_phi", "the activation's Lipschitz constant", above=0, at_most=10**6)
THREADS = Parameter("threads", "how many to compute on", at_least=1, at_most=1024, integer=True)
# Per singular value of the matrix. It is the authors' figure, but here relative to the largest value.
_DEFAULT_TOLERANCE = 1e-10


def analyze(
    model: ModelSource,
    *,
    config: ConfigSource | None = None,
    continuous: bool = False,
    scale_scores: bool = False,
    rank_tolerance: Number | None = None,
    L_phi: Number | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """The paper's proxy, and two norm-based ones, for a hub name, a folder, a file or a torch module.

    Args:
        config: a config.json or its contents, in place of the model's own.
        continuous: minimize over all p in [0, 2], not over the paper's grid.
        scale_scores: multiply QK by the model's scale of the scores, usually 1/sqrt(head size).
        rank_tolerance: singular values up to this times the largest count as zero. The default is
            1e-10 times the matrix's smaller dimension.
        L_phi: the activation's Lipschitz constant, in place of the one that the configuration implies.
        threads: by default as many as numpy's BLAS uses, which is all the cores.
        progress: called with the number of layers done, and the number of layers.
    """
    tolerance = None if rank_tolerance is None else float(RANK_TOLERANCE.read(rank_tolerance))
    lipschitz = None if L_phi is None else float(L_PHI.read(L_phi))
    threads = None if threads is None else int(THREADS.read(threads))
    checkpoint = open_checkpoint(model, config)
    shape = checkpoint.architecture
    lipschitz = _activation_constant(checkpoint) if lipschitz is None else lipschitz
    layers = survey(checkpoint, threads, progress)
    if scale_scores:
        for index, layer in enumerate(layers):
            layer["QK"] = [spectrum.scaled(shape.score_scale(index)) for spectrum in layer["QK"]]

    network = _FormulaInputs(checkpoint, layers, lipschitz)
    grid_m = int(compile_term(GRID_SIZE.value, ["L", "N"])(shape.layers, shape.hidden))
    matrices = tuple(
        _matrix(checkpoint, place, spectrum, Factor(_counted(spectrum, tolerance), logs), grid_m, continuous)
        for place, spectrum, logs in network.matrices()
    )
    terms = {"T": log_of([matrix.contribution for matrix in matrices]), "J": math.log(len(matrices))}
    provenance = "extension" if shape.family.rotary else network.formulas.provenance
    return Analysis(
        model=checkpoint.name,
        family=checkpoint.title,
        layers=shape.layers,
        hidden=shape.hidden,
        heads=shape.heads,
        head_size=shape.head_size,
        dtypes=checkpoint.dtypes,
        grid_m=grid_m,
        L_phi=lipschitz,
        continuous=continuous,
        scale_scores=scale_scores,
        rank_tolerance=tolerance,
        proxy=from_log(evaluate_log(PROXY, {**network.sizes, **terms})),
        edelman_proxy=from_log(evaluate_log(EDELMAN.value, network.with_norm("norm_21"))),
        trauger_tewari_proxy=from_log(evaluate_log(TRAUGER_TEWARI.value, network.with_norm("norm_11"))),
        provenance=provenance,
        edelman_provenance=EDELMAN.provenance if provenance == "paper" else provenance,
        trauger_tewari_provenance=TRAUGER_TEWARI.provenance if provenance == "paper" else provenance,
        matrices=matrices,
        notes=(*_family_notes(checkpoint), *checkpoint.notes),
    )


def _family_notes(checkpoint: Checkpoint) -> Iterator[str]:
    family = checkpoint.architecture.family
    if family.left_out:
        yield f"Of this {checkpoint.title}, the proxies also leave out {'; and '.join(family.left_out)}."
    if family.rotary:
        yield (
            "Rotary positions are outside the paper, so all three proxies are an extension. The values for "
            "QK come from upper bounds over all offsets."
        )
    if "M_gate" in checkpoint.feed_forward_kinds:
        yield "Gated feed-forward blocks are outside the paper, so all three proxies are an extension."


def _activation_constant(checkpoint: Checkpoint) -> float:
    activation = checkpoint.architecture.activation
    if activation not in ACTIVATION_CONSTANTS:
        raise InputError(
            f"{checkpoint.name}: the Lipschitz constant of the activation {quoted(activation)} is not known; "
            "give it with --l-phi"
        )
    return ACTIVATION_CONSTANTS[activation]


# A matrix's layer, head and kind.
_Place = tuple[int, int | None, str]


class _FormulaInputs:
    """The logarithms of the symbols in the theory's formulas, for one model."""

    def __init__(self, checkpoint: Checkpoint, layers: list[LayerSpectra], lipschitz: float) -> None:
        shape = checkpoint.architecture
        self.layers, self.heads = layers, shape.heads
        self.formulas = GATED if "M_gate" in checkpoint.feed_forward_kinds else PLAIN
        self.sizes = {"L": math.log(shape.layers), "N": math.log(shape.hidden)}
        shared = {"heads": math.log(shape.heads), "L_phi": log_of(lipschitz)}
        self.norms = [shared | _norms(layer, "C", "spectral_norm") for layer in layers]
        rho = np.array([evaluate_log(self.formulas.rho, norms) for norms in self.norms])
        self.alpha = [
            float(evaluate_log(ALPHA.value, {**self.sizes, "rho": rho, "l": math.log(index + 1)}))
            for index in range(shape.layers)
        ]

    def matrices(self) -> Iterator[tuple[_Place, Spectrum, dict[str, float]]]:
        """In each layer the feed-forward matrices, then the heads."""
        for index, (layer, norms) in enumerate(zip(self.layers, self.norms, strict=True)):
            places: list[_Place] = [(index, None, kind) for kind in layer if kind not in HEAD_KINDS]
            places += [(index, head, kind) for head in range(self.heads) for kind in HEAD_KINDS]
            for place in places:
                position, kind = place[1] or 0, place[2]
                gamma = evaluate_log(self.formulas.gamma[kind], {**norms, "h": math.log(position + 1)})
                logs = {**self.sizes, "gamma": float(gamma), "alpha": self.alpha[index]}
                yield place, layer[kind][position], logs

    def with_norm(self, norm: str) -> Mapping[str, Any]:
        xi = [
            evaluate_log(self.formulas.xi, norms | _norms(layer, "A", norm))
            for layer, norms in zip(self.layers, self.norms, strict=True)
        ]
        return {**self.sizes, "alpha": self.alpha, "xi": xi}


def _norms(layer: LayerSpectra, letter: str, norm: str) -> dict[str, Any]:
    logs = {kind: log_of([getattr(each, norm) for each in spectra]) for kind, spectra in layer.items()}
    return {f"{letter}_{kind}": values if kind in HEAD_KINDS else values[0] for kind, values in logs.items()}


def _counted(spectrum: Spectrum, tolerance: float | None) -> Array:
    if tolerance is None:
        tolerance = _DEFAULT_TOLERANCE * spectrum.order
    # Whatever the tolerance, the round-off of our own arithmetic does not count.
    least = max(tolerance, np.finfo(float).eps * spectrum.order) * spectrum.spectral_norm
    return spectrum.values[: np.count_nonzero(spectrum.values > least)]


def _matrix(
    checkpoint: Checkpoint, place: _Place, spectrum: Spectrum, factor: Factor, grid_m: int, continuous: bool
) -> MatrixAnalysis:
    layer, head, kind = place
    p, log_contribution = factor.least(grid_m, continuous)
    return MatrixAnalysis(
        layer=layer,
        head=head,
        kind=kind,
        rank=len(factor.values),
        full_rank=len(spectrum.values),
        spectral_norm=spectrum.spectral_norm,
        frobenius_norm=float(np.linalg.norm(spectrum.values)),
        norm_21=spectrum.norm_21,
        norm_11=spectrum.norm_11,
        p=p,
        # It is at most its value at p = 0, so it cannot overflow.
        contribution=math.exp(log_contribution),
        switch_ratio=None if factor.log_switch_ratio is None else from_log(factor.log_switch_ratio),
        tensors=checkpoint.tensor_names(layer, kind),
        singular_values=spectrum.values,
        _factor=factor,
        _random=RandomMatrix(kind, spectrum.shape, checkpoint.architecture.family.rotary),
    )
