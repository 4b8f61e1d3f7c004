"""The regime table as users see it, and regimes of their own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from specbound import InputError
from specbound._text import printable
from specbound.theory.library.arithmetic import worked_out
from specbound.theory.logic.statement import Provenance
from specbound.theory.logic.terms import Symbol, Term, as_term, eq, substitute, var
from specbound.theory.syntax.names import look_up
from specbound.theory.syntax.printing import show
from specbound.theory.transformer.constants import KINDS, Kind, L, L_phi, layer_constant
from specbound.theory.transformer.regimes import any_index, powers, summation
from specbound.theory.transformer.regimes.baselines import BOUNDS
from specbound.theory.transformer.regimes.summation import CASES, NORMS, REGIMES, Case, Spectrum, rho
from specbound.theory.views.values import indices_apart, read_value, remaining_hypotheses

_LARGEST_NUMBER = 10**100
_RESERVED = {
    "l": "the layer, and a regime's layers are identical",
    "rho": "a layer's Lipschitz constant",
    "B": "the bound on the tokens, which a regime sets to 1",
    "L_phi": "the activation's Lipschitz constant",
}
# An order's constants may depend on the index, so it cannot vary with what the order is about.
_RESERVED_IN_AN_INDEX = {
    **{"L": "the depth", "N": "the width", "r": "a rank", "k": "the index of the sum over layers"},
    **{norm.name: "a spectral norm" for norm in NORMS},
}

REMARKS = (
    r"The paper reports a gain in depth from $L^{3/2}$ to $\sqrt{L}$ or better. We have not seen which "
    r"expressions it compares. The likelier reading is the factor $L^{p/(p+2)}$ in $T_j$, which is "
    r"$\sqrt{L}$ at $p = 2$. Another is the rss form at $p = 0$ and $\rho = 1$.",
    r"The table leaves logarithms out. For $\rho > 1$ our $\Lambda_j$ grows like $(L - \ell) \log \rho$, "
    r"which turns the rss form's $\sqrt{L}$ into $L$; the norm-based bounds grow like $\rho^L$.",
    r"For $\rho < 1$ the norm-based bounds do not grow with depth. Ours does, if only through the term "
    r"$\mathrm{rest}$ of Theorem 3.1, which grows like $\sqrt{L}$.",
)


@dataclass(frozen=True)
class RegimeBound:
    """One bound in one regime. `expression`, `order` and `cases` give its terms as sympy."""

    name: str
    bound: str
    provenance: Provenance
    exact_term: Term
    order_term: Term
    case_terms: Mapping[Case, Term]

    @property
    def expression(self) -> Any:
        return _sympy(self.exact_term)

    @property
    def order(self) -> Any:
        """Within constant factors of the expression. It keeps its geometric sum unless rho was given."""
        return _sympy(self.order_term)

    @property
    def cases(self) -> dict[str, Any]:
        """The order under each condition on rho, such as "rho < 1", that is still possible."""
        return {show(CASES[case]): _sympy(term) for case, term in self.case_terms.items()}

    def __repr__(self) -> str:
        exact, order = show(self.exact_term), show(self.order_term)
        return f"{printable(self.name)}, {self.bound} [{self.provenance}]: {exact}, of order {order}"

    def _repr_latex_(self) -> str:
        from specbound.theory.views.regime_latex import bound_display

        return bound_display(self)


@dataclass(frozen=True)
class RegimeTable:
    """Iterate over it, or index it as `table["rank", "rss"]`; with one regime, `table["rss"]` will do."""

    bounds: tuple[RegimeBound, ...]
    spectra: Mapping[str, Mapping[Kind, Spectrum]]
    hypothesis_terms: tuple[Term, ...]
    given_terms: tuple[Term, ...] = ()
    """The values that were put in, as equations, or the case of rho that was chosen."""

    @property
    def hypotheses(self) -> tuple[Any, ...]:
        return tuple(map(_sympy, self.hypothesis_terms))

    def __iter__(self) -> Iterator[RegimeBound]:
        return iter(self.bounds)

    def __getitem__(self, key: str | tuple[str, str]) -> RegimeBound:
        if isinstance(key, str) and len(self.spectra) > 1:
            raise InputError('name the regime and the bound, as in table["rank", "rss"]')
        name, bound = (next(iter(self.spectra)), key) if isinstance(key, str) else key
        look_up(name, self.spectra, "regime")
        return look_up(bound, {each.bound: each for each in self if each.name == name}, "bound")

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_latex_(self) -> str:
        from specbound.theory.views.regime_latex import order_array

        return f"$${order_array(self)}$$"


def regime_table(name: str | None = None, /, **values: Any) -> RegimeTable:
    """The rank, spectral and Frobenius regimes, or the one named, for identical layers and B = 1.

    Values replace `L`, `N`, `rho`, `C_QK`, `C_V`, `C_M`, and `r` or `F` in a regime that has it. `rho` may
    also be "<1" or ">1", or follow from the three norms and `L_phi`.
    """
    chosen = REGIMES if name is None else {name: look_up(name, REGIMES, "regime")}
    return _table({each: dict.fromkeys(KINDS, spectrum) for each, spectrum in chosen.items()}, values)


def custom_regime(p: Any, S: Any, name: str = "custom", **values: Any) -> RegimeTable:
    """The four bounds when the matrices have the index `p` and a Schatten quantity of at most `S`.

    Each is a number, text or a sympy expression, or a dictionary of those with the keys "QK", "V" and "M".
    An index with a variable is taken to lie in (0, 2], and the other variables of `S` to be at least 1.
    Values are as in `regime_table`.
    """
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"a regime's name must be text; got {name!r}")
    indices, sizes = _by_kind(p, "p"), _by_kind(S, "S")
    # A value for a variable of an index goes in first, because it may make the index 0.
    in_indices = {symbol for index in indices.values() for symbol in index.free}
    for kind in KINDS:
        _refuse_reserved(indices[kind], "p", _RESERVED | _RESERVED_IN_AN_INDEX)
        _refuse_reserved(sizes[kind], "S", _RESERVED)
    early = {(key, 0): _value(value, key) for key, value in values.items() if (key, 0) in in_indices}

    def put(term: Term) -> Term:
        return worked_out(substitute(term, early)) if term.free & early.keys() else term

    spectra = {kind: (_index(put(indices[kind])), put(sizes[kind])) for kind in KINDS}
    return _table({name: spectra}, {key: value for key, value in values.items() if (key, 0) not in early})


def _refuse_reserved(term: Term, name: str, reserved: Mapping[str, str]) -> None:
    for symbol, arity in sorted(term.free):
        if arity:
            raise InputError(f"{name} may not use {symbol}[...]: a regime's layers are identical")
        if symbol in reserved:
            raise InputError(f"{name} may not use {symbol}, which is {reserved[symbol]}")


def _index(index: Term) -> Fraction | Term:
    if index.free:
        return index
    value = _number(worked_out(index), "p")
    if not 0 <= value <= 2:
        raise InputError(f"p must be between 0 and 2; got {show(index)}")
    return value


def _has_variable_index(spectra: Mapping[Kind, Spectrum]) -> bool:
    return any(isinstance(index, Term) for index, _ in spectra.values())


def exact_bound(bound: str, spectra: Mapping[Kind, Spectrum], case: Case | None = None) -> Term:
    """The bound summed over the layers, before any value is put in."""
    if bound in any_index.POWERS and _has_variable_index(spectra):
        exact = any_index.exact(bound, spectra)
    else:
        exact = summation.summed(bound, spectra).exact
    return powers.tidy(summation.at_unit_ratio(exact)) if case == "=1" else exact


def _order(bound: str, spectra: Mapping[Kind, Spectrum], case: Case | None) -> Term:
    if not _has_variable_index(spectra):
        return summation.order(exact_bound(bound, spectra), case)
    if bound in any_index.POWERS:
        return any_index.order(bound, spectra, case)
    # A norm-based bound has the index only in a power of a spectral norm, which is a constant.
    return _order(bound, {kind: (Fraction(2), size) for kind, (_, size) in spectra.items()}, case)


def _table(spectra: Mapping[str, Mapping[Kind, Spectrum]], given: Mapping[str, Any]) -> RegimeTable:
    hypotheses = tuple(
        dict.fromkeys(fact for each in spectra.values() for fact in summation.regime_hypotheses(each))
    )
    values, case = _read_values(given, hypotheses)
    cases: tuple[Case, ...] = (case,) if case else tuple(CASES)

    def put(term: Term) -> Term:
        return indices_apart(powers.tidy(substitute(term, values)) if term.free & values.keys() else term)

    chosen = [CASES[case]] if case else []
    remaining = remaining_hypotheses((*hypotheses, *chosen), values)
    bounds = []
    for name, spectrum in spectra.items():
        for bound, statement in BOUNDS.items():
            orders = {each: put(_order(bound, spectrum, each)) for each in cases}
            order = orders[case] if case else put(_order(bound, spectrum, None))
            exact = put(exact_bound(bound, spectrum, case))
            bounds.append(RegimeBound(name, bound, statement.provenance, exact, order, orders))
    equations = [eq(var(name), value) for (name, _), value in values.items()]
    return RegimeTable(
        tuple(bounds),
        spectra,
        tuple(sorted(remaining, key=lambda fact: rho.symbol in fact.free)),
        tuple(equations if rho.symbol in values else equations + chosen),
    )


def _value(given: Any, name: str) -> Term:
    return as_term(_number(read_value(given, name), name))


def _read_values(
    given: Mapping[str, Any], hypotheses: tuple[Term, ...]
) -> tuple[dict[Symbol, Term], Case | None]:
    """The numbers to substitute, and the case of rho that they select."""
    used = [name for hypothesis in hypotheses for name, _ in sorted(hypothesis.free)]
    known = {name: var(name) for name in (*used, "L_phi")}
    case = next((each for each in ("<1", ">1") if str(given.get("rho")).replace(" ", "") == each), None)
    values = {
        look_up(name, known, "name").symbol: _value(value, name)
        for name, value in given.items()
        if not (case and name == "rho")
    }
    remaining_hypotheses((*hypotheses, L_phi > 0), values)
    implied = powers.rational(substitute(layer_constant(L_phi, *NORMS), values))
    if implied is not None and values.setdefault(rho.symbol, as_term(implied)).value != implied:
        raise InputError(f"L_phi and the three norms make rho {show(as_term(implied))}; leave rho out")
    if rho.symbol not in values:
        return values, case
    remaining_hypotheses([CASES[case]] if case else [], values)
    ratio = values[rho.symbol].value
    return values, "<1" if ratio < 1 else "=1" if ratio == 1 else ">1"


def _by_kind(given: Any, name: str) -> dict[Kind, Term]:
    if not isinstance(given, Mapping):
        return dict.fromkeys(KINDS, read_value(given, name))
    if set(given) != {kind.name for kind in KINDS}:
        raise InputError(f"{name} needs exactly the keys QK, V and M; got {', '.join(map(str, given))}")
    return {kind: read_value(given[kind.name], name) for kind in KINDS}


def _number(term: Term, name: str) -> Fraction:
    value = powers.rational(term)
    if value is None:
        raise InputError(f"{name} must be a number such as 3, 0.05 or 2/3; got {show(term)[:40]}")
    if max(abs(value.numerator), value.denominator) > _LARGEST_NUMBER:
        raise InputError(f"{name} has more than 100 digits in its numerator or denominator")
    return value


def _sympy(term: Term) -> Any:
    from specbound.theory.syntax.sympy_bridge import plain_sympy

    return plain_sympy(term, [L >= 1])
