"""Finds squares whose products with given polynomials add up to zero, exactly.

Each weight polynomial has a basis, and a Gram matrix over it. A semidefinite solver finds matrices that are
as far from singular as they can be. If they must be singular, as they are when an inequality is tight, their
kernels are rounded to rationals and taken out of the bases, and the solver runs again. Matrices with room to
spare are then rounded, and the error is absorbed by that room.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, log2, sqrt

from flint import fmpq, fmpq_mat, fmpq_mpoly

from specbound.checks.tactics.core.arrays import Array, np

Exponents = tuple[int, ...]
# A block's position, and a row and a column of its Gram matrix.
Entry = tuple[int, int, int]

_ROOM = 2e-7
_MAX_ROUNDS = 5
_MAX_DENOMINATOR = 2000


@dataclass(frozen=True)
class Block:
    """`weight` times a sum of squares of combinations of the `basis`. Some `strict` block must be used."""

    label: int
    weight: fmpq_mpoly
    basis: tuple[fmpq_mpoly, ...]
    strict: bool = False


@dataclass(frozen=True)
class Square:
    """`scale * block.weight * root^2`, with a positive scale."""

    block: Block
    scale: fmpq
    root: fmpq_mpoly


def _size(poly: fmpq_mpoly) -> fmpq:
    return max(abs(coefficient) for coefficient in poly.coeffs())


def cost(blocks: Sequence[Block]) -> int:
    """About the units of work that the solver takes."""
    entries = [len(block.basis) * (len(block.basis) + 1) // 2 for block in blocks]
    return 100 + sum(count + count**2 // 100 + count**3 // 50_000 for count in entries)


class GramSystem:
    """The linear conditions on the Gram matrices: one for each monomial of the sum, after `reduced`."""

    def __init__(self, blocks: Sequence[Block], reduced: Callable[[fmpq_mpoly], fmpq_mpoly]) -> None:
        self.blocks, self.reduced = [block for block in blocks if block.basis], reduced
        self.columns: dict[Entry, dict[Exponents, fmpq]] = {}
        for position, block in enumerate(self.blocks):
            weight = block.weight / _size(block.weight)
            for column, second in enumerate(block.basis):
                weighted = weight * second
                for row, first in enumerate(block.basis[: column + 1]):
                    self.columns[position, row, column] = reduced(weighted * first).to_dict()

    def pruned(self) -> GramSystem:
        """Without the basis elements whose squares nothing could cancel."""
        terms: dict[Exponents, list[tuple[Entry, bool]]] = defaultdict(list)
        for entry, column in self.columns.items():
            for monomial, coefficient in column.items():
                terms[monomial].append((entry, coefficient > 0))
        dead: set[tuple[int, int]] = set()
        before = -1
        while len(dead) > before:
            before = len(dead)
            for monomial, found in terms.items():
                live = [(e, up) for e, up in found if (e[0], e[1]) not in dead and (e[0], e[2]) not in dead]
                if all(e[1] == e[2] and up == live[0][1] for e, up in live):
                    dead.update(e[:2] for e, _ in live)
                terms[monomial] = live
        kept = [
            replace(
                block, basis=tuple(each for i, each in enumerate(block.basis) if (position, i) not in dead)
            )
            for position, block in enumerate(self.blocks)
        ]
        return GramSystem(kept, self.reduced) if dead else self

    def matrix(self) -> tuple[Array, list[Exponents]]:
        """In the solver's layout, where an entry off the diagonal is scaled by the root of 2."""
        rows = {monomial: None for column in self.columns.values() for monomial in column}
        place = {monomial: position for position, monomial in enumerate(rows)}
        dense = np.zeros((len(rows), len(self.columns)))
        for position, ((_, row, column), terms) in enumerate(self.columns.items()):
            for monomial, coefficient in terms.items():
                dense[place[monomial], position] = float(coefficient) * (1 if row == column else sqrt(2))
        return dense, list(rows)

    def unpacked(self, values: Array) -> list[Array]:
        matrices = [np.zeros((len(block.basis),) * 2) for block in self.blocks]
        for (position, row, column), value in zip(self.columns, values, strict=True):
            matrices[position][row, column] = matrices[position][column, row] = value / (
                1 if row == column else sqrt(2)
            )
        return matrices


def _solved(system: GramSystem, seconds: float) -> tuple[float, list[Array], list[Array]] | None:
    """The largest least eigenvalue of Gram matrices with trace 1, those matrices, and their duals."""
    import clarabel
    from scipy import sparse

    conditions = system.matrix()[0]
    conditions /= np.maximum(abs(conditions).max(axis=1, keepdims=True, initial=0), 1e-300)
    identity = np.array([float(row == column) for _, row, column in system.columns])
    # The dual program has one unknown for each monomial, which is far fewer than the entries.
    slack = np.column_stack([conditions.T, identity])
    unknowns = slack.shape[1]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.time_limit, settings.max_iter, settings.max_threads = False, seconds, 60, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    settings.chordal_decomposition_enable = False
    solver = clarabel.DefaultSolver(
        sparse.csc_matrix((unknowns, unknowns)),
        np.eye(1, unknowns, unknowns - 1)[0],
        sparse.csc_matrix(np.vstack([identity @ slack, -slack])),
        np.eye(1, len(identity) + 1)[0],
        [clarabel.ZeroConeT(1), *[clarabel.PSDTriangleConeT(len(block.basis)) for block in system.blocks]],
        settings,
    )
    solution = solver.solve()
    dual, slacks = np.array(solution.z), np.array(solution.s)
    if "Infeasible" in str(solution.status) or not np.isfinite([*dual, *slacks]).all():
        return None
    return -dual[0], system.unpacked(dual[1:] - dual[0] * identity), system.unpacked(slacks[1:])


def _simplest(value: float, tolerance: float) -> fmpq:
    limit, fraction = 1, Fraction(round(value))
    while abs(fraction - value) > tolerance and limit < _MAX_DENOMINATOR:
        limit = ceil(1.3 * limit)
        fraction = Fraction(value).limit_denominator(limit)
    return fmpq(fraction.numerator, fraction.denominator)


def _without_kernel(block: Block, gram: Array, dual: Array, tolerance: float) -> Block:
    from scipy.linalg import qr

    values, vectors = np.linalg.eigh(dual)
    kernel = vectors[:, values > np.maximum(30 * abs(np.diag(vectors.T @ gram @ vectors)), 1e-5)].T
    if not len(kernel):
        return block
    order = qr(kernel, mode="r", pivoting=True)[1]
    pivots, others = order[: len(kernel)], sorted(order[len(kernel) :])
    echelon = np.linalg.solve(kernel[:, pivots], kernel)
    basis = [
        block.basis[other]
        - sum(
            _simplest(echelon[row, other], tolerance) * block.basis[pivot] for row, pivot in enumerate(pivots)
        )
        for other in others
    ]
    return replace(block, basis=tuple(basis))


def _corrections(system: GramSystem, error: fmpq_mpoly) -> dict[Entry, fmpq] | None:
    """Multiples of a few columns that cancel the error."""
    from scipy.linalg import qr

    dense, monomials = system.matrix()
    triangle, order = qr(dense / abs(dense).max(axis=1, keepdims=True), mode="r", pivoting=True)
    entries = list(system.columns)
    chosen = [entries[position] for position in order[: int((abs(np.diag(triangle)) > 1e-9).sum())]]
    columns = [*[system.columns[entry] for entry in chosen], (-error).to_dict()]
    echelon, rank = fmpq_mat(
        [[column.get(monomial, 0) for column in columns] for monomial in monomials]
    ).rref()
    if rank != len(chosen) or echelon[rank - 1, rank - 1] != 1:
        return None
    return {entry: echelon[row, rank] for row, entry in enumerate(chosen)}


def _cholesky_squares(block: Block, gram: Array, bits: int) -> Iterator[fmpq_mpoly]:
    for column in np.round(np.linalg.cholesky(gram).T * 2**bits):
        yield sum(fmpq(int(value), 2**bits) * each for value, each in zip(column, block.basis, strict=True))


def _rounded(system: GramSystem, grams: list[Array]) -> list[Square] | None:
    least = min(np.linalg.eigvalsh(gram)[0] for gram in grams)
    if least < _ROOM / 2:
        return None
    room_bits = ceil(-log2(least / 2))
    squares: list[tuple[int, fmpq, fmpq_mpoly]] = []
    diagonal: dict[tuple[int, int], fmpq] = {}
    for position, (block, gram) in enumerate(zip(system.blocks, grams, strict=True)):
        roots = _cholesky_squares(block, gram - np.eye(len(gram)) / 2**room_bits, room_bits + 10)
        squares += [(position, fmpq(1), root) for root in roots]
        diagonal |= {(position, row): fmpq(1, 2**room_bits) for row in range(len(gram))}

    def on_diagonal() -> list[tuple[int, fmpq, fmpq_mpoly]]:
        return [(at, scale, system.blocks[at].basis[row]) for (at, row), scale in diagonal.items()]

    sizes = [_size(block.weight) for block in system.blocks]
    error = sum(
        system.blocks[at].weight * root**2 * (scale / sizes[at])
        for at, scale, root in [*squares, *on_diagonal()]
    )
    error = system.reduced(error)
    corrections = _corrections(system, error) if error != 0 else {}
    if corrections is None:
        return None
    for (position, row, column), amount in corrections.items():
        if row == column:
            diagonal[position, row] += amount
        elif amount:
            # 2ab is (a + b)^2 less the two squares, for which the diagonal has room.
            first, second = (system.blocks[position].basis[index] for index in (row, column))
            squares.append((position, abs(amount) / 2, first + second if amount > 0 else first - second))
            diagonal[position, row] -= abs(amount) / 2
            diagonal[position, column] -= abs(amount) / 2
    if min(diagonal.values()) <= 0:
        return None
    return [
        Square(system.blocks[at], scale / sizes[at], root) for at, scale, root in [*squares, *on_diagonal()]
    ]


def _reduced_and_rounded(
    system: GramSystem, spend: Callable[[int], float], rounds: int
) -> list[Square] | None:
    if not rounds or not any(block.strict for block in system.blocks):
        return None
    solution = _solved(system, spend(cost(system.blocks)))
    if solution is None or solution[0] < -_ROOM:
        return None
    room, grams, duals = solution
    if room > _ROOM:
        return _rounded(system, grams)
    tried = [system.blocks]
    for tolerance in (4e-4, 5e-3):
        blocks = [_without_kernel(*each, tolerance) for each in zip(system.blocks, grams, duals, strict=True)]
        if blocks not in tried:
            tried.append(blocks)
            if squares := _reduced_and_rounded(
                GramSystem(blocks, system.reduced).pruned(), spend, rounds - 1
            ):
                return squares
    return None


def vanishing_squares(system: GramSystem, spend: Callable[[int], float]) -> list[Square] | None:
    """Squares whose sum is zero once reduced. `spend` takes units of work, and returns the seconds left."""
    return _reduced_and_rounded(system, spend, _MAX_ROUNDS)
