"""Random terms, each with one of its many spellings in LaTeX. Nothing here shares code with the printer."""

from specbound.theory.logic.objects import over
from specbound.theory.logic.sorts import MATRIX, POINT, REAL, VECTOR, law_of, set_of
from specbound.theory.logic.terms import Family, Sum, as_term, exp, log, node, sqrt, var

DECLARATIONS = [
    r"x, y, \mathbf{x} \in \mathbb{R}^d",
    r"A, B \in \mathbb{R}^{d \times d}",
    r"f: \mathbb{R}^d \to \mathbb{R}",
    "a, b, eta, n, a_hat, sigma_max, a_star: real",
    "random(X)",
]
OUTCOME, LAW = var("omega", POINT), var("Pr", law_of(POINT))
LETTERS = {
    REAL: {
        "a": ["a"],
        "b": ["b"],
        "eta": [r"\eta ", "η"],
        "a_hat": [r"\hat a", r"\hat{a}", r"\widehat{a}"],
        "sigma_max": [r"\sigma_{\max}", r"\sigma_\mathrm{max}", r"\sigma_{\text{max}}"],
        "a_star": [r"{a^*}", r"{a^{\star}}"],
    },
    VECTOR: {"x": ["x"], "y": ["y"], "x_bf": [r"\mathbf{x}", r"{\bf x}", "𝐱"]},
    MATRIX: {"A": ["A"], "B": ["B"]},
}
SUM, PRODUCT, ATOM = range(3)


class Speller:
    def __init__(self, rng):
        self.rng = rng

    def one(self, *options):
        return self.rng.choice(options)

    def space(self):
        return self.one("", " ", " ", r"\,", r"\!", r"\ ")

    def enclosed(self, text, left, right):
        first, second = self.one(("", ""), (r"\left", r"\right"), (r"\bigl", r"\bigr"), (r"\Big", r"\Big"))
        return f"{first}{left} {text} {second}{right} "

    def at_least(self, level, sort, depth, bound):
        term, text, own = self.spelled(sort, depth, bound)
        return term, text if own >= level else self.enclosed(text, "(", ")")

    def spelled(self, sort, depth, bound=()):
        """A term, its LaTeX, and how tightly that holds together."""
        if depth == 0:
            return (*self.leaf(sort, bound), ATOM)
        forms = [self.sum, self.product, *([self.scalar] * 4 if sort == REAL else [])]
        term, text, level = self.one(*forms)(sort, depth - 1, bound)
        wrapper = self.one(
            "", "", "", r"\textcolor{red}{%s}", r"\underbrace{%s}_{\text{gap}}", r"\ensuremath{%s}"
        )
        return term, wrapper % text if wrapper else text, level

    def leaf(self, sort, bound):
        if sort == REAL and bound and self.rng.random() < 0.6:
            return self.one(*bound)
        if sort == REAL and self.rng.random() < 0.2:
            number = self.one(2, 3, 12)
            return as_term(number), f" {number} "
        name = self.one(*LETTERS[sort])
        return var(name, sort), f" {self.one(*LETTERS[sort][name])} "

    def sum(self, sort, depth, bound):
        (first, left), (second, right) = (
            self.at_least(level, sort, depth, bound) for level in (SUM, PRODUCT)
        )
        sign, names = self.one(("+", ("add", "plus")), ("-", ("sub", "minus")), ("−", ("sub", "minus")))
        return (
            node(names[sort != REAL], first, second),
            left + self.space() + sign + self.space() + right,
            SUM,
        )

    def product(self, sort, depth, bound):
        op, kinds = self.one(
            *{
                REAL: [("mul", (REAL, REAL))],
                VECTOR: [("scale", (REAL, VECTOR)), ("matvec", (MATRIX, VECTOR))],
                MATRIX: [("scale", (REAL, MATRIX)), ("matmul", (MATRIX, MATRIX))],
            }[sort]
        )
        (first, left), (second, right) = (self.at_least(ATOM, kind, depth, bound) for kind in kinds)
        return node(op, first, second), left + self.one(self.space(), r" \cdot ") + right, PRODUCT

    def scalar(self, sort, depth, bound):
        def part(kind=REAL, level=SUM, more=()):
            return self.at_least(level, kind, depth, (*bound, *more))

        form = self.rng.randrange(12)
        if form == 0:
            (top, above), (bottom, below) = part(), part(more=[(var("n"), "n")])
            is_number = top.op == bottom.op == "num"
            command = self.one(r"\frac{%s}{%s}", r"\tfrac{%s}{%s}", r"{%s \over %s}")
            return (top, above, SUM) if is_number else (top / bottom, command % (above, below), ATOM)
        if form == 1:
            base, text = part(level=ATOM)
            return base**2, self.enclosed(text, "(", ")") + self.one("^2 ", "^{2}", "²"), ATOM
        if form == 2:
            inside, text = part()
            return self.one(
                (sqrt(inside), rf"\sqrt{{{text}}}", ATOM),
                (log(inside), self.one(r"\log", r"\ln") + self.enclosed(text, "(", ")"), ATOM),
                (exp(inside), r"\exp" + self.enclosed(text, r"\{", r"\}"), ATOM),
                (abs(inside), self.one(rf"\lvert {text}\rvert ", self.enclosed(text, "|", "|")), ATOM),
            )
        if form in (3, 4):
            kind, op, script = self.one(
                (VECTOR, "norm", ""),
                (VECTOR, "norm", "_2 "),
                (VECTOR, "norm_1", "_{1}"),
                (VECTOR, "norm_inf", r"_\infty "),
                (MATRIX, "spectral_norm", r"_{\mathrm{op}}"),
                (MATRIX, "spectral_norm", "_2 "),
                (MATRIX, "norm", "_F "),
                (MATRIX, "norm_2_1", "_{2,1}"),
            )
            inside, text = part(kind)
            bars = self.one(
                self.enclosed(text, r"\|", r"\|"), rf"\lVert {text}\rVert ", f"‖{text}‖", f"||{text}||"
            )
            return node(op, inside), bars.rstrip() + script + " ", ATOM
        if form == 5:
            (first, left), (second, right) = part(VECTOR, ATOM), part(VECTOR, ATOM)
            transposed = left.rstrip() + self.one(r"^\top ", "^T ", r"^{\mathsf{T}}") + right
            return (
                node("inner", first, second),
                self.one(self.enclosed(f"{left}, {right}", r"\langle", r"\rangle"), transposed),
                PRODUCT,
            )
        if form == 6:
            point, text = part(VECTOR)
            return Family("f", VECTOR, REAL)[point], " f" + self.enclosed(text, "(", ")"), ATOM
        if form == 7:
            body, text = part(level=ATOM, more=[(Family("c")[var("k")], self.one(" c_k ", " c_{k}"))])
            limits = self.one("_{k=1}^n ", r"\limits^{n}_{k = 1}", r"_{k\in[n]}", r"_{1\le k\le n}")
            return Sum(body, var("k"), 1, var("n")), rf"\sum{limits}{text}", SUM
        if form == 8:
            body, text = part(more=[(Family("X", POINT, REAL)[OUTCOME], " X ")])
            sign = self.one(r"\mathbb{E}", r"\mathbb E", "𝔼", r"\mathop{\mathbb{E}}")
            return over("expectation", LAW, OUTCOME, body), sign + self.enclosed(text, "[", "]"), ATOM
        if form == 9:
            (first, left), (second, right) = part(more=[(Family("X", POINT, REAL)[OUTCOME], " X ")]), part()
            event = self.enclosed(left + self.one(r"\le ", r"\leq ", "≤") + right, *self.one("()", "[]"))
            return (
                over("probability", LAW, OUTCOME, first <= second),
                self.one(r"\Pr", r"\mathbb{P}") + event,
                ATOM,
            )
        if form == 10:
            h = var("h", POINT)
            value = Family("g", POINT, REAL)[h]
            body, text = part(level=ATOM, more=[(value, " g(h) ")])
            if h.symbol not in body.free:
                # In a paper, a body without its variable is an abbreviation.
                body, text = value + body, f"(g(h) + {text})"
            return (
                over("supremum", var("H_cal", set_of(POINT)), h, body),
                rf"\sup_{{h \in \mathcal{{H}}}} {text}",
                SUM,
            )
        (first, left), (second, right) = part(), part()
        return (
            node("max", first, second),
            r"\max" + self.enclosed(f"{left}, {right}", *self.one("()", (r"\{", r"\}"))),
            ATOM,
        )
