"""`prove`, and assertions for a test suite."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from specbound import InputError
from specbound.checks.claims.decision import DEFAULT_TIMEOUT, decide
from specbound.checks.claims.task import ProofTask
from specbound.checks.claims.verdict import Verdict
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, generic, node, substitute
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_problem, read_term
from specbound.theory.syntax.reading.texts import Texts

# Text, or a sympy expression. sympy is not imported for the sake of an annotation.
Formula: TypeAlias = Any


def prove(
    claim: Formula,
    assume: Formula | Iterable[Formula] = (),
    constants: Formula | Iterable[Formula] = (),
    timeout: float = DEFAULT_TIMEOUT,
    trace: bool = False,
) -> Verdict:
    """Prove or refute a claim, given as text (plain, Unicode or LaTeX) or as a sympy relation.

    `constants` are the variables on which the constant of a `<~` may depend. What a sympy symbol
    declares, such as `positive=True`, counts as an assumption. Raises `InputError` on what cannot be
    read and on contradictory assumptions. With `trace`, the verdict records what the proof search tried.

    >>> prove("log(1 + x) <= x", assume="x > -1").status
    'proved'
    """
    return _decided([claim], _listed(assume), _listed(constants), timeout, trace=trace)


def assert_proved(
    claim: Formula,
    assume: Formula | Iterable[Formula] = (),
    constants: Formula | Iterable[Formula] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Verdict:
    """`prove`, but anything short of a proof raises `AssertionError` with the witness or the reason."""
    __tracebackhide__ = True
    return _demand(prove(claim, assume, constants, timeout))


def assert_monotone(
    expression: Formula,
    variable: Formula,
    direction: Literal["increasing", "decreasing"],
    assume: Formula | Iterable[Formula] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Verdict:
    """`assert_proved` for: the expression is weakly increasing, or decreasing, in the variable."""
    __tracebackhide__ = True
    if direction not in ("increasing", "decreasing"):
        raise InputError(f'the direction is "increasing" or "decreasing"; got {direction!r}')
    return _demand(_decided([expression, variable], _listed(assume), [], timeout, direction))


def problem_from(claim: list[Formula], assume: Formula | Iterable[Formula], direction: str = "") -> Problem:
    """A claim, or with a `direction` an expression and a variable, read as `prove` reads it."""
    return _problem(claim, _listed(assume), [], direction)


def _decided(
    claim: list[Formula],
    assume: list[Formula],
    constants: list[Formula],
    timeout: float,
    direction: str = "",
    trace: bool = False,
) -> Verdict:
    problem = _problem(claim, assume, constants, direction)
    verdict = decide(ProofTask(problem, trace=trace), timeout)
    # A proof stands without the assumption that was lost, but no other verdict does.
    if not verdict and any(map(_is_collapsed, assume)) and (names := _undeclared(problem, [*claim, *assume])):
        raise InputError(
            "an assumption arrived as a bare True, as `p > 0` does when sympy knows p to be positive, and it "
            f"may have been about {', '.join(names)}. Give it as text, or use its symbols in the claim"
        )
    return verdict


def _is_collapsed(formula: Formula) -> bool:
    return type(formula).__name__ == "BooleanTrue"


def _undeclared(problem: Problem, formulas: list[Formula]) -> list[str]:
    """The variables whose sympy declarations may not have reached the problem."""
    from specbound.theory.syntax.sympy_bridge import hypotheses_of

    foreign = [formula for formula in formulas if hasattr(formula, "free_symbols")]
    # With no declaration in sight, the symbol that made an assumption true is some other one.
    symbols = (
        [symbol for formula in foreign for symbol in formula.free_symbols] if hypotheses_of(*foreign) else []
    )
    reached = {read_term(symbol.name).name for symbol in symbols if symbol.is_Symbol}
    return sorted({name for name, _ in problem.free} - reached)


def _demand(verdict: Verdict) -> Verdict:
    __tracebackhide__ = True
    if not verdict:
        raise AssertionError(str(verdict))
    return verdict


def _listed(formulas: Formula | Iterable[Formula]) -> list[Formula]:
    is_collection = isinstance(formulas, Iterable) and not isinstance(formulas, str | bytes)
    return list(formulas) if is_collection and not hasattr(formulas, "free_symbols") else [formulas]


def _problem(
    claim: list[Formula], assume: list[Formula], constants: list[Formula], direction: str = ""
) -> Problem:
    """Everything goes through the reader, so that sympy input meets the same checks and limits as text."""
    foreign = [formula for formula in (*claim, *assume) if not isinstance(formula, str | Term)]
    declared: tuple[Term, ...] = ()
    if foreign:
        from specbound.theory.syntax.sympy_bridge import hypotheses_of

        declared = hypotheses_of(*[formula for formula in foreign if hasattr(formula, "free_symbols")])
    # Whether sympy's sums are in order may follow from the other assumptions.
    simple = [formula for formula in assume if not _has_limits(formula)]
    known = declared
    if foreign:
        first = [text for formula in simple for text in _texts(formula, declared)]
        known += read_problem("0 == 0", first).assume
    given = [*map(show, declared), *[text for formula in assume for text in _texts(formula, known)]]
    known = read_problem("0 == 0", given).assume if foreign else ()
    parts = [_text(part, known) for part in claim]
    text = _monotonicity(direction, parts, given) if direction else parts[0]
    return read_problem(text, dict.fromkeys(given), [_text(name, ()) for name in constants])


def _has_limits(formula: Formula) -> bool:
    return hasattr(formula, "free_symbols") and bool(formula.find(lambda part: hasattr(part, "limits")))


def _monotonicity(direction: str, parts: list[str], assume: list[str]) -> str:
    expression, variable = map(Texts(parts, assume).term, parts)
    if variable.free <= expression.free:
        return show(node(direction, expression, variable))
    # Read apart, `x_t` is a variable even where the expression takes it for a member of a family.
    return f"{direction}({parts[0]}, {parts[1]})"


def _texts(formula: Formula, known: tuple[Term, ...]) -> list[str]:
    """An assumption as text. sympy turns one that its symbols already declare into True."""
    if _is_collapsed(formula):
        return []
    is_conjunction = type(formula).__name__ == "And"
    return [_text(part, known) for part in (formula.args if is_conjunction else [formula])]


def _text(formula: Formula, known: tuple[Term, ...]) -> str:
    if isinstance(formula, str):
        return formula
    if not isinstance(formula, Term):
        from specbound.theory.syntax.sympy_bridge import from_sympy

        formula = from_sympy(formula, known)
    renamed = {(name, arity): _renamed(name, arity) for name, arity in formula.free}
    if len(set(renamed.values())) < len(renamed):
        raise InputError(f"two symbols of {show(formula)} are spellings of the same name")
    return show(substitute(formula, renamed))


def _renamed(name: str, arity: int) -> Term:
    """A sympy symbol may be named in LaTeX or Unicode, as in `Symbol(r"\\varepsilon")`."""
    variable = read_term(name)
    if variable.op != "sym" or variable.args:
        raise InputError(f"the symbol {name!r} cannot be the name of a variable")
    return generic(variable.name, arity)
