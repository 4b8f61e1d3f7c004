"""Where two terms meet, solved for one variable. The roots are suggestions, and may be spurious."""

from fractions import Fraction
from functools import lru_cache

from specbound.numerics.terms.rigorous import Undecided, Undefined, enclose
from specbound.theory.logic.terms import BIG_OPERATORS, Term, as_term, exp, log, substitute

_NEUTRAL = {"add": 0, "sub": 0, "mul": 1, "div": 1, "pow": 1}


@lru_cache(maxsize=1024)
def roots(left: Term, right: Term, x: Term) -> list[Term]:
    """Terms without `x` at which `left == right` may hold. The list is shared, and must not be changed."""
    if x.symbol not in left.free:
        left, right = right, left
    if x.symbol in right.free:
        left, right = left - right, as_term(0)
    return [tidy(root) for root in _invert(left, right, x)] if x.symbol in left.free else []


def _invert(term: Term, value: Term, x: Term) -> list[Term]:
    if term is x:
        return [value]
    moving = [argument for argument in term.args if x.symbol in argument.free]
    if len(moving) == 1 and term.op not in BIG_OPERATORS:
        return [root for target in _targets(term, moving[0], value) for root in _invert(moving[0], target, x)]
    if term.op in ("min", "max"):
        return [root for argument in moving for root in _invert(argument, value, x)]
    if _is_affine(term, x):
        at_zero, at_one = (substitute(term, {x.symbol: as_term(end)}) for end in (0, 1))
        return [(value - at_zero) / (at_one - at_zero)]
    return []


def _targets(term: Term, moving: Term, value: Term) -> list[Term]:
    """The values of the argument `moving` that give the term this value."""
    first, second = term.args[0], term.args[-1]
    is_first = moving is first
    other = second if is_first else first
    if term.op == "pow" and is_first:
        root = value ** (1 / second)
        return [root, -root] if second.op == "num" and second.value % 2 == 0 else [root]
    return {
        "add": [value - other],
        "sub": [value + other if is_first else other - value],
        "mul": [value / other],
        "div": [value * other if is_first else other / value],
        "pow": [log(value) / log(other)],
        "neg": [-value],
        "sqrt": [value**2],
        "log": [exp(value)],
        "exp": [log(value)],
        "abs": [value, -value],
        "floor": [value, value + 1],
        "ceil": [value, value - 1],
        "min": [value],
        "max": [value],
    }.get(term.op, [])


def _is_affine(term: Term, x: Term) -> bool:
    if term is x or x.symbol not in term.free:
        return True
    fixed = [x.symbol not in argument.free for argument in term.args]
    linear = term.op in ("add", "sub", "neg") or (term.op == "mul" and any(fixed))
    return (linear or (term.op == "div" and fixed[1])) and all(_is_affine(a, x) for a in term.args)


@lru_cache(maxsize=4096)
def tidy(term: Term) -> Term:
    """The same value wherever the term is defined, with rational parts worked out and x + 0, x*1 dropped."""
    if not term.args or term.op in BIG_OPERATORS:
        return term
    args = [tidy(argument) for argument in term.args]
    if all(argument.op == "num" for argument in args) and term.op != "sym":
        try:
            value = enclose(term.with_args(args), {}, 64)
            if isinstance(value, Fraction):
                return as_term(value)
        except (Undecided, Undefined):
            pass
    if term.op == "div" and args[1].op == "num" and args[1].value.numerator == 1 < args[1].value.denominator:
        return args[1].value.denominator * args[0]
    if term.op in _NEUTRAL:
        neutral = as_term(_NEUTRAL[term.op])
        if args[1] is neutral:
            return args[0]
        if args[0] is neutral and term.op in ("add", "mul", "sub"):
            return -args[1] if term.op == "sub" else args[1]
    return term.with_args(args)
