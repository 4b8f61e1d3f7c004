"""Simple functions of a number or a vector, whose curvature and Lipschitz constant are known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from specbound.numerics.terms.objects import arrays, numbers
from specbound.numerics.terms.objects.arrays import Linear, Vector
from specbound.numerics.terms.objects.numbers import ONE, ZERO, Number


class Regularity(NamedTuple):
    """The curvature along any line lies between `least` and `most`. None means that no bound is known.

    `steepest` is a Lipschitz constant.
    """

    least: Number | None
    most: Number | None
    steepest: Number | None
    is_differentiable: bool


class Profile(NamedTuple):
    """A function of one number. In `text`, that number is `{0}`. Its curvatures include 0."""

    text: str
    value: Callable[[Number], Number]
    regularity: Regularity
    derivative: Callable[[Number], Number] | None = None


def _clip(u: Number) -> Number:
    return numbers.maximum(-ONE, numbers.minimum(u, ONE))


def _bump_slope(u: Number) -> Number:
    return numbers.divide(2 * u, (1 + u * u) * (1 + u * u))


# A reflection of the first two coordinates. It keeps lengths, and changes the other norms.
MIRROR = ((fmpq(3, 5), fmpq(4, 5)), (fmpq(4, 5), fmpq(-3, 5)))
_KINKED = Regularity(ZERO, None, ONE, False)
PROFILES = {
    "line": Profile("{0}", lambda u: u, Regularity(ZERO, ZERO, ONE, True), lambda u: ONE),
    "square": Profile("{0}^2", lambda u: u * u, Regularity(ZERO, fmpq(2), None, True), lambda u: 2 * u),
    "abs": Profile("abs({0})", numbers.absolute, _KINKED),
    "relu": Profile("max({0}, 0)", lambda u: numbers.maximum(u, ZERO), _KINKED),
    "exp": Profile("exp({0})", numbers.exp, Regularity(ZERO, None, None, True), numbers.exp),
    "clip": Profile("max(-1, min({0}, 1))", _clip, Regularity(None, None, ONE, False)),
    "huber": Profile(
        "({0}^2 - max(abs({0}) - 1, 0)^2)",
        lambda u: _clip(u) * (2 * u - _clip(u)),
        Regularity(ZERO, fmpq(2), fmpq(2), True),
        lambda u: 2 * _clip(u),
    ),
    "bump": Profile(
        "{0}^2/(1 + {0}^2)",
        lambda u: numbers.divide(u * u, 1 + u * u),
        Regularity(fmpq(-1, 2), fmpq(2), fmpq(2, 3), True),
        _bump_slope,
    ),
}


def as_vector(x: Linear) -> Vector:
    return (x or (ZERO,)) if isinstance(x, tuple) else (x,)


def _mirrored(x: Vector) -> Vector:
    first, second, *rest = (*x, ZERO) if len(x) == 1 else x
    return (*arrays.matvec(MIRROR, (first, second)), *rest)


@dataclass(frozen=True)
class Curve:
    """factor * profile(u_1) + bowl * |u|^2 + cone * |u| + height, where u = x - centre.

    If it is `oblique`, then u is reflected by `MIRROR`. So is the argument of a `EntrywiseMap`.
    """

    profile: str
    factor: Number
    bowl: Number = ZERO
    cone: Number = ZERO
    height: Number = ZERO
    centre: Vector = ()
    oblique: bool = False

    def _offset(self, x: Linear) -> Vector:
        u = arrays.minus(as_vector(x), self.centre)
        return _mirrored(u) if self.oblique else u

    def __call__(self, x: Linear) -> Number:
        u = self._offset(x)
        value = (
            self.factor * PROFILES[self.profile].value(u[0]) + self.bowl * arrays.inner(u, u) + self.height
        )
        return value + self.cone * arrays.norm(u) if self.cone != 0 else value

    def gradient(self, x: Linear) -> Linear:
        u, derivative = self._offset(x), PROFILES[self.profile].derivative
        assert derivative is not None
        found = arrays.plus((self.factor * derivative(u[0]),), arrays.scale(2 * self.bowl, u))
        found = _mirrored(found) if self.oblique else found
        return found if isinstance(x, tuple) else found[0]

    @property
    def regularity(self) -> Regularity:
        least, most, steepest, is_differentiable = PROFILES[self.profile].regularity
        ends = [None if end is None else self.factor * end + 2 * self.bowl for end in (least, most)]
        least, most = ends if self.factor >= 0 else reversed(ends)
        is_lipschitz = steepest is not None and self.bowl == 0
        return Regularity(
            least if self.cone >= 0 else None,
            most if self.cone <= 0 else None,
            abs(self.factor) * steepest + abs(self.cone) if is_lipschitz else None,
            is_differentiable and self.cone == 0,
        )


@dataclass(frozen=True)
class EntrywiseMap:
    """The vector whose entry i is factor * profile(x_i) + offset_i, for as many entries as `offset` has."""

    profile: str
    factor: Number
    offset: Vector
    oblique: bool = False

    def __call__(self, x: Linear) -> Vector:
        padded = (*(_mirrored(as_vector(x)) if self.oblique else as_vector(x)), *[ZERO] * len(self.offset))
        value = PROFILES[self.profile].value
        return tuple(self.factor * value(u) + shift for u, shift in zip(padded, self.offset, strict=False))

    @property
    def regularity(self) -> Regularity:
        steepest = PROFILES[self.profile].regularity.steepest
        return Regularity(None, None, None if steepest is None else abs(self.factor) * steepest, False)
