"""Bounds on powers, exponentials and logarithms of numbers.

The prover subtracts the first of them that removes such a term from a goal and leaves it true at samples. So
bounds on one function are listed from the coarsest to the finest.
"""

from fractions import Fraction
from functools import reduce
from math import factorial
from operator import add, mul

from specbound.theory.library.lemmas.entry import Lemma, c, n, natural, p, q, x, y, zero
from specbound.theory.library.lemmas.taylor import log_error
from specbound.theory.logic.hints import Cases, Have, Hint, Use
from specbound.theory.logic.terms import Term, eq, exp, forall, log, var

_TAYLOR = "Taylor's theorem for the exponential"
_LOGARITHM = "a bound on the logarithm"
_MEANS = "the inequality of the arithmetic and geometric means"
_DEGREES = (3, 5, 7)


def _taylor(degree: int) -> Term:
    return reduce(add, [x**power / factorial(power) for power in range(2, degree + 1)], 1 + x)


def _tail(degree: int) -> Term:
    return x ** (degree + 1) / factorial(degree + 1) * (degree + 2) / (degree + 2 - x)


def _on_the_exponential(degree: int) -> tuple[Lemma, ...]:
    """The degree is odd, so that the polynomial is a lower bound on the whole line."""
    at_a_negative_point = Use("taylor-at-a-negative-point-signed", n=degree, c=1)
    from_below = Use("taylor-at-a-negative-point-signed", n=degree - 1, c=-1)
    bounds: list[tuple[str, tuple[Term, ...], Term, Hint]] = [
        (
            "above-taylor",
            (),
            _taylor(degree) <= exp(x),
            Cases(x <= 0, then=(from_below,), otherwise=(Use("taylor-below", n=degree),)),
        ),
        ("below-taylor", (x <= 0,), exp(x) <= _taylor(degree + 1), at_a_negative_point),
        (
            "below-taylor-and-tail",
            (zero <= x, x < degree + 2),
            exp(x) <= _taylor(degree) + _tail(degree),
            Use("taylor-above", n=degree),
        ),
    ]
    return tuple(
        Lemma(f"exp-{name}-{degree}", _TAYLOR, domain, bound, ((exp(x),),), (hint,))
        for name, domain, bound, hint in bounds
    )


def _on_the_logarithm(terms: int) -> tuple[Lemma, ...]:
    """The series of `2 artanh(z)`, with and without the geometric series that bounds its tail."""
    z = (x - 1) / (x + 1)
    head = reduce(add, [Fraction(2, 2 * j + 1) * z ** (2 * j + 1) for j in range(terms)])
    whole = head + Fraction(2, 2 * terms + 1) * z ** (2 * terms + 1) * (x + 1) ** 2 / (4 * x)
    above_one, below_one = (1 <= x,), (zero < x, x <= 1)
    bounds = [
        ("above-series", above_one, head <= log(x)),
        ("below-series", below_one, log(x) <= head),
        ("below-series-and-tail", above_one, log(x) <= whole),
        ("above-series-and-tail", below_one, whole <= log(x)),
    ]
    return tuple(
        Lemma(f"log-{name}-{terms}", _LOGARITHM, domain, bound, ((log(x),),))
        for name, domain, bound in bounds
    )


def _weighted_means(count: int) -> tuple[Lemma, Lemma]:
    """For this many numbers. As for a family, the bound at any positive scale c comes first."""
    pairs = [(var(f"x{place}"), var(f"w{place}")) for place in range(count)]
    signs = [zero <= number for pair in pairs for number in pair]
    given = (*signs, eq(reduce(add, [weight for _, weight in pairs]), 1))
    powers = [base**weight for base, weight in pairs]
    geometric, mean = reduce(mul, powers), reduce(add, [weight * base for base, weight in pairs])
    bounds = [exp(weight * (log(c) + base / c - 1)) for base, weight in pairs]
    scaled = f"means-of-{count}-scaled"
    return (
        Lemma(
            scaled,
            _MEANS,
            (*given, zero < c),
            geometric <= c * exp(mean / c - 1),
            proof=(
                *[Use("power-below-exponential", x=base, p=weight) for base, weight in pairs],
                *[
                    Have(reduce(mul, powers[:length]) <= reduce(mul, bounds[:length]))
                    for length in range(2, count + 1)
                ],
                Use("exp_le", x=reduce(add, [bound.args[0] for bound in bounds]), y=log(c) + mean / c - 1),
            ),
        ),
        Lemma(
            f"means-of-{count}",
            _MEANS,
            given,
            geometric <= mean,
            triggers=((geometric,),),
            proof=(
                Have(zero <= mean),
                Have(forall([c], [zero < c], geometric <= c * exp(mean / c - 1)), Use(scaled)),
                Use("least-over-scales", x=geometric, y=mean),
            ),
        ),
    )


LEMMAS = (
    Lemma(
        "least-over-scales",
        _MEANS,
        (zero <= y, forall([c], [zero < c], x <= c * exp(y / c - 1))),
        x <= y,
        proof=(Cases(x <= y, otherwise=(Have(x <= x * exp(y / x - 1)), Use("exp_lt", x=y / x - 1, y=0))),),
    ),
    *[lemma for count in (2, 3, 4) for lemma in _weighted_means(count)],
    Lemma(
        "young-conjugate",
        "Young's inequality",
        (zero <= x, zero <= y, 1 < p, 1 < q, eq(1 / p + 1 / q, 1)),
        x * y <= x**p / p + y**q / q,
        triggers=((x**p, y**q),),
        proof=(
            Use("means-of-2", x0=x**p, w0=1 / p, x1=y**q, w1=1 / q),
            Use("root-of-power"),
            Use("root-of-power", x=y, p=q),
        ),
    ),
    Lemma(
        "bernoulli",
        "Bernoulli's inequality",
        (*natural(n), -1 <= x),
        1 + n * (x - 1) <= x**n,
        triggers=((x**n,),),
        proof=(
            Cases(
                x < 0,
                then=(
                    Cases(
                        n <= 0,
                        otherwise=(
                            Cases(
                                n <= 1,
                                then=(Have(eq(n, 1)),),
                                otherwise=(
                                    Use("power-of-absolute-value"),
                                    Use("power_le", x=abs(x), y=1, z=n),
                                    Have(-1 <= x**n),
                                    Have(2 <= n),
                                    Have(n * x <= 0),
                                ),
                            ),
                        ),
                    ),
                ),
            ),
        ),
    ),
    *[
        Lemma(
            f"log-{side}-taylor",
            "Taylor's theorem for the logarithm",
            (*natural(n), abs(x) < 1),
            sign * log_error(x) <= abs(x) * abs(x) ** n / (1 - abs(x)),
            triggers=(log_error(x).args[:1],),
            proof=(Use("log-taylor-signed", c=sign, d=abs(x)),),
        )
        for side, sign in [("below", 1), ("above", -1)]
    ],
    *[lemma for degree in _DEGREES for lemma in _on_the_exponential(degree)],
    *[lemma for terms in (1, 2, 3) for lemma in _on_the_logarithm(terms)],
)
