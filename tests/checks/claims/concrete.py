"""Terms evaluated on random concrete objects in numpy. Shares nothing with the prover or the refuter.

Vectors are padded to `WIDTH`. An abstract sort has eight members, read as three bits, so that a law can be
a product and a random value can look at some of the bits. A quantifier over an infinite sort is sampled.
"""

import itertools
import math
from collections import defaultdict

import numpy as np

WIDTH = 4
TOLERANCE = 1e-7
POINTS = range(8)
NUMBERS = [0, 0, 1, 1, 1, 2, 2, 3, -1, -2, 0.5, 0.5, 0.25, 1.5, -0.5, 4]
INFINITE = ("real", "vector", "matrix")


class NoValue(Exception):
    """The term is undefined here, or beyond this evaluator."""


def require(condition):
    if not condition:
        raise NoValue


def is_whole(x):
    return abs(x - round(x)) < 1e-9


def whole(x, least=-50, most=50):
    require(is_whole(x) and least <= round(x) <= most)
    return round(x)


def size(x):
    return float(np.linalg.norm(x))


def slack(a, b):
    return TOLERANCE * (1 + abs(a) + abs(b))


def at_most(a, b):
    return a <= b + slack(a, b)


def same(a, b):
    if isinstance(a, list):
        return all(any(same(x, y) for y in right) for left, right in ((a, b), (b, a)) for x in left)
    if isinstance(a, np.ndarray):
        return size(a - b) <= slack(size(a), size(b))
    require(not isinstance(a, Law) and not callable(a) and not callable(b))
    return abs(a - b) <= slack(a, b)


def key(x):
    if isinstance(x, list | tuple):
        return tuple(map(key, x))
    return (np.round(x, 7) + 0.0).tobytes() if isinstance(x, np.ndarray) else round(x, 7)


class Law(tuple):
    """Pairs of an outcome and its probability."""


class Curve:
    """An affine function plus a quadratic form, a multiple of the norm, a sine, or nothing."""

    def __init__(self, world, sort):
        random = world.random
        self.kind = random.choice(["bowl", "bowl", "kink", "wave", "flat"])
        self.factor, self.height = random.choice([1, 1, 2, 0.5, -1]), world.draw("real")
        self.slope = np.atleast_1d(world.draw(sort)) * (self.kind != "wave") * random.choice([0, 1])
        stretch = np.atleast_2d(world.draw("matrix" if sort == "vector" else sort))
        self.hessian = self.factor * (stretch.T @ stretch / 2 + random.choice([0, 1]) * np.eye(len(stretch)))
        spectrum, reach = np.linalg.eigvalsh(self.hessian), abs(self.factor)
        self.curvature = {
            "bowl": (spectrum[0], spectrum[-1]),
            "kink": (0, math.inf) if self.factor > 0 else (-math.inf, 0),
            "wave": (-reach, reach),
            "flat": (0, 0),
        }[self.kind]
        steepest = {"bowl": math.inf if self.hessian.any() else 0, "flat": 0}.get(self.kind, reach)
        self.steepness = steepest + size(self.slope)

    def __call__(self, x):
        x = np.atleast_1d(x)
        shape = {"kink": size(x), "wave": math.sin(x[0]), "flat": 0}.get(self.kind)
        bent = x @ self.hessian @ x / 2 if shape is None else self.factor * shape
        return float(bent + self.slope @ x + self.height)

    def gradient(self, x):
        require(self.kind != "kink")
        found = self.slope + (self.hessian @ np.atleast_1d(x) if self.kind == "bowl" else 0.0)
        found[0] += self.factor * math.cos(np.atleast_1d(x)[0]) * (self.kind == "wave")
        return found if np.ndim(x) else float(found[0])


class Layer:
    """x -> Wx + b, or the absolute values of that."""

    def __init__(self, world, sort):
        self.weights = world.draw("matrix") if sort == "vector" else world.draw("vector")[:, None]
        self.bias, self.fold = world.draw("vector"), world.random.choice([np.positive, np.abs])
        self.steepness = np.linalg.norm(self.weights, 2)

    def __call__(self, x):
        return self.fold(self.weights @ np.atleast_1d(x) + self.bias)


class Table:
    """An arbitrary function, drawn entry by entry. It may look at only some bits of an abstract index."""

    def __init__(self, world, sorts):
        self.world, self.sorts, self.entries, self.masks = world, sorts, {}, {}
        self.pool = [world.draw(sorts[-1]) for _ in range(world.random.choice([0, 0, 0, 1, 2, 2, 3]))]
        self.is_positive = sorts[-1] == "real" and world.random.random() < 0.3
        self.is_local = world.random.random() < 0.6

    def __call__(self, *indices):
        random, seen = self.world.random, list(map(key, indices))
        if self.sorts[-2] not in INFINITE and isinstance(seen[-1], int) and self.is_local:
            seen[-1] &= self.masks.setdefault(tuple(seen[:-1]), random.choice([1, 2, 4]))
        if tuple(seen) not in self.entries:
            value = random.choice(self.pool) if self.pool else self.world.draw(self.sorts[-1])
            self.entries[tuple(seen)] = abs(value) if self.is_positive else value
        return self.entries[tuple(seen)]


class World:
    """Draws objects, and evaluates terms. `samples` is how often a quantifier is tried."""

    def __init__(self, random, analytic=(), samples=25):
        self.random, self.analytic, self.samples = random, analytic, samples

    def draw(self, sort):
        random = self.random
        if sort == "real":
            return float(random.choice(NUMBERS))
        if sort in INFINITE:
            return self._array(sort)
        if sort == "formula":
            return random.random() < 0.5
        if sort.startswith("set of "):
            return list({key(x): x for x in self._some(sort[7:], random.choice([0, 1, 2, 3, 5]))}.values())
        return self._law(sort[7:]) if sort.startswith("law of ") else random.choice(POINTS)

    def _some(self, sort, count):
        return [self.draw(sort) for _ in range(count)]

    def _array(self, sort):
        shape = [self.random.choice([1, 2, 2, 3]) for _ in range(1 + (sort == "matrix"))]
        entries = self.random.choices([-2, -1, -1, 0, 0, 1, 1, 1, 2, 0.5], k=math.prod(shape))
        array = np.zeros([WIDTH] * len(shape))
        array[tuple(map(slice, shape))] = np.reshape(entries, shape)
        return array @ array.T if sort == "matrix" and self.random.random() < 0.2 else array

    def _law(self, sort):
        if sort not in INFINITE and self.random.random() < 0.6:
            coins = self.random.choices([0.5, 0.25, 0.1], k=3)
            chances = [[p if w >> bit & 1 else 1 - p for bit, p in enumerate(coins)] for w in POINTS]
            return Law(zip(POINTS, map(math.prod, chances), strict=True))
        weights = self.random.choices([1, 1, 2, 5], k=self.random.choice([1, 2, 3, 4]))
        return Law((self.draw(sort), weight / sum(weights)) for weight in weights)

    def draw_symbol(self, name, sorts):
        if len(sorts) == 1:
            return self.draw(sorts[0])
        if name in self.analytic:
            return (Curve if sorts[1] == "real" else Layer)(self, sorts[0])
        return Table(self, sorts)

    def value(self, term, at):
        """`at` maps symbols to objects. Raises `NoValue`."""
        op = term.op
        if op == "num":
            return float(term.value)
        if op == "sym":
            given = at[term.symbol]
            return given(*[self.value(index, at) for index in term.args]) if term.args else given
        if op == "lambda":
            return Function(self, term, at)
        if op == "forall":
            return self._for_all(term, at)
        if op in ("implies", "and"):
            return self.value(term.args[1], at) if self.value(term.args[0], at) else op == "implies"
        try:
            return OPERATIONS[op](*[self.value(argument, at) for argument in term.args])
        except (ArithmeticError, ValueError):
            raise NoValue from None

    def _for_all(self, term, at):
        binders = []
        while term.op == "forall":
            binders, term = [*binders, term], term.args[0]
        pools = [self._candidates(binder, at) for binder in binders]
        cases = itertools.product(*pools)
        if math.prod(map(len, pools)) > 8 * self.samples:
            cases = (list(map(self.random.choice, pools)) for _ in range(8 * self.samples))
        symbols = [binder.symbol for binder in binders]
        return all(self.value(term, at | dict(zip(symbols, case, strict=True))) for case in cases)

    def _candidates(self, binder, at):
        require(not binder.symbol[1])
        sort = binder.symbol_sorts[0]
        if sort not in INFINITE:
            require(" of " not in sort)
            return POINTS
        rank = INFINITE.index(sort)
        members = [x for given in at.values() for x in (given if type(given) is list else [given])]
        known = [x for x in members if isinstance(x, float | np.ndarray) and np.ndim(x) == rank]
        drawn = [x * self.random.lognormvariate(0, 1.5) for x in self._some(sort, self.samples // 3)]
        plain = list(map(float, [*range(-2, 5), 0.5])) if sort == "real" else self._some(sort, 8)
        return [*plain * (1 + self.samples // 100), *known, *drawn]


class Function:
    def __init__(self, world, term, at):
        self.world, self.term, self.at = world, term, at

    def __call__(self, x):
        return self.world.value(self.term.args[0], {**self.at, self.term.symbol: x})

    @property
    def known(self):
        """The curve or layer that this function is."""
        body = self.term.args[0]
        require(body.op == "sym" and [index.symbol for index in body.args] == [self.term.symbol])
        require(isinstance(self.at[body.symbol], Curve | Layer))
        return self.at[body.symbol]


def analytic_names(terms):
    """The functions of which a property is stated, or a gradient taken."""
    analytic = ("convex", "concave", "differentiable", "strongly_convex", "smooth", "lipschitz", "gradient")
    names = {term.args[0].args[0].name for term in terms if term.op in analytic}
    return names.union(*[analytic_names(term.args) for term in terms])


def indices(low, high):
    return [float(k) for k in range(whole(low), whole(high) + 1)]


def listed(elements):
    if callable(elements):
        require(elements.term.symbol_sorts[0] not in INFINITE)
        return list(filter(elements, POINTS))
    return elements


def is_member(x, elements):
    return elements(x) if callable(elements) else any(same(x, y) for y in elements)


def spectrum(matrix):
    return [value for value in np.linalg.svd(matrix, compute_uv=False) if value > 1e-9]


def padded(values, place):
    return values[place - 1] if place <= len(values) else 0.0 * values[0]


def fits(array, *shape):
    if not all(is_whole(length) and length > 0.5 for length in shape):
        return False
    return same(size(array[tuple(slice(round(length)) for length in shape)]), size(array))


def mean(law, f):
    return sum(weight * f(outcome) for outcome, weight in law)


def covariance(law, f, g):
    return mean(law, lambda w: f(w) * g(w)) - mean(law, f) * mean(law, g)


def are_independent(law, values):
    joint, margins = defaultdict(float), [defaultdict(float) for _ in values]
    for outcome, weight in law:
        seen = tuple(key(value(outcome)) for value in values)
        joint[seen] += weight
        for margin, value in zip(margins, seen, strict=True):
            margin[value] += weight
    return all(same(p, math.prod(map(dict.get, margins, seen))) for seen, p in joint.items())


def covering_number(elements, distance, radius):
    """Infinite where there is no cover. Of vectors, only covers by members are counted, which is no fewer."""
    elements = listed(elements)
    centres = elements if distance.term.symbol_sorts[0] in INFINITE else POINTS
    balls = {frozenset(key(x) for x in elements if at_most(distance(x)(y), radius)) for y in centres}
    for count in range(len(elements) + 1):
        if any(
            len(frozenset().union(*some)) == len(elements) for some in itertools.combinations(balls, count)
        ):
            return count
    return math.inf


def finite(x):
    require(math.isfinite(x))
    return float(x)


def power(base, exponent):
    return math.pow(0.0 if abs(base) < 1e-12 else base, round(exponent) if is_whole(exponent) else exponent)


def checked(condition, value):
    require(condition)
    return value


def total(f, low, high):
    return sum(map(f, indices(low, high)), 0 * f(float(low)))


def norm_p(x, p):
    require(p >= 1)
    return float(np.linalg.norm(x, p))


OPERATIONS = {
    "pi": lambda: math.pi,
    **dict.fromkeys(["add", "plus"], lambda a, b: a + b),
    **dict.fromkeys(["sub", "minus"], lambda a, b: a - b),
    **dict.fromkeys(["mul", "scale"], lambda a, b: a * b),
    "div": lambda a, b: a / checked(abs(b) > 1e-9, b),
    "neg": lambda a: -a,
    "pow": power,
    "sqrt": lambda x: power(x, 0.5),
    "exp": math.exp,
    "log": lambda x: math.log(checked(x > 1e-9, x)),
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda x: float(math.floor(x + 1e-9)),
    "ceil": lambda x: float(math.ceil(x - 1e-9)),
    "factorial": lambda n: float(math.factorial(whole(n, 0))),
    "binomial": lambda n, k: float(math.comb(whole(n, 0), whole(k, 0))),
    "sum": lambda f, a, b: sum(map(f, indices(a, b)), 0.0),
    "product": lambda f, a, b: math.prod(map(f, indices(a, b)), start=1.0),
    "integer": is_whole,
    "le": at_most,
    "ge": lambda a, b: at_most(b, a),
    "lt": lambda a, b: not at_most(b, a),
    "gt": lambda a, b: not at_most(a, b),
    "eq": same,
    "ne": lambda a, b: not same(a, b),
    "power_defined": lambda a, b: a > 0 or (a == 0 and b >= 0) or (a < 0 and is_whole(b)),
    "chain": lambda *links: all(links),
    "or": lambda p, q: p or q,
    "not": lambda p: not p,
    "indicator": float,
    "total": total,
    "inner": lambda x, y: float(np.vdot(x, y)),
    "norm": size,
    "zero_vector": lambda: np.zeros(WIDTH),
    "in_space": fits,
    "entry": lambda x, i: float(padded(x, whole(i, 1))),
    "vector_of": lambda f, d: np.pad([f(i) for i in indices(1, whole(d, 1, WIDTH))], (0, WIDTH - round(d))),
    "norm_1": lambda x: norm_p(x, 1),
    "norm_inf": lambda x: norm_p(x, math.inf),
    "norm_p": norm_p,
    "zero_matrix": lambda: np.zeros((WIDTH, WIDTH)),
    "has_shape": fits,
    "identity": lambda d: np.diag(np.arange(WIDTH) < whole(d, 1, WIDTH)).astype(float),
    "transpose": np.transpose,
    "matmul": np.matmul,
    "matvec": np.matmul,
    "outer": np.outer,
    "column": lambda A, j: padded(A.T, whole(j, 1)),
    "trace": lambda A: float(np.trace(A)),
    "rank": lambda A: float(len(spectrum(A))),
    "spectral_norm": lambda A: float(np.linalg.norm(A, 2)),
    "norm_2_1": lambda A: sum(map(size, A.T)),
    "norm_2_inf": lambda A: max(map(size, A)),
    "norm_1_1": lambda A: float(np.abs(A).sum()),
    "singular_value": lambda A, i: float(padded([*spectrum(A), 0.0], whole(i, 1))),
    "schatten": lambda A, p: checked(p >= 0, float(sum(value**p for value in spectrum(A)))),
    "semidefinite": lambda A: same(A, A.T) and np.linalg.eigvalsh(A)[0] > -1e-9,
    "member": is_member,
    "nonempty": lambda S: bool(listed(S)),
    "finite": lambda S: listed(S) is not None,
    "range": indices,
    "such_that": lambda condition: condition,
    "exists": lambda S, p: any(map(p, listed(S))),
    **dict.fromkeys(["has_supremum", "has_infimum"], lambda S, f: bool(listed(S))),
    "supremum": lambda S, f: max(map(f, listed(S))),
    "infimum": lambda S, f: min(map(f, listed(S))),
    "cardinality": lambda S: float(len(listed(S))),
    "set_sum": lambda S, f: sum(map(f, listed(S)), 0.0),
    "coverable": lambda *cover: covering_number(*cover) < math.inf,
    "covering_number": lambda *cover: finite(covering_number(*cover)),
    "expectation": mean,
    "probability": mean,
    "variance": lambda law, f: covariance(law, f, f),
    "covariance": covariance,
    "independent": lambda law, X, Y: are_independent(law, [X, Y]),
    "independent_family": lambda law, X, a, b: are_independent(law, list(map(X, indices(a, b)))),
    "convex": lambda f: f.known.curvature[0] > -1e-9,
    "concave": lambda f: f.known.curvature[1] < 1e-9,
    "differentiable": lambda f: f.known.kind != "kink",
    "strongly_convex": lambda f, m: m <= f.known.curvature[0] + 1e-9,
    "smooth": lambda f, L: max(map(abs, f.known.curvature)) <= L + 1e-9,
    "lipschitz": lambda f, L: f.known.steepness <= L + 1e-9,
    "gradient": lambda f, x: f.known.gradient(x),
}
OPERATIONS |= dict.fromkeys(
    ["series", "summable", "integral", "integrable", "continuous", "derivative"], lambda *_: require(False)
)


def trials(premises, conclusion, random, steps):
    """Whether the conclusion holds where the premises do. A failed premise has a symbol redrawn."""
    formulas = [*premises, conclusion]
    sorts = {
        symbol: formula.declared.get(symbol, ("real",) * (symbol[1] + 1))
        for formula in formulas
        for symbol in sorted(formula.free)
    }
    world, at, stale = World(random, analytic_names(formulas)), {}, list(sorts)

    def outcome(formula, judge):
        try:
            return bool(judge.value(formula, at))
        except NoValue:
            return None

    def first_unmet(judge):
        return next((premise for premise in premises if not outcome(premise, judge)), None)

    for _ in range(steps):
        at.update({symbol: world.draw_symbol(symbol[0], sorts[symbol]) for symbol in stale})
        if stale and random.random() < 0.1:
            at[stale[0]] = at[random.choice([other for other in sorts if sorts[other] == sorts[stale[0]]])]
        unmet = first_unmet(world)
        holds = outcome(conclusion, world) if unmet is None else None
        if holds is False:  # A sampled premise may only have seemed to hold.
            unmet = first_unmet(World(random, samples=1500))
        if unmet is None and holds is not None:
            yield holds, dict(at)
            stale = [symbol for symbol in sorts if random.random() < 0.6]
        else:
            culprits = sorted((conclusion if unmet is None else unmet).free)
            stale = random.sample(culprits, min(len(culprits), random.choice([1, 1, 2])))
