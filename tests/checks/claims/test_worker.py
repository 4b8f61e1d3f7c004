import subprocess
import sys
import time

import pytest

from specbound.checks.claims import decision
from specbound.checks.claims.api import prove
from specbound.checks.claims.worker import Crash, OutOfMemory, Overrun, Worker, shared_worker


@pytest.fixture(scope="module")
def worker():
    worker = Worker()
    yield worker
    worker.stop()


def call(worker, task, *arguments, seconds=120):
    worker.await_ready()
    return worker.call(task, arguments, time.monotonic() + seconds)


def test_one_process_serves_many_tasks_whatever_they_print_or_raise(worker):
    first = call(worker, "os:getpid")
    assert call(worker, "os:write", 1, b"noise") == 5
    with pytest.raises(Crash, match="ZeroDivisionError"):
        call(worker, "operator:truediv", 1, 0)
    assert call(worker, "os:getpid") == first


def test_a_task_stuck_in_c_is_killed_and_the_next_gets_a_new_process(worker):
    first = call(worker, "os:getpid")
    with pytest.raises(Overrun):
        call(worker, "builtins:sum", range(10**15), seconds=0.2)
    assert call(worker, "os:getpid") != first


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_memory_is_capped(worker):
    with pytest.raises(OutOfMemory):
        call(worker, "builtins:bytes", 3 << 30)


def test_a_death_is_a_crash(worker):
    with pytest.raises(Crash, match="code 5"):
        call(worker, "os:_exit", 5)


def redirect(monkeypatch, search, task, arguments):
    """Have the worker run something else in place of one search."""
    real = shared_worker().call

    def call(asked, given, deadline):
        return (
            real(task, arguments, deadline) if asked.endswith(f":{search}") else real(asked, given, deadline)
        )

    monkeypatch.setattr(shared_worker(), "call", call)


def test_a_crash_of_the_prover_is_our_fault_and_no_verdict(monkeypatch, specbound):
    redirect(monkeypatch, "prove", "operator:truediv", (1, 0))
    outcome = specbound("prove", "x^2 >= 0", "--json", "--timeout", 2)
    assert (outcome.code, outcome.json["status"]) == (70, "unknown")
    assert "ZeroDivisionError" in outcome.json["fault"]


def test_a_prover_that_hangs_is_a_timeout(monkeypatch):
    redirect(monkeypatch, "prove", "time:sleep", (3600,))
    verdict = prove("x^2 >= 0", timeout=0.5)
    assert (verdict.status, verdict.reason) == ("unknown", "timeout")


def test_a_certificate_of_another_claim_is_not_a_proof(monkeypatch):
    other = decision.ProofTask(prove("x^4 >= 0").problem)
    redirect(monkeypatch, "prove", "specbound.checks.claims.searches:prove", (other, time.monotonic() + 600))
    with pytest.raises(Crash, match="another problem"):
        prove("x^2 >= 0")


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from specbound.checks.claims.api import prove\nprint('once', prove('x < x + 1').status)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("once proved\n", "")
