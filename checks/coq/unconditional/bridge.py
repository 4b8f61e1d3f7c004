"""What the proofs need of a group: its definitions, each hypothesis by name, and certificates applied to it.

Statements.v has its own copy of every definition, so that it can be read alone. The modules written here
repeat its formulas over the library's definitions, and Coq checks at the end that the two copies agree.
"""

from collections.abc import Iterator, Mapping, Sequence

from specbound.checks.coq.entries import Proved
from specbound.checks.coq.unconditional.groups import Group
from specbound.checks.coq.unconditional.kinds import CONSTRUCTORS, for_any_kind, indexed_by_kind
from specbound.checks.coq.unconditional.notation import (
    SETTING,
    THE_SETTING,
    CoqSymbol,
    of_one_layer,
    referring,
    sentence,
    spelled,
    split_by_layer,
    valid_setting,
)
from specbound.theory.logic.statement import Claim
from specbound.theory.logic.terms import Symbol, Term, generic, var

SUFFIX = "Formulas"


def _symbols_in(term: Term) -> list[str]:
    return (
        [term.symbol[0]] if term.op == "sym" else [name for part in term.args for name in _symbols_in(part)]
    )


def hypothesis_name(hypothesis: Term) -> str:
    """Such as `C_j_gt_0` for `C_j[j, l] > 0`, and `L_integer`."""
    fact = of_one_layer(hypothesis)
    sides = ["_".join(_symbols_in(side)) or str(side.value) for side in fact.args]
    return "_".join([sides[0], fact.op, *sides[1:]])


def _conjunct(proof: str, position: int, count: int) -> str:
    rest = f"{'proj2 (' * position}{proof}{')' * position}"
    return rest if position == count - 1 else f"proj1 ({rest})"


def _named_hypotheses(
    binders: str, hypotheses: Sequence[Term], leading: int, references: Mapping[Symbol, CoqSymbol]
) -> Iterator[str]:
    """A lemma for each conjunct of the condition `holds`, which `binders` introduces."""
    plain, layered = split_by_layer(hypotheses)
    count = leading + len(plain) + bool(layered)
    in_a_layer = f"{_conjunct('holds', count - 1, count)} j l layer"
    for fact in hypotheses:
        if fact in plain:
            further, proof = "", _conjunct("holds", leading + plain.index(fact), count)
        else:
            further = " j l (layer : is_layer s l)"
            proof = _conjunct(in_a_layer, layered.index(fact), len(layered))
        name, statement = hypothesis_name(fact), spelled(referring(of_one_layer(fact), references))
        yield sentence(f"Lemma {name} {binders}{further} : {statement}.")
        yield sentence(f"Proof. exact ({proof}). Qed.")
        yield f"#[global] Hint Resolve {name} : admissible."


def setting_module(valid: Sequence[Term]) -> str:
    references = {symbol: CoqSymbol(symbol[0], (THE_SETTING,)) for symbol in SETTING}
    rows = [
        "(** The hypotheses on the setting. Generated from specbound's terms. *)\n",
        "From Specbound Require Export Model.\n",
        valid_setting(valid),
        *_named_hypotheses("{s} (holds : valid s)", valid, 0, references),
    ]
    return "\n".join(rows) + "\n"


def _binders(group: Group, condition: str) -> str:
    arguments = "s c" if group.valid else "c"
    return f"{{{arguments}}} (holds : {condition} {arguments})"


def _known_premise(group: Group, premise: Term) -> str | None:
    """A proof of the premise from `admissible`, if it is one of those hypotheses."""
    if premise in group.valid:
        return f"({hypothesis_name(premise)} (proj1 holds))"
    indexed = indexed_by_kind(premise)
    general = for_any_kind(indexed)
    if general not in group.conditions["admissible"]:
        return None
    if general is indexed:
        return f"({hypothesis_name(general)} holds)"
    (kind,) = (spelled(each) for each in CONSTRUCTORS.values() if each.symbol in indexed.free)
    layer = "(conj whole (conj first last))"
    return f"(fun l whole first last => {hypothesis_name(general)} holds {kind} l {layer})"


def _certificate(group: Group, claim: Claim, proved: Proved) -> Iterator[str]:
    """The exported theorem at the group's formulas. Its definitions hold by computation."""
    references = group.references(SUFFIX, inside=False)

    def in_the_group(term: Term) -> Term:
        return referring(indexed_by_kind(term), references)

    values = {symbol: in_the_group(generic(*symbol)) for symbol in proved.symbols}
    unknown = [symbol for symbol, value in values.items() if value is generic(*symbol)]
    binders = [f"({spelled(var(name))} : {'R -> ' * indices}R)" for name, indices in unknown]
    arguments = [spelled(value, 0) for value in values.values()]
    defining = {each.formula: each.symbol for each in claim.definitions if each.symbol.symbol not in unknown}
    for number, premise in enumerate(proved.proof.problem.assume):
        if premise in defining:
            arguments.append(f"({'fun _ => ' * len(defining[premise].args)}eq_refl)")
        elif known := _known_premise(group, premise):
            arguments.append(known)
        else:
            arguments.append(f"fact{number}")
            binders.append(f"(fact{number} : {spelled(in_the_group(premise))})")
    theorem = " ".join([f"Theorems.{proved.identifier}", *arguments])
    proof = _conjunct(theorem, 0, len(proved.claims) + len(proved.obligations))
    statement = spelled(in_the_group(proved.claims[0]))
    head = " ".join([proved.identifier, _binders(group, "admissible"), *binders])
    yield sentence(f"Lemma {head} : {statement}.")
    yield sentence(f"Proof. exact ({proof}). Qed.") + "\n"


def group_module(group: Group, certificates: Sequence[tuple[Claim, Proved]]) -> str:
    below = f"{group.base.name}{SUFFIX} " if group.base else ""
    names = ["parameters", "Build_parameters", *(name for name, _ in group.parameters)]
    rows = [
        f"(** The formulas of Statements.{group.name}, generated again for the proofs. *)\n",
        f"From Specbound Require {below}Statements Theorems.",
        f"From Specbound Require Export Setting{SUFFIX}.\n",
        *(f"Notation {name} := Statements.{group.name}.{name}." for name in names),
        "",
        *group.section(SUFFIX),
        "\n(** * The hypotheses by name *)\n",
    ]
    references = group.references(SUFFIX, inside=False)
    for label, hypotheses in group.conditions.items():
        rows += _named_hypotheses(_binders(group, label), hypotheses, len(group.leading(label)), references)
    rows.append("\n(** * Certificates of the kernel, applied to these formulas *)\n")
    for claim, proved in certificates:
        rows += _certificate(group, claim, proved)
    return "\n".join(rows) + "\n"
