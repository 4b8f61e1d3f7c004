"""What a piece is to the layout of a row: a gap, a bracket, an operator or a relation."""

from collections.abc import Iterable, Iterator

from specbound.theory.syntax.reading import symbols
from specbound.theory.syntax.reading.tex import Piece

GAPS = ("&", r"\quad", r"\qquad")
SPACES = (" ", *symbols.THIN_SPACES, *GAPS)
OPERATORS = ("SIGN", "FACTOR", "LATTICE")
LOGIC = (r"\iff", r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\Leftarrow", r"\Leftrightarrow",
         r"\Longleftrightarrow", r"\impliedby")  # fmt: skip
INEXACT = (r"\approx", r"\asymp", r"\sim", r"\simeq", r"\ll", r"\gg", r"\propto", r"\to", *LOGIC)
# An = with "def" above it, which some write for a definition and others for a step that uses one.
MARKED_EQUALS = "def="


def kind(text: str) -> str:
    return "RELATION" if text in (*INEXACT, "=:", MARKED_EQUALS) else symbols.TERMINALS.get(text, ("", ""))[0]


def visible(sequence: Iterable[Piece]) -> list[Piece]:
    return [piece for piece in sequence if piece.text not in SPACES]


def nesting(text: str) -> int:
    return (kind(text) == "OPEN" or text == "{") - (kind(text) == "CLOSE" or text == "}")


def outside_brackets(sequence: Iterable[Piece]) -> Iterator[Piece]:
    level = 0
    for piece in sequence:
        change = nesting(piece.text)
        if level <= 0 and not change:
            yield piece
        level += change


def has_outer(sequence: Iterable[Piece], *kinds: str) -> bool:
    """Whether a piece of one of these kinds stands outside all brackets."""
    return any(kind(piece.text) in kinds for piece in outside_brackets(sequence))
