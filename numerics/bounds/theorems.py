"""The bounds as users ask for them: input checked, and every digit confirmed."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from specbound import InputError
from specbound.numerics.bounds.covering import covering_entropy
from specbound.numerics.bounds.digits import confirmed_digits
from specbound.numerics.bounds.gap import FORMS, Form, generalization_gap
from specbound.numerics.bounds.network import KINDS, Layer, Matrix, NetworkNorms
from specbound.numerics.parameters import Number, Parameter, quoted, read_parameters

DEFAULT_DIGITS = 15
DIGITS = Parameter("digits", "significant digits", at_least=1, at_most=1_000, integer=True)

_SCHATTEN_CLASS = (
    Parameter("p", "Schatten index", at_least=0, at_most=2),
    Parameter("S", "bound on the sum of sigma^p", at_least=0),
)
COVERING_PARAMETERS = (
    *_SCHATTEN_CLASS,
    Parameter("C", "bound on the spectral norm", at_least=0),
    Parameter("B", "bound on the norm of a data row", at_least=0),
    Parameter("d", "input dimension", at_least=1, integer=True),
    Parameter("m", "output dimension", at_least=1, integer=True),
    Parameter("K", "number of data rows", at_least=1, integer=True),
    Parameter("epsilon", "covering radius", above=0),
)
# What Theorem 3.1 needs besides the layers.
SETTING_PARAMETERS = (
    Parameter("N", "width", at_least=1, integer=True),
    Parameter("T", "tokens in a sequence", at_least=1, integer=True),
    Parameter("n", "number of samples", at_least=1, integer=True),
    Parameter("delta", "failure probability", above=0, below=1),
    Parameter("C_w", "bound on the norm of the readout", at_least=0, default=1),
    Parameter("B", "bound on the norm of an input row", at_least=0, default=1),
    Parameter("L_phi", "Lipschitz constant of the activation", at_least=0, default=1),
    Parameter("L_loss", "Lipschitz constant of the loss", at_least=0, default=1),
    Parameter("B_loss", "bound on the loss", at_least=0, default=1),
)
LAYER_PARAMETERS = (
    Parameter("L", "depth", at_least=1, at_most=100_000, integer=True),
    *_SCHATTEN_CLASS,
    *(Parameter(f"C_{kind}", f"bound on the spectral norm of W_{kind}", at_least=0) for kind in KINDS),
)
GAP_PARAMETERS = LAYER_PARAMETERS + SETTING_PARAMETERS
SINGULAR_VALUE = Parameter("sigma", "singular value", at_least=0)


@dataclass(frozen=True)
class Bound:
    """The value of a bound. It is a decimal string, since it may be far beyond the range of a float."""

    step: str
    value: str
    provenance: str

    def __float__(self) -> float:
        return float(self.value)

    def _repr_latex_(self) -> str:
        mantissa, _, exponent = self.value.partition("e")
        number = rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
        return rf"${number} \quad \text{{({self.step}, {self.provenance})}}$"


def read_form(form: str) -> Form:
    for known in FORMS:
        if form == known:
            return known
    raise InputError(f"form must be one of {', '.join(FORMS)}; got {quoted(form)}")


def identical_layers(values: Mapping[str, Fraction]) -> NetworkNorms:
    """The class that `GAP_PARAMETERS` describe."""
    layer = Layer(*(Matrix(values["p"], values["S"], values[f"C_{kind}"]) for kind in KINDS))
    return NetworkNorms([layer] * int(values["L"]), values["N"], values["B"], values["L_phi"], values["C_w"])


def sample_and_loss(values: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """The parameters that `generalization_gap` takes by name."""
    return {name: values[name] for name in ("T", "n", "delta", "L_loss", "B_loss")}


def covering_bound(values: Mapping[str, Number], *, digits: int = DEFAULT_DIGITS) -> Bound:
    """Theorem 4.1's bound H on the log covering number. The names are p S C B d m K epsilon.

    >>> covering_bound(dict(p=0, S=2, C=1, B=1, d=4, m=4, K=8, epsilon="1e-500"), digits=8).value
    '18454.645'
    """
    exact = read_parameters(values, COVERING_PARAMETERS)
    value = confirmed_digits(lambda: covering_entropy(**exact), int(DIGITS.read(digits)))
    return Bound("theorem-4.1", value, "reconstructed")


def gap_bound(values: Mapping[str, Number], *, form: Form = "sum", digits: int = DEFAULT_DIGITS) -> Bound:
    """Theorem 3.1's bound on the generalization gap, for identical layers in a class fixed in advance.

    The names are L N T n delta p S C_QK C_V C_M, and C_w B L_phi L_loss B_loss, which default to 1.
    """
    exact, form = read_parameters(values, GAP_PARAMETERS), read_form(form)
    network = identical_layers(exact)
    value = confirmed_digits(
        lambda: generalization_gap(network, form, **sample_and_loss(exact)), int(DIGITS.read(digits))
    )
    return Bound("theorem-3.1", value, "reconstructed")
