"""The formulas of a .toml derivation, read into terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from specbound import InputError
from specbound.checks.claims.derivation_files.report import located
from specbound.checks.claims.derivation_files.toml_format import FileText, Table
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, function, var
from specbound.theory.syntax.meaning.readings import CLAIMS
from specbound.theory.syntax.reading import read_term
from specbound.theory.syntax.reading.definitions import Definitions, is_definable
from specbound.theory.syntax.reading.problems import conjuncts, refuse_unindexed
from specbound.theory.syntax.reading.texts import Texts, completed


@dataclass(frozen=True)
class Reference:
    """A lemma, a step or a shipped statement, with values for some of its variables."""

    id: str
    values: Mapping[str, Term]


@dataclass(frozen=True)
class Entry:
    """A step, or with a `source` a cited lemma, which holds for all values of the `quantified` variables.

    The problem has its definitions written out, and the file's assumptions before its own.
    """

    id: str
    line: int
    problem: Problem
    uses: tuple[Reference, ...] = ()
    source: str = ""
    quantified: tuple[Term, ...] = ()


def read_group(file: FileText, tables: Sequence[Table]) -> list[Entry]:
    """Tables that `use` links are read together, so that a symbol has one meaning and one sort in them."""
    reader, entries = _Reader(file, tables), []
    for table in tables:
        with located(table.place):
            entries.append(reader.entry(table))
    return entries


def _name(text: str) -> Term:
    symbol = read_term(text)
    if not is_definable(symbol):
        raise InputError(f"expected a name such as x or C[k], got {text!r}")
    return symbol


def _all_texts(file: FileText, tables: Sequence[Table]) -> Texts:
    # For each text, the variables that take all values in it. Its LaTeX x_k is then a member of a family.
    indices: dict[str, Sequence[str]] = {}
    for name, value in file.definitions.items():
        with located(f"the definition of {name}"):
            indices[value] = [index.name for index in _name(name).args]
    for table in (table for table in tables if table.forall):
        indices |= dict.fromkeys((table.claim, *table.assume), table.forall)
    values = [value for table in tables for _, given in table.uses for value in given.values()]
    texts = [*file.definitions, *file.definitions.values(), *(table.claim for table in tables), *values]
    assumptions = [*file.assume, *(text for table in tables for text in table.assume)]
    return Texts(texts, assumptions, indices, file.definitions.items())


class _Reader:
    def __init__(self, file: FileText, tables: Sequence[Table]) -> None:
        self._file, self._texts = file, _all_texts(file, tables)
        with located("assume"):
            self._assumed = [formula for text in file.assume for formula in self._texts.assumptions(text)]
        self._definitions = Definitions(self._texts.environment.facts.names)
        for name, text in file.definitions.items():
            with located(f"the definition of {name}"):
                symbol, value = self._texts.term(name), self._texts.term(text)
                refuse_unindexed(symbol.args, value)
                self._definitions.define(symbol, value)
                self._assumed += self._texts.implied_by(text)

    def entry(self, table: Table) -> Entry:
        if table.source:
            return self._lemma(table)
        problem = self._problem(table, ())
        named = (*self._file.constants, *table.constants) if problem.claim.op == "lesssim" else ()
        problem = replace(problem, constants=tuple(_name(constant).name for constant in named))
        uses = tuple(Reference(used, self._values(given)) for used, given in table.uses)
        return Entry(table.id, table.line, problem, uses)

    def _problem(self, table: Table, quantified: Sequence[Term]) -> Problem:
        texts, own = self._texts, [table.claim, *table.assume]
        given = [*self._assumed, *(formula for text in table.assume for formula in texts.assumptions(text))]
        formulas = [texts.claim(table.claim), *given, *texts.implied_by(table.claim)]
        self._refuse_two_meanings_of_e(own)
        for formula in formulas:
            refuse_unindexed(quantified, formula)
        claim, *assume = map(self._definitions.written_out, formulas)
        return replace(completed(claim, assume), notes=texts.notes(own))

    def _refuse_two_meanings_of_e(self, own: Sequence[str]) -> None:
        defined = self._file.definitions
        try:
            self._texts.refuse_two_meanings_of_e([*own, *self._file.assume, *defined, *defined.values()])
        except InputError:
            if "e" not in defined:
                raise
            cause = "ambiguous: e is defined in the file, and is Euler's number in LaTeX; rename it"
            raise InputError(cause) from None

    def _lemma(self, table: Table) -> Entry:
        quantified = tuple(map(self._sorted_name, table.forall))
        problem = self._problem(table, quantified)
        if any(link.op in CLAIMS for link in conjuncts(problem.claim)):
            raise InputError("a lemma is a comparison or a chain; write the constant of a <~ as a variable")
        taken = self._definitions.symbols.union(*[formula.free for formula in self._assumed])
        for variable in quantified:
            if variable.symbol in taken:
                raise InputError(f"{variable.name} has a meaning in the whole file; quantify another name")
        return Entry(table.id, table.line, problem, (), table.source, quantified)

    def _sorted_name(self, text: str) -> Term:
        """A variable or a family, with the sorts that it has in these tables."""
        _name(text)
        return self._texts.term(text)

    def _values(self, given: Mapping[str, str]) -> dict[str, Term]:
        """The items of a `with`. A family's value is a function of its indices."""
        values = {}
        for name, text in given.items():
            symbol, value = _name(name), self._definitions.written_out(self._texts.term(text))
            for index in reversed(symbol.args):
                value = function(var(index.name, *value.declared.get(index.symbol, ())), value)
            values[symbol.name] = value
        return values
