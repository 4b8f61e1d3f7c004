"""The Taylor polynomials of the exponential and the logarithm. Each bound comes from the sign of a slope."""

from specbound.theory.library.lemmas.counting import factorial
from specbound.theory.library.lemmas.entry import Lemma, c, d, k, n, natural, of_k, t, total, x, y, zero
from specbound.theory.logic.hints import Cases, Have, Hint, Use
from specbound.theory.logic.terms import Term, eq, exp, forall, function, integer, log, node

_TAYLOR = "Taylor's theorem for the exponential"
_LOG_TAYLOR = "Taylor's theorem for the logarithm"
_POLYNOMIAL = total(x**k / factorial(k), 0, n)
_FIRST_TERM_OUT = Use("sum_first", f=of_k(x**k / factorial(k)), a=0, b=n)


def _polynomial(point: Term) -> Term:
    """With its constant term apart, since the rule for a power's derivative needs an exponent from 1 on."""
    return 1 + total(point**k / factorial(k), 1, n)


def _rising(
    value: Term, slope: Term, low: Term, high: Term, *nonnegative: Hint, law: str = "taylor-slope"
) -> tuple[Hint, ...]:
    """A function of t rises from `low` to `high`, since its slope at y, by this `law`, is nonnegative."""
    inside = [low < y, y < high]
    return (
        Have(forall([y], inside, node("derivative", function(t, value), y, slope)), Use(law, x=y)),
        Have(forall([y], inside, zero <= slope), *nonnegative),
        Use("mean_value", f=function(t, value), g=function(y, slope), a=low, b=high),
    )


def _tail(size: Term) -> Term:
    """The next term, and the geometric series that bounds those after it."""
    return size ** (n + 1) / factorial(n + 1) * (n + 2) / (n + 2 - size)


def log_error(point: Term) -> Term:
    return total(point ** (k + 1) / (k + 1), 0, n - 1) + log(1 - point)


_STEEPEST = d**n / (1 - d)
_DAMPED, _LAST_TERM = exp(-t) * _polynomial(t), exp(-y) * y**n / factorial(n)
_NEXT_TERM = (-x) ** (n + 1) / factorial(n + 1)

LEMMAS = (
    Lemma(
        "taylor-slope",
        _TAYLOR,
        natural(n),
        eq(total(k * x ** (k - 1) / factorial(k), 1, n), _polynomial(x) - x**n / factorial(n)),
    ),
    Lemma(
        "taylor-below",
        _TAYLOR,
        (integer(n), zero <= x),
        _POLYNOMIAL <= exp(x),
        triggers=((_POLYNOMIAL,),),
        proof=(Cases(n < 0, otherwise=(*_rising(-_DAMPED, _LAST_TERM, zero, x), _FIRST_TERM_OUT)),),
    ),
    Lemma(
        "taylor-term-below",
        _TAYLOR,
        (*natural(n), zero <= x),
        x**n / factorial(n) <= exp(x),
        triggers=((exp(x), factorial(n)),),
        proof=(Use("term-below-sum", f=of_k(x**k / factorial(k)), a=0, b=n, j=n), Use("taylor-below")),
    ),
    Lemma(
        "taylor-above",
        _TAYLOR,
        (*natural(n), zero <= x, x < n + 2),
        exp(x) <= _POLYNOMIAL + _tail(x),
        triggers=((_POLYNOMIAL,),),
        proof=(
            *_rising(_DAMPED + exp(-t) * _tail(t), _LAST_TERM * y**2 / ((n + 1) * (n + 2 - y) ** 2), zero, x),
            _FIRST_TERM_OUT,
        ),
    ),
    Lemma(
        "taylor-at-a-negative-point-signed",
        _TAYLOR,
        (*natural(n), x <= 0, -1 <= c, c <= 1),
        c * (exp(x) - _POLYNOMIAL) <= _NEXT_TERM,
        proof=(
            *_rising(
                -c * _DAMPED - exp(-x) * (-t) ** (n + 1) / factorial(n + 1),
                exp(-x) * (-y) ** n / factorial(n) + c * _LAST_TERM,
                x,
                zero,
                Use("power-of-absolute-value", x=y),
                Have(-c * y**n <= (-y) ** n),
                Have(exp(-y) <= exp(-x)),
            ),
            Have(c * (exp(x) - _polynomial(x)) <= _NEXT_TERM),
            _FIRST_TERM_OUT,
        ),
    ),
    Lemma(
        "taylor-at-a-negative-point",
        _TAYLOR,
        (*natural(n), x <= 0),
        abs(exp(x) - _POLYNOMIAL) <= _NEXT_TERM,
        triggers=((_POLYNOMIAL,),),
        proof=tuple(Use("taylor-at-a-negative-point-signed", c=sign) for sign in (1, -1)),
    ),
    Lemma(
        "taylor-remainder",
        _TAYLOR,
        (*natural(n), abs(x) < n + 2),
        abs(exp(x) - _POLYNOMIAL) <= _tail(abs(x)),
        triggers=((_POLYNOMIAL,),),
        proof=(
            Cases(
                x <= 0,
                then=(Use("taylor-at-a-negative-point"), Have(_NEXT_TERM <= _tail(-x))),
                otherwise=(Use("taylor-below"), Use("taylor-above")),
            ),
        ),
    ),
    Lemma(
        "log-taylor-slope",
        _LOG_TAYLOR,
        (*natural(n), x < 1),
        eq(total((k + 1) * x ** (k + 1 - 1) / (k + 1), 0, n - 1), (1 - x**n) / (1 - x)),
    ),
    Lemma(
        "log-taylor-slope-small",
        _LOG_TAYLOR,
        (*natural(n), abs(y) <= d, d < 1, -1 <= c, c <= 1),
        c * y**n / (1 - y) <= d**n / (1 - d),
        proof=(
            Use("power-of-absolute-value", x=y),
            Use("power_le", x=abs(y), y=d, z=n),
            Have(c * y**n <= abs(y**n)),
            Have(c * y**n <= d**n),
            Have(y <= d),
            Have(d**n / (1 - y) <= d**n / (1 - d)),
        ),
    ),
    Lemma(
        "log-taylor-signed",
        _LOG_TAYLOR,
        (*natural(n), abs(x) <= d, d < 1, -1 <= c, c <= 1),
        c * log_error(x) <= abs(x) * _STEEPEST,
        proof=(
            Have(x <= d),
            Have(-d <= x),
            Cases(
                x <= 0,
                then=_rising(
                    c * log_error(t) + t * _STEEPEST,
                    _STEEPEST - c * y**n / (1 - y),
                    x,
                    zero,
                    Use("log-taylor-slope-small"),
                    law="log-taylor-slope",
                ),
                otherwise=_rising(
                    t * _STEEPEST - c * log_error(t),
                    _STEEPEST + c * y**n / (1 - y),
                    zero,
                    x,
                    Use("log-taylor-slope-small", c=-c),
                    law="log-taylor-slope",
                ),
            ),
        ),
    ),
)
