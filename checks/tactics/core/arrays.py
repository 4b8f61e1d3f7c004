"""numpy, loaded on first use. A claim that needs no samples is proved in less time than that takes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[np.float64]
else:

    class _LateNumpy:
        def __getattr__(self, name: str) -> Any:
            value = vars(self)[name] = getattr(import_module("numpy"), name)
            return value

    np, Array = _LateNumpy(), Any

__all__ = ["Array", "np"]
