"""A step, a quantity, a regime or the whole derivation, as a fragment or as a document."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from specbound import InputError
from specbound.theory.logic.statement import Quantity, Step
from specbound.theory.syntax.latex.formulas import Typesetter, display
from specbound.theory.syntax.names import look_up
from specbound.theory.transformer.derivation import quantities, steps
from specbound.theory.transformer.regimes.summation import REGIMES
from specbound.theory.views.manuscripts.appendix import ENVIRONMENTS, appendix
from specbound.theory.views.manuscripts.frame import SOURCE, framed, text_width
from specbound.theory.views.manuscripts.rewording import without_lemmas
from specbound.theory.views.manuscripts.statements import PROVENANCE, Manuscript
from specbound.theory.views.regime_latex import exact_display, regimes_section
from specbound.theory.views.regime_table import RegimeBound, RegimeTable, regime_table

if TYPE_CHECKING:
    from specbound.theory.views.symbolic import SymbolicQuantity
    from specbound.theory.views.symbolic_steps import SymbolicClaim, SymbolicStep


def typeset(
    subject: str | Step | RegimeTable | RegimeBound | SymbolicQuantity | SymbolicStep | SymbolicClaim,
    standalone: bool = False,
) -> str:
    """LaTeX for a step's id, a quantity's or a regime's name, "regimes" or "derivation".

    It also takes whatever `quantity`, `step`, `regime_table` and `custom_regime` return, a part of one, or a
    sympy expression. A fragment needs amsmath and amssymb, and fits the plain `article` class. With
    `standalone` the result is a whole document for pdflatex.
    """
    width = text_width(standalone)
    if isinstance(subject, str) and subject == "derivation":
        return framed(appendix(width, with_title=standalone), standalone, ENVIRONMENTS)
    return framed(_body(_named(subject) if isinstance(subject, str) else subject, width), standalone)


def _named(name: str) -> Step | Quantity | RegimeTable:
    if name in (*REGIMES, "regimes"):
        return regime_table(None if name == "regimes" else name)
    known: dict[str, Any] = dict.fromkeys(("derivation", "regimes", *REGIMES))
    known |= {step.id: step for step in steps()}
    return (
        quantities()[name] if name in quantities().keys() - known else look_up(name, known, "step or regime")
    )


def _body(subject: Any, width: float) -> str:
    manuscript = Manuscript(width, quantities().values())
    if isinstance(subject, RegimeTable):
        return _with_legend(regimes_section(subject, width), (bound.provenance for bound in subject))
    if isinstance(subject, RegimeBound):
        return _with_legend(exact_display([subject], width), [subject.provenance])
    if isinstance(subject, Step):
        tags = [subject.provenance, *(each.provenance for each in subject.quantities)]
        return _with_legend(manuscript.step(without_lemmas(subject)), tags)
    if isinstance(subject, Quantity):
        return _with_legend(manuscript.quantity(subject, with_hypotheses=True), [subject.provenance])
    # The other subjects cannot exist unless sympy is loaded, and a refusal should not load it.
    if "sympy" in sys.modules:
        from specbound.theory.syntax.sympy_bridge import from_sympy
        from specbound.theory.views.symbolic import SymbolicQuantity
        from specbound.theory.views.symbolic_steps import SymbolicClaim, SymbolicStep

        if isinstance(subject, SymbolicQuantity):
            return _body(subject._stated, width)
        if isinstance(subject, SymbolicStep):
            return _body(_named(subject.id), width)
        if isinstance(subject, SymbolicClaim):
            return _with_legend(manuscript.claim(subject._stated), [subject.provenance])
        if isinstance(subject, sys.modules["sympy"].Basic):
            return display([Typesetter().box(from_sympy(subject))], width)
    raise InputError(
        f"cannot typeset a value of type {type(subject).__name__}; give a name such as "
        '"theorem-4.1", a quantity, a step, a regime or a sympy expression'
    )


def _with_legend(body: str, tags: Iterable[str]) -> str:
    used = set(tags)
    meanings = " ".join(
        rf"\textit{{{tag}}}: {meaning}." for tag, meaning in PROVENANCE.items() if tag in used
    )
    return f"{body}\n\n" + rf"{{\footnotesize {SOURCE} {meanings}\par}}"
