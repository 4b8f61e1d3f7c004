"""Textbook facts about the reals: order, elementary functions, finite sums and calculus.

They hold with these meanings. `1/0`, `log x` for `x <= 0` and `sqrt x` for `x < 0` are 0, and so is a
power with a negative base and a fractional exponent, or a zero base and a negative one; `0^0` is 1.
An integral is the limit of Riemann integrals over `[t, b]` as `t` falls to `a`, and `integrable` says
that `a <= b`, that the integrand is continuous on `(a, b]`, and that this limit exists.
"""

from collections.abc import Callable
from fractions import Fraction

from specbound.checks.kernel.axioms.table import at_each_index, axiom, limits, ne, zero
from specbound.theory.logic.terms import (
    Family,
    Integral,
    Product,
    Sum,
    Term,
    TermLike,
    as_term,
    ceil,
    eq,
    exp,
    floor,
    forall,
    function,
    integer,
    log,
    maximum,
    minimum,
    node,
    sqrt,
    variables,
)

a, b, c, j, k, n, t, u, v, x, y, z = variables("a b c j k n t u v x y z")
f, g = Family("f"), Family("g")

# Order and field
axiom("congruence", eq(x, y), eq(f[x], f[y]))
axiom("antisymmetry", x <= y, y <= x, eq(x, y))
axiom("square_nonnegative", zero <= x**2)
axiom("square_positive", ne(x, y), zero < (x - y) ** 2)
axiom("ne_of_square", zero < (x - y) ** 2, ne(x, y))
axiom("cancel_le", zero < c, zero <= c * x, zero <= x)
axiom("cancel_lt", zero < c, zero < c * x, zero < x)
axiom("inverse", ne(x, 0), eq(x * (1 / x), 1))
axiom("inverse_unique", eq(x * y, 1), eq(1 / x, y))
axiom("nonzero_factor", ne(x, y), eq(x - y, c * z), ne(z, 0))
axiom("inverse_positive", zero < x, zero < 1 / x)

# Exponential and logarithm
axiom("exp_zero", eq(exp(0), 1))
axiom("exp_add", eq(exp(x + y), exp(x) * exp(y)))
axiom("exp_positive", zero < exp(x))
axiom("exp_tangent", 1 + x <= exp(x))
axiom("exp_tangent_strict", ne(x, 0), 1 + x < exp(x))
axiom("exp_le", x <= y, exp(x) <= exp(y))
axiom("exp_lt", x < y, exp(x) < exp(y))
axiom("exp_log", zero < x, eq(exp(log(x)), x))
axiom("log_exp", eq(log(exp(x)), x))
axiom("log_one", eq(log(1), 0))
axiom("log_mul", zero < x, zero < y, eq(log(x * y), log(x) + log(y)))
axiom("log_tangent", zero < x, log(x) <= x - 1)
axiom("log_tangent_strict", zero < x, ne(x, 1), log(x) < x - 1)
axiom("log_le", zero < x, x <= y, log(x) <= log(y))
axiom("log_lt", zero < x, x < y, log(x) < log(y))

# Powers and roots
axiom("power_exp", zero < x, eq(x**y, exp(y * log(x))))
axiom("power_positive", zero < x, zero < x**y)
axiom("power_log", zero < x, eq(log(x**y), y * log(x)))
axiom("power_add", zero < x, eq(y + z, c), eq(x**y * x**z, x**c))
axiom("power_add_integer", ne(x, 0), integer(y), integer(z), eq(y + z, c), eq(x**y * x**z, x**c))
axiom("power_of_zero", zero < y, eq(zero**y, 0))
axiom("power_step", integer(n), zero <= n, eq(x ** (n + 1), x * x**n))
axiom("power_nonnegative", zero <= x, zero <= y, zero <= x**y)
axiom("power_le", zero <= x, x <= y, zero <= z, x**z <= y**z)
axiom("sqrt_power", zero <= x, eq(sqrt(x), x ** Fraction(1, 2)))
axiom("sqrt_square", zero <= x, eq(sqrt(x) ** 2, x))
axiom("sqrt_nonnegative", zero <= x, zero <= sqrt(x))
axiom("defined_positive_base", zero < x, node("power_defined", x, y))
axiom("defined_nonnegative_base", zero <= x, zero <= y, node("power_defined", x, y))
axiom("defined_natural_exponent", integer(y), zero <= y, node("power_defined", x, y))
axiom("defined_integer_exponent", integer(y), ne(x, 0), node("power_defined", x, y))

# Piecewise functions
axiom("max_left", y <= x, eq(maximum(x, y), x))
axiom("max_right", x <= y, eq(maximum(x, y), y))
axiom("min_left", x <= y, eq(minimum(x, y), x))
axiom("min_right", y <= x, eq(minimum(x, y), y))
axiom("abs_left", x <= 0, eq(abs(x), -x))
axiom("abs_right", zero <= x, eq(abs(x), x))
axiom("max_above_left", x <= maximum(x, y))
axiom("max_above_right", y <= maximum(x, y))
axiom("min_below_left", minimum(x, y) <= x)
axiom("min_below_right", minimum(x, y) <= y)
axiom("abs_above_left", -x <= abs(x))
axiom("abs_above_right", x <= abs(x))
axiom("max_le", x <= u, y <= v, maximum(x, y) <= maximum(u, v))
axiom("min_le", x <= u, y <= v, minimum(x, y) <= minimum(u, v))
axiom("floor_le", floor(x) <= x)
axiom("floor_gt", x - 1 < floor(x))
axiom("ceil_ge", x <= ceil(x))
axiom("ceil_lt", ceil(x) < x + 1)

# Integers
axiom("integer_congruence", eq(x, y), integer(x), integer(y))
axiom("integer_floor", integer(floor(x)))
axiom("integer_ceil", integer(ceil(x)))
axiom("integer_add", integer(x), integer(y), integer(x + y))
axiom("integer_mul", integer(x), integer(y), integer(x * y))
axiom("integer_power", integer(x), integer(n), zero <= n, integer(x**n))
axiom("integer_gap", integer(x), integer(y), x < y, x + 1 <= y)

# Finite sums and products
_big: list[tuple[str, Callable[..., Term], str, int]] = [
    ("sum", Sum, "add", 0),
    ("product", Product, "mul", 1),
]
for kind, Big, joined, unit in _big:
    whole = Big(f[k], k, a, b)
    axiom(f"{kind}_empty", *limits, b < a, eq(whole, unit))
    axiom(f"{kind}_last", *limits, a <= b, eq(whole, node(joined, Big(f[k], k, a, b - 1), f[b])))
    axiom(f"{kind}_first", *limits, a <= b, eq(whole, node(joined, f[a], Big(f[k], k, a + 1, b))))
    halves = node(joined, Big(f[k], k, a, c), Big(f[k], k, c + 1, b))
    axiom(f"{kind}_split", *limits, integer(c), a <= c + 1, c <= b, eq(whole, halves))
    axiom(f"{kind}_congruence", *limits, at_each_index(eq(f[k], g[k])), eq(whole, Big(g[k], k, a, b)))
    axiom(f"{kind}_shift", *limits, integer(c), eq(whole, Big(f[k + c], k, a - c, b - c)))
    axiom(f"{kind}_reverse", *limits, integer(c), eq(whole, Big(f[c - k], k, c - b, c - a)))

sum_f, sum_g, product_f = Sum(f[k], k, a, b), Sum(g[k], k, a, b), Product(f[k], k, a, b)
nonnegative, positive = at_each_index(zero <= f[k]), at_each_index(zero < f[k])
axiom("sum_add", *limits, eq(Sum(f[k] + g[k], k, a, b), sum_f + sum_g))
axiom("sum_scale", *limits, eq(Sum(c * f[k], k, a, b), c * sum_f))
axiom("sum_constant", *limits, a <= b + 1, eq(Sum(c, k, a, b), (b - a + 1) * c))
axiom("sum_telescope", *limits, a <= b + 1, eq(Sum(f[k + 1] - f[k], k, a, b), f[b + 1] - f[a]))
axiom("sum_le", *limits, at_each_index(f[k] <= g[k]), sum_f <= sum_g)
axiom("sum_nonnegative", *limits, nonnegative, zero <= sum_f)
axiom("sum_term_le", *limits, integer(j), a <= j, j <= b, nonnegative, f[j] <= sum_f)
axiom("product_constant", *limits, a <= b + 1, eq(Product(c, k, a, b), c ** (b - a + 1)))
axiom("product_nonnegative", *limits, nonnegative, zero <= product_f)
axiom("product_positive", *limits, positive, zero < product_f)
axiom("product_le", *limits, nonnegative, at_each_index(f[k] <= g[k]), product_f <= Product(g[k], k, a, b))
axiom("product_log", *limits, positive, eq(log(product_f), Sum(log(f[k]), k, a, b)))


# Continuity and derivatives at the point x, of functions of t
def continuous(body: Term, point: TermLike = x) -> Term:
    return node("continuous", function(t, body), point)


def derivative(body: Term, slope: TermLike) -> Term:
    return node("derivative", function(t, body), x, slope)


def operation(name: str, body: Term, domain: list[Term], slope: Term | None = None) -> None:
    """`body` is continuous where f and g are; with u and v as their slopes, its own is `slope`."""
    inner = [(family[t], rate) for family, rate in ((f, u), (g, v)) if family[t].symbol in body.free]
    axiom(f"continuous_{name}", *[continuous(part) for part, _ in inner], *domain, continuous(body))
    if slope is not None:
        axiom(f"derivative_{name}", *[derivative(*pair) for pair in inner], *domain, derivative(body, slope))


operation("constant", c, [], zero)
operation("identity", t, [], as_term(1))
operation("neg", -f[t], [], -u)
operation("add", f[t] + g[t], [], u + v)
operation("sub", f[t] - g[t], [], u - v)
operation("mul", f[t] * g[t], [], u * g[x] + f[x] * v)
operation("div", f[t] / g[t], [ne(g[x], 0)], u / g[x] - f[x] * v * (1 / g[x]) ** 2)
operation("exp", exp(f[t]), [], exp(f[x]) * u)
operation("log", log(f[t]), [zero < f[x]], u / f[x])
operation("sqrt", sqrt(f[t]), [zero < f[x]], u / sqrt(f[x]) / 2)
operation("pow", f[t] ** g[t], [zero < f[x]], f[x] ** g[x] * (v * log(f[x]) + g[x] * u / f[x]))
operation("natural_power", f[t] ** n, [integer(n), n >= 1], n * f[x] ** (n - 1) * u)
operation("closed_sqrt", sqrt(f[t]), [zero <= f[x]])
operation("closed_pow", f[t] ** y, [zero <= f[x], zero < y])
operation("abs", abs(f[t]), [])
operation("min", minimum(f[t], g[t]), [])
operation("max", maximum(f[t], g[t]), [])
axiom("continuous_t_log_t", zero <= x, continuous(t * log(t)))
axiom("continuous_sum", *limits, at_each_index(continuous(f[k, t])), continuous(Sum(f[k, t], k, a, b)))
axiom("continuous_congruence", forall([t], [], eq(f[t], g[t])), continuous(f[t]), continuous(g[t]))
axiom("continuous_of_derivative", derivative(f[t], u), continuous(f[t]))
axiom("derivative_congruence", derivative(f[t], u), eq(u, v), derivative(f[t], v))
slopes = at_each_index(derivative(f[k, t], g[k]))
axiom("derivative_sum", *limits, slopes, derivative(Sum(f[k, t], k, a, b), sum_g))

closed, interior, half_open = [a <= x, x <= b], [a < x, x < b], [a < x, x <= b]
smooth = (forall([x], closed, continuous(f[t])), forall([x], interior, derivative(f[t], g[x])))
axiom("mean_value", a <= b, *smooth, forall([x], interior, zero <= g[x]), f[a] <= f[b])
axiom("mean_value_strict", a < b, *smooth, forall([x], interior, zero < g[x]), f[a] < f[b])


# Integrals
def integrable(body: Term, low: Term = a, high: Term = b) -> Term:
    return node("integrable", function(t, body), low, high)


def inside(formula: Term) -> Term:
    return forall([x], half_open, formula)


integral_f, integral_g = Integral(f[t], t, a, b), Integral(g[t], t, a, b)
both = (integrable(f[t]), integrable(g[t]))
antiderivative = (a <= b, continuous(g[t], a), inside(derivative(g[t], f[x])), inside(continuous(f[t])))
primitive_inside = (forall([x], closed, continuous(g[t])), forall([x], interior, derivative(g[t], f[x])))
dominated = (integrable(g[t]), inside(continuous(f[t])), inside(zero <= f[x]), inside(f[x] <= g[x]))
axiom("integrable_continuous", a <= b, forall([x], closed, continuous(f[t])), integrable(f[t]))
axiom("integrable_antiderivative", *antiderivative, integrable(f[t]))
axiom("integrable_dominated", *dominated, integrable(f[t]))
axiom("integral_antiderivative", *antiderivative, eq(integral_f, g[b] - g[a]))
axiom("integral_antiderivative_inside", integrable(f[t]), *primitive_inside, eq(integral_f, g[b] - g[a]))
axiom("integral_constant", a <= b, eq(Integral(c, t, a, b), (b - a) * c))
axiom("integral_congruence", a <= b, inside(eq(f[x], g[x])), eq(integral_f, integral_g))
axiom("integral_le", *both, inside(f[x] <= g[x]), integral_f <= integral_g)
axiom("integral_add", *both, eq(Integral(f[t] + g[t], t, a, b), integral_f + integral_g))
axiom("integral_scale", integrable(f[t]), eq(Integral(c * f[t], t, a, b), c * integral_f))
parts = Integral(f[t], t, a, c) + Integral(f[t], t, c, b)
axiom("integral_split", integrable(f[t]), a <= c, c <= b, eq(integral_f, parts))
swapped = eq(Integral(Sum(f[k, t], k, a, b), t, u, v), Sum(Integral(f[k, t], t, u, v), k, a, b))
axiom("integral_sum", *limits, u <= v, at_each_index(integrable(f[k, t], u, v)), swapped)
