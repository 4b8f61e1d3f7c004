"""The lines `combine` and `enclose` as data for the verified tests in Rules.v and Enclosures.v."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from specbound.checks.coq.syntax import APPLICATION, Printer, oriented
from specbound.checks.kernel.expansion import is_expanded_power
from specbound.checks.kernel.proof import Line, demand
from specbound.theory.terms import Term, canonical

_RING_OPERATORS = ("neg", "add", "sub", "mul")


def _literal(value: Fraction) -> str:
    numerator = f"({value.numerator})" if value < 0 else str(value.numerator)
    return f"(Whole {numerator})" if value.denominator == 1 else f"(Ratio {numerator} {value.denominator})"


def _atom_list(atoms: Sequence[str]) -> str:
    return f"({' ;; '.join([*atoms, 'NoAtoms'])})"


def _balanced_sum(parts: Sequence[str]) -> str:
    if len(parts) < 2:
        return parts[0] if parts else "Nothing"
    half = len(parts) // 2
    return f"(Plus {_balanced_sum(parts[:half])} {_balanced_sum(parts[half:])})"


class _Polynomials:
    """Picks out the same atoms as the kernel's `Expander`, and leaves the expanding to Coq."""

    def __init__(self, printer: Printer) -> None:
        self.atoms: list[str] = []
        self._printer = printer
        self._positions: dict[tuple[str, Term], int] = {}

    def comparison(self, formula: Term) -> str:
        formula = oriented(formula)
        demand(formula.op in ("le", "lt", "eq"), f"a formula with {formula.op} cannot be combined")
        return f"({formula.op.capitalize()} {' '.join(map(self.expression, formula.args))})"

    def expression(self, term: Term) -> str:
        if term.op == "num":
            return f"(Lit {_literal(term.value)})"
        if term.op in _RING_OPERATORS:
            return f"({term.op.capitalize()} {' '.join(map(self.expression, term.args))})"
        if term.op == "div":
            top, bottom = term.args
            if bottom.op == "num" and bottom.value:
                return f"(Div {self.expression(top)} {_literal(bottom.value)})"
            return f"(Mul {self.expression(top)} {self._atom(bottom, prefix='/ ')})"
        if is_expanded_power(term):
            return f"(Pow {self.expression(term.args[0])} {term.args[1].value})"
        return self._atom(term)

    def _atom(self, term: Term, prefix: str = "") -> str:
        key = prefix, canonical(term)
        if key not in self._positions:
            self._positions[key] = len(self.atoms)
            self.atoms.append(prefix + self._printer.text(term, APPLICATION))
        return f"(Atom {self._positions[key]})"


def combination(line: Line, fact: Callable[[int], Term], printer: Printer) -> tuple[str, list[int]]:
    """A proof of the line's formula from some facts, and the positions of those facts."""
    demand(len(line.terms) == len(line.facts), "each equation needs one multiplier")
    factors = [position for _, positions in line.products for position in positions]
    places = {position: place for place, position in enumerate(dict.fromkeys([*factors, *line.facts]))}
    polynomials = _Polynomials(printer)
    goal = polynomials.comparison(line.formula)
    given = "".join(f"(Given {polynomials.comparison(fact(position))} " for position in places)
    parts = [
        "".join(f"(Times {places[position]} " for position in positions)
        + f"(Weight {_literal(weight)}){')' * len(positions)}"
        for weight, positions in line.products
    ]
    parts += [
        f"(Multiple {places[position]} {polynomials.expression(multiplier)})"
        for position, multiplier in zip(line.facts, line.terms, strict=True)
    ]
    step = f"(Step {goal} {given}NoFacts{')' * len(places)} {_balanced_sum(parts)})"
    return f"by_combination {_atom_list(polynomials.atoms)} {step}", list(places)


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
