"""Theorem 3.1 for one trained network, with its indices and radii chosen from its singular values."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from mpmath import mp, mpf

from specbound import InputError
from specbound.numerics.bounds.descent import choose_indices
from specbound.numerics.bounds.digits import confirmed_digits, real
from specbound.numerics.bounds.gap import Form, generalization_gap
from specbound.numerics.bounds.network import KINDS, Layer, Matrix, NetworkNorms
from specbound.numerics.bounds.peeling import grid_size, norm_base, norm_exponent, penalty, schatten_exponent
from specbound.numerics.bounds.theorems import (
    DEFAULT_DIGITS,
    DIGITS,
    LAYER_PARAMETERS,
    SETTING_PARAMETERS,
    SINGULAR_VALUE,
    Bound,
    read_form,
    sample_and_loss,
)
from specbound.numerics.parameters import Number, read_parameters

# For each layer in order, or under its number, the singular values of "QK", "V" and "M".
LayerSpectra: TypeAlias = Mapping[str, Iterable[Number]]
Spectra: TypeAlias = Sequence[LayerSpectra] | Mapping[int, LayerSpectra]

# The grid of indices grows with the depth, so the search is quadratic in it.
MAX_LAYERS = 1_000


@dataclass(frozen=True)
class MatrixChoice:
    """What was chosen for one matrix: its index p, the radius S = 2^k and the radius C = η^i."""

    layer: int
    kind: str
    rank: int
    p: Fraction
    k: int
    i: int


@dataclass(frozen=True)
class PostHocBound(Bound):
    """`penalty` is Ω, the price of the choices in `matrices`."""

    penalty: str
    matrices: tuple[MatrixChoice, ...]


def nonzero_spectra(spectra: Spectra, N: int) -> dict[tuple[int, str], Counter[Fraction]]:
    """For each layer and kind in order, how often each nonzero singular value occurs."""
    layers = dict(spectra) if isinstance(spectra, Mapping) else dict(enumerate(spectra, start=1))
    if not 1 <= len(layers) <= MAX_LAYERS:
        raise InputError(f"the spectra must have from 1 to {MAX_LAYERS:,} layers; got {len(layers):,}")
    if not all(isinstance(number, int) and number >= 0 for number in layers):
        raise InputError("the spectra must be a list of layers, or a mapping from layer numbers to layers")
    first = 0 if 0 in layers else 1
    counted = {}
    for number in range(first, first + len(layers)):
        if number not in layers:
            raise InputError(f"layer {number} is missing from the spectra; number the layers from 0 or 1")
        if not isinstance(layers[number], Mapping) or not set(layers[number]) <= set(KINDS):
            raise InputError(f"layer {number} must map the kinds QK, V and M to their singular values")
        for kind in KINDS:
            place, given = f"layer {number}, kind {kind}", layers[number].get(kind, ())
            if isinstance(given, str) or not isinstance(given, Iterable):
                raise InputError(f"{place}: expected a list of singular values")
            try:
                sigmas = [SINGULAR_VALUE.read(sigma) for sigma in given]
            except InputError as error:
                raise InputError(f"{place}: {error}") from error
            if not sigmas:
                raise InputError(f"{place} has no singular values; for a zero matrix, give one value of 0")
            if len(sigmas) > N:
                raise InputError(f"{place} has {len(sigmas)} singular values, but the width is N = {N}")
            counted[number, kind] = Counter(filter(None, sigmas))
    return counted


def refuse_layer_parameters(values: Mapping[str, Number]) -> None:
    for parameter in LAYER_PARAMETERS:
        if parameter.name in values:
            raise InputError(f"{parameter.name} comes from the spectra, so leave it out")


def post_hoc_bound(
    spectra: Spectra, values: Mapping[str, Number], *, form: Form = "sum", digits: int = DEFAULT_DIGITS
) -> PostHocBound:
    """Theorem 3.1's bound on the gap of a trained network, paying for every choice made after training.

    `spectra` gives, for each layer, the singular values of "QK", "V" and "M"; those left out count as 0.
    The names in `values` are N T n delta, and C_w B L_phi L_loss B_loss, which default to 1.
    """
    refuse_layer_parameters(values)
    setting, form = read_parameters(values, SETTING_PARAMETERS), read_form(form)
    digits, N = int(DIGITS.read(digits)), int(setting["N"])
    counted = nonzero_spectra(spectra, N)
    sigmas, L = list(counted.values()), len(counted) // len(KINDS)
    i = [norm_exponent(max(spectrum, default=Fraction(0)), L) for spectrum in sigmas]
    i_w = norm_exponent(setting["C_w"], L)

    def rounded_network(p: Sequence[Fraction], k: Sequence[int]) -> NetworkNorms:
        eta = real(norm_base(L))
        matrices = [Matrix(p[j], mpf(2) ** k[j], eta ** i[j]) for j in range(3 * L)]
        layers = [Layer(*matrices[j : j + 3]) for j in range(0, 3 * L, 3)]
        return NetworkNorms(layers, N, setting["B"], setting["L_phi"], eta**i_w)

    M = grid_size(L, N)
    grid = [Fraction(step, M) for step in range(2 * M + 1)]
    with mp.workdps(30):
        norms_only = rounded_network(grid[:1] * 3 * L, [0] * 3 * L)
        p = choose_indices(norms_only, sigmas, grid, form, setting, float(penalty(L, N, [*i, i_w])))
    k = list(map(schatten_exponent, sigmas, p))

    def Omega() -> mpf:
        return penalty(L, N, [*k, *i, i_w])

    def gap() -> mpf:
        return generalization_gap(rounded_network(p, k), form, Omega=Omega(), **sample_and_loss(setting))

    matrices = tuple(
        MatrixChoice(layer, kind, sigmas[j].total(), p[j], k[j], i[j])
        for j, (layer, kind) in enumerate(counted)
    )
    return PostHocBound(
        "theorem-3.1",
        confirmed_digits(gap, digits),
        "reconstructed",
        confirmed_digits(Omega, digits),
        matrices,
    )
