"""Which brackets and bars pair up. A pair becomes one BRACKETS token that holds what is between them."""

from collections.abc import Sequence

from specbound.theory.syntax.parsing.spellings import SPACES
from specbound.theory.syntax.parsing.tokens import Token
from specbound.theory.syntax.source import MAX_NESTING, ReadError, Source

_PAIRS = ("()", "[]", "{}", "||", "‖‖", "⌈⌉", "⌊⌋", "⟨⟩", "(]", "[)")
ENDS_OPERAND = (
    "NUMBER",
    "NAME",
    "MARK",
    "SPECIAL",
    "SCRIPT",
    "BRACKETS",
    "GROUP",
    "PARTS",
    "FACTORIAL",
    "CASES",
    "ARRAY",
)
STARTS_OPERAND = (
    "NUMBER",
    "NAME",
    "SPECIAL",
    "OPERATOR",
    "INTEGRAL",
    "BRACKETS",
    "GROUP",
    "PARTS",
    "CASES",
    "ARRAY",
)


def without_spaces(tokens: Sequence[Token]) -> list[Token]:
    """Each space is recorded on the token after it."""
    result, width = [], 0
    for token in tokens:
        if token.kind == "SPACE":
            width += SPACES[token.text]
        elif token.kind != "NEWLINE":
            result.append(token._replace(space=width) if width else token)
            width = 0
    return result


def paired(tokens: Sequence[Token], source: Source) -> list[Token]:
    """Left and right bars print alike, and authors mix them up.

    If they do not pair, they count as plain bars.
    """
    try:
        return _paired(tokens, source)
    except ReadError as error:
        is_sided = [
            token.kind in ("OPEN", "CLOSE") and token.text in ("|", "‖") and token.note != "stretched"
            for token in tokens
        ]
        if not any(is_sided):
            raise
        try:
            return _paired(
                [
                    token._replace(kind="BAR") if sided else token
                    for token, sided in zip(tokens, is_sided, strict=True)
                ],
                source,
            )
        except ReadError:
            raise error from None


def _paired(tokens: Sequence[Token], source: Source) -> list[Token]:
    levels: list[list[Token]] = [[]]
    for token in without_spaces(tokens):
        if token.error:
            raise token.error
        if token.kind == "OPEN":
            if len(levels) > MAX_NESTING:
                raise source.too_deep(token.start)
            levels.append([token])
        elif token.kind != "CLOSE":
            levels[-1].append(token)
        elif len(levels) == 1:
            raise source.error("this bracket closes nothing", token.start, "unbalanced brackets")
        else:
            opening, *inside = levels.pop()
            if opening.text + token.text not in _PAIRS:
                raise mismatch(source, token.start)
            inside = _with_bars_paired(inside, source, may_condition=opening.text in "([{")
            levels[-1].append(_enclosed(opening, inside, token))
    if len(levels) > 1:
        raise source.error("this bracket is never closed", levels[-1][0].start, "unbalanced brackets")
    return _with_bars_paired(levels[0], source, may_condition=False)


def mismatch(source: Source, position: int) -> ReadError:
    return source.error("this bracket does not match the one it closes", position, "unbalanced brackets")


def _enclosed(opening: Token, inside: list[Token], closing: Token) -> Token:
    text = opening.text + closing.text
    if text == "||" and len(inside) == 1 and inside[0][:2] == ("BRACKETS", "||"):
        # Nobody takes an absolute value twice: `||x||` is a norm.
        text, inside = "‖‖", list(inside[0].groups[0])
    return Token("BRACKETS", text, opening.start, closing.end, (inside,), space=opening.space)


def _with_bars_paired(tokens: list[Token], source: Source, may_condition: bool) -> list[Token]:
    """In brackets, one bar that has no partner may separate a condition, as in `E[|X| | Y]`."""
    bars = [place for place, token in enumerate(tokens) if token.kind == "BAR"]
    if not bars:
        return tokens
    if may_condition and len(bars) < MAX_NESTING:
        is_double = len(bars) == 2 and bars[0] + 1 == bars[1] and 0 < bars[0] and bars[1] < len(tokens) - 1
        if is_double and tokens[bars[0]].text == tokens[bars[1]].text == "|":
            return [
                *tokens[: bars[0]],
                tokens[bars[0]]._replace(kind="MID", text="‖"),
                *tokens[bars[1] + 1 :],
            ]
        readings = [reading for bar in bars if len(bars) % 2 and (reading := _split_at(bar, tokens, source))]
        if len(readings) == 1:
            return readings[0]
    return _bars_from_the_left(tokens, source)


def _split_at(bar: int, tokens: list[Token], source: Source) -> list[Token] | None:
    try:
        before, after = (
            _bars_from_the_left(tokens[:bar], source),
            _bars_from_the_left(tokens[bar + 1 :], source),
        )
    except ReadError:
        return None
    if (
        before
        and after
        and before[-1].kind in ENDS_OPERAND
        and after[0].kind in (*STARTS_OPERAND, "QUANTIFIER")
    ):
        return [*before, tokens[bar]._replace(kind="MID"), *after]
    return None


def _bars_from_the_left(tokens: Sequence[Token], source: Source) -> list[Token]:
    """A bar closes where an operand has just ended, and opens anywhere else."""
    levels: list[list[Token]] = [[]]
    for place, token in enumerate(tokens):
        level = levels[-1]
        may_close = len(levels) > 1 and level[0].text == token.text and len(level) > 1
        is_placeholder = may_close and level[1:] == [level[-1]] and level[-1].text == "cdot"
        if token.kind != "BAR":
            level.append(token)
        elif may_close and (level[-1].kind in ENDS_OPERAND or is_placeholder):
            is_coefficient = [inner.kind for inner in level[1:]] == ["NUMBER"] and _starts_operand(
                tokens, place + 1
            )
            if is_coefficient and any(later.kind == "BAR" for later in tokens[place + 1 :]):
                advice = r"write \lvert and \rvert, or abs(...)"
                raise source.ambiguous("a closing bar", "an opening one", token.start, advice)
            opening, *inside = levels.pop()
            levels[-1].append(_enclosed(opening, inside, token))
        elif len(levels) > MAX_NESTING:
            raise source.too_deep(token.start)
        else:
            levels.append([token])
    if len(levels) > 1:
        raise source.error("this bar is never closed", levels[-1][0].start, "unbalanced brackets")
    return levels[0]


def _starts_operand(tokens: Sequence[Token], place: int) -> bool:
    return place < len(tokens) and tokens[place].kind in STARTS_OPERAND
