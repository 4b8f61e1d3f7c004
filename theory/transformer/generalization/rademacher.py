"""The Rademacher complexity of the network, from Dudley's integral of its entropy."""

from collections.abc import Iterator

from specbound.theory.library.classes import radius
from specbound.theory.library.learning import F, Z, f, in_class, logOut, output, rademacher, size
from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.logic.terms import eq, function, sqrt, var
from specbound.theory.transformer.constants import INPUT_BOUND, C_w, L, N, counts, n
from specbound.theory.transformer.generalization.closed_forms import INTEGRAL
from specbound.theory.transformer.generalization.entropy_bounds import CUT, SIGNS, continuous, in_range
from specbound.theory.transformer.generalization.gap import (
    CLASS_HYPOTHESES,
    ENTROPY,
    ENTROPY_DEFINITIONS,
    ENTROPY_INTEGRAL,
    FORMS,
    MATRIX_ENTROPIES,
    RADEMACHER,
    E,
    I,
    R,
    form_definitions,
    form_hypotheses,
    rademacher_bound,
    u,
)
from specbound.theory.transformer.generalization.network_cover import MODEL, SAMPLE
from specbound.theory.transformer.networks import first, hidden, readout

J = var("J")
_BOUND = (Definition(I, J), Definition(R, rademacher_bound(I)))
_COVER = in_range(logOut[F, Z, C_w * u] <= E[u])
_LAST = hidden[f, Z, L]
_BOUNDED_OUTPUT = Claim(
    "output-radius",
    in_class(radius[output[f, Z]] <= C_w),
    (*CLASS_HYPOTHESES, *MODEL, *SAMPLE),
    (INPUT_BOUND,),
    (
        Use("hidden-radius", k=L),
        Use("later-input-bound", k=L),
        Use("first-radius", X=_LAST),
        Use("frobenius-norm", W=readout[f], d=N, m=1),
        Use("image-radius", X=first[Z, _LAST], W=readout[f], C=C_w, b=1),
        Use("network-output"),
    ),
)


_DUDLEY = Claim(
    "rademacher-from-entropy",
    rademacher[F, Z] <= R,
    (
        *counts(n),
        eq(size[Z], n),
        C_w > 0,
        _BOUNDED_OUTPUT.conclusion,
        in_range(continuous(E[u])),
        _COVER,
        INTEGRAL <= J,
    ),
    _BOUND,
    (
        Use("cut-in-range"),
        Use("dudley", majorant=function(u, E[u]), a=CUT, b=C_w),
        Have(C_w / sqrt(n) * (I - INTEGRAL) >= 0),
    ),
)
_ABOVE_INTEGRAL = Claim(
    "rademacher-above-integral",
    rademacher[F, Z] <= R,
    (*CLASS_HYPOTHESES, *MODEL, *SAMPLE, INTEGRAL <= J),
    (*ENTROPY_DEFINITIONS, *_BOUND),
    (
        *SIGNS,
        Use("output-radius"),
        Use("entropy-continuous"),
        Have(_COVER, Have(u > 0), Use("network-cover")),
        Use("rademacher-from-entropy"),
    ),
)


def _in_form(form: str) -> Iterator[Claim]:
    """A closed form does not define E, so it is first proved with that definition added."""
    hypotheses, definitions = (*form_hypotheses(form), *MODEL, *SAMPLE), form_definitions(form)
    proof = (Use(_ABOVE_INTEGRAL.name, J=ENTROPY_INTEGRAL[form]),)
    if form != "integral":
        name, added = f"rademacher-through-{form}", (*MATRIX_ENTROPIES, ENTROPY)
        yield Claim(
            name,
            rademacher[F, Z] <= R,
            hypotheses,
            definitions + added,
            (Use(f"entropy-integral-{form}"), *proof),
        )
        proof = (Use(name),)
    yield Claim(f"rademacher-{form}", rademacher[F, Z] <= R, hypotheses, definitions, proof)


RADEMACHER_STEP = Step(
    "rademacher",
    "The Rademacher complexity",
    "reconstructed",
    r"Dudley's integral, cut at $u = 1/\sqrt{n}$, bounds the Rademacher complexity on every sample by "
    r"$R = C_w (4 + 12 I) / \sqrt{n}$, with $I$ in any of its three forms.",
    (_BOUNDED_OUTPUT, _DUDLEY, _ABOVE_INTEGRAL, *(claim for form in FORMS for claim in _in_form(form))),
    quantities=tuple(RADEMACHER.values()),
)

STEPS = (RADEMACHER_STEP,)
