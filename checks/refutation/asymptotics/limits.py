"""What terms and formulas in one integer parameter do for all its large values."""

from __future__ import annotations

import time

from specbound.checks.refutation.asymptotics import constants, germs, summation
from specbound.checks.refutation.asymptotics.germs import Germ
from specbound.numerics.terms.rigorous import Undecided, Undefined, enclose
from specbound.numerics.terms.rigorous.formulas import SIGNS
from specbound.theory.logic.terms import BIG_OPERATORS, Term, alike, as_term, var

# No name that a user can write holds "#".
PARAMETER = var("#t")


class Limits:
    """Each germ that it returns also shows that the term is defined for all large values."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self._known: dict[Term, Germ] = {PARAMETER: germs.PARAMETER}

    def holds(self, formula: Term) -> bool:
        """True only if the formula is shown to hold for all large values."""
        try:
            if formula.op == "integer":
                return self.is_integer(formula.args[0])
            return formula.op in SIGNS and self.order(*formula.args) in SIGNS[formula.op]
        except (Undecided, Undefined):
            return False

    def outgrows(self, left: Term, right: Term) -> bool:
        """True only if for each c > 0, left > c*right is shown for all large values."""
        try:
            a, b = self.germ(left), self.germ(right)
            return a.sign() > 0 and (b.sign() <= 0 or germs.compare(a.size, b.size) > 0)
        except (Undecided, Undefined):
            return False

    def order(self, left: Term, right: Term) -> int:
        difference = self.germ(left) - self.germ(right)
        return 0 if alike(left, right) else difference.sign()

    def sign(self, term: Term) -> int:
        return self.germ(term).sign()

    def is_bounded(self, term: Term) -> bool:
        return germs.compare(self.germ(term).size, germs.constant(1).size) <= 0

    def unknown(self) -> Term:
        """A new symbol for a quantity in [0, 1], which may vary with the parameter."""
        symbol = var(f"#{len(self._known)}")
        self._known[symbol] = germs.constant(constants.atom(symbol))
        return symbol

    def is_integer(self, term: Term) -> bool:
        value = self.germ(term).rational
        if value is not None:
            return value.denominator == 1
        if term.op == "pow":
            return all(map(self.is_integer, term.args)) and self.sign(term.args[1]) >= 0
        if term.op in ("add", "sub", "mul", "neg", "abs", "min", "max"):
            return all(map(self.is_integer, term.args))
        return term is PARAMETER or term.op in ("floor", "ceil")

    def germ(self, term: Term) -> Germ:
        if term not in self._known:
            if time.monotonic() > self.deadline:
                raise Undecided
            self._known[term] = self._expand(term)
        return self._known[term]

    def _expand(self, term: Term) -> Germ:
        if term.op in BIG_OPERATORS:
            return self._big_operator(term)
        match term.op, [self.germ(argument) for argument in term.args]:
            case "num", _:
                return germs.constant(term.value)
            case "pi", _:
                return germs.constant(constants.atom(term))
            case "add", [a, b]:
                return a + b
            case "sub", [a, b]:
                return germs.constant(0) if alike(*term.args) else a - b
            case "mul", [a, b]:
                return a * b
            case "div", [a, b]:
                inverse = germs.power(b, germs.constant(-1))
                return germs.constant(1) if alike(*term.args) else a * inverse
            case "neg", [a]:
                return -a
            case "pow", [a, b]:
                return germs.power(a, b)
            case "sqrt", [a]:
                return germs.power(a, self.germ(as_term(1) / 2))
            case "log", [a]:
                return germs.log(a)
            case "exp", [a]:
                return germs.exp(a)
            case "abs", [a]:
                return -a if a.sign() < 0 else a
            case "min" | "max", [a, b]:
                return a if (self.order(*term.args) < 0) == (term.op == "min") else b
            case "floor", _:
                return self._floor(term.args[0])
            case "ceil", _:
                return -self._floor(-term.args[0])
        raise Undecided

    def _floor(self, term: Term) -> Germ:
        x = self.germ(term)
        if self.is_integer(term):
            return x
        try:
            large, middle, small = x.split()
            if not large.terms:
                whole = constants.floor(middle)
                # A limit that may be an integer is approached from one side.
                on_edge = constants.sign(middle + constants.rational(-whole)) == 0
                return germs.constant(whole - (on_edge and small.sign() < 0))
        except Undecided:
            pass
        return x - self.germ(self.unknown())

    def _big_operator(self, term: Term) -> Germ:
        try:
            return self.germ(summation.closed_form(term, self))
        except (Undecided, Undefined):
            if term.free:
                raise Undecided from None
        enclose(term, {}, 64, self.deadline)
        return germs.constant(constants.atom(term))
