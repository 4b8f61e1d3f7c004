"""The vocabulary of matrices, classes and covers: each symbol's sorts, and what it means.

Beside the signature's matrices, which are padded with zeros without end, there are two sorts:

- a *class* A: a nonempty compact set of matrices that all fit in one finite block;
- a *data set* X: a finite nonempty list of rows x_i, each with finitely many nonzero entries.

The distance of two matrices on X is max_i |x_i (W - W')|. A dimension of a class may be 0, and then its only
matrix is zero. Where a description below makes no sense, as for a negative radius, the symbol has an
arbitrary value of its sort, and the cited facts hold whichever it is.
"""

from specbound.theory.library.abbreviation import Abbreviation
from specbound.theory.logic.objects import (
    has_shape,
    indicator,
    matmul,
    member,
    minus,
    norm,
    norm_2_inf,
    rank,
    schatten,
    singular_value,
    spectral_norm,
)
from specbound.theory.logic.sorts import MATRIX, REAL, set_of
from specbound.theory.logic.terms import Family, Term, var, variables

CLASS, DATA_SET = "matrix_class", "data_set"

A, W = var("A", CLASS), var("W", MATRIX)
X, Y = variables("X Y", DATA_SET)

# A family has the sorts of its arguments, and then that of its value.
rows = Family("rows", DATA_SET, REAL)  # the number of rows
stacked = Family("stacked", DATA_SET, MATRIX)  # the matrix with these rows
image = Family("image", DATA_SET, MATRIX, DATA_SET)  # the rows x_i W
spread = Family("spread", DATA_SET, DATA_SET, REAL)  # the largest absolute entry of X - Y
variation = Family("variation", DATA_SET, DATA_SET, REAL)  # the largest l1 norm of a row of X - Y
head = Family("head", MATRIX, REAL, MATRIX)  # [W, tau]: the part of the SVD with singular values above tau

members = Family("members", CLASS, set_of(MATRIX))
# [d, m, p, S, C]: the d x m matrices with S_p(W) <= S and spectral norm at most C
Schatten = Family("Schatten", REAL, REAL, REAL, REAL, REAL, CLASS)
LowRank = Family("LowRank", REAL, REAL, REAL, REAL, CLASS)  # [d, m, r, C]: likewise, of rank at most r
Frobenius = Family("Frobenius", REAL, REAL, REAL, CLASS)  # [d, m, F]: of Frobenius norm at most F
Ball = Family("Ball", REAL, REAL, REAL, CLASS)  # [d, m, R]: of spectral norm at most R
Plus = Family("Plus", CLASS, CLASS, CLASS)  # all sums of a member of each
Times = Family("Times", CLASS, CLASS, CLASS)  # all products of a member of each

# [A, X, e]: log of the fewest closed e-balls, centred anywhere, that cover A on X
logN = Family("logN", CLASS, DATA_SET, REAL, REAL)
logNet = Family("logNet", CLASS, REAL, REAL)  # [A, e]: the same in spectral norm, with centres in A
# [A, X, e]: the most members of A that are pairwise more than e apart on X
packing = Family("packing", CLASS, DATA_SET, REAL, REAL)
point = Family("point", CLASS, DATA_SET, REAL, REAL, MATRIX)  # [A, X, e, i]: the i-th of one such set

# Probabilities for a d x m matrix Z of independent standard normal entries.
near = Family("near", DATA_SET, REAL, REAL, REAL, REAL)  # [X, d, m, R]: that Z is within R of 0 on X
# [X, d, m, R, s, W]: that Z is within R of s W on X
nearPoint = Family("nearPoint", DATA_SET, REAL, REAL, REAL, REAL, MATRIX, REAL)
rowFar = Family("rowFar", DATA_SET, REAL, REAL, REAL, REAL, REAL)  # [X, d, m, R, i]: that |x_i Z| > R


def belongs(matrix: Term, matrices: Term) -> Term:
    return member(matrix, members[matrices])


_d, _i, _m, _p, _tau, _x = variables("d i m p tau x")
_V = var("V", MATRIX)

radius = Abbreviation("radius", (X,), norm_2_inf(stacked[X]))
distance = Abbreviation("distance", (X, Y), norm_2_inf(minus(stacked[X], stacked[Y])))
energy = Abbreviation("energy", (W,), norm(W) ** 2)
tail = Abbreviation("tail", (W, _tau), minus(W, head[W, _tau]))
positive = Abbreviation("positive", (_x,), indicator(_x > 0))

# Every operator that the derivation uses, as the bracket notation writes it.
ABBREVIATIONS = (
    *(radius, distance, energy, tail, positive),
    Abbreviation("norm", (W,), spectral_norm(W)),
    Abbreviation("rank", (W,), rank(W)),
    Abbreviation("schatten", (W, _p), schatten(W, _p)),
    Abbreviation("sigma", (W, _i), singular_value(W, _i)),
    Abbreviation("matmul", (_V, W), matmul(_V, W)),
    Abbreviation("within", (W, _d, _m), has_shape(W, _d, _m)),
    Abbreviation("member", (W, A), belongs(W, A)),
)
