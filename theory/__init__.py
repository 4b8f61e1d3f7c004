"""What is claimed: statements as sympy expressions, their regimes, and their LaTeX."""

from typing import TYPE_CHECKING

from specbound._lazy import lazy_exports

if TYPE_CHECKING:
    from specbound.theory.views.manuscripts.documents import typeset
    from specbound.theory.views.regime_table import RegimeBound, RegimeTable, custom_regime, regime_table
    from specbound.theory.views.symbolic import SymbolicQuantity, quantity
    from specbound.theory.views.symbolic_steps import SymbolicClaim, SymbolicStep, step
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "views.manuscripts.documents": ["typeset"],
            "views.regime_table": ["RegimeBound", "RegimeTable", "custom_regime", "regime_table"],
            "views.symbolic": ["SymbolicQuantity", "quantity"],
            "views.symbolic_steps": ["SymbolicClaim", "SymbolicStep", "step"],
        },
    )

__all__ = [
    "RegimeBound",
    "RegimeTable",
    "SymbolicClaim",
    "SymbolicQuantity",
    "SymbolicStep",
    "custom_regime",
    "quantity",
    "regime_table",
    "step",
    "typeset",
]
