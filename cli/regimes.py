"""`specbound regimes`: the bounds for identical layers, exactly and as orders."""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING, Any

import click

from specbound.cli.output import Exit, json_option, print_json, read_assignments

if TYPE_CHECKING:
    from specbound.theory.views.regime_table import RegimeTable

_CASE = re.compile(r"rho\s*=?\s*([<>])\s*1")
_SETTING = (
    "Identical layers with B = 1 and rho = L_phi*C_M*C_V*(1 + 4*C_QK).",
    "Orders treat rho and the spectral norms as constants.",
)


@click.command("regimes")
@click.argument("arguments", nargs=-1, metavar="[NAME] [NAME=VALUE]...")
@json_option
def command(arguments: tuple[str, ...], as_json: bool) -> Exit:
    """Derive the rank, spectral and frobenius regimes, or the one named, for four bounds.

    Layers are identical and B = 1. Values replace L (depth), N (width), r (rank), F (Frobenius norm), the
    spectral norms C_QK, C_V and C_M, and rho (a layer's Lipschitz constant). A value of rho, or 'rho<1' or
    'rho>1', selects that case. L_phi and the three norms together determine rho.

    \b
    Examples:
      specbound regimes
      specbound regimes frobenius rho=1
      specbound regimes rank L=12 N=768 r=64
    """
    from specbound.numerics.parameters import read_number
    from specbound.theory.views.regime_table import REMARKS, regime_table

    words = [f"rho={case[1]}1" if (case := _CASE.fullmatch(word)) else word for word in arguments]
    name = words.pop(0) if words and not re.search("[=<>]", words[0]) else None
    values = {
        key: text if key == "rho" and text in ("<1", ">1") else read_number(text, key)
        for key, text in read_assignments(words).items()
    }
    table = regime_table(name, **values)
    report = {**_report(table), "remarks": list(map(_in_words, REMARKS))}
    if as_json:
        print_json(report)
    else:
        click.echo(_text(report))
    return Exit.OK


def _report(table: RegimeTable) -> dict[str, Any]:
    from specbound.theory.logic.terms import as_term
    from specbound.theory.syntax.latex.formulas import to_latex
    from specbound.theory.syntax.printing import show
    from specbound.theory.transformer.regimes.summation import CASES

    rows = []
    for bound in table:
        p, S = next(iter(table.spectra[bound.name].values()))
        rows.append(
            {
                "name": bound.name,
                "bound": bound.bound,
                "provenance": bound.provenance,
                "substitution": {"p": show(as_term(p)), "S": show(S)},
                "expression": show(bound.exact_term),
                "order": show(bound.order_term),
                "cases": {show(CASES[case]): show(term) for case, term in bound.case_terms.items()},
                "latex": to_latex(bound.exact_term),
                "order_latex": to_latex(bound.order_term),
                "value": _decimal(bound.exact_term),
            }
        )
    return {"regimes": rows, "hypotheses": list(map(show, table.hypothesis_terms))}


def _decimal(term: Any) -> str | None:
    """Twelve digits of an expression with no variable left in it."""
    if term.free:
        return None
    from specbound.numerics.terms.rigorous import Undecided, enclose, to_ball

    try:
        ball = to_ball(enclose(term, {}))
    except Undecided:
        return None
    return ball.str(12, radius=False) if ball.rel_accuracy_bits() > 42 else None


def _in_words(remark: str) -> str:
    """A remark with its few formulas in the claim language."""
    for latex, plain in ((r"\\sqrt\{(\w)\}", r"sqrt(\1)"), (r"\^\{(.*?)\}", r"^(\1)"), (r"\\ell", "l")):
        remark = re.sub(latex, plain, remark)
    return re.sub(r"\\mathrm|[\\${}]", "", remark)


def _text(report: dict[str, Any]) -> str:
    lines: list[str] = []
    for row in report["regimes"]:
        heading = f"{row['name']}: p = {row['substitution']['p']}, S = {row['substitution']['S']}"
        if heading not in lines:
            lines += ["", heading]
        value = f" = {row['value']}" if row["value"] and not row["expression"].isdigit() else ""
        lines += [f"  {row['bound']} [{row['provenance']}]", f"    exact    {row['expression']}{value}"]
        lines.append(f"    order    {row['order']}")
        if len(set(row["cases"].values())) > 1:
            lines += [f"      {case.replace('==', '=')}: {order}" for case, order in row["cases"].items()]
    assumed = [f"Assuming {', '.join(report['hypotheses'])}."] * bool(report["hypotheses"])
    notes = [textwrap.fill(note, 100) for note in (*_SETTING, *assumed)]
    remarks = [textwrap.fill(f"- {remark}", 100, subsequent_indent="  ") for remark in report["remarks"]]
    return "\n".join([*notes, *lines, "", *remarks])
