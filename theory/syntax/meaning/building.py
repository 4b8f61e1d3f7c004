"""From an expression whose symbols have sorts to a term of the signature."""

from __future__ import annotations

from functools import reduce

from specbound.theory.logic import objects
from specbound.theory.logic.signature import SIGNATURE, IllSorted, sort_of
from specbound.theory.logic.sorts import FORMULA, MATRIX, POINT, REAL, VECTOR, Sort, filled, fits
from specbound.theory.logic.terms import (
    Term,
    apply,
    as_term,
    eq,
    forall,
    fresh_name,
    function,
    implies,
    node,
    var,
)
from specbound.theory.syntax.meaning import arithmetic, binders
from specbound.theory.syntax.meaning.arithmetic import Misfit, a, alike, fitted, sort
from specbound.theory.syntax.meaning.facts import Guess
from specbound.theory.syntax.meaning.known_sorts import LIKE_LAST_OPERAND, element_of, slot_of
from specbound.theory.syntax.meaning.products import ROW, first_letter, leading_symbol
from specbound.theory.syntax.meaning.symbols import Symbols, entry
from specbound.theory.syntax.parsing.tree import Node, walk

_LISTS = ("all", "implies", "forall", "within", "sorted", "random", "declares", "takes", "anywhere")
_TRUE = eq(0, 0)
_MAX_MATRIX_POWER = 8
# Some authors number these above, as in x^{t+1}.
_ITERATES = (*"uvwxyz", "theta")


class Builder(Symbols):
    def term(self, expression: Node, wanted: Sort | None = None) -> Term:
        """`wanted` only settles what has no sort of its own. Whoever asks must check the result."""
        try:
            return self._built(expression, wanted)
        except (Misfit, IllSorted) as misfit:
            raise self.source.error(f"sorts do not fit: {misfit}", expression.position, "sorts") from None

    def value(self, expression: Node, wanted: Sort | None = None) -> Term:
        """A term that can stand by itself."""
        term = self.term(expression, wanted)
        if term.op == "row":
            raise self.source.unsupported("a transposed vector by itself", expression.position)
        return term

    def formula(self, expression: Node) -> Term:
        return reduce(lambda first, second: node("and", first, second), self.formulas(expression) or [_TRUE])

    def formulas(self, expression: Node) -> list[Term]:
        """The statement as a list without conjunctions: a chain that is concluded gives one for each link."""
        try:
            return self._stated(expression)
        except (Misfit, IllSorted) as misfit:
            raise self.source.error(f"sorts do not fit: {misfit}", expression.position, "sorts") from None

    def _stated(self, expression: Node) -> list[Term]:
        kind, args = expression.kind, expression.args
        if kind == "all":
            return [formula for part in args for formula in self.formulas(part)]
        if kind == "implies":
            premises = self.formulas(args[0])
            return [implies(premises, conclusion) for conclusion in self.formulas(args[1])]
        if kind == "forall":
            return self._for_all(args[0].args[0] if args[0].kind == "sorted" else args[0], args[1])
        if kind == "within":
            return binders.within(args[0], args[1], self)
        if kind == "anywhere":
            variable, sizes = self.term(args[0]), self.facts.dimensions
            found = {sizes[key] for key in expression.text.split(",") if key in sizes} or set(sizes.values())
            return (
                [node("in_space", variable, *found)] if sort(variable) == VECTOR and len(found) == 1 else []
            )
        if kind == "declares":
            return self.formulas(args[1])
        if (
            kind == "compare"
            and expression.text == "eq"
            and _is_optimizer(args[1])
            and args[0].kind != "over"
        ):
            return binders.optimality(self.term(args[0]), args[1], self)
        if kind == "sorted":
            self._check_declared(expression)
        if kind in _LISTS:
            return []
        term = self.term(expression, FORMULA)
        if term.op not in ("lesssim", "increasing", "decreasing") and sort(term) != FORMULA:
            raise self.source.error(
                f"expected a statement, and got {a(sort(term))}", expression.position, "sorts"
            )
        is_shape = term.op in ("in_space", "has_shape")
        return [term, *(fact for count in term.args[1:] if is_shape for fact in self.imply_count(count))]

    def _check_declared(self, declaration: Node) -> None:
        stated = declaration.text.replace("event", FORMULA)
        if "->" not in stated and (found := sort(self.term(declaration.args[0]))) != " ".join(stated.split()):
            raise Misfit(f"this is declared as {a(stated)}, and is {a(found)} elsewhere")

    def _for_all(self, variable: Node, statement: Node) -> list[Term]:
        if variable.kind == "sym":
            return [
                forall([(variable.text, len(variable.args))], [], each) for each in self.formulas(statement)
            ]
        with self.binding(variable, statement) as bound:
            return [forall([bound], [], each) for each in self.formulas(statement)]

    def _built(self, expression: Node, wanted: Sort | None) -> Term:
        kind, args = expression.kind, expression.args
        if kind == "number":
            return as_term(self.source.number(expression.text, expression.position))
        if kind in ("sym", "applied"):
            is_identity = (
                kind == "sym"
                and expression.label in ("I", "I_bf", "I_bm", "Id")
                and self.sorts.get(slot_of(expression)) == MATRIX
            )
            return self._identity(expression) if is_identity else self.symbol(expression, wanted)
        if kind in ("add", "sub"):
            first = self.term(args[0], wanted)
            return arithmetic.added(kind, first, self.term(args[1], wanted or sort(first)))
        if kind == "negative":
            return arithmetic.negative(self.term(args[0], wanted), not expression.label)
        if kind == "quotient":
            return arithmetic.quotient(
                self.term(args[0], wanted), self.term(args[1], REAL), not expression.label
            )
        if kind == "product":
            is_wrapped = ("divisor", "dotted")
            return arithmetic.product(
                [(part.kind, self.term(part.args[0] if part.kind in is_wrapped else part)) for part in args]
            )
        if kind in _LISTS:
            return self.formula(expression)
        if kind == "bound":
            return self.bound(expression)
        if kind == "component":
            return self.component(expression, wanted)
        if kind in ("over", "mean"):
            return (
                binders.over(expression, self, wanted)
                if kind == "over"
                else binders.mean(expression, self, wanted)
            )
        if kind == "lambda":
            with self.binding(*args) as variable:
                return function(variable, self.value(args[1]))
        if kind == "operation":
            return self._operation(expression, wanted)
        if kind == "power":
            return self._power(expression, wanted)
        if kind == "compare":
            left = self.term(args[0])
            return self.compared(expression.text, left, self.term(args[1], sort(left)), expression.position)
        if kind == "empty":
            member = var(self.facts.names.unused("member"), element_of(wanted) or POINT)
            return node("such_that", function(member, node("not", eq(member, member))))
        if kind == "hessian":
            return self._hessian(expression)
        return self._of_operands(expression, [self.term(part) for part in args], wanted)

    def _of_operands(self, expression: Node, operands: list[Term], wanted: Sort | None) -> Term:
        kind, position = expression.kind, expression.position
        if kind == "transposed":
            return arithmetic.transposed(operands[0])
        if kind == "entry":
            return entry(operands[0], operands[1:])
        if kind == "inner":
            first, second = alike(operands[0], operands[1], "take the inner product of")
            self._refuse_number(first, expression)
            if sort(first) == POINT:
                self.lacks_laws("an inner product of functions", position)
                return self.unknown_function("inner", operands, REAL)
            return _checked(node("mul" if sort(first) == REAL else "inner", first, second))
        if kind == "abs":
            if sort(operands[0]) == VECTOR and not self.facts.is_strict:
                return node("norm", operands[0])
            return _checked(node("cardinality" if element_of(sort(operands[0])) else "abs", operands[0]))
        if kind == "distance":
            if sort(operands[0]) in (REAL, VECTOR):
                return objects.norm(objects.minus(*operands))
            self.guesses.append(
                Guess("", "norm", "a cover is taken in one unknown distance, which need not be a metric")
            )
            return self.unknown_function("distance", operands, REAL)
        if kind == "norm":
            return self._norm(expression, operands)
        if kind == "combined":
            return self._combined(expression.text, *alike(operands[0], operands[1], "combine"))
        if expression.text == "tuple" and self.facts.is_strict:
            raise self.source.error("expected an expression, not a list or a statement", position)
        result = expression.label or (POINT if operands else wanted or REAL)
        if expression.text in LIKE_LAST_OPERAND:
            result = sort(operands[-1])
        if expression.text == "tuple":
            self.opaque.append("a tuple")
        return self.unknown_function(expression.text, operands, result)

    def _refuse_number(self, operand: Term, expression: Node) -> None:
        """What holds of numbers need not hold of vectors, so being a number nearby does not suffice."""
        symbols = [part for part in walk(expression.args[0]) if part.kind in ("sym", "applied")]
        is_inferred = any(slot_of(part) in self.facts.sorts for part in symbols)
        is_stated = slot_of(leading_symbol(expression.args[0])) in self.facts.declared
        if sort(operand) == REAL and is_inferred and not is_stated and not self.facts.is_strict:
            raise Misfit("this is written as a vector, and is a real number nearby")

    def _norm(self, expression: Node, operands: list[Term]) -> Term:
        kind = expression.text
        self._refuse_number(operands[0], expression)
        subject = leading_symbol(expression.args[0])
        is_undeclared = subject.kind == "sym" and slot_of(subject) not in self.facts.declared
        if (
            kind in ("1", "p", "infinity")
            and is_undeclared
            and self.is_random(subject)
            and not self.mean_depth
        ):
            self.lacks_laws("what may be a norm of a random variable's moments", expression.position)
        found = arithmetic.norm(kind, operands[0], operands[1] if len(operands) > 1 else None)
        if found is None:
            self.lacks_laws(
                "a dual norm" if kind == "star" else f"this norm of {a(sort(operands[0]))}",
                expression.position,
            )
            return self.unknown_function(f"norm_{kind}".rstrip("_"), operands, REAL)
        if not kind and found.op != "abs" and not (expression.label and found.op == "norm"):
            meaning = (
                "the Euclidean norm of a vector" if found.op == "norm" else "the spectral norm of a matrix"
            )
            self.guesses.append(Guess("", "norm", f"a norm without a subscript is read as {meaning}"))
        return _checked(found)

    def _combined(self, name: str, first: Term, second: Term) -> Term:
        element = element_of(sort(first))
        member = var(self.facts.names.unused("member"), element or POINT)
        if element:
            first, second = node("member", member, first), node("member", member, second)
        both = node(
            "or" if name == "union" else "and", first, node("not", second) if name == "without" else second
        )
        return _checked(node("such_that", function(member, both)) if element else both)

    def _identity(self, symbol: Node) -> Term:
        """`I_d`. A bare `I` is as large as the only dimension that was declared."""
        _, _, label = symbol.text.partition(symbol.label + "_")
        written = [self.term(index, REAL) for index in symbol.args] or (
            [var(label)] if label[:1].isalpha() else [as_term(int(label))] if label else []
        )
        sizes = set(written or self.facts.dimensions.values())
        if slot_of(symbol) in self.facts.declared:
            return self.symbol(symbol, MATRIX)
        if len(sizes) != 1:
            if self.facts.is_strict:
                raise self.source.unsupported(
                    "an identity matrix of unknown size", symbol.position, "write I_d"
                )
            self.lacks_laws("an identity matrix of unknown size", symbol.position)
            sizes = {var(self.facts.names.unused("size_I"))}
        (size,) = sizes
        self.imply_count(size)
        return _checked(node("identity", size))

    def _operation(self, expression: Node, wanted: Sort | None) -> Term:
        row = SIGNATURE[expression.text]
        chosen: dict[Sort, Sort] = {}
        terms = []
        for pattern, part in zip(row.arguments, expression.args, strict=True):
            each = filled(pattern, chosen)
            term = fitted(self.term(part, None if "'" in each else each), each)
            if not fits(pattern, sort(term), chosen):
                raise Misfit(f"{expression.text} needs {_described(each)}, and got {_described(sort(term))}")
            terms.append(term)
        if (
            expression.text == "gradient"
            and (size := self.facts.domains.get(terms[0].args[0].name)) is not None
        ):
            point = var(fresh_name("z", terms[0].free | size.free), sort(terms[1]))
            inside = node("in_space", node("gradient", terms[0], point), size)
            self.imply(forall([point], [node("in_space", point, size)], inside))
        if expression.text == "member" and terms[1].op == "such_that":
            return apply(terms[1].args[0], terms[0])
        return node(expression.text, *terms)

    def _power(self, expression: Node, wanted: Sort | None) -> Term:
        written, above = expression.args
        base = self.term(written, wanted)
        if sort(base) == FORMULA and above.text in ("c", "C"):
            return node("not", base)
        if sort(base) in (VECTOR, MATRIX, ROW) and above.kind == "sym" and above.text == "T":
            return arithmetic.transposed(base)
        exponent, symbol = self.term(above, REAL), leading_symbol(written)
        if sort(exponent) != REAL:
            raise Misfit(f"an exponent is a real number, and this is {a(sort(exponent))}")
        if sort(base) == REAL:
            if expression.label and not self.facts.is_strict and symbol.kind == "sym":
                self.guesses.append(
                    Guess(symbol.label, "power", f"the T above {symbol.text} is read as a power")
                )
            counts_steps = (
                any(name in ("t", "k") for name, _ in exponent.free) and first_letter(symbol) in _ITERATES
            )
            if counts_steps and written.kind == "sym" and not self.facts.is_strict:
                self.guesses.append(
                    Guess(symbol.label, "power", f"what stands above {symbol.text} is read as a power")
                )
            return base**exponent
        is_small = exponent.op == "num" and exponent.value in range(1, _MAX_MATRIX_POWER + 1)
        if sort(base) == MATRIX and is_small:
            return reduce(arithmetic.multiplied, [base] * int(exponent.value))
        is_counter = exponent.op != "num" or exponent.value in (0, 1)
        if sort(base) == VECTOR and (base.op != "sym" or not is_counter) or sort(base) in (ROW, FORMULA):
            raise Misfit(f"only a real number or a matrix has a power, and this is {a(sort(base))}")
        if sort(base) == VECTOR and not self.facts.is_strict and written.kind != "bound":
            self.guesses.append(
                Guess(symbol.label, "index", f"what stands above {symbol.text} is read as an index")
            )
            return self.unknown_function(
                base.name.replace("'", "_prime") + "_raised", [exponent, *base.args], VECTOR
            )
        self.lacks_laws(
            "an inverse" if exponent is as_term(-1) else f"this power of {a(sort(base))}", above.position
        )
        return self.unknown_function("power", [base, exponent], sort(base))

    def _hessian(self, expression: Node) -> Term:
        value, point = (self.term(part) for part in expression.args)
        name = f"{value.name.replace(chr(39), '_prime')}_hessian{expression.text}"
        return self.unknown_function(name, value.args, MATRIX if sort(point) == VECTOR else REAL)

    def compared(self, relation: str, left: Term, right: Term, position: int) -> Term:
        left, right = (
            alike(left, right, "compare")
            if relation[:4] not in ("succ", "prec")
            else (fitted(left, MATRIX), fitted(right, MATRIX))
        )
        if left.op == right.op == "row" and relation in ("eq", "ne"):
            left, right = left.args[0], right.args[0]
        if relation == "gtrsim":
            relation, left, right = "lesssim", right, left
        if relation in ("succeq", "preceq", "succ", "prec"):
            larger, smaller = (left, right) if relation.startswith("succ") else (right, left)
            if not relation.endswith("eq"):
                raise self.source.unsupported("a definite matrix", position)
            return _checked(
                node(
                    "semidefinite",
                    larger if smaller.op == "zero_matrix" else arithmetic.added("sub", larger, smaller),
                )
            )
        if sort(left) == FORMULA and relation == "eq":
            return node("and", implies([left], right), implies([right], left))
        if sort(left) == REAL or relation == "eq":
            return _checked(node(relation, left, right))
        if relation == "ne":
            return node("not", _checked(eq(left, right)))
        raise Misfit(f"an order compares real numbers, and this is {a(sort(left))}")


def _described(pattern: Sort) -> str:
    words = {
        "'array": "vector or matrix",
        "'euclidean": "number or vector",
        "'euclidean_too": "number or vector",
        "'a": "value",
    }
    return a(" ".join(words.get(word, word) for word in pattern.split(" "))).replace(
        "a ", "a function ", "->" in pattern
    )


def _checked(term: Term) -> Term:
    if any(part.op == "row" for part in term.args):
        raise Misfit(f"{term.op} cannot take {a(ROW)}")
    sort_of(term)
    return term


def _is_optimizer(expression: Node) -> bool:
    return expression.kind == "over" and expression.text in ("argmin", "argmax")
