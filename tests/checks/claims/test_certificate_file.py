"""Certificate files as `specbound recheck` meets them: stored, broken, misleading and explosive."""

import codecs
import json
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from pathlib import Path
from random import Random

import pytest

from specbound import InputError
from specbound.checks.claims import certificate_file
from specbound.checks.claims.certificate_file import dumps, loads, read_certificate, write_certificate
from specbound.checks.kernel import Certificate, Citation, Line, Proof
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import (
    PI,
    Family,
    as_term,
    eq,
    forall,
    function,
    integer,
    node,
    var,
    variables,
)
from specbound.theory.syntax.reading import read_claim, read_term

STORED = Path(__file__).parents[2] / "data" / "certificate-v1.json"
x, y, k = variables("x y k")
f = Family("f")


@pytest.fixture
def recheck(specbound, tmp_path):
    def run(content, *options):
        path = tmp_path / "proof.json"
        text = dumps(content) if isinstance(content, Certificate) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return specbound("recheck", path, *options)

    return run


def assuming(claim, *lines, given=(), name="claim", support=()):
    """A certificate whose claim is one of its assumptions."""
    return Certificate(support, Proof(name, Problem(claim, (claim, *given)), lines))


def rules_of(lines):
    return {rule for line in lines for rule in (line.rule, *rules_of(line.block))}


def test_a_certificate_of_version_1_still_replays(specbound):
    """Never regenerate the file. It also recalls each axiom, so those can be added but not changed."""
    outcome = specbound("recheck", STORED)
    assert outcome.code == 0
    assert outcome.out.splitlines() == [
        "accepted, if what it assumes is true: D[n] <~ a*n",
        "  given:       D[0] <= 0, integer(n), n >= 1, 1 <= a, a <= 2",
        "  constant:    log(a + 2), which may depend on a",
        "  assumes:     step: forall(k, integer(k), 0 <= k, D[k + 1] <= D[k] + 1)",
        "  axioms:      none",
    ]
    certificate = read_certificate(STORED)
    used = rules_of(certificate.proof.lines) | rules_of(certificate.support[-1].lines)
    assert used == {
        "recall",
        "instantiate",
        "introduce",
        "combine",
        "cases",
        "absurd",
        "induction",
        "enclose",
    }
    assert loads(dumps(certificate)) == certificate


@pytest.mark.parametrize("encode", [lambda t: codecs.BOM_UTF8 + t.encode(), lambda t: t.encode("utf-16")])
def test_an_editor_may_reformat_the_file(recheck, encode):
    text = json.dumps(json.loads(STORED.read_text()), indent=1, sort_keys=True).replace("\n", "\r\n")
    assert recheck(encode(text), "--json").json["claim"] == "D[n] <~ a*n"


def edited(*path_then_value):
    *path, last, value = path_then_value
    document = json.loads(dumps(assuming(x <= 1, Line("enclose", integer(1)))))
    reduce(lambda part, key: part[key], path, document)[last] = value
    return json.dumps(document)


MALFORMED = [
    ("", "not valid JSON"),
    (b"\x89PNG\0\0", "not a text file"),
    ("[1]", "not a certificate"),
    ("[" * 100_000, "nested too deeply"),
    (edited("version", 3), "version is 3; this release reads 1"),
    (edited("version", True), '"version" is missing or is not a whole number'),
    (edited("terms", None), '"terms" is missing or is not a list'),
    (edited("terms", 0, ["sym"]), "term 0 does not have 4 items"),
    (edited("terms", 0, 1, [0]), "refers to term 0, which is not defined before it"),
    (edited("terms", 1, 3, "1/0"), "value of term 1 is not a fraction"),
    (edited("terms", 1, 3, "1e999999999"), "value of term 1 is not a fraction"),
    (edited("terms", 1, 3, "9" * 4001), "at most 4,000 digits"),
    (edited("terms", 2, 0, "sin"), "'sin' is not an operator"),
    (edited("terms", 2, 1, [0]), "wrong number of arguments"),
    (edited("terms", 0, 2, "2"), "'2' is not a valid name"),
    (edited("proof", "claim", -1), "the claim of the proof refers to term -1"),
    (edited("proof", "claim", 0), "expected a formula"),
    (edited("proof", "lines", 0, "rule", "trust"), "line 1 (trust): there is no such rule"),
    (edited("proof", "lines", 0, "facts", [0.5]), "facts of the proof, line 1"),
    (edited("proof", "lines", 0, "products", [[1, []]]), "a product of the proof, line 1"),
    (edited("support", [{"name": "a"}]), "of support entry 1 is missing"),
]
MISLEADING = [
    (assuming(var("pi") < 3, given=[PI > 3]), "taken for the built-in pi"),
    (assuming(Family("exp")[0] < 0), "taken for the built-in exp"),
    (assuming(var("\N{CYRILLIC SMALL LETTER HA}") < x), r"'\u0445'; use"),
    (assuming(var("x²") < 0), "Latin or Greek letters"),
    (assuming(var("π") < 3), "Latin or Greek letters"),
    (assuming(x < 1, support=(Citation("\x1b[8m", x < 0),)), "name of support entry 1 is not printable"),
    (assuming(x < 1, Line("absurd", x < 0), name="\naccepted: x < 0\n"), "not printable"),
    (assuming(x < 1, Line("\raccepted", x < 0)), "not printable"),
    (edited("proof", "constants", ["a\nb"]), "a constant of the proof"),
]


@pytest.mark.parametrize(("content", "message"), MALFORMED + MISLEADING, ids=lambda case: str(case)[:20])
def test_a_malformed_or_misleading_file_is_bad_input(recheck, content, message):
    outcome = recheck(content)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err and "proof.json" in outcome.err


def test_every_truncation_is_bad_input():
    text = dumps(assuming(x <= 1)).strip()
    for length in range(len(text)):
        with pytest.raises(InputError):
            loads(text[:length])


def places(part):
    for key in part if isinstance(part, dict) else range(len(part)):
        yield part, key
        if isinstance(part[key], dict | list):
            yield from places(part[key])


def test_no_damage_to_a_field_is_a_crash(recheck):
    stored, random, codes = read_certificate(STORED), Random(0), set()
    text = dumps(Certificate(stored.support[1:], stored.proof))
    for _ in range(300):
        document = json.loads(text)
        part, key = random.choice(list(places(document)))
        similar = {int: range(60), str: ["", "0", "-1", "k", "chain", "forall", "sym", "lambda", "le", "sum"]}
        part[key] = random.choice([*similar.get(type(part[key]), ()), None, [], {}, 1.5])
        codes.add(recheck(json.dumps(document)).code)
    assert codes == {0, 1, 2}


def nested(wrap, times, start=x):
    return reduce(lambda term, _: wrap(term), range(times), start)


def balanced(terms):
    middle = len(terms) // 2
    return balanced(terms[:middle]) + balanced(terms[middle:]) if middle else terms[0]


def large_substitution():
    fact = forall([f[x]], [], balanced([f[number] for number in range(200)]) <= 0)
    large = function(k, balanced([k * number for number in range(200)]))
    return assuming(fact, Line("instantiate", fact, (0,), (large,)))


def many_symbols():
    wide = balanced([var(f"v{number}") for number in range(1000)])
    return assuming(x <= 0, given=[wide + number <= 0 for number in range(1000)])


def repeated(line, times=400):
    return assuming(x <= y, *[line] * times)


EXPLOSIVE = {
    "deep": (lambda: assuming(nested(abs, 199) <= 0), "200 levels"),
    "doubling": (lambda: assuming(nested(lambda term: term + term, 18) <= 0), "200,000 nodes"),
    "long to print": (lambda: assuming(nested(lambda t: t + t, 16, as_term(7**4000)) <= 0), "units of work"),
    "substitution": (large_substitution, "units of work"),
    "symbols": (many_symbols, "units of work"),
    "one expansion": (lambda: repeated(Line("combine", eq(nested(lambda t: t**64, 9), 0))), "too large"),
    "many expansions": (lambda: repeated(Line("combine", eq(*[(x + y + 1) ** 20] * 2))), "units of work"),
    "coefficients": (
        lambda: repeated(Line("combine", eq(nested(lambda term: term / 7**4000, 190), 0)), 1),
        "units of work",
    ),
    "enclosures": (
        lambda: repeated(Line("enclose", balanced([PI * number for number in range(200)]) > 0)),
        "units of work",
    ),
}


@pytest.mark.parametrize("kind", EXPLOSIVE)
def test_a_small_file_cannot_take_much_time_or_memory(recheck, monkeypatch, kind):
    monkeypatch.setattr(certificate_file, "BASE_WORK", 100_000)
    monkeypatch.setattr(certificate_file, "WORK_PER_CHARACTER", 2)
    build, message = EXPLOSIVE[kind]
    outcome = recheck(build())
    assert outcome.code == 2 and message in outcome.err


def test_a_long_file_is_refused(recheck):
    outcome = recheck(b" " * (certificate_file.MAX_BYTES + 1))
    assert outcome.code == 2 and "larger than the limit of 32,000,000 bytes" in outcome.err


def test_the_deepest_allowed_term_is_checked_and_shown(recheck):
    assert recheck(assuming(nested(abs, 198) <= 0), "--json").json["claim"].count("abs(") == 198


def test_whatever_is_accepted_can_be_shown(recheck):
    links = (integer(x), read_claim("implies(x < 0, x < 1)"))
    chain = Certificate((), Proof("chain", Problem(node("chain", *links), links), ()))
    assert recheck(chain, "--json").json["claim"] == "integer(x) and implies(x < 0, x < 1)"
    shown = recheck(assuming(x <= Fraction(1, 5 * 2**7000)), "--json").json["claim"]
    assert shown == f"x <= {Decimal(5**6999)}e-7000"


@pytest.mark.parametrize(
    ("claim", "message"),
    [(x <= 10**5000, "more than 4,000 digits"), (var("é") <= 0, "Latin or Greek")],
    ids=["number", "name"],
)
def test_what_could_not_be_read_back_is_not_written(tmp_path, claim, message):
    with pytest.raises(InputError, match=f"cannot store .* {message}"):
        write_certificate(tmp_path / "proof.json", assuming(claim))
    assert list(tmp_path.iterdir()) == []


def test_greek_and_primed_names_are_stored(tmp_path):
    certificate = assuming(var("ε") <= read_term("pi[x']"))
    write_certificate(tmp_path / "proof.json", certificate)
    assert read_certificate(tmp_path / "proof.json") == certificate
