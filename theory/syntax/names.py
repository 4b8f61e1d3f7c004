"""Looking things up by a name that a user typed."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar

from specbound import InputError

Found = TypeVar("Found")


def look_up(name: str, known: Mapping[str, Found], what: str) -> Found:
    if name in known:
        return known[name]
    lowered = {each.lower(): each for each in known}
    guesses = get_close_matches(str(name).lower(), lowered, n=1)
    advice = f"; did you mean {lowered[guesses[0]]}?" if guesses else "."
    raise InputError(f"unknown {what} {str(name)[:40]!r}{advice} Choose from {', '.join(known)}")
