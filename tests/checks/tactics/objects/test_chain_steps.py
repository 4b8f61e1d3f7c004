"""Steps as a chain has them: two long sides that differ in one place."""

import pytest

from specbound.checks.kernel import Certificate, replay
from specbound.checks.tactics import find_proof
from specbound.theory.syntax.reading import read_problem

VECTORS = r"x, y, z \in \mathbb{R}^d"
LONG = r"\|x - y\|_2^2 \langle x, z \rangle + \mathbb{E}[X^3]"
SIZE = ["integer(n)", r"n \ge 1"]


def proof_of(claim, assume, work):
    return find_proof(read_problem(claim, [VECTORS, "random(X, Y)", *assume]), float("inf"), work=work).proof


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (rf"{LONG} + \mathbb{{E}}[X] \le {LONG} + \mathbb{{E}}[|X|]", []),
        (rf"{LONG} - \mathbb{{E}}[|X|] \le {LONG} - \mathbb{{E}}[X]", []),
        (r"c \sqrt{\|x + y\|_2} \le c \sqrt{\|x\|_2 + \|y\|_2}", ["c > 0"]),
        (r"\sup_{h \in H} \langle g(h), x \rangle \le \sup_{h \in H} |\langle g(h), x \rangle|", []),
        (r"\inf_{h \in H} (f(h) + 1)^2 = \inf_{h \in H} (f(h)^2 + 2 f(h) + 1)", []),
        (
            r"\sum_{i=1}^{n+1} \mathbb{E}[a_i X] = a_{n+1} \mathbb{E}[X] + \sum_{i=1}^{n} \mathbb{E}[a_i X]",
            SIZE,
        ),
        (r"\sum_{i=0}^{n} a_i \|x\|_2 = a_0 \|x\|_2 + \|x\|_2 \sum_{i=1}^{n} a_i", SIZE),
    ],
)
def test_a_step_is_proved_at_the_place_that_changes(claim, assume):
    assert replay(Certificate((), proof_of(claim, assume, 40_000)))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (rf"{LONG} - \mathbb{{E}}[X] \le {LONG} - \mathbb{{E}}[|X|]", []),
        (r"c \|x + y\|_2 \le c (\|x\|_2 + \|y\|_2)", []),
        (r"\frac{1}{1 + \|x + y\|_2} \le \frac{1}{1 + \|x\|_2 + \|y\|_2}", []),
        (
            r"\sum_{i=1}^{n+1} \mathbb{E}[a_i X] = a_{n} \mathbb{E}[X] + \sum_{i=1}^{n} \mathbb{E}[a_i X]",
            SIZE,
        ),
    ],
)
def test_a_place_that_reverses_the_order_or_has_no_known_sign_gives_no_proof(claim, assume):
    assert proof_of(claim, assume, 5_000) is None
