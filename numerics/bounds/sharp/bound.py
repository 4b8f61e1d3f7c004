"""The least bound on the gap that the checked steps give, and where its size comes from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial

from mpmath import mp, mpf

from specbound import InputError
from specbound.numerics.bounds.digits import Real, confirmed_digits, real
from specbound.numerics.bounds.gap import Form
from specbound.numerics.bounds.network import KINDS, Layer, Matrix, NetworkNorms
from specbound.numerics.bounds.peeling import grid_size, norm_base, norm_exponent, omega
from specbound.numerics.bounds.post_hoc import (
    MAX_LAYERS,
    PostHocBound,
    Spectra,
    nonzero_spectra,
    post_hoc_bound,
    refuse_layer_parameters,
)
from specbound.numerics.bounds.sharp.cuts import schatten_cuts, trained_cuts
from specbound.numerics.bounds.sharp.formulas import deviation
from specbound.numerics.bounds.sharp.routes import ROUTES, BoundSetting, Route, RouteCover
from specbound.numerics.bounds.theorems import (
    DEFAULT_DIGITS,
    DIGITS,
    GAP_PARAMETERS,
    SETTING_PARAMETERS,
    Bound,
    gap_bound,
    identical_layers,
    read_form,
)
from specbound.numerics.parameters import Number, read_parameters

_DETAIL_DIGITS = 4
# The steps need positive bounds, and any upper bound may stand in for zero.
_NEARLY_ZERO = Fraction(1, 10**100)

SOURCES = {
    "sampling": "one network, fixed in advance",
    "parameters": "one nat for each parameter covered",
    "logarithms": "the norms and Lipschitz constants, through the fineness of the cover",
    "tails": "the covers of the Frobenius tails",
    "chaining": "Dudley's integral",
    "choices": "Omega, for what was chosen after training",
    "radius": "the distance from a network to its centre",
}


@dataclass(frozen=True)
class Looseness:
    """`bound` is what the bound would be with this source and the earlier ones alone."""

    name: str
    bound: str


@dataclass(frozen=True)
class MatrixCover:
    """The head of this `rank` is covered within `radius`. The rest has at most the norm `tail`."""

    layer: int
    kind: str
    rank: str
    tail_norm: str
    tail: str
    radius: str
    entropy: str


@dataclass(frozen=True)
class SharpBound(Bound):
    """`step` names the route that gave `value`, and `routes` has the value of each.

    `baseline` is Theorem 3.1 in the form asked for, and `penalty` is Ω.
    """

    baseline: str
    penalty: str
    routes: Mapping[str, str]
    breakdown: tuple[Looseness, ...]
    matrices: tuple[MatrixCover, ...]


def _positive(values: Mapping[str, Fraction]) -> dict[str, Fraction]:
    return {name: value if name in ("p", "S") else value or _NEARLY_ZERO for name, value in values.items()}


def _fixed_class(values: Mapping[str, Fraction]) -> BoundSetting:
    if values["L"] > MAX_LAYERS:
        raise InputError(
            f"L (depth) must be at most {MAX_LAYERS:,} for the sharp bound; got {int(values['L']):,}"
        )
    network = identical_layers(values)
    cuts = [schatten_cuts(values["p"], values["S"], values[f"C_{kind}"], int(values["N"])) for kind in KINDS]
    return BoundSetting(lambda: network, cuts * int(values["L"]), lambda route: 0, values)


def _trained_class(spectra: Spectra, values: Mapping[str, Fraction]) -> BoundSetting:
    N = int(values["N"])
    sigmas = list(nonzero_spectra(spectra, N).values())
    L = len(sigmas) // len(KINDS)
    i = [norm_exponent(max(spectrum, default=Fraction(0)), L) for spectrum in sigmas]
    i_w, positive = norm_exponent(values["C_w"], L), _positive(values)

    def network() -> NetworkNorms:
        eta = real(norm_base(L))
        matrices = [Matrix(0, N, eta**exponent) for exponent in i]
        layers = [Layer(*matrices[j : j + 3]) for j in range(0, 3 * L, 3)]
        return NetworkNorms(layers, N, positive["B"], positive["L_phi"], eta**i_w)

    def price(route: Route) -> mpf:
        # Post hoc Theorem 3.1 never gives its first matrix p = 0 with k < 0, since a rank is at least 1.
        # Each route takes one such unused weight, so choosing a route costs that theorem nothing.
        unused = mp.log(2 * grid_size(L, N) + 1) + omega(-1 - ROUTES.index(route))
        return unused + mp.fsum(map(omega, [*i, i_w])) + 3 * L * mp.log(N + 1)

    return BoundSetting(network, [trained_cuts(spectrum, N) for spectrum in sigmas], price, positive)


def _brief(value: Real) -> str:
    return confirmed_digits(lambda: real(value), _DETAIL_DIGITS)


def _cover_sources(cover: RouteCover, N: mpf) -> Iterator[tuple[str, mpf]]:
    radius, entropy, Omega, entropies = cover.totals()
    parameters, tails = [min(N, entropy - mp.fsum(entropies))], []
    for (cut, _, e_2), total in zip(cover.picks, entropies, strict=True):
        tails.append(cover.tail_entropy(cut, e_2))
        parameters.append(min(N * N, 2 * real(cut.r) * N, max(total - tails[-1], 0)))
    yield "sampling", cover.gap(0, 0, 0)
    yield "parameters", cover.gap(0, max(mp.fsum(parameters), 0), 0)
    yield "logarithms", cover.gap(0, max(entropy - mp.fsum(tails), mp.fsum(parameters), 0), 0)
    if any(tails):
        yield "tails", cover.gap(0, entropy, 0)
    if Omega:
        yield "choices", cover.gap(0, entropy, Omega)
    yield "radius", cover.gap(radius, entropy, Omega)


def _theorem_sources(bound: Bound, values: Mapping[str, Fraction]) -> Iterator[tuple[str, mpf]]:
    sampling = partial(deviation, n=values["n"], delta=values["delta"], B_loss=values["B_loss"])
    yield "sampling", sampling(0)
    if isinstance(bound, PostHocBound):
        yield "choices", sampling(mpf(bound.penalty))
    yield "chaining", mpf(bound.value)


def _matrices(cover: RouteCover, first_layer: int) -> Iterator[MatrixCover]:
    for j, ((cut, e_1, _), entropy) in enumerate(zip(cover.picks, cover.totals().entropies, strict=True)):
        layer, kind = first_layer + j // 3, KINDS[j % 3]
        yield MatrixCover(layer, kind, str(int(cut.r)), cut.norm, *map(_brief, (cut.tail, e_1, entropy)))


def _listed(spectra: Spectra, N: int) -> dict[int, dict[str, list[Fraction]]]:
    """The spectra are read several times, and the caller's may be iterators."""
    listed: dict[int, dict[str, list[Fraction]]] = {}
    for (layer, kind), spectrum in nonzero_spectra(spectra, N).items():
        listed.setdefault(layer, {})[kind] = list(spectrum.elements()) or [Fraction(0)]
    return listed


def sharp_bound(
    values: Mapping[str, Number],
    *,
    spectra: Spectra | None = None,
    form: Form = "sum",
    digits: int = DEFAULT_DIGITS,
) -> SharpBound:
    """The least bound on the generalization gap that we find along checked steps. It is never above
    Theorem 3.1, whose `form` is reported beside it.

    The names are those of `gap_bound`, or with `spectra` those of `post_hoc_bound`.
    """
    form, digits, first_layer = read_form(form), int(DIGITS.read(digits)), 1
    theorem: Callable[..., Bound]
    if spectra is None:
        exact = read_parameters(values, GAP_PARAMETERS)
        setting, theorem = _fixed_class(_positive(exact)), partial(gap_bound, exact)
    else:
        refuse_layer_parameters(values)
        exact = read_parameters(values, SETTING_PARAMETERS)
        listed = _listed(spectra, int(exact["N"]))
        setting, theorem = _trained_class(listed, exact), partial(post_hoc_bound, listed, exact)
        first_layer = min(listed)

    # With spectra each form chooses its own indices, so the integral need not be the least.
    forms = {each: theorem(form=each, digits=digits) for each in dict.fromkeys(("integral", form))}
    least_form = min(forms.values(), key=lambda bound: Decimal(bound.value))
    covers = [RouteCover(route, setting) for route in ROUTES]
    routes = {cover.route.step: confirmed_digits(cover.value, digits) for cover in covers}
    routes[least_form.step] = least_form.value

    matrices: tuple[MatrixCover, ...]
    with mp.workdps(30):
        best = min(covers, key=RouteCover.value)
        if Decimal(least_form.value) < Decimal(routes[best.route.step]):
            step, provenance, matrices = least_form.step, least_form.provenance, ()
            penalty = least_form.penalty if isinstance(least_form, PostHocBound) else "0"
            sources = _theorem_sources(least_form, exact)
        else:
            step, provenance, matrices = best.route.step, "extension", tuple(_matrices(best, first_layer))
            penalty = confirmed_digits(lambda: best.totals().Omega, digits)
            sources = _cover_sources(best, real(exact["N"]))
        breakdown = tuple(Looseness(name, _brief(value)) for name, value in sources)
    return SharpBound(step, routes[step], provenance, forms[form].value, penalty, routes, breakdown, matrices)
