"""What writing a term presumes: that a supremum of an unknown function is finite, or a gradient exists.

These become assumptions of the problem, where the echo and the certificate show them.
"""

from collections.abc import Iterable

from specbound.theory.logic.domains import obligations
from specbound.theory.logic.terms import Term

PRESUMED = ("has_supremum", "has_infimum", "finite", "coverable", "differentiable")


def conclusion_of(formula: Term) -> Term:
    while formula.op in ("forall", "implies"):
        formula = formula.args[-1]
    return formula


def _is_presumed(condition: Term) -> bool:
    """Of known sets and functions it is a matter of fact, and presuming it could make a claim vacuous."""
    if condition.op not in PRESUMED:
        return False
    subject = condition.args[0]
    if subject.op == "range":
        return False
    return subject.op == "sym" or any(arity for part in condition.args for _, arity in part.free)


def presumptions(formulas: Iterable[Term]) -> list[Term]:
    """The conditions of definedness that a reader of these claims and assumptions takes for granted."""
    needed = [each for formula in formulas for each in obligations(formula)]
    return [each for each in dict.fromkeys(needed) if _is_presumed(conclusion_of(each))]
