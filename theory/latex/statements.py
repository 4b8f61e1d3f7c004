"""Steps and quantities as they would stand in a paper, each with its provenance."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from specbound.theory.latex.boxes import Box, atom, prefixed, row, suffixed
from specbound.theory.latex.formulas import ARTICLE_WIDTH, Typesetter, display
from specbound.theory.latex.notation import NOTATION
from specbound.theory.latex.prose import assumptions, condensed, enumeration, escape, prose
from specbound.theory.statement import Claim, Definition, Quantity, Step
from specbound.theory.terms import Symbol, Term, eq, subterms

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
    return display(boxes + condensed(setter, quantity.hypotheses), 1.5 * ARTICLE_WIDTH)


class Manuscript:
    """Typesets steps in order, and does not repeat a definition that is still in force."""

    def __init__(self, width: float) -> None:
        self.width = width
        self.setter = Typesetter(NOTATION)
        self._defined: dict[Symbol, Definition] = {}

    def step(self, step: Step) -> str:
        cited = f" Cited, not proved here: {prose(step.source.rstrip('.'))}." if step.source else ""
        label = rf"\textit{{Provenance: {step.provenance}.}}{cited}"
        title = rf"\paragraph{{{prose(step.title)} \textmd{{(\texttt{{{escape(step.id)}}})}}}}"
        blocks = [f"{title}\n{label}\n{prose(step.text)}".strip()]
        groups = _grouped(step.claims)
        shared = _shared([group[0].hypotheses for group in groups]) if len(groups) > 1 else ()
        if shared:
            blocks.append(assumptions(self.setter, shared, self.width, "Throughout, assume"))
        blocks += [self._claims(group, shared) for group in groups]
        blocks += [self.quantity(each) for each in step.quantities if not self._is_shown(each, step)]
        return "\n\n".join(filter(None, blocks))

    def quantity(self, quantity: Quantity) -> str:
        own = Definition(quantity.symbol, quantity.value)
        opening = rf"The quantity \texttt{{{escape(quantity.name)}}} (\textit{{{quantity.provenance}}}) is"
        where = self._definitions(quantity.definitions, "where", "with")
        return "\n".join(filter(None, [opening, self._equations([own]), where]))

    def _is_shown(self, quantity: Quantity, step: Step) -> bool:
        written = [claim.conclusion for claim in step.claims]
        written += [each.value for claim in step.claims for each in claim.definitions]
        values = {quantity.value, quantity.expanded}
        return any(part in values for formula in written for part in subterms(formula))

    def _claims(self, claims: Sequence[Claim], shared: Sequence[Term]) -> str:
        first = claims[0]
        own = [hypothesis for hypothesis in first.hypotheses if hypothesis not in shared]
        given = assumptions(self.setter, own, self.width)
        used = dict.fromkeys(each for claim in claims for each in claim.definitions)
        definitions = self._definitions(used, "Let", "Take")
        constants = [f"${self.setter.box(Term('sym', name=name)).tex}$" for name in first.constants]
        depending = f", with constants that depend only on {enumeration(constants)}," if constants else ""
        opening = f"Then{depending}" if given or definitions else f"We have{depending}"
        body = display([self._conclusion(claim.conclusion) for claim in claims], self.width)
        return "\n".join(filter(None, [definitions, given, opening, body]))

    def _conclusion(self, claim: Term) -> Box:
        links = claim.args if claim.op == "chain" else ()
        if len(links) == 2 and all(link.op == "lesssim" for link in links):
            left, right = links[0].args
            if links[1].args == (right, left):
                return row([self.setter.box(left), prefixed(atom(r"\asymp"), self.setter.box(right))])
        return self.setter.box(claim)

    def _definitions(self, definitions: Iterable[Definition], stating: str, recalling: str) -> str:
        old, new = [], []
        for each in definitions:
            (old if self._defined.get(each.symbol.symbol) == each else new).append(each)
        symbols = [f"${self.setter.box(each.symbol).tex}$" for each in old]
        recalled = (
            f"{recalling} {enumeration(symbols) if len(old) < 5 else 'the symbols'} as above" if old else ""
        )
        if not new:
            return recalled and f"{recalled}."
        return f"{f'{recalled}, and let' if old else stating}\n{self._equations(new)}"

    def _equations(self, definitions: Sequence[Definition]) -> str:
        self._defined.update({each.symbol.symbol: each for each in definitions})
        boxes = [self.setter.box(eq(each.symbol, each.value)) for each in definitions]
        return display([*(suffixed(box, atom(",")) for box in boxes[:-1]), boxes[-1]], self.width)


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
        each not in other.definitions and any(each.symbol.symbol in fact.free for fact in _formulas(other))
        for claim, other in ((first, second), (second, first))
        for each in claim.definitions
    )


def _formulas(claim: Claim) -> tuple[Term, ...]:
    return (claim.conclusion, *claim.problem.assume)


def _shared(hypotheses: Sequence[Sequence[Term]]) -> tuple[Term, ...]:
    return tuple(fact for fact in hypotheses[0] if all(fact in others for others in hypotheses))
