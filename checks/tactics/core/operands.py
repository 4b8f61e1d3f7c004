"""Terms about objects as the scalar prover sees them: unknown functions of their operands."""

from collections.abc import Iterable, Iterator

from specbound.theory.logic.objects import SCALAR_OPERATORS, is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, REAL
from specbound.theory.logic.terms import Term


def is_unknown(term: Term) -> bool:
    """A symbol, or an operator on objects, of which only the hypotheses say anything."""
    return term.op == "sym" or term.op not in SCALAR_OPERATORS


def equates_objects(formula: Term) -> bool:
    return formula.op == "eq" and not is_scalar(formula) and sort_of(formula.args[0]) != REAL


def differs_only_in_numbers(first: Term, second: Term) -> bool:
    """Whether both apply one symbol or operator to values, of which only real ones differ."""
    if (first.op, first.symbol, len(first.args)) != (second.op, second.symbol, len(second.args)):
        return False
    if operands(first) != list(first.args) or any(arg.op in ("lambda", "forall") for arg in first.args):
        return False
    return all(
        a is b or sort_of(a) == sort_of(b) == REAL for a, b in zip(first.args, second.args, strict=True)
    )


def _is_opened(argument: Term) -> bool:
    return argument.op != "forall" and sort_of(argument) == FORMULA


def operands(term: Term) -> list[Term]:
    """The arguments. A formula cannot be a side of an equation, so its own operands take its place."""
    if is_scalar(term):
        return list(term.args)
    return [each for arg in term.args for each in (operands(arg) if _is_opened(arg) else [arg])]


def with_operands(term: Term, new: Iterable[Term]) -> Term:
    def rebuilt(current: Term, remaining: Iterator[Term]) -> Term:
        return current.with_args(
            [rebuilt(arg, remaining) if _is_opened(arg) else next(remaining) for arg in current.args]
        )

    return term.with_args(new) if is_scalar(term) else rebuilt(term, iter(new))
