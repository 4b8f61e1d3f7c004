import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from specbound._garbage import collect_rarely
from specbound.cli.main import run

collect_rarely()
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def specbound(capsys):
    """Run a command line in this process."""

    def invoke(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def require():
    """Skip visibly when a tool or the hub is missing, except in CI, where that is a failure."""

    def check(available, what):
        if not available:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture(autouse=True, scope="session")
def _own_cache_of_verdicts(tmp_path_factory):
    """`check` keeps verdicts between runs, and no test may see a user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPECBOUND_CACHE", str(tmp_path_factory.mktemp("verdicts")))
        yield
