"""The certified error of the retrieval example, and the time and memory that it takes, as Markdown tables.

    python benchmarks/certify.py

It needs torch and 1.5 GB of temporary disk space. It exits 1 if a target is missed.
"""

import json
import runpy
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from measure import SPECBOUND, measure

EXAMPLE = Path(__file__).parents[1] / "examples" / "certify_retrieval.py"
SAMPLES = 200_000
# Width, depth, and the certified error to reach.
MODELS = ((8, 1, 0.01), (16, 2, 0.06))
SECONDS, MEGABYTES = 120, 1_000


def write_fresh_samples(path: Path, width: int, parts: int, compression: int) -> None:
    task, rng, labels = runpy.run_path(str(EXAMPLE))["retrieval_task"], np.random.default_rng(1), []
    with zipfile.ZipFile(path, "w", compression, compresslevel=1) as archive:
        with archive.open("X.npy", "w", force_zip64=True) as file:
            for _ in range(parts):
                X, y = task(SAMPLES, width, rng)
                if not labels:
                    header = np.lib.format.header_data_from_array_1_0(X)
                    header["shape"] = (parts * SAMPLES, *X.shape[1:])
                    np.lib.format.write_array_header_1_0(file, header)
                file.write(X.tobytes())
                labels.append(y)
        with archive.open("y.npy", "w") as file:
            np.save(file, np.concatenate(labels))


def row(label: str, command: list[str], error_target: float | None = None) -> bool:
    run = measure(command)
    met = run.exit_code == 0 and run.seconds <= SECONDS
    result = ""
    if met and error_target is not None:
        error = float(json.loads(run.output)["error_bound"])
        met = error <= error_target and run.peak_mib * 2**20 <= MEGABYTES * 10**6
        result = f"{error:.3%} (target {error_target:.0%})"
    figures = f"{run.seconds:.1f} | {run.cpu_seconds:.1f} | {run.peak_mib:.0f}"
    print(f"| {label} | {result} | {figures} | {'met' if met else 'MISSED'} |", flush=True)
    return met


def main() -> int:
    print(f"| run | certified error | seconds | CPU seconds | MiB | {SECONDS} s; certify in 1 GB |")
    print("| --- | --- | --- | --- | --- | --- |")
    met = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        data = folder / "train.npz"
        certify = [*SPECBOUND, "certify", str(folder / "model.safetensors"), "--data", str(data), "--json"]
        for width, depth, target in MODELS:
            options = f"--width {width} --depth {depth} --sizes {SAMPLES}".split()
            example = [sys.executable, str(EXAMPLE), *options, "--out", name]
            met.append(row(f"N = {width}, L = {depth}: the example, with both trainings", example))
            met.append(row(f"`certify`, n = {SAMPLES:,}", certify, target))
        for label, compression in (("", zipfile.ZIP_STORED), (", compressed", zipfile.ZIP_DEFLATED)):
            # A child's peak memory starts from its parent's, so this process has to stay small.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                pool.submit(write_fresh_samples, data, width, 10, compression).result()
            met.append(row(f"`certify`, n = {10 * SAMPLES:,}{label}", certify, target))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
