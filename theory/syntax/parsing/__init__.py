"""From text to a syntax tree, with no knowledge of what its letters mean.

    pieces ──▶ tokens ──▶ brackets ──▶ grammar ──▶ tree

Every command and character is consumed by a rule that `spellings.py` lists, or the formula has an `error`.
"""

from specbound.theory.syntax.parsing.formula import Formula, Head, Parsed, Side, Sign, parse, parse_typed

__all__ = ["Formula", "Head", "Parsed", "Side", "Sign", "parse", "parse_typed"]
