"""Whether the declared dimensions of vectors and matrices fit together.

The kernel pads with zeros, so that any two can be added. A sum of two sizes is still a slip, and is refused.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from specbound import InputError
from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.terms import Symbol, Term, substitute, subterms
from specbound.theory.syntax.printing import is_outcome, show

Shape = tuple[Term, ...]
_SAME_SHAPES = {"plus": "add", "minus": "subtract", "inner": "take the inner product of", "eq": "compare"}


def refuse_mismatches(claim: Term, assumptions: Iterable[Term], domains: Mapping[str, Term]) -> None:
    """`domains` has the dimension of the argument of each function that was declared with one."""
    assumptions = list(assumptions)
    shapes = _Shapes(assumptions)
    for formula in (claim, *assumptions) if shapes.declared else ():
        for term in subterms(formula):
            shapes.check(term)
            if term.op == "sym" and term.args and term.name in domains:
                shapes.check_argument(term, domains[term.name])


class _Shapes:
    def __init__(self, assumptions: list[Term]) -> None:
        self.declared: dict[Symbol, list[tuple[Term, Shape]]] = {}
        self.equated = frozenset().union(*[each.free for each in assumptions if each.op == "eq"])
        self._found: dict[Term, Shape | None] = {}
        for assumption in assumptions:
            stated = conclusion_of(assumption)
            if stated.op in ("in_space", "has_shape") and stated.args[0].op == "sym":
                # An index that is not bound speaks of one member of the family only.
                bound = {
                    index
                    for index in stated.args[0].args
                    if index.op == "sym" and index.symbol not in assumption.free
                }
                if all(index in bound or is_outcome(index) for index in stated.args[0].args) or not bound:
                    pattern = stated.args[0]
                    self.declared.setdefault(pattern.symbol, []).append(
                        (pattern if bound else stated, stated.args[1:])
                    )

    def of(self, term: Term) -> Shape | None:
        if term not in self._found:
            self._found[term] = self._computed(term)
        return self._found[term]

    def _computed(self, term: Term) -> Shape | None:
        if term.op == "sym":
            for pattern, shape in self.declared.get(term.symbol, ()):
                if pattern.op == "sym":
                    values = {old.symbol: new for old, new in zip(pattern.args, term.args, strict=True)}
                    return tuple(substitute(size, values) for size in shape)
                if pattern.args[0] is term:
                    return shape
            return None
        first, last = (self.of(part) for part in (term.args[0], term.args[-1])) if term.args else (None, None)
        if term.op in ("plus", "minus"):
            return first or last
        if term.op in ("scale", "gradient", "expectation", "lambda"):
            return last
        if term.op in ("matvec", "matmul", "outer"):
            return first and last and (first[:1] + (last if term.op == "outer" else last[1:]))
        if term.op == "identity":
            return term.args * 2
        return first and {"transpose": first[::-1], "column": first[:1], "total": first}.get(term.op)

    def check(self, term: Term) -> None:
        shapes = [self.of(part) for part in term.args]
        if term.op == "trace" and shapes[0] and self._differ(shapes[0][:1], shapes[0][1:]):
            raise InputError(
                f"shapes do not fit: a trace needs a square matrix, and {_described(term.args[0], shapes[0])}"
            )
        if len(shapes) != 2 or not shapes[0] or not shapes[1]:
            return
        is_product = term.op in ("matvec", "matmul")
        if (
            is_product
            and self._differ(shapes[0][1:], shapes[1][:1])
            or term.op in _SAME_SHAPES
            and self._differ(shapes[0], shapes[1])
        ):
            both = f"{_described(term.args[0], shapes[0])} and {_described(term.args[1], shapes[1])}"
            raise InputError(
                f"shapes do not fit: cannot {_SAME_SHAPES.get(term.op, 'multiply')} them, as {both}"
            )

    def check_argument(self, value: Term, size: Term) -> None:
        for argument in value.args:
            if (shape := self.of(argument)) and self._differ(shape, (size,)):
                taken = f"{value.name} takes vectors of dimension {show(size)}"
                raise InputError(f"shapes do not fit: {taken}, and {_described(argument, shape)}")

    def _differ(self, first: Shape, second: Shape) -> bool:
        """Sizes that are calculated, indexed or equated may be equal without looking it."""
        return any(
            a is not b and not (a.args or b.args or (a.free | b.free) & self.equated)
            for a, b in zip(first, second, strict=False)
        )


def _described(term: Term, shape: Shape) -> str:
    size = " by ".join(map(show, shape))
    return f"{show(term)} has dimension {size}" if len(shape) == 1 else f"{show(term)} is {size}"
