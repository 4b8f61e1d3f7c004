"""What a certificate consists of. These are plain records: building one establishes nothing."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term


class Rejected(Exception):
    """The certificate does not establish its claim."""


class Malformed(Rejected):
    """The certificate is not well formed or passes a limit, so its argument was not judged."""


def demand(condition: bool, complaint: str, failure: type[Rejected] = Rejected) -> None:
    if not condition:
        raise failure(complaint)


@dataclass(frozen=True)
class Line:
    """`formula` follows by `rule`; `rules.py` says what each rule makes of the other fields.

    `facts` are positions in the list of the facts in scope: the problem's assumptions, then each
    earlier line. A block appends its premises and its own lines, and drops them when it ends.
    """

    rule: str
    formula: Term
    facts: tuple[int, ...] = ()
    terms: tuple[Term, ...] = ()
    name: str = ""
    products: tuple[tuple[Fraction, tuple[int, ...]], ...] = ()
    block: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Proof:
    """Lines that reach every goal of the problem. `constant` is the constant of a `<~`."""

    name: str
    problem: Problem
    lines: tuple[Line, ...]
    constant: Term | None = None


@dataclass(frozen=True)
class Citation:
    """A formula taken without proof. Its free symbols keep one meaning wherever it is used."""

    name: str
    formula: Term


@dataclass(frozen=True)
class Certificate:
    """A proof, after the citations and lemmas that it rests on, each listed before its first use."""

    support: tuple[Citation | Proof, ...]
    proof: Proof
