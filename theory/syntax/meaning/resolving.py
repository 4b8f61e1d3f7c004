"""From a syntax tree to an expression: what each symbol refers to, and how far each operator reaches.

An expression is a tree of these nodes. It has no sorts yet, so a product may still be one of matrices.

    kind                 text                      args
    number               the literal
    sym                  its name                  its indices; the label is its stem
    bound                its name                  none; the label tells it from others of that name
    applied              the function's name       a sym or a bound, then the arguments
    component                                      a sym, its indices, and what it may be an entry of
    add sub negative quotient power transposed abs inner entry
    product                                        factors, of which some may be a `divisor` or `dotted`
    norm                 which one                 the operand, and perhaps an order
    operation            a row of the signature    its arguments, with `lambda` for a function
    opaque               a name                    its arguments; the label is its sort, if that is known
    over                 sum, supremum, ...        the variable, a `range` or a set, and the body
    mean                 expectation, ...          see means.py
    compare              the relation              both sides
    all implies forall within anywhere             statements
    sorted random declares takes                   declarations, which may state nothing
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import pairwise

from specbound.theory.syntax.meaning import calls, sets, statements
from specbound.theory.syntax.meaning.applications import check_function
from specbound.theory.syntax.meaning.atoms import atom
from specbound.theory.syntax.meaning.ellipses import Progression, with_runs
from specbound.theory.syntax.meaning.enclosures import run_over
from specbound.theory.syntax.meaning.means import whole_mean
from specbound.theory.syntax.meaning.rows import FactorRow
from specbound.theory.syntax.meaning.scope import NameScope, conjunction, number, operation
from specbound.theory.syntax.parsing.mentions import bound_by, mentions
from specbound.theory.syntax.parsing.tree import Node, as_item, bare, in_brackets, is_special, items_of, walk
from specbound.theory.syntax.source import MAX_LENGTH, ReadError

_MAX_SIZE = 5 * MAX_LENGTH
_LAWLESS_SPECIALS = {
    "infinity": ("infinity", "only a sum may have it as a limit"),
    "ellipsis": ("an ellipsis by itself", ""),
    "placeholder": ("a dot in place of an argument", ""),
    "plusminus": ("a choice of signs", "state each sign separately"),
}


class Resolver(NameScope):
    _steps = 0

    @cached_property
    def _sizes(self) -> dict[int, tuple[Node, int]]:
        return {}

    def statements(self, tree: Node) -> list[Node]:
        return statements.statements(tree, self)

    def expression(self, tree: Node) -> Node:
        """Some notation repeats its parts, as `\\tanh` does, so the work and the size are both limited."""
        self._steps += 1
        resolved = self._resolved(tree) if self._steps < _MAX_SIZE else None
        if resolved is None or self._size(resolved) > _MAX_SIZE:
            raise self.source.too_deep(tree.position)
        return resolved

    def _size(self, node: Node) -> int:
        if id(node) not in self._sizes:
            self._sizes[id(node)] = node, 1 + sum(map(self._size, node.args))
        return self._sizes[id(node)][1]

    def _resolved(self, tree: Node) -> Node:
        if tree.kind == "number":
            return tree
        if tree.kind in ("row", "item", "symbol", "brackets"):
            items = tree.args if tree.kind == "row" else [tree if tree.kind == "item" else as_item(tree)]
            return FactorRow(items, self).read()
        if tree.kind == "chain":
            return statements.chain(tree, self)
        if tree.kind == "quantifier":
            return statements.quantified(tree, self)
        if tree.kind in ("array", "words"):
            what = "a matrix written out" if tree.kind == "array" else "a named quantity in words"
            raise self.source.unsupported(what, tree.position)
        if tree.kind in ("list", "given", "typed", "operator"):
            raise self.source.error("expected an expression, not a list or a statement", tree.position)
        resolve = {
            "name": self.plain_name, "family": self._family, "call": self._call, "group": self._group,
            "binary": self._binary, "negative": self._negative, "signed": self._signed, "infix": self._infix,
            "braces": self._group, "fraction": self._fraction, "binomial": self._binomial, "root": self._root,
            "integral": self._integral, "cases": self._cases, "special": self._special,
        }  # fmt: skip
        return resolve[tree.kind](tree)

    def _each(self, tree: Node) -> tuple[Node, ...]:
        return tuple(map(self.expression, tree.args))

    def _family(self, tree: Node) -> Node:
        if tree.text in calls.RESERVED:
            raise self.source.error(f"{tree.text} takes round brackets: {tree.text}(...)", tree.position)
        if tree.text == "E" and len(tree.args) == 1 and mentions(tree.args[0]) & self.facts.random:
            return whole_mean("expectation", tree.position, *self._each(tree))
        return self.member(tree.text, tree.text, self._each(tree), tree.position)

    def _call(self, tree: Node) -> Node:
        if calls.is_known(tree.text, self):
            return calls.call(tree.text, Node("list", tree.position, tree.args), tree.position, self)
        calls.refuse_misspelling(tree.text, tree.position, self)
        check_function(tree.text, tree.position, self)
        if not tree.args:
            raise self.source.error(f"{tree.text} has no argument", tree.position)
        return self.applied(self.variable(tree.text, tree.position), self._each(tree))

    def _group(self, tree: Node) -> Node:
        if len(tree.args) > 1:
            raise self.source.error("expected an expression, not a list or a statement", tree.position)
        return self.expression(tree.args[0])._replace(position=tree.position)

    def _negative(self, tree: Node) -> Node:
        """`-2` is one number, and `-(2)` the negative of one."""
        return tree._replace(args=self._each(tree), label="apart" * (tree.args[0].kind == "group"))

    def _binary(self, tree: Node) -> Node:
        left, right = self._each(tree)
        if tree.text == "*":
            is_extended = left.kind == "product" and tree.args[0].kind != "group"
            return Node("product", tree.position, (*(left.args if is_extended else [left]), right))
        kind = {"+": "add", "-": "sub", "/": "quotient", "^": "power"}[tree.text]
        is_apart = kind == "quotient" and any(side.kind == "group" for side in tree.args)
        return Node(kind, tree.position, (left, right), label="apart" * is_apart)

    def _signed(self, tree: Node) -> Node:
        rows = self._with_reach_settled(list(zip(tree.text, tree.args, strict=True)))
        for _, row in rows:
            if len(row.args) > 1 or row.args[0].label or row is not rows[0][1]:
                self._refuse_invisible_brackets(row, is_subtracted=("-", row) in rows)
        if any(is_special(row, "ellipsis") for _, row in rows):
            try:
                return self._with_ellipsis(rows)
            except ReadError as refusal:
                return atom(tree, refusal, self)
        self._note_doubtful_reach(rows)
        total = self.expression(rows[0][1])
        for sign, row in rows[1:]:
            total = Node("add" if sign == "+" else "sub", tree.position, (total, self.expression(row)))
        return total

    def _with_ellipsis(self, rows: Sequence[tuple[str, Node]]) -> Node:
        if any(sign == "-" for sign, _ in rows):
            raise self.source.unsupported("an ellipsis among minus signs", rows[0][1].position)
        parts = with_runs([row for _, row in rows], self)
        values = [
            run_over("sum", part, self) if isinstance(part, Progression) else self.expression(part)
            for part in parts
        ]
        return reduce(lambda total, value: Node("add", total.position, (total, value)), values)

    def _note_doubtful_reach(self, rows: Sequence[tuple[str, Node]]) -> None:
        """In `\\sum_t f(x_t) - f(y)`, authors often mean the second term to be summed too."""
        for (_, row), (sign, later) in pairwise([] if self.is_strict else rows):
            heads = [item.args[0].text for item in row.args[:2]]
            if (
                sign == "-"
                and heads == ["sum", later.args[0].args[0].text]
                and later.args[0].args[0].kind == "symbol"
            ):
                self.lacks_laws("a sum that may reach further", row.position)

    def _with_reach_settled(self, rows: list[tuple[str, Node]]) -> list[tuple[str, Node]]:
        """A later term that has the variable of a sum or a supremum is, in a paper, a part of its body."""
        for place, (sign, row) in enumerate(rows[:-1]):
            for start, item in enumerate(row.args):
                names = {
                    variable.text for variable in bound_by(item.args[0]) if variable.text == variable.label
                }
                using = [at for at in range(place + 1, len(rows)) if names and names & mentions(rows[at][1])]
                if not using or start + 1 == len(row.args):
                    continue
                name = min(names & mentions(rows[using[0]][1]))
                if self.is_strict or name in self.bound:
                    inside = f"a part of the sum or other operator over {name}"
                    advice = "put brackets around the body, or rename the index"
                    raise self.source.ambiguous(inside, "a term after it", rows[using[0]][1].position, advice)
                self.guess(
                    name, "reach", f"the operator over {name} is read as reaching the later terms in {name}"
                )
                terms = [("+", row.with_args(*row.args[start + 1 :])), *rows[place + 1 : using[-1] + 1]]
                body = Node(
                    "signed",
                    row.position,
                    tuple(term for _, term in terms),
                    "".join(mark for mark, _ in terms),
                )
                longer = row.with_args(*row.args[: start + 1], as_item(in_brackets(body)))
                return [*rows[:place], *self._with_reach_settled([(sign, longer), *rows[using[-1] + 1 :]])]
        return rows

    def _refuse_invisible_brackets(self, row: Node, is_subtracted: bool) -> None:
        if len(row.args) == 1 and not is_subtracted and not row.args[0].label:
            return
        for place, item in enumerate(row.args):
            inside = bare(item.args[0]) if item.args[0].kind == "braces" else item
            is_argument = place > 0 and row.args[place - 1].args[0].kind == "operator" and not self.is_strict
            if (
                inside.kind == "signed"
                and len(inside.args) > 1
                and not (is_argument and row.args[place - 1].args[0].text != "log")
            ):
                shown = self.describe(self.expression(inside))
                raise self.source.ambiguous(
                    f"({shown})", f"{shown} with no brackets, as it is printed", item.position
                )

    def _infix(self, tree: Node) -> Node:
        name = tree.text
        if name in ("min", "max"):
            self._check_lattice(tree)
        operands = self._each(tree)
        if name in ("min", "max", "and", "or"):
            is_logical = all(operand.kind in ("compare", "all") for operand in operands)
            name = {"min": "and", "max": "or"}.get(name, name) if is_logical else name
            return (
                conjunction(operands, tree.position)
                if name == "and"
                else reduce(lambda a, b: operation(name, a, b), operands)
            )
        if name in ("union", "intersection", "without"):
            return reduce(lambda a, b: Node("combined", a.position, (a, b), name), operands)
        if len(operands) > 2:
            raise self.source.unsupported("a chain of implications", tree.position)
        forth, back = Node("implies", tree.position, operands), Node("implies", tree.position, operands[::-1])
        return {"implies": forth, "implied_by": back}.get(name) or Node("all", tree.position, (forth, back))

    def _check_lattice(self, tree: Node) -> None:
        if any(len(operand.args) > 1 for operand in tree.args):
            advice = "put brackets around its operands"
            raise self.source.ambiguous(
                f"a {tree.text} of sums", "a sum that holds one", tree.position, advice
            )
        if any(bound_by(item.args[0]) for operand in tree.args[:-1] for item in items_of(operand)):
            advice = "put brackets around the sum or its body"
            raise self.source.ambiguous(f"a {tree.text} inside the sum", "one outside", tree.position, advice)

    def _fraction(self, tree: Node) -> Node:
        top, bottom = ([item.args[0] for item in items_of(part)] for part in tree.args)
        signs = {part[0].text for part in (top, bottom) if part}
        is_plain_d = (
            signs <= {"d", "d_rm"} and bool(top) and [part.kind for part in bottom[1:2]] == ["symbol"]
        )
        if is_plain_d and self.is_strict:
            raise self.source.ambiguous(
                "a derivative", "a quotient", tree.position, r"write d \cdot x for a product"
            )
        if is_plain_d or "partial" in signs:
            raise self.source.unsupported("a derivative", tree.position)
        return Node("quotient", tree.position, self._each(tree))

    def _binomial(self, tree: Node) -> Node:
        return operation("binomial", *self._each(tree))

    def _root(self, tree: Node) -> Node:
        radicand, *degree = self._each(tree)
        if not degree:
            return operation("sqrt", radicand)
        return Node("power", tree.position, (radicand, calls.quotient(number(1, tree.position), degree[0])))

    def _integral(self, tree: Node) -> Node:
        low, high, integrand = tree.args
        with self.binding([Node("name", tree.position, text=tree.text)]) as (variable,):
            body = self.expression(integrand)
        if any(node.text == "infinity" for limit in (low, high) for node in walk(limit)):
            self.lacks_laws("an integral to infinity", tree.position)
            limits = [
                limit for limit in (low, high) if not any(node.text == "infinity" for node in walk(limit))
            ]
            if is_special(low, "infinity") or limits and not is_special(high, "infinity"):
                raise self.source.unsupported("an integral from infinity", tree.position)
            inside = [operation("lt", self.expression(limit), variable) for limit in limits]
            elements = sets.such_that(variable, inside[0] if inside else operation("eq", variable, variable))
            return Node("over", tree.position, (variable, elements, body), "improper_integral")
        limits_written = Node("range", tree.position, (self.expression(low), self.expression(high)))
        return Node("over", tree.position, (variable, limits_written, body), "integral")

    def _cases(self, tree: Node) -> Node:
        """Each value times the indicator that its condition is the first to hold."""
        pairs = list(zip(tree.args[::2], tree.args[1::2], strict=True))
        total = self.expression(pairs.pop()[0]) if is_special(pairs[-1][1], "otherwise") else None
        if total is None:
            self.lacks_laws("cases without an `otherwise`", tree.position)
            total = Node("opaque", tree.position, (), "no_case")
        for value, written in reversed(pairs):
            condition = self.expression(written)
            chosen, other = (
                operation("indicator", condition),
                operation("indicator", operation("not", condition)),
            )
            branches = (
                Node("product", tree.position, pair)
                for pair in ((chosen, self.expression(value)), (other, total))
            )
            total = Node("add", tree.position, tuple(branches))
        is_partial = any(
            node.kind in ("quotient", "divisor")
            and node.args[-1].kind != "number"
            or node.text in ("log", "sqrt")
            for node in walk(total)
        )
        if is_partial:
            self.lacks_laws("a case that may be undefined where another one holds", tree.position)
        return total

    def _special(self, tree: Node) -> Node:
        if tree.text in sets.NUMBER_SETS:
            return sets.set_of_members(tree, self)
        if tree.text == "empty":
            return Node("empty", tree.position)
        if tree.text == "zero" and not any(script.args for script in tree.args):
            return number(0, tree.position)
        what, advice = _LAWLESS_SPECIALS.get(tree.text, ("this sign by itself", ""))
        raise self.source.unsupported(what, tree.position, advice)
