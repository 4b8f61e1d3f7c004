"""The derivation of the bounds: every step, each after the steps that it uses.

To add a theorem, write a module with a tuple `STEPS` and list it here.
"""

from functools import cache
from importlib import import_module

from specbound.theory.statement import Quantity, Step

_MODULES = (
    "classical",
    "threshold",
    "covering",
    "entropy_directions",
    "network_facts",
    "layers",
    "propagation",
    "network_cover",
    "entropy_bounds",
    "closed_forms",
    "rademacher",
    "generalization",
    "leading_factor",
    "best_index",
    "conversions",
    "orders",
    "regimes",
    "sharp",
)


@cache
def steps() -> tuple[Step, ...]:
    return tuple(step for name in _MODULES for step in import_module(f"{__name__}.{name}").STEPS)


def quantities() -> dict[str, Quantity]:
    """The quantities that the steps define, by name."""
    return {quantity.name: quantity for step in steps() for quantity in step.quantities}
