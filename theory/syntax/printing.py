"""Terms in the claim language, written so that reading them gives the same term back."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import IllSorted, sort_of
from specbound.theory.logic.sorts import FORMULA, MATRIX, POINT
from specbound.theory.logic.terms import Term, as_term, generic, subterms

RELATION_SIGNS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "==", "ne": "!=", "lesssim": "<~"}
_RELATION, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(6)
# The sign, and the least precedence that the left and the right operand may have without brackets.
_INFIX = {
    "add": (" + ", _SUM, _PRODUCT),
    "sub": (" - ", _SUM, _PRODUCT),
    "mul": ("*", _PRODUCT, _POWER),
    "div": ("/", _PRODUCT, _POWER),
    "pow": ("^", _ATOM, _ATOM),
}
_INFIX |= {
    "plus": _INFIX["add"],
    "minus": _INFIX["sub"],
    **dict.fromkeys(("scale", "matmul", "matvec"), _INFIX["mul"]),
}
_RANGED = {"sum": "Sum", "total": "Sum", "series": "Sum", "product": "Product", "integral": "Integral"}
_OVER_SETS = {
    "supremum": "sup",
    "infimum": "inf",
    "set_sum": "Sum",
    **{name: name for name in ("exists", "has_supremum", "has_infimum")},
}
_MEANS = ("expectation", "probability", "variance", "covariance", "independent")
PROPERTIES = ("convex", "concave", "differentiable", "strongly_convex", "smooth", "lipschitz", "gradient")
_MAX_PLAIN_ZEROS = 5


def show(term: Term) -> str:
    """A term, formula or claim in the claim language. `declarations` gives the sorts that it is read with."""
    return _written(term)[0]


def is_outcome(term: Term) -> bool:
    """Whether this names or binds the outcome that the reader gives to random values, and which goes
    unwritten.
    """
    return term.sorts == (POINT,) and term.symbol[1] == 0 and term.name.partition("_")[0] == "omega"


def is_usual_law(term: Term) -> bool:
    return term.op == "sym" and term.symbol == ("Pr", 0) and bool(term.sorts)


def is_matrix(term: Term) -> bool:
    """An ill-sorted term is shown too, in the message that refuses it."""
    try:
        return sort_of(term) == MATRIX
    except IllSorted:
        return False


def written_indices(symbol: Term) -> tuple[Term, ...]:
    return symbol.args[:-1] if symbol.args and is_outcome(symbol.args[-1]) else symbol.args


def named_function(binder: Term) -> Term | None:
    """The `f` or `f[t]` of a function that only applies it to its variable."""
    body = binder.args[0]
    indices = written_indices(body) if body.op == "sym" else ()
    if not indices or indices[-1].op != "sym" or indices[-1].symbol != binder.symbol:
        return None
    is_closed = all(binder.symbol not in index.free for index in indices[:-1])
    return Term("sym", indices[:-1], body.name) if is_closed else None


def declarations(formulas: Iterable[Term]) -> list[str]:
    """Assumptions that give each free symbol its sorts, and name the random ones. None if all is real."""
    formulas = list(formulas)
    if all(map(is_scalar, formulas)):
        return []
    free = frozenset().union(*[formula.free for formula in formulas])
    names: dict[str, dict[str, None]] = defaultdict(dict)
    random: dict[str, None] = {}
    for term in (term for formula in formulas for term in subterms(formula)):
        if term.op == "sym" and term.symbol in free and not (is_outcome(term) or is_usual_law(term)):
            if not any(
                term.sorts == formula.declared.get(term.symbol, ())
                for formula in formulas
                if term.symbol in formula.free
            ):
                continue
            count, sorts = (
                len(written_indices(term)),
                [sort.replace(FORMULA, "event") for sort in term.symbol_sorts],
            )
            arguments = ", ".join(sorts[:count])
            arrow = "" if not count else f"{arguments} -> " if count == 1 else f"({arguments}) -> "
            names[arrow + sorts[-1]][term.name] = None
            random |= {term.name: None} if count < len(term.args) else {}
    typed = [f"{', '.join(sorted(group))}: {sort}" for sort, group in sorted(names.items())]
    return typed + [f"random({', '.join(sorted(random))})"] * bool(random)


def _written(term: Term) -> tuple[str, int]:
    """The text and its precedence."""
    if term.op == "num":
        text = _number(term.value)
        return text, _PRODUCT if "/" in text else _SIGNED if term.value < 0 else _ATOM
    if term.op == "neg" or term.op == "scale" and term.args[0] is as_term(-1):
        operand = term.args[-1]
        # Bare, the operand would merge with the sign into one negative number.
        return "-" + _operand(operand, _POWER, force=operand.op == "num" and operand.value > 0), _SIGNED
    if term.op in _INFIX:
        sign, left, right = _INFIX[term.op]
        first, second = term.args
        text = _operand(first, left) + sign + _operand(second, right, force=_would_merge(term, second))
        return text, _POWER if term.op == "pow" else left
    if term.op in RELATION_SIGNS:
        left_side, right_side = (_operand(side, _SUM) for side in term.args)
        return f"{left_side} {RELATION_SIGNS[term.op]} {right_side}", _RELATION
    if term.op == "chain":
        are_relations = all(link.op in RELATION_SIGNS for link in term.args)
        if not are_relations or any(a.args[1] is not b.args[0] for a, b in pairwise(term.args)):
            return " and ".join(map(show, term.args)), _RELATION
        links = [f"{RELATION_SIGNS[link.op]} {show(link.args[1])}" for link in term.args]
        return " ".join([show(term.args[0].args[0]), *links]), _RELATION
    if term.op == "sym":
        indices = written_indices(term)
        return f"{term.name}[{', '.join(map(show, indices))}]" if indices else term.name, _ATOM
    if term.op == "forall" and is_outcome(term):
        return _written(term.args[0])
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
    name, arguments = term.op, list(term.args)
    if name in _RANGED:
        binder, *limits = arguments
        written = [*map(show, limits), "oo"][:2]
        return f"{_RANGED[name]}({show(binder.args[0])}, ({binder.name}, {', '.join(written)}))"
    if name in _OVER_SETS and arguments[1].op == "lambda":
        elements, binder = arguments
        is_counted = elements.op == "range" and name != "set_sum"
        domain = ", ".join(map(show, elements.args)) if is_counted else show(elements)
        return f"{_OVER_SETS[name]}({show(binder.args[0])}, ({binder.name}, {domain}))"
    if name in _MEANS and (text := _mean(term)):
        return text
    if name == "independent_family" and is_usual_law(arguments[0]) and is_outcome(arguments[1].args[0]):
        member, ends = arguments[1], ", ".join(map(show, arguments[2:]))
        return f"independent({show(member.args[0].args[0])}, ({member.name}, {ends}))"
    if name == "lambda":
        return f"function({_bound(term)}, {show(arguments[0])})"
    if name in ("forall", "implies"):
        return _quantified(term)
    if name in PROPERTIES and (head := named_function(arguments[0])) is not None:
        arguments[0] = head
    while name in ("min", "max", "and", "or") and arguments[0].op == name:
        arguments[:1] = arguments[0].args
    if name == "norm" and is_matrix(arguments[0]):
        name = "frobenius_norm"
    return f"{name}({', '.join(map(show, arguments))})"


def _mean(term: Term) -> str:
    law, *binders = term.args
    bodies = [show(binder.args[0]) for binder in binders]
    if is_usual_law(law) and all(map(is_outcome, binders)):
        return f"{term.op}({', '.join(bodies)})"
    if term.op == "independent" or len({binder.name for binder in binders}) > 1:
        return ""
    return f"{term.op}({', '.join(bodies)}, ({binders[0].name}, {show(law)}))"


def _bound(binder: Term) -> str:
    """The symbol that is bound, with its sort unless that is real."""
    symbol = generic(*binder.symbol)
    while symbol.op == "lambda":
        symbol = symbol.args[0]
    return f"{show(symbol)}: {binder.sorts[-1].replace(FORMULA, 'event')}" if binder.sorts else show(symbol)


def _quantified(formula: Term) -> str:
    name, bound, premises = formula.op, [], []
    while formula.op == "forall" and not is_outcome(formula):
        bound.append(_bound(formula))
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
