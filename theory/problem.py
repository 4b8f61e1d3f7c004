"""A claim with its assumptions: the unit that is proved, refuted and certified."""

from dataclasses import dataclass

from specbound.theory.terms import Term


@dataclass(frozen=True)
class Problem:
    """`claim` holds wherever every assumption is defined and true.

    An assumption is a formula, never a chain. `constants` names the variables on which the
    constant of a `<~` may depend.
    """

    claim: Term
    assume: tuple[Term, ...] = ()
    constants: tuple[str, ...] = ()
