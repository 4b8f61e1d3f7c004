"""Covers in spectral norm, which hold on all inputs at once. `certify` and `eval gap --sharp` use them."""

from specbound.theory.library.classes import A, Ball, LowRank, Plus, W, X, belongs, logN, radius
from specbound.theory.library.learning import (
    Deviates,
    F,
    Misleads,
    P,
    Z,
    chance,
    f,
    in_class,
    length,
    logOut,
    logSup,
    reach,
    samples,
    size,
    tokens,
)
from specbound.theory.logic.hints import Cases, Have, Use
from specbound.theory.logic.objects import has_shape, singular_value, spectral_norm
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import Term, eq, exp, forall, function, integer, log, minimum, sqrt, var
from specbound.theory.transformer.constants import (
    KINDS,
    NORM_HYPOTHESES,
    B,
    C_w,
    Kind,
    L,
    L_phi,
    N,
    T,
    counts,
    in_every_layer,
    l,
    n,
    over_kinds,
    over_matrices,
)
from specbound.theory.transformer.covering.classical import IN_SCHATTEN, r, tau
from specbound.theory.transformer.covering.entropy import C, S, p
from specbound.theory.transformer.generalization.gap import LOSS_HYPOTHESES, B_loss, L_loss, Omega, delta
from specbound.theory.transformer.generalization.layer_cover import is_covered
from specbound.theory.transformer.generalization.network_facts import weights
from specbound.theory.transformer.networks import activation, phi, slope
from specbound.theory.transformer.sharp import chain
from specbound.theory.transformer.sharp.allocation import READOUT, READOUT_COST, e_w, u
from specbound.theory.transformer.sharp.facts import ANY_SAMPLE, b, c, e
from specbound.theory.transformer.sharp.gaps import LEVEL, LOSS, TASK
from specbound.theory.transformer.sharp.tails import for_members

U = var("U")


def _matrix_cost(r: Term, C: Term, e: Term) -> Term:
    """All the entries, or two thin factors."""
    return minimum(N**2 * log(1 + 2 * C / e), 2 * r * N * log(1 + 4 * C / e))


def _sizes(r: Term, tau: Term, e: Term) -> tuple[Term, ...]:
    return integer(r), r >= 0, tau >= 0, e > 0


def _truncated(matrices: Term, r: Term, tau: Term, C: Term) -> tuple[Term, ...]:
    facts = (has_shape(W, N, N), spectral_norm(W) <= C, singular_value(W, r + 1) <= tau)
    return tuple(for_members(fact, matrices) for fact in facts)


_NEXT_VALUE = singular_value(W, r + 1)
_RANKED = (*IN_SCHATTEN, integer(r), r >= 0)
_HEADS, _RADIUS = LowRank[N, N, r, C], b * (e + tau)
_SUMS = Plus[_HEADS, Ball[N, N, tau]]

TRUNCATED_COVER = Step(
    "truncated-cover",
    "Covering a matrix in spectral norm",
    "extension",
    r"If $\|W\|_2 \le C$ and $\sigma_{r+1} \le \tau$, cover either all $N^2$ entries or the first $r$ "
    r"singular directions within $e$. That is within $e + \tau$ on any number of unit rows. In a Schatten "
    r"class, $\sigma_{r+1} \le \tau$ whenever $S \tau^{-p} < r + 1$.",
    (
        Claim(
            "schatten-decay",
            _NEXT_VALUE <= tau,
            (*_RANKED, tau > 0, S * tau**-p < r + 1),
            proof=(Use("split-rank"), Use("svd-order", k=r)),
        ),
        Claim(
            "schatten-decay-at-0",
            _NEXT_VALUE <= 0,
            (*_RANKED, eq(p, 0), S < r + 1),
            proof=(Cases(_NEXT_VALUE <= 0, [], [Use("schatten-decay", tau=_NEXT_VALUE / 2)]),),
        ),
        Claim(
            "truncated-cover",
            logN[A, X, _RADIUS] <= _matrix_cost(r, C, e),
            (*counts(N), C > 0, *_sizes(r, tau, e), *_truncated(A, r, tau, C), b > 0, radius[X] <= b),
            proof=(
                Have(
                    logN[A, X, _RADIUS] <= N**2 * log(1 + 2 * C / e),
                    Have(for_members(belongs(W, Ball[N, N, C])), Use("ball-member", d=N, m=N, R=C)),
                    Use("cover-subset", A_1=A, A_2=Ball[N, N, C], epsilon=_RADIUS),
                    Use("ball-cover", d=N, m=N, B=b, epsilon=_RADIUS),
                ),
                Have(
                    logN[A, X, _RADIUS] <= 2 * r * N * log(1 + 4 * C / e),
                    Have(for_members(belongs(W, _SUMS)), Use("truncation-spectral", d=N, m=N, k=r, R=tau)),
                    Use("cover-subset", A_1=A, A_2=_SUMS, epsilon=_RADIUS),
                    Use("cover-shifted", A=_HEADS, d=N, m=N, R=tau, B=b, e_1=b * e, epsilon=_RADIUS),
                    Use("low-rank-cover", d=N, m=N, B=b, epsilon=b * e),
                ),
            ),
        ),
    ),
)


def _cost(kind: Kind) -> Term:
    return _matrix_cost(kind.at("r"), kind.at("C"), kind.at("e"))


def _error(kind: Kind) -> Term:
    return kind.at("e") + kind.at("tau")


_SIZES = (
    *(*NORM_HYPOTHESES, *counts(N), e_w > 0),
    *(in_every_layer(fact) for kind in KINDS for fact in _sizes(*map(kind.at, ("r", "tau", "e")))),
)
_BOUNDS = ("A", "r", "tau", "C")
_MEMBERS = tuple(zip(KINDS, weights(f, l), strict=True))
_CLASS = (
    *(*_SIZES, *READOUT[2:], slope[phi] <= L_phi, in_class(eq(activation[f], phi))),
    *(in_every_layer(in_class(belongs(matrix, kind.at("A")))) for kind, matrix in _MEMBERS),
    *(in_every_layer(fact) for kind in KINDS for fact in _truncated(*map(kind.at, _BOUNDS))),
)
_RADIUS_OF_ALL = Definition(u, over_matrices(lambda kind: kind.at("g") * _error(kind)) + e_w)
_ENTROPY = Definition(U, over_matrices(_cost) + READOUT_COST)
_TOTALS = (*chain.GAINS, _RADIUS_OF_ALL, _ENTROPY)
_ERRORS = {f"e_{kind.name}": function(l, _error(kind)) for kind in KINDS}
_COSTS = {f"h_{kind.name}": function(l, _cost(kind)) for kind in KINDS}
_ROWS = size[Z] * length[Z]

_SLACK = B_loss * sqrt((U + log(2 / delta) + Omega) / (2 * n))
_GAP = 2 * L_loss * C_w * u + _SLACK
_BUDGET = (U + log(1 / delta) + Omega) / n
_CONFIDENCE = (delta > 0, delta < 1, Omega >= 0)
_COVERED = (*counts(n), eq(samples[P], n), C_w > 0, u > 0, logSup[F, P, C_w * u] <= U)
_RARE_GAP = chance[P, Deviates[F, P, _GAP]] <= LEVEL
_RARE_ERROR = chance[P, Misleads[F, P, 2 * C_w * u, _BUDGET]] <= LEVEL
_COVER_THE_CLASS = (Use("any-radius-positive", **_ERRORS), Use("uniform-cover"))

UNIFORM_COVER = Step(
    "uniform-cover",
    "One cover for all inputs",
    "extension",
    r"Let matrix $j$ have $\|W_j\|_2 \le C_j$ and $\sigma_{r_j + 1} \le \tau_j$. Then $e^U$ functions, "
    r"independent of the sample, cover the networks within $\varepsilon = C_w u$ on all inputs. With "
    r"probability at least $1 - \delta e^{-\Omega}$ every gap is at most $2 L_{loss} \varepsilon + "
    r"B_{loss} \sqrt{(U + \log(2/\delta) + \Omega) / (2n)}$. With the same probability, every error is at "
    r"most $\mathrm{kl}^{-1}(\hat{q}, (U + \log(1/\delta) + \Omega) / n)$, where $\hat{q}$ is the share of "
    r"samples with $y f \le 2 \varepsilon$.",
    (
        Claim(
            "uniform-entropy-nonnegative",
            U >= 0,
            _SIZES,
            (_ENTROPY,),
            (
                *(Have(in_every_layer(_cost(kind) >= 0)) for kind in KINDS),
                Use("sum_nonnegative", f=function(l, over_kinds(_cost)), a=1, b=L),
            ),
        ),
        Claim(
            "uniform-on-samples",
            logOut[F, Z, C_w * u] <= U,
            (*_CLASS, ANY_SAMPLE[1]),
            _TOTALS,
            (
                *(
                    Have(
                        in_every_layer(in_class(spectral_norm(matrix) <= kind.at("C"))),
                        Use(in_every_layer(in_class(belongs(matrix, kind.at("A"))))),
                        Use(
                            in_every_layer(for_members(spectral_norm(W) <= kind.at("C"), kind.at("A"))),
                            W=matrix,
                        ),
                    )
                    for kind, matrix in _MEMBERS
                ),
                *(
                    Have(
                        in_every_layer(is_covered(kind.at("A"), _error(kind), _cost(kind), _ROWS)),
                        *(Use(in_every_layer(fact), l=l) for fact in _truncated(*map(kind.at, _BOUNDS))),
                        Use("truncated-cover", b=c, **{name: kind.at(name) for name in (*_BOUNDS, "e")}),
                    )
                    for kind in KINDS
                ),
                Use("any-allocation", K=_ROWS, E=U, **_ERRORS, **_COSTS),
            ),
        ),
        Claim(
            "uniform-cover",
            logSup[F, P, C_w * u] <= U,
            (*_CLASS, eq(tokens[P], T), reach[P] <= B),
            _TOTALS,
            (
                Use("any-radius-positive", **_ERRORS),
                Have(forall([Z], ANY_SAMPLE, logOut[F, Z, C_w * u] <= U), Use("uniform-on-samples")),
                Use("cover-everywhere", e=C_w * u, h=U),
            ),
        ),
        Claim(
            "gap-from-cover",
            _RARE_GAP,
            (*_COVERED, U >= 0, *LOSS),
            proof=(
                Have(log(2 / delta) >= 0),
                Use("hoeffding", e=C_w * u, h=U, x=_SLACK, t=_GAP),
                Have(eq(U - 2 * n * _SLACK**2 / B_loss**2, -log(2 / delta) - Omega)),
                Have(eq(2 * exp(U - 2 * n * _SLACK**2 / B_loss**2), LEVEL)),
            ),
        ),
        Claim(
            "error-from-cover",
            _RARE_ERROR,
            (*_COVERED, *_CONFIDENCE),
            proof=(
                Use("chernoff", e=C_w * u, h=U, margin=2 * C_w * u, c=_BUDGET),
                Have(eq(exp(U - n * _BUDGET), LEVEL)),
            ),
        ),
        Claim(
            "uniform-gap",
            _RARE_GAP,
            (*_CLASS, *TASK, *LOSS),
            _TOTALS,
            (*_COVER_THE_CLASS, Use("uniform-entropy-nonnegative"), Use("gap-from-cover")),
        ),
        Claim(
            "uniform-error",
            _RARE_ERROR,
            (*_CLASS, *TASK, *_CONFIDENCE),
            _TOTALS,
            (*_COVER_THE_CLASS, Use("error-from-cover")),
        ),
    ),
    quantities=(
        Quantity("uniform-radius", u, _RADIUS_OF_ALL.value, "extension", chain.GAINS, _SIZES),
        Quantity("uniform-entropy", U, _ENTROPY.value, "extension", (), _SIZES),
        Quantity(
            "gap-uniform",
            var("gap"),
            _GAP,
            "extension",
            hypotheses=(C_w > 0, u > 0, U >= 0, *counts(n), *LOSS_HYPOTHESES, Omega >= 0),
        ),
        Quantity("divergence-budget", c, _BUDGET, "extension", (), (U >= 0, *counts(n), *_CONFIDENCE)),
    ),
)

STEPS = (TRUNCATED_COVER, UNIFORM_COVER)
