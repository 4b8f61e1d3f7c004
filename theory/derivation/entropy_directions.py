"""The directions in which Theorem 4.1's bound moves: it grows with a and b, which move together."""

from dataclasses import replace

from specbound.theory.derivation.entropy import (
    ENTROPY,
    GAUSSIAN_RADIUS,
    INDEX,
    KAPPA,
    LOG_FACTOR,
    a,
    b,
    kappa,
    p,
)
from specbound.theory.derivation.monotone import monotone_claims
from specbound.theory.derivation.threshold import LEAST
from specbound.theory.hints import Use
from specbound.theory.statement import Claim, Step, expand
from specbound.theory.terms import substitute, var, variables

a_1, b_1 = variables("a_1 b_1")

_IN_A_AND_B = Claim(
    "least-cost-increasing",
    LEAST <= substitute(LEAST, {a.symbol: a_1, b.symbol: b_1}),
    (*INDEX, kappa >= 0, a >= 0, a <= a_1, b >= 0, b <= b_1),
    proof=(Use("power_le", x=a, y=a_1, z=2 / (p + 2)), Use("power_le", x=b, y=b_1, z=p / (p + 2))),
)


def _through_a_and_b(claim: Claim) -> Claim:
    variable = claim.conclusion.args[1]
    # The goal compares the variable with a larger value of it, which it names with the suffix _1.
    ends = [variable, var(f"{variable.name}_1")][:: 1 if claim.conclusion.op == "increasing" else -1]
    values = {
        part.name + suffix: substitute(expand(part, ENTROPY.definitions), {variable.symbol: end})
        for part in (a, b)
        for suffix, end in zip(("", "_1"), ends, strict=True)
    }
    return replace(claim, proof=(Use("kappa-at-least-1"), Use(_IN_A_AND_B.name, kappa=KAPPA.value, **values)))


STEPS = (
    Step(
        "monotonicity",
        "How the bound moves",
        "reconstructed",
        r"$H$ decreases in $\varepsilon$ and increases in $S$, $C$, $B$, $d$, $m$ and $K$. "
        r"It is not monotone in $p$.",
        (
            *monotone_claims(GAUSSIAN_RADIUS, LOG_FACTOR),
            _IN_A_AND_B,
            *map(_through_a_and_b, monotone_claims(ENTROPY)),
        ),
    ),
)
