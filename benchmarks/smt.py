"""A claim as SMT-LIB text, for z3 and cvc5.

Integers are declared as such, families are functions, roots come with their equations, and a sum with
literal limits is written out. A real power of x is `exp(y log x)` where x is positive. cvc5 knows `exp`.
Both get the usual ground facts about each `exp` and `log` that occurs: signs, tangents, inverses, values at
0 and 1, and monotonicity for each pair. Other sums, integrals and factorials are unknown functions.
"""

from fractions import Fraction
from itertools import permutations

from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, apply, as_term, canonical, substitute, var

_DIRECT = {
    "add": "+",
    "sub": "-",
    "neg": "-",
    "mul": "*",
    "div": "/",
    "le": "<=",
    "lt": "<",
    "ge": ">=",
    "gt": ">",
}
_DIRECT |= {"eq": "=", "ne": "distinct", "implies": "=>", "chain": "and", "integer": "is_int"}
_LONGEST = 200


def _number(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


class Script:
    """It is `faithful` if no symbol stands for a known function, so that a model is a counterexample."""

    def __init__(self, problem: Problem, native_exp: bool) -> None:
        self.faithful, self._exp_name = True, "exp" if native_exp else "real_exp"
        self._declarations = {"real_log": "(Real) Real"} | ({} if native_exp else {"real_exp": "(Real) Real"})
        self._facts: list[str] = []
        self._bound: list[str] = []
        self._arguments: dict[str, list[str]] = {"exp": [], "log": []}
        self._opaque: dict[Term, str] = {}
        claim, assume = problem.claim, list(problem.assume)
        self._integers = {
            each.args[0] for each in assume if each.op == "integer" and each.args[0].op == "sym"
        }
        if claim.op in ("increasing", "decreasing"):
            (value, x), later = claim.args, var("#later")
            self._integers |= {later} if x in self._integers else set()
            assume += [x <= later, *[substitute(formula, {x.symbol: later}) for formula in assume]]
            after = substitute(value, {x.symbol: later})
            claim = value <= after if claim.op == "increasing" else value >= after
        # For a `<~` the question is whether a constant exists, so "sat" means that the claim is true.
        self.seeks_constant = claim.op == "lesssim"
        if self.seeks_constant:
            self._bound = sorted(name for name, _ in problem.free - {(name, 0) for name in problem.constants})
            self.faithful, self._integers = not problem.constants, set()
            region, c = " ".join(map(self.write, assume)), self._declared("|#c|", 0)
            small, large = map(self.write, claim.args)
            binders = " ".join(f"(|v {name}| Real)" for name in self._bound)
            self._assertions = [
                f"(> {c} 0.0)",
                f"(forall ({binders}) (=> (and true {region}) (<= {small} (* {c} {large}))))",
            ]
        else:
            self._assertions = [*map(self.write, assume), f"(not {self.write(claim)})"]

    def _declared(self, name: str, arity: int, sort: str = "Real") -> str:
        self._declarations[name] = f"({' '.join(['Real'] * arity)}) {sort}"
        return name

    def _is_ground(self, text: str) -> bool:
        return not any(f"|v {name}|" in text for name in self._bound)

    def _transcendental(self, op: str, argument: str) -> str:
        self.faithful = False
        if argument not in self._arguments[op] and self._is_ground(argument):
            self._arguments[op].append(argument)
        return f"({self._exp_name if op == 'exp' else 'real_log'} {argument})"

    def _root(self, base: str, order: int) -> str:
        root = f"({self._declared(f'root_{order}', 1)} {base})"
        if self._is_ground(base):
            self._facts.append(
                f"(=> (>= {base} 0.0) (and (>= {root} 0.0) (= (* {' '.join([root] * order)}) {base})))"
            )
        else:
            self.faithful = False
        return root

    def _power(self, base: str, exponent: Term) -> str:
        sign, size = (-1, exponent.args[0]) if exponent.op == "neg" else (1, exponent)
        if size.op == "div" and all(part.op == "num" for part in size.args):
            size = as_term(size.args[0].value / size.args[1].value)
        value = sign * size.value
        if size.op == "num" and abs(value.numerator) <= _LONGEST and value.denominator <= 12:
            root = base if value.denominator == 1 else self._root(base, value.denominator)
            product = f"(* 1.0 1.0 {' '.join([root] * abs(value.numerator))})"
            return product if value >= 0 else f"(/ 1.0 {product})"
        y = self.write(exponent)
        positive = self._transcendental("exp", f"(* {y} {self._transcendental('log', base)})")
        other = f"({self._declared('signed_power', 2)} {base} {y})"
        return f"(ite (> {base} 0.0) {positive} (ite (= {base} 0.0) (ite (= {y} 0.0) 1.0 0.0) {other}))"

    def _symbol(self, term: Term) -> str:
        if term.args:
            name = self._declared(f"|f{len(term.args)} {term.name}|", len(term.args))
            return f"({name} {' '.join(map(self.write, term.args))})"
        if term.name in self._bound:
            return f"|v {term.name}|"
        if term in self._integers:
            return f"(to_real {self._declared(f'|v {term.name}|', 0, 'Int')})"
        return self._declared(f"|v {term.name}|", 0)

    def _unknown(self, term: Term) -> str:
        """A function of the term's numeric arguments, and of the bound variables in the others."""
        self.faithful = False
        functions = [argument for argument in term.args if argument.op == "lambda"]
        inner = [var(name) for name in self._bound if any((name, 0) in each.free for each in functions)]
        arguments = [self.write(each) for each in [*term.args[len(functions) :], *inner]]
        name = self._opaque.setdefault(canonical(term.with_args(functions)), f"unknown_{len(self._opaque)}")
        self._declared(name, len(arguments))
        return f"({name} {' '.join(arguments)})" if arguments else name

    def write(self, term: Term) -> str:
        op = term.op
        if op in ("num", "sym"):
            return _number(term.value) if op == "num" else self._symbol(term)
        if op == "forall":
            self._bound.append(term.name)
            body = self.write(term.args[0])
            return f"(forall ((|v {self._bound.pop()}| Real)) {body})"
        if op in ("sum", "product") and all(
            end.op == "num" and abs(end.value) <= _LONGEST for end in term.args[1:]
        ):
            indices = range(int(term.args[1].value), int(term.args[2].value) + 1)
            start = "+ 0.0 0.0" if op == "sum" else "* 1.0 1.0"
            return f"({start} {' '.join(self.write(apply(term.args[0], as_term(k))) for k in indices)})"
        if op == "pi":
            name = self._unknown(term)
            self._facts.append(f"(< 3.14159265 {name} 3.14159266)")
            return name
        if op not in (*_DIRECT, "pow", "sqrt", "exp", "log", "abs", "min", "max", "floor", "ceil"):
            return self._unknown(term)
        x = self.write(term.args[0])
        if op in ("pow", "sqrt"):
            return self._power(x, term.args[1]) if op == "pow" else self._root(x, 2)
        if op in ("exp", "log"):
            return self._transcendental(op, x)
        rest = " ".join(map(self.write, term.args[1:]))
        forms = {
            "abs": f"(ite (>= {x} 0.0) {x} (- {x}))",
            "min": f"(ite (<= {x} {rest}) {x} {rest})",
            "max": f"(ite (<= {x} {rest}) {rest} {x})",
            "floor": f"(to_real (to_int {x}))",
            "ceil": f"(- (to_real (to_int (- {x}))))",
        }
        return forms.get(op) or f"({_DIRECT[op]} {x} {rest})"

    def _ground_facts(self) -> list[str]:
        if not any(self._arguments.values()):
            return []
        exp, log = self._exp_name, "real_log"
        exponents, numbers = [*self._arguments["exp"], "0.0", "1.0"], [*self._arguments["log"], "1.0", "2.0"]
        facts = [f"(= ({exp} 0.0) 1.0)", f"(< 2.71828182 ({exp} 1.0) 2.71828183)"]
        facts += [f"(= ({log} 1.0) 0.0)", f"(< 0.69314718 ({log} 2.0) 0.69314719)"]
        for x in exponents:
            facts.append(
                f"(and (> ({exp} {x}) 0.0) (>= ({exp} {x}) (+ 1.0 {x})) (= ({log} ({exp} {x})) {x}))"
            )
            facts.append(f"(<= (* ({exp} {x}) (- 1.0 {x})) 1.0)")
        for x in numbers:
            tangents = f"(<= ({log} {x}) (- {x} 1.0)) (>= (* {x} ({log} {x})) (- {x} 1.0))"
            facts.append(f"(=> (> {x} 0.0) (and {tangents} (= ({exp} ({log} {x})) {x})))")
        facts += [f"(=> (< {x} {y}) (< ({exp} {x}) ({exp} {y})))" for x, y in permutations(exponents, 2)]
        return facts + [
            f"(=> (< 0.0 {x} {y}) (< ({log} {x}) ({log} {y})))" for x, y in permutations(numbers, 2)
        ]

    @property
    def text(self) -> str:
        lines = [f"(declare-fun {name} {sorts})" for name, sorts in self._declarations.items()]
        facts = dict.fromkeys([*self._facts, *self._ground_facts(), *self._assertions])
        return "\n".join([*lines, *[f"(assert {fact})" for fact in facts]])

    def verdict(self, answer: str) -> bool | None:
        """The truth of the claim, from the solver's "sat", "unsat" or "unknown"."""
        if self.seeks_constant:
            return answer == "sat" if self.faithful and answer != "unknown" else None
        return True if answer == "unsat" else False if answer == "sat" and self.faithful else None
