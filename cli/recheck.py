"""`specbound recheck`: replay a certificate."""

import click

from specbound.cli.output import Exit, json_option, print_json, progress


@click.command("recheck")
@click.argument("file")
@click.option("--coq", is_flag=True, help="Have Coq check the certificate too.")
@click.option("--coq-dir", metavar="DIR", help="Keep the Coq files in this folder.")
@json_option
def command(file: str, coq: bool, coq_dir: str | None, as_json: bool) -> Exit:
    """Replay the certificate in FILE with the kernel alone, and show what it establishes.

    Exits 0 if it is accepted, 1 if it is rejected, and 2 if FILE is not a certificate.

    \b
    Example:
      specbound prove "2*a*b <= a^2 + b^2" --certificate proof.json
      specbound recheck proof.json --coq
    """
    from specbound.checks.claims.replaying import recheck

    result = recheck(file, coq, coq_dir, progress)
    if as_json:
        print_json(result.as_json())
    else:
        click.echo(str(result))
    return Exit.OK if result.ok else Exit.REFUTED
