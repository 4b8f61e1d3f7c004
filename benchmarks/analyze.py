"""CPU time and peak memory of `specbound analyze`, beside a plain dense-SVD loop, as a Markdown table.

    python benchmarks/analyze.py

It downloads bert-base-uncased (440 MB) and writes a temporary copy with ten times the layers (3.4 GB).
It exits 1 if a target is missed.
"""

import json
import math
import os
import sys
import tempfile
from pathlib import Path

from measure import SPECBOUND, Measurement, measure

MODEL = "google-bert/bert-base-uncased"
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
ALL_THREADS = dict.fromkeys(ONE_THREAD, str(os.cpu_count()))
SPEED_UP, PEAK_MIB = 8, 300
# Ten times the layers may cost this much more, which leaves room for noise and for the results themselves.
TIME_GROWTH, MEMORY_GROWTH = 12, 1.25


def download() -> None:
    from huggingface_hub import hf_hub_download

    hf_hub_download(MODEL, "config.json")
    print(Path(hf_hub_download(MODEL, "model.safetensors")).parent)


def dense_loop(folder: str) -> None:
    """Form every matrix and take its SVD, and nothing else. Prints the spectral norms."""
    import numpy as np
    from safetensors import safe_open

    config = json.loads(Path(folder, "config.json").read_text())
    heads, norms = config["num_attention_heads"], []
    modules = ("intermediate.dense", "output.dense", "attention.output.dense")
    modules += ("attention.self.query", "attention.self.key", "attention.self.value")
    with safe_open(Path(folder, "model.safetensors"), "numpy") as file:
        for layer in range(config["num_hidden_layers"]):
            M_in, M_out, O, Q, K, V = (
                file.get_tensor(f"bert.encoder.layer.{layer}.{module}.weight").astype(np.float64)
                for module in modules
            )
            norms += [np.linalg.svdvals(M_in)[0], np.linalg.svdvals(M_out.T)[0]]
            for q, k, v, o in zip(*(np.split(each, heads) for each in (Q, K, V, O.T)), strict=True):
                norms += [np.linalg.svdvals(q.T @ k)[0], np.linalg.svdvals(v.T @ o)[0]]
    print(json.dumps(norms))


def deepen(folder: str, target: str) -> None:
    """Ten copies of the layers, one after another, each in a shard of its own."""
    from safetensors.numpy import load_file, save_file

    config = json.loads(Path(folder, "config.json").read_text())
    depth, stem, homes = config["num_hidden_layers"], "bert.encoder.layer.", {}
    tensors = load_file(Path(folder, "model.safetensors"))
    for copy in range(10):
        shard = {}
        for name in (name for name in tensors if name.startswith(stem)):
            layer, module = name.removeprefix(stem).split(".", 1)
            shard[f"{stem}{int(layer) + copy * depth}.{module}"] = tensors[name]
        save_file(shard, Path(target, f"{copy}.safetensors"))
        homes |= dict.fromkeys(shard, f"{copy}.safetensors")
    Path(target, "model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))
    Path(target, "config.json").write_text(json.dumps({**config, "num_hidden_layers": 10 * depth}))


def succeed(command: list[str], env: dict[str, str], repeats: int = 1) -> Measurement:
    run = measure(command, env=env, repeats=repeats)
    if run.exit_code:
        sys.exit(f"exit {run.exit_code} from: {' '.join(command)}")
    return run


def in_child(*arguments: str) -> Measurement:
    """This process loads nothing, since a child's peak memory starts at its parent's size."""
    return succeed([sys.executable, __file__, *arguments], ONE_THREAD)


def analyzed(model: str, env: dict[str, str] = ONE_THREAD, repeats: int = 3) -> Measurement:
    return succeed([*SPECBOUND, "analyze", model, "--json"], env, repeats)


def row(label: str, run: Measurement, comparison: str = "", met: bool | None = None) -> bool:
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    figures = f"{run.seconds:.2f} | {run.cpu_seconds:.2f} | {run.peak_mib:.0f}"
    print(f"| {label} | {figures} | {comparison} | {verdict} |", flush=True)
    return met is not False


def main() -> int:
    folder = in_child("download").output.strip()
    print("| run | seconds | CPU seconds | peak MiB | against the target | |\n" + "| --- " * 6 + "|")
    dense = in_child("dense_loop", folder)
    met = [row("dense-SVD loop, one thread", dense)]
    local = analyzed(folder)
    for label, run in (("folder", local), ("hub name, cached", analyzed(MODEL))):
        ours = [matrix["spectral_norm"] for matrix in json.loads(run.output)["models"][0]["matrices"]]
        if not all(math.isclose(a, b) for a, b in zip(ours, json.loads(dense.output), strict=True)):
            sys.exit("analyze and the dense loop disagree on a spectral norm")
        ratio = dense.cpu_seconds / run.cpu_seconds
        comparison = f"{ratio:.1f} times less CPU (at least {SPEED_UP}, within {PEAK_MIB} MiB)"
        within = ratio >= SPEED_UP and run.peak_mib <= PEAK_MIB
        met.append(row(f"`analyze`, {label}, one thread", run, comparison, within))
    row(f"`analyze`, folder, {os.cpu_count()} threads", analyzed(folder, ALL_THREADS))
    with tempfile.TemporaryDirectory() as deep:
        in_child("deepen", folder, deep)
        run = analyzed(deep, repeats=1)
    time, memory = run.cpu_seconds / local.cpu_seconds, run.peak_mib / local.peak_mib
    comparison = (
        f"{time:.1f} times the CPU (at most {TIME_GROWTH}), {memory:.2f} the memory ({MEMORY_GROWTH})"
    )
    within = time <= TIME_GROWTH and memory <= MEMORY_GROWTH
    met.append(row("`analyze`, 120 layers, one thread", run, comparison, within))
    return 0 if all(met) else 1


if __name__ == "__main__":
    if len(sys.argv) == 1:
        sys.exit(main())
    children = {child.__name__: child for child in (download, dense_loop, deepen)}
    if sys.argv[1] not in children:
        sys.exit(__doc__)
    children[sys.argv[1]](*sys.argv[2:])
