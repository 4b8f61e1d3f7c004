from dataclasses import replace

import pytest

from specbound.theory.syntax.documents.roles import reading_of
from specbound.theory.syntax.documents.source.tokens import tokenize
from specbound.theory.syntax.documents.structure.prose import phrase_of


def hypotheses(sentence):
    reading = reading_of(phrase_of(list(tokenize(sentence, ""))), "statement")
    found = (each for each in reading.utterances if each.role in ("hypothesis", "definition"))
    listed = [" | ".join([each.latex, *(math.latex for math in each.conditions)]) for each in found]
    return [text.replace(r"\operatorname", "") for text in listed]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Let $a>0$ and suppose that $b<a$.", ["a>0", "b<a"]),
        ("If $a>0$, $b>0$, then $ab>0$.", ["a>0", "b>0"]),
        ("If $a>0$, $a^3>0$.", ["a>0"]),
        ("Let $a$ and $b$ be positive reals.", ["a > 0", "b > 0"]),
        ("Suppose that $a<b$, and $T$ is an integer.", ["a<b", r"T \in \mathbb{Z}"]),
        ("Assume $w_i>0$ for all $i<n$.", ["w_i>0 | i<n"]),
        ("Suppose that for every $t>1$ we have $a_t<1$.", ["a_t<1 | t>1"]),
        ("Let $f$ be convex and $L$-Lipschitz.", [r"L \ge 0", "{convex}(f)", "{lipschitz}(f, L)"]),
        ("Let $f$ be 1-Lipschitz.", ["{lipschitz}(f, 1)"]),
        ("Let $f$ be 0.5-Lipschitz.", []),
        ("Let $f$ be $L$-Lipschitz with respect to the operator norm.", [r"L \ge 0"]),
        ("Let $f$ have $L$-Lipschitz gradients.", [r"L \ge 0", "{smooth}(f, L)"]),
        ("Let $f$ be $L$-gradient Lipschitz.", [r"L \ge 0", "{smooth}(f, L)"]),
        (
            r"Let $f \in C^2$ be convex with $L$-Lipschitz gradient.",
            [r"L \ge 0", "{convex}(f)", "{smooth}(f, L)"],
        ),
        ("Assume we have a function $f$ that is convex.", ["{convex}(f)"]),
        ("Let $S$ be a convex set containing $x$.", []),
        (r"Assume that $\nabla f$ is $L$-Lipschitz.", ["{smooth}(f, L)", r"L \ge 0"]),
        ("Let $X$ and $Y$ be independent.", ["{independent}(X, Y)"]),
        ("Suppose $r<A+B$, for positive $A$ and $B$.", ["r<A+B", "A > 0", "B > 0"]),
        ("Let $w$ be a vector of norm at most $B$.", [r"\|w\| \le B"]),
        ("Suppose $a<Cb$ for some constant $C>0$.", ["a<Cb", "C>0"]),
        ("Whenever $n>8$, with probability $p$ the error is small.", ["n>8"]),
    ],
)
def test_frames(sentence, expected):
    assert hypotheses(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "We do not assume that $a<1$.",
        "One might suppose that $a<1$.",
        "Suppose that $a<1$ or $b<1$.",
        "Suppose for contradiction that $a<1$.",
        "Assume that $a_i<1$ for some $i$.",
        "Assume that $a^2<1$ holds in expectation.",
        "Suppose that $Z<1$ with high probability.",
        "Suppose that $a_n<1$ for sufficiently large $n$.",
        "We want to show that $a<1$.",
        "Let $f$ be quasi-convex.",
        "Let $f$ be non-convex.",
        "Let $f$ be convex on $[0,1]$.",
        "Let $X$ and $Y$ be conditionally independent.",
        "Let $A$ be a positive definite matrix.",
        "Let $K$ be a convex set.",
        "Let $E$ be the event that $Z<1$.",
        "Suppose that at least one layer has $a_i<1$.",
        "Suppose that $a_i<1$ for all even $i$.",
        "Suppose that $a_i<1$ for each $i$ in the support.",
        "Suppose that $w<1$ at initialization.",
        "It is common to assume $a<1$.",
        "If $a<1$ we are done.",
    ],
)
def test_what_gives_no_hypothesis(sentence):
    assert hypotheses(sentence) == []


def role_of_display(lead):
    reading = reading_of(display_after(lead), "proof")
    return next(each.role for each in reading.utterances if each.is_displayed)


def display_after(lead):
    phrase = phrase_of(list(tokenize(rf"{lead} $(a+b)^2 \le a^2$", "")))
    return replace(phrase, maths=(*phrase.maths[:-1], replace(phrase.maths[-1], is_displayed=True)))


@pytest.mark.parametrize(
    "lead",
    [
        "We choose $c = 2$ so that",
        "If we put $c = 2$, the bound is",
        "Fix $c > 0$ and write",
        "Fix $c > 0$ and bound the error by",
        "As defined above, the error is",
        "Substituting $c = 2$ in",
        "Writing $c$ for the sum, the error is",
        "If $c > 0$ the error is",
    ],
)
def test_a_display_of_a_proof_is_a_claim(lead):
    assert role_of_display(lead) == "claim"


@pytest.mark.parametrize(
    "lead", ["Suppose that", "Assume now", "Choose $a$ so that", "Let $a$ satisfy", "Consider the case where"]
)
def test_a_proof_may_display_a_hypothesis(lead):
    assert role_of_display(lead) == "hypothesis"
