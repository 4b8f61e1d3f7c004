"""`specbound latex`: a theorem, a step, a regime or the whole derivation as LaTeX."""

import click

from specbound.cli.output import Exit, json_option, print_json


@click.command("latex")
@click.argument("name")
@click.argument("values", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--theorem", is_flag=True, help="Print one self-contained theorem, once the kernel has checked it."
)
@click.option("--standalone", is_flag=True, help="Print a whole document for pdflatex, not a fragment.")
@json_option
def command(name: str, values: tuple[str, ...], theorem: bool, standalone: bool, as_json: bool) -> Exit:
    """Typeset NAME: a step's id, a quantity, a regime (rank, spectral, frobenius), `regimes` or `derivation`.

    A regime takes values as in `specbound regimes`, and with p and S it is your own. --theorem takes a
    regime, theorem-4.1, theorem-3.1, post-hoc or uniform-cover. `derivation` is an appendix with proofs.

    A fragment needs amsmath and amssymb. Every statement carries its provenance.

    \b
    Examples:
      specbound latex rank --theorem
      specbound latex nuclear p=1 S=S --theorem
      specbound latex derivation --standalone > derivation.tex && pdflatex derivation.tex
    """
    from specbound.cli.regimes import read_regime

    subject = read_regime(None if name == "regimes" else name, values) if values else name
    if theorem:
        from specbound.checks.verification.theorem_latex import typeset_theorem

        latex = typeset_theorem(subject, standalone)
    else:
        from specbound.theory.views.manuscripts.documents import typeset

        latex = typeset(subject, standalone)
    if as_json:
        print_json({"name": name, "latex": latex})
    else:
        click.echo(latex, nl=False)
    return Exit.OK
