"""Where the leading factor is least: it is log-convex in 1/(p+2), and a criterion says when p = 0 wins."""

from specbound.theory.logic.hints import Cases, Have, Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Term, as_term, eq, exp, forall, log, sqrt, variables
from specbound.theory.transformer.constants import N
from specbound.theory.transformer.covering.entropy import S, p
from specbound.theory.transformer.generalization.gap import leading_factor
from specbound.theory.transformer.generalization.leading_factor import (
    GAIN,
    OFFSET,
    S_1,
    SHAPE,
    SPECTRUM,
    alpha,
    c,
    each_value,
    factor_at,
    from_logarithms,
    gamma,
    i,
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

S_0, m, mu, theta = variables("S_0 m mu theta")
_ZERO = as_term(0)


def _between(first: Term, second: Term, weight: Term) -> Term:
    return weight * first + (1 - weight) * second


def _log_factor(p: Term, S: Term) -> Term:
    return log(leading_factor(p, S, gamma, alpha))


_MIDDLE = _between(x, y, mu)
_COMBINATION = c * sigma[i] ** p <= x * sigma[i] ** p_0 + y * sigma[i] ** p_1
_MEAN_LOG = _between(log(S_0), log(S_1), mu)
_WEIGHT = theta * (p + 2) / (p_0 + 2)
_INDICES = (
    p >= 0,
    p_0 >= 0,
    p_1 >= 0,
    theta >= 0,
    theta <= 1,
    eq(1 / (p + 2), _between(1 / (p_0 + 2), 1 / (p_1 + 2), theta)),
)
_OTHER_WEIGHT = eq(1 - _WEIGHT, (1 - theta) * (p + 2) / (p_1 + 2))


def _convex(S: Term, S_0: Term, S_1: Term) -> Term:
    return _log_factor(p, S) <= _between(_log_factor(p_0, S_0), _log_factor(p_1, S_1), theta)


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
            "schatten-combination",
            c * schatten(p) <= x * schatten(p_0) + y * schatten(p_1),
            (*SPECTRUM, each_value(_COMBINATION)),
            proof=summed(_COMBINATION.args[0], _COMBINATION.args[1], Use(each_value(_COMBINATION))),
        ),
        Claim(
            "schatten-holder",
            log(schatten(p)) <= _MEAN_LOG,
            (
                *SPECTRUM,
                mu >= 0,
                mu <= 1,
                eq(p, _between(p_0, p_1, mu)),
                S_0 > 0,
                S_1 > 0,
                schatten(p_0) <= S_0,
                schatten(p_1) <= S_1,
            ),
            proof=(
                Have(
                    each_value(
                        exp(-_MEAN_LOG) * sigma[i] ** p
                        <= mu / S_0 * sigma[i] ** p_0 + (1 - mu) / S_1 * sigma[i] ** p_1
                    ),
                    Use("exp-convex", x=p_0 * log(sigma[i]) - log(S_0), y=p_1 * log(sigma[i]) - log(S_1)),
                ),
                Use("schatten-combination", c=exp(-_MEAN_LOG), x=mu / S_0, y=(1 - mu) / S_1),
                Have(mu * (S_0 - schatten(p_0)) / S_0 >= 0),
                Have((1 - mu) * (S_1 - schatten(p_1)) / S_1 >= 0),
                Use("log_le", x=exp(-_MEAN_LOG) * schatten(p), y=1),
            ),
        ),
        Claim("index-weights", _OTHER_WEIGHT, _INDICES),
        Claim(
            "index-between",
            eq(p, _between(p_0, p_1, _WEIGHT)),
            (*_INDICES[:-1], _OTHER_WEIGHT),
            proof=(Have(eq((1 - _WEIGHT) * (p_1 + 2), (1 - theta) * (p + 2))),),
        ),
        Claim(
            "index-scalars",
            _convex(S, S_0, S_1),
            (*SHAPE, *_INDICES, S > 0, S_0 > 0, S_1 > 0, log(S) <= _between(log(S_0), log(S_1), _WEIGHT)),
            proof=(
                Use("index-weights"),
                Have(log(S) / (p + 2) <= _between(log(S_0) / (p_0 + 2), log(S_1) / (p_1 + 2), theta)),
                Have(eq(OFFSET / (p + 2), _between(OFFSET / (p_0 + 2), OFFSET / (p_1 + 2), theta))),
                *(
                    Use("factor-logarithm", p=index, S=size, c=0)
                    for index, size in ((p, S), (p_0, S_0), (p_1, S_1))
                ),
            ),
        ),
        Claim(
            "index-convexity",
            _convex(schatten(p), schatten(p_0), schatten(p_1)),
            (*SPECTRUM, *SHAPE, *_INDICES),
            proof=(
                Use("index-weights"),
                Have((1 - theta) * (p + 2) / (p_1 + 2) >= 0),
                Use("index-between"),
                Use("schatten-holder", mu=_WEIGHT, S_0=schatten(p_0), S_1=schatten(p_1)),
                Use("index-scalars", S=schatten(p), S_0=schatten(p_0), S_1=schatten(p_1)),
            ),
        ),
    ),
)

_LOGS, _SQUARES = over_values(log(sigma[i])), over_values(log(sigma[i]) ** 2 * (1 + sigma[i]))
_MEAN = _LOGS / r
_CRITERION = GAIN * exp(_MEAN) >= sqrt(r / N)
_THRESHOLD = (log(r) - OFFSET) / 2
_RANK_IS_BEST = forall([p], [p >= 0, p <= 2], factor_at(_ZERO) <= factor_at(p))
_GROWTH = log(schatten(p)) - log(r)
_AT_RANK, _AT_INDEX = leading_factor(_ZERO, S_0, gamma, alpha), leading_factor(p, S, gamma, alpha)
_SCALARS = (*SHAPE, p >= 0, S > 0, r >= 1, eq(S_0, r))
_SURPLUS = log(S) - log(r) - p * _THRESHOLD
_SMALL_SLOPES = forall([p], [p > 0, p <= 1], x <= p * y)

RANK_CRITERION = Step(
    "rank-criterion",
    "When the rank is the best index",
    "extension",
    r"At rank $r \ge 1$, $p = 0$ minimizes $T$ over $[0, 2]$ exactly when $\gamma \alpha L$ times the "
    r"geometric mean of the nonzero singular values is at least $\sqrt{r/N}$. On a grid this is sufficient, "
    r"but not necessary.",
    (
        Claim("factor-against-rank", eq(log(_AT_INDEX) - log(_AT_RANK), _SURPLUS / (p + 2)), _SCALARS),
        Claim(
            "rank-wins",
            _AT_RANK <= _AT_INDEX,
            (*_SCALARS, _SURPLUS >= 0),
            proof=(
                Use("factor-against-rank"),
                Have(_SURPLUS / (p + 2) >= 0),
                from_logarithms(_AT_RANK <= _AT_INDEX),
            ),
        ),
        Claim(
            "rank-has-won",
            _SURPLUS >= 0,
            (*_SCALARS, _AT_RANK <= _AT_INDEX),
            proof=(
                Use("factor-against-rank"),
                Use("log_le", x=_AT_RANK, y=_AT_INDEX),
                Use("cancel_le", c=1 / (p + 2), x=_SURPLUS),
            ),
        ),
        Claim(
            "schatten-growth-below",
            p * m <= _GROWTH,
            (*SPECTRUM, p >= 0, m * r <= _LOGS),
            proof=(
                *summed(
                    1 + p * log(sigma[i]) - p * m,
                    exp(-p * m) * sigma[i] ** p,
                    Use("exp_tangent", x=p * log(sigma[i]) - p * m),
                ),
                Have(p * (_LOGS - m * r) >= 0),
                Use("log_le", x=r, y=exp(-p * m) * schatten(p)),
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
            "growth-tangent",
            log(S) - log(r) <= x / r,
            (S > 0, r > 0, S <= r + x),
            proof=(Use("log_tangent", x=S / r), Have((r + x - S) / r >= 0)),
        ),
        Claim(
            "schatten-growth-above",
            _GROWTH <= (p * _LOGS + p**2 * _SQUARES) / r,
            (*SPECTRUM, p >= 0, p <= 1),
            proof=(
                *summed(
                    sigma[i] ** p,
                    1 + p * log(sigma[i]) + p**2 * log(sigma[i]) ** 2 * (1 + sigma[i]),
                    Use("exp-second-order", x=log(sigma[i])),
                ),
                Use("growth-tangent", S=schatten(p), x=p * _LOGS + p**2 * _SQUARES),
            ),
        ),
        Claim(
            "vanishing-slope",
            x <= 0,
            (y >= 0, _SMALL_SLOPES),
            proof=(Cases(x <= 0, [], [Use(_SMALL_SLOPES, p=x / (x + y)), Have(x / (x + y) * y < x)]),),
        ),
        Claim(
            "rank-criterion-sufficient",
            _RANK_IS_BEST,
            (*SPECTRUM, *SHAPE, _CRITERION),
            proof=(
                Use("log_le", x=sqrt(r / N), y=GAIN * exp(_MEAN)),
                Have(p * (_MEAN - _THRESHOLD) >= 0),
                Use("schatten-growth-below", m=_MEAN),
                Use("rank-wins", S=schatten(p), S_0=schatten(_ZERO)),
            ),
        ),
        Claim(
            "rank-criterion-necessary",
            _CRITERION,
            (*SPECTRUM, *SHAPE, _RANK_IS_BEST),
            proof=(
                Have(
                    forall([p], [p > 0, p <= 1], _THRESHOLD - _MEAN <= p * (_SQUARES / r)),
                    Use(_RANK_IS_BEST, p=p),
                    Use("rank-has-won", S=schatten(p), S_0=schatten(_ZERO)),
                    Use("schatten-growth-above"),
                    Use("cancel_le", c=p, x=p * (_SQUARES / r) - (_THRESHOLD - _MEAN)),
                ),
                Use("vanishing-slope", x=_THRESHOLD - _MEAN, y=_SQUARES / r),
                from_logarithms(sqrt(r / N) <= GAIN * exp(_MEAN)),
            ),
        ),
    ),
)

STEPS = (CONVEXITY, RANK_CRITERION)
