"""The vocabulary of networks, samples and events, and what each symbol means.

It extends that of `classes`. Every real number also codes one object of each of these sorts:

- an *activation* phi: a Lipschitz function on the reals with phi(0) = 0;
- a *sample* Z: n >= 1 sequences of T >= 1 tokens, each sequence with a real label. A token is a row with
  finitely many nonzero entries. The rows of Z, and those of any data set, fall into consecutive blocks of
  T, one for each sequence;
- a *network* f: a depth, an activation, three matrices for each layer, and a readout column.
  Beyond its depth its matrices are zero;
- a *model class* F: a nonempty compact set of networks with one depth and one activation, whose
  matrices all fit in one finite block;
- a *task* P: a Borel distribution of labelled sequences of T tokens with bounded rows, a sample size
  n >= 1, and a loss. The loss is a bounded nonnegative Borel function of a label and any real output, and
  is Lipschitz in the output, with one constant for all labels;
- an *event*: an analytic set of samples, which every Borel distribution can measure.

Borel sets and supports are those of the Euclidean distance. It is separable, so a support has probability 1.
There are only as many Borel functions and analytic sets as reals, which the coding needs. An event that
says "for some network in F" is the projection of a Borel set, and so is analytic.

A list that is shorter than an operation needs is padded with zero rows.
"""

from specbound.theory.library.classes import radius, rows
from specbound.theory.logic.terms import Family, Term, TermLike, forall, variables

F, P, Z, f, phi = variables("F P Z f phi")

# Between two data sets X and Y.
distance = Family("distance")  # [X, Y]: the largest Euclidean norm of a row of X - Y
spread = Family("spread")  # [X, Y]: the largest absolute entry of X - Y
variation = Family("variation")  # [X, Y]: the largest l1 norm of a row of X - Y

# Data sets made from others.
image = Family("image")  # [X, W]: the rows x_i W
project = Family("project")  # [X]: each row projected onto the unit ball
activate = Family("activate")  # [phi, X]: phi of each entry
scores = Family(
    "scores"
)  # [Z, Q, X]: for each row of Q, its inner products with the T rows of its block in X
softmax = Family("softmax")  # [Z, U]: nT rows, each the softmax of the first T entries of that row of U
mix = Family(
    "mix"
)  # [Z, A, X]: for each row of A, the rows of its block in X, added with its entries as weights
first = Family("first")  # [Z, X]: n rows, the first of each block

slope = Family("slope")  # [phi]: the least Lipschitz constant

# Of a sample.
size = Family("size")  # [Z]: n
length = Family("length")  # [Z]: T
inputs = Family("inputs")  # [Z]: the data set of all nT tokens

# Of a network. Its matrices are W_QK[f, l], W_V[f, l] and W_M[f, l].
depth = Family("depth")  # [f]
activation = Family("activation")  # [f]
readout = Family("readout")  # [f]: a matrix of one column
hidden = Family("hidden")  # [f, Z, l]: the data set that leaves layer l, and the inputs for l = 0
output = Family("output")  # [f, Z]: n rows of one entry, the network's value on each sequence

# Of a model class.
contains = Family("contains")  # [F, f]: 1 if f is in F, and otherwise 0
# [F, Z, l, b, e, h]: 1 if at most exp(h) data sets, each of at most nT rows of norm at most b, come within
# e of hidden[f, Z, l] for every f in F, and otherwise 0
covered = Family("covered")
logOut = Family("logOut")  # [F, Z, e]: log of the fewest data sets that come within e of every output on Z
rademacher = Family(
    "rademacher"
)  # [F, Z]: the mean over signs s of the largest (s_1 f_1 + ... + s_n f_n) / n

# Of a task.
samples = Family("samples")  # [P]: the sample size
tokens = Family("tokens")  # [P]: T
reach = Family("reach")  # [P]: the supremum of a token's norm on the distribution's support
lossSlope = Family("lossSlope")  # [P]: the least Lipschitz constant of the loss
lossRange = Family("lossRange")  # [P]: the supremum of the loss
drawn = Family("drawn")  # [Z, P]: 1 if Z has P's sample size and lies in P's support, and otherwise 0

# Over independent draws. A network's gap is its risk minus its training risk, and `side` is 1 or -1.
meanGap = Family("meanGap")  # [F, P, side]: the mean of the largest side * gap in F
meanComplexity = Family("meanComplexity")  # [F, P]: the mean Rademacher complexity of the losses of F
Exceeds = Family("Exceeds")  # [F, P, side, t]: the event that side * gap > t for some network in F
Deviates = Family("Deviates")  # [F, P, t]: the event that |gap| > t for some network in F
occurs = Family("occurs")  # [Z, event]: 1 if Z is in the event, and otherwise 0
chance = Family("chance")  # [P, event]: its probability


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


def in_class(formula: Term) -> Term:
    """The formula holds for every network f of the class F."""
    return forall([f], [contains[F, f] >= 1], formula)
