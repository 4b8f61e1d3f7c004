"""Machine-checked spectrum-adaptive generalization bounds for deep Transformers.

The public names are `InputError` and those in the `__all__` of `specbound.theory`,
`specbound.numerics` and `specbound.checks`. Every other module is private.
"""

from specbound._errors import InputError

__all__ = ["InputError"]
__version__ = "0.1.0"
