"""What writing a term presumes: that a supremum of an unknown function is finite, or a gradient exists.

These become assumptions of the problem, where the echo and the certificate show them.
"""

from collections.abc import Iterable

from specbound.theory.logic.domains import obligations
from specbound.theory.logic.terms import Term, node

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


def _without_idle_quantifiers(formula: Term) -> Term:
    """A gradient under a sum presumes a differentiable function, whatever the range of the sum."""
    condition, layer = conclusion_of(formula), formula
    while layer is not condition:
        if layer.op == "forall" and layer.symbol in condition.free:
            return formula
        layer = layer.args[-1]
    return condition


def presumptions(formulas: Iterable[Term]) -> list[Term]:
    """The conditions of definedness that a reader of these claims and assumptions takes for granted."""
    needed = [each for formula in formulas for each in obligations(formula)]
    presumed = [each for each in needed if _is_presumed(conclusion_of(each))]
    covered = [each.args[0] for each in presumed if each.op == "coverable"]
    inhabited = [node("nonempty", elements) for elements in covered if elements.op == "sym"]
    return list(dict.fromkeys([*map(_without_idle_quantifiers, presumed), *inhabited]))
