"""The part of building terms that concerns symbols: their sorts, their outcomes, and what binds them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from specbound.theory.logic.sorts import MATRIX, POINT, REAL, VECTOR, Sort
from specbound.theory.logic.terms import Term, fresh_name, integer, node, var
from specbound.theory.syntax.meaning.arithmetic import Misfit, a, fitted, sort
from specbound.theory.syntax.meaning.atoms import ATOM
from specbound.theory.syntax.meaning.facts import APPLIED, VALUE, Facts, Guess, Slot
from specbound.theory.syntax.meaning.known_sorts import indices_of, slot_of
from specbound.theory.syntax.meaning.scope import uses, without_laws
from specbound.theory.syntax.parsing.tree import Node
from specbound.theory.syntax.source import Source

OUTCOME, PARTIAL_OUTCOME, LAW = "omega", "outcome", "Pr"


class Symbols:
    """`guesses`, `implied` and `opaque` collect what a `Reading` reports.

    A random symbol is taken at `outcome`, or at the one that `outcomes` has for its stem.
    """

    def __init__(self, source: Source, facts: Facts, sorts: Mapping[Slot, Sort]) -> None:
        self.source, self.facts, self.sorts = source, facts, sorts
        self.guesses: list[Guess] = []
        self.implied: list[Term] = []
        self.opaque: list[str] = []
        self.variables: dict[str, Term] = {}
        self.outcome = var(facts.names.unused(OUTCOME), POINT)
        self.outcomes: dict[str, Term] = {}
        self.mean_depth = 0

    def term(self, expression: Node, wanted: Sort | None = None) -> Term:
        raise NotImplementedError

    def formula(self, expression: Node) -> Term:
        raise NotImplementedError

    def lacks_laws(self, what: str, position: int) -> None:
        if self.facts.is_strict:
            raise without_laws(what, position, self.source)
        self.opaque.append(what)

    def unknown_function(self, name: str, arguments: Sequence[Term], result: Sort) -> Term:
        """A symbol that the text does not write. Its name tells its sorts, since one name has one typing."""
        sorts = (*map(sort, arguments), result)
        if any(" -> " in each or each.startswith("transposed") for each in sorts):
            raise Misfit(f"{name} cannot take a function or a transposed vector")
        suffix = "_" + "".join(word[0] for each in sorts for word in each.split() if word != "of")
        return Term(
            "sym",
            tuple(arguments),
            self.facts.names.unused(name + suffix * ({*sorts} != {REAL})),
            sorts=sorts,
        )

    def imply(self, *formulas: Term) -> list[Term]:
        """Note what the notation takes for granted. What mentions a bound variable is given back instead."""
        bound = {
            variable.symbol for variable in (*self.variables.values(), *self.outcomes.values(), self.outcome)
        }
        self.implied += [formula for formula in formulas if formula.free and not formula.free & bound]
        return [formula for formula in formulas if formula.free & bound]

    def imply_count(self, count: Term) -> list[Term]:
        return self.imply(integer(count), count >= 1)

    @contextmanager
    def binding(self, variable: Node, *scope: Node) -> Iterator[Term]:
        variable = variable.args[0] if variable.kind == "sorted" else variable
        name, outer = variable.text, dict(self.variables)
        hidden = [label for label, term in outer.items() if term.name == name and label != variable.label]
        if any(uses(part, variable._replace(label=label)) for label in hidden for part in scope):
            name = fresh_name(
                name,
                [
                    *(term.symbol for term in outer.values()),
                    *((taken, 0) for taken in self.facts.names.usage.names),
                ],
            )
        self.variables[variable.label] = var(name, self.sorts.get(slot_of(variable), REAL))
        try:
            yield self.variables[variable.label]
        finally:
            self.variables = outer

    def is_random(self, symbol: Node) -> bool:
        if symbol.label.startswith(ATOM):
            stems = symbol.label.split()
            return self.mean_depth > 0 or any(
                stem in self.facts.random or stem in self.facts.seems_random for stem in stems
            )
        return (
            not {symbol.label, symbol.text}.isdisjoint(self.facts.random)
            or symbol.label in self.facts.seems_random
        )

    def bound(self, variable: Node) -> Term:
        """In the limits of its own sum, an index is a free variable of the same name."""
        found = self.variables.get(variable.label)
        return var(variable.text) if found is None else found

    def symbol(self, symbol: Node, wanted: Sort | None) -> Term:
        head = symbol.args[0] if symbol.kind == "applied" else symbol
        value = self.sorts.get(slot_of(symbol)) or self.sorts.get((head.text, APPLIED, VALUE), REAL)
        declared = [self.sorts.get(slot_of(symbol, place), REAL) for place in range(len(indices_of(symbol)))]
        indices = [self.term(index, each) for index, each in zip(indices_of(symbol), declared, strict=True)]
        indices = [fitted(index, each) for index, each in zip(indices, declared, strict=True)]
        if slot_of(symbol) in self.facts.guessed:
            self.guesses.append(Guess(head.label, "sort", f"{head.text} is read as {a(value)}"))
        if (
            symbol.kind == "applied"
            and (special := self._of_element(head, indices[len(head.args) :], value)) is not None
        ):
            return special
        is_function = symbol.kind == "sym" and not symbol.args and symbol.text in self.facts.functions
        if (
            is_function
            and self.facts.is_strict
            and value != POINT
            and slot_of(symbol) not in self.facts.declared
        ):
            raise Misfit(f"{symbol.text} is a function, and is used as {a(value)}")
        is_subscripted_e = head.label in ("e", "e_bf", "e_bm") and (head.args or head.text != head.label)
        if is_subscripted_e and value == VECTOR and slot_of(symbol) not in self.facts.declared:
            self.lacks_laws("what may be a basis vector", symbol.position)
        found = [sort(index) for index in indices]
        is_misfit = (
            wanted is not None
            and wanted != value
            and wanted.startswith(("law of", "set of"))
            and not self.facts.is_strict
        )
        if found != declared and self.facts.is_strict:
            first, second = next(pair for pair in zip(declared, found, strict=True) if pair[0] != pair[1])
            raise Misfit(f"{head.text} takes {a(first)}, and is given {a(second)}")
        indices += self._outcome_of(head, indices)
        if found != declared or is_misfit:
            self.lacks_laws(f"{head.text} with two sorts", symbol.position)
            is_entrywise = len(found) == 1 and declared == [value] == [REAL] and found[0] == wanted
            return self.unknown_function(
                f"{symbol.text.replace(chr(39), '_prime')}_at",
                indices,
                wanted if wanted and (is_misfit or is_entrywise) else value,
            )
        return Term("sym", tuple(indices), symbol.text, sorts=(*map(sort, indices), value))

    def _outcome_of(self, head: Node, indices: Sequence[Term]) -> list[Term]:
        if not self.is_random(head):
            if self.mean_depth and not self.facts.is_strict and head.label not in self.facts.constant:
                self.guesses.append(Guess(head.label, "constant", f"{head.text} is read as not random"))
            return []
        if head.label.startswith(ATOM):
            return list(dict.fromkeys([*self.outcomes.values(), self.outcome]))
        if head.label in self.facts.seems_random:
            self.guesses.append(Guess(head.label, "random", f"{head.text} is read as random"))
        is_explicit = (
            bool(indices) and indices[-1].name.startswith(PARTIAL_OUTCOME) and sort(indices[-1]) == POINT
        )
        return (
            [] if is_explicit else [self.outcomes.get(head.label, self.outcomes.get(head.text, self.outcome))]
        )

    def _of_element(self, head: Node, arguments: Sequence[Term], value: Sort) -> Term | None:
        """A function that is itself an element of a set is applied by `value`, and `p(i)` is an entry of a
        vector.
        """
        is_written_alone = (
            head.kind == "bound"
            or not head.args
            or (len(head.args), 0) in self.facts.names.usage.arities.get(head.label, ())
        )
        head_sort = self.sorts.get(slot_of(head)) if is_written_alone else None
        if head_sort == VECTOR and value == REAL and [sort(argument) for argument in arguments] == [REAL]:
            self.guesses.append(
                Guess(head.label, "index", f"{head.text}(...) is read as an entry of {head.text}")
            )
            return node("entry", self.term(head), *arguments)
        if head.kind == "bound" or head_sort == POINT:
            return self.unknown_function("value", [self.term(head), *arguments], value)
        if len(arguments) == 1 and sort(arguments[0]) == MATRIX and head.label not in self.facts.functions:
            if head.text == "sigma_max":
                return node("spectral_norm", *arguments)
            # The Schatten quantity is this project's own notation, and a paper may mean anything by it.
            op = {"sigma": "singular_value", "S": "schatten" if self.facts.is_strict else ""}.get(head.label)
            if op and len(head.args) == 1:
                return node(op, *arguments, self.term(head.args[0], REAL))
            if op and (index := head.text.partition("_")[2]).isalnum():
                return node(op, *arguments, int(index) if index.isdigit() else var(index))
            if head.label.partition("_")[0] in ("sigma", "lambda", "kappa", "rho") and head.label != "sigma":
                self.lacks_laws("an eigenvalue or the like", head.position)
        return None

    def component(self, component: Node, wanted: Sort | None) -> Term:
        """An entry, where the letter without its last indices is a vector or a matrix."""
        symbol, listed, *parents = component.args
        is_number = self.sorts.get(slot_of(symbol), REAL) == REAL
        is_own = component.text == "plain" and slot_of(symbol) in self.facts.declared
        for count, (parent, whole) in enumerate(zip(parents, (VECTOR, MATRIX), strict=False), 1):
            is_alone = (
                not parent.args
                or (len(parent.args), 0) in self.facts.names.usage.arities.get(parent.label, ())
                or "_up" in parent.text
                or parent.text in self.facts.names.usage.bracket_families
            )
            if is_number and not is_own and is_alone and self.sorts.get(slot_of(parent)) == whole:
                indices = [self.term(index, REAL) for index in listed.args[-count:]]
                if not self.facts.is_strict:
                    self.guesses.append(
                        Guess(
                            symbol.label,
                            "index",
                            f"{symbol.text} with a subscript is read as an entry of {parent.text}",
                        )
                    )
                return entry(self.term(parent), indices)
        if (
            parents[-1].kind == "bound"
            and component.text != "plain"
            and all(index.kind == "bound" for index in listed.args)
            and self.sorts.get(slot_of(parents[-1])) in (POINT, MATRIX)
        ):
            self.lacks_laws("a part of a bound variable", component.position)
            parts = [self.term(parents[-1]), *map(self.term, listed.args)]
            return self.unknown_function("part", parts, self.sorts.get(slot_of(symbol), REAL))
        is_of_matrix = (
            len(parents) == 1 and self.sorts.get(slot_of(parents[0])) == MATRIX and not parents[0].args
        )
        if is_of_matrix and is_number and self.facts.is_strict and slot_of(symbol) not in self.facts.declared:
            advice = f"declare it, or write column({parents[0].text}, ...)"
            raise self.source.ambiguous("a part of the matrix", "another symbol", component.position, advice)
        return self.term(symbol, wanted)


def entry(whole: Term, indices: Sequence[Term]) -> Term:
    wanted = {1: VECTOR, 2: MATRIX}.get(len(indices))
    if sort(whole) != wanted:
        raise Misfit(f"{len(indices)} indices need {a(wanted or 'tensor')}, and got {a(sort(whole))}")
    return node("entry", node("column", whole, indices[1]) if wanted == MATRIX else whole, indices[0])
