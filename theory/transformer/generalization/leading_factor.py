"""The authors' leading factor T_j: how our constants meet it, and how it depends on the index p."""

from fractions import Fraction

from specbound.theory.library.monotone import monotone_claims
from specbound.theory.logic.hints import Have, Hint, Use
from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    as_term,
    eq,
    exp,
    forall,
    function,
    integer,
    log,
    maximum,
    sqrt,
    substitute,
    variables,
)
from specbound.theory.transformer.constants import L, L_phi, N, T, counts, n
from specbound.theory.transformer.covering.entropy import INDEX, KAPPA, Lambda, S, kappa, p
from specbound.theory.transformer.generalization.gap import (
    COMPLEXITY,
    LEADING_FACTOR,
    WIDTH,
    G,
    contribution,
    grid_M,
    leading_factor,
)

alpha, gamma, g, s, c = variables("alpha gamma g s c")
i, r, p_0, p_1, theta, x, y, w = variables("i r p_0 p_1 theta x y w")
sigma = Family("sigma")

SHAPE = (gamma > 0, alpha > 0, *counts(L, N))
_SHARE = p / (p + 2)
_TOKENS = Definition(g, 1 + sqrt(2 * log(2 * n * T)))
_SCALE = Definition(s, 6 * L * L_phi * gamma * alpha)
_OURS = contribution(kappa, p, S, Lambda, s)
_THEIRS = leading_factor(p, S, gamma, alpha) * Lambda ** (1 / (p + 2)) * (L_phi * g) ** _SHARE
_FACTOR = (*INDEX, S > 0, Lambda > 0, L_phi > 0, *SHAPE, *counts(n, T))
_WIDEST = substitute(_OURS, {G.symbol: sqrt(N) * g})
_CONSTANT = sqrt(2 * kappa * 144**_SHARE)

LEADING = Step(
    "leading-factor",
    "The leading factor",
    "paper",
    r"The authors' factor is $T_j = S_j^{1/(p+2)} (\gamma_j \alpha_j L)^{p/(p+2)} N^{(p+1)/(p+2)}$. Our "
    r"$t_j$ is at most $4\sqrt{3} \le 7$ times $T_j \Lambda_j^{1/(p+2)} (L_\phi g)^{p/(p+2)}$, so the "
    r"number of tokens enters only through a logarithm. That constant and those logarithms are "
    r"reconstructed.",
    (
        *monotone_claims(LEADING_FACTOR),
        Claim(
            "leading-constant",
            _CONSTANT <= 4 * sqrt(3),
            (*INDEX, kappa > 0, kappa <= 2),
            proof=(
                Use("exp_le", x=_SHARE * log(144), y=log(12)),
                Have(2 * kappa * 144**_SHARE <= 48),
                Use("power_le", x=2 * kappa * 144**_SHARE, y=48, z=Fraction(1, 2)),
            ),
        ),
        Claim("leading-width", G <= sqrt(N) * g, counts(N, n, T), (WIDTH, _TOKENS), (Have(sqrt(N) >= 1),)),
        Claim(
            "leading-identity",
            eq(_WIDEST, _CONSTANT * _THEIRS),
            (*_FACTOR, kappa > 0, g > 0),
            (_SCALE,),
        ),
        Claim(
            "leading-comparison",
            _OURS <= c * _THEIRS,
            (*_FACTOR, kappa > 0, g > 0, G > 0, G <= sqrt(N) * g, _CONSTANT <= c),
            (_SCALE,),
            (
                Have(s > 0),
                Have(G**2 <= N * g**2),
                Use(
                    "power_le",
                    x=8 * N * G**2 * s**2,
                    y=8 * N * (sqrt(N) * g) ** 2 * s**2,
                    z=p / (2 * (p + 2)),
                ),
                Have(_OURS <= _WIDEST),
                Use("leading-identity"),
                Have(_THEIRS * (c - _CONSTANT) >= 0),
            ),
        ),
        *(
            Claim(
                name,
                _OURS <= constant * _THEIRS,
                _FACTOR,
                (Definition(kappa, KAPPA.value), WIDTH, _TOKENS, _SCALE),
                (
                    *map(
                        Use,
                        (
                            "kappa-at-least-1",
                            "kappa-at-most-2",
                            "width-positive",
                            "leading-width",
                            "leading-constant",
                        ),
                    ),
                    Have(4 * sqrt(3) <= constant),
                    Use("leading-comparison", c=constant),
                ),
            )
            for name, constant in (("leading-factor-sharp", 4 * sqrt(3)), ("leading-factor", as_term(7)))
        ),
    ),
    quantities=(LEADING_FACTOR, COMPLEXITY),
)


def each_value(formula: Term) -> Term:
    return forall([i], [integer(i), i >= 1, i <= r], formula)


def over_values(body: Term) -> Term:
    return Sum(body, i, 1, r)


def summed(smaller: Term, larger: Term, *proof: Hint) -> tuple[Hint, ...]:
    """Prove an inequality for each singular value, and add them up."""
    return (
        Have(each_value(smaller <= larger), *proof),
        Use("sum_le", f=function(i, smaller), g=function(i, larger), a=1, b=r),
    )


def from_logarithms(inequality: Term) -> Use:
    return Use("order-from-logarithms", x=inequality.args[0], y=inequality.args[1])


def schatten(p: Term) -> Term:
    """S_p of a matrix whose nonzero singular values are sigma[1], ..., sigma[r]."""
    return over_values(sigma[i] ** p)


def factor_at(p: Term) -> Term:
    return leading_factor(p, schatten(p), gamma, alpha)


SPECTRUM = (*counts(r), each_value(sigma[i] > 0))
GAIN = gamma * alpha * L
OFFSET = 2 * log(GAIN) + log(N)


S_1, top = variables("S_1 top")
_DROP = 1 / (p + 2) - 1 / (p_1 + 2)
_ON_GRID = (grid_M > 0, p >= 0, p <= p_1, p_1 <= p + 1 / grid_M)


def _allowance(top: Term) -> Term:
    return 2 * maximum(log(top * GAIN), 0) + log(N)


def _rounded(S: Term, S_1: Term, top: Term) -> Term:
    return leading_factor(p_1, S_1, gamma, alpha) <= leading_factor(p, S, gamma, alpha) * exp(
        _allowance(top) / (4 * grid_M)
    )


GRID = Step(
    "grid-rounding",
    "Rounding the index to a grid",
    "reconstructed",
    r"For a nonzero matrix and $p \le p_1 \le p + 1/M$, $T(p_1)$ is at most $T(p)$ times $\exp((2 "
    r"\log^+(\|W\|_2 \gamma \alpha L) + \log N) / (4M))$. So the grid of step $1/M$ stands in for the "
    r"infimum over all indices.",
    (
        Claim(
            "order-from-logarithms",
            x <= y,
            (x > 0, y > 0, log(x) <= log(y)),
            proof=(Use("exp_le", x=log(x), y=log(y)),),
        ),
        Claim(
            "factor-logarithm",
            eq(
                log(leading_factor(p, S, gamma, alpha)),
                log(GAIN) + log(N) + c + (log(S) - p * c - (2 * c + OFFSET)) / (p + 2),
            ),
            (p >= 0, S > 0, *SHAPE),
        ),
        Claim(
            "grid-arithmetic",
            (y - c) / (p_1 + 2) <= (x - c) / (p + 2) + w / (4 * grid_M),
            (x >= 0, y <= x, w >= 0, c <= w, *_ON_GRID),
            proof=(
                Have(_DROP >= 0),
                Have(_DROP <= (p_1 - p) / 4),
                Have(w * (1 / (4 * grid_M) - _DROP) >= 0),
                Have((w - c + x) * _DROP >= 0),
                Have((x - y) / (p_1 + 2) >= 0),
            ),
        ),
        Claim(
            "grid-scalars",
            _rounded(S, S_1, top),
            (*SHAPE, *_ON_GRID, top > 0, S > 0, S_1 > 0, top**p <= S, S_1 <= top ** (p_1 - p) * S),
            proof=(
                Use("log_le", x=top**p, y=S),
                Use("log_le", x=S_1, y=top ** (p_1 - p) * S),
                Use(
                    "grid-arithmetic",
                    x=log(S) - p * log(top),
                    y=log(S_1) - p_1 * log(top),
                    c=2 * log(top) + OFFSET,
                    w=_allowance(top),
                ),
                Use("factor-logarithm", c=log(top)),
                Use("factor-logarithm", c=log(top), p=p_1, S=S_1),
                from_logarithms(_rounded(S, S_1, top)),
            ),
        ),
        Claim(
            "schatten-falls",
            schatten(p_1) <= c * schatten(p),
            (*SPECTRUM, each_value(sigma[i] ** (p_1 - p) <= c)),
            proof=summed(
                sigma[i] ** p_1,
                c * sigma[i] ** p,
                Use(each_value(sigma[i] ** (p_1 - p) <= c)),
                Have(sigma[i] ** p * (c - sigma[i] ** (p_1 - p)) >= 0),
            ),
        ),
        Claim(
            "grid-rounding",
            _rounded(schatten(p), schatten(p_1), sigma[1]),
            (*SPECTRUM, each_value(sigma[i] <= sigma[1]), *SHAPE, *_ON_GRID),
            proof=(
                Have(
                    each_value(sigma[i] ** (p_1 - p) <= sigma[1] ** (p_1 - p)),
                    Use("power_le", x=sigma[i], y=sigma[1], z=p_1 - p),
                ),
                Use("schatten-falls", c=sigma[1] ** (p_1 - p)),
                Use("sum_term_le", f=function(i, sigma[i] ** p), j=1, a=1, b=r),
                Use("grid-scalars", S=schatten(p), S_1=schatten(p_1), top=sigma[1]),
            ),
        ),
    ),
)

STEPS = (LEADING, GRID)
