"""Names for terms that are built from the signature's operators."""

from __future__ import annotations

from dataclasses import dataclass

from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import Sorts
from specbound.theory.logic.terms import Term, TermLike, as_term, substitute


@dataclass(frozen=True)
class Abbreviation:
    """`name[parameters]` stands for `meaning`. Indexing writes it out, so the kernel never sees the name."""

    name: str
    parameters: tuple[Term, ...]
    meaning: Term

    @property
    def sorts(self) -> Sorts:
        """Those of the parameters, and then of the value."""
        return tuple(map(sort_of, (*self.parameters, self.meaning)))

    def __getitem__(self, arguments: TermLike | tuple[TermLike, ...]) -> Term:
        listed = arguments if isinstance(arguments, tuple) else (arguments,)
        pairs = zip(self.parameters, listed, strict=True)
        return substitute(self.meaning, {parameter.symbol: as_term(value) for parameter, value in pairs})

    def arguments_in(self, term: Term) -> tuple[Term, ...] | None:
        """The arguments at which the abbreviation is this term, if there are any."""
        found: dict[Term, Term] = {}

        def matches(pattern: Term, part: Term) -> bool:
            if pattern in self.parameters:
                return sort_of(pattern) == sort_of(part) and found.setdefault(pattern, part) is part
            is_same_head = pattern.op == part.op and pattern.with_args(part.args) is part
            return is_same_head and all(map(matches, pattern.args, part.args))

        return tuple(map(found.__getitem__, self.parameters)) if matches(self.meaning, term) else None
