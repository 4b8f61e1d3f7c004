"""Rewrites a normal form for display: both sides positive, powers merged, and quotients as quotients."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import add, mul

from specbound.theory.logic.terms import Term, as_term, exp, node, sqrt

_HALF = Fraction(1, 2)
# A sum, as the coefficient of each product.
_Sum = dict[tuple[Term, ...], Fraction]


def _summands(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op in ("add", "sub"):
        yield from _summands(term.args[0], sign)
        yield from _summands(term.args[1], sign if term.op == "add" else -sign)
    else:
        yield sign, term


def _factors(term: Term) -> list[Term]:
    return [*_factors(term.args[0]), *_factors(term.args[1])] if term.op == "mul" else [term]


def _split(term: Term) -> tuple[Fraction, tuple[Term, ...]]:
    factors = _factors(term)
    numbers = [factor.value for factor in factors if factor.op == "num"]
    return reduce(mul, numbers, Fraction(1)), tuple(factor for factor in factors if factor.op != "num")


def _collected(term: Term) -> _Sum:
    found: _Sum = {}
    for sign, summand in _summands(term):
        coefficient, factors = _split(summand)
        found[factors] = found.get(factors, Fraction(0)) + sign * coefficient
    return found


def _exponents(factors: tuple[Term, ...]) -> dict[Term | None, _Sum]:
    """The exponent of each base, with None for e. `exp(y log x)` counts as `x^y`."""
    found: dict[Term | None, _Sum] = {}
    for factor in factors:
        numeric = factor.op == "pow" and factor.args[1].op == "num"
        inner, weight = (factor.args[0], factor.args[1].value) if numeric else (factor, Fraction(1))
        base: Term | None = inner
        rest: tuple[Term, ...] = ()
        if inner.op == "exp" and inner.args[0].op not in ("add", "sub"):
            scale, rest = _split(inner.args[0])
            logarithm = next((part for part in rest if part.op == "log"), None)
            base, weight = None if logarithm is None else logarithm.args[0], weight * scale
            rest = tuple(part for part in rest if part is not logarithm)
        exponent = found.setdefault(base, {})
        exponent[rest] = exponent.get(rest, Fraction(0)) + weight
    return found


def _product(coefficient: Fraction, factors: tuple[Term, ...]) -> Term:
    if not factors:
        return as_term(coefficient)
    above, below = ([as_term(n)] if n != 1 else [] for n in (coefficient.numerator, coefficient.denominator))
    for base, exponent in sorted(
        _exponents(factors).items(), key=lambda item: item[0] is None or item[0].size
    ):
        if base is None:
            above.append(exp(_sum(exponent)))
        elif exponent.keys() != {()}:
            above.append(_inside(base) ** _sum(exponent))
        elif size := abs(exponent[()]):
            shown = _inside(base)
            piece = shown if size == 1 else sqrt(shown) if size == _HALF else shown**size
            (above if exponent[()] > 0 else below).append(piece)
    top = reduce(mul, above) if above else as_term(1)
    return top / reduce(mul, below) if below else top


def _sum(terms: _Sum) -> Term:
    positive = [_product(c, factors) for factors, c in terms.items() if c > 0]
    negative = [_product(-c, factors) for factors, c in terms.items() if c < 0]
    start = reduce(add, positive) if positive else -negative.pop(0) if negative else as_term(0)
    return reduce(lambda left, right: left - right, negative, start)


def _inside(term: Term) -> Term:
    if term.op in ("add", "sub", "mul"):
        return _sum(_collected(term))
    return term.with_args(_sum(_collected(arg)) if arg.op != "lambda" else _inside(arg) for arg in term.args)


def readable_term(term: Term) -> Term:
    return _sum(_collected(term))


def readable(comparison: Term) -> Term:
    """An equivalent comparison, given that the bases of its powers are positive."""
    terms = _collected(comparison.args[1] - comparison.args[0])
    sides = [{factors: sign * c for factors, c in terms.items() if sign * c > 0} for sign in (-1, 1)]
    return node(comparison.op, *map(_sum, sides))
