"""How operators on vectors, matrices, sets and random values are typeset.

`as_written` rewrites a term into one that has only the shapes of print: a matrix product becomes a product,
and the outcome of a random value disappears. The result is for typesetting alone, and need not be well
sorted.
"""

from functools import lru_cache, reduce

from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import Term, as_term, node, var
from specbound.theory.syntax.printing import (
    PROPERTIES,
    is_matrix,
    is_outcome,
    is_usual_law,
    named_function,
    written_indices,
)

# The first argument stands between the delimiters. Before and after them are templates of the others.
ENCLOSED = {
    **{
        name: ("", r"\lVert", r"\rVert", f"_{{{subscript}}}")
        for name, subscript in {
            "norm_2": "2", "norm_F": "F", "norm_1": "1",
            "norm_inf": r"\infty", "norm_p": "#2", "norm_1_1": "1,1",
            "spectral_norm": r"\mathrm{op}", "norm_2_1": "2,1", "norm_2_inf": r"2 \to \infty",
        }.items()
    },
    "schatten_norm": ("", r"\lVert", r"\rVert", "_{S_{#2}}"),
    "inner_product": ("", r"\langle", r"\rangle", ""),
    "cardinality": ("", r"\lvert", r"\rvert", ""),
    "grouped": ("", "(", ")", ""),
    "set": ("", r"\{", r"\}", ""),
    "indicator": (r"\mathbf{1}", r"\{", r"\}", ""),
    "trace": (r"\operatorname{tr}", "(", ")", ""),
    "rank": (r"\operatorname{rank}", "(", ")", ""),
    "singular_value": (r"\sigma_{#2}", "(", ")", ""),
    "cover": (r"\mathcal{N}", "(", ")", ""),
    "gradient_at": (r"\nabla #2", "(", ")", ""),
    **{
        f"{name}{kind}": (sign + subscript, *delimiters, "")
        for name, sign, delimiters in (
            ("expectation", r"\mathbb{E}", "[]"),
            ("probability", r"\mathbb{P}", "()"),
            ("variance", r"\operatorname{Var}", "()"),
            ("covariance", r"\operatorname{Cov}", "()"),
        )
        for kind, subscript in (("_whole", ""), ("_drawn", r"_{#2 \sim #3}"))
    },
}  # fmt: skip
ATOMS = {
    "zero_vector": "0",
    "zero_matrix": "0",
    "identity": "I_{#1}",
    "binomial": r"\binom{#1}{#2}",
    "range": r"\{#1, \dots, #2\}",
}
POWERS = {
    "transposed": r"#1^{\top}",
    "factorial_of": "#1!",
    "entry_of": "#1_{#2}",
    "vector_from": r"#1_{#2 = 1}^{#3}",
}
# These reach to the right, as a sum does.
OPEN = {
    "supremum_over": r"\sup_{#1} #2",
    "infimum_over": r"\inf_{#1} #2",
    "set_sum_over": r"\sum_{#1} #2",
    "series_from": r"\sum_{#1 = #2}^{\infty} #3",
}
PHRASES = {
    "pair": "#1, #2",
    "column_index": r"\cdot, #1",
    "condition": "#1 : #2",
    "member": r"#1 \in #2",
    "in_space": r"#1 \in \mathbb{R}^{#2}",
    "has_shape": r"#1 \in \mathbb{R}^{#2 \times #3}",
    "semidefinite": r"#1 \succeq 0",
    "conjunction": r"#1 \ \text{and}\  #2",
    "disjunction": r"#1 \ \text{or}\  #2",
    "negation": r"\text{not}\  #1",
    "exists_over": r"\exists\, #1 : #2",
    "has_supremum_over": r"\sup_{#1} #2 \ \text{is finite}",
    "has_infimum_over": r"\inf_{#1} #2 \ \text{is finite}",
    "summable": r"#1 \ \text{is summable from}\  #2",
    "nonempty": r"#1 \ne \emptyset",
    "finite": r"#1 \ \text{is finite}",
    "coverable": r"#1 \ \text{has, in the distance}\  #2 \text{, a finite cover of radius}\  #3",
    "independent_pair": r"#1 \ \text{and}\  #2 \ \text{are independent}",
    "independent": r"#2 \ \text{and}\  #3 \ \text{are independent under}\  #1",
    "independent_members": r"#1 \text{, for}\  #2 \text{, are independent}",
    "independent_family": r"#2 \text{, from}\  #3 \ \text{to}\  #4 \text{, are independent under}\  #1",
    **{name: rf"#1 \ \text{{is {name}}}" for name in ("convex", "concave", "differentiable")},
    "strongly_convex": r"#1 \ \text{is}\  #2 \text{-strongly convex}",
    "smooth": r"#1 \ \text{is}\  #2 \text{-smooth}",
    "lipschitz": r"#1 \ \text{is}\  #2 \text{-Lipschitz}",
}
_RENAMED = {"plus": "add", "minus": "sub", "total": "sum"}
_LOGIC = {"and": "conjunction", "or": "disjunction", "not": "negation"}
_MEANS = ("expectation", "probability", "variance", "covariance")


@lru_cache(maxsize=1 << 12)
def as_written(term: Term) -> Term:
    op = term.op
    if op == "sym":
        return Term("sym", tuple(map(as_written, written_indices(term))), term.name)
    if op == "forall" and is_outcome(term):
        return as_written(term.args[0])
    if (
        op in PROPERTIES
        and term.args[0].op == "lambda"
        and (head := named_function(term.args[0])) is not None
    ):
        term = term.with_args([head, *term.args[1:]])
    if op in _MEANS or op.startswith("independent"):
        return _of_random_values(term)
    args = [as_written(part) for part in term.args]
    if op == "norm":
        return node("norm_F" if is_matrix(term.args[0]) else "norm_2", *args)
    if op in ("supremum", "infimum", "set_sum", "exists", "has_supremum", "has_infimum"):
        return node(
            f"{op}_over",
            _range_of(var(args[1].name), args[0]),
            _grouped(args[1].args[0], "add", "sub", "neg"),
        )
    if op in _LOGIC:
        return node(
            _LOGIC[op],
            *(
                _grouped(part, "implies", "forall", "exists_over", *set(_LOGIC.values()) - {_LOGIC[op]})
                for part in args
            ),
        )
    rewritten = _of_arrays(op, args) if not is_scalar(term) or op in ("factorial", "series") else None
    return Term(_RENAMED.get(op, op), tuple(args), term.name, term.value) if rewritten is None else rewritten


def _of_arrays(op: str, args: list[Term]) -> Term | None:
    if op == "scale" and args[0] is as_term(-1):
        return -args[1]
    if op in ("scale", "matmul", "matvec", "outer"):
        return _times(args[0], node("transposed", _atom(args[1])) if op == "outer" else args[1])
    if op in ("transpose", "factorial"):
        return node("transposed" if op == "transpose" else "factorial_of", _atom(args[0]))
    if op == "inner":
        return node("inner_product", node("pair", *args))
    if op == "entry" and args[0].op == "entry_of" and args[0].args[1].op == "column_index":
        return node("entry_of", args[0].args[0], node("pair", args[1], args[0].args[1].args[0]))
    if op in ("entry", "column"):
        is_letter = args[0].op == "sym" and not args[0].args and "_" not in args[0].name
        whole = args[0] if is_letter else node("grouped", args[0])
        return node("entry_of", whole, args[1] if op == "entry" else node("column_index", args[1]))
    if op == "schatten":
        return node("schatten_norm", *args) ** args[1]
    if op == "gradient":
        return node("gradient_at", args[1], args[0])
    if op == "covering_number":
        return node("cover", reduce(lambda first, second: node("pair", first, second), args))
    if op == "such_that":
        return node("set", node("condition", var(args[0].name), args[0].args[0]))
    if op == "vector_of":
        return node("vector_from", node("grouped", args[0].args[0]), var(args[0].name), args[1])
    if op == "series":
        return node("series_from", var(args[0].name), args[1], _grouped(args[0].args[0], "add", "sub", "neg"))
    return None


def _of_random_values(term: Term) -> Term:
    law, *others = term.args
    if term.op == "independent_family":
        member, low, high = others
        if is_usual_law(law) and is_outcome(member.args[0]):
            indices = _range_of(var(member.name), node("range", as_written(low), as_written(high)))
            return node("independent_members", as_written(member.args[0].args[0]), indices)
    elif term.op not in (*_MEANS, "independent"):
        return term
    elif is_usual_law(law) and all(map(is_outcome, others)):
        bodies = [as_written(binder.args[0]) for binder in others]
        if term.op == "independent":
            return node("independent_pair", *bodies)
        return node(f"{term.op}_whole", bodies[0] if len(bodies) == 1 else node("pair", *bodies))
    elif term.op != "independent":
        is_shared = len({binder.name for binder in others}) == 1
        bodies = [as_written(binder.args[0] if is_shared else binder) for binder in others]
        inside = bodies[0] if len(bodies) == 1 else node("pair", *bodies)
        return node(f"{term.op}_drawn", inside, var(others[0].name), as_written(law))
    return term.with_args(map(as_written, term.args))


def _range_of(variable: Term, elements: Term) -> Term:
    if elements.op == "range":
        return node("chain", elements.args[0] <= variable, variable <= elements.args[1])
    if elements.op == "set" and elements.args[0].args[0] is variable:
        condition = elements.args[0].args[1]
        return variable if condition is node("eq", variable, variable) else elements.args[0]
    return node("member", variable, elements)


def _times(first: Term, second: Term) -> Term:
    """A product of matrices needs no brackets."""
    return _times(first, second.args[0]) * second.args[1] if second.op == "mul" else first * second


def _grouped(term: Term, *operators: str) -> Term:
    return node("grouped", term) if term.op in operators else term


def _atom(term: Term) -> Term:
    is_plain = term.op == "sym" and not any(
        mark in term.name for mark in ("'", "_star", "_up", "_plus", "_minus")
    )
    return (
        term
        if is_plain or term.op == "num" and term.value.denominator == 1 and term.value >= 0
        else node("grouped", term)
    )
