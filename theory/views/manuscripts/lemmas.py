"""Statements within the appendix, which leave out what its setting has said and refer to its definitions."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from specbound.theory.logic.statement import Claim, Definition, Quantity
from specbound.theory.logic.terms import Term, eq, integer
from specbound.theory.syntax.latex.formulas import display
from specbound.theory.syntax.latex.prose import enumeration
from specbound.theory.transformer.constants import (
    KINDS,
    NORM_HYPOTHESES,
    SPECTRUM_HYPOTHESES,
    B,
    C_w,
    N,
    T,
    counts,
    n,
)
from specbound.theory.transformer.covering.entropy import INDEX, epsilon
from specbound.theory.transformer.generalization.gap import LOSS_HYPOTHESES, I, Omega
from specbound.theory.transformer.regimes.gap import shared
from specbound.theory.views.manuscripts import setting
from specbound.theory.views.manuscripts.references import environment, listed_together, reference
from specbound.theory.views.manuscripts.rewording import as_printed, for_any_kind
from specbound.theory.views.manuscripts.statements import Manuscript

# Every statement assumes these. B is left out, because Theorem 4.1 allows it to be 0.
CONVENTIONS = (
    *(fact for fact in NORM_HYPOTHESES if B.symbol not in fact.free),
    *(*counts(N, T, n), epsilon > 0, C_w > 0, *LOSS_HYPOTHESES, Omega >= 0, *INDEX, *SPECTRUM_HYPOTHESES),
    *(shared(kind, "C") > 0 for kind in KINDS),
)
PASSAGES = (setting.SPECTRA, setting.TRANSFORMER, setting.task(), setting.MARGINS, setting.SAMPLE)
_STANDING = frozenset(
    map(
        as_printed,
        (*CONVENTIONS, *for_any_kind(CONVENTIONS), *(fact for each in PASSAGES for fact in each.facts)),
    )
)


def is_standing(fact: Term) -> bool:
    return as_printed(fact) in _STANDING


class LemmaWriter(Manuscript):
    """A definition that several steps use is stated once, in a numbered block before the first of them."""

    def __init__(self, width: float, quantities: Iterable[Quantity], shared: Collection[Definition]) -> None:
        super().__init__(width, quantities)
        self._explained.add("j")
        self._shared = set(for_any_kind([eq(each.symbol, each.value) for each in shared]))
        self._blocks: dict[str, list[Term]] = {}
        self._classes: dict[str, set[Term]] = {}

    def name_class(self, description: str, passage: setting.Paragraph) -> None:
        """From here on, the words stand for the passage's hypotheses."""
        self._classes[description] = set(map(as_printed, passage.facts))

    def note_block(self, name: str, equations: Iterable[Term]) -> None:
        # The forms of Theorem 3.1 differ in I alone, so each statement says which it means.
        self._blocks[name] = [each for each in equations if each.args[0] is not I]

    def define(self, label: str, definitions: Iterable[Definition]) -> str:
        """A numbered block of the shared definitions that no earlier block has."""
        equations = for_any_kind([eq(each.symbol, each.value) for each in dict.fromkeys(definitions)])
        new = [each for each in equations if each in self._shared and each.args[0] is not I]
        new = [each for each in new if not self._home(each)]
        if not new:
            return ""
        self.note_block(reference("Definition", label), new)
        return environment(
            "definition", "", label, f"Let\n{display(list(map(self._setter.box, new)), self._width, '.')}"
        )

    def closing(self, equations: Sequence[Term]) -> str:
        """The end of a theorem's sentence: its new definitions, and where the others stand."""
        new = [self._setter.box(each) for each in equations if not self._home(each)]
        homes = [home for home in map(self._home, equations) if home]
        earlier = (
            f"The other symbols are as in {listed_together(homes, list(self._blocks))}." if homes else ""
        )
        return f"where\n{display(new, self._width, '.')}\n{earlier}"

    def statement(self, claims: Sequence[Claim]) -> tuple[str, list[tuple[list[Claim], str]]]:
        self._defined.clear()
        return super().statement(claims)

    def _home(self, equation: Term) -> str:
        return next((name for name, block in self._blocks.items() if equation in block), "")

    def _assumptions(self, hypotheses: Sequence[Term], verb: str) -> str:
        opening = ""
        for description, facts in self._classes.items():
            if facts <= set(hypotheses):
                opening, verb = rf"Let $\mathcal{{F}}$ be {description}. ", "Assume"
                hypotheses = [fact for fact in hypotheses if fact not in facts]
        return (opening + super()._assumptions(hypotheses, verb)).strip()

    def _state_or_recall(self, equations: Sequence[Term]) -> str:
        homes: dict[str, list[Term]] = {}
        for equation in equations:
            homes.setdefault(self._home(equation), []).append(equation.args[0])
        own = [each for each in equations if not self._home(each)]
        homes.pop("", None)
        names = {symbol.name for symbols in homes.values() for symbol in symbols} | {
            e.args[0].name for e in own
        }

        def cited(home: str) -> str:
            """A block is named whole, unless it gives another meaning to one of this statement's symbols."""
            others = (each.args[0].name for each in self._blocks[home] if each not in equations)
            is_whole = len(homes[home]) > 3 and names.isdisjoint(others)
            return f"{'the notation of' if is_whole else f'{self._inline(homes[home])} from'} {home}"

        taken = f"Take {enumeration(list(map(cited, homes)))}." if homes else ""
        return " ".join(filter(None, [taken, super()._state_or_recall(own)]))


def beyond_the_setting(claim: Claim) -> Claim:
    """That a number is an integer is said again where the claim has its own lower bound for it."""
    own = [fact for fact in claim.hypotheses if not is_standing(fact)]
    bounded = {integer(fact.args[0]) for fact in own if fact.op == "ge"}
    return replace(
        claim, hypotheses=tuple(fact for fact in claim.hypotheses if fact in own or fact in bounded)
    )
