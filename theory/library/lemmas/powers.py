"""Powers of numbers: laws for a base of any sign, and the two-term inequalities behind those for sums."""

from fractions import Fraction

from specbound.theory.library.lemmas.entry import Lemma, c, m, n, natural, p, q, t, u, v, x, y, zero
from specbound.theory.logic.hints import Cases, Have, Use
from specbound.theory.logic.terms import eq, exp, function, log, sqrt

_NONNEGATIVE = (zero <= x, zero <= y)
_ALL_NONNEGATIVE = (*_NONNEGATIVE, zero <= u, zero <= v)
_AT_THE_SUM = Use("congruence", f=function(t, t**p), x=x + y, y=c)

LEMMAS = (
    Lemma(
        "power-natural-add",
        "the law of exponents",
        (*natural(m), *natural(n), eq(m + n, c)),
        eq(x**m * x**n, x**c),
        proof=(
            Use("integer_congruence", x=m + n, y=c),
            Have(eq(x**m * x**n, x ** (m + n))),
            Use("congruence", f=function(t, x**t), x=m + n, y=c),
        ),
    ),
    Lemma(
        "power-even",
        "the law of exponents",
        natural(n),
        eq(x ** (2 * n), (x**n) ** 2),
        proof=(Use("power-natural-add", m=n, c=2 * n),),
    ),
    Lemma(
        "even-power-nonnegative",
        "the sign of an even power",
        (*natural(n), eq(2 * n, c)),
        zero <= x**c,
        proof=(Use("integer_congruence", x=2 * n, y=c), Use("congruence", f=function(t, x**t), x=2 * n, y=c)),
    ),
    Lemma("power-natural-of-product", "the law of exponents", natural(n), eq((x * y) ** n, x**n * y**n)),
    Lemma("power-of-square", "the law of exponents", natural(n), eq((x**2) ** n, x ** (2 * n))),
    Lemma("power-of-absolute-value", "the law of exponents", natural(n), abs(x**n) <= abs(x) ** n),
    Lemma(
        "power-of-product",
        "the law of exponents",
        (zero < x, zero <= y, zero <= p),
        eq((x * y) ** p, x**p * y**p),
    ),
    Lemma("below-by-squares", "comparing the squares", (zero <= y, x**2 <= y**2), x <= y),
    Lemma("strictly-below-by-squares", "comparing the squares", (zero <= y, x**2 < y**2), x < y),
    Lemma("absolute-value-of-quotient", "the sign of the divisor", (zero < y,), eq(abs(x / y), abs(x) / y)),
    Lemma("root-of-square", "taking square roots", (zero <= y, x**2 <= y**2), abs(x) <= y),
    Lemma("root-of-square-is-size", "taking square roots", (), eq((x**2) ** Fraction(1, 2), abs(x))),
    Lemma("root-of-power", "the law of exponents", (zero <= x, zero < p), eq((x**p) ** (1 / p), x)),
    Lemma(
        "root-of-equation",
        "taking square roots",
        (zero <= y, eq(y**2, x)),
        eq(y, sqrt(x)),
        proof=(
            Use("sqrt_square"),
            Use("sqrt_nonnegative"),
            Use("below-by-squares", x=y, y=sqrt(x)),
            Use("below-by-squares", x=sqrt(x)),
        ),
    ),
    *[
        Lemma(
            f"root-{side}",
            "raising both sides to a power",
            (*_NONNEGATIVE, zero < p, eq(q, 1 / p), small <= large),
            conclusion,
            proof=(
                Have(zero < q),
                Use("power_nonnegative", x=y, y=q),
                Use("power_le", x=small, y=large, z=p),
                Have(eq((y**q) ** p, y), Cases(y <= 0, then=(Have(eq(y, 0)),))),
            ),
        )
        for side, small, large, conclusion in [("below", x, y**q, x**p <= y), ("above", y**q, x, y <= x**p)]
    ],
    Lemma(
        "power-superadditive",
        "the convexity of a power",
        (*_NONNEGATIVE, 1 <= p, eq(c, x + y)),
        x**p + y**p <= c**p,
        proof=(Have(x**p + y**p <= (x + y) ** p), _AT_THE_SUM),
    ),
    Lemma(
        "power-subadditive",
        "the concavity of a root",
        (*_NONNEGATIVE, zero < p, p <= 1, eq(c, x + y)),
        c**p <= x**p + y**p,
        proof=(Have((x + y) ** p <= x**p + y**p), _AT_THE_SUM),
    ),
    Lemma(
        "power-below-exponential",
        "the convexity of the exponential",
        (zero <= x, zero <= p, zero < c),
        x**p <= exp(p * (log(c) + x / c - 1)),
        proof=(Use("exp_tangent", x=x / c - 1), Use("power_le", y=c * exp(x / c - 1), z=p)),
    ),
    Lemma("exp-tangent", "the convexity of the exponential", (), exp(y) + exp(y) * (x - y) <= exp(x)),
    Lemma(
        "root-tangent",
        "the concavity of a root",
        (zero <= x, zero < y, zero < p, p <= 1),
        x**p <= y**p + p * y ** (p - 1) * (x - y),
    ),
    Lemma(
        "power-tangent",
        "the convexity of a power",
        (*_NONNEGATIVE, 1 <= p),
        y**p + p * y ** (p - 1) * (x - y) <= x**p,
    ),
    Lemma(
        "negative-power-tangent",
        "the convexity of a power",
        (zero < x, zero < y, p <= 0),
        y**p + p * y ** (p - 1) * (x - y) <= x**p,
    ),
    Lemma(
        "young",
        "Young's inequality",
        (*_NONNEGATIVE, zero < t, t < 1),
        x**t * y ** (1 - t) <= t * x + (1 - t) * y,
    ),
    Lemma(
        "young-scaled",
        "Young's inequality",
        (*_NONNEGATIVE, zero < t, t < 1, zero < m, zero < n),
        x**t * y ** (1 - t) <= m**t * n ** (1 - t) * (t * x / m + (1 - t) * y / n),
        proof=(Use("young", x=x / m, y=y / n),),
    ),
    Lemma(
        "holder-two-terms",
        "Hölder's inequality",
        (*_ALL_NONNEGATIVE, zero < t, t < 1, eq(m, x + u), eq(n, y + v)),
        x**t * y ** (1 - t) + u**t * v ** (1 - t) <= m**t * n ** (1 - t),
        proof=(
            Cases(
                m <= 0,
                then=(Have(eq(x, 0)), Have(eq(u, 0))),
                otherwise=(
                    Cases(
                        n <= 0,
                        then=(Have(eq(y, 0)), Have(eq(v, 0))),
                        otherwise=(
                            Use("young-scaled"),
                            Use("young-scaled", x=u, y=v),
                            Have(eq(t * (x + u) / m + (1 - t) * (y + v) / n, 1)),
                        ),
                    ),
                ),
            ),
        ),
    ),
    Lemma(
        "minkowski-two-terms",
        "the convexity of a power",
        (*_NONNEGATIVE, zero < u, zero < v, 1 <= p),
        (x + y) ** p <= (u + v) ** (p - 1) * (x**p / u ** (p - 1) + y**p / v ** (p - 1)),
        proof=(
            Cases(
                x + y <= 0,
                otherwise=(
                    Use("power-tangent", y=u * (x + y) / (u + v)),
                    Use("power-tangent", x=y, y=v * (x + y) / (u + v)),
                ),
            ),
        ),
    ),
)
