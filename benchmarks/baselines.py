"""A claim put to sympy and to z3 as a user of each would, with no hints. None means no answer.

sympy gets symbols with their signs, works out sums and integrals, and tries `simplify`, `ask` and, in one
variable, `solveset`; for a `<~` in one variable it takes limits. z3 looks for a model of the negation, with
exp, log, sums and integrals uninterpreted; a model that relies on one of those is no answer.
"""

import operator
from typing import Any

from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import BIG_OPERATORS, COMPARISONS, Term, substitute, var


def ask_sympy(problem: Problem) -> bool | None:
    import sympy

    from specbound.theory.syntax.sympy_bridge import symbols_for, to_sympy

    claim = problem.claim
    symbols = symbols_for(problem.free, problem.assume)
    given = [to_sympy(formula, (), symbols) for formula in problem.assume if formula.op in COMPARISONS]
    left, right = (to_sympy(side, problem.assume, symbols).doit() for side in claim.args)
    for equation in (formula for formula in given if isinstance(formula, sympy.Eq)):
        left, right = left.subs(*equation.args), right.subs(*equation.args)
    op = claim.op
    if op in ("increasing", "decreasing"):
        left, right, op = left.diff(right), 0, "ge" if op == "increasing" else "le"
    if op != "lesssim":
        relation = sympy.Rel(sympy.simplify(left - right), 0, op)
        if relation in (sympy.true, sympy.false):
            return bool(relation)
        answer = sympy.ask(relation, sympy.And(*given)) if len(symbols) > 1 else None
        if answer is not None:
            return answer
    if len(symbols) != 1:
        return None
    (x,) = symbols.values()
    region = sympy.Intersection(
        sympy.Reals, *[formula.as_set() for formula in given if formula != sympy.true]
    )
    if x.is_positive or x.is_nonnegative:
        region &= sympy.Interval(0, sympy.oo, left_open=bool(x.is_positive))
    if op == "lesssim":
        ends = [sympy.limit(left / right, x, *end) for end in ((region.inf, "+"), (region.sup, "-"))]
        return False if sympy.oo in ends else all(end.is_finite for end in ends) or None
    failing = sympy.solveset(sympy.Not(relation), x, region)
    empty = (failing & sympy.Integers if x.is_integer else failing).is_empty
    return None if empty is None else bool(empty)


class _Z3Terms:
    def __init__(self, z3: Any) -> None:
        self.z3, self.faithful = z3, True

    def __call__(self, term: Term) -> Any:
        z3 = self.z3
        if term.op in (*BIG_OPERATORS, "exp", "log", "pi"):
            self.faithful = False
            if term.op in BIG_OPERATORS or term.op == "pi":
                return z3.Real(repr(term))
            return z3.Function(f"real_{term.op}", z3.RealSort(), z3.RealSort())(self(term.args[0]))
        operations = {
            "num": lambda: z3.RealVal(str(term.value)),
            "sym": lambda: z3.Real(term.name),
            "div": operator.truediv,
            "sqrt": z3.Sqrt,
            "floor": lambda x: z3.ToReal(z3.ToInt(x)),
            "ceil": lambda x: -z3.ToReal(z3.ToInt(-x)),
            "abs": z3.Abs,
            "min": lambda a, b: z3.If(a <= b, a, b),
            "max": lambda a, b: z3.If(a <= b, b, a),
            "integer": z3.IsInt,
            "chain": z3.And,
        }
        return (operations.get(term.op) or getattr(operator, term.op))(*map(self, term.args))


def ask_z3(problem: Problem) -> bool | None:
    import z3

    convert, solver = _Z3Terms(z3), z3.Solver()
    claim, assume = problem.claim, list(problem.assume)
    if claim.op in ("increasing", "decreasing"):
        (value, x), later = claim.args, var("#later")
        assume += [x <= later, *[substitute(formula, {x.symbol: later}) for formula in assume]]
        after = substitute(value, {x.symbol: later})
        claim = value <= after if claim.op == "increasing" else value >= after
    region = z3.And(*map(convert, assume))
    if claim.op == "lesssim":
        c, free = z3.Real("#c"), claim.free.union(*[formula.free for formula in assume])
        bounded = z3.Implies(region, convert(claim.args[0]) <= c * convert(claim.args[1]))
        solver.add(c > 0, z3.ForAll([z3.Real(name) for name, _ in free], bounded))
        answer = solver.check()
        return answer == z3.sat if convert.faithful and answer != z3.unknown else None
    solver.add(region, z3.Not(convert(claim)))
    answer = solver.check()
    return True if answer == z3.unsat else False if answer == z3.sat and convert.faithful else None
