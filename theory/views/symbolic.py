"""The derivation's quantities as sympy expressions, with their hypotheses and provenance."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import sympy

from specbound import InputError
from specbound.theory.library.arithmetic import worked_out
from specbound.theory.logic.statement import Definition, Provenance, Quantity, expand
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    apply,
    as_term,
    fresh_name,
    function,
    generic,
    substitute,
    var,
)
from specbound.theory.syntax.latex.formulas import quantifiers
from specbound.theory.syntax.names import look_up
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.sympy_bridge import Expr, plain_sympy
from specbound.theory.transformer.derivation import quantities, steps
from specbound.theory.transformer.generalization.gap import FORMS, with_identical_layers
from specbound.theory.transformer.regimes.powers import rational
from specbound.theory.views.manuscripts.statements import quantity_display
from specbound.theory.views.values import read_value, remaining_hypotheses

# Unrolled, the products over later layers have about L^2 / 2 factors in all.
MAX_UNROLLED_DEPTH = 100


# The bound that each theorem with several quantities is about. The authors' code uses the sum form.
_BOUND_OF = {
    "theorem-4.1": "H",
    "theorem-3.1": "gap-sum",
    "post-hoc": "post-hoc-gap-sum",
    "uniform-cover": "gap-uniform",
    **{f"theorem-3.1-{form}": f"gap-{form}" for form in FORMS},
}


def quantity(name: str) -> SymbolicQuantity:
    """A quantity of the derivation, such as "H" or "gap-sum", or the bound of a step, such as "theorem-4.1".

    An unknown name's error lists the quantities.
    """
    known = quantities()
    if not isinstance(name, str):
        raise InputError(f'a quantity is named by text, such as "H"; got {type(name).__name__}')
    name = _BOUND_OF.get(name, name)
    found = next((step for step in steps() if step.id == name), None)
    if name in known or found is None:
        return SymbolicQuantity(look_up(name, known, "quantity"))
    if len(found.quantities) == 1:
        return SymbolicQuantity(found.quantities[0])
    own = ", ".join(each.name for each in found.quantities)
    advice = (
        f"several quantities: choose from {own}" if own else f'no quantity; step("{name}") has its claims'
    )
    raise InputError(f"the step {name} defines {advice}")


@dataclass(frozen=True, repr=False)
class SymbolicQuantity:
    """A formula of the derivation, valid under its `hypotheses`.

    Its symbols carry no sympy assumptions, so `sympy.Symbol("p")` is its `p`. A quantity with one value
    for each layer is `Indexed`, and layers count from 1.
    """

    _stated: Quantity

    @property
    def name(self) -> str:
        return self._stated.name

    @property
    def provenance(self) -> Provenance:
        return self._stated.provenance

    @cached_property
    def expression(self) -> Expr:
        """The formula with every abbreviation written out."""
        return plain_sympy(self._stated.expanded, self._stated.hypotheses)

    @cached_property
    def hypotheses(self) -> tuple[Expr, ...]:
        """One that holds in every layer is an implication in the index `l`."""
        return tuple(plain_sympy(unquantified(formula)) for formula in self._stated.hypotheses)

    @cached_property
    def symbols(self) -> dict[str, Expr]:
        """The `Symbol` or `IndexedBase` of each name in the expression."""
        free = sorted(self._stated.expanded.free)
        return {name: (sympy.IndexedBase if arity else sympy.Symbol)(name) for name, arity in free}

    @cached_property
    def definitions(self) -> dict[Expr, Expr]:
        """Each abbreviation, in terms of those before it."""
        return {plain_sympy(each.symbol): plain_sympy(each.value) for each in self._stated.definitions}

    def subs(self, **values: Any) -> SymbolicQuantity:
        """Put numbers, sympy expressions or text in place of symbols, checking the hypotheses.

        The value of a family such as `C_V` holds in every layer, and may use the layer's index `l`.
        Any other variable in a value is your own, and an abbreviation of the same name is renamed.
        """
        stated = self._stated
        free = stated.expanded.free.union(*[formula.free for formula in stated.hypotheses])
        defined = {each.symbol.symbol for each in stated.definitions}
        arities = dict(sorted(free - defined))
        replacements: dict[Symbol, Term] = {}
        for name, given in values.items():
            arity, value = look_up(name, arities, "symbol"), read_value(given, name)
            if clash := sorted(family for family, indices in value.free & defined if indices):
                raise InputError(
                    f"the value of {name} uses {clash[0]}[...], which {self.name} defines itself"
                )
            replacements[name, arity] = function(generic("l", 0), value) if arity else value
        incoming = frozenset().union(*[value.free for value in replacements.values()])
        return SymbolicQuantity(_substituted(_making_room(stated, incoming), replacements))

    def identical_layers(self) -> SymbolicQuantity:
        """With one `p` and one `S` for all matrices, and `C_QK`, `C_V` and `C_M` the same in each layer."""
        return SymbolicQuantity(with_identical_layers(self._stated))

    def unrolled(self, depth: int) -> SymbolicQuantity:
        """At `L = depth`, with the sums and products over layers written out."""
        if not isinstance(depth, int) or not 1 <= depth <= MAX_UNROLLED_DEPTH:
            raise InputError(f"the depth must be an integer from 1 to {MAX_UNROLLED_DEPTH}; got {depth!r}")
        stated = self.subs(L=depth)._stated
        per_layer = (each for formula in stated.hypotheses for each in _instances(formula, depth))
        written = worked_out(_unroll(stated.expanded, {}))
        return SymbolicQuantity(
            replace(stated, value=written, definitions=(), hypotheses=remaining_hypotheses(per_layer, {}))
        )

    def __repr__(self) -> str:
        stated = self._stated
        lines = [f"{show(stated.symbol)} = {show(stated.value)}    [{stated.provenance}]"]
        lines += [f"  {show(each.symbol)} = {show(each.value)}" for each in stated.definitions]
        return "\n".join(
            lines + [f"  if {', '.join(map(show, stated.hypotheses))}"] * bool(stated.hypotheses)
        )

    def _repr_latex_(self) -> str:
        return quantity_display(self._stated)

    def _sympy_(self) -> Expr:
        return self.expression


def _making_room(stated: Quantity, incoming: frozenset[Symbol]) -> Quantity:
    """The same quantity, with new names for those abbreviations and indices that the user's values use."""
    if ("l", 0) in incoming and any(var("l") in each.symbol.args for each in stated.definitions):
        raise InputError(f"only a family's value may use l, which is an index in {stated.name}: the layer")
    defined = [stated.symbol, *(each.symbol for each in stated.definitions)]
    formulas = [*defined, stated.expanded, *stated.hypotheses]
    taken = set(incoming).union(*[formula.free for formula in formulas])

    def new_names(variables: Iterable[Term]) -> dict[Symbol, Term]:
        return {
            each.symbol: var(fresh_name(each.name, taken)) for each in variables if each.symbol in incoming
        }

    abbreviations = new_names(each for each in defined if not each.args)

    def renamed(definition: Definition) -> Definition:
        names = abbreviations | new_names(definition.symbol.args)
        return Definition(substitute(definition.symbol, names), substitute(definition.value, names))

    return replace(
        stated,
        symbol=substitute(stated.symbol, abbreviations),
        value=substitute(stated.value, abbreviations),
        definitions=tuple(map(renamed, stated.definitions)),
        hypotheses=tuple(substitute(each, abbreviations) for each in stated.hypotheses),
    )


def _substituted(stated: Quantity, values: Mapping[Symbol, Term]) -> Quantity:
    def put(term: Term, indices: Iterable[Term] = ()) -> Term:
        bound = {index.symbol for index in indices}
        instance = substitute(
            term, {symbol: value for symbol, value in values.items() if symbol not in bound}
        )
        return term if instance is term else worked_out(instance)

    return replace(
        stated,
        symbol=put(stated.symbol),
        value=put(stated.value),
        definitions=tuple(
            Definition(each.symbol, put(each.value, each.symbol.args)) for each in stated.definitions
        ),
        hypotheses=remaining_hypotheses((expand(h, stated.definitions) for h in stated.hypotheses), values),
    )


def unquantified(formula: Term) -> Term:
    _, premises, formula = quantifiers(formula)
    return Term("implies", (Term("chain", premises), formula)) if premises else formula


def _instances(formula: Term, depth: int) -> tuple[Term, ...]:
    if formula.op != "forall":
        return (formula,)
    body = unquantified(formula).args[-1]
    layers = range(1, depth + 1)
    return tuple(substitute(body, {formula.symbol: as_term(layer)}) for layer in layers)


def _unroll(term: Term, done: dict[Term, Term]) -> Term:
    if term not in done:
        low, high = map(rational, term.args[1:]) if term.op in ("sum", "product") else (None, None)
        if low is not None and high is not None:
            indices = range(int(low), int(high) + 1)
            items = [_unroll(apply(term.args[0], as_term(index)), done) for index in indices]
            join, unit = (operator.add, 0) if term.op == "sum" else (operator.mul, 1)
            done[term] = reduce(join, items or [as_term(unit)])
        else:
            done[term] = term.with_args(_unroll(arg, done) for arg in term.args)
    return done[term]
