"""The pace of Python's collector of cyclic garbage, in the processes that are ours."""

import gc

# Some megabytes' worth. Python's own 700 objects cost a search a tenth of its time, for next to no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_rarely() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 10, 10)
