"""What the grammar cannot see: which bars pair up, and which `d` ends an integral."""

from collections.abc import Iterator
from itertools import takewhile

from lark import Token

from specbound.theory.syntax.reading.symbols import ADVICE
from specbound.theory.syntax.source import MAX_NESTING, Source

_OPENING, _CLOSING = ("OPEN", "BEGIN"), ("CLOSE", "END")
_ENDS_OPERAND = ("NUMBER", "NAME", "MARK", "SYMBOL", *_CLOSING)
_STARTS_OPERAND = ("NUMBER", "NAME", "PREFIX", "CALL", "BIG", "FRACTION", "ROOT", "INTEGRAL", *_OPENING)
_SEPARATORS = ("RELATION", "COMMA", "IN")


def paired(tokens: list[Token], source: Source) -> list[Token]:
    """The tokens as the grammar takes them: no spaces, no final punctuation and no bare bars."""
    while tokens and tokens[-1].type in ("PERIOD", "COMMA", "THIN", "WIDE"):
        tokens = tokens[:-1]
    visible: list[Token] = []
    after_space = set()
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.type not in ("THIN", "WIDE"):
            if previous is not None and previous.type in ("THIN", "WIDE"):
                after_space.add(id(token))
            visible.append(token)
    _refuse_gaps(tokens, source)
    _refuse_unbalanced(visible, source)
    _pair_bars(visible, source)
    for start in reversed(range(len(visible))):
        if visible[start].type == "INTEGRAL":
            _mark_differential(visible, start, after_space, source)
    return visible


def _refuse_gaps(tokens: list[Token], source: Source) -> None:
    previous, is_gap = "", False
    for token in tokens:
        if token.type in ("THIN", "WIDE"):
            is_gap |= token.type == "WIDE"
            continue
        if is_gap and previous in (*_ENDS_OPERAND, "BAR") and token.type in (*_STARTS_OPERAND, "BAR"):
            cause = r"one formula seems to end before this; write \cdot if it is a factor"
            raise source.error(cause, token.start_pos)
        previous, is_gap = token.type, False


def _refuse_unbalanced(tokens: list[Token], source: Source) -> None:
    opened = []
    for token in tokens:
        if token.type in _OPENING:
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise source.too_deep(token.start_pos)
        elif token.type == "END" and opened[-1].type == "OPEN":
            break
        elif token.type in _CLOSING:
            if not opened or token.type == "CLOSE" and opened[-1].type == "BEGIN":
                raise source.error("this bracket closes nothing", token.start_pos)
            opened.pop()
    if opened:
        raise source.error("this bracket is never closed", opened[-1].start_pos)


def _kind(tokens: list[Token], index: int) -> str:
    return tokens[index].type if 0 <= index < len(tokens) else ""


def _rest_of_side(tokens: list[Token], start: int) -> Iterator[int]:
    """The indices after `start` within the same brackets and on the same side of every relation."""
    level = 0
    for index in range(start + 1, len(tokens)):
        kind = tokens[index].type
        level -= kind in _CLOSING
        if level < 0 or level == 0 and kind in _SEPARATORS:
            return
        if level == 0:
            yield index
        level += kind in _OPENING


def _pair_bars(tokens: list[Token], source: Source) -> None:
    stack: list[tuple[int, bool]] = []
    for index, token in enumerate(tokens):
        if token.type in _OPENING:
            stack.append((index, False))
        elif token.type in _CLOSING:
            del stack[-1:]
        elif token.type == "BAR" and not (
            stack and stack[-1][1] and _kind(tokens, index - 1) in _ENDS_OPERAND
        ):
            token.type = "OPEN"
            stack.append((index, True))
        elif token.type == "BAR":
            following = next((i for i in _rest_of_side(tokens, index) if tokens[i].type == "BAR"), 0)
            if _kind(tokens, index + 1) in _STARTS_OPERAND and _kind(tokens, following - 1) in _ENDS_OPERAND:
                advice = r"write \lvert and \rvert, or abs(...)"
                raise source.ambiguous("a closing bar", "an opening one", token.start_pos, advice)
            token.type = "CLOSE"
            opening = stack.pop()[0]
            inner = list(_rest_of_side(tokens, opening))
            if tokens[opening + 1] == "|" and inner == [opening + 1, index - 1]:
                raise source.error(ADVICE[r"\|"], tokens[opening].start_pos)


def _mark_differential(tokens: list[Token], start: int, after_space: set[int], source: Source) -> None:
    """Turn the `d` that ends the integral at `start` into a DIFFERENTIAL; `d` may also be a variable."""

    def is_differential(index: int) -> bool:
        is_d = tokens[index] == "d" and tokens[index].type in ("NAME", "DIFFERENTIAL")
        return is_d and _kind(tokens, index + 1) == "NAME" and _kind(tokens, index + 2) != "SCRIPT"

    side, depth = [], 0
    for index in _rest_of_side(tokens, start):
        # What belongs to a later integral, whose differential is already marked, is passed over.
        depth += tokens[index].type == "INTEGRAL"
        if not depth:
            side.append(index)
        depth -= bool(depth) and tokens[index].type == "DIFFERENTIAL"
    first_term = list(takewhile(lambda index: tokens[index].type != "SIGN", side))
    for index in [] if any(map(is_differential, first_term)) else first_term:
        is_short_fraction = tokens[index].type == "FRACTION" and _kind(tokens, index + 4) == "END"
        if is_short_fraction and is_differential(index + 2):
            return _move_out_of_fraction(tokens, index)
    found = [index for index in side if is_differential(index)]
    explicit = [index for index in found if tokens[index].type == "DIFFERENTIAL"]
    spaced = [index for index in found if id(tokens[index]) in after_space]
    found = explicit[:1] or spaced or found
    found = [index for index in found if index - 2 not in found]
    if len(found) != 1:
        cause = r"cannot tell where this integral ends; write its differential as \mathrm{d}x"
        raise source.error(cause, tokens[start].start_pos)
    tokens[found[0]].type = "DIFFERENTIAL"


def _move_out_of_fraction(tokens: list[Token], fraction: int) -> None:
    """`\\frac{dx}{x}` becomes `\\frac{1}{x} dx`."""
    end = next(index for index in _rest_of_side(tokens, fraction + 4) if tokens[index].type == "END")
    differential = tokens[fraction + 2 : fraction + 4]
    differential[0].type = "DIFFERENTIAL"
    tokens[end + 1 : end + 1] = differential
    tokens[fraction + 2 : fraction + 4] = [Token("NUMBER", "1", differential[0].start_pos)]
