"""A bound on the work that a certificate from elsewhere may cause.

A few kilobytes can describe a substitution or a product with billions of terms. So each operation
whose cost the file's length does not bound reports it here. Outside `at_most` nothing is counted.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_left: ContextVar[list[int] | None] = ContextVar("work left", default=None)


class TooMuchWork(Exception):
    """The allowance is used up."""


def spend(units: int) -> None:
    """A unit is roughly a microsecond, or 50 bytes."""
    if left := _left.get():
        left[0] -= units
        if left[0] < 0:
            raise TooMuchWork


@contextmanager
def at_most(units: int) -> Iterator[None]:
    before = _left.get()
    try:
        # Inside the `try`, or a time limit that struck here would leave the allowance in force for good.
        _left.set([units])
        yield
    finally:
        _left.set(before)
