"""Jensen's inequality for the usual functions, and the inequality of the arithmetic and geometric means.

Each is proved by adding up the tangent at the mean.
"""

from specbound.theory.library.lemmas.entry import (
    COUNTED,
    NONEMPTY,
    Lemma,
    a,
    b,
    c,
    count,
    each,
    f,
    g,
    j,
    k,
    n,
    of_k,
    p,
    product,
    summing,
    total,
    w,
    x,
    zero,
)
from specbound.theory.logic.hints import Cases, Have, Hint, Use
from specbound.theory.logic.terms import Term, eq, exp, function, integer, log, substitute

_WEIGHTS = (*COUNTED, each(zero <= w[k]), eq(total(w[k]), 1))
_NONNEGATIVE, _POSITIVE = each(zero <= f[k]), each(zero < f[k])
F, MEAN = total(f[k]), total(w[k] * f[k])
_JENSEN = "Jensen's inequality"
_MEANS = "the inequality of the arithmetic and geometric means"
_EVENLY = of_k(1 / count)


def _with_and_without_weights(
    name: str, domain: tuple[Term, ...], value: Term, convex: bool, *proof: Hint
) -> tuple[Lemma, Lemma]:
    """Jensen's inequality for the function whose value at x is `value`."""

    def at(point: Term) -> Term:
        return substitute(value, {x.symbol: point})

    def ordered(at_mean: Term, mean_value: Term) -> Term:
        return at_mean <= mean_value if convex else mean_value <= at_mean

    weighted, plain = total(w[k] * at(f[k])), total(at(f[k]))
    return (
        Lemma(
            f"jensen-{name}",
            _JENSEN,
            (*_WEIGHTS, *domain),
            ordered(at(MEAN), weighted),
            ((weighted, MEAN, total(w[k])),),
            proof,
        ),
        Lemma(
            f"jensen-{name}-unweighted",
            _JENSEN,
            (*NONEMPTY, *domain),
            ordered(at(F / count), plain / count),
            ((plain, F),),
            (Use(f"jensen-{name}", w=_EVENLY),),
        ),
    )


def _above_tangent(value: Term, at_mean: Term, slope: Term, *pointwise: Hint) -> tuple[Hint, ...]:
    return summing(w[k] * (at_mean + slope * (f[k] - MEAN)), w[k] * value, *pointwise)


_POSITIVE_MEAN = Use("mean-positive")

LEMMAS = (
    Lemma(
        "weighted-sum-vanishes",
        "the signs of the terms",
        (*COUNTED, each(zero <= w[k]), _NONNEGATIVE, MEAN <= 0, zero < p),
        total(w[k] * f[k] ** p) <= 0,
        proof=summing(
            w[k] * f[k] ** p,
            0,
            Use("term-below-sum", f=function(j, w[j] * f[j]), j=k),
            Have(w[k] * f[k] <= 0),
            Cases(f[k] <= 0, otherwise=(Have(w[k] <= 0),)),
        ),
    ),
    Lemma(
        "mean-positive",
        "the signs of the terms",
        (*_WEIGHTS, _POSITIVE),
        zero < MEAN,
        triggers=((MEAN, total(w[k])),),
        proof=(
            Cases(
                MEAN <= 0,
                then=summing(
                    w[k], 0, Use("term-below-sum", f=function(j, w[j] * f[j]), j=k), Have(w[k] * f[k] <= 0)
                ),
            ),
        ),
    ),
    *_with_and_without_weights(
        "power",
        (_NONNEGATIVE, 1 <= p),
        x**p,
        True,
        *_above_tangent(f[k] ** p, MEAN**p, p * MEAN ** (p - 1), Use("power-tangent", x=f[k], y=MEAN)),
    ),
    *_with_and_without_weights(
        "root",
        (_NONNEGATIVE, zero < p, p <= 1),
        x**p,
        False,
        Cases(
            MEAN <= 0,
            then=(Use("weighted-sum-vanishes"),),
            otherwise=_above_tangent(
                -(f[k] ** p), -(MEAN**p), -p * MEAN ** (p - 1), Use("root-tangent", x=f[k], y=MEAN)
            ),
        ),
    ),
    *_with_and_without_weights(
        "exp",
        (),
        exp(x),
        True,
        *_above_tangent(exp(f[k]), exp(MEAN), exp(MEAN), Use("exp-tangent", x=f[k], y=MEAN)),
    ),
    *_with_and_without_weights(
        "log",
        (_POSITIVE,),
        log(x),
        False,
        _POSITIVE_MEAN,
        *_above_tangent(-log(f[k]), -log(MEAN), -1 / MEAN, Use("log_tangent", x=f[k] / MEAN)),
    ),
    *_with_and_without_weights(
        "negative-power",
        (_POSITIVE, p <= 0),
        x**p,
        True,
        _POSITIVE_MEAN,
        *_above_tangent(
            f[k] ** p, MEAN**p, p * MEAN ** (p - 1), Use("negative-power-tangent", x=f[k], y=MEAN)
        ),
    ),
    Lemma(
        "jensen-square",
        _JENSEN,
        _WEIGHTS,
        MEAN**2 <= total(w[k] * f[k] ** 2),
        proof=_above_tangent(f[k] ** 2, MEAN**2, 2 * MEAN, Use("square_nonnegative", x=f[k] - MEAN)),
    ),
    Lemma(
        "jensen-even-power",
        _JENSEN,
        (*_WEIGHTS, integer(n), 1 <= n),
        MEAN ** (2 * n) <= total(w[k] * f[k] ** (2 * n)),
        triggers=((total(w[k] * f[k] ** (2 * n)), MEAN, total(w[k])),),
        proof=(
            Use("jensen-square"),
            Use("jensen-power", f=of_k(f[k] ** 2), p=n),
            Use("power_le", x=MEAN**2, y=total(w[k] * f[k] ** 2), z=n),
            Use("power-of-square", x=MEAN),
            *summing(w[k] * (f[k] ** 2) ** n, w[k] * f[k] ** (2 * n), Use("power-of-square", x=f[k])),
        ),
    ),
    Lemma(
        "power-mean",
        _JENSEN,
        (*NONEMPTY, _NONNEGATIVE, 1 <= p),
        F**p <= count ** (p - 1) * total(f[k] ** p),
        triggers=((total(f[k] ** p), F),),
        proof=(Use("jensen-power-unweighted"),),
    ),
    Lemma(
        "log-sum",
        "the log-sum inequality",
        (*NONEMPTY, _POSITIVE, each(zero < g[k])),
        F * log(F / total(g[k])) <= total(f[k] * log(f[k] / g[k])),
        triggers=((F, total(g[k]), total(f[k] * log(f[k] / g[k]))),),
        proof=summing(
            f[k] * log(F / total(g[k])) + f[k] - g[k] * F / total(g[k]),
            f[k] * log(f[k] / g[k]),
            Use("log_tangent", x=g[k] * F / (f[k] * total(g[k]))),
        ),
    ),
    Lemma(
        "entropy",
        "the log-sum inequality",
        (*NONEMPTY, _POSITIVE),
        F * log(F / count) <= total(f[k] * log(f[k])),
        triggers=((F, total(f[k] * log(f[k]))),),
        proof=(Use("log-sum", g=of_k(1)),),
    ),
    Lemma(
        "product-below-exponential",
        "bounding each factor by an exponential",
        (*COUNTED, _NONNEGATIVE, each(f[k] <= exp(g[k]))),
        product(f[k]) <= exp(total(g[k])),
        triggers=((product(f[k]), total(g[k])),),
    ),
    Lemma(
        "weighted-means-scaled",
        _MEANS,
        (*_WEIGHTS, _NONNEGATIVE, zero < c),
        product(f[k] ** w[k]) <= c * exp(MEAN / c - 1),
        proof=(
            Have(
                each(f[k] ** w[k] <= exp(w[k] * (log(c) + f[k] / c - 1))),
                Use("power-below-exponential", x=f[k], p=w[k]),
            ),
            Use("product-below-exponential", f=of_k(f[k] ** w[k]), g=of_k(w[k] * (log(c) + f[k] / c - 1))),
            Use("exp_le", x=total(w[k] * (log(c) + f[k] / c - 1)), y=log(c) + MEAN / c - 1),
        ),
    ),
    Lemma(
        "weighted-means",
        _MEANS,
        (*_WEIGHTS, _NONNEGATIVE),
        product(f[k] ** w[k]) <= MEAN,
        triggers=((product(f[k] ** w[k]),),),
        proof=(
            Cases(
                MEAN <= 0,
                # A positive product would be above its own bound, at the scale that is the product itself.
                then=(
                    Cases(
                        product(f[k] ** w[k]) <= 0,
                        otherwise=(
                            Use("weighted-means-scaled", c=product(f[k] ** w[k])),
                            Use("exp_lt", x=MEAN / product(f[k] ** w[k]) - 1, y=0),
                        ),
                    ),
                ),
                otherwise=(Use("weighted-means-scaled", c=MEAN),),
            ),
        ),
    ),
    Lemma(
        "means",
        _MEANS,
        (*NONEMPTY, _NONNEGATIVE),
        product(f[k]) <= (F / count) ** count,
        triggers=((product(f[k]), F),),
        proof=(
            Cases(
                F <= 0,
                then=(Use("term-below-sum", j=b), Have(eq(f[b], 0)), Use("product_last")),
                otherwise=(
                    Have(
                        each(f[k] <= exp(log(F / count) + f[k] * count / F - 1)),
                        Use("exp_tangent", x=f[k] * count / F - 1),
                    ),
                    Use("product-below-exponential", g=of_k(log(F / count) + f[k] * count / F - 1)),
                ),
            ),
        ),
    ),
    Lemma(
        "geometric-mean",
        _MEANS,
        (*NONEMPTY, _NONNEGATIVE),
        product(f[k]) ** (1 / count) <= F / count,
        triggers=((product(f[k]), F),),
        proof=(
            Use("means"),
            Use("power_le", x=product(f[k]), y=(F / count) ** count, z=1 / count),
            Use("root-of-power", x=F / count, p=count),
        ),
    ),
    Lemma(
        "means-below-one",
        _MEANS,
        (*COUNTED, _NONNEGATIVE, F <= count),
        product(f[k]) <= 1,
        triggers=((product(f[k]), F),),
        proof=(
            Have(each(f[k] <= exp(f[k] - 1)), Use("exp_tangent", x=f[k] - 1)),
            Use("product-below-exponential", g=of_k(f[k] - 1)),
            Use("exp_le", x=total(f[k] - 1), y=0),
        ),
    ),
    Lemma(
        "means-above-one",
        _MEANS,
        (*COUNTED, _NONNEGATIVE, 1 <= product(f[k])),
        count <= F,
        triggers=((product(f[k]), F),),
        proof=(
            Cases(
                b < a,
                otherwise=(
                    Use("geometric-mean"),
                    Have(1 <= product(f[k]) ** (1 / count)),
                    Have(1 <= F / count),
                ),
            ),
        ),
    ),
)
