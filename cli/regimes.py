"""`specbound regimes`: the bounds for identical layers, exactly and as orders."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from specbound import InputError
from specbound._text import printable
from specbound.cli.output import Exit, json_option, print_json, read_assignments

if TYPE_CHECKING:
    from specbound.theory.logic.terms import Term
    from specbound.theory.views.regime_table import RegimeTable

_SPECTRUM = re.compile(r"[pS](_QK|_V|_M)?")
_CASE = re.compile(r"rho\s*=?\s*([<>])\s*1")
# A value has at most 100 digits, so the last is enough for any depth and any rho near 1.
_PRECISIONS = (128, 512, 2048)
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

    With p and S the regime is your own: every matrix has the index p and a Schatten quantity of at most S.
    p_QK, S_M and the like set them for one kind of matrix.

    \b
    Examples:
      specbound regimes
      specbound regimes frobenius rho=1
      specbound regimes rank L=12 N=768 r=64
      specbound regimes nuclear p=1 S=S rho=1
    """
    from specbound.theory.views.regime_table import REMARKS

    words = list(arguments)
    name = words.pop(0) if words and not re.search("[=<>]", words[0]) else None
    table = read_regime(name, words)
    report = {**_report(table), "remarks": list(map(_in_words, REMARKS))}
    if as_json:
        print_json(report)
    else:
        click.echo(_text(report))
    return Exit.OK


def read_regime(name: str | None, words: Sequence[str]) -> RegimeTable:
    """A shipped regime at these values or, if they include p and S, the user's own."""
    from specbound.numerics.parameters import read_number
    from specbound.theory.transformer.regimes.summation import REGIMES
    from specbound.theory.views.regime_table import custom_regime, regime_table

    given = read_assignments(
        [f"rho={case[1]}1" if (case := _CASE.fullmatch(word)) else word for word in words]
    )
    spectra = {key: given.pop(key) for key in list(given) if _SPECTRUM.fullmatch(key)}
    values = {
        key: text if key == "rho" and text in ("<1", ">1") else read_number(text, key)
        for key, text in given.items()
    }
    if not spectra:
        return regime_table(name, **values)
    if name in REGIMES:
        raise InputError(f"the {name} regime has its own p and S; give yours another name")
    if "name" in values:
        raise InputError("a variable may not be called name; a regime's name is its first argument")

    def by_kind(letter: str) -> dict[str, str]:
        texts = {kind: spectra.get(f"{letter}_{kind}", spectra.get(letter, "")) for kind in ("QK", "V", "M")}
        if missing := [f"{letter}_{kind}" for kind, text in texts.items() if not text]:
            raise InputError(f"a regime of your own needs {letter}=..., or else {', '.join(missing)}")
        return texts

    return custom_regime(by_kind("p"), by_kind("S"), name or "custom", **values)


def _report(table: RegimeTable) -> dict[str, Any]:
    from specbound.theory.logic.terms import as_term
    from specbound.theory.syntax.latex.formulas import to_latex
    from specbound.theory.syntax.printing import show
    from specbound.theory.transformer.regimes.summation import CASES

    def by_kind(values: Sequence[Any]) -> str:
        texts = [show(as_term(value)) for value in values]
        return texts[0] if len(set(texts)) == 1 else "{} for QK, {} for V, {} for M".format(*texts)

    rows = []
    for bound in table:
        indices, sizes = zip(*table.spectra[bound.name].values(), strict=True)
        rows.append(
            {
                "name": bound.name,
                "bound": bound.bound,
                "provenance": bound.provenance,
                "substitution": {"p": by_kind(indices), "S": by_kind(sizes)},
                "expression": show(bound.exact_term),
                "order": show(bound.order_term),
                "cases": {show(CASES[case]): show(term) for case, term in bound.case_terms.items()},
                "latex": to_latex(bound.exact_term),
                "order_latex": to_latex(bound.order_term),
                "value": _decimal(bound.exact_term),
            }
        )
    return {"regimes": rows, "hypotheses": list(map(show, table.hypothesis_terms))}


def _decimal(term: Term) -> str | None:
    """Twelve digits of an expression with no variable left in it."""
    if term.free:
        return None
    from flint import ctx

    from specbound.numerics.terms.rigorous import Undecided, enclose, to_ball
    from specbound.theory.transformer.regimes.summation import in_closed_form

    for bits in _PRECISIONS:
        with suppress(Undecided), ctx.workprec(bits):
            ball = to_ball(enclose(in_closed_form(term), {}, bits))
            if ball.rel_accuracy_bits() > 42:
                return ball.str(12, radius=False)
    return None


def _in_words(remark: str) -> str:
    """A remark with its few formulas in the claim language."""
    for latex, plain in ((r"\\sqrt\{(\w)\}", r"sqrt(\1)"), (r"\^\{(.*?)\}", r"^(\1)"), (r"\\ell", "l")):
        remark = re.sub(latex, plain, remark)
    return re.sub(r"\\mathrm|[\\${}]", "", remark)


def _text(report: dict[str, Any]) -> str:
    lines: list[str] = []
    for row in report["regimes"]:
        heading = "{}: p = {p}, S = {S}".format(printable(row["name"]), **row["substitution"])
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
