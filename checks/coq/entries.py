"""What each entry of a ledger states and rests on. Of the kernel, only its `goals` are consulted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from specbound.checks.coq.names import CoqNames, spell
from specbound.checks.coq.syntax import abstract_sorts
from specbound.checks.kernel import (
    AXIOMS,
    REAL_AXIOMS,
    Citation,
    Line,
    Proof,
    closure,
    conclusions,
    goals,
    recalls_axiom,
)
from specbound.checks.kernel.proof import demand
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.sorts import REAL, Sort, Sorts
from specbound.theory.logic.terms import Symbol, Term


def every_line(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from every_line(line.block)


def in_order(symbols: Iterable[Symbol]) -> tuple[Symbol, ...]:
    """Variables, then families by their number of indices."""
    return tuple(sorted(symbols, key=lambda symbol: symbol[::-1]))


@dataclass(frozen=True)
class Cited:
    identifier: str
    formula: Term
    symbols: tuple[Symbol, ...]
    types: tuple[Sort, ...]


@dataclass(frozen=True)
class Proved:
    """`fixed` are the symbols of the citations in `assumes`; `symbols` are all that the theorem binds.

    `types` are the abstract sorts of the proof and of all that it rests on. No sort is empty to the kernel,
    so the theorem takes an element of each sort in `inhabited`, where it needs one that it cannot name.
    """

    identifier: str
    proof: Proof
    symbols: tuple[Symbol, ...]
    fixed: frozenset[Symbol]
    assumes: tuple[str, ...]
    uses: tuple[str, ...]
    claims: tuple[Term, ...]
    obligations: tuple[Term, ...]
    declared: Mapping[Symbol, Sorts]
    types: tuple[Sort, ...]
    inhabited: tuple[Sort, ...]
    axioms: frozenset[str]
    has_objects: bool

    def idle(self, number: int) -> list[Symbol]:
        """The symbols that the theorem binds, but that its statement of this number does not mention."""
        mentioned = self.fixed.union(
            *[each.free for each in (self.claims[number], *self.proof.problem.assume)]
        )
        return [symbol for symbol in self.symbols if symbol not in mentioned]

    def value_sort(self, symbol: Symbol) -> Sort:
        return self.declared.get(symbol, (REAL,))[-1]

    def elements_needed(self) -> set[Sort]:
        """The sorts, besides the reals, of which it takes an element to recall each statement."""
        idle = [symbol for number in range(len(self.claims)) for symbol in self.idle(number)]
        return {*self.inhabited, *map(self.value_sort, idle)} - {REAL}


class Entries:
    """The entries, in order, under identifiers that clash neither with each other nor with a variable."""

    def __init__(self, entries: Iterable[Citation | Proof]) -> None:
        self.cited: dict[str, Cited] = {}
        self.proved: dict[str, Proved] = {}
        listed = list(entries)
        free = [e.formula.free if isinstance(e, Citation) else e.problem.free for e in listed]
        names = CoqNames(avoid={spell(name) for symbols in free for name, _ in symbols})
        for entry in listed:
            taken = entry.name in self.cited or entry.name in self.proved or entry.name in REAL_AXIOMS
            demand(not taken, f"the name {entry.name!r} is taken")
            identifier = names.entry(entry.name)
            if isinstance(entry, Citation):
                types = tuple(sorted(abstract_sorts([entry.formula])))
                self.cited[entry.name] = Cited(identifier, entry.formula, in_order(entry.formula.free), types)
            else:
                self.proved[entry.name] = self._trace(identifier, entry)
        self.identifiers = frozenset(names.entry(entry.name) for entry in listed)

    def means_axiom(self, line: Line) -> bool:
        """An entry may have the name of a law. Then the line's formula tells which of the two it recalls."""
        is_entry = line.name in self.cited or line.name in self.proved
        return recalls_axiom(line) if is_entry else line.name in AXIOMS

    def _trace(self, identifier: str, proof: Proof) -> Proved:
        problem, constant = proof.problem, proof.constant
        recalls = [line for line in every_line(proof.lines) if line.rule == "recall"]
        recalled = dict.fromkeys(line.name for line in recalls if not self.means_axiom(line))
        uses = tuple(name for name in recalled if name in self.cited or name in self.proved)
        below = set(uses).union(*[self.proved[name].assumes for name in uses if name in self.proved])
        assumes = tuple(name for name in self.cited if name in below)
        fixed = frozenset[Symbol]().union(*[self.cited[name].symbols for name in assumes])
        symbols = in_order(problem.free | fixed | (frozenset() if constant is None else constant.free))
        claims = tuple(conclusions(problem, constant))
        obligations = tuple(goal for goal in goals(problem, constant) if goal not in claims)
        earlier = [self.proved[name] for name in uses if name in self.proved]
        stated = [problem.claim, *problem.assume, *[self.cited[name].formula for name in assumes]]
        stated += [] if constant is None else [constant]
        written = stated + [term for line in every_line(proof.lines) for term in (line.formula, *line.terms)]
        return Proved(
            identifier,
            proof,
            symbols,
            fixed,
            assumes,
            uses,
            claims,
            obligations,
            declared={symbol: sorts for term in stated for symbol, sorts in term.declared.items()},
            types=tuple(sorted(abstract_sorts(written).union(*[used.types for used in earlier]))),
            inhabited=tuple(sorted(set[Sort]().union(*[used.elements_needed() for used in earlier]))),
            axioms=frozenset(line.name for line in recalls if self.means_axiom(line)),
            has_objects=not all(map(is_scalar, written)) or any(used.has_objects for used in earlier),
        )

    def recalled(self, proved: Proved) -> list[tuple[str, int, Term]]:
        """Each statement of each entry that the proof uses: the entry, the statement's number, itself."""
        found = []
        for name in proved.uses:
            if name in self.cited:
                found.append((name, 0, self.cited[name].formula))
            else:
                used = self.proved[name]
                statements = [closure(used.proof.problem, claim, used.fixed) for claim in used.claims]
                found += [(name, number, statement) for number, statement in enumerate(statements)]
        return found

    def with_dependents(self, names: Iterable[str]) -> set[str]:
        found = set(names)
        for name, proved in self.proved.items():
            if not found.isdisjoint(proved.uses):
                found.add(name)
        return found
