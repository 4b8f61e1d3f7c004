"""The values that a user puts into a statement, and what becomes of its hypotheses."""

import numbers
import operator
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from specbound import InputError
from specbound.theory.library.arithmetic import worked_out
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term, as_term, fresh_name, renamed, substitute
from specbound.theory.syntax.printing import show
from specbound.theory.transformer.regimes.powers import rational


def read_value(value: Any, name: str) -> Term:
    """A number, text in the claim language, or a sympy expression. A float is the decimal it prints as."""
    if isinstance(value, Term):
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return as_term(Fraction(int(value.numerator), int(value.denominator)))
    try:
        if isinstance(value, float) and value - value != 0:
            raise InputError(f"{value} is not a finite number")
        if isinstance(value, float):
            return as_term(Fraction(str(value)))
        if isinstance(value, str):
            from specbound.theory.syntax.reading import read_term

            return read_term(value)
        from specbound.theory.syntax.sympy_bridge import from_sympy

        term = from_sympy(value)
        if term.op in (*COMPARISONS, "chain", "integer"):
            raise InputError("expected an expression, not a statement")
        return term
    except InputError as error:
        raise InputError(f"in the value of {name}: {error}") from None


def indices_apart(term: Term) -> Term:
    """The term with no sum or product whose index has the name of one of its free variables."""

    def visit(part: Term) -> Term:
        if part.op == "lambda" and part.symbol in term.free:
            part = renamed(part, fresh_name("i", term.free | part.args[0].free))
        return part.with_args(map(visit, part.args))

    return visit(term)


def remaining_hypotheses(hypotheses: Iterable[Term], values: Mapping[Symbol, Term]) -> tuple[Term, ...]:
    """The hypotheses at these values, without those that plainly hold. One that fails is bad input."""
    remaining = []
    for hypothesis in hypotheses:
        instance = substitute(hypothesis, values)
        holds = _decide(worked_out(instance))
        if holds is False:
            raise InputError(f"the statement needs {show(hypothesis)}, which here is {show(instance)}")
        if holds is None:
            remaining.append(hypothesis if instance is hypothesis else worked_out(instance))
    return tuple(dict.fromkeys(remaining))


def _decide(formula: Term) -> bool | None:
    # A quantifier ranges over the layers, of which there is at least one.
    while formula.op in ("forall", "implies"):
        formula = formula.args[-1]
    if formula.op in ("le", "ge", "eq") and formula.args[0] is formula.args[1]:
        return True
    if formula.op not in (*COMPARISONS, "integer"):
        return None
    sides = [rational(side) for side in formula.args]
    if None in sides:
        return None
    if formula.op == "integer":
        return Fraction(sides[0] or 0).denominator == 1
    return bool(getattr(operator, formula.op)(*sides))
