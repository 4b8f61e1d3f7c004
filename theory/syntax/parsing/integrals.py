"""Which `d` ends an integral; it may also be a variable. The whole integral becomes one token."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from specbound.theory.syntax.parsing.brackets import without_spaces
from specbound.theory.syntax.parsing.tokens import Token, every
from specbound.theory.syntax.source import MAX_NESTING, ReadError, Source


def with_integrals(side: Sequence[Token], source: Source) -> list[Token]:
    """Each integral is an INTEGRATED token: its text is the variable, and its groups the scripts and the
    body.
    """
    tokens = list(side)
    starts = [place for place, token in enumerate(tokens) if token.kind == "INTEGRAL"]
    if len(starts) > MAX_NESTING:
        raise source.too_deep(tokens[starts[0]].start)
    for start in reversed(starts):
        try:
            tokens[start:] = _integrated(tokens[start], tokens[start + 1 :], source)
        except ReadError as error:
            # If it surely ends with its first term, it is an operator that has no reading, and says why.
            later_terms = dropwhile(lambda token: token.kind != "SIGN", tokens[start:])
            if any(token.kind == "NAME" and token.text in ("d", "d_rm") for token in later_terms):
                raise
            tokens[start] = tokens[start]._replace(kind="OPERATOR", note=error.cause)
    return tokens


def _integrated(sign: Token, following: list[Token], source: Source) -> list[Token]:
    scripts = list(takewhile(lambda token: token.kind == "SCRIPT", following))
    rest = _with_differential_last(following[len(scripts) :])
    end = _differential(rest, sign, source)
    body, variable, after = rest[:end], rest[end + 1], rest[end + 2 :]
    _refuse_continuation(variable, after, source)
    if len(scripts) != 2 or variable.text in ("e", "pi"):
        raise source.error(
            "an integral needs both limits and a variable", sign.start, "an integral without limits"
        )
    return [
        Token("INTEGRATED", variable.text, sign.start, variable.end, (scripts, body), space=sign.space),
        *after,
    ]


def _is_differential(tokens: Sequence[Token], place: int) -> bool:
    kinds = [token.kind for token in tokens[place : place + 3]]
    return tokens[place].text in ("d", "d_rm") and kinds[:2] == ["NAME", "NAME"] and kinds[2:] != ["SCRIPT"]


def _with_differential_last(tokens: list[Token]) -> list[Token]:
    """`\\frac{dx}{x}` becomes `\\frac{1}{x} dx`."""
    first_term = list(takewhile(lambda token: token.kind != "SIGN", tokens))
    if any(_is_differential(tokens, place) for place in range(len(first_term))):
        return tokens
    for place, token in enumerate(first_term):
        top = without_spaces(token.groups[0]) if token[:2] == ("PARTS", "fraction") else []
        if len(top) == 2 and _is_differential(top, 0):
            fraction = token._replace(
                groups=([Token("NUMBER", "1", token.start, token.start)], token.groups[1])
            )
            return [*tokens[:place], fraction, top[0]._replace(text="d_rm"), top[1], *tokens[place + 1 :]]
    return tokens


def _differential(tokens: list[Token], sign: Token, source: Source) -> int:
    found = [place for place in range(len(tokens)) if _is_differential(tokens, place)]
    upright = [place for place in found if tokens[place].text == "d_rm"]
    spaced = [place for place in found if tokens[place].space > 0]
    found = upright[:1] or spaced or found
    found = [place for place in found if place - 2 not in found]
    if len(found) != 1:
        cause = r"cannot tell where this integral ends; write its differential as \mathrm{d}x"
        raise source.error(cause, sign.start, "an integral without an end")
    return found[0]


def _refuse_continuation(variable: Token, after: Sequence[Token], source: Source) -> None:
    """`\\int dx\\, x^2` and `\\int t\\, dF(t)` go on after what looks like their end."""
    factors = list(takewhile(lambda token: token.kind not in ("SIGN", "JOINT", "INTEGRATED"), after))
    if factors and (
        factors[0].kind == "BRACKETS" or any(token[:2] == variable[:2] for token in every(factors))
    ):
        advice = r"end the integral with its differential, or write \cdot"
        raise source.ambiguous("a part of the integral", "a factor after it", factors[0].start, advice)
