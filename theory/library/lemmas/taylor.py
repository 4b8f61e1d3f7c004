"""The Taylor polynomials of the exponential. Each bound is the monotonicity of `exp(-t)` times one."""

from specbound.theory.library.lemmas.counting import factorial
from specbound.theory.library.lemmas.entry import Lemma, c, k, n, natural, of_k, t, total, x, y, zero
from specbound.theory.logic.hints import Cases, Have, Hint, Use
from specbound.theory.logic.terms import Term, eq, exp, forall, function, integer, node

_TAYLOR = "Taylor's theorem for the exponential"
_POLYNOMIAL = total(x**k / factorial(k), 0, n)
_FIRST_TERM_OUT = Use("sum_first", f=of_k(x**k / factorial(k)), a=0, b=n)


def _polynomial(point: Term) -> Term:
    """With its constant term apart, since the rule for a power's derivative needs an exponent from 1 on."""
    return 1 + total(point**k / factorial(k), 1, n)


def _rising(value: Term, slope: Term, low: Term, high: Term, *nonnegative: Hint) -> tuple[Hint, ...]:
    """A function of t rises from `low` to `high`, since its slope at y is nonnegative."""
    inside = [low < y, y < high]
    return (
        Have(forall([y], inside, node("derivative", function(t, value), y, slope)), Use("taylor-slope", x=y)),
        Have(forall([y], inside, zero <= slope), *nonnegative),
        Use("mean_value", f=function(t, value), g=function(y, slope), a=low, b=high),
    )


def _tail(size: Term) -> Term:
    """The next term, and the geometric series that bounds those after it."""
    return size ** (n + 1) / factorial(n + 1) * (n + 2) / (n + 2 - size)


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
)
