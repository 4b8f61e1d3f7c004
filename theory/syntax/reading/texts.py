"""The texts of one problem or one file, read together so that each symbol means the same in all."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from specbound import InputError
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import CLAIM, FORMULA
from specbound.theory.logic.terms import COMPARISONS, Term, integer, node, subterms
from specbound.theory.syntax.meaning import Environment, Guess, read_hypothesis
from specbound.theory.syntax.meaning.building import Builder
from specbound.theory.syntax.meaning.readings import CLAIMS, checked, for_every_outcome, located
from specbound.theory.syntax.parsing import Formula, parse, parse_typed
from specbound.theory.syntax.parsing.tree import Node, walk
from specbound.theory.syntax.printing import PROPERTIES
from specbound.theory.syntax.reading.constancy import refuse_constant_randoms, refuse_held_dependents
from specbound.theory.syntax.reading.problems import problem_of, show_briefly

_NOTED = ("factor", "sort", "norm", "index", "reach", "constant")


class Texts:
    """`texts` are all that will be read.

    Those in `assumptions` may declare sorts, functions and random values.

    `indices` has the variables that take all values in a text, and `equations` the texts that must have one
    sort.
    """

    def __init__(
        self,
        texts: Iterable[str],
        assumptions: Iterable[str] = (),
        indices: Mapping[str, Sequence[str]] | None = None,
        equations: Iterable[tuple[str, str]] = (),
    ) -> None:
        given = list(map(parse_typed, assumptions))
        self.environment = Environment.for_problem(
            [*map(parse_typed, texts), *given],
            given,
            {parse_typed(text): names for text, names in (indices or {}).items()},
            [(parse_typed(a), parse_typed(b)) for a, b in equations],
        )
        self._implied: dict[str, Sequence[Term]] = {}
        self._guesses: dict[str, Sequence[Guess]] = {}
        self._on_subsets: set[str] = set()
        self._with_euler: set[str] = set()
        self._with_variable_e: set[str] = set()

    def term(self, text: str) -> Term:
        """An expression, such as `sqrt(log(2/delta)/(2*n))`."""
        formula, expression, builder = self._prepared(text)
        with located(formula.source, 0):
            term = self._finished(builder.value(expression), text, builder)
        if sort_of(term) in (FORMULA, CLAIM) and term.op != "sym" or term.op == "lambda":
            raise formula.source.error("expected an expression, not a statement", expression.position)
        return term

    def claim(self, text: str) -> Term:
        """A comparison, a chain, a `<~`, a monotonicity or any other formula."""
        formula, expression, builder = self._prepared(text)
        with located(formula.source, 0):
            is_list = expression.kind in ("all", "forall", "implies")
            links = builder.formulas(expression) if is_list else [builder.value(expression)]
            if not links or links[0].op not in CLAIMS and sort_of(links[0]) != FORMULA:
                read = show_briefly(links[0]) if links else "a declaration"
                raise formula.source.error(
                    f"expected a claim such as a <= b, but read {read}", expression.position
                )
            if len(links) > 1 and expression.kind != "all":
                raise formula.source.error(
                    "a quantified claim concludes one comparison, not a chain", expression.position
                )
            is_chain = len(links) > 1 and all(link.op in (*COMPARISONS, "lesssim") for link in links)
            claim = (
                node("chain", *links)
                if is_chain
                else for_every_outcome(links[0] if len(links) == 1 else builder.formula(expression), builder)
            )
            return self._finished(claim, text, builder)

    def assumptions(self, text: str) -> list[Term]:
        """The formulas of a list such as `a, b > 0, 0 < p <= 2`, and then what their notation implies."""
        formula = parse_typed(text)
        expression = self.environment.resolved(formula, as_statements=True).expression
        if (
            expression.kind in ("sym", "component")
            and self.environment.facts.sorts.get((expression.text, len(expression.args), -1)) != FORMULA
        ):
            raise formula.source.error(f"nothing is assumed of {formula.text.strip()}", expression.position)
        self._note_euler(text, expression)
        hypothesis = read_hypothesis(formula, self.environment)
        self._guesses[text] = hypothesis.guesses
        self._on_subsets |= _declared_on_subsets(expression)
        self._note_variable_e(text, *hypothesis.formulas)
        return [*hypothesis.formulas, *hypothesis.implied]

    def implied_by(self, text: str) -> Sequence[Term]:
        """What the notation of a term or a claim that was read takes for granted."""
        return self._implied[text]

    def problem(self, claim: str, assume: Sequence[str] = (), constants: Iterable[str] = ()) -> Problem:
        given = [formula for text in assume for formula in self.assumptions(text)]
        conclusion = self.claim(claim)
        self.refuse_two_meanings_of_e([claim, *assume])
        names = [name for text in constants for name in self.variables(text)]
        problem = completed(
            conclusion, [*given, *self.implied_by(claim)], names, self.environment.facts.domains
        )
        widened = [
            f"{show_briefly(stated)} is read as holding on the whole space, beyond the declared domain"
            for stated in given
            if stated.op in PROPERTIES and any(name in self._on_subsets for name, _ in stated.args[0].free)
        ]
        return replace(problem, notes=(*self.notes([claim, *assume]), *widened))

    def variables(self, text: str) -> list[str]:
        """The names in a list such as `a, b`."""
        formula = parse_typed(text)
        resolver = self.environment.resolver(formula)
        symbols = [resolver.expression(part) for part in formula.tree.args]
        symbols = [symbol.args[0] if symbol.kind == "component" else symbol for symbol in symbols]
        for symbol in symbols:
            if symbol.kind != "sym" or symbol.args:
                raise formula.source.error("a constant is the name of a variable", symbol.position)
        return [symbol.text for symbol in symbols]

    def _prepared(self, text: str) -> tuple[Formula, Node, Builder]:
        formula = parse_typed(text)
        expression, resolver = self.environment.resolved(formula)
        for sign in formula.signs:
            if sign.annotation and parse(sign.annotation).signs:
                raise formula.source.error(
                    "a condition stands on this sign; give it as an assumption", sign.start
                )
        self._note_euler(text, expression)
        with located(formula.source, 0):
            builder = self.environment.builder(formula, [expression])
        builder.guesses += resolver.guesses
        return formula, expression, builder

    def _finished(self, term: Term, text: str, builder: Builder) -> Term:
        self._implied[text], self._guesses[text] = builder.implied, builder.guesses
        self._note_variable_e(text, term)
        return checked(term, builder.source, 0)

    def _note_euler(self, text: str, expression: Node) -> None:
        if any((part.kind, part.label) == ("operation", "e") for part in walk(expression)):
            self._with_euler.add(text)

    def _note_variable_e(self, text: str, *terms: Term) -> None:
        if any(("e", 0) in term.free for term in terms):
            self._with_variable_e.add(text)

    def notes(self, texts: Iterable[str]) -> tuple[str, ...]:
        """The guesses made in reading the texts."""
        guesses = (guess for text in texts for guess in self._guesses[text])
        return tuple(dict.fromkeys(guess.text for guess in guesses if guess.kind in _NOTED))

    def refuse_two_meanings_of_e(self, texts: Sequence[str]) -> None:
        if not self._with_euler.isdisjoint(texts) and not self._with_variable_e.isdisjoint(texts):
            raise InputError(
                "ambiguous: e is Euler's number in LaTeX and a variable in plain text, and both occur; "
                "write exp(1) for the number, or rename the variable"
            )


def _declared_on_subsets(hypothesis: Node) -> set[str]:
    """The `f` of `f: K \\to R` or `f: [0, 1] \\to R`, but not that of `f: R^d \\to R`."""
    names = set()
    for declaration in (part for part in walk(hypothesis) if part.kind == "declares"):
        value, statement = declaration.args
        domain = next(part for part in walk(statement) if part.kind == "implies").args[0]
        if any(part.kind == "compare" or part.text == "member" for part in walk(domain)):
            names.add(value.args[0].text)
    return names


def completed(
    claim: Term,
    assume: Sequence[Term],
    constants: Iterable[str] = (),
    domains: Mapping[str, Term] | None = None,
) -> Problem:
    """The problem with what its terms presume, once its shapes and its constants are checked."""
    if not all(map(is_scalar, (claim, *assume))):
        from specbound.theory.logic.conventions import PRESUMED, conclusion_of, presumptions
        from specbound.theory.syntax.meaning.shapes import refuse_mismatches

        refuse_constant_randoms(claim, assume)
        refuse_held_dependents(claim, assume)
        refuse_mismatches(claim, assume, domains or {})
        links = claim.args if claim.op == "chain" else [claim]
        sides = [side for link in links for side in (link.args if link.op in CLAIMS else [link])]
        limits = (
            limit
            for formula in (claim, *assume)
            for term in subterms(formula)
            if term.op in ("sum", "total", "product")
            for limit in term.args[1:]
        )
        free = claim.free.union(*[formula.free for formula in assume])
        counts = [
            integer(limit)
            for limit in limits
            if limit.op == "sym" and not limit.args and limit.symbol in free
        ]
        assume = [*assume, *counts, *presumptions([*sides, *assume])]
        # What is presumed outright need not be presumed under conditions too.
        outright = {formula for formula in assume if formula.op in PRESUMED}
        assume = [each for each in assume if each in outright or conclusion_of(each) not in outright]
    return problem_of(claim, list(dict.fromkeys(assume)), constants)
