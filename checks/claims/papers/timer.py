"""A limit on processor time, which ends a search wherever it is."""

import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# The interrupt comes again after this long, since Python drops one that falls in a finalizer.
_AGAIN = 0.1


class OutOfTime(BaseException):
    """No search may catch this."""


def _is_importing(frame: FrameType | None) -> bool:
    callers = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
    return any(name.startswith("<frozen importlib") for name in callers)


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    """Raises `OutOfTime` in its body. Windows has no such timer, and there it does nothing."""
    if sys.platform == "win32":
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        # A module that is cut off while it loads stays broken for every later search.
        if not _is_importing(frame):
            raise OutOfTime
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, _AGAIN)

    signal.signal(signal.SIGVTALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, _AGAIN)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
