"""`specbound certify`: an upper bound on the true error of a trained reference Transformer."""

from dataclasses import asdict
from decimal import Decimal

import click

from specbound.cli.output import Exit, json_option, print_json, read_assignments
from specbound.numerics.certification.guarantee import DELTA, ROW_BOUND, Guarantee, certify
from specbound.numerics.certification.margins import ACTIVATIONS
from specbound.numerics.parameters import describe, read_parameters

_PARAMETERS = (DELTA, ROW_BOUND)


def _report(result: Guarantee) -> str:
    lines = [
        f"true error <= {result.error_bound} with probability at least 1 - {result.delta}",
        f"  route               {result.route} [{result.provenance}: not in the paper]",
        f"  samples             {result.n:,}",
        f"  training error      {result.training_error}",
        f"  margin error        {result.margin_error} at margin {result.margin}",
        f"  rounding allowance  {result.rounding_allowance}",
        f"  log cover U         {result.log_cover}",
        f"  penalty Omega       {result.penalty}",
    ]
    if Decimal(result.error_bound) >= Decimal("0.5"):
        lines.append("That is no better than a coin. It takes a small margin error, and n far above U.")
    lines += ["", "  layer  kind  covered at rank  spectral norm"]
    lines += [f"  {m.layer:<6} {m.kind:<5} {m.rank:<16} {m.spectral_norm}" for m in result.matrices]
    lines += [
        "",
        f"For comparison, theorem-3.1 [{result.gap_provenance}: the constants are ours] bounds the gap of",
        f"the ramp loss at that margin by {result.gap_bound}"
        + (", which says nothing about a loss in [0, 1]." if Decimal(result.gap_bound) >= 1 else "."),
        "",
        "Assumed, since it cannot be checked from the files:",
        *(f"  - {each}" for each in result.assumes),
    ]
    return "\n".join(lines)


@click.command(epilog=f"\b\nNames:\n{describe(_PARAMETERS)}")
@click.argument("weights")
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--data", required=True, metavar="FILE.npz", help="The training data: X (n, T, N), y (+1, -1).")
@click.option("--activation", type=click.Choice(list(ACTIVATIONS)), default="relu", show_default=True)
@json_option
def command(weights: str, assignments: tuple[str, ...], data: str, activation: str, as_json: bool) -> Exit:
    """Bound the true error of a trained reference Transformer.

    WEIGHTS is a safetensors file with the square matrices layers.0.qk, layers.0.v, layers.0.m, layers.1.qk,
    ..., which act on row vectors, and the vector readout. An error is y f(X) <= 0.

    \b
    Example:
      specbound certify model.safetensors --data train.npz delta=0.01
    """
    values = read_parameters(read_assignments(assignments), _PARAMETERS)
    result = certify(weights, data, delta=values["delta"], B=values["B"], activation=activation)
    if as_json:
        print_json(asdict(result))
    else:
        click.echo(_report(result))
    return Exit.OK
