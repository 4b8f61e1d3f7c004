"""A time limit may end a search at any call, and what it leaves in caches must not harm the next."""

import inspect
import math
import sys
from contextlib import suppress

from specbound.checks.kernel import Ledger
from specbound.checks.tactics import find_proof
from specbound.theory.syntax.reading import read_problem


class Interrupt(BaseException):
    pass


def _problem(name):
    """Each name makes new terms, which no cache holds yet."""
    return read_problem(f"log({name})*sqrt({name}) <= {name}^(3/2)", [f"{name} >= 1"])


def _interrupted(problem, calls):
    """Whether the search and its check were cut off, at that many calls."""

    def count(frame, event, argument):
        nonlocal calls
        # Python drops an exception that is raised while it finalizes a generator or a term.
        is_finalizer = frame.f_code.co_flags & inspect.CO_GENERATOR or frame.f_code.co_name == "_forget"
        calls -= event == "call"
        if calls <= 0 and event == "call" and not is_finalizer:
            raise Interrupt

    with suppress(Interrupt):
        sys.setprofile(count)
        try:
            Ledger([find_proof(problem, math.inf).proof])
        finally:
            sys.setprofile(None)
        return False
    return True


def test_a_search_after_an_interrupted_one_does_the_same_work():
    undisturbed = find_proof(_problem("x"), math.inf)
    Ledger([undisturbed.proof])
    for attempt in range(1, 100):
        problem = _problem(f"x_{attempt}")
        if not _interrupted(problem, calls=1_111 * attempt):
            break
        search = find_proof(problem, math.inf)
        Ledger([search.proof])
        assert search.work == undisturbed.work
    assert attempt > 8
