"""Formulas in the bracket notation, read as the sorted terms that they stand for."""

from collections.abc import Mapping
from itertools import count
from typing import TypeAlias

from specbound import InputError
from specbound.theory.library.abbreviation import Abbreviation
from specbound.theory.library.classes import ABBREVIATIONS
from specbound.theory.logic.objects import SCALAR_OPERATORS, indicator
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, REAL, Sort, Sorts
from specbound.theory.logic.terms import Symbol, Term, as_term
from specbound.theory.syntax.printing import show

# A sort, or a number that stands for one which is still unknown.
_Slot: TypeAlias = Sort | int
_Bound: TypeAlias = Mapping[Symbol, list[_Slot]]

ABBREVIATED: Mapping[Symbol, Abbreviation] = {
    (each.name, len(each.parameters)): each for each in ABBREVIATIONS
}
_ONE, _ZERO = as_term(1), as_term(0)


class BracketReader:
    """`vocabulary` has the symbols with a fixed meaning. Others take their sorts from the places they fill.

    Every formula goes to `learn` before any goes to `read`. What nothing constrains is real.
    """

    def __init__(self, vocabulary: Mapping[Symbol, Sorts]) -> None:
        self._vocabulary = vocabulary
        self._unused = count()
        self._same_as: dict[int, _Slot] = {}
        # The slots of each free symbol, and of the symbol that each binder binds.
        self._slots: dict[Symbol | Term, list[_Slot]] = {}

    def learn(self, formula: Term) -> None:
        self._slot_of(formula, {})

    def learn_value(self, value: Term, symbol: Symbol, sorts: Sorts | None = None) -> None:
        """The value replaces a symbol: one with these `sorts`, or else the one that the formulas mention."""
        *indices, result = self._declared(symbol, symbol[1]) if sorts is None else sorts
        bound: dict[Symbol, list[_Slot]] = {}
        for index in indices:
            if value.op == "lambda":
                bound[value.symbol] = self._declared(value, 0)
                self._join(bound[value.symbol][0], index, value)
                value = value.args[0]
        self._join(self._slot_of(value, bound), result, value)

    def prefer(self, declared: Mapping[Symbol, Sorts]) -> None:
        """Where the formulas leave a sort open, take the one that the symbol has in a statement."""
        for symbol in (each for each in declared if each in self._slots):
            for slot, sort in zip(self._slots[symbol], declared[symbol], strict=True):
                if isinstance(unknown := self._resolved(slot), int):
                    self._same_as[unknown] = sort

    def read(self, term: Term, bound: _Bound | None = None) -> Term:
        bound = bound or {}
        if flag := [each for each in _flags_asserted(term) if self._is_flag(each, bound)]:
            return self.read(flag[0], bound).args[0]
        if term.op in ("lambda", "forall"):
            slots = self._slots[term]
            body = self.read(term.args[0], {**bound, term.symbol: slots})
            return Term(term.op, (body,), term.name, term.value, self._sorts(slots))
        arguments = tuple(self.read(argument, bound) for argument in term.args)
        if term.op != "sym":
            return term.with_args(arguments)
        if term.symbol in bound or term.symbol not in self._vocabulary:
            slots = bound.get(term.symbol) or self._slots[term.symbol]
            return Term("sym", arguments, term.name, sorts=self._sorts(slots))
        if term.symbol in ABBREVIATED:
            meaning = ABBREVIATED[term.symbol][arguments]
        else:
            meaning = Term("sym", arguments, term.name, sorts=self._vocabulary[term.symbol])
        return indicator(meaning) if self._is_flag(term, bound) else meaning

    def _is_flag(self, term: Term, bound: _Bound) -> bool:
        """Whether it is a statement about objects that is written as the number 1 or 0."""
        is_fixed = term.op == "sym" and term.symbol in self._vocabulary and term.symbol not in bound
        return is_fixed and self._vocabulary[term.symbol][-1] == FORMULA != term.symbol_sorts[-1]

    def _declared(self, key: Symbol | Term, arity: int) -> list[_Slot]:
        if key not in self._slots:
            self._slots[key] = [next(self._unused) for _ in range(arity + 1)]
        return self._slots[key]

    def _resolved(self, slot: _Slot) -> _Slot:
        while isinstance(slot, int) and slot in self._same_as:
            slot = self._same_as[slot]
        return slot

    def _sorts(self, slots: list[_Slot]) -> Sorts:
        return tuple(sort if isinstance(sort, str) else REAL for sort in map(self._resolved, slots))

    def _join(self, found: _Slot, wanted: _Slot, term: Term) -> None:
        found, wanted = self._resolved(found), self._resolved(wanted)
        if found == wanted:
            return
        if isinstance(found, int):
            self._same_as[found] = wanted
        elif isinstance(wanted, int):
            self._same_as[wanted] = found
        else:
            raise InputError(f"{show(term)} has the sort {found}, and stands where the sort is {wanted}")

    def _slot_of(self, term: Term, bound: _Bound) -> _Slot:
        if term.op == "sym":
            *indices, result = self._slots_of_symbol(term, bound)
            for argument, wanted in zip(term.args, indices, strict=True):
                self._join(self._slot_of(argument, bound), wanted, argument)
            return REAL if self._is_flag(term, bound) else result
        if term.op in ("lambda", "forall"):
            slots = self._declared(term, term.symbol[1])
            self._keep_own_sorts(term, slots)
            return self._slot_of(term.args[0], {**bound, term.symbol: slots})
        found = [self._slot_of(argument, bound) for argument in term.args]
        if term.op == "eq":
            self._join(found[0], found[1], term.args[0])
        elif term.op not in ("implies", "chain"):
            for argument, slot in zip(term.args, found, strict=True):
                self._as_written(term, argument, slot)
        return FORMULA if term.op == "chain" else sort_of(term)

    def _as_written(self, operation: Term, argument: Term, slot: _Slot) -> None:
        """An operator of the signature takes its arguments at the sorts with which they were read."""
        if argument.op == "lambda":
            self._join(self._slots[argument][0], argument.symbol_sorts[0], argument)
            argument = argument.args[0]
        if argument.op != "lambda":
            self._join(slot, REAL if operation.op in SCALAR_OPERATORS else sort_of(argument), argument)

    def _slots_of_symbol(self, term: Term, bound: _Bound) -> list[_Slot]:
        if term.symbol in self._vocabulary and term.symbol not in bound:
            return list(self._vocabulary[term.symbol])
        slots = bound.get(term.symbol) or self._declared(term.symbol, len(term.args))
        self._keep_own_sorts(term, slots)
        return slots

    def _keep_own_sorts(self, term: Term, slots: list[_Slot]) -> None:
        """A declaration may have made a symbol an object already. Real is only the default."""
        for sort, slot in zip(term.symbol_sorts, slots, strict=True):
            if sort != REAL:
                self._join(sort, slot, term)


def _flags_asserted(formula: Term) -> list[Term]:
    """What the formula says is true, if that is a flag: the x of `x >= 1`, `x == 1` or `x > 0`."""
    if formula.op not in ("le", "ge", "lt", "gt", "eq"):
        return []
    left, right = formula.args[::-1] if formula.op in ("ge", "gt") else formula.args
    if formula.op == "eq" and right is _ONE:
        return [left]
    return [right] if left is (_ZERO if formula.op in ("lt", "gt") else _ONE) else []
