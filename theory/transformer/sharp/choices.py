"""The uniform cover's bounds for a whole class, and for the class that `certify` chooses after training."""

from dataclasses import replace

from specbound.theory.logic.statement import Definition, Quantity
from specbound.theory.logic.terms import Term, integer, log, minimum, variables
from specbound.theory.transformer.constants import (
    KINDS,
    B,
    C_w,
    Kind,
    L,
    L_phi,
    N,
    counts,
    in_every_layer,
    n,
    over_matrices,
)
from specbound.theory.transformer.generalization.gap import Omega, delta, omega
from specbound.theory.transformer.generalization.post_hoc_bounds import NORM_BASE, NORM_RADII, i_w
from specbound.theory.transformer.sharp.allocation import e_w
from specbound.theory.transformer.sharp.uniform import UNIFORM_COVER

margin, k_margin = variables("margin k_margin")
MARGINS_PER_OCTAVE = 16

_STATED = {quantity.name: quantity for quantity in UNIFORM_COVER.quantities}
_RADIUS, _ENTROPY = _STATED["uniform-radius"], _STATED["uniform-entropy"]
_COVER = (
    *_RADIUS.definitions,
    Definition(_RADIUS.symbol, _RADIUS.value),
    Definition(_ENTROPY.symbol, _ENTROPY.value),
)


def _of_the_class(quantity: Quantity) -> Quantity:
    """The quantity with `u` and `U` written out. Their signs then follow, and are not assumed."""
    defined = {_RADIUS.symbol.symbol, _ENTROPY.symbol.symbol}
    kept = [fact for fact in quantity.hypotheses if fact.free.isdisjoint(defined)]
    hypotheses = dict.fromkeys([*_RADIUS.hypotheses, C_w > 0, *kept])
    return replace(quantity, definitions=_COVER, hypotheses=tuple(hypotheses))


CLASS_GAP = _of_the_class(_STATED["gap-uniform"])
CLASS_BUDGET = _of_the_class(_STATED["divergence-budget"])


def _is_truncated(kind: Kind) -> Term:
    """1 at a rank below N, and 0 at the rank N, where there is no tail to bound."""
    return minimum(N - kind.at("r"), 1)


def _price(kind: Kind) -> Term:
    return omega(kind.at("i")) + log(N + 1) + _is_truncated(kind) * omega(kind.at("k"))


def _choices(kind: Kind) -> tuple[Term, ...]:
    rank = kind.at("r")
    return *(integer(kind.at(name)) for name in "ikr"), rank >= 0, rank <= N, kind.at("e") > 0


CERTIFIED_BUDGET = replace(
    CLASS_BUDGET,
    name="certified-budget",
    definitions=(
        NORM_BASE,
        *NORM_RADII,
        *(Definition(kind.at("tau"), _is_truncated(kind) * 2 ** kind.at("k")) for kind in KINDS),
        Definition(Omega, over_matrices(_price) + omega(i_w) + omega(k_margin)),
        *_COVER,
        Definition(margin, C_w * 2 ** (-k_margin / MARGINS_PER_OCTAVE)),
    ),
    hypotheses=(
        *(*counts(L, N, n), B > 0, L_phi > 0, delta > 0, delta < 1),
        *(integer(i_w), integer(k_margin), e_w > 0, 2 * C_w * _RADIUS.symbol <= margin),
        *(in_every_layer(fact) for kind in KINDS for fact in _choices(kind)),
    ),
)
