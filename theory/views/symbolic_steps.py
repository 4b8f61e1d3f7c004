"""The derivation's steps for users: their claims as sympy relations."""

from __future__ import annotations

from dataclasses import dataclass

from specbound import InputError
from specbound.theory.logic.statement import Claim, Provenance, expand
from specbound.theory.syntax.names import look_up
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.sympy_bridge import Expr, plain_sympy
from specbound.theory.transformer.derivation import steps_in_brackets
from specbound.theory.views.manuscripts.rewording import without_lemmas
from specbound.theory.views.manuscripts.statements import claim_display
from specbound.theory.views.symbolic import SymbolicQuantity, unquantified


@dataclass(frozen=True, repr=False)
class SymbolicClaim:
    """`conclusion` holds under `hypotheses`. Both have every abbreviation written out."""

    _stated: Claim
    provenance: Provenance

    @property
    def conclusion(self) -> Expr:
        stated = self._stated
        return plain_sympy(expand(stated.conclusion, stated.definitions), stated.hypotheses)

    @property
    def hypotheses(self) -> tuple[Expr, ...]:
        stated = self._stated
        return tuple(
            plain_sympy(unquantified(expand(each, stated.definitions))) for each in stated.hypotheses
        )

    def __repr__(self) -> str:
        return f"{show(self._stated.conclusion)}    [{self.provenance}]"

    def _repr_latex_(self) -> str:
        return claim_display(self._stated, self.provenance)


@dataclass(frozen=True, repr=False)
class SymbolicStep:
    """A step with a `source` is cited, not proved. `claims` leaves out the lemmas of the step's own proof."""

    id: str
    title: str
    provenance: Provenance
    text: str
    source: str
    claims: dict[str, SymbolicClaim]
    quantities: dict[str, SymbolicQuantity]

    def __repr__(self) -> str:
        heading = f"{self.id}: {self.title}" + f" (cited: {self.source})" * bool(self.source)
        return "\n".join([heading, *(f"  {name}: {claim!r}" for name, claim in self.claims.items())])

    def _repr_markdown_(self) -> str:
        cited = f" *Cited, not proved here:* {self.source}." * bool(self.source)
        opening = f"**{self.title}** (`{self.id}`, {self.provenance}). {self.text}{cited}"
        return "\n\n".join([opening, *(claim._repr_latex_() for claim in self.claims.values())])


def step(id: str) -> SymbolicStep:
    """A step of the derivation, such as "theorem-4.1". An unknown id's error lists them all."""
    if not isinstance(id, str):
        raise InputError(f'a step is named by its id, such as "theorem-4.1"; got {type(id).__name__}')
    found = without_lemmas(look_up(id, {each.id: each for each in steps_in_brackets()}, "step"))
    claims = {claim.name: SymbolicClaim(claim, found.provenance) for claim in found.claims}
    quantities = {each.name: SymbolicQuantity(each) for each in found.quantities}
    return SymbolicStep(found.id, found.title, found.provenance, found.text, found.source, claims, quantities)
