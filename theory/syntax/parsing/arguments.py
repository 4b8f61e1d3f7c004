"""How far the argument of a command or a script reaches when it has no braces."""

import re

from specbound.theory.syntax.parsing import spellings
from specbound.theory.syntax.parsing.pieces import GROUP, Cursor, Piece, group

DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?|\.[0-9]+")
LETTERS = re.compile("[A-Za-z]+")
_NUMBER = re.compile(r"[0-9.]+([eE][-+]?[0-9]+)?")
_OPERAND = re.compile(r"[0-9.]+[eE][-+][0-9]+|[A-Za-z0-9_.]*[A-Za-z0-9_]")
_ONE_ARGUMENT = (r"\sqrt", *spellings.DECORATIONS, *spellings.UPRIGHT, *spellings.TEXT, r"\ensuremath")


def last_argument(cursor: Cursor) -> tuple[Piece, ...]:
    """An argument after which the formula goes on, so that it must be plain where it ends."""
    cursor.skip_spaces()
    digits = cursor.match(DECIMAL)
    piece = cursor.argument()
    if len(digits) > 1:
        raise cursor.source.ambiguous(f"{{{digits}}}", f"{{{digits[0]}}}{digits[1:]}", piece.start)
    if piece.text == "(":
        return (piece, *cursor.until("(", ")"), cursor.last)
    # In x^\frac12 and x_\mathrm{op}, the command brings its own arguments along.
    count = 2 if piece.text in spellings.TWO_PARTS else piece.text in _ONE_ARGUMENT
    return (*piece.content, *[group(cursor.argument().content, cursor.last) for _ in range(count)])


def script_argument(cursor: Cursor, mark: str, words: bool) -> tuple[Piece, ...]:
    cursor.skip_spaces()
    if cursor.peek() == GROUP:
        return cursor.take().inside
    if words or mark == "^" and cursor.peek() == "-" and cursor.peek(1).isalnum():
        return _loose_operand(cursor, mark, words)
    inside = last_argument(cursor)
    rest = cursor.match(LETTERS)
    if mark == "_" and inside[0].text.isalpha() and rest and cursor.peek(len(rest)) not in ("_", "^", "("):
        # `C_QK` is `C_Q` times `K` to TeX, and one name in the claim language.
        label = inside[0].text + rest
        if label.isupper() or len(label) > 2:
            raise cursor.source.ambiguous(f"_{{{label}}}", f"_{{{label[0]}}} {rest}", inside[0].start)
    return inside


def _loose_operand(cursor: Cursor, mark: str, words: bool) -> tuple[Piece, ...]:
    """What follows `^` as the claim language reads it: a sign, an atom, and any further power."""
    inside = []
    cursor.skip_spaces()
    if cursor.peek() in ("-", "+", "*"):
        inside.append(cursor.take())
        if inside[0].text == "*" or mark == "_":
            return tuple(inside)
    run = cursor.match(_OPERAND)
    if run and (words or len(run) == 1):
        if mark == "^" and run[0].isdigit() and not _NUMBER.fullmatch(run):
            raise cursor.source.ambiguous(f"^({run})", f"^{run[0]}*{run[1:]}", cursor.last.start)
        inside += cursor.take_many(len(run))
    elif run:
        raise cursor.source.error("put this exponent in braces", cursor.last.start)
    else:
        inside += last_argument(cursor)
    if (
        mark == "^"
        and words
        and run in (*spellings.OPERATOR_WORDS, *spellings.CALLED_WORDS)
        and cursor.peek() == "("
    ):
        inside += last_argument(cursor)
    while mark == "^" and words and cursor.peek() in ("^", "_", "'", "[") and inside[0].text != r"\top":
        inside.append(piece := cursor.take())
        if piece.text == "[":
            inside += [*cursor.until("[", "]"), cursor.last]
        elif piece.text != "'":
            inside.append(group(script_argument(cursor, piece.text, words), piece))
    return tuple(inside)
