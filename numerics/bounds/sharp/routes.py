"""The two routes from a cover of the matrices to a bound on the gap."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from mpmath import mp, mpf

from specbound.numerics.bounds.covering import gaussian_radius
from specbound.numerics.bounds.digits import Real, real
from specbound.numerics.bounds.network import NetworkNorms
from specbound.numerics.bounds.peeling import omega
from specbound.numerics.bounds.sharp import formulas
from specbound.numerics.bounds.sharp.allocation import Allocation, Allocator, Pick
from specbound.numerics.bounds.sharp.cuts import Cut

_MOST_ROUNDS = 40
_SETTLED = 1e-5


class Route(NamedTuple):
    """`tails` are the norms in which it may bound a tail. A Frobenius cover depends on the sample."""

    step: str
    gap: Callable[..., mpf]
    tails: tuple[str, ...]


UNIFORM = Route("uniform-cover", formulas.uniform_gap, ("spectral",))
SINGLE_SCALE = Route("single-scale", formulas.single_scale_gap, ("spectral", "frobenius"))
ROUTES = (UNIFORM, SINGLE_SCALE)


@dataclass(frozen=True)
class BoundSetting:
    """`network` and `price`, the part of Ω that no cut changes, compute at mpmath's current precision."""

    network: Callable[[], NetworkNorms]
    cuts: Sequence[Sequence[Cut]]
    price: Callable[[Route], Real]
    values: Mapping[str, Fraction]


class Totals(NamedTuple):
    """What a cover costs. `entropies` has one entry for each matrix, and `entropy` adds the readout's."""

    radius: mpf
    entropy: mpf
    Omega: mpf
    entropies: list[mpf]


class RouteCover:
    """The best cover that the search finds for one route."""

    def __init__(self, route: Route, setting: BoundSetting) -> None:
        self.route, self._setting = route, setting
        self._rows = setting.values["n"] * setting.values["T"]
        with mp.workdps(30):
            network = setting.network()
            cuts = [[cut for cut in row if cut.norm in route.tails] for row in setting.cuts]
            allocator = Allocator(network, cuts, gaussian_radius(network.N, self._rows))
            # The gap is concave in the entropy, so a coarse and a fine cover can both be local minima.
            starts = (mpf(1), real(setting.values["n"] * network.N))
            ends = [self._descend(allocator, entropy, network.C_w) for entropy in starts]
        _, best = min(ends, key=lambda end: end[0])
        self.picks, self.e_w = best.picks(), best.e_w

    def gap(self, u: Real, entropy: Real, Omega: Real) -> mpf:
        loss = {name: self._setting.values[name] for name in ("n", "delta", "L_loss", "B_loss")}
        return self.route.gap(u, entropy, Omega, C_w=self._setting.network().C_w, **loss)

    def _descend(self, allocator: Allocator, entropy: mpf, C_w: Real) -> tuple[mpf, Allocation]:
        """Replace the square roots by their tangents and minimize that, which never raises the gap."""
        n, delta, L_loss, B_loss = (
            real(self._setting.values[name]) for name in ("n", "delta", "L_loss", "B_loss")
        )
        Omega = fixed = real(self._setting.price(self.route))
        per_radius = 2 * L_loss * real(C_w)
        for _ in range(_MOST_ROUNDS):
            nats = Omega + mp.log(2 / delta) + (entropy if self.route is UNIFORM else 0)
            per_price = B_loss / mp.sqrt(8 * n * nats)
            per_entropy = per_price if self.route is UNIFORM else per_radius / mp.sqrt(2 * n * entropy)
            found = allocator.allocate(per_radius / per_entropy, per_price / per_entropy)
            previous, entropy, Omega = entropy, found.entropy, fixed + found.price
            if abs(entropy - previous) <= _SETTLED * entropy:
                break
        return self.gap(found.radius, entropy, Omega), found

    def _entropy(self, pick: Pick, C: Real, N: Real) -> mpf:
        cut, e_1, e_2 = pick
        if cut.norm == "spectral":
            return formulas.truncated_entropy(N=N, r=cut.r, C=C, e=e_1)
        return formulas.split_entropy(r=cut.r, F=cut.tail, C=C, B=1, d=N, m=N, K=self._rows, e_1=e_1, e_2=e_2)

    def tail_entropy(self, cut: Cut, e_2: mpf) -> mpf:
        """The part of a matrix's entropy that its tail takes."""
        return self._entropy(Pick(cut._replace(r=0), mpf(1), e_2), 1, self._setting.values["N"])

    def totals(self) -> Totals:
        """From the stated formulas alone, at the current precision: none of the search's estimates enters."""
        network = self._setting.network()
        pairs = zip(self.picks, network.matrices, strict=True)
        entropies = [self._entropy(pick, matrix.C, network.N) for pick, matrix in pairs]
        errors = [e_1 + (real(cut.tail) if cut.norm == "spectral" else e_2) for cut, e_1, e_2 in self.picks]
        # A dyadic tail pays for its exponent, and for its norm where the route offers two.
        prices = [omega(cut.k) + mp.log(len(self.route.tails)) for cut, *_ in self.picks if cut.k is not None]
        return Totals(
            formulas.cover_radius(network, errors, self.e_w),
            mp.fsum(entropies) + formulas.readout_entropy(network.N, self.e_w),
            real(self._setting.price(self.route)) + mp.fsum(prices),
            entropies,
        )

    def value(self) -> mpf:
        return self.gap(*self.totals()[:3])
