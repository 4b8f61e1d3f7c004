"""Steps and quantities as they would stand in a paper, each with its provenance."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import Symbol, Term, eq, subterms, var, variables
from specbound.theory.syntax.latex.boxes import Box, atom, prefixed, row
from specbound.theory.syntax.latex.formulas import Style, Typesetter, display, listed, notebook_display
from specbound.theory.syntax.latex.prose import condensed, enumeration, escape, prose
from specbound.theory.views.manuscripts.notation import GLOSSARY, NOTATION
from specbound.theory.views.manuscripts.rewording import (
    DIRECTIONS,
    as_printed,
    for_any_kind,
    formulas_of,
    readable,
)
from specbound.theory.views.manuscripts.sentences import hypothesis_sentence

PROVENANCE = {
    "paper": "fixed by the authors' code or by the summary of their paper",
    "reconstructed": "our version, with our own constants and logarithms; not the paper's wording",
    "extension": "not in the paper, as far as we know",
    "classical": "a textbook result",
}


def quantity_display(quantity: Quantity) -> str:
    """One display, with no prose around it, which is what a notebook can render."""
    setter = Typesetter(NOTATION)
    tag = atom(rf"\qquad \text{{({quantity.provenance})}}")
    boxes = [row([setter.box(eq(quantity.symbol, quantity.value)), tag])]
    boxes += [setter.box(eq(each.symbol, each.value)) for each in quantity.definitions]
    return notebook_display(boxes + _given(setter, quantity.hypotheses))


def claim_display(claim: Claim, provenance: str) -> str:
    setter = Typesetter(NOTATION)
    boxes = [row([setter.box(claim.conclusion), atom(rf"\qquad \text{{({provenance})}}")])]
    boxes += [setter.box(eq(each.symbol, each.value)) for each in claim.definitions]
    return notebook_display(boxes + _given(setter, claim.hypotheses))


def _given(setter: Typesetter, hypotheses: Sequence[Term]) -> list[Box]:
    facts = condensed(setter, hypotheses)
    return [prefixed(atom(r"\text{if}\ "), listed(facts, r";\ "))] if facts else []


class Manuscript:
    """Typesets steps in order, and does not repeat a definition that is still in force."""

    def __init__(self, width: float, quantities: Iterable[Quantity]) -> None:
        self._width = width
        self._setter = Typesetter(NOTATION)
        self._quantities = tuple(quantities)
        self._defined: dict[Symbol, Term] = {}
        self._explained: set[str] = set()

    def step(self, step: Step) -> str:
        tag = rf"\textmd{{(\texttt{{{escape(step.id)}}}, {step.provenance})}}"
        blocks = [f"\\subsubsection*{{{prose(step.title)} {tag}}}\n{prose(step.text)}"]
        if step.source:
            proved = enumeration([rf"\texttt{{{escape(claim.name)}}}" for claim in step.derived] or [""])
            blocks[0] += rf" \emph{{Cited, not proved here:}} {prose(step.source.rstrip('.'))}."
            blocks[0] += f" The kernel proves this much of it: {proved}." if proved else ""
        claims = [readable(claim, step.quantities, self._quantities) for claim in step.claims]
        opening, parts = self.statement(claims)
        blocks += [opening, *(text for _, text in parts)]
        blocks += [self.quantity(each) for each in step.quantities if not _is_shown(each, claims)]
        formulas = [formula for claim in claims for formula in formulas_of(claim)]
        return "\n\n".join(filter(None, [*blocks, self.glossary(formulas)]))

    def statement(self, claims: Sequence[Claim]) -> tuple[str, list[tuple[list[Claim], str]]]:
        """What all the claims assume, and then each group of claims that share the rest of their setting."""
        groups = _grouped(claims)
        shared = _shared([group[0].hypotheses for group in groups]) if len(groups) > 1 else ()
        opening = self._assumptions(shared, "Throughout, assume")
        return opening, [(group, self._claims(group, shared, len(groups) > 1)) for group in groups]

    def _assumptions(self, hypotheses: Sequence[Term], verb: str) -> str:
        return self._with_kinds(
            hypotheses, lambda facts: hypothesis_sentence(self._setter, facts, self._width, verb)
        )

    def _with_kinds(self, formulas: Sequence[Term], write: Callable[[list[Term]], str]) -> str:
        """What is alike for a layer's three matrices is written once, with a note the first time."""
        merged = for_any_kind(formulas)
        if len(merged) == len(formulas) or "j" in self._explained:
            return write(merged)
        self._explained.add("j")
        return rf"A subscript $j$ stands for each of $\mathrm{{QK}}$, $V$ and $M$. {write(merged)}"

    def glossary(self, formulas: Iterable[Term]) -> str:
        """The notation of these formulas that has not been explained yet."""
        free = frozenset().union(*[formula.free for formula in formulas])
        entries = []
        for name, (arguments, meaning) in GLOSSARY.items():
            symbol = Term("sym", variables(arguments), name)
            if symbol.symbol in free and name not in self._explained:
                self._explained.add(name)
                shown = symbol >= 1 if self._setter.is_phrase(symbol >= 1) else symbol
                entries.append(f"{self._inline([shown])}: {prose(meaning)}")
        return rf"{{\footnotesize \emph{{Notation.}} {'; '.join(entries)}.\par}}" if entries else ""

    def quantity(self, quantity: Quantity, with_hypotheses: bool = False) -> str:
        stated = Claim("", eq(quantity.symbol, quantity.value), quantity.hypotheses, quantity.definitions)
        stated = readable(stated, (), self._quantities)
        assumed = self._assumptions(stated.hypotheses if with_hypotheses else (), "Assume")
        given = self._definitions(stated.definitions)
        opening = rf"The quantity \texttt{{{escape(quantity.name)}}} ({quantity.provenance}) is"
        return "\n".join(filter(None, [assumed, given, opening, self._equations([stated.conclusion])]))

    def claim(self, claim: Claim) -> str:
        stated = readable(claim, (), self._quantities)
        return f"{self._claims([stated], (), may_run_in=False)}\n\n{self.glossary(formulas_of(stated))}"

    def _claims(self, claims: Sequence[Claim], shared: Sequence[Term], may_run_in: bool) -> str:
        first = claims[0]
        own = [hypothesis for hypothesis in first.hypotheses if hypothesis not in shared]
        definitions = self._definitions(dict.fromkeys(each for claim in claims for each in claim.definitions))
        given = self._assumptions(own, "Assume")
        opening = "Then" if given or definitions else "We have"
        if first.constants:
            opening += f", with constants that depend only on {self._inline(map(var, first.constants))},"
        conclusions = list(dict.fromkeys(claim.conclusion for claim in claims))
        if all(each.op in DIRECTIONS and each.args[0].op == "sym" for each in conclusions):
            body = self._directions(conclusions)
        elif may_run_in and all(self._is_short(each) for each in conclusions):
            body = f"{self._inline(conclusions)}."
        else:
            body = display([self._conclusion(each) for each in conclusions], self._width, ".")
        return "\n".join(filter(None, [definitions, given, opening, body]))

    def _is_short(self, conclusion: Term) -> bool:
        box = self._setter.box(conclusion)
        return box.width < 150 and box.height < 20 and conclusion.op != "chain"

    def _inline(self, terms: Iterable[Term]) -> str:
        return enumeration([f"${self._setter.box(term, Style.TEXT).tex}$" for term in terms])

    def _directions(self, conclusions: Iterable[Term]) -> str:
        moving: dict[tuple[Term, str], list[Term]] = {}
        for each in conclusions:
            moving.setdefault((each.args[0], each.op), []).append(each.args[1])
        clauses = (
            f"{self._inline([subject])} is {DIRECTIONS[direction]} in {self._inline(names)}"
            for (subject, direction), names in moving.items()
        )
        return "; ".join(clauses) + "."

    def _conclusion(self, claim: Term) -> Box:
        links = claim.args if claim.op == "chain" else ()
        if len(links) == 2 and all(link.op == "lesssim" for link in links):
            left, right = links[0].args
            if links[1].args == (right, left):
                return row([self._setter.box(left), prefixed(atom(r"\asymp"), self._setter.box(right))])
        return self._setter.box(claim)

    def _definitions(self, definitions: Iterable[Definition]) -> str:
        return self._with_kinds([eq(each.symbol, each.value) for each in definitions], self._state_or_recall)

    def _state_or_recall(self, equations: Sequence[Term]) -> str:
        old = [each.args[0] for each in equations if self._defined.get(each.args[0].symbol) is each]
        new = [each for each in equations if each.args[0] not in old]
        recalled = f"Take {self._inline(old)} as above" if old else ""
        if not new:
            return recalled and f"{recalled}."
        return f"{f'{recalled}, and let' if old else 'Let'}\n{self._equations(new)}"

    def _equations(self, equations: Sequence[Term]) -> str:
        self._defined.update({each.args[0].symbol: each for each in equations})
        return display([self._setter.box(each) for each in equations], self._width, ".")


def _is_shown(quantity: Quantity, claims: Sequence[Claim]) -> bool:
    written = [claim.conclusion for claim in claims]
    written += [each.value for claim in claims for each in claim.definitions]
    values = {as_printed(quantity.value), as_printed(quantity.expanded)}
    return any(part in values for formula in written for part in subterms(formula))


def _grouped(claims: Iterable[Claim]) -> list[list[Claim]]:
    """Neighbours with the same setting are stated together."""
    groups: list[list[Claim]] = []
    previous = None
    for claim in claims:
        setting = (frozenset(claim.hypotheses), claim.constants)
        if setting != previous or not all(_agree(claim, other) for other in groups[-1]):
            groups.append([])
        groups[-1].append(claim)
        previous = setting
    return groups


def _agree(first: Claim, second: Claim) -> bool:
    """Whether one claim's definitions leave the other's symbols with the meaning that they have there."""
    return not any(
        each not in other.definitions and any(each.symbol.symbol in fact.free for fact in formulas_of(other))
        for claim, other in ((first, second), (second, first))
        for each in claim.definitions
    )


def _shared(hypotheses: Sequence[Sequence[Term]]) -> tuple[Term, ...]:
    return tuple(fact for fact in hypotheses[0] if all(fact in others for others in hypotheses))
