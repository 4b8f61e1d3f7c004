"""What the subscript of a sum, a supremum or a quantifier ranges over."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from specbound.theory.syntax.meaning import sets
from specbound.theory.syntax.meaning.scope import NameScope, compared, conjunction, number, operation, uses
from specbound.theory.syntax.parsing.mentions import bound_by, introduced, mentions
from specbound.theory.syntax.parsing.tree import Node, bare, is_special, is_variable, letter, walk

INDEX_LETTERS = ("i", "j", "k", "l", "m", "n", "ell")
_COUNTING = ("sum", "product", "union", "intersection")
_OPERATORS = {
    "sum": "sum", "product": "product", "sup": "supremum",
    "max": "supremum", "inf": "infimum", "min": "infimum",
    "argmin": "argmin", "argmax": "argmax", "union": "exists", "intersection": "every", "exists": "exists",
}  # fmt: skip


class Domain(NamedTuple):
    """`elements` is a `range` or a set, and None for everything. `conditions` narrow it."""

    variable: Node
    elements: Node | None
    conditions: tuple[Node, ...] = ()


def variables_of(operator: Node, body: Sequence[Node], scope: NameScope) -> list[Node]:
    """In `\\sum_{i \\ne j}` the `j` runs too, unless it is bound further out."""
    variables = introduced(operator.args[0])
    if not variables:
        raise scope.source.error(
            "give the index and both limits, as in _{k=1}^{n}",
            operator.position,
            "a range that is not written",
        )
    first = bare(operator.args[0].args[0])
    is_a_run = first.kind == "symbol" and any(is_special(part, "ellipsis") for part in operator.args[0].args)
    if is_a_run or any(_is_an_entry_in_a_set(bare(part), variables) for part in operator.args[0].args):
        raise scope.source.unsupported("a bound variable with indices", operator.position)
    if first.kind == "chain" and first.text in ("ne", "lt", "le", "gt") and len(variables) == 1:
        other = bare(first.args[1])
        if (
            is_variable(other)
            and other.text in "ijkl"
            and not scope.is_bound(other)
            and all(is_subscript(index, body) for index in (other, variables[0]))
        ):
            if scope.is_strict:
                raise scope.source.ambiguous(
                    "a sum over both indices",
                    "one over the first",
                    other.position,
                    "give each index its limits",
                )
            scope.guess(other.text, "reach", f"{other.text} is read as running with {variables[0].text}")
            variables.append(other)
    return variables


def _is_an_entry_in_a_set(part: Node, variables: Sequence[Node]) -> bool:
    """Beside `u \\in A`, the part `v_{i-1} \\in B` is no condition on `u`. It binds, but has no name."""
    if (part.kind, part.text) != ("chain", "in") or bare(part.args[0]).kind != "symbol":
        return False
    labels = {node.label for node in walk(part.args[0])}
    return not bare(part.args[0]).label and labels.isdisjoint(variable.label for variable in variables)


def with_implicit_index(operator: Node, body: Sequence[Node], scope: NameScope) -> Node:
    """`\\sum a_i b_i` runs over `i`, the only index in it that is not bound."""
    free = set().union(*map(mentions, body))
    indices = [
        index
        for name in "ijkt"
        if name in free
        and is_subscript(index := letter(name, operator.position), body)
        and not scope.is_bound(index)
    ]
    if len(indices) != 1:
        cause = "give the index and both limits, as in _{k=1}^{n}"
        raise scope.source.error(cause, operator.position, "a range that is not written")
    return operator.with_args(Node("list", operator.position, tuple(indices)), operator.args[1])


def is_subscript(variable: Node, trees: Sequence[Node]) -> bool:
    symbols = (node for tree in trees for node in walk(tree) if node.kind == "symbol")
    return any(
        bare(index).label == variable.label
        for symbol in symbols
        for script in symbol.args
        for index in script.args
    )


def domains_of(
    operator: Node, variables: Sequence[Node], body: Sequence[Node], scope: NameScope
) -> list[Domain]:
    """The domain of each variable, outermost first. The variables are already bound."""
    lower, upper = operator.args
    written = lower.args[1].args if lower.kind == "given" else ()
    parts = [
        bare(part) for part in (*(lower.args[0].args if lower.kind == "given" else lower.args), *written)
    ]
    if lower.kind == "given" and lower.args[1].kind != "list":
        raise scope.source.error("syntax error", lower.position)
    reader = _Conditions(operator, variables, body, scope)
    reader.read(parts, upper)
    return reader.domains()


class _Conditions:
    def __init__(
        self, operator: Node, variables: Sequence[Node], body: Sequence[Node], scope: NameScope
    ) -> None:
        self.operator, self.variables, self.body, self.scope = operator, variables, body, scope
        self.elements: dict[str, Node] = {}
        self.conditions: list[Node] = []

    def _variable(self, tree: Node) -> Node | None:
        tree = bare(tree)
        name = self.scope.names.spelled(tree.label) if tree.kind == "symbol" else ""
        return next(
            (
                variable
                for variable in self.variables
                if variable.text == name and variable.label not in self.elements
            ),
            None,
        )

    def _counts(self, variable: Node) -> bool:
        """Whether the variable takes whole values, though nothing says so."""
        written = variable._replace(label=variable.text)
        is_index = variable.text.rstrip("'") in (*INDEX_LETTERS, "t", "s", "r", "a", "tau") and is_subscript(
            written, self.body
        )
        return (
            self.operator.text in _COUNTING or is_index or variable.text in "ij" and not self.scope.is_strict
        )

    def _range(
        self, variables: Sequence[Node], low: Node, high: Node | None, is_listed: bool = False
    ) -> None:
        """Under a quantifier, `[n]` and `1, \\dots, n` take for granted that n is a whole number, as a run
        does.
        """
        kind = "run" * (is_listed and high is not None and self.operator.text in ("forall", "exists"))
        for variable in variables:
            self.elements[variable.label] = Node(
                "range", variable.position, (low,) if high is None else (low, high), kind
            )

    def read(self, parts: list[Node], upper: Node) -> None:
        waiting: list[Node] = []
        while parts:
            part = parts.pop(0)
            if part.kind == "symbol" and (variable := self._variable(part)):
                waiting.append(variable)
                continue
            if part.kind == "chain" and part.text == "le" and parts and self._joins(part, parts[0]):
                # 1 \le i, j \le n
                second = parts.pop(0)
                both = [
                    variable for side in (part.args[1], second.args[0]) if (variable := self._variable(side))
                ]
                self._range(both, self.scope.expression(part.args[0]), self.scope.expression(second.args[1]))
                continue
            subject = self._variable(part.args[0]) if part.kind == "chain" else None
            if (
                subject
                and part.text == "eq"
                and (upper.args or any(is_special(later, "ellipsis") for later in parts))
            ):
                self._from_equation([*waiting, subject], part.args[1], parts, upper)
                upper = upper.with_args()
            elif subject and part.text == "in":
                self._from_membership([*waiting, subject], part.args[1])
            elif not self._from_order(part):
                shared = Node(
                    "list",
                    part.position,
                    (*(() if not subject else [self._tree(each) for each in waiting]), part),
                )
                self.conditions += self.scope.statements(shared)
            waiting = []
        unlimited = [variable for variable in self.variables if variable.label not in self.elements]
        if upper.args and unlimited and not self.scope.is_strict:
            self._range(unlimited, number(1, upper.position), self._limit(upper))
        elif upper.args:
            raise self.scope.source.error(
                "give the index and both limits, as in _{k=1}^{n}", self.operator.position
            )

    def _tree(self, variable: Node) -> Node:
        return Node("name", variable.position, text=variable.text)

    def _joins(self, first: Node, second: Node) -> bool:
        both = (
            self._variable(first.args[1]),
            second.kind == "chain" and second.text == "le" and self._variable(second.args[0]),
        )
        return all(variable and self._counts(variable) for variable in both)

    def _limit(self, upper: Node) -> Node | None:
        if upper.kind != "list" or len(upper.args) != 1:
            raise self.scope.source.error("expected one upper limit", upper.position)
        is_plain_infinity = bare(upper.args[0]).text == "oo" and self.scope.notation != "latex"
        return (
            None
            if is_special(upper.args[0], "infinity") or is_plain_infinity
            else self.scope.expression(upper.args[0])
        )

    def _from_equation(self, variables: list[Node], start: Node, later: list[Node], upper: Node) -> None:
        if upper.args:
            return self._range(variables, self.scope.expression(start), self._limit(upper))
        end = next(place for place, part in enumerate(later) if is_special(part, "ellipsis")) + 2
        limits = sets.counted([start, *later[:end]], self.scope)
        if limits is None:
            raise self.scope.source.unsupported("an ellipsis without a plain pattern", start.position)
        del later[:end]
        self._range(variables, *limits, is_listed=True)

    def _from_membership(self, variables: list[Node], collection: Node) -> None:
        if limits := sets.limits_of(collection, self.scope):
            return self._range(variables, *limits, is_listed=True)
        for variable in variables:
            condition = sets.membership(variable, collection, self.scope)
            if (condition.kind, condition.text) == ("operation", "member"):
                self.elements[variable.label] = condition.args[1]
            elif is_special(collection, "N") and condition.kind == "all":
                self._range([variable], condition.args[1].args[1], None)
            else:
                self.elements[variable.label] = sets.such_that(variable, condition)

    def _from_order(self, chain: Node) -> bool:
        """`1 \\le i < j \\le n`, `k \\ge 1` or `j \\le M`, for whole variables."""
        relations = chain.text.split() if chain.kind == "chain" else []
        sides = chain.args
        if set(relations) <= {"ge", "gt"}:
            sides, relations = (
                sides[::-1],
                ["le" if relation == "ge" else "lt" for relation in reversed(relations)],
            )
        variables = [self._variable(side) for side in sides]
        running = [variable for variable in variables if variable]
        if (
            not relations
            or not set(relations) <= {"le", "lt"}
            or not running
            or not all(map(self._counts, running))
        ):
            return False
        if all(variables) or len(sides) > 2 and (variables[0] or variables[-1] or not all(variables[1:-1])):
            return False
        if (
            variables[0]
            and self.operator.text not in _COUNTING
            and self.scope.is_strict
            and variables[0].text not in INDEX_LETTERS
        ):
            return False
        one = number(1, chain.position)
        low = one if variables[0] else self.scope.expression(sides[0])
        high = (
            None if variables[-1] or is_special(sides[-1], "infinity") else self.scope.expression(sides[-1])
        )
        if variables[0]:
            self.scope.guess(variables[0].text, "reach", f"{variables[0].text} is read as counting from 1")
        if high and relations[-1] == "lt":
            high = Node("sub", high.position, (high, one))
        for place, variable in enumerate(variables):
            if variable:
                is_after = place > 0 and relations[place - 1] == "lt"
                self._range([variable], Node("add", low.position, (low, one)) if is_after else low, high)
                low = variable
        return True

    def domains(self) -> list[Domain]:
        """Each condition goes to the innermost variable that it mentions."""
        conditions, domains = self.conditions, []
        for variable in reversed(self.variables):
            is_outermost = variable is self.variables[0]
            own = [condition for condition in conditions if is_outermost or uses(condition, variable)]
            conditions = [condition for condition in conditions if condition not in own]
            elements = self.elements.get(variable.label)
            if elements is None and self._counts(variable):
                elements = self._unwritten(variable)
            domains.append(Domain(variable, elements, tuple(own)))
        return domains[::-1]

    def _unwritten(self, variable: Node) -> Node:
        """The range that other sums give the letter, or in `j \\ne i` the other letter.

        Failing that, the builder looks at the entries in the body.
        """
        ranges, scope = self.scope.usage.ranges, self.scope
        first = bare(self.operator.args[0].args[0])
        compared_with = bare(first.args[1]).label if (first.kind, first.text) == ("chain", "ne") else ""
        known = list((ranges.get(variable.text) or ranges.get(compared_with, {})).values())
        if len(known) != 1:
            return Node("range", variable.position)
        (index,) = bound_by(known[0])
        if any(scope.is_bound(node) and node.label != index.label for node in walk(known[0])):
            return Node("range", variable.position)
        scope.guess(
            variable.text, "reach", f"{variable.text} is given the range that {index.text} has elsewhere"
        )
        with scope.binding([index]) as indices:
            (domain,) = domains_of(known[0], indices, self.body, scope)
        return (
            _placed(domain.elements, variable.position)
            if domain.elements
            else Node("range", variable.position)
        )


def _placed(tree: Node, position: int) -> Node:
    """A tree from another formula has no position in this one."""
    return tree._replace(position=position, args=tuple(_placed(child, position) for child in tree.args))


def over(name: str, domains: Sequence[Domain], body: Node, scope: NameScope) -> Node:
    """The operator over each domain in turn."""
    operator = _OPERATORS[name]
    if operator in ("argmin", "argmax") and len(domains) > 1:
        raise scope.source.unsupported("a minimizer of several variables", body.position)
    for variable, elements, conditions in reversed(domains):
        position = variable.position
        if elements is None:
            if not conditions and not scope.is_strict:
                scope.lacks_laws("a range that is not written", position)
            written = conditions or [compared("eq", variable, variable)]
            elements = sets.such_that(variable, conjunction([_anywhere(variable, body), *written], position))
        elif conditions and operator in ("sum", "product"):
            chosen = operation("indicator", conjunction(conditions, position))
            one = number(1, position)
            if operator == "sum":
                body = Node("product", position, (chosen, body))
            else:
                body = Node(
                    "add",
                    position,
                    (one, Node("product", position, (chosen, Node("sub", position, (body, one))))),
                )
        elif conditions:
            inside = Node("within", position, (variable, elements))
            elements = sets.such_that(variable, conjunction([inside, *conditions], position))
        body = Node("over", position, (variable, elements, body), operator)
    return body


def _anywhere(variable: Node, body: Node) -> Node:
    """A vector without a written set ranges over its own space. The text lists what may tell its size."""
    partners = []
    for node in walk(body):
        for first, second in pairwise(node.args if node.kind in ("product", "inner", "add", "sub") else ()):
            if first.kind == "sym" and second.label == variable.label:
                partners.append(f"{first.text} 1" if node.kind == "product" else first.text)
            elif second.kind == "sym" and first.label == variable.label and node.kind != "product":
                partners.append(second.text)
    return Node("anywhere", variable.position, (variable,), ",".join(partners))


def for_all(domains: Sequence[Domain], statement: Node) -> Node:
    for variable, elements, conditions in reversed(domains):
        inside = (
            Node("within", variable.position, (variable, elements))
            if elements
            else _anywhere(variable, statement)
        )
        statement = Node(
            "implies", variable.position, (conjunction([inside, *conditions], variable.position), statement)
        )
        statement = Node("forall", variable.position, (variable, statement))
    return statement
