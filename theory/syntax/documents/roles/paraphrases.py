"""Wordings that mean the same as one which the frames know, and are put into that one first."""

import re

_PROPERTY = r"(?:(?:strictly|strongly|both|continuously) )?(?:§\d+ - |convex|concave|differentiable)"
_LIPSCHITZ_GRADIENT = r"(?:an? )?(§\d+) (?:- )?lipschitz(?: continuous)? gradients?\b"
# As in "a procedure that tests x ≤ 1", where the formula is not what we have.
_NO_CLAUSE = r"(?! [^§]* (?:that|which) (?<!such that ))"
_PARAPHRASES = [
    (re.compile(words), plain)
    for words, plain in [
        # These words bound something, and deny nothing.
        (r"\bdo(?:es)? not exceed\b", "is at most"),
        (rf"\b(suppose|assume)( that)? we (?:have|are given)(?! \w+(?:ed|wn|en)\b){_NO_CLAUSE}\b", r"\1\2"),
        (r"(§\d+) (?:- )?gradient (?:- )?lipschitz\b", r"\1 - smooth"),
        (rf"\bto have {_LIPSCHITZ_GRADIENT}", r"to be \1 - smooth"),
        (rf"(?<=\d )(?:has|have|with) {_LIPSCHITZ_GRADIENT}", r"is \1 - smooth"),
        (
            rf"\b(convex|concave|differentiable|function) (?:with|and has) {_LIPSCHITZ_GRADIENT}",
            r"\1 and \2 - smooth",
        ),
        (rf"(?<=\d )(?:that|which) (is|are) (?={_PROPERTY})", r"\1 "),
    ]
]


def paraphrased(text: str) -> str:
    for words, plain in _PARAPHRASES:
        text = words.sub(plain, text)
    return text
