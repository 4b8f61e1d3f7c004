"""`specbound prove`: decide one claim, or a file of them."""

from collections import Counter
from collections.abc import Iterable

import click

from specbound import InputError
from specbound._text import printable
from specbound.checks.claims.worker import shared_worker
from specbound.cli.output import Exit, exit_for, json_option, print_json, progress

timeout_option = click.option(
    "--timeout", type=float, default=10.0, metavar="S", help="Seconds for each claim.  [default: 10]"
)


def exit_with_faults(statuses: Iterable[str], faults: Iterable[str | None]) -> Exit:
    return Exit.FAULT if any(faults) else exit_for(statuses)


class _ClaimCommand(click.Command):
    """Takes `-x^2 <= 0` for the claim, where click would see the options `-x`, `-^` and so on."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        def is_formula(argument: str) -> bool:
            return argument.startswith("-") and not argument.startswith("--") and len(argument) > 2

        return super().parse_args(
            ctx, [f" {argument}" if is_formula(argument) else argument for argument in args]
        )


@click.command("prove", cls=_ClaimCommand)
@click.argument("claim", required=False)
@click.option("--assume", multiple=True, metavar="A", help="A comparison, a chain or integer(n). Repeatable.")
@click.option("--constant", multiple=True, metavar="NAME", help="A variable that the constant of <~ may use.")
@timeout_option
@click.option("--batch", metavar="FILE.jsonl", help="Decide one {id, assume, claim} object a line.")
@click.option("--certificate", metavar="FILE", help="Save the proof, for `specbound recheck`.")
@click.option("--coq-dir", metavar="DIR", help="Save the proof as Coq files.")
@click.option("--proof", "form", flag_value="text", default=None, help="Show the main lines of the proof.")
@click.option("--latex", "form", flag_value="latex", default=None, help="Show them in LaTeX.")
@click.option("--trace", is_flag=True, help="Show the goals and moves that the proof search tried.")
@json_option
def command(
    claim: str | None,
    assume: tuple[str, ...],
    constant: tuple[str, ...],
    timeout: float,
    batch: str | None,
    certificate: str | None,
    coq_dir: str | None,
    form: str | None,
    trace: bool,
    as_json: bool,
) -> Exit:
    """Prove or refute CLAIM, written in plain text, Unicode or LaTeX.

    A claim is a comparison or a chain of them, `a <~ b` (at most a constant times), increasing(expr, x)
    or decreasing(expr, x). Every name is a real variable of which nothing is known but the assumptions.
    Exits 0 if it is proved, 1 if it is refuted and 3 if it is undecided.

    \b
    Examples:
      specbound prove "log(1 + x) >= x/(1 + x)" --assume "x > -1" --proof
      specbound prove '\\log N \\lesssim N^{p}' --assume "N >= 1" --assume "p > 0" --constant p
      specbound prove --batch claims.jsonl --timeout 5
    """
    if (claim is None) == (batch is None):
        raise InputError('give either a claim, as in specbound prove "x^2 >= 0", or --batch FILE')
    if batch is not None and (assume or constant or certificate or coq_dir or form or trace):
        raise InputError("--batch goes only with --timeout and --json; each line has its own assumptions")
    # The search process loads while this one loads the readers.
    shared_worker().start()
    if batch is not None:
        return _run_batch(batch, timeout, as_json)
    from specbound.checks.claims.api import prove

    verdict = prove(claim, assume, constant, timeout, trace)
    if verdict.certificate is None and (certificate or coq_dir):
        progress("There is no proof, so nothing was saved.")
    if verdict.certificate and certificate:
        from specbound.checks.claims.certificate_file import write_certificate

        write_certificate(certificate, verdict.certificate)
    if verdict.certificate and coq_dir:
        from specbound.checks.coq import export_to_coq

        export_to_coq([*verdict.certificate.support, verdict.certificate.proof], coq_dir)
    proof = verdict.proof(latex=form == "latex") if form else ""
    if as_json:
        extras = {"proof": proof or None} if form else {}
        print_json({**verdict.as_json(), **extras, **({"trace": list(verdict.trace)} if trace else {})})
    else:
        traced = "\n".join(verdict.trace or ["The proof search did not run to its end."]) if trace else ""
        click.echo("\n\n".join(filter(None, [str(verdict), proof, traced])))
    return exit_with_faults([verdict.status], [verdict.fault])


def _run_batch(path: str, timeout: float, as_json: bool) -> Exit:
    from specbound.checks.claims.batch import prove_batch

    rows = []
    for result in prove_batch(path, timeout):
        rows.append(result.as_json())
        if as_json:
            progress(f"[{printable(str(result.id))}] {result.status}")
        else:
            click.echo(str(result))
    counts = Counter(row["status"] for row in rows)
    if as_json:
        print_json({"results": rows})
    else:
        click.echo("\n" + ", ".join(f"{count} {status}" for status, count in counts.most_common()))
    return exit_with_faults(counts, [row.get("fault") for row in rows])
