"""Users' text, made safe to show."""

import unicodedata


def printable(text: str, keep: str = "") -> str:
    """The text on one line: control characters, invisible ones and undecodable bytes become escapes.

    Every kind of space stays, and so do the characters in `keep`.
    """
    escapes = {
        ord(letter): repr(letter)[1:-1]
        for letter in set(text)
        if not (letter.isprintable() or letter in keep or unicodedata.category(letter) == "Zs")
    }
    return text.translate(escapes) if escapes else text
