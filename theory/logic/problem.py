"""A claim with its assumptions: the unit that is proved, refuted and certified."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from specbound.theory.logic.terms import Symbol, Term


@dataclass(frozen=True)
class Problem:
    """`claim` holds wherever every assumption is defined and true.

    An assumption is a formula, never a chain. `constants` names the variables on which the
    constant of a `<~` may depend. `notes` tell the user how their text was read, and mean nothing to a proof.
    """

    claim: Term
    assume: tuple[Term, ...] = ()
    constants: tuple[str, ...] = ()
    notes: tuple[str, ...] = field(default=(), compare=False)

    @property
    def free(self) -> frozenset[Symbol]:
        """The symbols of the claim and of the assumptions."""
        return self.claim.free.union(*[assumption.free for assumption in self.assume])


def bearing_on(symbols: Iterable[Symbol], formulas: Collection[Term]) -> list[Term]:
    """The formulas that share one of the symbols, directly or through others, and those with none."""
    reached = set(symbols)
    while more := {symbol for each in formulas if each.free & reached for symbol in each.free} - reached:
        reached |= more
    return [each for each in formulas if each.free <= reached]
