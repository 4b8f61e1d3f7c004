"""A user's words, such as a regime's name, as LaTeX that compiles with no package."""

import unicodedata

from specbound._text import printable
from specbound.theory.syntax.latex.prose import escape

_ACCENTS = {
    **{"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u"},
    **{"\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c"},
}
# The Greek alphabet in Unicode's order. A letter that looks like a Latin one has no command.
_LOWER_GREEK = (
    r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho "
    r"\varsigma \sigma \tau \upsilon \varphi \chi \psi \omega"
)
_UPPER_GREEK = (
    r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega"
)
_MATHEMATICS = {
    **{chr(ord("α") + place): tex for place, tex in enumerate(_LOWER_GREEK.split())},
    **{chr(ord("Α") + place): tex for place, tex in enumerate(_UPPER_GREEK.split())},
    **{
        "ℓ": r"\ell",
        "≤": r"\le",
        "≥": r"\ge",
        "≈": r"\approx",
        "∞": r"\infty",
        "×": r"\times",
        "√": r"\surd",
    },
    **{"−": "-", "·": r"\cdot", "→": r"\to", "±": r"\pm"},
    **{digit: f"{{}}^{value}" for value, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{digit: f"{{}}_{value}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_TEXT = {
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ł": r"\l{}", "Ł": r"\L{}"},
    **{"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''"},
}


def users_text(text: str) -> str:
    """A character that the standard fonts lack is written as its code point, so that nothing is lost."""
    return "".join(map(_character, unicodedata.normalize("NFC", printable(text))))


def _character(character: str) -> str:
    if character.isascii():
        return escape(character)
    if character in _MATHEMATICS:
        return f"${_MATHEMATICS[character]}$"
    if character in _TEXT:
        return _TEXT[character]
    plain = unicodedata.normalize("NFKD", character)
    if len(plain) == 2 and plain[0].isascii() and plain[1] in _ACCENTS:
        return f"\\{_ACCENTS[plain[1]]}{{{escape(plain[0])}}}"
    if plain != character and all(each.isascii() or each in _MATHEMATICS for each in plain):
        return "".join(map(_character, plain))
    return f"(U+{ord(character):04X})"
