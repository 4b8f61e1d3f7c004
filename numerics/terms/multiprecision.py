"""Terms as functions of mpmath numbers, at any precision and magnitude. The values only suggest."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from mpmath import mp

from specbound.numerics.terms.closures import Arithmetic, compile_with, natural_number, pieces, whole_number
from specbound.theory.logic.terms import Symbol, Term

_MOST_TERMS = 10**6
# The cost of exp grows with the length of its argument: 9^9^9^9 would never return.
_LARGEST_EXPONENT_BITS = 4096


def compile_precise(term: Term, names: Sequence[str | Symbol], digits: int = 50) -> Callable[..., Any]:
    """Like `compile_term`, working with `digits` digits. It takes Fractions too, and returns an mpf.

    NaN means undefined, or out of reach: a sum of over a million terms, or a tower of powers.
    """
    with mp.workdps(digits):
        compiled = compile_with(_MPMATH, term, names)

    def evaluate(*values: Any) -> Any:
        with mp.workdps(digits):
            return compiled(*map(_argument, values))

    return evaluate


def _argument(value: Any) -> Any:
    if callable(value):
        return lambda *indices: _argument(value(*indices))
    return mp.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else mp.mpf(value)


def _real(value: Any) -> Any:
    if not isinstance(value, mp.mpf) or not mp.isfinite(value):
        raise ValueError("not a real number")
    return value


def _exponent(value: Any) -> Any:
    if mp.mag(value) > _LARGEST_EXPONENT_BITS:
        raise OverflowError
    return value


def _terms(body: Callable[[Any], Any], low: Any, high: Any) -> list[Any]:
    first, last = whole_number(_exponent(low)), whole_number(_exponent(high))
    if last - first > _MOST_TERMS:
        raise OverflowError
    return [body(mp.mpf(k)) for k in range(first, last + 1)]


def _integral(integrand: Callable[[Any], Any], low: Any, high: Any) -> Any:
    if low >= high:
        return mp.zero if low == high else -_integral(integrand, high, low)
    return mp.fsum(_piece(integrand, *piece) for piece in pieces(low, high))


def _piece(integrand: Callable[[Any], Any], sign: int, a: Any, b: Any) -> Any:
    """With x = b*exp(-s), which tames a singularity at 0 and a range of many orders of magnitude."""

    def transformed(s: Any) -> Any:
        x = b * mp.exp(-s)
        return integrand(sign * x) * x if a < x < b else mp.zero

    length = mp.log(b / a) if a else mp.inf
    cuts = [mp.zero, *[mp.mpf(8) ** k for k in range(4) if 8**k < length], length]
    # quad's tolerance is absolute, so a tiny integrand is rescaled first.
    scale = max(abs(transformed(min(length, 8) * k / 8)) for k in range(1, 8)) or mp.one
    value, error = mp.quad(lambda s: transformed(s) / scale, cuts, error=True)
    far_out = mp.zero if a else transformed(mp.mpf(10) ** 12) / scale
    if error > max(abs(value), 1) / 10**6 or abs(far_out) > mp.mpf(10) ** -20:
        raise ValueError("the integral does not converge")
    return value * scale


def _natural(count: Any) -> int:
    return natural_number(_exponent(count))


def _series(summand: Callable[[Any], Any], start: Any) -> Any:
    """Extrapolation gives a divergent series a value too, so the terms must first be seen to fall."""
    first = whole_number(_exponent(start))
    near, far = (abs(summand(mp.mpf(first + steps))) * steps for steps in (10**6, 10**12))
    if far > 0.99 * near:
        raise ValueError("the series diverges, or nearly")
    return mp.nsum(summand, [first, mp.inf], method="richardson+shanks+levin")


_MPMATH: Arithmetic = {
    "undefined": lambda: mp.nan,
    "num": _argument,
    "pi": lambda: +mp.pi,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": lambda base, exponent: _real(base ** _exponent(exponent)),
    "sqrt": lambda x: _real(mp.sqrt(x)),
    "log": lambda x: _real(mp.log(x)),
    "exp": lambda x: mp.exp(_exponent(x)),
    "abs": abs,
    "floor": mp.floor,
    "ceil": mp.ceil,
    "min": min,
    "max": max,
    "sum": lambda body, low, high: mp.fsum(_terms(body, low, high)),
    "product": lambda body, low, high: mp.fprod(_terms(body, low, high)),
    "integral": _integral,
    "series": _series,
    "factorial": lambda n: mp.factorial(_natural(n)),
    "binomial": lambda n, k: mp.binomial(_natural(n), _natural(k)),
}
