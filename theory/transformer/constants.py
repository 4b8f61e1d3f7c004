"""The constants of the Transformer: how far each layer, and each matrix, can move the output.

Layer `l` of `L` has one matrix of each kind, so a quantity of a matrix is three families, such as
`C_QK[l]`, `C_V[l]` and `C_M[l]`, and a sum over all matrices is one sum over the layers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

from specbound.theory.library.classes import CLASS
from specbound.theory.logic.hints import Use
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.statement import Claim, Definition, Quantity
from specbound.theory.logic.terms import (
    Family,
    Product,
    Sum,
    Term,
    TermLike,
    as_term,
    forall,
    function,
    generic,
    integer,
    maximum,
    var,
    variables,
)

L, N, T, n, B, C_w, L_phi = variables("L N T n B C_w L_phi")
l, k = variables("l k")
rho, alpha, B_in = Family("rho"), Family("alpha"), Family("B_in")


@dataclass(frozen=True)
class Kind:
    """One of a layer's three matrices. `QK.family("C")` is the family `C_QK`."""

    name: str

    def family(self, quantity: str) -> Family:
        """`A` is the class of the matrix, and every other quantity is a number."""
        return Family(f"{quantity}_{self.name}", *((REAL, CLASS) if quantity == "A" else ()))

    def at(self, quantity: str, layer: TermLike = l) -> Term:
        return self.family(quantity)[layer]


QK, V, M = KINDS = Kind("QK"), Kind("V"), Kind("M")


# A lemma about one matrix in each layer is stated for this kind, and used for the other three.
ANY = Kind("j")


def for_each_kind(lemma: Claim) -> tuple[Use, ...]:
    symbols = lemma.conclusion.free.union(*[fact.free for fact in lemma.problem.assume])
    quantities = [(name.removesuffix("_j"), arity) for name, arity in sorted(symbols) if name.endswith("_j")]
    return tuple(
        Use(lemma.name, **{f"{name}_j": generic(kind.family(name).name, arity) for name, arity in quantities})
        for kind in KINDS
    )


def over_kinds(term: Callable[[Kind], Term]) -> Term:
    return term(QK) + term(V) + term(M)


def over_matrices(term: Callable[[Kind], Term], depth: TermLike = L) -> Term:
    """The sum over all 3L matrices of a term in the layer index `l`."""
    return Sum(over_kinds(term), l, 1, depth)


def in_every_layer(formula: Term) -> Term:
    return forall([l], [integer(l), l >= 1, l <= L], formula)


def nested_function(arguments: Sequence[Term], body: Term) -> Term:
    """The value, in a `Use`, of a family with these indices."""
    return reduce(lambda inner, argument: function(argument, inner), reversed(arguments), body)


def counts(*symbols: Term) -> tuple[Term, ...]:
    """Each symbol is a positive integer."""
    return tuple(fact for symbol in symbols for fact in (integer(symbol), symbol >= 1))


def layer_constant(L_phi: Term, C_QK: Term, C_V: Term, C_M: Term) -> Term:
    """rho, the Lipschitz constant of a layer."""
    return L_phi * C_M * C_V * (1 + 4 * C_QK)


def sensitivities(C_V: Term, C_M: Term, input_bound: Term) -> dict[Kind, TermLike]:
    """gamma of each matrix: an error in it reaches the layer's output multiplied by L_phi gamma."""
    return {QK: 2 * C_V * C_M * input_bound**3, V: C_M * input_bound, M: 1}


RHO = Definition(rho[l], layer_constant(L_phi, QK.at("C"), V.at("C"), M.at("C")))
ALPHA = Definition(alpha[l], Product(rho[k], k, l + 1, L))
# The exponent is 1 in the first layer and 0 after it, where the rows have been projected.
INPUT_BOUND = Definition(B_in[l], B ** maximum(2 - l, 0))
GAMMA = {
    kind: Definition(kind.at("gamma"), as_term(value))
    for kind, value in sensitivities(V.at("C"), M.at("C"), B_in[l]).items()
}
ARCHITECTURE = (RHO, ALPHA, INPUT_BOUND, *GAMMA.values())

NORM_HYPOTHESES = (
    *counts(L),
    B > 0,
    L_phi > 0,
    *(in_every_layer(kind.at("C") > 0) for kind in KINDS),
)


def spectrum_hypotheses(kind: Kind) -> tuple[Term, ...]:
    return tuple(map(in_every_layer, (kind.at("p") >= 0, kind.at("p") <= 2, kind.at("S") > 0)))


def positive(kind: Kind, *quantities: str) -> tuple[Term, ...]:
    return tuple(in_every_layer(kind.at(quantity) > 0) for quantity in quantities)


SPECTRUM_HYPOTHESES = tuple(fact for kind in KINDS for fact in spectrum_hypotheses(kind))

_norms = variables("C_QK C_V C_M")
LAYER_CONSTANT = Quantity(
    "rho",
    var("rho"),
    layer_constant(L_phi, *_norms),
    "paper",
    hypotheses=(L_phi > 0, *(norm > 0 for norm in _norms)),
    increasing=("L_phi", "C_QK", "C_V", "C_M"),
)
