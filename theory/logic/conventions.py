"""What writing a term presumes: that a supremum of an unknown function is finite, or a gradient exists.

These become assumptions of the problem, where the echo and the certificate show them.
"""

from collections.abc import Iterable

from specbound.theory.logic.domains import obligations
from specbound.theory.logic.terms import Symbol, Term, node

PRESUMED = ("has_supremum", "has_infimum", "finite", "coverable", "differentiable")


def conclusion_of(formula: Term) -> Term:
    while formula.op in ("forall", "implies"):
        formula = formula.args[-1]
    return formula


def _is_unknown(part: Term, bound: frozenset[Symbol] = frozenset()) -> bool:
    """Whether it holds an unknown set or an unknown function of the bound variable, as `a[i]*x` does not."""
    if part.op == "sym" and (part.symbol_sorts[-1].startswith("set of") or part.args and part.free & bound):
        return True
    inner = bound | {part.symbol} if part.op == "lambda" and not bound else bound
    return any(_is_unknown(argument, inner) for argument in part.args)


def _is_bounded(elements: Term) -> bool:
    """Whether a set is described as a part of a ball or of an interval."""
    if elements.op != "such_that":
        return False
    variable, pending, sides = elements.args[0].symbol, [elements.args[0].args[0]], set()
    while pending:
        condition = pending.pop()
        if condition.op == "and":
            pending += condition.args
        elif condition.op in ("le", "lt", "ge", "gt", "eq"):
            small, large = condition.args[::-1] if condition.op in ("ge", "gt") else condition.args
            size = small.args[0] if small.op == "pow" else small
            if variable in size.free and (size.op == "abs" or "norm" in size.op):
                return True
            sides |= {side for side, end in (("above", small), ("below", large)) if variable in end.free}
    return len(sides) == 2


def _is_presumed(condition: Term) -> bool:
    """Of known sets and functions it is a matter of fact, and presuming it could make a claim vacuous."""
    if condition.op not in PRESUMED:
        return False
    subject = condition.args[0]
    if subject.op == "range":
        return False
    has_families = any(arity for part in condition.args for _, arity in part.free)
    return any(map(_is_unknown, condition.args)) or (has_families and _is_bounded(subject))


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
