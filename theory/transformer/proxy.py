"""The paper's proxy for real checkpoints: Theorem 3.1's leading factor, for layers with several heads.

These are definitions, not theorems. Real models have residuals, normalization and biases, which
Theorem 3.1 does not cover. A layer's formulas are over its own matrices, by kind: the spectral norms
`C_QK[h]` and `C_V_tilde[h]` of head `h`, `C_M_in` and so on. `A` is the norm that a norm-based proxy uses.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add, mul

from specbound.theory.logic.statement import Provenance
from specbound.theory.logic.terms import Family, Sum, Term, as_term, sqrt, var, variables
from specbound.theory.transformer.constants import QK, L, L_phi, N, V, layer_constant, sensitivities
from specbound.theory.transformer.regimes.baselines import BOUNDS, TWO_THIRDS

HEAD_KINDS = ("QK", "V_tilde")
h, heads, j, J = variables("h heads j J")


@dataclass(frozen=True)
class LayerFormulas:
    """`gamma` has a term for each kind of matrix; for the kinds of a head it is that of head `h`."""

    provenance: Provenance
    rho: Term
    gamma: Mapping[str, Term]
    xi: Term


def _norm(letter: str, kind: str) -> Term:
    return Family(f"{letter}_{kind}")[h] if kind in HEAD_KINDS else var(f"{letter}_{kind}")


def _layer(provenance: Provenance, lipschitz: Term, inner: Sequence[str]) -> LayerFormulas:
    """A layer in which the matrices `inner` read the input of the feed-forward block."""

    def block_without(left_out: str | None) -> Term:
        return reduce(mul, [_norm("C", kind) for kind in (*inner, "M_out") if kind != left_out])

    C_M, C_V = block_without(None), _norm("C", "V_tilde")
    of_head = sensitivities(C_V, C_M, as_term(1))
    of_block = {**{kind: block_without(kind) for kind in inner}, "M_out": as_term(1)}
    head_terms = (C_M * C_V * _norm("A", "QK")) ** TWO_THIRDS + (C_M * _norm("A", "V_tilde")) ** TWO_THIRDS
    block_terms = [(gamma * _norm("A", kind)) ** TWO_THIRDS for kind, gamma in of_block.items()]
    return LayerFormulas(
        provenance,
        rho=Sum(layer_constant(lipschitz, _norm("C", "QK"), C_V, C_M), h, 1, heads),
        gamma={"QK": as_term(of_head[QK]), "V_tilde": as_term(of_head[V]), **of_block},
        xi=reduce(add, block_terms, Sum(head_terms, h, 1, heads)),
    )


PLAIN = _layer("paper", L_phi, ["M_in"])
# On the unit ball, x -> phi(x M_gate) * (x M_in) is (L_phi + 1) C_gate C_in-Lipschitz if |phi(t)| <= |t|.
GATED = _layer("extension", L_phi + 1, ["M_gate", "M_in"])

# Over the J matrices, each with its least leading factor T[j].
PROXY = Sum(Family("T")[j], j, 1, J) + sqrt(L)
# Over alpha[l] and xi[l]. The two differ only in the norm `A`: (2,1) and (1,1).
EDELMAN, TRAUGER_TEWARI = BOUNDS["edelman"], BOUNDS["trauger-tewari"]

# By the step rank-criterion, p = 0 is the best index on [0, 2] exactly when this is at least 1.
SWITCH_RATIO = var("gamma") * var("alpha") * L * var("geometric_mean") / sqrt(var("r") / N)

# Each is the least upper bound on the activation's slope, rounded up. All have |phi(t)| <= |t|.
ACTIVATION_CONSTANTS = {
    **dict.fromkeys(("gelu", "gelu_new", "gelu_fast", "gelu_python", "gelu_pytorch_tanh"), 1.13),
    **dict.fromkeys(("silu", "swish", "quick_gelu"), 1.1),
    **dict.fromkeys(("relu", "tanh"), 1.0),
}
