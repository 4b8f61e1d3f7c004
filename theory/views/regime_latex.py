"""The regimes as LaTeX: the table of orders, and the exact expressions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from specbound.theory.logic.terms import as_term
from specbound.theory.syntax.latex.boxes import Box, atom, prefixed, row
from specbound.theory.syntax.latex.formulas import Typesetter, display, notebook_display, to_latex
from specbound.theory.syntax.latex.prose import assumptions, prose
from specbound.theory.transformer.constants import Kind
from specbound.theory.transformer.regimes.baselines import BOUNDS
from specbound.theory.transformer.regimes.summation import CASES, Spectrum
from specbound.theory.views.regime_table import REMARKS, RegimeBound, RegimeTable
from specbound.theory.views.users_text import users_text

_BOUND_NAMES = {"edelman": "Edelman et al.", "trauger-tewari": "Trauger--Tewari"}
_COLUMN_GAP = 12.0
_LABELS_WIDTH = 145.0
SETTING = (
    r"The $L$ layers are identical, of width $N$, with $B = 1$ and "
    r"$\rho = L_\varphi C_M C_V (1 + 4 C_\mathrm{QK})$. "
    r"$T_\mathrm{sum}$ adds the leading factors $T_j$ of the $3L$ matrices, and $T_\mathrm{rss}$ is the root "
    r"of the sum of their squares. $T_E$ is the bound of Edelman et al. (2022) and $T_\mathrm{TT}$ our "
    r"reconstruction of that of Trauger and Tewari (2024). Orders treat the spectral norms and $\rho$ as "
    r"constants."
)


def bound_display(bound: RegimeBound) -> str:
    return notebook_display([_exact(bound)])


def order_array(table: RegimeTable) -> str:
    """The orders, with a column for each case of rho, as an array that notebooks render too."""
    cases = [CASES[case] for case in table.bounds[0].case_terms]
    columns = 2 + len(cases)
    lines = [r"\hline", " & ".join([r"\text{bound}", r"\text{provenance}", *map(to_latex, cases)]) + r" \\"]
    for name in table.spectra:
        lines += [r"\hline", rf"\vphantom{{\Big|}}\textbf{{{_title(name)}}}" + " &" * (columns - 1) + r" \\"]
        for bound in (each for each in table if each.name == name):
            labels = (_BOUND_NAMES.get(bound.bound, bound.bound), bound.provenance)
            cells = [*(rf"\text{{{label}}}" for label in labels), *map(to_latex, bound.case_terms.values())]
            lines.append(" & ".join(cells) + r" \\[3pt]")
    body = "\n".join([*lines, r"\hline"])
    return f"\\begin{{array}}{{{'l' * columns}}}\n{body}\n\\end{{array}}"


def regimes_section(table: RegimeTable, width: float) -> str:
    assumed = assumptions(Typesetter(), table.hypothesis_terms, width)
    blocks = [f"\\subsubsection*{{Regimes}}\n{prose(SETTING)}\n{assumed}", orders_display(table, width)]
    for name, spectra in table.spectra.items():
        exact = exact_display([bound for bound in table if bound.name == name], width)
        blocks.append(
            f"\\paragraph{{{_title(name)} regime}}\nWith {_substitution(spectra)}, exactly\n{exact}"
        )
    if len(table.spectra) > 1:
        blocks.append("\\paragraph{Remarks}\n" + "\n\n".join(map(prose, REMARKS)))
    return "\n\n".join(filter(None, blocks))


def exact_display(bounds: Iterable[RegimeBound], width: float) -> str:
    return display(list(map(_exact, bounds)), width, ".", packed=False)


def orders_display(table: RegimeTable, width: float) -> str:
    """The array at the largest size that fits. If none does, the orders follow as formulas."""
    setter = Typesetter()
    columns = zip(*(bound.case_terms.values() for bound in table), strict=True)
    needed = _LABELS_WIDTH + sum(
        max(setter.box(term).width for term in column) + _COLUMN_GAP for column in columns
    )
    for size, scale in ((r"\normalsize", 1.0), (r"\small", 0.93), (r"\footnotesize", 0.87)):
        if needed * scale <= width:
            return f"The orders are\n{{{size}\\[{order_array(table)}\\]}}"
    boxes = [
        row([_order(bound, setter.box(term)), atom(rf"\quad \text{{if}}\ {to_latex(CASES[case])}")])
        for bound in table
        for case, term in bound.case_terms.items()
    ]
    return f"The orders are, regime by regime,\n{display(boxes, width, '.')}"


def _order(bound: RegimeBound, order: Box) -> Box:
    return prefixed(atom(to_latex(BOUNDS[bound.bound].symbol) + r" \asymp"), order)


def _exact(bound: RegimeBound) -> Box:
    setter = Typesetter()
    exact = prefixed(atom(to_latex(BOUNDS[bound.bound].symbol) + " ="), setter.box(bound.exact_term))
    order = prefixed(atom(r"\asymp"), setter.box(bound.order_term))
    tag = atom(rf"\quad \text{{({bound.provenance})}}")
    return row([exact, row([order, tag])])


def _title(name: str) -> str:
    return users_text(name[0].upper() + name[1:] if name[0].isascii() else name)


def _substitution(spectra: Mapping[Kind, Spectrum]) -> str:
    written = {kind: f"$p = {to_latex(as_term(p))}$, $S = {to_latex(S)}$" for kind, (p, S) in spectra.items()}
    if len(set(written.values())) == 1:
        return f"{next(iter(written.values()))} for every matrix"
    return "; ".join(f"{text} for {kind.name}" for kind, text in written.items())
