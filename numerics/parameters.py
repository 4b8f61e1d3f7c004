"""Named numeric parameters, read exactly and checked against their ranges."""

import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from typing import TypeAlias

from specbound import InputError

Number: TypeAlias = int | float | str | Fraction | Decimal

MAX_CHARACTERS = 1_000
MAX_EXPONENT = 10_000
_DECIMAL = re.compile(r"[+-]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE](?P<exponent>[+-]?\d+))?", re.ASCII)
_MAX_BITS = 4 * (MAX_CHARACTERS + MAX_EXPONENT)
_SPELLED_OUT = {"ε": "epsilon", "ϵ": "epsilon", "δ": "delta", "ρ": "rho", "φ": "phi"}


@dataclass(frozen=True)
class Parameter:
    """A name with its range: `above` and `below` are strict, `at_least` and `at_most` are not."""

    name: str
    meaning: str
    at_least: int | None = None
    above: int | None = None
    at_most: int | None = None
    below: int | None = None
    integer: bool = False
    default: Number | None = None

    @property
    def requirement(self) -> str:
        limits = {
            "at least": self.at_least,
            "above": self.above,
            "at most": self.at_most,
            "below": self.below,
        }
        bounds = " and ".join(f"{words} {limit:,}" for words, limit in limits.items() if limit is not None)
        return ", ".join(filter(None, ["an integer" if self.integer else "", bounds])) or "a number"

    def read(self, given: Number) -> Fraction:
        value = read_number(given, self.name)
        if (
            (self.integer and value.denominator != 1)
            or (self.at_least is not None and value < self.at_least)
            or (self.above is not None and value <= self.above)
            or (self.at_most is not None and value > self.at_most)
            or (self.below is not None and value >= self.below)
        ):
            raise InputError(f"{self.name} ({self.meaning}) must be {self.requirement}; got {quoted(given)}")
        return value


def quoted(given: object) -> str:
    """Input as it may appear in a message: short, and with control characters escaped."""
    try:
        text = str(given)
    except ValueError:  # Python refuses to print integers of thousands of digits.
        return "a very long number"
    return repr(text if len(text) <= 40 else text[:37] + "...")


def read_number(given: Number, name: str) -> Fraction:
    """The exact value of `3`, `0.05`, `1e-500` or `2/3`. A float means the decimal that it prints as."""
    if isinstance(given, numbers.Rational) and not isinstance(given, bool):
        value = Fraction(int(given.numerator), int(given.denominator))
        if max(value.numerator.bit_length(), value.denominator.bit_length()) > _MAX_BITS:
            raise InputError(f"{name} has a numerator or denominator of more than {_MAX_BITS:,} bits")
        return value
    text = str(given).strip().replace("\N{MINUS SIGN}", "-")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters")
    parts = []
    for part in text.split("/", 1):
        match = _DECIMAL.fullmatch(part.strip())
        if not match:
            raise InputError(
                f"{name} must be a finite number such as 3, 0.05, 1e-9 or 2/3; got {quoted(given)}"
            )
        if abs(int(match["exponent"] or 0)) > MAX_EXPONENT:
            raise InputError(f"{name} has an exponent beyond ±{MAX_EXPONENT:,}; got {quoted(given)}")
        parts.append(Fraction(Decimal(match[0])))
    if parts[1:] == [0]:
        raise InputError(f"{name} divides by zero; got {quoted(given)}")
    return parts[0] / parts[1] if parts[1:] else parts[0]


def suggest(name: str, known: Iterable[str]) -> list[str]:
    """The known names that a misspelt one may stand for."""

    def plain(text: str) -> str:
        return re.sub(r"[\W_]", "", "".join(_SPELLED_OUT.get(letter, letter) for letter in text)).lower()

    names, typed = list(known), plain(name)
    close = get_close_matches(typed, [plain(candidate) for candidate in names], n=1, cutoff=0.6)
    return [candidate for candidate in names if plain(candidate) in close]


def read_parameters(
    given: Mapping[str, Number], parameters: Sequence[Parameter], *, partial: bool = False
) -> dict[str, Fraction]:
    """The exact value of each parameter. With `partial`, one with no value and no default is left out."""
    known = {parameter.name: parameter for parameter in parameters}
    for name in given:
        if name not in known:
            guesses = " or ".join(suggest(name, known))
            advice = f"; did you mean {guesses}?" if guesses else "."
            raise InputError(f"unknown name {quoted(name)}{advice} The names are {', '.join(known)}")
    values, missing = {}, []
    for name, parameter in known.items():
        if name in given:
            values[name] = parameter.read(given[name])
        elif parameter.default is not None:
            values[name] = parameter.read(parameter.default)
        else:
            missing.append(f"{name} ({parameter.meaning})")
    if missing and not partial:
        raise InputError(f"missing {', '.join(missing)}")
    return values


def describe(parameters: Iterable[Parameter]) -> str:
    """One line for each parameter, for a command's help."""
    return "\n".join(
        f"  {item.name:<8} {item.meaning}; {item.requirement}"
        + ("" if item.default is None else f" [default: {item.default}]")
        for item in parameters
    )
