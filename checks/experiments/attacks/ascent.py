"""Gradient ascent from many starts at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

_STEP_SIZE = 0.35


@contextmanager
def single_thread() -> Iterator[None]:
    """The tensors are tiny, so threads would only wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.enable_grad():
            yield
    finally:
        torch.set_num_threads(threads)


class Unknowns:
    """Named tensors to optimize, each with one value for every start. They are drawn on first use."""

    def __init__(self, starts: int, seed: int) -> None:
        self.starts = starts
        self.generator = torch.Generator().manual_seed(seed)
        self.tensors: dict[str, Tensor] = {}

    def tensor(self, name: str, *shape: int) -> Tensor:
        if name not in self.tensors:
            self.tensors[name] = torch.randn(
                self.starts, *shape, generator=self.generator, dtype=torch.float64, requires_grad=True
            )
        return self.tensors[name]

    def scale(self, name: str, low: float, high: float) -> Tensor:
        """A factor for matrices between `low` and `high`, spread over the orders of magnitude."""
        return low * (high / low) ** torch.sigmoid(1.7 * self.tensor(f"scale of {name}", 1, 1))

    def direction(self, name: str, rows: int, columns: int) -> Tensor:
        """A matrix of Frobenius norm 1."""
        raw = self.tensor(name, rows, columns)
        return raw / torch.linalg.vector_norm(raw, dim=(1, 2), keepdim=True)


def maximize(objective: Callable[[], Tensor], unknowns: Unknowns, rounds: int) -> Tensor:
    """The largest value that each start reaches. A NaN marks a point that does not count.

    This is Adam written out, because importing torch.optim costs more than most attacks.
    """
    best = torch.full((unknowns.starts,), -torch.inf, dtype=torch.float64)
    mean = square = torch.zeros((), dtype=torch.float64)
    for done in range(rounds):
        values = objective()
        best = torch.fmax(best, values.detach())
        if not values.requires_grad:
            break
        tensors = list(unknowns.tensors.values())
        gradients = torch.autograd.grad(values.nansum(), tensors, materialize_grads=True)
        gradient = torch.cat([each.flatten() for each in gradients]).nan_to_num(0, 0, 0)
        mean, square = torch.lerp(mean, gradient, 0.2), torch.lerp(square, gradient.square(), 0.1)
        step = _STEP_SIZE * (1 - done / rounds) * mean / (square.sqrt() + 1e-12)
        for tensor, change in zip(tensors, step.split([each.numel() for each in tensors]), strict=True):
            tensor.data += change.view_as(tensor)
    return best
