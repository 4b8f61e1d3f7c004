"""The vocabulary of matrices, classes and covers, and what each symbol means.

The kernel knows only real numbers, so objects are coded by them. Every real number codes, through
fixed bijections, one object of each of three sorts:

- a *matrix* W: a real matrix with finitely many nonzero entries, padded with zeros without end;
- a *class* A: a nonempty compact set of matrices that all fit in one finite block;
- a *data set* X: a finite nonempty list of rows x_i, each with finitely many nonzero entries.

The distance of two matrices on X is max_i |x_i (W - W')|. A dimension may be 0, and then the only matrix
is zero. Where a description below makes no sense, as for a negative radius, the symbol has an arbitrary
value. That value still codes an object, and the cited facts hold whichever it is.
"""

from specbound.theory.logic.terms import Family, Term, TermLike, variables

A, W, X = variables("A W X")

# Of a data set.
rows = Family("rows")  # [X]: the number of rows
radius = Family("radius")  # [X]: the largest Euclidean norm of a row

# Of a matrix.
within = Family("within")  # [W, d, m]: 1 if W is zero outside its first d rows and m columns, otherwise 0
rank = Family("rank")  # [W]
norm = Family("norm")  # [W]: the spectral norm
energy = Family("energy")  # [W]: the squared Frobenius norm
schatten = Family("schatten")  # [W, p]: S_p(W), the sum of the p-th powers of the nonzero singular values
sigma = Family("sigma")  # [W, i]: the i-th largest singular value, 0 beyond the rank
head = Family("head")  # [W, tau]: the part of the SVD with singular values above tau
tail = Family("tail")  # [W, tau]: W minus its head
positive = Family("positive")  # [x]: 1 if x > 0, and otherwise 0

# Classes. The first four hold d x m matrices.
Schatten = Family("Schatten")  # [d, m, p, S, C]: S_p(W) <= S and spectral norm at most C
LowRank = Family("LowRank")  # [d, m, r, C]: rank at most r and spectral norm at most C
Frobenius = Family("Frobenius")  # [d, m, F]: Frobenius norm at most F
Ball = Family("Ball")  # [d, m, R]: spectral norm at most R
Plus = Family("Plus")  # [A_1, A_2]: all sums of a member of each
Times = Family("Times")  # [A_1, A_2]: all products of a member of each
member = Family("member")  # [W, A]: 1 if W is in A, and otherwise 0

# Covers and packings.
logN = Family("logN")  # [A, X, e]: log of the fewest closed e-balls, centred anywhere, that cover A on X
logNet = Family("logNet")  # [A, e]: the same in spectral norm, with centres in A
packing = Family("packing")  # [A, X, e]: the most members of A that are pairwise more than e apart on X
point = Family("point")  # [A, X, e, i]: the i-th member of one such largest set

# Probabilities for a d x m matrix Z of independent standard normal entries.
near = Family("near")  # [X, d, m, R]: that Z is within R of 0 on X
nearPoint = Family("nearPoint")  # [X, d, m, R, s, W]: that Z is within R of s W on X
rowFar = Family("rowFar")  # [X, d, m, R, i]: that |x_i Z| > R


def belongs(matrix: Term, matrices: Term) -> Term:
    return member[matrix, matrices] >= 1


def fits(matrix: Term, d: TermLike, m: TermLike) -> Term:
    return within[matrix, d, m] >= 1
