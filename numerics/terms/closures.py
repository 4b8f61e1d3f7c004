"""Turn a term into nested closures over some approximate arithmetic. Nothing here is rigorous."""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, TypeAlias

from specbound.theory.logic.terms import BIG_OPERATORS, Symbol, Term

# For each `op` its function. "num" takes a Fraction; a big operator takes a function and its limits.
Arithmetic: TypeAlias = Mapping[str, Callable[..., Any]]
_Closure: TypeAlias = Callable[[Sequence[Any]], Any]
# The operators that take a function and then their limits.
WITH_LIMITS = (*BIG_OPERATORS, "series")


def compile_with(arithmetic: Arithmetic, term: Term, names: Sequence[str | Symbol]) -> Callable[..., Any]:
    """A function of one argument for each name. It returns "undefined" when an operation raises.

    A bare name stands for a variable or a family alike; `(name, indices)` tells `C` from `C[k]`.
    """
    positions = {name: position for position, name in enumerate(names)}
    slots = {}
    for symbol in term.free:
        if symbol not in positions and symbol[0] not in positions:
            raise KeyError(f"no value for {symbol[0]}")
        slots[symbol] = positions[symbol if symbol in positions else symbol[0]]
    closure = _Compiler(arithmetic, slots, len(names)).compile(term)
    undefined = arithmetic["undefined"]()

    def evaluate(*values: Any) -> Any:
        try:
            return closure(values)
        except (ArithmeticError, ValueError):
            return undefined

    return evaluate


class _Compiler:
    def __init__(self, arithmetic: Arithmetic, slots: Mapping[Symbol, int], size: int) -> None:
        self.arithmetic, self.slots, self.size = arithmetic, slots, size
        self.done: dict[Term, _Closure] = {}

    def compile(self, term: Term) -> _Closure:
        if term not in self.done:
            self.done[term] = self._build(term)
        return self.done[term]

    def _build(self, term: Term) -> _Closure:
        if term.op == "sym":
            return self._symbol(term)
        if term.op not in self.arithmetic:
            raise TypeError(f"{term.op} is not a number")
        operation = self.arithmetic[term.op]
        if term.op in ("num", "pi"):
            constant = operation(term.value) if term.op == "num" else operation()
            return lambda values: constant
        if term.op in WITH_LIMITS:
            return self._big_operator(term, operation)
        if len(term.args) == 2:
            return self._binary(operation, *term.args)
        argument = self.compile(term.args[0])
        return lambda values: operation(argument(values))

    def _binary(self, operation: Callable[..., Any], left: Term, right: Term) -> _Closure:
        """A literal is held directly, which saves a call at each evaluation."""
        first, second = self.compile(left), self.compile(right)
        if right.op == "num":
            number = second(())
            return lambda values: operation(first(values), number)
        if left.op == "num":
            number = first(())
            return lambda values: operation(number, second(values))
        return lambda values: operation(first(values), second(values))

    def _symbol(self, term: Term) -> _Closure:
        slot = self.slots[term.symbol]
        if not term.args:
            return itemgetter(slot)
        indices = [self.compile(index) for index in term.args]
        return lambda values: values[slot](*[index(values) for index in indices])

    def _big_operator(self, term: Term, operation: Callable[..., Any]) -> _Closure:
        binder, limits = term.args[0], [self.compile(limit) for limit in term.args[1:]]
        inner = _Compiler(self.arithmetic, {**self.slots, binder.symbol: self.size}, self.size + 1)
        body = inner.compile(binder.args[0])
        return lambda values: operation(lambda x: body([*values, x]), *[limit(values) for limit in limits])


def whole_number(limit: Any) -> int:
    if limit != int(limit):
        raise ValueError("the limits of a sum or product must be integers")
    return int(limit)


def natural_number(count: Any) -> int:
    if count < 0 or count != int(count):
        raise ValueError("factorials and binomial coefficients take natural numbers")
    return int(count)


def pieces(low: Any, high: Any) -> list[tuple[int, Any, Any]]:
    """Cut `low < high` at -1, 0 and 1 into `(sign, a, b)` with `0 <= a < b`, each covering `sign*[a, b]`."""
    cuts = [low, *[low * 0 + cut for cut in (-1, 0, 1) if low < cut < high], high]
    return [(1, a, b) if a >= 0 else (-1, -b, -a) for a, b in zip(cuts, cuts[1:], strict=False)]
