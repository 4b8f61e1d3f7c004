"""Seeded properties of the reader: no spelling is misread, no token is lost, and no text crashes it."""

import random
import re

import pytest

from specbound import InputError
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import alike, canonical
from specbound.theory.syntax.latex.formulas import to_latex
from specbound.theory.syntax.meaning import Environment, read_hypothesis
from specbound.theory.syntax.parsing import parse
from specbound.theory.syntax.printing import declarations, show
from specbound.theory.syntax.reading import read_problem
from specbound.theory.syntax.reading.texts import Texts
from tests.theory.syntax.spelled_terms import DECLARATIONS, Speller

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_MEANINGFUL = r"""z 7 - ' ! ^2 _j ^* \hat \bar \mathbf \mathcal \sqrt \log \nabla \top \infty \dots \pm \circ
    \otimes / | \| ( ) [ ] , ; : = \le \in \sim \mid \foo \text{always} \mathrm{Reg} \sum \mathbb{E} \prime
    \dagger \not \% ? @"""
MEANINGFUL = _MEANINGFUL.split()
CONSTANTS = r"\hat a, a^*, \sigma_{\max}, c_k, g, f, A, B, x, y, \mathbf{x}"
LAYOUT = [r"\displaystyle ", r"\nonumber ", r"\label{eq:a}", r"\!", " "]


def displays(seed, count, depth=3):
    speller = Speller(random.Random(seed))
    for _ in range(count):
        term, text, _ = speller.spelled(REAL, speller.rng.randint(1, depth))
        yield term, text


def in_a_claim(text):
    return Texts([text], DECLARATIONS).claim(text)


def in_a_paper(text):
    given, formula = [parse(each) for each in DECLARATIONS[:3] + DECLARATIONS[4:]], parse(text)
    environment = Environment.for_document([*given, formula]).declaring(
        r"a, b, \eta, n", sort="real", random=False
    )
    for hypothesis in given:
        environment = read_hypothesis(hypothesis, environment).environment
    environment = environment.declaring(CONSTANTS, random=False)
    formulas = read_hypothesis(formula, environment.inferring([formula])).formulas
    return formulas[0] if len(formulas) == 1 else formulas


@pytest.mark.parametrize("read", [in_a_claim, in_a_paper])
def test_every_spelling_reads_back_as_the_same_term_or_is_refused(read):
    refused = 0
    for term, text in displays(seed=1, count=200):
        try:
            claim = read(text + r"\le 1")
        except InputError:
            refused += 1
        else:
            assert alike(claim, term <= 1), text
    assert refused < 50


@pytest.mark.parametrize("read", [in_a_claim, in_a_paper])
def test_an_inserted_token_changes_the_reading_or_is_refused(read):
    rng, compared = random.Random(2), 0
    for _, side in displays(seed=2, count=60, depth=2):
        text = side + r"\le 1"
        try:
            before = read(text)
        except InputError:
            continue
        # The label of a brace and the name of a colour are no part of the formula.
        unprinted = [
            range(*found.span()) for found in re.finditer(r"(?<=\\textcolor)\{red\}|_\{\\text\{gap\}\}", text)
        ]
        places = [
            found.start()
            for found in TOKEN.finditer(text)
            if not any(found.start() in each for each in unprinted)
        ]
        for token in rng.sample(MEANINGFUL, 6):
            place = rng.choice(places)
            changed = f"{text[:place]} {token} {text[place:]}"
            try:
                after = read(changed)
            except InputError:
                continue
            compared += 1
            assert after is not before, changed
        assert read(side + rng.choice(LAYOUT) + r"\le" + rng.choice(LAYOUT) + " 1") is before
    assert compared > 20


def test_the_echo_of_a_claim_about_objects_reads_back_and_is_typeset():
    for _, text in displays(seed=3, count=80):
        try:
            problem = read_problem(text + r"\le 1", DECLARATIONS)
        except InputError:
            continue
        sorts = declarations([problem.claim, *problem.assume])
        again = read_problem(show(problem.claim), [*sorts, *map(show, problem.assume)])
        assert alike(again.claim, problem.claim), text
        assert set(map(canonical, again.assume)) == set(map(canonical, problem.assume)), text
        assert "omega" not in to_latex(problem.claim)


@pytest.mark.parametrize("read", [in_a_claim, in_a_paper])
def test_a_damaged_formula_is_read_or_refused(read):
    rng, refused = random.Random(4), 0
    for _, text in displays(seed=4, count=200, depth=2):
        tokens = TOKEN.findall(text + r"\le 1")
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(tokens))
            tokens[place : place + rng.randint(0, 2)] = rng.sample([*MEANINGFUL, *tokens], rng.randint(1, 2))
        try:
            read(" ".join(tokens))
        except InputError as refusal:
            refused += 1
            assert str(refusal)
    assert 0 < refused < 200
