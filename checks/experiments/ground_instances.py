"""Instances of quantified formulas with no variable left for a number, for the search for a contradiction."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from specbound.checks.experiments.interpretation import Interpretation
from specbound.checks.tactics.core.facts import prefix
from specbound.checks.tactics.core.matching import match
from specbound.theory.logic.terms import Symbol, Term, as_term, implies, substitute, subterms

Values = Mapping[Symbol, Term]

_NUMBERS = tuple(as_term(Fraction(number)) for number in ("1", "2", "0", "1/2", "8", "-1", "100"))
_ARITHMETIC = Interpretation({})


def applications(formula: Term) -> list[Term]:
    """The subterms such as `rows[X]` that no binder of the formula reaches into."""
    return [
        term for term in subterms(formula) if term.op == "sym" and term.args and term.free <= formula.free
    ]


def _truth(formula: Term) -> bool | None:
    """Of a formula about literals alone. Floats only choose the instances, so their errors do no harm."""
    if not formula.free:
        with suppress(ArithmeticError, ValueError, LookupError):
            return bool(_ARITHMETIC.value(formula, {}))
    return None


@dataclass(frozen=True)
class Implication:
    """For all `variables`, the `premises` imply the `conclusion`. Some variables are `objects`."""

    name: str
    variables: tuple[Symbol, ...]
    premises: tuple[Term, ...]
    conclusion: Term
    objects: frozenset[Symbol]

    @staticmethod
    def of(name: str, formula: Term, objects: Iterable[Symbol]) -> "Implication":
        variables, premises, conclusion = prefix(formula)
        return Implication(name, tuple(variables), tuple(premises), conclusion, frozenset(objects))

    @property
    def is_first_order(self) -> bool:
        """Whether no quantifier in it ranges over functions."""
        inner = [term for each in self.premises for term in subterms(each) if term.op == "forall"]
        return not any(arity for _, arity in (*self.variables, *(binder.symbol for binder in inner)))

    def instance(self, values: Values) -> Term:
        """An object with no value stays as its variable, which then names one arbitrary object."""
        premises = [substitute(premise, values) for premise in self.premises]
        return implies(premises, substitute(self.conclusion, values))

    def matches(self, term: Term) -> Iterator[Values]:
        """The values at which the conclusion speaks of this term."""
        for pattern in applications(self.conclusion):
            values: dict[Symbol, Term] = {}
            if pattern.name == term.name and match(pattern, term, self.variables, values):
                yield values

    def completions(self, values: Values, first: int = 0) -> Iterator[Values]:
        """Values for the other numbers, at which no premise about literals is false.

        A variable that a premise compares with a term is that term, or with `first` a little more. Other
        numbers are tried from `_NUMBERS[first]` on.
        """
        premises = [substitute(premise, values) for premise in self.premises]
        if any(_truth(premise) is False for premise in premises):
            return
        bounds = {variable: self._bound(variable) for variable in self.variables if variable not in values}
        missing = [each for each, bound in bounds.items() if each not in self.objects or bound is not None]
        if not missing:
            yield values
            return
        # A number that is bounded in terms of others waits for them.
        variable = min(missing, key=lambda each: _waits_for(bounds[each], missing))
        bound = bounds[variable]
        is_ready = bound is not None and bound.free.isdisjoint(missing)
        tight = [substitute(bound, values)] if bound is not None and is_ready else []
        if tight and first and not self._is_fixed(variable):
            tight = [1 + abs(tight[0])]  # Unlike the bound itself, this is known to be positive.
        for value in (*tight, *_NUMBERS[first:], *_NUMBERS[:first]):
            yield from islice(self.completions({**values, variable: value}, first), 1)

    def _is_fixed(self, variable: Symbol) -> bool:
        return any(premise.op == "eq" and variable in premise.free for premise in self.premises)

    def _bound(self, variable: Symbol) -> Term | None:
        """The last term with a symbol in it that a premise compares the variable with."""
        for premise in reversed(self.premises):
            if premise.op in ("le", "ge", "eq"):
                for side, other in (premise.args, premise.args[::-1]):
                    if (
                        side.op == "sym"
                        and side.symbol == variable
                        and other.free
                        and variable not in other.free
                    ):
                        return other
        return None


def _waits_for(bound: Term | None, missing: list[Symbol]) -> int:
    return 0 if bound is None else len(bound.free.intersection(missing))
