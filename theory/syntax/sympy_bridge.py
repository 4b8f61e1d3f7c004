"""Terms to sympy expressions and back, node by node and never through text.

The two differ on reversed limits: here `Sum(k, (k, 5, 2))` is empty, in sympy it is -7. Each direction
therefore asks whether the hypotheses keep the limits in order. sympy also simplifies on construction,
so a round trip keeps the value but may widen the domain.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, cmp_to_key, reduce
from typing import Any, TypeAlias

import sympy
from sympy.core.function import AppliedUndef

from specbound import InputError
from specbound.theory.logic import terms
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import Symbol, Term, as_term, node, var
from specbound.theory.syntax.reading import read_term

Expr: TypeAlias = Any  # sympy ships no usable annotations

_FUNCTIONS: dict[str, Any] = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "pow": sympy.Pow,
    "log": sympy.log,
    "exp": sympy.exp,
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "factorial": sympy.factorial,
    "binomial": sympy.binomial,
    "min": sympy.Min,
    "max": sympy.Max,
    "le": sympy.LessThan,
    "lt": sympy.StrictLessThan,
    "ge": sympy.GreaterThan,
    "gt": sympy.StrictGreaterThan,
    "eq": sympy.Equality,
    "ne": sympy.Unequality,
}
_OPERATIONS = {function: op for op, function in _FUNCTIONS.items()}
_DERIVED: dict[str, Callable[..., Expr]] = {
    "pow": lambda base, exponent: _power(base, exponent),
    "mul": lambda left, right: _multiply(left, right),
    "sub": operator.sub,
    "div": operator.truediv,
    "neg": operator.neg,
    "sqrt": sympy.sqrt,
    "pi": lambda: sympy.pi,
    "chain": sympy.And,
    "implies": sympy.Implies,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    "indicator": lambda event: sympy.Piecewise((1, event), (0, True)),
    "integer": lambda x: sympy.Contains(x, sympy.S.Integers, evaluate=False),
}
_BIG_OPERATORS = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
# sympy has no class for these, so each becomes a predicate of its name.
_PREDICATES = (
    "lesssim",
    "increasing",
    "decreasing",
    "power_defined",
    "continuous",
    "derivative",
    "integrable",
    "summable",
)
# sympy's symbols commute and its matrices need a size, so an object would change its meaning there.
_DECLINED = """plus minus scale total inner norm zero_vector in_space entry vector_of norm_1 norm_inf norm_p
    zero_matrix has_shape identity transpose matmul matvec outer column trace rank spectral_norm norm_2_1
    norm_2_inf norm_1_1 singular_value schatten semidefinite member nonempty finite range such_that exists
    has_supremum has_infimum supremum infimum cardinality set_sum coverable covering_number expectation
    probability variance covariance independent independent_family convex concave differentiable
    strongly_convex smooth lipschitz gradient"""
DECLINED = frozenset(_DECLINED.split())
COVERED = frozenset((*_FUNCTIONS, *_DERIVED, *_BIG_OPERATORS, *_PREDICATES, "num", "series"))
_BINDERS = tuple(_BIG_OPERATORS.values())
_SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
_INEXPRESSIBLE = ("prime", "composite", "irrational", "transcendental", "noninteger")


class Product(sympy.Product):
    """sympy's product, with the Python code that `lambdify` has for sums but lacks for products."""

    def _pythoncode(self, printer: Any) -> str:
        loops = " ".join(
            "for {} in range({}, {} + 1)".format(*map(printer._print, limit)) for limit in self.limits[::-1]
        )
        # `math.prod` would lose its name to numpy's `prod`, which takes no generator.
        fold = printer._module_format("functools.reduce")
        return f"{fold}(lambda a, b: a * b, ({printer._print(self.function)} {loops}), 1)"

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


def to_sympy(
    term: Term, hypotheses: Iterable[Term] = (), symbols: Mapping[Symbol, Expr] | None = None
) -> Expr:
    """A number or comparison as sympy. Variables are real symbols and families `Indexed`.

    `symbols` overrides those, as `symbols_for` does. Bound variables are `Dummy`, so that `subs` cannot
    capture them. An upper limit that `hypotheses` do not keep in order is guarded by `Max`. A formula
    for which sympy has no class, such as `increasing(f, x)`, becomes a predicate of that name.
    """
    known = dict(symbols or {})
    return _write(term, known, _slacks(hypotheses, known))


def plain_sympy(term: Term, hypotheses: Iterable[Term] = ()) -> Expr:
    """With symbols that carry no assumptions, and so equal those that a user makes from the same names."""
    hypotheses = tuple(hypotheses)
    free = term.free.union(*[hypothesis.free for hypothesis in hypotheses])
    return to_sympy(term, hypotheses, {symbol: _declare(symbol) for symbol in free})


def symbols_for(free: Iterable[Symbol], hypotheses: Iterable[Term] = ()) -> dict[Symbol, Expr]:
    """A `Symbol` or `IndexedBase` for each, with the sign and integrality that the hypotheses state."""
    flags: dict[Symbol, dict[str, bool]] = {symbol: {"real": True} for symbol in free}
    for hypothesis in hypotheses:
        if hypothesis.op == "integer" and _is_variable(hypothesis.args[0]):
            flags.get(hypothesis.args[0].symbol, {})["integer"] = True
        elif hypothesis.op in ("le", "lt", "ge", "gt"):
            low, high = hypothesis.args if hypothesis.op in ("le", "lt") else hypothesis.args[::-1]
            if low.op == "num" and low.value >= 0 and _is_variable(high):
                strict = low.value > 0 or hypothesis.op in ("lt", "gt")
                flags.get(high.symbol, {})["positive" if strict else "nonnegative"] = True
    return {symbol: _declare(symbol, **assumed) for symbol, assumed in flags.items()}


def from_sympy(expression: Expr, assume: Iterable[Term] = ()) -> Term:
    """A sympy number, comparison or `And` of comparisons as a term.

    `Indexed` and undefined functions become families, and a `Float` the decimal that it prints as.
    Pass the result with `hypotheses_of(expression)`, on which sympy may already have relied.
    """
    if isinstance(expression, int | Fraction) and not isinstance(expression, bool):
        return as_term(expression)
    if isinstance(expression, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"the comparison was already evaluated to {expression}; "
            "write it with evaluate=False, as in sympy.Le(a, b, evaluate=False) or sympy.Eq, or as text"
        )
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"expected a sympy expression, got {type(expression).__name__}")
    declared = _declarations([expression])
    return _read(expression, {}, _slacks(assume, declared), set(declared))


def hypotheses_of(*expressions: Expr) -> tuple[Term, ...]:
    """What the symbols' own assumptions say. Pass all the expressions of one problem together."""
    found: list[Term] = []
    for (name, arity), declared in sorted(_declarations(expressions).items()):
        indices = [var(f"{name}_{position}") for position in range(arity)]
        subject = Term("sym", tuple(indices), name)
        probe = declared
        if arity:
            dummies = [sympy.Dummy(integer=True) for _ in indices]
            probe = (
                declared[tuple(dummies)] if isinstance(declared, sympy.IndexedBase) else declared(*dummies)
            )
        found += [terms.forall(indices, [], fact) for fact in _assumed(probe, subject)]
    return tuple(found)


def _assumed(probe: Expr, subject: Term) -> list[Term]:
    if probe.is_real is False or probe.is_complex and not probe.is_real or not probe.is_commutative:
        raise InputError(f"{subject.name} is not declared as a real number")
    unusable = [flag for flag in _INEXPRESSIBLE if getattr(probe, f"is_{flag}")]
    if unusable:
        raise InputError(f"{subject.name} is declared {unusable[0]}, which a hypothesis cannot express")
    facts = [terms.integer(subject)] if probe.is_integer else []
    if probe.is_zero:
        return [terms.eq(subject, 0)]
    if probe.is_even or probe.is_odd:
        facts.append(terms.integer((subject if probe.is_even else subject - 1) / 2))
    sign = next((op for flag, op in _SIGNS.items() if getattr(probe, f"is_extended_{flag}")), None)
    sign = "ne" if sign is None and probe.is_zero is False else sign
    if sign == "gt" and probe.is_integer:
        return [*facts, subject >= 1]
    return [*facts, node(sign, subject, 0)] if sign else facts


def _is_slow(base: Expr, exponent: Expr) -> bool:
    """sympy takes up to a second to find that it cannot simplify a large base to the power 2/(p + 2).

    It never finishes writing out a number such as 2^(10^30).
    """
    if base.is_number and exponent.is_Rational and abs(exponent) > 10**6:
        return base not in (0, 1, -1)
    return bool((base.is_Add or base.is_Mul) and not exponent.is_number and sympy.denom(exponent).is_Add)


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.is_Integer and base.is_Mul:
        return reduce(_multiply, [_power(factor, exponent) for factor in base.args])
    if exponent.is_Integer and base.is_Pow:
        base, exponent = base.base, base.exp * exponent
    return sympy.Pow(base, exponent, evaluate=not _is_slow(base, exponent))


def _multiply(left: Expr, right: Expr) -> Expr:
    """The product in sympy's own order of factors, without examining the slow powers again."""
    factors = [*sympy.Mul.make_args(left), *sympy.Mul.make_args(right)]
    slow = [factor for factor in factors if factor.is_Pow and _is_slow(*factor.args)]
    if not slow:
        return left * right
    coefficient, others = sympy.Mul(*[factor for factor in factors if factor not in slow]).as_coeff_mul()
    ordered = sorted([*others, *slow], key=cmp_to_key(sympy.Basic.compare))
    return coefficient and sympy.Mul(*[coefficient] * (coefficient != 1), *ordered, evaluate=False)


@cache
def _predicate(name: str) -> Expr:
    return type(name, (sympy.logic.boolalg.BooleanFunction,), {})


def _is_variable(term: Term) -> bool:
    return term.op == "sym" and not term.args


def _declare(symbol: Symbol, **assumed: bool) -> Expr:
    name, arity = symbol
    return (sympy.IndexedBase if arity else sympy.Symbol)(name, **assumed)


def _slacks(hypotheses: Iterable[Term], symbols: Mapping[Symbol, Expr]) -> list[Expr]:
    """Expressions that the hypotheses make nonnegative. Only small ones can bear on limits."""
    slacks = []
    for hypothesis in hypotheses:
        if hypothesis.op in ("le", "lt", "ge", "gt", "eq") and hypothesis.size <= 12:
            if not is_scalar(hypothesis) or any(part.op == "pow" for part in terms.subterms(hypothesis)):
                continue
            slack = _write(hypothesis.args[1] - hypothesis.args[0], symbols, [])
            slacks += {"l": [slack], "g": [-slack], "e": [slack, -slack]}[hypothesis.op[0]]
    return slacks


def _in_order(low: Expr, high: Expr, slacks: list[Expr]) -> bool:
    count = high - low + 1
    rests = [count, *(count - slack for slack in slacks)]
    return any(rest.is_nonnegative for rest in rests) or any(
        (rest - slack).is_nonnegative for rest in rests[1:] for slack in slacks
    )


def _write(term: Term, symbols: Mapping[Symbol, Expr], slacks: list[Expr]) -> Expr:
    done: dict[Term, Expr] = {}

    def visit(current: Term) -> Expr:
        if current not in done:
            done[current] = build(current)
        return done[current]

    def build(current: Term) -> Expr:
        if current.op == "num":
            return sympy.Rational(current.value.numerator, current.value.denominator)
        if current.op == "sym":
            head = (
                symbols[current.symbol] if current.symbol in symbols else _declare(current.symbol, real=True)
            )
            indices = tuple(map(visit, current.args))
            if not indices:
                return head
            return head[indices] if isinstance(head, sympy.IndexedBase) else head(*indices)
        if current.op in _BIG_OPERATORS:
            return big_operator(current.op, current.args[0], *map(visit, current.args[1:]))
        if current.op == "series":
            return big_operator("sum", current.args[0], visit(current.args[1]), sympy.oo)
        if current.op in terms.COMPARISONS:
            return _FUNCTIONS[current.op](*map(visit, current.args), evaluate=False)
        if current.op in ("lambda", "forall"):
            bound = _declare(current.symbol)
            body = _write(current.args[0], {**symbols, current.symbol: bound}, [])
            return (sympy.Lambda if current.op == "lambda" else _predicate("forall"))(bound, body)
        if current.op not in COVERED:
            raise InputError(
                f"sympy has no counterpart of {current.op} here: only real numbers are converted"
            )
        builder = _DERIVED.get(current.op) or _FUNCTIONS.get(current.op) or _predicate(current.op)
        return builder(*map(visit, current.args))

    def big_operator(op: str, function: Term, low: Expr, high: Expr) -> Expr:
        # A fixed index makes two conversions of one term equal.
        kind = "real" if op == "integral" else "integer"
        index = sympy.Dummy(function.name, dummy_index=function.size, **{kind: True})
        inside = slacks
        if op != "integral":
            inside = [*slacks, index - low, *([] if high is sympy.oo else [high - index])]
            high = high if high is sympy.oo or _in_order(low, high, slacks) else sympy.Max(high, low - 1)
        body = _write(function.args[0], {**symbols, function.symbol: index}, inside)
        return (Product if op == "product" else _BIG_OPERATORS[op])(body, (index, low, high))

    return visit(term)


@cache
def _name(written: str) -> str:
    """The name that the same spelling has in a claim, so that two spellings of one name are noticed."""
    for spelling in (written, re.sub(r"[\\{}]", "", written)):
        with suppress(InputError):
            if _is_variable(variable := read_term(spelling)):
                return variable.name
    raise InputError(f"cannot use the symbol name {written!r}; use letters, digits and underscores")


def _declarations(expressions: Iterable[Expr]) -> dict[Symbol, Expr]:
    """Each free symbol, `IndexedBase` and undefined function, under the symbol that it becomes."""
    declared: dict[Symbol, Expr] = {}

    def visit(expression: Expr, bound: frozenset[Expr]) -> None:
        head, parts = None, expression.args
        if isinstance(expression, sympy.Indexed):
            head, parts = expression.base, expression.indices
        elif isinstance(expression, AppliedUndef):
            head = expression.func
        elif isinstance(expression, sympy.Symbol) and expression not in bound:
            head = expression
        elif isinstance(expression, _BINDERS):
            for index, *limits in reversed(expression.limits):
                for limit in limits:
                    visit(limit, bound)
                bound |= {index}
            parts = (expression.function,)
        if head is not None and declared.setdefault((_name(head.name), len(parts)), head) != head:
            raise InputError(f"two different sympy symbols are both named {head.name}")
        for part in parts:
            visit(part, bound)

    for expression in expressions:
        if isinstance(expression, sympy.Basic):
            visit(expression, frozenset())
    return declared


def _read(expression: Expr, bound: Mapping[Expr, Term], slacks: list[Expr], taken: set[Symbol]) -> Term:
    def read(part: Expr) -> Term:
        return _read(part, bound, slacks, taken)

    if isinstance(expression, sympy.Rational | sympy.Float):
        value = Fraction(expression.p, expression.q) if expression.is_Rational else _decimal(expression)
        return as_term(value) if value >= 0 else -as_term(-value)
    if expression is sympy.pi or expression is sympy.E:
        return terms.PI if expression is sympy.pi else terms.exp(1)
    if isinstance(expression, sympy.Symbol):
        return bound[expression] if expression in bound else var(_name(expression.name))
    if isinstance(expression, sympy.Indexed):
        return Term("sym", tuple(map(read, expression.indices)), _name(expression.base.name))
    if isinstance(expression, AppliedUndef):
        return Term("sym", tuple(map(read, expression.args)), _name(expression.name))
    if isinstance(expression, _BINDERS):
        return _read_big_operator(expression, bound, slacks, taken)
    if isinstance(expression, sympy.Add):
        first, *others = sorted(expression.args, key=lambda part: (_is_negated(part), part.is_number))
        total = read(first)
        for part in others:
            total = total - read(-part) if _is_negated(part) else total + read(part)
        return total
    if isinstance(expression, sympy.Mul | sympy.Pow):
        return _read_product(sympy.Mul.make_args(expression), read)
    if isinstance(expression, sympy.log) and len(expression.args) == 2:
        return terms.log(read(expression.args[0])) / terms.log(read(expression.args[1]))
    if isinstance(expression, sympy.Contains) and expression.args[1] is sympy.S.Integers:
        return terms.integer(read(expression.args[0]))
    if isinstance(expression, sympy.And) and all(part.is_Relational for part in expression.args):
        return node("chain", *map(read, expression.args))
    op = _OPERATIONS.get(type(expression))
    if op is None:
        raise InputError(f"the claim language has no {type(expression).__name__}, found in {expression}")
    parts = list(map(read, expression.args))
    return node(op, *parts) if len(parts) == 1 else reduce(lambda a, b: node(op, a, b), parts)


def _decimal(number: Expr) -> Fraction:
    if number and not 1e-300 < abs(number) < 1e300:
        raise InputError(f"write the float {number} as a sympy Rational")
    return Fraction(repr(float(number)) if number._prec <= 53 else str(number))


def _is_negated(expression: Expr) -> bool:
    return bool(expression.as_coeff_Mul()[0].is_negative)


def _read_product(factors: Iterable[Expr], read: Callable[[Expr], Term]) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    negative = False
    for factor in factors:
        if factor.is_Rational:
            negative ^= factor.p < 0
            above += [as_term(abs(factor.p))] * (abs(factor.p) != 1)
            below += [as_term(factor.q)] * (factor.q != 1)
        elif factor.is_Pow:
            inverse = bool(factor.exp.is_Rational and factor.exp.is_negative)
            base, exponent = read(factor.base), -factor.exp if inverse else factor.exp
            power = terms.sqrt(base) if exponent is sympy.S.Half else base ** read(exponent)
            (below if inverse else above).append(base if exponent is sympy.S.One else power)
        else:
            above.append(read(factor))
    value = reduce(operator.mul, above or [as_term(1)])
    value = value / reduce(operator.mul, below) if below else value
    return -value if negative else value


def _read_big_operator(
    expression: Expr, bound: Mapping[Expr, Term], slacks: list[Expr], taken: set[Symbol]
) -> Term:
    op = next(op for op, kind in _BIG_OPERATORS.items() if isinstance(expression, kind))
    *inner, (index, *limits) = expression.limits
    if len(limits) != 2:
        raise InputError(f"{expression} needs a lower and an upper limit")
    low, high = limits
    inside = slacks
    if op == "sum" and high is sympy.oo:
        op, inside = "series", [*slacks, index - low]
    elif op != "integral":
        if isinstance(high, sympy.Max) and low - 1 in high.args:
            high = sympy.Max(*[part for part in high.args if part != low - 1])
        elif not _in_order(low, high, slacks):
            raise InputError(
                f"sympy does not treat {expression} as empty when its limits are reversed; "
                f"assume that {high} >= {low - 1}"
            )
        inside = [*slacks, index - low, high - index]
    # What is known of a free symbol says nothing about an index that shadows it.
    inside = [slack for slack in slacks if not slack.has(index)] + (
        [] if low.has(index) or high.has(index) else inside[len(slacks) :]
    )
    variable = var(terms.fresh_name(_name(index.name), taken))
    body = type(expression)(expression.function, *inner) if inner else expression.function
    body_term = _read(body, {**bound, index: variable}, inside, taken | {variable.symbol})
    ends = (_read(limit, bound, slacks, taken) for limit in ([low] if op == "series" else [low, high]))
    return node(op, terms.function(variable, body_term), *ends)
