"""`specbound cover`: empirical covering estimates beside Theorem 4.1."""

import click

from specbound import InputError
from specbound._files import write_atomically
from specbound._text import printable
from specbound.cli.output import Exit, json_option, print_json, read_assignments
from specbound.numerics.bounds.theorems import COVERING_PARAMETERS
from specbound.numerics.parameters import describe, quoted


@click.command(epilog=f"\b\nNames (d and m at most 64):\n{describe(COVERING_PARAMETERS)}")
@click.argument("assignments", nargs=-1, metavar="NAME=VALUE...")
@click.option("--seed", type=int, default=0, show_default=True, help="Seed of the random sample.")
@click.option("--samples", type=int, default=2_000, show_default=True, help="Matrices to draw, 100 to 5,000.")
@click.option(
    "--plot", metavar="FILE", help="Plot the estimates and the bound against epsilon (.png, .svg, .pdf)."
)
@json_option
def command(assignments: tuple[str, ...], seed: int, samples: int, plot: str | None, as_json: bool) -> Exit:
    """Pack and cover a random sample of small matrices, and compare with Theorem 4.1.

    The packing is a lower bound on the covering number, so the command exits 1 if it exceeds the bound.

    \b
    Example:
      specbound cover p=1 S=1.5 C=1 B=1 d=2 m=2 K=4 epsilon=0.5 --plot cover.png
    """
    from specbound.numerics.empirical_cover import estimate_cover

    if plot is not None and not plot.lower().endswith((".png", ".svg", ".pdf")):
        raise InputError(f"--plot needs a file name that ends in .png, .svg or .pdf; got {quoted(plot)}")
    estimate = estimate_cover(read_assignments(assignments), seed=seed, samples=samples)
    if plot:
        from specbound.cli.cover_plot import render_plot

        write_atomically(plot, render_plot(estimate, plot.rpartition(".")[2].lower()))
    bound, consistent = estimate.bound, estimate.log_packing <= float(estimate.bound)
    if as_json:
        fields = (
            "log_packing",
            "log_sample_cover",
            "saturated",
            "packing",
            "sample_cover",
            "samples",
            "seed",
        )
        print_json(
            {name: getattr(estimate, name) for name in fields}
            | {"bound": bound.value, "step": bound.step, "provenance": bound.provenance, "ok": consistent}
        )
    else:
        click.echo(
            f"log packing       {estimate.log_packing:.3f}  "
            f"({estimate.packing:,} of {samples:,} matrices, pairwise more than 2 epsilon apart)\n"
            f"log sample cover  {estimate.log_sample_cover:.3f}  "
            f"({estimate.sample_cover:,} of them cover the sample within epsilon)\n"
            f"bound H           {bound.value}  ({bound.step}, {bound.provenance})"
        )
        if estimate.saturated:
            click.echo("The sample is saturated: it is too small for this epsilon, so the counts fall short.")
        if not consistent:
            click.echo("The packing exceeds the bound, which contradicts the theorem.")
        if plot:
            click.echo(f"Wrote {printable(plot)}")
    return Exit.OK if consistent else Exit.REFUTED
