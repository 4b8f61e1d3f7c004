import importlib
import sys

import pytest

from specbound.checks.claims.papers.timer import OutOfTime, limited

SLOW_MODULE = """
import time
end = time.process_time() + 0.2
while time.process_time() < end:
    sum(range(1000))
is_whole = True
"""


def test_a_module_loads_whole_before_the_limit_ends_a_search(tmp_path, monkeypatch, require):
    require(sys.platform != "win32", "a timer of processor time")
    (tmp_path / "slow_to_load.py").write_text(SLOW_MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(OutOfTime), limited(0.01):
        importlib.import_module("slow_to_load")
        for _ in range(10**9):
            pass
    assert sys.modules.pop("slow_to_load").is_whole
