"""The hypotheses about networks and data in words, each passage beside the formulas that it stands for.

The formulas are written out again on purpose. If a theorem's hypotheses change, no passage expresses the new
one, and the theorem is not typeset until the words have been looked at.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from specbound.theory.library.classes import Frobenius, Schatten, W, X, belongs, radius, rows
from specbound.theory.library.learning import (
    MODEL,
    P,
    Z,
    contains,
    f,
    inputs,
    length,
    lossRange,
    lossSlope,
    reach,
    samples,
    size,
    tokens,
)
from specbound.theory.logic.objects import has_shape, singular_value, spectral_norm
from specbound.theory.logic.terms import Term, as_term, eq, forall, variables
from specbound.theory.syntax.latex.formulas import to_latex
from specbound.theory.transformer.constants import KINDS, B, C_w, Kind, L, L_phi, N, T, in_every_layer, l, n
from specbound.theory.transformer.networks import MATRICES, activation, depth, phi, readout, slope
from specbound.theory.transformer.regimes.gap import NETWORKS, shared
from specbound.theory.transformer.regimes.summation import Spectrum

K, L_loss, B_loss = variables("K L_loss B_loss")


@dataclass(frozen=True)
class Paragraph:
    """LaTeX that states the `facts`, and says what the variables in `introduces` are."""

    text: str
    facts: tuple[Term, ...] = ()
    introduces: str = ""


def _of_every_network(formula: Term) -> Term:
    return forall([f], [contains[NETWORKS, f]], formula)


def _matrix(kind: Kind) -> Term:
    return MATRICES[KINDS.index(kind)][f, l]


def _in_schatten_class(kind: Kind, p: Term, S: Term, C: Term) -> Term:
    return in_every_layer(_of_every_network(belongs(_matrix(kind), Schatten[N, N, p, S, C])))


SPECTRA = Paragraph(
    r"Write $\lVert W \rVert_2$ for the spectral norm of a matrix, $\sigma_1(W) \ge \sigma_2(W) \ge \cdots$ "
    r"for its singular values, and $S_p(W)$ for the sum of the $p$-th powers of the nonzero ones, so that "
    r"$S_0(W)$ is the rank. Take $0^0 = 1$."
)

LINEAR_CLASS = Paragraph(
    r"Take at most $K$ rows $x_i \in \mathbb{R}^d$ of norm at most $B$. Let "
    r"$\mathcal{N}(\varepsilon)$ be the "
    r"least number of balls of radius $\varepsilon$, in the distance $\max_i \lVert x_i (W - W') \rVert$, "
    r"that cover the $d \times m$ matrices with $S_p(W) \le S$ and $\lVert W \rVert_2 \le C$.",
    (rows[X] <= K, radius[X] <= B),
    "K d B epsilon m p S C",
)

TRANSFORMER = Paragraph(
    r"A Transformer $f$ of depth $L$ and width $N$ has matrices $W_{j,\ell} \in \mathbb{R}^{N \times "
    r"N}$, for "
    r"$j \in \{\mathrm{QK}, V, M\}$ and $\ell = 1, \dots, L$, and a readout $\mathbf{w} \in \mathbb{R}^N$. "
    r"On a sequence $X \in \mathbb{R}^{T \times N}$ of $T$ tokens, layer $\ell$ is the map"
    "\n"
    r"\[ X \mapsto \Pi\bigl(\varphi\bigl(\Pi(\operatorname{softmax}(X W_{\mathrm{QK},\ell} X^\top) X "
    r"W_{V,\ell})\bigr) W_{M,\ell}\bigr), \]"
    "\n"
    r"and $f(X)$ is the inner product of $\mathbf{w}$ with the first row that leaves layer $L$. The softmax "
    r"acts on each row, $\Pi$ projects each row onto the unit ball, and the fixed activation $\varphi$ acts "
    r"on each entry, is $L_\varphi$-Lipschitz and has $\varphi(0) = 0$.",
    (slope[phi] <= L_phi, _of_every_network(eq(activation[f], phi)), _of_every_network(eq(depth[f], L))),
    "L N T L_phi",
)


def task(token_bound: Term = B) -> Paragraph:
    return Paragraph(
        r"Draw $n$ labelled sequences $(X_i, y_i)$ independently from a distribution $P$ whose tokens have "
        rf"norm at most ${to_latex(token_bound)}$. Let the loss be measurable, take values in "
        r"$[0, B_{\mathrm{loss}}]$ and be $L_{\mathrm{loss}}$-Lipschitz in its first argument, and put"
        "\n"
        r"\[ \mathrm{gap}(f) = \mathbb{E}_P\, \mathrm{loss}(f(X), y) - \frac{1}{n} \sum_{i=1}^{n} "
        r"\mathrm{loss}(f(X_i), y_i). \]",
        (
            *(eq(samples[P], n), eq(tokens[P], T), reach[P] <= token_bound),
            *(lossSlope[P] <= L_loss, lossRange[P] <= B_loss),
        ),
        # A theorem's first words on delta are "with probability at least".
        f"n L_loss B_loss delta {token_bound.name}",
    )


SAMPLE = Paragraph(
    r"A sample $Z$ is $n$ sequences of $T$ tokens, each of norm at most $B$, and $f$ and $g$ are "
    r"Transformers "
    r"as above wherever they are applied to one.",
    (
        *(eq(size[Z], n), eq(length[Z], T), radius[inputs[Z]] <= B),
        *(
            fact
            for each in variables("f g", MODEL)
            for fact in (eq(activation[each], phi), eq(depth[each], L))
        ),
    ),
)

_SMALL_READOUT = _of_every_network(belongs(readout[f], Frobenius[N, 1, C_w]))

SCHATTEN_CLASS = Paragraph(
    r"Let $\mathcal{F}$ be the class of Transformers with $\lVert \mathbf{w} \rVert \le C_w$, "
    r"$\lVert W_{j,\ell} \rVert_2 \le C_{j,\ell}$ and $S_{p_{j,\ell}}(W_{j,\ell}) \le S_{j,\ell}$.",
    (_SMALL_READOUT, *(_in_schatten_class(kind, *map(kind.at, "pSC")) for kind in KINDS)),
    "C_w p_j S_j C_j",
)


def _truncated(kind: Kind) -> tuple[Term, ...]:
    """The derivation speaks of a class A_j that holds the matrices. The words take the largest such class."""
    matrices = kind.at("A")
    of_members = (
        has_shape(W, N, N),
        spectral_norm(W) <= kind.at("C"),
        singular_value(W, kind.at("r") + 1) <= kind.at("tau"),
    )
    return (
        in_every_layer(_of_every_network(belongs(_matrix(kind), matrices))),
        *(in_every_layer(forall([W], [belongs(W, matrices)], fact)) for fact in of_members),
    )


TRUNCATED_CLASS = Paragraph(
    r"Let $\mathcal{F}$ be the class of Transformers with $\lVert \mathbf{w} \rVert \le C_w$, "
    r"$\lVert W_{j,\ell} \rVert_2 \le C_{j,\ell}$ and $\sigma_{r_{j,\ell} + 1}(W_{j,\ell}) \le "
    r"\tau_{j,\ell}$, "
    r"and fix radii $e_{j,\ell}$ and $e_w$.",
    (_SMALL_READOUT, *(fact for kind in KINDS for fact in _truncated(kind))),
    "C_w C_j r_j tau_j e_j e_w",
)

MARGINS = Paragraph(
    r"Read a positive label as $y = 1$ and any other as $y = -1$. Let $q(f)$ be the probability that "
    r"$y f(X) \le 0$, and $\hat{q}_m(f)$ the share of the sample with $y_i f(X_i) \le m$. Write "
    r"$\mathrm{kl}_{+}(a, b)$ for $a \log(a/b) + (1 - a) \log((1 - a)/(1 - b))$ if $a < b$, and for 0 "
    r"otherwise."
)

OWN_QUANTITIES = Paragraph(
    r"For a Transformer with no zero matrix and a nonzero readout, and indices $p_{j,\ell}$, put "
    r"$\sigma_{j,\ell} = \lVert W_{j,\ell} \rVert_2$, $\Sigma_{j,\ell} = S_{p_{j,\ell}}(W_{j,\ell})$ and "
    r"$\sigma_w = \lVert \mathbf{w} \rVert$.",
    # The kernel's claim is about the class to which those quantities are rounded up.
    SCHATTEN_CLASS.facts,
    "p_j sigma_j Sigma_j sigma_w",
)


def _spectrum_bound(kinds: str, p: Term, S: Term) -> str:
    matrix = rf"W_{{{kinds},\ell}}"
    if p is as_term(0):
        return rf"$\operatorname{{rank}} {matrix} \le {to_latex(S)}$"
    if p is as_term(2):
        return rf"$\lVert {matrix} \rVert_F^2 \le {to_latex(S)}$"
    return rf"$S_{{{to_latex(p)}}}({matrix}) \le {to_latex(S)}$"


def regime_class(spectra: Mapping[Kind, Spectrum]) -> Paragraph:
    given = {kind: (as_term(p), S) for kind, (p, S) in spectra.items()}
    if len(set(given.values())) == 1:
        bounds = [_spectrum_bound("j", *given[KINDS[0]])]
    else:
        names = (r"\mathrm{QK}", "V", "M")
        bounds = [_spectrum_bound(name, *given[kind]) for name, kind in zip(names, KINDS, strict=True)]
    norms = r"$W_{j,\ell}$ has spectral norm at most $C_j$"
    schatten = any(p not in (as_term(0), as_term(2)) for p, _ in given.values())
    return Paragraph(
        r"Let $\mathcal{F}$ be the class of Transformers in which $\lVert \mathbf{w} \rVert \le C_w$, "
        f"{', '.join([norms, *bounds[:-1]])} and {bounds[-1]}."
        + (r" Here $S_p(W)$ adds the $p$-th powers of the nonzero singular values." if schatten else ""),
        (_SMALL_READOUT, *(_in_schatten_class(kind, *given[kind], shared(kind, "C")) for kind in KINDS)),
        " ".join(["C_w C_j", *(name for pair in given.values() for term in pair for name, _ in term.free)]),
    )
