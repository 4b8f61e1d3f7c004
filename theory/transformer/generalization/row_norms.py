"""Outlines for the facts about rows that follow from the laws of matrices."""

from specbound.theory.library.classes import W, X, Y, image, stacked
from specbound.theory.logic.hints import Have, Hint, Use
from specbound.theory.logic.objects import inner, matmul, minus, plus, scale, transpose
from specbound.theory.logic.sorts import MATRIX
from specbound.theory.logic.terms import Term, eq, forall, var

_z = var("z", MATRIX)


def _same_matrix(left: Term, right: Term, *laws: Hint) -> Have:
    """The laws show that both sides have the same inner product with every matrix `z`."""
    return Have(
        eq(left, right),
        Have(forall([_z], [], eq(inner(left, _z), inner(right, _z))), *laws),
        Use("matrix_extensionality", x=left, y=right),
    )


def _expand(first: Term, second: Term, z: Term = _z) -> Use:
    return Use("matrix_inner_minus", x=first, y=second, z=z)


def _stretched(A: Term) -> tuple[Hint, ...]:
    return (
        Use("norm_2_inf_matmul", A=A, B=W),
        Use("norm_2_inf_nonnegative", x=A),
        Use("spectral_norm_nonnegative", x=W),
    )


_X, _Y = stacked[X], stacked[Y]

ZERO_DISTANCE = (
    _same_matrix(minus(_X, _X), scale(0, _X), _expand(_X, _X), Use("matrix_inner_scale", c=0, x=_X)),
    Use("norm_2_inf_scale", c=0, x=_X),
)


def triangle(third: Term) -> tuple[Hint, ...]:
    """From X to the third data set, by way of Y."""
    legs = {"x": minus(_X, _Y), "y": minus(_Y, stacked[third])}
    expansions = (_expand(*difference.args) for difference in (*legs.values(), minus(_X, stacked[third])))
    return (
        _same_matrix(
            minus(_X, stacked[third]), plus(*legs.values()), *expansions, Use("matrix_inner_plus", **legs)
        ),
        Use("norm_2_inf_triangle", **legs),
    )


IMAGE_RADIUS = (Use("image-product"), *_stretched(_X))
IMAGE_DISTANCE = (
    _same_matrix(
        minus(stacked[image[X, W]], stacked[image[Y, W]]),
        matmul(minus(_X, _Y), W),
        _expand(stacked[image[X, W]], stacked[image[Y, W]]),
        _expand(_X, _Y, matmul(_z, transpose(W))),
        *(Use("image-product", X=rows) for rows in (X, Y)),
        *(Use("matmul_left", A=A, B=W, C=_z) for A in (_X, _Y, minus(_X, _Y))),
    ),
    *_stretched(minus(_X, _Y)),
)
