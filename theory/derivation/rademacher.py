"""The Rademacher complexity of the network, from Dudley's integral of its entropy."""

from specbound.theory.derivation.classes import radius
from specbound.theory.derivation.entropy_bounds import CUT, IN_RANGE, INTEGRAL, continuous
from specbound.theory.derivation.gap import (
    CLASS_HYPOTHESES,
    ENTROPY,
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
from specbound.theory.derivation.network_cover import MODEL, SAMPLE
from specbound.theory.derivation.networks import (
    F,
    Z,
    f,
    first,
    hidden,
    in_class,
    logOut,
    output,
    rademacher,
    readout,
)
from specbound.theory.derivation.transformer import (
    INPUT_BOUND,
    C_w,
    L,
    N,
    n,
    nested_function,
)
from specbound.theory.hints import Have, Hint, Use
from specbound.theory.statement import Claim, Step, expand
from specbound.theory.terms import (
    forall,
    function,
    sqrt,
)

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


def _from_dudley() -> tuple[Hint, ...]:
    return (
        Use("cut-in-range"),
        Use("output-radius"),
        Have(forall([u], IN_RANGE, continuous(lambda v: E[v])), Have(u > 0), Use("entropy-continuous")),
        Have(forall([u], IN_RANGE, logOut[F, Z, C_w * u] <= E[u]), Have(u > 0), Use("network-cover")),
        Use("dudley", majorant=function(u, E[u]), a=CUT, b=C_w),
    )


def _from_integral(form: str) -> tuple[Hint, ...]:
    """The closed forms define neither H nor E, so those are given their values here."""
    written_out = {
        definition.symbol.name: nested_function(definition.symbol.args, expand(definition.symbol, _ENTROPIES))
        for definition in _ENTROPIES
    }
    integral = expand(INTEGRAL, _ENTROPIES)
    return (
        Use("rademacher-integral", I=integral, R=rademacher_bound(integral), **written_out),
        Use(f"integral-below-{form}", **written_out),
        Have(integral <= I),
        Have(C_w / sqrt(n) * (I - integral) >= 0),
    )


_ENTROPIES = (*MATRIX_ENTROPIES, ENTROPY)

RADEMACHER_STEP = Step(
    "rademacher",
    "The Rademacher complexity",
    "reconstructed",
    r"Dudley's integral, cut at $u = 1/\sqrt{n}$, bounds the Rademacher complexity on every sample by "
    r"$R = C_w (4 + 12 I) / \sqrt{n}$, with $I$ in any of its three forms.",
    (
        _BOUNDED_OUTPUT,
        *(
            Claim(
                f"rademacher-{form}",
                rademacher[F, Z] <= R,
                (*form_hypotheses(form), *MODEL, *SAMPLE),
                form_definitions(form),
                _from_dudley() if form == "integral" else _from_integral(form),
            )
            for form in FORMS
        ),
    ),
    quantities=tuple(RADEMACHER.values()),
)

STEPS = (RADEMACHER_STEP,)
