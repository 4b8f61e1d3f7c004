"""The names that a user's file defines, written out only where that has one meaning."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from specbound import InputError
from specbound.theory.logic.statement import Definition, expand
from specbound.theory.logic.terms import Symbol, Term, exp, subterms, var
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import building
from specbound.theory.syntax.reading.notation import Reading
from specbound.theory.syntax.reading.problems import harmonized, indexed_in, varying_with
from specbound.theory.syntax.reading.symbols import GREEK
from specbound.theory.syntax.source import MAX_DEPTH, MAX_LENGTH

_E = var("e")


def is_definable(term: Term) -> bool:
    """A variable, or a family at distinct index variables."""
    is_plain = all(index.op == "sym" and not index.args for index in term.args)
    return term.op == "sym" and is_plain and len(set(term.args)) == len(term.args)


def _free(terms: Iterable[Term]) -> frozenset[Symbol]:
    return frozenset().union(*[term.free for term in terms])


def _subscripts(name: str) -> list[str]:
    return name.rstrip("'").split("_")[1:]


def _may_be_member(name: Term) -> bool:
    labels = _subscripts(name.name)
    return bool(labels) and all(len(label) == 1 or label.isdigit() or label in GREEK for label in labels)


def _overlap(first: Term, second: Term) -> bool:
    """Whether these are one name, or a family and what may be a member of it."""
    family, other = (first, second) if first.args else (second, first)
    is_member = bool(family.args) and _may_be_member(other) and other.name.partition("_")[0] == family.name
    return first.symbol == second.symbol or is_member


def _merged(readings: Sequence[Reading]) -> Reading:
    uses_euler = any(reading.uses_euler for reading in readings)
    return replace(readings[0], indexed=indexed_in(readings), uses_euler=uses_euler)


class Defined(NamedTuple):
    """`value` holds no defined name. `reading` has the subscripts of every text that went into it."""

    name: Term
    value: Term
    reading: Reading

    @property
    def depends_on(self) -> set[str]:
        """The variables of the value, those in subscripts included."""
        names = {name for name, _ in self.value.free - _free(self.name.args)}
        return names.union(*map(_subscripts, names))

    def may_reach(self, formula: Term) -> bool:
        """Whether the formula has a name such as `a_n` for the family `a`, or `x_T` for the index `T`."""
        names = [var(name) for name, arity in formula.free if not arity]
        return any(_overlap(self.name, name) or self.name.name in _subscripts(name.name) for name in names)

    def written_into(self, term: Term) -> Term:
        """With `u := x^2`, the integral of `u` over `x` may or may not have a constant integrand."""
        if self.name.symbol not in term.free:
            return term
        for binder in subterms(term):
            is_around = binder.op in ("lambda", "forall") and self.name.symbol in binder.free
            if is_around and binder.name in self.depends_on:
                name, index = self.name.name, binder.name
                raise InputError(
                    f"ambiguous: {name} is defined in terms of {index}, and is used where {index} is bound; "
                    f"define {name}[{index}] if it varies with {index}, or rename the bound variable"
                )
        term = expand(term, [Definition(self.name, self.value)])
        if term.size > 2 * MAX_LENGTH or building.depth(term) > MAX_DEPTH:
            raise InputError("with its definitions written out, this is too large or nested too deeply")
        return term

    def refuse_other_members(self, free: frozenset[Symbol], reading: Reading) -> None:
        """`a_k := 1/k` may define one number or a sequence, which matters beside another member of `a`."""
        stem, labels = self.name.name.partition("_")[0], _subscripts(self.name.name)
        if not _may_be_member(self.name):
            return
        varies = not self.depends_on.isdisjoint(labels)
        for variable, member in reading.indexed.items():
            if member.name == stem and (member.symbol in free or varies and variable.symbol in free):
                raise InputError(
                    f"ambiguous: the definition of {self.name.name} may or may not reach the other members "
                    f"of {stem}; define the family {stem}[k], or assume what is known of it"
                )


@dataclass(frozen=True)
class Definitions:
    entries: tuple[Defined, ...] = ()

    def find(self, name: Term) -> Defined | None:
        return next((entry for entry in self.entries if entry.name.symbol == name.symbol), None)

    def ended_by(self, name: Term) -> list[Defined]:
        return [entry for entry in self.entries if _overlap(entry.name, name)]

    def without(self, name: Term) -> Definitions:
        return Definitions(tuple(entry for entry in self.entries if entry.name.symbol != name.symbol))

    def including(self, name: Term, value: Term, readings: Sequence[Reading]) -> Definitions:
        """The new name is written into the earlier values too, as after "A := 2x, where x := 1"."""
        # LaTeX has read the letter as Euler's number. Defining it keeps later steps from doing the same.
        name = _E if name is exp(1) else name
        if not is_definable(name):
            raise InputError("only a variable such as x or a family such as C[k] can be defined")
        earlier = self.without(name)
        for index in name.args:
            earlier = earlier.without(index)
        (value,), reading = earlier._expanded([varying_with(name.args, value, readings)], readings)
        if name.symbol in value.free:
            raise InputError(f"{show(name)} cannot be defined by itself")
        value = varying_with(name.args, value, [reading])
        new = Defined(name, value, reading)
        updated = [
            Defined(old.name, new.written_into(old.value), _merged([old.reading, reading]))
            if name.symbol in old.value.free - _free(old.name.args)
            else old
            for old in self.without(name).entries
        ]
        return Definitions((*updated, new))

    def written_out(
        self, terms: Sequence[Term], readings: Sequence[Reading], in_use: Iterable[Symbol] = ()
    ) -> list[Term]:
        """The terms with no defined name left. Subscripts index the families in them, and those `in_use`."""
        return self._expanded(terms, readings, in_use)[0]

    def _expanded(
        self, terms: Sequence[Term], readings: Sequence[Reading], in_use: Iterable[Symbol] = ()
    ) -> tuple[list[Term], Reading]:
        terms, reading = list(terms), _merged(readings)
        if reading.uses_euler and self.find(_E):
            raise InputError("ambiguous: e is defined in the file, and is Euler's number in LaTeX; rename it")

        def write(entries: list[Defined]) -> None:
            nonlocal terms, reading
            used = _free(terms)
            for entry in (entry for entry in entries if entry.name.symbol in used):
                terms, reading = list(map(entry.written_into, terms)), _merged([reading, entry.reading])

        variables = [entry for entry in self.entries if not entry.name.args]
        families = [entry for entry in self.entries if entry.name.args]
        write(variables)
        for entry in variables:
            if "_" in entry.name.name:
                entry.refuse_other_members(_free(terms), _merged([reading, entry.reading]))
        # Beside the definition of a[k], the LaTeX a_1 is a[1]. An index that comes out may be defined too.
        known = [*in_use, *(entry.name.symbol for entry in families)]
        for _ in range(2):
            terms = harmonized(terms, [reading], known)
            write(variables)
            write(families)
        return terms, reading
