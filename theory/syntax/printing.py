"""Terms in the claim language, written so that reading them gives the same term back."""

from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from specbound.theory.logic.terms import BIG_OPERATORS, Term, generic

RELATION_SIGNS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "==", "ne": "!=", "lesssim": "<~"}
_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
# The sign, and the least precedence that the left and the right operand may have without brackets.
_INFIX = {
    "add": (" + ", _SUM, _PRODUCT),
    "sub": (" - ", _SUM, _PRODUCT),
    "mul": ("*", _PRODUCT, _POWER),
    "div": ("/", _PRODUCT, _POWER),
    "pow": ("^", _ATOM, _ATOM),
}
_MAX_PLAIN_ZEROS = 5


def show(term: Term) -> str:
    """A term, formula or claim in the claim language."""
    return _written(term)[0]


def _written(term: Term) -> tuple[str, int]:
    """The text and its precedence."""
    if term.op == "num":
        text = _number(term.value)
        return text, _PRODUCT if "/" in text else _SIGNED if term.value < 0 else _ATOM
    if term.op == "neg":
        (operand,) = term.args
        # Bare, the operand would merge with the sign into one negative number.
        return "-" + _operand(operand, _POWER, force=operand.op == "num" and operand.value > 0), _SIGNED
    if term.op in _INFIX:
        sign, left, right = _INFIX[term.op]
        first, second = term.args
        text = _operand(first, left) + sign + _operand(second, right, force=_would_merge(term, second))
        return text, _POWER if term.op == "pow" else left
    if term.op in RELATION_SIGNS:
        return f"{show(term.args[0])} {RELATION_SIGNS[term.op]} {show(term.args[1])}", _SUM
    if term.op == "chain":
        are_relations = all(link.op in RELATION_SIGNS for link in term.args)
        if not are_relations or any(a.args[1] is not b.args[0] for a, b in pairwise(term.args)):
            return " and ".join(map(show, term.args)), _SUM
        links = [f"{RELATION_SIGNS[link.op]} {show(link.args[1])}" for link in term.args]
        return " ".join([show(term.args[0].args[0]), *links]), _SUM
    if term.op == "sym":
        return f"{term.name}[{', '.join(map(show, term.args))}]" if term.args else term.name, _ATOM
    return "pi" if term.op == "pi" else _call(term), _ATOM


def _operand(term: Term, least: int, force: bool = False) -> str:
    text, precedence = _written(term)
    return f"({text})" if force or precedence < least else text


def _would_merge(term: Term, divisor: Term) -> bool:
    """Whether a quotient of two integers would be read as one number."""
    if term.op != "div" or any(arg.op != "num" or arg.value.denominator != 1 for arg in term.args):
        return False
    return divisor.value > 1 and (term.args[0].value / divisor.value).denominator == divisor.value


def _call(term: Term) -> str:
    if term.op in BIG_OPERATORS:
        binder, low, high = term.args
        return f"{term.op.title()}({show(binder.args[0])}, ({binder.name}, {show(low)}, {show(high)}))"
    if term.op == "lambda":
        return f"function({term.name}, {show(term.args[0])})"
    if term.op in ("forall", "implies"):
        return _quantified(term)
    name, arguments = term.op, list(term.args)
    while name in ("min", "max") and arguments[0].op == name:
        arguments[:1] = arguments[0].args
    return f"{name}({', '.join(map(show, arguments))})"


def _quantified(formula: Term) -> str:
    name, bound, premises = formula.op, [], []
    while formula.op == "forall":
        symbol = generic(*formula.symbol)
        while symbol.op == "lambda":
            symbol = symbol.args[0]
        bound.append(show(symbol))
        formula = formula.args[0]
    while formula.op == "implies":
        premises.append(show(formula.args[0]))
        formula = formula.args[1]
    head = [f"({', '.join(bound)})"] if len(bound) > 1 else bound
    return f"{name}({', '.join([*head, *premises, show(formula)])})"


def _number(value: Fraction) -> str:
    """A decimal where people would write one (0.05, 1e-30), and otherwise a fraction (1/2, 2/3)."""
    numerator, denominator = abs(value.numerator), value.denominator
    places = denominator.bit_length()
    is_binary = denominator > 1 and denominator.bit_count() == 1
    if not numerator or 10**places % denominator or is_binary:
        return str(value)
    # Unlike `str`, a Decimal writes integers of more than 4,300 digits.
    padded = f"{Decimal(numerator * 10**places // denominator):f}"
    sign, digits = "-" * (value < 0), padded.rstrip("0")
    places -= len(padded) - len(digits)
    if max(-places, places - len(digits)) > _MAX_PLAIN_ZEROS:
        return f"{sign}{digits}e{-places}"
    if places <= 0:
        return sign + digits + "0" * -places
    digits = digits.rjust(places + 1, "0")
    return f"{sign}{digits[:-places]}.{digits[-places:]}"
