"""`specbound eval`: the value of Theorem 4.1 or Theorem 3.1."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import TYPE_CHECKING

import click

from specbound.cli.output import Exit, json_option, print_json, read_assignments
from specbound.numerics.bounds.gap import FORMS, Form
from specbound.numerics.bounds.theorems import (
    COVERING_PARAMETERS,
    DEFAULT_DIGITS,
    LAYER_PARAMETERS,
    SETTING_PARAMETERS,
    Bound,
    covering_bound,
    gap_bound,
)
from specbound.numerics.parameters import describe, read_number

if TYPE_CHECKING:
    from specbound.numerics.bounds.post_hoc import PostHocBound
    from specbound.numerics.bounds.sharp.bound import SharpBound

_assignments = click.argument("assignments", nargs=-1, metavar="NAME=VALUE...")
_digits_option = click.option(
    "--digits", type=int, default=DEFAULT_DIGITS, show_default=True, help="Significant digits, up to 1,000."
)


def bound_fields(bound: Bound) -> dict[str, str]:
    return {"step": bound.step, "provenance": bound.provenance, "value": bound.value}


def provenance_line(bound: Bound) -> str:
    return f"{bound.step} [{bound.provenance}]: the constants and logarithms are ours, not the paper's"


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Evaluate Theorem 4.1 or Theorem 3.1, rounded correctly to any number of digits.

    Values are read exactly: 0.05, 1e-500 and 2/3 mean what they say.

    \b
    Example:
      specbound eval covering p=1 S=4 C=1 B=1 d=64 m=64 K=1000 epsilon=0.1
    """
    if context.invoked_subcommand is None:
        raise click.UsageError("say what to evaluate: `eval covering` or `eval gap`")


@command.command(epilog=f"\b\nNames:\n{describe(COVERING_PARAMETERS)}")
@_assignments
@_digits_option
@json_option
def covering(assignments: tuple[str, ...], digits: int, as_json: bool) -> Exit:
    """Theorem 4.1: the log covering number of a class of linear maps.

    \b
    Example:
      specbound eval covering p=1 S=4 C=1 B=1 d=64 m=64 K=1000 epsilon=0.1
    """
    bound = covering_bound(read_assignments(assignments), digits=digits)
    if as_json:
        print_json(bound_fields(bound))
    else:
        click.echo(f"log covering number <= {bound.value}\n{provenance_line(bound)}")
    return Exit.OK


def _print_rows(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  " + "  ".join(map(str.ljust, row, widths)).rstrip())


def _print_choices(bound: "PostHocBound") -> None:
    click.echo(f"\nChosen after training, at a price of Omega = {bound.penalty} (eta = 1 + 1/(8L)):")
    rows = [("layer", "kind", "rank", "p", "S", "C")] + [
        (str(item.layer), item.kind, str(item.rank), str(item.p), f"2^{item.k}", f"eta^{item.i}")
        for item in bound.matrices
    ]
    _print_rows(rows)
    click.echo("Singular values that the table leaves out count as 0. Rounding C and C_w is an extension.")


def _warn_if_vacuous(bound: Bound, values: Mapping[str, str]) -> None:
    if Decimal(bound.value) >= read_number(values.get("B_loss", 1), "B_loss"):
        click.echo("The bound is at least B_loss, so at these values it says nothing about the risk.")


def _ratio(larger: str, smaller: str) -> str:
    """As `x 12.3`; empty when the smaller is zero."""
    context = Context(3, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return f"x {context.divide(Decimal(larger), Decimal(smaller)):g}" if Decimal(smaller) else ""


def _print_sharp(bound: "SharpBound", form: Form, values: Mapping[str, str], is_trained: bool) -> None:
    from specbound.numerics.bounds.sharp.bound import SOURCES

    click.echo(f"|risk - training risk| <= {bound.value}  (route {bound.step})")
    is_ours = bound.provenance == "extension"
    click.echo(f"{bound.step} [extension]: not in the paper" if is_ours else provenance_line(bound))
    _warn_if_vacuous(bound, values)
    click.echo("\nEach route, and its ratio to the least:")
    rows = [
        (f"{step} [extension]", value) for step, value in bound.routes.items() if step != "theorem-3.1"
    ] + [
        ("theorem-3.1 [reconstructed], at best", bound.routes["theorem-3.1"]),
        (f"theorem-3.1 [reconstructed], form {form}", bound.baseline),
    ]
    _print_rows([(name, value, _ratio(value, bound.value)) for name, value in rows])
    click.echo("\nWhere the looseness lies (the bound as each source is added):")
    before = ["0", *(source.bound for source in bound.breakdown)]
    _print_rows(
        [
            (source.name, source.bound, _ratio(source.bound, earlier), SOURCES[source.name])
            for source, earlier in zip(bound.breakdown, before, strict=False)
        ]
    )
    if is_trained:
        click.echo(f"\nChosen after training, at a price of Omega = {bound.penalty}:")
        header = ("layer", "kind", "rank", "tail in", "tail", "radius", "entropy")
        if bound.matrices:
            _print_rows([header, *(tuple(map(str, asdict(item).values())) for item in bound.matrices)])
        click.echo("Singular values that the table leaves out count as 0.")


def _sharp(values: Mapping[str, str], form: Form, spectra: str | None, digits: int, as_json: bool) -> Exit:
    from specbound.numerics.bounds.sharp.bound import sharp_bound
    from specbound.numerics.spectra_table import read_spectra

    table = None if spectra is None else read_spectra(spectra)
    bound = sharp_bound(values, spectra=table, form=form, digits=digits)
    if as_json:
        print_json({**asdict(bound), "route": bound.step, "form": form})
    else:
        _print_sharp(bound, form, values, is_trained=table is not None)
    return Exit.OK


@command.command(
    epilog=f"\b\nNames:\n{describe(SETTING_PARAMETERS)}\n\n"
    f"\b\nWithout --spectra, also:\n{describe(LAYER_PARAMETERS)}"
)
@_assignments
@click.option(
    "--form",
    type=click.Choice(FORMS),
    default="sum",
    show_default=True,
    help="The form of Dudley's integral.",
)
@click.option(
    "--spectra", metavar="FILE", help="A table layer,kind,sigma of a trained model's singular values."
)
@click.option(
    "--sharp", is_flag=True, help="Go beyond the paper: the least bound, its route and a breakdown."
)
@_digits_option
@json_option
def gap(
    assignments: tuple[str, ...], form: Form, spectra: str | None, sharp: bool, digits: int, as_json: bool
) -> Exit:
    """Theorem 3.1: the generalization gap of a Transformer.

    The layers are identical and the class is fixed in advance. With --spectra, each matrix gets its own
    p, S and C from its singular values, and the bound pays for those choices. With --sharp, the value is
    the least of Theorem 3.1 and our own extensions.

    \b
    Examples:
      specbound eval gap L=2 N=8 T=9 n=1e9 delta=0.05 p=0 S=4 C_QK=1 C_V=1 C_M=1
      specbound eval gap --spectra examples/spectra.csv N=8 T=9 n=1e9 delta=0.05
      specbound eval gap --sharp L=2 N=8 T=9 n=1e6 delta=0.05 p=0 S=2 C_QK=1 C_V=1 C_M=1
    """
    values, post_hoc = read_assignments(assignments), None
    if sharp:
        return _sharp(values, form, spectra, digits, as_json)
    if spectra is None:
        bound = gap_bound(values, form=form, digits=digits)
    else:
        from specbound.numerics.bounds.post_hoc import post_hoc_bound
        from specbound.numerics.spectra_table import read_spectra

        bound = post_hoc = post_hoc_bound(read_spectra(spectra), values, form=form, digits=digits)
    if as_json:
        payload: dict[str, object] = {**bound_fields(bound), "form": form}
        if post_hoc:
            payload["penalty"] = post_hoc.penalty
            payload["matrices"] = [
                {**vars(item), "p": float(item.p), "p_exact": str(item.p)} for item in post_hoc.matrices
            ]
        print_json(payload)
        return Exit.OK
    click.echo(f"|risk - training risk| <= {bound.value}  (form {form})\n{provenance_line(bound)}")
    _warn_if_vacuous(bound, values)
    if post_hoc:
        _print_choices(post_hoc)
    return Exit.OK
