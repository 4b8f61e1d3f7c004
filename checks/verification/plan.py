"""Which claims a proof outline names, and so which steps a selection needs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from specbound import InputError
from specbound.theory.logic.hints import Cases, Have, Hint, Induct, Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.syntax.names import look_up


def _walk(hints: Iterable[Hint]) -> Iterator[Hint]:
    for hint in hints:
        yield hint
        if isinstance(hint, Have):
            yield from _walk(hint.proof)
        elif isinstance(hint, Cases):
            yield from _walk(hint.then + hint.otherwise)
        elif isinstance(hint, Induct):
            yield from _walk(hint.base + hint.step)


def named_facts(claim: Claim) -> list[str]:
    """Every name that the outline uses: other claims, axioms and its own named facts."""
    uses = (hint.fact for hint in _walk(claim.proof) if isinstance(hint, Use))
    return list(dict.fromkeys(fact for fact in uses if isinstance(fact, str)))


def select(derivation: Sequence[Step], wanted: Sequence[str]) -> tuple[Step, ...]:
    """The wanted steps with all that they use, in order. No ids means every step."""
    ids = [step.id for step in derivation]
    for kind, names in (("step", ids), ("claim", [claim.name for s in derivation for claim in s.claims])):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        if repeated:
            raise InputError(f"the derivation has more than one {kind} named {repeated[0]!r}")
    for name in wanted:
        look_up(name, dict.fromkeys(ids), "step")

    chosen, needed = [], set[str]()
    for step in reversed(derivation):
        if not wanted or step.id in wanted or any(claim.name in needed for claim in step.claims):
            chosen.append(step)
            needed.update(name for claim in step.claims for name in named_facts(claim))
    return tuple(reversed(chosen))
