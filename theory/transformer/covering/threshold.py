"""The best threshold between the head and the tail of a spectrum, and the constant kappa that it yields."""

from dataclasses import replace

from specbound.theory.library.monotone import monotone_claims
from specbound.theory.logic.hints import Cases, Have, Hint, Use
from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.logic.terms import as_term, eq, exp, forall, function, log, sqrt, substitute, variables
from specbound.theory.transformer.covering.entropy import INDEX, KAPPA, a, at, b, kappa, p

tau, y, p_1 = variables("tau y p_1")

COST = a * tau**-p + b * tau**2
LEAST = kappa * a ** (2 / (p + 2)) * b ** (p / (p + 2))

_KAPPA = (Definition(kappa, KAPPA.value),)
_BEST = (p * a / (2 * b)) ** (1 / (p + 2))
_INTERIOR = (p > 0, p <= 2, a > 0, b > 0)
_QUADRANT = (*INDEX, a >= 0, b >= 0)
_BELOW_EVERY_COST = forall([tau], [tau > 0], y <= COST)


def _by_region(interior: list[Hint], flat: list[Hint], no_head: list[Hint], no_tail: list[Hint]) -> Cases:
    """The infimum is attained only when p, a and b are all positive; the other cases are p, a or b zero."""
    return Cases(p > 0, [Cases(a > 0, [Cases(b > 0, interior, no_tail)], no_head)], flat)


# Each part of the cost is its share of the least cost times an exponential, which lies above its tangent.
_SHIFT = log(tau) - log(_BEST)
_TANGENTS: list[Hint] = [
    Use("threshold-head"),
    Use("threshold-tail"),
    Use("exp_tangent", x=-p * _SHIFT),
    Use("exp_tangent", x=2 * _SHIFT),
    Have(eq(a * tau**-p, a * _BEST**-p * exp(-p * _SHIFT))),
    Have(eq(b * tau**2, b * _BEST**2 * exp(2 * _SHIFT))),
    Have(a * _BEST**-p * (1 + -p * _SHIFT) <= a * tau**-p),
    Have(b * _BEST**2 * (1 + 2 * _SHIFT) <= b * tau**2),
]

# Outside the interior, a y above the infimum would exceed the cost at a small or a large threshold.
_SMALL, _LARGE = sqrt((y - a) / (b + 1)), ((a + 1) / y) ** (1 / p)
_SHRINK_TAIL = Have(
    y <= a,
    Cases(
        y <= a,
        [],
        [Use(_BELOW_EVERY_COST, tau=_SMALL), Have(eq(a * _SMALL**-p, a)), Have(b * _SMALL**2 < y - a)],
    ),
)
_SHRINK_HEAD = Have(y <= 0, Cases(y <= 0, [], [Use(_BELOW_EVERY_COST, tau=_LARGE), Have(a * _LARGE**-p < y)]))

THRESHOLD = Step(
    "threshold",
    "The best threshold",
    "reconstructed",
    r"For $a, b \ge 0$, the infimum of $a \tau^{-p} + b \tau^2$ over $\tau > 0$ is "
    r"$\kappa(p)\, a^{2/(p+2)} b^{p/(p+2)}$: this is a lower bound, and no larger number is. "
    r"When $p$, $a$ and $b$ are positive it is attained at $\tau = (pa / (2b))^{1/(p+2)}$.",
    (
        Claim("threshold-head", eq(a * _BEST**-p, 2 / (p + 2) * LEAST), _INTERIOR, _KAPPA),
        Claim("threshold-tail", eq(b * _BEST**2, p / (p + 2) * LEAST), _INTERIOR, _KAPPA),
        Claim(
            "threshold-attained",
            eq(substitute(COST, {tau.symbol: _BEST}), LEAST),
            _INTERIOR,
            _KAPPA,
            (Use("threshold-head"), Use("threshold-tail")),
        ),
        Claim("threshold-at-zero", eq(LEAST, a), (eq(p, 0), a >= 0, b >= 0), _KAPPA),
        Claim(
            "threshold-lower-bound",
            LEAST <= COST,
            (*_QUADRANT, tau > 0),
            _KAPPA,
            (_by_region(_TANGENTS, [Use("threshold-at-zero")], [], []),),
        ),
        Claim(
            "threshold-greatest",
            y <= LEAST,
            (*_QUADRANT, _BELOW_EVERY_COST),
            _KAPPA,
            (
                _by_region(
                    [Use(_BELOW_EVERY_COST, tau=_BEST), Use("threshold-attained")],
                    [Use("threshold-at-zero"), _SHRINK_TAIL],
                    [_SHRINK_TAIL],
                    [_SHRINK_HEAD],
                ),
            ),
        ),
    ),
)

# kappa(p) is the least value of tau^-p + tau^2. For the larger index p_1 that is reached at some
# tau <= 1, where the smaller index costs no more.
_LATER_BEST = (p_1 * 1 / (2 * as_term(1))) ** (1 / (p_1 + 2))
_KAPPA_INCREASES = Cases(
    p_1 > 0,
    [
        Use("threshold-lower-bound", a=1, b=1, tau=_LATER_BEST, kappa=KAPPA.value),
        Use("threshold-attained", a=1, b=1, p=p_1, kappa=at(KAPPA, p=p_1)),
        Have(_LATER_BEST**-p <= _LATER_BEST**-p_1),
    ],
    [Use("congruence", x=p, y=p_1, f=function(p, KAPPA.value))],
)

KAPPA_STEP = Step(
    "kappa",
    "The constant of the threshold",
    "reconstructed",
    r"$\kappa(p) = (1 + p/2) (2/p)^{p/(p+2)}$ increases from $\kappa(0) = 1$ to $\kappa(2) = 2$.",
    (
        Claim("kappa-form", eq(kappa, (1 + p / 2) * (2 / p) ** (p / (p + 2))), (p > 0, p <= 2), _KAPPA),
        Claim("kappa-at-0", eq(at(KAPPA, p=0), 1)),
        Claim("kappa-at-2", eq(at(KAPPA, p=2), 2)),
        *(replace(claim, proof=(_KAPPA_INCREASES,)) for claim in monotone_claims(KAPPA)),
        Claim(
            "kappa-at-least-1",
            kappa >= 1,
            INDEX,
            _KAPPA,
            (Use("kappa-increasing-p", p=0, p_1=p), Use("kappa-at-0")),
        ),
        Claim(
            "kappa-at-most-2",
            kappa <= 2,
            INDEX,
            _KAPPA,
            (Use("kappa-increasing-p", p_1=2), Use("kappa-at-2")),
        ),
    ),
    quantities=(KAPPA,),
)

STEPS = (THRESHOLD, KAPPA_STEP)
