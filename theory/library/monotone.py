"""The claims that follow from the directions which a quantity declares."""

from specbound.theory.logic.statement import Claim, Quantity
from specbound.theory.logic.terms import node, var


def monotone_claim(quantity: Quantity, direction: str, name: str) -> Claim:
    """That the quantity is `increasing` or `decreasing` in one variable, on its whole domain."""
    # The definitions are written out: as hypotheses they would hold the variable still.
    conclusion = node(direction, quantity.expanded, var(name))
    return Claim(f"{quantity.name}-{direction}-{name}", conclusion, quantity.hypotheses)


def monotone_claims(*quantities: Quantity) -> tuple[Claim, ...]:
    return tuple(
        monotone_claim(quantity, direction, name)
        for quantity in quantities
        for direction, names in (("increasing", quantity.increasing), ("decreasing", quantity.decreasing))
        for name in names
    )
