"""The names that a user's file defines, written out only where that has one meaning."""

from __future__ import annotations

from specbound import InputError
from specbound.theory.logic.statement import Definition, expand
from specbound.theory.logic.terms import Symbol, Term, subterms
from specbound.theory.syntax.meaning.names import Names
from specbound.theory.syntax.meaning.readings import depth
from specbound.theory.syntax.meaning.usage import Form
from specbound.theory.syntax.parsing.spellings import GREEK
from specbound.theory.syntax.source import MAX_DEPTH, MAX_LENGTH


def is_definable(term: Term) -> bool:
    """A variable, or a family at distinct index variables."""
    is_plain = all(index.op == "sym" and not index.args for index in term.args)
    return term.op == "sym" and is_plain and len(set(term.args)) == len(term.args)


def _subscripts(name: str) -> list[str]:
    return name.rstrip("'").split("_")[1:]


def _depends_on(name: Term, value: Term) -> set[str]:
    """The variables of the value, those in subscripts included."""
    names = {used for used, _ in value.free - {index.symbol for index in name.args}}
    return names.union(*map(_subscripts, names))


class Definitions:
    """No value holds a defined name. `symbols` are those that the definitions define or use."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._values: dict[Symbol, tuple[Term, Term]] = {}
        self.symbols: set[Symbol] = set()

    def define(self, name: Term, value: Term) -> None:
        if name.symbol in value.free or name.symbol in self.symbols:
            raise InputError("a name is defined once, and before it is used")
        indices = {index.symbol for index in name.args}
        value = self.written_out(value, frozenset(indices))
        self._refuse_other_members(name, value)
        self._values[name.symbol] = name, value
        self.symbols |= (name.free | value.free) - indices

    def written_out(self, term: Term, kept: frozenset[Symbol] = frozenset()) -> Term:
        used = [self._values[symbol] for symbol in sorted(term.free - kept) if symbol in self._values]
        for name, value in used:
            _refuse_capture(name, value, term)
            term = expand(term, [Definition(name, value)])
            if term.size > 2 * MAX_LENGTH or depth(term) > MAX_DEPTH:
                raise InputError("with its definitions written out, this is too large or nested too deeply")
        return term

    def _refuse_other_members(self, name: Term, value: Term) -> None:
        """`a_k := 1/k` may define one number or a sequence, which matters beside another member of `a`."""
        stem, labels = name.name.partition("_")[0], _subscripts(name.name)
        if not labels or not all(len(label) == 1 or label.isdigit() or label in GREEK for label in labels):
            return
        written = self._names.usage.subscripts.get(Form(stem, len(labels)), set())
        varies = not _depends_on(name, value).isdisjoint(labels)
        if written and (stem, len(labels)) in self._names.families or varies and written - {name.name}:
            raise InputError(
                f"ambiguous: the definition of {name.name} may or may not reach the other members "
                f"of {stem}; define the family {stem}[k], or assume what is known of it"
            )


def _refuse_capture(name: Term, value: Term, term: Term) -> None:
    """With `u := x^2`, the integral of `u` over `x` may or may not have a constant integrand."""
    for binder in subterms(term):
        is_around = binder.op in ("lambda", "forall") and name.symbol in binder.free
        if is_around and binder.name in _depends_on(name, value):
            raise InputError(
                f"ambiguous: {name.name} is defined in terms of {binder.name}, and is used where "
                f"{binder.name} is bound; define {name.name}[{binder.name}] if it varies with "
                f"{binder.name}, or rename the bound variable"
            )
