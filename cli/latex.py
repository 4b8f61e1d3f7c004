"""`specbound latex`: a step, a regime, the table or the whole derivation as LaTeX."""

import click

from specbound.cli.output import Exit, json_option, print_json


@click.command("latex")
@click.argument("name")
@click.option("--standalone", is_flag=True, help="Print a whole document for pdflatex, not a fragment.")
@json_option
def command(name: str, standalone: bool, as_json: bool) -> Exit:
    """Typeset NAME: a step's id, a regime (rank, spectral, frobenius), `regimes` or `derivation`.

    A fragment needs amsmath and amssymb. Every statement carries its provenance.

    \b
    Examples:
      specbound latex theorem-4.1
      specbound latex derivation --standalone > derivation.tex && pdflatex derivation.tex
    """
    from specbound.theory.views.manuscripts.documents import typeset

    latex = typeset(name, standalone)
    if as_json:
        print_json({"name": name, "latex": latex})
    else:
        click.echo(latex, nl=False)
    return Exit.OK
