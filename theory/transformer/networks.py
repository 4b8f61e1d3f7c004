"""The vocabulary of the Transformer: each symbol's sorts, and what it means.

It extends that of `library.classes` and `library.learning`, and adds the sort of *activations*: Lipschitz
functions on the reals with phi(0) = 0.

Here a model f is a network: a depth, an activation, three matrices for each layer, and a readout column.
Beyond its depth its matrices are zero. The networks of a model class have one depth and one activation, and
their matrices form a compact set within one finite block.

The rows of a sample, and those of any data set, fall into consecutive blocks of T, one for each sequence.
A list that is shorter than an operation needs is padded with zero rows.
"""

from specbound.theory.library.classes import CLASS, DATA_SET, distance, image, radius, rows
from specbound.theory.library.learning import MODEL, MODEL_CLASS, SAMPLE, Z, length, size
from specbound.theory.logic.sorts import FORMULA, MATRIX, REAL
from specbound.theory.logic.terms import Family, Term, TermLike, var
from specbound.theory.transformer.constants import KINDS

ACTIVATION = "activation"

phi = var("phi", ACTIVATION)
slope = Family("slope", ACTIVATION, REAL)  # the least Lipschitz constant

project = Family("project", DATA_SET, DATA_SET)  # each row projected onto the unit ball
activate = Family("activate", ACTIVATION, DATA_SET, DATA_SET)  # phi of each entry
# [Z, Q, X]: for each row of Q, its inner products with the T rows of its block in X
scores = Family("scores", SAMPLE, DATA_SET, DATA_SET, DATA_SET)
# [Z, U]: nT rows, each the softmax of the first T entries of that row of U
softmax = Family("softmax", SAMPLE, DATA_SET, DATA_SET)
# [Z, A, X]: for each row of A, the rows of its block in X, added with its entries as weights
mix = Family("mix", SAMPLE, DATA_SET, DATA_SET, DATA_SET)
first = Family("first", SAMPLE, DATA_SET, DATA_SET)  # n rows, the first of each block
# [Z, X]: for each row x of X and each of the T rows y of its block, the products x_i y_j as one row.
# Within a row they are ordered by max(i, j), then i, then j, so that for every N the first N^2 are those
# with i, j <= N. `cover-scores` needs that, since X may be wider than N. The order of the rows is immaterial.
pairs = Family("pairs", SAMPLE, DATA_SET, DATA_SET)
# [A, Z, X, e]: as logN, in the distance max |x (W - W') y^T| over those pairs of rows
logScores = Family("logScores", CLASS, SAMPLE, DATA_SET, REAL, REAL)

depth = Family("depth", MODEL, REAL)
activation = Family("activation", MODEL, ACTIVATION)
readout = Family("readout", MODEL, MATRIX)  # a matrix of one column
MATRICES = tuple(Family(f"W_{kind.name}", MODEL, REAL, MATRIX) for kind in KINDS)  # [f, l]: those of layer l
# [f, Z, l]: the data set that leaves layer l, and the inputs for l = 0
hidden = Family("hidden", MODEL, SAMPLE, REAL, DATA_SET)
# [F, Z, l, b, e, h]: at most exp(h) data sets, each of at most nT rows of norm at most b, come within e of
# hidden[f, Z, l] for every f in F
covered = Family("covered", MODEL_CLASS, SAMPLE, REAL, REAL, REAL, REAL, FORMULA)


def attention(X: Term, W_QK: Term) -> Term:
    return mix[Z, softmax[Z, scores[Z, image[X, W_QK], X]], X]


def activations(X: Term, W_QK: Term, W_V: Term) -> Term:
    return activate[phi, project[image[attention(X, W_QK), W_V]]]


def layer(X: Term, W_QK: Term, W_V: Term, W_M: Term) -> Term:
    return project[image[activations(X, W_QK, W_V), W_M]]


def received(X: Term, W_QK: Term, W_V: Term) -> tuple[Term, Term, Term]:
    """The rows that each of a layer's three matrices multiplies."""
    return X, attention(X, W_QK), activations(X, W_QK, W_V)


def error_on(X: Term, W: Term, replacement: Term) -> Term:
    """How far apart two matrices are on the rows of X."""
    return distance[image[X, W], image[X, replacement]]


def bounded(X: Term, bound: TermLike) -> tuple[Term, Term]:
    """X may stand in for the hidden rows of the sample Z."""
    return rows[X] <= size[Z] * length[Z], radius[X] <= bound
