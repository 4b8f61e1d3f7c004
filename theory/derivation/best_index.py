"""Where the leading factor is least: it is log-convex in 1/(p+2), and a criterion says when p = 0 wins."""

from specbound.theory.derivation.entropy import p
from specbound.theory.derivation.leading_factor import (
    GAIN,
    OFFSET,
    SHAPE,
    SPECTRUM,
    factor_at,
    i,
    in_logarithms,
    over_values,
    p_0,
    p_1,
    r,
    schatten,
    sigma,
    summed,
    x,
    y,
)
from specbound.theory.derivation.transformer import N
from specbound.theory.hints import Cases, Have, Use
from specbound.theory.statement import Claim, Step
from specbound.theory.terms import Term, as_term, eq, exp, forall, log, sqrt, variables

mu, theta = variables("mu theta")
_ZERO = as_term(0)


def _between(first: Term, second: Term, weight: Term) -> Term:
    return weight * first + (1 - weight) * second


def _normalized(index: Term) -> Term:
    """The logarithm of the i-th singular value's share of S_p."""
    return index * log(sigma[i]) - log(schatten(index))


_MIDDLE = _between(x, y, mu)
_MEAN_LOG = _between(log(schatten(p_0)), log(schatten(p_1)), mu)
_WEIGHT = theta * (p + 2) / (p_0 + 2)

CONVEXITY = Step(
    "index-convexity",
    "Convexity in the index",
    "extension",
    r"By Hölder's inequality, $\log T$ is a convex function of $1/(p+2)$, so bisection finds its minimum.",
    (
        Claim(
            "exp-convex",
            exp(_MIDDLE) <= _between(exp(x), exp(y), mu),
            (mu >= 0, mu <= 1),
            proof=(
                *(
                    Have(exp(_MIDDLE) * (1 + z - _MIDDLE) <= exp(z), Use("exp_tangent", x=z - _MIDDLE))
                    for z in (x, y)
                ),
                Have(mu * (exp(x) - exp(_MIDDLE) * (1 + x - _MIDDLE)) >= 0),
                Have((1 - mu) * (exp(y) - exp(_MIDDLE) * (1 + y - _MIDDLE)) >= 0),
            ),
        ),
        Claim(
            "schatten-log-convex",
            log(schatten(p)) <= _MEAN_LOG,
            (*SPECTRUM, mu >= 0, mu <= 1, eq(p, _between(p_0, p_1, mu))),
            proof=(
                *(Use("schatten-positive", p=index) for index in (p, p_0, p_1)),
                *summed(
                    exp(-_MEAN_LOG) * sigma[i] ** p,
                    _between(sigma[i] ** p_0 / schatten(p_0), sigma[i] ** p_1 / schatten(p_1), mu),
                    Use("exp-convex", x=_normalized(p_0), y=_normalized(p_1)),
                ),
                Have(exp(-_MEAN_LOG) * schatten(p) <= 1),
                Use("log_le", x=exp(-_MEAN_LOG) * schatten(p), y=1),
            ),
        ),
        Claim(
            "index-convexity",
            log(factor_at(p)) <= _between(log(factor_at(p_0)), log(factor_at(p_1)), theta),
            (
                *SPECTRUM,
                *SHAPE,
                p >= 0,
                p_0 >= 0,
                p_1 >= 0,
                theta >= 0,
                theta <= 1,
                eq(1 / (p + 2), _between(1 / (p_0 + 2), 1 / (p_1 + 2), theta)),
            ),
            proof=(
                *in_logarithms(p, p_0, p_1),
                Have(eq(1 - _WEIGHT, (1 - theta) * (p + 2) / (p_1 + 2))),
                Have((1 - theta) * (p + 2) / (p_1 + 2) >= 0),
                Have(eq((1 - _WEIGHT) * (p_1 + 2), (1 - theta) * (p + 2))),
                Have(eq(p, _between(p_0, p_1, _WEIGHT))),
                Use("schatten-log-convex", mu=_WEIGHT),
                Have(
                    log(schatten(p)) / (p + 2)
                    <= _between(log(schatten(p_0)) / (p_0 + 2), log(schatten(p_1)) / (p_1 + 2), theta)
                ),
                Have(eq(OFFSET / (p + 2), _between(OFFSET / (p_0 + 2), OFFSET / (p_1 + 2), theta))),
            ),
        ),
    ),
)

_MEAN = over_values(log(sigma[i])) / r
_CRITERION = GAIN * exp(_MEAN) >= sqrt(r / N)
_SHORTFALL = (log(r) - OFFSET) / 2 - _MEAN
_RANK_IS_BEST = forall([p], [p >= 0, p <= 2], factor_at(_ZERO) <= factor_at(p))
_CURVATURE = over_values(log(sigma[i]) ** 2 * (1 + sigma[i])) / r
_GROWTH = log(schatten(p)) - log(r)

RANK_CRITERION = Step(
    "rank-criterion",
    "When the rank is the best index",
    "extension",
    r"At rank $r \ge 1$, $p = 0$ minimizes $T$ over $[0, 2]$ exactly when $\gamma \alpha L$ times the "
    r"geometric mean of the nonzero singular values is at least $\sqrt{r/N}$. On a grid this is sufficient, "
    r"but not necessary.",
    (
        Claim("schatten-rank", eq(schatten(_ZERO), r), SPECTRUM),
        Claim(
            "factor-against-rank",
            eq((p + 2) * (log(factor_at(p)) - log(factor_at(_ZERO))), _GROWTH - p * (_MEAN + _SHORTFALL)),
            (*SPECTRUM, *SHAPE, p >= 0),
            proof=(*in_logarithms(p, _ZERO), Use("schatten-rank")),
        ),
        Claim(
            "schatten-growth-below",
            p * _MEAN <= _GROWTH,
            SPECTRUM,
            proof=(
                Use("schatten-positive"),
                *summed(
                    1 + p * log(sigma[i]) - p * _MEAN,
                    exp(-p * _MEAN) * sigma[i] ** p,
                    Use("exp_tangent", x=p * log(sigma[i]) - p * _MEAN),
                ),
                Have(r <= exp(-p * _MEAN) * schatten(p)),
                Use("log_le", x=r, y=exp(-p * _MEAN) * schatten(p)),
            ),
        ),
        Claim(
            "exp-second-order",
            exp(p * x) <= 1 + p * x + p**2 * x**2 * (1 + exp(x)),
            (p >= 0, p <= 1),
            proof=(
                Have(exp(p * x) - 1 <= p * x * exp(p * x), Use("exp_tangent", x=-p * x)),
                Have(
                    p * x * (exp(p * x) - 1) <= p**2 * x**2 * (1 + exp(x)),
                    Have(p**2 * x**2 * exp(x) >= 0),
                    Cases(
                        x >= 0,
                        [
                            Have(exp(p * x) <= exp(x)),
                            Have(p * x * (p * x * exp(p * x) - exp(p * x) + 1) >= 0),
                            Have(p**2 * x**2 * (exp(x) - exp(p * x)) >= 0),
                        ],
                        [Use("exp_tangent", x=p * x), Have(-x * p * (exp(p * x) - 1 - p * x) >= 0)],
                    ),
                ),
            ),
        ),
        Claim(
            "schatten-growth-above",
            _GROWTH <= p * _MEAN + p**2 * _CURVATURE,
            (*SPECTRUM, p >= 0, p <= 1),
            proof=(
                Use("schatten-positive"),
                *summed(
                    sigma[i] ** p,
                    1 + p * log(sigma[i]) + p**2 * log(sigma[i]) ** 2 * (1 + sigma[i]),
                    Use("exp-second-order", x=log(sigma[i])),
                ),
                Have(schatten(p) / r <= 1 + p * _MEAN + p**2 * _CURVATURE),
                Use("log_tangent", x=schatten(p) / r),
            ),
        ),
        Claim(
            "rank-criterion-sufficient",
            _RANK_IS_BEST,
            (*SPECTRUM, *SHAPE, _CRITERION),
            proof=(
                Use("log_le", x=sqrt(r / N), y=GAIN * exp(_MEAN)),
                Have(_SHORTFALL <= 0),
                Have(p * _SHORTFALL <= 0),
                Use("schatten-growth-below"),
                Use("factor-against-rank"),
                Have(log(factor_at(_ZERO)) <= log(factor_at(p))),
                Use("exp_le", x=log(factor_at(_ZERO)), y=log(factor_at(p))),
            ),
        ),
        Claim(
            "vanishing-slope",
            x <= 0,
            (y >= 0, forall([p], [p > 0, p <= 1], x <= p * y)),
            proof=(
                Cases(
                    x <= 0,
                    [],
                    [Use(forall([p], [p > 0, p <= 1], x <= p * y), p=x / (x + y)), Have(x / (x + y) * y < x)],
                ),
            ),
        ),
        Claim(
            "rank-criterion-necessary",
            _CRITERION,
            (*SPECTRUM, *SHAPE, _RANK_IS_BEST),
            proof=(
                Have(
                    forall([p], [p > 0, p <= 1], _SHORTFALL <= p * _CURVATURE),
                    Use(_RANK_IS_BEST, p=p),
                    Use("schatten-positive", p=0),
                    Use("log_le", x=factor_at(_ZERO), y=factor_at(p)),
                    Have((p + 2) * (log(factor_at(p)) - log(factor_at(_ZERO))) >= 0),
                    Use("factor-against-rank"),
                    Use("schatten-growth-above"),
                    Have(p * (p * _CURVATURE - _SHORTFALL) >= 0),
                ),
                Use("vanishing-slope", x=_SHORTFALL, y=_CURVATURE),
                Use("exp_le", x=log(sqrt(r / N)), y=log(GAIN * exp(_MEAN))),
            ),
        ),
    ),
)

STEPS = (CONVEXITY, RANK_CRITERION)
