"""`functools.cached_property` without its lock, which in Python 3.11 costs more than most of our values."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self._name = compute, compute.__name__

        def __get__(self, instance: Any, owner: type) -> Any:
            value = instance.__dict__[self._name] = self._compute(instance)
            return value


__all__ = ["cached_property"]
