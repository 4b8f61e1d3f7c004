"""Infinite series: their values, where the partial sums are known."""

from specbound.theory.library.lemmas.counting import factorial
from specbound.theory.library.lemmas.entry import (
    WHOLE,
    Lemma,
    a,
    b,
    c,
    d,
    f,
    g,
    inductively,
    k,
    m,
    n,
    of_k,
    q,
    total,
    x,
    zero,
)
from specbound.theory.logic.hints import Cases, Have, Induct, Use
from specbound.theory.logic.terms import Term, TermLike, ceil, eq, exp, forall, integer, node


def series(body: TermLike, start: TermLike = a) -> Term:
    return node("series", of_k(body), start)


def summable(body: TermLike, start: TermLike = a) -> Term:
    return node("summable", of_k(body), start)


def onwards(formula: Term) -> Term:
    return forall([k], [integer(k), a <= k], formula)


def _from(start: Term, formula: Term) -> Term:
    return forall([n], [integer(n), start <= n], formula)


def _growth(index: Term) -> Term:
    """Below `q^(a - index)`, by Bernoulli's inequality."""
    return 1 + (index - a) * (1 - q)


_PARTIAL, _STEPS = total(f[k], a, n), n - a + 1
_EXCESS = series(f[k]) - c
# From here on the partial sums are within half of the supposed excess.
_LATE = b + ceil(2 * d / _EXCESS)
_GEOMETRIC = (integer(a), abs(q) < 1, onwards(eq(f[k + 1], q * f[k])))
_SIZES = Have(
    onwards(abs(f[k + 1]) <= abs(q) * abs(f[k])),
    Use("congruence", f=of_k(abs(k)), x=f[k + 1], y=q * f[k]),
    Have(abs(q * f[k]) <= abs(q) * abs(f[k])),
)
_NEGATED: dict[str, TermLike] = {"g": of_k(f[k]), "u": -1, "v": 0}
_EXPONENTIAL = x**k / factorial(k)

LEMMAS = (
    Lemma(
        "series-nearly-below",
        "passing to the limit",
        (*WHOLE, a <= b, zero <= d, summable(f[k]), _from(b, _PARTIAL <= c + d / _STEPS)),
        series(f[k]) <= c,
        proof=(
            Cases(
                _EXCESS <= 0,
                otherwise=(
                    Have(
                        _from(_LATE, _PARTIAL <= c + _EXCESS / 2),
                        Use("ceil_ge", x=2 * d / _EXCESS),
                        Have(zero <= 2 * d / _EXCESS),
                        Have(b <= n),
                        Have(2 * d / _EXCESS <= _STEPS),
                        Have(d / _STEPS <= _EXCESS / 2),
                        Have(_PARTIAL <= c + d / _STEPS),
                    ),
                    Use("series_bounded", b=_LATE, c=c + _EXCESS / 2),
                ),
            ),
        ),
    ),
    Lemma(
        "series-limit",
        "passing to the limit",
        (*WHOLE, a <= b, zero <= d, summable(f[k]), _from(b, abs(_PARTIAL - c) <= d / _STEPS)),
        eq(series(f[k]), c),
        proof=(
            Use("series-nearly-below"),
            Use("summable_linear", **_NEGATED),
            Use("series_linear", **_NEGATED),
            Use("series-nearly-below", f=of_k(-1 * f[k] + 0 * f[k]), c=-c),
        ),
    ),
    Lemma(
        "series-telescoped",
        "telescoping",
        (
            integer(a),
            summable(f[k]),
            onwards(eq(f[k], g[k] - g[k + 1])),
            onwards(abs(g[k]) * (k - a + 1) <= d),
        ),
        eq(series(f[k]), g[a]),
        proof=(
            Have(abs(g[a]) * (a - a + 1) <= d),
            Have(
                _from(a, abs(_PARTIAL - g[a]) <= d / _STEPS),
                Use("sum_congruence", g=of_k(-g[k + 1] - -g[k]), b=n),
                Use("sum_telescope", f=of_k(-g[k]), b=n),
                Use("congruence", f=of_k(abs(k)), x=_PARTIAL - g[a], y=-g[n + 1]),
                Have(abs(g[n + 1]) * (n + 1 - a + 1) <= d),
                Have(abs(-g[n + 1]) <= d / _STEPS),
            ),
            Use("series-limit", b=a, c=g[a]),
        ),
    ),
    Lemma(
        "geometric-partial-sums",
        "the geometric series",
        (*WHOLE, a <= b + 1, zero <= q, onwards(abs(f[k + 1]) <= q * abs(f[k]))),
        (1 - q) * total(abs(f[k])) + abs(f[b + 1]) <= abs(f[a]),
        proof=inductively(
            (1 - q) * total(abs(f[k])) + abs(f[b + 1]) <= abs(f[a]),
            Use("sum_last", f=of_k(abs(f[k])), b=n + 1),
            Have(abs(f[n + 1 + 1]) <= q * abs(f[n + 1])),
        ),
    ),
    Lemma(
        "ratio-test",
        "the ratio test",
        (integer(a), zero <= q, q < 1, onwards(abs(f[k + 1]) <= q * abs(f[k]))),
        summable(f[k]),
        proof=(
            Have(
                _from(a, total(abs(f[k]), a, n) <= abs(f[a]) / (1 - q)),
                Use("geometric-partial-sums", b=n),
                Have((1 - q) * total(abs(f[k]), a, n) <= abs(f[a])),
            ),
            Use("summable_bounded", f=of_k(abs(f[k])), b=a, c=abs(f[a]) / (1 - q)),
            Use("summable_dominated", g=of_k(abs(f[k]))),
        ),
    ),
    Lemma(
        "geometric-summable",
        "the geometric series",
        _GEOMETRIC,
        summable(f[k]),
        proof=(_SIZES, Use("ratio-test", q=abs(q))),
    ),
    Lemma(
        "geometric-decay",
        "the geometric series",
        (
            integer(a),
            integer(m),
            a <= m,
            zero <= q,
            q < 1,
            onwards(zero <= f[k]),
            onwards(f[k + 1] <= q * f[k]),
        ),
        f[m] * _growth(m) <= f[a],
        proof=(
            Have(
                _from(a, f[n] * _growth(n) <= f[a]),
                Induct(
                    step=(
                        Have(q * _growth(n + 1) <= _growth(n), Have(zero <= (n + 1 - a) * (1 - q) ** 2)),
                        Have(f[n + 1] * _growth(n + 1) <= q * f[n] * _growth(n + 1)),
                    )
                ),
                name="at each n",
            ),
            Use("at each n", n=m),
        ),
    ),
    Lemma(
        "geometric-series",
        "the geometric series",
        _GEOMETRIC,
        eq(series(f[k]), f[a] / (1 - q)),
        proof=(
            Use("geometric-summable"),
            _SIZES,
            Have(
                _from(a, abs(f[n]) * (1 + (n - a) * (1 - abs(q))) <= abs(f[a])),
                Use("geometric-decay", f=of_k(abs(f[k])), q=abs(q), m=n),
                name="decay",
            ),
            Have(
                onwards(abs(f[k] / (1 - q)) * (k - a + 1) <= abs(f[a]) / (1 - q) / (1 - abs(q))),
                Use("decay", n=k),
                Have(abs(f[k]) * (k - a + 1) * (1 - abs(q)) <= abs(f[a]), Have(zero <= abs(f[k]) * abs(q))),
                Use("absolute-value-of-quotient", x=f[k], y=1 - q),
                Have(abs(f[k]) / (1 - q) * (k - a + 1) <= abs(f[a]) / (1 - q) / (1 - abs(q))),
            ),
            Use("series-telescoped", g=of_k(f[k] / (1 - q)), d=abs(f[a]) / (1 - q) / (1 - abs(q))),
        ),
    ),
    Lemma(
        "series-cut",
        "cutting the series in two",
        (*WHOLE, a <= b + 1, summable(f[k])),
        eq(series(f[k]), total(f[k]) + series(f[k], b + 1)),
        triggers=((series(f[k]), series(f[k], b + 1)), (series(f[k]), total(f[k]))),
        proof=(Use("summable_start", b=b + 1), Use("series_split")),
    ),
    Lemma(
        "exponential-summable",
        "the series of the exponential",
        (),
        summable(_EXPONENTIAL, 0),
        proof=(
            Have(
                _from(zero, total(abs(x) ** k / factorial(k), 0, n) <= exp(abs(x))),
                Use("taylor-below", x=abs(x)),
            ),
            Use("summable_bounded", f=of_k(abs(x) ** k / factorial(k)), a=0, b=0, c=exp(abs(x))),
            Have(
                forall([k], [integer(k), zero <= k], abs(_EXPONENTIAL) <= abs(x) ** k / factorial(k)),
                Use("power-of-absolute-value", n=k),
                Have(abs(_EXPONENTIAL) <= abs(x**k) / factorial(k)),
            ),
            Use("summable_dominated", f=of_k(_EXPONENTIAL), g=of_k(abs(x) ** k / factorial(k)), a=0),
        ),
    ),
    Lemma(
        "exponential-term",
        "the series of the exponential",
        (integer(n), zero <= n, zero <= x, 2 * x <= n),
        x ** (n + 1) / factorial(n + 1) * (n + 2) / (n + 2 - x) <= 2 * x * exp(x) / (n + 1),
        proof=(
            Use("term-below-sum", f=of_k(_EXPONENTIAL), a=0, b=n, j=n),
            Use("taylor-below"),
            Have(x**n / factorial(n) <= exp(x)),
            Have((n + 2) / (n + 2 - x) <= 2),
            Have(x**n / factorial(n) * ((n + 2) / (n + 2 - x)) <= exp(x) * 2),
        ),
    ),
    Lemma(
        "exponential-series",
        "the series of the exponential",
        (),
        eq(series(_EXPONENTIAL, 0), exp(x)),
        triggers=((series(_EXPONENTIAL, 0),),),
        proof=(
            Use("exponential-summable"),
            Have(
                _from(
                    ceil(2 * abs(x)),
                    abs(total(_EXPONENTIAL, 0, n) - exp(x)) <= 2 * abs(x) * exp(abs(x)) / (n - 0 + 1),
                ),
                Have(2 * abs(x) <= n),
                Have(zero <= n),
                Use("taylor-remainder"),
                Use("exponential-term", x=abs(x)),
                Have(abs(total(_EXPONENTIAL, 0, n) - exp(x)) <= abs(exp(x) - total(_EXPONENTIAL, 0, n))),
            ),
            Use(
                "series-limit",
                f=of_k(_EXPONENTIAL),
                a=0,
                b=ceil(2 * abs(x)),
                c=exp(x),
                d=2 * abs(x) * exp(abs(x)),
            ),
        ),
    ),
    Lemma(
        "series-below",
        "comparing the series term by term",
        (integer(a), summable(f[k]), summable(g[k]), onwards(f[k] <= g[k])),
        series(f[k]) <= series(g[k]),
        proof=(
            Use("summable_linear", u=1, v=-1),
            Use("series_linear", u=1, v=-1),
            Have(_from(a, total(1 * f[k] + -1 * g[k], a, n) <= 0), Use("sum_le", b=n)),
            Use("series_bounded", f=of_k(1 * f[k] + -1 * g[k]), b=a, c=0),
        ),
    ),
    Lemma(
        "exponential-series-onwards",
        "the series of the exponential",
        (integer(a), zero <= a, onwards(eq(f[k], _EXPONENTIAL))),
        eq(series(f[k]), exp(x) - total(_EXPONENTIAL, 0, a - 1)),
        proof=(
            Use("exponential-summable"),
            Use("exponential-series"),
            Use("series_split", f=of_k(_EXPONENTIAL), a=0, b=a - 1),
            Use("summable_start", f=of_k(_EXPONENTIAL), a=0, b=a),
            Use("summable_congruence", g=of_k(_EXPONENTIAL)),
            Use("series-below", g=of_k(_EXPONENTIAL)),
            Use("series-below", f=of_k(_EXPONENTIAL), g=of_k(f[k])),
        ),
    ),
)
