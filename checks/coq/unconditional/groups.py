"""Quantities that share their parameters, as one Coq module of definitions and hypotheses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from specbound.checks.coq.unconditional.kinds import (
    ANY_KIND,
    OF_THE_LANGUAGE,
    merged_definitions,
    merged_hypotheses,
)
from specbound.checks.coq.unconditional.notation import (
    SETTING,
    THE_CLASS,
    THE_PARAMETERS,
    THE_SETTING,
    CoqSymbol,
    conjunction,
    referring,
    sentence,
    spelled,
)
from specbound.theory.logic.statement import Definition, Quantity
from specbound.theory.logic.terms import Family, Symbol, Term, var


@dataclass(frozen=True)
class _Abbreviation:
    """`uses` tells, for each symbol in the value that is itself an abbreviation, which one is meant."""

    definition: Definition
    uses: frozenset[tuple[Symbol, "_Abbreviation"]]


class Group:
    """Quantities that share their parameters, as one Coq module.

    `values` names the quantities. `conditions` names lists of hypotheses; each leaves out those of the lists
    before it, and those in `valid`, which holds of the setting. A group with a `base` defines some of the
    base's parameters. Its record `class` holds them all, and it uses the base's formulas at that record.
    """

    def __init__(
        self,
        name: str,
        values: Mapping[str, Quantity],
        conditions: Mapping[str, Sequence[Term]],
        valid: Sequence[Term] = (),
        base: "Group | None" = None,
    ) -> None:
        self.name, self.valid, self.base = name, tuple(valid), base
        self._setting = SETTING if valid else frozenset[Symbol]()
        self._labels: dict[_Abbreviation, str] = {}
        self._values = {label: self._add(label, quantity) for label, quantity in values.items()}
        self.conditions: dict[str, list[Term]] = {}
        earlier = set(valid)
        for label, hypotheses in conditions.items():
            self.conditions[label] = [fact for fact in merged_hypotheses(hypotheses) if fact not in earlier]
            earlier.update(self.conditions[label])
        free = set[Symbol]().union(*[fact.free for fact in earlier], *map(_free, self._labels))
        defined = {each.definition.symbol.symbol for each in self._labels}
        self.parameters = sorted(free - defined - self._setting - OF_THE_LANGUAGE)

    def _add(self, label: str, quantity: Quantity) -> _Abbreviation:
        """Record the quantity's abbreviations, and last its value."""
        meant: dict[Symbol, _Abbreviation] = {}
        for definition in merged_definitions(
            [*quantity.definitions, Definition(quantity.symbol, quantity.value)]
        ):
            used = definition.value.free - {index.symbol for index in definition.symbol.args}
            uses = frozenset((symbol, meant[symbol]) for symbol in used & meant.keys())
            abbreviation = _Abbreviation(definition, uses)
            self._labels.setdefault(abbreviation, label)
            if self.base is None or definition.symbol.symbol not in self.base.parameters:
                meant[definition.symbol.symbol] = abbreviation
        return abbreviation

    def _is_inherited(self, abbreviation: _Abbreviation) -> bool:
        return self.base is not None and abbreviation in self.base._labels

    def _own_name(self, abbreviation: _Abbreviation) -> str:
        """A symbol that means different things in different quantities takes a suffix, as `I_sum` does."""
        label, symbol = self._labels[abbreviation], abbreviation.definition.symbol
        if self._values[label] == abbreviation:
            return label
        own = [each for each in self._labels if not self._is_inherited(each)]
        if sum(each.definition.symbol is symbol for each in own) > 1:
            return f"{symbol.symbol[0]}_{label.rpartition('_')[2]}"
        return symbol.symbol[0]

    def _arguments(self, abbreviation: _Abbreviation) -> tuple[Term, ...]:
        """Which of `s` and `c` the definition takes, once Coq has closed the section."""
        if self._is_inherited(abbreviation):
            assert self.base is not None
            taken = self.base._arguments(abbreviation)
            return (THE_SETTING, THE_PARAMETERS) if THE_PARAMETERS in taken else taken
        free, meanings = _free(abbreviation), self._meanings(abbreviation)
        below = {each for symbol in free & meanings.keys() for each in self._arguments(meanings[symbol])}
        below.update([THE_SETTING] * bool(free & self._setting))
        below.update([THE_PARAMETERS] * bool(free.intersection(self.parameters)))
        return tuple(each for each in (THE_SETTING, THE_PARAMETERS) if each in below)

    def _meanings(self, user: _Abbreviation | None = None) -> dict[Symbol, _Abbreviation]:
        """What each defined symbol means to the user, and otherwise its first meaning in the group."""
        first = {each.definition.symbol.symbol: each for each in reversed(self._labels)}
        return first | (dict(user.uses) if user else {})

    def _reference(self, abbreviation: _Abbreviation, suffix: str, inside: bool) -> CoqSymbol:
        if self.base is None or not self._is_inherited(abbreviation):
            return CoqSymbol(self._own_name(abbreviation), () if inside else self._arguments(abbreviation))
        the_class = THE_CLASS if inside else Family("class")[THE_SETTING, THE_PARAMETERS]
        there = self.base._reference(abbreviation, suffix, inside=False)
        arguments = tuple(the_class if each is THE_PARAMETERS else each for each in there.arguments)
        return CoqSymbol(f"{self.base.name}{suffix}.{there.name}", arguments)

    def references(
        self, suffix: str, inside: bool, user: _Abbreviation | None = None
    ) -> dict[Symbol, CoqSymbol]:
        """How to write each symbol, inside the group's section or after it. `suffix` ends a module's name."""
        found = {symbol: CoqSymbol(symbol[0], (THE_SETTING,)) for symbol in self._setting}
        found |= {symbol: CoqSymbol(symbol[0], (THE_PARAMETERS,)) for symbol in self.parameters}
        meanings = self._meanings(user)
        return found | {symbol: self._reference(each, suffix, inside) for symbol, each in meanings.items()}

    def record(self) -> str:
        fields = "; ".join(
            f"{name} : {'per_matrix' if indices else 'R'}" for name, indices in self.parameters
        )
        return sentence(f"Record parameters := {{ {fields} }}.")

    def section(self, suffix: str) -> list[str]:
        variables = "(s : setting) (c : parameters)" if self.valid else "(c : parameters)"
        sentences = [*self._definitions(suffix), *self._conditions(suffix)]
        return [f"Section Formulas. Variables {variables}.", *map(sentence, sentences), "End Formulas."]

    def _definitions(self, suffix: str) -> Iterator[str]:
        awaited = set(self.base.parameters) - set(self.parameters) if self.base else set()
        for abbreviation, label in self._labels.items():
            symbol, value = abbreviation.definition.symbol, abbreviation.definition.value
            if not self._is_inherited(abbreviation):
                references = self.references(suffix, inside=True, user=abbreviation)
                for index in symbol.args:
                    references.pop(index.symbol, None)
                head = spelled(var(self._own_name(abbreviation)))
                indices = "".join(f" {_binder(index, value)}" for index in symbol.args)
                yield f"Definition {head}{indices} := {spelled(referring(value, references))}."
            elif self._values[label] == abbreviation:
                there = self._reference(abbreviation, suffix, inside=True).as_value_of(symbol.symbol)
                yield f"Definition {label} := {spelled(there)}."
            if awaited == {symbol.symbol}:
                yield self._class(suffix)
            awaited.discard(symbol.symbol)

    def _class(self, suffix: str) -> str:
        assert self.base is not None
        values = [f"({name} c)" if (name, n) in self.parameters else name for name, n in self.base.parameters]
        return f"Definition class := {self.base.name}{suffix}.Build_parameters {' '.join(values)}."

    def _conditions(self, suffix: str) -> Iterator[str]:
        for label, hypotheses in self.conditions.items():
            conjuncts = self.leading(label) + conjunction(hypotheses, self.references(suffix, inside=True))
            yield f"Definition {label} := " + " /\\ ".join(conjuncts) + "."

    def leading(self, condition: str) -> list[str]:
        """What a condition holds before its own hypotheses."""
        return ["valid s"] if self.valid and condition == "admissible" else []


def _binder(index: Term, value: Term) -> str:
    """Coq infers the type of an index that the value uses."""
    if index.symbol in value.free:
        return spelled(index)
    return f"({spelled(index)} : {'kind' if index is ANY_KIND else 'R'})"


def _free(abbreviation: _Abbreviation) -> frozenset[Symbol]:
    definition = abbreviation.definition
    return definition.value.free - {index.symbol for index in definition.symbol.args}
