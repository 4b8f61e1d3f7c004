"""The derivation as an appendix: the setting, the main theorems, the cited facts, then lemmas with proofs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase

from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.syntax.latex.formulas import Typesetter
from specbound.theory.syntax.latex.prose import enumeration, escape, prose
from specbound.theory.transformer.constants import KINDS
from specbound.theory.transformer.derivation import quantities, steps
from specbound.theory.transformer.regimes import theorems as regime_theorems
from specbound.theory.transformer.regimes.baselines import BOUNDS
from specbound.theory.transformer.regimes.summation import REGIMES
from specbound.theory.views import regime_latex
from specbound.theory.views.manuscripts import setting
from specbound.theory.views.manuscripts.frame import SOURCE
from specbound.theory.views.manuscripts.lemmas import (
    CONVENTIONS,
    PASSAGES,
    LemmaWriter,
    beyond_the_setting,
    is_standing,
)
from specbound.theory.views.manuscripts.notation import NOTATION
from specbound.theory.views.manuscripts.references import (
    environment,
    listed_together,
    reference,
    within_proof,
)
from specbound.theory.views.manuscripts.rewording import (
    DIRECTIONS,
    facts_used,
    for_any_kind,
    formulas_of,
    is_sign,
    readable,
    without_lemmas,
)
from specbound.theory.views.manuscripts.sentences import hypothesis_sentence
from specbound.theory.views.manuscripts.sketches import Sketcher
from specbound.theory.views.manuscripts.statements import PROVENANCE
from specbound.theory.views.manuscripts.theorems import MAIN_THEOREMS, regime_theorem
from specbound.theory.views.regime_table import REMARKS, regime_table

ENVIRONMENTS = ("theorem", "lemma", "definition", "fact")
_TITLE = r"""\begin{center}
{\Large Spectrum-adaptive generalization bounds for deep Transformers\par}
\medskip
Statements and proofs
\end{center}"""
# Each section of proofs, by the step with which it begins.
_SECTIONS = {
    "threshold": "Covering a class of linear maps",
    "layer-lipschitz": "The gap of a Transformer",
    "peeling": "Choices made after training",
    "norm-conversions": "Regimes",
    "spectrum-direct": "Sharper bounds",
}
# In a step with more results than this, those that no other step uses move into the proof.
_MOST_RESULTS = 6
_REGIME_STEPS = {f"regime-{name}": name for name in REGIMES}


def appendix(width: float, with_title: bool) -> str:
    return "\n\n".join(filter(None, [_TITLE if with_title else "", *_Appendix(width).blocks()]))


def _numbered(kind: str, step: Step, body: str, title: str = "", label: str = "") -> str:
    """The tags stay out of the title, which cannot break across lines unless amsthm is loaded."""
    tags = rf"{{\small[\texttt{{{escape(step.id)}}}, {step.provenance}]}}"
    return environment(kind, title or prose(step.title), label or step.id, f"{tags}\n{body}")


def _words(step: Step) -> str:
    """A step's text, with its symbols spelt as the formulas around it spell them."""
    text = re.sub(r"_\{(loss|QK|max|rss)\}", r"_{\\mathrm{\1}}", prose(step.text))
    return text.replace(r"\phi", r"\varphi")


def _proof(text: str, opening: str = "Proof") -> str:
    return rf"\noindent\emph{{{opening}.}} {text.strip()}\unskip\nobreak\hfill\quad$\square$\par\medskip"


class _Appendix:
    def __init__(self, width: float) -> None:
        self._width, self._setter = width, Typesetter(NOTATION)
        self._steps = {step.id: step for step in steps()}
        self._theorems = {name: build() for name, build in MAIN_THEOREMS.items()}
        for name, claim in regime_theorems.CLAIMS.items():
            spectra = dict.fromkeys(KINDS, REGIMES[name])
            self._theorems[name] = regime_theorem(name, spectra, regime_theorems.STEP.id, claim)
        # A theorem with a caveat says more than its claims do, so those stay in the lemma.
        self._theorem_of = {
            claim.name: reference("Theorem", f"main-{name}")
            for name, theorem in self._theorems.items()
            for claim in theorem.claims
            if not theorem.caveat
        }
        self._results = {step.id: self._stated_claims(step) for step in steps() if not step.source}
        self._references = {
            claim.name: self._reference(claim, step) for step in steps() for claim in step.claims
        }
        users = Counter(each for claims in self._results.values() for each in _definitions(claims))
        shared = [each for each, count in users.items() if count > 1]
        self._writer = LemmaWriter(width, quantities().values(), shared)

    def _stated_claims(self, step: Step) -> list[Claim]:
        """Its results, apart from mere signs and those that a main theorem states."""
        used_here = {name for claim in step.claims for name in facts_used(claim.proof)}
        elsewhere = (claim for other in steps() if other is not step for claim in other.claims)
        only_here = used_here - {step.id} - {name for claim in elsewhere for name in facts_used(claim.proof)}
        directions = {claim.name for claim in step.claims if claim.conclusion.op in DIRECTIONS}
        results = without_lemmas(step).claims
        on_the_way = only_here - directions if len(results) > _MOST_RESULTS else set()
        results = tuple(claim for claim in results if claim.name not in {*on_the_way, *self._theorem_of})
        known = tuple(quantities().values())
        return [
            beyond_the_setting(readable(claim, step.quantities, known))
            for claim in results
            if not is_sign(claim.conclusion)
        ]

    def _reference(self, claim: Claim, step: Step) -> str:
        """A mere sign gets none."""
        if step.source:
            return reference("Fact", step.id)
        if claim.name in self._theorem_of:
            return self._theorem_of[claim.name]
        if any(claim.name == stated.name for stated in self._results[step.id]):
            return reference("Lemma", step.id)
        if is_sign(claim.conclusion):
            return ""
        is_theorem = step.id in self._theorems and not self._theorems[step.id].caveat
        return within_proof(
            reference("Theorem", f"main-{step.id}") if is_theorem else reference("Lemma", step.id)
        )

    def blocks(self) -> Iterator[str]:
        yield from self._setting()
        yield r"\section{Main theorems}"
        yield from self._main_theorems()
        yield r"\section{Cited facts}"
        yield (
            r"These are assumed. \texttt{specbound latex ID} prints the formulas of each exactly as the "
            "proofs use them."
        )
        for step in (step for step in steps() if step.source):
            body = rf"{_words(step)} \emph{{Source:}} {prose(step.source.rstrip('.'))}."
            yield _numbered("fact", step, body)
        for step in (step for step in steps() if not step.source):
            if step.id in _SECTIONS:
                yield rf"\section{{{_SECTIONS[step.id]}}}"
            yield from self._regime(step) if step.id in _REGIME_STEPS else self._lemma(step)
            yield from self._proofs_of_theorems(step)

    def _setting(self) -> Iterator[str]:
        tags = "; ".join(rf"\emph{{{tag}}}, {meaning}" for tag, meaning in PROVENANCE.items())
        yield (
            rf"{SOURCE} Each statement has an id, with which \texttt{{specbound verify ID}} has a proof "
            r"kernel check it from the cited facts. The proofs below are outlines of those certificates, and "
            f"leave routine arithmetic and signs out. Each statement also has one of these tags: {tags}. "
            f"The paper's Theorem~4.1 corresponds to {reference('Theorem', 'main-theorem-4.1')}, and its "
            f"Theorem~3.1 to {reference('Theorem', 'main-theorem-3.1')} and "
            f"{reference('Theorem', 'main-post-hoc')}."
        )
        yield r"\section{Setting}"
        yield from (passage.text for passage in PASSAGES)
        yield (
            r"Throughout, $\mathcal{F}$ is a compact class of such Transformers, "
            r"$\mathfrak{R}_Z(\mathcal{F})$ "
            r"its empirical Rademacher complexity, and $\mathrm{Pr}_P$ is over the draw of the sample. A "
            r"subscript $j$ stands for each of $\mathrm{QK}$, $V$ and $M$. "
            + hypothesis_sentence(
                self._setter, for_any_kind(CONVENTIONS), self._width, "Every statement assumes"
            )
        )

    def _main_theorems(self) -> Iterator[str]:
        for name, theorem in self._theorems.items():
            label, step = f"main-{name}", self._steps[theorem.step]
            own = replace(
                theorem, hypotheses=tuple(fact for fact in theorem.hypotheses if not is_standing(fact))
            )
            if name in REGIMES:
                one = setting.Paragraph(
                    "Let $B = 1$.", theorem.passages[1].facts, theorem.passages[1].introduces
                )
                own = replace(own, passages=(theorem.passages[0], one, *theorem.passages[2:]))
            body = own.body(self._width, PASSAGES, self._writer.closing(theorem.printed_definitions()))
            yield _numbered("theorem", step, body, theorem.title, label)
            self._writer.note_block(reference("Theorem", label), theorem.printed_definitions())
        self._writer.name_class(f"as in {reference('Theorem', 'main-theorem-3.1')}", setting.SCHATTEN_CLASS)
        self._writer.name_class(
            f"as in {reference('Theorem', 'main-uniform-cover')}", setting.TRUNCATED_CLASS
        )
        yield (
            rf"In {reference('Theorem', 'main-theorem-3.1')} and "
            rf"{reference('Theorem', 'main-uniform-cover')}, "
            r"putting $\delta e^{-\Omega}$ for $\delta$ adds $\Omega$ to the logarithm. The proofs keep that "
            r"price $\Omega$, which pays for choices made after training."
        )

    def _sketcher(self, step: Step, references: Mapping[str, str]) -> Sketcher:
        stated = {claim.name for claim in self._results[step.id]} | self._theorem_of.keys()
        helpers = [claim for claim in step.claims if claim.name not in stated]
        return Sketcher(self._setter, self._width, references, helpers, is_standing)

    def _lemma(self, step: Step) -> Iterator[str]:
        claims = self._results[step.id]
        if not claims:
            return
        yield rf"\medskip {_words(step)}"
        yield self._writer.define(f"before-{step.id}", _definitions(claims))
        yield from (self._writer.quantity(each) for each in step.quantities if each in BOUNDS.values())
        opening, parts = self._writer.statement(claims)
        letters = [f"({letter}) " for letter in ascii_lowercase] if len(parts) > 1 else [""]
        body = [opening, *(letter + text for letter, (_, text) in zip(letters, parts, strict=False))]
        yield _numbered("lemma", step, "\n\n".join(filter(None, body)))

        originals = {claim.name: claim for claim in step.claims}
        references = dict(self._references)
        for letter, (group, _) in zip(letters, parts, strict=False):
            references |= {claim.name: letter.strip() for claim in group}
        sketcher = self._sketcher(step, references)
        proofs = [
            sketcher.proof([originals[claim.name] for claim in group], letter.strip())
            for letter, (group, _) in zip(letters, parts, strict=False)
        ]
        sketched = [letter + text for letter, text in zip(letters, proofs, strict=False) if text]
        direct = [letter.strip() for letter, text in zip(letters, proofs, strict=False) if not text]
        if not sketched:
            sketched = ["By direct computation."]
        elif direct:
            sketched.insert(0, f"Direct computation gives {enumeration(direct)}.")
        yield self._writer.glossary(
            [*(each for claim in claims for each in formulas_of(claim)), *sketcher.printed]
        )
        yield _proof("\n\n".join(each.strip() for each in sketched))

    def _regime(self, step: Step) -> Iterator[str]:
        """Its many claims are the entries of the table."""
        table = regime_table(_REGIME_STEPS[step.id])
        if step.id == next(iter(_REGIME_STEPS)):
            yield prose(regime_latex.SETTING)
        assumed = [fact for fact in table.hypothesis_terms if not is_standing(fact)]
        body = [
            prose(step.text.partition(". ")[0] + "."),
            hypothesis_sentence(self._setter, assumed, self._width),
            f"Then\n{regime_latex.exact_display(table, self._width)}",
            regime_latex.orders_display(table, self._width),
        ]
        yield _numbered("lemma", step, "\n".join(body))
        used = {self._references.get(name) for claim in step.claims for name in facts_used(claim.proof)}
        lemmas = [
            each for each in used if each and each.startswith("Lemma") and each != reference("Lemma", step.id)
        ]
        reasons = listed_together(lemmas, list(self._references.values()))
        yield _proof(f"Substitute, sum over the layers and compare orders, by {reasons}.")
        if step.id == list(_REGIME_STEPS)[-1]:
            yield " ".join(map(prose, REMARKS))

    def _proofs_of_theorems(self, step: Step) -> Iterator[str]:
        for name, theorem in self._theorems.items():
            if theorem.step == step.id:
                sketcher = self._sketcher(step, self._references)
                text = theorem.caveat or sketcher.proof(theorem.claims)
                opening = f"The pieces are in {reference('Lemma', step.id)}. " if theorem.caveat else ""
                yield self._writer.glossary(sketcher.printed)
                yield _proof(opening + text, f"Proof of {reference('Theorem', f'main-{name}')}")


def _definitions(claims: Sequence[Claim]) -> list[Definition]:
    return list(dict.fromkeys(each for claim in claims for each in claim.definitions))
