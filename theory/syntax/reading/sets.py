"""Membership in the sets that hypotheses use: intervals, ranges of integers and number sets."""

from specbound.theory.logic.terms import Term, integer, node
from specbound.theory.syntax.source import Source

INFINITY, ELLIPSIS = Term("symbol", name="infinity"), Term("symbol", name="...")


def in_number_set(x: Term, name: str, source: Source, position: int | None) -> list[Term]:
    """`name` is N, Z or R, followed by nothing or by one of `+`, `>0`, `>=0` and `>=1`."""
    letter, bound = name[0], name[1:]
    if name in ("N", "Z+", "R+"):
        advice = "write the bound as a subscript, as in _{>0} or _{\\ge 0}"
        raise source.ambiguous("a set with 0", "one without", position, advice)
    if letter not in "NZR":
        raise source.error("expected a set", position)
    if letter == "R":
        return {"": [], ">0": [x > 0], ">=0": [x >= 0], ">=1": [x >= 1]}[bound]
    return [integer(x), *([x >= (0 if bound == ">=0" else 1)] if bound else [])]


def in_brackets(
    x: Term, brackets: tuple[str, str], inside: list[Term], source: Source, position: int | None
) -> list[Term]:
    """An interval, `[n]`, or `\\{1, \\dots, n\\}`."""
    opening, closing = brackets
    if brackets == ("[", "[") and len(inside) == 1:
        return [integer(x), node("le", 1, x), x <= inside[0]]
    if brackets == ("{", "{") and len(inside) in (3, 4) and inside[-2] is ELLIPSIS:
        first, second = inside[0], inside[-3]
        is_unit_step = second is first or second.op == "num" and second.value == first.value + 1
        if first.op == "num" and first.value.denominator == 1 and is_unit_step:
            return [integer(x), first <= x, x <= inside[-1]]
    if len(inside) != 2 or opening not in "([" or closing not in "([":
        raise source.error(r"expected an interval, [n] or \{1, \dots, n\}", position)
    low, high = inside
    above = [] if low is -INFINITY else [low <= x if opening == "[" else low < x]
    return above + ([] if high is INFINITY else [x <= high if closing == "[" else x < high])
