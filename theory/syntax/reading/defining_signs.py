"""The many ways of writing "is defined as", found also in mathematics that cannot be read."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate

from specbound.theory.syntax.reading.layout import visible
from specbound.theory.syntax.reading.tex import Piece, spelled, without_unicode

DEFINING = (":=", r"\coloneqq", r"\coloneq", r"\triangleq")
_LONGEST_NAME = 24
_COLON = r"(?:\\mathrel|\\mathop|\{){0,4}(?::|\\vcentcolon|\\colon)\}*"
_MARK = r"(?:\\text[a-z]*?|\\mathrm|\\rm|\\mbox|\\tiny|\{)*(?:def\.?|\\triangle|\\Delta)\}*"
_SIGN = re.compile(
    rf"(?P<marked>\\(?:overset|stackrel){_MARK}\{{?=)|\\coloneqq?|\\triangleq|\\doteq|{_COLON}="
    rf"|(?P<reversed>\\eqq?colon|={_COLON})"
)


def is_defining_mark(above: Iterable[Piece]) -> bool:
    return bool(re.fullmatch(_MARK, spelled(visible(above))))


def possibly_defined(body: Iterable[Piece], with_marked: bool = True) -> Iterator[list[list[Piece]]]:
    """For each sign of definition, what may be the name beside it, the longest first."""
    row = visible(without_unicode(body))
    offsets = [0, *accumulate(len(piece.text) for piece in row)]
    for sign in _SIGN.finditer(spelled(row)):
        first, last = (bisect_left(offsets, offset) for offset in sign.span())
        # Under a brace, `_{:= A}` names what stands above.
        if sign["reversed"] or spelled(row[max(first - 1, 0) : first + 1]) in ("_{", "^{", "{" + sign[0]):
            yield [row[last:end] for end in range(min(last + _LONGEST_NAME, len(row)), last, -1)]
        elif with_marked or not sign["marked"]:
            yield [row[start:first] for start in range(max(first - _LONGEST_NAME, 0), first)]
