"""How the norms in the norm-based bounds follow from a spectrum."""

from specbound.theory.derivation.baselines import BOUNDS, CONVERSIONS, frobenius_bound
from specbound.theory.derivation.transformer import N, counts
from specbound.theory.hints import Have, Use
from specbound.theory.statement import Claim, Step
from specbound.theory.terms import Family, Sum, Term, eq, forall, function, integer, sqrt, variables

i, j, r, p, S, C = variables("i j r p S C")
f, w, sigma = Family("f"), Family("w"), Family("s")


def _over(index: Term, body: Term, count: Term = N) -> Term:
    return Sum(body, index, 1, count)


def _each(index: Term, formula: Term, count: Term = N) -> Term:
    return forall([index], [integer(index), index >= 1, index <= count], formula)


def _termwise(index: Term, smaller: Term, larger: Term, count: Term = N) -> Use:
    return Use("sum_le", f=function(index, smaller), g=function(index, larger), a=1, b=count)


def _nonnegative(index: Term, body: Term, count: Term = N) -> Use:
    return Use("sum_nonnegative", f=function(index, body), a=1, b=count)


_total, _squares = _over(j, f[j]), _over(j, f[j] ** 2)
_column = _over(i, w[i, j] ** 2)
_frobenius = sqrt(_over(j, _column))
_columns_are_nonnegative = Have(_each(j, _column >= 0), _nonnegative(i, w[i, j] ** 2))
_column_mass = _over(i, abs(w[i, j]))

CLAIMS = (
    Claim(
        "cauchy-schwarz-ones",
        _total <= sqrt(N) * sqrt(_squares),
        counts(N),
        proof=(
            _nonnegative(j, f[j] ** 2),
            _nonnegative(j, (N * f[j] - _total) ** 2),
            Have(_total**2 <= N * _squares),
        ),
    ),
    Claim(
        "norm-2-1",
        _over(j, sqrt(_column)) <= CONVERSIONS["A"](_frobenius),
        counts(N),
        proof=(
            _columns_are_nonnegative,
            _nonnegative(j, _column),
            Use("cauchy-schwarz-ones", f=function(j, sqrt(_column))),
            Use("sum_congruence", f=function(j, sqrt(_column) ** 2), g=function(j, _column), a=1, b=N),
        ),
    ),
    Claim(
        "norm-1-1",
        _over(j, _column_mass) <= CONVERSIONS["Z"](_frobenius),
        counts(N),
        proof=(
            _columns_are_nonnegative,
            _nonnegative(j, _column),
            Have(
                _each(j, _column_mass <= sqrt(N) * sqrt(_column)),
                Use("cauchy-schwarz-ones", f=function(i, abs(w[i, j]))),
                Use(
                    "sum_congruence", f=function(i, abs(w[i, j]) ** 2), g=function(i, w[i, j] ** 2), a=1, b=N
                ),
            ),
            _termwise(j, _column_mass, sqrt(N) * sqrt(_column)),
            Use("norm-2-1"),
        ),
    ),
    Claim(
        "norm-frobenius",
        sqrt(_over(i, sigma[i] ** 2, r)) <= frobenius_bound(p, S, C),
        (
            *counts(r),
            p >= 0,
            p <= 2,
            C > 0,
            S > 0,
            _each(i, sigma[i] > 0, r),
            _each(i, sigma[i] <= C, r),
            _over(i, sigma[i] ** p, r) <= S,
        ),
        proof=(
            _nonnegative(i, sigma[i] ** 2, r),
            Have(
                _each(i, sigma[i] ** 2 <= C ** (2 - p) * sigma[i] ** p, r),
                Use("power_le", x=sigma[i], y=C, z=2 - p),
                Have(eq(sigma[i] ** 2, sigma[i] ** (2 - p) * sigma[i] ** p)),
            ),
            _termwise(i, sigma[i] ** 2, C ** (2 - p) * sigma[i] ** p, r),
            Have(_over(i, sigma[i] ** 2, r) <= C ** (2 - p) * S),
        ),
    ),
)

STEPS = (
    Step(
        "norm-conversions",
        "The norm-based bounds",
        "classical",
        r"The bound of Edelman et al. (2022) uses $A_j \ge \|W_j\|_{2,1}$, the sum of the columns' lengths. "
        r"That of Trauger and Tewari (2024), which we reconstruct with the same shape, uses the entrywise "
        r"$Z_j \ge \|W_j\|_{1,1}$. For an $N \times N$ matrix with entries $w_{i,j}$ both follow from the "
        r"Frobenius norm, and that from the $r$ nonzero singular values $s_i$.",
        CLAIMS,
        quantities=(BOUNDS["edelman"], BOUNDS["trauger-tewari"]),
    ),
)
