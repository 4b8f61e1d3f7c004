"""Frozen terms and formulas, kept exactly as written. Part of the trusted base.

Nothing is simplified on construction: `x/x` stays a quotient, so its domain is not lost. Terms are
interned, so `==` is identity. Python's arithmetic operators build terms and `<= < >= >` build
formulas; an equation is `eq(a, b)`.

`signature.py` lists the operators. Three kinds of term name a symbol, and carry its `sorts`:

    sym        a variable has no args, and a family `C[k]` has its indices
    lambda     the body, in which the variable `name` is bound
    forall     the body; binds `name`, with `value` indices
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial, reduce
from types import MappingProxyType
from typing import Any, TypeAlias
from weakref import ref

from specbound.theory.logic.sorts import REAL, Sort, Sorts
from specbound.theory.logic.work import spend

# A name and its number of indices: the variable `C` and the family `C[k]` are different symbols.
Symbol: TypeAlias = tuple[str, int]
TermLike: TypeAlias = "Term | int | Fraction"

COMPARISONS = ("le", "lt", "ge", "gt", "eq", "ne")
BIG_OPERATORS = ("sum", "product", "integral")
_ZERO = Fraction(0)
_ALL_REAL: Mapping[Symbol, Sorts] = MappingProxyType({})
_NO_SYMBOLS: frozenset[Symbol] = frozenset()
# A `WeakValueDictionary` would do, but it makes building a term twice as slow.
_interned: dict[tuple[Any, ...], ref[Term]] = {}


def exact(value: Fraction) -> Fraction:
    """The number in Python's own integers. A `Fraction` made of numpy's keeps them, and overflows."""
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value
    return Fraction(int(value.numerator), int(value.denominator))


class Term:
    """`free` holds the free symbols, and `declared` the sorts of those that are not all real."""

    __slots__ = ("op", "args", "name", "value", "sorts", "free", "declared", "size", "__weakref__")
    op: str
    args: tuple[Term, ...]
    name: str
    value: Fraction
    sorts: Sorts
    free: frozenset[Symbol]
    declared: Mapping[Symbol, Sorts]
    size: int

    def __new__(
        cls, op: str, args: tuple[Term, ...] = (), name: str = "", value: Fraction = _ZERO, sorts: Sorts = ()
    ) -> Term:
        if sorts and all(sort == REAL for sort in sorts):
            sorts = ()
        return _term(op, args, name, value, sorts)

    def __setattr__(self, field: str, content: object) -> None:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.value is _ZERO and not self.sorts:
            return _term, (self.op, self.args, self.name)
        return _term, (self.op, self.args, self.name, self.value, self.sorts)

    def __bool__(self) -> bool:
        # Without this, Python would read `0 < p <= 2` as `p <= 2` and drop a hypothesis.
        raise TypeError("a term has no truth value; write a chain as separate comparisons")

    def __repr__(self) -> str:
        if self.op == "num":
            return str(self.value)
        head = self.name if self.op == "sym" else f"{self.op} {self.name}".strip()
        return f"{head}({', '.join(map(repr, self.args))})" if self.args else head

    @property
    def symbol(self) -> Symbol:
        """The symbol that a `sym` names or a binder binds."""
        if self.op == "sym":
            return self.name, len(self.args)
        return self.name, 0 if self.value is _ZERO else int(self.value)

    @property
    def symbol_sorts(self) -> Sorts:
        """The sorts of that symbol's indices and value, written out."""
        return self.sorts or (REAL,) * (self.symbol[1] + 1)

    def with_args(self, args: Iterable[Term]) -> Term:
        return _term(self.op, tuple(args), self.name, self.value, self.sorts)

    def __add__(self, other: TermLike) -> Term:
        return _term("add", (self, as_term(other)))

    def __radd__(self, other: TermLike) -> Term:
        return _term("add", (as_term(other), self))

    def __sub__(self, other: TermLike) -> Term:
        return _term("sub", (self, as_term(other)))

    def __rsub__(self, other: TermLike) -> Term:
        return _term("sub", (as_term(other), self))

    def __mul__(self, other: TermLike) -> Term:
        return _term("mul", (self, as_term(other)))

    def __rmul__(self, other: TermLike) -> Term:
        return _term("mul", (as_term(other), self))

    def __truediv__(self, other: TermLike) -> Term:
        return _term("div", (self, as_term(other)))

    def __rtruediv__(self, other: TermLike) -> Term:
        return _term("div", (as_term(other), self))

    def __pow__(self, other: TermLike) -> Term:
        return _term("pow", (self, as_term(other)))

    def __rpow__(self, other: TermLike) -> Term:
        return _term("pow", (as_term(other), self))

    def __neg__(self) -> Term:
        return _term("neg", (self,))

    def __abs__(self) -> Term:
        return _term("abs", (self,))

    def __le__(self, other: TermLike) -> Term:
        return _term("le", (self, as_term(other)))

    def __lt__(self, other: TermLike) -> Term:
        return _term("lt", (self, as_term(other)))

    def __ge__(self, other: TermLike) -> Term:
        return _term("ge", (self, as_term(other)))

    def __gt__(self, other: TermLike) -> Term:
        return _term("gt", (self, as_term(other)))


def _term(
    op: str, args: tuple[Term, ...], name: str = "", value: Fraction = _ZERO, sorts: Sorts = ()
) -> Term:
    """The one term with these parts. `sorts` is empty if all are real."""
    key = (op, args, name, (0, 1) if value is _ZERO else (value.numerator, value.denominator), sorts)
    entry = _interned.get(key)
    term = None if entry is None else entry()
    if term is None:
        term = _new_term(op, args, name, _ZERO if value is _ZERO or not value else exact(value), sorts)
        _interned[key] = ref(term, partial(_forget, _interned, key))
    return term


def _forget(table: dict[tuple[Any, ...], ref[Term]], key: tuple[Any, ...], dead: ref[Term]) -> None:
    """The table is an argument since terms also die at exit, when a module's names are gone."""
    if table.get(key) is dead:
        del table[key]


def _new_term(op: str, args: tuple[Term, ...], name: str, value: Fraction, sorts: Sorts) -> Term:
    free, declared, size = _NO_SYMBOLS, _ALL_REAL, 1
    for arg in args:
        size += arg.size
        if not arg.free <= free:
            free = free | arg.free if free else arg.free
        if arg.declared:
            declared = {**declared, **arg.declared} if declared else arg.declared
    if op == "sym":
        free |= {(name, len(args))}
        declared = {**declared, (name, len(args)): sorts} if sorts else declared
    elif op in ("lambda", "forall"):
        free -= {(name, int(value))}
        declared = {symbol: declared[symbol] for symbol in declared if symbol in free}
    spend(20 + len(free) + len(args) * (len(free) // 32 + len(declared)))
    term, put = object.__new__(Term), object.__setattr__
    put(term, "op", op)
    put(term, "args", args)
    put(term, "name", name)
    put(term, "value", value)
    put(term, "sorts", sorts)
    put(term, "free", free)
    put(term, "declared", declared)
    put(term, "size", size)
    return term


@lru_cache(maxsize=256)
def _integer_literal(value: int) -> Term:
    return _term("num", (), "", Fraction(value))


def as_term(value: TermLike) -> Term:
    if isinstance(value, Term):
        return value
    if type(value) is int:
        return _integer_literal(value)
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        raise TypeError(f"expected a term, an int or a Fraction, got {value!r}")
    return _term("num", (), "", value if type(value) is Fraction else Fraction(value))


def node(op: str, *args: TermLike) -> Term:
    return _term(op, tuple(map(as_term, args)))


def var(name: str, sort: Sort = REAL) -> Term:
    return _term("sym", (), name, _ZERO, () if sort == REAL else (sort,))


def variables(names: str, sort: Sort = REAL) -> tuple[Term, ...]:
    return tuple(var(name, sort) for name in names.split())


class Family:
    """An uninterpreted function: `Family("C")[k]` is the term `C[k]`.

    `sorts` are those of its indices and then of its value. Without them all are real.
    """

    def __init__(self, name: str, *sorts: Sort) -> None:
        self.name, self.sorts = name, sorts

    def __getitem__(self, indices: TermLike | tuple[TermLike, ...]) -> Term:
        listed = indices if isinstance(indices, tuple) else (indices,)
        return Term("sym", tuple(map(as_term, listed)), self.name, sorts=self.sorts)


PI = Term("pi")


def sqrt(x: TermLike) -> Term:
    return node("sqrt", x)


def log(x: TermLike) -> Term:
    return node("log", x)


def exp(x: TermLike) -> Term:
    return node("exp", x)


def floor(x: TermLike) -> Term:
    return node("floor", x)


def ceil(x: TermLike) -> Term:
    return node("ceil", x)


def minimum(first: TermLike, *others: TermLike) -> Term:
    return reduce(lambda a, b: node("min", a, b), others, as_term(first))


def maximum(first: TermLike, *others: TermLike) -> Term:
    return reduce(lambda a, b: node("max", a, b), others, as_term(first))


def function(variable: Term, body: TermLike) -> Term:
    return Term("lambda", (as_term(body),), variable.name, sorts=variable.sorts)


def Sum(body: TermLike, index: Term, low: TermLike, high: TermLike) -> Term:
    return node("sum", function(index, body), low, high)


def Product(body: TermLike, index: Term, low: TermLike, high: TermLike) -> Term:
    return node("product", function(index, body), low, high)


def Integral(body: TermLike, variable: Term, low: TermLike, high: TermLike) -> Term:
    return node("integral", function(variable, body), low, high)


def eq(left: TermLike, right: TermLike) -> Term:
    return node("eq", left, right)


def integer(x: TermLike) -> Term:
    return node("integer", x)


def implies(premises: Iterable[Term], conclusion: Term) -> Term:
    return reduce(lambda body, premise: node("implies", premise, body), reversed(list(premises)), conclusion)


def forall(bound: Iterable[Term | Symbol], premises: Iterable[Term], conclusion: Term) -> Term:
    """For all `bound`, the premises imply the conclusion. `f[x]` in `bound` binds the family `f`."""
    body = implies(premises, conclusion)
    for item in reversed(list(bound)):
        name, arity = item.symbol if isinstance(item, Term) else item
        sorts = item.sorts if isinstance(item, Term) else body.declared.get(item, ())
        body = Term("forall", (body,), name, Fraction(arity), sorts)
    return body


def subterms(term: Term) -> Iterator[Term]:
    """Each distinct subterm once, parents first, those under binders included."""
    seen, stack = set(), [term]
    while stack:
        current = stack.pop()
        if current not in seen:
            seen.add(current)
            yield current
            stack.extend(reversed(current.args))


def fresh_name(name: str, taken: Iterable[Symbol]) -> str:
    names = {used for used, _ in taken}
    spend(len(names))
    candidates = (f"{name}_{count}" if count else name for count in range(len(names) + 1))
    return next(candidate for candidate in candidates if candidate not in names)


def generic(name: str, arity: int, sorts: Sorts = ()) -> Term:
    """The symbol as a replacement in `substitute`: a variable, or a function that indexes the family."""
    indices = [var(f"{name}_{place}", sorts[place] if sorts else REAL) for place in range(arity)]
    member = Term("sym", (*indices,), name, sorts=sorts)
    return reduce(lambda body, index: function(index, body), reversed(indices), member)


def renamed(binder: Term, name: str) -> Term:
    """The same `lambda` or `forall` with another name for its symbol. The name must not be free in it."""
    body = substitute(binder.args[0], {binder.symbol: generic(name, binder.symbol[1], binder.sorts)})
    return Term(binder.op, (body,), name, binder.value, binder.sorts)


def fresh_variable(binder: Term, taken: Iterable[Symbol]) -> Term:
    """A variable of the sort that the binder binds, named after it and not among those `taken`."""
    return var(fresh_name(binder.name, taken), binder.symbol_sorts[0])


def apply(replacement: Term, *arguments: Term) -> Term:
    """A function's value at the arguments."""
    for argument in arguments:
        if replacement.op != "lambda":
            raise TypeError("too many arguments for this function")
        replacement = substitute(replacement.args[0], {replacement.symbol: argument})
    return replacement


def substitute(term: Term, replacements: Mapping[Symbol, Term]) -> Term:
    """Replace free symbols at once, renaming binders to avoid capture.

    A family with n indices is replaced by n nested functions.
    """
    active = {symbol: new for symbol, new in replacements.items() if symbol in term.free}
    done: dict[Term, Term] = {}
    result = _substituted(term, active, frozenset(active), done) if active else term
    spend(2 + len(replacements) // 4 + len(done) * (3 + len(active) // 4))
    return result


def _substituted(
    term: Term, replacements: Mapping[Symbol, Term], replaced: frozenset[Symbol], done: dict[Term, Term]
) -> Term:
    """For a term in which one of the `replaced` symbols is free."""
    if term.op in ("lambda", "forall"):
        result = _substitute_under_binder(term, replacements)
    else:
        args = []
        for arg in term.args:
            if arg in done:
                args.append(done[arg])
            elif arg.free.isdisjoint(replaced):
                args.append(arg)
            else:
                args.append(_substituted(arg, replacements, replaced, done))
        if term.op == "sym" and (term.name, len(args)) in replaced:
            result = apply(replacements[term.name, len(args)], *args)
        else:
            result = _term(term.op, tuple(args), term.name, term.value, term.sorts)
    done[term] = result
    return result


def _substitute_under_binder(binder: Term, replacements: Mapping[Symbol, Term]) -> Term:
    inner = {symbol: new for symbol, new in replacements.items() if symbol in binder.free}
    incoming = frozenset().union(*[new.free for new in inner.values()])
    name, arity = binder.symbol
    spend(len(incoming) * len(inner) // 32)
    if binder.symbol in incoming:
        name = fresh_name(name, incoming | binder.args[0].free)
        inner[binder.symbol] = generic(name, arity, binder.sorts)
    return Term(binder.op, (substitute(binder.args[0], inner),), name, binder.value, binder.sorts)


def alike(first: Term, second: Term) -> bool:
    """Whether two terms differ at most in bound names, and in `a >= b` for `b <= a`."""
    return first is second or (first.size == second.size and canonical(first) is canonical(second))


@lru_cache(maxsize=1 << 16)
def canonical(term: Term) -> Term:
    """One representative of all the terms that are `alike`."""
    spend(3)
    args = tuple(map(canonical, term.args))
    if term.op in ("ge", "gt"):
        return Term("le" if term.op == "ge" else "lt", args[::-1])
    if term.op in ("lambda", "forall"):
        # The size is the same for all alike terms and grows outwards, and no valid name holds "#".
        return renamed(term.with_args(args), f"#bound{term.size}")
    return term.with_args(args) if args else term
