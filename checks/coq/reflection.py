"""The lines `combine` and `enclose` as data for the verified tests in Rules.v and Enclosures.v."""

import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import prod
from random import Random

from specbound.checks.coq.operators import APPLICATION, ATOM
from specbound.checks.coq.syntax import Printer, oriented
from specbound.checks.kernel.expansion import is_expanded_power
from specbound.checks.kernel.proof import Line, demand
from specbound.theory.logic.terms import Term, canonical

_RING_OPERATORS = ("neg", "add", "sub", "mul")
_Reflected = tuple[str, int | Fraction]


def _literal(value: Fraction) -> str:
    numerator = f"({value.numerator})" if value < 0 else str(value.numerator)
    return f"(Whole {numerator})" if value.denominator == 1 else f"(Ratio {numerator} {value.denominator})"


def _atom_list(atoms: Sequence[str]) -> str:
    return f"({' ;; '.join([*atoms, 'NoAtoms'])})"


def _balanced_sum(parts: Sequence[str]) -> str:
    if len(parts) < 2:
        return parts[0] if parts else "Nothing"
    half = len(parts) // 2
    return f"(Summed {_balanced_sum(parts[:half])} {_balanced_sum(parts[half:])})"


class _Polynomials:
    """Terms as expressions in the atoms of the kernel's `Expander`, and in the subterms `kept_whole`.

    Each expression comes with its value at a random point.
    """

    def __init__(self, kept_whole: Collection[Term]) -> None:
        self.atoms: list[tuple[str, Term]] = []
        self._kept_whole = kept_whole
        self._reflected: dict[tuple[str, Term], _Reflected] = {}

    def comparison(self, formula: Term) -> _Reflected:
        """The value is that of the larger side less the smaller."""
        demand(formula.op in ("le", "lt", "eq"), f"a formula with {formula.op} cannot be combined")
        (left, low), (right, high) = map(self.expression, formula.args)
        return f"({formula.op.capitalize()} {left} {right})", high - low

    def expression(self, term: Term) -> _Reflected:
        if term.op == "num":
            return (
                f"(Lit {_literal(term.value)})",
                term.value.numerator if term.value.denominator == 1 else term.value,
            )
        if term in self._kept_whole or not _is_opened(term):
            return self._atom(term)
        if term.op in _RING_OPERATORS:
            texts, values = zip(*map(self.expression, term.args), strict=True)
            return f"({term.op.capitalize()} {' '.join(texts)})", getattr(operator, term.op)(*values)
        (text, value), second = self.expression(term.args[0]), term.args[1]
        if term.op == "pow":
            return f"(Pow {text} {second.value})", value**second.value.numerator
        if second.op == "num" and second.value:
            return f"(Div {text} {_literal(second.value)})", value / second.value
        inverse, factor = self._atom(second, prefix="/ ")
        return f"(Mul {text} {inverse})", value * factor

    def _atom(self, term: Term, prefix: str = "") -> _Reflected:
        key = prefix, canonical(term)
        if key not in self._reflected:
            self._reflected[key] = f"(Atom {len(self.atoms)})", _coordinate(len(self.atoms))
            self.atoms.append((prefix, term))
        return self._reflected[key]


@cache
def _coordinate(position: int) -> int:
    return Random(position).getrandbits(128)


def _is_opened(term: Term) -> bool:
    return term.op in _RING_OPERATORS or term.op == "div" or is_expanded_power(term)


def repeated_subterms(roots: Iterable[Term], opened: Callable[[Term], bool]) -> set[Term]:
    """Those that are met twice on the way down through `opened` terms. Each is entered only once."""
    seen, repeated, pending = set(), set(), list(roots)
    while pending:
        term = pending.pop()
        if term in seen:
            repeated.add(term)
        elif opened(term):
            seen.add(term)
            pending.extend(term.args)
    return repeated


def _step(line: Line, facts: Mapping[int, Term], polynomials: _Polynomials) -> _Reflected:
    """The value is what the combination leaves over."""
    goal, rest = polynomials.comparison(oriented(line.formula))
    given = {position: polynomials.comparison(formula) for position, formula in facts.items()}
    places = {position: place for place, position in enumerate(facts)}
    parts = []
    for weight, positions in line.products:
        factors = "".join(f"(TimesGap {places[position]} " for position in positions)
        parts.append(f"{factors}(Weight {_literal(weight)}){')' * len(positions)}")
        rest -= weight * prod(given[position][1] for position in positions)
    for position, (multiplier, value) in zip(
        line.facts, map(polynomials.expression, line.terms), strict=True
    ):
        parts.append(f"(Multiple {places[position]} {multiplier})")
        rest -= value * given[position][1]
    listed = "".join(f"(Given {text} " for text, _ in given.values()) + "NoFacts" + ")" * len(given)
    return f"(Step {goal} {listed} {_balanced_sum(parts)})", rest


def combination(
    line: Line, fact: Callable[[int], Term], printer: Printer
) -> tuple[str, list[str], list[int]]:
    """A proof of the line for any atoms, the atoms to apply it to, and the positions of its premises.

    Most lines hold without opening the subterms that they repeat, which makes many of them the same small
    step. A random point tells whether this one does. If not, it gets exactly the atoms of the kernel.
    """
    demand(len(line.terms) == len(line.facts), "each equation needs one multiplier")
    factors = [position for _, positions in line.products for position in positions]
    facts = {position: oriented(fact(position)) for position in [*factors, *line.facts]}
    sides = [side for formula in (line.formula, *facts.values()) for side in formula.args]
    for kept_whole in (repeated_subterms([*sides, *line.terms], _is_opened), set()):
        polynomials = _Polynomials(kept_whole)
        step, rest = _step(line, facts, polynomials)
        if rest == 0:
            break
    atoms = [
        f"({prefix}{printer.text(term, APPLICATION)})" if prefix else printer.text(term, ATOM)
        for prefix, term in polynomials.atoms
    ]
    variables = [f"x{position}" for position in range(len(atoms))]
    proof = f"by_combination {_atom_list(variables)} {step}"
    return f"fun {' '.join(variables)} : R => {proof}" if atoms else proof, atoms, list(facts)


def enclosure(line: Line, fact: Callable[[int], Term], printer: Printer) -> str:
    """A proof of the line's inequality from its facts, which are pairs of bounds."""
    lower, upper = ([oriented(fact(position)) for position in line.facts[side::2]] for side in (0, 1))
    # As in the kernel, the last pair of bounds on a symbol is the one that counts.
    places = {bound.args[-1]: place for place, bound in enumerate(lower)}

    def expression(term: Term) -> str:
        if term in places:
            return f"(Enclosures.Atom {places[term]})"
        if term.op == "num":
            return f"(Enclosures.Lit {_literal(term.value)})"
        if is_expanded_power(term):
            return f"(Enclosures.Pow {expression(term.args[0])} {term.args[1].value})"
        demand(
            term.op in (*_RING_OPERATORS, "div", "pi", "exp", "log", "sqrt"), f"{term.op} has no enclosure"
        )
        return f"({' '.join([f'Enclosures.{term.op.capitalize()}', *map(expression, term.args)])})"

    box = "Enclosures.Closed"
    for below, above in reversed(list(zip(lower, upper, strict=False))):
        box = f"(Enclosures.Between {_literal(below.args[0].value)} {_literal(above.args[-1].value)} {box})"
    goal = oriented(line.formula)
    strict = "true" if goal.op == "lt" else "false"
    atoms = _atom_list([printer.text(bound.args[-1], APPLICATION) for bound in lower])
    step = f"(Enclosures.Step {strict} {' '.join(map(expression, goal.args))} {box})"
    return f"computed Enclosures.enclosure_correct Enclosures.separated {atoms} {step}"
