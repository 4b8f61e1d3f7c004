"""How the norms in the norm-based bounds follow from a spectrum."""

from specbound.theory.logic.hints import Cases, Have, Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Family, Sum, Term, eq, forall, function, integer, sqrt, variables
from specbound.theory.transformer.constants import N, counts
from specbound.theory.transformer.regimes.baselines import BOUNDS, CONVERSIONS, frobenius_bound

i, j, r, p, x, y, z, S, C = variables("i j r p x y z S C")
f, g, w, sigma = Family("f"), Family("g"), Family("w"), Family("s")


def _over(index: Term, body: Term, count: Term = N) -> Term:
    return Sum(body, index, 1, count)


def _each(index: Term, formula: Term, count: Term = N) -> Term:
    return forall([index], [integer(index), index >= 1, index <= count], formula)


def _termwise(index: Term, smaller: Term, larger: Term) -> Use:
    return Use("sum_le", f=function(index, smaller), g=function(index, larger), a=1, b=N)


def _nonnegative(index: Term, body: Term, count: Term = N) -> Use:
    return Use("sum_nonnegative", f=function(index, body), a=1, b=count)


_total, _squares, _majorant = _over(j, f[j]), _over(j, f[j] ** 2), _over(j, g[j])
_column, _column_mass = _over(i, w[i, j] ** 2), _over(i, abs(w[i, j]))
_lengths, _frobenius = _over(j, sqrt(_column)), sqrt(_over(j, _column))
_columns_are_nonnegative = Have(_each(j, _column >= 0), _nonnegative(i, w[i, j] ** 2))

CLAIMS = (
    Claim(
        "square-comparison",
        x <= y,
        (y >= 0, x**2 <= y**2),
        proof=(Cases(x <= y, otherwise=[Have(x + y > 0), Use("cancel_le", c=x + y, x=y - x)]),),
    ),
    Claim(
        "scaled-comparison",
        _total <= z * S,
        (*counts(N), z >= 0, _each(j, f[j] <= z * g[j]), _majorant <= S),
        proof=(_termwise(j, f[j], z * g[j]),),
    ),
    Claim(
        "below-product-of-roots",
        x <= sqrt(y) * sqrt(z),
        (y >= 0, z >= 0, x**2 <= y * z),
        proof=(
            Use("sqrt_square", x=y),
            Use("sqrt_square", x=z),
            Have(eq((sqrt(y) * sqrt(z)) ** 2, y * z)),
            Use("square-comparison", x=x, y=sqrt(y) * sqrt(z)),
        ),
    ),
    Claim(
        "cauchy-schwarz-ones",
        _total <= sqrt(N) * sqrt(_majorant),
        (*counts(N), _each(j, f[j] ** 2 <= g[j])),
        proof=(
            _nonnegative(j, f[j] ** 2),
            _termwise(j, f[j] ** 2, g[j]),
            Have(_majorant >= 0),
            Have(_total**2 <= N * _squares, _nonnegative(j, (N * f[j] - _total) ** 2)),
            Use("below-product-of-roots", x=_total, y=N, z=_majorant),
        ),
    ),
    Claim(
        "norm-conversions-2-1",
        _lengths <= CONVERSIONS["A"](_frobenius),
        counts(N),
        proof=(
            _columns_are_nonnegative,
            _nonnegative(j, _column),
            Have(_each(j, sqrt(_column) ** 2 <= _column), Use("sqrt_square", x=_column)),
            Use("cauchy-schwarz-ones", f=function(j, sqrt(_column)), g=function(j, _column)),
        ),
    ),
    Claim(
        "norm-conversions-1-1",
        _over(j, _column_mass) <= CONVERSIONS["Z"](_frobenius),
        counts(N),
        proof=(
            _columns_are_nonnegative,
            _nonnegative(j, _column),
            Have(
                _each(j, _column_mass <= sqrt(N) * sqrt(_column)),
                Use("cauchy-schwarz-ones", f=function(i, abs(w[i, j])), g=function(i, w[i, j] ** 2)),
            ),
            _termwise(j, _column_mass, sqrt(N) * sqrt(_column)),
            Use("norm-conversions-2-1"),
        ),
    ),
    Claim(
        "norm-conversions-frobenius",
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
            Use(
                "scaled-comparison",
                f=function(i, sigma[i] ** 2),
                g=function(i, sigma[i] ** p),
                N=r,
                z=C ** (2 - p),
            ),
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
