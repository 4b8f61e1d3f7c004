"""Symbols that were read as constants, though the problem treats them as random.

Of constants, `P(A and B) == P(A)*P(B)` and `variance(X) == 0` are true. To take a constant for a random value
only makes a claim more general, so that is the safe side to err on.
"""

from collections.abc import Iterator, Sequence

from specbound import InputError
from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.sorts import FORMULA, MATRIX, POINT
from specbound.theory.logic.terms import Symbol, Term, subterms
from specbound.theory.syntax.meaning.symbols import OUTCOME, PARTIAL_OUTCOME
from specbound.theory.syntax.printing import is_outcome, is_usual_law

_MEANS = ("expectation", "probability", "variance", "covariance")
_RANDOM_LETTERS, _CONSTANT_NAMES = tuple("XYZ"), tuple("abc")


class NotDeclaredRandom(InputError):
    name = ""


def refuse_constant_randoms(claim: Term, assume: Sequence[Term]) -> None:
    if not any(term.op in _MEANS for formula in (claim, *assume) for term in subterms(formula)):
        return
    free = claim.free.union(*[formula.free for formula in assume])
    for symbol in (*_defined_as_random(assume), *_averaged(claim, assume, free)):
        if symbol.symbol in free:
            error = NotDeclaredRandom(
                f"{symbol.name} is used as a random value; assume random({symbol.name})"
            )
            error.name = symbol.name
            raise error


def refuse_held_dependents(claim: Term, assume: Sequence[Term]) -> None:
    """`E_X` draws `X` anew and holds the other values. That is no one's meaning if `Y == X^2` is assumed."""
    equations = [_random_names(stated) for stated in map(conclusion_of, assume) if stated.op == "eq"]
    for binder in (term for formula in (claim, *assume) for term in subterms(formula) if term.op == "lambda"):
        if binder.sorts != (POINT,) or not binder.name.startswith(PARTIAL_OUTCOME):
            continue
        values = [term for term in subterms(binder) if term.op == "sym" and term.args]
        drawn = {value.name for value in values if value.args[-1].symbol == binder.symbol}
        tied = set(drawn)
        for _ in equations:
            tied = tied.union(*[names for names in equations if names & tied])
        if held := {value.name for value in values} & tied - drawn:
            raise InputError(
                f"a mean over {', '.join(sorted(drawn))} holds {min(held)} fixed, but an equation ties them "
                f"together; write {min(held)} out, or take the mean over both"
            )


def _random_names(formula: Term) -> set[str]:
    return {each.name for each in _outside_means(formula) if each.args and is_outcome(each.args[-1])}


def _varies(term: Term) -> bool:
    points = (name for (name, _), sorts in term.declared.items() if sorts == (POINT,))
    return any(name.startswith((OUTCOME, PARTIAL_OUTCOME)) for name in points)


def _is_constant_symbol(term: Term) -> bool:
    return term.op == "sym" and not _varies(term)


def _outside_means(term: Term) -> Iterator[Term]:
    if term.op == "sym":
        yield term
    for part in () if term.op in _MEANS else term.args:
        yield from _outside_means(part)


def _defined_as_random(assume: Sequence[Term]) -> Iterator[Term]:
    """The `S` of `S == X + Y` and the `Z` of `X + Y == Z`, but not the `R` of `norm(X) == R`."""
    for equation in (stated for stated in map(conclusion_of, assume) if stated.op == "eq"):
        left, right = equation.args
        if _is_constant_symbol(left) and left.name not in _CONSTANT_NAMES and _varies(right):
            yield left
        if _is_constant_symbol(right) and right.name.startswith(("S", *_RANDOM_LETTERS)) and _varies(left):
            yield right


def _averaged(claim: Term, assume: Sequence[Term], free: frozenset[Symbol]) -> Iterator[Term]:
    """The likeliest first: once one symbol is random, the others beside it may well be constants."""
    outside = {symbol.symbol for symbol in _outside_means(claim)}
    means = [
        term
        for formula in (claim, *assume)
        for term in subterms(formula)
        if term.op in _MEANS and is_usual_law(term.args[0])
    ]
    bodies = [binder.args[0] for mean in means for binder in mean.args[1:] if is_outcome(binder)]
    for body in sorted(bodies, key=lambda body: body.size):
        constants = [
            each for each in _outside_means(body) if _is_constant_symbol(each) and each.symbol in free
        ]
        hidden = [each for each in constants if each.symbol not in outside]
        yield from (each for each in constants if each.symbol_sorts[-1] == FORMULA and not each.args)
        if _varies(body) or any(term.op in _MEANS for term in subterms(body)):
            numbers = [each for each in hidden if each.symbol_sorts[-1] != MATRIX]
            yield from (each for each in numbers if each.name.startswith(_RANDOM_LETTERS))
        else:
            yield from (each for each in constants if each.name.startswith(_RANDOM_LETTERS))
            yield from sorted(
                (each for each in hidden if each.name not in _CONSTANT_NAMES), key=_unlikeliness
            )


def _unlikeliness(symbol: Term) -> tuple[bool, bool, bool]:
    """Functions and indices come last, and capitals first."""
    return symbol.name in tuple("ijkmnt"), symbol.name in tuple("fghFGL"), not symbol.name[0].isupper()
