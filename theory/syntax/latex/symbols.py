"""How names and numbers are written: Greek letters, subscripts, decimals."""

import re
from decimal import Decimal
from fractions import Fraction

_GREEK = (
    "alpha beta gamma delta zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
_LETTERS = {
    **{name: "\\" + name for name in _GREEK.split()},
    **dict.fromkeys(["epsilon", "varepsilon", "eps"], r"\varepsilon"),
    **dict.fromkeys(["phi", "varphi"], r"\varphi"),
    "l": r"\ell",
}
_DECORATIONS = {
    **{name: name for name in ("hat", "bar", "tilde", "check", "dot", "ddot", "breve", "vec")},
    **{name: f"math{name}" for name in ("cal", "frak", "sf", "tt", "bf", "bb")},
    "under": "underline",
    "bm": "boldsymbol",
}
_MARKS = {"star": "*", "plus": "+", "minus": "-", "dagger": r"\dagger", "perp": r"\perp"}


def _word(word: str) -> str:
    if word in _LETTERS:
        return _LETTERS[word]
    plain = re.sub(r"[^A-Za-z0-9]", "?", word)
    return plain if len(plain) == 1 or plain.isdigit() else rf"\mathrm{{{plain}}}"


def split_name(name: str) -> tuple[str, list[str]]:
    """A name's letter and its subscripts: `L_phi`, `G1`, `W_hat` and `p_prime` all read as expected."""
    first, *rest = [word for word in name.replace("'", "_prime").split("_") if word] or ["?"]
    numbered = re.fullmatch(r"([A-Za-z]+)(\d+)", first)
    if numbered:
        first, rest = numbered[1], [numbered[2], *rest]
    letter, subscripts, above = _word(first), [], ""
    for word in rest:
        if word in _DECORATIONS:
            letter = rf"\{_DECORATIONS[word]}{{{letter}}}"
        elif word in _MARKS or word == "prime":
            above += _MARKS.get(word, "'")
        else:
            subscripts.append(_word(word))
    marks = above.replace("'", r"\prime ")
    return letter + (f"^{{{marks}}}" if above.strip("'") else above), subscripts


def decimal_latex(value: Fraction) -> str | None:
    """A nonnegative number in digits, or None if it reads better as a fraction."""
    places = value.denominator.bit_length()
    if 1 < value.denominator < 10 or 10**places % value.denominator or value.denominator in (16, 32, 64):
        return None
    # `str` refuses long integers; `Decimal` does not.
    digits = format(Decimal(int(value * 10**places)), "f")
    significant = digits.rstrip("0") or "0"
    exponent = len(digits) - len(significant) - places if value else 0
    magnitude = exponent + len(significant) - 1
    if exponent < 6 and magnitude > -5:
        return format(Decimal(f"{significant}e{exponent}"), "f")
    mantissa = f"{significant[0]}.{significant[1:]}".rstrip(".")
    return ("" if mantissa == "1" else rf"{mantissa} \cdot ") + f"10^{{{magnitude}}}"
