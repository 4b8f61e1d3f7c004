"""From a syntax tree to a sorted term.

    tree ──▶ resolving ──▶ inference ──▶ building ──▶ term
             what each     the sorts     operators of
             symbol is,    of symbols    the signature
             and how far
             signs reach

An `Environment` holds what is known of a text's symbols. That of a claim refuses what has two readings.
That of a paper chooses as a reader would, and reports each `Guess`.
"""

from specbound.theory.syntax.meaning.environment import Environment
from specbound.theory.syntax.meaning.facts import Guess
from specbound.theory.syntax.meaning.readings import (
    ReadHypothesis,
    Reading,
    quantified,
    read_definition,
    read_hypothesis,
    read_relation,
    read_side,
)

__all__ = [
    "Environment",
    "Guess",
    "ReadHypothesis",
    "Reading",
    "quantified",
    "read_definition",
    "read_hypothesis",
    "read_relation",
    "read_side",
]
