"""How many worker processes to start."""

import os
import sys

from specbound._errors import InputError

# Windows waits on at most 63 handles, and a pool of processes needs two for itself.
_MOST_ON_WINDOWS = 61


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_jobs(requested: int | None = None) -> int:
    """As many as were asked for, or one for each core, but no more than the system can wait on."""
    if requested is not None and requested < 1:
        raise InputError(f"jobs must be at least 1; got {requested}")
    jobs = requested or available_cores()
    return min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
