"""Well-formedness: every operator gets arguments of the right number and kind."""

import re
from functools import lru_cache, partial

from specbound.checks.kernel.proof import Malformed, demand
from specbound.theory.logic.terms import BIG_OPERATORS, COMPARISONS, Term
from specbound.theory.logic.work import spend

NUMBER, FUNCTION, FORMULA, CLAIM = "number", "function", "formula", "claim"
MAX_INDICES = 16
_NAME = re.compile(r"[^\W\d][\w']{0,99}")
_require = partial(demand, failure=Malformed)

# The sort of each operator, then the sorts of its arguments.
_SIGNATURES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("num", "pi"), (NUMBER,)),
    **dict.fromkeys(("neg", "sqrt", "log", "exp", "abs", "floor", "ceil"), (NUMBER, NUMBER)),
    **dict.fromkeys(("add", "sub", "mul", "div", "pow", "min", "max"), (NUMBER, NUMBER, NUMBER)),
    **dict.fromkeys(BIG_OPERATORS, (NUMBER, FUNCTION, NUMBER, NUMBER)),
    **dict.fromkeys((*COMPARISONS, "power_defined"), (FORMULA, NUMBER, NUMBER)),
    **dict.fromkeys(("derivative", "integrable"), (FORMULA, FUNCTION, NUMBER, NUMBER)),
    **dict.fromkeys(("lesssim", "increasing", "decreasing"), (CLAIM, NUMBER, NUMBER)),
    "lambda": (FUNCTION, NUMBER),
    "integer": (FORMULA, NUMBER),
    "continuous": (FORMULA, FUNCTION, NUMBER),
    "implies": (FORMULA, FORMULA, FORMULA),
    "forall": (FORMULA, FORMULA),
}


def _check_label(term: Term) -> None:
    named = term.op in ("sym", "lambda", "forall")
    _require(
        bool(_NAME.fullmatch(term.name)) if named else not term.name, f"{term.name!r} is not a valid name"
    )
    if term.op == "forall":
        _require(term.value in range(MAX_INDICES + 1), "a bound family has an invalid number of indices")
    else:
        _require(term.op == "num" or term.value == 0, f"{term.op} carries no value")


@lru_cache(maxsize=1 << 16)
def check_sort(term: Term, sort: str) -> None:
    spend(5)
    _check_label(term)
    if term.op == "sym":
        _require(len(term.args) <= MAX_INDICES, f"{term.name} has too many indices")
        signature = (NUMBER,) * (1 + len(term.args))
    else:
        _require(term.op in _SIGNATURES, f"{term.op!r} is not an operator here")
        signature = _SIGNATURES[term.op]
    _require(signature[0] == sort, f"expected a {sort}, got {term.op}")
    _require(len(signature) == 1 + len(term.args), f"{term.op} has the wrong number of arguments")
    for argument, expected in zip(term.args, signature[1:], strict=True):
        check_sort(argument, expected)


def check_replacement(term: Term, indices: int) -> None:
    """A replacement for a symbol is a number under one function for each index."""
    for _ in range(indices):
        _require(term.op == "lambda" and len(term.args) == 1, "a family must be replaced by a function")
        _check_label(term)
        term = term.args[0]
    check_sort(term, NUMBER)


def check_claim(claim: Term) -> None:
    if claim.op == "chain":
        _check_label(claim)
        _require(len(claim.args) > 0, "a chain is empty")
        for link in claim.args:
            check_sort(link, CLAIM if link.op == "lesssim" else FORMULA)
    elif claim.op in ("lesssim", "increasing", "decreasing"):
        check_sort(claim, CLAIM)
        moving = claim.args[1]
        _require(claim.op == "lesssim" or (moving.op == "sym" and not moving.args), "expected a variable")
    else:
        check_sort(claim, FORMULA)
