"""What each entry of a ledger states and rests on. Of the kernel, only its `goals` are consulted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from specbound.checks.coq.names import Names, spell
from specbound.checks.kernel import AXIOMS, Citation, Line, Proof, closure, conclusions, goals
from specbound.checks.kernel.proof import demand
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


@dataclass(frozen=True)
class Proved:
    """`fixed` are the symbols of the citations in `assumes`; `symbols` are all that the theorem binds."""

    identifier: str
    proof: Proof
    symbols: tuple[Symbol, ...]
    fixed: frozenset[Symbol]
    assumes: tuple[str, ...]
    uses: tuple[str, ...]
    claims: tuple[Term, ...]
    obligations: tuple[Term, ...]


class Entries:
    """The entries, in order, under identifiers that clash neither with each other nor with a variable."""

    def __init__(self, entries: Iterable[Citation | Proof]) -> None:
        self.cited: dict[str, Cited] = {}
        self.proved: dict[str, Proved] = {}
        listed = list(entries)
        free = [e.formula.free if isinstance(e, Citation) else e.problem.free for e in listed]
        names = Names(avoid={spell(name) for symbols in free for name, _ in symbols})
        for entry in listed:
            taken = entry.name in self.cited or entry.name in self.proved or entry.name in AXIOMS
            demand(not taken, f"the name {entry.name!r} is taken")
            identifier = names.entry(entry.name)
            if isinstance(entry, Citation):
                self.cited[entry.name] = Cited(identifier, entry.formula, in_order(entry.formula.free))
            else:
                self.proved[entry.name] = self._trace(identifier, entry)
        self.identifiers = frozenset(names.entry(entry.name) for entry in listed)

    def _trace(self, identifier: str, proof: Proof) -> Proved:
        problem, constant = proof.problem, proof.constant
        recalled = dict.fromkeys(line.name for line in every_line(proof.lines) if line.rule == "recall")
        uses = tuple(name for name in recalled if name in self.cited or name in self.proved)
        below = set(uses).union(*[self.proved[name].assumes for name in uses if name in self.proved])
        assumes = tuple(name for name in self.cited if name in below)
        fixed = frozenset[Symbol]().union(*[self.cited[name].symbols for name in assumes])
        symbols = in_order(problem.free | fixed | (frozenset() if constant is None else constant.free))
        claims = tuple(conclusions(problem, constant))
        obligations = tuple(goal for goal in goals(problem, constant) if goal not in claims)
        return Proved(identifier, proof, symbols, fixed, assumes, uses, claims, obligations)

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
