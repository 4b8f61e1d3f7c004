"""Sentences that give standard notation another meaning."""

import re

from specbound.theory.syntax.documents.structure import Phrase

_BARS = r"(?:\\\||\\[lr]?Vert|\|\|)"
# The words, with the LaTeX that each concerns.
_REINTERPRETATIONS = [
    (re.compile(words), latex)
    for words, latex in [
        (r"\b(arbitrary|any|general|generic|some|dual|be an?|is an?|denotes? an?) norm\b", _BARS),
        (r"\bnormed\b|banach", _BARS),
        (r"\binner product (induced|weighted) by|\b(weighted|mahalanobis) inner product", r"\\langle"),
        (r"\blog\w*\b.*\bbase (2|two|10|§)|\bbase (- )?(2|two|10|§\d+) log", r"\\log(?!_)"),
        (r"\bbinary logarithm|\b(measured|expressed|are) in bits\b", r"\\log(?!_)"),
        (r"\bcomplex (- valued|numbers?|vectors?|matri\w+|scalars?)", r"."),
    ]
]
_A_PLAIN_NORM = re.compile(rf"{_BARS} ?\{{?\\cdot\}}? ?{_BARS}(?! ?_)")
_A_NORM_DEFINED = re.compile(rf"{_BARS} ?\\?[A-Za-z]+ ?{_BARS} ?(?::=|=|\\coloneqq)")
_DEFINING = re.compile(r"\b(write|define|denote)\b")
_SAYS_WHICH_NORM = re.compile(r"\b(all|our) norms (are|will be)\b")
_USUAL_NORM = re.compile(
    r"euclidean|spectral|operator|hilbert|inner product|(\\ell|\b[lL]|\||Vert)[_^]\{?2|\\sqrt|\^\{?1/2"
)
_CONSTANTS = {"e": r"(?<![\\A-Za-z])e(?![A-Za-z_(])", r"\pi": r"\\pi(?![A-Za-z_(])"}
_NAMED = re.compile(r"\b(?:let|where) §(\d+) (?:be|is|denotes?) (?!.*\b(euler|base|natural|circle))")


def reinterpreted(phrase: Phrase) -> list[str]:
    """Patterns of the LaTeX that no longer means what it usually does."""
    text, formulas = phrase.text, [math.latex for math in phrase.maths]
    found = [latex for words, latex in _REINTERPRETATIONS if words.search(text)]
    names_a_norm = (
        _SAYS_WHICH_NORM.search(text)
        or any(map(_A_PLAIN_NORM.fullmatch, formulas))
        or (_DEFINING.search(text) and any(map(_A_NORM_DEFINED.match, formulas)))
    )
    if names_a_norm and not _USUAL_NORM.search(" ".join([text, *formulas])):
        found.append(_BARS)
    named = (formulas[int(each[1])] for each in _NAMED.finditer(text))
    return found + [_CONSTANTS[name] for name in named if name in _CONSTANTS]
