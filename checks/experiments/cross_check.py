"""The result of a numerical or empirical check, which can fail but never proves."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class CrossCheck:
    id: str
    status: Literal["passed", "failed", "skipped"]
    detail: str
    steps: tuple[str, ...] = ()
    """The ids of the steps that it tests."""
