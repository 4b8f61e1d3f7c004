"""The spectra of all of a checkpoint's matrices, computed on several threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

from threadpoolctl import ThreadpoolController

from specbound.numerics.checkpoints.checkpoint import Checkpoint
from specbound.numerics.proxy.spectra import Spectrum, of_matrix, of_product, of_rotated_product
from specbound.theory.transformer.proxy import HEAD_KINDS

# For each kind, the spectrum of each head or of the one matrix.
LayerSpectra: TypeAlias = dict[str, list[Spectrum]]
Progress: TypeAlias = Callable[[int, int], None]

# Fewer matrices are in work at once when they would together take more than this.
_MEMORY_BYTES = 2**31
# A tensor as stored, as float64, and once more in a factorization.
_BYTES_PER_ENTRY = 24


def survey(checkpoint: Checkpoint, threads: int | None, progress: Progress | None) -> list[LayerSpectra]:
    """`progress` is told how many layers are done, and how many there are."""
    blas = ThreadpoolController().select(user_api="blas")
    # The BLAS has counted the usable cores, and obeys OMP_NUM_THREADS.
    threads = threads or max((each["num_threads"] for each in blas.info()), default=os.cpu_count() or 1)
    workers = max(1, min(threads, _MEMORY_BYTES // (_BYTES_PER_ENTRY * checkpoint.largest_tensor)))
    stored_layers = checkpoint.architecture.stored_layers
    kinds = (*checkpoint.feed_forward_kinds, *HEAD_KINDS)
    layers = []
    # Whole matrices in parallel scale better than a parallel BLAS does on matrices this small.
    with blas.limit(limits=threads // workers):
        pool = ThreadPoolExecutor(workers)
        try:
            # Layers that share their weights are computed once.
            distinct = {name: layer for layer, name in enumerate(stored_layers)}
            jobs = {
                name: {kind: pool.submit(_spectra, checkpoint, layer, kind) for kind in kinds}
                for name, layer in distinct.items()
            }
            for name in stored_layers:
                layers.append({kind: job.result() for kind, job in jobs[name].items()})
                if progress:
                    progress(len(layers), len(stored_layers))
        finally:
            pool.shutdown(cancel_futures=True)
    return layers


def _spectra(checkpoint: Checkpoint, layer: int, kind: str) -> list[Spectrum]:
    if kind not in HEAD_KINDS:
        return [of_matrix(checkpoint.feed_forward(layer, kind))]
    of_head = of_rotated_product if kind == "QK" and checkpoint.architecture.family.rotary else of_product
    return [of_head(left, right) for left, right in checkpoint.head_factors(layer, kind)]
