"""A claim put to sympy, z3 and cvc5 as a user of each would, with no hints. None means no answer.

sympy gets symbols with their signs, works out sums and integrals, and tries `simplify`, `ask` and, in one
variable, `solveset`; for a `<~` in one variable it takes limits. z3 and cvc5 look for a model of the
negation, which smt.py writes out. A model that makes up values for exp or a sum is no answer.
"""

from smt import Script

from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import COMPARISONS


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


def ask_z3(problem: Problem) -> bool | None:
    import z3

    script, solver = Script(problem, native_exp=False), z3.Solver()
    solver.from_string(script.text)
    return script.verdict(str(solver.check()))


def ask_cvc5(problem: Problem) -> bool | None:
    import cvc5

    script, solver = Script(problem, native_exp=True), cvc5.Solver(cvc5.TermManager())
    solver.setLogic("ALL")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script.text, "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    result = solver.checkSat()
    return script.verdict("sat" if result.isSat() else "unsat" if result.isUnsat() else "unknown")
