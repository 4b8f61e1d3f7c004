"""The statements of the shipped derivation that a user's file refers to, checked afresh."""

from collections.abc import Mapping, Sequence
from functools import cache

from specbound.checks.kernel import Citation, Proof
from specbound.theory.library.bracket_reading import ABBREVIATED
from specbound.theory.library.brackets import in_brackets
from specbound.theory.logic.hints import Use
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.sorts import REAL, Sorts
from specbound.theory.logic.statement import Claim, Step, expand
from specbound.theory.logic.terms import Symbol, Term, substitute


@cache
def _owners() -> dict[str, Step]:
    """The step for each step's id and each claim's name."""
    from specbound.theory.transformer.derivation import steps

    by_claim = {claim.name: step for step in steps() for claim in step.claims}
    return by_claim | {step.id: step for step in steps()}


def _formulas(claim: Claim) -> tuple[Term, ...]:
    return (claim.conclusion, *claim.problem.assume)


class Shipped:
    def __init__(self, ids: Sequence[str]) -> None:
        self.entries: list[Citation | Proof] = []
        self.owners: dict[str, str] = {}
        # The symbols to which these statements give a meaning, abbreviations included.
        self.vocabulary: dict[Symbol, Sorts] = {}
        if ids:
            self._verify(ids)

    def _verify(self, ids: Sequence[str]) -> None:
        from specbound.checks.verification.claims import Decisions, cited_symbols
        from specbound.checks.verification.plan import select
        from specbound.checks.verification.workers import workers
        from specbound.theory.transformer.derivation import steps

        decisions = Decisions(select(steps(), [_owners()[name].id for name in ids]), use_stored=True)
        fixed = cited_symbols(steps())
        with workers(1) as pool:
            list(decisions.run(pool, fixed))
        for name in decisions.ledger:
            self.entries.append(decisions.ledger[name].source)
            self.owners[name] = _owners()[name].id
        for formula in (
            each for step in decisions.steps for claim in step.claims for each in _formulas(claim)
        ):
            abbreviated = in_brackets(formula).free & ABBREVIATED.keys()
            self.vocabulary |= {symbol: ABBREVIATED[symbol].sorts for symbol in abbreviated}
            self.vocabulary |= {symbol: formula.declared[symbol] for symbol in formula.free & fixed}

    @staticmethod
    @cache
    def claims() -> dict[str, tuple[Claim, ...]]:
        """A claim's name means that claim, and otherwise a step's id means all the step's claims."""
        return {
            name: tuple(claim for claim in step.claims if claim.name == name) or step.claims
            for name, step in _owners().items()
        }

    @staticmethod
    def provenance(name: str) -> str:
        return _owners()[name].provenance

    @staticmethod
    def speaks_of_objects(name: str) -> bool:
        return not all(is_scalar(formula) for claim in Shipped.claims()[name] for formula in _formulas(claim))

    @staticmethod
    def sorts_in(name: str) -> dict[Symbol, Sorts]:
        """Those of each symbol of a statement."""
        return {
            symbol: formula.declared.get(symbol, (REAL,) * (symbol[1] + 1))
            for claim in Shipped.claims()[name]
            for formula in _formulas(claim)
            for symbol in sorted(formula.free)
        }

    def interprets(self, problem: Problem) -> bool:
        """Whether the problem holds a symbol to which the shipped citations give a meaning."""
        return any(term.free & self.vocabulary.keys() for term in (problem.claim, *problem.assume))

    def hints(self, name: str, values: Mapping[str, Term]) -> list[Use]:
        claims = [claim for claim in self.claims()[name] if claim.name in self.owners]
        return [Use(claim.name, **_with_definitions(claim, values)) for claim in claims]


def _with_definitions(claim: Claim, values: Mapping[str, Term]) -> dict[str, Term]:
    """The values that concern the claim, and for each variable that it defines, the definition at those."""
    symbols = {name: (name, arity) for term in _formulas(claim) for name, arity in term.free}
    given = {name: value for name, value in values.items() if name in symbols}
    replacements = {symbols[name]: value for name, value in given.items()}
    defined = {
        definition.symbol.name: substitute(expand(definition.symbol, claim.definitions), replacements)
        for definition in claim.definitions
        if not definition.symbol.args
    }
    return defined | given
