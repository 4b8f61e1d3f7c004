"""A step, a regime, the table or the whole derivation, as a fragment or as a document."""

from __future__ import annotations

from specbound.theory.logic.statement import Step
from specbound.theory.syntax.latex.formulas import ARTICLE_WIDTH
from specbound.theory.syntax.names import look_up
from specbound.theory.transformer.derivation import quantities, steps_in_brackets
from specbound.theory.transformer.regimes.summation import REGIMES
from specbound.theory.views.manuscripts.rewording import without_lemmas
from specbound.theory.views.manuscripts.statements import PROVENANCE, Manuscript
from specbound.theory.views.regime_latex import regimes_section
from specbound.theory.views.regime_table import RegimeTable, regime_table

_DOCUMENT_WIDTH = 450.0
_PREAMBLE = rf"""\documentclass{{article}}
\usepackage{{amsmath,amssymb}}
\usepackage[textwidth={_DOCUMENT_WIDTH:g}pt,vmargin=1in]{{geometry}}
\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{3pt plus 1pt}}
"""
# TeX may loosen a line of text that holds formulas, where it would otherwise overfill it.
_LOOSE = r"\allowdisplaybreaks\setlength{\emergencystretch}{\linewidth}"
_SOURCE = (
    r"After M.~Sakai and M.~Imaizumi, \emph{Spectrum-Adaptive Generalization Bounds for Trained Deep "
    r"Transformers}, arXiv:2605.07297."
)
_TITLE = r"""\begin{center}
{\Large Spectrum-adaptive generalization bounds for deep Transformers\par}
\medskip
The derivation, step by step
\end{center}"""


def typeset(subject: str | Step | RegimeTable, standalone: bool = False) -> str:
    """LaTeX for a step's id, a regime's name, "regimes" or "derivation"; or for a table of regimes.

    A fragment needs amsmath and amssymb, and fits the plain `article` class. With `standalone` the result
    is a whole document for pdflatex.
    """
    width = _DOCUMENT_WIDTH if standalone else ARTICLE_WIDTH
    if isinstance(subject, str) and subject in (*REGIMES, "regimes"):
        subject = regime_table(None if subject == "regimes" else subject)
    elif isinstance(subject, str):
        named: dict[str, str | Step] = {name: name for name in ("derivation", "regimes", *REGIMES)}
        named |= {step.id: step for step in steps_in_brackets()}
        subject = look_up(subject, named, "step or regime")

    if isinstance(subject, RegimeTable):
        body = regimes_section(subject, width)
        body += "\n\n" + _legend({bound.provenance for bound in subject})
    elif isinstance(subject, Step):
        body = Manuscript(width, quantities().values()).step(without_lemmas(subject))
        body += "\n\n" + _legend({subject.provenance, *(each.provenance for each in subject.quantities)})
    else:
        body = _derivation(width, standalone)
    fragment = f"\\begingroup{_LOOSE}\n{body}\n\\par\\endgroup\n"
    if standalone:
        return f"{_PREAMBLE}\\begin{{document}}\n{fragment}\\end{{document}}\n"
    return f"% Needs amsmath and amssymb.\n{fragment}"


def _legend(tags: set[str]) -> str:
    meanings = " ".join(
        rf"\textit{{{tag}}}: {meaning}." for tag, meaning in PROVENANCE.items() if tag in tags
    )
    return rf"{{\footnotesize {_SOURCE} {meanings}\par}}"


def _derivation(width: float, standalone: bool) -> str:
    manuscript = Manuscript(width, quantities().values())
    opening = (
        rf"{_SOURCE} A step marked as cited is assumed. \texttt{{specbound verify}} checks the others and "
        "reports on what they rest. Lemmas that only serve a step's own proof are left out. "
        "Each step carries one of these tags."
    )
    tags = "\n".join(rf"\item[{tag}] {meaning}." for tag, meaning in PROVENANCE.items())
    return "\n\n".join(
        [
            *[_TITLE] * standalone,
            f"{opening}\n\\begin{{description}}\n{tags}\n\\end{{description}}",
            *(manuscript.step(without_lemmas(step)) for step in steps_in_brackets()),
            regimes_section(regime_table(), width),
        ]
    )
