"""Establishes a formula for all values of some unknowns, by following each way its comparisons can go."""

from collections.abc import Callable
from functools import lru_cache

from flint import fmpq

from specbound.checks.kernel import Ledger
from specbound.checks.refutation.screen import Budget
from specbound.checks.refutation.witnesses import negation
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.numbers import ZERO, Number
from specbound.numerics.terms.objects.polynomials import Monomial, Polynomial, atom, to_term
from specbound.numerics.terms.rigorous import Undecided, Undefined, balls
from specbound.numerics.terms.rigorous.formulas import SIGNS
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, as_term, integer, node, var

_MOST_CASES = 300
_PROOF_SECONDS = 0.04
_MARGIN = fmpq(1, 10**6)
_COMPARISON = {frozenset(signs): op for op, signs in SIGNS.items()}


class Case:
    """One run through a formula. An open question is answered from `answers`, and beyond them with yes."""

    def __init__(self, answers: list[bool]) -> None:
        self.answers, self._asked = answers, 0
        self.conditions: list[Term] = []
        self.unknowns = 0
        # Coordinates that vectors of no stated dimension have taken, beyond those that the model uses.
        self.spare_coordinates = 0
        self._integers: set[Term] = set()
        self._pinned: dict[Term, fmpq] = {}
        # For an atom, numbers with the signs that the atom minus the number may have.
        self._marks: dict[Term, list[tuple[fmpq, set[int]]]] = {}
        self._is_simple = True

    def unknown(self) -> Polynomial:
        self.unknowns += 1
        return atom(var(f"unknown{self.unknowns}"))

    def settled(self, number: Number) -> Number:
        return number.at(self._pinned) if self._pinned and isinstance(number, Polynomial) else number

    def is_integer(self, number: Polynomial) -> bool:
        has_whole_factors = all(factor.q == 1 for factor in number.coefficients.values())
        if has_whole_factors and self._integers.issuperset(number.atoms):
            return True
        if not self._answer():
            return False
        self._integers.add(to_term(number))
        self.conditions.append(integer(to_term(number)))
        return True

    def compares(self, op: str, difference: Polynomial) -> bool:
        """Whether the difference compares so with zero."""
        possible = self._possible_signs(difference)
        favourable = possible & set(SIGNS[op])
        if not favourable or favourable == possible:
            return bool(favourable)
        answer = self._answer()
        signs = favourable if answer else possible - favourable
        self.conditions.append(node(_COMPARISON[frozenset(signs)], to_term(difference), 0))
        line = _as_line(difference)
        self._is_simple &= line is not None and line[0].op == "sym"
        if line is not None:
            unknown, root, direction = line
            self._marks.setdefault(unknown, []).append((root, {sign * direction for sign in signs}))
            if signs == {0}:
                self._pinned[unknown] = root
        return answer

    def _answer(self) -> bool:
        if self._asked == len(self.answers):
            self.answers.append(True)
        self._asked += 1
        return self.answers[self._asked - 1]

    def _possible_signs(self, number: Polynomial) -> set[int]:
        signs = {-1, 0, 1}
        if (line := _as_line(number)) is not None:
            unknown, root, direction = line
            signs = {balls.sign(x - root) * direction for x in self._representatives(unknown, root)}
        for side in (1, -1):
            if _is_nonnegative(side * number):
                signs -= {-side, 0} if _is_nonnegative(side * number - _MARGIN) else {-side}
        return signs

    def _representatives(self, unknown: Term, root: fmpq) -> list[fmpq]:
        """A value from each stretch between the marks and the root in which the unknown may lie."""
        marks = self._marks.get(unknown, [])
        cuts = sorted([root, *[mark for mark, _ in marks]])
        if unknown in self._integers:
            values = [fmpq(cut.floor() + step) for cut in cuts for step in (-1, 0, 1)]
        else:
            middles = [(a + b) / 2 for a, b in zip(cuts, cuts[1:], strict=False)]
            values = [cuts[0] - 1, *cuts, *middles, cuts[-1] + 1]
        return [x for x in values if all(balls.sign(x - mark) in signs for mark, signs in marks)]

    def is_impossible(self, budget: Budget) -> bool:
        """True only if the kernel has accepted a proof that the conditions cannot all hold."""
        if self._is_simple or budget.left <= 0:
            return False
        from specbound.checks.tactics import find_proof

        last = next(each for each in reversed(self.conditions) if each.op != "integer")
        problem = Problem(negation(last), tuple(each for each in self.conditions if each is not last))
        known = _outcomes(problem)
        if not known:
            seconds = min(_PROOF_SECONDS, budget.left)
            proof = find_proof(problem, Budget(budget.deadline, seconds).wall_end).proof
            if proof is None and seconds < _PROOF_SECONDS:
                return False
            known.append(proof is not None and Ledger().admit(proof).source is proof)
        return known[0]


@lru_cache(maxsize=512)
def _outcomes(problem: Problem) -> list[bool]:
    """A place for the outcome, since models that differ elsewhere ask the same question again."""
    return []


def in_every_case(run: Callable[[Case], bool], proving: Budget) -> bool:
    """True only if `run` is defined and true for all values of the unknowns that it draws from its case.

    `proving` is the time that the prover gets, to rule out the cases in which it is not.
    """
    answers: list[bool] = []
    for _ in range(_MOST_CASES):
        case = Case(answers)
        try:
            holds = run(case)
        except (Undecided, Undefined, RecursionError):
            holds = False
        if not holds and not case.is_impossible(proving):
            return False
        while answers and not answers[-1]:
            answers.pop()
        if not answers:
            return True
        answers[-1] = False
    return False


def _as_line(number: Polynomial) -> tuple[Term, fmpq, int] | None:
    """If it is linear in one atom: that atom, the root, and the sign of the slope."""
    if number.degree > 1 or len(number.atoms) > 1:
        return None
    slope = number.coefficients[(*number.atoms,)]
    return number.atoms[0], -number.coefficients.get((), ZERO) / slope, balls.sign(slope)


def _is_nonnegative(number: Polynomial) -> bool:
    """Whether it is a semidefinite quadratic, plus summands that are plainly not negative."""
    rest = {
        monomial: factor
        for monomial, factor in number.coefficients.items()
        if not (factor > 0 and _can_be_dropped(monomial))
    }
    if any(len(monomial) > 2 for monomial in rest):
        return False
    one = as_term(1)
    axes = list(dict.fromkeys([one, *[each for monomial in rest for each in monomial]]))
    form = [[ZERO] * len(axes) for _ in axes]
    for monomial, factor in rest.items():
        i, j = map(axes.index, (*monomial, one, one)[:2])
        form[i][j] += factor / 2
        form[j][i] += factor / 2
    return arrays.is_semidefinite(tuple(map(tuple, form)))


def _can_be_dropped(monomial: Monomial) -> bool:
    if len(monomial) <= 2 and all(each.op == "sym" for each in monomial):
        return False
    return all(monomial.count(each) % 2 == 0 or _is_magnitude(each) for each in monomial)


def _is_magnitude(term: Term) -> bool:
    return term.op in ("abs", "sqrt", "exp") or (term.op == "max" and as_term(0) in term.args)
