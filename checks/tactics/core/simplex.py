"""Exact linear programming: a nonnegative combination of sparse vectors that vanishes."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from flint import fmpq

Row = dict[int, fmpq]
_MAX_PIVOTS = 600


def _cancellable(columns: Sequence[Mapping[Hashable, fmpq]]) -> list[Row]:
    """The rows, less every column with an entry that no other column can cancel."""
    rows: dict[Hashable, Row] = {}
    for index, column in enumerate(columns):
        for key, entry in column.items():
            rows.setdefault(key, {})[index] = entry
    waiting = dict.fromkeys(rows)
    while waiting:
        row = rows[waiting.popitem()[0]]
        if row and len({entry > 0 for entry in row.values()}) == 1:
            for index in list(row):
                for key in columns[index]:
                    del rows[key][index]
                    waiting[key] = None
    return [row for row in rows.values() if row]


def _pivot(row: Row, column: int, others: Sequence[Row]) -> int:
    scale, work = 1 / row[column], 0
    for index in row:
        row[index] *= scale
    for other in others:
        if other is not row and column in other:
            weight, work = other[column], work + len(row)
            for index, entry in row.items():
                if updated := other.get(index, 0) - weight * entry:
                    other[index] = updated
                else:
                    del other[index]
    return work


def vanishing_combination(
    columns: Sequence[Mapping[Hashable, fmpq]], strict: Sequence[bool], spend: Callable[[int], None]
) -> Row | None:
    """Nonnegative weights, one of them positive on a strict column, under which the columns sum to zero.

    The solutions form a cone, so every pivot is degenerate and the answer is an unbounded ray.
    """
    rows = sorted(_cancellable(columns), key=len)
    live = {index for row in rows for index in row} | {i for i, column in enumerate(columns) if not column}
    objective = {index: fmpq(1) for index in sorted(live) if strict[index]}
    if not objective:
        return None
    everything, basis = [*rows, objective], {}
    for row in rows:
        if row:
            column = min(row, key=lambda index: len(columns[index]))
            spend(_pivot(row, column, everything) // 16)
            basis[column] = row
    for _ in range(_MAX_PIVOTS):
        improving = sorted(index for index, gain in objective.items() if gain > 0)
        if not improving:
            return None
        blocked = {index for row in basis.values() for index in improving if row.get(index, 0) > 0}
        for index in improving:
            if index not in blocked:
                return {index: fmpq(1)} | {basic: -row[index] for basic, row in basis.items() if index in row}
        # Bland's rule, which cannot cycle.
        entering = improving[0]
        row = basis.pop(min(basic for basic, row in basis.items() if row.get(entering, 0) > 0))
        spend((_pivot(row, entering, everything) + len(basis) * len(improving) // 4) // 16)
        basis[entering] = row
    return None
