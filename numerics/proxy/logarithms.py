"""Terms over nonnegative numbers, evaluated in logarithms: a product over layers soon passes 1e308."""

import math
from collections.abc import Callable, Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import cache
from typing import Any

import numpy as np

from specbound.numerics.terms.closures import Arithmetic, compile_with
from specbound.theory.logic.terms import Symbol, Term

# A logarithm in the thousands, as at 200 layers, leaves about this many digits.
_DIGITS = 12


def log_of(values: Any) -> Any:
    """The natural logarithm, with -inf for zero."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def from_log(logarithm: float) -> Decimal:
    return Context(prec=_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX).exp(Decimal(float(logarithm)))


def evaluate_log(term: Term, logs: Mapping[str, Any]) -> Any:
    """The logarithm of a term, from those of its symbols. Arrays broadcast.

    A family is an array whose first entry has index 1. Sums and products may not be nested.
    """
    symbols, compiled = _compile(term)
    with np.errstate(invalid="ignore"):
        return compiled(*[_family(logs[name]) if indices else logs[name] for name, indices in symbols])


@cache
def _compile(term: Term) -> tuple[list[Symbol], Callable[..., Any]]:
    symbols = sorted(term.free)
    return symbols, compile_with(_LOGARITHMS, term, symbols)


def _integers(logs: Any) -> Any:
    return np.rint(np.exp(logs)).astype(int)


def _family(logs: Any) -> Callable[[Any], Any]:
    return lambda index: np.asarray(logs)[_integers(index) - 1]


def _terms(body: Callable[[Any], Any], low: float, high: float) -> Any:
    indices = np.arange(_integers(low), _integers(high) + 1)
    return np.broadcast_to(body(log_of(indices)), indices.shape)


def _power(base: Any, exponent: Any) -> Any:
    return np.where(exponent == -math.inf, 0.0, base * np.exp(exponent))  # 0^0 = 1


_LOGARITHMS: Arithmetic = {
    "undefined": lambda: math.nan,
    "num": lambda value: log_of(float(value)),
    "add": np.logaddexp,
    "mul": np.add,
    "div": np.subtract,
    "pow": _power,
    "sqrt": lambda value: value / 2,
    "sum": lambda *operator: np.logaddexp.reduce(_terms(*operator)),
    "product": lambda *operator: _terms(*operator).sum(),
}
