"""How a readable proof names the law behind a step."""

# The first entry that is part of a law's name gives its reason. An empty reason hides a routine step.
_REASONS = {
    "nonnegative": "",
    "indicator_le": "",
    "_integer": "",
    "cauchy_schwarz": "the Cauchy-Schwarz inequality",
    "holder": "Hölder's inequality",
    "jensen": "Jensen's inequality",
    "convex_sum": "Jensen's inequality",
    "concave_sum": "Jensen's inequality",
    "hoeffding": "Hoeffding's lemma",
    "triangle": "the triangle inequality",
    "_total": "the triangle inequality",
    "indicator_exists": "the union bound",
    "coordinates": "in coordinates",
    "columns": "column by column",
    "rank_": "a bound on the rank",
    "matmul": "submultiplicativity",
    "matvec": "the definition of the operator norm",
    "strongly_convex": "strong convexity",
    "smooth": "smoothness",
    "convex": "convexity",
    "concave": "concavity",
    "lipschitz": "the Lipschitz property",
    "minimum": "the gradient vanishes at a minimum",
    "supremum": "a value is at most the supremum",
    "infimum": "a value is at least the infimum",
    "covering_volume": "the volume bound",
    "covering": "the definition of a cover",
    "cardinality": "counting",
    "semidefinite": "a semidefinite form",
    "singular": "the order of the singular values",
    "schatten": "comparing singular values",
    "swap": "exchanging expectations",
    "diagonal": "the terms off the diagonal vanish",
    "term_le": "a term is at most its sum",
    "_le_": "comparing norms",
}


def reason_for(law: str) -> str:
    return next((reason for part, reason in _REASONS.items() if part in law), law.replace("_", " "))
