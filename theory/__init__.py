"""What is claimed: statements as sympy expressions, their regimes, and their LaTeX."""

from typing import TYPE_CHECKING

from specbound._lazy import lazy_exports

if TYPE_CHECKING:
    from specbound.theory.latex.documents import typeset
    from specbound.theory.regimes.table import RegimeBound, RegimeTable, custom_regime, regime_table
    from specbound.theory.symbolic import SymbolicQuantity, quantity
    from specbound.theory.symbolic_steps import SymbolicClaim, SymbolicStep, step
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "latex.documents": ["typeset"],
            "regimes.table": ["RegimeBound", "RegimeTable", "custom_regime", "regime_table"],
            "symbolic": ["SymbolicQuantity", "quantity"],
            "symbolic_steps": ["SymbolicClaim", "SymbolicStep", "step"],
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
