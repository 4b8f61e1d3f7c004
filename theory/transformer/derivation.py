"""The derivation of the bounds: every step, each after the steps that it uses.

To add a theorem, write a module with a tuple `STEPS` and list it here.
"""

from functools import cache
from importlib import import_module

from specbound.theory.library.brackets import step_in_brackets
from specbound.theory.logic.statement import Quantity, Step

_MODULES = (
    "covering.classical",
    "covering.threshold",
    "covering.theorem",
    "covering.entropy_directions",
    "generalization.network_facts",
    "generalization.layers",
    "generalization.propagation",
    "generalization.network_cover",
    "generalization.entropy_bounds",
    "generalization.closed_forms",
    "generalization.rademacher",
    "generalization.theorem",
    "generalization.leading_factor",
    "generalization.best_index",
    "generalization.post_hoc",
    "regimes.conversions",
    "regimes.orders",
    "regimes.claims",
    "regimes.gap",
    "regimes.theorems",
    "sharp",
)


@cache
def steps() -> tuple[Step, ...]:
    return tuple(step for name in _MODULES for step in import_module(f"{__package__}.{name}").STEPS)


@cache
def steps_in_brackets() -> tuple[Step, ...]:
    """The steps as users see them."""
    return tuple(map(step_in_brackets, steps()))


def quantities() -> dict[str, Quantity]:
    """The quantities that the steps define, by name."""
    return {quantity.name: quantity for step in steps() for quantity in step.quantities}
