"""The regime table as users see it, and regimes of their own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from specbound import InputError
from specbound.theory.logic.statement import Provenance
from specbound.theory.logic.terms import Symbol, Term, as_term, substitute, var
from specbound.theory.syntax.names import look_up
from specbound.theory.syntax.printing import show
from specbound.theory.transformer.constants import KINDS, Kind, L, L_phi, N, counts, layer_constant
from specbound.theory.transformer.regimes import powers, summation
from specbound.theory.transformer.regimes.baselines import BOUNDS
from specbound.theory.transformer.regimes.summation import CASES, NORMS, REGIMES, Case, Spectrum, r, rho
from specbound.theory.views.values import read_value, remaining_hypotheses

_LARGEST_NUMBER = 10**100
_RESERVED = ("k", "l", "alpha", "rho", "B", "L_phi")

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
        return f"{self.name}, {self.bound} [{self.provenance}]: {exact}, of order {order}"

    def _repr_latex_(self) -> str:
        from specbound.theory.views.regime_latex import bound_display

        return bound_display(self)


@dataclass(frozen=True)
class RegimeTable:
    """Iterate over it, or index it as `table["rank", "rss"]`; with one regime, `table["rss"]` will do."""

    bounds: tuple[RegimeBound, ...]
    spectra: Mapping[str, Mapping[Kind, Spectrum]]
    hypothesis_terms: tuple[Term, ...]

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

    Values replace `L`, `N`, `r`, `F`, `rho`, `C_QK`, `C_V` and `C_M`. `rho` may also be "<1" or ">1", or
    follow from the three norms and `L_phi`.
    """
    chosen = REGIMES if name is None else {name: look_up(name, REGIMES, "regime")}
    return _table({each: dict.fromkeys(KINDS, spectrum) for each, spectrum in chosen.items()}, values)


def custom_regime(p: Any, S: Any, name: str = "custom", **values: Any) -> RegimeTable:
    """The four bounds when the matrices have the index `p` and a Schatten quantity of at most `S`.

    Each is one value, or a dictionary with the keys "QK", "V" and "M". `p` is a number; `S` is a number,
    text or a sympy expression, whose variables are taken to be at least 1. Values are as in `regime_table`.
    """
    indices, sizes = _by_kind(p, "p"), _by_kind(S, "S")
    spectra = {}
    for kind in KINDS:
        index, size = _number(indices[kind], "p"), sizes[kind]
        if not 0 <= index <= 2:
            raise InputError(f"p must be between 0 and 2; got {show(indices[kind])}")
        for symbol, arity in sorted(size.free):
            if arity or symbol in _RESERVED:
                raise InputError(f"S may not use {symbol}{'[...]' * bool(arity)}")
        spectra[kind] = index, size
    return _table({name: spectra}, values)


def regime_hypotheses(spectra: Mapping[Kind, Spectrum]) -> tuple[Term, ...]:
    sizes = [size for _, size in spectra.values()]
    known = {L.symbol, N.symbol, *(norm.symbol for norm in NORMS)}
    others = [var(name) for name, _ in sorted(frozenset().union(*[size.free for size in sizes]) - known)]
    return (
        *counts(L, N),
        *(other >= 1 for other in others),
        *[r <= N] * (r in others),
        *(
            size > 0
            for size in dict.fromkeys(sizes)
            if (size.args[0] if size.op == "pow" else size).op != "sym"
        ),
        *(norm > 0 for norm in NORMS),
        rho > 0,
    )


def _table(spectra: Mapping[str, Mapping[Kind, Spectrum]], given: Mapping[str, Any]) -> RegimeTable:
    hypotheses = tuple(dict.fromkeys(fact for each in spectra.values() for fact in regime_hypotheses(each)))
    values, case = _read_values(given, hypotheses)
    cases: tuple[Case, ...] = (case,) if case else tuple(CASES)

    def put(term: Term) -> Term:
        return powers.tidy(substitute(term, values)) if term.free & values.keys() else term

    remaining = remaining_hypotheses(
        (*hypotheses, *[CASES[case] for case in cases if len(cases) == 1]), values
    )
    bounds = []
    for name, spectrum in spectra.items():
        for bound, statement in BOUNDS.items():
            exact = summation.summed(bound, spectrum).exact
            orders = {each: put(summation.order(exact, each)) for each in cases}
            order = orders[case] if case else put(summation.order(exact, None))
            exact = powers.tidy(summation.at_unit_ratio(exact)) if case == "=1" else exact
            bounds.append(RegimeBound(name, bound, statement.provenance, put(exact), order, orders))
    return RegimeTable(
        tuple(bounds), spectra, tuple(sorted(remaining, key=lambda fact: rho.symbol in fact.free))
    )


def _read_values(
    given: Mapping[str, Any], hypotheses: tuple[Term, ...]
) -> tuple[dict[Symbol, Term], Case | None]:
    """The numbers to substitute, and the case of rho that they select."""
    used = [name for hypothesis in hypotheses for name, _ in sorted(hypothesis.free)]
    known = {name: var(name) for name in ("L", "N", "r", "F", *used, "L_phi")}
    case = next((each for each in ("<1", ">1") if str(given.get("rho")).replace(" ", "") == each), None)
    values = {
        look_up(name, known, "name").symbol: as_term(_number(read_value(value, name), name))
        for name, value in given.items()
        if not (case and name == "rho")
    }
    remaining_hypotheses((*hypotheses, L_phi > 0, r >= 1, summation.F >= 1), values)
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
