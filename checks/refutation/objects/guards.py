"""What the premises under a quantifier say about the range of its variable."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from specbound.numerics.terms.rigorous.formulas import limits_of, premises_of
from specbound.theory.logic.terms import Term, integer


class Guards(NamedTuple):
    """A premise fails unless the variable meets all these. No term here holds a variable bound further in."""

    is_integer: bool
    lows: list[Term]
    highs: list[Term]
    sets: list[Term]
    shape: tuple[Term, ...]


def conjuncts(formula: Term) -> Iterator[Term]:
    if formula.op in ("and", "chain"):
        for part in formula.args:
            yield from conjuncts(part)
    else:
        yield formula


@lru_cache(maxsize=4096)
def guards_of(binder: Term) -> Guards:
    """Of a `forall`, or of the `lambda` that describes a set."""
    variable = Term("sym", name=binder.name, sorts=binder.sorts)
    written, bound = premises_of(binder) if binder.op == "forall" else (list(binder.args), {binder.symbol})
    premises = [part for premise in written for part in conjuncts(premise)]
    about = [
        premise
        for premise in premises
        if variable in premise.args[:1] and all(other.free.isdisjoint(bound) for other in premise.args[1:])
    ]
    return Guards(
        integer(variable) in premises,
        list(limits_of(variable, premises, bound, upper=False)),
        list(limits_of(variable, premises, bound, upper=True)),
        [premise.args[1] for premise in about if premise.op == "member"],
        next((premise.args[1:] for premise in about if premise.op in ("in_space", "has_shape")), ()),
    )


def unquantified(formula: Term) -> tuple[list[Term], list[Term], Term]:
    """The quantifiers and the premises in front of a formula, and its conclusion."""
    binders, premises = [], []
    while formula.op in ("forall", "implies"):
        if formula.op == "forall":
            binders.append(formula)
        else:
            premises.append(formula.args[0])
        formula = formula.args[-1]
    return binders, premises, formula


def concluding(formula: Term, conclusion: Term) -> Term:
    """The formula with another conclusion."""
    if formula.op not in ("forall", "implies"):
        return conclusion
    return formula.with_args([*formula.args[:-1], concluding(formula.args[-1], conclusion)])
