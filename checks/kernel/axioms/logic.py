"""Equality at every sort, the connectives, and the indicator of a formula."""

from specbound.checks.kernel.axioms.table import axiom, ne, zero
from specbound.theory.logic.objects import both, either, indicator, negated
from specbound.theory.logic.sorts import ANY, FORMULA
from specbound.theory.logic.terms import Family, eq, implies, variables

x, y = variables("x y", ANY)
s, t = variables("s t")
p, q = variables("p q", FORMULA)
holds = Family("p", ANY, FORMULA)

axiom("reflexivity", eq(x, x))
axiom("substitution", eq(x, y), holds[x], holds[y])

axiom("not_intro", implies([p], zero < 0), negated(p))
axiom("not_elim", negated(p), p, zero < 0)
axiom("and_intro", p, q, both(p, q))
axiom("and_left", both(p, q), p)
axiom("and_right", both(p, q), q)
axiom("or_left", p, either(p, q))
axiom("or_right", q, either(p, q))
axiom("or_elim", either(p, q), negated(p), q)
axiom("ne_intro", negated(eq(s, t)), ne(s, t))

axiom("indicator_true", p, eq(indicator(p), 1))
axiom("indicator_false", negated(p), eq(indicator(p), 0))
axiom("true_of_indicator", zero < indicator(p), p)
axiom("false_of_indicator", indicator(p) <= 0, negated(p))
axiom("indicator_nonnegative", zero <= indicator(p))
axiom("indicator_le_one", indicator(p) <= 1)
axiom("indicator_square", eq(indicator(p) ** 2, indicator(p)))
axiom("indicator_not", eq(indicator(negated(p)), 1 - indicator(p)))
axiom("indicator_and", eq(indicator(both(p, q)), indicator(p) * indicator(q)))
axiom("indicator_or", eq(indicator(either(p, q)), indicator(p) + indicator(q) - indicator(p) * indicator(q)))
