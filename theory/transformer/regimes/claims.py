"""The regimes as claims: each derived expression equals its statement, and has the derived order.

The formulas come from `summation`, which the kernel does not trust. The proofs are all alike.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from specbound.theory.logic.hints import Have, Hint, Use
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import Term, as_term, eq, function, node, substitute, subterms
from specbound.theory.transformer.constants import KINDS, L, L_phi, alpha, in_every_layer, l
from specbound.theory.transformer.constants import layer_constant as rho_of
from specbound.theory.transformer.regimes import orders, powers
from specbound.theory.transformer.regimes.baselines import BOUNDS
from specbound.theory.transformer.regimes.orders import x
from specbound.theory.transformer.regimes.summation import (
    CASES,
    CONSTANTS,
    NORMS,
    REGIMES,
    geometric_sum,
    order,
    regime_hypotheses,
    rho,
    summed,
)

_RHO = Definition(rho, rho_of(L_phi, *NORMS))
_OUTER_POWER = {"sum": Fraction(1), "rss": Fraction(1, 2)}


@dataclass(frozen=True)
class _Cell:
    """One bound in one regime. Its sum over the layers is `constant * size * layers`."""

    name: str
    statement: Quantity
    exact: Term
    hypotheses: tuple[Term, ...]
    constant: Term
    size: Term
    exponent: Fraction
    is_baseline: bool
    outer_power: Fraction

    @property
    def layers(self) -> Term:
        return geometric_sum(self.exponent) if self.exponent else L

    @property
    def order_factor(self) -> Term:
        if self.is_baseline:
            return orders.baseline_factor(self.constant)
        return orders.product_factor(self.raised(self.constant))

    def raised(self, term: Term) -> Term:
        return powers.tidy(term**self.outer_power)


def _cell(regime: str, bound: str) -> _Cell:
    spectra = dict.fromkeys(KINDS, REGIMES[regime])
    summation = summed(bound, spectra)
    ((exponent, summand),) = summation.summand.items()
    coefficient, monomial = powers.factored(summand)
    constant = frozenset(pair for pair in monomial if all(name in CONSTANTS for name, _ in pair[0].free))
    return _Cell(
        f"{regime}-{bound}",
        summation.statement,
        summation.exact,
        regime_hypotheses(spectra),
        powers.write_monomial(constant, coefficient),
        powers.write_monomial(monomial - constant),
        exponent,
        is_baseline=bound not in _OUTER_POWER,
        outer_power=_OUTER_POWER.get(bound, orders.THREE_HALVES),
    )


def _quantity(cell: _Cell) -> Quantity:
    hypotheses = (*(fact for fact in cell.hypotheses if rho.symbol not in fact.free), L_phi > 0)
    return replace(
        cell.statement, name=cell.name, value=cell.exact, definitions=(_RHO,), hypotheses=hypotheses
    )


def _replaced(term: Term, part: Term, new: Term) -> Term:
    return new if term is part else term.with_args(_replaced(arg, part, new) for arg in term.args)


def _exact(cell: _Cell) -> Claim:
    statement = cell.statement
    (total,) = (part for part in subterms(statement.value) if part.op == "sum")
    summand, coefficient = total.args[0], cell.constant * cell.size
    if cell.exponent:
        each_layer, layers = coefficient * alpha[l] ** cell.exponent, orders.geometric(cell.exponent)
        summing = Use("layer-sum", f=summand, c=coefficient, theta=cell.exponent)
    else:
        each_layer, layers = coefficient, L
        summing = Use("layer-sum-constant", f=summand, c=coefficient)
    around = _replaced(statement.value, total, x)
    summed_up = substitute(around, {x.symbol: coefficient * layers})
    return Claim(
        f"regime-{cell.name}",
        eq(statement.value, cell.exact),
        _quantity(cell).hypotheses,
        (_RHO, *statement.definitions),
        (
            Have(rho > 0),
            *_positive_sum(cell),
            Have(eq(summed_up, cell.exact)),
            Have(coefficient * layers > 0),
            Have(orders.SAME_RHO),
            Use("identical-alpha-positive"),
            Have(in_every_layer(eq(summand.args[0], each_layer))),
            summing,
            Use("substitution", f=function(x, around), x=total, y=coefficient * layers, z=cell.exact),
        ),
    )


def _same_order(
    cell: _Cell, name: str, other: Term, factor: Term, *proof: Hint, given: Term | None = None
) -> Claim:
    value = cell.statement.symbol
    return Claim(
        name,
        node("chain", node("lesssim", value, other), node("lesssim", other, value)),
        cell.hypotheses if given is None else (*cell.hypotheses, given),
        (Definition(value, cell.exact),),
        proof,
        factor,
        CONSTANTS,
    )


def _positive_sum(cell: _Cell) -> tuple[Hint, ...]:
    return (Use("geometric-first", theta=cell.exponent),) if cell.exponent else ()


def _order(cell: _Cell) -> Claim:
    value, derived = cell.statement.symbol, order(cell.exact, None)
    rule = (
        Use("order-of-baseline", c=cell.constant, m=cell.size * cell.layers, x=value, z=derived)
        if cell.is_baseline
        else Use("order-of-multiple", c=cell.raised(cell.constant), x=value, z=derived)
    )
    return _same_order(
        cell, f"regime-{cell.name}-order", derived, cell.order_factor, *_positive_sum(cell), rule
    )


def _cases(cell: _Cell) -> Iterator[Claim]:
    """Without a geometric sum the order is the same for every rho, and there is nothing more to prove."""
    for case, condition in CASES.items() if cell.exponent else ():
        suffix, derived = orders.CASE_NAMES[case], order(cell.exact, case)
        growth, factor = orders.growth(case, cell.exponent)
        yield _same_order(
            cell,
            f"regime-{cell.name}-order-{suffix}",
            derived,
            cell.order_factor * factor ** as_term(cell.outer_power),
            *_positive_sum(cell),
            *(Use(f"{fact}-{suffix}", theta=cell.exponent) for fact in ("ratio", "factor") if case != "=1"),
            Use("order-factor-positive", K=cell.order_factor, d=factor, q=cell.outer_power),
            Use(f"regime-{cell.name}-order"),
            Use(f"geometric-{suffix}", theta=cell.exponent),
            Use(
                "order-of-power",
                K=cell.order_factor,
                d=factor,
                q=cell.outer_power,
                m=cell.raised(cell.size),
                s=orders.geometric(cell.exponent),
                g=growth,
                x=cell.statement.symbol,
                z=order(cell.exact, None),
                y=derived,
            ),
            given=condition,
        )


def _step(regime: str, title: str, text: str) -> Step:
    cells = [_cell(regime, bound) for bound in BOUNDS]
    by_case = zip(*filter(None, (list(_cases(cell)) for cell in cells)), strict=True)
    return Step(
        f"regime-{regime}",
        title,
        "reconstructed",
        f"{text} The layers are identical and $B = 1$. Each bound is summed exactly, and then compared "
        "with its order in both directions.",
        (*map(_exact, cells), *map(_order, cells), *(claim for claims in by_case for claim in claims)),
        quantities=tuple(map(_quantity, cells)),
    )


STEPS = (
    _step("rank", "The rank regime", "Every matrix has rank at most $r$."),
    _step("spectral", "The spectral regime", "Only the spectral norms are bounded, so ranks may reach $N$."),
    _step("frobenius", "The Frobenius regime", "Every matrix has Frobenius norm at most $F$."),
)
