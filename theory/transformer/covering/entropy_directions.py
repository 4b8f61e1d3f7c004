"""The directions in which Theorem 4.1's bound moves. Each is a case of moving all variables at once."""

from dataclasses import replace

from specbound.theory.library.monotone import monotone_claims
from specbound.theory.logic.hints import Use
from specbound.theory.logic.statement import Claim, Step, expand
from specbound.theory.logic.terms import Term, substitute, var, variables
from specbound.theory.transformer.covering.entropy import (
    ENTROPY,
    GAUSSIAN_RADIUS,
    INDEX,
    LOG_FACTOR,
    B,
    G,
    Lambda,
    S,
    a,
    b,
    d,
    epsilon,
    kappa,
    m,
    p,
    q,
)

_VALUE = {definition.symbol: definition.value for definition in ENTROPY.definitions}
_RISING = tuple(map(var, ENTROPY.increasing))


def _moved(term: Term) -> Term:
    """The term at a second point, whose variables have the suffix _2. The index p stays."""
    fixed = (p.symbol, kappa.symbol)
    return substitute(term, {symbol: var(f"{symbol[0]}_2") for symbol in term.free if symbol not in fixed})


def _grows(
    name: str, term: Term, rising: tuple[Term, ...], *given: Term, proof: tuple[Use, ...] = ()
) -> Claim:
    ordered = (variable <= _moved(variable) for variable in rising)
    return Claim(name, term <= _moved(term), (*given, *ordered), proof=proof)


def _with_values(claim: Claim, *defined: Term) -> Use:
    """Use a lemma with some of its variables written out, at both points."""
    values = {symbol.name: expand(symbol, ENTROPY.definitions) for symbol in defined}
    return Use(
        claim.name, **values, **{f"{n}_2": _moved(value) for n, value in values.items() if n != "kappa"}
    )


_FINER = (_moved(epsilon) > 0, _moved(epsilon) <= epsilon)
_HEAD = _grows("head-cost-increasing", _VALUE[a], (S, d, m, Lambda), *(x >= 0 for x in (S, d, m, Lambda)))
_TAIL = _grows("tail-cost-increasing", _VALUE[b], (q, B, G), q > 0, B >= 0, G > 0, *_FINER)
_TOTAL = _grows(
    "total-cost-increasing",
    ENTROPY.value,
    (a, b),
    *(*INDEX, kappa >= 0, a >= 0, b >= 0),
    proof=(
        Use("power_le", x=a, y=_moved(a), z=2 / (p + 2)),
        Use("power_le", x=b, y=_moved(b), z=p / (p + 2)),
    ),
)
_LOGARITHM = _grows(
    "Lambda-jointly-monotone", _VALUE[Lambda], variables("C B"), *LOG_FACTOR.hypotheses[:2], *_FINER
)
_RADIUS = _grows("G-jointly-monotone", _VALUE[G], variables("m K"), m >= 1, var("K") >= 1)
_SIDE = _grows("side-increasing", _VALUE[q], (d, m))
_JOINTLY = _grows(
    "H-jointly-monotone",
    ENTROPY.expanded,
    _RISING,
    *(hypothesis for hypothesis in ENTROPY.hypotheses if hypothesis.op != "integer"),
    *_FINER,
    proof=(
        Use("kappa-at-least-1"),
        *(Use(claim.name) for claim in (_LOGARITHM, _RADIUS, _SIDE)),
        _with_values(_HEAD, Lambda),
        _with_values(_TAIL, q, G),
        _with_values(_TOTAL, kappa, a, b),
    ),
)


def _as_a_case(claim: Claim) -> Claim:
    variable = claim.conclusion.args[1]
    values = {f"{each.name}_2": each for each in (*_RISING, epsilon)}
    # The goal compares the variable with a larger value of it, which it names with the suffix _1.
    larger = f"{variable.name}_2" if claim.conclusion.op == "increasing" else variable.name
    return replace(claim, proof=(Use(_JOINTLY.name, **{**values, larger: var(f"{variable.name}_1")}),))


STEPS = (
    Step(
        "monotonicity",
        "How the bound moves",
        "reconstructed",
        r"$H$ decreases in $\varepsilon$ and increases in $S$, $C$, $B$, $d$, $m$ and $K$. "
        r"It is not monotone in $p$.",
        (
            *(_HEAD, _TAIL, _TOTAL, _LOGARITHM, _RADIUS, _SIDE, _JOINTLY),
            *monotone_claims(GAUSSIAN_RADIUS, LOG_FACTOR),
            *map(_as_a_case, monotone_claims(ENTROPY)),
        ),
    ),
)
