"""What surrounds any piece of LaTeX: a fragment's group, or a document's preamble."""

from specbound.theory.syntax.latex.formulas import ARTICLE_WIDTH

_DOCUMENT_WIDTH = 450.0
_PREAMBLE = rf"""\documentclass{{article}}
\usepackage{{amsmath,amssymb,amsthm}}
\usepackage[textwidth={_DOCUMENT_WIDTH:g}pt,vmargin=1in]{{geometry}}
\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{3pt plus 1pt}}
"""
# TeX may loosen a line of text that holds formulas, where it would otherwise overfill it.
_LOOSE = r"\allowdisplaybreaks\setlength{\emergencystretch}{\linewidth}"
SOURCE = (
    r"After M.~Sakai and M.~Imaizumi, \emph{Spectrum-Adaptive Generalization Bounds for Trained Deep "
    r"Transformers}, arXiv:2605.07297."
)


def text_width(standalone: bool) -> float:
    return _DOCUMENT_WIDTH if standalone else ARTICLE_WIDTH


def framed(body: str, standalone: bool, environments: tuple[str, ...] = ()) -> str:
    """`environments` are declared, unless the user's paper has its own of that name."""
    declarations = "".join(
        rf"\ifcsname {name}\endcsname\else\newtheorem{{{name}}}{{{name.capitalize()}}}\fi" "\n"
        for name in environments
    )
    fragment = f"{declarations}\\begingroup{_LOOSE}\n{body}\n\\par\\endgroup\n"
    if standalone:
        return f"{_PREAMBLE}\\begin{{document}}\n{fragment}\\end{{document}}\n"
    return f"% Needs amsmath and amssymb.\n{fragment}"
