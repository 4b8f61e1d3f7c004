"""A regime's bound on the gap, as an instance of `regime-gap`. A user's regime takes the same route."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from specbound.theory.library.arithmetic import worked_out
from specbound.theory.logic.hints import Have, Hint, Use
from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.logic.terms import Term, as_term, eq, function, maximum, substitute, subterms
from specbound.theory.transformer.constants import KINDS, Kind, L, L_phi, T, counts, k, n
from specbound.theory.transformer.covering.entropy import Lambda
from specbound.theory.transformer.regimes import gap
from specbound.theory.transformer.regimes.gap import Phi, T_rss, g, shared
from specbound.theory.transformer.regimes.orders import geometric
from specbound.theory.transformer.regimes.summation import (
    REGIMES,
    Spectrum,
    is_geometric,
    regime_hypotheses,
    rho,
    summed,
)


def _sums_over_layers(indices: Sequence[Term], complexity: Term) -> Iterator[Hint]:
    """Each geometric sum of the general lemma is positive, and is L if the complexity has none."""
    written = [part for part in subterms(complexity) if is_geometric(part)]
    for layers in written:
        yield Have(layers >= 1, Use("sum_term_le", f=layers.args[0], a=0, b=L - 1, j=0))
    for index in indices:
        layers = geometric(gap.depth_exponent(index))
        if index is as_term(0) or not written:
            yield Have(
                eq(layers, L),
                Use("sum_congruence", f=layers.args[0], g=function(k, 1), a=0, b=L - 1),
                Use("sum_constant", c=1, a=0, b=L - 1),
            )


def regime_claim(
    name: str, spectra: Mapping[Kind, Spectrum], complexity: Term, given: Sequence[Term] = ()
) -> Claim:
    """The bound on the gap in which `complexity` is the regime's rss bound. `given` adds hypotheses."""
    indices = list(dict.fromkeys(as_term(p) for p, _ in spectra.values()))
    largest = as_term(max(Fraction(2) if index.free else index.value for index in indices))
    constant = worked_out(7 * (1 + largest / 2))
    factors = [worked_out(gap.logarithmic_factor(index)) for index in indices]
    values = {
        shared(kind, quantity).symbol: as_term(value)
        for kind in KINDS
        for quantity, value in zip("pS", spectra[kind], strict=True)
    }
    own = (fact for fact in regime_hypotheses(spectra) if fact is not (rho > 0))
    return Claim(
        name,
        gap.rarely_exceeded(gap.regime_gap(constant)),
        (
            *(*own, *given, *counts(T, n), L_phi > 0, *gap.TASK),
            *(substitute(fact, values) for fact in gap.CLASS),
        ),
        (Definition(T_rss, complexity), Definition(Phi, maximum(*factors)), *gap.DEFINITIONS),
        (
            *(Have(positive > 0) for positive in (rho, g, Lambda)),
            *(
                Have(eq(gap.logarithmic_factor(p), factor))
                for p, factor in zip(indices, factors, strict=True)
            ),
            *_sums_over_layers(indices, complexity),
            Use(
                "regime-gap",
                c=constant,
                p_max=largest,
                **{name: value for (name, _), value in values.items()},
            ),
        ),
    )


def _shipped(regime: str) -> Claim:
    spectra = dict.fromkeys(KINDS, REGIMES[regime])
    return regime_claim(f"regime-theorems-{regime}", spectra, summed("rss", spectra).exact)


CLAIMS = {regime: _shipped(regime) for regime in REGIMES}

STEP = Step(
    "regime-theorems",
    "The gap in each regime",
    "reconstructed",
    r"In the rank, spectral and Frobenius regimes, the gap is at most that regime's rss bound over "
    r"$\sqrt{n}$, up to logarithms and a term that grows like $\sqrt{L}$.",
    tuple(CLAIMS.values()),
)

STEPS = (STEP,)
