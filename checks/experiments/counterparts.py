"""For each quantity, the mpmath function that computes it, and the points at which to compare the two."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any, TypeAlias

from mpmath import mp

from specbound.numerics.bounds import covering, gap, leading, peeling
from specbound.numerics.bounds.network import KINDS, Layer, Matrix, NetworkNorms
from specbound.numerics.bounds.sharp import formulas as sharp
from specbound.theory.transformer.regimes.baselines import BOUNDS
from specbound.theory.transformer.regimes.summation import REGIMES

_FURTHER_VARIABLES = "r F e_1 e_2 e_w D b lambda E U C_QK C_V C_M L_phi"

# A family, such as C_QK, has a list with one value for each layer.
Point: TypeAlias = dict[str, Any]
Evaluator: TypeAlias = Callable[[Point], Any]


def _scale(random: Random, decades: int = 1) -> Fraction:
    return Fraction(random.randint(100, 999), 316) * Fraction(10) ** random.randint(-decades, decades)


def _index(random: Random) -> Fraction:
    return Fraction(random.randint(1, 1999), 1000)


def _matrix_points() -> Iterator[Point]:
    random, tiny = Random(41), Fraction(1, 10**500)
    boundaries: list[Point] = [
        {"p": 0},
        {"p": 2},
        {"p": Fraction(1, 10**30)},
        {"S": 0},
        {"C": 0},
        {"B": 0, "p": 0},
    ]
    boundaries += [{"d": 1, "m": 1, "K": 1}, {"epsilon": tiny}, {"epsilon": tiny, "p": 0}, {"C": 1 / tiny}]
    interior: list[Point] = [{}] * 10
    for change in interior + boundaries:
        point: Point = {name: _scale(random, 2) for name in ("S", "C", "B", "epsilon", "gamma", "alpha")}
        point |= {name: random.randint(1, 4096) for name in ("d", "m", "K", "L", "N")}
        yield point | {"p": _index(random)} | change


def _network_points(count: int = 7) -> Iterator[Point]:
    """Every matrix has its own p, S and C, except at the ends of the range of p."""
    random = Random(31)
    cases = [
        (2, None, 500),
        (1, 0, 50),
        (1, 2, 1),
        (3, None, 10**9),
        (2, 2, 777),
        (3, 0, 10**5),
        (8, None, 10**60),
    ]
    for L, p, n in cases[:count]:
        point: Point = {name: _scale(random, 0) for name in ("B", "L_phi", "C_w", "L_loss", "B_loss", "u")}
        point |= {"L": L, "n": n, "N": random.randint(1, 768), "T": random.randint(1, 512), "i_w": -3}
        point |= {"delta": Fraction(1, random.randint(2, 1000)), "Omega": (L - 1) * _scale(random)}
        for kind in KINDS:
            point[f"p_{kind}"] = [_index(random) if p is None else p for _ in range(L)]
            point |= {f"{name}_{kind}": [_scale(random) for _ in range(L)] for name in "SC"}
            point |= {f"{name}_{kind}": [random.randint(-20, 20) for _ in range(L)] for name in "ki"}
        yield point | {"p_max": max(max(point[f"p_{kind}"]) for kind in KINDS)}


def _named(point: Point, names: str) -> Point:
    return {name: point[name] for name in names.split()}


def _network(point: Point) -> NetworkNorms:
    columns = [map(Matrix, *(point[f"{name}_{kind}"] for name in "pSC")) for kind in KINDS]
    return NetworkNorms(list(map(Layer, *columns)), **_named(point, "N B L_phi C_w"))


def _gap(form: gap.Form, point: Point) -> Any:
    return gap.generalization_gap(_network(point), form, **_named(point, "T n delta L_loss B_loss Omega"))


def _rademacher(form: gap.Form, point: Point) -> Any:
    return gap.rademacher(_network(point), form, **_named(point, "T n"))


def _penalty(point: Point) -> Any:
    exponents = [each for kind in KINDS for name in "ki" for each in point[f"{name}_{kind}"]]
    return peeling.penalty(point["L"], point["N"], [*exponents, point["i_w"]])


def _measured_points() -> Iterator[Point]:
    """The radii of a class, as a trained network's own quantities."""
    for point in _network_points(2):
        own = {f"sigma_{kind}": point[f"C_{kind}"] for kind in KINDS}
        own |= {f"Sigma_{kind}": point[f"S_{kind}"] for kind in KINDS}
        yield point | own | {"sigma_w": point["C_w"]}


def _post_hoc_gap(point: Point) -> Any:
    L, eta = point["L"], peeling.norm_base(point["L"])
    rounded = point | {"i_w": peeling.norm_exponent(point["sigma_w"], L)}
    for kind in KINDS:
        i = rounded[f"i_{kind}"] = [peeling.norm_exponent(each, L) for each in point[f"sigma_{kind}"]]
        k = rounded[f"k_{kind}"] = [
            peeling.schatten_exponent({each: 1}, Fraction(1)) for each in point[f"Sigma_{kind}"]
        ]
        rounded[f"C_{kind}"] = [eta**each for each in i]
        rounded[f"S_{kind}"] = [Fraction(2) ** each for each in k]
    return _gap("sum", rounded | {"C_w": eta ** rounded["i_w"], "Omega": _penalty(rounded)})


def _form_points(form: str) -> Callable[[], Iterator[Point]]:
    return partial(_network_points, 3) if form == "integral" else _network_points


def _regime_points() -> Iterator[Point]:
    """rho on both sides of 1, at 1, and so near 1 that a closed geometric sum would lose its digits."""
    random = Random(5)
    for L, rho in ((1, 3), (7, Fraction(1, 3)), (12, 1), (12, 1 + Fraction(1, 10**30)), (40, Fraction(7, 2))):
        point: Point = {name: _scale(random, 0) for name in ("C_QK", "C_V", "C_M")}
        L_phi = rho / (point["C_M"] * point["C_V"] * (1 + 4 * point["C_QK"]))
        sizes = {"N": random.randint(64, 768), "r": random.randint(1, 64), "F": 1 + _scale(random)}
        yield point | sizes | {"L": L, "rho": rho, "L_phi": L_phi}


def _regime_value(name: str, bound: str, point: Point) -> Any:
    return leading.regime_value(name, bound, **_named(point, "L N C_QK C_V C_M L_phi r F"))


def _with_more(points: Callable[[], Iterator[Point]]) -> Callable[[], Iterator[Point]]:
    """The same points with the variables of the sharper and the norm-based bounds."""

    def extended() -> Iterator[Point]:
        random = Random(7)
        for point in points():
            more: Point = {name: _scale(random) for name in _FURTHER_VARIABLES.split()}
            more |= {name: random.randint(1, 512) for name in "Tn"}
            for kind in KINDS if "C_w" in point else ():
                layers = range(point["L"])
                more |= {
                    f"{name}_{kind}": [_scale(random) for _ in layers] for name in ("e", "tau", "A", "Z")
                }
                more[f"r_{kind}"] = [random.randint(0, point["N"]) for _ in layers]
            yield more | point

    return extended


def _per_matrix(point: Point, name: str) -> list[Any]:
    return [point[f"{name}_{kind}"][layer] for layer in range(point["L"]) for kind in KINDS]


def _radius(point: Point, *names: str) -> Any:
    errors = map(sum, zip(*(_per_matrix(point, name) for name in names), strict=True))
    return sharp.cover_radius(_network(point), errors, point["e_w"])


def _uniform_entropy(point: Point) -> Any:
    matrices = zip(*(_per_matrix(point, name) for name in "rCe"), strict=True)
    costs = (sharp.truncated_entropy(N=point["N"], r=r, C=C, e=e) for r, C, e in matrices)
    return mp.fsum(costs) + sharp.readout_entropy(point["N"], point["e_w"])


def _norm_based(norm: str, point: Point) -> Any:
    by_layer = list(zip(*(point[f"{norm}_{kind}"] for kind in KINDS), strict=True))
    return leading.norm_based_factor(_network(point), by_layer)


def _rho(softmax: int, point: Point) -> Any:
    layer = Layer(*(Matrix(0, 1, point[f"C_{kind}"]) for kind in KINDS))
    return NetworkNorms([layer, layer], 1, L_phi=point["L_phi"], softmax=softmax).alphas()[0]


def _by_name(formula: Callable[..., Any], names: str, positional: str = "") -> Evaluator:
    return lambda at: formula(*_named(at, positional).values(), **_named(at, names))


_LOSS = "C_w n delta L_loss B_loss"
_ONE_MATRIX: dict[str, Evaluator] = {
    "H-split": _by_name(sharp.split_entropy, "r F C B d m K e_1 e_2"),
    "H-direct": _by_name(sharp.spectrum_direct_entropy, "r F C B d m K epsilon"),
    "H-tail": _by_name(sharp.sharp_tail_entropy, "p S C B d m K epsilon"),
    "H-better": _by_name(sharp.better_entropy, "p S C B d m K epsilon"),
    "H-bilinear": _by_name(sharp.bilinear_entropy, "p S C N T n epsilon"),
    "best-share": _by_name(sharp.best_share, "", "D b lambda"),
    "rho-sharp": partial(_rho, 1),
}
_WHOLE_NETWORK: dict[str, Evaluator] = {
    "cover-radius": lambda at: _radius(at, "e"),
    "uniform-radius": lambda at: _radius(at, "e", "tau"),
    "uniform-entropy": _uniform_entropy,
    "rademacher-single-scale": _by_name(sharp.single_scale_rademacher, "C_w n", "u E"),
    "gap-single-scale": _by_name(sharp.single_scale_gap, _LOSS, "u E Omega"),
    "gap-uniform": _by_name(sharp.uniform_gap, _LOSS, "u U Omega"),
    "divergence-budget": _by_name(sharp.divergence_budget, "n delta", "U Omega"),
}

# The evaluator's counterpart of each quantity, and where to compare them.
COUNTERPARTS: dict[str, tuple[Evaluator, Callable[[], Iterator[Point]]]] = {
    "kappa": (lambda at: covering.kappa(at["p"]), _matrix_points),
    "G": (lambda at: covering.gaussian_radius(at["m"], at["K"]), _matrix_points),
    "H": (lambda at: covering.covering_entropy(**_named(at, "p S C B d m K epsilon")), _matrix_points),
    "leading-factor": (
        lambda at: leading.leading_term(gain=at["gamma"] * at["alpha"], **_named(at, "p S L N")),
        _matrix_points,
    ),
    "rho": (partial(_rho, 2), _with_more(_matrix_points)),
    "complexity-sum": (lambda at: mp.fsum(leading.leading_terms(_network(at))), _network_points),
    "complexity-rss": (lambda at: mp.norm(leading.leading_terms(_network(at))), _network_points),
    "complexity-edelman": (partial(_norm_based, "A"), _with_more(_network_points)),
    "complexity-trauger-tewari": (partial(_norm_based, "Z"), _with_more(_network_points)),
    "complexity": (lambda at: leading.leading_factor(_network(at)), _network_points),
    "network-entropy": (lambda at: gap.network_entropy(_network(at), **_named(at, "u T n")), _network_points),
    "post-hoc-penalty": (_penalty, _network_points),
    "post-hoc-gap-sum": (_post_hoc_gap, _measured_points),
    **{f"rademacher-{form}": (partial(_rademacher, form), _form_points(form)) for form in gap.FORMS},
    **{f"gap-{form}": (partial(_gap, form), _form_points(form)) for form in gap.FORMS},
    **{
        f"{name}-{bound}": (partial(_regime_value, name, bound), _regime_points)
        for name in REGIMES
        for bound in BOUNDS
    },
    **{name: (evaluator, _with_more(_matrix_points)) for name, evaluator in _ONE_MATRIX.items()},
    **{name: (evaluator, _with_more(_network_points)) for name, evaluator in _WHOLE_NETWORK.items()},
}


# The quantities that the evaluator has no function for, each with what tests it instead.
WITHOUT_COUNTERPART = {
    "radius-U": "it is a detail of the proof, which construction-radius tests",
    "radius-V": "it is a detail of the proof, which construction-radius tests",
    "Lambda": "it is compared as a part of H",
    "gap-from-complexity": "it is compared as the outer part of each form of the gap",
    "post-hoc-gap-integral": "it is gap-integral at the roundings of post-hoc-gap-sum",
    "post-hoc-gap-rss": "it is gap-rss at the roundings of post-hoc-gap-sum",
    "post-hoc-gap-any-index": "nothing evaluates it, as the grid's own bound is smaller",
}
