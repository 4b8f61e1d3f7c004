"""The text being read: the limits on it, and errors that point into it."""

import re
from dataclasses import dataclass
from fractions import Fraction

from specbound import InputError

MAX_LENGTH = 20_000
MAX_NESTING = 50
MAX_DEPTH = 150
MAX_DIGITS = 1_000
MAX_EXPONENT = 2_000
# Stands for a reading that cannot be shown, because its own parts are in doubt.
UNSHOWN = "<unshown>"
_CONTEXT = 36


class ReadError(InputError):
    """Text that cannot be read. `position` is the offset of the fault in it.

    `cause` is a sentence, and `kind` a few words by which refusals can be grouped.
    """

    def __init__(self, cause: str, text: str, position: int, kind: str = "syntax") -> None:
        self.cause, self.text, self.position, self.kind = cause, text, min(position, len(text)), kind
        super().__init__(cause, text, position, kind)

    def __str__(self) -> str:
        lines_before = self.text[: self.position].split("\n")
        before, after = lines_before[-1], self.text[self.position :].partition("\n")[0]
        line = f"line {len(lines_before)}, " if "\n" in self.text.strip() else ""
        place = f"{line}column {len(before) + 1}"
        before = before if len(before) <= _CONTEXT else "..." + before[-_CONTEXT:]
        after = after if len(after) <= _CONTEXT else after[:_CONTEXT] + "..."
        excerpt = "".join(char if char.isprintable() else " " for char in before + after)
        return f"{self.cause} ({place})\n  {excerpt}\n  {' ' * len(before)}^"


@dataclass(frozen=True)
class Source:
    text: str

    def error(self, cause: str, position: int | None, kind: str = "syntax") -> ReadError:
        return ReadError(cause, self.text, len(self.text) if position is None else position, kind)

    def unsupported(self, what: str, position: int | None, advice: str = "") -> ReadError:
        return self.error(f"unsupported notation: {what}" + (advice and f"; {advice}"), position, what)

    def ambiguous(self, first: str, second: str, position: int | None, advice: str = "") -> ReadError:
        advice = advice or "write the one that you mean"
        readings = "in two ways" if UNSHOWN in first + second else f"as {first} or as {second}"
        cause = f"ambiguous: this can be read {readings}; {advice}"
        return self.error(cause, position, "ambiguous")

    def may_be_logical(self, position: int | None) -> ReadError:
        """For the wedge in `x <= 1 ∧ y <= 1`."""
        advice = "put brackets around it, or state each condition by itself"
        return self.ambiguous(
            "a min or max in a chain", '"and" or "or" between two conditions', position, advice
        )

    def too_deep(self, position: int | None) -> ReadError:
        limits = f"{MAX_NESTING} for brackets and {MAX_DEPTH} for operations"
        return self.error(f"the formula is nested too deeply; the limits are {limits}", position, "too large")

    def number(self, literal: str, position: int | None) -> Fraction:
        """The exact value of a decimal literal, whose size is checked before it is computed."""
        digits, _, exponent = literal.lower().partition("e")
        if len(digits) > MAX_DIGITS:
            raise self.error(f"a number may have at most {MAX_DIGITS:,} digits", position)
        if re.fullmatch("0[0-9][0-9]", digits):
            raise self.error("write a number without separators between its thousands", position)
        if len(exponent) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_EXPONENT:
            cause = f"the exponent of a number may be at most {MAX_EXPONENT:,}; write it as a power, 10^n"
            raise self.error(cause, position)
        return Fraction(literal)
