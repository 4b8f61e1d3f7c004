"""Proof outlines as data. They only guide the search: the kernel checks whatever comes of them.

A proof is a sequence of hints. Each adds a fact, and the automatic prover then closes the goal from
the facts. The variables and premises of a quantified goal are introduced first, under their own names.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from specbound.theory.logic.terms import Term, TermLike, as_term


class Have:
    """Prove a formula, which may be quantified, and keep it. `Use` refers to it by `name`."""

    def __init__(self, formula: Term, *proof: Hint, name: str = "") -> None:
        self.formula, self.proof, self.name = formula, proof, name


class Use:
    """Instantiate an axiom, a lemma, another step's claim or a named fact; its premises are proved here.

    A variable that is not given keeps its own name. A family is given as a `function`.
    """

    def __init__(self, fact: str | Term, /, **values: TermLike) -> None:
        self.fact = fact
        self.values = {name: as_term(value) for name, value in values.items()}


class Cases:
    """Prove the goal when an inequality holds, and when it fails. Ends its proof."""

    def __init__(self, condition: Term, then: Sequence[Hint] = (), otherwise: Sequence[Hint] = ()) -> None:
        self.condition, self.then, self.otherwise = condition, tuple(then), tuple(otherwise)


class Induct:
    """Prove `forall([k], [integer(k), a <= k], P)` from P at `a` and, given P at `k`, P at `k + 1`.

    It is the only hint of its proof. In `step`, the fact named "previous" is P at `k`.
    """

    def __init__(self, base: Sequence[Hint] = (), step: Sequence[Hint] = ()) -> None:
        self.base, self.step = tuple(base), tuple(step)


class Only:
    """From here on in this proof, show the automatic prover just these formulas, each proved first.

    Facts about the sign or range of one symbol stay visible. A small context keeps the search quick.
    """

    def __init__(self, *formulas: Term) -> None:
        self.formulas = formulas


class Generalize:
    """Prove the goal with these subterms treated as variables, so that the prover does not open them."""

    def __init__(self, *subterms: Term) -> None:
        self.subterms = subterms


Hint: TypeAlias = Have | Use | Cases | Induct | Only | Generalize
