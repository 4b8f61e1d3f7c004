"""The ratio of the two sides of a claim, with every bound in its hypotheses made tight."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial, reduce
from typing import Any

import torch
from torch import Tensor

from specbound.checks.experiments.attacks.ascent import Unknowns, maximize
from specbound.checks.experiments.attacks.semantics import DEPTH, TENSORS, World
from specbound.numerics.terms.closures import compile_with
from specbound.theory.logic.statement import Claim, expand
from specbound.theory.logic.terms import Symbol, Term, as_term, substitute

# Added to the right side, so that round-off in a difference of nearly equal numbers is never a violation.
_ROUND_OFF = 1e-9
_STARTS = 96


class OutOfVocabulary(Exception):
    """The claim speaks of something that has no meaning on concrete networks."""


@lru_cache(maxsize=1024)
def _compiled(term: Term) -> tuple[list[Symbol], Any]:
    symbols = sorted(term.free)
    try:
        return symbols, compile_with(TENSORS, term, symbols)
    except TypeError as error:
        raise OutOfVocabulary(str(error)) from error


class _Point:
    """A world, with the numbers that the hypotheses have bounded so far."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._numbers: dict[tuple[Any, ...], Tensor] = {}

    def value(self, term: Term) -> Any:
        symbols, function = _compiled(term)
        return function(*map(self._meaning, symbols))

    def _given(self, symbol: Symbol) -> Any:
        name, indices = symbol
        return self._world.families.get(name) if indices else self._world.variable(name)

    def _meaning(self, symbol: Symbol) -> Any:
        if (given := self._given(symbol)) is not None:
            return given
        return partial(self._number, symbol[0]) if symbol[1] else self._number(symbol[0])

    def _number(self, *key: Any) -> Tensor:
        if key not in self._numbers:
            raise OutOfVocabulary(f"no hypothesis bounds {key[0]}")
        return self._numbers[key]

    def tighten(self, hypothesis: Term) -> bool:
        """Make `norm <= x` or `norm <= factor * x` true with the least number x; False for any other form."""
        if hypothesis.op != "le" or hypothesis.args[0].name not in self._world.families:
            return False
        norm, bound = hypothesis.args
        factor, unknown = bound.args if bound.op == "mul" else (None, bound)
        if unknown.op != "sym" or self._given(unknown.symbol) is not None:
            return False
        key = (unknown.name, *map(self.value, unknown.args))
        least = self.value(norm) if factor is None else self.value(norm) / self.value(factor)
        self._numbers[key] = torch.maximum(least, self._numbers[key]) if key in self._numbers else least
        return True

    def holds(self, formula: Term) -> Any:
        values = [self.value(side) for side in formula.args]
        match formula.op:
            case "integer":
                return values[0] % 1 == 0
            case "eq":
                return values[0] == values[1]
            case "le" | "ge" | "lt" | "gt":
                small, large = values if formula.op[0] == "l" else values[::-1]
                return small < large if formula.op[1] == "t" else small <= large + 1e-14 * abs(large)
        raise OutOfVocabulary(f"a hypothesis of the kind {formula.op}")


def _instances(formula: Term, point: _Point) -> Iterator[Term]:
    """A hypothesis about every layer, written out for each one."""
    if formula.op == "forall":
        for index in range(DEPTH + 1):
            yield from _instances(substitute(formula.args[0], {formula.symbol: as_term(index)}), point)
    elif formula.op != "implies":
        yield formula
    elif point.holds(formula.args[0]):
        yield from _instances(formula.args[1], point)


class _Target:
    """A claim that is ready to be evaluated in many worlds."""

    def __init__(self, claim: Claim) -> None:
        conclusion = expand(claim.conclusion, claim.definitions)
        if conclusion.op != "le":
            raise OutOfVocabulary("the conclusion is not an upper bound")
        self.name = claim.name
        self.left, self._right = conclusion.args
        self.unit_rows = any(
            fact.op == "le" and fact.args[0].name == "radius" and fact.args[1].op == "num"
            for fact in claim.hypotheses
        )
        world = World(Unknowns(1, 0), self.unit_rows)
        hypotheses = (expand(each, claim.definitions) for each in claim.hypotheses)
        self._facts = [fact for each in hypotheses for fact in _instances(each, _Point(world))]
        self.log_ratio(world)  # Raises here, before a claim can spoil the ascent that it shares.

    def log_ratio(self, world: World) -> Tensor:
        """NaN where a hypothesis fails. The logarithm makes a poor start climb as fast as a good one."""
        point = _Point(world)
        unchecked = [fact for fact in self._facts if not point.tighten(fact)]
        ratio = torch.as_tensor(point.value(self.left) / (point.value(self._right) + _ROUND_OFF))
        # A negative right side is a violation of any size.
        logarithm = torch.where(ratio < 0, torch.inf, ratio.clamp(min=1e-30).log())
        with torch.no_grad():
            allowed = reduce(operator.and_, map(point.holds, unchecked), torch.tensor(True))
        return torch.where(allowed, logarithm, torch.nan)


def largest_ratios(claims: Iterable[Claim], seed: int, rounds: int) -> dict[str, float]:
    """By name, the largest left side / right side found where a claim's hypotheses hold.

    A claim is left out if it cannot be evaluated, or if its hypotheses never held.
    """
    # Claims with one left side share an ascent, since an operation costs the same for few starts or many.
    groups: dict[tuple[Term, bool], list[_Target]] = defaultdict(list)
    for claim in claims:
        with suppress(OutOfVocabulary):
            target = _Target(claim)
            groups[target.left, target.unit_rows].append(target)
    return {name: ratio for group in groups.values() for name, ratio in _ascend(group, seed, rounds)}


def _ascend(targets: list[_Target], seed: int, rounds: int) -> Iterator[tuple[str, float]]:
    unknowns = Unknowns(len(targets) * _STARTS, seed)

    def objective() -> Tensor:
        world = World(unknowns, targets[0].unit_rows)
        return torch.cat([each.log_ratio(world).split(_STARTS)[i] for i, each in enumerate(targets)])

    bests = maximize(objective, unknowns, rounds).view(len(targets), _STARTS).amax(1)
    for target, best in zip(targets, bests, strict=True):
        if best > -torch.inf:
            yield target.name, float(best.exp())
