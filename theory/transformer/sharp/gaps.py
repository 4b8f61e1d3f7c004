"""The gap from a cover at one scale, with no chaining."""

from specbound.theory.library.classes import radius
from specbound.theory.library.learning import (
    Deviates,
    F,
    P,
    Z,
    chance,
    drawn,
    f,
    in_class,
    inputs,
    lossRange,
    lossSlope,
    output,
    rademacher,
    reach,
    samples,
    tokens,
)
from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import Term, eq, exp, forall, sqrt, var
from specbound.theory.transformer.constants import INPUT_BOUND, B, C_w, L, T, counts, n
from specbound.theory.transformer.covering.entropy import K
from specbound.theory.transformer.generalization import gap
from specbound.theory.transformer.generalization.gap import (
    LOSS_HYPOTHESES,
    B_loss,
    L_loss,
    Omega,
    R,
    delta,
    gap_bound,
)
from specbound.theory.transformer.generalization.network_cover import MODEL, SAMPLE
from specbound.theory.transformer.generalization.rademacher import RADEMACHER_STEP
from specbound.theory.transformer.networks import activation, phi
from specbound.theory.transformer.sharp.allocation import ANY_COVER, READOUT, TOTALS, E, u

TASK = (*counts(n), eq(samples[P], n), eq(tokens[P], T), reach[P] <= B)
LOSS = (*LOSS_HYPOTHESES, Omega >= 0, lossSlope[P] <= L_loss, lossRange[P] <= B_loss)
LEVEL = delta * exp(-Omega)


def _complexity(entropy: Term) -> Term:
    return C_w * (u + sqrt(2 * entropy / n))


_COMPLEXITY = Definition(R, _complexity(E))
_DOMAIN = (C_w > 0, u > 0, E >= 0, *counts(n))
_BOUNDED_OUTPUT = next(claim for claim in RADEMACHER_STEP.claims if claim.name == "output-radius")

SINGLE_SCALE = Step(
    "single-scale",
    "One scale in place of chaining",
    "extension",
    r"If $\log \mathcal{N}(C_w u) \le E$ on every sample, the Rademacher complexity is at most "
    r"$R = C_w (u + \sqrt{2E/n})$, and the gap follows as in Theorem 3.1. This holds for the $E(u)$ of that "
    r"theorem, and for any shares and covers of the matrices.",
    (
        Claim(
            "single-scale-paper",
            rademacher[F, Z] <= R,
            (*gap.CLASS_HYPOTHESES, *MODEL, *SAMPLE, u > 0),
            (*gap.ENTROPY_DEFINITIONS, Definition(R, _complexity(gap.E[u]))),
            (
                *map(Use, ("output-radius", "network-cover")),
                Use("massart", e=C_w * u, b=C_w, h=gap.E[u]),
            ),
        ),
        Claim(
            "any-output-radius",
            in_class(radius[output[f, Z]] <= C_w),
            (*READOUT, *counts(L), B > 0, radius[inputs[Z]] <= B, in_class(eq(activation[f], phi))),
            (INPUT_BOUND,),
            _BOUNDED_OUTPUT.proof,
        ),
        Claim(
            "single-scale",
            chance[P, Deviates[F, P, gap_bound(R)]] <= LEVEL,
            (*ANY_COVER, *TASK, *LOSS, n * T <= K),
            (*TOTALS, _COMPLEXITY),
            (
                Use("any-radius-positive"),
                Have(
                    forall([Z], [drawn[Z, P]], rademacher[F, Z] <= R),
                    *map(Use, ("drawn-size", "drawn-length", "drawn-radius")),
                    *map(Use, ("any-output-radius", "any-allocation")),
                    Use("massart", e=C_w * u, b=C_w, h=E),
                ),
                Use("gap-from-complexity"),
            ),
        ),
    ),
    quantities=(
        Quantity("rademacher-single-scale", R, _COMPLEXITY.value, "extension", (), _DOMAIN),
        Quantity(
            "gap-single-scale",
            var("gap"),
            gap_bound(R),
            "extension",
            (_COMPLEXITY,),
            (*_DOMAIN, *LOSS_HYPOTHESES, Omega >= 0),
        ),
    ),
)

STEPS = (SINGLE_SCALE,)
